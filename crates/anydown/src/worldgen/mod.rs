//! Worlds from a seed: a [`Chain`] of hollow [`Sphere`]s joined by bridges, and floating [`Islands`].
//!
//! Each is an ordinary [`Scene`](crate::Scene). Every sphere has a frame of its own with its centre
//! as the origin, so positions are as exact in the thousandth as in the first, and any one can be
//! made without the others. What goes into a world is data: see [`Rules`].
//!
//! ```
//! use anydown::worldgen::{Chain, Rules};
//!
//! let chain = Chain::new(7, 25, 250.0, Rules::default())?;
//! let sphere = chain.sphere(24)?;
//! let field = sphere.scene.field()?;
//! assert_eq!(field.gravity([0.0; 3], 0.0).length(), 0.0, "the core is weightless");
//! assert!(sphere.places.iter().any(|place| place.kind == "vault"));
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod chain;
mod claims;
mod dice;
mod digest;
mod export;
mod islands;
mod manifest;
mod model;
mod place;
mod props;
mod rules;
mod sphere;
mod theme;
mod works;
mod world_folder;

pub use chain::Chain;
pub use digest::digest;
pub use export::Export;
pub use islands::{Island, Islands};
pub use place::{Place, Socket};
pub use rules::Rules;
pub use sphere::{Gate, Sphere};
