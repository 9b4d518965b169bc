//! Chooses the sample points at which a level is checked.
//!
//! 1. Triangulate each solid, and choose a spacing from the total area.
//! 2. Give each triangle a number of points in proportion to its area, and place them by a
//!    low-discrepancy sequence.
//! 3. Keep the points that have room beside them for the bottom of a character's capsule.
//!
//! Points in the air come from the same sequence, over the bounds of the scene.

use std::collections::BTreeSet;

use glam::Vec3;
use rayon::prelude::*;

use super::MIN_GRAVITY;
use super::checker::Checker;
use crate::invalid::{Checked, Invalid};
use crate::scene::Solid;
use crate::shape::Shape;
use crate::shape::triangle::{Triangle, area_vector};
use crate::space::{Aabb, turn};

/// The default distance between points on the ground, in metres.
const DEFAULT_SPACING: f32 = 0.5;
/// The default spacing shrinks until it gives this many points.
const MIN_DEFAULT_POINTS: f32 = 4000.0;
/// The default spacing grows until it gives this many points.
const MAX_DEFAULT_POINTS: f32 = 200_000.0;
/// The most points on the ground that a given spacing may ask for.
const MAX_POINTS: f32 = 5e6;
/// The smallest spacing, in metres.
const MIN_SPACING: f32 = 1e-3;
/// The fewest points on a source's own ground, so that a small planet in a large level is still checked.
const MIN_POINTS_ON_SOURCE: f32 = 64.0;
/// The number of points that are tried in the air.
const AIR_POINTS: u32 = 4096;
/// The gap between the ground and the bottom of the capsule, in metres.
const GROUND_CLEARANCE: f32 = 0.05;
const MILLIMETRES_PER_METRE: f64 = 1000.0;
const UNIT_CUBE: Aabb = Aabb {
    min: Vec3::ZERO,
    max: Vec3::ONE,
};

/// A set of sample points.
pub(super) struct Samples<T> {
    pub(super) points: Vec<T>,
    /// The typical distance between neighbours, in metres.
    pub(super) spacing: f32,
}

/// A point on a solid's surface, which may have no room beside it.
struct SurfacePoint {
    solid: usize,
    position: Vec3,
    normal: Vec3,
    spacing: f32,
}

/// A point on a solid's surface that has room beside it for the bottom of a character's capsule.
#[derive(Clone, Copy)]
pub(super) struct GroundPoint {
    /// The index of the solid in the scene.
    pub(super) solid: usize,
    pub(super) position: Vec3,
    pub(super) normal: Vec3,
    /// The centre of the sphere at the bottom of the capsule.
    pub(super) foot: Vec3,
    /// The gravity at `foot`.
    pub(super) gravity: Vec3,
    /// The distance to the neighbouring points on the same solid, in metres.
    pub(super) spacing: f32,
}

impl GroundPoint {
    /// Returns the angle between the normal and up, in degrees, or `None` if gravity is too weak.
    pub(super) fn slope(&self) -> Option<f32> {
        (self.gravity.length() > MIN_GRAVITY)
            .then(|| turn::angle(self.normal, -self.gravity).to_degrees())
    }
}

impl Checker<'_> {
    pub(super) fn sample_ground(&self) -> Result<Samples<GroundPoint>, Invalid> {
        let solids = &self.level.scene.solids;
        let surfaces: Vec<Vec<Triangle>> = solids
            .par_iter()
            .map(|solid| self.world_triangles(solid))
            .collect();
        let spacing = self.choose_spacing(total_area(surfaces.iter().flatten()))?;

        let sources = self.level.field.sources();
        let source_names: BTreeSet<&String> = sources.map(|(_, source)| &source.name).collect();
        let mut candidates = Vec::new();
        for (solid, triangles) in surfaces.iter().enumerate() {
            let own_spacing = if source_names.contains(&solids[solid].name) {
                let max_spacing = spacing_for(total_area(triangles), MIN_POINTS_ON_SOURCE);
                spacing.min(max_spacing).max(MIN_SPACING)
            } else {
                spacing
            };
            scatter(solid, triangles, own_spacing, &mut candidates);
        }

        let mut points: Vec<GroundPoint> = candidates
            .par_iter()
            .filter_map(|candidate| self.find_room(candidate))
            .collect();
        let feet: Vec<Vec3> = points.iter().map(|point| point.foot).collect();
        for (point, gravity) in points.iter_mut().zip(self.batch_gravity(&feet)) {
            point.gravity = gravity;
        }
        Ok(Samples { points, spacing })
    }

    pub(super) fn sample_air(&self) -> Samples<Vec3> {
        let extent = self.level.scene.shape_extent(self.check.time);
        let points = (0..AIR_POINTS)
            .into_par_iter()
            .map(|index| extent.spread(index))
            .filter(|&point| self.has_room(point, self.check.settings.radius))
            .collect();
        let spacing = libm::cbrtf(extent.size().element_product() / AIR_POINTS as f32);
        Samples { points, spacing }
    }

    /// Returns the spacing for `area` square metres of ground.
    fn choose_spacing(&self, area: f32) -> Result<f32, Invalid> {
        if let Some(spacing) = self.check.spacing {
            check_spacing(spacing, area)?;
            return Ok(spacing);
        }
        Ok(DEFAULT_SPACING
            .min(spacing_for(area, MIN_DEFAULT_POINTS))
            .max(spacing_for(area, MAX_DEFAULT_POINTS))
            .max(MIN_SPACING))
    }

    /// Returns the triangles of a solid that collides. A plane gives a square as wide as the scene.
    fn world_triangles(&self, solid: &Solid) -> Vec<Triangle> {
        if !solid.collides {
            return Vec::new();
        }
        let pose = solid.placement.at_time(self.check.time).pose;

        if matches!(solid.shape, Shape::Plane) {
            let extent = self.level.scene.shape_extent(self.check.time);
            let center = pose.to_local(extent.center()).with_y(0.0);
            let half_size = extent.size().max_element() * 0.5;
            let [a, b, c, d] = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
                .map(|[x, z]| pose.to_world(center + Vec3::new(x, 0.0, z) * half_size));
            return vec![[a, b, c], [a, c, d]];
        }

        let mut triangles = Vec::new();
        for mesh in solid.surface() {
            for triangle in &mesh.triangles {
                triangles.push(triangle.map(|index| pose.to_world(mesh.positions[index as usize])));
            }
        }
        triangles
    }

    /// Returns `candidate` as a ground point, with no gravity yet, if there is room beside it.
    fn find_room(&self, candidate: &SurfacePoint) -> Option<GroundPoint> {
        let radius = self.check.settings.radius;
        let try_side = |normal: Vec3| {
            let foot = candidate.position + normal * (radius + GROUND_CLEARANCE);
            self.has_room(foot, radius).then_some(GroundPoint {
                solid: candidate.solid,
                position: candidate.position,
                normal,
                foot,
                gravity: Vec3::ZERO,
                spacing: candidate.spacing,
            })
        };

        // A mesh's faces may have been given the wrong way round.
        let shape = &self.level.scene.solids[candidate.solid].shape;
        match try_side(candidate.normal) {
            None if matches!(shape, Shape::Mesh(_)) => try_side(-candidate.normal),
            in_front => in_front,
        }
    }
}

fn area(triangle: &Triangle) -> f64 {
    f64::from(area_vector(triangle).length()) * 0.5
}

fn total_area<'a>(triangles: impl IntoIterator<Item = &'a Triangle>) -> f32 {
    triangles.into_iter().map(area).sum::<f64>() as f32
}

/// Returns the spacing that puts `point_count` points on `area` square metres.
fn spacing_for(area: f32, point_count: f32) -> f32 {
    (area / point_count).sqrt()
}

/// Requires a `spacing` that gives at least one point on `area` square metres, and not too many.
fn check_spacing(spacing: f32, area: f32) -> Checked {
    let min_spacing = spacing_for(area, MAX_POINTS).max(MIN_SPACING);
    if spacing < min_spacing {
        let cause = format!(
            "`spacing` is {spacing} m on {area:.0} m² of ground, and a check takes at most {MAX_POINTS} points, at least {MIN_SPACING} m apart"
        );
        // This rounds up to the millimetre in `f64`, so that the number shown is not below the minimum.
        let fitting =
            (f64::from(min_spacing) * MILLIMETRES_PER_METRE).ceil() / MILLIMETRES_PER_METRE;
        let fix = format!("give {fitting} or more");
        return Err(Invalid::new("spacing", cause, fix));
    }

    let max_spacing = area.sqrt().max(min_spacing);
    if area > 0.0 && spacing > max_spacing {
        let cause =
            format!("`spacing` is {spacing} m, which leaves no point on {area:.0} m² of ground");
        let fix = "give a smaller one, or leave it out";
        return Err(Invalid::new("spacing", cause, fix));
    }
    Ok(())
}

/// Appends to `points` one point for each square of `spacing` metres in a solid's `triangles`.
fn scatter(solid: usize, triangles: &[Triangle], spacing: f32, points: &mut Vec<SurfacePoint>) {
    // The fraction of a point that is left over carries to the next triangle. Starting at a half
    // rounds the total to the nearest whole number.
    let mut quota = 0.5;
    for triangle in triangles {
        let [a, b, c] = *triangle;
        quota += area(triangle) / f64::from(spacing * spacing);
        for _ in 0..quota as u32 {
            // Fold a point of the unit square into the triangle's half of it.
            let mut weights = UNIT_CUBE.spread(points.len() as u32).truncate();
            if weights.x + weights.y > 1.0 {
                weights = 1.0 - weights;
            }
            points.push(SurfacePoint {
                solid,
                position: a + (b - a) * weights.x + (c - a) * weights.y,
                normal: area_vector(triangle).normalize_or_zero(),
                spacing,
            });
        }
        quota = quota.fract();
    }
}
