//! A two-level adaptive grid: a uniform grid of blocks, each as fine as its part of the field needs.
//!
//! A lookup takes two steps, whatever the scene. Each block is baked independently:
//!
//! 1. Try 1, 2 and then 4 cells along each side, and keep the first resolution whose interpolation
//!    predicts a finer set of samples to within the tolerance. If none does, use 8.
//! 2. Quantize the corners to 16 bits, with one scale for the block.

use glam::{UVec3, Vec3, Vec3A};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lattice;
use crate::space::Aabb;

/// The number of cells along each side of the finest block.
const MAX_CELLS: u32 = 8;
/// The number of cells along each side of the second finest block. Coarser blocks are tested against
/// its samples, which are close enough together to find something small between their corners.
const MEDIUM_CELLS: u32 = MAX_CELLS / 2;
/// The fraction of the finest samples that a medium block may miss by more than the tolerance.
const MAX_OUTLIER_FRACTION: f32 = 0.05;
/// An error this small, in the field's own unit, is accepted however weak the field is.
const ABSOLUTE_TOLERANCE: f32 = 1e-4;
/// The floor under the largest component of a block. It keeps the scale above zero.
const MIN_RANGE: f32 = 1e-20;
/// The most blocks along an axis of a stored grid.
const MAX_BLOCKS_PER_SIDE: u32 = 1 << 16;

/// A block of the grid. The names of the fields are part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Block {
    /// The index of the block's first corner in [`BlockGrid::corners`].
    first: u32,
    /// The number of cells along each side.
    cells: u32,
    /// The value of one unit of a quantized corner.
    scale: f32,
}

/// A vector field over a box. The names of the fields are part of the stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BlockGrid {
    pub(super) min: Vec3,
    /// The number of blocks in a metre, along each axis.
    pub(super) density: Vec3,
    /// The number of blocks along each axis.
    pub(super) counts: UVec3,
    pub(super) blocks: Vec<Block>,
    /// The quantized corners of every block.
    pub(super) corners: Vec<[i16; 3]>,
}

/// The exact vectors at the corners of a block's cells.
struct Samples {
    cells: u32,
    corners: Vec<Vec3>,
}

impl Samples {
    /// Counts the `finer` samples that interpolating these misses by more than the relative `tolerance`.
    fn count_outliers(&self, finer: &Self, tolerance: f32) -> usize {
        let corner = |index: usize| Vec3A::from(self.corners[index]);
        let is_outlier = |&(position, &exact): &(Vec3, &Vec3)| {
            let predicted = lattice::trilinear(self.cells, position.into(), corner);
            predicted.distance(exact.into()) > tolerance * exact.length() + ABSOLUTE_TOLERANCE
        };
        lattice::corners(finer.cells)
            .zip(&finer.corners)
            .filter(is_outlier)
            .count()
    }

    /// Returns the block, whose `first` has yet to be set, and its quantized corners.
    fn quantize(&self) -> (Block, Vec<[i16; 3]>) {
        let range = self
            .corners
            .iter()
            .map(|corner| corner.abs().max_element())
            .fold(MIN_RANGE, f32::max);
        let scale = range / f32::from(i16::MAX);
        let quantize = |&corner: &Vec3| (corner / scale).round().as_i16vec3().to_array();
        let block = Block {
            first: 0,
            cells: self.cells,
            scale,
        };
        (block, self.corners.iter().map(quantize).collect())
    }
}

/// Returns the coarsest samples that are accurate enough. `sample` takes a number of cells along each side.
fn choose_resolution(tolerance: f32, sample: impl Fn(u32) -> Samples) -> Samples {
    let medium = sample(MEDIUM_CELLS);
    for cells in [1, 2] {
        let coarse = sample(cells);
        if coarse.count_outliers(&medium, tolerance) == 0 {
            return coarse;
        }
    }

    let finest = sample(MAX_CELLS);
    let max_outliers = finest.corners.len() as f32 * MAX_OUTLIER_FRACTION;
    if medium.count_outliers(&finest, tolerance) as f32 <= max_outliers {
        medium
    } else {
        finest
    }
}

impl BlockGrid {
    /// Bakes `field`, which returns its vector at each of some points, on rayon's threads. The longest
    /// side of `bounds` gets at most `resolution` cells.
    pub(super) fn new(
        bounds: Aabb,
        resolution: u32,
        tolerance: f32,
        field: impl Fn(&[Vec3]) -> Vec<Vec3> + Sync,
    ) -> Self {
        let max_count = (resolution / MAX_CELLS) as f32;
        let counts = (bounds.size() / bounds.size().max_element() * max_count)
            .ceil()
            .as_uvec3()
            .max(UVec3::ONE);
        let block_size = bounds.size() / counts.as_vec3();

        let bake_block = |index: usize| {
            let origin = bounds.min + lattice::coordinates(index, counts).as_vec3() * block_size;
            let sample = |cells: u32| {
                let points: Vec<Vec3> = lattice::corners(cells)
                    .map(|corner| origin + corner * block_size)
                    .collect();
                let corners = field(&points);
                Samples { cells, corners }
            };
            choose_resolution(tolerance, sample).quantize()
        };
        let baked: Vec<_> = (0..counts.element_product() as usize)
            .into_par_iter()
            .map(bake_block)
            .collect();

        let mut blocks = Vec::new();
        let mut corners = Vec::new();
        for (mut block, block_corners) in baked {
            block.first = corners.len() as u32;
            blocks.push(block);
            corners.extend(block_corners);
        }
        Self {
            min: bounds.min,
            density: block_size.recip(),
            counts,
            blocks,
            corners,
        }
    }

    /// Returns the vector at `point`, which is first clamped to the box, or zero if it is not finite.
    #[inline]
    pub(super) fn sample(&self, point: Vec3) -> Vec3 {
        if !point.is_finite() {
            return Vec3::ZERO;
        }
        let in_blocks = Vec3A::from((point - self.min) * self.density)
            .max(Vec3A::ZERO)
            .min(self.counts.as_vec3a());
        let (coordinates, within_block) = lattice::locate(in_blocks, self.counts);
        let block = self.blocks[lattice::index(coordinates, self.counts)];

        let corners = &self.corners[block.first as usize..];
        let corner = |index: usize| Vec3A::from_array(corners[index].map(f32::from));
        (lattice::trilinear(block.cells, within_block, corner) * block.scale).into()
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb {
            min: self.min,
            max: self.min + self.counts.as_vec3() / self.density,
        }
    }

    /// Returns whether every lookup stays in range, which deserialized data does not promise.
    pub(super) fn is_valid(&self) -> bool {
        let is_valid_block = |block: &Block| {
            (1..=MAX_CELLS).contains(&block.cells)
                && block.scale.is_finite()
                && block.first as usize + lattice::corner_count(block.cells) <= self.corners.len()
        };
        self.counts.min_element() > 0
            && self.counts.max_element() <= MAX_BLOCKS_PER_SIDE
            && self.counts.as_u64vec3().element_product() == self.blocks.len() as u64
            && (self.min + self.density).is_finite()
            && self.blocks.iter().all(is_valid_block)
    }
}
