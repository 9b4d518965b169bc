//! Scripted motion, in closed form, so that any time can be evaluated without stepping to it.

use std::f64::consts::TAU;

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Pose, Transfer, quat, vector};
use crate::invalid::{Checked, Invalid, Within, finite, finite_vector, not_zero, positive};

/// The shortest period of an orbit or a shuttle, in seconds. It keeps their accelerations finite.
const MIN_PERIOD: f32 = 1e-3;

/// A circular path that carries an object round an axis without rotating it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// A point on the axis.
    pub center: Vec3,
    /// The direction of the axis. Seen from where it points, the object travels anticlockwise.
    pub axis: Vec3,
    /// The duration of one lap, in seconds.
    pub period: f32,
}

impl Orbit {
    fn check(&self) -> Checked {
        finite_vector("center", self.center)?;
        not_zero("axis", self.axis)?;
        check_period(self.period)
    }
}

/// Back-and-forth travel along a line, which eases to rest at each end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shuttle {
    /// The vector from the near end of the line to the far end.
    pub offset: Vec3,
    /// The duration of one round trip, in seconds.
    pub period: f32,
    /// The fraction of a period that has already passed at time zero.
    pub phase: f32,
}

impl Shuttle {
    fn check(&self) -> Checked {
        finite_vector("offset", self.offset)?;
        check_period(self.period)?;
        finite("phase", self.phase)
    }
}

/// How an object moves, as a function of scene time. Its four components add up.
///
/// Vectors are in the axes of the object's parent, or of the world if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// A constant linear velocity, in metres a second.
    pub velocity: Vec3,
    /// A constant angular velocity about the object's own position, in degrees a second.
    pub spin: Vec3,
    /// A circle that the object follows.
    pub orbit: Option<Orbit>,
    /// A line along which the object travels back and forth.
    pub shuttle: Option<Shuttle>,
}

impl Motion {
    /// Sets the linear velocity, in metres a second.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self {
            velocity: vector(velocity),
            ..self
        }
    }

    /// Sets the angular velocity, in degrees a second.
    #[must_use]
    pub fn spin(self, spin: impl Into<[f32; 3]>) -> Self {
        Self {
            spin: vector(spin),
            ..self
        }
    }

    /// Sets an orbit of one lap every `period` seconds round `axis`, which passes through `center`.
    #[must_use]
    pub fn orbit(
        self,
        center: impl Into<[f32; 3]>,
        axis: impl Into<[f32; 3]>,
        period: f32,
    ) -> Self {
        Self {
            orbit: Some(Orbit {
                center: vector(center),
                axis: vector(axis),
                period,
            }),
            ..self
        }
    }

    /// Sets a trip to `offset` and back every `period` seconds, of which the fraction `phase` has
    /// passed at time zero.
    #[must_use]
    pub fn shuttle(self, offset: impl Into<[f32; 3]>, period: f32, phase: f32) -> Self {
        Self {
            shuttle: Some(Shuttle {
                offset: vector(offset),
                period,
                phase,
            }),
            ..self
        }
    }

    pub(super) fn is_still(&self) -> bool {
        *self == Self::default()
    }

    /// Returns the pose and velocity of an object `time` seconds after it left `start`.
    pub(super) fn evaluate(&self, start: &Pose, time: f64) -> Moving {
        let mut state = Moving::still(*start);
        if self.is_still() {
            return state;
        }

        let mut position = start.position.as_dvec3() + self.velocity.as_dvec3() * time;
        state.velocity = self.velocity;

        if let Some(axis) = self.spin.try_normalize() {
            let revolutions = f64::from(self.spin.length()) / 360.0 * time;
            state.pose.rotation = quat::compose(rotation(axis, revolutions), start.rotation);
            state.spin = self.spin.map(f32::to_radians);
        }

        if let Some(orbit) = self.orbit {
            let axis = orbit.axis.as_dvec3().normalize();
            let period = f64::from(orbit.period);
            let start_offset = start.position.as_dvec3() - orbit.center.as_dvec3();
            let offset = revolved(start_offset, axis, time / period);
            position += offset - start_offset;
            state.velocity += (axis.cross(offset) * (TAU / period)).as_vec3();
        }

        if let Some(shuttle) = self.shuttle {
            let period = f64::from(shuttle.period);
            let (sin, cos) = libm::sincos(TAU * (time / period + f64::from(shuttle.phase)));
            position += shuttle.offset.as_dvec3() * (0.5 - 0.5 * cos);
            state.velocity += shuttle.offset * (0.5 * sin * TAU / period) as f32;
        }

        state.pose.position = position.as_vec3();
        state
    }

    pub(super) fn check(&self) -> Checked {
        finite_vector("velocity", self.velocity)?;
        finite_vector("spin", self.spin)?;
        if let Some(orbit) = self.orbit {
            orbit.check().within("orbit")?;
        }
        if let Some(shuttle) = self.shuttle {
            shuttle.check().within("shuttle")?;
        }
        Ok(())
    }
}

fn check_period(period: f32) -> Checked {
    positive("period", period)?;
    if period >= MIN_PERIOD {
        return Ok(());
    }
    let cause = format!("`period` is {period:e} s, which is too short to simulate");
    let fix = format!("give at least {MIN_PERIOD}");
    Err(Invalid::new("period", cause, fix))
}

/// The angle stays in `f64`, so that a spin is as smooth after a day as after a second.
fn rotation(axis: Vec3, revolutions: f64) -> Quat {
    let (sin, cos) = libm::sincos(revolutions.fract() * TAU * 0.5);
    Quat::from_vec4((axis * sin as f32).extend(cos as f32))
}

/// Rotates `offset` about the unit vector `axis`. In `f32`, a wide orbit would shake.
fn revolved(offset: DVec3, axis: DVec3, revolutions: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(revolutions.fract() * TAU);
    let along = axis * axis.dot(offset);
    along + (offset - along) * cos + axis.cross(offset) * sin
}

/// A pose with its linear and angular velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moving {
    /// The current position and rotation.
    pub pose: Pose,
    /// The linear velocity of the pose's position, in metres a second.
    pub velocity: Vec3,
    /// The angular velocity, in radians a second.
    pub spin: Vec3,
}

impl Moving {
    /// Creates a frame that is at rest at `pose`.
    pub fn still(pose: Pose) -> Self {
        Self {
            pose,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
        }
    }

    /// Returns the state in the world of something whose state in this frame is `local`.
    #[must_use]
    pub fn then(&self, local: &Self) -> Self {
        let pose = self.pose.then(&local.pose);
        Self {
            pose,
            velocity: self.velocity_at(pose.position) + self.pose.rotation * local.velocity,
            spin: self.spin + self.pose.rotation * local.spin,
        }
    }

    /// Returns the state in this frame of something whose state in the world is `world`.
    #[must_use]
    pub fn to_local(&self, world: &Self) -> Self {
        Transfer::new(*self, Self::default()).moving(world)
    }

    /// Returns the velocity of a world point that is fixed to this frame.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.pose.position)
    }
}
