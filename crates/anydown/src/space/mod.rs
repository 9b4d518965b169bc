//! Where things are, and how they move with scene time.

mod aabb;
pub(crate) mod bvh;
mod placement;
pub(crate) mod planes;
mod pose;
pub(crate) mod quat;
pub(crate) mod turn;

pub use aabb::Aabb;
pub use placement::{Motion, Moving, Orbit, Placement, Shuttle};
pub use pose::Pose;

use glam::Vec3;

/// Takes a point or a direction from any maths library.
pub(crate) fn vector(value: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(value.into())
}
