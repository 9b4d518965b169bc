//! The funnel algorithm, on a corridor of polygons that need not lie in one plane.
//!
//! The corridor is first unfolded: each polygon is turned about the portal into it, until its axis is
//! that of the first. The shortest path through the flat portals is then a geodesic of the surface.

use glam::{Vec2, Vec3};

use crate::nav::geometry::{Plan, convex};
use crate::nav::mesh::{Crossing, Grip, Location, NavMesh};

/// A wall's polygons have no margin at outer corners, so its portals are narrowed, by at most this fraction at each end.
const MAX_INSET_FRACTION: f32 = 0.4;

/// A portal passes through the apex if it is within this many times the tolerance of it.
const AT_APEX_FACTOR: f32 = 6.0;

/// A walk across polygons, before it is pulled taut.
pub(super) struct Corridor {
    pub(super) start: Location,
    pub(super) crossings: Vec<Crossing>,
    pub(super) end: Vec3,
}

/// A point of a portal, in its frame and in the unfolded plane.
#[derive(Clone, Copy)]
pub(super) struct Unfolded {
    pub(super) point: Vec3,
    pub(super) flat: Vec2,
}

/// A portal in the unfolded plane.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) right: Unfolded,
    pub(super) left: Unfolded,
}

impl Opening {
    /// Returns the point at which the line from `from` to `to` passes through.
    pub(super) fn crossed_at(&self, from: Vec2, to: Vec2) -> Vec3 {
        let way = to - from;
        let fraction =
            way.perp_dot(from - self.right.flat) / way.perp_dot(self.left.flat - self.right.flat);
        let span = self.left.flat - self.right.flat;
        let fallback =
            || (from - self.right.flat).dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
        self.right.point.lerp(
            self.left.point,
            if fraction.is_finite() {
                fraction
            } else {
                fallback()
            }
            .clamp(0.0, 1.0),
        )
    }
}

/// A corner of the taut path, and the index of the opening that it is at. The end has the last.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) opening: usize,
    pub(super) at: Unfolded,
}

/// Returns the corridor's portals in one plane, whose origin is the start, and then its end as one more.
pub(super) fn unfold(mesh: &NavMesh, corridor: &Corridor) -> Vec<Opening> {
    let mut polygon = mesh.polygon(corridor.start.polygon);
    let mut plan = Plan::new(corridor.start.point, polygon.axis, Vec3::ZERO);
    let mut shift = Vec2::ZERO;
    let mut openings = Vec::with_capacity(corridor.crossings.len() + 1);
    for crossing in &corridor.crossings {
        let (mut right, mut left) = polygon.ends(&crossing.portal);
        let span = left - right;
        if mesh.dimensions.grip == Grip::Everywhere && !polygon.is_floor() {
            let fraction = (mesh.dimensions.ledge_margin() / span.length()).min(MAX_INSET_FRACTION);
            right += span * fraction;
            left -= span * fraction;
        }
        let [right, left] = [right, left].map(|point| Unfolded {
            point,
            flat: shift + plan.flatten(point),
        });
        openings.push(Opening { right, left });

        polygon = mesh.polygon(crossing.portal.to);
        if polygon.axis != plan.axis {
            let old = Plan::new(right.point, plan.axis, span);
            let new = Plan::new(right.point, polygon.axis, span);
            let x = new.x * plan.x.dot(old.x) + new.y * plan.x.dot(old.y);
            plan = Plan::new(right.point.midpoint(left.point), polygon.axis, x);
            shift = right.flat.midpoint(left.flat);
        }
    }
    let end = Unfolded {
        point: corridor.end,
        flat: shift + plan.flatten(corridor.end),
    };
    openings.push(Opening {
        right: end,
        left: end,
    });
    openings
}

/// Returns the corners of the shortest path from the origin through `openings`. The last is the end.
pub(super) fn pull_taut(openings: &[Opening], tolerance: f32) -> Vec<Corner> {
    let mut corners = Vec::with_capacity(16);
    let mut apex = Vec2::ZERO;
    let mut first = 0;
    while let Some(corner) = next_corner(openings, first, apex, tolerance) {
        corners.push(corner);
        apex = corner.at.flat;
        first = corner.opening + 1;
    }
    let last = openings.len() - 1;
    corners.push(Corner {
        opening: last,
        at: openings[last].left,
    });
    corners
}

/// Returns the corner at which the path from `apex` through `openings[first..]` first bends.
fn next_corner(
    openings: &[Opening],
    mut first: usize,
    apex: Vec2,
    tolerance: f32,
) -> Option<Corner> {
    // Polygons overlap a little, so the apex may be in the next portal, or even beyond it.
    loop {
        let Opening { right, left } = openings[..openings.len() - 1].get(first)?;
        let span = left.flat - right.flat;
        if (right.flat - apex).perp_dot(span) > tolerance * span.length() {
            break;
        }
        let fraction = convex::along_segment(apex, right.flat, left.flat);
        let at = Unfolded {
            point: right.point.lerp(left.point, fraction),
            flat: right.flat + span * fraction,
        };
        if at.flat.distance(apex) > tolerance * AT_APEX_FACTOR {
            return Some(Corner { opening: first, at });
        }
        first += 1;
    }
    let mut right = first;
    let mut left = first;
    let to_right = |index: usize| openings[index].right.flat - apex;
    let to_left = |index: usize| openings[index].left.flat - apex;
    for index in first + 1..openings.len() {
        if to_right(right).perp_dot(to_right(index)) >= 0.0 {
            if to_left(left).perp_dot(to_right(index)) > 0.0 {
                return Some(Corner {
                    opening: left,
                    at: openings[left].left,
                });
            }
            right = index;
        }
        if to_left(left).perp_dot(to_left(index)) <= 0.0 {
            if right < index && to_right(right).perp_dot(to_left(index)) < 0.0 {
                return Some(Corner {
                    opening: right,
                    at: openings[right].right,
                });
            }
            left = index;
        }
    }
    None
}
