//! Geometric queries that several rules share.

use anydown::Level;
use anydown::collision::{Capsule, Collision, Hit, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Character, Stance};

use crate::tuning;

/// Metres from a standing player's feet to the centre of the capsule.
pub(crate) const STANDING_CENTER_HEIGHT: f32 = 0.9;
/// Metres from a ragdoll's position to its pelvis.
pub(crate) const RAGDOLL_CENTER_HEIGHT: f32 = 0.3;
/// Rounds of alternating projection between two segments. A capsule's axis is short, so few are needed.
const PROJECTION_ITERATIONS: usize = 2;
/// A floor on a segment's squared length in square metres, which avoids dividing by zero.
const MIN_LENGTH_SQUARED: f32 = 1e-9;

/// A line segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// The first end.
    pub start: Vec3,
    /// The second end.
    pub end: Vec3,
}

impl Segment {
    /// Returns the segment from `start` to `end`.
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self { start, end }
    }

    /// Returns the point halfway along the segment.
    pub fn midpoint(self) -> Vec3 {
        self.start.midpoint(self.end)
    }

    /// Tests the segment against the capsule with this `axis` and `radius`.
    ///
    /// On a hit, returns the fraction of the way along the segment at which it is nearest to the axis.
    pub fn hit_capsule(self, axis: Self, radius: f32) -> Option<f32> {
        let mut fraction = self.nearest_fraction(axis.midpoint());
        let mut on_axis = axis.start;
        for _ in 0..PROJECTION_ITERATIONS {
            on_axis = axis.point_at(axis.nearest_fraction(self.point_at(fraction)));
            fraction = self.nearest_fraction(on_axis);
        }
        (self.point_at(fraction).distance(on_axis) < radius).then_some(fraction)
    }

    fn point_at(self, fraction: f32) -> Vec3 {
        self.start.lerp(self.end, fraction)
    }

    fn nearest_fraction(self, point: Vec3) -> f32 {
        let Self { start, end } = self;
        let length_squared = start.distance_squared(end).max(MIN_LENGTH_SQUARED);
        ((point - start).dot(end - start) / length_squared).clamp(0.0, 1.0)
    }
}

/// Returns a point that is always inside a player: the centre of the capsule, or a ragdoll's pelvis.
pub fn body_center(character: &Character) -> Vec3 {
    let height = match character.stance {
        Stance::Ragdoll => RAGDOLL_CENTER_HEIGHT,
        _ => STANDING_CENTER_HEIGHT,
    };
    character.position + character.up * height
}

/// Returns the point from which a player aims.
pub fn eye_position(character: &Character) -> Vec3 {
    character.capsule(&tuning::player()).b
}

/// Raycasts against the level's solids from one point to another.
pub(crate) fn raycast_between(level: &Level, from: Vec3, to: Vec3, time: f64) -> Option<Hit> {
    let ray = Ray::new(from, to - from, from.distance(to));
    level.world.cast(&ray, time)
}

/// Returns whether nothing solid lies between two points.
pub(crate) fn has_line_of_sight(level: &Level, from: Vec3, to: Vec3, time: f64) -> bool {
    raycast_between(level, from, to, time).is_none()
}

/// Returns whether anything solid is within `margin` metres of the sphere with this `center` and `radius`.
pub(crate) fn is_near_solid(
    level: &Level,
    center: Vec3,
    radius: f32,
    margin: f32,
    time: f64,
) -> bool {
    let sphere = Capsule {
        a: center,
        b: center,
        radius,
    };
    let mut is_near = false;
    level
        .world
        .contacts(&sphere, margin, time, &mut |_| is_near = true);
    is_near
}
