//! Synchronises the [`GravityWorld`] with the entities that have a source, an area or ground.
//!
//! Each tick:
//! 1. Find each entity's frame. One that has moved is taken to move steadily over the tick.
//! 2. Scale and validate each part that is new, changed or rescaled.
//! 3. Rebuild the field if a source or an area was added, removed or changed, and the collision if
//!    ground was.
//! 4. Update the placements of the parts that have only moved, which is far cheaper.
//!
//! [`cache`] does steps 1 and 2, and [`rebuild`] does steps 3 and 4.

mod cache;
mod rebuild;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(crate) use self::cache::PartCache;
use crate::frame::Frames;
use crate::level_root::{LevelPart, SpawnedLevel};
use crate::{Actor, GravityArea, GravitySettings, GravitySource, GravityWorld, Ground};

/// The components and resources that the level is gathered from.
#[derive(SystemParam)]
pub(crate) struct PartQueries<'w, 's> {
    settings: Res<'w, GravitySettings>,
    levels: Query<'w, 's, (Entity, Ref<'static, SpawnedLevel>)>,
    sources: Query<'w, 's, (Entity, Ref<'static, GravitySource>)>,
    areas: Query<'w, 's, (Entity, Ref<'static, GravityArea>)>,
    ground: Query<'w, 's, (Entity, Ref<'static, Ground>)>,
    level_parts: Query<'w, 's, &'static LevelPart>,
    frames: Frames<'w, 's>,
}

impl PartQueries<'_, '_> {
    /// Returns every entity whose frame matters. An entity with several parts is repeated.
    fn entities(&self) -> impl Iterator<Item = Entity> {
        let sources = self.sources.iter().map(|(entity, _)| entity);
        let areas = self.areas.iter().map(|(entity, _)| entity);
        let ground = self.ground.iter().map(|(entity, _)| entity);
        let levels = self.levels.iter().map(|(entity, _)| entity);
        sources.chain(areas).chain(ground).chain(levels)
    }

    /// Returns the `LevelRoot` that spawned `entity`, if one did.
    fn level_root(&self, entity: Entity) -> Option<Entity> {
        self.level_parts.get(entity).ok().map(|part| part.root)
    }
}

pub(crate) fn gather(
    parts: PartQueries,
    mut world: ResMut<GravityWorld>,
    mut actors: Query<&mut Actor>,
) {
    let world = &mut *world;
    let tick = world.time..world.time + world.dt;
    let moved = world.cache.update_frames(&parts, tick);
    let changes = world.cache.update_parts(&parts);

    if changes.is_field_stale {
        rebuild::rebuild_field(world, &parts);
    }
    if changes.is_collision_stale {
        rebuild::rebuild_collision(world, &mut actors);
    }
    // A level's ambient gravity rotates with its root, which needs no rebuild.
    let ambient = world.cache.ambient(&parts);
    if ambient != world.level.scene.ambient && world.level.field.set_ambient(ambient).is_ok() {
        world.level.scene.ambient = ambient;
    }
    if !moved.is_empty() {
        rebuild::update_placements(world, &moved);
    }
}
