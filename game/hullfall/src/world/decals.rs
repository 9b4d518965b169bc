//! Marks draped over the ground: the shadow straight down, and the ring where a fall will end.

use std::f32::consts::TAU;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use anydown::motion::Landing;
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use crate::session::Session;
use crate::{Phase, palette};

const SPOKES: u32 = 28;
/// Metres over the ground, which is drawn within 2 cm of where it is.
const FLOAT: f32 = 0.03;
/// Seconds ahead that a landing is shown.
const HORIZON: f32 = 4.0;
/// A landing slower than this part of the safe speed is an ordinary jump's, and is not marked.
const WORTH_MARKING: f32 = 0.55;
/// Metres of the ring's radius, and metres a second at which the timing ring closes on it.
const RING: (f32, f32) = (0.9, 2.6);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Fall>()
        .add_systems(Startup, spawn)
        .add_systems(Update, foresee.in_set(Phase::Follow))
        .add_systems(Update, drape.in_set(Phase::Draw));
}

/// The end of the player's fall, if it is worth showing.
#[derive(Resource, Default)]
pub(crate) struct Fall {
    pub(crate) landing: Option<Landing>,
    /// For a landing that needs a dodge: seconds until a press would count. Negative once it would.
    pub(crate) until_dodge: Option<f32>,
}

#[derive(Resource)]
struct Decals(Handle<Mesh>);

/// Circles of vertices, each laid on the ground by a ray.
struct Cloth<'a> {
    ground: &'a dyn Collision,
    positions: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Cloth<'_> {
    /// Joins circles round `center`, each with a radius and an opacity. It fades where the ground ends.
    fn add(
        &mut self,
        center: glam::Vec3,
        normal: glam::Vec3,
        time: f64,
        color: Color,
        circles: &[(f32, f32)],
    ) {
        let ((right, ahead), first) = (normal.any_orthonormal_pair(), self.positions.len() as u32);
        for &(radius, opacity) in circles {
            for spoke in 0..SPOKES {
                let (sin, cos) = (TAU * spoke as f32 / SPOKES as f32).sin_cos();
                let (flat, rise) = (
                    center + (right * cos + ahead * sin) * radius,
                    0.1 + radius * 0.5,
                );
                let hit = self
                    .ground
                    .cast(&Ray::new(flat + normal * rise, -normal, rise * 2.0), time)
                    .filter(|hit| hit.distance > 0.0);
                self.positions
                    .push((hit.map_or(flat, |hit| hit.point) + normal * FLOAT).to_bevy());
                self.colors.push(
                    LinearRgba::from(color)
                        .with_alpha(hit.map_or(0.0, |_| opacity))
                        .to_f32_array(),
                );
            }
        }
        for inner in 0..SPOKES * (circles.len() as u32 - 1) {
            let next = inner / SPOKES * SPOKES + (inner + 1) % SPOKES;
            self.indices.extend(
                [
                    inner,
                    next,
                    inner + SPOKES,
                    next,
                    next + SPOKES,
                    inner + SPOKES,
                ]
                .map(|i| first + i),
            );
        }
    }

    fn add_ring(&mut self, landing: &Landing, time: f64, color: Color, radius: f32, width: f32) {
        let circles = [(-0.7, 0.0), (-0.45, 0.95), (0.45, 0.95), (0.7, 0.0)]
            .map(|(across, opacity)| (radius + across * width, opacity));
        self.add(landing.position, landing.normal, time, color, &circles);
    }

    fn into_mesh(mut self) -> Mesh {
        // A mesh may not be empty.
        self.positions.push(Vec3::ZERO);
        self.colors.push([0.0; 4]);
        self.indices.extend([0; 3]);
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
        .with_inserted_indices(Indices::U32(self.indices))
    }
}

fn spawn(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (mesh, material) = (
        meshes.reserve_handle(),
        materials.add(palette::veil(Color::WHITE, 1.8)),
    );
    commands.spawn((
        Mesh3d(mesh.clone()),
        MeshMaterial3d(material),
        NoFrustumCulling,
        NotShadowCaster,
    ));
    commands.insert_resource(Decals(mesh));
}

fn foresee(session: Res<Session>, mut fall: ResMut<Fall>) {
    let settings = session.player().settings();
    let landing = session
        .link
        .with(|client, _| client.landing(HORIZON))
        .filter(|landing| landing.speed > settings.safe_landing_speed * WORTH_MARKING);
    let hard = landing.filter(|landing| landing.speed > settings.safe_landing_speed);
    *fall = Fall {
        landing,
        until_dodge: hard.map(|landing| landing.seconds - settings.dodge_window),
    };
}

fn drape(
    session: Res<Session>,
    fall: Res<Fall>,
    decals: Res<Decals>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    _ = meshes.insert(
        &decals.0,
        session.with_ground(|ground| weave(&session, &fall, ground)),
    );
}

fn weave(session: &Session, fall: &Fall, ground: &dyn Collision) -> Mesh {
    let time = session.time();
    let mut cloth = Cloth {
        ground,
        positions: Vec::new(),
        colors: Vec::new(),
        indices: Vec::new(),
    };
    for character in session.figures().map(|shown| shown.character()) {
        let down = character
            .ground
            .map_or(character.gravity.normalize_or(-character.up), |ground| {
                -ground.normal
            });
        if let Some(hit) = ground.cast(
            &Ray::new(character.position + character.up * 0.3, down, 40.0).radius(0.1),
            time,
        ) {
            let (size, dark) = (
                0.42 + 0.2 / (1.0 + hit.distance * 0.4),
                0.4 + 0.38 / (1.0 + hit.distance * 0.25),
            );
            let circles = [
                (0.0, dark),
                (size * 0.6, dark * 0.9),
                (size * 0.82, dark * 0.5),
                (size, 0.0),
            ];
            cloth.add(
                hit.point,
                hit.normal,
                time,
                Color::srgb(0.02, 0.01, 0.08),
                &circles,
            );
        }
    }
    if let Some(landing) = &fall.landing {
        let then = session.time() + f64::from(landing.seconds);
        let color = fall.until_dodge.map_or(palette::PAPER, |wait| {
            if wait > 0.0 {
                palette::DANGER
            } else {
                palette::MINT
            }
        });
        cloth.add_ring(landing, then, color, RING.0, 0.16);
        if let Some(wait) = fall.until_dodge.filter(|wait| (0.0..1.2).contains(wait)) {
            cloth.add_ring(landing, then, palette::GOLD, RING.0 + wait * RING.1, 0.1);
        }
    }
    cloth.into_mesh()
}
