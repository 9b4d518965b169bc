//! Recordings: the input of every tick of a game, with state hashes to check a replay against.
//!
//! | bytes | content |
//! | --- | --- |
//! | 8 | `HULLFALL` |
//! | 4 | the format |
//! | 4 | the version of [the rules](hullfall_sim::RULES) that the game was played under |
//! | 4 + n | for each tick: a length, and a list of stored entries in postcard's encoding |
//! | 4 | the end mark, in place of a length |
//!
//! Numbers of four bytes are little-endian. Format 1 has no rules version and no end mark. The file
//! is written as the game goes, so a host that dies leaves a recording of all but its last second.

mod reader;
mod recorder;
mod replay;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anydown::formats::Bundle;
use hullfall_sim::heist::{Choice, HeistConfig, Loadout};
use hullfall_sim::{Command, CommandKind, PlayerId};

pub use self::recorder::Recorder;
pub use self::replay::{ReplayReport, replay};

use crate::world::Recipe;
use crate::{Controls, World};

const MAGIC: &[u8; 8] = b"HULLFALL";
/// The format that is written.
const FORMAT: u32 = 2;
/// The version of the rules in every recording of format 1.
const FORMAT_1_RULES: u32 = 1;
/// The value that follows the last tick of a recording that its host finished.
const END_MARK: u32 = u32::MAX;

/// One item in the record of a tick. It has no encoding of its own: a file holds [`stored::Entry`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    /// Loads a scene. Even a built-in one is stored whole, so that a recording outlives changes to
    /// it.
    World(Arc<Bundle>),
    /// Loads the output of the generator of this name, for this seed.
    Generated(String, u64),
    /// Starts a heist.
    Heist(HeistConfig),
    Join(PlayerId),
    Rejoin(PlayerId),
    Leave(PlayerId),
    Controls(PlayerId, Controls),
    /// Reports a dodge that was pressed this many ticks ago.
    LateDodge(PlayerId, u8),
    Loadout(PlayerId, Loadout),
    Choose(PlayerId, Choice),
    OpenSphere,
    /// Gives the hash of the game after the tick.
    Hash(u64),
}

impl Entry {
    /// Returns the entry that loads `world`.
    pub(crate) fn for_world(world: &World) -> Self {
        match world.id.recipe.clone() {
            Some(Recipe::Generated(name, seed)) => Self::Generated(name, seed),
            Some(Recipe::Heist(config)) => Self::Heist(config),
            Some(Recipe::BuiltIn(_)) | None => Self::World(world.bundle.clone()),
        }
    }

    /// Returns the entry's commands. An entry for a world has none, because the caller must load
    /// the world.
    pub(crate) fn commands(&self, tick: u64) -> Vec<Command> {
        let command = |player, kind| Command { tick, player, kind };
        match *self {
            Self::Join(player) => vec![command(player, CommandKind::Join)],
            Self::Rejoin(player) => vec![command(player, CommandKind::Rejoin)],
            Self::Leave(player) => vec![command(player, CommandKind::Leave)],
            Self::Controls(player, controls) => {
                let kinds = controls.commands().into_iter();
                kinds.map(|kind| command(player, kind)).collect()
            }
            Self::LateDodge(player, ticks_ago) => {
                vec![command(player, CommandKind::LateDodge(ticks_ago))]
            }
            Self::Loadout(player, loadout) => {
                vec![command(player, CommandKind::SetLoadout(loadout))]
            }
            Self::Choose(player, choice) => vec![command(player, CommandKind::Choose(choice))],
            Self::OpenSphere => vec![command(PlayerId::FIRST, CommandKind::OpenSphere)],
            Self::World(_) | Self::Generated(..) | Self::Heist(_) | Self::Hash(_) => Vec::new(),
        }
    }
}
