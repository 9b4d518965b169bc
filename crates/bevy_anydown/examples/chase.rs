//! A bot chases you over floor, walls and ceiling. Z runs on any surface, X flips gravity, and Q puts it back.

mod stage;

use bevy::prelude::*;
use bevy_anydown::anydown::nav::{Agent, Follower, Navigation};
use bevy_anydown::anydown::scene::Color as Paint;
use bevy_anydown::anydown::{Shape, Solid};
use bevy_anydown::{Actor, AnydownPlugin, GravitySettings, GravityWorld, Ground, Player};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, AnydownPlugin))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (survey, chase).chain())
        .run();
}

#[derive(Component, Default)]
struct Bot(Option<(Navigation, Follower)>);

fn setup(mut stage: stage::Stage, mut gravity: ResMut<GravitySettings>) {
    gravity.ambient = Vec3::NEG_Y * 10.0;
    let room = Solid::new(Shape::cuboid([24.0, 10.0, 36.0]))
        .shell(1.0)
        .color(Paint::hex(0x8f98c4));
    let wall = Solid::new(Shape::cuboid([24.0, 4.0, 1.0])).color(Paint::hex(0x58aeb8));
    stage
        .commands
        .spawn((Ground(room), Transform::from_xyz(0.0, 5.0, 0.0)));
    stage
        .commands
        .spawn((Ground(wall), Transform::from_xyz(0.0, 2.0, -4.0)));
    let look = stage.capsule(Color::srgb(1.0, 0.15, 0.3));
    stage.commands.spawn((
        Bot::default(),
        Actor::default(),
        look,
        Transform::from_xyz(6.0, 0.0, -15.0),
    ));
    stage.set(Vec3::new(0.0, 0.0, 9.0));
}

/// Measures the level whenever its ground has changed. A large one is better measured on another thread.
fn survey(world: Res<GravityWorld>, mut bot: Single<&mut Bot>, mut measured: Local<u64>) -> Result {
    if std::mem::replace(&mut *measured, world.revision()) != world.revision() {
        let mut navigation = Navigation::new(world.level(), world.time())?;
        let shifter = navigation.add_agent(world.level(), Agent::shifter(), world.time())?;
        bot.0 = Some((navigation, Follower::new(shifter, Vec3::ZERO)));
    }
    Ok(())
}

/// A follower gives the input that a player would.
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
    let has_caught = actor.character.position.distance(player.character.position) < 2.0;
    actor.input = match has_caught {
        true => default(),
        false => follower.input(
            navigation,
            world.level(),
            &actor.character,
            &world.surroundings(),
            &[],
        ),
    };
}
