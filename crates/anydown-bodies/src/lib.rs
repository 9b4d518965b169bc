//! Rigid-body code that `anydown-rapier` and `bevy_anydown` share. It depends on no physics engine.
//!
//! | item | gives |
//! | --- | --- |
//! | [`convex_parts`] | convex colliders for a dynamic body of any shape, with its holes |
//! | [`EndlessGround`] | tiles of triangles for unbounded ground, streamed around the bodies |
//! | [`Rest`] | the rules for when a body may sleep, and when its rocking is stopped |
//!
//! Games use those two crates, not this one.

mod capsule_chain;
mod convex;
mod decompose;
mod drag;
mod endless;
mod hull;
mod polygon;
mod rest;
mod triangles;

pub use capsule_chain::upright;
pub use convex::{Convex, ConvexPart, convex_parts, pieces, primitive, shared_address};
pub use drag::drag_acceleration;
pub use endless::{EndlessGround, Tile, TileChanges};
pub use rest::{AfterStep, Rest, Verdict};
pub use triangles::Triangles;
