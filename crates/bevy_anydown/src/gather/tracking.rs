//! Tracks each entity that has a part, and its ancestors, and turns their changes into motion.
//!
//! Each entity is tracked relative to its parent, and their placements form the same hierarchy. So
//! all the parts of a ship share one path, and stay rigid however far from the origin it is.

use std::collections::HashSet;
use std::ops::Range;

use anydown::glam::Quat;
use anydown::space::{FrameId, Moving};
use anydown::{Placement, Pose};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;

use super::PartQueries;
use super::frame_move::FrameMove;
use super::sighting::{Drive, Sighting};
use crate::scale::Scale;

/// An entity's frame at the last tick.
pub(super) struct TrackedFrame {
    /// The entity that the motion is relative to, or `None` for the world.
    parent: Option<Entity>,
    id: Option<FrameId>,
    /// The pose at which the entity was first seen.
    first_pose: Pose,
    /// Whether the planes in the areas under the entity turn with it. A level's own plane does so
    /// already, with its root.
    turns_planes: bool,
    /// The last tick in which the entity moved or came to rest, if there was one.
    last_move: Option<FrameMove>,
    /// The motion that its scene gives it, which takes the place of those two.
    script: Option<Placement>,
    /// The rotation that the entity's scale amounts to, if any. Only its own parts are turned by it.
    scale_rotation: Option<Quat>,
    /// The pose and motion in the world, which its children's are relative to.
    outer: Placement,
    /// The pose and motion in the world, which its own parts' are relative to.
    pub(super) placement: Placement,
    /// The pose in the world that its `Transform` gives.
    pub(super) pose: Pose,
    pub(super) scale: Scale,
}

impl TrackedFrame {
    fn new(sighting: &Sighting) -> Self {
        Self {
            parent: sighting.parent,
            id: None,
            first_pose: sighting.local,
            turns_planes: false,
            last_move: None,
            script: None,
            scale_rotation: None,
            outer: Placement::default(),
            placement: Placement::default(),
            pose: sighting.world.pose,
            scale: sighting.world.scale,
        }
    }

    /// Returns the pose and velocity relative to the parent, at the start of a tick.
    fn start(&self, time: f64) -> Moving {
        match (&self.script, &self.last_move) {
            (Some(script), _) => script.at_time(time),
            (None, Some(last_move)) => last_move.to,
            (None, None) => Moving::still(self.first_pose),
        }
    }

    /// Records the entity's motion in `tick`. Returns whether its own placement has changed.
    fn update(&mut self, sighting: Sighting, tick: &Range<f64>, is_new: bool) -> bool {
        let is_renamed = self.id != sighting.id || self.scale_rotation != sighting.scale_rotation;
        self.id = sighting.id;
        self.turns_planes = sighting.turns_planes;
        self.scale_rotation = sighting.scale_rotation;
        self.pose = sighting.world.pose;
        self.scale = sighting.world.scale;

        let dt = (tick.end - tick.start) as f32;
        let mut from = self.start(tick.start);
        let to = match sighting.drive {
            Drive::Script(script) => {
                let has_changed = self.script.as_ref() != Some(&*script);
                self.script = Some(*script);
                return has_changed || is_renamed;
            }
            Drive::Known(to) => {
                if is_new {
                    from = to.after(-dt);
                }
                to
            }
            // While the clock is stopped, a ship keeps its velocity for when it runs again.
            Drive::Transform if dt == 0.0 => Moving {
                pose: sighting.local,
                ..from
            },
            Drive::Transform => Moving::arriving(&from.pose, sighting.local, dt),
        };
        let was_scripted = self.script.take().is_some();
        // An entity that has just stopped needs a new placement too, without the old velocity.
        let was_at_rest = (self.last_move.as_ref()).is_none_or(|last| last.placement().is_still());
        let is_at_rest = from == to && to == Moving::still(to.pose);
        if was_at_rest && is_at_rest && !was_scripted {
            return is_renamed;
        }
        self.last_move = Some(FrameMove {
            from,
            to,
            tick: tick.clone(),
            is_smooth: sighting.carries,
        });
        true
    }

    /// Builds the placements in the world. Still ancestors are folded in, so that queries skip them.
    fn place(&mut self, parent: Option<&Placement>) {
        let is_plain = |parent: &&Placement| {
            parent.parent.is_none()
                && parent.frame.is_none()
                && parent.start_rotation.is_none()
                && parent.is_still()
        };
        let plain = parent.filter(is_plain).map(|parent| parent.pose);
        self.outer = match (&self.script, &self.last_move, plain) {
            (Some(script), ..) => script.clone(),
            (None, Some(last_move), Some(plain)) => last_move.within(&plain).placement(),
            (None, Some(last_move), None) => last_move.placement(),
            (None, None, Some(plain)) => plain.then(&self.first_pose).into(),
            (None, None, None) => self.first_pose.into(),
        };
        if self.turns_planes && self.script.is_none() && self.last_move.is_some() {
            let start = plain.map_or(self.first_pose, |plain| plain.then(&self.first_pose));
            self.outer.start_rotation = Some(start.rotation);
        }
        if let Some(parent) = parent.filter(|_| self.script.is_some() || plain.is_none()) {
            self.outer = self.outer.within(parent);
        }
        self.outer.frame = self.id;
        self.placement = match self.scale_rotation {
            Some(turn) => Placement::from(Pose::new(Vec3::ZERO, turn)).child_of(&self.outer),
            None => self.outer.clone(),
        };
    }
}

/// The frames of the entities whose transforms are valid.
#[derive(Default)]
pub(crate) struct TrackedFrames {
    frames: EntityHashMap<TrackedFrame>,
    /// The entities of `frames`, each after its parent.
    order: Vec<Entity>,
}

impl TrackedFrames {
    pub(super) fn get(&self, entity: Entity) -> Option<&TrackedFrame> {
        self.frames.get(&entity)
    }

    /// Returns the placement of a tracked entity in the world.
    pub(crate) fn placement(&self, entity: Entity) -> Option<&Placement> {
        Some(&self.get(entity)?.placement)
    }

    /// Returns the id of the frame that an entity is, if it is one.
    pub(crate) fn id(&self, entity: Entity) -> Option<FrameId> {
        self.get(entity)?.id
    }

    /// Records each entity's frame for the tick that spans `tick` seconds of scene time. Returns the
    /// entities whose world placement has changed.
    pub(super) fn update(&mut self, parts: &PartQueries, tick: Range<f64>) -> HashSet<Entity> {
        let mut carriers = EntityHashSet::new();
        for entity in parts.carrying_entities() {
            carriers.extend(parts.frames.lineage(entity));
        }
        let mut seen = EntityHashSet::new();
        self.order.clear();
        for entity in parts.entities() {
            let first = self.order.len();
            let lineage = parts.frames.lineage(entity);
            (self.order).extend(lineage.take_while(|&ancestor| seen.insert(ancestor)));
            self.order[first..].reverse();
        }
        self.frames.retain(|entity, _| seen.contains(entity));

        let mut moved = HashSet::new();
        for &entity in &self.order {
            let dt = (tick.end - tick.start) as f32;
            let Some(sighting) = Sighting::new(parts, entity, carriers.contains(&entity), dt)
            else {
                self.frames.remove(&entity);
                continue;
            };
            // A change of parent is no motion.
            let old = self.frames.get(&entity);
            let is_new = old.is_none_or(|old| old.parent != sighting.parent);
            if is_new {
                self.frames.insert(entity, TrackedFrame::new(&sighting));
            }
            if let Some(frame) = self.frames.get_mut(&entity)
                && (frame.update(sighting, &tick, is_new) || is_new)
            {
                moved.insert(entity);
            }
        }
        self.place(&mut moved);
        moved
    }

    /// Returns the last move of each entity that has ever moved, in no particular order.
    pub(crate) fn last_moves(&self) -> impl Iterator<Item = (Entity, &FrameMove)> {
        self.frames
            .iter()
            .filter_map(|(&entity, frame)| Some((entity, frame.last_move.as_ref()?)))
    }

    /// Replaces each entity's last move. Returns the entities whose world placement has changed.
    pub(super) fn rewind(
        &mut self,
        last_move: impl Fn(Entity) -> Option<FrameMove>,
    ) -> HashSet<Entity> {
        let mut moved = HashSet::new();
        for (&entity, frame) in &mut self.frames {
            let last_move = last_move(entity);
            if frame.last_move != last_move {
                frame.last_move = last_move;
                moved.insert(entity);
            }
        }
        self.place(&mut moved);
        moved
    }

    /// Replaces an entity's last move by a `state` in the world at `time`, and returns that state
    /// relative to its parent. Call [`Self::place`] afterwards.
    pub(super) fn teleport(&mut self, entity: Entity, state: &Moving, time: f64) -> Moving {
        let parent = self.get(entity).and_then(|frame| self.get(frame.parent?));
        let local = parent.map_or(*state, |parent| parent.outer.at_time(time).to_local(state));
        if let Some(frame) = self.frames.get_mut(&entity) {
            frame.script = None;
            frame.last_move = Some(FrameMove {
                from: local,
                to: local,
                tick: time..time,
                is_smooth: true,
            });
        }
        local
    }

    /// Adds their descendants to the `moved` entities, and builds the placements of them all.
    pub(super) fn place(&mut self, moved: &mut HashSet<Entity>) {
        if moved.is_empty() {
            return;
        }
        for &entity in &self.order {
            let Some(parent) = self.frames.get(&entity).map(|frame| frame.parent) else {
                continue;
            };
            if parent.is_some_and(|parent| moved.contains(&parent)) {
                moved.insert(entity);
            }
            if moved.contains(&entity) {
                let parent = parent.and_then(|parent| self.frames.get(&parent));
                let outer = parent.map(|parent| parent.outer.clone());
                if let Some(frame) = self.frames.get_mut(&entity) {
                    frame.place(outer.as_ref());
                }
            }
        }
    }
}
