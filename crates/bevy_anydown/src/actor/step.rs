//! Steps the actors as one [`Crowd`].
//!
//! 1. [`begin_crowd`] takes a snapshot of every actor.
//! 2. [`run_controllers`] moves each one that no rigid body drives, in parallel.
//! 3. [`resolve_crowd`] separates those that have collided.
//!
//! The surroundings may read any part of the ECS, so each system first computes its results, and
//! then writes them.

use anydown::actor::{Crowd, Member, Role};
use anydown::motion::{Character, Events, Surroundings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, ParallelSlice};

use super::{Actor, Driver};
use crate::surroundings::Scope;
use crate::{ActorSurroundings, GravityWorld, OwnGravity, entity_surface};

/// The number of actors that one thread steps at a time. Fewer would not repay the handover.
const ACTORS_PER_TASK: usize = 16;

/// The crowd of the tick in progress.
#[derive(Resource, Default)]
pub(crate) struct ActorCrowd {
    crowd: Crowd,
    /// The entity of each member.
    entities: Vec<Entity>,
}

/// An actor's state after a part of a tick.
pub(crate) struct Outcome {
    pub(crate) entity: Entity,
    pub(crate) character: Character,
    pub(crate) events: Events,
}

impl Outcome {
    pub(crate) fn apply(&self, actors: &mut Query<&mut Actor>) {
        if let Ok(mut actor) = actors.get_mut(self.entity) {
            actor.character = self.character;
            actor.events.extend(self.events.iter());
        }
    }
}

/// Read-only access to the actors of the crowd, each with its surroundings.
#[derive(SystemParam)]
pub(crate) struct CrowdView<'w, 's> {
    surroundings: ActorSurroundings<'w, 's>,
    crowd: Res<'w, ActorCrowd>,
    actors: Query<'w, 's, &'static Actor>,
}

impl CrowdView<'_, '_> {
    /// Calls `run` for each actor that `driver` moves, perhaps in parallel, and collects the results.
    /// The surroundings include the actors that it could stand on.
    pub(crate) fn map<R: Send + 'static>(
        &self,
        driver: Driver,
        run: impl Fn(Entity, &Actor, &Surroundings<'_>) -> Option<R> + Send + Sync,
    ) -> Vec<R> {
        let is_driven = |&(_, entity): &(usize, Entity)| {
            self.actors
                .get(entity)
                .is_ok_and(|actor| actor.driver == driver)
        };
        let entities = self.crowd.entities.iter().copied();
        let members = Vec::from_iter(entities.enumerate().filter(is_driven));
        if members.is_empty() {
            return Vec::new();
        }
        let run_member = |scope: &Scope, &(index, entity): &(usize, Entity)| {
            let actor = self.actors.get(entity).ok()?;
            scope.with(entity, |surroundings| {
                let collision = self.crowd.crowd.collision(index, surroundings.collision);
                let mut surroundings = *surroundings;
                surroundings.collision = &collision;
                run(entity, actor, &surroundings)
            })
        };
        self.surroundings.scope(|scope| {
            let run_chunk = |_, chunk: &[(usize, Entity)]| {
                Vec::from_iter(chunk.iter().filter_map(|member| run_member(scope, member)))
            };
            if members.len() <= ACTORS_PER_TASK {
                return run_chunk(0, &members);
            }
            let chunks = members.par_chunk_map(ComputeTaskPool::get(), ACTORS_PER_TASK, run_chunk);
            chunks.into_iter().flatten().collect()
        })
    }
}

#[cfg(feature = "avian")]
type Layers = Option<&'static avian3d::prelude::CollisionLayers>;
#[cfg(not(feature = "avian"))]
type Layers = ();

pub(crate) fn begin_crowd(
    world: Res<GravityWorld>,
    actors: Query<(Entity, &Actor, Option<&OwnGravity>, Layers)>,
    mut state: ResMut<ActorCrowd>,
) {
    let ActorCrowd { crowd, entities } = &mut *state;
    entities.clear();
    let placed = actors.iter().filter(|(_, actor, ..)| actor.is_placed());
    let members = placed.map(|(entity, actor, own_gravity, _layers)| {
        entities.push(entity);
        let role = match actor.driver {
            _ if actor.authority.is_shown() => Role::Obstacle,
            Driver::Ragdoll => Role::Simulated,
            Driver::Controller | Driver::Hull => Role::Free,
        };
        let id = entity_surface(entity).0;
        let mut surroundings = world.surroundings().channel(actor.channel.as_deref());
        if let Some(OwnGravity(gravity)) = own_gravity {
            surroundings.gravity = &**gravity;
        }
        let member = Member::new(id, &actor.character, &actor.current_controller())
            .role(role)
            .within(&surroundings);
        #[cfg(feature = "avian")]
        if let Some(layers) = _layers {
            return member.layers(layers.memberships.0, layers.filters.0);
        }
        member
    });
    crowd.begin(world.time, world.dt, members);
}

pub(crate) fn run_controllers(mut params: ParamSet<(CrowdView, Query<&mut Actor>)>) {
    let outcomes = params
        .p0()
        .map(Driver::Controller, |entity, actor, surroundings| {
            if actor.authority.is_shown() {
                return None;
            }
            let mut character = actor.character;
            let events =
                actor
                    .current_controller()
                    .step(&mut character, &actor.input, surroundings);
            Some(Outcome {
                entity,
                character,
                events,
            })
        });
    for outcome in outcomes {
        outcome.apply(&mut params.p1());
    }
}

pub(crate) fn resolve_crowd(
    mut params: ParamSet<(ResMut<ActorCrowd>, ActorSurroundings, Query<&mut Actor>)>,
) {
    if params.p0().entities.len() < 2 {
        return;
    }
    let mut state = std::mem::take(&mut *params.p0());
    let ActorCrowd { crowd, entities } = &mut state;
    let actors = params.p2();
    for (index, &entity) in entities.iter().enumerate() {
        if let Ok(actor) = actors.get(entity) {
            crowd.set_character(index, &actor.character);
        }
    }
    params.p1().scope(|scope| {
        crowd.resolve_each(|index, query| {
            scope.with(entities[index], |surroundings| {
                query(surroundings.collision)
            });
        });
    });
    let mut actors = params.p2();
    for (index, &entity) in entities.iter().enumerate() {
        if let Ok(mut actor) = actors.get_mut(entity)
            && let Some(character) = crowd.character(index)
        {
            actor.character = *character;
        }
    }
    *params.p0() = state;
}
