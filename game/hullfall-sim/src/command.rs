//! Commands: the only input to a tick.

use anydown::motion::{Character, ControllerKind, Input, Settings};

use crate::heist::{Choice, HeistInput, Loadout};
use crate::{AimRay, Arena, PlayerId};

/// One request from one player, for one tick.
#[derive(Clone, Debug)]
pub struct Command {
    /// The tick that the command is for. It is ignored in any other.
    pub tick: u64,
    /// The player who gives the command. A player who is not in the game can only join, rejoin,
    /// reload, set a loadout or open a sphere.
    pub player: PlayerId,
    /// What the command asks for.
    pub kind: CommandKind,
}

/// What a [`Command`] asks for.
#[derive(Clone, Debug)]
pub enum CommandKind {
    /// Enters the game at the spawn.
    Join,
    /// Enters the game again, in the state in which the player left it.
    Rejoin,
    /// Leaves the game.
    Leave,
    /// Sets the player's movement input, which holds until the next.
    Input(Input),
    /// Reports a press of dodge that happened this many ticks ago and reached the host late.
    LateDodge(u8),
    /// Shoves the first player or loose body along the ray. Only the sandbox allows it.
    Shoot(AimRay),
    /// Marks the first thing along the ray for everyone.
    Ping(AimRay),
    /// Changes the player's controller. Only the sandbox allows it.
    SetController(ControllerKind),
    /// Goes back to the last checkpoint. Only the sandbox allows it.
    Respawn,
    /// Replaces the player's character and settings, as a script does. Invalid settings are ignored.
    SetCharacter(Box<(Character, Settings)>),
    /// Replaces the level, leaving every player where they stand. A heist restarts instead.
    Reload(Arena),
    /// Sets the player's weapon and Use input for this tick of a heist.
    HeistInput(HeistInput),
    /// Declares what the player has bought.
    SetLoadout(Loadout),
    /// Declares whether the player goes on or goes home.
    Choose(Choice),
    /// Opens the next sphere if the crew is ready. This blocks until its navigation data is built.
    OpenSphere,
}
