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
    const WORLD: Self = Self {
        pose: Pose::IDENTITY,
        scale: Scale::ONE,
    };

    /// Returns the frame of a child that has the transform `local` within this frame.
    fn child(&self, local: &Transform) -> Self {
        let local_pose = Pose::new(
            self.scale.point(to_anydown(local.translation)),
            local.rotation,
        );
        Self {
            pose: self.pose.then(&local_pose),
            scale: self
                .scale
                .in_rotated_frame(local_pose.rotation)
                .times(to_anydown(local.scale)),
        }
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
        let Frame { mut pose, scale } = self.compose(entity);
        let (rotation, scale) = scale.extract_rotation();
        if let Some(rotation) = rotation {
            pose = pose.then(&Pose::new(anydown::glam::Vec3::ZERO, rotation));
        }
        let is_valid =
            pose.position.is_finite() && pose.rotation.is_normalized() && scale.is_finite();
        is_valid.then_some(Frame { pose, scale })
    }

    fn compose(&self, entity: Entity) -> Frame {
        match self.hierarchy.get(entity) {
            Ok((local, Some(child_of))) => self.compose(child_of.parent()).child(local),
            Ok((local, None)) => Frame::WORLD.child(local),
            Err(_) => Frame::WORLD,
        }
    }
}
