//! Procedural world generation from a seed: a [`Chain`] of hollow [`Sphere`]s joined by bridges, and
//! floating [`Islands`].
//!
//! Each world is an ordinary [`Scene`](crate::Scene). Every sphere has its own coordinate frame, with
//! its centre as the origin. Positions are therefore as precise in the thousandth sphere as in the
//! first, and any sphere can be generated without the others. The content of a world is data: see
//! [`Rules`].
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

// A seed must give the same world in every release. Changing the order of two random draws, the
// label of an `Rng::fork`, or the order of floating-point operations changes the worlds.

mod chain;
mod digest;
mod export;
mod islands;
mod material;
mod math;
mod mesh_builder;
mod noise;
mod occupancy;
mod place;
mod prefab;
mod props;
mod rng;
mod rules;
mod scene_builder;
mod sphere;
mod theme;

pub use chain::Chain;
pub use digest::digest;
pub use export::Export;
pub use islands::{Island, Islands};
pub use place::{Place, Socket};
pub use rules::Rules;
pub use sphere::{Gate, Sphere};
