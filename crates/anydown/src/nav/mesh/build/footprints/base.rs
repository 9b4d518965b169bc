//! The planes of a chart from which heights are measured, and clipping to the space over them.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::nav::geometry::{Corners, Line, Rect, Slope, convex};

use crate::nav::mesh::build::charts::{Chart, Member};
use crate::nav::mesh::build::walkable::{Walkable, Walkables};
use crate::space::Aabb;

/// A plane of a chart from which heights are measured.
pub(in crate::nav::mesh::build) struct Base<'a> {
    pub(in crate::nav::mesh::build) slope: Slope,
    /// The side that the plane is limited to. A planar chart has one base, with no limit.
    pub(in crate::nav::mesh::build) member: Option<&'a Member>,
    bounds: Aabb,
    axis: Vec3,
    /// The half-size of the box round a unit disc across the axis.
    spread: Vec3,
    /// A point of the plane, and the vector whose product with an offset from that is a height.
    origin: Vec3,
    rise: Vec3,
    /// The side that the base stands for, unless it stands for several.
    side: Option<&'a Walkable>,
}

impl<'a> Base<'a> {
    pub(super) fn new(walkables: &'a Walkables, chart: &Chart, member: &'a Member) -> Self {
        let walkable = &walkables.all[member.walkable];
        Self {
            slope: member.slope,
            member: Some(member).filter(|_| !chart.is_planar),
            bounds: if chart.is_planar {
                chart.bounds
            } else {
                walkable.bounds
            },
            axis: chart.plan.axis,
            spread: (chart.plan.x * chart.plan.x + chart.plan.y * chart.plan.y).map(f32::sqrt),
            origin: walkable.corners[0],
            rise: walkable.normal / walkable.normal.dot(chart.plan.axis),
            side: Some(walkable).filter(|_| chart.members.len() == 1 || !chart.is_planar),
        }
    }

    /// Returns the box round all that is between two heights, and within `reach` metres of the base in plan.
    #[inline]
    pub(in crate::nav::mesh::build) fn column(&self, heights: Range<f32>, reach: f32) -> Aabb {
        let doubt = reach * self.slope.steepness();
        let ends = Aabb::around([
            self.axis * (heights.start - doubt),
            self.axis * (heights.end + doubt),
        ]);
        let aside = self.spread * reach;
        Aabb {
            min: self.bounds.min + ends.min - aside,
            max: self.bounds.max + ends.max + aside,
        }
    }

    /// Returns the least and the greatest height of `points`.
    #[inline]
    pub(super) fn heights(&self, points: &[Vec3]) -> (f32, f32) {
        convex::range(
            points
                .iter()
                .map(|&point| (point - self.origin).dot(self.rise)),
        )
    }

    /// Returns whether an edge of the base's side has all of `points` more than `gap` metres beyond it.
    #[inline]
    pub(super) fn is_clear_of(&self, points: &[Vec3], gap: f32) -> bool {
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

/// Returns `points` in the chart's plan, with their heights measured from the base.
#[inline]
pub(in crate::nav::mesh::build) fn relative(
    chart: &Chart,
    base: &Base<'_>,
    points: &[Vec3],
) -> Corners<Vec3> {
    points
        .iter()
        .map(|&point| base.slope.relative(chart.plan.project(point)))
        .collect()
}

/// Returns the part of a polygon that is between two heights.
#[inline]
pub(super) fn slab(corners: &[Vec3], heights: Range<f32>) -> Corners<Vec3> {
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
pub(in crate::nav::mesh::build) fn within_reach(
    corners: Corners<Vec3>,
    base: &Base<'_>,
    reach: f32,
) -> Corners<Vec3> {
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
