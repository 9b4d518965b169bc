use anydown::Pose;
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

/// The body's origin, which need not be its centre of mass.
pub(crate) fn moving(body: &RigidBody) -> Moving {
    let pose = from_rapier(body.position());
    Moving {
        pose,
        velocity: body.velocity_at_point(pose.position),
        spin: body.angvel(),
    }
}
