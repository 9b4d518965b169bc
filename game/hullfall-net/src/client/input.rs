//! Queues the player's controls, and sends them redundantly.
//!
//! Each datagram repeats the last few ticks of input, so that a lost one needs no retransmission.

use std::collections::VecDeque;

use super::prediction::MAX_HISTORY_TICKS;
use crate::Controls;
use crate::protocol::MAX_INPUTS_PER_DATAGRAM;

/// The ticks of input in a datagram, if the link is not lossy and nothing was pressed recently.
const MIN_INPUTS_PER_DATAGRAM: usize = 4;

/// The controls that are waiting for a tick.
#[derive(Default)]
pub(super) struct InputQueue {
    live: Controls,
    /// Scripted controls, one for each tick, which take the place of the live ones.
    pub(super) script: VecDeque<Controls>,
}

impl InputQueue {
    pub(super) fn set_controls(&mut self, controls: Controls) {
        self.live = controls.with_presses_of(self.live);
    }

    /// Returns the controls for one tick.
    pub(super) fn pop(&mut self) -> Controls {
        let live = self.live;
        self.live = live.continued();
        self.script.pop_front().unwrap_or(live)
    }
}

struct SentInput {
    tick: u64,
    controls: Controls,
    /// The local time, in ticks, at which the input was first sent.
    sent_at: f64,
}

/// The input that has been sent, newest first.
#[derive(Default)]
pub(super) struct InputHistory(VecDeque<SentInput>);

impl InputHistory {
    pub(super) fn push(&mut self, tick: u64, controls: Controls, sent_at: f64) {
        self.0.push_front(SentInput {
            tick,
            controls,
            sent_at,
        });
        self.0.truncate(MAX_HISTORY_TICKS);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether the newest input is for the tick before `tick`.
    pub(super) fn ends_before(&self, tick: u64) -> bool {
        self.0.front().is_some_and(|newest| newest.tick + 1 == tick)
    }

    /// Returns the local time at which the input of `tick` was first sent.
    pub(super) fn sent_at(&self, tick: u64) -> Option<f64> {
        let input = self.0.iter().find(|input| input.tick == tick)?;
        Some(input.sent_at)
    }

    /// Returns the controls for a datagram: consecutive ticks back from `newest_tick`, with `None`
    /// for a repeat.
    pub(super) fn redundant_controls(
        &self,
        newest_tick: u64,
        is_lossy: bool,
    ) -> Vec<Option<Controls>> {
        let mut recent = self.0.iter().take(MAX_INPUTS_PER_DATAGRAM);
        let has_press = recent.any(|input| input.controls != input.controls.continued());
        let count = if is_lossy || has_press {
            MAX_INPUTS_PER_DATAGRAM
        } else {
            MIN_INPUTS_PER_DATAGRAM
        };
        let mut items = Vec::new();
        let mut previous = None;
        for (input, tick) in self.0.iter().zip((0..=newest_tick).rev()).take(count) {
            if input.tick != tick {
                break;
            }
            let current = Some(input.controls);
            items.push(if current == previous { None } else { current });
            previous = current;
        }
        items
    }
}
