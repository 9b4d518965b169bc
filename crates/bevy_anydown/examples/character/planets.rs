//! Two small planets, their sky and their sun.

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;
use bevy_anydown::anydown::scene::Color as GroundColor;
use bevy_anydown::anydown::{Shape, Solid, Source};
use bevy_anydown::{GravitySource, Ground};

pub(crate) struct Planet {
    name: &'static str,
    pub(crate) center: Vec3,
    /// The radius in metres.
    pub(crate) radius: f32,
    color: [f32; 3],
}

/// The planets are far enough apart for a fall from one to the other to hurt.
pub(crate) const PLANETS: [Planet; 2] = [
    Planet {
        name: "meadow",
        center: Vec3::ZERO,
        radius: 5.0,
        color: [0.36, 0.66, 0.42],
    },
    Planet {
        name: "dune",
        center: Vec3::new(0.0, 20.0, 26.0),
        radius: 6.0,
        color: [0.86, 0.58, 0.36],
    },
];

/// The number of low platforms on each planet, for the feet to find.
const PLATFORM_COUNT: u16 = 14;
const PLATFORM_SIZE: Vec3 = Vec3::new(1.5, 0.36, 1.5);
const PLATFORM_COLOR: [f32; 3] = [0.8, 0.8, 0.76];
const STAR_COUNT: u16 = 900;
/// The distance of the stars, in metres.
const SKY_RADIUS: f32 = 400.0;
/// The angle between successive points of a Fibonacci sphere, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.04, 0.05, 0.13)))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.8, 0.85, 1.0),
            brightness: 450.0,
            ..default()
        })
        .add_systems(Startup, (spawn_planets, spawn_stars))
        .add_systems(PostStartup, attach_sun);
}

/// Returns one of `count` directions that are spread evenly over a sphere.
fn spread(index: u16, count: u16) -> Vec3 {
    let y = 1.0 - (2.0 * f32::from(index) + 1.0) / f32::from(count);
    let around = Quat::from_rotation_y(f32::from(index) * GOLDEN_ANGLE) * Vec3::X;
    around * (1.0 - y * y).sqrt() + Vec3::Y * y
}

fn spawn_planets(mut commands: Commands) {
    for planet in &PLANETS {
        let source = Source::new(planet.name, Shape::sphere(planet.radius));
        let ground = Solid::ground_of(&source).color(GroundColor(planet.color));
        let at_center = Transform::from_translation(planet.center);
        commands.spawn((GravitySource(source), Ground(ground), at_center));
        for index in 0..PLATFORM_COUNT {
            let up = spread(index, PLATFORM_COUNT);
            let platform = Solid::new(Shape::cuboid(PLATFORM_SIZE));
            commands.spawn((
                Ground(platform.color(GroundColor(PLATFORM_COLOR))),
                Transform::from_translation(planet.center + up * planet.radius)
                    .with_rotation(Quat::from_rotation_arc(Vec3::Y, up)),
            ));
        }
    }
}

fn spawn_stars(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let star = |index: u16| {
        // The remainders scatter the stars, and vary their sizes.
        let jitter = spread(index * 37 % 101, 101) * 0.1;
        let size = 0.5 + f32::from(index % 7) * 0.15;
        let position = (spread(index, STAR_COUNT) + jitter) * SKY_RADIUS;
        Mesh::from(Cuboid::from_length(size)).translated_by(position)
    };
    let mut sky = star(0);
    for index in 1..STAR_COUNT {
        sky.merge(&star(index))?;
    }
    let material = materials.add(StandardMaterial {
        unlit: true,
        ..default()
    });
    commands.spawn((
        Mesh3d(meshes.add(sky)),
        MeshMaterial3d(material),
        NotShadowCaster,
    ));
    Ok(())
}

/// Hangs the sun from the camera, so that the character is lit on every side of a planet.
fn attach_sun(camera: Single<Entity, With<Camera>>, mut commands: Commands) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 1,
        maximum_distance: 14.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight {
            illuminance: 4500.0,
            shadow_maps_enabled: true,
            ..default()
        },
        cascades.build(),
        Transform::from_xyz(-0.7, 1.0, 0.9).looking_at(Vec3::ZERO, Vec3::Y),
        ChildOf(*camera),
    ));
}
