//! What a scene leaves to the game to draw: pickups, checkpoints, and areas that refuse powers.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, Weak};

use anydown::{Level, Placement, Solid};
use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::Goals;

use crate::session::Session;
use crate::{Phase, palette};

pub(crate) fn plugin(app: &mut App) {
    let is_new = |session: Res<Session>, mut last: Local<Weak<Level>>| {
        !std::mem::replace(&mut *last, Arc::downgrade(session.level())).ptr_eq(&last)
    };
    let respawn = spawn.run_if(is_new);
    app.add_systems(Update, (respawn, pose).chain().in_set(Phase::Draw));
}

#[derive(Component)]
struct Marked {
    placement: Placement,
    kind: Kind,
}

/// With the index of the marker, where there is one.
#[derive(Clone, Copy)]
enum Kind {
    Pickup(usize),
    Checkpoint,
    Flag(usize),
    Ward,
}

/// A plump five-pointed star, facing along Z.
fn star() -> Mesh {
    let rim = |point: u32| {
        (Vec2::from_angle(PI * 0.5 + TAU * point as f32 / 10.0) * [0.42, 0.21][point as usize % 2])
            .extend(0.0)
    };
    let faces = (0..10).flat_map(|point| {
        [
            Vec3::Z * 0.15,
            rim(point),
            rim(point + 1),
            Vec3::NEG_Z * 0.15,
            rim(point + 1),
            rim(point),
        ]
    });
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(faces))
    .with_computed_flat_normals()
}

fn flagpole() -> Mesh {
    let mut pole = Mesh::from(Capsule3d::new(0.035, 2.4)).translated_by(Vec3::Y * 0.9);
    _ = pole.merge(&Mesh::from(Sphere::new(0.08)).translated_by(Vec3::Y * 2.14));
    pole
}

fn spawn(
    mut commands: Commands,
    session: Res<Session>,
    old: Query<Entity, With<Marked>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    let emissive = LinearRgba::rgb(2.4, 1.2, 0.08);
    let gold = materials.add(StandardMaterial {
        base_color: palette::GOLD,
        emissive,
        perceptual_roughness: 0.3,
        ..default()
    });
    let (white, mint) = (
        materials.add(palette::PAPER),
        materials.add(palette::veil(palette::MINT, 1.6)),
    );
    let pennant = Triangle2d::new(Vec2::ZERO, Vec2::new(0.75, 0.24), Vec2::new(0.0, 0.48));
    let (star, pole, pennant) = (
        meshes.add(star()),
        meshes.add(flagpole()),
        meshes.add(pennant),
    );
    let mut add = |placement: &Placement,
                   kind: Kind,
                   mesh: &Handle<Mesh>,
                   material: &Handle<StandardMaterial>| {
        let marked = Marked {
            placement: placement.clone(),
            kind,
        };
        commands.spawn((
            marked,
            Mesh3d(mesh.clone()),
            MeshMaterial3d(material.clone()),
            NotShadowCaster,
        ));
    };
    let scene = &session.level().scene;
    for (index, marker) in scene.markers.iter().enumerate() {
        if marker.tag == Goals::PICKUP {
            add(&marker.placement, Kind::Pickup(index), &star, &gold);
        } else if marker.tag == Goals::CHECKPOINT {
            add(&marker.placement, Kind::Checkpoint, &pole, &white);
            add(&marker.placement, Kind::Flag(index), &pennant, &mint);
        }
    }
    let haze = materials.add(palette::veil(palette::DANGER.with_alpha(0.07), 1.0));
    for area in scene.areas.iter().filter(|area| area.refuses_powers) {
        for surface in Solid::new(area.shape.clone()).surface() {
            add(
                &area.placement,
                Kind::Ward,
                &meshes.add(surface.to_bevy()),
                &haze,
            );
        }
    }
}

fn pose(session: Res<Session>, mut marked: Query<(&Marked, &mut Transform, &mut Visibility)>) {
    let (time, goals) = (session.time(), &session.goals);
    for (Marked { placement, kind }, mut transform, mut visibility) in &mut marked {
        let pose = placement.at_time(time).pose;
        let own_up = pose.rotation * anydown::glam::Vec3::Y;
        let up = (-session.level().field.gravity(pose.position, time))
            .normalize_or(own_up)
            .to_bevy();
        let upright = Transform::from_translation(pose.position.to_bevy())
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, up));
        let beat = |rate: f64, index: usize| {
            ((time * rate - index as f64 * 0.6) % std::f64::consts::TAU) as f32
        };
        let raised = |height: f32, turn: f32| {
            upright
                * Transform::from_xyz(0.0, height, 0.0).with_rotation(Quat::from_rotation_y(turn))
        };
        *transform = match *kind {
            Kind::Pickup(index) => {
                visibility.set_if_neq(if goals.is_collected(index) {
                    Visibility::Hidden
                } else {
                    Visibility::Inherited
                });
                raised(beat(2.6, index).sin() * 0.08, beat(2.0, index))
            }
            Kind::Flag(index) => raised(
                if goals.checkpoint(session.me().id) == Some(index) {
                    1.55
                } else {
                    0.3
                },
                beat(3.0, index).sin() * 0.3,
            ),
            Kind::Checkpoint => upright,
            Kind::Ward => pose.to_bevy(),
        };
    }
}
