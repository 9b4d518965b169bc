//! Decals on the ground: each player's blob shadow, and the ring where the local player's fall will end.
//!
//! All of them are rebuilt into one mesh in every frame. For each decal:
//!
//! 1. Concentric circles of vertices are laid out in the plane of the ground at its centre.
//! 2. Each vertex is projected onto the ground by a raycast. A vertex that misses is transparent.
//! 3. Neighbouring circles are joined with triangles.

use std::f32::consts::TAU;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use anydown::motion::{Character, Landing, Stance};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::mesh::ColoredMesh;
use crate::base::{FramePhase, palette};
use crate::session::Session;

/// The number of vertices in each circle.
const SEGMENTS: u32 = 28;
/// A decal's height over the ground, in metres. The drawn ground is within 2 cm of the true one.
const SURFACE_OFFSET: f32 = 0.03;

/// The height over the feet at which the sphere cast for a shadow starts, in metres.
const SHADOW_CAST_HEIGHT: f32 = 0.3;
/// The radius of that sphere cast, in metres.
const SHADOW_CAST_RADIUS: f32 = 0.1;
/// The length of that sphere cast, in metres.
const MAX_SHADOW_DISTANCE: f32 = 40.0;
const SHADOW_COLOR: Color = Color::srgb(0.02, 0.01, 0.08);

/// How far ahead a landing is predicted, in seconds.
const PREDICTION_HORIZON: f32 = 4.0;
/// The fraction of the safe landing speed below which a landing is an ordinary jump's, and is not marked.
const MIN_MARKED_SPEED: f32 = 0.55;
/// The time before the dodge window opens at which the player is warned, in seconds.
pub(crate) const DODGE_WARNING_TIME: f32 = 1.2;
/// The radius of the landing ring, in metres.
const RING_RADIUS: f32 = 0.9;
/// The width of the landing ring, in metres.
const RING_WIDTH: f32 = 0.16;
/// The width of the timing ring, in metres. It meets the landing ring as the dodge window opens.
const TIMING_RING_WIDTH: f32 = 0.1;
/// The speed at which the timing ring shrinks, in metres a second.
const TIMING_RING_SPEED: f32 = 2.6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LandingPrediction>()
        .add_systems(Startup, spawn)
        .add_systems(Update, predict_landing.in_set(FramePhase::Follow))
        .add_systems(Update, rebuild_mesh.in_set(FramePhase::DrawWorld));
}

/// The predicted end of the local player's fall.
#[derive(Resource, Default)]
pub(crate) struct LandingPrediction {
    /// The landing, if it is fast enough to be worth marking.
    pub(crate) landing: Option<Landing>,
    /// The seconds until a dodge would count, if the landing needs one. It is negative inside the dodge window.
    pub(crate) time_to_dodge: Option<f32>,
}

impl LandingPrediction {
    /// Returns the colour of the landing's marker, which is `too_early` until the dodge window opens.
    pub(crate) fn color(&self, too_early: Color) -> Color {
        match self.time_to_dodge {
            None => palette::PAPER,
            Some(seconds) if seconds > 0.0 => too_early,
            Some(_) => palette::MINT,
        }
    }
}

#[derive(Resource)]
struct DecalMesh(Handle<Mesh>);

/// One of the concentric circles of a decal.
struct Circle {
    radius: f32,
    opacity: f32,
}

impl Circle {
    fn new(radius: f32, opacity: f32) -> Self {
        Self { radius, opacity }
    }
}

struct DecalBuilder<'a> {
    ground: &'a dyn Collision,
    mesh: ColoredMesh,
}

impl DecalBuilder<'_> {
    /// Adds a decal round `center`, on the ground as it is at `time`.
    fn add(
        &mut self,
        center: glam::Vec3,
        normal: glam::Vec3,
        time: f64,
        color: Color,
        circles: &[Circle],
    ) {
        let (x_axis, y_axis) = normal.any_orthonormal_pair();
        let first = self.mesh.vertex_count();
        for circle in circles {
            // A larger circle meets larger bumps, so its rays are longer.
            let reach = 0.1 + circle.radius * 0.5;
            for segment in 0..SEGMENTS {
                let (sin, cos) = (TAU * segment as f32 / SEGMENTS as f32).sin_cos();
                let in_plane = center + (x_axis * cos + y_axis * sin) * circle.radius;
                let ray = Ray::new(in_plane + normal * reach, -normal, reach * 2.0);
                let hit = self
                    .ground
                    .cast(&ray, time)
                    .filter(|hit| hit.distance > 0.0);
                let position = hit.map_or(in_plane, |hit| hit.point) + normal * SURFACE_OFFSET;
                let opacity = if hit.is_some() { circle.opacity } else { 0.0 };
                self.mesh.add_vertex(
                    position.to_bevy(),
                    LinearRgba::from(color).with_alpha(opacity),
                );
            }
        }
        for circle in 0..circles.len() as u32 - 1 {
            let circle_start = first + circle * SEGMENTS;
            for segment in 0..SEGMENTS {
                let inner = circle_start + segment;
                let next = circle_start + (segment + 1) % SEGMENTS;
                self.mesh.add_triangle([inner, next, inner + SEGMENTS]);
                self.mesh
                    .add_triangle([next, next + SEGMENTS, inner + SEGMENTS]);
            }
        }
    }

    /// Adds a shadow straight down from `character`. It is smaller and fainter the higher they are.
    fn add_shadow(&mut self, character: &Character, time: f64) {
        let down = match character.ground {
            Some(ground) => -ground.normal,
            None => character.gravity.normalize_or(-character.up),
        };
        let origin = character.position + character.up * SHADOW_CAST_HEIGHT;
        let ray = Ray::new(origin, down, MAX_SHADOW_DISTANCE).radius(SHADOW_CAST_RADIUS);
        let Some(hit) = self.ground.cast(&ray, time) else {
            return;
        };
        let radius = 0.42 + 0.2 / (1.0 + hit.distance * 0.4);
        let opacity = 0.4 + 0.38 / (1.0 + hit.distance * 0.25);
        let circles = [
            Circle::new(0.0, opacity),
            Circle::new(radius * 0.6, opacity * 0.9),
            Circle::new(radius * 0.82, opacity * 0.5),
            Circle::new(radius, 0.0),
        ];
        self.add(hit.point, hit.normal, time, SHADOW_COLOR, &circles);
    }

    fn add_ring(&mut self, landing: &Landing, time: f64, color: Color, radius: f32, width: f32) {
        let circles = [
            Circle::new(radius - 0.7 * width, 0.0),
            Circle::new(radius - 0.45 * width, 0.95),
            Circle::new(radius + 0.45 * width, 0.95),
            Circle::new(radius + 0.7 * width, 0.0),
        ];
        self.add(
            landing.position_now,
            landing.normal_now,
            time,
            color,
            &circles,
        );
    }

    fn add_landing_rings(&mut self, prediction: &LandingPrediction, time: f64) {
        let Some(landing) = &prediction.landing else {
            return;
        };
        self.add_ring(
            landing,
            time,
            prediction.color(palette::DANGER),
            RING_RADIUS,
            RING_WIDTH,
        );
        if let Some(seconds) = prediction.time_to_dodge
            && (0.0..DODGE_WARNING_TIME).contains(&seconds)
        {
            let radius = RING_RADIUS + seconds * TIMING_RING_SPEED;
            self.add_ring(landing, time, palette::GOLD, radius, TIMING_RING_WIDTH);
        }
    }

    fn build(mut self) -> Mesh {
        // Bevy does not allow an empty mesh.
        self.mesh.add_vertex(Vec3::ZERO, LinearRgba::NONE);
        self.mesh.add_triangle([0; 3]);
        self.mesh.build()
    }
}

fn spawn(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mesh = meshes.reserve_handle();
    let material = materials.add(palette::unlit_translucent(Color::WHITE, 1.8));
    commands.spawn((
        Mesh3d(mesh.clone()),
        MeshMaterial3d(material),
        NoFrustumCulling,
        NotShadowCaster,
    ));
    commands.insert_resource(DecalMesh(mesh));
}

fn predict_landing(session: Res<Session>, mut prediction: ResMut<LandingPrediction>) {
    let settings = session.local_actor().settings();
    let landing = session
        .link
        .with(|client, _| client.predict_landing(PREDICTION_HORIZON));
    prediction.landing =
        landing.filter(|landing| landing.speed > settings.safe_landing_speed * MIN_MARKED_SPEED);
    prediction.time_to_dodge = prediction
        .landing
        .filter(|landing| landing.speed > settings.safe_landing_speed)
        .map(|landing| landing.seconds - settings.dodge_window);
}

fn rebuild_mesh(
    session: Res<Session>,
    prediction: Res<LandingPrediction>,
    handle: Res<DecalMesh>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mesh = session.with_collision(|ground| {
        let mut builder = DecalBuilder {
            ground,
            mesh: ColoredMesh::default(),
        };
        for player in session.players() {
            if player.latest.actor.character.stance != Stance::Seated {
                builder.add_shadow(&player.character(), session.time());
            }
        }
        builder.add_landing_rings(&prediction, session.time());
        builder.build()
    });
    _ = meshes.insert(&handle.0, mesh);
}
