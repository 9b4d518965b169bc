//! Precomputed gravity: a uniform [`grid`] for another engine, or a compact [`Baked`] field for your own.
//!
//! ```
//! use anydown::bake::{Baked, Recipe};
//! use anydown::space::Aabb;
//! use anydown::{Field, Shape, Source};
//!
//! let field = Field::new([Source::new("ring", Shape::torus(10.0, 2.0))], [], [])?;
//! let baked = Baked::new(&field, &Recipe::new(Aabb::new([-20.0; 3], [20.0; 3])))?;
//! assert!(baked.error().degrees.median < 1.0);
//! let loaded = Baked::from_bytes(&baked.to_bytes())?;
//! assert!(loaded.gravity([15.0, 0.0, 0.0]).distance([-9.81, 0.0, 0.0].into()) < 0.2);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod baked;
mod blocks;
mod error;
mod lattice;
mod uniform;
mod volume;

pub use self::baked::{Baked, Recipe};
pub use self::error::{Error, Spread};
pub use self::uniform::{check_grid, grid};
