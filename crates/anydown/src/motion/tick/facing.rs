//! Turning a character's facing with its input.

use glam::Vec3;

use super::Tick;
use crate::space::quat;
use crate::space::turn::{Turn, across};

/// A heading within this sine of the up direction is ignored.
const MIN_HEADING_SINE: f32 = 1e-3;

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
}
