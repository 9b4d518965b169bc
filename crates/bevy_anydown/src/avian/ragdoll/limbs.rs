//! Spawns and despawns the rigid bodies and joints of ragdolls.

use anydown::Pose;
use anydown::animation::{Fall, PartJoint, PartState, RagdollPart};
use anydown::collision::Capsule;
use avian3d::prelude::*;
use bevy::prelude::*;

use crate::actor::Driver;
use crate::animation::BoundRig;
use crate::avian::exact_shape::IgnoredByActors;
use crate::avian::rollback::{Generated, Role};
use crate::avian::{ActorBody, FixedGravity, GravityChannel, LockedPlane};
use crate::{Actor, ToBevy};

/// The fastest that a limb may spin, in radians a second. It bounds what one hard contact can do.
const MAX_ANGULAR_SPEED: f32 = 30.0;
/// The least moment of inertia of a limb, in kg m². Avian's joints ignore a correction whose product
/// with the inertia is under `f32::EPSILON`, so a tiny ragdoll is made heavier as a whole.
const MIN_INERTIA: f32 = 1e-4;

/// The bodies of an actor's ragdoll, in the order of its parts.
#[derive(Component)]
pub(in crate::avian) struct Limbs {
    pub(super) bodies: Vec<Entity>,
}

/// Marks a body or a joint of this actor's ragdoll.
#[derive(Component, Clone, Copy)]
pub(in crate::avian) struct PartOf(Entity);

type ActorData = (
    Entity,
    &'static mut Actor,
    Option<&'static BoundRig>,
    Option<&'static CollisionLayers>,
    Has<Limbs>,
);

/// Gives limbs to each actor whose figure has fallen, and removes all others.
pub(in crate::avian) fn sync_limbs(
    mut actors: Query<ActorData>,
    parts: Query<(Entity, &PartOf)>,
    mut commands: Commands,
) {
    for (part, &PartOf(owner)) in &parts {
        let rig = actors.get(owner).ok().and_then(|(_, _, rig, ..)| rig);
        if rig.is_none_or(|rig| rig.figure.fallen().is_none()) {
            commands.entity(part).despawn();
        }
    }
    for (entity, mut actor, rig, layers, has_limbs) in &mut actors {
        let fall = rig.and_then(|rig| Some((rig.figure.ragdoll(), rig.figure.fallen()?)));
        match fall {
            Some((ragdoll, fall)) if !has_limbs => {
                actor.driver = Driver::Ragdoll;
                let owner = Owner {
                    entity,
                    actor: &actor,
                    layers: layers.copied().unwrap_or_default(),
                };
                let limbs = owner.spawn_limbs(ragdoll.parts(), fall, &mut commands);
                commands.entity(entity).insert(limbs);
            }
            None if actor.driver == Driver::Ragdoll => {
                actor.driver = Driver::Controller;
                commands.entity(entity).remove::<Limbs>();
            }
            _ => {}
        }
    }
}

/// Despawns every ragdoll's bodies and joints, so that [`sync_limbs`] builds them from figures that
/// have been restored.
pub(in crate::avian) fn respawn_limbs(parts: Query<(Entity, &PartOf)>, mut commands: Commands) {
    for (part, &PartOf(owner)) in &parts {
        commands.entity(part).despawn();
        commands.entity(owner).try_remove::<Limbs>();
    }
    commands.run_system_cached(sync_limbs);
}

struct Owner<'a> {
    entity: Entity,
    actor: &'a Actor,
    layers: CollisionLayers,
}

impl Owner<'_> {
    fn spawn_limbs(&self, parts: &[RagdollPart], fall: &Fall, commands: &mut Commands) -> Limbs {
        let unit_inertias = parts.iter().map(|part| part.inertia(1.0));
        let min_mass = MIN_INERTIA / unit_inertias.fold(f32::MAX, f32::min);
        let mass = self.actor.settings().mass.max(min_mass);
        let mut bodies = Vec::new();
        for (index, (part, state)) in parts.iter().zip(fall.parts()).enumerate() {
            let mut body = commands.spawn(self.body(index, part, state, mass));
            if let Some(channel) = &self.actor.channel {
                body.insert(GravityChannel(channel.clone()));
            }
            if let Some(normal) = self.actor.settings().plane_lock {
                body.insert(LockedPlane(normal.to_bevy()));
            }
            let body = body.id();
            if let Some(joint) = &fall.joints()[index] {
                let damping = JointDamping {
                    linear: 0.0,
                    angular: Fall::JOINT_DAMPING,
                };
                let mut entity = commands.spawn((PartOf(self.entity), damping));
                insert_joint(&mut entity, joint, bodies[joint.parent], body);
            }
            bodies.push(body);
        }
        Limbs { bodies }
    }

    /// Returns the components of one limb of a ragdoll that has `mass` kilograms in all.
    fn body(
        &self,
        index: usize,
        part: &RagdollPart,
        state: &PartState,
        mass: f32,
    ) -> impl Bundle + use<> {
        let name = Generated {
            owner: self.entity,
            role: Role::Limb(index),
        };
        let markers = (
            name,
            PartOf(self.entity),
            ActorBody { actor: self.entity },
            IgnoredByActors,
        );
        let transform = state.pose.to_bevy();
        let motion = (
            RigidBody::Dynamic,
            transform,
            Position(transform.translation),
            Rotation(transform.rotation),
            LinearVelocity(state.velocity.to_bevy()),
            AngularVelocity(state.spin.to_bevy()),
            FixedGravity(self.actor.character.gravity.to_bevy()),
            AngularDamping(Fall::ANGULAR_DAMPING),
            MaxAngularSpeed(MAX_ANGULAR_SPEED),
        );
        let Capsule { a, b, radius } = part.capsule();
        let collider = (
            Collider::capsule_endpoints(radius, a.to_bevy(), b.to_bevy()),
            self.layers,
            Friction::new(Fall::FRICTION),
        );
        let mass_properties = (
            (Mass(mass * part.mass_fraction), NoAutoMass),
            AngularInertia::new(Vec3::splat(part.inertia(mass))),
            NoAutoAngularInertia,
            (CenterOfMass::ZERO, NoAutoCenterOfMass),
        );
        (markers, motion, collider, mass_properties)
    }
}

fn insert_joint(entity: &mut EntityCommands, joint: &PartJoint, parent: Entity, child: Entity) {
    let frame = |pose: &Pose| Isometry3d::new(pose.position.to_bevy(), pose.rotation.to_bevy());
    let parent_frame = frame(&joint.parent_frame);
    let child_frame = frame(&joint.child_frame);
    let Some(max_swing) = joint.max_swing else {
        entity.insert(
            RevoluteJoint::new(parent, child)
                .with_local_frame1(parent_frame)
                .with_local_frame2(child_frame)
                .with_hinge_axis(Vec3::X)
                .with_angle_limits(-joint.max_twist, joint.max_twist),
        );
        return;
    };
    // Avian's cone is not about `twist_axis`, but about a vector at right angles to that. The frames
    // are turned so that this vector is their X axis.
    let cone_axis = SphericalJoint::DEFAULT_TWIST_AXIS.any_orthonormal_vector();
    let turn = Isometry3d::from_rotation(Quat::from_rotation_arc(cone_axis, Vec3::X));
    entity.insert(
        SphericalJoint::new(parent, child)
            .with_local_frame1(parent_frame * turn)
            .with_local_frame2(child_frame * turn)
            .with_swing_limits(-max_swing, max_swing)
            .with_twist_limits(-joint.max_twist, joint.max_twist),
    );
}
