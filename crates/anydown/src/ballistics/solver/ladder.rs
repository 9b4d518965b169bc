//! Rough throws to one target, for longer and longer flights, or shorter and shorter ones.

use super::shooter::{Precision, Shooter};
use super::shot::Shot;

/// The ratio between the flight times of two rungs.
const RUNG_RATIO: f32 = 1.25;
/// The shortest flight, as a fraction of the longest.
const MIN_TIME_FRACTION: f32 = 1e-5;
/// A ladder ends after this many flight times in a row have had no throw.
const MAX_FAILURES: u32 = 3;

/// An iterator over the rough throws, each of which is the guess for the next. A flight time for
/// which none is found is left out.
pub(super) struct Ladder<'a> {
    shooter: Shooter<'a>,
    /// The flight time of the next rung, in seconds.
    next_time: Option<f32>,
    /// The flight time of the last rung, in seconds.
    last_time: f32,
    previous: Option<Shot>,
}

impl<'a> Ladder<'a> {
    /// Creates a ladder that climbs from one flight time to another.
    pub(super) fn new(shooter: Shooter<'a>, first_time: f32, max_time: f32) -> Self {
        Self {
            shooter,
            next_time: Some(first_time.max(max_time * MIN_TIME_FRACTION).min(max_time)),
            last_time: max_time,
            previous: None,
        }
    }

    /// Creates a ladder that goes on from `rung`, up or down, to `last_time`.
    pub(super) fn beyond(shooter: Shooter<'a>, rung: Shot, last_time: f32) -> Self {
        Self {
            shooter,
            next_time: time_after(rung.time, last_time),
            last_time,
            previous: Some(rung),
        }
    }

    /// Returns whether no flight time was left out between two rungs.
    pub(super) fn are_adjacent(a: &Shot, b: &Shot) -> bool {
        a.time.max(b.time) / a.time.min(b.time) < RUNG_RATIO * RUNG_RATIO.sqrt()
    }
}

/// Returns the flight time of the rung after that at `time`, on the way to `last_time`.
fn time_after(time: f32, last_time: f32) -> Option<f32> {
    (time != last_time).then(|| last_time.max(time / RUNG_RATIO).min(time * RUNG_RATIO))
}

impl Iterator for Ladder<'_> {
    type Item = Shot;

    fn next(&mut self) -> Option<Shot> {
        for _ in 0..MAX_FAILURES {
            let time = self.next_time?;
            self.next_time = time_after(time, self.last_time);
            let guess = match &self.previous {
                Some(previous) => self.shooter.retimed(previous, time),
                None => self.shooter.first_guess(time),
            };
            if let Some(shot) = self.shooter.converge(guess, Precision::Rough, None) {
                self.previous = Some(shot);
                return Some(shot);
            }
        }
        self.next_time = None;
        None
    }
}
