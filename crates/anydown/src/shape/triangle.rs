//! Closest points on segments and triangles, and other measures of a triangle.

use glam::Vec3;

use super::primitive::MIN_LENGTH_SQUARED;

pub(crate) type Triangle = [Vec3; 3];

/// Returns the vector along the triangle's normal whose length is twice its area.
#[inline]
pub(crate) fn area_vector([a, b, c]: &Triangle) -> Vec3 {
    (*b - *a).cross(*c - *a)
}

#[inline]
pub(crate) fn centroid([a, b, c]: &Triangle) -> Vec3 {
    (*a + *b + *c) / 3.0
}

/// Returns where a segment is closest to `point`, from 0 at `start` to 1 at `end`.
#[inline]
pub(crate) fn along_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let span = end - start;
    ((point - start).dot(span) / span.length_squared().max(MIN_LENGTH_SQUARED)).clamp(0.0, 1.0)
}

/// Returns the vector to `point` from the closest point of a segment.
#[inline]
pub(super) fn offset_from_segment(point: Vec3, start: Vec3, end: Vec3) -> Vec3 {
    (point - start) - (end - start) * along_segment(point, start, end)
}

/// Returns whether `point`, projected along the triangle's `normal`, is within the triangle.
#[inline]
#[cfg(feature = "world")]
pub(crate) fn covers([a, b, c]: &Triangle, normal: Vec3, point: Vec3) -> bool {
    let is_inside = |start: Vec3, end: Vec3| (end - start).cross(point - start).dot(normal) >= 0.0;
    is_inside(*a, *b) && is_inside(*b, *c) && is_inside(*c, *a)
}

/// Returns the vector to `point` from the closest point of the triangle.
///
/// Over the face it is a multiple of the unit `normal`, so its direction is accurate however short it is.
#[inline]
pub(crate) fn offset_to(triangle: &Triangle, normal: Vec3, point: Vec3) -> Vec3 {
    let [a, b, c] = *triangle;
    let mut shortest: Option<Vec3> = None;
    for (start, end) in [(a, b), (b, c), (c, a)] {
        let is_outside = (end - start).cross(point - start).dot(normal) < 0.0;
        if is_outside {
            let offset = offset_from_segment(point, start, end);
            shortest = match shortest {
                Some(other) if other.length_squared() <= offset.length_squared() => Some(other),
                _ => Some(offset),
            };
        }
    }
    shortest.unwrap_or_else(|| normal * (point - a).dot(normal))
}

/// Returns the solid angle that the triangle subtends at `point`, by the formula of Van Oosterom
/// and Strackee. It is positive if `point` is behind the triangle.
pub(crate) fn solid_angle(triangle: &Triangle, point: Vec3) -> f32 {
    let [a, b, c] = triangle.map(|corner| (corner - point).as_dvec3());
    let [length_a, length_b, length_c] = [a, b, c].map(|corner| corner.length());
    let denominator = length_a * length_b * length_c
        + a.dot(b) * length_c
        + b.dot(c) * length_a
        + c.dot(a) * length_b;
    2.0 * libm::atan2(a.dot(b.cross(c)), denominator) as f32
}
