//! The joints that hold bodies to planes.
//!
//! Each such body is jointed to a kinematic anchor of its own, so that rapier solves the plane along
//! with the body's contacts. The anchor moves and turns with the frame that carries the body.

use anydown::glam::Quat;
use anydown::motion::PlaneLock;
use anydown_bodies::rotation_from_up;
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, JointAxesMask, PhysicsWorld, Pose, RigidBody,
    RigidBodyBuilder, RigidBodyHandle,
};

use super::state::BodyStates;

/// The user data that tells a plane's joint from the game's.
const PLANE_JOINT: u128 = u128::from_be_bytes(*b"anydown:plane   ");

/// Returns whether `joint` only holds a body to its plane.
pub(super) fn is_plane_joint(joint: &GenericJoint) -> bool {
    joint.user_data == PLANE_JOINT
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
struct Anchor {
    body: RigidBodyHandle,
    anchor: RigidBodyHandle,
}

/// The anchor of each body that is held to a plane.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Anchors(Vec<Anchor>);

impl Anchors {
    /// Adds, removes and moves anchors to match the bodies' planes. Call it just before the step.
    pub(super) fn update(&mut self, states: &mut BodyStates, world: &mut PhysicsWorld) {
        self.0.retain(|&Anchor { body, anchor }| {
            let is_needed = world.bodies.contains(body)
                && states.get(body).is_some_and(|state| state.has_anchor);
            if !is_needed {
                world.remove_body(anchor);
            }
            is_needed
        });
        for (handle, state) in states.iter_mut() {
            if !state.has_anchor
                && let Some(plane) = &state.plane
                && let Some(body) = world.bodies.get(handle)
            {
                let joint = plane_joint(plane.lock(), body);
                let pose = Pose::from_parts(body.center_of_mass(), joint_axes(plane.lock()));
                let anchor = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
                let anchor = world.insert_body(anchor);
                world.insert_impulse_joint(anchor, handle, joint);
                state.has_anchor = true;
                self.0.push(Anchor {
                    body: handle,
                    anchor,
                });
            }
        }
        for &Anchor { body, anchor } in &self.0 {
            let Some(state) = states.get(body) else {
                continue;
            };
            let ride = state.pending.ride;
            if let Some(lock) = state.plane.map(|plane| plane.lock())
                && (ride.is_some() || world.bodies[anchor].is_moving())
            {
                let frame = ride.map(|ride| ride.carried).unwrap_or_default();
                let center = world.bodies[body].center_of_mass();
                let anchor = &mut world.bodies[anchor];
                anchor.set_position(Pose::from_parts(center, joint_axes(lock)), true);
                anchor.set_linvel(frame.linear, true);
                anchor.set_angvel(lock.project(frame.angular), true);
            }
        }
    }
}

/// Returns the rotation of an anchor, whose X axis is the normal.
fn joint_axes(lock: PlaneLock) -> Quat {
    const X_TO_Y: Quat = Quat::from_xyzw(0.5, 0.5, 0.5, 0.5);
    rotation_from_up(lock.normal()) * X_TO_Y
}

/// Returns the joint from an anchor at the body's centre of mass to the body.
fn plane_joint(lock: PlaneLock, body: &RigidBody) -> GenericJoint {
    let local_axes = (body.rotation().conjugate() * joint_axes(lock)).normalize();
    GenericJointBuilder::new(JointAxesMask::LIN_X | JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
        .local_frame2(Pose::from_parts(body.local_center_of_mass(), local_axes))
        .user_data(PLANE_JOINT)
        .build()
}
