//! How a surface behaves when it is touched, and the collision groups that it belongs to.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, between, finite_vector, not_negative, not_zero};
use crate::space::Pose;

/// A physics material. The default is ordinary ground, which grips.
///
/// On a solid or a body, its directions are in that object's frame. In a hit, they are in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// The Coulomb coefficient of friction. With `None`, feet never slip.
    pub friction: Option<f32>,
    /// The velocity of a conveyor belt, in m/s. Only the part along the surface has an effect.
    pub belt: Vec3,
    /// The coefficient of restitution, from 0 to 1. Only the speed that a bounce loses can hurt.
    pub bounce: f32,
    /// The direction along which the surface can be passed through, if it is a one-way platform.
    pub one_way: Option<Vec3>,
    /// Whether a character who pushes into the surface climbs it.
    pub climbable: bool,
}

impl Material {
    /// Returns the material with its directions converted from the frame of `pose` to the world.
    #[must_use]
    #[inline]
    pub fn placed(self, pose: &Pose) -> Self {
        if self.belt == Vec3::ZERO && self.one_way.is_none() {
            return self;
        }
        Self {
            belt: pose.rotation * self.belt,
            one_way: self
                .one_way
                .map(|direction| pose.rotation * direction.normalize_or_zero()),
            ..self
        }
    }

    /// Validates the material.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        if let Some(friction) = self.friction {
            not_negative("friction", friction)?;
        }
        finite_vector("belt", self.belt)?;
        between("bounce", self.bounce, 0.0, 1.0)?;
        if let Some(direction) = self.one_way {
            not_zero("one_way", direction)?;
        }
        Ok(())
    }
}

/// A set of collision groups, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Groups(pub u32);

impl Groups {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// The group of all characters. Scene files and scripts call it `characters`.
    pub const CHARACTERS: Self = Self(1 << 31);

    /// Returns whether some group is in both sets.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns the groups that are in either set.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
