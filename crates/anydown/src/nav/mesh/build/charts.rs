//! Groups walkable sides into charts. A chart is a height field: seen along its axis, none of its
//! sides lies over another. It can then be cut up in two dimensions, and a polygon can span many
//! triangles of a hillside, or a whole flight of stairs.
//!
//! Each chart grows from the largest side that is left, across the contacts of its edges.

use glam::{Vec2, Vec3};

use super::Site;
use super::edges::Edges;
use super::walkable::{ALIKE_COSINE, Walkable, Walkables};
use crate::nav::geometry::{Corners, Line, Plan, Rect, Slope, convex};
use crate::nav::mesh::Dimensions;
use crate::space::Aabb;

/// Two axes are the same if their cosine is at least this (0.8°).
const SAME_AXIS_COSINE: f32 = 0.9999;
/// A side that is no floor, or whose axis differs from the chart's, must stay within this many radii of the chart's
/// first plane. Heights are only estimates, and along different axes their errors open gaps.
const MAX_CURVED_DEPTH_RADII: f32 = 0.5;
/// A side is in a chart's first plane if it is within this fraction of an epsilon of it.
const COPLANAR_EPSILONS: f32 = 0.5;

/// A side of a chart, in the chart's plan.
pub(super) struct Member {
    pub(super) walkable: usize,
    pub(super) corners: Corners<Vec2>,
    pub(super) lines: Corners<Line>,
    pub(super) rect: Rect,
    pub(super) slope: Slope,
}

impl Member {
    fn new(plan: &Plan, index: usize, walkable: &Walkable) -> Self {
        let corners =
            Corners::from_iter(walkable.corners.iter().map(|&corner| plan.flatten(corner)));
        let mut lines = convex::lines(&corners);
        lines.retain(|line| line.normal != Vec2::ZERO);
        Self {
            walkable: index,
            lines,
            rect: Rect::around(corners.iter().copied()),
            slope: Slope::new(
                plan.project(walkable.corners[0]),
                plan.rotate(walkable.normal),
            ),
            corners,
        }
    }
}

pub(super) struct Chart {
    pub(super) index: usize,
    pub(super) plan: Plan,
    pub(super) members: Vec<Member>,
    pub(super) bounds: Aabb,
    /// Whether every member lies in the plane of the first.
    pub(super) is_planar: bool,
    pub(super) is_floor: bool,
    pub(super) has_steps: bool,
    pub(super) is_back: bool,
}

impl Chart {
    /// Returns the member that holds `point`, or else one that misses it by at most `tolerance`.
    pub(super) fn member_at(&self, point: Vec2, tolerance: f32) -> Option<&Member> {
        let spot = Rect::around([point]);
        let mut least = tolerance;
        let mut closest = None;
        for member in self
            .members
            .iter()
            .filter(|member| member.rect.is_within(tolerance, &spot))
        {
            let distance = convex::outside_by(&member.lines, point);
            if distance <= 0.0 {
                return Some(member);
            } else if distance <= least {
                least = distance;
                closest = Some(member);
            }
        }
        closest
    }

    /// Adds a side if the chart stays a height field, and returns whether it did.
    fn try_add(&mut self, dimensions: &Dimensions, index: usize, walkable: &Walkable) -> bool {
        let cosine = walkable.axis.dot(self.plan.axis);
        if cosine < ALIKE_COSINE {
            return false;
        }
        let first_plane = self.members[0].slope;
        let depths = walkable
            .corners
            .iter()
            .map(|&corner| first_plane.relative(self.plan.project(corner)).z.abs());
        let depth = convex::range(depths).1;
        if (cosine < SAME_AXIS_COSINE || !self.is_floor)
            && depth > dimensions.radius * MAX_CURVED_DEPTH_RADII
        {
            return false;
        }
        let stays_planar = self.is_planar && depth <= dimensions.epsilon() * COPLANAR_EPSILONS;
        let member = Member::new(&self.plan, index, walkable);
        if !stays_planar
            && self
                .members
                .iter()
                .any(|other| conflict(dimensions, &member, other))
        {
            return false;
        }
        self.is_planar = stays_planar;
        self.bounds = self.bounds.join(&walkable.bounds);
        self.members.push(member);
        true
    }
}

pub(super) struct Charts {
    pub(super) charts: Vec<Chart>,
    /// The chart of each walkable. Those of other tiles have none.
    pub(super) chart_of: Vec<Option<usize>>,
    /// For each face of the site, a chart that is not planar and has a side of it.
    pub(super) chart_of_face: Vec<Option<usize>>,
}

pub(super) fn grow(site: &Site<'_>, walkables: &Walkables, edges: &Edges) -> Charts {
    let dimensions = site.dimensions;
    let mut chart_of_face = vec![None; site.faces.len()];
    let own = walkables
        .all
        .iter()
        .enumerate()
        .filter(|(_, walkable)| walkable.is_own);
    let mut seeds = Vec::from_iter(own.map(|(index, walkable)| {
        (
            convex::area_vector(&walkable.corners).length_squared(),
            index,
        )
    }));
    seeds.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut chart_of = vec![None; walkables.all.len()];
    let mut refused_by = vec![None; walkables.all.len()];
    let mut charts = Vec::new();
    for (_, seed) in seeds {
        if chart_of[seed].is_some() {
            continue;
        }
        let mut chart = start(charts.len(), seed, &walkables.all[seed]);
        chart.is_back =
            walkables.all[seed].normal != site.faces[walkables.all[seed].face].face.normal;
        let this = Some(chart.index);
        chart_of[seed] = this;
        let mut next = 0;
        while let Some(member) = chart.members.get(next) {
            for contact in edges.contacts_of(member.walkable) {
                let other = &walkables.all[contact.other];
                if other.is_own
                    && chart_of[contact.other].is_none()
                    && refused_by[contact.other] != this
                {
                    if chart.try_add(dimensions, contact.other, other) {
                        chart_of[contact.other] = this;
                    } else {
                        refused_by[contact.other] = this;
                    }
                }
                chart.has_steps |= contact.is_step && chart_of[contact.other] == this;
            }
            next += 1;
        }
        for member in chart.members.iter().filter(|_| !chart.is_planar) {
            chart_of_face[walkables.all[member.walkable].face].get_or_insert(chart.index);
        }
        charts.push(chart);
    }
    Charts {
        charts,
        chart_of,
        chart_of_face,
    }
}

fn start(index: usize, seed: usize, walkable: &Walkable) -> Chart {
    let sides = convex::edges(&walkable.corners).map(|(from, to)| to - from);
    let longest = sides.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let plan = Plan::new(
        walkable.corners[0],
        walkable.axis,
        longest.unwrap_or(Vec3::X),
    );
    Chart {
        index,
        members: vec![Member::new(&plan, seed, walkable)],
        plan,
        bounds: walkable.bounds,
        is_planar: true,
        is_floor: walkable.is_floor,
        has_steps: false,
        is_back: false,
    }
}

/// Returns whether two sides overlap at different heights, or come near each other with a cliff between.
fn conflict(dimensions: &Dimensions, a: &Member, b: &Member) -> bool {
    let reach = dimensions.radius * 2.0;
    if !a.rect.is_within(reach, &b.rect) {
        return false;
    }
    let separation =
        convex::separation(&a.lines, &b.corners).max(convex::separation(&b.lines, &a.corners));
    if separation > reach {
        return false;
    }
    if separation < -dimensions.epsilon() {
        let differs = |&corner: &Vec2| {
            (a.slope.height(corner) - b.slope.height(corner)).abs() > dimensions.epsilon()
        };
        return a.corners.iter().any(differs);
    }
    let has_cliff = |a: &Member, b: &Member| {
        a.corners.iter().any(|&corner| {
            let height = a.slope.height(corner);
            convex::edges(&b.corners).any(|(from, to)| {
                let closest = from.lerp(to, convex::along_segment(corner, from, to));
                let excess = (b.slope.height(closest) - height).abs() - dimensions.step_height;
                excess > 0.0 && {
                    let distance = closest.distance(corner);
                    distance < reach && excess > distance * dimensions.cone_slope
                }
            })
        })
    };
    has_cliff(a, b) || has_cliff(b, a)
}
