//! A frame's smooth path through an interval of time, between two known states.

use std::ops::Range;

use glam::Vec3;

use super::{Moving, Pose, quat};
use crate::invalid::{Checked, finite_vector, not_negative};

/// A time within this fraction of an end of the interval is that end. Tick times round differently
/// when they are summed and when they are multiplied.
const END_TOLERANCE: f64 = 1e-6;

/// A cubic Hermite path for a pose. Outside its interval, the frame keeps the velocity of the nearer end.
///
/// The velocities are interpolated linearly, and are not the cubic's derivative. That would turn the
/// rounding of a distant position into a change of speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub(crate) from: Moving,
    pub(crate) to: Moving,
    pub(crate) start_time: f64,
    pub(crate) end_time: f64,
}

impl Span {
    pub(crate) fn new(from: Moving, to: Moving, time: Range<f64>) -> Self {
        Self {
            from,
            to,
            start_time: time.start,
            end_time: time.end,
        }
    }

    /// Returns the length of the interval, in seconds.
    pub(crate) fn duration(&self) -> f32 {
        (self.end_time - self.start_time) as f32
    }

    /// Returns whether the frame is at rest throughout.
    pub(crate) fn is_still(&self) -> bool {
        self.from == self.to && self.from == Moving::still(self.from.pose)
    }

    /// Returns the whole rotation, as its axis times its angle in radians.
    pub(crate) fn turn(&self) -> Vec3 {
        let (from, to) = (self.from.pose.rotation, self.to.pose.rotation);
        if from == to {
            return Vec3::ZERO;
        }
        quat::to_rotation_vector(quat::product(to, from.conjugate()))
    }

    pub(super) fn check(&self) -> Checked {
        not_negative("time", self.duration())?;
        for end in [self.from, self.to] {
            end.pose.check()?;
            finite_vector("velocity", end.velocity)?;
            finite_vector("spin", end.spin)?;
        }
        Ok(())
    }

    pub(crate) fn at_time(&self, time: f64) -> Moving {
        let duration = self.end_time - self.start_time;
        let tolerance = duration.abs() * END_TOLERANCE;
        for (end, end_time) in [(self.to, self.end_time), (self.from, self.start_time)] {
            if (time - end_time).abs() <= tolerance {
                return end;
            }
        }
        if time > self.end_time {
            return self.to.after((time - self.end_time) as f32);
        }
        if time < self.start_time {
            return self.from.after((time - self.start_time) as f32);
        }

        let done = ((time - self.start_time) / duration) as f32;
        let left = 1.0 - done;
        let hermite = |whole: Vec3, start_rate: Vec3, end_rate: Vec3| {
            whole * (done * done * (3.0 - 2.0 * done))
                + (start_rate * left - end_rate * done) * (done * left * self.duration())
        };
        let Self { from, to, .. } = self;
        let travel = to.pose.position - from.pose.position;
        Moving {
            pose: moved(
                &from.pose,
                hermite(travel, from.velocity, to.velocity),
                hermite(self.turn(), from.spin, to.spin),
            ),
            velocity: from.velocity + (to.velocity - from.velocity) * done,
            spin: from.spin + (to.spin - from.spin) * done,
        }
    }
}

impl Moving {
    /// Creates a frame that is at `to`, with the mean velocities of a move from `from` that took
    /// this many seconds. If no time passed, it is at rest.
    pub fn arriving(from: &Pose, to: Pose, seconds: f32) -> Self {
        let per_second = seconds.recip();
        if *from == to || !per_second.is_finite() {
            return Self::still(to);
        }
        let rotation = quat::compose(to.rotation, from.rotation.conjugate());
        Self {
            pose: to,
            velocity: (to.position - from.position) * per_second,
            spin: quat::to_rotation_vector(rotation) * per_second,
        }
    }

    /// Returns the frame after it has kept its velocities for this many seconds.
    #[must_use]
    pub fn after(&self, seconds: f32) -> Self {
        Self {
            pose: moved(&self.pose, self.velocity * seconds, self.spin * seconds),
            ..*self
        }
    }
}

/// Returns `pose` moved by `travel`, and rotated about its own position by the rotation vector `turn`.
fn moved(pose: &Pose, travel: Vec3, turn: Vec3) -> Pose {
    let rotation = match turn.try_normalize() {
        Some(axis) => quat::compose(quat::from_axis_angle(axis, turn.length()), pose.rotation),
        None => pose.rotation,
    };
    Pose {
        position: pose.position + travel,
        rotation,
    }
}
