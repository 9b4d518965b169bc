//! Models of crystals, boulders, trees and clouds.

use glam::Vec3;

use super::FOUNDATION_DEPTH;
use crate::scene::Color;
use crate::space::Pose;
use crate::worldgen::material::Material;
use crate::worldgen::math::{pose_toward, unit_circle};
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::noise::Noise;
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::rng::Rng;
use crate::worldgen::theme::Colors;

/// Models a cluster of leaning shards with glowing tips.
pub(super) fn crystal(colors: &Colors, rng: &mut Rng) -> PrefabBuilder {
    const SHARDS: usize = 3;
    /// How far a shard leans outward for each metre of its height.
    const LEAN: f32 = 0.35;
    /// The band of the profile that is a shard's tip.
    const TIP_BAND: usize = 2;

    let material = |band: usize, side: usize| match band {
        TIP_BAND => colors.lit_lamp().with_glow(1.3),
        _ => Material::from(colors.leaf).shade(1.0 - 0.1 * side as f32),
    };
    let mut prefab = PrefabBuilder::default();
    for shard in 0..SHARDS {
        let height = rng.range(8.0, 26.0) / (1.0 + shard as f32 * 0.5);
        let lean = unit_circle(shard as f32 / SHARDS as f32) * LEAN;
        let pose = pose_toward(Vec3::ZERO, Vec3::new(lean.x, 1.0, lean.y));
        let profile = [
            [0.0, -FOUNDATION_DEPTH],
            [height * 0.1, -FOUNDATION_DEPTH],
            [height * 0.15, height * 0.75],
            [0.0, height],
        ];
        prefab.body.lathe(pose, 5, &profile, material);
    }
    prefab
}

/// Models an ellipsoid that is displaced by noise.
pub(super) fn boulder(colors: &Colors, rng: &mut Rng) -> PrefabBuilder {
    let radii = rng.range_vec3([3.0, 2.5, 3.0], [8.0, 6.0, 7.0]);
    let noise = Noise::new(rng);
    let position =
        |direction: Vec3| direction * radii * (0.75 + 0.4 * noise.sample(direction * 2.0));
    let material = |direction: Vec3| {
        Material::from(colors.rock).shade(0.8 + 0.4 * noise.sample(direction * 6.0))
    };
    let mut prefab = PrefabBuilder::default();
    prefab.body.sphere(Pose::IDENTITY, 2, position, material);
    prefab
}

#[derive(Clone, Copy)]
pub(in crate::worldgen) enum TreeKind {
    Broadleaf,
    Pine,
}

/// The far level of detail of a tree, as a profile for a lathe.
pub(in crate::worldgen) struct TreeLod {
    profile: [[f32; 2]; 3],
    material: Material,
}

/// Models a few trees on a jittered Fermat spiral, which spaces them evenly. They do not collide.
pub(super) fn tree_cluster(kind: TreeKind, colors: &Colors, rng: &mut Rng) -> PrefabBuilder {
    const TREES: usize = 9;
    /// The golden angle, in turns.
    const GOLDEN_ANGLE: f32 = 0.382;
    /// The scale of the spiral, in metres.
    const SPACING: f32 = 4.4;

    let mut prefab = PrefabBuilder::default();
    for index in 0..TREES {
        let direction = unit_circle(index as f32 * GOLDEN_ANGLE);
        let offset = direction * SPACING * (index as f32 + rng.next_f32()).sqrt();
        let pose = Pose {
            position: Vec3::new(offset.x, 0.0, offset.y),
            rotation: rng.rotation_with_up(Vec3::Y),
        };
        let lod = add_tree(&mut prefab.near_lod, pose, kind, colors, rng);
        prefab
            .far_lod
            .lathe(pose, 4, &lod.profile, |_, _| lod.material);
    }
    prefab
}

/// Adds a tree to `mesh`, and returns a simpler shape that can replace it at a distance.
pub(in crate::worldgen) fn add_tree(
    mesh: &mut MeshBuilder,
    pose: Pose,
    kind: TreeKind,
    colors: &Colors,
    rng: &mut Rng,
) -> TreeLod {
    /// The colour of the trunk, in sRGB.
    const BARK_COLOR: u32 = 0x6b4a36;
    /// How far the leaves may turn toward the warm colour of the windows, from 0 to 1.
    const MAX_AUTUMN_TINT: f32 = 0.45;
    /// The profile of a pine's three tiers of branches, in multiples of its height.
    const PINE_PROFILE: [[f32; 2]; 7] = [
        [0.0, 0.28],
        [0.26, 0.24],
        [0.1, 0.55],
        [0.19, 0.52],
        [0.06, 0.8],
        [0.12, 0.77],
        [0.0, 1.1],
    ];
    /// The profile of a distant pine, in multiples of its height.
    const FAR_PINE_PROFILE: [[f32; 2]; 3] = [[0.0, 0.1], [0.28, 0.24], [0.0, 1.1]];
    /// The profile of a distant broadleaf tree, in multiples of its height.
    const FAR_BROADLEAF_PROFILE: [[f32; 2]; 3] = [[0.0, 0.15], [0.44, 0.66], [0.0, 1.05]];

    let height = rng.range(6.5, 11.0);
    let noise = Noise::new(rng);
    // Raising the draw to the sixth power leaves most trees green, and tints a few.
    let draw = rng.next_f32();
    let squared = draw * draw;
    let tint = squared * (squared * squared) * MAX_AUTUMN_TINT;
    let leaves = Material::from(colors.leaf)
        .lerp(colors.window.into(), tint)
        .shade(rng.range(0.6, 1.15));

    let trunk = [[0.45, -FOUNDATION_DEPTH * 0.6], [0.22, height * 0.5]];
    mesh.lathe(pose, 4, &trunk, |_, _| Color::hex(BARK_COLOR).into());
    let scaled = |[x, y]: [f32; 2]| [x * height, y * height];
    match kind {
        TreeKind::Pine => {
            let material = |band: usize, _| leaves.shade(0.7 + 0.06 * band as f32);
            mesh.lathe(pose, 6, &PINE_PROFILE.map(scaled), material);
            TreeLod {
                profile: FAR_PINE_PROFILE.map(scaled),
                material: leaves.shade(0.85),
            }
        }
        TreeKind::Broadleaf => {
            let crown = pose.then(&Pose::at(Vec3::Y * height * 0.68));
            let position = |direction: Vec3| {
                direction * height * (0.27 + 0.14 * noise.sample(direction * 2.0))
            };
            let material = |direction: Vec3| leaves.shade(0.9 + 0.2 * direction.y);
            mesh.sphere(crown, 2, position, material);
            TreeLod {
                profile: FAR_BROADLEAF_PROFILE.map(scaled),
                material: leaves,
            }
        }
    }
}

/// Models a row of flat-bottomed puffs, with the largest in the middle. It does not collide.
pub(in crate::worldgen) fn cloud(colors: &Colors, rng: &mut Rng) -> Prefab {
    const PUFFS: usize = 6;
    /// The index of the middle of the row, which lies between two puffs.
    const MIDDLE_INDEX: f32 = (PUFFS - 1) as f32 / 2.0;

    let half_length = rng.range(14.0, 26.0);
    let material = Material::from(Color([1.0; 3]))
        .lerp(colors.haze.into(), 0.25)
        .with_glow(0.25);
    let mut prefab = PrefabBuilder::default();
    for puff in 0..PUFFS {
        let from_middle = puff as f32 / MIDDLE_INDEX - 1.0;
        let radius = half_length * (0.5 - 0.26 * from_middle.abs()) * rng.range(0.8, 1.1);
        let sideways = rng.range(-0.25, 0.25) * half_length;
        let pose = Pose::at([from_middle * half_length, radius * 0.3, sideways]);
        let position = |direction: Vec3| {
            let flattening = if direction.y < 0.0 { 0.35 } else { 0.7 };
            direction * Vec3::new(1.0, flattening, 0.9) * radius
        };
        prefab.trim.sphere(pose, 3, position, |_| material);
    }
    prefab.build_panelled("cloud")
}
