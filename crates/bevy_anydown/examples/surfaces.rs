//! A belt, ice, a climbable wall, a pool with floating crates, a rail and a trigger.
//!
//! WASD moves, Space jumps and Ctrl crouches. The trigger at the top of the wall logs who enters it.

mod stage;

use bevy::prelude::*;
use bevy_anydown::anydown::motion::Event;
use bevy_anydown::anydown::scene::{Body, Rail, Trigger, Water};
use bevy_anydown::anydown::{Material, Pose, Shape, Solid};
use bevy_anydown::avian::AvianPlugin;
use bevy_anydown::avian::avian3d::PhysicsPlugins;
use bevy_anydown::{
    ActorEvent, AnydownPlugin, GravitySettings, Ground, Prop, RailPath, TriggerVolume, WaterVolume,
};

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            PhysicsPlugins::default(),
            AnydownPlugin,
            AvianPlugin,
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, log_triggers)
        .run();
}

/// Returns a box of ground whose material has `change` applied.
fn slab(size: [f32; 3], center: [f32; 3], change: impl FnOnce(&mut Material)) -> impl Bundle {
    let mut material = Material::default();
    change(&mut material);
    (
        Ground(Solid::new(Shape::cuboid(size)).material(material)),
        Transform::from_translation(center.into()),
    )
}

/// Returns a cube of 0.8 m that has this density, in kg/m³.
fn cube(density: f32, center: [f32; 3]) -> impl Bundle {
    const SIDE: f32 = 0.8;
    let body = Body::new(
        Shape::cuboid([SIDE; 3]),
        Pose::IDENTITY,
        density * SIDE.powi(3),
    );
    (Prop(body), Transform::from_translation(center.into()))
}

fn setup(mut stage: stage::Stage, mut gravity: ResMut<GravitySettings>) -> Result {
    gravity.ambient = Vec3::NEG_Y * 10.0;
    stage.spawn_player_and_lights(Vec3::new(0.0, 0.0, 4.0));
    let commands = &mut stage.commands;

    // The floor has a gap from z = −12 to z = −4, which the pool fills.
    commands.spawn(slab([24.0, 3.0, 14.0], [0.0, -1.5, 3.0], |_| {}));
    commands.spawn(slab([24.0, 3.0, 6.0], [0.0, -1.5, -15.0], |_| {}));
    commands.spawn(slab([24.0, 1.0, 8.0], [0.0, -3.5, -8.0], |_| {}));
    let pool = Water::new(Shape::cuboid([24.0, 2.7, 8.0]));
    commands.spawn((WaterVolume(pool), Transform::from_xyz(0.0, -1.65, -8.0)));
    commands.spawn(cube(300.0, [-2.0, 1.0, -6.0]));
    commands.spawn(cube(2000.0, [2.0, 1.0, -6.0]));

    commands.spawn(slab([2.0, 0.2, 10.0], [-3.0, 0.1, 1.0], |belt| {
        belt.belt = [0.0, 0.0, -2.0].into();
    }));
    commands.spawn(cube(100.0, [-3.0, 1.0, 5.0]));
    commands.spawn(slab([4.0, 0.1, 8.0], [4.0, 0.05, 1.0], |ice| {
        ice.friction = Some(0.05)
    }));
    commands.spawn(slab([6.0, 5.0, 2.0], [0.0, 2.5, -16.0], |wall| {
        wall.climbable = true
    }));
    let summit = Trigger::new("summit", Shape::cuboid([6.0, 1.0, 2.0]), Pose::IDENTITY);
    commands.spawn((TriggerVolume(summit), Transform::from_xyz(0.0, 5.5, -16.0)));
    let rail = Rail::through([[8.0, 0.5, 0.0], [8.0, 4.0, -6.0], [4.0, 6.0, -13.0]])?;
    commands.spawn(RailPath(rail.speed(8.0)));
    Ok(())
}

fn log_triggers(mut events: MessageReader<ActorEvent>) {
    for message in events.read() {
        if matches!(message.event, Event::Entered { .. }) {
            info!("{} has reached the {}", message.actor, message.tag);
        }
    }
}
