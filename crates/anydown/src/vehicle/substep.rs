//! The substeps of a vehicle's tick.
//!
//! A tick is split by conservative advancement: in each substep, nothing approaches the hull by more
//! than its clearance plus half its thickness, so nothing tunnels. A substep has these steps:
//!
//! 1. Drift for half of it, change the velocities by gravity and the handling, and drift again.
//!    This is leapfrog integration, which keeps an orbit's energy.
//! 2. Find the contacts, stop the hull from moving into them, and depenetrate it.

use glam::Vec3;

use super::contacts::Manifold;
use super::outcome::Outcome;
use super::rigid_body::RigidBody;
use super::solver::{self, HullMaterial};
use super::{Controls, Handling, Vehicle, VehicleState, car, ship};
use crate::collision::{Capsule, Collision, Filter, SurfaceId, Sweep};
use crate::field::Gravity;
use crate::motion::Surroundings;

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

    /// Runs all the substeps of the tick of `local`.
    pub(super) fn run_tick(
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
