//! The footprints of the faces that stand over a chart, and of the ground that lies just above it.

use super::base::{Base, relative, slab, within_reach};
use super::growth::MAX_CORNER_REACH;
use super::{Effect, Footprints};
use crate::nav::geometry::convex;
use crate::nav::mesh::Dimensions;
use crate::nav::mesh::build::Site;
use crate::nav::mesh::build::charts::{Chart, Charts};
use crate::nav::mesh::build::walkable::Walkables;

/// A face counts as a slope, and not as a wall, at a cosine this much under that of a floor.
const SLOPE_COSINE_SLACK: f32 = 0.02;
/// Other ground that is within this fraction of an epsilon of a chart's height is level with it.
const LEVEL_EPSILONS: f32 = 0.4;
/// A face is upright if it leans by less than this fraction of an epsilon, and its normal has less than this cosine with the axis.
const UPRIGHT_EPSILONS: f32 = 0.6;
const UPRIGHT_COSINE: f32 = 0.1;
/// A one-way face blocks a walk if its direction has less than this cosine with the axis.
const ONE_WAY_WALL_COSINE: f32 = 0.7;

impl Footprints {
    pub(super) fn add_obstacles(
        &mut self,
        site: &Site<'_>,
        charts: &Charts,
        chart: &Chart,
        base: &Base<'_>,
    ) {
        let dimensions = site.dimensions;
        let axis = chart.plan.axis;
        let top = dimensions.min_height - dimensions.headroom_tolerance();
        let standing_top = dimensions.standing_height - dimensions.headroom_tolerance();
        let bottom = dimensions.step_height.min(top);
        for index in site.face_boxes.overlapping(&base.column(
            bottom - dimensions.epsilon()..standing_top + dimensions.epsilon(),
            dimensions.radius * MAX_CORNER_REACH,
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

    pub(super) fn add_higher_ground(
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
        for index in walkables.boxes.overlapping(&base.column(
            -dimensions.epsilon()..top + dimensions.epsilon(),
            dimensions.epsilon(),
        )) {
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
}
