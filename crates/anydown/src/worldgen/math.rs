//! Small formulas that the generators share.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::space::{Pose, quat};

/// The index of the Y axis in a vector or a grid cell.
pub(super) const Y_AXIS: usize = 1;
/// Square metres in a square kilometre.
pub(super) const M2_PER_KM2: f32 = 1e6;

/// Returns the point of the unit circle at an angle in `turns`, where one turn is 360°.
pub(super) fn unit_circle(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns.fract() * TAU);
    Vec2::new(cos, sin)
}

/// Goes smoothly from 0 where `value` is `from` to 1 where it is `to`. Either may be the larger.
pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Returns a pose at `position` whose Y axis points at `target`.
pub(super) fn pose_toward(position: Vec3, target: Vec3) -> Pose {
    let direction = (target - position).normalize_or(Vec3::Y);
    Pose {
        position,
        rotation: quat::normalize(quat::from_arc(Vec3::Y, direction)),
    }
}

/// Returns vertex `index` of a regular polygon around the Y axis, at height `y`. The index wraps.
///
/// The polygon is rotated by half a side, so that its sides face the axes and its vertices do not.
pub(super) fn polygon_vertex(index: usize, sides: usize, radius: f32, y: f32) -> Vec3 {
    let offset = unit_circle(((index % sides) as f32 + 0.5) / sides as f32) * radius;
    Vec3::new(offset.x, y, -offset.y)
}
