//! Computes an entity's current world transform from its own `Transform` and its ancestors'.

use anydown::Pose;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::convert::to_anydown;
use crate::scale::Scale;

/// An entity's world transform. A local point is first scaled by `scale`, and then moved by `pose`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) pose: Pose,
    pub(crate) scale: Scale,
}

impl Frame {
    pub(crate) const WORLD: Self = Self {
        pose: Pose::IDENTITY,
        scale: Scale::ONE,
    };

    /// Returns the pose within this frame, after its scale, of a child that has the transform `local`.
    pub(crate) fn local_pose(&self, local: &Transform) -> Pose {
        Pose::new(
            self.scale.point(to_anydown(local.translation)),
            local.rotation,
        )
    }

    /// Returns the frame of a child that has the transform `local` within this frame.
    pub(crate) fn child(&self, local: &Transform) -> Self {
        let local_pose = self.local_pose(local);
        Self {
            pose: self.pose.then(&local_pose),
            scale: self
                .scale
                .in_rotated_frame(local_pose.rotation)
                .times(to_anydown(local.scale)),
        }
    }

    /// Moves any rotation that the scale amounts to into the pose, and returns that rotation too.
    /// Returns `None` if the frame is not finite, or has a rotation that is not normalised.
    pub(crate) fn resolved(&self) -> Option<(Self, Option<anydown::glam::Quat>)> {
        let mut pose = self.pose;
        let (rotation, scale) = self.scale.extract_rotation();
        if let Some(rotation) = rotation {
            pose = pose.then(&Pose::new(anydown::glam::Vec3::ZERO, rotation));
        }
        let is_valid =
            pose.position.is_finite() && pose.rotation.is_normalized() && scale.is_finite();
        is_valid.then_some((Self { pose, scale }, rotation))
    }
}

/// Looks up entities' frames. `GlobalTransform` is not used, because during a fixed tick it still
/// holds the last rendered frame's value.
#[derive(SystemParam)]
pub(crate) struct Frames<'w, 's> {
    hierarchy: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Frames<'_, '_> {
    /// Returns the entity's frame, or `None` if its transform or an ancestor's is not finite or has
    /// a rotation that is not normalised.
    pub(crate) fn get(&self, entity: Entity) -> Option<Frame> {
        let (frame, _) = self.compose(entity).resolved()?;
        Some(frame)
    }

    /// Returns the entity's `Transform`, and its parent if that has one too.
    pub(crate) fn local(&self, entity: Entity) -> Option<(&Transform, Option<Entity>)> {
        let (transform, child_of) = self.hierarchy.get(entity).ok()?;
        let parent = child_of.map(ChildOf::parent);
        Some((
            transform,
            parent.filter(|&parent| self.hierarchy.contains(parent)),
        ))
    }

    /// Returns the entity, and then each ancestor whose `Transform` places it.
    pub(crate) fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&entity| self.local(entity)?.1)
    }

    /// Returns the product of the transforms of the entity and its ancestors.
    pub(crate) fn compose(&self, entity: Entity) -> Frame {
        match self.hierarchy.get(entity) {
            Ok((local, Some(child_of))) => self.compose(child_of.parent()).child(local),
            Ok((local, None)) => Frame::WORLD.child(local),
            Err(_) => Frame::WORLD,
        }
    }
}
