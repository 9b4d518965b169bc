//! A static field, baked to a compact grid that controllers can use in its place.

use glam::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Error;
use super::blocks::{Block, BlockGrid};
use super::volume::Volume;
use crate::field::{Batch, Field, Gravity, Query, Sample};
use crate::invalid::{Checked, Invalid, between, positive};
use crate::space::{Aabb, vector};
use crate::stored::Kind;

const KIND: Kind<0> = Kind {
    name: "baked field",
    magic: b"ANYDBAK\0",
    format: 2,
};

const DEFAULT_TOLERANCE: f32 = 0.01;
const DEFAULT_RESOLUTION: u32 = 128;
const MIN_RESOLUTION: f32 = 8.0;
const MAX_RESOLUTION: f32 = 512.0;

/// The settings of a bake.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recipe<'a> {
    /// The box that the baked field covers.
    pub bounds: Aabb,
    /// The error at which a block is subdivided, as a fraction of the gravity there. 0.01 is about half a degree.
    pub tolerance: f32,
    /// The most cells that there may be along the longest side, from 8 to 512.
    pub resolution: u32,
    /// The channel whose gravity is baked.
    pub channel: Option<&'a str>,
}

impl Recipe<'_> {
    /// Creates a recipe with a tolerance of 0.01 and a resolution of 128.
    pub fn new(bounds: Aabb) -> Self {
        Self {
            bounds,
            tolerance: DEFAULT_TOLERANCE,
            resolution: DEFAULT_RESOLUTION,
            channel: None,
        }
    }

    fn check(&self) -> Checked {
        self.bounds.check_has_volume()?;
        positive("tolerance", self.tolerance)?;
        let resolution = self.resolution as f32;
        between("resolution", resolution, MIN_RESOLUTION, MAX_RESOLUTION)
    }
}

/// A baked static field. It implements [`Gravity`], so controllers can use it in place of the field.
///
/// It keeps the pull, the drag, the spin, and the areas that refuse powers. Outside its bounds it gives the
/// values at the closest point within them. It names no source, and is the same at all times and
/// on all channels.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Baked {
    gravity: BlockGrid,
    error: Error,
    /// The drag, as the X of each vector, or `None` if the field has no drag.
    drag: Option<BlockGrid>,
    /// The angular velocity of spin gravity, or `None` if the field has none.
    spin: Option<BlockGrid>,
    /// The regions in which powers are refused.
    refusals: Vec<Volume>,
}

/// The stored form of a [`Baked`]. It has the fields of format 1, which had no drag, areas or spin, and
/// then those that format 2 adds.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Baked")]
struct Stored {
    min: Vec3,
    density: Vec3,
    counts: UVec3,
    blocks: Vec<Block>,
    corners: Vec<[i16; 3]>,
    error: Error,
    #[serde(default)]
    drag: Option<BlockGrid>,
    #[serde(default)]
    refusals: Vec<Volume>,
    #[serde(default)]
    spin: Option<BlockGrid>,
}

impl From<Baked> for Stored {
    fn from(baked: Baked) -> Self {
        Self {
            min: baked.gravity.min,
            density: baked.gravity.density,
            counts: baked.gravity.counts,
            blocks: baked.gravity.blocks,
            corners: baked.gravity.corners,
            error: baked.error,
            drag: baked.drag,
            refusals: baked.refusals,
            spin: baked.spin,
        }
    }
}

impl TryFrom<Stored> for Baked {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let gravity = BlockGrid {
            min: stored.min,
            density: stored.density,
            counts: stored.counts,
            blocks: stored.blocks,
            corners: stored.corners,
        };
        let is_valid = gravity.is_valid()
            && stored.drag.as_ref().is_none_or(BlockGrid::is_valid)
            && stored.spin.as_ref().is_none_or(BlockGrid::is_valid)
            && stored.refusals.iter().all(Volume::is_valid);
        if !is_valid {
            return Err("the baked field is damaged");
        }
        Ok(Self {
            gravity,
            error: stored.error,
            drag: stored.drag,
            spin: stored.spin,
            refusals: stored.refusals,
        })
    }
}

impl std::fmt::Debug for Baked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Baked({} samples in {:?})",
            self.gravity.corners.len(),
            self.bounds()
        )
    }
}

impl Baked {
    /// Bakes `field` on rayon's threads. A source that is under half a finest cell across may be missed.
    ///
    /// # Errors
    /// Fails if a source or an area moves, or the recipe is invalid.
    pub fn new(field: &Field, recipe: &Recipe<'_>) -> Result<Self, Invalid> {
        recipe.check()?;
        check_is_static(field)?;

        let bounds = recipe.bounds;
        let batch = Batch::at(0.0).channel(recipe.channel);
        let gravity = BlockGrid::new(bounds, recipe.resolution, recipe.tolerance, |points| {
            batch.gravity(field, points)
        });
        let error = Error::measure(field, &batch, bounds, |point| gravity.sample(point));
        let drag = bake_drag(field, recipe);
        let refusals = field
            .areas()
            .filter(|area| area.refuses_powers)
            .map(|area| Volume::new(area, &bounds))
            .collect();
        Ok(Self {
            gravity,
            error,
            drag,
            spin: bake_spin(field, recipe),
            refusals,
        })
    }

    /// Returns the gravity at `point`, in m/s².
    #[inline]
    pub fn gravity(&self, point: impl Into<[f32; 3]>) -> Vec3 {
        self.gravity.sample(vector(point))
    }

    /// Returns the box that the baked field covers.
    pub fn bounds(&self) -> Aabb {
        self.gravity.bounds()
    }

    /// Returns the error that was measured when the field was baked.
    pub fn error(&self) -> Error {
        self.error
    }

    /// Serializes the baked field, for [`Self::from_bytes`] to read.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.write([], self)
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// Fails if the bytes are damaged, or are in a later format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        let container = KIND.open(bytes)?;
        if container.format == 1 {
            let (gravity, error) =
                container.decode(|(gravity, _): &(BlockGrid, Error)| gravity.is_valid())?;
            return Ok(Self {
                gravity,
                error,
                drag: None,
                spin: None,
                refusals: Vec::new(),
            });
        }
        // The conversion from `Stored` validates the data.
        container.decode(|_| true)
    }
}

impl Gravity for Baked {
    fn sample(&self, query: Query<'_>) -> Sample {
        let drag = self
            .drag
            .as_ref()
            .map_or(0.0, |drag| drag.sample(query.point).x.max(0.0));
        let spin = self.spin.as_ref();
        Sample {
            drag,
            spin: spin.map_or(Vec3::ZERO, |spin| spin.sample(query.point)),
            ..self.gravity(query.point).into()
        }
    }

    fn refuses_powers(&self, query: Query<'_>) -> bool {
        self.refusals
            .iter()
            .any(|volume| volume.contains(query.point))
    }
}

/// Requires that no source or area of `field` moves.
fn check_is_static(field: &Field) -> Checked {
    let sources = field
        .sources()
        .map(|(_, source)| (&source.name, &source.placement));
    let areas = field.areas().map(|area| (&area.name, &area.placement));
    for (name, placement) in sources.chain(areas) {
        if !placement.is_still() {
            let cause = format!("`{name}` moves, and a baked field cannot");
            return Err(Invalid::new("motion", cause, "bake a field without it"));
        }
    }
    Ok(())
}

/// Bakes the drag into the X of a grid's vectors, if any layer of `field` has drag.
fn bake_drag(field: &Field, recipe: &Recipe<'_>) -> Option<BlockGrid> {
    let has_drag = field
        .sources()
        .flat_map(|(_, source)| source.above.iter().chain(&source.below))
        .any(|layer| layer.drag > 0.0);
    has_drag.then(|| bake_samples(field, recipe, |sample| Vec3::X * sample.drag))
}

/// Bakes the angular velocity, if any source of `field` has spin gravity.
fn bake_spin(field: &Field, recipe: &Recipe<'_>) -> Option<BlockGrid> {
    let mut sources = field.sources();
    let has_spin = sources.any(|(_, source)| source.spin_gravity.is_some());
    has_spin.then(|| bake_samples(field, recipe, |sample| sample.spin))
}

/// Bakes the vector that `value` takes from each sample of `field`.
fn bake_samples(field: &Field, recipe: &Recipe<'_>, value: fn(Sample) -> Vec3) -> BlockGrid {
    let value_at = |&point: &Vec3| {
        let query = Query::new(point, 0.0).channel(recipe.channel);
        value(field.sample(query))
    };
    let sample = |points: &[Vec3]| points.iter().map(value_at).collect();
    BlockGrid::new(recipe.bounds, recipe.resolution, recipe.tolerance, sample)
}
