//! The shooting method: fly a guess, measure its miss, and correct it.
//!
//! Corrections are Newton steps within a trust region. The Jacobian of the miss starts as that of
//! uniform gravity, and Broyden's update refines it from each flight, so a step costs one flight.
//! Finite differences replace it if two steps in a row fail.

use glam::{Mat3, Vec3};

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
const MIN_ROUGH_STEPS: f64 = 6.0;
/// A rough flight has at most this many steps.
const MAX_ROUGH_STEPS: f64 = 24.0;
/// The length of a rough step between those limits, in seconds.
const ROUGH_STEP: f64 = 0.15;
/// A rough throw may miss by this fraction of the distance that its speed would cover.
const ROUGH_MISS_FRACTION: f32 = 0.03;
/// An exact throw is refined until it misses by less than this fraction of the tolerance.
const EXACT_MISS_FRACTION: f32 = 0.25;
/// One correction changes the flight time by at most this fraction.
const MAX_TIME_CHANGE: f32 = 0.3;
/// A flight that is over a whole number of steps by less than this fraction of one gets no more.
const STEP_ROUNDING: f64 = 1e-3;
/// Finite differences change the velocity by this fraction of the speed.
const DIFFERENCE_FRACTION: f32 = 0.02;

/// How closely a flight follows the game's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    /// A few long steps.
    Rough,
    /// The game's own ticks.
    Exact,
}

/// One of the two throws at a given speed. With it, the flight time is an unknown too.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) speed: f32,
    pub(super) is_low: bool,
}

/// A guess at a throw, or a throw that has been found.
#[derive(Clone, Copy)]
pub(super) struct Shot {
    /// The flight time, in seconds.
    pub(super) time: f32,
    /// The velocity relative to the thrower.
    pub(super) velocity: Vec3,
    /// The derivative of the miss by the velocity, over the flight time. In uniform gravity it is
    /// the identity.
    pub(super) jacobian: Mat3,
}

/// How a shot ends, relative to the target.
#[derive(Clone, Copy)]
struct Miss {
    offset: Vec3,
    velocity: Vec3,
}

/// Flies guesses from one place at one target, through whatever is in the way.
#[derive(Clone, Copy)]
pub(crate) struct Shooter<'a> {
    pub(super) in_hand: Projectile,
    pub(super) target: &'a dyn Target,
    pub(super) surroundings: &'a Surroundings<'a>,
    /// The distance by which an exact throw may miss, in metres.
    tolerance: f32,
    /// The weight of the projectile at the start, in m/s².
    pub(super) gravity: Vec3,
    /// Whether a moving frame carries the start.
    pub(super) is_carried: bool,
}

impl Shot {
    pub(super) fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// Returns the Newton step that removes `miss`, changing the velocity by at most `max_change`.
    fn corrected(&self, miss: &Miss, branch: Option<Branch>, max_change: f32) -> Self {
        let inverse = (self.jacobian * self.time).inverse();
        let mut change = -(inverse * miss.offset);
        let mut time_change = 0.0;
        if let Some(Branch { speed, is_low }) = branch {
            // A later arrival moves the velocity along a line, which meets the speed's sphere twice.
            let start = self.velocity + change;
            let per_second = -(inverse * miss.velocity);
            let nearest = -start.dot(per_second) / per_second.length_squared();
            let room = speed * speed - (start + per_second * nearest).length_squared();
            let half_chord = room.max(0.0).sqrt() / per_second.length();
            time_change = nearest + if is_low { -half_chord } else { half_chord };
            let limit = self.time * MAX_TIME_CHANGE;
            time_change = time_change.clamp(-limit, limit);
            change += per_second * time_change;
        }
        let fraction = (max_change / change.length()).min(1.0);
        Self {
            time: self.time + time_change * fraction,
            velocity: self.velocity + change * fraction,
            ..*self
        }
        .on(branch)
    }

    /// Returns the shot at the speed of `branch`.
    fn on(mut self, branch: Option<Branch>) -> Self {
        if let Some(branch) = branch {
            self.velocity = self.velocity.normalize_or_zero() * branch.speed;
        }
        self
    }

    /// Applies Broyden's update, given that this shot misses by `miss` and `other` by `other_miss`.
    fn learn(&mut self, miss: &Miss, other: &Self, other_miss: &Miss) {
        let change = other.velocity - self.velocity;
        let drift = miss.velocity.midpoint(other_miss.velocity) * (other.time - self.time);
        let effect = (other_miss.offset - miss.offset - drift) / self.time.midpoint(other.time);
        let error = (effect - self.jacobian * change) / change.length_squared();
        if error.is_finite() {
            self.jacobian += Mat3::from_cols(error * change.x, error * change.y, error * change.z);
        }
    }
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
        }
    }

    /// Returns the change of velocity with which a projectile in flight reaches the target after
    /// `seconds`. It is zero if the projectile is on course.
    pub(crate) fn course_correction(&self, seconds: f32) -> Option<Vec3> {
        let unchanged = Shot {
            time: seconds,
            velocity: Vec3::ZERO,
            jacobian: Mat3::IDENTITY,
        };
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
        let mut best = guess.on(branch);
        let mut miss = self.fly(&best, precision)?;
        let mut max_change = f32::INFINITY;
        let mut failures = 0;
        for _ in 0..MAX_ITERATIONS {
            let goal = match precision {
                Precision::Rough => best.speed() * best.time * ROUGH_MISS_FRACTION,
                Precision::Exact => self.tolerance * EXACT_MISS_FRACTION,
            };
            let next = best.corrected(&miss, branch, max_change);
            if miss.offset.length() <= goal {
                let is_improved = precision == Precision::Rough && next.velocity.is_finite();
                return Some(if is_improved { next } else { best });
            }

            let next_miss = self.fly(&next, precision)?;
            best.learn(&miss, &next, &next_miss);
            let change = next.velocity.distance(best.velocity);
            if next_miss.offset.length() < miss.offset.length() {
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
        (miss.offset.length() <= self.tolerance).then_some(best)
    }

    fn measure_jacobian(&self, shot: &Shot) -> Option<Mat3> {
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
    fn fly(&self, shot: &Shot, precision: Precision) -> Option<Miss> {
        if !(shot.velocity.length() + shot.time).is_finite() {
            return None;
        }
        let duration = f64::from(shot.time);
        let exact_step = substeps(self.surroundings).next()?.dt;
        let rough_steps = (duration / ROUGH_STEP).ceil();
        let rough_step = duration / rough_steps.clamp(MIN_ROUGH_STEPS, MAX_ROUGH_STEPS);
        let dt = match precision {
            Precision::Rough => rough_step.max(exact_step),
            Precision::Exact => exact_step,
        };

        let mut projectile = self.solution(shot).projectile;
        let start_time = self.surroundings.time;
        let steps = (duration / dt - STEP_ROUNDING).ceil().max(1.0);
        for index in 0..steps as u32 {
            let elapsed = dt * f64::from(index);
            let length = dt.min(duration - elapsed);
            projectile.fly_freely(&self.surroundings.during(start_time + elapsed, length));
        }

        let end_time = start_time + duration;
        let target = self.target.position(end_time);
        let target_velocity = (self.target.position(end_time + dt * 0.5)
            - self.target.position(end_time - dt * 0.5))
            / dt as f32;
        let mut miss = Miss {
            offset: projectile.position - target,
            velocity: projectile.velocity - target_velocity,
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
