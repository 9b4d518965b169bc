//! Places where two pulls meet: the point at which they cancel, and the crease between their grounds.

use glam::Vec3;

use super::Tick;
use crate::collision::Hit;
use crate::field::{Query, Sample};
use crate::motion::body::Body;

/// Gravity weaker than this may be two pulls that cancel, in m/s².
const MAX_TIE_GRAVITY: f32 = 0.5;
/// Pulls cancel if gravity is under this fraction of what it is one body radius away.
const MAX_TIE_FRACTION: f32 = 0.25;
/// The distance up a steep surface at which its own gravity is looked for, in body radii.
const SLOPE_LOOKAHEAD_RADII: f32 = 3.0;
/// A surface attracts if gravity there points into it with more than this cosine (25°).
const MIN_ATTRACTION_COSINE: f32 = 0.9;

impl Tick<'_> {
    /// Returns `sample`, or the gravity to one side of it if the body is balanced between two pulls.
    ///
    /// The side that was down is tried first, so that the character falls back the way that it came.
    pub(super) fn break_tie(&self, sample: Sample) -> Sample {
        let strength = sample.gravity.length();
        if sample.source.is_none() || strength > MAX_TIE_GRAVITY * self.body.scale {
            return sample;
        }
        let facing = self.character.facing;
        let directions = [-self.gravity_up(), facing, facing.cross(self.body.up)];
        let pull_toward = |direction: Vec3| {
            let side = self.field_at(self.body.center + direction * self.body.radius);
            (side.gravity.dot(direction) * MAX_TIE_FRACTION > strength).then_some(side)
        };
        directions
            .into_iter()
            .find_map(|direction| {
                pull_toward(direction).filter(|_| pull_toward(-direction).is_some())
            })
            .unwrap_or(sample)
    }

    /// Returns whether `body` touches a steep slope that gravity turns into a little farther up.
    /// In the crease between two planets, both are steep to their blended pull, and must be walkable.
    pub(in crate::motion) fn meets_attracting_slope(&self, body: &Body<'_>) -> bool {
        if self.gravity_sample.source.is_none() || self.character.ground.is_none() {
            return false;
        }
        let up = self.gravity_up();
        let attracts = |normal: Vec3| {
            let uphill = up.reject_from_normalized(normal).normalize_or_zero();
            self.pulls_into(
                body.center + uphill * (body.radius * SLOPE_LOOKAHEAD_RADII),
                normal,
            )
        };
        body.touching()
            .any(|hit| self.probe.is_steep_ground(hit.normal) && attracts(hit.normal))
    }

    /// Returns whether gravity turns into `wall` when `body` presses on it. In the corner of a room
    /// that pulls toward its walls, the next wall is the way on.
    pub(in crate::motion) fn is_attracting_wall(&self, body: &Body<'_>, wall: &Hit) -> bool {
        let in_corner = body.center - wall.normal * body.contact_margin();
        self.gravity_sample.source.is_some() && self.pulls_into(in_corner, wall.normal)
    }

    /// Returns whether the field at `point` pulls into a surface with this normal.
    fn pulls_into(&self, point: Vec3, normal: Vec3) -> bool {
        -self.field_at(point).gravity.normalize_or_zero().dot(normal) > MIN_ATTRACTION_COSINE
    }

    pub(super) fn field_at(&self, point: Vec3) -> Sample {
        let query = Query::new(point, self.body.time).channel(self.surroundings.channel);
        self.surroundings.gravity.sample(query)
    }
}
