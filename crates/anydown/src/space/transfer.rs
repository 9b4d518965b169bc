//! The jump of a frame from one state to another, and what it does to the things in it.

use glam::{Quat, Vec3};

use super::{Moving, Pose, quat};

/// A frame's jump from one state to another. It takes points, directions and velocities in the
/// world along, so that they stay the same relative to the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transfer {
    pub(crate) from: Moving,
    pub(crate) to: Moving,
    rotation: Quat,
}

impl Transfer {
    /// Creates the jump between two states, which are in world space.
    pub fn new(from: Moving, to: Moving) -> Self {
        let rotation = quat::compose(to.pose.rotation, from.pose.rotation.conjugate());
        Self { from, to, rotation }
    }

    /// Returns the same jump for a state that is this many seconds old, such as the one that drawing
    /// interpolates from.
    #[must_use]
    pub fn earlier(&self, seconds: f32) -> Self {
        Self::new(self.from.after(-seconds), self.to.after(-seconds))
    }

    /// Returns the rotation that takes a direction along.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// Returns where a point is after the jump.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.to.pose.position + self.rotation * (point - self.from.pose.position)
    }

    /// Returns the velocity after the jump of something that was at `point` before it.
    pub fn velocity(&self, point: Vec3, velocity: Vec3) -> Vec3 {
        let relative = velocity - self.from.velocity_at(point);
        self.to.velocity_at(self.point(point)) + self.rotation * relative
    }

    /// Returns an angular velocity after the jump.
    pub fn spin(&self, spin: Vec3) -> Vec3 {
        self.to.spin + self.rotation * (spin - self.from.spin)
    }

    /// Returns a pose after the jump.
    pub fn pose(&self, pose: &Pose) -> Pose {
        Pose {
            position: self.point(pose.position),
            rotation: quat::compose(self.rotation, pose.rotation),
        }
    }

    /// Returns a rigid body's state after the jump.
    pub fn moving(&self, state: &Moving) -> Moving {
        Moving {
            pose: self.pose(&state.pose),
            velocity: self.velocity(state.pose.position, state.velocity),
            spin: self.spin(state.spin),
        }
    }
}
