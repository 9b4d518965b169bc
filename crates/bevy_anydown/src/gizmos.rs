use std::collections::HashMap;

use anydown::field::Batch;
use anydown::glam;
use bevy::prelude::*;

use crate::{GravityArea, GravityWorld, ToBevy};

/// Draws the field as arrows round this entity, and while there is one of these, each area as a cage.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct GravityGizmos {
    /// Metres between arrows.
    pub spacing: f32,
    /// Arrows each way from the middle; at most 16.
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

type Cages = HashMap<Entity, Vec<[glam::Vec3; 2]>>;

pub(crate) fn draw(
    world: Res<GravityWorld>,
    wanted: Query<(&GravityGizmos, &GlobalTransform)>,
    areas: Query<(Entity, Ref<GravityArea>, &GlobalTransform)>,
    mut cages: Local<Cages>,
    mut gizmos: Gizmos,
) {
    cages.retain(|&entity, _| {
        areas
            .get(entity)
            .is_ok_and(|(_, area, _)| !area.is_changed())
    });
    for (&GravityGizmos { spacing, count }, middle) in &wanted {
        let (count, middle) = (
            i32::from(count.min(16)),
            (middle.translation() / spacing).round(),
        );
        let side = count * 2 + 1;
        let steps = (0..side.pow(3)).map(|index| {
            IVec3::new(index % side, index / side % side, index / side / side) - count
        });
        let points = Vec::from_iter(
            steps
                .filter(|step| step.length_squared() <= count * count)
                .map(|step| (middle + step.as_vec3()) * spacing),
        );
        for (&point, gravity) in points
            .iter()
            .zip(Batch::at(world.time()).gravity(&world.level().field, &points))
            .filter(|(_, gravity)| gravity.length() > 0.01)
        {
            let part = (gravity.length() / 20.0).min(1.0);
            let half = gravity.normalize().to_bevy() * spacing * (0.06 + part * 0.2);
            gizmos
                .arrow(
                    point - half,
                    point + half,
                    Color::hsl(200.0 - 200.0 * part, 1.0, 0.7),
                )
                .with_tip_length(spacing * 0.07);
        }
    }
    for (entity, area, at) in areas.iter().filter(|_| !wanted.is_empty()) {
        let pose = area.placement.at_time(world.time()).pose;
        for line in cages
            .entry(entity)
            .or_insert_with(|| area.shape.contours(0.0))
        {
            gizmos.linestrip(
                line.map(|end| at.transform_point(pose.to_world(end).to_bevy())),
                Color::srgb(0.8, 0.55, 1.0),
            );
        }
    }
}
