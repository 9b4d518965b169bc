//! The footprints of walls and ledges, which are segments grown by a radius.

use glam::{Vec2, Vec3};

use super::Footprints;
use super::base::{Base, slab, within_reach};
use super::growth::MAX_CORNER_REACH;
use crate::nav::geometry::{Corners, Line, Span, convex};
use crate::nav::mesh::Dimensions;
use crate::nav::mesh::build::charts::{Chart, Member};
use crate::nav::mesh::build::edges::Edges;

/// Two strokes are in line within this fraction of an epsilon.
const IN_LINE_EPSILONS: f32 = 0.3;
/// A ledge erodes ground that is above it by up to this fraction of a step.
const LEDGE_DEPTH_STEPS: f32 = 0.25;
/// A ledge or other ground matters to a chart if their axes have at least this cosine.
const MIN_AXIS_COSINE: f32 = 0.5;

/// A segment that blocks within a radius. Walls and ledges come in many short parts, so those that
/// are in line are joined before they are grown.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) origin: Vec2,
    pub(super) direction: Vec2,
    /// The least and the greatest distance from the origin along the direction.
    pub(super) extent: [f32; 2],
    pub(super) radius: f32,
}

impl Footprints {
    /// Adds an upright face, whose shadow is a segment along `along`.
    pub(super) fn add_wall(
        &mut self,
        dimensions: &Dimensions,
        base: &Base<'_>,
        corners: Corners<Vec3>,
        along: Vec2,
    ) {
        let direction = along.normalize();
        let corners = within_reach(corners, base, dimensions.radius);
        let highest = convex::range(corners.iter().map(|corner| corner.z)).1;
        let top = dimensions.min_height - dimensions.headroom_tolerance();
        let blocking = slab(&corners, dimensions.step_height.min(top)..top);
        if let Some(origin) = blocking.first().map(|first| first.truncate()) {
            let (min, max) = convex::range(
                blocking
                    .iter()
                    .map(|corner| (corner.truncate() - origin).dot(direction)),
            );
            self.add_stroke(
                dimensions,
                base,
                Stroke {
                    origin,
                    direction,
                    extent: [min, max],
                    radius: dimensions.cone_radius(highest),
                },
            );
        }
    }

    fn add_stroke(&mut self, dimensions: &Dimensions, base: &Base<'_>, stroke: Stroke) {
        let epsilon = dimensions.epsilon();
        let ends = stroke
            .extent
            .map(|distance| stroke.origin + stroke.direction * distance);
        let misses = |member: &Member| {
            let across = Line::new(stroke.origin, stroke.direction.perp()).range(&member.corners);
            across.0.max(-across.1) > stroke.radius
                || convex::clip_segment(ends[0], ends[1], &member.lines, stroke.radius - epsilon)
                    .is_none()
        };
        if stroke.radius < epsilon || base.member.is_some_and(misses) {
            return;
        }
        for other in self.strokes.iter_mut().rev() {
            let offsets = ends.map(|end| end - other.origin);
            if offsets
                .iter()
                .any(|offset| offset.perp_dot(other.direction).abs() > epsilon * IN_LINE_EPSILONS)
            {
                continue;
            }
            let (min, max) = convex::range(offsets.map(|offset| offset.dot(other.direction)));
            let spare = other.radius - stroke.radius + epsilon * IN_LINE_EPSILONS;
            if spare >= 0.0 && min >= other.extent[0] - spare && max <= other.extent[1] + spare {
                return;
            }
            if (other.radius - stroke.radius).abs() < epsilon * IN_LINE_EPSILONS
                && min <= other.extent[1] + epsilon
                && max >= other.extent[0] - epsilon
            {
                other.extent = [other.extent[0].min(min), other.extent[1].max(max)];
                return;
            }
        }
        let extent = [
            stroke.extent[0],
            stroke.extent[1].max(stroke.extent[0] + epsilon * IN_LINE_EPSILONS),
        ];
        self.strokes.push(Stroke { extent, ..stroke });
    }

    pub(super) fn add_ledges(
        &mut self,
        dimensions: &Dimensions,
        edges: &Edges,
        chart: &Chart,
        base: &Base<'_>,
    ) {
        let step = dimensions.step_height;
        let heights =
            -step * LEDGE_DEPTH_STEPS..dimensions.cone_height().min(dimensions.min_height);
        for index in edges
            .ledge_boxes
            .overlapping(&base.column(heights.clone(), dimensions.radius * MAX_CORNER_REACH))
        {
            let ledge = &edges.ledges[index];
            if ledge.axis.dot(chart.plan.axis) < MIN_AXIS_COSINE
                || base.is_clear_of(&ledge.ends, dimensions.radius)
            {
                continue;
            }
            let [from, to] = ledge
                .ends
                .map(|end| base.slope.relative(chart.plan.project(end)));
            // A ledge above a step is the top of a low wall, which the cone would come too close to.
            for (bottom, top, radius) in [
                (heights.start, step, dimensions.ledge_margin()),
                (step, heights.end, dimensions.radius),
            ] {
                let in_reach = match base.member {
                    Some(member) => {
                        convex::clip_segment(from.truncate(), to.truncate(), &member.lines, radius)
                    }
                    None => Some(Span::WHOLE),
                };
                if let Some(span) =
                    in_reach.and_then(|span| span.where_between([from.z, to.z], bottom, top))
                {
                    let (direction, length) = (to - from).truncate().normalize_and_length();
                    let extent = [span.start * length, span.end * length];
                    self.add_stroke(
                        dimensions,
                        base,
                        Stroke {
                            origin: from.truncate(),
                            direction,
                            extent,
                            radius,
                        },
                    );
                }
            }
        }
    }
}
