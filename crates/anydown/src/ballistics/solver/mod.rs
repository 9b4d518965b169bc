//! The search for a throw, by continuation in the flight time and in the speed.
//!
//! Each flight time has a throw that reaches the target, which [`Shooter`] finds. A short flight is
//! nearly straight, and so is easy to find, and each one is a good guess for a slightly longer one.
//!
//! 1. Climb a geometric ladder of flight times, and solve each rung roughly, in long steps.
//! 2. Pick a candidate: between two rungs whose speeds bracket the wanted one, or the slowest.
//! 3. Refine it in shorter steps. Then fly it among the surfaces in the game's own ticks, which
//!    measures its miss too, and correct it until it hits.
//! 4. If it is blocked, find any throw that is clear, among the other rungs or in a fan of flights.
//!    Change the speed of that one in steps, to the wanted speed or until it is blocked.

mod by_speed;
mod escape;
mod guess;
mod ladder;
mod landing;
mod scatter;
mod shooter;
mod shot;
mod slowest;
mod uncarried;

use arrayvec::ArrayVec;
use glam::Vec3;

use self::ladder::Ladder;
use self::shooter::Precision;
pub(crate) use self::shooter::Shooter;
use self::shot::{Branch, Shot};
pub(super) use self::uncarried::{CarryWatch, Uncarried};
use super::throw::Constraint;
use super::{Projectile, Solution, Target, Throw, ThrowError};
use crate::collision::Hit;

/// A ladder toward a wanted flight time starts at this fraction of it.
const APPROACH_FRACTION: f32 = 0.4;
/// The headings of a fan of flights toward the target and away from it.
const IN_LINE_HEADINGS: u8 = 2;
/// The headings of a fan of flights that also goes to the sides.
const ALL_ROUND_HEADINGS: u8 = 8;
/// Two rough throws are the same one if they differ by less than this fraction of their speed.
const SAME_THROW_FRACTION: f32 = 0.05;
/// The number of different throws that one list of guesses may lead to.
const MAX_TRIED: usize = 10;
/// An obstacle that is met after this fraction of a flight may be due to its miss, which is corrected.
const FINAL_APPROACH_FRACTION: f32 = 0.75;
/// The speed that an error names is this factor above the least, at which there is only one arc.
const NEEDED_SPEED_MARGIN: f32 = 1.002;

/// A surface that stops a flight short of its target.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub(crate) hit: Hit,
    /// The scene time at which it is met, in seconds.
    pub(crate) time: f64,
}

/// Flies a throw at a target in the game's own ticks. Returns the projectile as free flight leaves it
/// after the flight time, or the obstacle.
pub(crate) type Trial<'a> = dyn Fn(&Solution, &dyn Target) -> Result<Projectile, Obstacle> + 'a;

/// One search for a throw.
pub(super) struct Search<'a> {
    throw: &'a Throw,
    shooter: Shooter<'a>,
    trial: &'a Trial<'a>,
    /// What blocked the first candidate that was blocked.
    obstacle: Option<Obstacle>,
    /// The lowest speed of the clear throws that were too fast, in m/s.
    needed_speed: Option<f32>,
}

impl<'a> Search<'a> {
    pub(super) fn new(throw: &'a Throw, shooter: Shooter<'a>, trial: &'a Trial<'a>) -> Self {
        Self {
            throw,
            shooter,
            trial,
            obstacle: None,
            needed_speed: None,
        }
    }

    pub(super) fn run(mut self) -> Result<Solution, ThrowError> {
        let max_speed = self.throw.max_speed;
        let shot = match self.throw.constraint {
            Constraint::Speed { speed, loft } => self.by_speed(speed.min(max_speed), loft),
            Constraint::FlightTime(seconds) => self.by_flight_time(seconds),
            Constraint::Slowest => self.slowest().and_then(|shot| self.within(max_speed, shot)),
        };
        if let Some(shot) = shot {
            return Ok(self.shooter.solution(&shot));
        }
        Err(match (self.needed_speed, self.obstacle) {
            (Some(speed), _) => ThrowError::OutOfRange {
                needed_speed: speed * NEEDED_SPEED_MARGIN,
            },
            (None, Some(Obstacle { hit, .. })) => ThrowError::Blocked {
                point: hit.point,
                surface: hit.surface,
            },
            (None, None) => ThrowError::NoArc,
        })
    }

    /// Returns a clear throw unless it is faster than `max_speed`, in which case its speed is noted.
    fn within(&mut self, max_speed: f32, clear: Shot) -> Option<Shot> {
        let speed = clear.speed();
        if speed <= max_speed {
            return Some(clear);
        }
        self.needed_speed = Some(self.needed_speed.map_or(speed, |other| other.min(speed)));
        None
    }

    /// Refines a rough candidate, and returns it if it is in time and clear.
    fn finish(&mut self, rough: Shot, branch: Option<Branch>) -> Option<Shot> {
        let shooter = self.shooter.aimed_for(&rough);
        let fine = shooter.converge(rough, Precision::Fine, branch)?;
        let aim = |time: f64| shooter.target.position(time) + shooter.landing.lift;
        let mut first_obstacle = None;
        let mut last_clear = None;
        let exact = shooter.converge_by(fine, Precision::Exact, branch, |shot| {
            if !shot.speed().is_finite() || shot.time > self.throw.max_time {
                return None;
            }
            match (self.trial)(&shooter.solution(shot), &aim) {
                Ok(end) => {
                    last_clear = Some(shot.velocity);
                    shooter.miss(shot, &end)
                }
                Err(obstacle) => {
                    first_obstacle = first_obstacle.or(Some(obstacle));
                    let elapsed = (obstacle.time - shooter.surroundings.time) as f32;
                    if elapsed < shot.time * FINAL_APPROACH_FRACTION {
                        return None;
                    }
                    shooter.fly(shot, Precision::Exact)
                }
            }
        });
        let is_clear = |shot: &Shot| {
            last_clear == Some(shot.velocity) || (self.trial)(&shooter.solution(shot), &aim).is_ok()
        };
        let clear = exact.filter(is_clear);
        if clear.is_none() {
            self.obstacle = self.obstacle.or(first_obstacle);
        }
        clear
    }

    /// Tries the direct guess, then the end of a ladder, and then ways round.
    fn by_flight_time(&mut self, seconds: f32) -> Option<Shot> {
        if seconds > self.throw.max_time {
            return None;
        }
        let shooter = self.shooter;
        let guess = shooter.first_guess(seconds);
        let by_ladder = std::iter::once_with(|| {
            Ladder::new(shooter, seconds * APPROACH_FRACTION, seconds).last()
        });
        let speeds = scatter::SPEED_FACTORS.map(|factor| shooter.orbit_speed() * factor);
        let scattered =
            std::iter::once_with(|| shooter.scatter(&speeds, IN_LINE_HEADINGS, seconds));
        let guesses = std::iter::once(guess)
            .chain(by_ladder.flatten().filter(|rung| rung.time == seconds))
            .chain(scattered.flatten().map(|shot| Shot {
                time: seconds,
                ..shot
            }))
            .chain(std::iter::once_with(|| shooter.detours(guess)).flatten());
        let roughs = guesses.filter_map(|guess| shooter.converge(guess, Precision::Rough, None));
        distinct(roughs).find_map(|rough| {
            let clear = self.finish(rough, None)?;
            self.within(self.throw.max_speed, clear)
        })
    }
}

/// Leaves out the rough throws that repeat an earlier one.
fn distinct(roughs: impl Iterator<Item = Shot>) -> impl Iterator<Item = Shot> {
    let mut seen = ArrayVec::<Vec3, MAX_TRIED>::new();
    roughs.filter(move |rough| {
        let max_difference = rough.speed() * SAME_THROW_FRACTION;
        let is_new = (seen.iter()).all(|old| old.distance(rough.velocity) > max_difference);
        is_new && seen.try_push(rough.velocity).is_ok()
    })
}
