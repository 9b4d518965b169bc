//! The dynamic rigid body behind each actor that uses the hover controller.
//!
//! The controller floats a capsule on a spring. Each tick:
//! 1. [`sync_bodies`] spawns a body for each hovering actor, and despawns those that are stale.
//! 2. [`apply_thrust`] runs the controller, and gives the body its force and torque.
//! 3. Avian steps the body.
//! 4. `step_actors` copies the result back to the actor's character.

use anydown::Pose;
use anydown::collision::Capsule;
use anydown::motion::{ControllerKind, Hover, Settings, Stance};
use anydown::space::Moving;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Colliders;
use super::collision::ColliderOwners;
use super::exact_shape::IgnoredByActors;
use super::gravity::force_midpoint;
use super::push::Pushes;
use crate::{Actor, GravityWorld, ToBevy, to_anydown};

/// How far ahead avian looks for a hover body's speculative contacts, in metres. Avian stops a fast
/// capsule by one end, which sets it spinning, whereas the controller stops it as a whole.
const SPECULATIVE_MARGIN: f32 = 0.1;
/// The fastest that such a contact may spin a hover body, in radians per second.
const MAX_ANGULAR_SPEED: f32 = 20.0;
/// The separation that makes avian's solver ignore a contact, in metres.
const IGNORED_CONTACT_SEPARATION: f32 = 1000.0;

/// Marks the rigid body of a hovering actor, and records what it was built from.
#[derive(Component)]
pub(super) struct HoverBody {
    pub(super) actor: Entity,
    settings: Settings,
    layers: CollisionLayers,
    /// Subtracted from the body's velocity before avian's step and added back after it. Avian's
    /// integrator overshoots under a constant force, and this makes the path an exact parabola.
    velocity_correction: Vec3,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct HoverBodyData {
    pub(super) hover: &'static mut HoverBody,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    force: &'static mut ConstantForce,
    torque: &'static mut ConstantTorque,
}

impl HoverBodyDataReadOnlyItem<'_, '_> {
    /// Returns the body's pose and velocities after avian's step.
    pub(super) fn state(&self) -> Moving {
        Moving {
            pose: Pose::new(self.position.0, self.rotation.0),
            velocity: to_anydown(self.velocity.0 + self.hover.velocity_correction),
            spin: to_anydown(self.angular_velocity.0),
        }
    }
}

/// Returns whether `actor` needs a body. One that is knocked down does not: it lies as a kinematic
/// capsule, as a walker does.
fn is_hovering(actor: &Actor) -> bool {
    actor.controller == ControllerKind::Hover && actor.character.stance != Stance::Ragdoll
}

/// Gives each hovering actor one body, and replaces it when the actor's settings or layers change.
pub(super) fn sync_bodies(
    actors: Query<(Entity, &Actor, Option<&CollisionLayers>)>,
    bodies: Query<(Entity, &HoverBody)>,
    mut commands: Commands,
) {
    let is_up_to_date = |body: &HoverBody| {
        actors.get(body.actor).is_ok_and(|(_, actor, layers)| {
            is_hovering(actor)
                && *actor.settings() == body.settings
                && layers.copied().unwrap_or_default() == body.layers
        })
    };
    for (entity, body) in &bodies {
        if !is_up_to_date(body) {
            commands.entity(entity).despawn();
        }
    }
    for (entity, actor, layers) in &actors {
        let is_its_body = |(_, body): (_, &HoverBody)| body.actor == entity && is_up_to_date(body);
        if is_hovering(actor) && !bodies.iter().any(is_its_body) {
            let layers = layers.copied().unwrap_or_default();
            spawn_body(entity, actor, layers, &mut commands);
        }
    }
}

fn spawn_body(entity: Entity, actor: &Actor, layers: CollisionLayers, commands: &mut Commands) {
    let settings = *actor.settings();
    let Ok(hover) = Hover::new(settings) else {
        return;
    };
    let Capsule { a, b, radius } = hover.hull();
    let position = actor.character.position.to_bevy();
    let body = (
        HoverBody {
            actor: entity,
            settings,
            layers,
            velocity_correction: Vec3::ZERO,
        },
        RigidBody::Dynamic,
        Transform::from_translation(position),
        Position(position),
    );
    let collider = (
        Collider::capsule_endpoints(radius, a.to_bevy(), b.to_bevy()),
        layers,
        IgnoredByActors,
        SleepingDisabled,
    );
    let mass = (
        Mass(settings.mass),
        AngularInertia::new(Vec3::splat(hover.inertia())),
        CenterOfMass::ZERO,
        NoAutoMass,
        NoAutoAngularInertia,
        NoAutoCenterOfMass,
    );
    let dynamics = (
        Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
        ConstantForce::default(),
        ConstantTorque::default(),
        SpeculativeMargin(SPECULATIVE_MARGIN),
        MaxAngularSpeed(MAX_ANGULAR_SPEED),
    );
    commands.spawn((body, collider, mass, dynamics));
}

/// Runs each hover controller, and applies its thrust to its body. This runs before avian's step.
pub(super) fn apply_thrust(
    world: Res<GravityWorld>,
    substeps: Res<SubstepCount>,
    mut actors: Query<(Entity, &mut Actor, Option<&CollisionLayers>)>,
    mut physics: ParamSet<(Colliders, Query<HoverBodyData>)>,
    mut pushes: ResMut<Pushes>,
) {
    let colliders = physics.p0();
    let mut thrusts = Vec::new();
    for (entity, mut actor, layers) in &mut actors {
        if !is_hovering(&actor) {
            continue;
        }
        let actor = &mut *actor;
        let collision = colliders.at(world.time()).for_actor(entity, layers);
        let surroundings = collision
            .surroundings(&world)
            .channel(actor.channel.as_deref());
        let Ok(hover) = Hover::new(*actor.settings()) else {
            continue;
        };
        let Some(thrust) = hover.thrust(&mut actor.character, &actor.input, &surroundings) else {
            continue;
        };
        if let Some(reaction) = thrust.reaction {
            pushes.add(reaction.surface, reaction.point, reaction.force);
        }
        actor.events = thrust.events.clone();
        thrusts.push((entity, thrust));
    }
    for mut body in &mut physics.p1() {
        let Some((_, thrust)) = thrusts.iter().find(|(actor, _)| *actor == body.hover.actor) else {
            continue;
        };
        let correction = thrust.force.to_bevy()
            * (world.dt as f32 / body.hover.settings.mass)
            * (0.5 - force_midpoint(&substeps));
        body.hover.velocity_correction = correction;
        body.position.0 = thrust.start.pose.position.to_bevy();
        body.rotation.0 = thrust.start.pose.rotation.to_bevy();
        body.velocity.0 = thrust.start.velocity.to_bevy() - correction;
        body.angular_velocity.0 = thrust.start.spin.to_bevy();
        body.force.0 = thrust.force.to_bevy();
        body.torque.0 = thrust.torque.to_bevy();
    }
}

/// Lets a hover body pass through its own actor's colliders. This runs within avian's step.
///
/// It edits the contacts because avian allows only one set of collision hooks, which is left free
/// for the game.
pub(super) fn ignore_own_colliders(
    bodies: Query<&HoverBody>,
    owners: ColliderOwners,
    mut contacts: ResMut<ContactGraph>,
) {
    if bodies.is_empty() {
        return;
    }
    let is_own = |body: Entity, collider: Entity| {
        bodies
            .get(body)
            .is_ok_and(|body| owners.belongs_to(collider, body.actor))
    };
    for pair in contacts.iter_active_touching_mut() {
        if is_own(pair.collider1, pair.collider2) || is_own(pair.collider2, pair.collider1) {
            for manifold in &mut pair.manifolds {
                for point in &mut manifold.points {
                    point.penetration = -IGNORED_CONTACT_SEPARATION;
                }
            }
        }
    }
}
