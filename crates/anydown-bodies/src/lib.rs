//! What `anydown-rapier` and `bevy_anydown` share, in terms that name no physics engine.
//!
//! | item | gives |
//! | --- | --- |
//! | [`convex_parts`] | colliders for a loose body of any shape, with its holes |
//! | [`EndlessGround`] | triangles for an endless cut or blend, wherever a body is |
//! | [`Rest`] | when a body may sleep, and when its rocking is stopped |
//!
//! Games use those two crates, and not this one.

mod convex;
mod decompose;
mod endless;
mod hull;
mod polygon;
mod rest;

pub use convex::{Convex, ConvexPart, convex_parts, pieces, primitive, shared_address, upright};
pub use endless::{EndlessGround, Tile, TileChanges};
pub use polygon::Triangles;
pub use rest::{AfterStep, Rest, Verdict, drag_acceleration};
