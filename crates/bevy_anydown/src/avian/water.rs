//! Buoyancy for avian's dynamic bodies, from the shapes of their colliders.

use anydown::motion::Volumes;
use anydown::space::{Aabb, Moving};
use anydown::{Pose, glam};
use anydown_bodies::{Buoyancy, FloatingBody, RAGDOLL_DENSITY, WaterAcceleration};
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::ActorBody;
use super::gravity::{BodyDataItem, BodyState};
use crate::{GravityWorld, ToBevy, to_anydown};

#[derive(QueryData)]
struct ColliderData {
    entity: Entity,
    shape: &'static Collider,
    bounds: &'static ColliderAabb,
    offset: &'static ColliderTransform,
}

impl ColliderDataItem<'_, '_> {
    /// Returns the collider's pose in the frame of `body`.
    fn local_pose(&self, body: Entity) -> Transform {
        if self.entity == body {
            return Transform::IDENTITY;
        }
        Transform::from_translation(self.offset.translation).with_rotation(self.offset.rotation.0)
    }
}

/// Finds what water does to a body.
#[derive(SystemParam)]
pub(super) struct Floats<'w, 's> {
    world: Res<'w, GravityWorld>,
    bodies: Query<'w, 's, (&'static RigidBodyColliders, Has<ActorBody>)>,
    colliders: Query<'w, 's, ColliderData, (Without<Sensor>, Without<ColliderDisabled>)>,
}

impl Floats<'_, '_> {
    /// Returns the accelerations of `body` in this tick, or `None` if it is dry.
    pub(super) fn acceleration(
        &self,
        body: &mut BodyDataItem,
        gravity: glam::Vec3,
    ) -> Option<WaterAcceleration> {
        let world = &*self.world;
        if world.level().scene.waters.is_empty() {
            return None;
        }
        if body.state.buoyancy.is_none() {
            body.state.buoyancy = Some(self.measure_if_near_water(body)?);
        }
        let center = body.center_of_mass();
        let spin = body.angular_velocity.0;
        let inverse_inertia = body.inertia.rotated(body.rotation.0).inverse().to_mat3();
        let floating = FloatingBody {
            motion: Moving {
                pose: Pose::new(body.position.0, body.rotation.0),
                velocity: to_anydown(body.velocity.0 + spin.cross(body.position.0 - center)),
                spin: to_anydown(spin),
            },
            center: to_anydown(center),
            mass: body.mass.value(),
            inverse_inertia: glam::Mat3::from_cols_array(&inverse_inertia.to_cols_array()),
            gravity,
        };
        let buoyancy = body.state.buoyancy.as_ref()?;
        buoyancy.acceleration(&floating, world, world.time(), world.dt as f32)
    }

    /// Samples the body's volume. That is slow, so it waits until the body is near water.
    fn measure_if_near_water(&self, body: &BodyDataItem) -> Option<Buoyancy> {
        let (attached, is_limb) = self.bodies.get(body.entity).ok()?;
        let colliders = || self.colliders.iter_many(attached);
        let size = colliders()
            .map(|collider| *collider.bounds)
            .reduce(ColliderAabb::merged)?
            .size();
        let center = to_anydown(body.center_of_mass());
        self.world.water(center, size.length(), self.world.time())?;

        let local_bounds = |collider: ColliderDataItem| {
            let pose = collider.local_pose(body.entity);
            collider.shape.aabb(pose.translation, pose.rotation)
        };
        let bounds = colliders().map(local_bounds).reduce(ColliderAabb::merged)?;
        let volume = if is_limb {
            body.mass.value() / RAGDOLL_DENSITY
        } else {
            colliders().map(|collider| collider.shape.mass(1.0)).sum()
        };
        let contains = |point: glam::Vec3| {
            colliders().any(|collider| {
                let pose = collider.local_pose(body.entity);
                collider
                    .shape
                    .contains_point(pose.translation, pose.rotation, point.to_bevy())
            })
        };
        Some(Buoyancy::new(
            Aabb::new(bounds.min, bounds.max),
            volume,
            contains,
        ))
    }
}

/// Forgets the sampled volume of each body whose colliders have changed.
pub(super) fn forget_changed_volumes(
    reshaped: Query<&ColliderOf, Changed<Collider>>,
    regrouped: Query<Entity, Changed<RigidBodyColliders>>,
    mut bodies: Query<&mut BodyState>,
) {
    for entity in reshaped
        .iter()
        .map(|attachment| attachment.body)
        .chain(&regrouped)
    {
        if let Ok(mut state) = bodies.get_mut(entity) {
            state.buoyancy = None;
        }
    }
}
