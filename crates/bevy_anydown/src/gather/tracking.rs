//! Tracks the frame of each entity that has a part, and turns its changes into steady motion.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anydown::{Placement, Pose};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::PartQueries;
use crate::scale::Scale;

/// The steady motion of an entity's frame over one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrameMove {
    start: Pose,
    end: Pose,
    /// The span of the tick, in seconds of scene time.
    tick: Range<f64>,
}

impl FrameMove {
    fn placement(&self) -> Placement {
        Placement::between(self.start, self.end, self.tick.clone())
    }
}

/// An entity's frame at the last tick.
pub(super) struct TrackedFrame {
    /// The pose at which the entity was first seen.
    first_pose: Pose,
    /// The last tick in which the entity moved or came to rest, if there was one.
    last_move: Option<FrameMove>,
    /// The frame's pose and motion in the world.
    pub(super) placement: Placement,
    pub(super) scale: Scale,
}

impl TrackedFrame {
    /// Returns the pose at the end of the last tick.
    pub(super) fn pose(&self) -> Pose {
        self.last_move
            .as_ref()
            .map_or(self.first_pose, |last| last.end)
    }

    fn set_last_move(&mut self, last_move: Option<FrameMove>) {
        self.placement = match &last_move {
            Some(last_move) => last_move.placement(),
            None => self.first_pose.into(),
        };
        self.last_move = last_move;
    }
}

/// The frames of the entities whose transforms are valid.
#[derive(Default)]
pub(crate) struct TrackedFrames(HashMap<Entity, TrackedFrame>);

impl TrackedFrames {
    pub(super) fn get(&self, entity: Entity) -> Option<&TrackedFrame> {
        self.0.get(&entity)
    }

    /// Records each entity's frame for the tick that spans `tick` seconds of scene time. Returns the
    /// entities whose world placement has changed.
    pub(super) fn update(&mut self, parts: &PartQueries, tick: Range<f64>) -> HashSet<Entity> {
        let entities = HashSet::<Entity>::from_iter(parts.entities());
        self.0.retain(|entity, _| entities.contains(entity));
        let mut moved = HashSet::new();
        for entity in entities {
            let Some(frame) = parts.frames.get(entity) else {
                self.0.remove(&entity);
                continue;
            };
            let tracked = self.0.entry(entity).or_insert_with(|| TrackedFrame {
                first_pose: frame.pose,
                last_move: None,
                placement: frame.pose.into(),
                scale: frame.scale,
            });
            tracked.scale = frame.scale;
            // An entity that has just stopped needs a new placement too, without the old velocity.
            if tracked.pose() != frame.pose || !tracked.placement.is_still() {
                tracked.set_last_move(Some(FrameMove {
                    start: tracked.pose(),
                    end: frame.pose,
                    tick: tick.clone(),
                }));
                moved.insert(entity);
            }
        }
        moved
    }

    /// Returns the last move of each entity that has ever moved, in no particular order.
    pub(crate) fn last_moves(&self) -> impl Iterator<Item = (Entity, &FrameMove)> {
        self.0
            .iter()
            .filter_map(|(&entity, frame)| Some((entity, frame.last_move.as_ref()?)))
    }

    /// Replaces each entity's last move. Returns the entities whose world placement has changed.
    pub(super) fn rewind(
        &mut self,
        last_move: impl Fn(Entity) -> Option<FrameMove>,
    ) -> HashSet<Entity> {
        let mut moved = HashSet::new();
        for (&entity, frame) in &mut self.0 {
            let last_move = last_move(entity);
            if frame.last_move != last_move {
                frame.set_last_move(last_move);
                moved.insert(entity);
            }
        }
        moved
    }
}
