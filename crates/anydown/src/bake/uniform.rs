//! Bakes a field to a uniform grid, which is the form that other engines import.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use super::lattice;
use crate::field::{Batch, Field};
use crate::invalid::Invalid;
use crate::shape::Grid;
use crate::space::Aabb;

/// The number of cells along each side of a tile. A tile is one batch query, so its packets are compact.
const TILE_SIZE: u32 = 16;
/// The number of tiles that are sampled before they are copied into the grid. They take 12 MB.
const TILES_PER_PASS: usize = 256;
const BYTES_PER_MEGABYTE: usize = 1_000_000;
/// Counts that are too large shrink by one part in this many at a time, until they fit.
const SHRINK_DIVISOR: u128 = 64;

/// Samples `field` at the centre of each of `counts` cells that fill `bounds`.
///
/// `progress` is called now and then with the number of cells that are done.
///
/// # Errors
/// Fails if the bounds are empty, or there are no cells or more than [`Grid::MAX_CELLS`].
pub fn grid(
    field: &Field,
    batch: &Batch<'_>,
    bounds: Aabb,
    counts: [u32; 3],
    mut progress: impl FnMut(u64),
) -> Result<Grid, Invalid> {
    let mut vectors = allocate(check_grid(&bounds, counts)?)?;
    let counts = UVec3::from(counts);
    let cell_size = bounds.size() / counts.as_vec3();
    let tile_counts = counts.map(|count| count.div_ceil(TILE_SIZE));

    let cells_in = |tile: usize| {
        let min = lattice::coordinates(tile, tile_counts) * TILE_SIZE;
        let max = (min + TILE_SIZE).min(counts);
        let mut cells = Vec::with_capacity(TILE_SIZE.pow(3) as usize);
        for z in min.z..max.z {
            for y in min.y..max.y {
                cells.extend((min.x..max.x).map(|x| UVec3::new(x, y, z)));
            }
        }
        cells
    };
    let sample_tile = |tile: usize| {
        let center = |cell: UVec3| bounds.min + (cell.as_vec3() + 0.5) * cell_size;
        let centers: Vec<Vec3> = cells_in(tile).into_iter().map(center).collect();
        batch.gravity(field, &centers)
    };

    let tile_count = tile_counts.element_product() as usize;
    let mut cells_done = 0;
    for first in (0..tile_count).step_by(TILES_PER_PASS) {
        let tiles = first..tile_count.min(first + TILES_PER_PASS);
        let sampled: Vec<Vec<Vec3>> = tiles.clone().into_par_iter().map(sample_tile).collect();
        for (tile, samples) in tiles.zip(sampled) {
            cells_done += samples.len() as u64;
            for (cell, gravity) in cells_in(tile).into_iter().zip(samples) {
                vectors[lattice::index(cell, counts)] = gravity;
            }
        }
        progress(cells_done);
    }
    Grid::new(counts.into(), bounds, vectors)
}

/// Allocates a zero vector for each cell, or returns an error where a plain allocation would abort.
fn allocate(cells: usize) -> Result<Vec<Vec3>, Invalid> {
    let mut vectors = Vec::new();
    if vectors.try_reserve_exact(cells).is_err() {
        let megabytes = cells * size_of::<Vec3>() / BYTES_PER_MEGABYTE;
        let cause = format!("{cells} cells need {megabytes} MB of memory, which is not free");
        return Err(Invalid::new("resolution", cause, "lower the resolution"));
    }
    vectors.resize(cells, Vec3::ZERO);
    Ok(vectors)
}

/// Validates the bounds and counts for [`grid`] without doing any work, and returns the number of cells.
///
/// # Errors
/// Fails if the bounds are empty, or there are no cells or more than [`Grid::MAX_CELLS`]. For too
/// many cells, the error suggests counts that fit.
pub fn check_grid(bounds: &Aabb, counts: [u32; 3]) -> Result<usize, Invalid> {
    const MAX_CELLS: u128 = Grid::MAX_CELLS as u128;

    bounds.check_has_volume()?;
    let counts = counts.map(u128::from);
    let cells: u128 = counts.iter().product();
    if cells == 0 {
        let fix = "give each axis at least one";
        return Err(Invalid::new("resolution", "an axis has no cells", fix));
    }
    if cells <= MAX_CELLS {
        return Ok(cells as usize);
    }

    let mut fitting = counts;
    while fitting.iter().product::<u128>() > MAX_CELLS {
        fitting = fitting.map(|count| (count * (SHRINK_DIVISOR - 1) / SHRINK_DIVISOR).max(1));
    }
    let [x, y, z] = fitting;
    let cause = format!("that is {cells} cells, and at most {MAX_CELLS} are baked");
    let fix = format!("{x},{y},{z} would fit");
    Err(Invalid::new("resolution", cause, fix))
}
