//! Caches each entity's scaled parts, and detects what has changed since the last tick.

use anydown::scene::{CameraZone, NavArea, NavLink, Pad, Rail, Trigger, Water};
use anydown::{Area, Placement, Scene, Solid, Source};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use super::PartQueries;
use super::scaled_parts::ScaledParts;
use super::tracking::TrackedFrames;
use crate::scale::Scale;
use crate::{
    CameraVolume, GravityArea, GravitySource, Ground, LaunchPad, NavigationArea, NavigationLink,
    RailPath, Refusal, TriggerVolume, WaterVolume, to_anydown,
};

/// A greater strength takes the slow path, which refuses an invalid one, in m/s².
const MAX_CHEAP_STRENGTH: f32 = 1e6;

/// What must be rebuilt after [`PartCache::update_parts`].
pub(super) struct Changes {
    pub(super) is_field_stale: bool,
    /// The entities whose source has changed only in its strength.
    pub(super) strengths: Vec<Entity>,
    pub(super) are_volumes_stale: bool,
    /// Whether a part that navigation data is built from was removed, added or changed.
    pub(super) is_navigation_stale: bool,
    /// The entities whose ground was removed, added or changed.
    pub(super) ground: Vec<Entity>,
}

/// The entity of a pad, and the one in whose frame its target is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AimedPad {
    pub(super) entity: Entity,
    pub(super) target: Entity,
}

/// The frames and scaled parts that were gathered from entities in the last tick.
#[derive(Default)]
pub(crate) struct PartCache {
    /// The number of updates so far.
    version: u64,
    pub(crate) frames: TrackedFrames,
    level_roots: Vec<Entity>,
    pub(super) sources: ScaledParts<Source>,
    /// Each source as its component had it when it was last scaled.
    unscaled_sources: EntityHashMap<Source>,
    pub(super) areas: ScaledParts<Area>,
    pub(crate) solids: ScaledParts<Solid>,
    pub(crate) triggers: ScaledParts<Trigger>,
    pub(crate) waters: ScaledParts<Water>,
    pub(crate) rails: ScaledParts<Rail>,
    pub(crate) pads: ScaledParts<Pad>,
    /// The pads that were accepted and whose targets exist, in order.
    pub(super) aimed_pads: Vec<AimedPad>,
    pub(super) camera_zones: ScaledParts<CameraZone>,
    pub(super) nav_areas: ScaledParts<NavArea>,
    pub(crate) nav_links: ScaledParts<NavLink>,
}

impl PartCache {
    /// Returns why a part of the entity was refused, if one was.
    pub(crate) fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.solids
            .refusal(entity)
            .or_else(|| self.sources.refusal(entity))
            .or_else(|| self.areas.refusal(entity))
            .or_else(|| self.triggers.refusal(entity))
            .or_else(|| self.waters.refusal(entity))
            .or_else(|| self.rails.refusal(entity))
            .or_else(|| self.pads.refusal(entity))
            .or_else(|| self.camera_zones.refusal(entity))
            .or_else(|| self.nav_areas.refusal(entity))
            .or_else(|| self.nav_links.refusal(entity))
    }

    /// Returns a number that changes whenever the entity's solid is rebuilt.
    #[cfg(feature = "avian")]
    pub(crate) fn solid_version(&self, entity: Entity) -> Option<u64> {
        self.solids.version(entity)
    }

    /// Converts a placement from the entity's frame to world space.
    pub(super) fn world_placement(&self, entity: Entity, local: &Placement) -> Placement {
        match self.frames.get(entity) {
            Some(frame) => local.within(&frame.placement),
            None => local.clone(),
        }
    }

    /// Returns the ambient gravity of the settings plus that of every level, in world space.
    pub(super) fn ambient(&self, parts: &PartQueries) -> anydown::glam::Vec3 {
        let mut ambient = to_anydown(parts.settings.ambient);
        for (entity, level) in &parts.levels {
            if let Some(frame) = self.frames.get(entity) {
                ambient += frame.pose.rotation * frame.scale.gravity(level.ambient);
            }
        }
        ambient
    }

    /// Returns the normal of the settings' plane lock, or else of a level's, in world space.
    pub(super) fn plane_lock(&self, parts: &PartQueries) -> Option<anydown::glam::Vec3> {
        let of_level = || {
            parts.levels.iter().find_map(|(entity, level)| {
                let frame = self.frames.get(entity)?;
                Some(frame.pose.rotation * frame.scale.gravity(level.plane_lock?))
            })
        };
        parts.settings.plane_lock.map(to_anydown).or_else(of_level)
    }

    /// Scales and validates each part that is new, changed or rescaled, and drops the removed ones.
    pub(super) fn update_parts(&mut self, parts: &PartQueries) -> Changes {
        self.version += 1;
        let version = self.version;
        let frames = &self.frames;
        let mut strengths = Vec::new();
        let set_strength = |entity: Entity, source: &GravitySource, scaled: &mut Source| {
            let old = self.unscaled_sources.get(&entity);
            let is_cheap = source.strength.abs() <= MAX_CHEAP_STRENGTH
                && old.is_some_and(|old| old.differs_only_in_strength(source));
            if is_cheap {
                scaled.strength = source.strength;
                strengths.push(entity);
            }
            is_cheap
        };
        let sources =
            self.sources
                .update(&parts.sources, frames, version, scale_source, set_strength);
        for &entity in &sources {
            match parts.sources.get(entity) {
                Ok((_, source)) => self.unscaled_sources.insert(entity, source.0.clone()),
                Err(_) => self.unscaled_sources.remove(&entity),
            };
        }
        let areas = self
            .areas
            .update(&parts.areas, frames, version, scale_area, never);
        let ground = self
            .solids
            .update(&parts.ground, frames, version, scale_ground, never);
        let triggers = self
            .triggers
            .update(&parts.triggers, frames, version, scale_trigger, never);
        let waters = self
            .waters
            .update(&parts.waters, frames, version, scale_water, never);
        let rails = self
            .rails
            .update(&parts.rails, frames, version, scale_rail, never);
        let pads = (self.pads).update(&parts.pads, frames, version, scale_pad, never);
        let aimed_pads = Vec::from_iter(self.pads.accepted_entities().filter_map(|entity| {
            let target = parts
                .pad_targets
                .get(entity)
                .map_or(entity, |target| target.0);
            frames.get(target).map(|_| AimedPad { entity, target })
        }));
        let are_pads_reaimed = self.aimed_pads != aimed_pads;
        self.aimed_pads = aimed_pads;
        let zones = self.camera_zones.update(
            &parts.camera_zones,
            frames,
            version,
            scale_camera_zone,
            never,
        );
        let nav_areas =
            self.nav_areas
                .update(&parts.nav_areas, frames, version, scale_nav_area, never);
        let nav_links =
            self.nav_links
                .update(&parts.nav_links, frames, version, scale_nav_link, never);

        let level_roots = Vec::from_iter(parts.levels.iter().map(|(entity, _)| entity));
        let have_levels_changed = self.level_roots != level_roots
            || parts.levels.iter().any(|(_, level)| level.is_changed());
        self.level_roots = level_roots;

        Changes {
            is_field_stale: !sources.is_empty()
                || !areas.is_empty()
                || have_levels_changed
                || parts.settings.is_changed(),
            strengths,
            is_navigation_stale: [&ground, &waters, &nav_areas, &nav_links]
                .iter()
                .any(|changed| !changed.is_empty()),
            are_volumes_stale: are_pads_reaimed
                || [triggers, waters, rails, pads, zones, nav_areas, nav_links]
                    .iter()
                    .any(|changed| !changed.is_empty()),
            ground,
        }
    }
}

/// The edit of a kind of part that is always made anew.
fn never<C, T>(_: Entity, _: &C, _: &mut T) -> bool {
    false
}

fn scale_source(source: &GravitySource, scale: &Scale) -> Result<Source, Refusal> {
    validated(scale.source(source)?, Scene::source)
}

fn scale_area(area: &GravityArea, scale: &Scale) -> Result<Area, Refusal> {
    let mut scaled = scale.area(area)?;
    // The names of its sources are resolved later, when the field is rebuilt.
    let source_names = std::mem::take(&mut scaled.sources);
    scaled = validated(scaled, Scene::area)?;
    scaled.sources = source_names;
    Ok(scaled)
}

fn scale_ground(ground: &Ground, scale: &Scale) -> Result<Solid, Refusal> {
    validated(scale.solid(ground)?, Scene::solid)
}

fn scale_trigger(trigger: &TriggerVolume, scale: &Scale) -> Result<Trigger, Refusal> {
    let scaled = scale.trigger(trigger)?;
    scaled.check()?;
    Ok(scaled)
}

fn scale_water(water: &WaterVolume, scale: &Scale) -> Result<Water, Refusal> {
    let scaled = scale.water(water)?;
    scaled.check()?;
    Ok(scaled)
}

fn scale_rail(rail: &RailPath, scale: &Scale) -> Result<Rail, Refusal> {
    let scaled = scale.rail(rail)?;
    scaled.check()?;
    Ok(scaled)
}

fn scale_pad(pad: &LaunchPad, scale: &Scale) -> Result<Pad, Refusal> {
    let scaled = scale.pad(pad)?;
    scaled.check()?;
    Ok(scaled)
}

fn scale_camera_zone(zone: &CameraVolume, scale: &Scale) -> Result<CameraZone, Refusal> {
    let scaled = scale.camera_zone(zone)?;
    scaled.check()?;
    Ok(scaled)
}

fn scale_nav_area(area: &NavigationArea, scale: &Scale) -> Result<NavArea, Refusal> {
    let scaled = scale.nav_area(area)?;
    scaled.check()?;
    Ok(scaled)
}

fn scale_nav_link(link: &NavigationLink, scale: &Scale) -> Result<NavLink, Refusal> {
    let scaled = scale.nav_link(link)?;
    scaled.check()?;
    Ok(scaled)
}

/// Returns `part` if a scene that holds nothing else is valid.
fn validated<T: Clone>(part: T, add_to_scene: fn(Scene, T) -> Scene) -> Result<T, Refusal> {
    add_to_scene(Scene::default(), part.clone()).field()?;
    Ok(part)
}
