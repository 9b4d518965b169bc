//! A bot chases you over floor, walls and ceiling.
//!
//! Z lets you run on any surface, X flips your gravity, and Q resets it. Hold N to see the
//! bot's navigation mesh.

mod stage;

use bevy::prelude::*;
use bevy_anydown::anydown::nav::{Agent, Follower, Navigation};
use bevy_anydown::anydown::scene::Color as SceneColor;
use bevy_anydown::anydown::{Shape, Solid};
use bevy_anydown::{
    Actor, AnydownPlugin, GravitySettings, GravityWorld, Ground, NavigationGizmos, NavigationLines,
    NavigationView, Player,
};

/// The bot stops when it is within this distance of the player, in metres.
const CATCH_DISTANCE: f32 = 2.0;
/// The distance from the player within which the navigation mesh is drawn, in metres.
const MESH_RANGE: f32 = 40.0;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, AnydownPlugin))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (build_navigation, chase).chain())
        .add_systems(Update, draw_navigation)
        .run();
}

/// The bot's navigation data and path follower, once they have been built.
#[derive(Component, Default)]
struct Bot(Option<(Navigation, Follower)>);

fn setup(mut stage: stage::Stage, mut gravity: ResMut<GravitySettings>) {
    gravity.ambient = Vec3::NEG_Y * 10.0;
    let room = Solid::new(Shape::cuboid([24.0, 10.0, 36.0]))
        .shell(1.0)
        .color(SceneColor::hex(0x8f98c4));
    let wall = Solid::new(Shape::cuboid([24.0, 4.0, 1.0])).color(SceneColor::hex(0x58aeb8));
    stage
        .commands
        .spawn((Ground(room), Transform::from_xyz(0.0, 5.0, 0.0)));
    stage
        .commands
        .spawn((Ground(wall), Transform::from_xyz(0.0, 2.0, -4.0)));
    let model = stage.capsule(Color::srgb(1.0, 0.15, 0.3));
    stage.commands.spawn((
        Bot::default(),
        Actor::default(),
        model,
        Transform::from_xyz(6.0, 0.0, -15.0),
    ));
    stage.spawn_player_and_lights(Vec3::new(0.0, 0.0, 9.0));
}

/// Rebuilds the navigation data whenever the ground has changed. For a large level, do this on
/// another thread.
fn build_navigation(
    world: Res<GravityWorld>,
    mut bot: Single<&mut Bot>,
    mut built_revision: Local<u64>,
) -> Result {
    if *built_revision != world.revision() {
        *built_revision = world.revision();
        let mut navigation = Navigation::new(world.level(), world.time())?;
        let shifter = navigation.add_agent(world.level(), Agent::shifter(), world.time())?;
        bot.0 = Some((navigation, Follower::new(shifter, Vec3::ZERO)));
    }
    Ok(())
}

/// Steers the bot with the same kind of input that a player gives.
fn chase(
    world: Res<GravityWorld>,
    player: Single<&Actor, With<Player>>,
    bot: Single<(&mut Bot, &mut Actor), Without<Player>>,
) {
    let (mut bot, mut actor) = bot.into_inner();
    let Some((navigation, follower)) = &mut bot.0 else {
        return;
    };
    follower.request.to = player.character.position;
    let distance = actor.character.position.distance(player.character.position);
    actor.input = if distance < CATCH_DISTANCE {
        default()
    } else {
        follower.input(
            navigation,
            world.level(),
            &actor.character,
            &world.surroundings(),
            &[],
        )
    };
}

/// Draws the bot's route, and its mesh while N is held.
fn draw_navigation(
    world: Res<GravityWorld>,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&Transform, With<Player>>,
    bot: Single<&Bot>,
    mut lines: Local<NavigationLines>,
    mut gizmos: Gizmos,
) {
    let Some((navigation, follower)) = &bot.0 else {
        return;
    };
    let agent = follower.request.agent;
    let mut view = NavigationView::new(navigation, world.level(), agent, world.time())
        .route(follower.route().map(|(route, _)| route));
    if keys.pressed(KeyCode::KeyN) {
        view = view.mesh_around(player.translation, MESH_RANGE);
    }
    gizmos.navigation(&view, &mut lines);
}
