//! Compensated summation of a position that is far from the origin.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::motion::Character;

/// Within this many metres of the origin, a position rounds too finely to need a remainder.
const NEAR_DISTANCE: f32 = 512.0;
/// The unit of a remainder, in metres.
const MICROMETRE: f64 = 1e-6;

/// What rounding has taken from a position, in micrometres. At 100 km an `f32` steps by 8 mm, and
/// without this a slow walk would never take the first step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::motion) struct Remainder([i16; 3]);

impl Character {
    /// Returns where the character's rigid body is after it has moved from `start` by `travel`, or
    /// `None` if that is so near the origin that a physics engine's answer will do.
    pub(crate) fn far_position(&mut self, start: Vec3, travel: Vec3) -> Option<Vec3> {
        let is_far = start.abs().max_element() >= NEAR_DISTANCE;
        is_far.then(|| self.frame_memory.remainder.add(start, travel))
    }
}

impl Remainder {
    /// Returns `position` moved by `offset`, and keeps what that rounds away.
    #[inline]
    pub(in crate::motion) fn add(&mut self, position: Vec3, offset: Vec3) -> Vec3 {
        if position.abs().max_element() < NEAR_DISTANCE {
            *self = Self::default();
            return position + offset;
        }
        if offset == Vec3::ZERO {
            return position;
        }
        let kept = DVec3::from_array(self.0.map(f64::from)) * MICROMETRE;
        let exact = position.as_dvec3() + offset.as_dvec3() + kept;
        let rounded = exact.as_vec3();
        let lost = (exact - rounded.as_dvec3()) / MICROMETRE;
        self.0 = lost
            .to_array()
            .map(|micrometres| libm::round(micrometres) as i16);
        rounded
    }
}
