//! The gravity field: what the pull is at a point and a time.
//!
//! Each [`Source`] turns the height above its shape into a pull, through its [`Layer`]s. Sources in
//! one [`Tier`] are combined, and each tier adds to, overrides or defers to those below it. An
//! [`Area`] puts a chosen few sources in charge of a region. A query keeps no state and allocates
//! nothing, and a tree over the sources keeps it from visiting those that cannot matter.
//!
//! ```
//! use anydown::{Field, Layer, Shape, Source};
//!
//! let mut field = Field::default();
//! let home = field.add(Source::new("home", Shape::sphere(10.0)).above([Layer::inverse_square()]))?;
//! assert!((field.gravity([0.0, 20.0, 0.0], 0.0).y + 9.81 / 4.0).abs() < 1e-5);
//!
//! field.set_enabled(home, false);
//! assert_eq!(field.gravity([0.0, 20.0, 0.0], 0.0).y, 0.0);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod area;
#[cfg(feature = "batch")]
mod batch;
mod edit;
mod explain;
mod index;
mod layer;
mod pull;
mod source;
mod tally;
mod tier;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use area::Area;
#[cfg(feature = "batch")]
pub use batch::{Batch, Instructions};
pub use explain::{Contribution, Explanation};
pub use layer::{Falloff, Layer};
pub use source::{Bounds, Merge, Source};
pub use tier::{Combine, Tier};

use self::index::TierIndex;
use self::pull::Prepared;
#[cfg(feature = "scene")]
pub(crate) use self::pull::reach_of;
use self::tally::{Leader, Tally};
use crate::invalid::LARGEST;
use crate::space::vector;

/// Names a source of one [`Field`]. It is not reused after the source is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceId {
    slot: u32,
    generation: u32,
}

/// What is asked of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query<'a> {
    /// Where.
    pub point: Vec3,
    /// Seconds of scene time.
    pub time: f64,
    /// Sources that list channels act only on queries that name one of them.
    pub channel: Option<&'a str>,
}

impl<'a> Query<'a> {
    /// At `point` and `time`, on no channel.
    pub fn new(point: impl Into<[f32; 3]>, time: f64) -> Self {
        Self {
            point: vector(point),
            time,
            channel: None,
        }
    }

    /// On `channel`.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            channel: channel.into(),
            ..self
        }
    }
}

/// A field's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Metres a second squared.
    pub gravity: Vec3,
    /// The source that contributes most, if any takes part.
    pub source: Option<SourceId>,
    /// Metres above that source's ground; zero without one.
    pub height: f32,
    /// The drag of that source's layer, per second.
    pub drag: f32,
    /// The velocity that drag pulls toward: that source's own, at the point.
    pub drag_velocity: Vec3,
}

impl From<Vec3> for Sample {
    fn from(gravity: Vec3) -> Self {
        Self {
            gravity,
            ..Self::default()
        }
    }
}

/// Anything that can say what gravity is. Controllers ask through this.
pub trait Gravity {
    /// The gravity for `query`.
    fn sample(&self, query: Query<'_>) -> Sample;

    /// Whether gravity powers are refused there.
    fn refuses_powers(&self, _query: Query<'_>) -> bool {
        false
    }
}

/// The same gravity everywhere.
impl Gravity for Vec3 {
    fn sample(&self, _: Query<'_>) -> Sample {
        Sample::from(*self)
    }
}

impl Gravity for Field {
    fn sample(&self, query: Query<'_>) -> Sample {
        Field::sample(self, query)
    }

    fn refuses_powers(&self, query: Query<'_>) -> bool {
        self.areas()
            .any(|area| area.refuses_powers && area.hold(query.point, query.time).is_some())
    }
}

#[derive(Clone, Debug, Default)]
struct Slot {
    generation: u32,
    source: Option<Prepared>,
}

/// Sources, tiers and areas, ready to be asked.
#[derive(Clone, Debug, Default)]
pub struct Field {
    ambient: Vec3,
    slots: Vec<Slot>,
    /// The occupied slots, in order of their sources' names, so that no result depends on the
    /// order in which sources were given.
    by_name: Vec<u32>,
    tiers: Vec<Tier>,
    /// In the order in which they are tried, each with the tiers of its own sources.
    areas: Vec<(Area, Vec<TierIndex>)>,
    /// The tiers of the sources that act outside areas.
    everywhere: Vec<TierIndex>,
}

impl Field {
    /// The pull at `point` and `time` seconds, in metres a second squared.
    pub fn gravity(&self, point: impl Into<[f32; 3]>, time: f64) -> Vec3 {
        self.answer(Query::new(point, time), &mut ())
    }

    /// The pull, with the source that contributes most to it.
    pub fn sample(&self, query: Query<'_>) -> Sample {
        let mut leader = Leader::default();
        let gravity = self.answer(query, &mut leader);
        let Some((slot, pull)) = leader.best() else {
            return gravity.into();
        };
        let drag_velocity = match self.prepared(slot).filter(|_| pull.drag > 0.0) {
            Some(source) => source
                .source
                .placement
                .at_time(query.time)
                .velocity_at(query.point),
            None => Vec3::ZERO,
        };
        Sample {
            gravity,
            source: Some(self.id(slot)),
            height: pull.height,
            drag: pull.drag,
            drag_velocity,
        }
    }

    /// Why gravity is what it is here. Unlike the other queries, this allocates its answer.
    pub fn explain(&self, query: Query<'_>) -> Explanation<'_> {
        explain::explain(self, query)
    }

    /// The source with this id, unless it has been removed.
    pub fn source(&self, id: SourceId) -> Option<&Source> {
        let slot = self
            .slots
            .get(id.slot as usize)
            .filter(|slot| slot.generation == id.generation)?;
        slot.source.as_ref().map(|prepared| &prepared.source)
    }

    /// What the layers of the source with this id give at `height` metres, or under its ground if that is negative.
    pub fn strength_at(&self, id: SourceId, height: f32) -> Option<f32> {
        let prepared = self.source(id).and_then(|_| self.prepared(id.slot))?;
        Some(
            if height >= 0.0 {
                &prepared.above
            } else {
                &prepared.below
            }
            .at(height.abs())
            .magnitude,
        )
    }

    /// The id of the source with this name.
    pub fn find(&self, name: &str) -> Option<SourceId> {
        self.rank(name).ok().map(|rank| self.id(self.by_name[rank]))
    }

    /// Every source, in order of name.
    pub fn sources(&self) -> impl Iterator<Item = (SourceId, &Source)> {
        self.by_name
            .iter()
            .filter_map(|&slot| Some((self.id(slot), &self.prepared(slot)?.source)))
    }

    /// Every area, in the order in which they are tried.
    pub fn areas(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().map(|(area, _)| area)
    }

    /// The tiers that have settings of their own.
    pub fn tiers(&self) -> impl Iterator<Item = &Tier> {
        self.tiers.iter()
    }

    fn id(&self, slot: u32) -> SourceId {
        SourceId {
            slot,
            generation: self.slots[slot as usize].generation,
        }
    }

    fn prepared(&self, slot: u32) -> Option<&Prepared> {
        self.slots[slot as usize].source.as_ref()
    }

    /// Where `name` is in `by_name`, or where it would go.
    fn rank(&self, name: &str) -> Result<usize, usize> {
        let name_in = |&slot: &u32| {
            self.prepared(slot)
                .map(|prepared| prepared.source.name.as_str())
        };
        self.by_name.binary_search_by_key(&Some(name), name_in)
    }

    fn answer(&self, mut query: Query<'_>, tally: &mut impl Tally) -> Vec3 {
        if !query.point.is_finite() || !query.time.is_finite() {
            return Vec3::ZERO;
        }
        // Farther out, squared distances would overflow; no direction changes on the way there.
        query.point /= (query.point.abs().max_element() / (LARGEST * 1e3)).max(1.0);
        let (mut gravity, mut left) = (Vec3::ZERO, 1.0);
        for (index, (area, tiers)) in self.areas.iter().enumerate() {
            let Some(hold) = area.hold(query.point, query.time) else {
                continue;
            };
            let found = tier::run(self, tiers, &query, tally);
            if found.is_none() && area.yields {
                continue;
            }
            tally.close_run(Some(index), left * hold);
            let found = found.unwrap_or_default();
            gravity += found.gravity * (left * hold);
            left *= 1.0 - hold * if area.yields { found.grip } else { 1.0 };
            if left <= 0.0 {
                return gravity;
            }
        }
        let found = tier::run(self, &self.everywhere, &query, tally);
        tally.close_run(None, left);
        let found = found.unwrap_or_default();
        gravity += found.gravity * left;
        if found.grip < 1.0 {
            let share = left * (1.0 - found.grip);
            tally.ambient(share);
            gravity += self.ambient * share;
        }
        gravity
    }
}
