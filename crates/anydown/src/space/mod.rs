//! Poses, bounding boxes, and motion as a function of scene time.

mod aabb;
pub(crate) mod bvh;
mod motion;
#[cfg(feature = "world")]
mod motion_limits;
mod placement;
pub(crate) mod planes;
mod pose;
pub(crate) mod quat;
pub(crate) mod turn;

pub use aabb::Aabb;
pub use motion::{Motion, Moving, Orbit, Shuttle};
pub use placement::Placement;
pub use pose::Pose;

use glam::Vec3;

/// Converts a point or a direction from any maths library.
pub(crate) fn vector(value: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(value.into())
}
