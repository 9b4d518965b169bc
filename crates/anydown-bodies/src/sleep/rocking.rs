//! Detects a body that rocks in place.
//!
//! 1. Take the body's tilt rate: the part of its angular velocity that is not about the up axis.
//! 2. Count each reversal of the tilt rate, unless the body swings like a pendulum or spins like a
//!    top. Restart the count if the body drifts.
//! 3. After [`REVERSALS_TO_HOLD`] reversals, hold the body for up to [`MAX_HOLD_TIME`].
//! 4. Release it early if it moves away, or moves faster than its rocking can explain.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::BodyMotion;

/// The least distance that a rocking body is allowed to move from where it began, in metres.
const MIN_RANGE: f32 = 0.06;
/// The distance that a large body is allowed to move, as a fraction of its radius of gyration.
const RANGE_PER_GYRATION_RADIUS: f32 = 0.4;
/// The most that a rocking body drifts over one full cycle, in metres.
const MAX_DRIFT: f32 = 0.04;
/// The lowest tilt rate that counts as a swing, in radians per second. Slower tilting does not keep
/// a body awake.
const MIN_TILT_RATE: f32 = 0.02;
/// The number of reversals after which a body is held.
const REVERSALS_TO_HOLD: u32 = 5;
/// The longest that a body is held, in seconds. An engine puts a body to sleep in less.
const MAX_HOLD_TIME: f32 = 1.0;
/// A held body has been pushed if it exceeds its top speed while rocking by this factor.
const PUSH_FACTOR: f32 = 1.5;
/// A body that pivots at least this far above its centre of mass is a pendulum, in metres.
const MIN_PENDULUM_LENGTH: f32 = 0.02;

/// The history of a body that may be rocking.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Rocking {
    start_position: Vec3,
    /// The tilt rate at the start of the current swing.
    swing_tilt_rate: Vec3,
    /// Where the current swing began.
    last_turning_point: Option<Vec3>,
    /// Where the swing before that began. The next reversal should be at about the same place.
    earlier_turning_point: Option<Vec3>,
    reversals: u32,
    /// The highest speed so far, in metres per second.
    max_speed: f32,
    /// The highest tilt rate so far, in radians per second.
    max_tilt_rate: f32,
    /// How long the body has been held, in seconds.
    time_held: f32,
}

impl Rocking {
    pub(super) fn new(body: &BodyMotion, up: Vec3) -> Self {
        Self {
            start_position: body.position,
            swing_tilt_rate: tilt_rate(body, up),
            last_turning_point: None,
            earlier_turning_point: None,
            reversals: 0,
            max_speed: 0.0,
            max_tilt_rate: 0.0,
            time_held: 0.0,
        }
    }

    pub(super) fn is_held(&self) -> bool {
        self.reversals >= REVERSALS_TO_HOLD
    }

    /// Returns whether the body's new state is still part of this rocking motion.
    pub(super) fn continues(&self, body: &BodyMotion) -> bool {
        let range = MIN_RANGE.max(body.gyration_radius * RANGE_PER_GYRATION_RADIUS);
        let is_in_range = self.start_position.distance(body.position) < range;
        let is_faster = body.velocity.length() > self.max_speed * PUSH_FACTOR
            || body.spin.length() > self.max_tilt_rate * PUSH_FACTOR;
        let was_pushed = self.is_held() && is_faster;
        is_in_range && self.time_held < MAX_HOLD_TIME && !was_pushed
    }

    /// Records the body's state after a step of `dt` seconds.
    pub(super) fn update(&mut self, body: &BodyMotion, up: Vec3, dt: f32) {
        if self.is_held() {
            self.time_held += dt;
            return;
        }
        let tilt_rate = tilt_rate(body, up);
        self.max_tilt_rate = self.max_tilt_rate.max(tilt_rate.length());
        self.max_speed = self.max_speed.max(body.velocity.length());
        let is_pendulum = body.velocity.dot(tilt_rate.cross(up))
            < -MIN_PENDULUM_LENGTH * tilt_rate.length_squared();
        let is_spinning_top = body.spin.dot(up).abs() > self.max_tilt_rate;
        let has_reversed =
            tilt_rate.length() > MIN_TILT_RATE && tilt_rate.dot(self.swing_tilt_rate) <= 0.0;
        if has_reversed && !is_pendulum && !is_spinning_top {
            self.record_reversal(body.position, tilt_rate);
        }
    }

    fn record_reversal(&mut self, position: Vec3, tilt_rate: Vec3) {
        let has_drifted = self
            .earlier_turning_point
            .is_some_and(|earlier| earlier.distance(position) > MAX_DRIFT);
        self.reversals = if has_drifted { 1 } else { self.reversals + 1 };
        self.earlier_turning_point = self.last_turning_point;
        self.last_turning_point = Some(position);
        self.swing_tilt_rate = tilt_rate;
    }
}

/// Returns the part of the body's angular velocity that is not about `up`.
fn tilt_rate(body: &BodyMotion, up: Vec3) -> Vec3 {
    body.spin.reject_from_normalized(up)
}
