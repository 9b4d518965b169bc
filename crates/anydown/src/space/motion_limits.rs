//! Upper bounds on how fast a placement moves during an interval of time.

use std::f32::consts::TAU;
use std::ops::Range;

use super::Placement;

/// Upper bounds on the motion of a frame, relative to its parent or to the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotionLimits {
    /// The speed of the frame's origin, in m/s.
    pub(crate) speed: f32,
    /// The acceleration of the frame's origin, in m/s².
    pub(crate) acceleration: f32,
    /// The angular speed, in rad/s.
    pub(crate) spin: f32,
    /// The angular acceleration, in rad/s².
    pub(crate) angular_acceleration: f32,
}

impl Placement {
    /// Returns bounds on the placement's motion in the world, which hold throughout `time`.
    pub(crate) fn motion_limits(&self, time: &Range<f64>) -> MotionLimits {
        let own = self.own_limits();
        let Some(parent) = &self.parent else {
            return own;
        };
        let parent = parent.motion_limits(time);
        let start = self.motion.evaluate(&self.pose, time.start - self.since);
        let duration = (time.end - time.start).abs() as f32;
        let lever = start.pose.position.length() + own.speed * duration;

        let euler = parent.angular_acceleration * lever;
        let centripetal = parent.spin * parent.spin * lever;
        let coriolis = 2.0 * parent.spin * own.speed;
        MotionLimits {
            speed: parent.speed + parent.spin * lever + own.speed,
            acceleration: parent.acceleration + euler + centripetal + coriolis + own.acceleration,
            spin: parent.spin + own.spin,
            angular_acceleration: parent.angular_acceleration + parent.spin * own.spin,
        }
    }

    /// Returns bounds on the motion relative to the parent, which hold at every time.
    fn own_limits(&self) -> MotionLimits {
        let mut limits = MotionLimits {
            speed: self.motion.velocity.length(),
            spin: self.motion.spin.length().to_radians(),
            ..MotionLimits::default()
        };
        if let Some(orbit) = self.motion.orbit {
            let from_axis = (self.pose.position - orbit.center).reject_from(orbit.axis);
            limits.add_oscillation(from_axis.length(), orbit.period);
        }
        if let Some(shuttle) = self.motion.shuttle {
            limits.add_oscillation(shuttle.offset.length() * 0.5, shuttle.period);
        }
        limits
    }
}

impl MotionLimits {
    /// Adds harmonic motion of `amplitude` metres and `period` seconds.
    fn add_oscillation(&mut self, amplitude: f32, period: f32) {
        let angular_frequency = TAU / period;
        self.speed += amplitude * angular_frequency;
        self.acceleration += amplitude * angular_frequency * angular_frequency;
    }
}
