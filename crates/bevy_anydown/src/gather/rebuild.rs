//! Applies the cached parts to the level: rebuilds its field or its collision, or moves its parts.

use std::collections::{HashMap, HashSet};

use anydown::collision::{SurfaceId, World};
use anydown::field::Tier;
use anydown::{Invalid, Scene};
use bevy::prelude::*;

use super::PartQueries;
use crate::{Actor, GravityWorld};

/// The surface of an actor whose ground no longer exists. No solid has this index.
const REMOVED_SURFACE: SurfaceId = SurfaceId(u64::MAX);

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
    scene.solids = std::mem::take(&mut world.level.scene.solids);
    world.level.scene = scene;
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

/// Rebuilds the built-in collision from every accepted solid.
pub(super) fn rebuild_collision(world: &mut GravityWorld, actors: &mut Query<&mut Actor>) {
    let cache = &world.cache;
    let entities = cache.solids.accepted_entities().collect();
    let old_entities = std::mem::replace(&mut world.solids, entities);
    let solids = cache.solids.accepted().map(|(entity, local)| {
        let placement = cache.world_placement(entity, &local.placement);
        local.clone().placed(placement)
    });
    world.level.scene.solids = solids.collect();
    world.level.world = World::new(&world.level.scene.solids).unwrap_or_default();
    world.revision += 1;
    remap_ground_surfaces(actors, &old_entities, &world.solids);
}

/// Updates the surface that each actor stands on after the solids have been renumbered.
///
/// A surface of the built-in collision is an index into the solids. Avian's surfaces are entity
/// bits, which are never that small, so they are left alone.
fn remap_ground_surfaces(
    actors: &mut Query<&mut Actor>,
    old_entities: &[Entity],
    new_entities: &[Entity],
) {
    for mut actor in actors {
        if let Some(ground) = &mut actor.character.ground
            && let Ok(old_index) = usize::try_from(ground.surface.0)
            && let Some(entity) = old_entities.get(old_index)
        {
            ground.surface = match new_entities.binary_search(entity) {
                Ok(new_index) => SurfaceId(new_index as u64),
                Err(_) => REMOVED_SURFACE,
            };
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
    for (index, &entity) in world.solids.iter().enumerate() {
        if moved.contains(&entity)
            && let Some(local) = cache.solids.get(entity)
        {
            let placement = cache.world_placement(entity, &local.placement);
            log_failed_move(entity, level.place_solid(index, placement));
        }
    }
}

fn log_failed_move<T>(entity: Entity, result: Result<T, Invalid>) {
    if let Err(invalid) = result {
        error!("{entity} is left where it was: {invalid}");
    }
}
