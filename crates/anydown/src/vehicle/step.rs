//! One tick of a vehicle.
//!
//! The tick runs in the rest frame of the planet or the ship that carries the vehicle. It is split
//! into substeps by conservative advancement: in each, nothing approaches the hull by more than its
//! clearance plus half its thickness, so nothing tunnels. A substep has these steps:
//!
//! 1. Drift for half of it, change the velocities by gravity and the handling, and drift again.
//!    This is leapfrog integration, which keeps an orbit's energy.
//! 2. Find the contacts, stop the hull from moving into them, and depenetrate it.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::contacts::Manifold;
use super::rigid_body::RigidBody;
use super::solver::{self, HullMaterial};
use super::{Controls, Handling, Vehicle, VehicleState, anchor, car, ship};
use crate::collision::{Capsule, Collision, Filter, SurfaceId, Sweep};
use crate::field::{Gravity, Query};
use crate::motion::{RestFrame, Surroundings};
use crate::space::{Aabb, MAX_RANGE, Moving};

/// The longest substep, in seconds. It is a little over a tick at 60 Hz.
const MAX_SUBSTEP_TIME: f32 = 0.017;
/// The most substeps in a tick. If they do not cover it, the vehicle goes no farther.
const MAX_SUBSTEPS: u32 = 2048;
/// The deepest that the hull may move into a surface in one substep, in thicknesses.
const MAX_PENETRATION: f32 = 0.5;
const MAX_DEPENETRATION_ITERATIONS: u32 = 4;
/// A new vehicle that overlaps something is lifted by at most this many of its radii.
const MAX_LIFT_RADII: f32 = 1.0;
/// The most heights that are tried for such a vehicle.
const MAX_LIFT_STEPS: f32 = 64.0;
/// Gravity weaker than this has no direction, in m/s².
const MIN_GRAVITY: f32 = 1e-3;
/// A ship stands on a surface whose normal has more than this cosine (60°) with gravity's up.
const MIN_SUPPORT_COSINE: f32 = 0.5;
/// An impact is no harder than resting if it is slower than a fall of this many seconds.
const RESTING_FALL_TIME: f32 = 0.1;
/// The most surfaces that an [`Outcome`] lists.
const MAX_TOUCHES: usize = 8;

/// What the handling of a vehicle sees and changes in one substep.
pub(super) struct Substep<'a> {
    pub(super) vehicle: &'a Vehicle,
    pub(super) body: RigidBody,
    pub(super) controls: Controls,
    pub(super) has_driver: bool,
    pub(super) collision: &'a dyn Collision,
    /// The acceleration of the vehicle in free flight, in m/s².
    pub(super) gravity: Vec3,
    /// The scene time at which the body is, in seconds.
    pub(super) time: f64,
    /// The length of the substep, in seconds.
    pub(super) dt: f32,
}

/// The first point at which a hull touched a surface during a tick, in the vehicle's frame.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "world"),
    expect(dead_code, reason = "only a fleet reads it")
)]
pub(super) struct Touch {
    pub(super) surface: SurfaceId,
    /// The vector from the centre of mass to the point.
    pub(super) lever: Vec3,
    pub(super) normal: Vec3,
}

/// What a hull met during a tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    pub(super) touches: ArrayVec<Touch, MAX_TOUCHES>,
    /// The deepest overlap that could not be resolved, in metres.
    pub(super) squeeze: f32,
}

impl Vehicle {
    /// Advances `state` by one tick, without allocating. `controls` is `None` if nobody drives.
    ///
    /// The collision in `surroundings` must leave out the vehicle's own solids, as `Level::outside`
    /// does. Its own gravity is left out for you. A tick of zero length does nothing.
    pub fn step(
        &self,
        state: &mut VehicleState,
        controls: Option<&Controls>,
        surroundings: &Surroundings<'_>,
    ) {
        self.advance(state, controls, surroundings);
    }

    pub(super) fn advance(
        &self,
        state: &mut VehicleState,
        controls: Option<&Controls>,
        surroundings: &Surroundings<'_>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if !state.sanitize() || !surroundings.has_valid_time() {
            return outcome;
        }
        state.has_driver = controls.is_some();
        state.impact = 0.0;
        anchor::release(self, state, surroundings);
        let mut controls = controls.map(Controls::sanitized).unwrap_or_default();
        let mut body = RigidBody::new(self, &state.moving());
        let query = self.query(body.center(), surroundings.time);
        let frame = RestFrame::at(surroundings.gravity, query, surroundings.dt);
        if let Some(frame) = &frame {
            body.velocity = frame.enter(body.velocity);
            body.spin -= frame.carry().spin;
            if let Some(target) = &mut controls.target_velocity {
                *target -= frame.carry().velocity;
            }
        }

        let plane_lock = (surroundings.plane_lock).map(|lock| lock.at(surroundings.gravity, query));
        let mut run = |local: &Surroundings<'_>| {
            let mut substep = Substep {
                vehicle: self,
                body: body.locked(plane_lock),
                controls,
                has_driver: state.has_driver,
                collision: local.collision,
                gravity: Vec3::ZERO,
                time: local.time,
                dt: 0.0,
            };
            substep.run_tick(state, local, &mut outcome);
            substep.body
        };
        let end = match &frame {
            Some(frame) => frame.with_view(surroundings, run),
            None => run(surroundings),
        };
        let travel = end.travel + end.lever(Vec3::ZERO) - body.lever(Vec3::ZERO);
        write_back(state, &end.frame(), travel, frame, surroundings.end_time());
        let may_park = controls.thrust == Vec3::ZERO || state.thrust == Vec3::ZERO;
        anchor::hold(self, state, may_park, surroundings);
        outcome
    }

    fn query(&self, point: Vec3, time: f64) -> Query<'_> {
        Query::new(point, time)
            .channel(self.settings.channel.as_deref())
            .outside(self.frame())
    }
}

/// Stores the result of a tick that ends at `time`. `local` is the vehicle's frame as `rest_frame`
/// sees it, and its origin has moved by `travel` there.
fn write_back(
    state: &mut VehicleState,
    local: &Moving,
    mut travel: Vec3,
    rest_frame: Option<RestFrame>,
    time: f64,
) {
    let mut end = *local;
    if let Some(frame) = rest_frame {
        end = frame.moving_to_world(local, time);
        travel += frame.displacement(local.pose.position, time);
        if let Some(normal) = &mut state.ground_normal {
            *normal = frame.rotation(time) * *normal;
        }
    }
    let exact = state.pose.position.as_dvec3() + (state.rounding + travel).as_dvec3();
    let exact = exact.map(|coordinate| coordinate.clamp(-f64::from(MAX_RANGE), MAX_RANGE.into()));
    state.pose.position = exact.as_vec3();
    state.rounding = (exact - state.pose.position.as_dvec3()).as_vec3();
    state.pose.rotation = end.pose.rotation;
    state.spin = end.spin;
    let is_at_limit = state.pose.position.abs().cmpge(Vec3::splat(MAX_RANGE));
    let is_outward = (state.pose.position * end.velocity).cmpgt(Vec3::ZERO);
    state.velocity = Vec3::select(is_at_limit & is_outward, Vec3::ZERO, end.velocity);
}

impl Substep<'_> {
    /// Returns the unit vector opposite to gravity, if there is any.
    pub(super) fn gravity_up(&self) -> Option<Vec3> {
        let (down, strength) = self.gravity.normalize_and_length();
        (strength > MIN_GRAVITY).then_some(-down)
    }

    fn thickness(&self) -> f32 {
        self.vehicle.settings.hull.thickness()
    }

    fn find_contacts(&self, reach: f32) -> Manifold {
        Manifold::find(self.vehicle, &self.body, self.collision, reach, self.time)
    }

    fn run_tick(
        &mut self,
        state: &mut VehicleState,
        local: &Surroundings<'_>,
        outcome: &mut Outcome,
    ) {
        if !std::mem::replace(&mut state.is_placed, true) {
            self.move_to_free_space();
        }
        let end_time = local.end_time();
        let start_velocity = self.body.velocity;
        let mover_speed = self.mover_speed(end_time);
        let mut clearance = 0.0_f32;
        for _ in 0..MAX_SUBSTEPS {
            let speed_bound = |body: &RigidBody| {
                let mover_speed = mover_speed + body.velocity.distance(start_velocity);
                body.velocity.length().max(mover_speed) + body.spin.length() * self.vehicle.radius()
            };
            let time_left = (end_time - self.time) as f32;
            let max_travel = clearance.max(0.0) + self.thickness() * MAX_PENETRATION;
            let count = (speed_bound(&self.body) * time_left / max_travel)
                .max(time_left / MAX_SUBSTEP_TIME)
                .ceil();
            let is_last = count <= 1.0;
            self.dt = time_left / count.max(1.0);
            self.integrate(state, local.gravity);
            if is_last {
                self.time = end_time;
            }
            // The reach doubles in the open, and stays short among triangles.
            let travel_left = speed_bound(&self.body) * (time_left - self.dt);
            clearance = self.collide(state, outcome, travel_left.min(max_travel * 2.0));
            if is_last {
                break;
            }
        }
    }

    /// Returns a bound on the speed of the moving surfaces nearby, relative to the body.
    fn mover_speed(&self, end_time: f64) -> f32 {
        let sphere = Capsule {
            a: self.body.center(),
            b: self.body.center(),
            radius: self.vehicle.radius(),
        };
        let displacement = self.body.velocity * (end_time - self.time) as f32;
        let sweep = Sweep::new(sphere, displacement, self.time..end_time)
            .filter(Filter::ignoring(self.vehicle.settings.ignores));
        self.collision.mover_speed(&sweep)
    }

    /// Moves a new vehicle out of a solid that it is buried in, and lifts it off the ground.
    fn move_to_free_space(&mut self) {
        if let Some(offset) = self.collision.depenetration(self.body.center(), self.time) {
            self.body.displace(offset, Vec3::ZERO);
        }
        let start = self.body;
        let max_lift = self.vehicle.radius() * MAX_LIFT_RADII;
        let step = (self.thickness() * MAX_PENETRATION).max(max_lift / MAX_LIFT_STEPS);
        for _ in 0..=(max_lift / step) as u32 {
            if self.find_contacts(0.0).clearance >= -step {
                return;
            }
            self.body.displace(start.up() * step, Vec3::ZERO);
        }
        self.body = start;
    }

    fn integrate(&mut self, state: &mut VehicleState, field: &dyn Gravity) {
        let half = self.dt * 0.5;
        self.body.drift(half);
        self.time += f64::from(half);
        self.sample_gravity(field);
        match &self.vehicle.settings.handling {
            Handling::Car(car) => car::accelerate(car, self, state),
            Handling::Ship(ship) => ship::accelerate(ship, self, state),
        }
        self.body.hold_to_plane();
        self.body.drift(half);
        self.time += f64::from(half);
    }

    fn sample_gravity(&mut self, field: &dyn Gravity) {
        let sample = field.sample(self.vehicle.query(self.body.center(), self.time));
        let velocity = self.body.velocity;
        let drag = libm::expm1f(-sample.drag * self.dt) / self.dt;
        let gravity = sample.gravity * self.vehicle.settings.gravity_scale
            + sample.coriolis(velocity)
            + (velocity - sample.drag_velocity) * drag;
        self.gravity = if gravity.length().is_finite() {
            self.body.in_plane(gravity)
        } else {
            Vec3::ZERO
        };
    }

    /// Resolves the body's contacts. Returns its clearance in metres, which is at most `reach`.
    fn collide(&mut self, state: &mut VehicleState, outcome: &mut Outcome, reach: f32) -> f32 {
        let mut manifold = self.find_contacts(reach);
        let settings = &self.vehicle.settings;
        let mut material = HullMaterial {
            friction: None,
            bounce: settings.bounce,
            min_bounce_speed: self.gravity.length() * RESTING_FALL_TIME + self.thickness(),
        };
        if let Handling::Ship(ship) = settings.handling {
            material.friction = Some(ship.friction);
            state.ground = self.find_support(&manifold);
        }
        outcome.record(&manifold, &self.body);
        let impact = solver::solve_velocities(&mut self.body, &manifold, &material);
        state.impact = state.impact.max(impact);

        for _ in 0..MAX_DEPENETRATION_ITERATIONS {
            if manifold.is_clear() {
                break;
            }
            let max_distance = self.thickness() * MAX_PENETRATION;
            solver::depenetrate(&mut self.body, &manifold, max_distance);
            manifold = self.find_contacts(0.0);
            outcome.record(&manifold, &self.body);
        }
        outcome.squeeze = outcome.squeeze.max(-manifold.clearance - manifold.slop);
        manifold.clearance
    }

    fn find_support(&self, manifold: &Manifold) -> Option<SurfaceId> {
        let up = self.gravity_up()?;
        let mut hits = manifold.touching().map(|contact| &contact.hit);
        Some(
            hits.find(|hit| hit.normal.dot(up) > MIN_SUPPORT_COSINE)?
                .surface,
        )
    }
}

impl Outcome {
    /// Lists each touched surface that is not yet listed, at the middle of its contacts.
    fn record(&mut self, manifold: &Manifold, body: &RigidBody) {
        for contact in manifold.touching() {
            let surface = contact.hit.surface;
            if self.touches.is_full() || self.touches.iter().any(|touch| touch.surface == surface) {
                continue;
            }
            let contacts = || (manifold.touching()).filter(|other| other.hit.surface == surface);
            let to_local = body.rotation.conjugate();
            let patch = Aabb::around(contacts().map(|contact| to_local * contact.lever));
            let normal = contacts().map(|contact| contact.hit.normal).sum::<Vec3>();
            self.touches.push(Touch {
                surface,
                lever: patch.center(),
                normal: to_local * normal.normalize_or(contact.hit.normal),
            });
        }
    }
}
