//! Gravity for rigid bodies, which is sampled at the centre of mass.

use anydown::glam::Vec3;
use anydown_bodies::{BodyMotion, SleepTracker, coriolis_acceleration};
use rapier3d::prelude::{RigidBody, RigidBodyHandle, RigidBodySet};

use super::state::{BodyStates, Step};
use super::water::Water;

/// The sleep threshold of a body that is being held still, in metres per second.
const RAISED_SLEEP_THRESHOLD: f32 = 1.0;
/// The index of the cluster that is a soft body's root body.
const ROOT_CLUSTER: u32 = 0;

/// How soft bodies get their gravity.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SoftBodyGravity {
    /// Each particle gets its own force, so the soft body's rigid bodies get none.
    PerParticle,
    /// The root body gets one force, which rapier spreads over the particles.
    OnRootBody,
}

/// What one body gets in one step.
struct Push {
    body: RigidBodyHandle,
    acceleration: Vec3,
    /// The angular velocity after the water has acted on it, if the body is wet.
    spin: Option<Vec3>,
}

/// Adds the field's force to each dynamic body that is awake or whose gravity has changed.
pub(super) fn before_step(
    states: &mut BodyStates,
    bodies: &mut RigidBodySet,
    water: Option<Water<'_>>,
    soft_body_gravity: SoftBodyGravity,
    step: &Step<'_>,
) {
    // Rapier treats a mutably borrowed body as modified, so the first pass only reads the bodies.
    let mut pushes = Vec::new();
    for (handle, body) in bodies.iter() {
        if !body.is_dynamic() || !body.is_enabled() {
            continue;
        }
        let gravity_scale = match body.soft_cluster() {
            None => body.gravity_scale(),
            Some(ROOT_CLUSTER) if soft_body_gravity == SoftBodyGravity::OnRootBody => 1.0,
            Some(_) => continue,
        };
        let state = states.get_or_insert(handle);
        let mut acceleration =
            state.sample_field(body.center_of_mass(), body.linvel(), gravity_scale, step);
        acceleration.coriolis = coriolis_acceleration(
            &acceleration.sample,
            body.linvel(),
            state
                .last_velocity
                .replace(body.linvel())
                .unwrap_or(body.linvel()),
        );
        let mut spin = None;
        if let Some(water) = water
            && let Some(wet) = water.acceleration(state, body, acceleration.gravity, step)
        {
            acceleration.gravity += wet.lift;
            acceleration.drag += wet.drag;
            spin = Some(body.angvel() + wet.angular * step.dt);
        }
        if body.is_sleeping() && !state.sleep.has_gravity_changed(acceleration.gravity) {
            continue;
        }
        let start_spin = spin.unwrap_or(body.angvel());
        state
            .sleep
            .before_step(acceleration.gravity, body.linvel(), start_spin);
        state.original_force = Some(body.user_force());
        pushes.push(Push {
            body: handle,
            acceleration: acceleration.total(),
            spin,
        });
    }
    for push in pushes {
        let body = &mut bodies[push.body];
        if let Some(spin) = push.spin {
            body.set_angvel(spin, false);
        }
        body.add_force(push.acceleration * body.mass(), false);
        if body.is_sleeping() {
            body.wake_up(true);
        }
        let state = states.get_or_insert(push.body);
        if state.sleep.is_held() && may_sleep(body) {
            let activation = body.activation_mut();
            state.original_sleep_threshold = Some(activation.normalized_linear_threshold);
            activation.normalized_linear_threshold = RAISED_SLEEP_THRESHOLD;
        }
    }
}

/// Restores what [`before_step`] changed, keeps falling bodies awake, and stops rocking ones.
pub(super) fn after_step(
    states: &mut BodyStates,
    bodies: &mut RigidBodySet,
    is_jointed: impl Fn(RigidBodyHandle) -> bool,
    dt: f32,
) {
    for (handle, state) in states.iter_mut() {
        let Some(original_force) = state.original_force.take() else {
            continue;
        };
        let Some(body) = bodies.get_mut(handle) else {
            continue;
        };
        body.reset_forces(false);
        body.add_force(original_force, false);
        if let Some(threshold) = state.original_sleep_threshold.take() {
            body.activation_mut().normalized_linear_threshold = threshold;
        }
        if body.is_sleeping() {
            continue;
        }
        let is_driven = original_force != Vec3::ZERO
            || body.user_torque() != Vec3::ZERO
            || body.is_soft_frame()
            || !may_sleep(body)
            || is_jointed(handle);
        update_sleep(&mut state.sleep, body, is_driven, dt);
    }
}

fn update_sleep(sleep: &mut SleepTracker, body: &mut RigidBody, is_driven: bool, dt: f32) {
    let after_step = BodyMotion {
        position: body.center_of_mass(),
        velocity: body.linvel(),
        spin: body.angvel(),
        gyration_radius: gyration_radius(body),
        is_driven,
    };
    let verdict = sleep.after_step(&after_step, dt);
    if verdict.stops {
        body.set_linvel(Vec3::ZERO, false);
        body.set_angvel(Vec3::ZERO, false);
    }
    if verdict.stays_awake {
        body.wake_up(true);
    }
}

fn gyration_radius(body: &RigidBody) -> f32 {
    let mass_properties = &body.mass_properties().local_mprops;
    (mass_properties.principal_inertia().max_element() * mass_properties.inv_mass).sqrt()
}

/// Returns whether a body is allowed to sleep. Rapier disables sleep with a negative threshold.
fn may_sleep(body: &RigidBody) -> bool {
    let activation = body.activation();
    activation.normalized_linear_threshold >= 0.0 && activation.angular_threshold >= 0.0
}
