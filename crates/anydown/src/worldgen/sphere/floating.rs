//! Fills the air of a sphere with spires that reach into it, moons, wreckage and clouds.
//!
//! Each object is positioned by rejection sampling, and is left out if no position is free.

use std::ops::Range;

use glam::Vec3;

use super::SphereParams;
use super::terrain::SphereTerrain;
use crate::scene::Pattern;
use crate::shape::Shape;
use crate::space::{Motion, Placement, Pose};
use crate::worldgen::material::Material;
use crate::worldgen::math::pose_toward;
use crate::worldgen::noise::Noise;
use crate::worldgen::occupancy::Capsule;
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::props::{self, TreeKind};
use crate::worldgen::rng::Rng;
use crate::worldgen::scene_builder::{Fade, SceneBuilder};
use crate::worldgen::theme::{Colors, Theme};

/// How many positions are tried for each object.
const MAX_ATTEMPTS: usize = 30;
/// The heights above a moon or a hulk between which its own gravity fades.
const GRAVITY_FADE: Fade = Fade {
    start: 6.0,
    end: 15.0,
};
/// The distances from the centre at which moons float, as fractions of the farthest possible.
const MOON_DISTANCES: Range<f32> = 0.25..0.85;
/// The distances from the centre at which wreckage floats, as fractions of the farthest possible.
const WRECKAGE_DISTANCES: Range<f32> = 0.2..0.88;
/// The distances from the centre at which clouds float, as fractions of the farthest possible.
const CLOUD_DISTANCES: Range<f32> = 0.66..0.86;

pub(super) fn fill_air(
    params: &SphereParams<'_>,
    terrain: &SphereTerrain,
    builder: &mut SceneBuilder<'_>,
) {
    let mut scatter = Scatter {
        params,
        terrain,
        builder,
        rng: params.rng.fork("adrift", 0),
    };
    scatter.add_spires();
    scatter.add_moons();
    scatter.add_wreckage();
    scatter.add_clouds();
}

/// What the stages of [`fill_air`] share.
struct Scatter<'a, 'rules> {
    params: &'a SphereParams<'a>,
    terrain: &'a SphereTerrain,
    builder: &'a mut SceneBuilder<'rules>,
    rng: Rng,
}

impl Scatter<'_, '_> {
    /// Reserves room for a ball that moves back and forth by `drift`, and returns where it starts.
    fn reserve_air(&mut self, radius: f32, drift: Vec3, distances: Range<f32>) -> Option<Vec3> {
        let max_distance = self.terrain.air_radius() - radius - drift.length();
        for _ in 0..MAX_ATTEMPTS {
            let direction = self.rng.unit_vector();
            let center = direction * max_distance * self.rng.range(distances.start, distances.end);
            let bounds = Capsule::new(center, center + drift, radius);
            if self.builder.occupancy.try_reserve(bounds) {
                return Some(center);
            }
        }
        None
    }

    fn add_spires(&mut self) {
        const VARIANTS: usize = 4;
        /// The maximum size of a spire, relative to one in the default sphere.
        const MAX_SCALE: f32 = 1.5;
        /// How far a spire may lean for each metre of its height.
        const MAX_LEAN: f32 = 0.2;

        let theme = self.params.theme;
        let scale = self.params.scale().min(MAX_SCALE);
        let variants: Vec<_> = (0..VARIANTS)
            .map(|_| model_spire(&theme.colors, scale, &mut self.rng))
            .collect();
        for index in 0..self.params.scale_by_area(theme.counts.spires) {
            let spire = &variants[index % VARIANTS];
            for _ in 0..MAX_ATTEMPTS {
                let direction = self.rng.unit_vector();
                let position = self.terrain.ground(direction);
                let up = (self.rng.unit_vector() * MAX_LEAN - direction).normalize();
                let tip = position + up * spire.height;
                let bounds = Capsule::new(position, tip, spire.footprint_radius);
                if self.builder.occupancy.try_reserve(bounds) {
                    let rotation = self.rng.rotation_with_up(up);
                    self.builder.instantiate(spire, Pose { position, rotation });
                    break;
                }
            }
        }
    }

    fn add_moons(&mut self) {
        let theme = self.params.theme;
        for _ in 0..self.params.scale_by_area(theme.counts.moons) {
            let radius = self.rng.range(11.0, 22.0);
            let gravity_radius = radius + GRAVITY_FADE.end;
            let Some(center) = self.reserve_air(gravity_radius, Vec3::ZERO, MOON_DISTANCES) else {
                continue;
            };
            let moon = model_moon(theme, radius, &mut self.rng);
            self.builder.instantiate(&moon, Pose::at(center));
            let source = self
                .builder
                .new_source("moon", Shape::sphere(radius), GRAVITY_FADE);
            self.builder.add_local_gravity(source.at(center));
        }
    }

    fn add_wreckage(&mut self) {
        const VARIANTS: usize = 8;
        /// The gap that is kept clear around wreckage that has no gravity, in metres.
        const CLEARANCE: f32 = 2.0;

        let theme = self.params.theme;
        let variants: Vec<_> = (0..VARIANTS)
            .map(|variant| model_wreckage(&theme.colors, variant, &mut self.rng))
            .collect();
        for index in 0..self.params.scale_by_area(theme.counts.wreckage) {
            let Wreckage { prefab, hulk_size } = &variants[index % VARIANTS];
            let drift = self.rng.unit_vector() * self.rng.range(6.0, 16.0);
            let margin = if hulk_size.is_some() {
                GRAVITY_FADE.end
            } else {
                CLEARANCE
            };
            let radius = prefab.bounding_radius + margin;
            let Some(position) = self.reserve_air(radius, drift, WRECKAGE_DISTANCES) else {
                continue;
            };
            // Larger pieces spin more slowly, so that all their edges move at similar speeds.
            let spin = self.rng.unit_vector() * self.rng.range(25.0, 70.0) / prefab.bounding_radius;
            let period_seconds = self.rng.range(50.0, 110.0);
            let phase = self.rng.next_f32();
            let rotation = self.rng.rotation();
            let motion = Motion::default()
                .spin(spin)
                .shuttle(drift, period_seconds, phase);
            let placement = Placement::from(Pose { position, rotation }).moving(motion);
            self.builder.instantiate(prefab, placement.clone());
            if let Some(size) = *hulk_size {
                let source = self
                    .builder
                    .new_source("hulk", Shape::cuboid(size), GRAVITY_FADE);
                self.builder.add_local_gravity(source.placed(placement));
            }
        }
    }

    fn add_clouds(&mut self) {
        const VARIANTS: usize = 5;

        let theme = self.params.theme;
        let variants: Vec<_> = (0..VARIANTS)
            .map(|_| props::cloud(&theme.colors, &mut self.rng))
            .collect();
        for index in 0..self.params.scale_by_area(theme.counts.clouds) {
            let cloud = &variants[index % VARIANTS];
            let radius = cloud.bounding_radius;
            if let Some(position) = self.reserve_air(radius, Vec3::ZERO, CLOUD_DISTANCES) {
                let rotation = self.rng.rotation_with_up(-position.normalize());
                self.builder.instantiate(cloud, Pose { position, rotation });
            }
        }
    }
}

fn model_spire(colors: &Colors, scale: f32, rng: &mut Rng) -> Prefab {
    /// How far a spire extends under the ground, in metres.
    const BURIED_DEPTH: f32 = 14.0;
    /// The band of the profile that is the tip.
    const TIP_BAND: usize = 3;

    let height = rng.range(110.0, 210.0) * scale;
    let radius = height * rng.range(0.07, 0.1);
    let profile = [
        [0.0, -BURIED_DEPTH],
        [radius, -BURIED_DEPTH],
        [radius * 0.8, height * 0.35],
        [radius * 0.45, height * 0.8],
        [0.0, height],
    ];
    let material = |band: usize, side: usize| match band {
        TIP_BAND if side.is_multiple_of(2) => colors.lit_lamp().with_glow(1.4),
        _ => Material::from(colors.leaf)
            .lerp(colors.rock.into(), 0.7 - band as f32 * 0.22)
            .shade(1.0 - 0.12 * (side % 2) as f32),
    };
    let mut prefab = PrefabBuilder::default();
    prefab.body.lathe(Pose::IDENTITY, 5, &profile, material);
    prefab.build("spire", Pattern::Bands, 9.0)
}

/// Models a bumpy ball with patches of rock and a few trees.
fn model_moon(theme: &Theme, radius: f32, rng: &mut Rng) -> Prefab {
    const TREES: usize = 10;
    /// The noise value above which the ground is rock.
    const ROCK_THRESHOLD: f32 = 0.62;

    let colors = &theme.colors;
    let noise = Noise::new(&rng.fork("lumps", radius.to_bits() as usize));
    let ground_color = theme.districts[rng.index(theme.districts.len())].ground[0];
    let surface =
        |direction: Vec3| direction * radius * (0.95 + 0.1 * noise.sample(direction * 2.0));
    let material = |direction: Vec3| {
        let is_rock = noise.sample(direction * 2.6 + 9.0) > ROCK_THRESHOLD;
        let color = if is_rock { colors.rock } else { ground_color };
        Material::from(color).shade(0.85 + 0.3 * noise.sample(direction * 9.0))
    };
    let mut prefab = PrefabBuilder::default();
    prefab.body.sphere(Pose::IDENTITY, 5, surface, material);
    for _ in 0..TREES {
        let direction = rng.unit_vector();
        let pose = pose_toward(surface(direction), direction * radius * 2.0);
        let kind = if rng.chance(0.5) {
            TreeKind::Pine
        } else {
            TreeKind::Broadleaf
        };
        props::add_tree(&mut prefab.trim, pose, kind, colors, rng);
    }
    prefab.build("moon", Pattern::Patches, 3.0)
}

/// A piece of wreckage.
struct Wreckage {
    prefab: Prefab,
    /// The size of its box, if it is a hulk. Only a hulk has gravity.
    hulk_size: Option<Vec3>,
}

/// Models a hulk, a bent plate, a girder or a tank, by turns as `variant` increases.
fn model_wreckage(colors: &Colors, variant: usize, rng: &mut Rng) -> Wreckage {
    let plating = Material::from(if variant.is_multiple_of(2) {
        colors.wall
    } else {
        colors.roof
    });
    let frame = Material::from(colors.frame);
    let lamp = colors.lit_lamp();
    let mut prefab = PrefabBuilder::default();
    let mut hulk_size = None;
    match variant % 4 {
        // A hulk is a box with three bands around it.
        0 => {
            let size = rng.range_vec3([22.0, 7.0, 10.0], [34.0, 10.0, 15.0]);
            prefab.body.cuboid(Pose::IDENTITY, size, plating);
            for (offset, material) in [(-0.35, frame), (0.0, lamp), (0.35, frame)] {
                let pose = Pose::at(Vec3::X * size.x * offset);
                prefab.trim.cuboid(pose, size.with_x(0.6) + 0.06, material);
            }
            hulk_size = Some(size);
        }
        // A bent plate is two thin boxes.
        1 => {
            let size = rng.range_vec3([10.0, 0.8, 7.0], [18.0, 1.2, 13.0]);
            let bend = Pose::at([size.x * 0.66, size.x * 0.15, 0.0]).turned([0.0, 0.0, 40.0]);
            prefab.body.cuboid(Pose::IDENTITY, size, plating);
            prefab
                .body
                .cuboid(bend, size * Vec3::new(0.5, 0.9, 0.7), frame);
        }
        // A girder is a beam that carries a panel.
        2 => {
            let size = rng.range_vec3([14.0, 1.6, 5.0], [26.0, 2.2, 8.0]);
            let ends = [Vec3::NEG_X * size.x * 0.5, Vec3::X * size.x * 0.5];
            let panel = Pose::at(Vec3::X * size.x * 0.2).turned([20.0, 0.0, 0.0]);
            prefab.body.beam(ends, [size.y * 0.6; 2], 4, frame);
            prefab
                .body
                .cuboid(panel, Vec3::new(size.z, 0.4, size.z * 2.0), plating);
        }
        // A tank is a cylinder with pointed ends, and a lit band around its middle.
        _ => {
            let size = rng.range_vec3([2.5, 5.0, 0.0], [4.5, 8.0, 0.0]);
            let radius = size.x;
            let half_length = size.y;
            let profile = [
                [0.0, -half_length],
                [radius, -half_length * 0.7],
                [radius, -0.4],
                [radius, 0.4],
                [radius, half_length * 0.7],
                [0.0, half_length],
            ];
            let materials = [plating, plating, lamp, plating, plating];
            prefab
                .body
                .lathe(Pose::IDENTITY, 8, &profile, |band, _| materials[band]);
        }
    }
    Wreckage {
        prefab: prefab.build_panelled("wreckage"),
        hulk_size,
    }
}
