//! The search for a throw at a given speed, and continuation in the speed.

use arrayvec::ArrayVec;

use super::ladder::Ladder;
use super::shooter::Precision;
use super::shot::{Branch, Shot};
use super::{ALL_ROUND_HEADINGS, APPROACH_FRACTION, Search, distinct};
use crate::ballistics::Loft;

/// The first rung is this fraction of the time that a straight flight would take.
const FIRST_RUNG_FRACTION: f32 = 0.8;
/// The maximum number of times that the first rung is halved, if it is too slow already.
const MAX_HALVINGS: u32 = 8;
/// Rough speeds are wrong by less than this factor.
const SPEED_MARGIN: f32 = 1.05;
/// The speed of a throw is raised by at most this factor in one step.
const MAX_SPEED_RATIO: f32 = 1.12;
/// The maximum number of such steps.
const MAX_SPEED_STEPS: u32 = 16;

/// How a ladder ends on which no throw at the wanted speed is clear.
enum Climb {
    /// Every rung is too fast, or nearly so.
    TooFast,
    /// The low arc is blocked, or the high ones escape.
    Hopeless,
    /// There may be one that is not on this ladder.
    Exhausted,
}

impl<'a> Search<'a> {
    pub(super) fn by_speed(&mut self, speed: f32, loft: Loft) -> Option<Shot> {
        let end = match self.climb(speed, loft) {
            Ok(shot) => return Some(shot),
            Err(end) => end,
        };
        let wanted = Branch { speed, loft };
        match end {
            Climb::Hopeless => None,
            Climb::Exhausted if loft == Loft::High => {
                let is_obstructed = self.obstacle.is_some() || !self.shooter.is_target_in_sight();
                if !is_obstructed {
                    return None;
                }
                self.by_way_round(wanted)
            }
            Climb::TooFast | Climb::Exhausted => {
                let slowest = self.slowest()?;
                let slowest = self.within(speed, slowest)?;
                (self.at_speed(slowest, wanted)).or_else(|| self.by_way_round(wanted))
            }
        }
    }

    /// Tries the ways round whatever has blocked the ladder. Toward the far side of a planet, all
    /// of its rungs may go through the middle.
    fn by_way_round(&mut self, wanted: Branch) -> Option<Shot> {
        let shooter = self.shooter;
        let guesses = shooter.scatter(&[wanted.speed], ALL_ROUND_HEADINGS * 2, self.throw.max_time);
        let roughs = guesses.filter_map(|guess| shooter.rough_from(guess));
        distinct(roughs).find_map(|rough| self.at_speed(rough, wanted))
    }

    /// Returns a ladder whose first rung is earlier than any such throw.
    fn ladder_for(&self, speed: f32, loft: Loft) -> Ladder<'a> {
        let max_time = self.throw.max_time;
        let lob_time = self.shooter.lob_time().min(max_time);
        if loft == Loft::High && self.shooter.first_guess(lob_time).speed() < speed {
            return Ladder::new(self.shooter, lob_time * FIRST_RUNG_FRACTION, max_time);
        }
        let straight_time = self.shooter.straight_time(speed);
        let mut time = (lob_time * APPROACH_FRACTION).min(straight_time * FIRST_RUNG_FRACTION);
        // A target or a thrower that moves can make the flight shorter still.
        for _ in 0..MAX_HALVINGS {
            if self.shooter.first_guess(time).speed() > speed * SPEED_MARGIN {
                break;
            }
            time *= 0.5;
        }
        Ladder::new(self.shooter, time, max_time)
    }

    /// Climbs a ladder, and returns the first clear throw at `speed` that lies between its rungs.
    fn climb(&mut self, speed: f32, loft: Loft) -> Result<Shot, Climb> {
        let mut ladder = self.ladder_for(speed, loft);
        let mut before: Option<Shot> = None;
        let mut previous = ladder.next().ok_or(Climb::Exhausted)?;
        let mut least_speed = previous.speed();
        let mut may_escape = true;
        loop {
            if may_escape && previous.speed() < speed {
                if (self.shooter).do_lobs_escape(&previous, speed, self.throw.max_time) {
                    if loft == Loft::High && self.obstacle.is_none() {
                        return Err(Climb::Hopeless);
                    }
                    return Err(Climb::Exhausted);
                }
                may_escape = before.is_none_or(|before| before.speed() > previous.speed());
            }
            // Past the dip, only a target that comes nearer can make a longer flight slower.
            let is_past_the_dip = before.is_some_and(|before| {
                Ladder::are_adjacent(&before, &previous)
                    && previous.speed() > before.speed().max(speed * SPEED_MARGIN)
            });
            let is_over = is_past_the_dip && self.shooter.is_target_still(self.throw.max_time);
            let next = if is_over { None } else { ladder.next() };
            let Some(rung) = next else {
                let is_too_fast = least_speed * SPEED_MARGIN > speed;
                return Err(if is_too_fast {
                    Climb::TooFast
                } else {
                    Climb::Exhausted
                });
            };
            for [early, late] in self.brackets(before, previous, rung, speed) {
                let is_low = early.speed() > late.speed();
                let found = if is_low { Loft::Low } else { Loft::High };
                if loft != Loft::Any && loft != found {
                    continue;
                }
                let branch = Some(Branch { speed, loft: found });
                let guess = self.shooter.between(&early, &late, speed);
                let rough = self.shooter.converge(guess, Precision::Rough, branch);
                if let Some(shot) = self.finish(rough.unwrap_or(guess), branch) {
                    return Ok(shot);
                }
            }
            // The low arc is the first one, however many more a moving target offers.
            if loft == Loft::Low && self.obstacle.is_some() {
                return Err(Climb::Hopeless);
            }
            least_speed = least_speed.min(rung.speed());
            before = Some(previous);
            previous = rung;
        }
    }

    /// Returns the pairs of throws between which the speed passes `speed`, given the last three rungs.
    fn brackets(
        &self,
        before: Option<Shot>,
        previous: Shot,
        rung: Shot,
        speed: f32,
    ) -> ArrayVec<[Shot; 2], 2> {
        let mut brackets = ArrayVec::new();
        if (rung.speed() > speed) != (previous.speed() > speed) {
            brackets.push([previous, rung]);
        } else if let Some(before) = before
            && (speed..before.speed().min(rung.speed())).contains(&previous.speed())
        {
            // Near the greatest range, both arcs lie between rungs that are too fast.
            let slowest = self.shooter.at_least_speed(&before, &previous, &rung);
            if slowest.speed() < speed * SPEED_MARGIN {
                brackets.extend([[before, slowest], [slowest, rung]]);
            }
        }
        brackets
    }

    /// Changes the speed of a rough throw in steps, and returns the throw of `wanted` if that is clear.
    fn at_speed(&mut self, mut rough: Shot, wanted: Branch) -> Option<Shot> {
        rough.jacobian = self.shooter.measure_jacobian(&rough)?;
        for _ in 0..MAX_SPEED_STEPS {
            let speed = wanted.speed.min(rough.speed() * MAX_SPEED_RATIO);
            let branch = Some(Branch { speed, ..wanted });
            let guess = rough.predicted(branch);
            if speed == wanted.speed {
                return self.finish(guess, branch);
            }
            rough = self.shooter.converge(guess, Precision::Rough, branch)?;
        }
        None
    }
}
