use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Aabb, Pose, quat, vector};
use crate::invalid::{Checked, Within, finite, finite_vector, not_zero, positive};

/// A circle that carries an object round an axis without turning it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// A point on the axis.
    pub center: Vec3,
    /// Seen from where this points, the object goes anticlockwise.
    pub axis: Vec3,
    /// Seconds a lap.
    pub period: f32,
}

/// Back-and-forth travel that eases to rest at each end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shuttle {
    /// From the near end to the far one.
    pub offset: Vec3,
    /// Seconds there and back.
    pub period: f32,
    /// The fraction of a period already done at time zero.
    pub phase: f32,
}

/// How an object moves, as a function of scene time. The parts add up.
///
/// Vectors are in the axes of the object's parent, or of the world if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Metres a second.
    pub velocity: Vec3,
    /// A rotation vector about the object's own position, in degrees a second.
    pub spin: Vec3,
    /// A circle to follow.
    pub orbit: Option<Orbit>,
    /// A line to go back and forth on.
    pub shuttle: Option<Shuttle>,
}

impl Motion {
    /// With this steady velocity.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self {
            velocity: vector(velocity),
            ..self
        }
    }

    /// With this spin, in degrees a second.
    #[must_use]
    pub fn spin(self, spin: impl Into<[f32; 3]>) -> Self {
        Self {
            spin: vector(spin),
            ..self
        }
    }

    /// With one lap of `axis`, which passes through `center`, every `period` seconds.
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

    /// With a trip to `offset` and back every `period` seconds, starting `phase` of the way in.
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

    fn is_still(&self) -> bool {
        *self == Self::default()
    }

    fn apply(&self, start: &Pose, time: f64) -> Moving {
        let mut now = Moving::still(*start);
        if self.is_still() {
            return now;
        }
        let mut position = start.position.as_dvec3() + self.velocity.as_dvec3() * time;
        now.velocity = self.velocity;
        if let Some(axis) = self.spin.try_normalize() {
            let turns = f64::from(self.spin.length()) / 360.0 * time;
            now.pose.rotation = quat::compose(rotation(axis, turns), start.rotation);
            now.spin = self.spin.map(f32::to_radians);
        }
        if let Some(Orbit {
            center,
            axis,
            period,
        }) = self.orbit
        {
            let (axis, arm) = (axis.normalize(), start.position - center);
            let swung = rotation(axis, time / f64::from(period)) * arm;
            position += swung.as_dvec3() - arm.as_dvec3();
            now.velocity += axis.cross(swung) * (TAU as f32 / period);
        }
        if let Some(Shuttle {
            offset,
            period,
            phase,
        }) = self.shuttle
        {
            let (sin, cos) = libm::sincos(TAU * (time / f64::from(period) + f64::from(phase)));
            position += offset.as_dvec3() * (0.5 - 0.5 * cos);
            now.velocity += offset * (0.5 * sin * TAU / f64::from(period)) as f32;
        }
        now.pose.position = position.as_vec3();
        now
    }

    fn check(&self) -> Checked {
        finite_vector("velocity", self.velocity)?;
        finite_vector("spin", self.spin)?;
        if let Some(orbit) = self.orbit {
            finite_vector("center", orbit.center)
                .and(not_zero("axis", orbit.axis))
                .and(positive("period", orbit.period))
                .within("orbit")?;
        }
        if let Some(shuttle) = self.shuttle {
            finite_vector("offset", shuttle.offset)
                .and(positive("period", shuttle.period))
                .and(finite("phase", shuttle.phase))
                .within("shuttle")?;
        }
        Ok(())
    }
}

/// The angle stays in f64 so that a spin is as smooth after a day as after a second.
fn rotation(axis: Vec3, turns: f64) -> Quat {
    let (sin, cos) = libm::sincos(turns.fract() * TAU * 0.5);
    Quat::from_vec4((axis * sin as f32).extend(cos as f32))
}

/// A pose, and how fast it is changing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moving {
    /// Where it is.
    pub pose: Pose,
    /// The velocity of the pose's position, in metres a second.
    pub velocity: Vec3,
    /// A rotation vector in radians a second.
    pub spin: Vec3,
}

impl Moving {
    /// At rest at `pose`.
    pub fn still(pose: Pose) -> Self {
        Self {
            pose,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
        }
    }

    /// The velocity of a world point that is fixed to this frame.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.pose.position)
    }
}

/// Where an object is at every time: a starting pose, a motion, and perhaps a parent to ride on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The pose before any motion, in the parent's frame.
    pub pose: Pose,
    /// How it moves from there.
    pub motion: Motion,
    /// The frame that `pose` and `motion` are given in; the world if none.
    pub parent: Option<Arc<Placement>>,
    /// Seconds of scene time from which `motion` counts.
    pub since: f64,
}

impl From<Pose> for Placement {
    fn from(pose: Pose) -> Self {
        Self {
            pose,
            ..Self::default()
        }
    }
}

impl Placement {
    /// Still at `position`.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Pose::at(position).into()
    }

    /// For something that an engine moves: at `from` when `time` begins, and at `to` when it ends, with no change of speed.
    /// A character that stands on it is then carried along.
    pub fn between(from: Pose, to: Pose, time: std::ops::Range<f64>) -> Self {
        let rate = ((time.end - time.start) as f32).recip();
        if from == to || !rate.is_finite() {
            return to.into();
        }
        let turn = quat::compose(to.rotation, from.rotation.conjugate());
        let spin = quat::to_rotation_vector(turn).map(f32::to_degrees);
        let motion = Motion::default()
            .velocity((to.position - from.position) * rate)
            .spin(spin * rate);
        Self {
            pose: to,
            motion,
            parent: None,
            since: time.end,
        }
    }

    /// With this motion.
    #[must_use]
    pub fn moving(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// Riding on `parent`.
    #[must_use]
    pub fn child_of(self, parent: &Placement) -> Self {
        Self {
            parent: Some(Arc::new(parent.clone())),
            ..self
        }
    }

    /// With `outer` as the parent of its outermost frame.
    #[must_use]
    pub fn within(&self, outer: &Placement) -> Self {
        self.clone().child_of(
            &self
                .parent
                .as_ref()
                .map_or_else(|| outer.clone(), |parent| parent.within(outer)),
        )
    }

    /// Whether the pose is the same at every time.
    pub fn is_still(&self) -> bool {
        self.motion.is_still() && self.parent.as_ref().is_none_or(|parent| parent.is_still())
    }

    /// The world pose and velocity at `time` seconds.
    pub fn at_time(&self, time: f64) -> Moving {
        let own = self.motion.apply(&self.pose, time - self.since);
        let Some(parent) = &self.parent else {
            return own;
        };
        let outer = parent.at_time(time);
        let pose = outer.pose.then(&own.pose);
        Moving {
            pose,
            velocity: outer.velocity_at(pose.position) + outer.pose.rotation * own.velocity,
            spin: outer.spin + outer.pose.rotation * own.spin,
        }
    }

    /// A world box that holds `local` at every time.
    pub(crate) fn sweep(&self, local: &Aabb) -> Aabb {
        let Motion {
            velocity,
            spin,
            orbit,
            shuttle,
        } = self.motion;
        if velocity != Vec3::ZERO || !local.is_finite() {
            return Aabb::EVERYWHERE;
        }
        let mut swept = match spin == Vec3::ZERO {
            true => local.placed(&self.pose),
            false => Aabb::around([self.pose.position]).grown(local.radius()),
        };
        if let Some(orbit) = orbit {
            let arm = (self.pose.position - orbit.center).reject_from(orbit.axis);
            swept = Aabb {
                min: swept.min - arm,
                max: swept.max - arm,
            }
            .grown(arm.length());
        }
        if let Some(Shuttle { offset, .. }) = shuttle {
            swept = swept.join(&Aabb {
                min: swept.min + offset,
                max: swept.max + offset,
            });
        }
        self.parent
            .as_ref()
            .map_or(swept, |parent| parent.sweep(&swept))
    }

    pub(crate) fn check(&self) -> Checked {
        self.pose
            .check()
            .and(crate::invalid::finite("since", (self.since * 1e-3) as f32))?;
        self.motion.check().within("motion")?;
        self.parent
            .as_ref()
            .map_or(Ok(()), |parent| parent.check().within("parent"))
    }
}
