//! Upper bounds on how fast a placement moves during an interval of time.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec3;

use super::Placement;
use super::span::Span;

/// The steepest slope of the cubic that eases from zero to one.
const MAX_EASE_SLOPE: f32 = 1.5;
/// The greatest second derivative of that cubic.
const MAX_EASE_CURVATURE: f32 = 6.0;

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
        let start = self.local_at(time.start);
        let duration = (time.end - time.start).abs() as f32;
        let lever = start.pose.position.length() + own.speed * duration;

        let euler = parent.angular_acceleration * lever;
        let centripetal = parent.spin * parent.spin * lever;
        let coriolis = 2.0 * parent.spin * own.speed;
        MotionLimits {
            speed: parent.speed + parent.spin * lever + own.speed,
            acceleration: parent.acceleration + euler + centripetal + coriolis + own.acceleration,
            spin: parent.spin + own.spin,
            angular_acceleration: parent.angular_acceleration
                + parent.spin * own.spin
                + own.angular_acceleration,
        }
    }

    /// Returns bounds on the motion relative to the parent, which hold at every time.
    fn own_limits(&self) -> MotionLimits {
        if let Some(path) = self.path.filter(|path| path.duration() > 0.0) {
            return MotionLimits::along(&path);
        }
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
    /// Returns bounds for a path, which is a steady change of rate plus an eased remainder.
    fn along(path: &Span) -> Self {
        let Span { from, to, .. } = path;
        let duration = path.duration();
        let limits = |whole: Vec3, start_rate: Vec3, end_rate: Vec3| {
            let remainder = (whole / duration).distance(start_rate.midpoint(end_rate));
            let rate = start_rate.length().max(end_rate.length()) + remainder * MAX_EASE_SLOPE;
            let change = start_rate.distance(end_rate) + remainder * MAX_EASE_CURVATURE;
            (rate, change / duration)
        };
        let travel = to.pose.position - from.pose.position;
        let (speed, acceleration) = limits(travel, from.velocity, to.velocity);
        let (spin, angular_acceleration) = limits(path.turn(), from.spin, to.spin);
        Self {
            speed,
            acceleration,
            spin,
            angular_acceleration,
        }
    }

    /// Adds harmonic motion of `amplitude` metres and `period` seconds.
    fn add_oscillation(&mut self, amplitude: f32, period: f32) {
        let angular_frequency = TAU / period;
        self.speed += amplitude * angular_frequency;
        self.acceleration += amplitude * angular_frequency * angular_frequency;
    }
}
