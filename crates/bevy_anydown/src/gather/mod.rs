//! Synchronises the [`GravityWorld`] with the entities that have a part of a level.
//!
//! Each tick:
//! 1. Find each entity's frame. One that has moved is taken to move throughout the tick.
//! 2. Scale and validate each part that is new, changed or rescaled.
//! 3. Rebuild the field if a source or an area was added, removed or changed. Edit ground in place,
//!    so that every other solid keeps its id.
//! 4. Update the placements of the parts that have only moved, and the strengths of sources,
//!    which is far cheaper.
//!
//! [`tracking`] does step 1, [`cache`] step 2, and [`rebuild`] steps 3 and 4. [`volumes`] does the
//! last two for triggers, water, rails, pads, camera zones, and navigation areas and links.

mod cache;
mod frame_move;
mod rebuild;
mod scaled_parts;
mod sighting;
mod tracking;
mod volumes;

use std::collections::HashSet;

use anydown::space::Moving;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(crate) use self::cache::PartCache;
pub(crate) use self::frame_move::FrameMove;
use crate::frame::Frames;
use crate::level_root::{LevelPart, SpawnedLevel};
use crate::{
    CameraVolume, GravityArea, GravitySettings, GravitySource, GravityWorld, Ground, LaunchPad,
    LevelFrame, NavigationArea, NavigationLink, PadTarget, RailPath, TriggerVolume, WaterVolume,
};

/// The components and resources that the level is gathered from.
#[derive(SystemParam)]
pub(crate) struct PartQueries<'w, 's> {
    settings: Res<'w, GravitySettings>,
    levels: Query<'w, 's, (Entity, Ref<'static, SpawnedLevel>)>,
    sources: Query<'w, 's, (Entity, Ref<'static, GravitySource>)>,
    areas: Query<'w, 's, (Entity, Ref<'static, GravityArea>)>,
    ground: Query<'w, 's, (Entity, Ref<'static, Ground>)>,
    triggers: Query<'w, 's, (Entity, Ref<'static, TriggerVolume>)>,
    waters: Query<'w, 's, (Entity, Ref<'static, WaterVolume>)>,
    rails: Query<'w, 's, (Entity, Ref<'static, RailPath>)>,
    pads: Query<'w, 's, (Entity, Ref<'static, LaunchPad>)>,
    pad_targets: Query<'w, 's, &'static PadTarget>,
    camera_zones: Query<'w, 's, (Entity, Ref<'static, CameraVolume>)>,
    nav_areas: Query<'w, 's, (Entity, Ref<'static, NavigationArea>)>,
    nav_links: Query<'w, 's, (Entity, Ref<'static, NavigationLink>)>,
    level_parts: Query<'w, 's, &'static LevelPart>,
    named_frames: Query<'w, 's, (Entity, Option<&'static Name>), With<LevelFrame>>,
    motions: Query<'w, 's, sighting::MotionData>,
    #[cfg(feature = "avian")]
    bodies: Query<'w, 's, sighting::BodyData>,
    frames: Frames<'w, 's>,
}

impl PartQueries<'_, '_> {
    /// Returns the entities whose motion can carry characters and bodies through the air.
    fn carrying_entities(&self) -> impl Iterator<Item = Entity> {
        let sources = self.sources.iter().map(|(entity, _)| entity);
        let areas = self.areas.iter().map(|(entity, _)| entity);
        let frames = self.named_frames.iter().map(|(entity, _)| entity);
        sources.chain(areas).chain(frames)
    }

    /// Returns every entity whose frame matters. An entity with several parts is repeated.
    fn entities(&self) -> impl Iterator<Item = Entity> {
        let ground = self.ground.iter().map(|(entity, _)| entity);
        let levels = self.levels.iter().map(|(entity, _)| entity);
        let triggers = self.triggers.iter().map(|(entity, _)| entity);
        let waters = self.waters.iter().map(|(entity, _)| entity);
        let rails = self.rails.iter().map(|(entity, _)| entity);
        let pads = self.pads.iter().map(|(entity, _)| entity);
        let pads = pads.chain(self.pad_targets.iter().map(|target| target.0));
        let zones = self.camera_zones.iter().map(|(entity, _)| entity);
        let nav_areas = self.nav_areas.iter().map(|(entity, _)| entity);
        let nav_links = self.nav_links.iter().map(|(entity, _)| entity);
        let volumes = triggers.chain(waters).chain(rails).chain(pads).chain(zones);
        self.carrying_entities()
            .chain(ground)
            .chain(levels)
            .chain(volumes)
            .chain(nav_areas)
            .chain(nav_links)
    }

    /// Returns whether a level with a plane lock is on `entity` or under it.
    fn holds_locked_level(&self, entity: Entity) -> bool {
        let mut locked = (self.levels.iter()).filter(|(_, level)| level.plane_lock.is_some());
        locked.any(|(root, _)| self.frames.lineage(root).any(|ancestor| ancestor == entity))
    }

    /// Returns the `LevelRoot` that spawned `entity`, if one did.
    fn level_root(&self, entity: Entity) -> Option<Entity> {
        self.level_parts.get(entity).ok().map(|part| part.root)
    }
}

pub(crate) fn gather(parts: PartQueries, mut world: ResMut<GravityWorld>) {
    let world = &mut *world;
    let tick = world.time..world.time + world.dt;
    let moved = world.cache.frames.update(&parts, tick);
    let changes = world.cache.update_parts(&parts);

    if changes.is_field_stale {
        rebuild::rebuild_field(world, &parts);
    } else {
        rebuild::update_strengths(world, &changes.strengths);
    }
    for &entity in &changes.ground {
        rebuild::edit_solid(world, entity);
    }
    world.revision += u64::from(changes.is_navigation_stale);
    volumes::update(world, changes.are_volumes_stale, &moved);
    // A level's ambient gravity rotates with its root, which needs no rebuild.
    let ambient = world.cache.ambient(&parts);
    if ambient != world.level.scene.ambient && world.level.field.set_ambient(ambient).is_ok() {
        world.level.scene.ambient = ambient;
    }
    world.level.scene.plane_lock = world.cache.plane_lock(&parts);
    rebuild::list_frames(world, &parts);
    if !moved.is_empty() {
        rebuild::update_placements(world, &moved);
    }
}

/// Puts the level's parts back where they were when `last_move` described their entities' motion.
pub(crate) fn rewind(world: &mut GravityWorld, last_move: impl Fn(Entity) -> Option<FrameMove>) {
    let moved = world.cache.frames.rewind(last_move);
    rebuild::update_placements(world, &moved);
    volumes::update(world, false, &moved);
}

/// Puts an entity's parts at `state` in the world at once. Returns that state relative to its parent.
pub(crate) fn teleport(world: &mut GravityWorld, entity: Entity, state: &Moving) -> Moving {
    let local = world.cache.frames.teleport(entity, state, world.time);
    let mut moved = HashSet::from([entity]);
    world.cache.frames.place(&mut moved);
    rebuild::update_placements(world, &moved);
    volumes::update(world, false, &moved);
    local
}
