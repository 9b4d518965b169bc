//! Decides when a rigid body may sleep, and when its rocking is stopped.
//!
//! A physics engine puts a body to sleep below a fixed speed. That goes wrong in two ways:
//!
//! - In weak gravity, a falling body takes a long time to reach that speed. So a body is kept awake
//!   while it is in free fall, or while it is fast for the strength of its gravity.
//! - A flat face on curved ground has one contact point, which the engine moves one step late. That
//!   adds energy, and a crate on a planet rocks for ever. So a body that is found to be [`rocking`]
//!   is held still until it sleeps.

mod rocking;

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use self::rocking::Rocking;

/// Gravity counts as changed when it differs by this fraction of its previous strength.
const GRAVITY_CHANGE_FRACTION: f32 = 0.02;
/// A body may sleep below the speed that its gravity would give it in this many seconds.
const REST_SPEED_TIME: f32 = 0.02;
/// The speed below which a body with no gravity may sleep, in metres per second.
const MIN_REST_SPEED: f32 = 1e-3;
/// The lever arm that converts angular velocity to an equivalent speed, in metres.
const SPIN_LEVER_ARM: f32 = 0.1;
/// A body is falling if its change of velocity is within this fraction of that of free fall.
const FREE_FALL_TOLERANCE: f32 = 0.5;
/// The tighter [`FREE_FALL_TOLERANCE`] of a held body. One that only tips over an edge would pass
/// the looser test.
const HELD_FREE_FALL_TOLERANCE: f32 = 0.05;

/// The state of a body after a step of the physics engine.
#[derive(Clone, Copy, Debug)]
pub struct BodyMotion {
    /// The position of the centre of mass.
    pub position: Vec3,
    /// The velocity of the centre of mass.
    pub velocity: Vec3,
    /// The angular velocity, in radians per second.
    pub spin: Vec3,
    /// The radius of gyration about the axis with the greatest moment of inertia, in metres.
    pub gyration_radius: f32,
    /// Whether the body has a joint, has a force or a torque from the game, or is not allowed to
    /// sleep. A driven body is never held.
    pub is_driven: bool,
}

/// What the caller must do to a body after a step.
#[derive(Clone, Copy, Debug)]
pub struct SleepDecision {
    /// Whether to set the body's linear and angular velocities to zero.
    pub stops: bool,
    /// Whether to reset the body's sleep timer.
    pub stays_awake: bool,
}

/// Tracks the recent motion of one dynamic body, to decide when it may sleep.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SleepTracker {
    /// The body's gravity when it was last awake.
    gravity: Vec3,
    /// During a step, the velocity before it. Between steps, the velocity after the last one.
    velocity: Vec3,
    /// The angular velocity after the last step.
    spin: Vec3,
    rocking: Option<Rocking>,
}

impl SleepTracker {
    /// Returns whether `gravity` differs enough from the body's last gravity to wake it.
    pub fn has_gravity_changed(&self, gravity: Vec3) -> bool {
        gravity.distance(self.gravity) > self.gravity.length() * GRAVITY_CHANGE_FRACTION
    }

    /// Returns whether the body is being held still to stop its rocking.
    ///
    /// A small body on large ground still jitters faster than an engine's sleep threshold, so the
    /// caller should raise that threshold for the step.
    pub fn is_held(&self) -> bool {
        self.rocking.is_some_and(|rocking| rocking.is_held())
    }

    /// Records the body's gravity and velocity. Call this before each step in which it is awake.
    pub fn before_step(&mut self, gravity: Vec3, velocity: Vec3, spin: Vec3) {
        let was_pushed = velocity != self.velocity || spin != self.spin;
        if was_pushed || self.has_gravity_changed(gravity) {
            self.rocking = None;
        }
        self.gravity = gravity;
        self.velocity = velocity;
    }

    /// Decides whether to stop the body and whether to keep it awake. Call this after each step of
    /// `dt` seconds, unless the body has fallen asleep.
    pub fn after_step(&mut self, body: &BodyMotion, dt: f32) -> SleepDecision {
        self.update_rocking(body, dt);
        let is_falling = self.is_in_free_fall(body, dt);
        let stops = self.is_held() && !is_falling;
        if stops {
            self.velocity = Vec3::ZERO;
            self.spin = Vec3::ZERO;
        } else {
            self.velocity = body.velocity;
            self.spin = body.spin;
        }
        let speed = self.velocity.length() + self.spin.length() * SPIN_LEVER_ARM;
        let rest_speed = (self.gravity.length() * REST_SPEED_TIME).max(MIN_REST_SPEED);
        SleepDecision {
            stops,
            stays_awake: is_falling || speed > rest_speed,
        }
    }

    fn is_in_free_fall(&self, body: &BodyMotion, dt: f32) -> bool {
        let tolerance = if self.is_held() {
            HELD_FREE_FALL_TOLERANCE
        } else {
            FREE_FALL_TOLERANCE
        };
        let free_fall_change = self.gravity * dt;
        let velocity_change = body.velocity - self.velocity;
        velocity_change.distance(free_fall_change) < free_fall_change.length() * tolerance
    }

    fn update_rocking(&mut self, body: &BodyMotion, dt: f32) {
        let previous = self.rocking.take();
        if body.is_driven {
            return;
        }
        let Some(up) = (-self.gravity).try_normalize() else {
            return;
        };
        let mut rocking = previous
            .filter(|rocking| rocking.continues(body))
            .unwrap_or_else(|| Rocking::new(body, up));
        rocking.update(body, up, dt);
        self.rocking = Some(rocking);
    }
}
