//! Poses, bounding boxes, and motion as a function of scene time.

mod aabb;
pub(crate) mod bvh;
mod frame;
mod motion;
#[cfg(feature = "world")]
mod motion_limits;
mod placement;
pub(crate) mod planes;
mod pose;
pub(crate) mod quat;
pub(crate) mod span;
mod transfer;
pub(crate) mod turn;

pub use aabb::Aabb;
pub use frame::{FrameId, FrameMove};
pub use motion::{Motion, Moving, Orbit, Shuttle};
pub use placement::Placement;
pub use pose::Pose;
pub use transfer::Transfer;

use glam::Vec3;

use crate::invalid::{Invalid, finite_vector};

/// The farthest that a character or a body may be from the origin along any axis, in metres. An
/// `f32` steps by 8 mm there.
pub const MAX_RANGE: f32 = 130_000.0;

/// Requires a position within [`MAX_RANGE`] of the origin.
///
/// # Errors
/// Fails, and names the key `position`, if it is farther or is not finite.
pub fn check_range(position: Vec3) -> Result<(), Invalid> {
    check_range_of("position", position)
}

/// Does as [`check_range`], for a position that has this `key`.
pub(crate) fn check_range_of(key: &'static str, position: Vec3) -> Result<(), Invalid> {
    finite_vector(key, position)?;
    let distance = position.abs().max_element();
    if distance <= MAX_RANGE {
        return Ok(());
    }
    Err(Invalid::new(
        key,
        format!("`{key}` is {distance} m from the origin, and the range is {MAX_RANGE} m"),
        "move the scene nearer to the origin, or split it into levels with origins of their own",
    ))
}

/// Converts a point or a direction from any maths library.
pub(crate) fn vector(value: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(value.into())
}
