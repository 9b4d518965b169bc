//! Carries a rigid body in a moving frame, so that it behaves as if the frame were still.
//!
//! An engine gives a kinematic deck one velocity for a whole step, which jumps between steps. A
//! passenger does the same, so that its contacts feel nothing of the frame's acceleration:
//!
//! 1. Before the step, it keeps its velocity relative to the frame, and swaps the frame's true
//!    velocity for that constant one.
//! 2. The engine steps it, under the gravity that is felt in the frame.
//! 3. Its motion relative to the frame is read back, and put on the frame's true state at the end.
//!    That gives it the Coriolis effect of a frame that turns, and loses nothing to rounding.
//! 4. If it has come to [`rest`], it is pinned to the frame.

mod body;
mod frame_step;
mod rest;

use anydown::actor::beyond_rounding;
use anydown::glam::{DVec3, Quat, Vec3};
use anydown::space::{Moving, Transfer};
use anydown::{Placement, Pose};
use serde::{Deserialize, Serialize};

pub use self::body::{RigidState, Treatment, Velocities};
pub use self::frame_step::FrameStep;

use self::rest::{Drift, Rest};
use crate::sleep::BodyMotion;

/// A relative velocity that changes between steps by less than this fraction of the world velocity
/// has only been rounded.
const VELOCITY_ROUNDING: f32 = 16.0 * f32::EPSILON;
/// A smaller change of velocity between steps is no push, in m/s or rad/s.
const MIN_PUSH: f32 = 1e-5;
/// More than rounding can take from any position that can be simulated, in metres.
const MAX_REMAINDER: f32 = 1e3;

/// A passenger's step, from [`Passenger::before_step`] until [`Passenger::after_step`].
#[derive(Clone, Copy, Debug)]
pub struct Ride {
    frame: FrameStep,
    start: RigidState,
    /// The centre of mass relative to the frame's origin, at the start.
    lever: DVec3,
    /// The velocities relative to the frame, at the start.
    relative: Velocities,
    /// The constant velocities of the frame at the body, during the step.
    pub carried: Velocities,
}

impl Ride {
    /// Returns the velocities to give the body for the engine's step.
    pub fn start_velocities(&self) -> Velocities {
        Velocities {
            linear: self.carried.linear + self.relative.linear,
            angular: self.carried.angular + self.relative.angular,
        }
    }

    /// Returns the body's origin at the start of the step, and where the frame carries that point.
    pub(crate) fn carried_origin(&self) -> [DVec3; 2] {
        let start = self.start.pose.position.as_dvec3();
        [
            start,
            start + self.frame.travel(self.frame.lever(start)).as_dvec3(),
        ]
    }

    /// Returns the frame's rotation over the step.
    pub(crate) fn turn(&self) -> Quat {
        self.frame.turn.as_quat()
    }

    /// Returns the frame's velocities at a point, at the end of the step.
    pub(crate) fn end_velocities_at(&self, point: Vec3) -> Velocities {
        Velocities {
            linear: self.frame.to.velocity_at(point),
            angular: self.frame.to.spin,
        }
    }

    /// Returns how far the centre of mass has moved in the frame, if the engine has left it at `end`.
    ///
    /// Its velocities give that precisely. The engine's position is believed only as far as it
    /// differs by more than rounding, as it does in a collision.
    fn relative_travel(&self, end: &RigidState, substeps: u32) -> Vec3 {
        let dt = self.frame.dt;
        let end_weight = 0.5 + 0.5 / substeps.max(1) as f32;
        let end_velocity = end.velocities.linear - self.carried.linear;
        let expected = self.relative.linear.lerp(end_velocity, end_weight) * dt;
        let simulated = (end.pose.position - self.start.pose.position)
            + (end.center_offset() - self.start.center_offset());
        let error = simulated - self.carried.linear * dt - expected;
        let largest = end.pose.position.abs().max(self.start.pose.position.abs());
        expected + beyond_rounding(error, largest)
    }
}

/// The last step of a passenger.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct LastStep {
    /// The motion of the body's origin at the start.
    start: Moving,
    /// The length of the step, in seconds.
    dt: f32,
    /// The frame's mean acceleration at the body, in m/s².
    acceleration: Vec3,
    /// The velocities relative to the frame at the end, in the frame's axes.
    relative: Velocities,
}

/// The history of a dynamic body that is in a moving frame. Drop it when the body leaves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Passenger {
    /// How far the frame has turned since the body boarded.
    axes: Quat,
    /// How far the body has moved in the frame since it boarded, in the frame's axes.
    travel: Vec3,
    /// The part of the body's position that is too small for the engine's `f32`.
    remainder: Vec3,
    rest: Rest,
    last_step: Option<LastStep>,
}

impl Passenger {
    /// Creates a passenger that is already asleep.
    pub fn asleep() -> Self {
        let mut passenger = Self::default();
        passenger.rest.fall_asleep();
        passenger
    }

    /// Returns whether the body has come to rest in its frame.
    pub fn is_asleep(&self) -> bool {
        self.rest.is_asleep()
    }

    /// Returns whether a passenger that has been decoded can be stepped.
    pub fn is_valid(&self) -> bool {
        let is_step_valid = |last: &LastStep| {
            let Moving {
                pose,
                velocity,
                spin,
            } = last.start;
            let Velocities { linear, angular } = last.relative;
            let vectors = [
                pose.position,
                velocity,
                spin,
                last.acceleration,
                linear,
                angular,
            ];
            vectors
                .iter()
                .all(|vector| vector.length_squared().is_finite())
                && pose.rotation.is_normalized()
                && last.dt.is_finite()
        };
        self.axes.is_normalized()
            && self.travel.is_finite()
            && self.remainder.length() < MAX_REMAINDER
            && self.last_step.as_ref().is_none_or(is_step_valid)
    }

    /// Takes the history along with a frame that jumps. Give the body its
    /// [new state](RigidState::transferred) too.
    pub fn transfer(&mut self, transfer: &Transfer) {
        self.axes = (transfer.rotation() * self.axes).normalize();
        self.remainder = Vec3::ZERO;
        if let Some(last) = &mut self.last_step {
            last.start = transfer.earlier(last.dt).moving(&last.start);
            last.acceleration = Vec3::ZERO;
        }
    }

    /// Begins a step in which `body` feels `gravity` in `frame`. Give the body the ride's
    /// [velocities](Ride::start_velocities), and keep the engine from putting it to sleep.
    pub fn before_step(&mut self, frame: FrameStep, body: &RigidState, gravity: Vec3) -> Ride {
        let offset = body.center_offset() + self.remainder;
        let lever = frame.lever(body.pose.position.as_dvec3() + offset.as_dvec3());
        let frame_velocity = frame.from.velocity + frame.from.spin.cross(lever.as_vec3());
        let relative = Velocities {
            linear: body.velocities.linear - frame_velocity,
            angular: body.velocities.angular - frame.from.spin,
        };
        let mut local = relative.rotated(self.axes.conjugate());
        if let Some(last) = &self.last_step {
            let tolerance = |world: Vec3| MIN_PUSH + world.length() * VELOCITY_ROUNDING;
            let is_pushed = local.linear.distance(last.relative.linear)
                > tolerance(body.velocities.linear)
                || local.angular.distance(last.relative.angular)
                    > tolerance(body.velocities.angular);
            if is_pushed {
                self.rest.wake();
            } else {
                local = last.relative;
            }
        }
        let local_gravity = self.axes.conjugate() * gravity;
        let is_new = self.last_step.is_none();
        self.rest
            .before_step(local_gravity, local.linear, local.angular, is_new);
        Ride {
            frame,
            start: *body,
            lever,
            relative: local.rotated(self.axes),
            carried: Velocities {
                linear: frame.velocity(lever.as_vec3()),
                angular: frame.spin(),
            },
        }
    }

    /// Ends a ride after which the engine has left the body at `end`. Returns its true state.
    pub fn after_step(
        &mut self,
        ride: &Ride,
        end: &RigidState,
        treatment: &Treatment,
    ) -> RigidState {
        let FrameStep { from, to, dt, turn } = ride.frame;
        let to_local = self.axes.conjugate();
        let mut travel = ride.relative_travel(end, treatment.substeps);
        let motion = BodyMotion {
            position: self.travel + to_local * travel,
            velocity: to_local * (end.velocities.linear - ride.carried.linear),
            spin: to_local * (end.velocities.angular - ride.carried.angular),
            gyration_radius: treatment.gyration_radius,
            is_driven: treatment.is_driven(),
        };
        let drift = Drift {
            mean_speed: travel.length() / dt,
            chord_speed: ride.carried.angular.length_squared() * ride.lever.length() as f32 * dt,
            may_sleep: treatment.may_sleep,
        };
        let verdict = self.rest.after_step(&motion, &drift, dt);
        let mut rotation = end.pose.rotation;
        if verdict.is_pinned {
            travel = Vec3::ZERO;
            rotation = (turn * ride.start.pose.rotation.as_dquat())
                .normalize()
                .as_quat();
        }
        self.travel += to_local * travel;
        self.axes = (turn * self.axes.as_dquat()).normalize().as_quat();

        let lever = turn * (ride.lever + travel.as_dvec3());
        let origin = to.pose.position.as_dvec3() + lever - (rotation * end.local_center).as_dvec3();
        self.remainder = (origin - origin.as_vec3().as_dvec3()).as_vec3();
        let local = Velocities {
            linear: motion.velocity * verdict.kept,
            angular: motion.spin * verdict.kept,
        };
        let frame_velocity = to.velocity + to.spin.cross(lever.as_vec3());
        let start_frame_velocity = from.velocity + from.spin.cross(ride.lever.as_vec3());
        self.last_step = Some(LastStep {
            start: ride.start.origin_motion(),
            dt,
            acceleration: (frame_velocity - start_frame_velocity) / dt,
            relative: local,
        });
        let relative = local.rotated(self.axes);
        RigidState {
            pose: Pose {
                position: origin.as_vec3(),
                rotation,
            },
            local_center: end.local_center,
            velocities: Velocities {
                linear: frame_velocity + relative.linear,
                angular: to.spin + relative.angular,
            },
        }
    }

    /// Returns the motion of the body's origin this many seconds from the time at which it has the
    /// motion `now`. A character that stands on the body would slip if this were a straight line.
    pub fn motion_after(&self, now: &Moving, seconds: f32) -> Moving {
        let Some(last) = &self.last_step else {
            return now.after(seconds);
        };
        if seconds < 0.0 {
            let path = Placement::through(last.start, *now, -f64::from(last.dt)..0.0);
            return path.at_time(f64::from(seconds));
        }
        let mut motion = now.after(seconds);
        motion.pose.position += last.acceleration * (0.5 * seconds * seconds);
        motion.velocity += last.acceleration * seconds;
        motion
    }
}
