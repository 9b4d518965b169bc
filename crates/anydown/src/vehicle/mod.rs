//! Hover cars and ships, which characters mount, drive and walk about in.
//!
//! A [`Vehicle`] holds only settings. On each tick it advances a [`VehicleState`], which is plain
//! data, so a tick can be saved, replayed or predicted. A vehicle is also a frame, on which its
//! solids, its deck gravity and its cabin ride. A `Fleet` steps all the vehicles of a level, moves
//! their frames, and seats their drivers.
//!
//! ```
//! use anydown::collision::World;
//! use anydown::glam::Vec3;
//! use anydown::motion::{Input, Surroundings};
//! use anydown::vehicle::{Hull, Vehicle, VehicleSettings};
//! use anydown::{Placement, Shape, Solid};
//!
//! let gravity = Vec3::new(0.0, -10.0, 0.0);
//! let floor = World::new(&[Solid::new(Shape::Plane)])?;
//! let hull = Hull::cuboid([0.0; 3], [1.8, 0.6, 3.6])?;
//! let car = Vehicle::new("car", Placement::at([0.0, 1.0, 0.0]), VehicleSettings::car(hull))?;
//! let mut state = car.start(0.0);
//! let controls = car.controls(&Input::default().moving([0.0, 1.0]));
//! for tick in 0..180 {
//!     let surroundings = Surroundings::new(&gravity, &floor, f64::from(tick) / 60.0, 1.0 / 60.0);
//!     car.step(&mut state, Some(&controls), &surroundings);
//! }
//! assert!((state.velocity.z + 25.0).abs() < 0.01, "it has reached its top speed");
//! # Ok::<(), anydown::Invalid>(())
//! ```

#[cfg(feature = "motion")]
mod anchor;
#[cfg(feature = "motion")]
mod car;
#[cfg(feature = "motion")]
mod chase;
#[cfg(feature = "motion")]
mod contacts;
#[cfg(feature = "motion")]
mod controls;
mod definition;
#[cfg(feature = "world")]
mod fleet;
mod handling;
mod hull;
#[cfg(feature = "motion")]
mod outcome;
#[cfg(feature = "motion")]
mod rigid_body;
#[cfg(feature = "motion")]
mod seat;
#[cfg(feature = "motion")]
mod ship;
#[cfg(feature = "motion")]
mod solver;
#[cfg(feature = "motion")]
mod state;
#[cfg(feature = "motion")]
mod step;
#[cfg(feature = "motion")]
mod substep;

#[cfg(feature = "motion")]
pub use controls::Controls;
pub use definition::{Vehicle, VehicleSettings};
#[cfg(feature = "world")]
pub use fleet::Fleet;
pub use handling::{CarSettings, Handling, ShipSettings, VehicleKind};
pub use hull::{Hull, HullCapsule};
#[cfg(feature = "motion")]
pub use seat::SeatError;
#[cfg(feature = "motion")]
pub use state::VehicleState;
