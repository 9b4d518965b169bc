//! The shooting method: fly a guess, measure its miss, and correct it.
//!
//! Corrections are Newton steps within a trust region. The Jacobian of the miss starts as that of
//! uniform gravity, and Broyden's update refines it from each flight, so a step costs one flight.
//! Finite differences replace it if two steps in a row fail.

use glam::{Mat3, Vec3};

use super::landing::Landing;
use super::shot::{Branch, Miss, Shot};
use crate::ballistics::projectile::substeps;
use crate::ballistics::{Projectile, Solution, Stride, Target};
use crate::motion::Surroundings;

/// The maximum number of corrections of one guess.
const MAX_ITERATIONS: u32 = 12;
/// The Jacobian is measured afresh after this many corrections in a row have not helped.
const FAILURES_BEFORE_MEASURING: u32 = 2;
/// A guess is given up after this many.
const MAX_FAILURES: u32 = 4;
/// A rough flight has at least this many steps, unless they would be shorter than a tick.
const MIN_ROUGH_STEPS: f64 = 4.0;
/// A rough flight has at most this many steps.
const MAX_ROUGH_STEPS: f64 = 24.0;
/// The length of a rough step between those limits, in seconds.
const ROUGH_STEP: f64 = 0.2;
/// A fine flight has this many steps for each of a rough one.
const FINE_STEPS_PER_ROUGH: f64 = 3.0;
/// A rough throw may miss by this fraction of the distance that its speed would cover.
const ROUGH_MISS_FRACTION: f32 = 0.03;
/// A fine throw is refined until it misses by less than this fraction of the tolerance.
const FINE_MISS_FRACTION: f32 = 1.0;
/// An exact throw is refined until it misses by less than this fraction of the tolerance.
const EXACT_MISS_FRACTION: f32 = 0.5;
/// Finite differences change the velocity by this fraction of the speed.
const DIFFERENCE_FRACTION: f32 = 0.02;

/// How closely a flight follows the game's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    /// A few long steps, to compare throws.
    Rough,
    /// Steps of a few ticks, so that the first exact flight is likely to hit.
    Fine,
    /// The game's own ticks.
    Exact,
}

/// Flies guesses from one place at one target, through whatever is in the way.
#[derive(Clone, Copy)]
pub(crate) struct Shooter<'a> {
    pub(super) in_hand: Projectile,
    pub(super) target: &'a dyn Target,
    pub(super) surroundings: &'a Surroundings<'a>,
    /// The distance by which an exact throw may miss, in metres.
    pub(super) tolerance: f32,
    /// The weight of the projectile at the start, in m/s².
    pub(super) gravity: Vec3,
    /// Whether a moving frame carries the start.
    pub(super) is_carried: bool,
    pub(super) landing: Landing,
}

impl<'a> Shooter<'a> {
    pub(crate) fn new(
        in_hand: &Projectile,
        target: &'a dyn Target,
        surroundings: &'a Surroundings<'a>,
        tolerance: f32,
    ) -> Self {
        let mut in_hand = *in_hand;
        in_hand.release();
        let mut gravity = Vec3::ZERO;
        let mut is_carried = false;
        let mut dropped = in_hand;
        dropped.in_rest_frame(surroundings, |projectile, local| {
            gravity = Stride::of(projectile, local).gravity;
            is_carried = local.rest_frame().is_some();
            None
        });
        Self {
            in_hand,
            target,
            surroundings,
            tolerance,
            gravity,
            is_carried,
            landing: Landing::default(),
        }
    }

    /// Returns the change of velocity with which a projectile in flight reaches the target after
    /// `seconds`. It is zero if the projectile is on course.
    pub(crate) fn course_correction(&self, seconds: f32) -> Option<Vec3> {
        let unchanged = Shot::new(seconds, Vec3::ZERO, Vec3::ZERO);
        Some(self.converge(unchanged, Precision::Exact, None)?.velocity)
    }

    pub(super) fn solution(&self, shot: &Shot) -> Solution {
        let mut projectile = self.in_hand;
        projectile.velocity += shot.velocity;
        Solution {
            projectile,
            velocity: shot.velocity,
            flight_time: shot.time,
        }
    }

    /// Corrects `guess` until it reaches the target. Without a branch, it keeps its flight time.
    pub(super) fn converge(
        &self,
        guess: Shot,
        precision: Precision,
        branch: Option<Branch>,
    ) -> Option<Shot> {
        self.converge_by(guess, precision, branch, |shot| self.fly(shot, precision))
    }

    /// Does as [`Self::converge`], with the flights of `fly`. An exact answer is one that was flown.
    pub(super) fn converge_by(
        &self,
        guess: Shot,
        precision: Precision,
        branch: Option<Branch>,
        mut fly: impl FnMut(&Shot) -> Option<Miss>,
    ) -> Option<Shot> {
        let mut best = guess.on(branch);
        let mut miss = fly(&best)?;
        let mut max_change = f32::INFINITY;
        let mut failures = 0;
        let rough_goal = |shot: &Shot| shot.speed() * shot.time * ROUGH_MISS_FRACTION;
        for _ in 0..MAX_ITERATIONS {
            best.arrival_velocity = miss.velocity;
            let goal = match precision {
                Precision::Rough => rough_goal(&best),
                Precision::Fine => self.tolerance * FINE_MISS_FRACTION,
                Precision::Exact => self.tolerance * EXACT_MISS_FRACTION,
            };
            let next = best.corrected(&miss, branch, max_change);
            let error = self.landing.error(&miss);
            if error <= goal {
                let is_improved = precision != Precision::Exact && next.velocity.is_finite();
                return Some(if is_improved { next } else { best });
            }

            let next_miss = fly(&next)?;
            best.learn(&miss, &next, &next_miss);
            let change = next.velocity.distance(best.velocity);
            if self.landing.error(&next_miss) < error {
                best.time = next.time;
                best.velocity = next.velocity;
                miss = next_miss;
                max_change = max_change.max(change * 2.0);
                failures = 0;
                continue;
            }
            max_change = change * 0.5;
            failures += 1;
            if failures == FAILURES_BEFORE_MEASURING {
                best.jacobian = self.measure_jacobian(&best)?;
            } else if failures == MAX_FAILURES {
                break;
            }
        }
        // Where gravity changes abruptly, the miss jumps by an amount that grows with the step.
        let max_miss = match precision {
            Precision::Exact => self.tolerance,
            _ => self.tolerance.max(rough_goal(&best)),
        };
        (miss.offset.length() <= max_miss).then_some(best)
    }

    pub(super) fn measure_jacobian(&self, shot: &Shot) -> Option<Mat3> {
        let start = self.fly(shot, Precision::Rough)?.offset;
        let step = shot.speed().max(self.tolerance / shot.time) * DIFFERENCE_FRACTION;
        let column = |axis: Vec3| {
            let mut nudged = *shot;
            nudged.velocity += axis * step;
            Some((self.fly(&nudged, Precision::Rough)?.offset - start) / (step * shot.time))
        };
        let [x, y, z] = Vec3::AXES.map(column);
        Some(Mat3::from_cols(x?, y?, z?))
    }

    /// Flies a shot, and returns its miss unless that is not finite.
    pub(super) fn fly(&self, shot: &Shot, precision: Precision) -> Option<Miss> {
        if !(shot.speed() + shot.time).is_finite() {
            return None;
        }
        let duration = f64::from(shot.time);
        let exact_step = substeps(self.surroundings).next()?.dt;
        let rough_steps = (duration / ROUGH_STEP).ceil();
        let rough_step = duration / rough_steps.clamp(MIN_ROUGH_STEPS, MAX_ROUGH_STEPS);
        let dt = exact_step.max(match precision {
            Precision::Rough => rough_step,
            Precision::Fine => rough_step / FINE_STEPS_PER_ROUGH,
            Precision::Exact => exact_step,
        });

        let mut projectile = self.solution(shot).projectile;
        let first_step = self.surroundings.during(self.surroundings.time, dt);
        projectile.fly_freely_for(&first_step, duration, |_| {});
        self.miss(shot, &projectile)
    }

    /// Returns the miss of a shot whose projectile ends as `end`, unless that is not finite.
    pub(super) fn miss(&self, shot: &Shot, end: &Projectile) -> Option<Miss> {
        let end_time = self.surroundings.time + f64::from(shot.time);
        let dt = self.surroundings.dt;
        let target = self.target.position(end_time) + self.landing.lift;
        let target_velocity = (self.target.position(end_time + dt * 0.5)
            - self.target.position(end_time - dt * 0.5))
            / dt as f32;
        let mut miss = Miss {
            offset: end.position - target,
            velocity: end.velocity - target_velocity,
        };
        if let Some(start_lock) = self.surroundings.plane_at(self.in_hand.position) {
            let arrival = self.surroundings.during(end_time, dt);
            let lock = arrival.plane_at(target).unwrap_or(start_lock);
            // A throw can do nothing across its plane, and should not try to.
            let across = lock.normal() * shot.velocity.dot(start_lock.normal());
            miss.offset = lock.project(miss.offset) + across * shot.time;
            miss.velocity = lock.project(miss.velocity);
        }
        (miss.offset + miss.velocity).is_finite().then_some(miss)
    }
}
