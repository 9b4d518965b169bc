//! Finds what lies beyond each edge of each walkable side.
//!
//! The edge is moved outward a little, and clipped to the sides that are within a step of it. This
//! needs no shared vertices, so T-junctions, overlaps and separate meshes are all alike. What is left
//! is tried again farther out, for a crack. What is left after that is a ledge.

use std::ops::Range;

use glam::Vec3;

use super::Site;
use super::walkable::{ALIKE_COSINE, Walkable, Walkables};
use crate::nav::geometry::{Boxes, Span, Spans, convex};
use crate::nav::mesh::{Dimensions, Grip};
use crate::space::Aabb;

/// The wider tries look this fraction of the widest crack beyond the edge.
const CRACK_FRACTIONS: [f32; 2] = [0.45, 1.0];
/// Ground goes on round a corner between two floors if their axes have at least this cosine.
const MIN_HINGE_COSINE: f32 = -0.5;
/// Ledges in other tiles matter within this many radii.
const LEDGE_REACH_RADII: f32 = 1.2;
/// A floor is wide if this many epsilons are left between its margins.
const MIN_FLOOR_EPSILONS: f32 = 4.0;
/// A ledge shorter than this many epsilons is rounding error.
const MIN_LEDGE_EPSILONS: f32 = 2.0;

/// A part of an edge that another side continues, with no crack between them.
pub(super) struct Contact {
    pub(super) edge: usize,
    pub(super) span: Span,
    pub(super) other: usize,
    pub(super) is_step: bool,
}

/// A part of an edge beyond which the agent would fall.
pub(super) struct Ledge {
    pub(super) ends: [Vec3; 2],
    pub(super) axis: Vec3,
    pub(super) edge: usize,
    pub(super) span: Span,
}

#[derive(Default)]
pub(super) struct Edges {
    contacts: Vec<Contact>,
    pub(super) ledges: Vec<Ledge>,
    pub(super) ledge_boxes: Boxes,
    /// For each walkable, its contacts and its ledges.
    ranges: Vec<(Range<usize>, Range<usize>)>,
}

impl Edges {
    pub(super) fn contacts_of(&self, walkable: usize) -> &[Contact] {
        &self.contacts[self.ranges[walkable].0.clone()]
    }

    pub(super) fn ledges_of(&self, walkable: usize) -> &[Ledge] {
        &self.ledges[self.ranges[walkable].1.clone()]
    }
}

pub(super) fn find(site: &Site<'_>, walkables: &Walkables) -> Edges {
    let dimensions = site.dimensions;
    let ledge_region = site.bounds.grown(dimensions.radius * LEDGE_REACH_RADII);
    let mut edges = Edges::default();
    let mut neighbours = Vec::new();
    for (index, walkable) in walkables.all.iter().enumerate() {
        let first_contact = edges.contacts.len();
        let first_ledge = edges.ledges.len();
        // One that gets round corners does not fall off a surface that a power holds it to.
        let may_fall = dimensions.grip != Grip::Everywhere || walkable.is_floor;
        if walkable.is_own || (may_fall && walkable.bounds.overlaps(&ledge_region)) {
            let min_cosine = if may_fall && walkable.is_floor {
                MIN_HINGE_COSINE
            } else {
                ALIKE_COSINE
            };
            let can_continue = |&other: &usize| {
                let candidate = &walkables.all[other];
                other != index
                    && candidate.is_floor == walkable.is_floor
                    && candidate.axis.dot(walkable.axis) >= min_cosine
                    && {
                        let (lowest, highest) =
                            convex::range(walkable.corners.iter().map(|&corner| {
                                (corner - candidate.corners[0]).dot(candidate.normal)
                            }));
                        lowest <= dimensions.step_height && highest >= -dimensions.step_height
                    }
            };
            neighbours.clear();
            let reach = if may_fall {
                dimensions.max_crack()
            } else {
                dimensions.epsilon()
            };
            let region = stepped(dimensions, &walkable.bounds, walkable.axis, reach);
            neighbours.extend(walkables.boxes.overlapping(&region).filter(can_continue));
            if may_fall || !neighbours.is_empty() {
                let is_one_axis = neighbours
                    .iter()
                    .all(|&other| walkables.all[other].axis.dot(walkable.axis) >= ALIKE_COSINE);
                let finder = EdgeFinder {
                    site,
                    walkables,
                    neighbours: &neighbours,
                    index,
                    ledge_region,
                    may_fall,
                    is_one_axis,
                };
                (0..walkable.corners.len()).for_each(|edge| finder.examine(edge, &mut edges));
            }
        }
        edges.ranges.push((
            first_contact..edges.contacts.len(),
            first_ledge..edges.ledges.len(),
        ));
    }
    edges
}

struct EdgeFinder<'a> {
    site: &'a Site<'a>,
    walkables: &'a Walkables,
    neighbours: &'a [usize],
    index: usize,
    ledge_region: Aabb,
    may_fall: bool,
    /// Whether the axes of all the neighbours are like that of this side.
    is_one_axis: bool,
}

/// Returns `bounds`, grown by a step each way along `axis`, and by `reach` all round.
fn stepped(dimensions: &Dimensions, bounds: &Aabb, axis: Vec3, reach: f32) -> Aabb {
    let growth = axis.abs() * (dimensions.step_height + reach) + reach;
    Aabb {
        min: bounds.min - growth,
        max: bounds.max + growth,
    }
}

impl EdgeFinder<'_> {
    fn examine(&self, edge: usize, edges: &mut Edges) {
        let dimensions = self.site.dimensions;
        let walkable = &self.walkables.all[self.index];
        let (from, to) = convex::edge(&walkable.corners, edge);
        let length = from.distance(to);
        let in_region = (0..3).try_fold(Span::WHOLE, |span, axis| {
            span.where_between(
                [from[axis], to[axis]],
                self.ledge_region.min[axis],
                self.ledge_region.max[axis],
            )
        });
        let Some(whole) = in_region.filter(|_| walkable.outward[edge] != Vec3::ZERO) else {
            return;
        };
        let mut open = Spans::new(whole, dimensions.epsilon() * MIN_LEDGE_EPSILONS / length);
        let candidates = |shift: f32| {
            let beyond = walkable.outward[edge] * shift;
            // Round a hinge, the edge is moved in another direction.
            let slack = if self.is_one_axis {
                dimensions.epsilon() * 0.2
            } else {
                shift * 2.0
            };
            let region = stepped(
                dimensions,
                &Aabb::around([from + beyond, to + beyond]),
                walkable.axis,
                slack,
            );
            let all = self
                .neighbours
                .iter()
                .map(|&other| (other, &self.walkables.all[other]));
            all.filter(move |(_, candidate)| candidate.bounds.overlaps(&region))
        };
        let outward = |other: &Walkable| {
            if other.axis == walkable.axis {
                walkable.outward[edge]
            } else {
                (to - from).cross(other.axis).normalize_or_zero()
            }
        };

        for (other, candidate) in candidates(dimensions.epsilon()) {
            if let Some(span) = covered(
                dimensions,
                from,
                to,
                outward(candidate) * dimensions.epsilon(),
                candidate,
            ) {
                open.remove(span);
                if walkable.is_own && span.length() * length > dimensions.epsilon() * 0.5 {
                    let is_step =
                        dimensions.is_step(candidate.height_of(from.lerp(to, span.middle())));
                    edges.contacts.push(Contact {
                        edge,
                        span,
                        other,
                        is_step,
                    });
                }
                if open.is_empty() && (!walkable.is_own || candidate.corners.contains(&from)) {
                    return;
                }
            }
        }
        if !self.may_fall || open.is_empty() {
            return;
        }
        for fraction in CRACK_FRACTIONS {
            for (_, candidate) in candidates(dimensions.max_crack() * fraction) {
                if open.is_empty() {
                    return;
                }
                let shift = outward(candidate) * (dimensions.max_crack() * fraction);
                if let Some(span) = covered(dimensions, from, to, shift, candidate) {
                    open.remove(span);
                }
            }
        }
        for span in open.iter() {
            let ends = [span.start, span.end].map(|fraction| from.lerp(to, fraction));
            // It crosses the top of a thin wall, which margins would leave nothing of.
            let inward = walkable.outward[edge]
                * -(dimensions.ledge_margin() * 2.0 + dimensions.epsilon() * MIN_FLOOR_EPSILONS);
            let is_wide = || {
                let mut grounds = [walkable].into_iter().chain(
                    self.neighbours
                        .iter()
                        .map(|&other| &self.walkables.all[other]),
                );
                grounds
                    .any(|ground| covered(dimensions, ends[0], ends[1], inward, ground).is_some())
            };
            if dimensions.grip != Grip::Everywhere || is_wide() {
                edges.ledge_boxes.push(&Aabb::around(ends));
                edges.ledges.push(Ledge {
                    ends,
                    axis: walkable.axis,
                    edge,
                    span,
                });
            }
        }
    }
}

/// Returns the part of an edge that lies over `other` when it is moved by `shift`, within a step.
#[inline]
fn covered(
    dimensions: &Dimensions,
    from: Vec3,
    to: Vec3,
    shift: Vec3,
    other: &Walkable,
) -> Option<Span> {
    let slack = dimensions.epsilon() * 0.1;
    let mut span = Span::WHOLE;
    for (&corner, &outward) in other.corners.iter().zip(&other.outward) {
        let beyond = |point: Vec3| (point - corner + shift).dot(outward) - slack;
        span = span.where_not_positive(beyond(from), beyond(to))?;
    }
    span.where_between(
        [other.height_of(from), other.height_of(to)],
        -dimensions.step_height,
        dimensions.step_height,
    )
}
