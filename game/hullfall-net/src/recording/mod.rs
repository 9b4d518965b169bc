//! A game as the commands that made it, with hashes to check a replay against.
//!
//! | bytes | hold |
//! | --- | --- |
//! | 8 | `HULLFALL` |
//! | 4 | the format |
//! | 4 | the version of [the rules](hullfall_sim::RULES) that the game was played under |
//! | 4 + n | for each tick: a length, and a list of stored entries in postcard's encoding |
//! | 4 | the end mark, in place of a length |
//!
//! Numbers of four bytes are little-endian. Format 1 has no rules version and no end mark. The file is
//! written as the game goes, so a host that dies leaves a recording of all but its last second.

mod recorder;
mod replay;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anydown::formats::Bundle;
use hullfall_sim::heist::{Choice, Contract, Loadout};
use hullfall_sim::{Command, Order, PlayerId};

pub use self::recorder::Recorder;
pub use self::replay::{Replay, replay};

use crate::world::Recipe;
use crate::{Controls, World};

const MAGIC: &[u8; 8] = b"HULLFALL";
/// The format that is written.
const FORMAT: u32 = 2;
/// The rules of every recording of format 1.
const FORMAT_1_RULES: u32 = 1;
/// Follows the last tick of a recording that its host finished.
const END_MARK: u32 = u32::MAX;

/// One thing in a tick. It has no encoding of its own: [`stored::Entry`] is what a file holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    /// Always whole, so that a recording outlives changes to the built-in scenes.
    World(Arc<Bundle>),
    /// A world that is made from a seed, by its name.
    Generated(String, u64),
    Heist(Contract),
    Join(PlayerId),
    Return(PlayerId),
    Leave(PlayerId),
    Controls(PlayerId, Controls),
    LateDodge(PlayerId, u8),
    Outfit(PlayerId, Loadout),
    Choose(PlayerId, Choice),
    Open,
    /// Of the game after the tick.
    Hash(u64),
}

impl Entry {
    pub(crate) fn of(world: &World) -> Self {
        match world.id.recipe.clone() {
            Some(Recipe::Generated(name, seed)) => Self::Generated(name, seed),
            Some(Recipe::Heist(contract)) => Self::Heist(contract),
            _ => Self::World(world.bundle.clone()),
        }
    }

    /// The commands for all but a world, which must be loaded first.
    pub(crate) fn commands(&self, tick: u64) -> Vec<Command> {
        let (player, orders) = match *self {
            Self::Join(player) => (player, vec![Order::Join]),
            Self::Return(player) => (player, vec![Order::Return]),
            Self::Leave(player) => (player, vec![Order::Leave]),
            Self::Controls(player, controls) => (player, controls.orders().collect()),
            Self::LateDodge(player, ago) => (player, vec![Order::LateDodge(ago)]),
            Self::Outfit(player, loadout) => (player, vec![Order::Outfit(loadout)]),
            Self::Choose(player, choice) => (player, vec![Order::Choose(choice)]),
            Self::Open => (PlayerId::FIRST, vec![Order::Open]),
            Self::World(_) | Self::Generated(..) | Self::Heist(_) | Self::Hash(_) => {
                return Vec::new();
            }
        };
        orders
            .into_iter()
            .map(|order| Command {
                tick,
                player,
                order,
            })
            .collect()
    }
}
