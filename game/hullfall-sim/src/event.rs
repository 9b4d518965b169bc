//! Game events: what a tick reports to every player.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::heist::HeistEvent;
use crate::{PlayerId, ReferenceFrame, Target};

/// Something that happened in the game, apart from each character's own movement events.
///
/// A `marker` is an index into the scene's markers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum GameEvent {
    /// A pickup was collected.
    Collected { marker: usize },
    /// A player claimed a checkpoint.
    Checkpoint { player: PlayerId, marker: usize },
    /// A player respawned at their last checkpoint.
    Respawned { player: PlayerId },
    /// A player's shot ended at the point `end` of `frame`, on `target` if it hit anything.
    Shot {
        player: PlayerId,
        frame: ReferenceFrame,
        end: Vec3,
        target: Option<Target>,
    },
    /// A player marked a target.
    Pinged { player: PlayerId, target: Target },
    /// Something happened in the heist.
    Heist(HeistEvent),
}
