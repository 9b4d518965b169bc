//! Input buffering: holds one client's controls from their arrival until their tick.
//!
//! 1. Each datagram repeats the last few ticks of input. The first copy of a tick is the one that
//!    counts.
//! 2. If a tick's input is missing when the tick runs, the buttons that were last held stay held.
//! 3. Presses that arrive after their tick are added to the next one.
//! 4. A late dodge is instead reported with its age, for lag compensation: the game rolls back a
//!    hard landing that the dodge would have caught.

use std::collections::BTreeMap;

use hullfall_sim::tuning::MAX_REWIND;

use crate::Controls;
use crate::protocol::{InputDatagram, InputTiming, MAX_INPUTS_PER_DATAGRAM};

/// Input that is more than this many ticks early is dropped.
const MAX_TICKS_EARLY: u64 = 120;
/// Input that is more than this many ticks late is dropped.
const MAX_TICKS_LATE: u64 = MAX_REWIND as u64;
/// After this many ticks with no input, the player releases every button.
const MAX_MISSED_TICKS: u32 = 30;
/// The timing that is reported to a client is limited to this many ticks either way.
const MAX_REPORTED_TICKS: i128 = 100_000;

#[derive(Debug, Default)]
pub(super) struct InputBuffer {
    /// The controls by tick. Those that have been run stay for a while, so that a repeat is not
    /// taken for late input.
    received: BTreeMap<u64, Controls>,
    /// The presses that arrived after their tick.
    late_presses: Controls,
    /// The tick of a dodge that arrived after it.
    late_dodge_tick: Option<u64>,
    /// The controls of the last tick that was run.
    previous: Controls,
    /// The number of ticks in a row that have run without their input.
    missed_ticks: u32,
    /// The timing of the least early datagram since the last snapshot.
    worst_timing: Option<InputTiming>,
}

impl InputBuffer {
    /// Stores the controls in `datagram`. `next_tick` is the next that the game will run.
    pub(super) fn receive(&mut self, datagram: &InputDatagram, next_tick: u64) {
        self.measure_timing(datagram.newest_tick, next_tick);
        let accepted_ticks = next_tick.saturating_sub(MAX_TICKS_LATE)..=next_tick + MAX_TICKS_EARLY;
        let items = datagram.controls.iter().take(MAX_INPUTS_PER_DATAGRAM);
        let mut controls = Controls::default();
        for (item, tick) in items.zip((0..=datagram.newest_tick).rev()) {
            controls = item.unwrap_or(controls);
            if !accepted_ticks.contains(&tick) || self.received.contains_key(&tick) {
                continue;
            }
            self.received.insert(tick, controls);
            if tick < next_tick {
                self.keep_late_presses(tick, controls);
            }
        }
    }

    fn measure_timing(&mut self, tick: u64, next_tick: u64) {
        let ticks_early = (i128::from(tick) - i128::from(next_tick))
            .clamp(-MAX_REPORTED_TICKS, MAX_REPORTED_TICKS) as i32;
        let is_worst = self
            .worst_timing
            .is_none_or(|worst| ticks_early <= worst.ticks_early);
        if is_worst {
            self.worst_timing = Some(InputTiming { tick, ticks_early });
        }
    }

    fn keep_late_presses(&mut self, tick: u64, mut controls: Controls) {
        if controls.take_dodge() {
            self.late_dodge_tick = Some(tick);
        }
        self.late_presses = self.late_presses.with_presses_of(controls);
    }

    /// Returns the controls to run `tick` with.
    pub(super) fn take_controls(&mut self, tick: u64) -> Controls {
        self.received = self
            .received
            .split_off(&tick.saturating_sub(MAX_TICKS_LATE));
        if let Some(&controls) = self.received.get(&tick) {
            self.missed_ticks = 0;
            self.previous = controls;
        } else {
            self.missed_ticks += 1;
            self.previous = self.guess_controls(tick);
        }
        let late_presses = std::mem::take(&mut self.late_presses);
        self.previous.with_presses_of(late_presses)
    }

    /// Returns the controls for a tick whose input has not arrived.
    fn guess_controls(&self, tick: u64) -> Controls {
        match self.received.range(..tick).next_back() {
            Some((_, newest)) => newest.continued(),
            None if self.missed_ticks < MAX_MISSED_TICKS => self.previous.continued(),
            None => Controls::default(),
        }
    }

    /// If a dodge has arrived late, returns how many ticks before `tick` it was pressed.
    pub(super) fn take_late_dodge(&mut self, tick: u64) -> Option<u8> {
        let pressed_tick = self.late_dodge_tick.take()?;
        Some((tick - pressed_tick) as u8)
    }

    /// Returns the timing of the least early datagram since the last call.
    pub(super) fn take_timing(&mut self) -> Option<InputTiming> {
        self.worst_timing.take()
    }
}
