//! Footprints: the convex parts of a chart in which the agent's feet cannot be, and the lines along
//! which the chart must be divided.
//!
//! | from | footprint |
//! | --- | --- |
//! | a face between step height and head height | its shadow, grown by the agent's radius |
//! | other ground that is less than a step higher | its shadow alone, since the agent walks on that |
//! | a ledge | its line, grown by a margin |
//! | an edge that the chart does not continue, or the surface of a zone | a line that only divides |

mod base;
mod growth;
mod shadows;
mod strokes;

use std::ops::Range;

use glam::{Vec2, Vec3};

pub(super) use self::base::{Base, relative, within_reach};
use self::growth::{MAX_CORNER_REACH, grow};
use self::strokes::Stroke;
use super::Site;
use super::charts::{Chart, Charts, Member};
use super::edges::Edges;
use super::walkable::Walkables;
use crate::nav::geometry::{Corners, Line, Rect, Span, Spans, convex};
use crate::nav::mesh::Dimensions;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Blocks,
    /// The agent must crouch inside it.
    Lowers,
    Divides,
}

pub(super) struct Footprint {
    pub(super) effect: Effect,
    pub(super) size: f32,
    /// The footprint is everything within this many metres of the hull of its points.
    radius: f32,
    points: Range<usize>,
    /// Most footprints lie inside larger ones, so their sides are found only when they are needed.
    sides: Option<Range<usize>>,
}

/// An edge of a footprint.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) line: Line,
    pub(super) ends: [Vec2; 2],
}

#[derive(Default)]
pub(super) struct Footprints {
    pub(super) all: Vec<Footprint>,
    points: Vec<Vec2>,
    sides: Vec<Side>,
    strokes: Vec<Stroke>,
}

impl Footprints {
    /// Returns bounds on the least and the greatest distance from `line` to the footprint at `index`.
    #[inline]
    pub(super) fn range(&self, index: usize, line: &Line) -> (f32, f32) {
        let footprint = &self.all[index];
        let (min, max) = line.range(&self.points[footprint.points.clone()]);
        let reach = footprint.radius * MAX_CORNER_REACH;
        (min - reach, max + reach)
    }

    pub(super) fn sides(&mut self, index: usize, epsilon: f32) -> &[Side] {
        let Footprint {
            radius,
            points,
            sides,
            ..
        } = &mut self.all[index];
        let range = sides.get_or_insert_with(|| {
            let first = self.sides.len();
            let mut hull = convex::hull(
                &mut Corners::from_slice(&self.points[points.clone()]),
                epsilon * 0.2,
            );
            if hull.len() < 3 && hull[0].distance(hull[hull.len() - 1]) < epsilon * 0.2 {
                hull = Corners::from_slice(&[hull[0], hull[0] + Vec2::X * epsilon * 0.2]);
            }
            let corners = grow(&hull, *radius);
            let sides = convex::edges(&corners).map(|(from, to)| Side {
                line: Line::of_edge(from, to),
                ends: [from, to],
            });
            self.sides
                .extend(sides.filter(|side| side.line.normal != Vec2::ZERO));
            first..self.sides.len()
        });
        &self.sides[range.clone()]
    }

    /// Replaces the footprints with those of `chart`, largest first.
    pub(super) fn collect(
        &mut self,
        site: &Site<'_>,
        walkables: &Walkables,
        edges: &Edges,
        charts: &Charts,
        chart: &Chart,
    ) {
        self.all.clear();
        self.points.clear();
        self.sides.clear();
        self.strokes.clear();
        let members = if chart.is_planar {
            &chart.members[..1]
        } else {
            &chart.members
        };
        let bases = || {
            members
                .iter()
                .map(|member| Base::new(walkables, chart, member))
        };
        for base in bases() {
            self.add_obstacles(site, charts, chart, &base);
            self.add_higher_ground(site.dimensions, walkables, charts, chart, &base);
            self.add_zones(site, chart, &base);
        }
        // Most ledges are at the foot of a wall, whose stroke covers them.
        for base in bases().take_while(|_| !edges.ledges.is_empty()) {
            self.add_ledges(site.dimensions, edges, chart, &base);
        }
        for index in 0..self.strokes.len() {
            let Stroke {
                origin,
                direction,
                extent,
                radius,
            } = self.strokes[index];
            self.add(
                extent.map(|distance| origin + direction * distance),
                radius,
                Effect::Blocks,
            );
        }
        if chart.members.len() > 1 {
            self.add_outline(site.dimensions, edges, charts, chart);
        }
        self.all.sort_unstable_by(|a, b| {
            b.size
                .total_cmp(&a.size)
                .then(a.points.start.cmp(&b.points.start))
        });
    }

    /// Adds the edges beyond which the chart does not go on. Those at ledges are inside footprints already.
    fn add_outline(
        &mut self,
        dimensions: &Dimensions,
        edges: &Edges,
        charts: &Charts,
        chart: &Chart,
    ) {
        for member in &chart.members {
            for (edge, (from, to)) in convex::edges(&member.corners).enumerate() {
                let mut open =
                    Spans::new(Span::WHOLE, dimensions.epsilon() * 2.0 / from.distance(to));
                for contact in edges.contacts_of(member.walkable) {
                    if contact.edge == edge && charts.chart_of[contact.other] == Some(chart.index) {
                        open.remove(contact.span);
                    }
                }
                for ledge in edges
                    .ledges_of(member.walkable)
                    .iter()
                    .filter(|ledge| ledge.edge == edge)
                {
                    open.remove(ledge.span);
                }
                for span in open.iter() {
                    self.add_divider(
                        [span.start, span.end].map(|fraction| from.lerp(to, fraction)),
                    );
                }
            }
        }
    }

    pub(super) fn add_divider(&mut self, ends: [Vec2; 2]) {
        self.sides.push(Side {
            line: Line::of_edge(ends[0], ends[1]),
            ends,
        });
        let sides = self.sides.len() - 1..self.sides.len();
        self.add(ends, 0.0, Effect::Divides).sides = Some(sides);
    }

    /// Adds the shadow of `points` on the plan, grown by `radius`, if it reaches the base.
    pub(super) fn add_shadow(
        &mut self,
        dimensions: &Dimensions,
        base: &Base<'_>,
        points: &[Vec3],
        radius: f32,
        effect: Effect,
    ) {
        let epsilon = dimensions.epsilon();
        if points.len() < if radius < epsilon { 3 } else { 2 } {
            return;
        }
        // Heights over one side of a chart say nothing of the rest, so a shadow that misses that side is dropped.
        let misses = |member: &Member| {
            let depth = epsilon.min(member.rect.size().min_element() * 0.25);
            member.lines.iter().any(|line| {
                points
                    .iter()
                    .all(|point| line.distance(point.truncate()) > radius - depth)
            })
        };
        if !base.member.is_some_and(misses) {
            self.add(points.iter().map(|point| point.truncate()), radius, effect);
        }
    }

    fn add(
        &mut self,
        points: impl IntoIterator<Item = Vec2>,
        radius: f32,
        effect: Effect,
    ) -> &mut Footprint {
        let first = self.points.len();
        self.points.extend(points);
        let size =
            (Rect::around(self.points[first..].iter().copied()).size() + radius * 2.0).length();
        self.all.push_mut(Footprint {
            effect,
            size,
            radius,
            points: first..self.points.len(),
            sides: None,
        })
    }
}
