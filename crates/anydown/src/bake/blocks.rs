//! A grid of blocks, each as fine as its part of a field needs. A look-up is two steps, whatever the scene.

use glam::{UVec3, Vec3, Vec3A};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::place;
use crate::space::Aabb;

/// Cells along the side of the finest block.
const FINEST: u32 = 8;
/// The part of a block's samples that may be out by more than the tolerance.
const STRAYS: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Block {
    /// The index of its first corner.
    first: u32,
    /// Its cells along each side.
    cells: u32,
    /// The value of one unit of a corner.
    scale: f32,
}

/// A vector at every point of a box.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BlockGrid {
    pub(super) min: Vec3,
    /// Blocks for each metre.
    pub(super) density: Vec3,
    /// Blocks along each axis.
    pub(super) counts: UVec3,
    pub(super) blocks: Vec<Block>,
    pub(super) corners: Vec<[i16; 3]>,
}

/// The trilinear mix at `at`, from 0 to 1, of a block with this many cells a side.
#[inline]
pub(super) fn mix(cells: u32, at: Vec3A, corner: impl Fn(usize) -> Vec3A) -> Vec3A {
    let (side, (low, part)) = (
        cells as usize + 1,
        split(at * cells as f32, UVec3::splat(cells)),
    );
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
    (
        UVec3::from_array(low.to_array().map(|part| part.to_bits() - WHOLE.to_bits())),
        place - (low - WHOLE),
    )
}

/// Where the corners of a block with this many cells a side are, from 0 to 1.
pub(super) fn lattice(cells: u32) -> impl Iterator<Item = Vec3> {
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
        if strays
            <= if cells < 4 {
                0.0
            } else {
                finer.1.len() as f32 * STRAYS
            }
        {
            return (cells, coarse);
        }
    }
    finer
}

impl BlockGrid {
    /// Samples `field`, which gives its vector at each of some points, on rayon's threads. The
    /// longest side of `bounds` gets at most `resolution` cells.
    pub(super) fn new(
        bounds: Aabb,
        resolution: u32,
        tolerance: f32,
        field: impl Fn(&[Vec3]) -> Vec<Vec3> + Sync,
    ) -> Self {
        let longest = (resolution / FINEST) as f32;
        let counts = (bounds.size() / bounds.size().max_element() * longest)
            .ceil()
            .as_uvec3()
            .max(UVec3::ONE);
        let size = bounds.size() / counts.as_vec3();
        let sample_block = |index: usize| {
            let origin = bounds.min + place(index, counts).as_vec3() * size;
            let sample =
                |cells| field(&Vec::from_iter(lattice(cells).map(|at| origin + at * size)));
            let (cells, corners) = refine(tolerance, sample);
            let largest = corners
                .iter()
                .map(|corner| corner.abs().max_element())
                .fold(1e-20, f32::max);
            let scale = largest / f32::from(i16::MAX);
            let quantize =
                |corner: &Vec3| (*corner / scale).round().to_array().map(|part| part as i16);
            (
                Block {
                    first: 0,
                    cells,
                    scale,
                },
                Vec::from_iter(corners.iter().map(quantize)),
            )
        };
        let sampled: Vec<_> = (0..counts.element_product() as usize)
            .into_par_iter()
            .map(sample_block)
            .collect();

        let mut grid = Self {
            min: bounds.min,
            density: size.recip(),
            counts,
            blocks: Vec::new(),
            corners: Vec::new(),
        };
        for (block, corners) in sampled {
            grid.blocks.push(Block {
                first: grid.corners.len() as u32,
                ..block
            });
            grid.corners.extend(corners);
        }
        grid
    }

    /// The vector at the point of the box that is nearest to `point`, or zero if that is not finite.
    #[inline]
    pub(super) fn at(&self, point: Vec3) -> Vec3 {
        if !point.is_finite() {
            return Vec3::ZERO;
        }
        let counts = self.counts;
        let place = Vec3A::from((point - self.min) * self.density)
            .max(Vec3A::ZERO)
            .min(counts.as_vec3a());
        let (low, part) = split(place, counts);
        let Block {
            first,
            cells,
            scale,
        } = self.blocks[(low.x + counts.x * (low.y + counts.y * low.z)) as usize];
        let corners = &self.corners[first as usize..];
        (mix(cells, part, |index| {
            Vec3A::from_array(corners[index].map(f32::from))
        }) * scale)
            .into()
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb {
            min: self.min,
            max: self.min + self.counts.as_vec3() / self.density,
        }
    }

    /// Whether every look-up stays within its lists.
    pub(super) fn is_sound(&self) -> bool {
        let fits = |&Block {
                        first,
                        cells,
                        scale,
                    }: &Block| {
            (1..=FINEST).contains(&cells)
                && scale.is_finite()
                && first as usize + (cells as usize + 1).pow(3) <= self.corners.len()
        };
        self.counts.min_element() > 0
            && self.counts.max_element() <= 1 << 16
            && self
                .counts
                .to_array()
                .map(u128::from)
                .iter()
                .product::<u128>()
                == self.blocks.len() as u128
            && (self.min + self.density).is_finite()
            && self.blocks.iter().all(fits)
    }
}
