//! A planet to walk round.
//!
//! WASD moves, Space jumps, and the arrow keys or dragging the mouse turn the camera.

use bevy::prelude::*;
use bevy_anydown::anydown::{Shape, Source};
use bevy_anydown::{AnydownPlugin, FollowCamera, GravityGizmos, Player, planet};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, AnydownPlugin))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.04, 0.12)))
        .insert_resource(GlobalAmbientLight {
            brightness: 500.0,
            ..default()
        })
        .add_systems(Startup, setup)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(planet(Source::new("home", Shape::sphere(10.0))));
    commands.spawn((
        planet(Source::new("moon", Shape::cuboid([5.0; 3]))),
        Transform::from_xyz(4.0, 9.0, -14.0),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::from_xyz(1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    // A player's origin is at its feet.
    let capsule = meshes.add(
        Capsule3d::new(0.3, 1.2)
            .mesh()
            .build()
            .translated_by(Vec3::Y * 0.9),
    );
    let model = (
        Mesh3d(capsule),
        MeshMaterial3d(materials.add(Color::srgb(1.0, 0.5, 0.2))),
    );
    let player = commands
        .spawn((
            Player,
            model,
            GravityGizmos::default(),
            Transform::from_xyz(0.0, 10.0, 0.0),
        ))
        .id();
    commands.spawn((Camera3d::default(), FollowCamera::new(player)));
}
