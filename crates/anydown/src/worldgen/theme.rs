//! What one sphere looks like, and what it is built of.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::dice::{Dice, ease};
use super::model::Coat;
use crate::formats::scene_file::values::Paint;
use crate::invalid::{Checked, Invalid, Within, between};
use crate::scene::check_all;

/// No count of structures may be more than this, nor any density more than ten times this.
const MOST: f32 = 400.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Theme {
    pub(super) name: String,
    #[serde(default = "super::rules::one")]
    pub(super) weight: f32,
    pub(super) colors: Colors,
    pub(super) relief: Relief,
    pub(super) core: Core,
    /// In a sphere of 500 m. Those on or near the shell grow in number with its area.
    #[serde(default)]
    pub(super) counts: Counts,
    pub(super) district: Vec<District>,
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

impl From<Paint> for Coat {
    fn from(paint: Paint) -> Self {
        paint.0.into()
    }
}

impl Colors {
    pub(super) fn lamp(&self) -> Coat {
        Coat::from(self.lamp).shining(3.0)
    }

    pub(super) fn window(&self) -> Coat {
        Coat::from(self.window).shining(2.6)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Relief {
    /// Metres from the lowest ground to the highest, and from one hill to the next.
    pub(super) height: f32,
    pub(super) size: f32,
    /// From 0 for round hills to 1 for sharp crests.
    #[serde(default)]
    pub(super) ridges: f32,
    /// How many steps the slopes are cut into.
    #[serde(default)]
    pub(super) terraces: u8,
    /// The part of the height that is under the sea, which is solid, and how brightly that shines.
    #[serde(default)]
    pub(super) sea: f32,
    #[serde(default)]
    pub(super) sea_glow: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Core {
    Sun,
    /// A shaft from pole to pole.
    Spindle,
    /// A sun inside hoops.
    Furnace,
    /// A small sun among shards.
    Crystal,
}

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

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct District {
    pub(super) name: String,
    #[serde(default = "super::rules::one")]
    pub(super) weight: f32,
    /// The ground is a patchwork of these.
    pub(super) ground: Vec<Paint>,
    /// How many of each there are in a square kilometre.
    #[serde(default)]
    pub(super) props: BTreeMap<Prop, f32>,
}

/// What stands about on the ground.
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

impl Theme {
    pub(super) fn check(&self) -> Checked {
        between("weight", self.weight, 0.0, MOST)?;
        let Relief {
            height,
            size,
            ridges,
            sea,
            sea_glow,
            ..
        } = self.relief;
        let relief = between("height", height, 0.0, 60.0).and(between("size", size, 40.0, 4000.0));
        let parts = between("ridges", ridges, 0.0, 1.0).and(between("sea", sea, 0.0, 1.0));
        relief
            .and(parts)
            .and(between("sea_glow", sea_glow, 0.0, 20.0))
            .within("relief")?;
        let Counts {
            rings,
            spokes,
            hanging_towers,
            moons,
            wreckage,
            spires,
            clouds,
        } = self.counts;
        between("rings", rings.into(), 0.0, 4.0).within("counts")?;
        let counts = [
            ("spokes", spokes),
            ("hanging_towers", hanging_towers),
            ("moons", moons),
            ("wreckage", wreckage),
            ("spires", spires),
            ("clouds", clouds),
        ];
        counts
            .into_iter()
            .try_for_each(|(key, count)| between(key, count.into(), 0.0, MOST))
            .within("counts")?;
        check_all("district", &self.district, District::check)?;
        if self.district.iter().all(|district| district.weight == 0.0) {
            return Err(Invalid::new(
                "district",
                "the theme has no district",
                "give it a [[theme.district]] with a weight",
            ));
        }
        Ok(())
    }
}

impl District {
    fn check(&self) -> Checked {
        between("weight", self.weight, 0.0, MOST)?;
        self.props
            .values()
            .try_for_each(|&density| between("props", density, 0.0, MOST * 10.0))?;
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
    /// From 0 to 1: the land's height at `point`, before any sea.
    pub(super) fn rise(&self, dice: &Dice, point: Vec3) -> f32 {
        let hills = dice.hills(point / self.size);
        let crest = 1.0 - (hills * 2.0 - 1.0).abs();
        let rise = hills + (crest * crest - hills) * self.ridges;
        let steps = f32::from(self.terraces);
        if steps == 0.0 {
            rise
        } else {
            ((rise * steps).floor() + ease(0.3, 0.7, (rise * steps).fract())) / steps
        }
    }
}
