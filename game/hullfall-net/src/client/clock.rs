//! Clock synchronisation.
//!
//! A client has two clocks, each of which is the local time plus an offset. All times are in ticks.
//!
//! - The *prediction clock* runs far enough ahead of the host that input arrives in time.
//! - The *interpolation clock* runs far enough behind that there is a snapshot on each side of it.
//!
//! Both are kept in the same way:
//!
//! 1. Each measurement gives a sample: the offset that would have been only just enough.
//! 2. The target is a percentile of the recent samples, plus a safety margin.
//! 3. The offset slews toward the target, so that time does not visibly jump. If it is far off, it
//!    snaps.

use std::collections::VecDeque;
use std::time::Duration;

use hullfall_sim::tuning::DT;

use super::prediction::MAX_HISTORY_TICKS;
use crate::protocol::InputTiming;

/// A sample is used for this many ticks.
const SAMPLE_LIFETIME: f64 = 180.0;
/// An offset that is wrong by this many ticks or more is set at once.
const SNAP_THRESHOLD: f64 = 20.0;
/// A link counts as lossy for this many ticks after a snapshot is lost.
const LOSSY_DURATION: f64 = 600.0;
/// The first guess of the prediction clock allows for at most this round trip. A stall inflates
/// QUIC's estimate.
const MAX_GUESSED_ROUND_TRIP: Duration = Duration::from_secs(1);
/// The first guess multiplies the round trip by this, to allow for jitter.
const GUESSED_ROUND_TRIP_FACTOR: f64 = 1.2;

/// How an offset follows its samples.
struct Tuning {
    /// The percentile of the samples to aim for, from 0 to 1.
    percentile: f64,
    /// The ticks that are added to that percentile.
    margin: f64,
    /// The most ticks by which one sample lowers the offset.
    max_decrease: f64,
    /// The most ticks by which one sample raises the offset.
    max_increase: f64,
}

/// The margin leaves time for the next snapshot, and for most of another.
const INTERPOLATION: Tuning = Tuning {
    percentile: 0.1,
    margin: -3.5,
    max_decrease: 0.1,
    max_increase: 0.04,
};
const PREDICTION: Tuning = Tuning {
    percentile: 0.95,
    margin: 1.5,
    max_decrease: 0.04,
    max_increase: 0.3,
};
/// The wider margin lets a later datagram make up for a lost one.
const LOSSY_PREDICTION: Tuning = Tuning {
    margin: 3.5,
    ..PREDICTION
};

pub(super) fn to_ticks(time: Duration) -> f64 {
    time.as_secs_f64() / DT
}

#[derive(Debug)]
struct Sample {
    local_time: f64,
    offset: f64,
}

#[derive(Debug, Default)]
struct Clock {
    samples: VecDeque<Sample>,
    offset: Option<f64>,
}

impl Clock {
    /// Adds a sample, and moves the offset toward the new target.
    fn adjust(&mut self, local_time: f64, offset: f64, tuning: &Tuning) {
        let is_expired = |sample: &mut Sample| sample.local_time < local_time - SAMPLE_LIFETIME;
        while self.samples.pop_front_if(is_expired).is_some() {}
        self.samples.push_back(Sample { local_time, offset });

        let mut sorted: Vec<f64> = self.samples.iter().map(|sample| sample.offset).collect();
        sorted.sort_by(f64::total_cmp);
        let index = ((sorted.len() - 1) as f64 * tuning.percentile).round() as usize;
        let target = sorted[index] + tuning.margin;
        self.offset = Some(match self.offset {
            Some(current) if (target - current).abs() < SNAP_THRESHOLD => {
                current + (target - current).clamp(-tuning.max_decrease, tuning.max_increase)
            }
            _ => target,
        });
    }
}

#[derive(Debug, Default)]
pub(super) struct Clocks {
    prediction: Clock,
    interpolation: Clock,
    /// The local time until which the link counts as lossy.
    lossy_until: f64,
}

impl Clocks {
    /// Returns the tick that prediction should have reached, once a snapshot has arrived.
    pub(super) fn prediction_tick(&self, local_time: f64) -> Option<f64> {
        Some(local_time + self.prediction.offset?)
    }

    /// Returns the tick at which to draw everyone else, once a snapshot has arrived.
    pub(super) fn interpolation_tick(&self, local_time: f64) -> Option<f64> {
        Some(local_time + self.interpolation.offset?)
    }

    /// Whether the prediction clock has snapped back to well before `tick`.
    pub(super) fn is_far_before(&self, tick: u64, local_time: f64) -> bool {
        self.prediction_tick(local_time)
            .is_some_and(|due| tick as f64 > due + SNAP_THRESHOLD)
    }

    pub(super) fn is_lossy(&self, local_time: f64) -> bool {
        local_time < self.lossy_until
    }

    pub(super) fn record_loss(&mut self, local_time: f64) {
        self.lossy_until = local_time + LOSSY_DURATION;
    }

    /// Adjusts the clocks for the arrival of the snapshot of `tick`.
    pub(super) fn record_snapshot(&mut self, local_time: f64, tick: u64, round_trip: Duration) {
        let offset = tick as f64 - local_time;
        self.interpolation
            .adjust(local_time, offset, &INTERPOLATION);

        // A prediction clock that is behind the snapshots, or further ahead than the history
        // reaches, runs no ticks. It then sends no input, and gets no timing to correct it, so it
        // starts again from a guess. One delayed snapshot can cause this.
        let usable = offset..=offset + MAX_HISTORY_TICKS as f64;
        let is_usable = self
            .prediction
            .offset
            .is_some_and(|current| usable.contains(&current));
        if !is_usable {
            let round_trip = to_ticks(round_trip.min(MAX_GUESSED_ROUND_TRIP));
            let guess = offset + round_trip * GUESSED_ROUND_TRIP_FACTOR + LOSSY_PREDICTION.margin;
            self.prediction.samples.clear();
            self.prediction.offset = Some(guess);
        }
    }

    /// Adjusts the prediction clock for the host's report on the input that was sent at `sent_at`.
    pub(super) fn record_input_timing(
        &mut self,
        local_time: f64,
        timing: InputTiming,
        sent_at: f64,
    ) {
        let arrival_tick = timing.tick as f64 - f64::from(timing.ticks_early);
        let tuning = if self.is_lossy(local_time) {
            &LOSSY_PREDICTION
        } else {
            &PREDICTION
        };
        self.prediction
            .adjust(local_time, arrival_tick - sent_at, tuning);
    }
}
