//! One client's inputs, from their arrival to their tick.

use std::collections::BTreeMap;
use std::time::Duration;

use hullfall_sim::tuning::MAX_REWIND;

use crate::Controls;
use crate::wire::{Inputs, REPEATS};

/// Input for a tick farther ahead than this is dropped.
const MAX_AHEAD: u64 = 120;
/// After this many ticks with no input, a player lets go of everything.
const MAX_GUESSES: u32 = 30;

/// Lets things through at a steady rate, with a burst.
#[derive(Debug)]
pub(super) struct Throttle {
    interval: Duration,
    burst: u32,
    /// When what has been let through will have been paid for.
    paid_until: Duration,
}

impl Throttle {
    pub(super) fn new(per_second: u32, burst: u32) -> Self {
        Self {
            interval: Duration::from_secs(1) / per_second,
            burst,
            paid_until: Duration::ZERO,
        }
    }

    pub(super) fn admits(&mut self, now: Duration) -> bool {
        let admitted = self.paid_until < now + self.interval * self.burst;
        if admitted {
            self.paid_until = self.paid_until.max(now) + self.interval;
        }
        admitted
    }
}

#[derive(Debug, Default)]
pub(super) struct Inbox {
    /// Those for ticks that have been run are kept a while, so that a repeat is not taken for a late one.
    known: BTreeMap<u64, Controls>,
    /// Presses that came after their tick, and the tick of a dodge that did.
    late: Controls,
    late_dodge: Option<u64>,
    last: Controls,
    guesses: u32,
    pub(super) echo: Option<(u64, i32)>,
}

impl Inbox {
    /// `tick` is the next to be run. The first word on a tick stands.
    pub(super) fn add(&mut self, inputs: &Inputs, tick: u64) {
        let early = (i128::from(inputs.newest) - i128::from(tick)).clamp(-100_000, 100_000) as i32;
        self.echo = self
            .echo
            .filter(|&(_, least)| least < early)
            .or(Some((inputs.newest, early)));
        let mut controls = Controls::default();
        for (given, its_tick) in inputs
            .controls
            .iter()
            .take(REPEATS)
            .zip((0..=inputs.newest).rev())
        {
            controls = given.unwrap_or(controls);
            let in_range =
                (tick.saturating_sub(MAX_REWIND as u64)..=tick + MAX_AHEAD).contains(&its_tick);
            if !in_range || self.known.contains_key(&its_tick) {
                continue;
            }
            self.known.insert(its_tick, controls);
            if its_tick < tick {
                let (dodges, rest) = controls.split_dodge();
                self.late = self.late.after(rest);
                self.late_dodge = if dodges {
                    Some(its_tick)
                } else {
                    self.late_dodge
                };
            }
        }
    }

    /// The controls for `tick`, and how many ticks ago a dodge was pressed that has only now come.
    pub(super) fn take(&mut self, tick: u64) -> (Controls, Option<u8>) {
        self.known = self
            .known
            .split_off(&tick.saturating_sub(MAX_REWIND as u64));
        let newest = self.known.range(..=tick).next_back();
        self.guesses = if self.known.contains_key(&tick) {
            0
        } else {
            self.guesses + 1
        };
        self.last = match newest {
            Some((&its_tick, &controls)) if its_tick == tick => controls,
            Some((_, controls)) => controls.continued(),
            None if self.guesses < MAX_GUESSES => self.last.continued(),
            None => Controls::default(),
        };
        (
            self.last.after(std::mem::take(&mut self.late)),
            self.late_dodge.take().map(|pressed| (tick - pressed) as u8),
        )
    }
}
