//! The parts of one kind, each with its entity's scale applied.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::tracking::TrackedFrames;
use crate::Refusal;
use crate::scale::Scale;

/// A part with its entity's scale applied, still in its entity's frame.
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

/// Orders entities by their indices. `Entity` itself compares generations first, and reverses the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ByIndex {
    index: u32,
    entity: Entity,
}

impl From<Entity> for ByIndex {
    fn from(entity: Entity) -> Self {
        Self {
            index: entity.index_u32(),
            entity,
        }
    }
}

/// The scaled parts of one kind, ordered by entity.
pub(crate) struct ScaledParts<T>(BTreeMap<ByIndex, Scaled<T>>);

impl<T> Default for ScaledParts<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> ScaledParts<T> {
    /// Returns the entity's part, unless it has none or its part was refused.
    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        self.0.get(&entity.into())?.part.as_ref().ok()
    }

    /// Returns the parts that were not refused, ordered by entity.
    pub(super) fn accepted(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.0
            .iter()
            .filter_map(|(key, scaled)| Some((key.entity, scaled.part.as_ref().ok()?)))
    }

    /// Returns the entities of [`Self::accepted`].
    pub(crate) fn accepted_entities(&self) -> impl Iterator<Item = Entity> {
        self.accepted().map(|(entity, _)| entity)
    }

    pub(crate) fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.0.get(&entity.into())?.part.as_ref().err()
    }

    /// Returns the cache's version when the entity's part was made.
    #[cfg(feature = "avian")]
    pub(super) fn version(&self, entity: Entity) -> Option<u64> {
        Some(self.0.get(&entity.into())?.version)
    }

    /// Makes the parts match `components`, and returns the entities whose part that changed: first
    /// those that lost it, and then the rest, each in order.
    ///
    /// A part whose component has changed is made anew, unless `edit` can change it and returns true.
    pub(super) fn update<C: Component>(
        &mut self,
        components: &Query<(Entity, Ref<'static, C>)>,
        frames: &TrackedFrames,
        version: u64,
        scale_part: impl Fn(&C, &Scale) -> Result<T, Refusal>,
        mut edit: impl FnMut(Entity, &C, &mut T) -> bool,
    ) -> Vec<Entity> {
        let removed = self
            .0
            .extract_if(.., |key, _| !components.contains(key.entity));
        let mut changed = Vec::from_iter(removed.map(|(key, _)| key.entity));
        let removed_count = changed.len();
        for (entity, component) in components {
            let scale = frames.get(entity).map(|frame| frame.scale);
            let has_same_scale = |old: &Scaled<T>| match (old.scale, scale) {
                (Some(old), Some(new)) => old.approx_eq(&new),
                (old, new) => old.is_none() && new.is_none(),
            };
            if let Some(old) = self.0.get_mut(&entity.into())
                && has_same_scale(old)
                && (!component.is_changed()
                    || (old.part.as_mut()).is_ok_and(|part| edit(entity, &component, part)))
            {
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
            self.0.insert(entity.into(), scaled);
            changed.push(entity);
        }
        changed[removed_count..].sort_unstable_by_key(|&entity| ByIndex::from(entity));
        changed
    }
}
