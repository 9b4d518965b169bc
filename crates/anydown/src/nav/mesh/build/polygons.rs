//! Lifts a piece of a chart onto the ground. A piece that is far from flat is split if anything lies
//! close above or below it, so that its height can never be mistaken for that of another storey.

use glam::{Vec2, Vec3};

use super::Site;
use super::charts::{Chart, Charts};
use crate::nav::geometry::{Corners, Line, Rect, Slope, convex};
use crate::nav::mesh::{Dimensions, MeshTile, Polygon, Terrain};
use crate::space::Aabb;

/// A split leaves at least this fraction of a piece on each side.
const MIN_SPLIT_FRACTION: f32 = 0.25;
/// A corner takes its height from the ground that is this many epsilons inside it.
const CORNER_INSET_EPSILONS: f32 = 2.0;

/// The point of the ground that is farthest from a plane.
#[derive(Default)]
struct Deviation {
    distance: f32,
    at: Vec2,
}

/// Returns whether a piece lies inside a solid, where no face comes near enough to leave a footprint.
pub(super) fn is_buried(site: &Site<'_>, chart: &Chart, piece: &[Vec2]) -> bool {
    let dimensions = site.dimensions;
    let center = convex::center(piece);
    chart
        .member_at(center, dimensions.epsilon())
        .is_some_and(|member| {
            let height = dimensions
                .cone_height()
                .min(dimensions.min_height - dimensions.radius);
            let body = chart
                .plan
                .unproject(center.extend(member.slope.height(center) + height));
            !site.probe.fits(body, body, dimensions.epsilon())
        })
}

pub(super) fn add(
    tile: &mut MeshTile,
    site: &Site<'_>,
    charts: &Charts,
    chart: &Chart,
    piece: &[Vec2],
    terrain: Terrain,
) {
    let dimensions = site.dimensions;
    if piece.len() < 3
        || piece.len() > usize::from(u8::MAX)
        || tile.polygons.len() >= usize::from(u16::MAX)
    {
        return;
    }
    let center = convex::center(piece);
    let lift = |&corner: &Vec2| {
        let inside = corner.move_towards(center, dimensions.epsilon() * CORNER_INSET_EPSILONS);
        let member = if chart.is_planar {
            None
        } else {
            chart.member_at(inside, dimensions.radius)
        };
        corner.extend(member.unwrap_or(&chart.members[0]).slope.height(corner))
    };
    let corners = Corners::from_iter(piece.iter().map(lift));
    let mut slope = chart.members[0].slope;
    let mut thickness = 0.0;
    if !chart.is_planar {
        let normal = convex::area_vector(&corners);
        if normal.z <= 0.0 {
            return;
        }
        slope = Slope::new(convex::center(&corners), normal);
        let worst = deviation(dimensions, chart, &corners, &slope);
        let rect = Rect::around(piece.iter().copied());
        let is_too_thick = worst.distance > dimensions.max_plain_thickness()
            && (worst.distance > dimensions.standing_height
                || has_other_layers(site, charts, chart, &corners, &slope, worst.distance));
        if is_too_thick && rect.size().max_element() > dimensions.radius * 2.0 {
            let margin = rect.size() * MIN_SPLIT_FRACTION;
            let line = Line::new(
                worst.at.clamp(rect.min + margin, rect.max - margin),
                Vec2::AXES[rect.size().max_position()],
            );
            for side in [1.0, -1.0] {
                let mut half = convex::clip(piece, |point| line.distance(point) * side);
                convex::simplify(&mut half, dimensions.epsilon() * 0.2);
                add(tile, site, charts, chart, &half, terrain);
            }
            return;
        }
        thickness = worst.distance;
    }
    tile.polygons.push(Polygon {
        axis: chart.plan.axis,
        normal: chart.plan.unrotate(slope.normal()),
        thickness,
        terrain,
        first_corner: tile.corners.len() as u32,
        first_portal: 0,
        corner_count: corners.len() as u8,
        portal_count: 0,
        region: 0,
        built_gait: terrain.gait,
        is_back: chart.is_back,
        has_steps: chart.has_steps && dimensions.is_step(thickness * 2.0),
    });
    tile.corners
        .extend(corners.iter().map(|&corner| chart.plan.unproject(corner)));
}

fn deviation(dimensions: &Dimensions, chart: &Chart, corners: &[Vec3], slope: &Slope) -> Deviation {
    let flat = Corners::from_iter(corners.iter().map(|corner| corner.truncate()));
    let rect = Rect::around(flat.iter().copied());
    let lines = convex::lines(&flat);
    let mut worst = Deviation::default();
    let mut consider = |point: Vec3| {
        let distance = slope.relative(point).z.abs();
        if distance > worst.distance {
            worst = Deviation {
                distance,
                at: point.truncate(),
            };
        }
    };
    corners.iter().copied().for_each(&mut consider);
    for member in chart
        .members
        .iter()
        .filter(|member| member.rect.is_within(0.0, &rect))
    {
        let ground = member
            .corners
            .iter()
            .map(|&corner| corner.extend(member.slope.height(corner)))
            .collect();
        convex::clip_to_prism(
            ground,
            &lines,
            -dimensions.epsilon() * CORNER_INSET_EPSILONS,
        )
        .into_iter()
        .for_each(&mut consider);
    }
    worst
}

/// Returns whether a face that is not the chart's lies within the heights that a polygon could be taken to have.
fn has_other_layers(
    site: &Site<'_>,
    charts: &Charts,
    chart: &Chart,
    corners: &[Vec3],
    slope: &Slope,
    thickness: f32,
) -> bool {
    let reach = thickness * 3.0 + site.dimensions.epsilon();
    let bounds =
        Aabb::around(corners.iter().map(|&corner| chart.plan.unproject(corner))).grown(reach);
    let lines = convex::lines(&Corners::from_iter(
        corners.iter().map(|corner| corner.truncate()),
    ));
    site.face_boxes
        .overlapping(&bounds)
        .filter(|&index| charts.chart_of_face[index] != Some(chart.index))
        .any(|index| {
            let face = site.faces[index]
                .corners
                .iter()
                .map(|&corner| slope.relative(chart.plan.project(corner)))
                .collect();
            let over = convex::clip_to_prism(face, &lines, -site.dimensions.radius);
            let (lowest, highest) = convex::range(over.iter().map(|corner| corner.z));
            lowest < reach && highest > -reach
        })
}
