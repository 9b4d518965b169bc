//! Gravity for rapier's bodies, as a force that is added before each step and taken away after it.

mod soft;

use anydown::glam::Vec3;
use anydown::{Gravity, Query};
use anydown_bodies::{AfterStep, Rest, drag_acceleration};
use rapier3d::prelude::{
    ImpulseJointSet, IntegrationParameters, MultibodyJointSet, PhysicsWorld, RigidBody,
    RigidBodyHandle, RigidBodySet, SoftBodySet,
};

/// The sleep threshold of a body that is being held, in metres a second.
const LIFTED_THRESHOLD: f32 = 1.0;

#[derive(Clone, Debug, Default)]
struct Entry {
    handle: Option<RigidBodyHandle>,
    channel: Option<String>,
    fixed: Option<Vec3>,
    rest: Rest,
    /// During a step in which the body is awake: the game's own force on it.
    own_force: Option<Vec3>,
    /// During a step in which its sleep threshold is lifted: the game's own threshold.
    own_threshold: Option<f32>,
}

/// One step of rapier, in a field.
struct Step<'a> {
    field: &'a dyn Gravity,
    /// Seconds of scene time at which it begins.
    time: f64,
    /// Its length in seconds.
    dt: f32,
    /// Seconds into it at which gravity is felt.
    lead: f32,
}

impl<'a> Step<'a> {
    fn new(parameters: &IntegrationParameters, field: &'a dyn Gravity, time: f64) -> Self {
        Self {
            field,
            time,
            dt: parameters.dt,
            lead: parameters.dt * lead(parameters),
        }
    }
}

/// What the field does to a point mass, in metres a second squared.
struct Pull {
    gravity: Vec3,
    drag: Vec3,
}

impl Entry {
    fn pull(&self, position: Vec3, velocity: Vec3, gravity_scale: f32, step: &Step<'_>) -> Pull {
        let query = Query::new(
            position + velocity * step.lead,
            step.time + f64::from(step.lead),
        );
        let sample = match self.fixed {
            Some(gravity) => gravity.into(),
            None => step.field.sample(query.channel(self.channel.as_deref())),
        };
        let gravity = sample.gravity * gravity_scale;
        Pull {
            gravity: if gravity.is_finite() {
                gravity
            } else {
                Vec3::ZERO
            },
            drag: drag_acceleration(sample.drag, sample.drag_velocity - velocity, step.dt),
        }
    }
}

/// The sets of a pipeline of your own that gravity needs, for [`BodyGravity::step_sets_with`].
pub struct PipelineSets<'a> {
    /// The rigid bodies.
    pub bodies: &'a mut RigidBodySet,
    /// The soft bodies.
    pub soft_bodies: &'a mut SoftBodySet,
    /// The impulse joints. A body with a joint is never taken to be rocking.
    pub impulse_joints: &'a mut ImpulseJointSet,
    /// The multibody joints, of which the same is true.
    pub multibody_joints: &'a mut MultibodyJointSet,
}

fn has_joint(
    body: RigidBodyHandle,
    impulse_joints: &ImpulseJointSet,
    multibody_joints: &MultibodyJointSet,
) -> bool {
    impulse_joints.attached_joints(body).next().is_some()
        || multibody_joints.rigid_body_link(body).is_some()
}

fn gyration_radius(body: &RigidBody) -> f32 {
    let own = &body.mass_properties().local_mprops;
    (own.principal_inertia().max_element() * own.inv_mass).sqrt()
}

fn may_sleep(body: &RigidBody) -> bool {
    body.activation().normalized_linear_threshold >= 0.0
        && body.activation().angular_threshold >= 0.0
}

/// How a soft body gets its gravity.
#[derive(Clone, Copy, PartialEq)]
enum SoftGravity {
    OnEachParticle,
    /// Rapier spreads a force on a soft body's root body over its particles.
    OnRootBody,
}

/// Gives rapier's rigid and soft bodies the gravity of a field.
///
/// Each body's `gravity_scale` multiplies what it feels. Bodies sleep at rest, wake when their
/// gravity changes, and never fall asleep in mid-air. Forces of your own are left as they are.
///
/// ```
/// use anydown::{Field, Shape, Source};
/// use anydown_rapier::BodyGravity;
/// use anydown_rapier::rapier3d::prelude::*;
///
/// let mut field = Field::default();
/// field.add(Source::new("home", Shape::sphere(10.0)).strength(10.0))?;
/// let (mut world, mut gravity) = (PhysicsWorld::new(), BodyGravity::default());
/// let at = Vector::new(100.0, 0.0, 0.0);
/// let (ball, _) = world.insert(RigidBodyBuilder::dynamic().translation(at), ColliderBuilder::ball(0.5));
/// for tick in 0..60 {
///     gravity.step(&mut world, &field, f64::from(tick) / 60.0);
/// }
/// assert!((world.bodies[ball].linvel().x + 10.0).abs() < 1e-3);
/// # Ok::<(), anydown::Invalid>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BodyGravity {
    /// By the index of a body's handle.
    entries: Vec<Entry>,
}

impl BodyGravity {
    /// Makes `body` ask for gravity on `channel`. For a soft body, give its `root_body`.
    pub fn set_channel(&mut self, body: RigidBodyHandle, channel: Option<&str>) {
        self.entry(body).channel = channel.map(str::to_owned);
    }

    /// Gives `body` this gravity instead of the field's, or with none, hands it back to the field.
    pub fn set_fixed(&mut self, body: RigidBodyHandle, gravity: Option<Vec3>) {
        self.entry(body).fixed = gravity;
    }

    /// Steps `world` from `time` seconds of scene time, with `field` in place of its own gravity.
    pub fn step(&mut self, world: &mut PhysicsWorld, field: &dyn Gravity, time: f64) {
        let step = Step::new(&world.integration_parameters, field, time);
        let own_gravity = std::mem::take(&mut world.gravity);
        self.apply(&mut world.bodies, SoftGravity::OnEachParticle, &step);
        let loaded = self.apply_to_soft_bodies(&mut world.soft_bodies, &step);
        world.step();
        let is_jointed = |body| has_joint(body, &world.impulse_joints, &world.multibody_joints);
        self.withdraw(&mut world.bodies, is_jointed, step.dt);
        self.withdraw_from_soft_bodies(loaded, &mut world.soft_bodies, &mut world.bodies, step.dt);
        world.gravity = own_gravity;
    }

    /// Does what [`Self::step`] does for a pipeline of your own: `run` must step `sets` once, with no gravity.
    pub fn step_sets_with(
        &mut self,
        mut sets: PipelineSets<'_>,
        parameters: &IntegrationParameters,
        field: &dyn Gravity,
        time: f64,
        run: impl FnOnce(&mut PipelineSets<'_>),
    ) {
        let step = Step::new(parameters, field, time);
        self.apply(sets.bodies, SoftGravity::OnEachParticle, &step);
        let loaded = self.apply_to_soft_bodies(sets.soft_bodies, &step);
        run(&mut sets);
        let is_jointed = |body| has_joint(body, sets.impulse_joints, sets.multibody_joints);
        self.withdraw(sets.bodies, is_jointed, step.dt);
        self.withdraw_from_soft_bodies(loaded, sets.soft_bodies, sets.bodies, step.dt);
    }

    /// The short form of [`Self::step_sets_with`], which sees only `bodies`: `run` must step them once, with no gravity.
    /// A soft body feels the field as a whole, at its centre of mass.
    pub fn step_with(
        &mut self,
        bodies: &mut RigidBodySet,
        parameters: &IntegrationParameters,
        field: &dyn Gravity,
        time: f64,
        run: impl FnOnce(&mut RigidBodySet),
    ) {
        let step = Step::new(parameters, field, time);
        self.apply(bodies, SoftGravity::OnRootBody, &step);
        run(bodies);
        self.withdraw(bodies, |_| false, step.dt);
    }

    fn known_entry(&self, body: RigidBodyHandle) -> Option<&Entry> {
        self.entries
            .get(body.into_raw_parts().0 as usize)
            .filter(|entry| entry.handle == Some(body))
    }

    fn entry(&mut self, body: RigidBodyHandle) -> &mut Entry {
        let index = body.into_raw_parts().0 as usize;
        if index >= self.entries.len() {
            self.entries.resize(index + 1, Entry::default());
        }
        let entry = &mut self.entries[index];
        if entry.handle != Some(body) {
            *entry = Entry {
                handle: Some(body),
                ..Entry::default()
            };
        }
        entry
    }

    fn apply(&mut self, bodies: &mut RigidBodySet, soft_gravity: SoftGravity, step: &Step<'_>) {
        // Borrowing a body mutably makes rapier look at it again, so sleepers are only read.
        let mut accelerations = Vec::new();
        for (handle, body) in bodies
            .iter()
            .filter(|(_, body)| body.is_dynamic() && body.is_enabled())
        {
            let gravity_scale = match body.soft_cluster() {
                None => body.gravity_scale(),
                Some(0) if soft_gravity == SoftGravity::OnRootBody => 1.0,
                Some(_) => continue,
            };
            let entry = self.entry(handle);
            let pull = entry.pull(body.center_of_mass(), body.linvel(), gravity_scale, step);
            if body.is_sleeping() && !entry.rest.is_changed_by(pull.gravity) {
                continue;
            }
            entry
                .rest
                .before_step(pull.gravity, body.linvel(), body.angvel());
            entry.own_force = Some(body.user_force());
            accelerations.push((handle, pull.gravity + pull.drag));
        }
        for (handle, acceleration) in accelerations {
            let body = &mut bodies[handle];
            body.add_force(acceleration * body.mass(), false);
            if body.is_sleeping() {
                body.wake_up(true);
            }
            let entry = self.entry(handle);
            if entry.rest.is_held() && may_sleep(body) {
                let threshold = &mut body.activation_mut().normalized_linear_threshold;
                entry.own_threshold = Some(std::mem::replace(threshold, LIFTED_THRESHOLD));
            }
        }
    }

    fn withdraw(
        &mut self,
        bodies: &mut RigidBodySet,
        is_jointed: impl Fn(RigidBodyHandle) -> bool,
        dt: f32,
    ) {
        for entry in &mut self.entries {
            let Some((own_force, handle)) = entry.own_force.take().zip(entry.handle) else {
                continue;
            };
            let Some(body) = bodies.get_mut(handle) else {
                continue;
            };
            body.reset_forces(false);
            body.add_force(own_force, false);
            if let Some(threshold) = entry.own_threshold.take() {
                body.activation_mut().normalized_linear_threshold = threshold;
            }
            if body.is_sleeping() {
                continue;
            }
            let is_driven = own_force != Vec3::ZERO
                || body.user_torque() != Vec3::ZERO
                || body.is_soft_frame()
                || !may_sleep(body)
                || is_jointed(handle);
            let state = AfterStep {
                position: body.center_of_mass(),
                velocity: body.linvel(),
                spin: body.angvel(),
                gyration_radius: gyration_radius(body),
                is_driven,
            };
            let verdict = entry.rest.after_step(&state, dt);
            if verdict.stops {
                body.set_linvel(Vec3::ZERO, false);
                body.set_angvel(Vec3::ZERO, false);
            }
            if verdict.stays_awake {
                body.wake_up(true);
            }
        }
    }
}

/// The part of a step after which gravity should be felt. Rapier's substeps move a body as if all
/// of a steady force had struck it then, so feeling it there makes the step symplectic, and an
/// orbit neither gains energy nor loses it.
pub(crate) fn lead(parameters: &IntegrationParameters) -> f32 {
    0.5 - 0.5 / parameters.num_solver_iterations.max(1) as f32
}
