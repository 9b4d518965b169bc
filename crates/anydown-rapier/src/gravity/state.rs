//! What is stored for each body, and how the field is sampled for it.

use std::sync::Arc;

use anydown::field::Sample;
use anydown::glam::Vec3;
use anydown::motion::{PlaneLock, RestFrame};
use anydown::{Gravity, Query};
use anydown_bodies::{
    BodyPlane, Buoyancy, Passenger, Ride, SleepTracker, Velocities, coriolis_acceleration,
    drag_acceleration,
};
use rapier3d::prelude::{IntegrationParameters, RigidBodyHandle};

use super::carry::{ExtraIterations, SavedCcd};

/// Returns the fraction of a step at which gravity is sampled.
///
/// Under a constant force, rapier's substeps move a body as if the whole impulse had been applied
/// at this time. Sampling there makes the integration symplectic, so an orbit keeps its energy.
fn sample_time_fraction(parameters: &IntegrationParameters) -> f32 {
    0.5 - 0.5 / parameters.num_solver_iterations.max(1) as f32
}

/// The field and the timing of one step of rapier.
pub(super) struct Step<'a> {
    field: &'a dyn Gravity,
    /// The scene time at which the step begins, in seconds.
    pub(super) start_time: f64,
    /// The length of the step, in seconds.
    pub(super) dt: f32,
    /// The time into the step at which gravity is sampled, in seconds.
    pub(super) sample_delay: f32,
    /// The number of substeps into which rapier divides the step.
    pub(super) substeps: u32,
}

impl<'a> Step<'a> {
    pub(super) fn new(
        parameters: &IntegrationParameters,
        field: &'a dyn Gravity,
        start_time: f64,
    ) -> Self {
        Self {
            field,
            start_time,
            dt: parameters.dt,
            sample_delay: parameters.dt * sample_time_fraction(parameters),
            substeps: parameters.num_solver_iterations as u32,
        }
    }

    pub(super) fn end_time(&self) -> f64 {
        self.start_time + f64::from(self.dt)
    }
}

/// The acceleration that the field gives a point mass, in metres per second squared.
pub(super) struct FieldAcceleration {
    pub(super) gravity: Vec3,
    pub(super) drag: Vec3,
    pub(super) coriolis: Vec3,
    /// The sample that these come from.
    pub(super) sample: Sample,
}

impl FieldAcceleration {
    pub(super) fn total(&self) -> Vec3 {
        self.gravity + self.drag + self.coriolis
    }
}

/// What a body is, as far as its gravity is concerned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Role {
    #[default]
    Loose,
    /// A part of a ragdoll, whose fixed gravity is its character's weight.
    Limb {
        /// Whether it feels the Coriolis effect of spin gravity.
        feels_spin: bool,
    },
    /// The body of a hover character, whose controller weighs and carries it.
    Hull,
}

/// What a dynamic body gets in one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Push {
    /// The game's own force on the body.
    pub(super) original_force: Vec3,
    pub(super) acceleration: Vec3,
    /// The velocities to start with, after water and a moving frame have acted on them.
    pub(super) velocities: Velocities,
}

/// What is kept for a body from before rapier's step until after it.
#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    pub(super) push: Option<Push>,
    pub(super) ride: Option<Ride>,
    /// Whether the body needs speculative contacts, for the sake of a moving frame.
    pub(super) needs_prediction: bool,
    pub(super) original_ccd: Option<SavedCcd>,
    pub(super) original_iterations: Option<ExtraIterations>,
    /// The game's sleep threshold, if it has been raised.
    pub(super) original_sleep_threshold: Option<f32>,
}

/// The gravity settings and the history of one body.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct BodyState {
    pub(super) channel: Option<String>,
    /// The gravity that replaces the field's, if any.
    pub(super) fixed_gravity: Option<Vec3>,
    pub(super) role: Role,
    /// The lock that the body has been given.
    pub(super) plane_lock: Option<PlaneLock>,
    /// The plane that the lock holds it to.
    pub(super) plane: Option<BodyPlane>,
    /// Whether a joint holds it to that plane.
    pub(super) has_anchor: bool,
    /// The body's history in the moving frame that it is in, if any.
    pub(super) passenger: Option<Passenger>,
    /// The velocity at the start of the last step.
    pub(super) last_velocity: Option<Vec3>,
    /// The volume in m³, if it is not that of the body's colliders.
    pub(super) volume: Option<f32>,
    /// The samples of the body's shape, once it has been near water.
    #[cfg_attr(feature = "snapshot", serde(skip))]
    pub(super) buoyancy: Option<Arc<Buoyancy>>,
    pub(super) sleep: SleepTracker,
    #[cfg_attr(feature = "snapshot", serde(skip))]
    pub(super) pending: Pending,
}

impl BodyState {
    /// Returns the frame that leads at a point of this body, if anything moves there.
    pub(super) fn rest_frame(&self, position: Vec3, step: &Step<'_>) -> Option<RestFrame> {
        let query = Query::new(position, step.start_time).channel(self.channel.as_deref());
        RestFrame::at(step.field, query, f64::from(step.dt))
    }

    /// Returns the body's lock, as it holds at a point of the body.
    pub(super) fn plane_lock_at(&self, position: Vec3, step: &Step<'_>) -> Option<PlaneLock> {
        let query = Query::new(position, step.start_time).channel(self.channel.as_deref());
        Some(self.plane_lock?.at(step.field, query))
    }

    /// Samples the field for a point of this body that begins the step at `position`.
    pub(super) fn sample_field(
        &self,
        position: Vec3,
        velocity: Vec3,
        gravity_scale: f32,
        step: &Step<'_>,
    ) -> FieldAcceleration {
        let from_field = || {
            let point = position + velocity * step.sample_delay;
            let time = step.start_time + f64::from(step.sample_delay);
            let query = Query::new(point, time).channel(self.channel.as_deref());
            step.field.sample(query)
        };
        let sample = match self.fixed_gravity {
            Some(gravity) if self.role == (Role::Limb { feels_spin: true }) => {
                let mut sample = from_field();
                sample.gravity = gravity;
                sample.drag = 0.0;
                sample
            }
            Some(gravity) => gravity.into(),
            None => from_field(),
        };
        let mut gravity = sample.gravity * gravity_scale;
        if !gravity.is_finite() {
            gravity = Vec3::ZERO;
        }
        let drag = drag_acceleration(sample.drag, sample.drag_velocity - velocity, step.dt);
        FieldAcceleration {
            gravity,
            drag,
            coriolis: coriolis_acceleration(&sample, velocity, velocity),
            sample,
        }
    }
}

/// A map from a body's handle to its state.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct BodyStates {
    /// The states, by the index of their handle. The handle tells whether rapier has since reused
    /// that index for another body.
    slots: Vec<Option<(RigidBodyHandle, BodyState)>>,
}

impl BodyStates {
    pub(super) fn contains(&self, body: RigidBodyHandle) -> bool {
        self.get(body).is_some()
    }

    pub(super) fn get(&self, body: RigidBodyHandle) -> Option<&BodyState> {
        let (handle, state) = self.slots.get(slot_index(body))?.as_ref()?;
        (*handle == body).then_some(state)
    }

    /// Returns the state of `body`, which is the default if the body is new.
    pub(super) fn get_or_insert(&mut self, body: RigidBodyHandle) -> &mut BodyState {
        let index = slot_index(body);
        if index >= self.slots.len() {
            self.slots.resize(index + 1, None);
        }
        let slot = &mut self.slots[index];
        if slot.as_ref().is_some_and(|(handle, _)| *handle != body) {
            *slot = None;
        }
        let (_, state) = slot.get_or_insert_with(|| (body, BodyState::default()));
        state
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (RigidBodyHandle, &mut BodyState)> {
        self.slots
            .iter_mut()
            .flatten()
            .map(|(handle, state)| (*handle, state))
    }
}

fn slot_index(body: RigidBodyHandle) -> usize {
    let (index, _generation) = body.into_raw_parts();
    index as usize
}
