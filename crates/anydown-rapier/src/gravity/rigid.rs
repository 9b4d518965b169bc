//! Gravity for rigid bodies, which is sampled at the centre of mass.

use anydown::glam::Vec3;
use anydown_bodies::{
    BodyMotion, BodyPlane, FrameStep, Setting, SleepTracker, Treatment, coriolis_acceleration,
};
use rapier3d::prelude::{RigidBody, RigidBodyHandle, RigidBodySet};

use super::carry::{
    ExtraIterations, SavedCcd, finish_ride, rigid_state, set_rigid_state, set_velocities,
};
use super::state::{BodyState, BodyStates, Push, Role, Step};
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

/// What the rigid bodies are among, besides the field.
#[derive(Clone, Copy)]
pub(super) struct Company<'a> {
    pub(super) water: Option<Water<'a>>,
    pub(super) soft_body_gravity: SoftBodyGravity,
    /// Tells whether a body is a link of a multibody, whose state cannot be set.
    pub(super) is_link: &'a dyn Fn(RigidBodyHandle) -> bool,
}

/// Adds the field's force to each dynamic body that is awake or whose gravity has changed.
///
/// Returns the speed of the fastest frame that holds a body, in m/s.
pub(super) fn before_step(
    states: &mut BodyStates,
    bodies: &mut RigidBodySet,
    company: &Company<'_>,
    step: &Step<'_>,
) -> f32 {
    // Rapier treats a mutably borrowed body as modified, so the first pass only reads the bodies.
    let mut frame_speed: Option<f32> = None;
    for (handle, body) in bodies.iter() {
        if !body.is_dynamic() || !body.is_enabled() {
            continue;
        }
        let gravity_scale = match body.soft_cluster() {
            None => body.gravity_scale(),
            Some(ROOT_CLUSTER) if company.soft_body_gravity == SoftBodyGravity::OnRootBody => 1.0,
            Some(_) => continue,
        };
        let state = states.get_or_insert(handle);
        let can_be_set = !body.is_soft_frame() && !(company.is_link)(handle);
        let plan = Plan {
            body,
            gravity_scale,
            can_be_set,
            water: company.water,
            step,
        };
        if let Some(speed) = plan.record(state) {
            frame_speed = Some(frame_speed.map_or(speed, |fastest| fastest.max(speed)));
        }
    }
    // Speculative contacts are relative only if both bodies ask for them.
    if frame_speed.is_some() {
        for (handle, body) in bodies.iter() {
            if body.is_kinematic() && !body.is_sleeping() {
                states.get_or_insert(handle).pending.needs_prediction = true;
            }
        }
    }
    let iterations = frame_speed.map(|_| ExtraIterations::most(bodies));
    for (handle, state) in states.iter_mut() {
        if state.pending.push.is_some() || state.pending.needs_prediction {
            let body = &mut bodies[handle];
            state.pending.original_iterations = iterations.map(|most| most.replace(body));
            apply(state, body);
        }
    }
    frame_speed.unwrap_or(0.0)
}

/// Works out what one body gets in one step.
struct Plan<'a> {
    body: &'a RigidBody,
    gravity_scale: f32,
    /// Whether the body's pose and velocity can be set. If not, a frame carries it by a force.
    can_be_set: bool,
    water: Option<Water<'a>>,
    step: &'a Step<'a>,
}

impl Plan<'_> {
    /// Records the plan in `state`. Returns the speed of the body's frame, if it is in a moving one.
    fn record(&self, state: &mut BodyState) -> Option<f32> {
        let Self { body, step, .. } = *self;
        let mut start = rigid_state(body);
        let velocity = body.linvel();
        let lock = state.plane_lock_at(body.center_of_mass(), step);
        let plane = BodyPlane::keep_or_take(state.plane, lock, &start);
        state.has_anchor &= plane == state.plane;
        state.plane = plane;
        let frame = state.rest_frame(body.center_of_mass(), step);
        let rides = self.can_be_set && state.role != Role::Hull;
        let setting = Setting {
            frame: frame.as_ref().filter(|_| rides),
            plane_lock: lock,
            velocity,
            dt: step.dt,
        };
        let mut acceleration =
            state.sample_field(body.center_of_mass(), velocity, self.gravity_scale, step);
        acceleration.gravity = match state.role {
            Role::Limb { .. } => setting.with_handover(acceleration.gravity),
            _ => setting.gravity(acceleration.gravity, step.sample_delay),
        };
        let last_velocity = state.last_velocity.replace(velocity).unwrap_or(velocity);
        acceleration.coriolis =
            coriolis_acceleration(&acceleration.sample, velocity, last_velocity);
        if !self.can_be_set
            && let Some(frame) = &frame
        {
            acceleration.gravity += frame.carry().acceleration(velocity);
        }
        if let Some(water) = self.water
            && let Some(wet) = water.acceleration(state, body, acceleration.gravity, step)
        {
            acceleration.gravity += wet.lift;
            acceleration.drag += wet.drag;
            start.velocities.angular += wet.angular * step.dt;
        }

        if let Some(frame) = setting.frame {
            let frame = FrameStep::of(frame, step.start_time, step.end_time());
            let passenger = state.passenger.get_or_insert_default();
            let ride = passenger.before_step(frame, &start, acceleration.gravity);
            start.velocities = ride.start_velocities();
            state.pending.ride = Some(ride);
        } else {
            state.passenger = None;
            if body.is_sleeping() && !state.sleep.has_gravity_changed(acceleration.gravity) {
                return None;
            }
            (state.sleep).before_step(acceleration.gravity, velocity, start.velocities.angular);
        }
        state.pending.needs_prediction = frame.is_some();
        state.pending.push = Some(Push {
            original_force: body.user_force(),
            acceleration: acceleration.total(),
            velocities: start.velocities,
        });
        frame.map(|frame| frame.carry().velocity.length())
    }
}

fn apply(state: &mut BodyState, body: &mut RigidBody) {
    let pending = &mut state.pending;
    if pending.needs_prediction {
        pending.original_ccd = Some(SavedCcd::replace(body));
    }
    let Some(push) = pending.push else {
        return;
    };
    set_velocities(body, push.velocities);
    body.add_force(push.acceleration * body.mass(), false);
    if body.is_sleeping() {
        body.wake_up(true);
    }
    if pending.ride.is_none() && state.sleep.is_held() && may_sleep(body) {
        let activation = body.activation_mut();
        pending.original_sleep_threshold = Some(activation.normalized_linear_threshold);
        activation.normalized_linear_threshold = RAISED_SLEEP_THRESHOLD;
    }
}

/// Restores what [`before_step`] changed, keeps falling bodies awake, and stops rocking ones.
pub(super) fn after_step(
    states: &mut BodyStates,
    bodies: &mut RigidBodySet,
    is_jointed: impl Fn(RigidBodyHandle) -> bool,
    step: &Step<'_>,
) {
    for (handle, state) in states.iter_mut() {
        if state.pending.push.is_none() && !state.pending.needs_prediction {
            continue;
        }
        let pending = std::mem::take(&mut state.pending);
        let Some(body) = bodies.get_mut(handle) else {
            continue;
        };
        let substeps = step.substeps + body.additional_solver_iterations() as u32;
        if let Some(iterations) = pending.original_iterations {
            iterations.replace(body);
        }
        if let Some(ccd) = pending.original_ccd {
            ccd.restore(body);
        }
        let Some(Push { original_force, .. }) = pending.push else {
            continue;
        };
        body.reset_forces(false);
        body.add_force(original_force, false);
        if let Some(threshold) = pending.original_sleep_threshold {
            body.activation_mut().normalized_linear_threshold = threshold;
        }
        if body.is_sleeping() && pending.ride.is_none() {
            continue;
        }
        let treatment = Treatment {
            substeps,
            gyration_radius: gyration_radius(body),
            may_sleep: original_force == Vec3::ZERO
                && body.user_torque() == Vec3::ZERO
                && !body.is_soft_frame()
                && may_sleep(body),
            is_jointed: is_jointed(handle),
        };
        if let Some(ride) = &pending.ride {
            finish_ride(state, body, ride, &treatment, step.dt);
        } else {
            update_sleep(&mut state.sleep, body, &treatment, step.dt);
        }
        if let Some(plane) = &mut state.plane
            && let Some(corrected) = plane.after_step(&rigid_state(body), pending.ride.as_ref())
        {
            set_rigid_state(body, &corrected);
        }
    }
}

fn update_sleep(sleep: &mut SleepTracker, body: &mut RigidBody, treatment: &Treatment, dt: f32) {
    let after_step = BodyMotion {
        position: body.center_of_mass(),
        velocity: body.linvel(),
        spin: body.angvel(),
        gyration_radius: treatment.gyration_radius,
        is_driven: treatment.is_driven(),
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
