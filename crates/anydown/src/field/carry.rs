//! How moving sources and areas carry what is in their pull.

use glam::{Quat, Vec3};

use super::Query;
use crate::space::span::Span;
use crate::space::{Moving, Placement, Pose};

/// How the frames around a point carry it during one step. The default carries nothing.
///
/// A body in flight accelerates by the pull, plus [`Self::acceleration`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Carry {
    /// The velocity of the leading frame at the point, in m/s.
    pub velocity: Vec3,
    /// The angular velocity of the leading frame, in rad/s. A planet's spin is no part of it.
    pub spin: Vec3,
    /// The acceleration of the frames that do not carry, in m/s². Weight is the pull less this.
    pub felt_acceleration: Vec3,
    /// The rotation that the leading frame has made since it started, even if it is now at rest.
    /// The planes of a `plane_lock` turn by this.
    pub turn: Quat,
    /// The path of the leading frame, if it moves.
    pub(crate) leader: Option<Span>,
    /// The sum over the frames that carry, each by its share.
    pub(crate) carried: Transport,
    /// The length of the step, in seconds.
    pub(super) dt: f32,
}

impl Carry {
    /// Returns the carry of one frame that moves and turns with `placement`, for the step of `dt`
    /// seconds that begins at the query. Use it in a [`Gravity`](super::Gravity) of your own.
    pub fn by(placement: &Placement, query: Query<'_>, dt: f64) -> Self {
        let path = path_of(placement, query.time, dt);
        Self {
            turn: placement.turn_at(query.time),
            carried: path.map_or(Transport::default(), |path| {
                Transport::of(&path, query.point)
            }),
            ..Self::led_by(path, query.point, dt)
        }
    }

    pub(super) fn led_by(leader: Option<Span>, point: Vec3, dt: f64) -> Self {
        let start = leader.map_or(Moving::default(), |path| path.from);
        Self {
            velocity: start.velocity_at(point),
            spin: start.spin,
            leader,
            dt: dt as f32,
            ..Self::default()
        }
    }

    /// Returns whether no frame moves, so that the pull is the whole acceleration.
    pub fn is_zero(&self) -> bool {
        self.leader.is_none()
            && self.carried == Transport::default()
            && self.felt_acceleration == Vec3::ZERO
    }

    /// Returns the mean acceleration over the step that the frames add to something that moves at
    /// `velocity`, in m/s² and in world space. It includes the Coriolis term of a frame that turns.
    pub fn acceleration(&self, velocity: Vec3) -> Vec3 {
        // The relative velocity turns with the frame during the step, which is the second term.
        let turning = self.carried.turning(velocity);
        self.carried.acceleration(velocity) + self.carried.spin.cross(turning) * (1.5 * self.dt)
    }
}

/// Returns the path of `placement` during a step, or `None` if it is at rest.
pub(super) fn path_of(placement: &Placement, time: f64, dt: f64) -> Option<Span> {
    if placement.is_still() || !(dt > 0.0 && dt.is_finite()) {
        return None;
    }
    let end_time = time + dt;
    let from = placement.at_time(time);
    let path = Span::new(from, placement.at_time(end_time), time..end_time);
    (!path.is_still()).then_some(path)
}

/// Returns the path of the origin of `placement` during a step, or `None` if that is at rest.
pub(super) fn translation_of(placement: &Placement, time: f64, dt: f64) -> Option<Span> {
    let mut path = path_of(placement, time, dt)?;
    for end in [&mut path.from, &mut path.to] {
        end.pose = Pose::at(end.pose.position);
        end.spin = Vec3::ZERO;
    }
    (!path.is_still()).then_some(path)
}

/// The acceleration that keeps something on a straight line in a frame, as a function of its
/// velocity. The transports of several frames add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Transport {
    /// The mean acceleration of the point that is fixed to the frame, in m/s².
    pub(super) point_acceleration: Vec3,
    /// The mean angular velocity, in rad/s.
    spin: Vec3,
    /// The cross product of `spin` and the velocity of the point that is fixed to the frame.
    spin_cross_velocity: Vec3,
}

impl Transport {
    pub(crate) fn of(path: &Span, point: Vec3) -> Self {
        let Span { from, to, .. } = path;
        let start_lever = point - from.pose.position;
        let end_lever = to.pose.rotation * (from.pose.rotation.conjugate() * start_lever);
        let change = (to.velocity - from.velocity)
            + (to.spin.cross(end_lever) - from.spin.cross(start_lever));
        let spin = from.spin.midpoint(to.spin);
        Self {
            point_acceleration: change / path.duration(),
            spin,
            spin_cross_velocity: spin.cross(from.velocity_at(point)),
        }
    }

    /// Returns the point's acceleration, plus the Coriolis term.
    pub(crate) fn acceleration(&self, velocity: Vec3) -> Vec3 {
        self.point_acceleration + self.turning(velocity) * 2.0
    }

    /// Returns the rate at which the frame turns the velocity relative to it, in m/s².
    fn turning(&self, velocity: Vec3) -> Vec3 {
        self.spin.cross(velocity) - self.spin_cross_velocity
    }

    /// Adds `other` times `share`.
    pub(super) fn add(&mut self, other: &Self, share: f32) {
        self.point_acceleration += other.point_acceleration * share;
        self.spin += other.spin * share;
        self.spin_cross_velocity += other.spin_cross_velocity * share;
    }
}
