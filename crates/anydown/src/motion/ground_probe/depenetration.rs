//! Depenetration that knows floors from walls.

use glam::Vec3;

use super::{GroundProbe, MIN_WALL_SINE};
use crate::motion::body::Body;
use crate::space::planes::HalfSpaces;

/// The maximum number of slope-aware moves, before the shortest move is used.
const MAX_ITERATIONS: u32 = 6;

impl GroundProbe {
    /// Moves the body out of all overlaps, in the directions that suit a walker. Returns false if
    /// it cannot.
    ///
    /// The body moves straight up out of walkable ground, so that it does not creep downhill. If
    /// `floor_normal` is given, it moves along that floor out of steep surfaces, so that it does
    /// not climb them. If that fails, this falls back to [`Body::depenetrate`].
    pub(in crate::motion) fn depenetrate(
        &self,
        body: &mut Body<'_>,
        floor_normal: Option<Vec3>,
    ) -> bool {
        if body.is_clear() {
            return true;
        }
        let start = body.center;
        for _ in 0..MAX_ITERATIONS {
            let Some(offset) = self.depenetration_offset(body, floor_normal) else {
                break;
            };
            body.translate(offset);
            if body.is_clear() {
                body.close_gap(start);
                return true;
            }
        }
        body.center = start;
        body.update_contacts();
        body.depenetrate()
    }

    /// Returns one move of [`Self::depenetrate`], if there is one shorter than the body's radius.
    fn depenetration_offset(&self, body: &Body<'_>, floor_normal: Option<Vec3>) -> Option<Vec3> {
        let mut lift_distance = 0.0;
        for hit in &body.contacts {
            if self.is_floor(body, hit) {
                lift_distance = (-hit.distance / hit.normal.dot(self.up)).max(lift_distance);
            }
        }
        let lift = self.up * lift_distance;

        let mut walls = HalfSpaces::default();
        for hit in body.contacts.iter().rev() {
            if floor_normal.is_some() && self.is_floor(body, hit) {
                continue;
            }
            let depth = -hit.distance - hit.normal.dot(lift);
            let outward = match floor_normal {
                Some(floor_normal) => hit.normal.reject_from_normalized(floor_normal),
                None => hit.normal,
            };
            let length = outward.length();
            if length > MIN_WALL_SINE {
                walls.add(outward / length, depth / length);
            } else if depth > body.slop() {
                return None;
            }
        }
        let offset = lift + walls.shortest_move()?;
        (offset.length() < body.radius).then_some(offset)
    }
}
