//! Divides a chart where it enters a zone, and says what terrain each piece is.

use glam::{Vec2, Vec3};

use super::Site;
use super::charts::{Chart, Member};
use super::footprints::{Base, Effect, Footprints, relative, within_reach};
use crate::nav::geometry::{Corners, convex};
use crate::nav::mesh::{Dimensions, Gait, Terrain};
use crate::nav::zones::{WARD_MARGIN, ZoneKind};
use crate::space::Aabb;

/// Returns the height above the ground at which an agent is in a zone of this kind, or is not.
fn test_height(dimensions: &Dimensions, kind: ZoneKind) -> f32 {
    match kind {
        ZoneKind::Water => dimensions.swimming_depth(),
        ZoneKind::Ward | ZoneKind::Area(_) => dimensions.radius,
    }
}

fn matters(dimensions: &Dimensions, kind: ZoneKind) -> bool {
    match kind {
        ZoneKind::Ward => !dimensions.flies && dimensions.grip != crate::nav::mesh::Grip::Floors,
        ZoneKind::Water => !dimensions.flies,
        ZoneKind::Area(_) => true,
    }
}

impl Footprints {
    /// Adds the lines in which the surface of each zone crosses the base, at that zone's test height.
    pub(super) fn add_zones(&mut self, site: &Site<'_>, chart: &Chart, base: &Base<'_>) {
        let dimensions = site.dimensions;
        let pose = &site.probe.pose;
        let region = base
            .column(0.0..dimensions.standing_height, dimensions.radius)
            .grown(WARD_MARGIN);
        for zone in site
            .zones
            .near(region.placed(pose))
            .filter(|zone| matters(dimensions, zone.kind))
        {
            let to_frame = pose.inverse().then(&zone.pose);
            if zone.distance(pose.to_world(region.center())).abs() > region.size().length() * 0.5 {
                continue;
            }
            let height = test_height(dimensions, zone.kind);
            // A power would end at a ward's edge, and drop the agent.
            let is_hazard = zone.kind == ZoneKind::Ward && !chart.is_floor;
            for facet in zone.facets(&site.probe.survey.bounds) {
                let corners = Corners::from_iter(
                    facet
                        .corners
                        .iter()
                        .map(|&corner| to_frame.to_world(corner)),
                );
                if !Aabb::around(corners.iter().copied()).overlaps(&region) {
                    continue;
                }
                let corners = within_reach(
                    relative(chart, base, &corners),
                    base,
                    if is_hazard { WARD_MARGIN } else { 0.0 },
                );
                let mut crossings = convex::edges(&corners)
                    .filter(|(from, to)| (from.z < height) != (to.z < height));
                let mut next = || {
                    crossings
                        .next()
                        .map(|(from, to)| from.lerp(to, (height - from.z) / (to.z - from.z)))
                };
                let (Some(start), Some(end)) = (next(), next()) else {
                    continue;
                };
                if is_hazard {
                    self.add_shadow(dimensions, base, &[start, end], WARD_MARGIN, Effect::Blocks);
                } else if start.distance(end) > dimensions.epsilon() {
                    self.add_divider([start.truncate(), end.truncate()]);
                }
            }
        }
    }
}

/// Returns the terrain at a point of a chart's member, or `None` if the agent cannot be there.
pub(super) fn terrain_at(
    site: &Site<'_>,
    chart: &Chart,
    member: &Member,
    point: Vec2,
    is_low: bool,
) -> Option<Terrain> {
    let dimensions = site.dimensions;
    let gait = match (chart.is_floor, is_low) {
        (false, _) => Gait::Cling,
        (true, false) => Gait::Walk,
        (true, true) => Gait::Crouch,
    };
    let mut terrain = Terrain {
        gait,
        is_warded: false,
        areas: 0,
    };
    let at_height = |height: f32| -> Vec3 {
        site.probe.pose.to_world(
            chart
                .plan
                .unproject(point.extend(member.slope.height(point) + height)),
        )
    };
    let body = Aabb::around([at_height(0.0), at_height(dimensions.standing_height)]);
    for zone in site
        .zones
        .near(body)
        .filter(|zone| matters(dimensions, zone.kind))
    {
        if zone.distance(at_height(test_height(dimensions, zone.kind))) >= 0.0 {
            continue;
        }
        match zone.kind {
            ZoneKind::Area(bit) => terrain.areas |= bit,
            ZoneKind::Ward if chart.is_floor => terrain.is_warded = true,
            ZoneKind::Water if chart.is_floor && dimensions.swims => terrain.gait = Gait::Swim,
            ZoneKind::Ward | ZoneKind::Water => return None,
        }
    }
    Some(terrain)
}
