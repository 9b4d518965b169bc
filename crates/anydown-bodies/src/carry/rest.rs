//! Sleep for a body in a moving frame.
//!
//! An engine sleeps only bodies that are still in the world. So a passenger that has come to rest in
//! its frame is still simulated, but its motion is damped, and it is pinned to the frame unless
//! something moves it. Without that, it would creep over a deck that turns.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::sleep::{BodyMotion, SleepTracker};

/// A passenger falls asleep after it has been slow for this many seconds.
const TIME_TO_SLEEP: f32 = 0.5;
/// A passenger is slow below the speed that its gravity would give it in this many seconds.
const SLOW_SPEED_TIME: f32 = 0.01;
/// The speed below which a passenger with no gravity is slow, in m/s.
const MIN_SLOW_SPEED: f32 = 1e-3;
/// The speed below which a sleeping passenger is pinned, as a fraction of the slow speed.
const PINNED_FRACTION: f32 = 0.2;
/// The time constant with which a sleeping passenger's motion is damped, in seconds.
const DAMPING_TIME: f32 = 0.05;

/// What a passenger's motion in one step adds to its [`BodyMotion`].
pub(super) struct Drift {
    /// The mean speed over the step, which includes being pushed out of other bodies, in m/s.
    pub(super) mean_speed: f32,
    /// The speed that the engine may give a body at rest, by moving the deck along a chord, in m/s.
    pub(super) chord_speed: f32,
    /// Whether the body is allowed to sleep.
    pub(super) may_sleep: bool,
}

/// What to do to a passenger after a step.
pub(super) struct Verdict {
    /// The factor on its relative velocities.
    pub(super) kept: f32,
    /// Whether to leave it where it was in the frame.
    pub(super) is_pinned: bool,
}

/// Tracks a passenger's rest. All its vectors are relative to the frame, in the frame's axes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rest {
    tracker: SleepTracker,
    /// The strength of gravity, in m/s².
    gravity: f32,
    /// How long the body has been slow, in seconds.
    slow_time: f32,
}

impl Rest {
    pub(super) fn is_asleep(&self) -> bool {
        self.slow_time >= TIME_TO_SLEEP
    }

    pub(super) fn fall_asleep(&mut self) {
        self.slow_time = TIME_TO_SLEEP;
    }

    pub(super) fn wake(&mut self) {
        if self.is_asleep() {
            self.tracker = SleepTracker::default();
        }
        self.slow_time = 0.0;
    }

    /// Records the body's gravity and velocity, and wakes it if that gravity has changed.
    pub(super) fn before_step(&mut self, gravity: Vec3, velocity: Vec3, spin: Vec3, is_new: bool) {
        self.gravity = gravity.length();
        if !is_new && self.tracker.has_gravity_changed(gravity) {
            self.wake();
        }
        if is_new || !self.is_asleep() {
            self.tracker.before_step(gravity, velocity, spin);
        }
    }

    pub(super) fn after_step(&mut self, body: &BodyMotion, drift: &Drift, dt: f32) -> Verdict {
        let slow_speed = (self.gravity * SLOW_SPEED_TIME).max(MIN_SLOW_SPEED);
        let rim_speed = body.spin.length() * body.gyration_radius;
        let is_slow = |velocity: f32, limit: f32| {
            drift.may_sleep && velocity + rim_speed < limit + drift.chord_speed
        };
        if self.is_asleep() {
            if is_slow(body.velocity.length(), slow_speed) {
                // The bodies that it is jointed to may be awake, and damping would hold them up.
                let damping = if body.is_driven {
                    0.0
                } else {
                    dt / DAMPING_TIME
                };
                return Verdict {
                    kept: (1.0 + damping).recip(),
                    is_pinned: is_slow(drift.mean_speed, slow_speed * PINNED_FRACTION),
                };
            }
            self.wake();
            return Verdict {
                kept: 1.0,
                is_pinned: false,
            };
        }
        let decision = self.tracker.after_step(body, dt);
        let is_resting = decision.stops || is_slow(body.velocity.length(), slow_speed);
        if is_resting && !decision.stays_awake {
            self.slow_time += dt;
        } else {
            self.slow_time = 0.0;
        }
        Verdict {
            kept: if decision.stops { 0.0 } else { 1.0 },
            is_pinned: false,
        }
    }
}
