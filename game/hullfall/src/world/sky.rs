//! The stars, the nebula and the sun. They are the same in every scene, and made from a seed.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::view::View;
use crate::{Phase, palette};

/// Metres to the sky, which keeps its distance from the camera.
const FAR: f32 = 40_000.0;
pub(crate) const SUN: Vec3 = Vec3::new(0.42, 0.78, 0.46);
/// The pole of the band in which the nebula and most stars lie.
const GALAXY_POLE: Vec3 = Vec3::new(0.5, 0.84, 0.2);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow.in_set(Phase::Draw));
}

#[derive(Component)]
struct Sky;

pub(crate) fn any_direction(random: &mut Pcg32) -> Vec3 {
    let height: f32 = random.random_range(-1.0..1.0);
    (Vec2::from_angle(random.random_range(0.0..TAU)) * (1.0 - height * height).sqrt())
        .extend(height)
}

/// Soft lumps over the sphere, from about −1 to 1: a sum of waves in random directions.
fn clouds(random: &mut Pcg32) -> impl Fn(Vec3) -> f32 + use<> {
    let waves: Vec<(Vec3, f32)> = (0..28)
        .map(|i| {
            (
                any_direction(random) * 2.5 * 1.115_f32.powi(i),
                random.random_range(0.0..TAU),
            )
        })
        .collect();
    move |way| {
        waves
            .iter()
            .map(|(wave, phase)| (wave.dot(way) + phase).sin() * 0.8 / wave.length().powf(0.85))
            .sum()
    }
}

fn painted(mut mesh: Mesh, paint: impl Fn(Vec3) -> Vec3) -> Mesh {
    let positions = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(VertexAttributeValues::as_float3)
        .unwrap_or_default();
    let colors: Vec<[f32; 4]> = positions
        .iter()
        .map(|&position| paint(position.into()).extend(1.0).into())
        .collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    mesh
}

fn nebula(random: &mut Pcg32) -> Mesh {
    let (thickness, hue) = (clouds(random), clouds(random));
    painted(Sphere::new(1.0).mesh().uv(200, 100), |way| {
        let lump = thickness(way);
        let band = (-((way.dot(GALAXY_POLE) + lump * 0.14) / 0.3).powi(2)).exp();
        let tint = Vec3::new(0.075, 0.012, 0.085).lerp(
            Vec3::new(0.004, 0.055, 0.1),
            (0.5 + hue(way) * 0.8).clamp(0.0, 1.0),
        );
        Vec3::new(0.003, 0.003, 0.016) + tint * (0.06 + band) * (0.62 + lump * 0.5).max(0.05)
    })
}

/// Each star is a fan that fades to nothing at its rim.
fn stars(random: &mut Pcg32) -> Mesh {
    const CORNERS: u32 = 6;
    let (mut positions, mut colors, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for star in 0..5000 {
        let way = any_direction(random);
        let way = if star % 2 == 0 {
            (way - GALAXY_POLE * way.dot(GALAXY_POLE) * 0.7).normalize()
        } else {
            way
        };
        let size = random.random::<f32>().powi(9);
        let color = Vec3::new(0.6, 0.75, 1.0).lerp(Vec3::new(1.0, 0.8, 0.6), random.random())
            * (random.random_range(0.15..0.9) + size * 3.0);
        let ((right, up), middle) = (way.any_orthonormal_pair(), positions.len() as u32);
        positions.push(way);
        let corners =
            (0..CORNERS).map(|corner| Vec2::from_angle(TAU * corner as f32 / CORNERS as f32));
        positions.extend(
            corners
                .map(|corner| way + (right * corner.x + up * corner.y) * (0.0018 + size * 0.002)),
        );
        colors.extend((0..=CORNERS).map(|corner| color.extend(f32::from(corner == 0)).to_array()));
        indices.extend(
            (0..CORNERS)
                .flat_map(|side| [middle, middle + 1 + side, middle + 1 + (side + 1) % CORNERS]),
        );
    }
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U32(indices))
}

/// A far ringed planet: a landmark in a sky with no horizon. Its light is painted on.
fn giant(tilt: Quat) -> [Mesh; 2] {
    let sun = tilt.inverse() * SUN;
    let globe = painted(Sphere::new(1.0).mesh().uv(48, 96), |way| {
        let band = ((way.z * 11.0).sin() + (way.z * 23.0 + 1.0).sin() * 0.6) * 0.3 + 0.5;
        let day = (way.dot(sun) * 1.3 + 0.25).clamp(0.0, 1.0);
        Vec3::new(0.012, 0.01, 0.04).lerp(
            Vec3::new(0.42, 0.16, 0.26).lerp(Vec3::new(0.62, 0.42, 0.36), band),
            day,
        )
    });
    let mut rings = Annulus::new(1.35, 1.72).mesh().resolution(96).build();
    _ = rings.merge(&Annulus::new(1.78, 2.1).mesh().resolution(96).build());
    [
        globe,
        painted(rings, |point| {
            Vec3::new(0.3, 0.22, 0.3) * (2.5 - point.length())
        }),
    ]
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (mut random, tilt) = (
        Pcg32::seed_from_u64(11),
        Quat::from_euler(EulerRot::ZXY, -0.45, -1.2, 0.0),
    );
    let solid = materials.add(StandardMaterial {
        cull_mode: None,
        ..palette::shining(Color::WHITE, 1.0)
    });
    let [globe, rings] = giant(tilt);
    let far_off = Transform::from_xyz(-0.62, 0.1, -0.5)
        .with_rotation(tilt)
        .with_scale(Vec3::splat(0.07));
    let sun = materials.add(palette::shining(Color::srgb(1.0, 0.88, 0.66), 40.0));
    let parts = [
        (nebula(&mut random), solid.clone(), Transform::IDENTITY),
        (
            stars(&mut random),
            materials.add(palette::veil(Color::WHITE, 1.0)),
            Transform::from_scale(Vec3::splat(0.98)),
        ),
        (globe, solid.clone(), far_off),
        (rings, solid, far_off),
        (
            Sphere::new(0.025).into(),
            sun,
            Transform::from_translation(SUN * 0.9),
        ),
    ];
    let sky = commands
        .spawn((
            Sky,
            Transform::from_scale(Vec3::splat(FAR)),
            Visibility::default(),
        ))
        .id();
    for (mesh, material, transform) in parts {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material),
            transform,
            NotShadowCaster,
            ChildOf(sky),
        ));
    }
}

fn follow(view: Res<View>, mut sky: Single<&mut Transform, With<Sky>>) {
    sky.translation = view.eye.translation;
}
