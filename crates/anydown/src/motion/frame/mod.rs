//! Running a step in the frame that carries it, and in the plane that holds it.
//!
//! The controllers are written for a still world. Each step takes these steps around them:
//!
//! 1. Find the [`RestFrame`], and make the character's velocities relative to it.
//! 2. Run the controller on gravity, collision and volumes as that frame sees them.
//! 3. Carry the result to where the frame has got to.
//!
//! A [`PlaneLock`] wraps the queries once more, inside the frame.

mod plane;
mod remainder;
mod rest_frame;
mod stage;
mod transfer;
mod view;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use plane::PlaneLock;
pub(super) use remainder::Remainder;
pub use rest_frame::RestFrame;
pub(super) use stage::{Stage, step_on_stage};
pub use view::FrameView;

use self::plane::PlaneAnchor;

/// The motion of the frame that a character is in. It is zero in a still world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrameVelocity {
    /// The frame's velocity at the character, in m/s.
    pub velocity: Vec3,
    /// The angular velocity with which the frame turns the character, in rad/s. A planet's spin is
    /// no part of it.
    pub spin: Vec3,
}

/// What a character remembers of frames and planes from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FrameMemory {
    /// The speed beyond `max_fall_speed` that is allowed after arriving from another frame, in m/s.
    pub(super) excess_fall_speed: f32,
    /// Whether the character has walked out of a frame, on ground that still goes with that frame.
    has_left_frame: bool,
    /// The part of the position that `f32` cannot hold.
    pub(super) remainder: Remainder,
    /// The plane that the character is held to.
    plane: Option<PlaneAnchor>,
}
