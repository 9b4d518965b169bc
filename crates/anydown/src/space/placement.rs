//! An object's place in the transform hierarchy, at every time.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::{Aabb, Motion, Moving, Pose, quat};
use crate::invalid::{Checked, Within, finite};

/// Scales a time before it is validated as a length is, so that it may be a thousand times larger.
const TIME_VALIDATION_SCALE: f64 = 1e-3;

/// Where an object is at every time: a starting pose, a motion, and an optional parent.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The pose before any motion, in the parent's frame.
    pub pose: Pose,
    /// How the object moves from that pose.
    pub motion: Motion,
    /// The frame in which `pose` and `motion` are given, or `None` for the world.
    pub parent: Option<Arc<Placement>>,
    /// The scene time at which `motion` starts from `pose`, in seconds.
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
    /// Creates a placement that is at rest at `position`.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Pose::at(position).into()
    }

    /// Creates a placement that moves at a constant velocity, from the pose `from` at the start of
    /// `time` to the pose `to` at its end.
    ///
    /// Use it for an object that an engine moves, so that a character standing on it is carried along.
    pub fn between(from: Pose, to: Pose, time: Range<f64>) -> Self {
        let per_second = ((time.end - time.start) as f32).recip();
        if from == to || !per_second.is_finite() {
            return to.into();
        }
        let rotation = quat::compose(to.rotation, from.rotation.conjugate());
        let degrees = quat::to_rotation_vector(rotation).map(f32::to_degrees);
        let motion = Motion::default()
            .velocity((to.position - from.position) * per_second)
            .spin(degrees * per_second);
        Self {
            pose: to,
            motion,
            parent: None,
            since: time.end,
        }
    }

    /// Sets the placement's motion.
    #[must_use]
    pub fn moving(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// Sets the placement's parent.
    #[must_use]
    pub fn child_of(self, parent: &Placement) -> Self {
        Self {
            parent: Some(Arc::new(parent.clone())),
            ..self
        }
    }

    /// Returns this placement with `outer` added at the root of its chain of parents.
    #[must_use]
    pub fn within(&self, outer: &Placement) -> Self {
        match &self.parent {
            Some(parent) => self.clone().child_of(&parent.within(outer)),
            None => self.clone().child_of(outer),
        }
    }

    /// Returns whether the pose is the same at every time.
    pub fn is_still(&self) -> bool {
        self.motion.is_still() && self.parent.as_ref().is_none_or(|parent| parent.is_still())
    }

    /// Returns the world pose and velocity at `time` seconds.
    pub fn at_time(&self, time: f64) -> Moving {
        let local = self.motion.evaluate(&self.pose, time - self.since);
        let Some(parent) = &self.parent else {
            return local;
        };
        let parent = parent.at_time(time);
        let pose = parent.pose.then(&local.pose);
        Moving {
            pose,
            velocity: parent.velocity_at(pose.position) + parent.pose.rotation * local.velocity,
            spin: parent.spin + parent.pose.rotation * local.spin,
        }
    }

    /// Returns world bounds that contain the box `local` at every time.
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

        let mut swept = if spin == Vec3::ZERO {
            local.placed(&self.pose)
        } else {
            Aabb::around([self.pose.position]).grown(local.radius())
        };
        if let Some(orbit) = orbit {
            let from_axis = (self.pose.position - orbit.center).reject_from(orbit.axis);
            swept = swept.translated(-from_axis).grown(from_axis.length());
        }
        if let Some(shuttle) = shuttle {
            swept = swept.join(&swept.translated(shuttle.offset));
        }

        match &self.parent {
            Some(parent) => parent.sweep(&swept),
            None => swept,
        }
    }

    pub(crate) fn check(&self) -> Checked {
        self.pose.check()?;
        finite("since", (self.since * TIME_VALIDATION_SCALE) as f32)?;
        self.motion.check().within("motion")?;
        if let Some(parent) = &self.parent {
            parent.check().within("parent")?;
        }
        Ok(())
    }
}
