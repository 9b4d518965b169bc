//! The frame that leads at a point, for the length of one step.

use glam::{Quat, Vec3};

use super::FrameView;
use crate::field::{Carry, Gravity, Query, Transport};
use crate::motion::Surroundings;
use crate::space::span::Span;
use crate::space::{Moving, Pose, Transfer, quat};

/// The moving frame that leads at a point, for one step. Its coordinates are the world's at the
/// start of the step, and move with it from there.
///
/// Code that is written for a still world is exact in a moving one if it runs in this frame:
///
/// ```
/// use anydown::glam::Vec3;
/// use anydown::motion::RestFrame;
/// use anydown::space::Motion;
/// use anydown::{Field, Gravity, Query, Shape, Source};
///
/// let planet = Source::new("planet", Shape::sphere(10.0)).moving(Motion::default().orbit([100.0, 0.0, 0.0], Vec3::Y, 30.0));
/// let field = Field::new([planet], [], [])?;
/// let (time, dt) = (0.0, 0.01);
/// let mut position = Vec3::new(0.0, 12.0, 0.0);
/// let query = Query::new(position, time);
/// let mut velocity = field.carry(query, dt).velocity;
///
/// let frame = RestFrame::at(&field, query, dt).unwrap();
/// velocity = frame.enter(velocity);
/// velocity += frame.view(&field).sample(query).gravity * dt as f32;
/// position += velocity * dt as f32;
/// velocity = frame.velocity_to_world(position, velocity, time + dt);
/// position = frame.point_to_world(position, time + dt);
/// assert!((position.z - 0.209).abs() < 1e-3, "it has gone along with the planet");
/// # Ok::<(), anydown::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RestFrame {
    carry: Carry,
    path: Span,
    /// The point for which the frame was chosen.
    point: Vec3,
    /// The carry's felt acceleration, in the axes that the frame has halfway through the step.
    pub(super) felt_acceleration: Vec3,
}

/// Where a rest frame is at one instant.
#[derive(Clone, Copy)]
pub(super) struct Instant {
    /// The frame's origin at the start of the step.
    start: Vec3,
    /// The frame's origin now, and its rotation since the start.
    pub(super) now: Moving,
}

impl RestFrame {
    /// Returns the frame for the step of `dt` seconds that begins at the query, or `None` where
    /// nothing moves.
    pub fn at(gravity: &(impl Gravity + ?Sized), query: Query<'_>, dt: f64) -> Option<Self> {
        let carry = gravity.carry(query, dt);
        let mut path = match carry.leader {
            Some(path) => path,
            None if carry.is_zero() => return None,
            // A frame at rest leads, and others have a share.
            None => {
                let still = Moving::still(Pose::at(query.point));
                Span::new(still, still, query.time..query.time + dt)
            }
        };
        let (from, to) = (path.from.pose.rotation, path.to.pose.rotation);
        path.to.pose.rotation = if from == to {
            Quat::IDENTITY
        } else {
            quat::compose(to, from.conjugate())
        };
        path.from.pose.rotation = Quat::IDENTITY;
        let felt = carry.felt_acceleration;
        Some(Self {
            felt_acceleration: felt.midpoint(path.to.pose.rotation.conjugate() * felt),
            carry,
            path,
            point: query.point,
        })
    }

    /// Returns a frame that makes `transfer` between the start of its path and the end.
    pub(super) fn jumping(transfer: &Transfer) -> Self {
        let mut path = Span::new(transfer.from, transfer.to, 0.0..1.0);
        path.from.pose.rotation = Quat::IDENTITY;
        path.to.pose.rotation = transfer.rotation();
        Self {
            carry: Carry::default(),
            path,
            point: path.from.pose.position,
            felt_acceleration: Vec3::ZERO,
        }
    }

    /// Returns the carry that the frame was chosen from.
    pub fn carry(&self) -> &Carry {
        &self.carry
    }

    /// Returns `inner`, which is a `Gravity`, a `Collision` or `Volumes`, as this frame sees it.
    /// Its gravity is the weight: the pull, less the acceleration of frames that do not carry.
    pub fn view<'a, T: ?Sized>(&'a self, inner: &'a T) -> FrameView<'a, T> {
        FrameView { frame: self, inner }
    }

    /// Calls `run` with `surroundings` as this frame sees them.
    pub fn with_view<R>(
        &self,
        surroundings: &Surroundings<'_>,
        run: impl FnOnce(&Surroundings<'_>) -> R,
    ) -> R {
        let volumes = surroundings.volumes.map(|volumes| self.view(volumes));
        run(&Surroundings {
            gravity: &self.view(surroundings.gravity),
            collision: &self.view(surroundings.collision),
            volumes: volumes.as_ref().map(|volumes| volumes as _),
            outer: Some((self, surroundings)),
            ..*surroundings
        })
    }

    /// Returns the velocity with which something in flight at the frame's point begins the step,
    /// relative to the frame. That includes the step's [`Self::handover_change`].
    pub fn enter(&self, velocity: Vec3) -> Vec3 {
        velocity - self.carry.velocity + self.handover_change(velocity)
    }

    /// Returns the change over the step that something in flight gets, beyond its weight and the
    /// frame's own motion, in m/s. It is zero where one frame carries alone.
    pub fn handover_change(&self, velocity: Vec3) -> Vec3 {
        let own = (self.carry.leader).map_or(Transport::default(), |path| {
            Transport::of(&path, self.point)
        });
        let carried = self.carry.carried.acceleration(velocity);
        (carried - own.acceleration(velocity) + self.carry.felt_acceleration) * self.path.duration()
    }

    /// Returns the motion of the frame's origin at `time`, with its rotation since the start of the
    /// step. A physics engine's integration carries its bodies with this.
    pub fn motion(&self, time: f64) -> Moving {
        self.instant(time).now
    }

    /// Returns how far the frame has moved `point` by `time`. This is precise far from the origin.
    pub fn displacement(&self, point: Vec3, time: f64) -> Vec3 {
        self.instant(time).displacement(point)
    }

    /// Returns the frame's rotation from the start of the step to `time`. It takes a direction in
    /// the frame to the world.
    pub fn rotation(&self, time: f64) -> Quat {
        self.instant(time).now.pose.rotation
    }

    /// Returns the frame's angular velocity at `time`, in rad/s.
    pub fn spin(&self, time: f64) -> Vec3 {
        self.instant(time).now.spin
    }

    /// Converts a point in the frame to the world.
    pub fn point_to_world(&self, point: Vec3, time: f64) -> Vec3 {
        self.instant(time).point_to_world(point)
    }

    /// Converts a point in the world to the frame.
    pub fn point_to_local(&self, point: Vec3, time: f64) -> Vec3 {
        self.instant(time).point_to_local(point)
    }

    /// Converts the velocity of something at `point` to the world. Both are in the frame.
    pub fn velocity_to_world(&self, point: Vec3, velocity: Vec3, time: f64) -> Vec3 {
        self.instant(time).velocity_to_world(point, velocity)
    }

    /// Converts the velocity of something at `point` to the frame. Both are in the world.
    pub fn velocity_to_local(&self, point: Vec3, velocity: Vec3, time: f64) -> Vec3 {
        self.instant(time).velocity_to_local(point, velocity)
    }

    /// Converts a rigid body's state in the frame to the world.
    pub fn moving_to_world(&self, local: &Moving, time: f64) -> Moving {
        let instant = self.instant(time);
        let rotation = instant.now.pose.rotation;
        Moving {
            pose: Pose {
                position: instant.point_to_world(local.pose.position),
                rotation: turned(rotation, local.pose.rotation),
            },
            velocity: instant.velocity_to_world(local.pose.position, local.velocity),
            spin: instant.now.spin + rotation * local.spin,
        }
    }

    /// Converts a rigid body's state in the world to the frame.
    pub fn moving_to_local(&self, world: &Moving, time: f64) -> Moving {
        let instant = self.instant(time);
        let inverse = instant.now.pose.rotation.conjugate();
        Moving {
            pose: Pose {
                position: instant.point_to_local(world.pose.position),
                rotation: turned(inverse, world.pose.rotation),
            },
            velocity: instant.velocity_to_local(world.pose.position, world.velocity),
            spin: inverse * (world.spin - instant.now.spin),
        }
    }

    pub(super) fn path(&self) -> &Span {
        &self.path
    }

    pub(super) fn instant(&self, time: f64) -> Instant {
        Instant {
            start: self.path.from.pose.position,
            now: self.path.at_time(time),
        }
    }
}

impl Instant {
    pub(super) fn displacement(&self, point: Vec3) -> Vec3 {
        let pose = &self.now.pose;
        (pose.position - self.start) + quat::displacement(pose.rotation, point - self.start)
    }

    pub(super) fn point_to_world(&self, point: Vec3) -> Vec3 {
        point + self.displacement(point)
    }

    pub(super) fn point_to_local(&self, point: Vec3) -> Vec3 {
        let pose = &self.now.pose;
        let turn = quat::displacement(pose.rotation.conjugate(), point - pose.position);
        point + ((self.start - pose.position) + turn)
    }

    pub(super) fn direction_to_world(&self, direction: Vec3) -> Vec3 {
        self.now.pose.rotation * direction
    }

    pub(super) fn direction_to_local(&self, direction: Vec3) -> Vec3 {
        self.now.pose.rotation.conjugate() * direction
    }

    pub(super) fn velocity_to_world(&self, point: Vec3, velocity: Vec3) -> Vec3 {
        self.now.velocity_at(self.point_to_world(point)) + self.direction_to_world(velocity)
    }

    pub(super) fn velocity_to_local(&self, point: Vec3, velocity: Vec3) -> Vec3 {
        self.direction_to_local(velocity - self.now.velocity_at(point))
    }
}

/// Returns `inner` followed by `turn`, and keeps its bits if there is no turn.
pub(super) fn turned(turn: Quat, inner: Quat) -> Quat {
    if turn == Quat::IDENTITY {
        inner
    } else {
        quat::compose(turn, inner)
    }
}
