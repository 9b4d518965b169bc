//! Creates the rigid bodies and joints of a ragdoll.

use anydown::animation::{Fall, PartJoint, RagdollPart};
use anydown::collision::Capsule;
use anydown::glam::Vec3;
use rapier3d::prelude::{
    ColliderBuilder, GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, MassProperties,
    RigidBodyBuilder, RigidBodyHandle,
};

use crate::convert::to_rapier;
use crate::engine::{CollisionLayer, Engine};

/// The farthest ahead that soft continuous collision detection looks for each part, in metres.
const CCD_PREDICTION_DISTANCE: f32 = 5.0;
/// The extra solver iterations that keep the joints from stretching.
const EXTRA_SOLVER_ITERATIONS: usize = 4;

/// Adds a jointed body for each part of a character of `mass` kilograms, and returns them in order.
pub(super) fn spawn_bodies(
    engine: &mut Engine,
    parts: &[RagdollPart],
    fall: &Fall,
    mass: f32,
) -> Vec<RigidBodyHandle> {
    let mut bodies: Vec<RigidBodyHandle> = Vec::new();
    for ((part, state), joint) in parts.iter().zip(fall.parts()).zip(fall.joints()) {
        let rigid_body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(&state.pose))
            .linvel(state.velocity)
            .angvel(state.spin)
            .angular_damping(Fall::ANGULAR_DAMPING)
            .soft_ccd_prediction(CCD_PREDICTION_DISTANCE)
            .additional_solver_iterations(EXTRA_SOLVER_ITERATIONS);
        let Capsule { a, b, radius } = part.capsule();
        let inertia = Vec3::splat(part.inertia(mass));
        let mass_properties = MassProperties::new(Vec3::ZERO, mass * part.mass_fraction, inertia);
        let collider = ColliderBuilder::capsule_from_endpoints(a, b, radius)
            .mass_properties(mass_properties)
            .friction(Fall::FRICTION)
            .collision_groups(CollisionLayer::Ragdoll.groups());
        let body = engine.insert_dynamic_body(rigid_body, collider);
        if let Some(joint) = joint {
            let parent = bodies[joint.parent];
            engine
                .world
                .insert_impulse_joint(body, parent, rapier_joint(joint));
        }
        bodies.push(body);
    }
    bodies
}

/// Builds a hinge or a ball joint, with a motor that damps its twist.
///
/// The child must be the first body. Rapier limits twist by a torque about the first body's axis,
/// and the parent's has little hold on a bone that has swung far away from it.
fn rapier_joint(joint: &PartJoint) -> GenericJoint {
    let builder = match joint.max_swing {
        // Coupled axes share one limit, which makes it a cone.
        Some(max_swing) => GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [-max_swing, max_swing]),
        None => GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
    };
    builder
        .local_frame1(to_rapier(&joint.child_frame))
        .local_frame2(to_rapier(&joint.parent_frame))
        .limits(JointAxis::AngX, [-joint.max_twist, joint.max_twist])
        .motor_velocity(JointAxis::AngX, 0.0, Fall::JOINT_DAMPING)
        .contacts_enabled(false)
        .build()
}
