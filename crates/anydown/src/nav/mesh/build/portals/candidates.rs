//! Finds the edges that face an edge, and the kind of join that each could make with it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};

use crate::nav::geometry::Span;
use crate::nav::mesh::{Dimensions, Grip, PolygonId, PolygonRef};

/// Two polygons whose axes have less than this cosine (35°) meet at a hinge.
const HINGE_COSINE: f32 = 0.82;
/// An inner corner can be got round if the axes have at least this cosine.
const MIN_INNER_HINGE_COSINE: f32 = -0.5;
/// Two polygons whose axes have less than this cosine are the two sides of a sheet.
const RIM_COSINE: f32 = -0.9;
/// Two edges face each other if their directions have less than this cosine (155°).
const FACING_COSINE: f32 = -0.9;
/// The following distances between two edges are in radii. They touch if the gap is in this range.
const TOUCHING_GAP: [f32; 2] = [-0.6, 0.25];
/// This is the widest crack, with room for the error of the polygons.
const MAX_GAP: f32 = 1.25;
/// Round an outer corner, they are at most this far apart along each axis.
const OUTER_HINGE_REACH: f32 = 0.7;
/// At an inner corner, each is kept up to a radius from the other's surface.
pub(super) const INNER_HINGE_REACH: [f32; 2] = [-0.35, 1.35];

/// An overlap is looked for this many epsilons beyond an edge.
const OVERLAP_EPSILONS: f32 = 0.5;

/// The kinds of join, in the order in which they claim an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Join {
    Touching,
    /// The edge lies inside the other polygon, or just short of it, and faces none of its edges.
    Overlap,
    Crack,
    Hinge,
    Rim,
}

pub(super) struct Candidate {
    pub(super) join: Join,
    pub(super) to: PolygonId,
    pub(super) span: Span,
    /// The vector from the middle of the span to the other edge.
    pub(super) offset: Vec3,
}

impl Candidate {
    /// Returns whether this lies along all of the edge, so that no other needs to be looked for.
    pub(super) fn is_perfect(
        &self,
        dimensions: &Dimensions,
        polygon: &PolygonRef<'_>,
        edge: &Edge,
    ) -> bool {
        let tolerance = dimensions.epsilon() * 0.5;
        (self.join == Join::Touching || (self.join == Join::Hinge && !polygon.is_floor()))
            && (1.0 - self.span.length()) * edge.length < tolerance
            && self.offset.length_squared() < tolerance * tolerance
    }
}

/// An edge of the polygon that is being joined.
pub(super) struct Edge {
    pub(super) polygon: PolygonId,
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    /// The unit vectors along the edge and out of the polygon, at right angles to the axis.
    pub(super) along: Vec3,
    pub(super) outward: Vec3,
    pub(super) length: f32,
}

/// Adds the ways in which `edge` can be joined to an edge of `other`.
#[inline]
pub(super) fn add_candidates(
    dimensions: &Dimensions,
    polygon: &PolygonRef<'_>,
    edge: &Edge,
    to: PolygonId,
    other: &PolygonRef<'_>,
    candidates: &mut Vec<Candidate>,
) {
    let doubt = (polygon.thickness + other.thickness) * 2.0;
    let reach = dimensions.radius * INNER_HINGE_REACH[1]
        + if polygon.axis == other.axis {
            0.0
        } else {
            doubt
        };
    let place = |corner: Vec3| {
        Vec2::new(
            (corner - edge.from).dot(edge.along),
            (corner - edge.from).dot(edge.outward),
        )
    };
    let count = candidates.len();
    // These are the points at which the other polygon crosses a line just beyond the edge.
    let mut section = ArrayVec::<Vec3, 2>::new();
    let beyond = dimensions.epsilon() * OVERLAP_EPSILONS;
    let mut other_to = other.corners[other.corners.len() - 1];
    let mut to_place = place(other_to);
    for &corner in other.corners {
        let other_from = std::mem::replace(&mut other_to, corner);
        let from_place = std::mem::replace(&mut to_place, place(corner));
        if (from_place.y < beyond) != (to_place.y < beyond) {
            _ = section.try_push(other_from.lerp(
                other_to,
                (beyond - from_place.y) / (to_place.y - from_place.y),
            ));
        }
        let [start, end] = [to_place.x, from_place.x];
        // Most pairs of edges fail here, and `&` makes that one branch.
        let is_near = (start < end)
            & (end > 0.0)
            & (start < edge.length)
            & ((to_place.y < reach) | (from_place.y < reach))
            & ((to_place.y > -reach) | (from_place.y > -reach));
        if !is_near {
            continue;
        }
        let other_span = other_from - other_to;
        let sideways = other_span.dot(edge.outward);
        let run_squared = (end - start) * (end - start);
        if run_squared < FACING_COSINE * FACING_COSINE * (run_squared + sideways * sideways) {
            continue;
        }
        // These are the vectors to the other edge's line from the two ends of this edge.
        let offsets = [(edge.from, 0.0), (edge.to, edge.length)].map(|(point, distance)| {
            other_to - point + other_span * ((distance - start) / (end - start))
        });
        let overlap = Span {
            start: (start / edge.length).max(0.0),
            end: (end / edge.length).min(1.0),
        };
        let gaps = offsets.map(|offset| offset.dot(edge.outward) / dimensions.radius);
        let rises = offsets.map(|offset| offset.dot(polygon.axis) / dimensions.radius);
        let mut add = |join: Join, [min_gap, max_gap]: [f32; 2], [min_rise, max_rise]: [f32; 2]| {
            if let Some(span) = overlap
                .where_between(gaps, min_gap, max_gap)
                .and_then(|span| span.where_between(rises, min_rise, max_rise))
            {
                candidates.push(Candidate {
                    join,
                    to,
                    span,
                    offset: offsets[0].lerp(offsets[1], span.middle()),
                });
            }
        };

        let cosine = polygon.axis.dot(other.axis);
        if cosine >= HINGE_COSINE {
            let rise =
                (dimensions.step_height + doubt + dimensions.epsilon() * 2.0) / dimensions.radius;
            add(Join::Touching, TOUCHING_GAP, [-rise, rise]);
            if gaps[0].max(gaps[1]) <= TOUCHING_GAP[1] {
                continue;
            }
            let slope = (polygon.normal.dot(edge.outward) / polygon.normal.dot(polygon.axis)).abs();
            add(
                Join::Crack,
                [TOUCHING_GAP[1], MAX_GAP],
                [-rise - slope * MAX_GAP, rise + slope * MAX_GAP],
            );
            continue;
        }
        let doubt = doubt / dimensions.radius;
        let outer = [-OUTER_HINGE_REACH - doubt, OUTER_HINGE_REACH + doubt];
        if cosine < RIM_COSINE {
            if dimensions.grip == Grip::Everywhere {
                let margin = if polygon.is_floor() || other.is_floor() {
                    dimensions.ledge_margin() / dimensions.radius
                } else {
                    0.0
                };
                add(
                    Join::Rim,
                    [outer[0] - margin, outer[1] + margin],
                    [outer[0], doubt + f32::EPSILON.sqrt()],
                );
            }
        } else if other.axis.dot(edge.outward) > 0.0 {
            // A floor is kept a margin from its edge.
            let margin = |polygon: &PolygonRef<'_>| {
                if polygon.is_floor() {
                    dimensions.ledge_margin() / dimensions.radius
                } else {
                    0.0
                }
            };
            let reach = margin(polygon) + margin(other);
            add(
                Join::Hinge,
                [outer[0] - margin(other), outer[1] + reach],
                [outer[0] - reach, outer[1]],
            );
        } else if cosine >= MIN_INNER_HINGE_COSINE {
            let reach = [INNER_HINGE_REACH[0] - doubt, INNER_HINGE_REACH[1] + doubt];
            add(Join::Hinge, reach, reach);
        }
    }
    let is_touching = |candidate: &Candidate| candidate.join == Join::Touching;
    if let [a, b] = section[..]
        && polygon.axis.dot(other.axis) >= HINGE_COSINE
        && !candidates[count..].iter().any(is_touching)
    {
        candidates.extend(overlap(dimensions, polygon, edge, to, [a, b], doubt));
    }
}

/// Returns the join of `edge` to a polygon that has this section just beyond it.
fn overlap(
    dimensions: &Dimensions,
    polygon: &PolygonRef<'_>,
    edge: &Edge,
    to: PolygonId,
    section: [Vec3; 2],
    doubt: f32,
) -> Option<Candidate> {
    let [a, b] = section.map(|point| (point - edge.from).dot(edge.along) / edge.length);
    let span = Span::WHOLE.meet(Span {
        start: a.min(b),
        end: a.max(b),
    })?;
    let offset = section[0].lerp(section[1], (span.middle() - a) / (b - a))
        - edge.from.lerp(edge.to, span.middle());
    let is_level = offset.dot(polygon.axis).abs() < dimensions.step_height + doubt;
    (is_level && span.length() * edge.length > dimensions.epsilon()).then_some(Candidate {
        join: Join::Overlap,
        to,
        span,
        offset,
    })
}
