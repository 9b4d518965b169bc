//! Conversions between anydown's maths types and Bevy's, which come from different builds of
//! `glam`.

use anydown::{Pose, glam};
use bevy::prelude::*;

/// Converts one of anydown's values to the equivalent Bevy type.
pub trait ToBevy {
    /// The equivalent Bevy type.
    type Bevy;

    /// Returns the value as its Bevy type.
    fn to_bevy(&self) -> Self::Bevy;
}

/// Converts a Bevy vector to an anydown vector.
pub fn to_anydown(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

impl ToBevy for glam::Vec3 {
    type Bevy = Vec3;

    fn to_bevy(&self) -> Vec3 {
        self.to_array().into()
    }
}

impl ToBevy for glam::Quat {
    type Bevy = Quat;

    fn to_bevy(&self) -> Quat {
        Quat::from_array(self.to_array())
    }
}

impl ToBevy for Pose {
    type Bevy = Transform;

    fn to_bevy(&self) -> Transform {
        Transform::from_translation(self.position.to_bevy()).with_rotation(self.rotation.to_bevy())
    }
}
