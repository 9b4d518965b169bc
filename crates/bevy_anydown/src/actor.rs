//! Characters that are stepped in Bevy's fixed ticks and interpolated between them for drawing.

mod events;
pub(crate) mod step;

use anydown::actor::{Authority, Controller};
use anydown::motion::{Character, ControllerKind, Events, Input, MoveSet, Settings};
use anydown::{Invalid, Pose, Warp};
use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;

pub use self::events::ActorEvent;
use crate::frame::Frames;
use crate::interpolate::interpolate_platforms;
use crate::world::{ExternalPhysics, is_time_passing};
use crate::{AnydownSystems, ToBevy};

/// The part of [`AnydownSystems::Step`] in which each actor moves by itself. The collisions between
/// actors are resolved after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MoveActors;

pub(crate) fn plugin(app: &mut App) {
    let step = (
        step::begin_crowd
            .run_if(not(resource_exists::<ExternalPhysics>))
            .before(MoveActors),
        step::resolve_crowd.after(MoveActors),
    );
    app.init_resource::<step::ActorCrowd>()
        .add_message::<ActorEvent>()
        .configure_sets(FixedPostUpdate, MoveActors.in_set(AnydownSystems::Step))
        .add_systems(
            FixedPostUpdate,
            (
                (place_new_actors, begin_tick)
                    .chain()
                    .in_set(AnydownSystems::Gather),
                step.run_if(is_time_passing).in_set(AnydownSystems::Step),
                step::run_controllers
                    .run_if(is_time_passing)
                    .in_set(MoveActors),
                (clear_presses, events::publish)
                    .run_if(is_time_passing)
                    .in_set(AnydownSystems::Finish),
            ),
        )
        .add_systems(
            RunFixedMainLoop,
            interpolate_actors::<()>.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        // An actor with a parent is placed again, once that parent is where it will be drawn.
        .add_systems(
            PostUpdate,
            interpolate_actors::<With<ChildOf>>
                .after(interpolate_platforms)
                .before(TransformSystems::Propagate),
        );
}

/// A character with its controller and its input.
///
/// An actor starts with its feet at its entity's `Transform`, and writes that `Transform` from then
/// on. It moves in world space, so a parent only decides where it starts.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct Actor {
    /// The character's state. Change it to teleport or shove the actor, and copy it to save or send
    /// a snapshot of a tick.
    pub character: Character,
    /// The input for the next tick. Button presses are cleared after one tick; the rest persists.
    pub input: Input,
    /// The controller that moves the actor. Without avian, `Hover` falls back to `Walker`.
    pub controller: ControllerKind,
    /// The channel on which the actor samples gravity.
    pub channel: Option<String>,
    /// Which machine decides what the actor does. One that is only shown runs no controller.
    pub authority: Authority,
    settings: Settings,
    pub(crate) driver: Driver,
    pub(crate) events: Events,
    /// The character's state before the last tick, or `None` until the first tick has placed it.
    previous: Option<Character>,
}

/// What moves an actor's character in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "avian"),
    expect(dead_code, reason = "only avian has rigid bodies")
)]
pub(crate) enum Driver {
    /// Its kinematic controller.
    Controller,
    /// The dynamic body of its hover controller.
    Hull,
    /// Its ragdoll.
    Ragdoll,
}

impl Default for Actor {
    fn default() -> Self {
        Self::new(ControllerKind::Walker)
    }
}

impl Actor {
    /// Creates an actor with the default settings.
    pub fn new(controller: ControllerKind) -> Self {
        Self {
            character: Character::new(Vec3::ZERO, Vec3::NEG_Z),
            input: Input::default(),
            controller,
            channel: None,
            authority: Authority::default(),
            settings: Settings::default(),
            driver: Driver::Controller,
            events: Events::default(),
            previous: None,
        }
    }

    /// Returns the settings of the actor's controller.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings of the actor's controller.
    ///
    /// # Errors
    /// Fails if a setting is invalid. The actor then keeps its old settings.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Invalid> {
        settings.check()?;
        self.settings = settings;
        Ok(())
    }

    /// Returns the events of the last tick, such as a jump or a landing. A frame may have several
    /// ticks, so outside the fixed schedules read [`ActorEvent`]s instead.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Returns whether the actor's first tick has placed it in the world.
    pub(crate) fn is_placed(&self) -> bool {
        self.previous.is_some()
    }

    /// Returns the character's state `fraction` of the way through the last tick, or `None` before
    /// its first tick.
    pub(crate) fn interpolated(&self, fraction: f32) -> Option<Character> {
        let previous = self.previous.as_ref()?;
        let mut character = previous.toward(&self.character, fraction);
        character.position = previous.position.lerp(self.character.position, fraction);
        Some(character)
    }

    /// Returns the actor's kind of controller, with its settings.
    pub(crate) fn current_controller(&self) -> Controller {
        Controller::new(self.controller, self.settings).unwrap_or_default()
    }

    /// Takes the actor along if it is aboard, after a tick of `dt` seconds. Returns whether it is.
    pub(crate) fn warp(&mut self, warp: &Warp<'_>, moves: Option<&MoveSet>, dt: f32) -> bool {
        let warp = warp.channel(self.channel.as_deref()).moves(moves);
        if !warp.carry_character(&mut self.character, &self.settings) {
            return false;
        }
        let transfer = warp.transfer();
        self.input.transfer(transfer);
        if let Some(previous) = &mut self.previous {
            previous.transfer(&transfer.earlier(dt));
        }
        true
    }

    /// Replaces the character with an earlier state, with nothing to interpolate from.
    pub(crate) fn rewind(&mut self, character: Character) {
        self.character = character;
        self.previous = Some(character);
        self.events = Events::default();
    }
}

/// Puts each new actor's character at its entity's transform.
pub(crate) fn place_new_actors(mut actors: Query<(Entity, &mut Actor)>, frames: Frames) {
    for (entity, mut actor) in &mut actors {
        if actor.is_placed() {
            continue;
        }
        let start = frames
            .get(entity)
            .map_or(Pose::IDENTITY, |frame| frame.pose);
        let facing = start.rotation * anydown::glam::Vec3::NEG_Z;
        let mut character = Character::new(start.position, facing);
        character.velocity = actor.character.velocity;
        character.ignores = actor.character.ignores;
        actor.rewind(character);
    }
}

/// Saves each actor's state for interpolation, and clears its events.
pub(crate) fn begin_tick(mut actors: Query<&mut Actor>) {
    for mut actor in &mut actors {
        actor.previous = Some(actor.character);
        actor.events = Events::default();
    }
}

fn clear_presses(mut actors: Query<&mut Actor>) {
    for mut actor in &mut actors {
        actor.input = actor.input.continued();
    }
}

/// Writes the interpolated pose of each actor that passes the filter `F` to its `Transform`.
pub(crate) fn interpolate_actors<F: QueryFilter>(
    fixed_time: Res<Time<Fixed>>,
    actors: Query<(Entity, &Actor, Option<&ChildOf>), F>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (entity, actor, child_of) in &actors {
        let Some(character) = actor.interpolated(fixed_time.overstep_fraction()) else {
            continue;
        };
        let mut interpolated = Pose::new(character.position, character.rotation()).to_bevy();
        if let Some(child_of) = child_of
            && let Ok(parent) = transforms.p0().compute_global_transform(child_of.parent())
        {
            interpolated = GlobalTransform::from(interpolated).reparented_to(&parent);
        }
        if let Ok(mut transform) = transforms.p1().get_mut(entity)
            && interpolated.is_finite()
        {
            *transform = interpolated.with_scale(transform.scale);
        }
    }
}
