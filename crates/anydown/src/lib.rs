//! Gravity fields, scenes and character controllers for games in which down can point anywhere.
//!
//! Everything queries one stateless [`Field`] for the gravity at a point and a time. A controller is a
//! function of a character's state, its input, that field, some collision and a fixed time step.
//! Units are metres, seconds and degrees, and no axis is special.
//!
//! ```
//! use anydown::motion::{Character, Input, Stance, Walker};
//! use anydown::{Level, Scene, Shape, Source};
//!
//! let home = Source::new("home", Shape::sphere(10.0));
//! let level = Level::new(Scene::default().planet(home))?;
//! let mut character = Character::new([0.0, 10.0, 0.0], [1.0, 0.0, 0.0]);
//! let walker = Walker::default();
//! let forward = Input::default().moving([0.0, 1.0]);
//! for tick in 0..390 {
//!     let surroundings = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
//!     walker.step(&mut character, &forward, &surroundings);
//! }
//! assert_eq!(character.stance, Stance::Grounded);
//! assert!(character.up.y < -0.99, "half a lap on, the walker is upside down");
//! # Ok::<(), anydown::Invalid>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | none | [`field`], [`shape`] and [`space`] |
//! | `batch` (default) | gravity at many points at once, with SIMD and threads |
//! | `bake` (default) | precomputed grids of gravity |
//! | `scene` (default) | a level as plain data, and the meshes that draw it |
//! | `formats` (default) | scene files, meshes, glTF levels and vector fields |
//! | `motion` (default) | the collision trait, the controllers, actors, vehicles, ballistics, animation and the camera rig |
//! | `world` (default) | built-in collision for a scene |
//! | `nav` (default) | routes that know when and how to change gravity, and agents that follow them |
//! | `check` (default) | a search for faults in a level |
//! | `worldgen` (default) | chains of Bernal spheres, and floating islands, from a seed |
//! | `deterministic` | scalar maths and `libm` in `glam`, for your own code that must be deterministic |
//!
//! Every build gives the same bits on every machine, except for batch queries.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[cfg(feature = "motion")]
pub mod actor;
#[cfg(feature = "motion")]
pub mod animation;
#[cfg(feature = "bake")]
pub mod bake;
#[cfg(feature = "motion")]
pub mod ballistics;
#[cfg(any(feature = "motion", feature = "scene"))]
mod camera_shot;
#[cfg(feature = "check")]
pub mod check;
#[cfg(feature = "motion")]
pub mod collision;
pub mod field;
#[cfg(feature = "formats")]
pub mod formats;
mod invalid;
#[cfg(feature = "world")]
mod level;
#[cfg(any(feature = "motion", feature = "scene"))]
mod material;
#[cfg(feature = "motion")]
pub mod motion;
#[cfg(feature = "nav")]
pub mod nav;
#[cfg(feature = "scene")]
pub mod scene;
pub mod shape;
pub mod space;
#[cfg(any(feature = "bake", feature = "nav"))]
mod stored;
#[cfg_attr(
    not(feature = "scene"),
    allow(dead_code, unreachable_pub, unused_imports)
)]
mod surface;
#[cfg(any(feature = "motion", feature = "scene"))]
pub mod vehicle;
#[cfg(feature = "worldgen")]
pub mod worldgen;

pub use glam;

#[cfg(any(feature = "motion", feature = "scene"))]
pub use camera_shot::CameraShot;
pub use field::{Area, Field, Gravity, Layer, Query, Source};
pub use invalid::Invalid;
#[cfg(feature = "world")]
pub use level::{AsVolumes, Level, SceneVolumes, Warp};
#[cfg(any(feature = "motion", feature = "scene"))]
pub use material::{Groups, Material};
#[cfg(feature = "scene")]
pub use scene::{Scene, Solid};
pub use shape::Shape;
pub use space::{Placement, Pose};
