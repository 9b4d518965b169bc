use anydown::glam::Vec3;
use anydown::{Gravity, Query};
use rapier3d::prelude::{IntegrationParameters, Pose, RigidBody, RigidBodyHandle, RigidBodySet};

/// A sleeping body wakes when its gravity has changed by this part of what it was.
const WAKING_CHANGE: f32 = 0.02;
/// A body may sleep if it is slower than its gravity would make it in this many seconds.
const REST_TIME: f32 = 0.02;
/// A body that stays within these metres and radians of one pose is going nowhere.
const ROCKING: (f32, f32) = (0.06, 0.12);
/// It is stopped after the time that it would take to fall this many metres.
const LINGERING_FALL: f32 = 4.0;
/// Seconds for which it is then held still, which is long enough for rapier to put it to sleep.
const HOLD: f32 = 1.0;
/// With no gravity, a body that is slower than this many metres a second may sleep.
const ADRIFT: f32 = 1e-3;

#[derive(Clone, Debug, Default)]
struct Entry {
    handle: Option<RigidBodyHandle>,
    channel: Option<String>,
    fixed: Option<Vec3>,
    /// Its gravity when it was last awake.
    felt: Vec3,
    /// A pose that it has stayed close to, and for how many seconds.
    lingering: Option<(Pose, f32)>,
    /// Its velocity after the last step. A push since then has changed it.
    left_at: Vec3,
    /// During a step: its own force and its velocity beforehand.
    before: Option<(Vec3, Vec3)>,
}

impl Entry {
    /// A flat face on round ground has one point of contact, which rapier moves a step late, so a
    /// crate on a planet would rock for ever. A body that has gone nowhere for a while is stopped.
    fn still_rocking(&mut self, body: &mut RigidBody, is_falling: bool, dt: f32) {
        let now = *body.position();
        let is_near = |(pose, _): &(Pose, f32)| {
            pose.translation.distance(now.translation) < ROCKING.0
                && pose.rotation.angle_between(now.rotation) < ROCKING.1
        };
        let (pose, seconds) = self.lingering.filter(is_near).unwrap_or((now, 0.0));
        self.lingering = Some((pose, seconds + dt));
        let overdue = seconds - (2.0 * LINGERING_FALL / self.felt.length()).sqrt();
        if overdue > HOLD {
            self.lingering = None;
        } else if overdue > 0.0 && !is_falling {
            body.set_linvel(Vec3::ZERO, false);
            body.set_angvel(Vec3::ZERO, false);
        }
    }
}

/// Gives rapier's dynamic bodies the gravity of a field.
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
    /// Makes `body` ask for gravity on `channel`.
    pub fn set_channel(&mut self, body: RigidBodyHandle, channel: Option<&str>) {
        self.entry(body).channel = channel.map(str::to_owned);
    }

    /// Gives `body` this gravity instead of the field's, or with none, hands it back to the field.
    pub fn set_fixed(&mut self, body: RigidBodyHandle, gravity: Option<Vec3>) {
        self.entry(body).fixed = gravity;
    }

    /// Steps `world` from `time` seconds of scene time, with `field` in place of its own gravity.
    pub fn step(&mut self, world: &mut rapier3d::prelude::PhysicsWorld, field: &dyn Gravity, time: f64) {
        let (own, parameters) = (std::mem::take(&mut world.gravity), world.integration_parameters);
        self.apply(&mut world.bodies, &parameters, field, time);
        world.step();
        self.withdraw(&mut world.bodies, &parameters);
        world.gravity = own;
    }

    /// The same, for a pipeline of your own: `step` must step `bodies` once, with no gravity.
    pub fn step_with(
        &mut self,
        bodies: &mut RigidBodySet,
        parameters: &IntegrationParameters,
        field: &dyn Gravity,
        time: f64,
        step: impl FnOnce(&mut RigidBodySet),
    ) {
        self.apply(bodies, parameters, field, time);
        step(bodies);
        self.withdraw(bodies, parameters);
    }

    fn entry(&mut self, body: RigidBodyHandle) -> &mut Entry {
        let index = body.into_raw_parts().0 as usize;
        if index >= self.entries.len() {
            self.entries.resize(index + 1, Entry::default());
        }
        let entry = &mut self.entries[index];
        if entry.handle != Some(body) {
            *entry = Entry { handle: Some(body), ..Entry::default() };
        }
        entry
    }

    fn apply(
        &mut self,
        bodies: &mut RigidBodySet,
        parameters: &IntegrationParameters,
        field: &dyn Gravity,
        time: f64,
    ) {
        let lead = parameters.dt * lead(parameters);
        // Borrowing a body mutably makes rapier look at it again, so sleepers are only read.
        let mut pulls = Vec::new();
        for (handle, body) in bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_enabled()) {
            let entry = self.entry(handle);
            let query = Query::new(body.center_of_mass() + body.linvel() * lead, time + f64::from(lead));
            let sample =
                entry.fixed.map_or_else(|| field.sample(query.channel(entry.channel.as_deref())), Into::into);
            let gravity = Some(sample.gravity * body.gravity_scale())
                .filter(|pull| pull.is_finite())
                .unwrap_or_default();
            if body.is_sleeping() && gravity.distance(entry.felt) <= entry.felt.length() * WAKING_CHANGE {
                continue;
            }
            let slowing = (1.0 - 1.0 / (1.0 + sample.drag * parameters.dt)) / parameters.dt;
            let drag = Some((sample.drag_velocity - body.linvel()) * slowing).filter(|drag| drag.is_finite());
            let is_pushed = body.linvel() != entry.left_at || body.user_force() != Vec3::ZERO;
            if is_pushed || gravity.distance(entry.felt) > entry.felt.length() * WAKING_CHANGE {
                entry.lingering = None;
            }
            (entry.felt, entry.before) = (gravity, Some((body.user_force(), body.linvel())));
            pulls.push((handle, gravity + drag.unwrap_or_default()));
        }
        for (handle, pull) in pulls {
            let body = &mut bodies[handle];
            body.add_force(pull * body.mass(), false);
            if body.is_sleeping() {
                body.wake_up(true);
            }
        }
    }

    fn withdraw(&mut self, bodies: &mut RigidBodySet, parameters: &IntegrationParameters) {
        for entry in &mut self.entries {
            let Some((own_force, velocity)) = entry.before.take() else { continue };
            let Some(body) = entry.handle.and_then(|handle| bodies.get_mut(handle)) else { continue };
            body.reset_forces(false);
            body.add_force(own_force, false);
            if body.is_sleeping() {
                entry.lingering = None;
                continue;
            }
            // Rapier judges rest by a fixed speed, which a body in weak gravity takes long to gain.
            let free_fall = entry.felt * parameters.dt;
            let is_falling = (body.linvel() - velocity).distance(free_fall) < free_fall.length() * 0.5;
            entry.still_rocking(body, is_falling, parameters.dt);
            entry.left_at = body.linvel();
            let speed = body.linvel().length() + body.angvel().length() * 0.1;
            if is_falling || speed > (entry.felt.length() * REST_TIME).max(ADRIFT) {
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
