//! The part of a snapshot that holds avian's state.

use std::collections::BTreeMap;

use anydown_bodies::{BodyPlane, Passenger, SleepTracker};
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::physics_transform::position_to_transform;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::key::{Key, Keys};
use super::warm_start::Impulses;
use super::{bounds, transforms};
use crate::avian::gravity::BodyState;
use crate::avian::{ground, proxy, ragdoll};
use crate::world::ExternalPhysics;

/// The largest coordinate or speed that a decoded body may have. The square of a sum of a few of
/// them is finite.
const MAX_MAGNITUDE: f32 = 1e12;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedBody {
    is_dynamic: bool,
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
    /// The accelerations from the forces that the game has applied since the last step.
    pending_acceleration: [f32; 3],
    pending_angular_acceleration: [f32; 3],
    last_velocity: Option<anydown::glam::Vec3>,
    sleep: SleepTracker,
    passenger: Option<Passenger>,
    plane: Option<BodyPlane>,
}

impl SavedBody {
    fn is_valid(&self) -> bool {
        let vectors = [
            self.position,
            self.velocity,
            self.angular_velocity,
            self.pending_acceleration,
            self.pending_angular_acceleration,
        ];
        let is_in_range = |value: &f32| value.abs() < MAX_MAGNITUDE;
        vectors.as_flattened().iter().all(is_in_range)
            && self
                .last_velocity
                .is_none_or(|velocity| velocity.to_array().iter().all(is_in_range))
            && Quat::from_array(self.rotation).is_normalized()
            && self.passenger.as_ref().is_none_or(Passenger::is_valid)
            && self.plane.as_ref().is_none_or(BodyPlane::is_valid)
    }
}

/// Every body that can move, and the impulses between them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedPhysics {
    bodies: BTreeMap<Key, SavedBody>,
    /// This is `None` without the `RollbackPlugin`.
    impulses: Option<Impulses>,
}

impl SavedPhysics {
    /// Saves avian's state, or returns `None` if the app does not use avian.
    pub(crate) fn save(world: &mut World) -> Option<Self> {
        world.get_resource::<ExternalPhysics>()?;
        Some(Self {
            bodies: world.run_system_cached(save_bodies).ok()?,
            impulses: world.get_resource().cloned(),
        })
    }

    /// Restores avian's state, once the actors have theirs. Returns the number of the game's bodies
    /// that do not exist.
    pub(crate) fn restore(&self, world: &mut World) -> usize {
        let found = self.restore_found(world).unwrap_or(0);
        let saved = self.bodies.keys().filter(|key| !key.is_generated());
        saved.count().saturating_sub(found)
    }

    /// Returns the number of the game's bodies that were restored.
    fn restore_found(&self, world: &mut World) -> Result<usize> {
        world.run_system_cached(crate::avian::sync_clock)?;
        world.run_system_cached(ragdoll::respawn_limbs)?;
        world.run_system_cached(proxy::sync_bodies)?;
        world.run_system_cached(crate::avian::props::sync_bodies)?;
        let found = world.run_system_cached_with(restore_bodies, &self.bodies)?;
        world.run_system_cached(position_to_transform)?;
        world.run_system_cached(bounds::recompute)?;
        if let Some(mut impulses) = world.get_resource_mut::<Impulses>() {
            *impulses = self.impulses.clone().unwrap_or_default();
            world.run_system_cached(transforms::record_restored)?;
        }
        Ok(found)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.bodies.values().all(SavedBody::is_valid)
            && self.impulses.as_ref().is_none_or(Impulses::is_valid)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct BodyData {
    entity: Entity,
    kind: &'static RigidBody,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    integration: Option<&'static mut VelocityIntegrationData>,
    state: &'static mut BodyState,
    is_ground: Has<ground::GroundBody>,
}

fn save_bodies(keys: Keys, bodies: Query<BodyDataReadOnly>) -> BTreeMap<Key, SavedBody> {
    let mut saved = BTreeMap::new();
    for body in bodies.iter().filter(|body| !body.kind.is_static()) {
        let pending = body.integration;
        let state = SavedBody {
            is_dynamic: body.kind.is_dynamic(),
            position: body.position.0.into(),
            rotation: body.rotation.0.into(),
            velocity: body.velocity.0.into(),
            angular_velocity: body.angular_velocity.0.into(),
            pending_acceleration: pending
                .map_or(Vec3::ZERO, |data| data.linear_increment)
                .into(),
            pending_angular_acceleration: pending
                .map_or(Vec3::ZERO, |data| data.angular_increment)
                .into(),
            last_velocity: body.state.last_velocity,
            sleep: body.state.sleep.clone(),
            passenger: body.state.passenger.clone(),
            plane: body.state.plane,
        };
        saved.insert(keys.get(body.entity), state);
    }
    saved
}

/// Returns the number of the game's bodies that were found.
fn restore_bodies(
    InRef(saved): InRef<BTreeMap<Key, SavedBody>>,
    keys: Keys,
    mut bodies: Query<BodyData>,
    mut commands: Commands,
) -> usize {
    let mut found = 0;
    for mut body in &mut bodies {
        let key = keys.get(body.entity);
        let Some(state) = saved.get(&key) else {
            // Ground that had not yet moved was static. It gets a new body in the next tick.
            if body.is_ground && !body.kind.is_static() {
                commands.entity(body.entity).despawn();
            }
            continue;
        };
        found += usize::from(!key.is_generated());
        let kind = if state.is_dynamic {
            RigidBody::Dynamic
        } else {
            RigidBody::Kinematic
        };
        if body.is_ground && body.kind.is_static() {
            commands.entity(body.entity).insert(ground::moving_body());
        } else if *body.kind != kind {
            commands.entity(body.entity).insert(kind);
        }
        body.position.0 = state.position.into();
        body.rotation.0 = Quat::from_array(state.rotation);
        body.velocity.0 = state.velocity.into();
        body.angular_velocity.0 = state.angular_velocity.into();
        body.state.last_velocity = state.last_velocity;
        body.state.sleep = state.sleep.clone();
        body.state.passenger.clone_from(&state.passenger);
        body.state.plane = state.plane;
        if let Some(mut integration) = body.integration {
            integration.linear_increment = state.pending_acceleration.into();
            integration.angular_increment = state.pending_angular_acceleration.into();
        }
    }
    found
}
