//! Applies the field's gravity, its drag and Coriolis force, and buoyancy to avian's dynamic bodies.

use anydown::motion::{PlaneLock, RestFrame};
use anydown::{Pose, Query as FieldQuery, glam};
use anydown_bodies::{
    BodyPlane, Buoyancy, FrameStep, Passenger, Ride, RigidState, Setting, SleepTracker, Velocities,
    coriolis_acceleration, drag_acceleration,
};
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::ActorBody;
use super::hover::Hull;
use super::plane::{AnyPlane, LockedPlane};
use super::water::Floats;
use crate::{GravityWorld, ToBevy, to_anydown};

/// The channel on which a dynamic body samples gravity.
#[derive(Component, Clone, Debug)]
pub struct GravityChannel(pub String);

/// Replaces the field's pull on a dynamic body, in m/s². The body still feels drag and water, and
/// is still carried.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct FixedGravity(pub Vec3);

/// What the plugin tracks for each rigid body, to apply gravity and to decide when it may sleep.
#[derive(Component, Default)]
pub(super) struct BodyState {
    pub(super) sleep: SleepTracker,
    /// The body's history in the moving frame that it is in, if any.
    pub(super) passenger: Option<Passenger>,
    /// Its ride in that frame, during a step.
    pub(super) ride: Option<Ride>,
    /// The plane that holds it, if any.
    pub(super) plane: Option<BodyPlane>,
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

    fn rigid_state(&self) -> RigidState {
        rigid_state(
            self.position,
            self.rotation,
            self.local_center,
            &self.velocity,
            &self.angular_velocity,
        )
    }
}

pub(super) fn rigid_state(
    position: &Position,
    rotation: &Rotation,
    local_center: &ComputedCenterOfMass,
    velocity: &LinearVelocity,
    angular_velocity: &AngularVelocity,
) -> RigidState {
    RigidState {
        pose: Pose::new(position.0, rotation.0),
        local_center: to_anydown(local_center.0),
        velocities: Velocities {
            linear: to_anydown(velocity.0),
            angular: to_anydown(angular_velocity.0),
        },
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
    plane: Option<&'static LockedPlane>,
    linear_damping: Option<&'static LinearDamping>,
    angular_damping: Option<&'static AngularDamping>,
    is_limb: Has<ActorBody>,
    is_sleeping: Has<Sleeping>,
}

impl GravityDataItem<'_, '_> {
    /// Returns the pull on the body where the field's is `field`.
    fn pull(&self, field: glam::Vec3) -> glam::Vec3 {
        let unscaled = self.fixed.map_or(field, |fixed| to_anydown(fixed.0));
        let pull = unscaled * self.scale.map_or(1.0, |scale| scale.0);
        if pull.is_finite() {
            pull
        } else {
            glam::Vec3::ZERO
        }
    }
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
    mut any_plane: ResMut<AnyPlane>,
    mut commands: Commands,
) {
    let step = Step {
        world: &world,
        dt: world.dt as f32,
        substeps: substeps.0.max(1) as f32,
        lookahead: world.dt as f32 * force_midpoint(&substeps),
    };
    let mut has_plane = false;
    for (mut body, mut data) in &mut bodies {
        if body.kind.is_dynamic() {
            step.update_plane(&mut body, &data);
            if step.accelerate(&mut body, &mut data, &floats) && data.is_sleeping {
                commands.queue_silenced(WakeBody(body.entity));
            }
            has_plane |= body.state.plane.is_some();
        } else if body.state.passenger.is_some() || body.state.plane.is_some() {
            body.state.passenger = None;
            body.state.plane = None;
        }
    }
    any_plane.set_if_neq(AnyPlane(has_plane));
}

/// The field and the timing of one of avian's steps.
struct Step<'a> {
    world: &'a GravityWorld,
    /// The length of the step, in seconds.
    dt: f32,
    substeps: f32,
    /// The time into the step at which gravity is sampled, in seconds.
    lookahead: f32,
}

impl Step<'_> {
    /// Takes the plane that the body is in, if its lock is new or the game has moved it.
    fn update_plane(&self, body: &mut BodyDataItem, data: &GravityDataItem) {
        let own_normal = data.plane.map(|plane| to_anydown(plane.0));
        let normal = own_normal.or(self.world.level().scene.plane_lock);
        let query = FieldQuery::new(body.center_of_mass(), self.world.time())
            .channel(data.channel.map(|channel| channel.0.as_str()))
            .outside(self.world.cache.frames.id(body.entity));
        let field = &self.world.level().field;
        let lock = normal
            .and_then(PlaneLock::new)
            .map(|lock| lock.at(field, query));
        let start = body.rigid_state();
        body.state.plane = BodyPlane::keep_or_take(body.state.plane, lock, &start);
    }

    /// Gives the body its acceleration, and begins its ride if it is in a moving frame. Returns
    /// false, and gives it none, if it may go on sleeping.
    fn accelerate(
        &self,
        body: &mut BodyDataItem,
        data: &mut GravityDataItem,
        floats: &Floats,
    ) -> bool {
        let Self { world, dt, .. } = *self;
        let field = &world.level().field;
        let velocity = to_anydown(body.velocity.0);
        let mut query = FieldQuery::new(body.center_of_mass(), world.time())
            .channel(data.channel.map(|channel| channel.0.as_str()))
            .outside(world.cache.frames.id(body.entity));
        let frame = RestFrame::at(field, query, world.dt);
        query.point += velocity * self.lookahead;
        query.time += f64::from(self.lookahead);
        let sample = field.sample(query);
        let setting = Setting {
            frame: frame.as_ref(),
            plane_lock: body.state.plane.map(|plane| plane.lock()),
            velocity,
            dt,
        };
        let pull = data.pull(sample.gravity);
        let mut gravity = if data.is_limb {
            setting.with_handover(pull)
        } else {
            setting.gravity(pull, self.lookahead)
        };
        let water = floats.acceleration(body, gravity);
        let mut acceleration = drag_acceleration(sample.drag, sample.drag_velocity - velocity, dt);
        if let Some(water) = water {
            gravity += water.lift;
            acceleration += water.drag;
        }
        if frame.is_none() {
            body.state.passenger = None;
            if data.is_sleeping && !body.state.sleep.has_gravity_changed(gravity) {
                return false;
            }
            let spin = to_anydown(body.angular_velocity.0);
            body.state.sleep.before_step(gravity, velocity, spin);
        }
        if let Some(water) = water {
            body.angular_velocity.0 += water.angular.to_bevy() * dt;
        }
        let last_velocity = body.state.last_velocity.unwrap_or(velocity);
        body.state.last_velocity = (sample.spin != glam::Vec3::ZERO).then_some(velocity);
        acceleration += gravity + coriolis_acceleration(&sample, velocity, last_velocity);
        if let Some(frame) = &frame {
            acceleration += self.begin_ride(body, data, frame, gravity);
        }
        body.state.field_acceleration = acceleration.to_bevy();
        data.integration
            .apply_linear_acceleration(acceleration.to_bevy());
        true
    }

    /// Returns the acceleration that makes avian damp the body toward rest in its frame, and not in
    /// the world.
    fn begin_ride(
        &self,
        body: &mut BodyDataItem,
        data: &GravityDataItem,
        frame: &RestFrame,
        gravity: glam::Vec3,
    ) -> glam::Vec3 {
        let time = self.world.time();
        let frame = FrameStep::of(frame, time, time + self.world.dt);
        let start = body.rigid_state();
        let passenger = body.state.passenger.get_or_insert_default();
        let ride = passenger.before_step(frame, &start, gravity);
        body.state.ride = Some(ride);

        let rate = |damping: f32| damping / (1.0 + damping * self.dt / self.substeps);
        let linear_rate = data.linear_damping.map_or(0.0, |damping| rate(damping.0));
        let angular_rate = data.angular_damping.map_or(0.0, |damping| rate(damping.0));
        let Velocities { linear, angular } = ride.start_velocities();
        body.velocity.0 = linear.to_bevy();
        body.angular_velocity.0 =
            (angular + ride.carried.angular * (angular_rate * self.dt)).to_bevy();
        ride.carried.linear * linear_rate
    }
}
