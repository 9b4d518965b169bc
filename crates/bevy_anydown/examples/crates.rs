//! Avian's crates fall onto a torus, and come to rest all round it.
//!
//! Push them about with WASD. R reverses gravity.

mod stage;

use bevy::prelude::*;
use bevy_anydown::anydown::{Shape, Source};
use bevy_anydown::avian::AvianPlugin;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::{AnydownPlugin, GravitySource, planet};

/// The distance from the centre of the torus to the centre of its tube, in metres.
const MAJOR_RADIUS: f32 = 10.0;
/// The radius of the tube, in metres.
const MINOR_RADIUS: f32 = 3.0;
const CRATE_COUNT: u8 = 80;
/// The density of a crate, in kilograms per cubic metre.
const CRATE_DENSITY: f32 = 20.0;
/// The crates start at least this far from the centre of the tube, in metres.
const MIN_DROP_RADIUS: f32 = 5.5;
/// The angle between crates round the tube, in radians. The golden angle spreads them evenly.
const TUBE_STEP: f32 = 2.4;
/// The angle between crates round the ring, in radians, so that together they make one lap.
const RING_STEP: f32 = 0.0785;

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            PhysicsPlugins::default(),
            AnydownPlugin,
            AvianPlugin,
        ))
        .add_systems(Startup, (spawn_player, spawn_level))
        .add_systems(Update, reverse_gravity)
        .run();
}

fn spawn_player(mut stage: stage::Stage) {
    stage.spawn_player_and_lights(Vec3::new(0.0, MINOR_RADIUS, MAJOR_RADIUS));
}

fn spawn_level(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(planet(Source::new(
        "ring",
        Shape::torus(MAJOR_RADIUS, MINOR_RADIUS),
    )));
    let model = (
        Mesh3d(meshes.add(Cuboid::from_length(1.0))),
        MeshMaterial3d(materials.add(Color::srgb(0.85, 0.6, 0.25))),
    );
    for index in (0..CRATE_COUNT).map(f32::from) {
        let drop_radius = MIN_DROP_RADIUS + index % 3.0;
        let offset = Quat::from_rotation_z(index * TUBE_STEP) * Vec3::X * drop_radius;
        let position = Quat::from_rotation_y(index * RING_STEP) * (Vec3::X * MAJOR_RADIUS + offset);
        commands.spawn((
            RigidBody::Dynamic,
            Collider::cuboid(1.0, 1.0, 1.0),
            ColliderDensity(CRATE_DENSITY),
            TransformInterpolation,
            Transform::from_translation(position),
            model.clone(),
        ));
    }
}

fn reverse_gravity(keys: Res<ButtonInput<KeyCode>>, mut ring: Single<&mut GravitySource>) {
    if keys.just_pressed(KeyCode::KeyR) {
        ring.strength *= -1.0;
    }
}
