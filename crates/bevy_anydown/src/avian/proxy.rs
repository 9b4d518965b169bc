//! The rigid body that stands for each actor in avian.
//!
//! A hovering actor has a dynamic [`Hull`]. Any other has a kinematic capsule, which keeps loose
//! bodies out of it. A ragdoll has neither, and nor has a vehicle's driver.

use anydown::actor::proxy_capsule;
use anydown::collision::Capsule;
use anydown::motion::Stance;
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::exact_shape::IgnoredByActors;
use super::hover::{Hull, HullMass};
use super::rollback::{Generated, Role};
use crate::actor::Driver;
use crate::{Actor, ToBevy};

/// Marks a rigid body that the plugin keeps for an [`Actor`]: its capsule, or a part of its ragdoll.
///
/// Avian's spatial queries find these bodies. They have the actor's `CollisionLayers`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActorBody {
    /// The actor's entity.
    pub actor: Entity,
}

/// What an actor's body is built from.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) struct Proxy {
    capsule: Capsule,
    layers: CollisionLayers,
    /// The mass of a hull, or `None` for a kinematic body.
    mass: Option<HullMass>,
}

impl Proxy {
    /// Returns the body that `actor` needs, if any.
    fn new(actor: &Actor, layers: Option<&CollisionLayers>) -> Option<Self> {
        let character = &actor.character;
        let is_valid = character.position.is_finite() && actor.is_placed();
        if actor.driver == Driver::Ragdoll || character.vehicle().is_some() || !is_valid {
            return None;
        }
        let controller = actor.current_controller();
        // A hovering actor that is knocked down without a ragdoll lies as a walker does.
        let hover = controller
            .hover()
            .filter(|_| character.stance != Stance::Ragdoll && !actor.authority.is_shown());
        Some(Self {
            capsule: match hover {
                Some(hover) => hover.hull_of(character),
                None => proxy_capsule(character, actor.settings()),
            },
            layers: layers.copied().unwrap_or_default(),
            mass: hover.map(HullMass::new),
        })
    }

    /// Returns the capsule's radius, in metres.
    pub(super) fn radius(&self) -> f32 {
        self.capsule.radius
    }

    fn collider(&self) -> Collider {
        let Capsule { a, b, radius } = self.capsule;
        Collider::capsule_endpoints(radius, a.to_bevy(), b.to_bevy())
    }

    fn spawn(self, owner: Entity, actor: &Actor, commands: &mut Commands) {
        let position = actor.character.position.to_bevy();
        let name = Generated {
            owner,
            role: Role::Proxy,
        };
        let common = (
            (self, name, ActorBody { actor: owner }, IgnoredByActors),
            (Transform::from_translation(position), Position(position)),
            (self.collider(), self.layers),
            Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
            (CenterOfMass::ZERO, NoAutoCenterOfMass),
        );
        match self.mass {
            Some(mass) => commands.spawn((common, Hull::bundle(mass))),
            None => commands.spawn((common, RigidBody::Kinematic)),
        };
    }
}

/// Gives each actor the body that it needs, and despawns stale ones.
pub(super) fn sync_bodies(
    mut actors: Query<(Entity, &mut Actor, Option<&CollisionLayers>)>,
    bodies: Query<(Entity, &ActorBody, &Proxy)>,
    mut commands: Commands,
) {
    let mut has_body = EntityHashSet::new();
    for (entity, body, built) in &bodies {
        let needed = actors
            .get(body.actor)
            .ok()
            .and_then(|(_, actor, layers)| Proxy::new(actor, layers))
            .filter(|needed| needed.mass == built.mass && needed.layers == built.layers);
        let Some(needed) = needed else {
            commands.entity(entity).despawn();
            continue;
        };
        has_body.insert(body.actor);
        if needed.capsule != built.capsule {
            commands.entity(entity).insert((needed, needed.collider()));
        }
    }
    for (entity, mut actor, layers) in &mut actors {
        let needed = Proxy::new(&actor, layers);
        if actor.driver != Driver::Ragdoll {
            let has_hull = needed.is_some_and(|proxy| proxy.mass.is_some());
            actor.driver = if has_hull {
                Driver::Hull
            } else {
                Driver::Controller
            };
        }
        if let Some(proxy) = needed
            && !has_body.contains(&entity)
        {
            proxy.spawn(entity, &actor, &mut commands);
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct KinematicBody {
    owner: &'static ActorBody,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
}

/// Puts each kinematic capsule where its character is. One that is at rest is left to sleep.
pub(super) fn move_kinematic_bodies(
    actors: Query<&Actor>,
    mut bodies: Query<KinematicBody, (With<Proxy>, Without<Hull>)>,
) {
    for mut body in &mut bodies {
        let Ok(Actor { character, .. }) = actors.get(body.owner.actor) else {
            continue;
        };
        let rotation = character.rotation().to_bevy();
        if rotation.is_normalized() && character.velocity.length_squared().is_finite() {
            body.position
                .set_if_neq(Position(character.position.to_bevy()));
            body.rotation.set_if_neq(Rotation(rotation));
            body.velocity
                .set_if_neq(LinearVelocity(character.velocity.to_bevy()));
        }
    }
}
