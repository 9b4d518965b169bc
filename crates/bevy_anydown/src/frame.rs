//! Where an entity is in the world now, from its own `Transform` and its ancestors'.

use anydown::Pose;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::convert::to_anydown;
use crate::scale::Scale;

/// An entity's place in the world: what is in its frame is scaled, and then posed.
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

    fn then(&self, inner: &Transform) -> Self {
        let own = Pose::new(
            self.scale.point(to_anydown(inner.translation)),
            inner.rotation,
        );
        Self {
            pose: self.pose.then(&own),
            scale: self
                .scale
                .within(own.rotation)
                .times(to_anydown(inner.scale)),
        }
    }
}

/// Finds frames. `GlobalTransform` is a frame old during a tick, so it is not used.
#[derive(SystemParam)]
pub(crate) struct Frames<'w, 's> {
    nodes: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Frames<'_, '_> {
    /// None if the entity's transform, or an ancestor's, is not finite.
    pub(crate) fn of(&self, entity: Entity) -> Option<Frame> {
        let Frame { mut pose, scale } = self.composed(entity);
        let (turn, scale) = scale.without_rotation();
        if let Some(rotation) = turn {
            pose = pose.then(&Pose::new(anydown::glam::Vec3::ZERO, rotation));
        }
        let is_finite =
            pose.position.is_finite() && pose.rotation.is_normalized() && scale.is_finite();
        is_finite.then_some(Frame { pose, scale })
    }

    fn composed(&self, entity: Entity) -> Frame {
        match self.nodes.get(entity) {
            Ok((own, Some(child_of))) => self.composed(child_of.parent()).then(own),
            Ok((own, None)) => Frame::WORLD.then(own),
            Err(_) => Frame::WORLD,
        }
    }
}
