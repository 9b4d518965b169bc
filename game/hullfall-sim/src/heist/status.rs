//! The part of a heist's state that every client is sent.

use serde::{Deserialize, Serialize};

use super::{Alarm, Core, GateMotion, MechanismState, Mechanisms, Task};
use crate::PlayerId;

/// The state of a heist that the whole crew can see. Positions are in the frame of the current sphere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeistStatus {
    /// The index of the current sphere: the one that is being raided, or is next.
    pub depth: usize,
    /// The phase of the run.
    pub phase: Phase,
    /// The schedules of the gates and of the chamber's gravity.
    pub mechanisms: Mechanisms,
    /// The tick at which the clock started.
    pub start_tick: u64,
    /// The tick at which the clock runs out.
    pub deadline: u64,
    /// The threat level, in tenths.
    pub threat_tenths: u8,
    /// The number of stages of the key objective that are done.
    pub stages_done: u8,
    /// The number of stages that the key objective has.
    pub stage_count: u8,
    /// The boss's phase, from zero.
    pub boss_phase: u8,
    /// The puzzle's core, if the sphere has a puzzle.
    pub core: Option<Core>,
    /// Every player who is in the game.
    pub crew: Vec<(PlayerId, PlayerStatus)>,
    /// The alarms that are sounding.
    pub alarms: Vec<Alarm>,
    /// The tasks of the key objective's current stage, followed by the errands and dares on offer.
    pub tasks: Vec<Task>,
}

impl HeistStatus {
    /// Returns the status on the bridge before the sphere at `depth`.
    pub(super) fn muster(depth: usize, previous_exit: GateMotion) -> Self {
        Self {
            depth,
            phase: Phase::Muster,
            mechanisms: Mechanisms::new(previous_exit),
            start_tick: 0,
            deadline: 0,
            threat_tenths: 0,
            stages_done: 0,
            stage_count: 0,
            boss_phase: 0,
            core: None,
            crew: Vec::new(),
            alarms: Vec::new(),
            tasks: Vec::new(),
        }
    }

    /// Returns whether the key objective is done, which unlocks the exit.
    pub fn is_unlocked(&self) -> bool {
        self.phase == Phase::Raid && self.stages_done == self.stage_count
    }

    /// Returns the status of a player, if they are in the game.
    pub fn player(&self, player: PlayerId) -> Option<&PlayerStatus> {
        let (_, status) = self.crew.iter().find(|(id, _)| *id == player)?;
        Some(status)
    }

    /// Returns the state of the gates and the chamber of `zone` in `tick`.
    pub fn mechanism_state(&self, zone: usize, tick: u64) -> MechanismState {
        if zone == self.depth {
            self.mechanisms.current_sphere_state(tick)
        } else if Some(zone) == self.depth.checked_sub(1) {
            self.mechanisms.previous_sphere_state(tick)
        } else {
            MechanismState::default()
        }
    }
}

/// The phase of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The crew is on the bridge before a sphere, choosing whether to go on.
    Muster,
    /// The sphere is open, and the clock is running.
    Raid,
    /// The run has ended.
    Over(Outcome),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// Someone got out of the last sphere.
    Won,
    /// Everyone went home.
    Home,
    /// Nobody got out.
    Lost,
}

/// The state of one player that the whole crew can see.
///
/// The window's JSON report shows the names of its fields, and of the variants in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStatus {
    /// Whether the player is up, down or out of play.
    pub condition: Condition,
    /// Whether the player has chosen to go on or to go home.
    pub choice: Choice,
    /// Whether the player is alive and beyond the current sphere's exit.
    pub is_out: bool,
    /// The credits that the player has carried out in this run. It only grows.
    pub banked: u32,
    /// The credits that the player has died with.
    pub lost: u32,
    /// The number of enemies that the player has killed.
    pub kills: u16,
    /// The number of spheres that the player has got out of.
    pub spheres: u8,
}

/// What a player on a bridge has chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// The player has not chosen yet.
    #[default]
    Undecided,
    /// The player goes on into the next sphere.
    GoOn,
    /// The player leaves the run with what they have banked.
    Home,
}

/// Whether a player is up, down or out of play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    /// The player is playing.
    #[default]
    Up,
    /// The player is waiting to be revived, and bleeds out at this tick.
    Down(u64),
    /// The player is dead, and spectates until the next bridge.
    Dead(Death),
    /// The player was outside when the entry closed, and spectates until the next bridge.
    Late,
}

/// What killed a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Death {
    /// The player bled out.
    Wounds,
    /// A gate closed on the player.
    Crushed,
    /// The exit closed with the player still inside.
    LeftBehind,
}
