//! The search for a throw, by continuation in the flight time.
//!
//! Each flight time has a throw that reaches the target, which [`Shooter`] finds. A very short flight
//! is nearly straight, and so is easy to find, and each one is a good guess for a slightly longer one.
//!
//! 1. Climb a geometric ladder of flight times, and solve each rung roughly, in long steps.
//! 2. Pick a candidate: between two rungs whose speeds bracket the wanted one, or the slowest.
//! 3. Refine it in the game's own ticks, and fly it among the surfaces.
//! 4. If it is blocked, go on to the next candidate.

mod guess;
mod ladder;
mod shooter;
mod uncarried;

use arrayvec::ArrayVec;

use self::ladder::Ladder;
pub(crate) use self::shooter::Shooter;
use self::shooter::{Branch, Precision, Shot};
pub(super) use self::uncarried::{CarryWatch, Uncarried};
use super::throw::Constraint;
use super::{Loft, Solution, Throw, ThrowError};

/// The first rung is this fraction of the time that a straight flight would take.
const FIRST_RUNG_FRACTION: f32 = 0.8;
/// The maximum number of times that the first rung is halved, if it is too slow already.
const MAX_HALVINGS: u32 = 8;
/// Rough speeds are wrong by less than this factor.
const SPEED_MARGIN: f32 = 1.05;
/// A ladder toward a wanted flight time starts at this fraction of it.
const APPROACH_FRACTION: f32 = 0.4;
/// The flight times of detours, as factors on that of a lob at 45°.
const DETOUR_TIME_FACTORS: [f32; 2] = [1.2, 1.8];
/// The number of flat arcs that are kept, to be tried if the slowest and all above it are blocked.
const MAX_LOW_RUNGS: usize = 8;
/// Two rough throws are the same one if they differ by less than this fraction of their speed.
const SAME_THROW_FRACTION: f32 = 0.05;
/// The number of different throws that one list of guesses may lead to.
const MAX_TRIED: usize = 10;

/// One search for a throw.
pub(super) struct Search<'a> {
    throw: &'a Throw,
    shooter: Shooter<'a>,
    check: &'a dyn Fn(&Solution) -> Result<(), ThrowError>,
    /// The reason why the first blocked candidate was refused.
    blocked: Option<ThrowError>,
    /// The lowest speed of the throws that were too fast, in m/s.
    needed_speed: Option<f32>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        throw: &'a Throw,
        shooter: Shooter<'a>,
        check: &'a dyn Fn(&Solution) -> Result<(), ThrowError>,
    ) -> Self {
        Self {
            throw,
            shooter,
            check,
            blocked: None,
            needed_speed: None,
        }
    }

    pub(super) fn run(mut self) -> Result<Solution, ThrowError> {
        let solution = match self.throw.constraint {
            Constraint::Speed { speed, loft } => {
                self.by_speed(speed.min(self.throw.max_speed), loft)
            }
            Constraint::FlightTime(seconds) => self.by_flight_time(seconds),
            Constraint::Slowest => self.slowest(),
        };
        let out_of_range =
            (self.needed_speed).map(|needed_speed| ThrowError::OutOfRange { needed_speed });
        solution.ok_or(self.blocked.or(out_of_range).unwrap_or(ThrowError::NoArc))
    }

    fn note_too_fast(&mut self, speed: f32) {
        self.needed_speed = Some(self.needed_speed.map_or(speed, |other| other.min(speed)));
    }

    /// Refines a rough candidate, and returns it if it is slow enough, in time and clear.
    fn finish(&mut self, rough: Shot, branch: Option<Branch>) -> Option<Solution> {
        let is_speed_free = branch.is_none();
        if is_speed_free && rough.speed() > self.throw.max_speed * SPEED_MARGIN {
            self.note_too_fast(rough.speed());
            return None;
        }
        let shot = self.shooter.converge(rough, Precision::Exact, branch)?;
        if is_speed_free && shot.speed() > self.throw.max_speed {
            self.note_too_fast(shot.speed());
            return None;
        }
        if shot.time > self.throw.max_time {
            return None;
        }
        let solution = self.shooter.solution(&shot);
        let refusal = (self.check)(&solution).err();
        self.blocked = self.blocked.or(refusal);
        refusal.is_none().then_some(solution)
    }

    /// Tries the direct guess, then the end of a ladder, and then ways round to each side.
    fn by_flight_time(&mut self, seconds: f32) -> Option<Solution> {
        let shooter = self.shooter;
        let guess = shooter.first_guess(seconds);
        let by_ladder = std::iter::once_with(|| {
            Ladder::new(shooter, seconds * APPROACH_FRACTION, seconds).last()
        });
        let guesses = std::iter::once(guess)
            .chain(by_ladder.flatten().filter(|rung| rung.time == seconds))
            .chain(std::iter::once_with(|| shooter.detours(guess)).flatten());
        self.try_each(guesses, None)
    }

    /// Returns the first throw that one of `guesses` leads to. None is refined twice.
    fn try_each(
        &mut self,
        guesses: impl Iterator<Item = Shot>,
        branch: Option<Branch>,
    ) -> Option<Solution> {
        let mut tried = ArrayVec::<Shot, MAX_TRIED>::new();
        for guess in guesses {
            let Some(rough) = self.shooter.converge(guess, Precision::Rough, branch) else {
                continue;
            };
            let max_difference = rough.speed() * SAME_THROW_FRACTION;
            if (tried.iter()).any(|old| old.velocity.distance(rough.velocity) <= max_difference) {
                continue;
            }
            tried.try_push(rough).ok()?;
            if let Some(solution) = self.finish(rough, branch) {
                return Some(solution);
            }
        }
        None
    }

    /// Tries lobs that go round whatever has blocked the ladder. Toward the far side of a planet,
    /// all of its rungs may go through the middle.
    fn by_detour(&mut self, branch: Option<Branch>) -> Option<Solution> {
        self.blocked?;
        let shooter = self.shooter;
        let times = DETOUR_TIME_FACTORS.map(|factor| shooter.lob_time() * factor);
        let max_time = self.throw.max_time;
        let guesses = (times.into_iter().filter(|&time| time <= max_time))
            .flat_map(|time| shooter.detours(shooter.first_guess(time)));
        self.try_each(guesses, branch)
    }

    /// Returns a ladder whose first rung is earlier than any throw at `speed`.
    fn ladder_for(&self, speed: f32) -> Ladder<'a> {
        let before_slowest = self.shooter.lob_time().min(self.throw.max_time) * APPROACH_FRACTION;
        let mut time = before_slowest.min(self.shooter.straight_time(speed) * FIRST_RUNG_FRACTION);
        // A target or a thrower that moves can make the flight shorter still.
        for _ in 0..MAX_HALVINGS {
            if self.shooter.first_guess(time).speed() > speed * SPEED_MARGIN {
                break;
            }
            time *= 0.5;
        }
        Ladder::new(self.shooter, time, self.throw.max_time)
    }

    fn by_speed(&mut self, speed: f32, loft: Loft) -> Option<Solution> {
        let mut ladder = self.ladder_for(speed);
        let mut before: Option<Shot> = None;
        let mut previous = ladder.next()?;
        let mut least_speed = previous.speed();
        for rung in ladder {
            let mut brackets = ArrayVec::<[Shot; 2], 2>::new();
            if (rung.speed() > speed) != (previous.speed() > speed) {
                brackets.push([previous, rung]);
            } else if let Some(before) = before
                && (speed..before.speed().min(rung.speed())).contains(&previous.speed())
            {
                // Near the greatest range, both arcs lie between rungs that are too fast.
                let slowest = self.shooter.at_least_speed(&before, &previous, &rung);
                least_speed = least_speed.min(slowest.speed());
                if slowest.speed() < speed * SPEED_MARGIN {
                    brackets.extend([[before, slowest], [slowest, rung]]);
                }
            }
            for [early, late] in brackets {
                let is_low = early.speed() > late.speed();
                if loft == if is_low { Loft::High } else { Loft::Low } {
                    continue;
                }
                let branch = Some(Branch { speed, is_low });
                let guess = self.shooter.between(&early, &late, speed);
                let rough = self.shooter.converge(guess, Precision::Rough, branch);
                if let Some(solution) = self.finish(rough.unwrap_or(guess), branch) {
                    return Some(solution);
                }
            }
            // The low arc is the first one, however many more a moving target offers.
            if loft == Loft::Low && self.blocked.is_some() {
                return None;
            }
            least_speed = least_speed.min(rung.speed());
            before = Some(previous);
            previous = rung;
        }
        if least_speed > speed {
            self.note_too_fast(least_speed);
        }
        self.by_detour(Some(Branch {
            speed,
            is_low: false,
        }))
    }

    fn slowest(&mut self) -> Option<Solution> {
        let mut ladder = Ladder::new(
            self.shooter,
            self.shooter.lob_time().min(self.throw.max_time) * APPROACH_FRACTION,
            self.throw.max_time,
        );
        let mut lower = ArrayVec::<Shot, MAX_LOW_RUNGS>::new();
        let mut slowest = ladder.next()?;
        let mut above = None;
        for rung in ladder.by_ref() {
            // After a gap, the ladder may be on another family of arcs.
            if rung.speed() >= slowest.speed() || !Ladder::are_adjacent(&slowest, &rung) {
                above = Some(rung);
                break;
            }
            if lower.is_full() {
                lower.remove(0);
            }
            lower.push(slowest);
            slowest = rung;
        }
        let between_rungs = (lower.last().zip(above.as_ref()))
            .filter(|(_, above)| Ladder::are_adjacent(&slowest, above))
            .map(|(below, above)| self.shooter.at_least_speed(below, &slowest, above));
        (between_rungs.into_iter())
            .chain([slowest])
            .chain(above)
            .chain(ladder)
            .chain(lower.into_iter().rev())
            .find_map(|rung| self.finish(rung, None))
            .or_else(|| self.by_detour(None))
    }
}
