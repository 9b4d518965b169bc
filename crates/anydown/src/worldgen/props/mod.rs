//! Props: the buildings, rocks and trees that are scattered over the ground, and clouds.
//!
//! In a prop's own frame, Y is up and the ground is at zero. Dimensions are in metres.

mod buildings;
mod nature;

use std::collections::BTreeMap;

use glam::Vec3;

pub(super) use self::buildings::hanging_tower;
pub(super) use self::nature::{TreeKind, add_tree, cloud};

use self::buildings::Palette;
use super::occupancy::Capsule;
use super::place::GroundPoint;
use super::prefab::Prefab;
use super::rng::Rng;
use super::scene_builder::SceneBuilder;
use super::theme::{Colors, Prop, Theme};
use crate::scene::Pattern;
use crate::space::{Pose, turn};

/// How many different models of each prop a world has.
const VARIANTS: usize = 6;
/// How far a prop extends below the ground, in metres, so that it can stand on a slope.
const FOUNDATION_DEPTH: f32 = 6.0;
/// The margin around a solid prop, in metres, which leaves room to walk between two.
const WALKING_CLEARANCE: f32 = 1.5;
/// The fraction of its footprint that a prop with no collider reserves. Its edges may overlap others.
const FOLIAGE_FOOTPRINT: f32 = 0.8;

/// The models of every prop that a theme uses.
pub(super) struct PropLibrary {
    variants: BTreeMap<Prop, Vec<Prefab>>,
}

impl PropLibrary {
    /// Models the props of `theme`. A `height_scale` below one shortens the tall buildings.
    pub(super) fn new(theme: &Theme, height_scale: f32, rng: &mut Rng) -> Self {
        let mut variants = BTreeMap::new();
        for district in &theme.districts {
            for &prop in district.props.keys() {
                variants.entry(prop).or_insert_with(|| {
                    (0..VARIANTS)
                        .map(|_| model_prop(prop, &theme.colors, height_scale, rng))
                        .collect()
                });
            }
        }
        Self { variants }
    }

    /// Places a random variant of `prop` on the ground if there is room, and returns whether there was.
    ///
    /// A building is aligned with `street_direction`, or at a right angle to it.
    pub(super) fn try_place(
        &self,
        prop: Prop,
        GroundPoint { position, up }: GroundPoint,
        street_direction: Vec3,
        builder: &mut SceneBuilder<'_>,
        rng: &mut Rng,
    ) -> bool {
        let prefab = &self.variants[&prop][rng.index(VARIANTS)];
        let radius = if prefab.collider().is_some() {
            prefab.footprint_radius + WALKING_CLEARANCE
        } else {
            prefab.footprint_radius * FOLIAGE_FOOTPRINT
        };
        let bounds = Capsule::new(position, position + up * prefab.height, radius);
        if !builder.occupancy.try_reserve(bounds) {
            return false;
        }
        let facing = if rng.chance(0.5) {
            street_direction
        } else {
            street_direction.cross(up)
        };
        let rotation = if prop.is_building() {
            turn::looking(turn::across(facing, up), up)
        } else {
            rng.rotation_with_up(up)
        };
        builder.instantiate(prefab, Pose { position, rotation });
        true
    }
}

fn model_prop(prop: Prop, colors: &Colors, height_scale: f32, rng: &mut Rng) -> Prefab {
    // Only buildings use the palette, but skipping its draws for other props would change the worlds.
    let palette = Palette::random(colors, rng);
    let prefab = match prop {
        Prop::Highrise => buildings::highrise(&palette, height_scale, rng),
        Prop::Chimney => buildings::chimney(&palette, height_scale, rng),
        Prop::Dome => buildings::dome(&palette, rng),
        Prop::Tank => buildings::tank(&palette, rng),
        Prop::House => buildings::house(&palette, rng),
        Prop::Crystal => nature::crystal(colors, rng),
        Prop::Boulder => nature::boulder(colors, rng),
        Prop::Grove => nature::tree_cluster(TreeKind::Broadleaf, colors, rng),
        Prop::Pines => nature::tree_cluster(TreeKind::Pine, colors, rng),
    };
    if prop.is_building() {
        prefab.build_panelled(prop.name())
    } else {
        prefab.build(prop.name(), Pattern::Plain, 1.0)
    }
}
