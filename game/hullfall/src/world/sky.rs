//! The procedural skybox: a nebula, stars, a ringed planet and the sun. It is the same in every scene.
//!
//! Each part is built inside the unit sphere, and the whole is scaled up and centred on the camera.
//! Colours are in linear RGB.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::mesh::ColoredMesh;
use super::random_direction;
use crate::base::{FramePhase, palette};
use crate::camera::View;

const SEED: u64 = 11;
/// The distance from the camera to the sky, in metres.
const RADIUS: f32 = 40_000.0;
/// The direction toward the sun, of about unit length.
pub(super) const SUN_DIRECTION: Vec3 = Vec3::new(0.42, 0.78, 0.46);
const SUN_COLOR: Color = Color::srgb(1.0, 0.88, 0.66);
/// The pole of the band in which the nebula and most stars lie.
const GALAXY_POLE: Vec3 = Vec3::new(0.5, 0.84, 0.2);
/// The half-width of the nebula's band, in radians.
const GALAXY_HALF_WIDTH: f32 = 0.3;
const SPACE_COLOR: Vec3 = Vec3::new(0.003, 0.003, 0.016);
const NEBULA_PURPLE: Vec3 = Vec3::new(0.075, 0.012, 0.085);
const NEBULA_BLUE: Vec3 = Vec3::new(0.004, 0.055, 0.1);

const NOISE_OCTAVES: i32 = 28;
/// The frequency of the first octave of noise, in radians for each unit of distance.
const NOISE_BASE_FREQUENCY: f32 = 2.5;
/// The ratio of each octave's frequency to the last one's.
const NOISE_LACUNARITY: f32 = 1.115;

const STAR_COUNT: u32 = 5000;
const STAR_CORNERS: u32 = 6;
/// The radius of the faintest star, in radians.
const MIN_STAR_RADIUS: f32 = 0.0018;
/// How much larger the brightest star's radius is, in radians.
const STAR_RADIUS_RANGE: f32 = 0.002;
const BLUE_STAR: Vec3 = Vec3::new(0.6, 0.75, 1.0);
const ORANGE_STAR: Vec3 = Vec3::new(1.0, 0.8, 0.6);

const PLANET_POSITION: Vec3 = Vec3::new(-0.62, 0.1, -0.5);
/// The planet's radius, as a fraction of the sky's.
const PLANET_RADIUS: f32 = 0.07;
const PLANET_NIGHT: Vec3 = Vec3::new(0.012, 0.01, 0.04);
const PLANET_DARK_BAND: Vec3 = Vec3::new(0.42, 0.16, 0.26);
const PLANET_LIGHT_BAND: Vec3 = Vec3::new(0.62, 0.42, 0.36);
const PLANET_RINGS: Vec3 = Vec3::new(0.3, 0.22, 0.3);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow_camera.in_set(FramePhase::DrawWorld));
}

#[derive(Component)]
struct Sky;

/// Fractal noise from about −1 to 1, as a sum of sine waves in random directions.
struct Noise {
    /// Each octave's wave vector and phase.
    waves: Vec<(Vec3, f32)>,
}

impl Noise {
    fn new(rng: &mut Pcg32) -> Self {
        let mut waves = Vec::new();
        for octave in 0..NOISE_OCTAVES {
            let wave_vector =
                random_direction(rng) * NOISE_BASE_FREQUENCY * NOISE_LACUNARITY.powi(octave);
            let phase = rng.random_range(0.0..TAU);
            waves.push((wave_vector, phase));
        }
        Self { waves }
    }

    fn sample(&self, point: Vec3) -> f32 {
        let octave = |(wave_vector, phase): &(Vec3, f32)| {
            (wave_vector.dot(point) + phase).sin() * 0.8 / wave_vector.length().powf(0.85)
        };
        self.waves.iter().map(octave).sum()
    }
}

/// Gives each vertex of `mesh` the colour that `color_at` returns for its position.
fn with_vertex_colors(mut mesh: Mesh, color_at: impl Fn(Vec3) -> Vec3) -> Mesh {
    let positions = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(VertexAttributeValues::as_float3)
        .unwrap_or_default();
    let colors: Vec<[f32; 4]> = positions
        .iter()
        .map(|&position| color_at(position.into()).extend(1.0).into())
        .collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    mesh
}

fn nebula(rng: &mut Pcg32) -> Mesh {
    let density_noise = Noise::new(rng);
    let hue_noise = Noise::new(rng);
    with_vertex_colors(Sphere::new(1.0).mesh().uv(200, 100), |direction| {
        let density = density_noise.sample(direction);
        let latitude = direction.dot(GALAXY_POLE) + density * 0.14;
        let band = (-(latitude / GALAXY_HALF_WIDTH).powi(2)).exp();
        let hue = (0.5 + hue_noise.sample(direction) * 0.8).clamp(0.0, 1.0);
        let tint = NEBULA_PURPLE.lerp(NEBULA_BLUE, hue);
        SPACE_COLOR + tint * (0.06 + band) * (0.62 + density * 0.5).max(0.05)
    })
}

/// Builds the stars. Each is a triangle fan that fades to nothing at its rim.
fn stars(rng: &mut Pcg32) -> Mesh {
    let mut mesh = ColoredMesh::default();
    for star in 0..STAR_COUNT {
        let mut direction = random_direction(rng);
        // Every other star is pulled toward the galaxy's band.
        if star % 2 == 0 {
            direction = (direction - GALAXY_POLE * direction.dot(GALAXY_POLE) * 0.7).normalize();
        }
        // The high power makes large stars rare.
        let size = rng.random::<f32>().powi(9);
        let tint = BLUE_STAR.lerp(ORANGE_STAR, rng.random());
        let brightness = rng.random_range(0.15..0.9) + size * 3.0;
        let color = LinearRgba::from_vec3(tint * brightness);
        let radius = MIN_STAR_RADIUS + size * STAR_RADIUS_RANGE;
        let (right, up) = direction.any_orthonormal_pair();
        let center = mesh.vertex_count();
        mesh.add_vertex(direction, color);
        for corner in 0..STAR_CORNERS {
            let offset = Vec2::from_angle(TAU * corner as f32 / STAR_CORNERS as f32);
            mesh.add_vertex(
                direction + (right * offset.x + up * offset.y) * radius,
                color.with_alpha(0.0),
            );
            let next = (corner + 1) % STAR_CORNERS;
            mesh.add_triangle([center, center + 1 + corner, center + 1 + next]);
        }
    }
    mesh.build()
}

/// Builds a distant planet, which is a landmark in a sky with no horizon. Its lighting is baked into its colours.
fn planet(tilt: Quat) -> Mesh {
    let to_sun = tilt.inverse() * SUN_DIRECTION;
    with_vertex_colors(Sphere::new(1.0).mesh().uv(48, 96), |normal| {
        let band = ((normal.z * 11.0).sin() + (normal.z * 23.0 + 1.0).sin() * 0.6) * 0.3 + 0.5;
        let daylight = (normal.dot(to_sun) * 1.3 + 0.25).clamp(0.0, 1.0);
        PLANET_NIGHT.lerp(PLANET_DARK_BAND.lerp(PLANET_LIGHT_BAND, band), daylight)
    })
}

fn planet_rings() -> Mesh {
    let mut rings = Annulus::new(1.35, 1.72).mesh().resolution(96).build();
    _ = rings.merge(&Annulus::new(1.78, 2.1).mesh().resolution(96).build());
    with_vertex_colors(rings, |point| PLANET_RINGS * (2.5 - point.length()))
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let opaque = materials.add(StandardMaterial {
        cull_mode: None,
        ..palette::unlit(Color::WHITE, 1.0)
    });
    let sunlight = materials.add(palette::unlit(SUN_COLOR, 40.0));
    let translucent = materials.add(palette::unlit_translucent(Color::WHITE, 1.0));

    let sky = commands
        .spawn((
            Sky,
            Transform::from_scale(Vec3::splat(RADIUS)),
            Visibility::default(),
        ))
        .id();
    let mut add = |mesh: Mesh, material: &Handle<StandardMaterial>, transform: Transform| {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material.clone()),
            transform,
            NotShadowCaster,
            ChildOf(sky),
        ));
    };
    let mut rng = Pcg32::seed_from_u64(SEED);
    add(nebula(&mut rng), &opaque, Transform::IDENTITY);
    add(
        stars(&mut rng),
        &translucent,
        Transform::from_scale(Vec3::splat(0.98)),
    );
    let planet_pose = Transform {
        translation: PLANET_POSITION,
        rotation: Quat::from_euler(EulerRot::ZXY, -0.45, -1.2, 0.0),
        scale: Vec3::splat(PLANET_RADIUS),
    };
    add(planet(planet_pose.rotation), &opaque, planet_pose);
    add(planet_rings(), &opaque, planet_pose);
    add(
        Sphere::new(0.025).into(),
        &sunlight,
        Transform::from_translation(SUN_DIRECTION * 0.9),
    );
}

fn follow_camera(view: Res<View>, mut sky: Single<&mut Transform, With<Sky>>) {
    sky.translation = view.position();
}
