//! A still field, baked to a compact grid that controllers take in its place.

use glam::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::blocks::{Block, BlockGrid};
use super::volume::Volume;
use super::{Error, check_bounds};
use crate::field::{Batch, Field, Gravity, Query, Sample};
use crate::invalid::{Invalid, between, positive};
use crate::space::{Aabb, vector};
use crate::stored::Kind;

const KIND: Kind<0> = Kind {
    name: "baked field",
    magic: b"ANYDBAK\0",
    format: 2,
};

/// What to bake.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recipe<'a> {
    /// The space to cover.
    pub bounds: Aabb,
    /// The error at which a block is cut finer, as a part of the pull there. 0.01 is about half a degree.
    pub tolerance: f32,
    /// The finest cells that there may be along the longest side; from 8 to 512.
    pub resolution: u32,
    /// The channel whose gravity is wanted.
    pub channel: Option<&'a str>,
}

impl Recipe<'_> {
    /// With a tolerance of 0.01 and a resolution of 128.
    pub fn new(bounds: Aabb) -> Self {
        Self {
            bounds,
            tolerance: 0.01,
            resolution: 128,
            channel: None,
        }
    }
}

/// A still field, baked. It is a [`Gravity`], so controllers take it in place of the field.
///
/// It keeps the pull, the drag, and the areas that refuse powers. Outside its bounds it gives the
/// pull and drag of the nearest point of them. It names no source, and is the same at all times and
/// on all channels.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Baked {
    gravity: BlockGrid,
    error: Error,
    /// The drag is each vector's X. None if the field has no drag.
    drag: Option<BlockGrid>,
    /// Where powers are refused.
    refusals: Vec<Volume>,
}

/// The fields of format 1, which had no drag and no areas, and then those that format 2 adds.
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
}

impl From<Baked> for Stored {
    fn from(
        Baked {
            gravity,
            error,
            drag,
            refusals,
        }: Baked,
    ) -> Self {
        let BlockGrid {
            min,
            density,
            counts,
            blocks,
            corners,
        } = gravity;
        Self {
            min,
            density,
            counts,
            blocks,
            corners,
            error,
            drag,
            refusals,
        }
    }
}

impl TryFrom<Stored> for Baked {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let Stored {
            min,
            density,
            counts,
            blocks,
            corners,
            error,
            drag,
            refusals,
        } = stored;
        let gravity = BlockGrid {
            min,
            density,
            counts,
            blocks,
            corners,
        };
        if gravity.is_sound()
            && drag.iter().all(BlockGrid::is_sound)
            && refusals.iter().all(Volume::is_sound)
        {
            return Ok(Self {
                gravity,
                error,
                drag,
                refusals,
            });
        }
        Err("the baked field is damaged")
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
    /// If a source or an area moves, or the recipe has no meaning.
    pub fn new(field: &Field, recipe: &Recipe<'_>) -> Result<Self, Invalid> {
        let Recipe {
            bounds,
            tolerance,
            resolution,
            channel,
        } = *recipe;
        check_bounds(&bounds)
            .and(positive("tolerance", tolerance))
            .and(between("resolution", resolution as f32, 8.0, 512.0))?;
        let sources = field
            .sources()
            .map(|(_, source)| (&source.name, &source.placement));
        if let Some((name, _)) = sources
            .chain(field.areas().map(|area| (&area.name, &area.placement)))
            .find(|(_, at)| !at.is_still())
        {
            return Err(Invalid::new(
                "motion",
                format!("`{name}` moves, and a baked field cannot"),
                "bake a field without it",
            ));
        }
        let batch = Batch::at(0.0).channel(channel);
        let gravity = BlockGrid::new(bounds, resolution, tolerance, |points| {
            batch.gravity(field, points)
        });
        let error = Error::measure(field, &batch, bounds, |point| gravity.at(point));

        let mut layers = field
            .sources()
            .flat_map(|(_, source)| source.above.iter().chain(&source.below));
        let drag_at =
            |&point: &Vec3| Vec3::X * field.sample(Query::new(point, 0.0).channel(channel)).drag;
        let drag = layers.any(|layer| layer.drag > 0.0).then(|| {
            BlockGrid::new(bounds, resolution, tolerance, |points| {
                points.iter().map(drag_at).collect()
            })
        });

        let refusing = field.areas().filter(|area| area.refuses_powers);
        let refusals = refusing.map(|area| Volume::of(area, &bounds)).collect();
        Ok(Self {
            gravity,
            error,
            drag,
            refusals,
        })
    }

    /// The pull at `point`, in metres a second squared.
    #[inline]
    pub fn gravity(&self, point: impl Into<[f32; 3]>) -> Vec3 {
        self.gravity.at(vector(point))
    }

    /// The space that it covers.
    pub fn bounds(&self) -> Aabb {
        self.gravity.bounds()
    }

    /// As it was measured when it was baked.
    pub fn error(&self) -> Error {
        self.error
    }

    /// To be stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.write([], self)
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are damaged, or are in a later format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        let stored = KIND.open(bytes)?;
        if stored.format == 1 {
            let (gravity, error) =
                stored.decode(|(gravity, _): &(BlockGrid, Error)| gravity.is_sound())?;
            return Ok(Self {
                gravity,
                error,
                drag: None,
                refusals: Vec::new(),
            });
        }
        // Its conversion from `Stored` has checked it.
        stored.decode(|_| true)
    }
}

impl Gravity for Baked {
    fn sample(&self, query: Query<'_>) -> Sample {
        let drag = self
            .drag
            .as_ref()
            .map_or(0.0, |drag| drag.at(query.point).x.max(0.0));
        Sample {
            drag,
            ..self.gravity(query.point).into()
        }
    }

    fn refuses_powers(&self, query: Query<'_>) -> bool {
        self.refusals
            .iter()
            .any(|volume| volume.contains(query.point))
    }
}
