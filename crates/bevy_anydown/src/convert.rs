use anydown::{Pose, glam};
use bevy::prelude::*;

/// One of anydown's values as Bevy has it.
pub trait ToBevy {
    /// Bevy's type for it.
    type Bevy;

    /// Converts it.
    fn to_bevy(&self) -> Self::Bevy;
}

/// One of Bevy's vectors as anydown has it.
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
