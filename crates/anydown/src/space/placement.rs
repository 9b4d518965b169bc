//! An object's place in the transform hierarchy, at every time.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::span::Span;
use super::{Aabb, FrameId, Motion, Moving, Pose, quat};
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
    /// The frame that this placement is, if a game can move it by that id.
    pub frame: Option<FrameId>,
    /// The rotation that `pose` had before a game moved the placement. The planes of a `plane_lock`
    /// in an area have turned as far as that area has since then.
    pub start_rotation: Option<Quat>,
    /// The path that takes the place of `pose` and `motion`, which then describe only its end.
    pub(crate) path: Option<Span>,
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
    /// Use it for a solid that an engine moves, so that a character standing on it is carried along.
    /// Its velocity jumps from one tick to the next, so for a source or an area use [`Self::through`].
    pub fn between(from: Pose, to: Pose, time: Range<f64>) -> Self {
        let end = Moving::arriving(&from, to, (time.end - time.start) as f32);
        if end == Moving::still(to) {
            return to.into();
        }
        Self::leaving(&end, time.end)
    }

    /// Creates a placement that moves smoothly from the state `from` at the start of `time` to the
    /// state `to` at its end, and then keeps its velocities.
    ///
    /// If each tick starts in the state in which the last one ended, a source or an area that is
    /// placed so carries what is in it.
    pub fn through(from: Moving, to: Moving, time: Range<f64>) -> Self {
        let path = Span::new(from, to, time);
        if path.is_still() {
            return to.pose.into();
        }
        Self::along(path)
    }

    /// Creates a placement that follows `path`. It counts as moving even if the path is still, so
    /// that a frame that stops and starts stays where it is in the broad phases.
    pub(super) fn along(path: Span) -> Self {
        Self {
            path: Some(path),
            ..Self::leaving(&path.to, path.end_time)
        }
    }

    /// Creates a placement that keeps the velocities that `state` has at `time`.
    fn leaving(state: &Moving, time: f64) -> Self {
        let degrees = state.spin.map(f32::to_degrees);
        Self {
            motion: Motion::default().velocity(state.velocity).spin(degrees),
            since: time,
            ..state.pose.into()
        }
    }

    /// Sets the placement's motion.
    #[must_use]
    pub fn moving(self, motion: Motion) -> Self {
        Self {
            motion,
            path: None,
            ..self
        }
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
        self.motion.is_still()
            && self.path.is_none()
            && self.parent.as_ref().is_none_or(|parent| parent.is_still())
    }

    /// Returns the world pose and velocity at `time` seconds.
    pub fn at_time(&self, time: f64) -> Moving {
        let local = self.local_at(time);
        let Some(parent) = &self.parent else {
            return local;
        };
        parent.at_time(time).then(&local)
    }

    /// Returns the rotation in the world that the placement has made from its start to `time`.
    pub(crate) fn turn_at(&self, time: f64) -> Quat {
        if !self.has_moved() {
            return Quat::IDENTITY;
        }
        let now = self.at_time(time).pose.rotation;
        quat::compose(now, self.start_in_world().conjugate())
    }

    /// Returns whether the placement moves, or has been turned since it started.
    pub(crate) fn has_moved(&self) -> bool {
        !self.is_still()
            || self.start_rotation.is_some()
            || (self.parent.as_ref()).is_some_and(|parent| parent.has_moved())
    }

    pub(crate) fn start_in_world(&self) -> Quat {
        let own = self.start_rotation.unwrap_or(self.pose.rotation);
        (self.parent.as_ref()).map_or(own, |parent| quat::compose(parent.start_in_world(), own))
    }

    /// Returns the pose and velocity at `time` seconds, in the parent's frame.
    pub(crate) fn local_at(&self, time: f64) -> Moving {
        match &self.path {
            Some(path) => path.at_time(time),
            None => self.motion.evaluate(&self.pose, time - self.since),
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
        if velocity != Vec3::ZERO || self.path.is_some() || !local.is_finite() {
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
        if let Some(path) = &self.path {
            path.check()?;
        }
        if let Some(parent) = &self.parent {
            parent.check().within("parent")?;
        }
        Ok(())
    }
}
