//! Rigid-body code that `anydown-rapier` and `bevy_anydown` share. It depends on no physics engine.
//!
//! | item | gives |
//! | --- | --- |
//! | [`convex_parts`] | convex colliders for a dynamic body of any shape, with its holes |
//! | [`EndlessGround`] | tiles of triangles for unbounded ground, streamed around the bodies |
//! | [`Buoyancy`] | the lift and the drag of water on a body of any shape |
//! | [`ContactMaterial`], [`OneWay`] | friction, bounce, belts and one-way platforms for a contact |
//! | [`Passenger`], [`Setting`] | a body's step and its gravity in a moving frame |
//! | [`BodyPlane`] | the plane that holds a body |
//! | [`SleepTracker`] | the rules for when a body may sleep, and when its rocking is stopped |
//!
//! Games use those two crates, not this one.

mod buoyancy;
mod capsule_chain;
mod carry;
mod contact;
mod convex;
mod decompose;
mod drag;
mod endless;
mod hull;
mod plane;
mod polygon;
mod sleep;
mod triangles;
mod weight;

pub use buoyancy::{Buoyancy, FloatingBody, RAGDOLL_DENSITY, WaterAcceleration};
pub use capsule_chain::rotation_from_up;
pub use carry::{FrameStep, Passenger, Ride, RigidState, Treatment, Velocities};
pub use contact::{ContactMaterial, OneWay};
pub use convex::{Convex, ConvexPart, collider_pieces, convex_parts, primitive, shape_cache_key};
pub use drag::{coriolis_acceleration, drag_acceleration};
pub use endless::{EndlessGround, LoadedTiles, Tile, TileChanges};
pub use plane::BodyPlane;
pub use sleep::{BodyMotion, SleepDecision, SleepTracker};
pub use triangles::Triangles;
pub use weight::Setting;
