//! Nearest points on segments and triangles.

use glam::Vec3;

pub(crate) type Triangle = [Vec3; 3];

/// Along the face's normal, and twice its area long.
#[inline]
pub(crate) fn area_vector([a, b, c]: &Triangle) -> Vec3 {
    (*b - *a).cross(*c - *a)
}

#[inline]
pub(crate) fn centroid([a, b, c]: &Triangle) -> Vec3 {
    (*a + *b + *c) / 3.0
}

/// How far from `start` to `end`, from 0 to 1, the point nearest to `p` lies.
#[inline]
pub(crate) fn along_segment(p: Vec3, start: Vec3, end: Vec3) -> f32 {
    let span = end - start;
    ((p - start).dot(span) / span.length_squared().max(1e-30)).clamp(0.0, 1.0)
}

/// Whether `p`, seen along the face's `normal`, is within the triangle.
#[inline]
#[cfg(feature = "world")]
pub(crate) fn covers([a, b, c]: &Triangle, normal: Vec3, p: Vec3) -> bool {
    let within = |from: Vec3, to: Vec3| (to - from).cross(p - from).dot(normal) >= 0.0;
    within(*a, *b) && within(*b, *c) && within(*c, *a)
}

/// The vector from the triangle's nearest point to `p`.
///
/// Over the face it is a multiple of the unit `normal`, so its direction holds however short it is.
#[inline]
pub(crate) fn offset_to(triangle: &Triangle, normal: Vec3, p: Vec3) -> Vec3 {
    let [a, b, c] = *triangle;
    let mut best: Option<Vec3> = None;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if (to - from).cross(p - from).dot(normal) < 0.0 {
            let offset = (p - from) - (to - from) * along_segment(p, from, to);
            best = best
                .filter(|old| old.length_squared() <= offset.length_squared())
                .or(Some(offset));
        }
    }
    best.unwrap_or_else(|| normal * (p - a).dot(normal))
}

/// The signed solid angle that the triangle fills as seen from `p`; positive from behind.
pub(crate) fn solid_angle(triangle: &Triangle, p: Vec3) -> f32 {
    let [a, b, c] = triangle.map(|corner| (corner - p).as_dvec3());
    let (la, lb, lc) = (a.length(), b.length(), c.length());
    let below = la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb;
    2.0 * libm::atan2(a.dot(b.cross(c)), below) as f32
}
