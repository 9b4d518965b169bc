//! Generates floating islands.
//!
//! Each island pulls toward a disc through its middle, so its top, its rounded rim and its underside
//! can all be walked on. There is no gravity between islands.
//!
//! 1. The islands are laid out, each beside an earlier one.
//! 2. The spawn and the places are positioned, and the terrain under them is flattened.
//! 3. Each island gets its mesh, its gravity and its props.
//! 4. Clouds fill some of the space that is left.

mod layout;
mod mesh;
mod terrain;

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use glam::Vec3;

use self::terrain::{IslandTerrain, PAD_BLEND, random_point_in_disc};
use super::Rules;
use super::math::M2_PER_KM2;
use super::occupancy::Capsule;
use super::place::{self, Pad, Place, Terrain};
use super::props::{self, PropLibrary};
use super::rng::Rng;
use super::scene_builder::{Fade, SceneBuilder};
use super::theme::DistrictKind;
use crate::invalid::{Invalid, between};
use crate::scene::{Scene, Spawn};
use crate::shape::Shape;
use crate::space::Pose;

/// The radius of an island's rounded rim, which is half its thickness, in metres.
const RIM_RADIUS: f32 = 7.0;
/// The heights above an island between which its gravity fades.
const GRAVITY_FADE: Fade = Fade {
    start: 60.0,
    end: 110.0,
};
/// The height of tall buildings, relative to those in a sphere.
const PROP_HEIGHT_SCALE: f32 = 0.3;

/// One floating island.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Island {
    /// The island's centre, level with the top of its rim. Y is up on its top side.
    pub pose: Pose,
    /// The distance from the centre to where the rim begins to curve, in metres.
    pub radius: f32,
}

/// A world of floating islands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Islands {
    /// The whole world. The spawn is on the first island.
    pub scene: Scene,
    /// The name of the world's theme in the [`Rules`].
    pub theme: String,
    /// The position and size of each island.
    pub islands: Vec<Island>,
    /// The points of interest. The first holds the key objective.
    pub places: Vec<Place>,
}

impl Islands {
    /// The numbers of islands that a world may have.
    pub const COUNT_RANGE: RangeInclusive<usize> = 2..=100;
    /// The radii that the largest island may have, in metres.
    pub const RADIUS_RANGE: RangeInclusive<f32> = 80.0..=500.0;
    /// The default number of islands.
    pub const COUNT: usize = 12;
    /// The default radius of the largest island, in metres.
    pub const RADIUS: f32 = 110.0;

    /// Generates `count` islands, of which the largest has this `radius`.
    ///
    /// # Errors
    /// If the count is outside [`Self::COUNT_RANGE`], the radius is outside [`Self::RADIUS_RANGE`],
    /// or the rules ask for places that there is no room for.
    pub fn new(seed: u64, count: usize, radius: f32, rules: &Rules) -> Result<Self, Invalid> {
        let (min_count, max_count) = Self::COUNT_RANGE.into_inner();
        between("count", count as f32, min_count as f32, max_count as f32)?;
        let (min_radius, max_radius) = Self::RADIUS_RANGE.into_inner();
        between("radius", radius, min_radius, max_radius)?;

        let mut rng = Rng::new(seed).fork("islands", 0);
        let theme = rules.theme(&rng, 0);
        let mut builder = SceneBuilder::new(rules, theme, rng, "islands".into());
        let islands = layout::lay_out(count, radius, &mut rng);
        let mut terrain = IslandTerrain::new(islands, theme.relief, &rng);
        add_spawn(&mut terrain, &mut builder);
        let places = place::generate_places(&mut builder, &mut terrain)?;

        let library = PropLibrary::new(theme, PROP_HEIGHT_SCALE, &mut rng);
        for index in 0..count {
            let weights = theme.districts.iter().map(|district| district.weight);
            let district = &theme.districts[rng.weighted_index(weights).unwrap_or(0)];
            let island = terrain.islands[index];
            let prefab = mesh::model_island(&terrain, index, district, &theme.colors, &mut rng);
            builder.instantiate(&prefab, island.pose);
            add_gravity(island, &mut builder);
            scatter_props(&terrain, index, district, &library, &mut builder, &mut rng);
        }
        scatter_clouds(&terrain, &mut builder, &mut rng);
        Ok(Self {
            scene: builder.scene,
            theme: theme.name.clone(),
            islands: terrain.islands,
            places,
        })
    }
}

/// Adds a spawn on flat, clear ground on the first island, facing its centre.
fn add_spawn(terrain: &mut IslandTerrain, builder: &mut SceneBuilder<'_>) {
    /// The spawn's distance from the centre, as a fraction of the island's radius.
    const DISTANCE_FRACTION: f32 = 0.75;
    /// The radius of the flat ground around the spawn, in metres.
    const FLAT_RADIUS: f32 = 9.0;
    /// The radius that is kept clear around the spawn, in metres.
    const CLEAR_RADIUS: f32 = 12.0;
    /// The spawn's height above the ground, in metres.
    const GROUND_GAP: f32 = 0.05;

    let Island { pose, radius } = terrain.islands[0];
    let ground = terrain.ground_point(0, Vec3::Z * radius * DISTANCE_FRACTION);
    terrain.flatten(Pad {
        pose: Pose {
            position: ground.position,
            ..pose
        },
        radius: FLAT_RADIUS,
        blend: PAD_BLEND,
    });
    builder
        .occupancy
        .reserve(Capsule::sphere(ground.position, CLEAR_RADIUS));
    let position = ground.position + ground.up * GROUND_GAP;
    let facing = pose.rotation * Vec3::NEG_Z;
    builder.scene.spawns.push(Spawn::new(position, facing));
}

fn add_gravity(island: Island, builder: &mut SceneBuilder<'_>) {
    let disc = Shape::Cylinder {
        radius: island.radius + RIM_RADIUS,
        height: RIM_RADIUS * 2.0,
        rounding: RIM_RADIUS,
    };
    let pose = island.pose.then(&Pose::at(Vec3::NEG_Y * RIM_RADIUS));
    let source = builder
        .new_source("island", disc, GRAVITY_FADE)
        .placed(pose);
    builder.scene.sources.push(source);
}

/// Scatters the props of `district` over the top of island `index`.
fn scatter_props(
    terrain: &IslandTerrain,
    index: usize,
    district: &DistrictKind,
    library: &PropLibrary,
    builder: &mut SceneBuilder<'_>,
    rng: &mut Rng,
) {
    /// How many positions are tried for each prop that the density asks for, since some are occupied.
    const ATTEMPTS_PER_PROP: f32 = 1.5;
    /// The width of the strip along the rim in which no prop is centred, in metres.
    const RIM_MARGIN: f32 = 16.0;

    let Island { pose, radius } = terrain.islands[index];
    let area_km2 = PI * radius * radius / M2_PER_KM2;
    let street_direction = pose.rotation * Vec3::X;
    for (&prop, &density) in &district.props {
        // The random term rounds the count up or down without bias.
        let attempts = (density * area_km2 * ATTEMPTS_PER_PROP + rng.next_f32()) as usize;
        for _ in 0..attempts {
            let local = random_point_in_disc(radius - RIM_MARGIN, rng);
            let ground = terrain.ground_point(index, local);
            library.try_place(prop, ground, street_direction, builder, rng);
        }
    }
}

fn scatter_clouds(terrain: &IslandTerrain, builder: &mut SceneBuilder<'_>, rng: &mut Rng) {
    const VARIANTS: usize = 4;
    const CLOUDS_PER_ISLAND: usize = 2;
    /// How many positions are tried for a cloud before it is left out.
    const MAX_ATTEMPTS: usize = 20;

    let variants: Vec<_> = (0..VARIANTS)
        .map(|_| props::cloud(&builder.theme.colors, rng))
        .collect();
    let count = terrain.islands.len() * CLOUDS_PER_ISLAND;
    for cloud in variants.iter().cycle().take(count) {
        let radius = cloud.bounding_radius;
        for _ in 0..MAX_ATTEMPTS {
            if let Some(position) = terrain.sample_air(radius, 0.0, rng)
                && builder
                    .occupancy
                    .try_reserve(Capsule::sphere(position, radius))
            {
                let rotation = rng.rotation_with_up(Vec3::Y);
                builder.instantiate(cloud, Pose { position, rotation });
                break;
            }
        }
    }
}
