//! A client keeps two clocks, each the local time in ticks plus an offset. It *plays* far enough
//! ahead of the host that its input arrives in time, and *shows* others far enough behind that
//! there are snapshots on both sides.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// Ticks for which a measurement counts.
const MEMORY: f64 = 180.0;
/// An offset that is wrong by more ticks than this is set at once.
pub(super) const LEAP: f64 = 20.0;

#[derive(Debug, Default)]
pub(super) struct Offset {
    /// When each was taken, and the offset that would have been just enough.
    samples: VecDeque<(f64, f64)>,
    value: Option<f64>,
}

impl Offset {
    pub(super) fn get(&self) -> Option<f64> {
        self.value
    }

    /// Starts again from `guess`, unless the offset is among those that are `possible`.
    pub(super) fn keep_within(&mut self, possible: RangeInclusive<f64>, guess: f64) {
        if self.value.is_none_or(|value| !possible.contains(&value)) {
            self.samples.clear();
            self.value = Some(guess);
        }
    }

    pub(super) fn add(&mut self, now: f64, enough: f64) {
        while self
            .samples
            .pop_front_if(|(then, _)| *then < now - MEMORY)
            .is_some()
        {}
        self.samples.push_back((now, enough));
    }

    /// Moves toward the `part`, from 0 to 1, of the sorted samples, plus `margin`. It moves by at
    /// most these many ticks, down and up, so that time never visibly jumps.
    pub(super) fn steer(&mut self, part: f64, margin: f64, (down, up): (f64, f64)) {
        let mut sorted = Vec::from_iter(self.samples.iter().map(|&(_, enough)| enough));
        sorted.sort_by(f64::total_cmp);
        let Some(wanted) = sorted
            .get((sorted.len().saturating_sub(1) as f64 * part).round() as usize)
            .map(|enough| enough + margin)
        else {
            return;
        };
        let near = self.value.filter(|value| (wanted - value).abs() < LEAP);
        self.value = Some(near.map_or(wanted, |value| value + (wanted - value).clamp(-down, up)));
    }
}
