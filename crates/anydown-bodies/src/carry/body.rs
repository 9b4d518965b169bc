//! What an engine tells of one of its rigid bodies.

use anydown::Pose;
use anydown::glam::{Quat, Vec3};
use anydown::space::{Moving, Transfer};
use serde::{Deserialize, Serialize};

/// The linear velocity of a body's centre of mass, and its angular velocity in rad/s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocities {
    /// The linear velocity, in m/s.
    pub linear: Vec3,
    /// The angular velocity, in rad/s.
    pub angular: Vec3,
}

impl Velocities {
    pub(super) fn rotated(self, rotation: Quat) -> Self {
        Self {
            linear: rotation * self.linear,
            angular: rotation * self.angular,
        }
    }
}

/// The state of a rigid body, in world space.
#[derive(Clone, Copy, Debug)]
pub struct RigidState {
    /// The pose of the body's origin.
    pub pose: Pose,
    /// The centre of mass, in the body's frame.
    pub local_center: Vec3,
    /// The body's velocities.
    pub velocities: Velocities,
}

impl RigidState {
    /// Returns the state after its frame has jumped.
    #[must_use]
    pub fn transferred(&self, transfer: &Transfer) -> Self {
        let center = self.pose.position + self.center_offset();
        Self {
            pose: transfer.pose(&self.pose),
            local_center: self.local_center,
            velocities: Velocities {
                linear: transfer.velocity(center, self.velocities.linear),
                angular: transfer.spin(self.velocities.angular),
            },
        }
    }

    /// Returns the offset of the centre of mass from the origin.
    pub(super) fn center_offset(&self) -> Vec3 {
        self.pose.rotation * self.local_center
    }

    pub(super) fn origin_motion(&self) -> Moving {
        let Velocities { linear, angular } = self.velocities;
        Moving {
            pose: self.pose,
            velocity: linear - angular.cross(self.center_offset()),
            spin: angular,
        }
    }
}

/// How the engine has treated a body in a step.
#[derive(Clone, Copy, Debug)]
pub struct Treatment {
    /// The number of substeps of the semi-implicit Euler method in the step.
    pub substeps: u32,
    /// The radius of gyration about the axis with the greatest moment of inertia, in metres.
    pub gyration_radius: f32,
    /// Whether the body is allowed to sleep, and has no force or torque from the game.
    pub may_sleep: bool,
    /// Whether the body has a joint.
    pub is_jointed: bool,
}

impl Treatment {
    /// Returns whether the body must never be held still to stop its rocking.
    pub fn is_driven(&self) -> bool {
        self.is_jointed || !self.may_sleep
    }
}
