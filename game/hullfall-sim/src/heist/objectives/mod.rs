//! Objectives. Each is a [`Task`] in the heist's status.
//!
//! The *key objective* is a series of stages, and opens the exit. *Errands* and *dares* are optional,
//! and add time to the clock.

mod key;
mod offers;
mod puzzle;
mod puzzle_chamber;
mod stages;

use serde::{Deserialize, Serialize};

pub(super) use self::offers::OfferTimers;
pub use self::puzzle::{Cell, Core, Puzzle};
pub(super) use self::stages::{random_key_stages, tutorial_stages};

use super::{Heist, HeistEvent, Site};
use crate::tuning::ticks;

/// What a task asks the crew to do. The window's JSON report shows these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TaskKind {
    /// Hack a relay's transmitter.
    Transmitter,
    /// Kill the marked enemy that has the key.
    Keyholder,
    /// Throw a breaker on an outer wall.
    Breaker,
    /// Shoot a shield emitter.
    Emitter,
    /// Start the tower's power source.
    PowerSource,
    /// Stay with the power source while it spins up.
    SpinUp,
    /// Kill the boss.
    Boss,
    /// Bring the puzzle's core to its socket.
    Core,
    /// Hack a terminal.
    Terminal,
    /// Kill enemies.
    Cull,
    /// Kill enemies while falling with a gravity power.
    AirKills,
    /// Pick up salvage.
    Salvage,
    /// Kill a marked heavy.
    Bounty,
    /// Find a hidden cache.
    Cache,
    /// Reach a point on the ground.
    Walk,
    /// Reach a point in the air.
    Fall,
    /// Roll out of a landing.
    Roll,
    /// Crack a strongbox.
    Crack,
    /// Silence an alarm.
    Silence,
}

/// An objective: a part of the key objective, an errand or a dare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// What the task asks the crew to do.
    pub kind: TaskKind,
    /// Where the task is done, if it has a place.
    pub site: Option<Site>,
    /// The slot of the enemy that the task asks to be killed.
    pub enemy_slot: Option<u16>,
    /// The number of steps that are done, such as kills or seconds.
    pub progress: u8,
    /// The number of steps that complete the task.
    pub required: u8,
    /// Seconds that the task adds to the clock. A part of the key objective adds none.
    pub reward_seconds: u8,
    /// The tick at which the task expires, if it does.
    pub expiry_tick: Option<u64>,
}

impl Task {
    /// Returns a task of one step, with no reward and no time limit.
    pub(super) fn new(kind: TaskKind, site: Option<Site>) -> Self {
        Self {
            kind,
            site,
            enemy_slot: None,
            progress: 0,
            required: 1,
            reward_seconds: 0,
            expiry_tick: None,
        }
    }

    /// Returns this task with `required` steps.
    fn with_steps(self, required: u8) -> Self {
        Self { required, ..self }
    }

    /// Returns whether the task is a part of the key objective.
    pub fn is_key(&self) -> bool {
        self.reward_seconds == 0
    }
}

impl Heist {
    /// Adds a step to each task that `is_advanced`, and rewards those that are then complete.
    pub(super) fn advance_tasks(&mut self, is_advanced: impl Fn(&Task) -> bool) {
        let tasks = &mut self.status.tasks;
        for task in tasks.iter_mut() {
            if is_advanced(task) {
                task.progress += 1;
            }
        }
        for task in tasks.extract_if(.., |task| task.progress >= task.required) {
            self.status.deadline += ticks(task.reward_seconds.into());
            self.events.push(HeistEvent::TaskDone {
                kind: task.kind,
                seconds: task.reward_seconds,
            });
        }
    }

    fn has_task(&self, kind: TaskKind) -> bool {
        self.status.tasks.iter().any(|task| task.kind == kind)
    }
}
