//! Draws the parts of a scene that have no solid: pickups, checkpoints, and areas that refuse powers.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, Weak};

use anydown::{Level, Placement, Scene, Solid};
use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::Goals;

use super::visibility_of;
use crate::base::{FramePhase, palette};
use crate::session::Session;

/// The number of corners round a star's rim: five tips and five notches.
const STAR_CORNERS: u32 = 10;
/// The distance from a star's centre to a tip, in metres.
const STAR_OUTER_RADIUS: f32 = 0.42;
/// The distance from a star's centre to a notch, in metres.
const STAR_INNER_RADIUS: f32 = 0.21;
/// Half of a star's thickness at its centre, in metres.
const STAR_HALF_THICKNESS: f32 = 0.15;
/// The amplitude of a star's bobbing, in metres.
const STAR_BOB_HEIGHT: f32 = 0.08;
/// The frequency of a star's bobbing, in radians a second.
const STAR_BOB_RATE: f64 = 2.6;
/// The rate at which a star spins, in radians a second.
const STAR_SPIN_RATE: f64 = 2.0;
/// The height of the flag at the player's current checkpoint, in metres.
const RAISED_FLAG_HEIGHT: f32 = 1.55;
/// The height of every other flag, in metres.
const LOWERED_FLAG_HEIGHT: f32 = 0.3;
/// The amplitude of a flag's swaying, in radians.
const FLAG_SWAY_ANGLE: f32 = 0.3;
/// The frequency of a flag's swaying, in radians a second.
const FLAG_SWAY_RATE: f64 = 3.0;
/// The lag of each marker's animation behind the one before it, in radians.
const PHASE_STEP: f64 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (respawn.run_if(has_level_changed), animate)
            .chain()
            .in_set(FramePhase::DrawWorld),
    );
}

#[derive(Component)]
struct MarkerModel(Kind);

/// What a model shows. `marker` and `area` are indices into the scene's lists.
#[derive(Clone, Copy)]
enum Kind {
    Pickup { marker: usize },
    Flagpole { marker: usize },
    Flag { marker: usize },
    NoPowersArea { area: usize },
}

impl Kind {
    fn placement(self, scene: &Scene) -> Option<&Placement> {
        Some(match self {
            Self::Pickup { marker } | Self::Flagpole { marker } | Self::Flag { marker } => {
                &scene.markers.get(marker)?.placement
            }
            Self::NoPowersArea { area } => &scene.areas.get(area)?.placement,
        })
    }
}

fn has_level_changed(session: Res<Session>, mut last_level: Local<Weak<Level>>) -> bool {
    let level = Arc::downgrade(session.original_level());
    let has_changed = !level.ptr_eq(&last_level);
    *last_level = level;
    has_changed
}

/// Builds a thick five-pointed star that faces along Z.
fn star_mesh() -> Mesh {
    let rim = |corner: u32| {
        let radius = if corner.is_multiple_of(2) {
            STAR_OUTER_RADIUS
        } else {
            STAR_INNER_RADIUS
        };
        let angle = PI * 0.5 + TAU * corner as f32 / STAR_CORNERS as f32;
        (Vec2::from_angle(angle) * radius).extend(0.0)
    };
    let mut positions = Vec::new();
    for corner in 0..STAR_CORNERS {
        positions.extend([Vec3::Z * STAR_HALF_THICKNESS, rim(corner), rim(corner + 1)]);
        positions.extend([
            Vec3::NEG_Z * STAR_HALF_THICKNESS,
            rim(corner + 1),
            rim(corner),
        ]);
    }
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_computed_flat_normals()
}

fn flagpole_mesh() -> Mesh {
    let mut pole = Mesh::from(Capsule3d::new(0.035, 2.4)).translated_by(Vec3::Y * 0.9);
    _ = pole.merge(&Mesh::from(Sphere::new(0.08)).translated_by(Vec3::Y * 2.14));
    pole
}

fn flag_mesh() -> Mesh {
    Triangle2d::new(Vec2::ZERO, Vec2::new(0.75, 0.24), Vec2::new(0.0, 0.48)).into()
}

/// Replaces the old level's models with the new one's.
fn respawn(
    mut commands: Commands,
    session: Res<Session>,
    old_models: Query<Entity, With<MarkerModel>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for entity in &old_models {
        commands.entity(entity).despawn();
    }
    let gold = materials.add(StandardMaterial {
        base_color: palette::GOLD,
        emissive: LinearRgba::rgb(2.4, 1.2, 0.08),
        perceptual_roughness: 0.3,
        ..default()
    });
    let white = materials.add(palette::PAPER);
    let mint = materials.add(palette::unlit_translucent(palette::MINT, 1.6));
    let red = materials.add(palette::unlit_translucent(
        palette::DANGER.with_alpha(0.07),
        1.0,
    ));
    let star = meshes.add(star_mesh());
    let flagpole = meshes.add(flagpole_mesh());
    let flag = meshes.add(flag_mesh());
    let mut spawn = |kind: Kind, mesh: &Handle<Mesh>, material: &Handle<StandardMaterial>| {
        commands.spawn((
            MarkerModel(kind),
            Mesh3d(mesh.clone()),
            MeshMaterial3d(material.clone()),
            NotShadowCaster,
        ));
    };
    let scene = &session.level().scene;
    for (index, marker) in scene.markers.iter().enumerate() {
        if marker.tag == Goals::PICKUP {
            spawn(Kind::Pickup { marker: index }, &star, &gold);
        } else if marker.tag == Goals::CHECKPOINT {
            spawn(Kind::Flagpole { marker: index }, &flagpole, &white);
            spawn(Kind::Flag { marker: index }, &flag, &mint);
        }
    }
    for (index, area) in scene
        .areas
        .iter()
        .enumerate()
        .filter(|(_, area)| area.refuses_powers)
    {
        for surface in Solid::new(area.shape.clone()).surface() {
            let mesh = meshes.add(surface.to_bevy());
            spawn(Kind::NoPowersArea { area: index }, &mesh, &red);
        }
    }
}

/// Stands each marker's model upright in the gravity there, and animates it.
fn animate(
    session: Res<Session>,
    mut models: Query<(&MarkerModel, &mut Transform, &mut Visibility)>,
) {
    let time = session.time();
    let goals = &session.status.goals;
    let phase = |rate: f64, marker: usize| {
        ((time * rate - marker as f64 * PHASE_STEP) % std::f64::consts::TAU) as f32
    };
    for (&MarkerModel(kind), mut transform, mut visibility) in &mut models {
        let Some(placement) = kind.placement(&session.level().scene) else {
            continue;
        };
        let pose = placement.at_time(time).pose;
        let gravity = session.level().field.gravity(pose.position, time);
        let up = (-gravity).normalize_or(pose.rotation * anydown::glam::Vec3::Y);
        let upright = Transform::from_translation(pose.position.to_bevy())
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, up.to_bevy()));
        let raised = |height: f32, yaw: f32| {
            upright
                * Transform::from_xyz(0.0, height, 0.0).with_rotation(Quat::from_rotation_y(yaw))
        };
        *transform = match kind {
            Kind::Pickup { marker } => {
                visibility.set_if_neq(visibility_of(!goals.is_collected(marker)));
                let height = phase(STAR_BOB_RATE, marker).sin() * STAR_BOB_HEIGHT;
                raised(height, phase(STAR_SPIN_RATE, marker))
            }
            Kind::Flag { marker } => {
                let is_current = goals.checkpoint(session.local_id()) == Some(marker);
                let height = if is_current {
                    RAISED_FLAG_HEIGHT
                } else {
                    LOWERED_FLAG_HEIGHT
                };
                raised(
                    height,
                    phase(FLAG_SWAY_RATE, marker).sin() * FLAG_SWAY_ANGLE,
                )
            }
            Kind::Flagpole { .. } => upright,
            Kind::NoPowersArea { .. } => pose.to_bevy(),
        };
    }
}
