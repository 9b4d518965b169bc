//! Spin gravity: the centrifugal pull in the turning frame of a habitat.

use glam::Vec3;

use super::Source;
use super::profile::MAX_MAGNITUDE;

/// The radius that is used for a shape with no finite width, in metres.
const FALLBACK_RADIUS: f32 = 1.0;

/// The turning of a source that has spin gravity, in the source's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spin {
    /// The angular velocity, in rad/s.
    pub(super) angular_velocity: Vec3,
    /// The distance from the axis to the shape's rim, in metres.
    radius: f32,
}

impl Spin {
    /// Returns the spin of `source`, if it has spin gravity.
    pub(super) fn of(source: &Source) -> Option<Self> {
        let angular_velocity = source.spin_gravity?.map(f32::to_radians);
        let bounds = source.shape.bounds();
        let half_size = bounds.min.abs().max(bounds.max.abs());
        let axis = angular_velocity.normalize_or_zero();
        let sines = (1.0 - axis * axis).max(Vec3::ZERO).map(f32::sqrt);
        let radius = (half_size * sines).max_element();
        let has_width = bounds.is_finite() && radius > 0.0;
        Some(Self {
            angular_velocity,
            radius: if has_width { radius } else { FALLBACK_RADIUS },
        })
    }

    /// Returns the pull at the rim, in m/s². The source's layers start from it.
    pub(super) fn rim_strength(&self) -> f32 {
        (self.angular_velocity.length_squared() * self.radius).min(MAX_MAGNITUDE)
    }

    /// Returns the pull at `outward` metres beyond the rim, as a fraction of that at the rim.
    pub(super) fn fraction_of_rim(&self, outward: f32) -> f32 {
        (1.0 + outward / self.radius).abs()
    }

    /// Returns the centrifugal acceleration at a point, which is ω²r away from the axis.
    #[inline]
    pub(super) fn acceleration(&self, local: Vec3) -> Vec3 {
        self.angular_velocity
            .cross(local)
            .cross(self.angular_velocity)
    }
}
