//! Taking a character along with a frame that jumps.

use glam::{Quat, Vec3};

use super::RestFrame;
use super::rest_frame::turned;
use crate::motion::{Character, Input, MoveSet};
use crate::space::Transfer;

impl Character {
    /// Moves the character at once along with a frame that jumps. Unlike [`Self::teleport`], this
    /// keeps its ground, its stance and its moves.
    ///
    /// Use it to bring a past state to where its planet or its ship is now, or to draw a passenger
    /// in a ship whose pose has been smoothed. To warp a ship, see `Level::warp_frame`.
    pub fn transfer(&mut self, transfer: &Transfer) {
        self.transfer_about(transfer, self.position, None);
    }

    /// Does as [`Self::transfer`], with the game's own `moves`. The character's velocities are those
    /// of the point `center`, which matters if the frame's spin changes.
    pub(crate) fn transfer_about(
        &mut self,
        transfer: &Transfer,
        center: Vec3,
        moves: Option<&MoveSet>,
    ) {
        if transfer.from == transfer.to {
            return;
        }
        let rotation = transfer.rotation();
        let point = |point| transfer.point(point);
        let velocity = |velocity| transfer.velocity(center, velocity);

        turn_directions(self, rotation);
        self.position = point(self.position);
        self.velocity = velocity(self.velocity);
        self.ground_velocity = velocity(self.ground_velocity);
        self.push_velocity = rotation * self.push_velocity;
        self.frame.velocity = velocity(self.frame.velocity);
        // A driver's view does not turn with its vehicle.
        if self.vehicle().is_none() {
            self.frame.spin = transfer.spin(self.frame.spin);
        }
        self.frame_memory.plane = None;
        self.triggers.map_points(|old, _| point(old));
        self.contact_memory.hover_foot = self.contact_memory.hover_foot.map(point);
        let frame = RestFrame::jumping(transfer);
        self.moves.carry(moves, &frame, frame.path().end_time);
        if let Some(ground) = &mut self.ground {
            ground.point = point(ground.point);
        }
        if let Some(wall) = &mut self.wall {
            wall.point = point(wall.point);
            wall.velocity = velocity(wall.velocity);
        }
        if let Some(hull) = &mut self.hull {
            hull.center = point(hull.center);
            hull.rotation = turned(rotation, hull.rotation);
            hull.target_velocity = velocity(hull.target_velocity);
            hull.spin = transfer.spin(hull.spin);
        }
    }
}

impl Input {
    /// Turns the heading and the aim along with a frame that jumps.
    pub fn transfer(&mut self, transfer: &Transfer) {
        for direction in [&mut self.heading, &mut self.aim].into_iter().flatten() {
            *direction = transfer.rotation() * *direction;
        }
    }
}

/// Turns every direction that a character holds with the frame.
pub(super) fn turn_directions(character: &mut Character, rotation: Quat) {
    if rotation == Quat::IDENTITY {
        return;
    }
    let turn = |direction: &mut Vec3| *direction = (rotation * *direction).normalize();
    turn(&mut character.up);
    turn(&mut character.facing);
    turn(&mut character.gravity_up);
    character.gravity = rotation * character.gravity;
    character.powers.turn_fixed_target(rotation);
    if let Some(ground) = &mut character.ground {
        turn(&mut ground.normal);
    }
    if let Some(wall) = &mut character.wall {
        turn(&mut wall.normal);
    }
    if let Some(vert) = &mut character.vert {
        vert.turn(rotation);
    }
}
