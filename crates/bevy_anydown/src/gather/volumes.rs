//! Keeps the level's triggers, water, rails and camera zones in step with their entities.
//!
//! The id of a trigger or a rail is the bits of its entity, so it survives changes to the others.

use std::collections::HashSet;

use anydown::motion::{RailId, TriggerId};
use anydown::{AsVolumes, Placement, SceneVolumes};
use bevy::prelude::*;

use super::cache::ScaledParts;
use crate::GravityWorld;

/// Rebuilds the lists if they are stale, and otherwise moves the volumes of the `moved` entities.
pub(super) fn update(world: &mut GravityWorld, is_stale: bool, moved: &HashSet<Entity>) {
    if !is_stale && moved.is_empty() {
        return;
    }
    let cache = &world.cache;
    let scene = &mut world.level.scene;
    if is_stale {
        scene.triggers = cloned(&cache.triggers);
        scene.waters = cloned(&cache.waters);
        scene.rails = cloned(&cache.rails);
        scene.camera_zones = cloned(&cache.camera_zones);
        let triggers = cache.triggers.accepted_entities();
        world.trigger_ids = triggers.map(|entity| TriggerId(entity.to_bits())).collect();
        let rails = cache.rails.accepted_entities();
        world.rail_ids = rails.map(|entity| RailId(entity.to_bits())).collect();
    }
    let place = |entity: Entity, local: &Placement, placement: &mut Placement| {
        if is_stale || moved.contains(&entity) {
            *placement = cache.world_placement(entity, local);
        }
    };
    for ((entity, local), trigger) in cache.triggers.accepted().zip(&mut scene.triggers) {
        place(entity, &local.placement, &mut trigger.placement);
    }
    for ((entity, local), water) in cache.waters.accepted().zip(&mut scene.waters) {
        place(entity, &local.placement, &mut water.placement);
    }
    for ((entity, local), rail) in cache.rails.accepted().zip(&mut scene.rails) {
        place(entity, &local.placement, &mut rail.placement);
    }
    for ((entity, local), zone) in cache.camera_zones.accepted().zip(&mut scene.camera_zones) {
        place(entity, &local.placement, &mut zone.placement);
    }
}

fn cloned<T: Clone>(parts: &ScaledParts<T>) -> Vec<T> {
    parts.accepted().map(|(_, part)| part.clone()).collect()
}

/// The water, rails and triggers have the ids that actors know them by.
impl AsVolumes for GravityWorld {
    fn as_volumes(&self) -> SceneVolumes<'_> {
        self.level
            .volumes()
            .with_ids(&self.rail_ids, &self.trigger_ids)
    }
}
