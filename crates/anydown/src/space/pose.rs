//! Rigid transforms.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{quat, vector};
use crate::invalid::{Checked, Invalid, finite_vector};

/// A rigid transform: the position and rotation of a frame within its parent frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The position of the frame's origin, in metres.
    pub position: Vec3,
    /// The rotation of the frame, as a unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// The pose at the origin, with no rotation.
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
    };

    /// Creates a pose at `position`, with no rotation.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self {
            position: vector(position),
            rotation: Quat::IDENTITY,
        }
    }

    /// Creates a pose at `position`, rotated by the unit quaternion `[x, y, z, w]`.
    pub fn new(position: impl Into<[f32; 3]>, rotation: impl Into<[f32; 4]>) -> Self {
        Self {
            position: vector(position),
            rotation: Quat::from_array(rotation.into()),
        }
    }

    /// Returns the pose rotated further by Euler angles: about the fixed X, then Y, then Z axis.
    #[must_use]
    pub fn turned(self, degrees: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = degrees.into().map(f32::to_radians);
        let about_x = quat::about_axis(0, x);
        let about_y = quat::about_axis(1, y);
        let about_z = quat::about_axis(2, z);
        let rotation = quat::product(quat::product(about_z, about_y), about_x);
        Self {
            rotation: quat::compose(rotation, self.rotation),
            ..self
        }
    }

    /// Transforms a point from this frame to the parent frame.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// Transforms a point from the parent frame to this frame.
    #[inline]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        self.rotation.conjugate() * (world - self.position)
    }

    /// Transforms the pose `inner` from this frame to the parent frame.
    #[must_use]
    pub fn then(&self, inner: &Self) -> Self {
        Self {
            position: self.to_world(inner.position),
            rotation: quat::compose(self.rotation, inner.rotation),
        }
    }

    /// Returns the pose of the parent frame within this one.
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
        Err(Invalid::new(
            "rotation",
            "`rotation` is not a rotation",
            "give three angles in degrees, or a unit quaternion [x, y, z, w]",
        ))
    }
}
