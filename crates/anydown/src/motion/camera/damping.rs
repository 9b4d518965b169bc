//! Follow lag and look-ahead: offsets of the camera that come from the subject's velocity.
//!
//! Both smooth the velocity relative to the rest frame, and never a world position. The motion of
//! a ship or a planet therefore adds nothing, and a change of frame makes no jump.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::smoothing::decay;
use super::zones::Framing;

/// The time constant with which the look-ahead follows a change of velocity, in seconds.
const LOOK_AHEAD_SMOOTHING_TIME: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Damping {
    lag: Vec3,
    look_ahead: Vec3,
}

impl Damping {
    /// Returns the camera's offset, in world space.
    pub(super) fn offset(&self) -> Vec3 {
        self.lag + self.look_ahead
    }

    /// Turns the offsets with the rest frame.
    pub(super) fn rotate(&mut self, rotation: Quat) {
        self.lag = rotation * self.lag;
        self.look_ahead = rotation * self.look_ahead;
    }

    /// Follows a subject that has moved at `velocity` for `dt` seconds.
    pub(super) fn update(&mut self, framing: &Framing<f32>, velocity: Vec3, up: Vec3, dt: f32) {
        // Each offset is limited by its goal, so that no speed can make it jump.
        let approach = |offset: Vec3, goal: Vec3, time_constant: f32| {
            let goal = goal.clamp_length_max(framing.max_offset());
            goal.lerp(offset, decay(dt, time_constant))
        };
        let rising = up * velocity.dot(up);
        let level = velocity - rising;
        let vertical_lag = up * self.lag.dot(up);
        let level_lag = self.lag - vertical_lag;
        self.lag = approach(level_lag, -level * framing.lag, framing.lag)
            + approach(
                vertical_lag,
                -rising * framing.vertical_lag,
                framing.vertical_lag,
            );
        let lead = level * framing.look_ahead;
        self.look_ahead = approach(self.look_ahead, lead, LOOK_AHEAD_SMOOTHING_TIME);
    }
}
