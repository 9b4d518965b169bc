//! Projectiles, previews of their arcs, and a solver that finds the throw to a target.
//!
//! A [`Projectile`] is plain data, which [`Projectile::step`] advances by one tick in any
//! [`Surroundings`](crate::motion::Surroundings). [`Projectile::arc`] steps a copy, so a preview is
//! the flight itself. A [`Throw`] finds the velocity that reaches a [`Target`]. None of them allocates.
//!
//! ```
//! use anydown::ballistics::{Loft, Projectile, Throw};
//! use anydown::{Level, Scene, Shape, Source};
//!
//! let level = Level::new(Scene::default().planet(Source::new("home", Shape::sphere(10.0))))?;
//! let surroundings = level.surroundings(0.0, 1.0 / 60.0);
//! let in_hand = Projectile::new([0.0, 11.5, 0.0], [0.0; 3]);
//! let over_the_horizon = [10.0, 0.0, 0.0];
//! let throw = Throw::at_speed(12.0, Loft::High).solve(&in_hand, &over_the_horizon, &surroundings)?;
//!
//! let end = throw.projectile.arc(&surroundings, 10.0).last().unwrap();
//! assert!(end.impact.unwrap().hit.point.distance(over_the_horizon.into()) < 0.2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arc;
mod clearance;
mod contact;
mod flight;
mod projectile;
mod solver;
mod target;
mod throw;
mod trace;

pub use arc::{ArcPoint, ArcPoints};
pub(crate) use flight::Stride;
pub use projectile::{Bounce, Impact, Projectile};
pub(crate) use solver::{Obstacle, Shooter};
pub use target::Target;
pub use throw::{Loft, Solution, Throw, ThrowError};
