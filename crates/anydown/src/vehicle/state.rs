//! The state of a vehicle.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Vehicle;
use super::anchor::Anchor;
use crate::collision::SurfaceId;
use crate::space::{Moving, Pose, Transfer, quat};

/// The limit on each component of a velocity, in m/s.
const MAX_VELOCITY_COMPONENT: f32 = 1e5;
/// The limit on each component of an angular velocity, in rad/s.
const MAX_SPIN_COMPONENT: f32 = 200.0;

/// All the state that a vehicle keeps from one tick to the next.
///
/// Change `velocity` and `spin` freely to push the vehicle; those who stand in it feel that. To
/// move it, use [`Self::teleport`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VehicleState {
    /// The pose of the vehicle's frame. X is right, Y is up, and −Z is forward.
    pub pose: Pose,
    /// The velocity of the frame's origin in world space, in m/s.
    pub velocity: Vec3,
    /// The angular velocity in world space, in rad/s.
    pub spin: Vec3,
    /// The thrust in the vehicle's frame, for effects. Full thrust is 1, and a boost is more.
    pub thrust: Vec3,
    /// The surface that a car hovers over, or that a ship stands on.
    pub ground: Option<SurfaceId>,
    /// The speed of the hardest hit on the hull during the last tick, in m/s.
    pub impact: f32,
    /// Whether anyone is at the controls.
    pub has_driver: bool,
    /// Whether a ship's nose is steered by an aim, which the camera must then leave alone.
    pub(super) follows_aim: bool,
    /// The part of the position that `pose` is too coarse to hold, in metres.
    pub(super) rounding: Vec3,
    /// The normal of the plane that a car last hovered over.
    pub(super) ground_normal: Option<Vec3>,
    /// The seconds left in which a car that has hopped ignores the ground.
    pub(super) hop_timer: f32,
    /// The place on the ground to which a parked vehicle is held.
    pub(super) anchor: Option<Anchor>,
    /// Whether a tick has moved the vehicle out of any solid since it was created or teleported.
    pub(super) is_placed: bool,
}

impl Vehicle {
    /// Returns the vehicle's state in a game that starts at `time`.
    pub fn start(&self, time: f64) -> VehicleState {
        VehicleState::new(self.start.at_time(time))
    }
}

impl VehicleState {
    /// Creates a state with this pose and velocity. Its first tick lifts it out of any solid.
    pub fn new(start: Moving) -> Self {
        Self {
            pose: start.pose,
            velocity: start.velocity,
            spin: start.spin,
            ..Self::default()
        }
    }

    /// Returns the pose and velocity of the vehicle's frame.
    pub fn moving(&self) -> Moving {
        Moving {
            pose: self.pose,
            velocity: self.velocity,
            spin: self.spin,
        }
    }

    /// Returns whether the vehicle is at rest on its ground, and held to it.
    pub fn is_parked(&self) -> bool {
        self.anchor.is_some()
    }

    /// Gives the vehicle a new pose and velocity. Its driver goes with it, and nothing else does.
    /// `Fleet::warp_frame` takes everything aboard along.
    pub fn teleport(&mut self, to: Moving) {
        *self = Self {
            has_driver: self.has_driver,
            ..Self::new(to)
        };
    }

    /// Moves the vehicle at once along with a frame that jumps.
    pub fn transfer(&mut self, transfer: &Transfer) {
        let moved = transfer.moving(&self.moving());
        self.pose = moved.pose;
        self.velocity = moved.velocity;
        self.spin = moved.spin;
        self.rounding = Vec3::ZERO;
        self.ground_normal = (self.ground_normal).map(|normal| transfer.rotation() * normal);
    }

    /// Interpolates from this state to `next`, for drawing between ticks. `fraction` runs from 0
    /// to 1.
    #[must_use]
    pub fn toward(&self, next: &Self, fraction: f32) -> Self {
        Self {
            pose: Pose {
                position: self.pose.position.lerp(next.pose.position, fraction),
                rotation: quat::slerp(self.pose.rotation, next.pose.rotation, fraction),
            },
            velocity: self.velocity.lerp(next.velocity, fraction),
            spin: self.spin.lerp(next.spin, fraction),
            thrust: self.thrust.lerp(next.thrust, fraction),
            ..*next
        }
    }

    /// Repairs invalid values that a caller may have set. Returns false if the position is not
    /// finite, which cannot be repaired.
    pub(super) fn sanitize(&mut self) -> bool {
        self.velocity = limited(self.velocity, MAX_VELOCITY_COMPONENT);
        self.spin = limited(self.spin, MAX_SPIN_COMPONENT);
        self.rounding = limited(self.rounding, 1.0);
        self.ground_normal = self.ground_normal.filter(|normal| normal.is_normalized());
        if !self.pose.rotation.is_normalized() {
            let unit = quat::normalize(self.pose.rotation);
            self.pose.rotation = if unit.is_normalized() {
                unit
            } else {
                Quat::IDENTITY
            };
        }
        self.pose.position.is_finite()
    }
}

/// Returns `vector` with each component clamped to `max`, or zero if it is not finite.
pub(super) fn limited(vector: Vec3, max: f32) -> Vec3 {
    if !vector.is_finite() {
        return Vec3::ZERO;
    }
    vector.clamp(Vec3::splat(-max), Vec3::splat(max))
}
