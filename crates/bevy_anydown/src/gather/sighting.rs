//! What an entity's components say of its motion in one tick.

use anydown::glam::Quat;
use anydown::space::{FrameId, Moving};
use anydown::{Placement, Pose};
#[cfg(feature = "avian")]
use avian3d::prelude::{AngularVelocity, ComputedCenterOfMass, LinearVelocity, RigidBody};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::PartQueries;
use crate::frame::Frame;
use crate::level_frame::ScriptedMotion;
use crate::{FrameVelocity, LevelFrame, to_anydown};

/// The components, besides its `Transform`, that say how an entity moves.
#[derive(QueryData)]
pub(super) struct MotionData {
    name: Option<&'static LevelFrame>,
    script: Option<&'static ScriptedMotion>,
    velocity: Option<&'static FrameVelocity>,
}

/// The motion of one of avian's bodies.
#[cfg(feature = "avian")]
#[derive(QueryData)]
pub(super) struct BodyData {
    kind: &'static RigidBody,
    velocity: &'static LinearVelocity,
    angular_velocity: &'static AngularVelocity,
    local_center: Option<&'static ComputedCenterOfMass>,
}

/// What moves an entity.
pub(super) enum Drive {
    /// The game sets its `Transform`, and nothing more is known.
    Transform,
    /// It has this state at the end of the tick.
    Known(Moving),
    /// It follows this placement.
    Script(Box<Placement>),
}

/// An entity as it is at the start of the gathering.
pub(super) struct Sighting {
    /// The entity that `local` and `drive` are relative to, or `None` for the world.
    pub(super) parent: Option<Entity>,
    pub(super) local: Pose,
    pub(super) drive: Drive,
    pub(super) id: Option<FrameId>,
    /// Whether a source, an area or a named frame is on the entity or under it.
    pub(super) carries: bool,
    /// Whether it carries, and is not the root of a level with a plane lock, nor above one.
    pub(super) turns_planes: bool,
    pub(super) world: Frame,
    /// The rotation that the entity's scale amounts to, if any.
    pub(super) scale_rotation: Option<Quat>,
}

impl Sighting {
    /// Looks at `entity` for a tick of `dt` seconds. Returns `None` if its transform is invalid.
    pub(super) fn new(
        parts: &PartQueries,
        entity: Entity,
        carries: bool,
        #[cfg_attr(not(feature = "avian"), expect(unused_variables))] dt: f32,
    ) -> Option<Self> {
        let (transform, parent) = parts.frames.local(entity)?;
        let outer = parent.map_or(Frame::WORLD, |parent| parts.frames.compose(parent));
        let composed = outer.child(transform);
        let (world, scale_rotation) = composed.resolved()?;
        let mut sighting = Self {
            parent,
            local: outer.local_pose(transform),
            drive: Drive::Transform,
            id: None,
            carries,
            turns_planes: carries && !parts.holds_locked_level(entity),
            world,
            scale_rotation,
        };
        if let Ok(motion) = parts.motions.get(entity) {
            sighting.id = motion.name.map(|name| name.0);
            let script = motion.script.filter(|script| script.is_running());
            if let Some(Ok((script, _))) =
                script.map(|script| outer.scale.placement(&script.placement))
            {
                sighting.drive = Drive::Script(Box::new(script));
            } else if let Some(velocity) = motion.velocity {
                sighting.know(Moving {
                    pose: sighting.local,
                    velocity: outer.scale.point(to_anydown(velocity.linear)),
                    spin: to_anydown(velocity.angular),
                });
            }
        }
        #[cfg(feature = "avian")]
        if let Ok(body) = parts.bodies.get(entity)
            && !body.kind.is_static()
        {
            sighting.follow_body(entity, &body, composed.pose, dt);
        }
        Some(sighting)
    }

    /// Sets the state at the end of the tick, unless that is not finite.
    fn know(&mut self, end: Moving) {
        if (end.pose.position + end.velocity + end.spin).is_finite() {
            self.drive = Drive::Known(end);
        }
    }

    /// Predicts where avian will take a body that is at `pose`. Its `Transform` is a tick behind.
    #[cfg(feature = "avian")]
    fn follow_body(&mut self, entity: Entity, body: &BodyDataItem, pose: Pose, dt: f32) {
        self.parent = None;
        self.local = pose;
        self.drive = Drive::Transform;
        // A body must be able to leave out its own gravity.
        if self.carries {
            self.id = self.id.or(Some(FrameId(entity.to_bits())));
        }
        let local_center = to_anydown(body.local_center.map_or(Vec3::ZERO, |center| center.0));
        let center = Moving {
            pose: pose.then(&Pose::at(local_center)),
            velocity: to_anydown(body.velocity.0),
            spin: to_anydown(body.angular_velocity.0),
        };
        if center != Moving::still(center.pose) {
            let center = center.after(dt);
            let pose = center.pose.then(&Pose::at(-local_center));
            self.know(Moving {
                pose,
                velocity: center.velocity_at(pose.position),
                ..center
            });
        }
    }
}
