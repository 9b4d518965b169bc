//! Caches each entity's frame and scaled parts, and detects what has changed since the last tick.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use anydown::{Area, Placement, Pose, Scene, Solid, Source};
use bevy::prelude::*;

use super::PartQueries;
use crate::scale::Scale;
use crate::{GravityArea, GravitySource, Ground, Refusal, to_anydown};

/// An entity's frame at the last tick.
struct TrackedFrame {
    pose: Pose,
    /// The steady motion that took the entity to `pose` during that tick.
    placement: Placement,
    scale: Scale,
}

/// A source, area or solid with its entity's scale applied, still in its entity's frame.
struct Scaled<T> {
    part: Result<T, Refusal>,
    /// The scale that was applied, or `None` while the entity's transform is not finite.
    scale: Option<Scale>,
    /// The cache's version when this was made.
    #[cfg_attr(
        not(feature = "avian"),
        expect(dead_code, reason = "only avian keeps anything made from it")
    )]
    version: u64,
}

/// The scaled parts of one kind, ordered by entity.
pub(super) struct ScaledParts<T>(BTreeMap<Entity, Scaled<T>>);

impl<T> Default for ScaledParts<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> ScaledParts<T> {
    /// Returns the entity's part, unless it has none or its part was refused.
    pub(super) fn get(&self, entity: Entity) -> Option<&T> {
        self.0.get(&entity)?.part.as_ref().ok()
    }

    /// Returns the parts that were not refused, ordered by entity.
    pub(super) fn accepted(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.0
            .iter()
            .filter_map(|(&entity, scaled)| Some((entity, scaled.part.as_ref().ok()?)))
    }

    /// Returns the entities of [`Self::accepted`].
    pub(super) fn accepted_entities(&self) -> impl Iterator<Item = Entity> {
        self.accepted().map(|(entity, _)| entity)
    }

    fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.0.get(&entity)?.part.as_ref().err()
    }

    /// Makes the parts match `components`, and returns whether that changed any.
    fn update<C: Component>(
        &mut self,
        components: &Query<(Entity, Ref<'static, C>)>,
        frames: &HashMap<Entity, TrackedFrame>,
        version: u64,
        scale_part: impl Fn(&C, &Scale) -> Result<T, Refusal>,
    ) -> bool {
        let old_count = self.0.len();
        self.0.retain(|&entity, _| components.contains(entity));
        let mut has_changed = self.0.len() != old_count;
        for (entity, component) in components {
            let scale = frames.get(&entity).map(|frame| frame.scale);
            let has_same_scale = |old: &Scaled<T>| match (old.scale, scale) {
                (Some(old), Some(new)) => old.approx_eq(&new),
                (old, new) => old.is_none() && new.is_none(),
            };
            if !component.is_changed() && self.0.get(&entity).is_some_and(has_same_scale) {
                continue;
            }
            let part = scale
                .ok_or(Refusal::BadTransform)
                .and_then(|scale| scale_part(&component, &scale));
            if let Err(refusal) = &part
                && self.refusal(entity) != Some(refusal)
            {
                refusal.log(entity);
            }
            let scaled = Scaled {
                part,
                scale,
                version,
            };
            self.0.insert(entity, scaled);
            has_changed = true;
        }
        has_changed
    }
}

/// What must be rebuilt after [`PartCache::update_parts`].
pub(super) struct Changes {
    pub(super) is_field_stale: bool,
    pub(super) is_collision_stale: bool,
}

/// The frames and scaled parts that were gathered from entities in the last tick.
#[derive(Default)]
pub(crate) struct PartCache {
    /// The number of updates so far.
    version: u64,
    frames: HashMap<Entity, TrackedFrame>,
    level_roots: Vec<Entity>,
    pub(super) sources: ScaledParts<Source>,
    pub(super) areas: ScaledParts<Area>,
    pub(super) solids: ScaledParts<Solid>,
}

impl PartCache {
    /// Returns why the entity's ground, source or area was refused, if one was.
    pub(crate) fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.ground_refusal(entity)
            .or_else(|| self.sources.refusal(entity))
            .or_else(|| self.areas.refusal(entity))
    }

    pub(crate) fn ground_refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.solids.refusal(entity)
    }

    /// Returns a number that changes whenever the entity's solid is rebuilt.
    #[cfg(feature = "avian")]
    pub(crate) fn solid_version(&self, entity: Entity) -> Option<u64> {
        self.solids.0.get(&entity).map(|solid| solid.version)
    }

    /// Converts a placement from the entity's frame to world space.
    pub(super) fn world_placement(&self, entity: Entity, local: &Placement) -> Placement {
        match self.frames.get(&entity) {
            Some(frame) => local.within(&frame.placement),
            None => local.clone(),
        }
    }

    /// Returns the ambient gravity of the settings plus that of every level, in world space.
    pub(super) fn ambient(&self, parts: &PartQueries) -> anydown::glam::Vec3 {
        let mut ambient = to_anydown(parts.settings.ambient);
        for (entity, level) in &parts.levels {
            if let Some(frame) = self.frames.get(&entity) {
                ambient += frame.pose.rotation * frame.scale.gravity(level.ambient);
            }
        }
        ambient
    }

    /// Records each entity's frame for the tick that spans `tick` seconds of scene time. Returns the
    /// entities whose world placement has changed.
    pub(super) fn update_frames(
        &mut self,
        parts: &PartQueries,
        tick: Range<f64>,
    ) -> HashSet<Entity> {
        let entities = HashSet::<Entity>::from_iter(parts.entities());
        self.frames.retain(|entity, _| entities.contains(entity));
        let mut moved = HashSet::new();
        for entity in entities {
            let Some(frame) = parts.frames.get(entity) else {
                self.frames.remove(&entity);
                continue;
            };
            let tracked = self.frames.entry(entity).or_insert_with(|| TrackedFrame {
                pose: frame.pose,
                placement: frame.pose.into(),
                scale: frame.scale,
            });
            tracked.scale = frame.scale;
            // An entity that has just stopped needs a new placement too, without the old velocity.
            if tracked.pose != frame.pose || !tracked.placement.is_still() {
                tracked.placement = Placement::between(tracked.pose, frame.pose, tick.clone());
                tracked.pose = frame.pose;
                moved.insert(entity);
            }
        }
        moved
    }

    /// Scales and validates each part that is new, changed or rescaled, and drops the removed ones.
    pub(super) fn update_parts(&mut self, parts: &PartQueries) -> Changes {
        self.version += 1;
        let version = self.version;
        let frames = &self.frames;
        let have_sources_changed =
            self.sources
                .update(&parts.sources, frames, version, scale_source);
        let have_areas_changed = self.areas.update(&parts.areas, frames, version, scale_area);
        let has_ground_changed = self
            .solids
            .update(&parts.ground, frames, version, scale_ground);

        let level_roots = Vec::from_iter(parts.levels.iter().map(|(entity, _)| entity));
        let have_levels_changed = self.level_roots != level_roots
            || parts.levels.iter().any(|(_, level)| level.is_changed());
        self.level_roots = level_roots;

        Changes {
            is_field_stale: have_sources_changed
                || have_areas_changed
                || have_levels_changed
                || parts.settings.is_changed(),
            is_collision_stale: has_ground_changed,
        }
    }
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

/// Returns `part` if a scene that holds nothing else is valid.
fn validated<T: Clone>(part: T, add_to_scene: fn(Scene, T) -> Scene) -> Result<T, Refusal> {
    add_to_scene(Scene::default(), part.clone()).field()?;
    Ok(part)
}
