//! What goes into a tick, and what comes out.

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input, Settings};
use serde::{Deserialize, Serialize};

use crate::heist::{Acts, Choice, Loadout, Notice};
use crate::{Arena, PlayerId, Sight, Target};

/// Something asked of the game.
#[derive(Clone, Debug)]
pub enum Order {
    /// Enters the game at the spawn.
    Join,
    /// Enters it again as the player was on leaving.
    Return,
    /// Leaves it.
    Leave,
    /// The player's input, which holds until the next.
    Play(Input),
    /// Dodge was pressed this many ticks ago, and word of it has only now come.
    LateDodge(u8),
    /// Shoves the first player or loose body in sight.
    Shoot(Sight),
    /// Marks the first thing in sight for everyone.
    Ping(Sight),
    /// Changes the player's controller.
    Use(ControllerKind),
    /// Goes back to the last checkpoint.
    Respawn,
    /// Puts the player in this state with this tuning, as a script does. Bad tuning is left out.
    Become(Box<(Character, Settings)>),
    /// Replaces the level, leaving every player where they stand.
    /// A heist begins afresh instead.
    Reload(Arena),
    /// What the player does in this tick of a heist, besides moving.
    Act(Acts),
    /// What the player has bought.
    Outfit(Loadout),
    /// Whether the player goes on or goes home.
    Choose(Choice),
    /// Opens the next sphere, if the crew wants that. It waits for the sphere's chart.
    Open,
}

/// An order, who gives it, and the tick that it is for.
#[derive(Clone, Debug)]
pub struct Command {
    /// A command for any other tick than the one being run is ignored.
    pub tick: u64,
    /// So is one from a player who is not in the game, unless it joins, reloads, outfits or opens.
    pub player: PlayerId,
    /// What to do.
    pub order: Order,
}

/// Something that happened in the game, beyond the events of each character.
/// Markers are named by their index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum News {
    /// A pickup was taken.
    Collected { marker: usize },
    /// A player claimed a checkpoint.
    Checkpoint { player: PlayerId, marker: usize },
    /// A player is back at their last checkpoint.
    Respawned { player: PlayerId },
    /// A player's shot ended at this point, on this target if it met one.
    Shot {
        player: PlayerId,
        end: Vec3,
        target: Option<Target>,
    },
    /// A player marked something.
    Pinged { player: PlayerId, target: Target },
    /// Something happened in the heist.
    Heist(Notice),
}
