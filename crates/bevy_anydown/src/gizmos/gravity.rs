//! Arrows that show the gravity field, and wireframes of the areas.

use std::collections::HashMap;

use anydown::field::Batch;
use anydown::glam;
use bevy::prelude::*;

use crate::{GravityArea, GravityWorld, ToBevy};

/// The limit on [`GravityGizmos::count`].
const MAX_COUNT: u8 = 16;
/// Gravity up to this strength gets no arrow, in m/s².
const MIN_GRAVITY: f32 = 0.01;
/// Gravity of this strength or more gets the longest, reddest arrow, in m/s².
const FULL_SCALE_GRAVITY: f32 = 20.0;
/// Half the length of the shortest arrow, as a fraction of the spacing.
const MIN_HALF_LENGTH: f32 = 0.06;
/// How much longer each half of the longest arrow is, as a fraction of the spacing.
const HALF_LENGTH_RANGE: f32 = 0.2;
/// The length of an arrow's tip, as a fraction of the spacing.
const TIP_LENGTH: f32 = 0.07;
/// The hue of the weakest gravity, in degrees: blue. The strongest has a hue of zero: red.
const WEAK_HUE: f32 = 200.0;
/// The HSL lightness of every arrow.
const ARROW_LIGHTNESS: f32 = 0.7;
const AREA_COLOR: Color = Color::srgb(0.8, 0.55, 1.0);

/// Draws the gravity field as a ball of arrows round this entity.
///
/// While any entity has this component, every area is also drawn as a wireframe.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct GravityGizmos {
    /// The distance between arrows, in metres.
    pub spacing: f32,
    /// The number of arrows in each direction from the centre, up to 16.
    pub count: u8,
}

impl Default for GravityGizmos {
    fn default() -> Self {
        Self {
            spacing: 2.5,
            count: 4,
        }
    }
}

/// The line segments that outline each area, in the area's own frame.
type WireframeCache = HashMap<Entity, Vec<[glam::Vec3; 2]>>;

pub(crate) fn draw_gizmos(
    world: Res<GravityWorld>,
    arrow_grids: Query<(&GravityGizmos, &GlobalTransform)>,
    areas: Query<(Entity, Ref<GravityArea>, &GlobalTransform)>,
    mut wireframes: Local<WireframeCache>,
    mut gizmos: Gizmos,
) {
    wireframes.retain(|&entity, _| {
        areas
            .get(entity)
            .is_ok_and(|(_, area, _)| !area.is_changed())
    });
    if arrow_grids.is_empty() {
        return;
    }
    for (grid, transform) in &arrow_grids {
        let points = grid_points(grid, transform.translation());
        let samples = Batch::at(world.time()).gravity(&world.level().field, &points);
        for (&point, gravity) in points.iter().zip(samples) {
            if gravity.length() > MIN_GRAVITY {
                draw_arrow(&mut gizmos, point, gravity, grid.spacing);
            }
        }
    }
    for (entity, area, transform) in &areas {
        let pose = area.placement.at_time(world.time()).pose;
        let segments = wireframes
            .entry(entity)
            .or_insert_with(|| area.shape.contours(0.0));
        for segment in segments {
            let ends = segment.map(|end| transform.transform_point(pose.to_world(end).to_bevy()));
            gizmos.linestrip(ends, AREA_COLOR);
        }
    }
}

/// Returns the points of a world-aligned grid that lie in a ball round `center`.
fn grid_points(grid: &GravityGizmos, center: Vec3) -> Vec<Vec3> {
    let radius = i32::from(grid.count.min(MAX_COUNT));
    let center_cell = (center / grid.spacing).round();
    let mut points = Vec::new();
    for z in -radius..=radius {
        for y in -radius..=radius {
            for x in -radius..=radius {
                let offset = IVec3::new(x, y, z);
                if offset.length_squared() <= radius * radius {
                    points.push((center_cell + offset.as_vec3()) * grid.spacing);
                }
            }
        }
    }
    points
}

/// Draws an arrow centred on `point`, whose length and colour show the strength of `gravity`.
fn draw_arrow(gizmos: &mut Gizmos, point: Vec3, gravity: glam::Vec3, spacing: f32) {
    let strength = (gravity.length() / FULL_SCALE_GRAVITY).min(1.0);
    let half_arrow =
        gravity.normalize().to_bevy() * spacing * (MIN_HALF_LENGTH + strength * HALF_LENGTH_RANGE);
    let color = Color::hsl(WEAK_HUE - WEAK_HUE * strength, 1.0, ARROW_LIGHTNESS);
    gizmos
        .arrow(point - half_arrow, point + half_arrow, color)
        .with_tip_length(spacing * TIP_LENGTH);
}
