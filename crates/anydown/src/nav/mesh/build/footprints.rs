//! Footprints: the convex parts of a chart in which the agent's feet cannot be, and the lines along
//! which the chart must be divided.
//!
//! | from | footprint |
//! | --- | --- |
//! | a face between step height and head height | its shadow, grown by the agent's radius |
//! | other ground that is less than a step higher | its shadow alone, since the agent walks on that |
//! | a ledge | its line, grown by a margin |
//! | an edge that the chart does not continue, or the surface of a zone | a line that only divides |

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::Site;
use super::charts::{Chart, Charts, Member};
use super::edges::Edges;
use super::walkable::{Walkable, Walkables};
use crate::nav::geometry::{Corners, Line, Rect, Slope, Span, Spans, convex};
use crate::nav::mesh::Dimensions;
use crate::space::Aabb;

/// A grown corner is bevelled until it turns by no more than the angle with this cosine (63°).
const MAX_CORNER_COSINE: f32 = 0.45;
/// Such a corner is at most this many times the radius from the point that it is grown from.
const MAX_CORNER_REACH: f32 = 1.18;
/// A face counts as a slope, and not as a wall, at a cosine this much under that of a floor.
const SLOPE_COSINE_SLACK: f32 = 0.02;
/// Other ground that is within this fraction of an epsilon of a chart's height is level with it.
const LEVEL_EPSILONS: f32 = 0.4;
/// A face is upright if it leans by less than this fraction of an epsilon, and its normal has less than this cosine with the axis.
const UPRIGHT_EPSILONS: f32 = 0.6;
const UPRIGHT_COSINE: f32 = 0.1;
/// Two strokes are in line within this fraction of an epsilon.
const IN_LINE_EPSILONS: f32 = 0.3;
/// A one-way face blocks a walk if its direction has less than this cosine with the axis.
const ONE_WAY_WALL_COSINE: f32 = 0.7;
/// A ledge erodes ground that is above it by up to this fraction of a step.
const LEDGE_DEPTH_STEPS: f32 = 0.25;
/// A ledge or other ground matters to a chart if their axes have at least this cosine.
const MIN_AXIS_COSINE: f32 = 0.5;

type Grown = smallvec::SmallVec<[Vec2; 16]>;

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

/// A segment that blocks within a radius. Walls and ledges come in many short parts, so those that
/// are in line are joined before they are grown.
#[derive(Clone, Copy)]
struct Stroke {
    origin: Vec2,
    direction: Vec2,
    /// The least and the greatest distance from the origin along the direction.
    extent: [f32; 2],
    radius: f32,
}

/// A plane of a chart from which heights are measured.
pub(super) struct Base<'a> {
    pub(super) slope: Slope,
    /// The side that the plane is limited to. A planar chart has one base, with no limit.
    pub(super) member: Option<&'a Member>,
    pub(super) bounds: Aabb,
    /// A point of the plane, and the vector whose product with an offset from that is a height.
    origin: Vec3,
    rise: Vec3,
    /// The side that the base stands for, unless it stands for several.
    side: Option<&'a Walkable>,
}

impl<'a> Base<'a> {
    fn new(walkables: &'a Walkables, chart: &Chart, member: &'a Member) -> Self {
        let walkable = &walkables.all[member.walkable];
        Self {
            slope: member.slope,
            member: Some(member).filter(|_| !chart.is_planar),
            bounds: if chart.is_planar {
                chart.bounds
            } else {
                walkable.bounds
            },
            origin: walkable.corners[0],
            rise: walkable.normal / walkable.normal.dot(chart.plan.axis),
            side: Some(walkable).filter(|_| chart.members.len() == 1 || !chart.is_planar),
        }
    }

    /// Returns the least and the greatest height of `points`.
    #[inline]
    fn heights(&self, points: &[Vec3]) -> (f32, f32) {
        convex::range(
            points
                .iter()
                .map(|&point| (point - self.origin).dot(self.rise)),
        )
    }

    /// Returns whether an edge of the base's side has all of `points` more than `gap` metres beyond it.
    #[inline]
    fn is_clear_of(&self, points: &[Vec3], gap: f32) -> bool {
        self.side.is_some_and(|side| {
            let mut edges = side.corners.iter().zip(&side.outward);
            edges.any(|(&corner, &outward)| {
                outward != Vec3::ZERO
                    && points
                        .iter()
                        .all(|&point| (point - corner).dot(outward) > gap)
            })
        })
    }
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

    fn add_obstacles(&mut self, site: &Site<'_>, charts: &Charts, chart: &Chart, base: &Base<'_>) {
        let dimensions = site.dimensions;
        let axis = chart.plan.axis;
        let top = dimensions.min_height - dimensions.epsilon();
        let standing_top = dimensions.standing_height - dimensions.epsilon();
        let bottom = dimensions.step_height.min(top);
        for index in site.face_boxes.overlapping(&column(
            dimensions,
            &base.bounds,
            axis,
            bottom..standing_top,
        )) {
            let near = &site.faces[index];
            let (lowest, highest) = base.heights(near.corners);
            if highest <= bottom
                || lowest >= standing_top
                || near
                    .one_way
                    .is_some_and(|way| way.dot(axis).abs() > ONE_WAY_WALL_COSINE)
                || charts.chart_of_face[index] == Some(chart.index)
                || base.is_clear_of(near.corners, dimensions.radius * MAX_CORNER_REACH)
            {
                continue;
            }
            let corners = relative(chart, base, near.corners);
            let normal = chart.plan.rotate(near.face.normal);
            if normal.z.abs() * (highest - lowest).min(top)
                < dimensions.epsilon() * UPRIGHT_EPSILONS
                && normal.z.abs() < UPRIGHT_COSINE
                && lowest < top
            {
                self.add_wall(dimensions, base, corners, normal.truncate().perp());
                continue;
            }
            let corners = within_reach(corners, base, dimensions.radius);
            if corners.len() < 3 {
                continue;
            }
            let blocking = slab(&corners, bottom..top);
            if normal.z.abs() >= dimensions.min_floor_cosine - SLOPE_COSINE_SLACK {
                let cone_height = dimensions.cone_height().min(top);
                self.add_shadow(
                    dimensions,
                    base,
                    &slab(&blocking, bottom..cone_height),
                    0.0,
                    Effect::Blocks,
                );
                self.add_shadow(
                    dimensions,
                    base,
                    &slab(&blocking, cone_height..top),
                    dimensions.radius,
                    Effect::Blocks,
                );
            } else {
                let highest = convex::range(corners.iter().map(|corner| corner.z)).1;
                self.add_shadow(
                    dimensions,
                    base,
                    &blocking,
                    dimensions.cone_radius(highest),
                    Effect::Blocks,
                );
            }
            if chart.is_floor && standing_top > top && highest > top {
                self.add_shadow(
                    dimensions,
                    base,
                    &slab(&corners, top..standing_top),
                    dimensions.radius,
                    Effect::Lowers,
                );
            }
        }
    }

    /// Adds an upright face, whose shadow is a segment along `along`.
    fn add_wall(
        &mut self,
        dimensions: &Dimensions,
        base: &Base<'_>,
        corners: Corners<Vec3>,
        along: Vec2,
    ) {
        let direction = along.normalize();
        let corners = within_reach(corners, base, dimensions.radius);
        let highest = convex::range(corners.iter().map(|corner| corner.z)).1;
        let top = dimensions.min_height - dimensions.epsilon();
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

    fn add_higher_ground(
        &mut self,
        dimensions: &Dimensions,
        walkables: &Walkables,
        charts: &Charts,
        chart: &Chart,
        base: &Base<'_>,
    ) {
        let level = dimensions.epsilon() * LEVEL_EPSILONS;
        let top = dimensions.step_height + level;
        let axis = chart.plan.axis;
        for index in walkables
            .boxes
            .overlapping(&column(dimensions, &base.bounds, axis, 0.0..top))
        {
            let other = &walkables.all[index];
            let other_chart = charts.chart_of[index];
            if other_chart == Some(chart.index)
                || other.normal.dot(axis) < dimensions.min_floor_cosine - SLOPE_COSINE_SLACK
            {
                continue;
            }
            // Ground that two charts both have goes to the earlier one.
            let bottom = if other_chart.is_some_and(|other| other < chart.index) {
                -level
            } else {
                level
            };
            let (lowest, highest) = base.heights(&other.corners);
            if highest < bottom || lowest > top || base.is_clear_of(&other.corners, -level) {
                continue;
            }
            let corners = slab(&relative(chart, base, &other.corners), bottom..top);
            self.add_shadow(
                dimensions,
                base,
                &within_reach(corners, base, 0.0),
                0.0,
                Effect::Blocks,
            );
        }
    }

    fn add_ledges(
        &mut self,
        dimensions: &Dimensions,
        edges: &Edges,
        chart: &Chart,
        base: &Base<'_>,
    ) {
        let step = dimensions.step_height;
        let heights =
            -step * LEDGE_DEPTH_STEPS..dimensions.cone_height().min(dimensions.min_height);
        for index in edges.ledge_boxes.overlapping(&column(
            dimensions,
            &base.bounds,
            chart.plan.axis,
            heights.clone(),
        )) {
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

/// Returns a polygon that holds every point within `radius` of `hull`.
fn grow(hull: &[Vec2], radius: f32) -> Grown {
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

/// Returns the box that an agent's body can reach, between two heights, from the ground in `bounds`.
pub(super) fn column(
    dimensions: &Dimensions,
    bounds: &Aabb,
    axis: Vec3,
    heights: Range<f32>,
) -> Aabb {
    // Heights are measured from a plane that may slope, as far as a radius beyond the ground.
    let ends =
        Aabb::around([axis * heights.start, axis * heights.end]).grown(dimensions.radius * 1.2);
    Aabb {
        min: bounds.min + ends.min,
        max: bounds.max + ends.max,
    }
}

/// Returns `points` in the chart's plan, with their heights measured from the base.
#[inline]
pub(super) fn relative(chart: &Chart, base: &Base<'_>, points: &[Vec3]) -> Corners<Vec3> {
    points
        .iter()
        .map(|&point| base.slope.relative(chart.plan.project(point)))
        .collect()
}

/// Returns the part of a polygon that is between two heights.
#[inline]
fn slab(corners: &[Vec3], heights: Range<f32>) -> Corners<Vec3> {
    let (lowest, highest) = convex::range(corners.iter().map(|corner| corner.z));
    if highest < heights.start || lowest > heights.end || heights.is_empty() {
        return Corners::new();
    }
    let above = convex::clip(corners, |point| heights.start - point.z);
    if highest <= heights.end {
        above
    } else {
        convex::clip(&above, |point| point.z - heights.end)
    }
}

/// Returns the part of a polygon that is within `reach` of the base's side. Farther out, heights
/// over that side's plane mean nothing.
pub(super) fn within_reach(corners: Corners<Vec3>, base: &Base<'_>, reach: f32) -> Corners<Vec3> {
    let Some(member) = base.member else {
        return corners;
    };
    let Rect { min, max } = member.rect;
    let limits = [
        Line::new(max, Vec2::X),
        Line::new(max, Vec2::Y),
        Line::new(min, Vec2::NEG_X),
        Line::new(min, Vec2::NEG_Y),
    ];
    convex::clip_to_prism(
        convex::clip_to_prism(corners, &member.lines, reach),
        &limits,
        reach,
    )
}
