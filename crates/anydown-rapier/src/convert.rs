//! Conversions between anydown's poses and rapier's.

use anydown::Pose;
use anydown::glam::{Mat3, Vec3};
use anydown::motion::Character;
use anydown::space::Moving;
use rapier3d::prelude::{Pose as RapierPose, RigidBody};

pub(crate) fn to_rapier(pose: &Pose) -> RapierPose {
    RapierPose::from_parts(pose.position, pose.rotation)
}

pub(crate) fn from_rapier(pose: &RapierPose) -> Pose {
    Pose {
        position: pose.translation,
        rotation: pose.rotation,
    }
}

/// Returns the pose and velocity of a body's origin, which need not be its centre of mass.
pub(crate) fn body_motion(body: &RigidBody) -> Moving {
    let pose = from_rapier(body.position());
    Moving {
        pose,
        velocity: body.velocity_at_point(pose.position),
        spin: body.angvel(),
    }
}

/// Returns the pose of a character, with the origin at its feet.
pub(crate) fn character_pose(character: &Character) -> Pose {
    Pose {
        position: character.position,
        rotation: character.rotation(),
    }
}

/// Returns the inverse of a body's inertia tensor, in world space.
pub(crate) fn inverse_inertia(body: &RigidBody) -> Mat3 {
    let inverse = body.mass_properties().effective_world_inv_inertia;
    Mat3::from_cols(inverse * Vec3::X, inverse * Vec3::Y, inverse * Vec3::Z)
}
