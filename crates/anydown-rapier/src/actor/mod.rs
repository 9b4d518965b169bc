//! A character among rigid bodies.
//!
//! Each actor has a [proxy] that represents it in rapier. [`step`] has its part of each substep.

mod hover_body;
mod kinematic_capsule;
mod proxy;
mod step;

use anydown::Invalid;
use anydown::actor::{Authority, Controller};
use anydown::motion::{
    Character, ControllerKind, Event, Events, Input, Landing, MoveSet, Settings, Stance,
    Surroundings,
};

pub(crate) use self::step::Substep;

use self::proxy::Proxy;
use crate::ragdoll::Rig;

/// A character in a [`Physics`](crate::Physics), with its controller and its ragdoll.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Actor {
    /// The character's state. You may change it between ticks.
    pub character: Character,
    /// The input for the next tick. A press counts for one tick, and the rest applies until you
    /// change it.
    pub input: Input,
    /// The channel on which the actor samples gravity.
    pub channel: Option<String>,
    /// Which machine decides what the actor does.
    pub authority: Authority,
    /// The game's own moves.
    #[cfg_attr(feature = "snapshot", serde(skip))]
    pub moves: MoveSet,
    controller: Controller,
    #[cfg_attr(feature = "snapshot", serde(skip))]
    events: Events,
    /// A refusal to mount or dismount, which belongs to the events of the tick that follows.
    #[cfg_attr(feature = "snapshot", serde(skip))]
    pub(crate) seat_refusal: Option<Event>,
    /// The actor's bodies in rapier. There are none until its first tick.
    proxy: Option<Proxy>,
    /// Whether the proxy must be rebuilt, because the controller has changed.
    is_proxy_stale: bool,
    pub(crate) rig: Rig,
}

impl Actor {
    pub(crate) fn new(
        kind: ControllerKind,
        settings: Settings,
        character: Character,
    ) -> Result<Self, Invalid> {
        Ok(Self {
            character,
            input: Input::default(),
            channel: None,
            authority: Authority::Own,
            moves: MoveSet::default(),
            controller: Controller::new(kind, settings)?,
            events: Events::default(),
            seat_refusal: None,
            proxy: None,
            is_proxy_stale: false,
            rig: Rig::default(),
        })
    }

    /// Returns the kind of controller that moves the actor.
    pub fn controller(&self) -> ControllerKind {
        self.controller.kind()
    }

    /// Returns the controller's settings.
    pub fn settings(&self) -> &Settings {
        self.controller.settings()
    }

    /// Changes the controller or its settings. The character keeps its position, velocity and
    /// power.
    ///
    /// # Errors
    /// Returns an error, and leaves the actor unchanged, if a setting is invalid.
    pub fn set_controller(
        &mut self,
        kind: ControllerKind,
        settings: Settings,
    ) -> Result<(), Invalid> {
        self.controller = Controller::new(kind, settings)?;
        // A ragdoll is kept until the character gets up, which replaces it anyway.
        self.is_proxy_stale = !self.is_knocked_down();
        Ok(())
    }

    /// Returns the events of the last tick.
    pub fn events(&self) -> &Events {
        &self.events
    }

    pub(crate) fn begin_events(&mut self) {
        self.events = Events::default();
        self.events.extend(&self.seat_refusal.take());
    }

    pub(crate) fn predict_landing(
        &self,
        surroundings: &Surroundings<'_>,
        max_seconds: f32,
    ) -> Option<Landing> {
        let surroundings = surroundings
            .channel(self.channel.as_deref())
            .moves(&self.moves);
        self.controller
            .predict_landing(&self.character, &self.input, &surroundings, max_seconds)
    }

    fn is_knocked_down(&self) -> bool {
        self.character.stance == Stance::Ragdoll
    }
}
