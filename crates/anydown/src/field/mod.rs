//! The gravity field, which gives the acceleration at any point and time.
//!
//! Each [`Source`] turns the height above its shape into a pull, through its [`Layer`]s. Sources in
//! one [`Tier`] are combined, and each tier adds to, overrides or defers to those below it. An
//! [`Area`] is a region in which only chosen sources act. A query keeps no state and allocates
//! nothing, and a BVH over the sources culls those that cannot contribute.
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
mod carry;
mod carry_region;
mod carry_shares;
mod combine;
mod compare;
mod edit;
mod evaluate;
mod explain;
mod index;
mod layer;
mod observer;
mod prepared;
mod profile;
mod query;
mod source;
mod spin;
mod tier;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use area::Area;
#[cfg(feature = "scene")]
pub(crate) use area::fade_weight;
#[cfg(feature = "batch")]
pub use batch::{Batch, Instructions};
pub use carry::Carry;
pub use explain::{Contribution, Explanation};
pub use layer::{Falloff, Layer};
pub use query::{Gravity, Query, Sample};
pub use source::{Bounds, Merge, Source};
pub use tier::{Combine, Tier};

#[cfg(feature = "motion")]
pub(crate) use self::carry::Transport;
use self::carry_region::CarryRegion;
use self::index::TierIndex;
use self::observer::{LeadingSource, SpinSum};
use self::prepared::PreparedSource;
#[cfg(feature = "scene")]
pub(crate) use self::prepared::reach_of;

/// A handle to a source of one [`Field`]. It is not reused after the source is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceId {
    slot: u32,
    generation: u32,
}

/// An entry in the generational arena of sources.
#[derive(Clone, Debug, Default)]
struct Slot {
    generation: u32,
    source: Option<PreparedSource>,
}

/// An area, with an index for each tier of its own sources.
#[derive(Clone, Debug)]
struct IndexedArea {
    area: Area,
    tiers: Vec<TierIndex>,
}

/// Sources, tiers and areas, indexed for gravity queries.
#[derive(Clone, Debug, Default)]
pub struct Field {
    ambient: Vec3,
    slots: Vec<Slot>,
    /// The occupied slots, in order of their sources' names, so that no result depends on the
    /// order in which sources were given.
    by_name: Vec<u32>,
    tiers: Vec<Tier>,
    /// The areas, in the order in which they are tried.
    areas: Vec<IndexedArea>,
    /// An index for each tier of the sources that act outside areas.
    global_tiers: Vec<TierIndex>,
    carry_region: CarryRegion,
}

impl Field {
    /// Returns the gravity at `point` and `time` seconds, in m/s².
    pub fn gravity(&self, point: impl Into<[f32; 3]>, time: f64) -> Vec3 {
        self.evaluate(Query::new(point, time), &mut ())
    }

    /// Returns the gravity for `query`, with the source that contributes most to it.
    pub fn sample(&self, query: Query<'_>) -> Sample {
        let mut observers = (LeadingSource::default(), SpinSum::new(self, query));
        let gravity = self.evaluate(query, &mut observers);
        let (leading, spin) = observers;
        let Some((slot, pull)) = leading.result() else {
            return gravity.into();
        };

        let mut drag_velocity = Vec3::ZERO;
        if (pull.drag > 0.0 || spin.total != Vec3::ZERO)
            && let Some(prepared) = self.prepared(slot)
        {
            let frame = prepared.source.placement.at_time(query.time);
            drag_velocity = frame.velocity_at(query.point);
        }
        Sample {
            gravity,
            source: Some(self.id(slot)),
            height: pull.height,
            drag: pull.drag,
            drag_velocity,
            spin: spin.total,
        }
    }

    /// Returns the areas, sources and layers that make up the gravity for `query`.
    ///
    /// Unlike the other queries, this one allocates.
    pub fn explain(&self, query: Query<'_>) -> Explanation<'_> {
        explain::explain(self, query)
    }

    /// Returns the source with this id, unless it has been removed.
    pub fn source(&self, id: SourceId) -> Option<&Source> {
        Some(&self.prepared_by_id(id)?.source)
    }

    /// Returns the magnitude that a source's layers give at `height` metres, in m/s². A negative
    /// height is under its ground.
    pub fn strength_at(&self, id: SourceId, height: f32) -> Option<f32> {
        Some(self.prepared_by_id(id)?.strength_at(height))
    }

    /// Returns the id of the source with this name.
    pub fn find(&self, name: &str) -> Option<SourceId> {
        let rank = self.name_rank(name).ok()?;
        Some(self.id(self.by_name[rank]))
    }

    /// Returns every source, in order of name.
    pub fn sources(&self) -> impl Iterator<Item = (SourceId, &Source)> {
        self.by_name
            .iter()
            .filter_map(|&slot| Some((self.id(slot), &self.prepared(slot)?.source)))
    }

    /// Returns every area, in the order in which they are tried.
    pub fn areas(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().map(|indexed| &indexed.area)
    }

    /// Returns the tiers that have settings of their own.
    pub fn tiers(&self) -> impl Iterator<Item = &Tier> {
        self.tiers.iter()
    }

    fn id(&self, slot: u32) -> SourceId {
        SourceId {
            slot,
            generation: self.slots[slot as usize].generation,
        }
    }

    fn prepared(&self, slot: u32) -> Option<&PreparedSource> {
        self.slots[slot as usize].source.as_ref()
    }

    fn prepared_by_id(&self, id: SourceId) -> Option<&PreparedSource> {
        let slot = self.slots.get(id.slot as usize)?;
        if slot.generation != id.generation {
            return None;
        }
        slot.source.as_ref()
    }

    /// Returns the index of `name` in `by_name`, or as an error the index at which it would be inserted.
    fn name_rank(&self, name: &str) -> Result<usize, usize> {
        let name_of = |&slot: &u32| Some(self.prepared(slot)?.source.name.as_str());
        self.by_name.binary_search_by_key(&Some(name), name_of)
    }
}

impl Gravity for Field {
    fn sample(&self, query: Query<'_>) -> Sample {
        Field::sample(self, query)
    }

    fn carry(&self, query: Query<'_>, dt: f64) -> Carry {
        Field::carry(self, query, dt)
    }

    fn refuses_powers(&self, query: Query<'_>) -> bool {
        self.areas()
            .any(|area| area.refuses_powers && area.weight(&query).is_some())
    }
}
