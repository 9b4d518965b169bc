//! Characters, stepped in Bevy's fixed ticks and drawn between them.

use anydown::motion::{
    Character, ControllerKind, Events, Input, Settings, Skater, Surroundings, Walker,
};
use anydown::{Invalid, Pose};
use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;

use crate::frame::Frames;
use crate::interpolate::interpolate;
use crate::world::time_passes;
use crate::{AnydownSystems, GravityWorld, ToBevy};

pub(crate) fn plugin(app: &mut App) {
    let step = step
        .run_if(not(resource_exists::<OtherCollision>))
        .in_set(AnydownSystems::Step);
    app.add_systems(
        FixedPostUpdate,
        (
            begin.in_set(AnydownSystems::Gather),
            step,
            finish.run_if(time_passes).in_set(AnydownSystems::Finish),
        ),
    )
    .add_systems(
        RunFixedMainLoop,
        show::<()>.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
    )
    // By now a parent has moved to where it will be drawn.
    .add_systems(
        PostUpdate,
        show::<With<ChildOf>>
            .after(interpolate)
            .before(TransformSystems::Propagate),
    );
}

/// A physics engine steps actors and cameras against its own colliders.
#[derive(Resource)]
pub(crate) struct OtherCollision;

/// A character, which begins with its feet at its entity's `Transform`, and then sets that.
/// It moves in the world, so a parent decides only where it begins.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct Actor {
    /// Its state. Change it to teleport or shove it, and copy it to save or send a tick.
    pub character: Character,
    /// For the next tick. Presses count once, and the rest holds.
    pub input: Input,
    /// What moves it. Without avian, one that would hover walks.
    pub controller: ControllerKind,
    /// The channel on which it asks for gravity.
    pub channel: Option<String>,
    settings: Settings,
    pub(crate) events: Events,
    /// As it was before the last tick; none until it has been placed.
    before: Option<Character>,
}

impl Default for Actor {
    fn default() -> Self {
        Self::new(ControllerKind::Walker)
    }
}

impl Actor {
    /// With default settings.
    pub fn new(controller: ControllerKind) -> Self {
        let (character, (input, channel, settings, events, before)) =
            (Character::new(Vec3::ZERO, Vec3::NEG_Z), Default::default());
        Self {
            character,
            input,
            controller,
            channel,
            settings,
            events,
            before,
        }
    }

    /// Its tuning.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes that.
    ///
    /// # Errors
    /// If a setting has no meaning. It is then unchanged.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Invalid> {
        settings.check().map(|()| self.settings = settings)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// As it is this `part` of the way through the last tick; none before its first.
    pub(crate) fn shown(&self, part: f32) -> Option<Character> {
        let before = self.before.as_ref()?;
        let mut character = before.toward(&self.character, part);
        character.position = before.position.lerp(self.character.position, part);
        Some(character)
    }

    pub(crate) fn step(&mut self, around: Surroundings<'_>) {
        let Self {
            character,
            input,
            settings,
            controller,
            channel,
            ..
        } = self;
        let around = around.channel(channel.as_deref());
        let events = match controller {
            ControllerKind::Skater => {
                Skater::new(*settings).map(|skater| skater.step(character, input, &around))
            }
            _ => Walker::new(*settings).map(|walker| walker.step(character, input, &around)),
        };
        self.events = events.unwrap_or_default();
    }
}

pub(crate) fn begin(mut actors: Query<(Entity, &mut Actor)>, frames: Frames) {
    for (entity, mut actor) in &mut actors {
        if actor.before.is_none() {
            let start = frames.of(entity).map_or(Pose::IDENTITY, |frame| frame.pose);
            let velocity = actor.character.velocity;
            actor.character =
                Character::new(start.position, start.rotation * anydown::glam::Vec3::NEG_Z);
            actor.character.velocity = velocity;
        }
        actor.before = Some(actor.character);
        actor.events = Events::default();
    }
}

fn step(world: Res<GravityWorld>, mut actors: Query<&mut Actor>) {
    actors
        .par_iter_mut()
        .for_each(|mut actor| actor.step(world.surroundings()));
}

fn finish(mut actors: Query<&mut Actor>) {
    actors
        .iter_mut()
        .for_each(|mut actor| actor.input = actor.input.continued());
}

/// Puts the `Transform` of each actor that passes `F` where the actor is between ticks.
fn show<F: QueryFilter>(
    fixed: Res<Time<Fixed>>,
    actors: Query<(Entity, &Actor, Option<&ChildOf>), F>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (entity, actor, child_of) in &actors {
        let Some(character) = actor.shown(fixed.overstep_fraction()) else {
            continue;
        };
        let mut shown = Pose::new(character.position, character.rotation()).to_bevy();
        if let Some(parent) =
            child_of.and_then(|of| transforms.p0().compute_global_transform(of.parent()).ok())
        {
            shown = GlobalTransform::from(shown).reparented_to(&parent);
        }
        if let Ok(mut transform) = transforms.p1().get_mut(entity)
            && shown.is_finite()
        {
            *transform = shown.with_scale(transform.scale);
        }
    }
}
