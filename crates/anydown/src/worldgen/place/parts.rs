//! Models the parts that the rules put around a place's rooms.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::kind::{Form, Part, PartPaint};
use super::rooms::RoomMesher;
use crate::space::{Aabb, Pose, quat};
use crate::worldgen::material::Material;
use crate::worldgen::math::Y_AXIS;
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::noise::Noise;
use crate::worldgen::theme::Colors;

/// One copy of a part, in the frame of its place.
pub(super) struct PartInstance<'a> {
    part: &'a Part,
    pose: Pose,
}

/// Adds every copy of every part to the body of `rooms`, and returns them.
pub(super) fn add_parts<'a>(
    rooms: &mut RoomMesher<'a>,
    colors: &Colors,
    noise: &Noise,
) -> Vec<PartInstance<'a>> {
    let mut instances = Vec::new();
    for part in &rooms.kind.parts {
        let material = match part.paint {
            PartPaint::Wall => rooms.wall,
            PartPaint::Lamp => rooms.lamp,
            PartPaint::Roof => colors.roof.into(),
            PartPaint::Frame => colors.frame.into(),
            PartPaint::Rock => colors.rock.into(),
            PartPaint::Leaf => colors.leaf.into(),
        };
        let first_pose = Pose {
            position: part.position,
            rotation: part.rotation.0,
        };
        let copies = part.copies.unwrap_or(1);
        for copy in 0..copies {
            let yaw = Pose {
                position: Vec3::ZERO,
                rotation: quat::about_axis(Y_AXIS, TAU * f32::from(copy) / f32::from(copies)),
            };
            let pose = yaw.then(&first_pose);
            let instance = PartInstance { part, pose };
            instance.add_to(&mut rooms.prefab.body, material, noise);
            instances.push(instance);
        }
    }
    instances
}

impl PartInstance<'_> {
    fn add_to(&self, mesh: &mut MeshBuilder, material: Material, noise: &Noise) {
        let pose = self.pose;
        let half_size = self.part.size * 0.5;
        // Each profile spans -1 to 1, and is stretched to the part's size.
        let mut lathe = |sides: usize, profile: &[[f32; 2]]| {
            let profile: Vec<_> = profile
                .iter()
                .map(|&[radius, y]| [radius, y * half_size.y])
                .collect();
            mesh.scaled_lathe(pose, half_size.xz(), sides, &profile, |_, _| material);
        };
        match self.part.form {
            Form::Drum => lathe(12, &[[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]]),
            Form::Spike => lathe(6, &[[0.0, -1.0], [1.0, -1.0], [0.0, 1.0]]),
            Form::Gem => lathe(6, &[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]]),
            Form::Box => mesh.cuboid(pose, self.part.size, material),
            Form::Ball => mesh.sphere(pose, 4, |direction| direction * half_size, |_| material),
            Form::Rock => {
                let bump = |direction: Vec3| noise.sample(direction * 2.3 + pose.position);
                mesh.sphere(
                    pose,
                    2,
                    |direction| direction * half_size * (0.7 + 0.3 * bump(direction)),
                    |direction| material.shade(0.8 + 0.4 * bump(direction * 3.0)),
                );
            }
            Form::Ring => {
                let major_radius = half_size.x - half_size.y;
                mesh.torus(pose, major_radius, half_size.y, 24, 4, |_, _| material);
            }
        }
    }

    /// Returns whether `point` is within `margin` of the part. Any form but a ring counts as its box.
    pub(super) fn is_near(&self, point: Vec3, margin: f32) -> bool {
        let local = self.pose.to_local(point);
        let half_size = self.part.size * 0.5;
        match self.part.form {
            Form::Ring => {
                let major_radius = half_size.x - half_size.y;
                let from_tube_axis = Vec2::new(local.xz().length() - major_radius, local.y);
                from_tube_axis.length() < half_size.y + margin
            }
            _ => Aabb::centered(half_size).distance(local) < margin,
        }
    }
}
