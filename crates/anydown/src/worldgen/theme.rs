//! A theme in the rules: the colours, terrain and structures of one sphere.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::material::Material;
use super::math::smoothstep;
use super::noise::Noise;
use crate::formats::scene_file::values::Paint;
use crate::invalid::{Checked, Invalid, Within, between};
use crate::scene::check_all;

/// The maximum weight of a theme or a district.
const MAX_WEIGHT: f32 = 400.0;
/// The maximum number of rings.
const MAX_RINGS: f32 = 4.0;
/// The maximum count of any other kind of structure.
const MAX_COUNT: f32 = 400.0;
/// The maximum number of one kind of prop in a square kilometre.
const MAX_PROP_DENSITY: f32 = 4000.0;
/// The glow of a lamp, as a multiple of its colour.
pub(super) const LAMP_GLOW: f32 = 3.0;
/// The glow of a lit window, as a multiple of its colour.
const WINDOW_GLOW: f32 = 2.6;
/// The fraction of a terrace's width at which the slope up to the next terrace starts.
const TERRACE_SLOPE_START: f32 = 0.3;
/// The fraction of a terrace's width at which that slope ends.
const TERRACE_SLOPE_END: f32 = 0.7;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Theme {
    pub(super) name: String,
    #[serde(default = "super::rules::default_weight")]
    pub(super) weight: f32,
    pub(super) colors: Colors,
    pub(super) relief: Relief,
    pub(super) core: Core,
    #[serde(default)]
    pub(super) counts: Counts,
    #[serde(rename = "district")]
    pub(super) districts: Vec<DistrictKind>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Colors {
    pub(super) haze: Paint,
    pub(super) sun: Paint,
    pub(super) wall: Paint,
    pub(super) roof: Paint,
    pub(super) frame: Paint,
    pub(super) lamp: Paint,
    pub(super) window: Paint,
    pub(super) rock: Paint,
    pub(super) leaf: Paint,
    pub(super) sea: Paint,
}

impl Colors {
    pub(super) fn lit_lamp(&self) -> Material {
        Material::from(self.lamp).with_glow(LAMP_GLOW)
    }

    pub(super) fn lit_window(&self) -> Material {
        Material::from(self.window).with_glow(WINDOW_GLOW)
    }
}

/// The shape of the terrain.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Relief {
    /// The height of the highest ground above the lowest, in metres.
    pub(super) height: f32,
    /// The distance from one hill to the next, in metres.
    pub(super) size: f32,
    /// The blend from round hills, at 0, to sharp ridges, at 1.
    #[serde(default)]
    pub(super) ridges: f32,
    /// The number of steps that the slopes are cut into.
    #[serde(default)]
    pub(super) terraces: u8,
    /// The sea level, as a fraction of the height. The sea is solid.
    #[serde(default)]
    pub(super) sea: f32,
    /// The glow of the sea, as a multiple of its colour.
    #[serde(default)]
    pub(super) sea_glow: f32,
}

/// The structure at the centre of a sphere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Core {
    /// A sun alone.
    Sun,
    /// A shaft from pole to pole.
    Spindle,
    /// A sun inside hoops.
    Furnace,
    /// A small sun among shards.
    Crystal,
}

/// How many of each structure a sphere of the default radius has. Most scale with the sphere's size.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Counts {
    pub(super) rings: u16,
    pub(super) spokes: u16,
    pub(super) hanging_towers: u16,
    pub(super) moons: u16,
    pub(super) wreckage: u16,
    pub(super) spires: u16,
    pub(super) clouds: u16,
}

/// A kind of district, which is a biome: the colours of its ground, and the props on it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DistrictKind {
    pub(super) name: String,
    #[serde(default = "super::rules::default_weight")]
    pub(super) weight: f32,
    /// The colours of which the ground is a patchwork.
    pub(super) ground: Vec<Paint>,
    /// The number of each prop in a square kilometre.
    #[serde(default)]
    pub(super) props: BTreeMap<Prop, f32>,
}

/// A kind of scenery that is scattered over the ground. Kinds are scattered in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Prop {
    Highrise,
    Chimney,
    Dome,
    Tank,
    House,
    Crystal,
    Boulder,
    Grove,
    Pines,
}

impl Prop {
    /// Returns the name that the prop's solids have in a scene.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Highrise => "highrise",
            Self::Chimney => "chimney",
            Self::Dome => "dome",
            Self::Tank => "tank",
            Self::House => "house",
            Self::Crystal => "crystal",
            Self::Boulder => "boulder",
            Self::Grove => "grove",
            Self::Pines => "pines",
        }
    }

    pub(super) fn is_building(self) -> bool {
        matches!(
            self,
            Self::Highrise | Self::Chimney | Self::Dome | Self::Tank | Self::House
        )
    }
}

impl Theme {
    pub(super) fn check(&self) -> Checked {
        between("weight", self.weight, 0.0, MAX_WEIGHT)?;
        self.relief.check().within("relief")?;
        self.counts.check().within("counts")?;
        check_all("district", &self.districts, DistrictKind::check)?;
        if self.districts.iter().all(|district| district.weight == 0.0) {
            return Err(Invalid::new(
                "district",
                "the theme has no district",
                "give it a [[theme.district]] with a weight",
            ));
        }
        Ok(())
    }
}

impl Counts {
    fn check(&self) -> Checked {
        between("rings", self.rings.into(), 0.0, MAX_RINGS)?;
        between("spokes", self.spokes.into(), 0.0, MAX_COUNT)?;
        between("hanging_towers", self.hanging_towers.into(), 0.0, MAX_COUNT)?;
        between("moons", self.moons.into(), 0.0, MAX_COUNT)?;
        between("wreckage", self.wreckage.into(), 0.0, MAX_COUNT)?;
        between("spires", self.spires.into(), 0.0, MAX_COUNT)?;
        between("clouds", self.clouds.into(), 0.0, MAX_COUNT)
    }
}

impl DistrictKind {
    fn check(&self) -> Checked {
        between("weight", self.weight, 0.0, MAX_WEIGHT)?;
        for &density in self.props.values() {
            between("props", density, 0.0, MAX_PROP_DENSITY)?;
        }
        if self.ground.is_empty() {
            return Err(Invalid::new(
                "ground",
                "the ground has no colour",
                "list at least one",
            ));
        }
        Ok(())
    }
}

impl Relief {
    fn check(&self) -> Checked {
        between("height", self.height, 0.0, 60.0)?;
        between("size", self.size, 40.0, 4000.0)?;
        between("ridges", self.ridges, 0.0, 1.0)?;
        between("sea", self.sea, 0.0, 1.0)?;
        between("sea_glow", self.sea_glow, 0.0, 20.0)
    }

    /// Returns the terrain's height at `point`, from 0 to 1, ignoring the sea.
    ///
    /// It blends fractal noise with ridged noise, and then cuts the result into terraces.
    pub(super) fn elevation(&self, noise: &Noise, point: Vec3) -> f32 {
        let hills = noise.fractal(point / self.size);
        let ridge = 1.0 - (hills * 2.0 - 1.0).abs();
        let elevation = hills + (ridge * ridge - hills) * self.ridges;
        if self.terraces == 0 {
            return elevation;
        }
        let terraces = f32::from(self.terraces);
        let level = elevation * terraces;
        let slope = smoothstep(TERRACE_SLOPE_START, TERRACE_SLOPE_END, level.fract());
        (level.floor() + slope) / terraces
    }
}
