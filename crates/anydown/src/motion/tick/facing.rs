//! Turning a character's heading with its input, and its body toward the heading or the movement.
//!
//! The heading is the direction that forward on the stick means. It is stored as an angle from the
//! body's facing, so that whatever rotates the body also carries the heading along.

use glam::{Vec2, Vec3};

use super::Tick;
use crate::motion::Face;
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
        let mut heading = self.heading();
        if let Some(wanted) = self.input.heading {
            // A heading is horizontal relative to gravity, and the body may not be upright yet.
            let horizontal = wanted.reject_from_normalized(self.gravity_up());
            if horizontal.length() > MIN_HEADING_SINE {
                heading = Turn::between(self.gravity_up(), body_up, self.roll_axis(heading))
                    .whole()
                    * horizontal;
            }
        }
        let yaw = (self.input.turn * self.dt % 360.0).to_radians();
        let heading = across(quat::from_axis_angle(body_up, yaw) * heading, body_up);
        if self.settings.face == Face::Input && self.character.heading_offset == 0.0 {
            self.character.facing = heading;
        } else {
            self.character.heading_offset = signed_angle(self.character.facing, heading, body_up);
        }
    }

    /// Turns the body for one tick toward where the `face` setting wants it.
    pub(in crate::motion) fn turn_body_to_face(&mut self) {
        let offset = self.character.heading_offset;
        let movement = self.input.movement;
        let angle_left = match self.settings.face {
            Face::Input => offset,
            Face::Movement if movement == Vec2::ZERO => 0.0,
            Face::Movement => wrap(offset + libm::atan2f(-movement.x, movement.y)),
        };
        if angle_left != 0.0 {
            let max_angle = self.settings.face_speed.to_radians() * self.dt;
            let angle = angle_left.clamp(-max_angle, max_angle);
            self.yaw(angle);
            self.character.heading_offset = wrap(offset - angle);
        }
    }

    /// Turns the body to the unit vector `facing`, and leaves the heading as it is.
    pub(in crate::motion) fn set_facing(&mut self, facing: Vec3) {
        self.character.heading_offset = signed_angle(facing, self.heading(), self.body.up);
        self.character.facing = facing;
    }

    /// Turns the body and the heading to the left.
    pub(in crate::motion) fn yaw(&mut self, radians: f32) {
        let turned = quat::from_axis_angle(self.body.up, radians) * self.character.facing;
        self.character.facing = across(turned, self.body.up);
    }

    /// Returns the heading as it would be if the character were upright in gravity.
    pub(in crate::motion) fn horizontal_forward(&self) -> Vec3 {
        let up = self.gravity_up();
        across(self.turn_to_up(up).whole() * self.heading(), up)
    }

    /// Returns the stick as a horizontal vector in the world.
    pub(in crate::motion) fn stick(&self) -> Vec3 {
        let forward = self.horizontal_forward();
        let right = forward.cross(self.gravity_up());
        let stick = right * self.input.movement.x + forward * self.input.movement.y;
        let Some(lock) = self.surroundings.plane_lock else {
            return stick;
        };
        // Whichever axis of the stick is more nearly along the plane gives the full speed.
        let best_fit = (lock.project(right).length()).max(lock.project(forward).length());
        (lock.project(stick) / best_fit).clamp_length_max(stick.length())
    }

    fn heading(&self) -> Vec3 {
        self.character.heading_about(self.body.up)
    }
}

/// Returns the angle from `from` to `to` about the unit vector `axis`, in radians from −π to π.
fn signed_angle(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    let level = from.reject_from_normalized(axis);
    libm::atan2f(level.cross(to).dot(axis), level.dot(to))
}

/// Returns the same angle, from −π to π.
fn wrap(radians: f32) -> f32 {
    libm::remainderf(radians, std::f32::consts::TAU)
}
