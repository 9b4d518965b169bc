//! Measures how far a cell's convex hull reaches outside the shape.
//!
//! 1. Cast a ray from each of a sample of the surface's polygons, along its normal, to the hull.
//! 2. Sample the shape's distance function along each ray, and keep the greatest distance.
//! 3. If the sample shows no concavity, repeat with every polygon.
//! 4. Sample the distance function at the centre of each of the hull's faces too.

use anydown::Shape;
use anydown::glam::Vec3;

use super::Decomposer;
use crate::hull::Hull;
use crate::polygon::Polygon;

/// The number of polygons that are tried first. They usually show that a large cell is concave.
const SAMPLE_COUNT: f32 = 256.0;
/// The distance along a ray of its first sample, in multiples of the tolerance.
const NEAR_SAMPLE_DISTANCE: f32 = 1.5;

/// How much a cell's hull differs from the shape, and where.
#[derive(Default)]
pub(super) struct Concavity {
    /// The farthest that the hull reaches outside the shape, in metres.
    pub(super) depth: f32,
    /// The patches of surface that lie deeper under the hull than the tolerance.
    pub(super) patches: Vec<Patch>,
}

/// A sample of the shape's surface.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) center: Vec3,
    pub(super) normal: Vec3,
    /// The area of surface that the sample represents, in square metres.
    pub(super) area: f32,
}

impl Patch {
    fn new(polygon: &Polygon, area: f32) -> Self {
        Self {
            center: polygon.center(),
            normal: polygon.normal,
            area,
        }
    }
}

impl Decomposer<'_> {
    pub(super) fn measure_concavity(&self, hull: &Hull, surface: &[Polygon]) -> Concavity {
        let mut concavity = self.raycast_patches(hull, &sample_by_area(surface));
        if concavity.patches.is_empty() {
            let all_patches: Vec<Patch> = surface
                .iter()
                .map(|polygon| Patch::new(polygon, polygon.area()))
                .collect();
            concavity = self.raycast_patches(hull, &all_patches);
        }
        // No normal points into a hole in a flat sheet, but the hull's faces span the hole.
        for face in &hull.triangles {
            let distance = self.shape.distance(face.center()).distance;
            concavity.depth = concavity.depth.max(distance);
        }
        concavity
    }

    /// Measures the concavity in front of each of `patches`.
    fn raycast_patches(&self, hull: &Hull, patches: &[Patch]) -> Concavity {
        // A mesh may be an open sheet, with empty space on both sides.
        let sides: &[f32] = match self.shape {
            Shape::Mesh(_) => &[1.0, -1.0],
            _ => &[1.0],
        };
        let mut concavity = Concavity::default();
        for patch in patches {
            for &side in sides {
                let normal = patch.normal * side;
                let ray_length = hull.exit_distance(patch.center, normal);
                if ray_length <= self.tolerance {
                    continue;
                }
                let depth = self.max_distance_along_ray(patch.center, normal, ray_length);
                if depth > self.tolerance {
                    concavity.depth = concavity.depth.max(depth);
                    concavity.patches.push(Patch { normal, ..*patch });
                }
            }
        }
        concavity
    }

    /// Estimates the farthest that a ray gets from the shape.
    fn max_distance_along_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> f32 {
        // A ray may cross a hole and enter the solid again, so it is sampled near its start too.
        let near = length.min(self.tolerance * NEAR_SAMPLE_DISTANCE);
        [near, length * 0.5, length]
            .into_iter()
            .map(|along| self.shape.distance(origin + direction * along).distance)
            .fold(0.0, f32::max)
    }
}

/// Returns about [`SAMPLE_COUNT`] patches, by systematic sampling weighted by area.
///
/// Most of a meshed shape's polygons are slivers along its edges, so an unweighted sample would
/// miss its faces.
fn sample_by_area(surface: &[Polygon]) -> Vec<Patch> {
    let area_per_sample = surface.iter().map(Polygon::area).sum::<f32>() / SAMPLE_COUNT;
    let mut samples = Vec::new();
    let mut unsampled_area = 0.0;
    for polygon in surface {
        unsampled_area += polygon.area();
        if unsampled_area >= area_per_sample {
            let area = (unsampled_area / area_per_sample).floor() * area_per_sample;
            samples.push(Patch::new(polygon, area));
            unsampled_area -= area;
        }
    }
    samples
}
