//! Throws at a point on a surface, which a projectile should touch and its centre cannot reach.

use glam::Vec3;

use super::shooter::Shooter;
use super::shot::{Miss, Shot};
use crate::collision::Capsule;

/// A target that is deeper in a solid than this, or than the tolerance, is not on its surface. It is
/// buried, or the solid is its own collider. In metres.
const MAX_DEPTH: f32 = 0.1;
/// A shallower arrival counts as having this sine (1°).
const MIN_ARRIVAL_SINE: f32 = 0.017;

/// How a projectile meets the surfaces at its target. The default is for a target in the open.
#[derive(Clone, Copy, Default)]
pub(super) struct Landing {
    /// The offset from the target to the centre of a projectile that touches those surfaces.
    pub(super) lift: Vec3,
    /// The normal of the surface that it lands on.
    normal: Option<Vec3>,
}

impl Landing {
    /// Returns the size of a miss, in metres. A flat throw that is a little high lands far beyond.
    pub(super) fn error(&self, miss: &Miss) -> f32 {
        let distance = miss.offset.length();
        let Some(normal) = self.normal else {
            return distance;
        };
        let sine = miss.velocity.normalize_or_zero().dot(normal).abs();
        distance.max(miss.offset.dot(normal).abs() / sine.max(MIN_ARRIVAL_SINE))
    }
}

impl Shooter<'_> {
    /// Returns this shooter, aimed clear of the surfaces that are at the target when `shot` arrives.
    pub(super) fn aimed_for(mut self, shot: &Shot) -> Self {
        let time = self.surroundings.time + f64::from(shot.time);
        let target = self.target.position(time);
        let radius = self.in_hand.collision_radius();
        let max_depth = self.tolerance.min(MAX_DEPTH);
        // A sheet has two sides, and the one that matters is that from which the projectile comes.
        let center = target - shot.arrival_velocity.normalize_or_zero() * max_depth;
        let sphere = Capsule {
            a: center,
            b: center,
            radius,
        };
        let filter = self.in_hand.filter();
        let mut landing = Landing::default();
        (self.surroundings.collision).contacts(&sphere, max_depth, time, &mut |hit| {
            let height = (target - hit.point).dot(hit.normal);
            let overlap = radius - height - landing.lift.dot(hit.normal);
            let is_within_reach = target.distance(hit.point) <= radius + max_depth * 2.0;
            if filter.stops(&hit, shot.arrival_velocity)
                && is_within_reach
                && height >= -max_depth
                && overlap > 0.0
            {
                landing.lift += hit.normal * overlap;
                landing.normal = landing.lift.try_normalize();
            }
        });
        self.landing = landing;
        self
    }
}
