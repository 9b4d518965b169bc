//! The stage, played by the plugin and avian.

use std::time::Duration;

use anydown::Level;
use anydown::motion::{Character, ControllerKind, Events, Input};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::avian::{AvianPlugin, Colliders};
use bevy_anydown::*;

use crate::stage::Stage;

pub(crate) fn with_avian() -> App {
    crate::app::headless(|app| _ = app.add_plugins((PhysicsPlugins::default(), AvianPlugin)))
}

/// The character that the next tick is to begin with.
#[derive(Resource)]
struct Next(Character);

pub(crate) struct Engine {
    app: App,
    actor: Entity,
    props: Vec<Entity>,
    sources: Vec<Entity>,
    /// What the app was last told of the field.
    told: String,
}

impl Engine {
    pub(crate) fn new(level: &Level, controller: ControllerKind, character: Character) -> Self {
        let mut app = with_avian();
        let put = |mut actor: Single<&mut Actor>, next: Res<Next>| actor.character = next.0;
        app.insert_resource(Next(character)).add_systems(
            FixedPostUpdate,
            put.after(AnydownSystems::Gather)
                .before(PhysicsSystems::First),
        );
        let world = app.world_mut();
        world.spawn_batch(level.scene.solids.iter().cloned().map(Ground));
        world.spawn_batch(level.scene.areas.iter().cloned().map(GravityArea));
        let props = level
            .scene
            .bodies
            .iter()
            .map(|body| world.spawn((Prop(body.clone()), body.pose.to_bevy())).id());
        let props = props.collect();
        world.resource_mut::<GravitySettings>().tiers = level.scene.tiers.clone();
        Self {
            actor: world.spawn(Actor::new(controller)).id(),
            app,
            props,
            sources: Vec::new(),
            told: String::new(),
        }
    }
}

pub(crate) fn step(stage: &mut Stage, input: Input) -> Events {
    let (
        Engine {
            app,
            actor,
            sources,
            told,
            ..
        },
        field,
        tick,
    ) = (
        &mut stage.engine,
        &stage.level.field,
        Duration::from_secs_f64(stage.rate.recip()),
    );
    let (world, now) = (
        app.world_mut(),
        format!(
            "{:?}",
            (
                field.ambient(),
                Vec::from_iter(field.sources().map(|(id, source)| (
                    id,
                    source.enabled,
                    source.strength
                )))
            )
        ),
    );
    if std::mem::replace(told, now) != *told {
        sources.drain(..).for_each(|old| _ = world.despawn(old));
        sources.extend(
            field
                .sources()
                .map(|(_, source)| world.spawn(GravitySource(source.clone())).id()),
        );
        world.resource_mut::<GravitySettings>().ambient = field.ambient().to_bevy();
    }
    world.resource_mut::<Time<Fixed>>().set_timestep(tick);
    *world.resource_mut() = TimeUpdateStrategy::ManualDuration(tick);
    world.resource_mut::<Next>().0 = stage.character;
    let mut own = world.get_mut::<Actor>(*actor).unwrap();
    (own.input, own.controller) = (input, stage.controller);
    own.set_settings(stage.settings).unwrap();
    app.update();
    let own = app.world().get::<Actor>(*actor).unwrap();
    stage.character = own.character;
    own.events().clone()
}

pub(crate) fn anchor(stage: &mut Stage) -> Option<anydown::glam::Vec3> {
    let powers = stage.character.powers;
    let find = move |colliders: Colliders| powers.anchor(&colliders.at(0.0), 0.0);
    stage.engine.app.world_mut().run_system_once(find).unwrap()
}

/// Each loose body's pose in the turned world, in the scene's order.
pub(crate) fn body_poses(stage: &Stage) -> Vec<anydown::Pose> {
    let world = stage.engine.app.world();
    let pose = |&prop| {
        anydown::Pose::new(
            world.get::<Position>(prop).unwrap().0,
            world.get::<Rotation>(prop).unwrap().0,
        )
    };
    stage.engine.props.iter().map(pose).collect()
}
