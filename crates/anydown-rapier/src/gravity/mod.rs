//! Applies a gravity field to rapier's bodies.
//!
//! Rapier has only one gravity vector, so each step goes as follows:
//!
//! 1. Sample the field for each body, and add its gravity, drag and buoyancy as a force.
//! 2. Step rapier with no gravity of its own.
//! 3. Restore the forces that the game had set.
//! 4. Keep falling bodies awake and stop rocking ones, by the rules of [`anydown_bodies::SleepTracker`].
//!
//! Round those steps, [`carry`] takes a body through a moving frame, and [`plane`] holds it to a plane.

mod carry;
mod plane;
mod rigid;
mod soft;
mod state;
mod water;

use anydown::glam::Vec3;
use anydown::motion::{PlaneLock, Volumes};
use anydown::space::Transfer;
use anydown::{Gravity, Warp};
use anydown_bodies::{Passenger, SleepTracker};
use rapier3d::prelude::{
    ImpulseJointSet, IntegrationParameters, MultibodyJointSet, PhysicsHooks, PhysicsWorld,
    RigidBodyHandle, RigidBodySet, SoftBodySet,
};

pub(crate) use self::state::Role;

use self::carry::{rigid_state, set_rigid_state};
use self::plane::{Anchors, is_plane_joint};
use self::rigid::{Company, SoftBodyGravity};
use self::state::{BodyStates, Step};
use self::water::Water;

/// The parts of your own rapier pipeline that [`BodyGravity::step_sets_with`] needs.
pub struct PipelineSets<'a> {
    /// The rigid bodies.
    pub bodies: &'a mut RigidBodySet,
    /// The soft bodies.
    pub soft_bodies: &'a mut SoftBodySet,
    /// The impulse joints. A body that has one is never held still to stop it rocking.
    pub impulse_joints: &'a mut ImpulseJointSet,
    /// The multibody joints. A body that has one is never held still to stop it rocking.
    pub multibody_joints: &'a mut MultibodyJointSet,
}

/// Applies the gravity of a field to rapier's rigid and soft bodies.
///
/// Each body's gravity is multiplied by its `gravity_scale`. Bodies sleep at rest, wake when their
/// gravity changes, and never fall asleep in mid-air. Your own forces are not changed. A moving
/// source or area carries the bodies in its pull.
///
/// ```
/// use anydown::{Field, Shape, Source};
/// use anydown_rapier::BodyGravity;
/// use anydown_rapier::rapier3d::prelude::*;
///
/// let mut field = Field::default();
/// field.add(Source::new("home", Shape::sphere(10.0)).strength(10.0))?;
/// let mut world = PhysicsWorld::new();
/// let mut gravity = BodyGravity::default();
/// let body = RigidBodyBuilder::dynamic().translation(Vector::new(100.0, 0.0, 0.0));
/// let (ball, _) = world.insert(body, ColliderBuilder::ball(0.5));
/// for tick in 0..60 {
///     gravity.step(&mut world, &field, f64::from(tick) / 60.0);
/// }
/// assert!((world.bodies[ball].linvel().x + 10.0).abs() < 1e-3);
/// # Ok::<(), anydown::Invalid>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyGravity {
    states: BodyStates,
    anchors: Anchors,
}

impl BodyGravity {
    /// Sets the channel on which `body` samples the field. For a soft body, pass its `root_body`.
    pub fn set_channel(&mut self, body: RigidBodyHandle, channel: Option<&str>) {
        self.states.get_or_insert(body).channel = channel.map(str::to_owned);
    }

    /// Gives `body` a fixed gravity in place of the field's. `None` returns it to the field.
    pub fn set_fixed(&mut self, body: RigidBodyHandle, gravity: Option<Vec3>) {
        self.states.get_or_insert(body).fixed_gravity = gravity;
    }

    /// Holds `body` to the plane in which it is, so that it turns only about the normal. `None`
    /// frees it.
    ///
    /// [`Self::step`] and [`Self::step_among`] give it a joint to a kinematic body of their own.
    /// Round your own pipeline, it is only put back after each step, which holds it less firmly.
    pub fn set_plane_lock(&mut self, body: RigidBodyHandle, lock: Option<PlaneLock>) {
        self.states.get_or_insert(body).plane_lock = lock;
    }

    /// Returns whether `body` has come to rest in a moving frame. Rapier keeps such a body awake.
    pub fn rests_in_frame(&self, body: RigidBodyHandle) -> bool {
        self.passenger(body).is_some_and(Passenger::is_asleep)
    }

    /// Takes a rigid body along with a frame that jumps, if it is aboard. Returns whether it is.
    /// [`Level::warp_frame`](anydown::Level::warp_frame) gives the `warp`.
    pub fn carry_body(
        &mut self,
        warp: &Warp<'_>,
        bodies: &mut RigidBodySet,
        body: RigidBodyHandle,
    ) -> bool {
        let channel = self
            .states
            .get(body)
            .and_then(|state| state.channel.as_deref());
        let is_aboard = (bodies.get(body))
            .is_some_and(|body| warp.channel(channel).contains(body.center_of_mass()));
        if is_aboard {
            self.transfer(warp.transfer(), bodies, body);
        }
        is_aboard
    }

    pub(crate) fn transfer(
        &mut self,
        transfer: &Transfer,
        bodies: &mut RigidBodySet,
        handle: RigidBodyHandle,
    ) {
        let body = &mut bodies[handle];
        set_rigid_state(body, &rigid_state(body).transferred(transfer));
        body.wake_up(true);
        let state = self.states.get_or_insert(handle);
        state.plane = None;
        state.last_velocity = None;
        state.sleep = SleepTracker::default();
        if let Some(passenger) = &mut state.passenger {
            passenger.transfer(transfer);
        }
    }

    pub(crate) fn passenger(&self, body: RigidBodyHandle) -> Option<&Passenger> {
        self.states.get(body)?.passenger.as_ref()
    }

    /// Forgets the frame of a body that has been teleported.
    pub(crate) fn teleport(&mut self, body: RigidBodyHandle, rests_in_frame: bool) {
        self.states.get_or_insert(body).passenger = rests_in_frame.then(Passenger::asleep);
    }

    /// Says what part of an actor a body is, and on which channel that actor samples the field.
    pub(crate) fn set_role(&mut self, body: RigidBodyHandle, role: Role, channel: Option<&str>) {
        let state = self.states.get_or_insert(body);
        state.role = role;
        if state.channel.as_deref() != channel {
            state.channel = channel.map(str::to_owned);
        }
    }

    /// Sets the volume of water that `body` displaces, in m³. With zero, water does not affect it.
    ///
    /// By default it is the sum of the volumes of the body's colliders. Their shapes are read once,
    /// when the body first nears water, and again after each call to this.
    pub fn set_volume(&mut self, body: RigidBodyHandle, volume: f32) {
        let state = self.states.get_or_insert(body);
        state.volume = Some(volume.max(0.0));
        state.buoyancy = None;
    }

    /// Steps `world` from `time` seconds of scene time, with `field` in place of its own gravity.
    pub fn step(&mut self, world: &mut PhysicsWorld, field: &dyn Gravity, time: f64) {
        self.step_among(world, field, None, &(), time);
    }

    /// Does what [`Self::step`] does, with `hooks` such as [`Surfaces`](crate::Surfaces). Rigid
    /// bodies float in the water of `volumes`, which may be a [`Level`](anydown::Level).
    pub fn step_among(
        &mut self,
        world: &mut PhysicsWorld,
        field: &dyn Gravity,
        volumes: Option<&dyn Volumes>,
        hooks: &dyn PhysicsHooks,
        time: f64,
    ) {
        let step = Step::new(&world.integration_parameters, field, time);
        let states = &mut self.states;
        let original_gravity = std::mem::take(&mut world.gravity);
        let colliders = &world.colliders;
        let company = Company {
            water: volumes.map(|volumes| Water { volumes, colliders }),
            soft_body_gravity: SoftBodyGravity::PerParticle,
            is_link: &|body| world.multibody_joints.rigid_body_link(body).is_some(),
        };
        let frame_speed = rigid::before_step(states, &mut world.bodies, &company, &step);
        let saved_forces = soft::before_step(states, &mut world.soft_bodies, &step);
        self.anchors.update(states, world);
        let parameters = &mut world.integration_parameters;
        let speed_limit = parameters.normalized_max_linear_velocity;
        parameters.normalized_max_linear_velocity += frame_speed / parameters.length_unit;
        world.step_with_events(hooks, &());
        world.integration_parameters.normalized_max_linear_velocity = speed_limit;
        let is_jointed = |body| has_joint(body, &world.impulse_joints, &world.multibody_joints);
        rigid::after_step(states, &mut world.bodies, is_jointed, &step);
        soft::after_step(
            states,
            saved_forces,
            &mut world.soft_bodies,
            &mut world.bodies,
            step.dt,
        );
        world.gravity = original_gravity;
    }

    /// Steps your own pipeline from `time` seconds of scene time, with the gravity of `field`.
    ///
    /// `run` must step `sets` once, with no gravity.
    pub fn step_sets_with(
        &mut self,
        mut sets: PipelineSets<'_>,
        parameters: &IntegrationParameters,
        field: &dyn Gravity,
        time: f64,
        run: impl FnOnce(&mut PipelineSets<'_>),
    ) {
        let step = Step::new(parameters, field, time);
        let states = &mut self.states;
        let company = Company {
            water: None,
            soft_body_gravity: SoftBodyGravity::PerParticle,
            is_link: &|body| sets.multibody_joints.rigid_body_link(body).is_some(),
        };
        rigid::before_step(states, sets.bodies, &company, &step);
        let saved_forces = soft::before_step(states, sets.soft_bodies, &step);
        run(&mut sets);
        let is_jointed = |body| has_joint(body, sets.impulse_joints, sets.multibody_joints);
        rigid::after_step(states, sets.bodies, is_jointed, &step);
        soft::after_step(states, saved_forces, sets.soft_bodies, sets.bodies, step.dt);
    }

    /// A shorter form of [`Self::step_sets_with`], for rigid bodies with no joints.
    ///
    /// `run` must step `bodies` once, with no gravity. Every particle of a soft body gets the
    /// gravity at that body's centre of mass.
    pub fn step_with(
        &mut self,
        bodies: &mut RigidBodySet,
        parameters: &IntegrationParameters,
        field: &dyn Gravity,
        time: f64,
        run: impl FnOnce(&mut RigidBodySet),
    ) {
        let step = Step::new(parameters, field, time);
        let company = Company {
            water: None,
            soft_body_gravity: SoftBodyGravity::OnRootBody,
            is_link: &|_| false,
        };
        rigid::before_step(&mut self.states, bodies, &company, &step);
        run(bodies);
        rigid::after_step(&mut self.states, bodies, |_| false, &step);
    }
}

fn has_joint(
    body: RigidBodyHandle,
    impulse_joints: &ImpulseJointSet,
    multibody_joints: &MultibodyJointSet,
) -> bool {
    let mut joints = impulse_joints.attached_joints(body);
    joints.any(|(.., joint)| !is_plane_joint(&joint.data))
        || multibody_joints.rigid_body_link(body).is_some()
}
