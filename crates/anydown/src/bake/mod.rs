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

mod adaptive;
mod error;

use glam::{UVec3, Vec3};
use rayon::prelude::*;

pub use self::adaptive::{Baked, Recipe};
pub use self::error::{Error, Spread};

use crate::field::{Batch, Field};
use crate::invalid::{Invalid, finite_vector};
use crate::shape::Grid;
use crate::space::Aabb;

/// Cells along the side of a cube that is worked out together, so that a batch's packets are compact.
const CUBE: u32 = 16;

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
/// If the bounds are empty, or there are no cells or more than [`Grid::MOST_CELLS`].
pub fn grid(
    field: &Field,
    batch: &Batch<'_>,
    bounds: Aabb,
    counts: [u32; 3],
    mut progress: impl FnMut(u64),
) -> Result<Grid, Invalid> {
    check_bounds(&bounds)?;
    let cells: u128 = counts.iter().map(|&count| u128::from(count)).product();
    if !(1..=Grid::MOST_CELLS.into()).contains(&cells) {
        return Err(Invalid::new(
            "resolution",
            format!("that is {cells} cells"),
            "ask for at least one, and at most as many as 512 a side",
        ));
    }
    let (mut vectors, size) =
        (vec![Vec3::ZERO; cells as usize], bounds.size() / UVec3::from(counts).as_vec3());
    let (sheet, cubes) =
        (counts[0] as usize * counts[1] as usize, UVec3::from(counts).map(|count| count.div_ceil(CUBE)));
    for (floor, slab) in (0..).step_by(CUBE as usize).zip(vectors.chunks_mut(sheet * CUBE as usize)) {
        let cells = |index: usize| {
            let low = (place(index, cubes) * CUBE).with_z(floor);
            let high = (low + CUBE).min(counts.into());
            let row = move |y, z| (low.x..high.x).map(move |x| UVec3::new(x, y, z));
            (low.z..high.z).flat_map(move |z| (low.y..high.y).flat_map(move |y| row(y, z)))
        };
        let cube = |index: usize| {
            let mut centers = Vec::with_capacity(CUBE.pow(3) as usize);
            cells(index).for_each(|cell| centers.push(bounds.min + (cell.as_vec3() + 0.5) * size));
            batch.gravity(field, &centers)
        };
        let answers: Vec<_> = (0..(cubes.x * cubes.y) as usize).into_par_iter().map(cube).collect();
        for (index, answers) in answers.into_iter().enumerate() {
            cells(index).enumerate().for_each(|(each, UVec3 { x, y, z })| {
                slab[(z - floor) as usize * sheet + (y * counts[0] + x) as usize] = answers[each];
            });
        }
        progress((floor as usize * sheet + slab.len()) as u64);
    }
    Grid::new(counts, bounds, vectors)
}
