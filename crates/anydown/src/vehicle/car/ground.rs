//! Finds the plane that a car hovers over.
//!
//! 1. Cast a ray down from each corner of the hull, and one from its middle.
//! 2. Drop the hits that are walls to the car, or that are steeper than `max_slope`.
//! 3. With all four corners, fit the plane through them, which smooths facets and steps. Otherwise,
//!    average the normals of the hits.

use glam::Vec3;

use crate::collision::{Hit, Ray, SurfaceId};
use crate::space::turn::angle;
use crate::vehicle::CarSettings;
use crate::vehicle::substep::Substep;

/// The car senses ground up to this many times its `hover_height` below its hull.
const RANGE_FACTOR: f32 = 2.5;
/// A surface whose normal has less than this cosine (60°) with the car's up is a wall.
const MIN_GROUND_COSINE: f32 = 0.5;
/// The corners of the hull, as signs of X and Z, in order round it.
const CORNERS: [Vec3; 4] = [
    Vec3::new(-1.0, 0.0, -1.0),
    Vec3::new(-1.0, 0.0, 1.0),
    Vec3::new(1.0, 0.0, 1.0),
    Vec3::new(1.0, 0.0, -1.0),
];
/// The rays start at least this fraction of the way out to the corners, however round the hull is.
const MIN_CORNER_FRACTION: f32 = 0.5;

/// The plane under a car.
pub(super) struct GroundPlane {
    pub(super) surface: SurfaceId,
    pub(super) normal: Vec3,
    /// The gap between the plane and the hull, in metres.
    pub(super) height: f32,
    /// The ground's velocity at the car's centre.
    pub(super) velocity: Vec3,
    /// The ground's angular velocity, in rad/s.
    pub(super) spin: Vec3,
}

impl GroundPlane {
    pub(super) fn find(car: &CarSettings, substep: &Substep<'_>) -> Option<Self> {
        let hull = &substep.vehicle.settings.hull;
        let half_size = hull.bounds().size() * 0.5;
        let corner = (half_size - hull.thickness()).max(half_size * MIN_CORNER_FRACTION);
        let length = half_size.y + car.hover_height * RANGE_FACTOR;
        let corners = CORNERS.map(|signs| cast(car, substep, signs * corner, length));
        let middle = cast(car, substep, Vec3::ZERO, length);
        let hits = || middle.iter().chain(corners.iter().flatten());
        let nearest = hits().min_by(|a, b| a.distance.total_cmp(&b.distance))?;

        let center = substep.body.center();
        let mean_normal = hits().map(|hit| hit.normal).sum::<Vec3>().try_normalize()?;
        let normal = match &corners {
            [Some(a), Some(b), Some(c), Some(d)] => (c.point - a.point)
                .cross(d.point - b.point)
                .normalize_or(mean_normal),
            _ => mean_normal,
        };
        let depth_of = |hit: &Hit| (center - hit.point).dot(normal);
        let mean_depth = hits().map(depth_of).sum::<f32>() / hits().count() as f32;
        // On a crest, the ground is nearest under the middle.
        let depth = (middle.as_ref()).map_or(mean_depth, |hit| mean_depth.min(depth_of(hit)));

        let ground = middle.as_ref().unwrap_or(nearest);
        let frame = substep.collision.frame(ground.surface, substep.time);
        let spin = frame.map_or(Vec3::ZERO, |frame| frame.spin);
        Some(Self {
            surface: ground.surface,
            normal,
            height: depth - half_size.y,
            velocity: ground.velocity + spin.cross(center - ground.point),
            spin,
        })
    }
}

/// Returns the ground within `length` metres below the point at `offset` from the hull's centre.
fn cast(car: &CarSettings, substep: &Substep<'_>, offset: Vec3, length: f32) -> Option<Hit> {
    let body = &substep.body;
    let ray = Ray::new(body.center() + body.rotation * offset, -body.up(), length)
        .ignores(substep.vehicle.settings.ignores);
    let hit = substep.collision.cast(&ray, substep.time)?;
    let slope = angle(hit.normal, -substep.gravity).to_degrees();
    let is_too_steep = substep.gravity_up().is_some() && slope > car.max_slope;
    let is_ground = hit.normal.dot(body.up()) > MIN_GROUND_COSINE && !is_too_steep;
    is_ground.then_some(hit)
}
