//! Keeps the level's triggers, water, rails, pads, camera zones, and navigation areas and links in
//! step with their entities.
//!
//! The id of a trigger, a rail or a pad is the bits of its entity, so it survives changes to the rest.

use std::collections::HashSet;

use anydown::motion::{PadId, RailId, TriggerId};
use anydown::{AsVolumes, Placement, SceneVolumes};
use bevy::prelude::*;

use super::cache::AimedPad;
use super::scaled_parts::ScaledParts;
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
        scene.nav_areas = cloned(&cache.nav_areas);
        scene.nav_links = cloned(&cache.nav_links);
        let triggers = cache.triggers.accepted_entities();
        world.trigger_ids = triggers.map(|entity| TriggerId(entity.to_bits())).collect();
        let rails = cache.rails.accepted_entities();
        world.rail_ids = rails.map(|entity| RailId(entity.to_bits())).collect();
        let pads = cache.aimed_pads.iter().map(|aimed| aimed.entity);
        scene.pads = Vec::from_iter(pads.clone().filter_map(|pad| cache.pads.get(pad).cloned()));
        world.pad_ids = pads.map(|entity| PadId(entity.to_bits())).collect();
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
    for (&AimedPad { entity, target }, pad) in cache.aimed_pads.iter().zip(&mut scene.pads) {
        if let Some((local, frame)) = cache.pads.get(entity).zip(cache.frames.get(target)) {
            place(entity, &local.placement, &mut pad.placement);
            match frame.scale.placement(&local.target) {
                Ok((scaled, _)) => place(target, &scaled, &mut pad.target),
                Err(_) => place(target, &local.target, &mut pad.target),
            }
        }
    }
    for ((entity, local), zone) in cache.camera_zones.accepted().zip(&mut scene.camera_zones) {
        place(entity, &local.placement, &mut zone.placement);
    }
    for ((entity, local), area) in cache.nav_areas.accepted().zip(&mut scene.nav_areas) {
        place(entity, &local.placement, &mut area.placement);
    }
    for ((entity, local), link) in cache.nav_links.accepted().zip(&mut scene.nav_links) {
        place(entity, &local.placement, &mut link.placement);
    }
}

fn cloned<T: Clone>(parts: &ScaledParts<T>) -> Vec<T> {
    parts.accepted().map(|(_, part)| part.clone()).collect()
}

/// The rails, triggers and pads have the ids that actors know them by.
impl AsVolumes for GravityWorld {
    fn as_volumes(&self) -> SceneVolumes<'_> {
        self.level
            .volumes()
            .with_ids(&self.rail_ids, &self.trigger_ids)
            .with_pad_ids(&self.pad_ids)
    }
}
