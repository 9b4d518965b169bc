//! Steps rapier's bodies in moving frames, by the rules of [`anydown_bodies::Passenger`].
//!
//! Rapier's continuous collision detection sweeps a body against where its targets are at the end of
//! the step, so a crate in a fast cabin would hit the aft wall. In a moving frame it is replaced by
//! speculative contacts, which use the velocity of one body relative to the other.

use anydown::glam::Vec3;
use anydown_bodies::{Ride, RigidState, Treatment, Velocities};
use rapier3d::prelude::{RigidBody, RigidBodySet};

use super::state::BodyState;
use crate::convert::{from_rapier, to_rapier};

/// How far ahead rapier may look for speculative contacts, in metres. It must exceed any step's
/// travel, since rapier clamps each body's velocity to it before it takes their difference.
const PREDICTION_DISTANCE: f32 = 1e6;

/// A body's settings for continuous collision detection, saved during a step in a moving frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct SavedCcd {
    is_enabled: bool,
    prediction: f32,
}

impl SavedCcd {
    /// Gives the body speculative contacts, and returns its own settings.
    pub(super) fn replace(body: &mut RigidBody) -> Self {
        let saved = Self {
            is_enabled: body.is_ccd_enabled(),
            prediction: body.soft_ccd_prediction(),
        };
        body.enable_ccd(false);
        body.set_soft_ccd_prediction(PREDICTION_DISTANCE);
        saved
    }

    pub(super) fn restore(self, body: &mut RigidBody) {
        body.enable_ccd(self.is_enabled);
        body.set_soft_ccd_prediction(self.prediction);
    }
}

/// The solver iterations that a body gets beyond the world's.
///
/// Rapier solves bodies with different numbers one group after another, and moves a kinematic deck
/// with the first. The others would find it a whole step ahead, so with a moving frame all get the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ExtraIterations {
    substeps: usize,
    pgs: usize,
}

impl ExtraIterations {
    /// Returns the most that any body which is awake asks for.
    pub(super) fn most(bodies: &RigidBodySet) -> Self {
        let awake = bodies.iter().filter(|(_, body)| !body.is_sleeping());
        awake.fold(Self::default(), |most, (_, body)| Self {
            substeps: most.substeps.max(body.additional_solver_iterations()),
            pgs: most.pgs.max(body.additional_pgs_iterations()),
        })
    }

    /// Gives the body these iterations, and returns those that it had.
    pub(super) fn replace(self, body: &mut RigidBody) -> Self {
        let old = Self {
            substeps: body.additional_solver_iterations(),
            pgs: body.additional_pgs_iterations(),
        };
        body.set_additional_solver_iterations(self.substeps);
        body.set_additional_pgs_iterations(self.pgs);
        old
    }
}

pub(super) fn rigid_state(body: &RigidBody) -> RigidState {
    RigidState {
        pose: from_rapier(body.position()),
        local_center: body.local_center_of_mass(),
        velocities: Velocities {
            linear: body.linvel(),
            angular: body.angvel(),
        },
    }
}

pub(super) fn set_velocities(body: &mut RigidBody, velocities: Velocities) {
    body.set_linvel(velocities.linear, false);
    body.set_angvel(velocities.angular, false);
}

pub(super) fn set_rigid_state(body: &mut RigidBody, state: &RigidState) {
    body.set_position(to_rapier(&state.pose), false);
    set_velocities(body, state.velocities);
}

/// Gives a body its true state after a ride of `dt` seconds.
pub(super) fn finish_ride(
    state: &mut BodyState,
    body: &mut RigidBody,
    ride: &Ride,
    treatment: &Treatment,
    dt: f32,
) {
    let Some(passenger) = &mut state.passenger else {
        return;
    };
    // Rapier has damped the body toward rest in the world, and not in its frame.
    let lost = |velocity: Vec3, damping: f32| velocity * (damping * dt / (1.0 + damping * dt));
    let mut end = rigid_state(body);
    end.velocities.linear += lost(ride.carried.linear, body.linear_damping());
    end.velocities.angular += lost(ride.carried.angular, body.angular_damping());
    set_rigid_state(body, &passenger.after_step(ride, &end, treatment));
    body.wake_up(true);
}
