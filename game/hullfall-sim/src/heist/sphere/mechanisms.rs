//! What changes in a sphere's level: its two gates, and the gravity in its chamber.
//!
//! Each is a function of the tick, so a client can predict through any change that it has been told of.

use std::ops::Range;

use anydown::Level;
use anydown_rapier::Physics;
use serde::{Deserialize, Serialize};

use super::chamber::SOURCE_NAME;
use super::{ChamberGravity, Gate, GateMotion, Layout};

/// The schedules of the gates and of the chamber's gravity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mechanisms {
    /// The motion of the current sphere's entry.
    pub entry: GateMotion,
    /// The motion of the current sphere's exit.
    pub exit: GateMotion,
    /// The motion of the previous sphere's exit.
    pub previous_exit: GateMotion,
    /// The gravity that the chamber imposes, or is about to.
    pub gravity: ChamberGravity,
    /// The tick at which `gravity` comes on.
    pub gravity_start_tick: u64,
    /// The tick at which `gravity` goes off.
    pub gravity_end_tick: u64,
    /// The gravity that the chamber imposes until `gravity` comes on.
    previous_gravity: ChamberGravity,
}

impl Mechanisms {
    /// Returns the mechanisms of a sphere that has not been opened yet.
    pub(crate) fn new(previous_exit: GateMotion) -> Self {
        Self {
            previous_exit,
            ..Self::default()
        }
    }

    /// Returns the gravity that the chamber imposes in `tick`.
    pub fn gravity_at(&self, tick: u64) -> ChamberGravity {
        if tick < self.gravity_start_tick {
            self.previous_gravity
        } else if tick < self.gravity_end_tick {
            self.gravity
        } else {
            ChamberGravity::Off
        }
    }

    /// Schedules `gravity` for `active_ticks`. Until then, the gravity stays as it is in `current_tick`.
    pub(crate) fn schedule_gravity(
        &mut self,
        gravity: ChamberGravity,
        active_ticks: Range<u64>,
        current_tick: u64,
    ) {
        self.previous_gravity = self.gravity_at(current_tick);
        self.gravity = gravity;
        self.gravity_start_tick = active_ticks.start;
        self.gravity_end_tick = active_ticks.end;
    }

    pub(crate) fn current_sphere_state(&self, tick: u64) -> MechanismState {
        MechanismState {
            entry: self.entry.during(tick),
            exit: self.exit.during(tick),
            gravity: self.gravity_at(tick),
        }
    }

    pub(crate) fn previous_sphere_state(&self, tick: u64) -> MechanismState {
        MechanismState {
            exit: self.previous_exit.during(tick),
            ..MechanismState::default()
        }
    }
}

/// The state of one sphere's gates and chamber in one tick.
///
/// A new level has the default, in which both gates are closed and the chamber's gravity is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MechanismState {
    /// The motion of the entry.
    pub entry: GateMotion,
    /// The motion of the exit.
    pub exit: GateMotion,
    /// The gravity that the chamber imposes.
    pub gravity: ChamberGravity,
}

impl MechanismState {
    /// Changes `level` and `physics` from the state `old` to this one.
    ///
    /// A client gets the state from the network, so any part that the level rejects is skipped.
    pub(crate) fn apply(
        &self,
        old: &Self,
        layout: &Layout,
        level: &mut Level,
        physics: &mut Physics,
    ) {
        if self.entry != old.entry {
            move_gate(&layout.entry, self.entry, level, physics);
        }
        if self.exit != old.exit {
            move_gate(&layout.exit, self.exit, level, physics);
        }
        if self.gravity != old.gravity
            && let Some(id) = level.field.find(SOURCE_NAME)
        {
            _ = level
                .field
                .replace(id, self.gravity.source(&layout.chamber));
        }
    }
}

fn move_gate(gate: &Gate, motion: GateMotion, level: &mut Level, physics: &mut Physics) {
    if level
        .place_solid(gate.solid, motion.placement(gate))
        .is_ok()
    {
        physics.follow_solid(level, gate.solid);
    }
}
