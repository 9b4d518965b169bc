//! A grid of blocks, each as fine as its part of the field needs. A look-up is two steps, whatever the scene.

use glam::{UVec3, Vec3, Vec3A};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Error, check_bounds, place};
use crate::field::{Batch, Field, Gravity, Query, Sample};
use crate::invalid::{Invalid, between, positive};
use crate::space::{Aabb, vector};
use crate::stored;

const MAGIC: &[u8; 8] = b"ANYDBAK\0";
const FORMAT: u32 = 1;
/// Cells along the side of the finest block.
const FINEST: u32 = 8;
/// The part of a block's samples that may be out by more than the tolerance.
const STRAYS: f32 = 0.05;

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
        Self { bounds, tolerance: 0.01, resolution: 128, channel: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Block {
    /// The index of its first corner, and its cells along each side.
    first: u32,
    cells: u32,
    /// Metres a second squared for each unit of a corner.
    scale: f32,
}

/// A still field's gravity, baked. It is a [`Gravity`], so controllers take it in place of the field.
///
/// Outside its bounds it gives what it does at the nearest point of them. It has no drag, names no
/// source, refuses no powers, and is the same at all times and on all channels.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Baked {
    min: Vec3,
    /// Blocks for each metre, and along each axis.
    density: Vec3,
    counts: UVec3,
    blocks: Vec<Block>,
    corners: Vec<[i16; 3]>,
    error: Error,
}

impl std::fmt::Debug for Baked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Baked({} samples in {:?})", self.corners.len(), self.bounds())
    }
}

/// The trilinear mix at `at`, from 0 to 1, of a block with this many cells a side.
#[inline]
fn mix(cells: u32, at: Vec3A, corner: impl Fn(usize) -> Vec3A) -> Vec3A {
    let (side, (low, part)) = (cells as usize + 1, split(at * cells as f32, UVec3::splat(cells)));
    let first = low.x as usize + side * (low.y as usize + side * low.z as usize);
    let blend = |from: Vec3A, to: Vec3A, part: f32| from + (to - from) * part;
    let row = |start: usize| blend(corner(start), corner(start + 1), part.x);
    let sheet = |start: usize| blend(row(start), row(start + side), part.y);
    blend(sheet(first), sheet(first + side * side), part.z)
}

/// Which of `counts` cells holds `place`, and where in it, from 0 to 1.
#[inline]
fn split(place: Vec3A, counts: UVec3) -> (UVec3, Vec3A) {
    // Adding this rounds to a whole number, which is then in the low bits. It is far quicker than a cast.
    const WHOLE: f32 = (3 << 22) as f32;
    let low = (place - 0.5).max(Vec3A::ZERO).min(counts.as_vec3a() - 1.0) + WHOLE;
    (UVec3::from_array(low.to_array().map(|part| part.to_bits() - WHOLE.to_bits())), place - (low - WHOLE))
}

/// Where the corners of a block with this many cells a side are, from 0 to 1.
fn lattice(cells: u32) -> impl Iterator<Item = Vec3> {
    (0..(cells as usize + 1).pow(3))
        .map(move |index| place(index, UVec3::splat(cells + 1)).as_vec3() / cells as f32)
}

/// The cells and corners of the coarsest block that foretells the next finer one.
fn refine(tolerance: f32, sample: impl Fn(u32) -> Vec<Vec3>) -> (u32, Vec<Vec3>) {
    // The first is judged by a lattice that is fine enough to find something small between its corners.
    let mut finer = (FINEST / 2, sample(FINEST / 2));
    for cells in [1, 2, 4] {
        let coarse = if cells == finer.0 {
            std::mem::replace(&mut finer, (FINEST, sample(FINEST))).1
        } else {
            sample(cells)
        };
        let is_stray = |(at, exact): &(Vec3, &Vec3)| {
            mix(cells, (*at).into(), |index| coarse[index].into()).distance((**exact).into())
                > tolerance * exact.length() + 1e-4
        };
        let strays = lattice(finer.0).zip(&finer.1).filter(is_stray).count() as f32;
        if strays <= if cells < 4 { 0.0 } else { finer.1.len() as f32 * STRAYS } {
            return (cells, coarse);
        }
    }
    finer
}

impl Baked {
    /// Bakes `field` on rayon's threads. A source that is under half a finest cell across may be missed.
    ///
    /// # Errors
    /// If a source or an area moves, or the recipe has no meaning.
    pub fn new(field: &Field, recipe: &Recipe<'_>) -> Result<Self, Invalid> {
        let Recipe { bounds, tolerance, resolution, channel } = *recipe;
        check_bounds(&bounds).and(positive("tolerance", tolerance)).and(between(
            "resolution",
            resolution as f32,
            8.0,
            512.0,
        ))?;
        let sources = field.sources().map(|(_, source)| (&source.name, &source.placement));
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
        let counts = (bounds.size() / bounds.size().max_element() * (resolution / FINEST) as f32)
            .ceil()
            .as_uvec3()
            .max(UVec3::ONE);
        let (size, batch) = (bounds.size() / counts.as_vec3(), Batch::at(0.0).channel(channel));
        let block = |index: usize| {
            let origin = bounds.min + place(index, counts).as_vec3() * size;
            refine(tolerance, |cells| {
                batch.gravity(field, &Vec::from_iter(lattice(cells).map(|at| origin + at * size)))
            })
        };
        let mut baked = Self {
            min: bounds.min,
            density: size.recip(),
            counts,
            blocks: Vec::new(),
            corners: Vec::new(),
            error: Error::default(),
        };
        for (cells, corners) in
            (0..counts.element_product() as usize).into_par_iter().map(block).collect::<Vec<_>>()
        {
            let scale = corners.iter().map(|corner| corner.abs().max_element()).fold(1e-20, f32::max)
                / f32::from(i16::MAX);
            baked.blocks.push(Block { first: baked.corners.len() as u32, cells, scale });
            baked.corners.extend(
                corners.iter().map(|corner| (*corner / scale).round().to_array().map(|part| part as i16)),
            );
        }
        baked.error = Error::measure(field, &batch, bounds, |point| baked.gravity(point));
        Ok(baked)
    }

    /// The pull at `point`, in metres a second squared.
    #[inline]
    pub fn gravity(&self, point: impl Into<[f32; 3]>) -> Vec3 {
        let (point, counts) = (vector(point), self.counts);
        if !point.is_finite() {
            return Vec3::ZERO;
        }
        let place = Vec3A::from((point - self.min) * self.density).max(Vec3A::ZERO).min(counts.as_vec3a());
        let (low, part) = split(place, counts);
        let Block { first, cells, scale } =
            self.blocks[(low.x + counts.x * (low.y + counts.y * low.z)) as usize];
        let corners = &self.corners[first as usize..];
        (mix(cells, part, |index| Vec3A::from_array(corners[index].map(f32::from))) * scale).into()
    }

    /// The space that it covers.
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.min, max: self.min + self.counts.as_vec3() / self.density }
    }

    /// As it was measured when it was baked.
    pub fn error(&self) -> Error {
        self.error
    }

    /// To be stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        stored::write(MAGIC, FORMAT, &[], self)
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are damaged, or are in a later format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        stored::read::<_, 0>(("baked field", MAGIC, FORMAT), bytes, Self::is_sound).map(|(_, baked)| baked)
    }

    fn is_sound(&self) -> bool {
        let fits = |&Block { first, cells, scale }: &Block| {
            (1..=FINEST).contains(&cells)
                && scale.is_finite()
                && first as usize + (cells as usize + 1).pow(3) <= self.corners.len()
        };
        self.counts.min_element() > 0
            && self.counts.max_element() <= 1 << 16
            && self.counts.to_array().map(u128::from).iter().product::<u128>() == self.blocks.len() as u128
            && (self.min + self.density).is_finite()
            && self.blocks.iter().all(fits)
    }
}

impl Gravity for Baked {
    fn sample(&self, query: Query<'_>) -> Sample {
        self.gravity(query.point).into()
    }
}
