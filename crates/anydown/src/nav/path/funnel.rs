//! The funnel algorithm, on a corridor of polygons that need not lie in one plane.
//!
//! The corridor is first unfolded: each polygon is turned about the portal into it, until its axis is
//! that of the first. The shortest path through the flat portals is then a geodesic of the surface.

use glam::{Vec2, Vec3};

use crate::nav::geometry::Plan;
use crate::nav::mesh::{Crossing, Grip, Location, NavMesh};

/// The portals of an agent whose mesh has no margin at ledges are narrowed by at most this fraction at each end.
const MAX_INSET_FRACTION: f32 = 0.4;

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
    let inset = if mesh.dimensions.grip == Grip::Everywhere {
        mesh.dimensions.ledge_margin()
    } else {
        0.0
    };
    let mut polygon = mesh.polygon(corridor.start.polygon);
    let mut plan = Plan::new(corridor.start.point, polygon.axis, Vec3::ZERO);
    let mut shift = Vec2::ZERO;
    let mut openings = Vec::with_capacity(corridor.crossings.len() + 1);
    for crossing in &corridor.crossings {
        let (mut right, mut left) = polygon.ends(&crossing.portal);
        let span = left - right;
        if inset > 0.0 {
            let fraction = (inset / span.length()).min(MAX_INSET_FRACTION);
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
    let last = openings.len() - 1;
    let mut corners = Vec::with_capacity(16);
    let mut apex = Vec2::ZERO;
    let mut right: Option<Corner> = None;
    let mut left: Option<Corner> = None;
    let mut index = 0;
    while let Some(opening) = openings.get(index) {
        // This is positive if `to` is to the left of the ray from the apex through `side`.
        let turn = |side: &Corner, to: Vec2| (side.at.flat - apex).perp_dot(to - apex);
        let mut bend = None;
        // A portal that passes through the apex leaves every direction open.
        let span = opening.left.flat - opening.right.flat;
        let ahead = (opening.right.flat - apex).perp_dot(span);
        let is_at_apex = right.is_none() && ahead <= tolerance * span.length() && {
            let along = crate::nav::geometry::convex::along_segment(
                apex,
                opening.right.flat,
                opening.left.flat,
            );
            (opening.right.flat + span * along).distance_squared(apex)
                <= tolerance * tolerance * 16.0
        };
        if !is_at_apex {
            if right.is_none_or(|right| turn(&right, opening.right.flat) >= 0.0) {
                match left {
                    Some(left) if turn(&left, opening.right.flat) > 0.0 => bend = Some(left),
                    _ => {
                        right = Some(Corner {
                            opening: index,
                            at: opening.right,
                        })
                    }
                }
            }
            if bend.is_none() && left.is_none_or(|left| turn(&left, opening.left.flat) <= 0.0) {
                match right {
                    Some(side) if side.opening < index && turn(&side, opening.left.flat) < 0.0 => {
                        bend = Some(side)
                    }
                    _ => {
                        left = Some(Corner {
                            opening: index,
                            at: opening.left,
                        })
                    }
                }
            }
        }
        if let Some(corner) = bend {
            corners.push(corner);
            apex = corner.at.flat;
            index = corner.opening;
            right = None;
            left = None;
        }
        index += 1;
    }
    corners.push(Corner {
        opening: last,
        at: openings[last].left,
    });
    corners
}
