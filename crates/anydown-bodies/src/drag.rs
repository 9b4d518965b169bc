//! The accelerations that depend on a rigid body's velocity: linear drag, and the Coriolis effect.

use anydown::field::Sample;
use anydown::glam::Vec3;

/// Returns the acceleration that linear drag gives a body over a step of `dt` seconds.
///
/// `drag` is a rate per second, and `wind` is the velocity of the medium relative to the body. The
/// drag is integrated by the implicit Euler method, so it never overshoots. A result that is not
/// finite becomes zero.
pub fn drag_acceleration(drag: f32, wind: Vec3, dt: f32) -> Vec3 {
    let acceleration = wind * (drag / (1.0 + drag * dt));
    if acceleration.is_finite() {
        acceleration
    } else {
        Vec3::ZERO
    }
}

/// Returns the mean Coriolis acceleration over a step that begins at `velocity`.
///
/// `last_velocity` is the one with which the step before began. Together they give the velocity in
/// the middle of this step, for a body in flight or at rest alike. A result that is not finite
/// becomes zero.
pub fn coriolis_acceleration(sample: &Sample, velocity: Vec3, last_velocity: Vec3) -> Vec3 {
    let acceleration = sample.coriolis(velocity + (velocity - last_velocity) * 0.5);
    if acceleration.is_finite() {
        acceleration
    } else {
        Vec3::ZERO
    }
}
