//! anydown's gravity for [rapier](rapier3d): rigid bodies, ragdolls, and characters among them.
//!
//! If you run rapier yourself, [`BodyGravity`] applies the field's gravity to its bodies, and
//! [`RapierCollision`] lets a controller walk on its colliders. [`Surfaces`] gives those colliders
//! materials and groups.
//!
//! [`Physics`] runs rapier for you. It simulates the loose bodies of a [`Level`](anydown::Level),
//! and characters that push them, ride them, are hit by them and fall as ragdolls.
//!
//! ```
//! use anydown::motion::{Character, ControllerKind, Settings, Stance};
//! use anydown::scene::Body;
//! use anydown::{Level, Pose, Scene, Shape, Source};
//! use anydown_rapier::Physics;
//!
//! let planet = Source::new("home", Shape::sphere(10.0));
//! let crate_below = Body::new(Shape::cuboid([1.0; 3]), Pose::at([0.0, -12.0, 0.0]), 20.0);
//! let level = Level::new(Scene::default().planet(planet).body(crate_below))?;
//! let mut physics = Physics::new(&level);
//! let character = Character::new([0.0, 40.0, 0.0], [1.0, 0.0, 0.0]);
//! let actor = physics.add_actor(ControllerKind::Walker, Settings::default(), character)?;
//! for tick in 0..180 {
//!     physics.step(&level, f64::from(tick) / 60.0, 1.0 / 60.0);
//! }
//! assert!((physics.bodies().next().unwrap().pose.position.y + 10.5).abs() < 0.01);
//! assert_eq!(physics[actor].character.stance, Stance::Ragdoll, "30 m is too far to fall");
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod actor;
mod bodies;
mod collision;
mod convert;
mod engine;
mod gravity;
mod physics;
mod ragdoll;
#[cfg(feature = "snapshot")]
mod snapshot;
mod surfaces;
mod vehicles;
mod warp;

pub use rapier3d;

pub use actor::Actor;
pub use anydown::actor::Authority;
pub use bodies::BodyId;
pub use collision::RapierCollision;
pub use gravity::{BodyGravity, PipelineSets};
pub use physics::{ActorId, Physics};
pub use ragdoll::{Part, Posture};
#[cfg(feature = "snapshot")]
pub use snapshot::SnapshotError;
pub use surfaces::Surfaces;
