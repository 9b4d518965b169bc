//! The search for the clear throw that needs the least speed.
//!
//! That is at the bottom of the ladder's dip in speed. If the throw there is blocked, it is one that
//! grazes an obstacle, and is found by slowing down a throw that is clear.

use super::ladder::Ladder;
use super::scatter::SPEED_FACTORS;
use super::shot::{Branch, Shot};
use super::{ALL_ROUND_HEADINGS, Search, distinct};
use crate::ballistics::Loft;

/// The first rung is this fraction of the flight time of a lob at 45°.
const FIRST_RUNG_FRACTION: f32 = 0.8;
/// No flight is tried that is shorter than this fraction of the first rung's.
const MIN_TIME_FRACTION: f32 = 0.01;
/// The number of flatter arcs that are tried, if the slowest is blocked.
const MAX_LOW_RUNGS: usize = 8;
/// A flight of this fraction of a lob's time is nearly straight.
const DIRECT_FRACTION: f32 = 0.15;
/// The speeds of the fan that looks for a slower throw, as factors on that of the best so far.
const SLOWER_FACTORS: [f32; 4] = [0.5, 0.65, 0.8, 0.93];
/// A clear throw is first slowed by this fraction of its speed.
const FIRST_SPEED_STEP: f32 = 0.12;
/// The step is halved after each failure, until it is under this fraction.
const MIN_SPEED_STEP: f32 = 0.005;
/// The maximum number of steps.
const MAX_SPEED_STEPS: u32 = 20;
/// A rung is worth trying if it is faster than the best throw so far by less than this factor.
const PROMISING_SPEED_FACTOR: f32 = 1.25;

impl Search<'_> {
    pub(super) fn slowest(&mut self) -> Option<Shot> {
        let shooter = self.shooter;
        let max_time = self.throw.max_time;
        let mut best = None;
        if let Some(dip) = self.dip() {
            if let Some(clear) = self.finish(dip, None) {
                return Some(clear);
            }
            self.improve(&mut best, Ladder::beyond(shooter, dip, max_time));
            let flatter = Ladder::beyond(shooter, dip, 0.0);
            self.improve(&mut best, flatter.take(MAX_LOW_RUNGS));
        }
        if best.is_none() {
            // The dip may be on another family of arcs than the nearly straight ones.
            let lob_time = shooter.lob_time().min(max_time);
            self.improve(
                &mut best,
                Ladder::new(shooter, lob_time * DIRECT_FRACTION, lob_time),
            );
        }
        let speeds = match best {
            Some(best) => SLOWER_FACTORS.map(|factor| best.speed() * factor),
            None => SPEED_FACTORS.map(|factor| shooter.orbit_speed() * factor),
        };
        let guesses = shooter.scatter(&speeds, ALL_ROUND_HEADINGS, max_time);
        for rough in distinct(guesses.filter_map(|guess| shooter.rough_from(guess))) {
            let is_slower = best.is_none_or(|best| rough.speed() < best.speed());
            if is_slower && let Some(clear) = self.finish(rough, Some(rough.branch())) {
                best = Some(self.slowed(clear));
            }
        }
        best
    }

    /// Returns the rough throw at the nearest minimum of the speed, whatever is in its way.
    fn dip(&self) -> Option<Shot> {
        let max_time = self.throw.max_time;
        let first_time = self.shooter.lob_time().min(max_time) * FIRST_RUNG_FRACTION;
        let mut ladder = Ladder::new(self.shooter, first_time, max_time);
        let mut slowest = ladder.next()?;
        let mut behind = ladder.next();
        match behind {
            Some(second) if second.speed() < slowest.speed() => {
                behind = Some(slowest);
                slowest = second;
            }
            _ => ladder = Ladder::beyond(self.shooter, slowest, slowest.time * MIN_TIME_FRACTION),
        }
        for ahead in ladder {
            // After a gap, the ladder may be on another family of arcs.
            if !Ladder::are_adjacent(&slowest, &ahead) {
                break;
            }
            if ahead.speed() >= slowest.speed() {
                let behind = behind.filter(|behind| Ladder::are_adjacent(behind, &slowest));
                let bottom =
                    behind.map(|behind| self.shooter.at_least_speed(&behind, &slowest, &ahead));
                return Some(
                    bottom
                        .filter(|shot| shot.time.is_finite())
                        .unwrap_or(slowest),
                );
            }
            behind = Some(slowest);
            slowest = ahead;
        }
        Some(slowest)
    }

    /// Slows down the first of `rungs` that is clear, and keeps it if it is then slower than `best`.
    fn improve(&mut self, best: &mut Option<Shot>, rungs: impl Iterator<Item = Shot>) {
        let best_speed = best.map_or(f32::INFINITY, |best| best.speed());
        let slowed = rungs
            .take_while(|rung| rung.speed() < best_speed * PROMISING_SPEED_FACTOR)
            .find_map(|rung| self.finish(rung, None))
            .map(|clear| self.slowed(clear));
        *best = slowed.filter(|shot| shot.speed() < best_speed).or(*best);
    }

    /// Lowers the speed of a clear throw for as long as it stays clear, by bisection.
    fn slowed(&mut self, mut clear: Shot) -> Shot {
        clear.jacobian = (self.shooter.measure_jacobian(&clear)).unwrap_or(clear.jacobian);
        let mut step = FIRST_SPEED_STEP;
        for _ in 0..MAX_SPEED_STEPS {
            let branch = Some(Branch {
                speed: clear.speed() * (1.0 - step),
                loft: Loft::Any,
            });
            match self.finish(clear.predicted(branch), branch) {
                Some(slower) => clear = slower,
                None if step <= MIN_SPEED_STEP => break,
                None => step *= 0.5,
            }
        }
        clear
    }
}
