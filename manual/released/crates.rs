//! Avian's crates rain on a torus, and come to rest all round it. Push them about with WASD. R reverses gravity.

mod stage;

use bevy::prelude::*;
use bevy_anydown::anydown::{Shape, Source};
use bevy_anydown::avian::AvianPlugin;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::{AnydownPlugin, GravitySource, planet};

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            PhysicsPlugins::default(),
            AnydownPlugin,
            AvianPlugin,
        ))
        .add_systems(
            Startup,
            (
                |mut stage: stage::Stage| stage.set(Vec3::new(0.0, 3.0, 10.0)),
                setup,
            ),
        )
        .add_systems(Update, reverse)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(planet(Source::new("ring", Shape::torus(10.0, 3.0))));
    let look = (
        Mesh3d(meshes.add(Cuboid::from_length(1.0))),
        MeshMaterial3d(paints.add(Color::srgb(0.85, 0.6, 0.25))),
    );
    for index in (0..80_u8).map(f32::from) {
        let out = Quat::from_rotation_z(index * 2.4) * Vec3::X * (5.5 + index % 3.0);
        let at = Transform::from_translation(
            Quat::from_rotation_y(index * 0.0785) * (Vec3::X * 10.0 + out),
        );
        commands.spawn((
            RigidBody::Dynamic,
            Collider::cuboid(1.0, 1.0, 1.0),
            ColliderDensity(20.0),
            TransformInterpolation,
            at,
            look.clone(),
        ));
    }
}

fn reverse(keys: Res<ButtonInput<KeyCode>>, mut ring: Single<&mut GravitySource>) {
    if keys.just_pressed(KeyCode::KeyR) {
        ring.strength *= -1.0;
    }
}
