//! Applies the cached parts to the level: rebuilds its field, edits its solids, or moves its parts.

use std::collections::{HashMap, HashSet};

use anydown::field::Tier;
use anydown::scene::Frame;
use anydown::{Invalid, Scene};
use bevy::prelude::*;

use super::PartQueries;
use crate::GravityWorld;

/// Rebuilds the gravity field from every accepted source and area.
///
/// A source or area whose name is taken gets its entity appended to the name. An area resolves
/// the names of its sources within its own level first.
pub(super) fn rebuild_field(world: &mut GravityWorld, parts: &PartQueries) {
    let cache = &world.cache;
    let mut scene = Scene::default().ambient(cache.ambient(parts));
    scene.tiers = merged_tiers(parts);

    let mut taken_names = HashSet::new();
    // Maps a level root and a source's original name to the source's name in the field.
    let mut unique_names = HashMap::new();
    for (entity, local) in cache.sources.accepted() {
        let placement = cache.world_placement(entity, &local.placement);
        let mut source = local.clone().placed(placement);
        if !taken_names.insert(&local.name) {
            source.name = format!("{} {entity}", local.name);
        }
        unique_names
            .entry((parts.level_root(entity), &local.name))
            .or_insert_with(|| source.name.clone());
        scene.sources.push(source);
    }
    for (entity, local) in cache.areas.accepted() {
        let placement = cache.world_placement(entity, &local.placement);
        let mut area = local.clone().placed(placement);
        if scene.areas.iter().any(|other| other.name == local.name) {
            area.name = format!("{} {entity}", local.name);
        }
        area.sources.clear();
        for name in &local.sources {
            let in_same_level = unique_names.get(&(parts.level_root(entity), name));
            if let Some(resolved) = in_same_level.or(taken_names.get(name).copied()) {
                area.sources.push(resolved.clone());
            }
        }
        scene.areas.push(area);
    }

    let field = match scene.field() {
        Ok(field) => field,
        Err(invalid) => {
            error!("gravity is left as it was: {invalid}");
            return;
        }
    };
    let source_ids = scene
        .sources
        .iter()
        .filter_map(|source| field.find(&source.name));
    world.sources = cache.sources.accepted_entities().zip(source_ids).collect();
    world.areas = cache.areas.accepted_entities().collect();
    let current = &mut world.level.scene;
    current.ambient = scene.ambient;
    current.tiers = scene.tiers;
    current.sources = scene.sources;
    current.areas = scene.areas;
    world.level.field = field;
}

/// Returns the tiers of the settings, followed by each level's tiers that are not yet defined.
fn merged_tiers(parts: &PartQueries) -> Vec<Tier> {
    let mut tiers = parts.settings.tiers.clone();
    for (_, level) in &parts.levels {
        let is_new = |tier: &&Tier| tiers.iter().all(|other| other.level != tier.level);
        let new_tiers = Vec::from_iter(level.tiers.iter().filter(is_new));
        tiers.extend(new_tiers);
    }
    tiers
}

/// Adds, replaces or removes the solid of `entity`, to match the cache.
pub(super) fn edit_solid(world: &mut GravityWorld, entity: Entity) {
    let cache = &world.cache;
    let solid = cache.solids.get(entity).map(|local| {
        let placement = cache.world_placement(entity, &local.placement);
        local.clone().placed(placement)
    });
    let result = match (world.solids.get(&entity).copied(), solid) {
        (Some(surface), Some(solid)) => world.level.replace_solid(surface, solid).map(drop),
        (Some(surface), None) => {
            world.solids.remove(&entity);
            world.solid_entities.remove(&surface);
            world.level.remove_solid(surface).map(drop)
        }
        (None, Some(solid)) => world.level.add_solid(solid).map(|surface| {
            world.solids.insert(entity, surface);
            world.solid_entities.insert(surface, entity);
        }),
        (None, None) => Ok(()),
    };
    if let Err(invalid) = result {
        error!("the ground of {entity} is left as it was: {invalid}");
    }
}

/// Gives the field the strengths of the sources on these entities.
pub(super) fn update_strengths(world: &mut GravityWorld, entities: &[Entity]) {
    for (index, &(entity, id)) in world.sources.iter().enumerate() {
        if entities.contains(&entity)
            && let Some(source) = world.cache.sources.get(entity)
        {
            match world.level.field.set_strength(id, source.strength) {
                Ok(_) => world.level.scene.sources[index].strength = source.strength,
                Err(invalid) => error!("{entity} keeps its strength: {invalid}"),
            }
        }
    }
}

/// Makes the scene's frames those of the entities that are named as frames.
pub(super) fn list_frames(world: &mut GravityWorld, parts: &PartQueries) {
    let mut entities = Vec::from_iter(parts.named_frames.iter());
    entities.sort_unstable_by_key(|(entity, _)| entity.index_u32());
    let frames = &mut world.level.scene.frames;
    frames.clear();
    for (entity, name) in entities {
        let tracked = &world.cache.frames;
        if let Some(placement) = tracked.placement(entity) {
            let name = name.map_or_else(|| entity.to_string(), Name::to_string);
            let mut frame = Frame::new(name, placement.clone());
            frame.placement.frame = tracked.id(entity);
            frames.push(frame);
        }
    }
}

/// Moves the sources, areas and solids of the `moved` entities, without rebuilding anything.
pub(super) fn update_placements(world: &mut GravityWorld, moved: &HashSet<Entity>) {
    let cache = &world.cache;
    let level = &mut world.level;
    for (index, &(entity, id)) in world.sources.iter().enumerate() {
        if moved.contains(&entity)
            && let Some(local) = cache.sources.get(entity)
        {
            let placement = cache.world_placement(entity, &local.placement);
            log_failed_move(entity, level.field.place(id, placement.clone()));
            level.scene.sources[index].placement = placement;
        }
    }
    for (index, &entity) in world.areas.iter().enumerate() {
        if moved.contains(&entity)
            && let Some(local) = cache.areas.get(entity)
        {
            let area = &mut level.scene.areas[index];
            area.placement = cache.world_placement(entity, &local.placement);
            let result = level.field.place_area(&area.name, area.placement.clone());
            log_failed_move(entity, result);
        }
    }
    for (&entity, &surface) in &world.solids {
        if moved.contains(&entity)
            && let Some(local) = cache.solids.get(entity)
        {
            let placement = cache.world_placement(entity, &local.placement);
            log_failed_move(entity, level.place_solid(surface, placement));
        }
    }
}

fn log_failed_move<T>(entity: Entity, result: Result<T, Invalid>) {
    if let Err(invalid) = result {
        error!("{entity} is left where it was: {invalid}");
    }
}
