//! Actors: characters with their controllers, among one another and among rigid bodies.
//!
//! This is the layer that the rapier crate, the Bevy plugin and the C library share. It names no
//! physics engine.
//!
//! | item | does |
//! | --- | --- |
//! | [`Controller`] | runs a walker, a skater, a hover character or a flyer |
//! | [`Actor`] | holds a character with its controller, its input and its events |
//! | [`Crowd`] | makes characters block, push and ride one another |
//! | [`BodyContacts`], [`HullDrive`] | exchange momentum with the [`LooseBodies`] of a physics engine |
//!
//! ```
//! use anydown::actor::{Actor, Controller, Crowd};
//! use anydown::collision::World;
//! use anydown::glam::Vec3;
//! use anydown::motion::{Character, Input, Surroundings};
//! use anydown::{Shape, Solid};
//!
//! let gravity = Vec3::new(0.0, -10.0, 0.0);
//! let floor = World::new(&[Solid::new(Shape::Plane)])?;
//! let mut actors = [-2.0, 2.0].map(|x| {
//!     let mut actor = Actor::new(Controller::default(), Character::new([x, 0.0, 0.0], [-x, 0.0, 0.0]));
//!     actor.input = Input::default().moving([0.0, 1.0]);
//!     actor
//! });
//! let mut crowd = Crowd::default();
//! for tick in 0..120 {
//!     let surroundings = Surroundings::new(&gravity, &floor, f64::from(tick) / 60.0, 1.0 / 60.0);
//!     crowd.step(&mut actors, &surroundings);
//! }
//! assert!((actors[0].character.position.x + 0.3).abs() < 0.01, "they meet in the middle");
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod bodies;
mod controller;
mod crowd;

use serde::{Deserialize, Serialize};

pub use bodies::{
    BodyContacts, HullDrive, LooseBodies, LooseBody, apply_reaction, beyond_rounding, proxy_capsule,
};
pub use controller::Controller;
pub use crowd::{Crowd, CrowdCollision, Member, Role};

use crate::motion::{Character, Events, Input, MoveSet, Surroundings};
use crate::space::Pose;

/// Which machine decides what an actor does. Only a networked game needs any but the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Authority {
    /// This machine runs the actor's controller and its ragdoll.
    #[default]
    Own,
    /// Another machine has authority, and this one runs the controller for client-side prediction.
    /// The actor never has a ragdoll, so setting its character restores its whole state.
    Predicted,
    /// Another machine has authority, and this one simulates only the ragdoll's limbs. Set the
    /// character before each tick. It is an obstacle that other characters cannot push. While it is
    /// knocked down, its pelvis follows this pose, or falls freely if there is none.
    Shown(Option<Pose>),
}

impl Authority {
    /// Returns whether the actor is only shown, so that no controller runs for it.
    pub fn is_shown(self) -> bool {
        matches!(self, Self::Shown(_))
    }
}

/// A character with its controller and its input, for a game with no physics engine.
///
/// Step one alone with [`Self::step`], or several with [`Crowd::step`]. A clone is a saved state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// The character's state. You may change it between ticks.
    pub character: Character,
    /// The controller that moves the character. You may change it between ticks.
    pub controller: Controller,
    /// The input for the next tick. A press counts for one tick, and the rest applies until you
    /// change it.
    pub input: Input,
    /// The channel on which the actor samples gravity.
    pub channel: Option<String>,
    /// Which machine decides what the actor does.
    pub authority: Authority,
    /// The game's own moves. If there are none, those of the surroundings apply.
    pub moves: MoveSet,
    events: Events,
}

impl Actor {
    /// Creates an actor with no input.
    pub fn new(controller: Controller, character: Character) -> Self {
        Self {
            character,
            controller,
            input: Input::default(),
            channel: None,
            authority: Authority::Own,
            moves: MoveSet::default(),
            events: Events::default(),
        }
    }

    /// Returns the events of the last tick.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Runs one tick, in which the actor meets no other character.
    pub fn step(&mut self, surroundings: &Surroundings<'_>) {
        self.events = if self.authority.is_shown() {
            Events::default()
        } else {
            let channel = self.channel.as_deref().or(surroundings.channel);
            let mut surroundings = surroundings.channel(channel);
            if !self.moves.is_empty() {
                surroundings.moves = Some(&self.moves);
            }
            self.controller
                .step(&mut self.character, &self.input, &surroundings)
        };
        self.input = self.input.continued();
    }
}
