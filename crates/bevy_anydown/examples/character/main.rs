//! A skinned character runs round a planet, shifts its gravity toward another, lands badly, tumbles
//! as a ragdoll, gets up, and does it all again.
//!
//! `cargo run -p bevy_anydown --features avian --example character [-- MODEL.glb]`
//!
//! The model is any skinned glTF, and by default a robot that is built in code. Its clips are chosen
//! by name. A model with none is animated procedurally.

mod arguments;
mod clips;
mod director;
mod gait;
mod model;
mod planets;
mod reflection;
mod robot;
mod screenshots;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_anydown::animation::{ActorAnimator, Rig};
use bevy_anydown::avian::AvianPlugin;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::{Actor, AnydownPlugin, FollowCamera};

use self::arguments::Arguments;

/// The camera's distance from the character, in metres.
const CAMERA_DISTANCE: f32 = 4.4;
/// How far the view is lowered from the eyes, so that the whole body is central, in metres.
const CAMERA_DROP: f32 = 0.65;
/// How long the character stays down, in seconds.
const RAGDOLL_TIME: f32 = 2.5;

fn main() -> AppExit {
    let arguments = match Arguments::parse() {
        Ok(arguments) => arguments,
        Err(message) => return fail(&message),
    };
    let plugins = DefaultPlugins
        .set(model::asset_plugin(&arguments))
        .set(screenshots::window_plugin(&arguments))
        .set(RenderPlugin {
            synchronous_pipeline_compilation: !arguments.screenshot_times.is_empty(),
            ..default()
        });
    App::new()
        .insert_resource(arguments)
        .add_plugins((
            plugins,
            PhysicsPlugins::default(),
            AnydownPlugin,
            AvianPlugin,
        ))
        .add_plugins((
            reflection::plugin,
            planets::plugin,
            model::plugin,
            director::plugin,
            clips::plugin,
            gait::plugin,
            screenshots::plugin,
        ))
        .add_systems(Startup, spawn_character)
        .run()
}

fn fail(message: &str) -> AppExit {
    eprintln!("error: {message}");
    AppExit::error()
}

/// Spawns the actor and its camera. [`Rig`] binds to whatever skinned model appears below it.
fn spawn_character(mut commands: Commands) -> Result {
    let mut actor = Actor::default();
    let mut settings = *actor.settings();
    settings.ragdoll_time = RAGDOLL_TIME;
    actor.set_settings(settings)?;
    let start = planets::PLANETS[0].center + Vec3::Y * planets::PLANETS[0].radius;
    let character = commands.spawn((
        actor,
        Rig::default().fitted(),
        ActorAnimator::default(),
        Transform::from_translation(start),
        Visibility::default(),
    ));

    let mut camera = FollowCamera::new(character.id());
    let mut settings = camera.rig.settings();
    settings.distance = CAMERA_DISTANCE;
    settings.rise = 0.0;
    camera.rig.set_settings(settings)?;
    let lens = (
        Camera3d::default(),
        Transform::from_xyz(0.0, -CAMERA_DROP, 0.0),
    );
    commands.spawn((camera, Visibility::default(), children![lens]));
    Ok(())
}
