//! Teleporting a frame or a vehicle, with the actors, cameras and bodies that are aboard it.

use anydown::space::Moving;
use anydown::{Pose, Warp};
use bevy::prelude::*;

use crate::animation::BoundRig;
use crate::interpolate::TransformHistory;
use crate::{
    Actor, FollowCamera, FrameVelocity, GravityWorld, LevelFrame, OwnMoves, ToBevy, to_anydown,
};

type CarryOwn = dyn FnOnce(&Warp<'_>, &mut World) + Send;

/// A command that teleports a [`LevelFrame`] or a [`Vehicle`](crate::Vehicle). The actors, cameras,
/// ragdolls, dynamic bodies and vehicles that are aboard keep their state relative to it.
///
/// Queue it on the frame's entity, outside `FixedPostUpdate`. It fails if the entity has not been a
/// frame for a tick, or if the destination is invalid or out of range.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_anydown::{Vehicle, WarpFrame};
/// fn jump(ship: Single<Entity, With<Vehicle>>, mut commands: Commands) {
///     commands.entity(*ship).queue(WarpFrame::to(Transform::from_xyz(0.0, 900.0, 0.0)));
/// }
/// ```
pub struct WarpFrame {
    to: Moving,
    carry_own: Option<Box<CarryOwn>>,
}

impl WarpFrame {
    /// Creates a warp that ends at rest, at a position and a rotation in world space.
    pub fn to(transform: Transform) -> Self {
        Self {
            to: Moving::still(Pose::new(transform.translation, transform.rotation)),
            carry_own: None,
        }
    }

    /// Sets the velocities in world space with which the frame arrives. A vehicle or a rigid body
    /// keeps them. Any other frame has them only if you go on moving its `Transform` at that rate.
    #[must_use]
    pub fn velocity(mut self, linear: Vec3, angular: Vec3) -> Self {
        self.to.velocity = to_anydown(linear);
        self.to.spin = to_anydown(angular);
        self
    }

    /// Sets a function that takes things of your own along, such as projectiles. The world that it
    /// gets has no [`GravityWorld`].
    #[must_use]
    pub fn carrying(mut self, carry: impl FnOnce(&Warp<'_>, &mut World) + Send + 'static) -> Self {
        self.carry_own = Some(Box::new(carry));
        self
    }
}

impl EntityCommand for WarpFrame {
    type Out = Result;

    fn apply(self, entity: EntityWorldMut) -> Result {
        let Some(&LevelFrame(frame)) = entity.get() else {
            let id = entity.id();
            return Err(format!("{id} cannot be warped, because it has no `LevelFrame`").into());
        };
        let world = entity.into_world_mut();
        world.run_system_cached(crate::actor::place_new_actors)?;
        let mut fleet = crate::vehicle::fleet_of(world)?;
        world.resource_scope(|world, mut gravity: Mut<GravityWorld>| -> Result {
            let GravityWorld { time, dt, .. } = *gravity;
            let mut frames = Vec::new();
            fleet.warp_frame(&mut gravity.level, frame, self.to, time, |warp| {
                let mut all = world.query::<(Entity, &LevelFrame)>();
                let moved = all.iter(world).filter(|(_, id)| warp.moves_frame(id.0));
                frames.extend(moved.map(|(entity, id)| (entity, id.0)));
                carry_entities(world, warp, time, dt as f32);
                if let Some(carry_own) = self.carry_own {
                    carry_own(warp, world);
                }
            })?;
            for (entity, id) in frames {
                if let Some(frame) = gravity.level.scene.find_frame(id) {
                    let state = frame.placement.at_time(time);
                    place_frame(world, &mut gravity, entity, &state);
                }
            }
            Ok(())
        })?;
        world.run_system_cached(crate::actor::interpolate_actors::<()>)?;
        Ok(())
    }
}

/// Takes along what is aboard at `time`, which ends a tick of `dt` seconds.
fn carry_entities(world: &mut World, warp: &Warp<'_>, time: f64, dt: f32) {
    let mut aboard = Vec::new();
    let mut actors =
        world.query::<(Entity, &mut Actor, Option<&OwnMoves>, Option<&mut BoundRig>)>();
    for (entity, mut actor, moves, rig) in actors.iter_mut(world) {
        if actor.warp(warp, moves.map(|moves| &moves.0), dt) {
            aboard.push(entity);
            if let Some(mut rig) = rig {
                rig.figure.transfer(warp.transfer());
            }
        }
    }
    for mut camera in world.query::<&mut FollowCamera>().iter_mut(world) {
        if aboard.contains(&camera.target) {
            let age = (time - camera.shown_time) as f32;
            camera.rig.transfer(&warp.transfer().earlier(age));
        }
    }
    crate::vehicle::carry_vehicles(world, warp, dt);
    #[cfg(feature = "avian")]
    crate::avian::carry_bodies(world, warp, &aboard);
}

/// Gives the entity of a frame its new `state` in the world, so that the change is no motion.
fn place_frame(world: &mut World, gravity: &mut GravityWorld, entity: Entity, state: &Moving) {
    let start = set_world_pose(world, entity, &state.after(-gravity.dt as f32).pose);
    let end = set_world_pose(world, entity, &state.pose);
    (world.resource_mut::<TransformHistory>()).replace(entity, start, end);
    let local = crate::gather::teleport(gravity, entity, state);
    if let Some(mut velocity) = world.get_mut::<FrameVelocity>(entity) {
        velocity.linear = local.velocity.to_bevy();
        velocity.angular = local.spin.to_bevy();
    }
}

/// Gives an entity the `Transform` that puts it at `pose` in the world, and returns that.
pub(crate) fn set_world_pose(world: &mut World, entity: Entity, pose: &Pose) -> Transform {
    let mut outer = GlobalTransform::IDENTITY;
    let mut child = entity;
    while let Some(&ChildOf(parent)) = world.get(child)
        && let Some(&transform) = world.get::<Transform>(parent)
    {
        outer = transform * outer;
        child = parent;
    }
    let mut local = pose.to_bevy();
    if child != entity {
        local = GlobalTransform::from(local).reparented_to(&outer);
    }
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        local.scale = transform.scale;
        *transform = local;
    }
    local
}
