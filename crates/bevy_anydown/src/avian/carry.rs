//! Takes avian's bodies through moving frames, by the rules of [`anydown_bodies::Passenger`].
//!
//! [`apply_gravity`](super::gravity::apply_gravity) begins each ride. It ends within avian's step,
//! just after the solver, so that avian takes the body's true state for its own result.

use anydown_bodies::{RigidState, Treatment};
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::gravity::{AffectedByField, BodyState, rigid_state};
use super::sleep::{SleepData, gyration_radius};
use crate::ToBevy;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SteppedBody {
    entity: Entity,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    local_center: &'static ComputedCenterOfMass,
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    state: &'static mut BodyState,
}

impl SteppedBodyItem<'_, '_> {
    fn set(&mut self, state: &RigidState) {
        self.position.0 = state.pose.position.to_bevy();
        self.rotation.0 = state.pose.rotation.to_bevy();
        self.velocity.0 = state.velocities.linear.to_bevy();
        self.angular_velocity.0 = state.velocities.angular.to_bevy();
    }
}

/// Gives each passenger its true state, and puts back each body that has drifted from its plane.
pub(super) fn finish_rides(
    substeps: Res<SubstepCount>,
    joints: Res<JointGraph>,
    mut bodies: Query<(SteppedBody, SleepData), (AffectedByField, Without<Sleeping>)>,
) {
    for (mut body, mut sleep) in &mut bodies {
        if body.state.ride.is_none() && body.state.plane.is_none() {
            continue;
        }
        let mut end = rigid_state(
            &body.position,
            &body.rotation,
            body.local_center,
            &body.velocity,
            &body.angular_velocity,
        );
        let treatment = Treatment {
            substeps: substeps.0,
            gyration_radius: gyration_radius(body.mass, body.inertia),
            may_sleep: sleep.is_allowed() && !body.state.has_external_force,
            is_jointed: joints.joints_of(body.entity).next().is_some(),
        };
        let ride = body.state.ride.take();
        if let Some((ride, passenger)) = ride.as_ref().zip(body.state.passenger.as_mut()) {
            end = passenger.after_step(ride, &end, &treatment);
            body.set(&end);
            sleep.keep_awake();
        }
        let plane = body.state.plane.as_mut();
        if let Some(corrected) = plane.and_then(|plane| plane.after_step(&end, ride.as_ref())) {
            body.set(&corrected);
        }
    }
}
