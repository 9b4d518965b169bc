//! Chooses the plane by which a concave cell is split.
//!
//! The first of these that leaves some of the hull on each side is used:
//!
//! 1. The plane of a flat face that makes up much of the concave surface. It removes a whole
//!    crease.
//! 2. That plane moved slightly forward. An open sheet on the outside of the hull has nothing
//!    behind it, so the split must pass in front of it.
//! 3. The plane across the direction in which the concave surface curves most.
//! 4. The plane that halves the hull's longest dimension.

use anydown::glam::Vec3;

use super::concavity::Patch;
use super::{Cell, Decomposer};
use crate::hull::Hull;
use crate::polygon::{Plane, farthest, mean};

/// Patches may belong to one flat face if their normals have at least this cosine (1°).
const COPLANAR_COSINE: f32 = 0.99985;
/// The fraction of a cell's concave area that a flat face needs to be the split plane.
const MIN_FACE_AREA_FRACTION: f32 = 0.15;
/// The number of the largest concave patches whose planes are tried as that face.
const FACE_CANDIDATES: usize = 16;
/// How far in front of an open sheet a split passes, as a fraction of the tolerance.
const SHEET_OFFSET_FRACTION: f32 = 0.75;
/// The number of power iterations that find the direction of greatest curvature.
const POWER_ITERATIONS: usize = 12;

impl Decomposer<'_> {
    /// Returns the best plane that leaves some of the cell's hull on each side, if there is one.
    pub(super) fn choose_split_plane(&self, cell: &Cell) -> Option<Plane> {
        let vertices = &cell.hull.mesh.vertices;
        let thickness = self.plane_thickness();
        let splits_hull = |plane: &Plane| {
            plane.has_point_beyond(vertices, thickness)
                && plane.flipped().has_point_beyond(vertices, thickness)
        };
        let patches = &cell.concavity.patches;
        if let Some(face) = self.dominant_face(patches) {
            let in_front_of_face = Plane {
                normal: face.normal,
                offset: face.offset + self.tolerance * SHEET_OFFSET_FRACTION,
            };
            if let Some(plane) = [face, in_front_of_face].into_iter().find(splits_hull) {
                return Some(plane);
            }
        }
        plane_across_curvature(patches)
            .filter(splits_hull)
            .or_else(|| plane_across_longest_axis(&cell.hull).filter(splits_hull))
    }

    /// Returns the plane of the largest flat face among `patches`, if that face is large enough.
    fn dominant_face(&self, patches: &[Patch]) -> Option<Plane> {
        let mut by_area = patches.to_vec();
        by_area.sort_by(|a, b| b.area.total_cmp(&a.area));
        let (face_area, plane) = by_area
            .iter()
            .take(FACE_CANDIDATES)
            .map(|patch| Plane::through(patch.center, patch.normal))
            .map(|plane| (self.area_in_plane(patches, &plane), plane))
            .max_by(|(a, _), (b, _)| a.total_cmp(b))?;
        let is_large_enough = face_area >= total_area(patches) * MIN_FACE_AREA_FRACTION;
        is_large_enough.then_some(plane)
    }

    fn area_in_plane(&self, patches: &[Patch], plane: &Plane) -> f32 {
        patches
            .iter()
            .filter(|patch| patch.normal.dot(plane.normal) > COPLANAR_COSINE)
            .filter(|patch| plane.signed_distance(patch.center).abs() < self.plane_thickness())
            .map(|patch| patch.area)
            .sum()
    }
}

/// Returns the plane through the centroid of `patches`, across the direction in which their normals
/// vary most.
///
/// That direction is the principal eigenvector of the normals' covariance, found by power
/// iteration.
fn plane_across_curvature(patches: &[Patch]) -> Option<Plane> {
    let mean_normal = area_weighted_mean(patches, |patch| patch.normal);
    let deviation = |patch: &Patch| patch.normal - mean_normal;
    let deviations: Vec<Vec3> = patches.iter().map(deviation).collect();
    let mut direction = farthest(&deviations, Vec3::length_squared)?;
    for _ in 0..POWER_ITERATIONS {
        let covariance_times_direction = area_weighted_mean(patches, |patch| {
            deviation(patch) * deviation(patch).dot(direction)
        });
        direction = covariance_times_direction.try_normalize()?;
    }
    let centroid = area_weighted_mean(patches, |patch| patch.center);
    Some(Plane::through(centroid, direction))
}

/// Returns the plane that halves the hull's longest dimension.
fn plane_across_longest_axis(hull: &Hull) -> Option<Plane> {
    let vertices = &hull.mesh.vertices;
    let center = mean(vertices);
    let first = farthest(vertices, |vertex| vertex.distance_squared(center))?;
    let second = farthest(vertices, |vertex| vertex.distance_squared(first))?;
    let axis = (first - second).try_normalize()?;
    Some(Plane::through(first.midpoint(second), axis))
}

fn total_area(patches: &[Patch]) -> f32 {
    patches.iter().map(|patch| patch.area).sum()
}

fn area_weighted_mean(patches: &[Patch], value: impl Fn(&Patch) -> Vec3) -> Vec3 {
    let weighted_sum: Vec3 = patches.iter().map(|patch| value(patch) * patch.area).sum();
    weighted_sum / total_area(patches)
}
