//! Characters that are stepped in Bevy's fixed ticks and interpolated between them for drawing.

use anydown::motion::{
    Character, ControllerKind, Events, Input, Settings, Skater, Surroundings, Walker,
};
use anydown::{Invalid, Pose};
use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;

use crate::frame::Frames;
use crate::interpolate::interpolate_platforms;
use crate::world::{ExternalPhysics, is_time_passing};
use crate::{AnydownSystems, GravityWorld, ToBevy};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        FixedPostUpdate,
        (
            begin_tick.in_set(AnydownSystems::Gather),
            step_actors
                .run_if(not(resource_exists::<ExternalPhysics>))
                .in_set(AnydownSystems::Step),
            clear_presses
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
    settings: Settings,
    pub(crate) events: Events,
    /// The character's state before the last tick, or `None` until the first tick has placed it.
    previous: Option<Character>,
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
            settings: Settings::default(),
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

    /// Returns the events of the last tick, such as a jump or a landing.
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

    /// Runs one tick of the actor's kinematic controller.
    pub(crate) fn step(&mut self, surroundings: Surroundings<'_>) {
        let surroundings = surroundings.channel(self.channel.as_deref());
        let events = match self.controller {
            ControllerKind::Skater => Skater::new(self.settings)
                .map(|skater| skater.step(&mut self.character, &self.input, &surroundings)),
            _ => Walker::new(self.settings)
                .map(|walker| walker.step(&mut self.character, &self.input, &surroundings)),
        };
        self.events = events.unwrap_or_default();
    }
}

/// Places new actors, saves each actor's state for interpolation, and clears its events.
fn begin_tick(mut actors: Query<(Entity, &mut Actor)>, frames: Frames) {
    for (entity, mut actor) in &mut actors {
        if !actor.is_placed() {
            let start = frames
                .get(entity)
                .map_or(Pose::IDENTITY, |frame| frame.pose);
            let facing = start.rotation * anydown::glam::Vec3::NEG_Z;
            let velocity = actor.character.velocity;
            actor.character = Character::new(start.position, facing);
            actor.character.velocity = velocity;
        }
        actor.previous = Some(actor.character);
        actor.events = Events::default();
    }
}

/// Steps every actor against the built-in collision, in parallel.
fn step_actors(world: Res<GravityWorld>, mut actors: Query<&mut Actor>) {
    actors
        .par_iter_mut()
        .for_each(|mut actor| actor.step(world.surroundings()));
}

fn clear_presses(mut actors: Query<&mut Actor>) {
    for mut actor in &mut actors {
        actor.input = actor.input.continued();
    }
}

/// Writes the interpolated pose of each actor that passes the filter `F` to its `Transform`.
fn interpolate_actors<F: QueryFilter>(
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
