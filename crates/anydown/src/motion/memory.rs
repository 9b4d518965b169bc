//! What collision handling remembers from one tick to the next.

use serde::{Deserialize, Serialize};

use crate::collision::SurfaceId;

/// The part of a character's state that belongs to collision handling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ContactMemory {
    /// The surface that has left the character no room, and now overlaps it.
    pub(super) crusher: Option<Crusher>,
    /// The recent mean rate at which gravity has turned on the ground, in rad/s.
    pub(super) gravity_turn_rate: f32,
    /// The seconds left in which a ragdoll's last impact is still under way, and does no more damage.
    pub(super) impact_timer: f32,
}

/// A surface that squeezes a character against another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Crusher {
    pub(super) surface: SurfaceId,
    /// Whether it came from below, and so holds the character up.
    pub(super) is_underfoot: bool,
}
