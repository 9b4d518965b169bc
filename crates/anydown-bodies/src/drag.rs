//! Linear drag on a rigid body.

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
