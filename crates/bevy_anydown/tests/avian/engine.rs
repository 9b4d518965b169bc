//! The physics backend of the shared movement tests: a Bevy app with the plugin and avian.

use std::time::Duration;

use anydown::actor::{Actor as PlainActor, Crowd};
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

/// Whether a character with no skeleton of its own becomes a jointed ragdoll.
pub(crate) const HAS_JOINTED_RAGDOLLS: bool = false;

pub(crate) fn with_avian() -> App {
    headless_with((PhysicsPlugins::default(), AvianPlugin))
}

/// The state that an actor's next tick starts from.
#[derive(Component)]
struct NextCharacter(Character);

fn overwrite_characters(mut actors: Query<(&mut Actor, &NextCharacter)>) {
    for (mut actor, next) in &mut actors {
        actor.character = next.0;
    }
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
        app.add_systems(
            FixedPostUpdate,
            overwrite_characters
                .after(AnydownSystems::Gather)
                .before(PhysicsSystems::First),
        );
        let world = app.world_mut();
        world.spawn_batch(level.scene.solids.iter().cloned().map(Ground));
        world.spawn_batch(level.scene.areas.iter().cloned().map(GravityArea));
        world.spawn_batch(level.scene.waters.iter().cloned().map(WaterVolume));
        world.spawn_batch(level.scene.rails.iter().cloned().map(RailPath));
        world.spawn_batch(level.scene.pads.iter().cloned().map(LaunchPad));
        // Triggers that are met at once are reported in the order of their ids.
        let mut triggers = Vec::from_iter(
            level
                .scene
                .triggers
                .iter()
                .map(|_| world.spawn_empty().id()),
        );
        triggers.sort_by_key(|entity| entity.to_bits());
        for (&entity, trigger) in triggers.iter().zip(&level.scene.triggers) {
            world
                .entity_mut(entity)
                .insert(TriggerVolume(trigger.clone()));
        }
        let mut settings = world.resource_mut::<GravitySettings>();
        settings.tiers = level.scene.tiers.clone();
        settings.plane_lock = level.scene.plane_lock.map(|normal| normal.to_bevy());
        let mut props = Vec::new();
        for body in &level.scene.bodies {
            props.push(app.spawn((Prop(body.clone()), body.pose.to_bevy())));
        }
        Self {
            actor: app.spawn((Actor::new(controller), NextCharacter(character))),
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

fn set_tick_length(app: &mut App, seconds: f64) {
    let tick = Duration::from_secs_f64(seconds);
    let world = app.world_mut();
    world.resource_mut::<Time<Fixed>>().set_timestep(tick);
    *world.resource_mut() = TimeUpdateStrategy::ManualDuration(tick);
}

/// Runs one tick of the stage's character through the app.
pub(crate) fn step(stage: &mut Stage, input: Input) -> Events {
    let engine = &mut stage.engine;
    engine.sync_field(&stage.level.field);

    set_tick_length(&mut engine.app, stage.rate.recip());
    engine.app.get_mut::<NextCharacter>(engine.actor).0 = stage.character;
    let mut actor = engine.app.get_mut::<Actor>(engine.actor);
    actor.character = stage.character;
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

/// Runs several actors in one app. The test owns their states between ticks.
pub(crate) struct Troupe {
    engine: Engine,
    entities: Vec<Entity>,
}

impl Troupe {
    pub(crate) fn new(level: &Level) -> Self {
        let unused = Character::new(Vec3::ZERO, Vec3::NEG_Z);
        let mut engine = Engine::new(level, ControllerKind::Walker, unused);
        engine.app.world_mut().despawn(engine.actor);
        Self {
            engine,
            entities: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, actor: &PlainActor) {
        let mut copy = Actor::new(actor.controller.kind());
        copy.set_settings(*actor.controller.settings()).unwrap();
        let entity = self
            .engine
            .app
            .spawn((copy, NextCharacter(actor.character)));
        self.entities.push(entity);
    }

    /// The tests know a carrier by its index, and the app by its entity. This converts between them.
    pub(crate) fn step(&mut self, level: &Level, actors: &mut [PlainActor], _time: f64, dt: f64) {
        self.engine.sync_field(&level.field);
        let app = &mut self.engine.app;
        set_tick_length(app, dt);
        for (actor, &entity) in actors.iter().zip(&self.entities) {
            let mut character = actor.character;
            if let Some(ground) = &mut character.ground
                && let Some(index) = Crowd::member_id(ground.surface)
            {
                ground.surface = Crowd::surface(entity_surface(self.entities[index as usize]).0);
            }
            app.get_mut::<NextCharacter>(entity).0 = character;
            let mut copy = app.get_mut::<Actor>(entity);
            copy.character = character;
            copy.input = actor.input;
            copy.authority = actor.authority;
            copy.channel.clone_from(&actor.channel);
        }
        app.update();
        for (actor, &entity) in actors.iter_mut().zip(&self.entities) {
            actor.character = app.get::<Actor>(entity).character;
            actor.input = app.get::<Actor>(entity).input;
            if let Some(ground) = &mut actor.character.ground
                && let Some(carrier) = app.gravity_world().surface_entity(ground.surface)
                && let Some(index) = self.entities.iter().position(|&other| other == carrier)
            {
                ground.surface = Crowd::surface(index as u64);
            }
        }
    }
}

/// Returns whether the tests run at this tick rate, in Hz. Ticking a whole app is slow, so the high
/// rates need `ANYDOWN_ALL_TURNS`.
pub(crate) fn is_tested_at(rate: &f64) -> bool {
    *rate <= 60.0 || std::env::var_os("ANYDOWN_ALL_TURNS").is_some()
}
