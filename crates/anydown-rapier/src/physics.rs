//! The simulation of a level's loose bodies and characters.
//!
//! A tick is divided into substeps. Each substep has five phases:
//!
//! 1. Each actor prepares its proxy in rapier, and exchanges momentum with loose bodies.
//! 2. Rapier steps, with the field's gravity.
//! 3. Each actor moves, either by its controller or by following its proxy.
//! 4. The crowd separates the actors that have met.
//! 5. Each actor that has been knocked down or has got up changes its proxy.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use anydown::actor::Crowd;
use anydown::collision::{Collision, SolidKey, SurfaceId};
use anydown::motion::{Character, ControllerKind, Hover, Landing, Settings};
use anydown::vehicle::Fleet;
use anydown::{Invalid, Level};
use serde::{Deserialize, Serialize};

use crate::actor::{Actor, Substep};
use crate::engine::Engine;

/// The most substeps in one tick.
const MAX_SUBSTEPS: f64 = 64.0;
/// The fraction of a substep that is ignored when counting them, so that rounding error adds none.
const SUBSTEP_COUNT_EPSILON: f64 = 1e-6;

/// Identifies an actor in one [`Physics`]. An id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId(usize);

impl ActorId {
    /// Returns the surface that is the ground of a character who stands on this actor.
    pub fn surface(self) -> SurfaceId {
        Crowd::surface(self.0 as u64)
    }
}

/// The simulation of everything that moves freely in a level: its loose bodies and its characters.
///
/// A clone is a saved state. Stepped with the same inputs, it gives bit-identical results.
///
/// Always pass the level that the `Physics` was created from. Between ticks, its field may change,
/// and its solids may be added, removed, replaced and moved.
///
/// Indexing with the id of a removed actor panics. [`Self::actor`] returns `None` instead.
pub struct Physics {
    pub(crate) engine: Engine,
    pub(crate) actors: BTreeMap<ActorId, Actor>,
    pub(crate) next_actor_id: usize,
    pub(crate) fleet: Fleet,
    crowd: Crowd,
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        Self {
            engine: self.engine.clone(),
            actors: self.actors.clone(),
            next_actor_id: self.next_actor_id,
            fleet: self.fleet.clone(),
            // The crowd is only working memory.
            crowd: Crowd::default(),
        }
    }
}

impl std::fmt::Debug for Physics {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Physics")
            .field("actors", &self.actors)
            .finish_non_exhaustive()
    }
}

impl Physics {
    /// Creates a simulation with the level's loose bodies in their initial state, and no actors.
    pub fn new(level: &Level) -> Self {
        Self {
            engine: Engine::new(level),
            actors: BTreeMap::new(),
            next_actor_id: 0,
            fleet: Fleet::new(level),
            crowd: Crowd::default(),
        }
    }

    /// Builds rapier's copy of the ground now.
    ///
    /// Otherwise it is built for the first ragdoll or hovering character, which in a large level
    /// takes longer than a frame.
    pub fn prepare(&mut self, level: &Level) {
        if !self.engine.has_ground() {
            self.engine.ensure_ground(level);
            // This builds the broad phase, which the first tick would otherwise have to do.
            self.engine.update_queries();
        }
    }

    /// Makes the next tick update rapier's copy of a solid that has been moved.
    ///
    /// Each tick does this by itself for the edits to one level. Call it after replacing that level
    /// with a clone in which the solid is somewhere else.
    pub fn follow_solid(&mut self, level: &Level, solid: impl Into<SolidKey>) {
        if level.solid(solid).is_some() {
            self.engine.invalidate_ground();
        }
    }

    /// Adds an actor that moves `character` with this controller.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn add_actor(
        &mut self,
        controller: ControllerKind,
        settings: Settings,
        character: Character,
    ) -> Result<ActorId, Invalid> {
        let actor = Actor::new(controller, settings, character)?;
        let id = ActorId(self.next_actor_id);
        self.next_actor_id += 1;
        self.actors.insert(id, actor);
        Ok(id)
    }

    /// Removes an actor, and returns its character.
    pub fn remove_actor(&mut self, id: ActorId) -> Option<Character> {
        let mut actor = self.actors.remove(&id)?;
        actor.remove_proxy(&mut self.engine);
        Some(actor.character)
    }

    /// Returns an actor, or `None` if it has been removed.
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(&id)
    }

    /// Returns the actor that `surface` belongs to, if any. It is the ground of one who stands on
    /// that actor.
    pub fn actor_of_surface(&self, surface: SurfaceId) -> Option<ActorId> {
        let id = ActorId(usize::try_from(Crowd::member_id(surface)?).ok()?);
        self.actors.contains_key(&id).then_some(id)
    }

    /// Returns the tag of the solid or the loose body that `surface` belongs to, if it has one.
    pub fn surface_tag<'a>(&'a self, level: &'a Level, surface: SurfaceId) -> Option<&'a str> {
        let tag = match self.body_of_surface(surface) {
            Some(body) => self.engine.loose_bodies.tag(body)?,
            None => &level.solid(surface)?.tag,
        };
        (!tag.is_empty()).then_some(tag)
    }

    /// Returns collision queries against the level's ground and loose bodies, as a camera needs.
    pub fn collision<'a>(&'a self, level: &'a Level) -> impl Collision + use<'a> {
        self.engine.collision(level)
    }

    /// Predicts where and when an actor will land if its input stays the same.
    ///
    /// The prediction uses ticks of `dt` seconds, and ignores loose bodies. It returns `None` if
    /// the actor is not in the air, or would not land within `max_seconds`.
    pub fn predict_landing(
        &self,
        level: &Level,
        id: ActorId,
        dt: f64,
        max_seconds: f32,
    ) -> Option<Landing> {
        let surroundings = level.surroundings(self.engine.time, dt);
        self.actor(id)?.predict_landing(&surroundings, max_seconds)
    }

    /// Runs the tick that begins at `time` and lasts `dt` seconds, with each actor's `input`.
    ///
    /// Once there is a rigid body, the tick is divided into substeps of at most 1/60 s. If the
    /// level has vehicles, call [`Self::step_vehicles`] first.
    pub fn step(&mut self, level: &Level, time: f64, dt: f64) {
        for actor in self.actors.values_mut() {
            actor.begin_events();
        }
        let is_valid = time.is_finite() && dt.is_finite() && dt > 0.0;
        if !is_valid {
            return;
        }
        self.engine.begin_tick(level, time);
        // A new proxy may build the ground, which changes the number of substeps.
        for actor in self.actors.values_mut() {
            actor.ride(&self.fleet, &level.surroundings(time, dt));
            actor.update_proxy(&mut self.engine, level);
        }
        let substeps = self.substep_count(dt);
        for substep in 0..substeps {
            let start = time + dt * f64::from(substep) / f64::from(substeps);
            self.substep(level, start, dt / f64::from(substeps), substeps);
        }
    }

    fn substep_count(&self, dt: f64) -> u32 {
        if !self.engine.has_ground() {
            return 1;
        }
        let needed = (dt / Hover::LONGEST_STEP - SUBSTEP_COUNT_EPSILON).ceil();
        needed.clamp(1.0, MAX_SUBSTEPS) as u32
    }

    /// Runs one of the `count` substeps of a tick.
    fn substep(&mut self, level: &Level, time: f64, dt: f64, count: u32) {
        self.engine.time = time;
        let surroundings = level.surroundings(time, dt);
        let members = self
            .actors
            .iter()
            .map(|(id, actor)| actor.member(id.0 as u64, &surroundings));
        self.crowd.begin(time, dt, members);
        let substep_of = |index: usize, id: &ActorId| Substep {
            level,
            crowd: &self.crowd,
            index,
            id: id.0 as u64,
            time,
            dt,
            count,
        };
        for (index, (id, actor)) in self.actors.iter_mut().enumerate() {
            actor.before_step(&mut self.engine, &substep_of(index, id));
        }
        self.engine.step(level, dt);
        for (index, (id, actor)) in self.actors.iter_mut().enumerate() {
            actor.after_step(&self.engine, &substep_of(index, id));
        }
        self.separate_actors(level);
        for actor in self.actors.values_mut() {
            actor.finish_step(&mut self.engine, level, dt);
        }
    }

    fn separate_actors(&mut self, level: &Level) {
        for (index, actor) in self.actors.values().enumerate() {
            self.crowd.set_character(index, &actor.character);
        }
        self.crowd.resolve(&self.engine.collision(level));
        for (index, actor) in self.actors.values_mut().enumerate() {
            if let Some(character) = self.crowd.character(index) {
                actor.character = *character;
            }
        }
    }
}

impl Index<ActorId> for Physics {
    type Output = Actor;

    fn index(&self, id: ActorId) -> &Actor {
        self.actor(id).expect("the actor has been removed")
    }
}

impl IndexMut<ActorId> for Physics {
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        self.actors
            .get_mut(&id)
            .expect("the actor has been removed")
    }
}
