//! Exponential smoothing and a critically damped spring. Both are integrated exactly, so their
//! results do not depend on the frame rate.

use serde::{Deserialize, Serialize};

/// A spring's frequency times its settling time. It has then covered 96% of the way.
const SETTLING_RADIANS: f32 = 5.0;
/// A spring that settles in less than this many seconds snaps.
const MIN_SETTLING_TIME: f32 = 1e-4;

/// Returns the fraction of a difference that exponential smoothing leaves after `dt`.
pub(super) fn decay(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 {
        libm::expf(-dt / time_constant)
    } else {
        0.0
    }
}

/// A number on a critically damped spring, which starts and stops gently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Spring {
    pub(super) value: f32,
    /// The value's rate of change, per second.
    pub(super) speed: f32,
}

impl Spring {
    pub(super) fn at(value: f32) -> Self {
        Self { value, speed: 0.0 }
    }

    /// Moves toward `goal` for `dt` seconds.
    pub(super) fn step(&mut self, goal: f32, settling_time: f32, dt: f32) {
        if settling_time < MIN_SETTLING_TIME {
            *self = Self::at(goal);
            return;
        }
        let frequency = SETTLING_RADIANS / settling_time;
        let left = libm::expf(-frequency * dt);
        let offset = self.value - goal;
        let drift = (self.speed + frequency * offset) * dt;
        self.value = goal + (offset + drift) * left;
        self.speed = (self.speed - frequency * drift) * left;
    }
}
