//! Applies the field's gravity, its drag and Coriolis force, and buoyancy to avian's dynamic bodies.

use anydown::Query as FieldQuery;
use anydown_bodies::{Buoyancy, SleepTracker, coriolis_acceleration, drag_acceleration};
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::hover::Hull;
use super::water::Floats;
use crate::{GravityWorld, ToBevy, to_anydown};

/// The channel on which a dynamic body samples gravity.
#[derive(Component, Clone, Debug)]
pub struct GravityChannel(pub String);

/// Replaces the field's pull on a dynamic body, in m/s². The body still feels drag and water.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct FixedGravity(pub Vec3);

/// What the plugin tracks for each rigid body, to apply gravity and to decide when it may sleep.
#[derive(Component, Default)]
pub(super) struct BodyState {
    pub(super) sleep: SleepTracker,
    /// The body's volume, once it has been near water.
    pub(super) buoyancy: Option<Buoyancy>,
    /// The velocity at the start of the last step, if the body was in a spinning frame.
    pub(super) last_velocity: Option<anydown::glam::Vec3>,
    /// The acceleration from the field and from water in this step, in m/s².
    pub(super) field_acceleration: Vec3,
    /// Whether the game also applied a force or a torque in this step.
    pub(super) has_external_force: bool,
    /// The game's own sleep threshold, saved during a step in which it is raised.
    pub(super) original_threshold: Option<SleepThreshold>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct BodyData {
    pub(super) entity: Entity,
    pub(super) kind: &'static RigidBody,
    pub(super) position: &'static Position,
    pub(super) rotation: &'static Rotation,
    local_center: &'static ComputedCenterOfMass,
    pub(super) mass: &'static ComputedMass,
    pub(super) inertia: &'static ComputedAngularInertia,
    pub(super) velocity: &'static mut LinearVelocity,
    pub(super) angular_velocity: &'static mut AngularVelocity,
    pub(super) state: &'static mut BodyState,
}

impl BodyDataItem<'_, '_> {
    /// Returns the body's centre of mass in world space.
    pub(super) fn center_of_mass(&self) -> Vec3 {
        self.position.0 + self.rotation.0 * self.local_center.0
    }
}

/// Excludes disabled bodies, and hover bodies, whose controller applies their gravity.
pub(super) type AffectedByField = (Without<Hull>, Without<RigidBodyDisabled>);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct GravityData {
    integration: &'static mut VelocityIntegrationData,
    scale: Option<&'static GravityScale>,
    fixed: Option<&'static FixedGravity>,
    channel: Option<&'static GravityChannel>,
    is_sleeping: Has<Sleeping>,
}

/// Returns the fraction of a step at which a constant force effectively acts.
///
/// Avian's substeps move a body as if the force's whole impulse had struck it at that moment, so
/// sampling gravity there conserves an orbit's energy.
fn force_midpoint(substeps: &SubstepCount) -> f32 {
    0.5 - 0.5 / substeps.0.max(1) as f32
}

/// Adds the field's acceleration to each dynamic body, and wakes those whose gravity has changed.
///
/// This runs before avian's step. Avian clears the acceleration only when it steps, so this must not
/// run while physics is paused.
pub(super) fn apply_gravity(
    world: Res<GravityWorld>,
    substeps: Res<SubstepCount>,
    mut bodies: Query<(BodyData, GravityData), AffectedByField>,
    floats: Floats,
    mut commands: Commands,
) {
    let dt = world.dt as f32;
    let lookahead = dt * force_midpoint(&substeps);
    for (mut body, mut data) in &mut bodies {
        if !body.kind.is_dynamic() {
            continue;
        }
        let point = body.center_of_mass() + body.velocity.0 * lookahead;
        let query = FieldQuery::new(point, world.time() + f64::from(lookahead))
            .channel(data.channel.map(|channel| channel.0.as_str()));
        let sample = world.level().field.sample(query);
        let pull = data
            .fixed
            .map_or(sample.gravity, |fixed| to_anydown(fixed.0));
        let mut gravity = pull * data.scale.map_or(1.0, |scale| scale.0);
        if !gravity.is_finite() {
            gravity = anydown::glam::Vec3::ZERO;
        }
        let water = floats.acceleration(&mut body, gravity);
        if let Some(water) = water {
            gravity += water.lift;
        }
        if data.is_sleeping {
            if !body.state.sleep.has_gravity_changed(gravity) {
                continue;
            }
            commands.queue_silenced(WakeBody(body.entity));
        }
        let velocity = to_anydown(body.velocity.0);
        let angular_velocity = to_anydown(body.angular_velocity.0);
        body.state
            .sleep
            .before_step(gravity, velocity, angular_velocity);
        let drag = drag_acceleration(sample.drag, sample.drag_velocity - velocity, dt);
        let last_velocity = body.state.last_velocity.unwrap_or(velocity);
        body.state.last_velocity = (sample.spin != anydown::glam::Vec3::ZERO).then_some(velocity);
        let coriolis = coriolis_acceleration(&sample, velocity, last_velocity);
        let mut acceleration = (gravity + drag + coriolis).to_bevy();
        if let Some(water) = water {
            acceleration += water.drag.to_bevy();
            body.angular_velocity.0 += water.angular.to_bevy() * dt;
        }
        body.state.field_acceleration = acceleration;
        data.integration.apply_linear_acceleration(acceleration);
    }
}
