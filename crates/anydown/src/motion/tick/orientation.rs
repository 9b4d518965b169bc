//! Turning a character: its facing follows the input, and its body follows the up direction.

use glam::Vec3;

use super::Tick;
use crate::motion::body::CONTACT_MARGIN;
use crate::space::quat;
use crate::space::turn::{Turn, across};

/// A heading within this sine of the up direction is ignored.
const MIN_HEADING_SINE: f32 = 1e-3;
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
    /// Applies the input's heading and turn to a character who is not skating. This also ends the
    /// vert air of one who was skating on the previous tick.
    pub(in crate::motion) fn update_facing(&mut self) {
        if self.character.vert.is_some() {
            self.leave_ground();
        }
        let body_up = self.body.up;
        let mut facing = self.character.facing;
        if let Some(heading) = self.input.heading {
            // A heading is horizontal relative to gravity, and the body may not be upright yet.
            let horizontal = heading.reject_from_normalized(self.gravity_up());
            if horizontal.length() > MIN_HEADING_SINE {
                facing = Turn::between(self.gravity_up(), body_up, facing).whole() * horizontal;
            }
        }
        let yaw = (self.input.turn * self.dt % 360.0).to_radians();
        self.character.facing = across(quat::from_axis_angle(body_up, yaw) * facing, body_up);
    }

    /// Returns the direction that the character would face if it were upright in gravity.
    pub(in crate::motion) fn horizontal_forward(&self) -> Vec3 {
        let up = self.gravity_up();
        across(self.turn_to_up(up).whole() * self.character.facing, up)
    }

    /// Returns the shortest turn from the body's up to `up`. A half turn rolls about the facing.
    pub(in crate::motion) fn turn_to_up(&self, up: Vec3) -> Turn {
        Turn::between(self.body.up, up, self.character.facing)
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
