//! Assembles the gravity and the collision that each actor moves in.
//!
//! 1. Start from the [`GravityWorld`] without the actor's own ground, or from avian's colliders.
//! 2. Apply the actor's [`OwnGravity`], [`OwnCollision`] and [`OwnMoves`], if it has them.
//! 3. Let the game's [`SurroundingsHook`] change the result.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use anydown::collision::Collision;
use anydown::field::Gravity;
use anydown::motion::{MoveSet, Surroundings};
use bevy::ecs::system::{ReadOnlySystemParam, SystemParam, SystemParamItem, SystemState};
use bevy::prelude::*;

#[cfg(feature = "avian")]
use crate::avian::{AvianCollision, Colliders};
use crate::{Actor, GravityWorld};

/// Replaces the field for the [`Actor`] on this entity.
#[derive(Component, Clone)]
pub struct OwnGravity(pub Arc<dyn Gravity + Send + Sync>);

impl OwnGravity {
    /// Wraps `gravity`. Clone the component to share it among actors.
    pub fn new(gravity: impl Gravity + Send + Sync + 'static) -> Self {
        Self(Arc::new(gravity))
    }
}

/// Replaces all ground and colliders for the [`Actor`] on this entity, and for its camera.
///
/// Other actors still block it. For collision that reads the ECS, or that adds to the rest, use a
/// [`SurroundingsHook`].
#[derive(Component, Clone)]
pub struct OwnCollision(pub Arc<dyn Collision + Send + Sync>);

impl OwnCollision {
    /// Wraps `collision`. Clone the component to share it among actors.
    pub fn new(collision: impl Collision + Send + Sync + 'static) -> Self {
        Self(Arc::new(collision))
    }
}

/// Gives the [`Actor`] on this entity moves of the game's own, besides the built-in ones.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut)]
pub struct OwnMoves(pub MoveSet);

/// A read-only system parameter that changes the gravity or the collision of actors and their
/// cameras. Register it with a [`SurroundingsPlugin`].
pub trait SurroundingsHook: Sync {
    /// Calls `run` once, with the surroundings of `actor`. If it is not called, the actor keeps
    /// `standard`.
    ///
    /// To add surfaces, put a [`Union`](crate::Union) in a copy of `standard`.
    fn surround(
        &self,
        actor: Entity,
        standard: Surroundings<'_>,
        run: &mut dyn FnMut(Surroundings<'_>),
    );
}

/// Registers the [`SurroundingsHook`] `H`. An app can have only one.
pub struct SurroundingsPlugin<H>(PhantomData<fn() -> H>);

impl<H> Default for SurroundingsPlugin<H> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<H: ReadOnlySystemParam + 'static> Plugin for SurroundingsPlugin<H>
where
    for<'w, 's> SystemParamItem<'w, 's, H>: SurroundingsHook,
{
    fn build(&self, app: &mut App) {
        let state = Mutex::new(SystemState::<H>::new(app.world_mut()));
        app.insert_resource(RegisteredHook(Box::new(move |world, run| {
            let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
            match state.get(world) {
                Ok(hook) => run(&hook),
                Err(error) if error.skipped => {}
                Err(error) => error_once!("the surroundings hook is skipped: {error}"),
            }
        })));
    }

    /// The name leaves out `H`, so that Bevy refuses a second hook.
    fn name(&self) -> &str {
        "bevy_anydown::SurroundingsPlugin"
    }
}

type FetchHook = dyn Fn(&World, &mut dyn FnMut(&dyn SurroundingsHook)) + Send + Sync;

/// Fetches the game's hook from the world and passes it on, unless its parameters are missing.
#[derive(Resource)]
struct RegisteredHook(Box<FetchHook>);

/// A system parameter for the gravity and the collision that each actor moves in, except other
/// actors. Use it to predict a landing, or to cast a ray as an actor would.
///
/// It reads the whole `World`, so a system that also writes needs a `ParamSet` or `Commands`.
#[derive(SystemParam)]
pub struct ActorSurroundings<'w, 's> {
    ecs: &'w World,
    pub(crate) world: Res<'w, GravityWorld>,
    hook: Option<Res<'w, RegisteredHook>>,
    parents: Query<'w, 's, &'static ChildOf>,
    #[cfg(feature = "avian")]
    engine: Option<Res<'w, crate::world::ExternalPhysics>>,
    #[cfg(feature = "avian")]
    colliders: Option<Colliders<'w, 's>>,
}

impl ActorSurroundings<'_, '_> {
    /// Calls `run` with the surroundings of `actor` for the next tick, or for the one in progress.
    pub fn with<R>(&self, actor: Entity, run: impl FnOnce(&Surroundings<'_>) -> R) -> R {
        self.scope(|scope| scope.with(actor, run))
    }

    /// Calls `run` with a [`Scope`], which does the work that all actors share only once.
    pub(crate) fn scope<R>(&self, run: impl FnOnce(&Scope<'_>) -> R) -> R {
        let scope = Scope {
            params: self,
            hook: None,
            #[cfg(feature = "avian")]
            avian: Option::zip(self.colliders.as_ref(), self.engine.as_ref())
                .map(|(colliders, engine)| colliders.at(engine.time)),
        };
        let mut call = CallOnce::Waiting(run);
        if let Some(registered) = &self.hook {
            (registered.0)(self.ecs, &mut |hook| {
                let hook = Some(hook);
                call.call(|run| run(&Scope { hook, ..scope }));
            });
        }
        call.finish(|run| run(&scope))
    }
}

/// Gives the surroundings of any actor. It can be shared among threads.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    params: &'a ActorSurroundings<'a, 'a>,
    hook: Option<&'a dyn SurroundingsHook>,
    #[cfg(feature = "avian")]
    avian: Option<AvianCollision<'a>>,
}

impl Scope<'_> {
    /// Calls `run` with the surroundings of `actor`.
    pub(crate) fn with<R>(&self, actor: Entity, run: impl FnOnce(&Surroundings<'_>) -> R) -> R {
        self.with_viewer(actor, actor, run)
    }

    /// Calls `run` with the surroundings of `actor`, but by the avian layers of `viewer` if that has
    /// any.
    pub(crate) fn with_viewer<R>(
        &self,
        actor: Entity,
        #[cfg_attr(not(feature = "avian"), expect(unused_variables))] viewer: Entity,
        run: impl FnOnce(&Surroundings<'_>) -> R,
    ) -> R {
        let ActorSurroundings {
            ecs,
            world,
            parents,
            ..
        } = self.params;
        let ground = world.level.world.filtered(|surface| {
            let is_own = |entity| is_within(entity, actor, parents);
            !world.surface_entity(surface).is_some_and(is_own)
        });
        let channel = ecs
            .get::<Actor>(actor)
            .and_then(|actor| actor.channel.as_deref());
        let mut standard = world.surroundings().channel(channel);
        standard.collision = &ground;

        #[cfg(feature = "avian")]
        let avian = self.avian.map(|collision| {
            let layers = ecs.get(viewer).or_else(|| ecs.get(actor));
            collision.for_actor(actor, layers)
        });
        #[cfg(feature = "avian")]
        if let Some(avian) = &avian {
            standard.collision = avian;
        }
        if let Some(OwnGravity(gravity)) = ecs.get(actor) {
            standard.gravity = &**gravity;
        }
        if let Some(OwnCollision(collision)) = ecs.get(actor) {
            standard.collision = &**collision;
        }

        standard.moves = ecs.get(actor).map(|OwnMoves(moves)| moves);

        let mut call = CallOnce::Waiting(run);
        if let Some(hook) = self.hook {
            hook.surround(actor, standard, &mut |own| call.call(|run| run(&own)));
        }
        call.finish(|run| run(&standard))
    }
}

/// Returns whether `entity` is `owner` or one of its descendants.
pub(crate) fn is_within(entity: Entity, owner: Entity, parents: &Query<&ChildOf>) -> bool {
    entity == owner
        || parents
            .iter_ancestors(entity)
            .any(|ancestor| ancestor == owner)
}

/// A function that must run exactly once, though it is handed to code that may call it any number of
/// times.
enum CallOnce<F, R> {
    Waiting(F),
    Running,
    Done(R),
}

impl<F, R> CallOnce<F, R> {
    /// Runs the function through `call`, unless it has already run.
    fn call(&mut self, call: impl FnOnce(F) -> R) {
        *self = match std::mem::replace(self, Self::Running) {
            Self::Waiting(function) => Self::Done(call(function)),
            other => other,
        };
    }

    /// Returns the function's result, after running it through `call` if it has not run yet.
    fn finish(self, call: impl FnOnce(F) -> R) -> R {
        match self {
            Self::Waiting(function) => call(function),
            Self::Done(result) => result,
            Self::Running => unreachable!("the function has panicked"),
        }
    }
}
