//! The physics backend of the shared movement tests: a Bevy app with the plugin and avian.

use std::time::Duration;

use anydown::field::SourceId;
use anydown::motion::{Character, ControllerKind, Event, Events, Input, TriggerId};
use anydown::{Field, Level};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::avian::{AvianPlugin, Colliders};
use bevy_anydown::*;

use crate::app::{TestApp, headless_with};
use crate::stage::Stage;

pub(crate) fn with_avian() -> App {
    headless_with((PhysicsPlugins::default(), AvianPlugin))
}

/// The character state that the next tick starts from.
#[derive(Resource)]
struct NextCharacter(Character);

fn overwrite_character(mut actor: Single<&mut Actor>, next: Res<NextCharacter>) {
    actor.character = next.0;
}

/// The parts of a field that a test may change between ticks.
#[derive(PartialEq)]
struct FieldState {
    ambient: anydown::glam::Vec3,
    sources: Vec<SourceState>,
}

#[derive(PartialEq)]
struct SourceState {
    id: SourceId,
    is_enabled: bool,
    strength: f32,
}

impl FieldState {
    fn new(field: &Field) -> Self {
        let sources = field.sources().map(|(id, source)| SourceState {
            id,
            is_enabled: source.enabled,
            strength: source.strength,
        });
        Self {
            ambient: field.ambient(),
            sources: sources.collect(),
        }
    }
}

pub(crate) struct Engine {
    pub(crate) app: App,
    pub(crate) actor: Entity,
    props: Vec<Entity>,
    sources: Vec<Entity>,
    triggers: Vec<Entity>,
    /// The state of the field when it was last copied into the app.
    synced_field: Option<FieldState>,
}

impl Engine {
    pub(crate) fn new(level: &Level, controller: ControllerKind, character: Character) -> Self {
        let mut app = with_avian();
        app.insert_resource(NextCharacter(character)).add_systems(
            FixedPostUpdate,
            overwrite_character
                .after(AnydownSystems::Gather)
                .before(PhysicsSystems::First),
        );
        let world = app.world_mut();
        world.spawn_batch(level.scene.solids.iter().cloned().map(Ground));
        world.spawn_batch(level.scene.areas.iter().cloned().map(GravityArea));
        world.spawn_batch(level.scene.waters.iter().cloned().map(WaterVolume));
        world.spawn_batch(level.scene.rails.iter().cloned().map(RailPath));
        let triggers = level.scene.triggers.iter().cloned().map(TriggerVolume);
        let triggers = world.spawn_batch(triggers).collect();
        world.resource_mut::<GravitySettings>().tiers = level.scene.tiers.clone();
        let mut props = Vec::new();
        for body in &level.scene.bodies {
            props.push(app.spawn((Prop(body.clone()), body.pose.to_bevy())));
        }
        Self {
            actor: app.spawn(Actor::new(controller)),
            app,
            props,
            triggers,
            sources: Vec::new(),
            synced_field: None,
        }
    }

    /// Respawns the app's sources from `field`, if the test has changed it.
    fn sync_field(&mut self, field: &Field) {
        let state = Some(FieldState::new(field));
        if state == self.synced_field {
            return;
        }
        self.synced_field = state;
        for entity in self.sources.drain(..) {
            self.app.world_mut().despawn(entity);
        }
        for (_, source) in field.sources() {
            self.sources
                .push(self.app.spawn(GravitySource(source.clone())));
        }
        self.app.set_ambient(field.ambient().to_bevy());
    }
}

/// Runs one tick of the stage's character through the app.
pub(crate) fn step(stage: &mut Stage, input: Input) -> Events {
    let engine = &mut stage.engine;
    engine.sync_field(&stage.level.field);

    let tick = Duration::from_secs_f64(stage.rate.recip());
    let world = engine.app.world_mut();
    world.resource_mut::<Time<Fixed>>().set_timestep(tick);
    *world.resource_mut() = TimeUpdateStrategy::ManualDuration(tick);
    world.resource_mut::<NextCharacter>().0 = stage.character;
    let mut actor = engine.app.get_mut::<Actor>(engine.actor);
    actor.input = input;
    actor.controller = stage.controller;
    actor.set_settings(stage.settings).unwrap();

    engine.app.update();
    let actor = engine.app.get::<Actor>(engine.actor);
    stage.character = actor.character;
    let mut events = Events::default();
    for mut event in actor.events().iter().copied() {
        // The tests know a trigger by its index in the scene.
        if let Event::Entered { trigger, .. } | Event::Exited { trigger, .. } = &mut event {
            let is_named = |entity: &Entity| entity.to_bits() == trigger.0;
            *trigger = TriggerId(engine.triggers.iter().position(is_named).unwrap() as u64);
        }
        events.extend([&event]);
    }
    events
}

/// Returns the anchor of the character's tether, if it has one.
pub(crate) fn anchor(stage: &mut Stage) -> Option<anydown::glam::Vec3> {
    let powers = stage.character.powers;
    let find = move |colliders: Colliders, world: Res<GravityWorld>| {
        powers.anchor(&colliders.at(world.time()), world.time())
    };
    stage.engine.app.world_mut().run_system_once(find).unwrap()
}

/// Returns each loose body's pose in the rotated world, in the scene's order.
pub(crate) fn body_poses(stage: &Stage) -> Vec<anydown::Pose> {
    let app = &stage.engine.app;
    let pose = |&prop| anydown::Pose::new(app.get::<Position>(prop).0, app.get::<Rotation>(prop).0);
    stage.engine.props.iter().map(pose).collect()
}
