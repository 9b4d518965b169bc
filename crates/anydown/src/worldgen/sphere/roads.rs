//! Joins each pad to the nearest one or two that were made before it, with roads along great circles.

use std::f32::consts::TAU;

use super::shell::ShellSurface;
use super::terrain::SphereTerrain;
use crate::space::{Pose, turn};
use crate::worldgen::material::Material;
use crate::worldgen::math::unit_circle;
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::occupancy::Capsule;
use crate::worldgen::place::{Pad, Terrain};
use crate::worldgen::prefab::PrefabBuilder;
use crate::worldgen::scene_builder::SceneBuilder;

/// Half the width of a road, in metres.
const ROAD_HALF_WIDTH: f32 = 3.0;
/// The height of a road above the ground, in metres.
const ROAD_HEIGHT: f32 = 0.07;
/// Half the width of the dashed line along a road, in metres.
const LINE_HALF_WIDTH: f32 = 0.35;
/// The height of that line above the ground, in metres.
const LINE_HEIGHT: f32 = 0.12;
/// The length of one quad of a road, in metres.
const SEGMENT_LENGTH: f32 = 4.0;
/// The number of segments in one dash of the line, with its gap.
const DASH_PERIOD: usize = 4;

/// Adds all the roads as one mesh that does not collide, and reserves their space.
pub(super) fn add_roads(surface: &ShellSurface<'_>, builder: &mut SceneBuilder<'_>) {
    let pads = &surface.terrain.pads;
    let mut prefab = PrefabBuilder::default();
    for (index, from) in pads.iter().enumerate() {
        let distance = |pad: &Pad| pad.pose.position.distance(from.pose.position);
        let mut earlier: Vec<&Pad> = pads[..index].iter().collect();
        earlier.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for to in earlier.into_iter().take(1 + index % 2) {
            add_road(from, to, surface, &mut prefab.trim, builder);
        }
    }
    builder.instantiate(&prefab.build_panelled("roads"), Pose::IDENTITY);
}

fn add_road(
    from: &Pad,
    to: &Pad,
    surface: &ShellSurface<'_>,
    mesh: &mut MeshBuilder,
    builder: &mut SceneBuilder<'_>,
) {
    let start = from.pose.position;
    let Some(sideways) = start.cross(to.pose.position).try_normalize() else {
        return;
    };
    let forward = sideways.cross(start);
    let radius = surface.terrain.radius;
    // Gives the point `distance` along the road, `offset` to its side and `height` above the ground.
    let road_point = |distance: f32, offset: f32, height: f32| {
        let angle = unit_circle(distance / radius / TAU);
        let on_circle = start * angle.x + forward * angle.y;
        surface.ground(on_circle + sideways * offset) - on_circle.normalize() * height
    };
    let colors = builder.theme.colors;
    let paving = Material::from(colors.frame).lerp(colors.wall.into(), 0.12);
    let line = colors.lit_window().with_glow(2.0);

    // The road runs from the edge of whatever stands on one pad to the edge of what is on the other.
    let first = from.radius - SphereTerrain::PAD_MARGIN;
    let arc_length = turn::angle(start, to.pose.position) * radius;
    let length = arc_length - first - to.radius + SphereTerrain::PAD_MARGIN;
    for segment in 0..(length / SEGMENT_LENGTH) as usize {
        let near = first + segment as f32 * SEGMENT_LENGTH;
        let far = near + SEGMENT_LENGTH;
        let strip = |half_width: f32, height: f32| {
            [
                road_point(near, half_width, height),
                road_point(far, half_width, height),
                road_point(far, -half_width, height),
                road_point(near, -half_width, height),
            ]
        };
        mesh.polygon(&strip(ROAD_HALF_WIDTH, ROAD_HEIGHT), paving);
        if segment.is_multiple_of(DASH_PERIOD) {
            // One capsule covers a whole period.
            let period_end = near + SEGMENT_LENGTH * DASH_PERIOD as f32;
            builder.occupancy.reserve(Capsule::new(
                road_point(near, 0.0, 0.0),
                road_point(period_end, 0.0, 0.0),
                ROAD_HALF_WIDTH,
            ));
        } else {
            mesh.polygon(&strip(LINE_HALF_WIDTH, LINE_HEIGHT), line);
        }
    }
}
