//! One step of a moving frame, as a physics engine needs it.

use anydown::actor::beyond_rounding;
use anydown::glam::{DQuat, DVec3, Vec3};
use anydown::motion::RestFrame;
use anydown::space::Moving;

/// The motion of a frame or a solid during one step.
///
/// An engine moves a kinematic body at a constant velocity, so it follows the chord of its path.
#[derive(Clone, Copy, Debug)]
pub struct FrameStep {
    pub(super) from: Moving,
    pub(super) to: Moving,
    /// The length of the step, in seconds.
    pub(super) dt: f32,
    /// The rotation over the step.
    pub(super) turn: DQuat,
}

impl FrameStep {
    /// Creates the step between two states, which lasts `dt` seconds.
    pub fn new(from: Moving, to: Moving, dt: f32) -> Self {
        let turn = if from.pose.rotation == to.pose.rotation {
            DQuat::IDENTITY
        } else {
            (to.pose.rotation.as_dquat() * from.pose.rotation.as_dquat().conjugate()).normalize()
        };
        Self { from, to, dt, turn }
    }

    /// Returns the step of a rest frame that lasts from `start` to `end` seconds.
    pub fn of(frame: &RestFrame, start: f64, end: f64) -> Self {
        Self::new(frame.motion(start), frame.motion(end), (end - start) as f32)
    }

    /// Returns the constant velocity that takes a point of the frame from its start to its end.
    /// `lever` is the point's offset from the frame's origin at the start.
    ///
    /// Far from the origin, the two positions are rounded. That must not shake whatever rides on the
    /// frame, so the mean of its velocities is used as far as the positions agree with it.
    pub fn velocity(&self, lever: Vec3) -> Vec3 {
        let mean = self.from.velocity.midpoint(self.to.velocity);
        let end = self.to.pose.position;
        let excess = (end - self.from.pose.position) - mean * self.dt;
        let excess = beyond_rounding(excess, Vec3::splat(end.abs().max_element()));
        mean + (excess + self.swing(lever.as_dvec3()).as_vec3()) / self.dt
    }

    /// Returns the constant angular velocity that turns the frame over the step, in rad/s.
    pub fn spin(&self) -> Vec3 {
        let half_sine = self.turn.xyz() * self.turn.w.signum();
        let angle = 2.0 * libm::asin(half_sine.length().min(1.0));
        (half_sine.normalize_or_zero() * angle).as_vec3() / self.dt
    }

    /// Returns a point's offset from the frame's origin at the start.
    pub(super) fn lever(&self, point: DVec3) -> DVec3 {
        point - self.from.pose.position.as_dvec3()
    }

    /// Returns how far the frame moves the end of `lever`.
    pub(super) fn travel(&self, lever: DVec3) -> Vec3 {
        self.to.pose.position - self.from.pose.position + self.swing(lever).as_vec3()
    }

    /// Returns how far the frame's turn moves the end of `lever`.
    fn swing(&self, lever: DVec3) -> DVec3 {
        self.turn * lever - lever
    }
}
