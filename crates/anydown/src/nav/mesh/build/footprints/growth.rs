//! Grows a convex polygon by a radius, with bevelled corners.

use glam::Vec2;

use crate::nav::geometry::convex;

/// A grown corner is bevelled until it turns by no more than the angle with this cosine (63°).
const MAX_CORNER_COSINE: f32 = 0.45;
/// Such a corner is at most this many times the radius from the point that it is grown from.
pub(super) const MAX_CORNER_REACH: f32 = 1.18;

type Grown = smallvec::SmallVec<[Vec2; 16]>;

/// Returns a polygon that holds every point within `radius` of `hull`.
pub(super) fn grow(hull: &[Vec2], radius: f32) -> Grown {
    if radius <= 0.0 {
        return Grown::from_slice(hull);
    }
    let normal = |edge: usize| {
        let (from, to) = convex::edge(hull, edge);
        (from - to).perp().normalize_or_zero()
    };
    let mut grown = Grown::new();
    let mut before = normal(hull.len() - 1);
    for (index, &corner) in hull.iter().enumerate() {
        let after = normal(index);
        bevel(corner, radius, before, after, &mut grown);
        before = after;
    }
    grown
}

/// Appends the corners between the tangents of a circle that have the normals `before` and `after`.
fn bevel(center: Vec2, radius: f32, before: Vec2, after: Vec2, grown: &mut Grown) {
    let cosine = before.dot(after);
    if cosine >= MAX_CORNER_COSINE {
        return grown.push(center + (before + after) * (radius / (1.0 + cosine)));
    }
    // This bisects the turn even when it is half a circle.
    if let Some(middle) = (before - after).perp().try_normalize() {
        bevel(center, radius, before, middle, grown);
        bevel(center, radius, middle, after, grown);
    }
}
