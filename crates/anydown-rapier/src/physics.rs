use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use anydown::collision::{Collision, SurfaceId};
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Hover, Landing, Settings, Surroundings};
use anydown::space::Moving;
use anydown::{Invalid, Level};
use serde::{Deserialize, Serialize};

use crate::actor::Actor;
use crate::convert::{moving, to_rapier};
use crate::engine::Engine;

/// No tick is cut into more steps than this.
const MAX_STEPS: f64 = 64.0;

/// Names an actor of one [`Physics`]. It is not reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId(usize);

/// Everything that moves freely in a level: its loose bodies, and characters among them.
///
/// A clone is a saved state: stepped with the same inputs, it gives the same bits. Always pass the
/// level that it was made from. The level's field may change between ticks. If a solid is
/// placed anew, call [`Self::follow_solid`].
/// Indexing it with the id of an actor that is gone panics; [`Self::actor`] does not.
#[derive(Clone)]
pub struct Physics {
    engine: Engine,
    actors: BTreeMap<ActorId, Actor>,
    actors_added: usize,
}

impl std::fmt::Debug for Physics {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Physics")
            .field("actors", &self.actors)
            .finish_non_exhaustive()
    }
}

impl Physics {
    /// The level's loose bodies, where its scene puts them, and no actors.
    pub fn new(level: &Level) -> Self {
        Self {
            engine: Engine::new(level),
            actors: BTreeMap::new(),
            actors_added: 0,
        }
    }

    /// Makes rapier's copy of the ground now. Otherwise the first ragdoll or hover body does, which
    /// in a large level takes longer than a frame.
    pub fn prepare(&mut self, level: &Level) {
        if !self.engine.has_ground {
            self.engine.lay_ground(level);
            // Otherwise the first tick would sort every collider.
            self.engine.world.detect_collisions(&(), &());
        }
    }

    /// Catches up with a solid that [`Level::place_solid`] has moved.
    pub fn follow_solid(&mut self, level: &Level, solid: usize) {
        if let Some(moved) = level.scene.solids.get(solid) {
            self.engine.place_solid(solid, &moved.placement);
        }
    }

    /// Adds a character.
    ///
    /// # Errors
    /// If a setting has no meaning.
    pub fn add_actor(
        &mut self,
        controller: ControllerKind,
        settings: Settings,
        character: Character,
    ) -> Result<ActorId, Invalid> {
        let id = ActorId(self.actors_added);
        self.actors
            .insert(id, Actor::new(controller, settings, character)?);
        self.actors_added += 1;
        Ok(id)
    }

    /// Takes an actor away, and returns its character.
    pub fn remove_actor(&mut self, id: ActorId) -> Option<Character> {
        let mut actor = self.actors.remove(&id)?;
        actor.leave(&mut self.engine);
        Some(actor.character)
    }

    /// The actor, unless it has been removed.
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(&id)
    }

    /// Each loose body, in the scene's order.
    pub fn bodies(&self) -> impl Iterator<Item = Moving> {
        self.engine
            .loose
            .iter()
            .map(|&body| moving(&self.engine.world.bodies[body]))
    }

    /// Whether the loose body with this index in the scene is asleep.
    pub fn is_asleep(&self, body: usize) -> bool {
        self.engine
            .loose
            .get(body)
            .is_some_and(|&body| self.engine.world.bodies[body].is_sleeping())
    }

    /// Puts the loose body with this index in this state, as another machine says that it is.
    pub fn set_body(&mut self, body: usize, state: &Moving, is_asleep: bool) {
        let usable = (state.pose.position + state.velocity + state.spin).is_finite()
            && state.pose.rotation.is_normalized();
        let Some(&handle) = self.engine.loose.get(body).filter(|_| usable) else {
            return;
        };
        let body = &mut self.engine.world.bodies[handle];
        body.set_position(to_rapier(&state.pose), true);
        let center = state.pose.to_world(body.local_center_of_mass());
        body.set_linvel(state.velocity_at(center), true);
        body.set_angvel(state.spin, true);
        if is_asleep {
            body.sleep();
        }
        self.engine.is_stale = true;
    }

    /// The index in the scene of the loose body that this surface belongs to, if it is one's.
    pub fn body_at(&self, surface: SurfaceId) -> Option<usize> {
        let handle = self.engine.loose_collision()?.body_of(surface)?;
        self.engine.loose.iter().position(|&body| body == handle)
    }

    /// Strikes the loose body with this index, at its centre of mass, with these newton seconds.
    pub fn push_body(&mut self, body: usize, impulse: impl Into<[f32; 3]>) {
        let impulse = Vec3::from_array(impulse.into());
        if let Some(&body) = self.engine.loose.get(body).filter(|_| impulse.is_finite()) {
            self.engine.world.bodies[body].apply_impulse(impulse, true);
        }
    }

    /// The level's ground and its loose bodies: what to give a camera.
    pub fn collision<'a>(&'a self, level: &'a Level) -> impl Collision + use<'a> {
        self.engine.collision(level)
    }

    /// Where and when an actor will land if its input goes on as it is, in ticks of `dt` seconds.
    /// None if it is not in the air, or would not land within `seconds`. Loose bodies are left out.
    pub fn predict_landing(
        &self,
        level: &Level,
        id: ActorId,
        dt: f64,
        seconds: f32,
    ) -> Option<Landing> {
        self.actor(id)?
            .predict_landing(&level.surroundings(self.engine.now, dt), seconds)
    }

    /// Runs the tick that begins at `time` and lasts `dt` seconds, with each actor's `input`.
    /// Once there is a rigid body, it is taken in steps of at most a sixtieth of a second.
    pub fn step(&mut self, level: &Level, time: f64, dt: f64) {
        let Self { engine, actors, .. } = self;
        actors.values_mut().for_each(Actor::forget_events);
        if !(time.is_finite() && dt.is_finite() && dt > 0.0) {
            return;
        }
        engine.skip_to(time);
        actors
            .values_mut()
            .for_each(|actor| actor.change_stand_in(engine, level));
        let steps = (dt / Hover::LONGEST_STEP - 1e-6)
            .ceil()
            .clamp(1.0, if engine.has_ground { MAX_STEPS } else { 1.0 });
        for step in 0..steps as u32 {
            let (start, each) = (time + dt * f64::from(step) / steps, dt / steps);
            engine.now = start;
            actors
                .values_mut()
                .for_each(|actor| actor.before_step(engine, level, each));
            engine.step(level, each);
            let collision = engine.collision(level);
            let around = Surroundings::new(&level.field, &collision, start, each);
            actors
                .values_mut()
                .for_each(|actor| actor.after_step(engine, &around));
            actors
                .values_mut()
                .for_each(|actor| actor.settle(engine, level, each));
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
