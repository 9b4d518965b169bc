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

pub use self::adaptive::{Baked, Recipe};
pub use self::error::{Error, Spread};

use crate::field::{Batch, Field};
use crate::invalid::{Invalid, finite_vector};
use crate::shape::Grid;
use crate::space::Aabb;

/// Cells that are worked out between words of progress.
const SLAB: usize = 1 << 18;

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
    for (first, slab) in (0..).step_by(SLAB).zip(vectors.chunks_mut(SLAB)) {
        let centers = (first..first + slab.len())
            .map(|index| bounds.min + (place(index, counts.into()).as_vec3() + 0.5) * size);
        batch.fill(field, &Vec::from_iter(centers), slab);
        progress((first + slab.len()) as u64);
    }
    Grid::new(counts, bounds, vectors)
}
