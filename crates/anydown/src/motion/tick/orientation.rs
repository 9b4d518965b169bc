//! Righting: rotating a character's body toward its up direction.

use glam::Vec3;

use super::Tick;
use crate::motion::body::CONTACT_MARGIN;
use crate::space::quat;
use crate::space::turn::Turn;

/// A contact is under the body if its normal has more than this cosine with the body's up.
const MIN_UNDERFOOT_COSINE: f32 = 0.1;
/// A rotation smaller than this many radians may skip its collision test.
const MAX_UNTESTED_ANGLE: f32 = 0.1;
/// The body counts as aligned when less than this many radians are left to rotate.
const ALIGNED_ANGLE: f32 = 1e-6;
/// The number of blocked rotations after which the body stops aligning for this tick. Each one
/// halves the next attempt.
const MAX_BLOCKED_ROTATIONS: u32 = 4;

impl Tick<'_> {
    /// Returns the shortest turn from the body's up to `up`. A half turn rolls about the facing.
    pub(in crate::motion) fn turn_to_up(&self, up: Vec3) -> Turn {
        Turn::between(self.body.up, up, self.character.facing)
    }

    /// Rotates the body of a character on foot toward gravity's up, for one tick.
    pub(in crate::motion) fn stand_upright(&mut self) {
        self.align_body(self.gravity_up(), self.settings.righting_speed);
    }

    /// Rotates the body about its lower sphere toward the unit `target_up`, as far as there is room.
    pub(in crate::motion) fn align_body(&mut self, target_up: Vec3, degrees_per_second: f32) {
        let turn = self.turn_to_up(target_up);
        let mut angle_left = turn.angle.min(degrees_per_second.to_radians() * self.dt);
        let head_distance = angle_left * self.body.segment_length;
        let mut substep_angle = angle_left / self.body.substep_count(head_distance) as f32;
        let max_depth = self.body.penetration_depth().max(self.body.slop());

        let touches_only_underfoot = self
            .body
            .contacts
            .iter()
            .all(|hit| hit.normal.dot(self.body.up) > MIN_UNDERFOOT_COSINE);
        let cannot_collide = touches_only_underfoot
            && head_distance < CONTACT_MARGIN
            && angle_left < MAX_UNTESTED_ANGLE;

        let mut blocked_count = 0;
        while angle_left > ALIGNED_ANGLE && blocked_count < MAX_BLOCKED_ROTATIONS {
            let previous_up = self.body.up;
            let rotation = quat::from_axis_angle(turn.axis, substep_angle.min(angle_left));
            self.body.up = (rotation * previous_up).normalize();
            if !cannot_collide {
                self.body.update_contacts();
            }
            if self.body.penetration_depth() <= max_depth {
                self.character.facing = rotation * self.character.facing;
                angle_left -= substep_angle;
            } else {
                self.body.up = previous_up;
                substep_angle *= 0.5;
                blocked_count += 1;
            }
        }
    }
}
