//! Decides when dynamic bodies may sleep, by the rules of [`anydown_bodies::SleepTracker`].
//!
//! Avian's fixed speed threshold would put a body to sleep while it falls in weak gravity, and never
//! put one to sleep that rocks on curved ground. Each tick:
//! 1. Before avian's step, [`raise_thresholds`] lets the rocking bodies that are being held sleep.
//! 2. Within it, [`detect_external_forces`] notes which bodies the game is driving.
//! 3. After it, [`restore_thresholds`] undoes step 1, and [`update_sleep`] keeps falling bodies awake
//!    and stops rocking ones.

use anydown_bodies::BodyMotion;
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::dynamics::rigid_body::forces::AccumulatedLocalAcceleration;
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::gravity::{AffectedByField, BodyData, BodyState};
use crate::{GravityWorld, to_anydown};

/// The sleep threshold of a body that is being held, in metres and radians per second.
const RAISED_THRESHOLD: SleepThreshold = SleepThreshold {
    linear: 1.0,
    angular: 10.0,
};

fn allows_sleep(threshold: &SleepThreshold) -> bool {
    threshold.linear > 0.0 && threshold.angular > 0.0
}

/// Lets each body that is being held fall asleep, however much it jitters.
pub(super) fn raise_thresholds(
    mut bodies: Query<(&mut BodyState, &mut SleepThreshold), Without<Sleeping>>,
) {
    for (mut state, mut threshold) in &mut bodies {
        if state.sleep.is_held() && allows_sleep(&threshold) {
            state.original_threshold = Some(std::mem::replace(&mut threshold, RAISED_THRESHOLD));
        }
    }
}

pub(super) fn restore_thresholds(mut bodies: Query<(&mut BodyState, &mut SleepThreshold)>) {
    for (mut state, mut threshold) in &mut bodies {
        if let Some(original) = state.original_threshold.take() {
            *threshold = original;
        }
    }
}

/// Notes which bodies are accelerated by anything but the field. This runs once avian has summed
/// every kind of force.
pub(super) fn detect_external_forces(
    mut bodies: Query<
        (
            &mut BodyState,
            &VelocityIntegrationData,
            &AccumulatedLocalAcceleration,
        ),
        Without<Sleeping>,
    >,
) {
    for (mut state, total, local) in &mut bodies {
        state.has_external_force = total.linear_increment != state.field_acceleration
            || total.angular_increment != Vec3::ZERO
            || local.linear != Vec3::ZERO
            || local.angular != Vec3::ZERO;
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SleepData {
    timer: &'static mut SleepTimer,
    threshold: &'static SleepThreshold,
    is_disabled: Has<SleepingDisabled>,
}

impl SleepDataItem<'_, '_> {
    pub(super) fn is_allowed(&self) -> bool {
        !self.is_disabled && allows_sleep(self.threshold)
    }

    pub(super) fn keep_awake(&mut self) {
        self.timer.0 = 0.0;
    }
}

/// Returns the radius of gyration about the axis with the greatest moment of inertia, in metres.
pub(super) fn gyration_radius(mass: &ComputedMass, inertia: &ComputedAngularInertia) -> f32 {
    (inertia.tensor().diagonal().max_element() * mass.inverse()).sqrt()
}

/// Keeps falling bodies awake, and stops rocking ones. A passenger does that in its own frame.
pub(super) fn update_sleep(
    world: Res<GravityWorld>,
    joints: Res<JointGraph>,
    mut bodies: Query<(BodyData, SleepData), (AffectedByField, Without<Sleeping>)>,
) {
    for (mut body, mut sleep) in &mut bodies {
        if !body.kind.is_dynamic() || body.state.passenger.is_some() {
            continue;
        }
        let has_joint = joints.joints_of(body.entity).next().is_some();
        let after_step = BodyMotion {
            position: to_anydown(body.center_of_mass()),
            velocity: to_anydown(body.velocity.0),
            spin: to_anydown(body.angular_velocity.0),
            gyration_radius: gyration_radius(body.mass, body.inertia),
            is_driven: body.state.has_external_force || !sleep.is_allowed() || has_joint,
        };
        let verdict = body.state.sleep.after_step(&after_step, world.dt as f32);
        if verdict.stops {
            body.velocity.0 = Vec3::ZERO;
            body.angular_velocity.0 = Vec3::ZERO;
        }
        if verdict.stays_awake {
            sleep.keep_awake();
        }
    }
}
