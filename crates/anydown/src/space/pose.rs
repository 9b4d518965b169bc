use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{quat, vector};
use crate::invalid::{Checked, Invalid, finite_vector};

/// A position and a rotation: one frame, as seen from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
    };

    /// At `position`, unturned.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self {
            position: vector(position),
            rotation: Quat::IDENTITY,
        }
    }

    /// At `position`, turned by a unit quaternion `[x, y, z, w]`.
    pub fn new(position: impl Into<[f32; 3]>, rotation: impl Into<[f32; 4]>) -> Self {
        Self {
            position: vector(position),
            rotation: Quat::from_array(rotation.into()),
        }
    }

    /// Turned further by these degrees about the fixed X, then Y, then Z axis.
    #[must_use]
    pub fn turned(self, degrees: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = degrees.into().map(f32::to_radians);
        let turn = quat::product(
            quat::product(quat::about_axis(2, z), quat::about_axis(1, y)),
            quat::about_axis(0, x),
        );
        Self {
            rotation: quat::compose(turn, self.rotation),
            ..self
        }
    }

    /// A point of this frame, in the outer one.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// A point of the outer frame, in this one.
    #[inline]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        self.rotation.conjugate() * (world - self.position)
    }

    /// `inner`, which is given in this frame, in the outer one.
    #[must_use]
    pub fn then(&self, inner: &Self) -> Self {
        Self {
            position: self.to_world(inner.position),
            rotation: quat::compose(self.rotation, inner.rotation),
        }
    }

    /// The outer frame, as seen from this one.
    #[cfg(any(feature = "bake", feature = "scene"))]
    pub(crate) fn inverse(&self) -> Self {
        Self {
            position: self.to_local(Vec3::ZERO),
            rotation: self.rotation.conjugate(),
        }
    }

    pub(crate) fn check(&self) -> Checked {
        finite_vector("position", self.position)?;
        if self.rotation.is_normalized() {
            return Ok(());
        }
        let fix = "give three angles in degrees, or a unit quaternion [x, y, z, w]";
        Err(Invalid::new(
            "rotation",
            "`rotation` is not a rotation",
            fix,
        ))
    }
}
