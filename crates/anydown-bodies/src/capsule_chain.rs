//! Approximates a torus or a path by a chain of capsules.

use std::f32::consts::TAU;

use anydown::Pose;
use anydown::glam::{Mat3, Quat, Vec3};

use crate::convex::{Convex, ConvexPart};

/// The fewest capsules in a ring.
const MIN_RING_SEGMENTS: f32 = 12.0;
/// The most capsules in a ring. This many keep within the tolerance up to a radius of about 250 m.
const MAX_RING_SEGMENTS: f32 = 512.0;

/// Returns a capsule for each segment of `polyline`, or none if `radius` is not positive.
pub(crate) fn capsule_chain(polyline: &[Vec3], radius: f32) -> Vec<ConvexPart> {
    if radius > 0.0 {
        polyline
            .windows(2)
            .map(|segment| capsule_between(segment[0], segment[1], radius))
            .collect()
    } else {
        Vec::new()
    }
}

fn capsule_between(start: Vec3, end: Vec3, radius: f32) -> ConvexPart {
    let axis = end - start;
    ConvexPart {
        pose: Pose::new(start.midpoint(end), rotation_from_up(axis)),
        convex: Convex::Capsule {
            half_length: axis.length() * 0.5,
            radius,
        },
        is_brace: false,
    }
}

/// Returns a rotation that takes the Y axis to the direction of `up`. A zero `up` counts as Y.
///
/// Unlike glam's `Quat::from_rotation_arc`, this gives bit-identical results in every build.
pub fn rotation_from_up(up: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let side = up.any_orthonormal_vector();
    Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up)))
}

/// Returns a closed polyline in the XZ plane that is within `tolerance` metres of a circle.
pub(crate) fn circle_polyline(radius: f32, tolerance: f32) -> Vec<Vec3> {
    // A chord that spans a small angle θ has a sagitta of radius × θ² / 8.
    let segments = (TAU * (radius / (8.0 * tolerance)).sqrt())
        .ceil()
        .clamp(MIN_RING_SEGMENTS, MAX_RING_SEGMENTS);
    let point = |index: u32| {
        let (sin, cos) = libm::sincosf(TAU * index as f32 / segments);
        Vec3::new(cos, 0.0, sin) * radius
    };
    (0..segments as u32).chain([0]).map(point).collect()
}

/// Simplifies a polyline greedily: each segment is extended for as long as the points that it skips
/// stay within `tolerance` metres of it.
pub(crate) fn simplify_polyline(points: &[Vec3], tolerance: f32) -> Vec<Vec3> {
    let mut kept = vec![points[0]];
    let mut start = 0;
    for end in 2..points.len() {
        let is_too_far = points[start + 1..end]
            .iter()
            .any(|&point| distance_to_segment(point, points[start], points[end]) > tolerance);
        if is_too_far {
            start = end - 1;
            kept.push(points[start]);
        }
    }
    kept.extend(points.last());
    kept
}

fn distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let segment = end - start;
    let fraction = (point - start).dot(segment) / segment.length_squared().max(f32::MIN_POSITIVE);
    point.distance(start + segment * fraction.clamp(0.0, 1.0))
}
