//! Steps actors against avian's colliders.

use anydown::motion::Hover;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::Colliders;
use super::hover::HoverBodyDataReadOnly;
use super::push::Pushes;
use crate::{Actor, GravityWorld};

/// Steps every actor. This runs after avian's step, so bodies are where they are at the tick's end.
///
/// A hovering actor takes its state from its rigid body. Any other runs its kinematic controller,
/// and pushes the dynamic bodies that it walks into.
pub(super) fn step_actors(
    world: Res<GravityWorld>,
    colliders: Colliders,
    mut actors: Query<(Entity, &mut Actor, Option<&CollisionLayers>)>,
    hover_bodies: Query<HoverBodyDataReadOnly>,
    mut pushes: ResMut<Pushes>,
) {
    let end_time = world.time() + world.dt;
    for (entity, mut actor, layers) in &mut actors {
        let actor = &mut *actor;
        let collision = colliders.at(end_time).for_actor(entity, layers);
        let surroundings = collision.surroundings(&world);
        if let Some(body) = hover_bodies.iter().find(|body| body.hover.actor == entity)
            && let Ok(hover) = Hover::new(*actor.settings())
        {
            let surroundings = surroundings.channel(actor.channel.as_deref());
            let events = hover.follow(&mut actor.character, &body.state(), &surroundings);
            actor.events.extend(&*events);
        } else {
            actor.step(surroundings);
            pushes.add_from_walking(actor, &collision, end_time);
        }
    }
}
