//! Steps actors among avian's colliders. One that hovers has a dynamic body, its hull.

use anydown::Pose;
use anydown::collision::{Capsule, Collision};
use anydown::motion::{ControllerKind, Hover, Settings, Surroundings};
use anydown::space::Moving;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::collision::Owners;
use super::gravity::lead;
use super::trace::Untraced;
use super::{AvianCollision, Colliders};
use crate::{Actor, GravityWorld, ToBevy, to_anydown};

/// The most that an actor accelerates a body that it pushes or stands on, in metres a second squared.
const MAX_KICK: f32 = 60.0;
/// Metres within which it pushes one, and the m/s² of its own mass with which it does.
const PUSHING: (f32, f32) = (0.03, 6.0);
/// Metres ahead that avian looks for a hull's contacts, and the radians a second that it may spin it. Avian stops
/// a fast capsule by one end, which sets it whirling; the controller stops it whole.
const FORESIGHT: (f32, f32) = (0.1, 20.0);

/// Metres apart that a contact is said to be, so that avian's solver does nothing about it.
const OUT_OF_REACH: f32 = 1000.0;

/// The actor whose hull this is, and the settings that it was made for.
#[derive(Component)]
pub(super) struct HullOf {
    actor: Entity,
    settings: Settings,
    layers: CollisionLayers,
    /// Avian moves a body a little too far under a steady force. Starting it this much slower, and
    /// giving that back afterwards, makes the path an exact parabola.
    held_back: Vec3,
}

/// For this tick: a collider, a point on it, and newtons.
#[derive(Resource, Default)]
pub(super) struct Pushes(Vec<(Entity, Vec3, Vec3)>);

/// One that is down lies as its capsule does for a walker.
fn hovers(actor: &Actor) -> bool {
    actor.controller == ControllerKind::Hover
        && actor.character.stance != anydown::motion::Stance::Ragdoll
}

pub(super) fn fit_hulls(
    actors: Query<(Entity, &Actor, Option<&CollisionLayers>)>,
    hulls: Query<(Entity, &HullOf)>,
    mut commands: Commands,
) {
    let fits = |hull: &HullOf| {
        actors.get(hull.actor).is_ok_and(|(_, actor, layers)| {
            hovers(actor)
                && *actor.settings() == hull.settings
                && layers.copied().unwrap_or_default() == hull.layers
        })
    };
    hulls
        .iter()
        .filter(|(_, hull)| !fits(hull))
        .for_each(|(entity, _)| commands.entity(entity).despawn());
    for (entity, actor, layers) in actors.iter().filter(|(entity, actor, _)| {
        hovers(actor)
            && !hulls
                .iter()
                .any(|(_, hull)| hull.actor == *entity && fits(hull))
    }) {
        let (settings, Ok(hover)) = (*actor.settings(), Hover::new(*actor.settings())) else {
            continue;
        };
        let (Capsule { a, b, radius }, at) = (hover.hull(), actor.character.position.to_bevy());
        let layers = layers.copied().unwrap_or_default();
        commands.spawn((
            (
                HullOf {
                    actor: entity,
                    settings,
                    layers,
                    held_back: Vec3::ZERO,
                },
                RigidBody::Dynamic,
                Transform::from_translation(at),
                Position(at),
            ),
            (
                Collider::capsule_endpoints(radius, a.to_bevy(), b.to_bevy()),
                layers,
                Untraced,
                SleepingDisabled,
            ),
            (
                Mass(settings.mass),
                AngularInertia::new(Vec3::splat(hover.inertia())),
                CenterOfMass::ZERO,
                NoAutoMass,
                NoAutoAngularInertia,
                NoAutoCenterOfMass,
            ),
            (
                Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
                ConstantForce::default(),
                ConstantTorque::default(),
                SpeculativeMargin(FORESIGHT.0),
                MaxAngularSpeed(FORESIGHT.1),
            ),
        ));
    }
}

type Hull<'a> = (
    &'a mut HullOf,
    &'a mut Position,
    &'a mut Rotation,
    &'a mut LinearVelocity,
    &'a mut AngularVelocity,
    &'a mut ConstantForce,
    &'a mut ConstantTorque,
);
type Actors<'w, 's> = Query<'w, 's, (Entity, &'static mut Actor, Option<&'static CollisionLayers>)>;

fn among<'a>(world: &'a GravityWorld, collision: &'a AvianCollision<'a>) -> Surroundings<'a> {
    Surroundings::new(
        &world.level().field,
        collision,
        world.time(),
        world.surroundings().dt,
    )
}

/// Before avian's step.
pub(super) fn thrust(
    world: Res<GravityWorld>,
    substeps: Res<SubstepCount>,
    mut actors: Actors,
    mut both: ParamSet<(Colliders, Query<Hull>)>,
    mut pushes: ResMut<Pushes>,
) {
    let (colliders, mut thrusts) = (both.p0(), Vec::new());
    for (entity, mut actor, layers) in actors.iter_mut().filter(|(_, actor, _)| hovers(actor)) {
        let (actor, collision) = (
            &mut *actor,
            colliders
                .at(world.time())
                .layers(layers.copied().unwrap_or_default())
                .excluding(entity),
        );
        let around = among(&world, &collision).channel(actor.channel.as_deref());
        let Some(thrust) = Hover::new(*actor.settings())
            .ok()
            .and_then(|hover| hover.thrust(&mut actor.character, &actor.input, &around))
        else {
            continue;
        };
        pushes.0.extend(thrust.reaction.and_then(|push| {
            Some((
                AvianCollision::collider(push.surface)?,
                push.point.to_bevy(),
                push.force.to_bevy(),
            ))
        }));
        actor.events = thrust.events.clone();
        thrusts.push((entity, thrust));
    }
    for (mut hull, mut position, mut rotation, mut velocity, mut spin, mut force, mut torque) in
        &mut both.p1()
    {
        let Some((_, thrust)) = thrusts.iter().find(|(actor, _)| *actor == hull.actor) else {
            continue;
        };
        hull.held_back = thrust.force.to_bevy()
            * (world.surroundings().dt as f32 / hull.settings.mass)
            * (0.5 - lead(&substeps));
        (position.0, rotation.0) = (
            thrust.start.pose.position.to_bevy(),
            thrust.start.pose.rotation.to_bevy(),
        );
        (velocity.0, spin.0) = (
            thrust.start.velocity.to_bevy() - hull.held_back,
            thrust.start.spin.to_bevy(),
        );
        (force.0, torque.0) = (thrust.force.to_bevy(), thrust.torque.to_bevy());
    }
}

/// Within avian's step: a hull passes through its own actor's colliders.
/// Avian has room for only one set of collision hooks, which is left to the game.
pub(super) fn ignore_own_colliders(
    hulls: Query<&HullOf>,
    owners: Owners,
    mut contacts: ResMut<ContactGraph>,
) {
    if hulls.is_empty() {
        return;
    }
    let is_own = |hull: Entity, other: Entity| {
        hulls
            .get(hull)
            .is_ok_and(|hull| owners.belongs_to(other, hull.actor))
    };
    for pair in contacts.iter_active_touching_mut() {
        if is_own(pair.collider1, pair.collider2) || is_own(pair.collider2, pair.collider1) {
            for point in pair
                .manifolds
                .iter_mut()
                .flat_map(|manifold| &mut manifold.points)
            {
                point.penetration = -OUT_OF_REACH;
            }
        }
    }
}

/// After avian's step.
pub(super) fn step(
    world: Res<GravityWorld>,
    colliders: Colliders,
    mut actors: Actors,
    hulls: Query<(
        &HullOf,
        &Position,
        &Rotation,
        &LinearVelocity,
        &AngularVelocity,
    )>,
    mut pushes: ResMut<Pushes>,
) {
    let end = world.time() + world.surroundings().dt;
    for (entity, mut actor, layers) in &mut actors {
        let (actor, collision) = (
            &mut *actor,
            colliders
                .at(end)
                .layers(layers.copied().unwrap_or_default())
                .excluding(entity),
        );
        if let Some(((hull, position, rotation, velocity, spin), hover)) = hulls
            .iter()
            .find(|(hull, ..)| hull.actor == entity)
            .zip(Hover::new(*actor.settings()).ok())
        {
            let body = Moving {
                pose: Pose::new(position.0, rotation.0),
                velocity: to_anydown(velocity.0 + hull.held_back),
                spin: to_anydown(spin.0),
            };
            actor.events.extend(&*hover.follow(
                &mut actor.character,
                &body,
                &among(&world, &collision).channel(actor.channel.as_deref()),
            ));
            continue;
        }
        actor.step(among(&world, &collision));
        let (
            character,
            &Settings {
                radius,
                height,
                mass,
                ..
            },
        ) = (&actor.character, actor.settings());
        let wish = (character.facing * actor.input.movement.y
            + character.facing.cross(character.up) * actor.input.movement.x)
            .clamp_length_max(1.0);
        let body = Capsule {
            a: character.position + character.up * radius,
            b: character.position + character.up * (height - radius),
            radius,
        };
        collision.contacts(&body, PUSHING.0, end, &mut |hit| {
            let force = -hit.normal * (-hit.normal.dot(wish)).max(0.0) * mass * PUSHING.1;
            pushes.0.extend(
                AvianCollision::collider(hit.surface)
                    .filter(|_| hit.loose && force.length() > 1.0)
                    .map(|collider| (collider, hit.point.to_bevy(), force.to_bevy())),
            );
        });
    }
}

pub(super) fn push(
    world: Res<GravityWorld>,
    mut pushes: ResMut<Pushes>,
    owners: Query<&ColliderOf>,
    mut bodies: Query<(&RigidBody, &ComputedMass, Forces)>,
) {
    pushes.0.dedup_by_key(|(collider, ..)| *collider);
    for (collider, point, force) in pushes.0.drain(..) {
        if let Some((_, mass, mut forces)) = owners
            .get(collider)
            .ok()
            .and_then(|of| bodies.get_mut(of.body).ok())
            .filter(|body| body.0.is_dynamic())
        {
            forces.apply_linear_impulse_at_point(
                force.clamp_length_max(mass.value() * MAX_KICK) * world.surroundings().dt as f32,
                point,
            );
        }
    }
}
