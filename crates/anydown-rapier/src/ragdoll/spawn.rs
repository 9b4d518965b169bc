//! Creates the rigid bodies and joints of a ragdoll.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::motion::{Character, Settings};
use rapier3d::prelude::{
    ColliderBuilder, GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, RigidBodyBuilder,
    RigidBodyHandle,
};

use super::part::Part;
use super::posture::Posture;
use crate::convert::{character_pose, to_rapier};
use crate::engine::{CollisionLayer, Engine};

/// The rate at which a new ragdoll pitches forward, in radians per second. Without it, the ragdoll
/// would collapse straight down.
const TOPPLE_RATE: f32 = 2.5;
/// The friction coefficient of each part.
const FRICTION: f32 = 0.9;
/// The angular damping of each part, per second.
const ANGULAR_DAMPING: f32 = 1.5;
/// The damping factor of the motor that resists each joint's rotation.
const JOINT_DAMPING: f32 = 4.0;
/// The farthest ahead that soft continuous collision detection looks for each part, in metres.
const CCD_PREDICTION_DISTANCE: f32 = 5.0;
/// The extra solver iterations that keep the joints from stretching.
const EXTRA_SOLVER_ITERATIONS: usize = 4;

const ANGULAR_AXES: [JointAxis; 3] = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];

/// Returns the posture in which a ragdoll starts.
///
/// That is `preferred` if every part is in line of sight of the character, and otherwise the rest
/// pose. A limb that began inside a wall could come out on the wrong side.
pub(super) fn start_posture(
    level: &Level,
    time: f64,
    preferred: &Posture,
    character: &Character,
    settings: &Settings,
) -> Posture {
    let origin = character.position + character.up * settings.radius;
    let is_in_sight = |&part: &Part| {
        let offset = preferred[part].to_world(part.capsule(settings.height).a) - origin;
        let ray = Ray::new(origin, offset, offset.length());
        level.world.cast(&ray, time).is_none()
    };
    if Part::ALL.iter().all(is_in_sight) {
        *preferred
    } else {
        Posture::standing(settings.height).placed(&character_pose(character))
    }
}

/// Adds a jointed body for each part, and returns them in the order of [`Part::ALL`].
pub(super) fn spawn_bodies(
    engine: &mut Engine,
    posture: &Posture,
    character: &Character,
    settings: &Settings,
) -> Vec<RigidBodyHandle> {
    let spin = character.up.cross(character.facing) * TOPPLE_RATE;
    let mut bodies: Vec<RigidBodyHandle> = Vec::new();
    for &part in Part::ALL {
        let capsule = part.capsule(settings.height);
        let center = posture[part].to_world(capsule.a.midpoint(capsule.b));
        let from_pelvis = center - posture[Part::Pelvis].position;
        let rigid_body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(&posture[part]))
            .linvel(character.velocity + spin.cross(from_pelvis))
            .angvel(spin)
            .angular_damping(ANGULAR_DAMPING)
            .soft_ccd_prediction(CCD_PREDICTION_DISTANCE)
            .additional_solver_iterations(EXTRA_SOLVER_ITERATIONS);
        let collider =
            ColliderBuilder::capsule_from_endpoints(capsule.a, capsule.b, capsule.radius)
                .mass(settings.mass * part.spec().mass_fraction)
                .friction(FRICTION)
                .collision_groups(CollisionLayer::Ragdoll.groups());
        let body = engine.insert_dynamic_body(rigid_body, collider);
        if let Some(parent) = part.parent() {
            let parent_body = bodies[parent as usize];
            let joint = joint_to_parent(part, settings.height);
            engine.world.insert_impulse_joint(parent_body, body, joint);
        }
        bodies.push(body);
    }
    bodies
}

/// Builds a ball joint with the part's limits. An axis with no range is locked.
fn joint_to_parent(part: Part, height: f32) -> GenericJoint {
    let limits = part.spec().joint_limits;
    let mut locked_axes = JointAxesMask::LOCKED_SPHERICAL_AXES;
    for (axis, [min, max]) in ANGULAR_AXES.into_iter().zip(limits) {
        if min == max {
            locked_axes |= axis.into();
        }
    }
    let mut joint = GenericJointBuilder::new(locked_axes)
        .local_anchor1(part.joint_position(height))
        .contacts_enabled(false);
    for (axis, [min, max]) in ANGULAR_AXES.into_iter().zip(limits) {
        if min < max {
            joint = joint
                .limits(axis, [min.to_radians(), max.to_radians()])
                .motor_velocity(axis, 0.0, JOINT_DAMPING);
        }
    }
    joint.build()
}
