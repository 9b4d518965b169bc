//! Gravity worked out ahead of time: an even grid for another engine, or a compact one for your own.
//!
//! ```
//! use anydown::bake::{Baked, Recipe};
//! use anydown::space::Aabb;
//! use anydown::{Field, Shape, Source};
//!
//! let field = Field::new([Source::new("ring", Shape::torus(10.0, 2.0))], [], [])?;
//! let baked = Baked::new(&field, &Recipe::new(Aabb::new([-20.0; 3], [20.0; 3])))?;
//! assert!(baked.error().degrees.median < 1.0);
//! let again = Baked::from_bytes(&baked.to_bytes())?;
//! assert!(again.gravity([15.0, 0.0, 0.0]).distance([-9.81, 0.0, 0.0].into()) < 0.2);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod baked;
mod blocks;
mod error;
mod volume;

use glam::{UVec3, Vec3};
use rayon::prelude::*;

pub use self::baked::{Baked, Recipe};
pub use self::error::{Error, Spread};

use crate::field::{Batch, Field};
use crate::invalid::{Invalid, finite_vector};
use crate::shape::Grid;
use crate::space::Aabb;

/// Cells along the side of a cube that is worked out together, so that a batch's packets are compact.
const CUBE: u32 = 16;
/// Cubes that are worked out before their answers go into the grid: 12 MB of them.
const CUBES_AT_ONCE: usize = 256;

fn check_bounds(bounds: &Aabb) -> Result<(), Invalid> {
    finite_vector("min", bounds.min).and(finite_vector("max", bounds.max))?;
    let cause = || format!("`max` {} is not above `min` {}", bounds.max, bounds.min);
    (bounds.size().min_element() > 0.0)
        .then_some(())
        .ok_or_else(|| Invalid::new("max", cause(), "make `max` greater on every axis"))
}

/// The place in a grid of `counts` of the item at `index`, when X runs fastest.
fn place(index: usize, counts: UVec3) -> UVec3 {
    let (index, UVec3 { x, y, .. }) = (index as u32, counts);
    UVec3::new(index % x, index / x % y, index / x / y)
}

/// Samples `field` at the centre of each of `counts` cells that fill `bounds`. `progress` is given
/// the number of cells that are done.
///
/// # Errors
/// If the bounds are empty, or there are no cells or more than [`Grid::MAX_CELLS`].
pub fn grid(
    field: &Field,
    batch: &Batch<'_>,
    bounds: Aabb,
    counts: [u32; 3],
    mut progress: impl FnMut(u64),
) -> Result<Grid, Invalid> {
    let cells = check_grid(&bounds, counts)?;
    let mut vectors = Vec::new();
    if vectors.try_reserve_exact(cells).is_err() {
        let cause = format!(
            "{cells} cells need {} MB of memory, which is not free",
            cells * size_of::<Vec3>() / 1_000_000
        );
        return Err(Invalid::new("resolution", cause, "lower the resolution"));
    }
    vectors.resize(cells, Vec3::ZERO);

    let counts = UVec3::from(counts);
    let cell_size = bounds.size() / counts.as_vec3();
    let cubes = counts.map(|count| count.div_ceil(CUBE));
    let cells_of = |cube: usize| {
        let low = place(cube, cubes) * CUBE;
        let high = (low + CUBE).min(counts);
        let row = move |y, z| (low.x..high.x).map(move |x| UVec3::new(x, y, z));
        (low.z..high.z).flat_map(move |z| (low.y..high.y).flat_map(move |y| row(y, z)))
    };
    let sample_cube = |cube: usize| {
        let mut centers = Vec::with_capacity(CUBE.pow(3) as usize);
        cells_of(cube)
            .for_each(|cell| centers.push(bounds.min + (cell.as_vec3() + 0.5) * cell_size));
        batch.gravity(field, &centers)
    };
    let cube_count = cubes.element_product() as usize;
    let mut done = 0;
    for first in (0..cube_count).step_by(CUBES_AT_ONCE) {
        let run = first..cube_count.min(first + CUBES_AT_ONCE);
        let answers: Vec<_> = run.clone().into_par_iter().map(sample_cube).collect();
        for (cube, pulls) in run.zip(answers) {
            cells_of(cube).enumerate().for_each(|(index, cell)| {
                vectors[(cell.x + counts.x * (cell.y + counts.y * cell.z)) as usize] = pulls[index];
            });
            done += pulls.len() as u64;
        }
        progress(done);
    }
    Grid::new(counts.into(), bounds, vectors)
}

/// Says, before any work is done, whether [`grid`] takes these bounds and counts. Returns the number of cells.
///
/// # Errors
/// As for [`grid`]. For too many cells, the error gives counts that fit.
pub fn check_grid(bounds: &Aabb, counts: [u32; 3]) -> Result<usize, Invalid> {
    check_bounds(bounds)?;
    let cells: u128 = counts.iter().map(|&count| u128::from(count)).product();
    if cells == 0 {
        return Err(Invalid::new(
            "resolution",
            "an axis has no cells",
            "give each axis at least one",
        ));
    }
    if cells <= Grid::MAX_CELLS.into() {
        return Ok(cells as usize);
    }
    let mut fitting = counts.map(u128::from);
    while fitting.iter().product::<u128>() > Grid::MAX_CELLS.into() {
        fitting = fitting.map(|count| (count * 63 / 64).max(1));
    }
    let [x, y, z] = fitting;
    let cause = format!(
        "that is {cells} cells, and at most {} are baked",
        Grid::MAX_CELLS
    );
    Err(Invalid::new(
        "resolution",
        cause,
        format!("{x},{y},{z} would fit"),
    ))
}
