//! A vehicle as a rigid body of unit mass, during one tick.

use glam::{Quat, Vec3};

use super::{Handling, HullCapsule, Vehicle};
use crate::collision::Capsule;
use crate::motion::PlaneLock;
use crate::space::{Moving, Pose, quat};

/// A car has this many times the inertia of its box, so that a glancing blow does not spin it round.
const CAR_INERTIA_FACTOR: f32 = 3.0;

/// A rigid body. Its impulses are per kilogram, so they are changes of velocity.
#[derive(Clone, Copy, Debug)]
pub(super) struct RigidBody {
    /// The centre of mass at the start of the tick.
    start: Vec3,
    /// How far the centre of mass has moved since then. Kept apart, it does not round away far
    /// from the origin.
    pub(super) travel: Vec3,
    pub(super) rotation: Quat,
    /// The velocity of the centre of mass.
    pub(super) velocity: Vec3,
    /// The angular velocity, in rad/s.
    pub(super) spin: Vec3,
    /// The centre of mass in the vehicle's frame.
    local_center: Vec3,
    /// The inverse of the principal moments of inertia, per kilogram.
    inverse_inertia: Vec3,
    /// The plane that the body moves and turns in, if it is held to one.
    plane_lock: Option<PlaneLock>,
}

impl RigidBody {
    /// Creates the body of a vehicle whose frame is `frame`.
    pub(super) fn new(vehicle: &Vehicle, frame: &Moving) -> Self {
        let bounds = vehicle.settings.hull.bounds();
        let squares = bounds.size() * bounds.size();
        let mut inertia = (squares.element_sum() - squares) / 12.0;
        if matches!(vehicle.settings.handling, Handling::Car(_)) {
            inertia *= CAR_INERTIA_FACTOR;
        }
        let lever = frame.pose.rotation * bounds.center();
        Self {
            start: frame.pose.position + lever,
            travel: Vec3::ZERO,
            rotation: frame.pose.rotation,
            velocity: frame.velocity + frame.spin.cross(lever),
            spin: frame.spin,
            local_center: bounds.center(),
            inverse_inertia: inertia.recip(),
            plane_lock: None,
        }
    }

    /// Holds the body to a plane, if there is one.
    pub(super) fn locked(mut self, plane_lock: Option<PlaneLock>) -> Self {
        self.plane_lock = plane_lock;
        self.hold_to_plane();
        self
    }

    /// Returns the part of `vector` that the body can move along.
    pub(super) fn in_plane(&self, vector: Vec3) -> Vec3 {
        self.plane_lock.map_or(vector, |lock| lock.project(vector))
    }

    /// Returns the part of the rotation vector `turn` that the body can make.
    fn about_normal(&self, turn: Vec3) -> Vec3 {
        (self.plane_lock).map_or(turn, |lock| turn.project_onto_normalized(lock.normal()))
    }

    /// Removes the velocities that would take the body out of its plane.
    pub(super) fn hold_to_plane(&mut self) {
        self.velocity = self.in_plane(self.velocity);
        self.spin = self.about_normal(self.spin);
    }

    /// Returns the centre of mass.
    pub(super) fn center(&self) -> Vec3 {
        self.start + self.travel
    }

    /// Returns the vector from the centre of mass to a point of the vehicle's frame.
    pub(super) fn lever(&self, local: Vec3) -> Vec3 {
        self.rotation * (local - self.local_center)
    }

    /// Returns the world position of a point of the vehicle's frame.
    pub(super) fn to_world(self, local: Vec3) -> Vec3 {
        self.start + (self.travel + self.lever(local))
    }

    pub(super) fn place(&self, capsule: &HullCapsule) -> Capsule {
        Capsule {
            a: self.to_world(capsule.a),
            b: self.to_world(capsule.b),
            radius: capsule.radius,
        }
    }

    /// Returns the pose and velocity of the vehicle's frame.
    pub(super) fn frame(&self) -> Moving {
        Moving {
            pose: Pose {
                position: self.to_world(Vec3::ZERO),
                rotation: self.rotation,
            },
            velocity: self.velocity_at(self.lever(Vec3::ZERO)),
            spin: self.spin,
        }
    }

    pub(super) fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    pub(super) fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Returns the velocity of the point at `lever` from the centre of mass.
    pub(super) fn velocity_at(&self, lever: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(lever)
    }

    /// Returns the change of spin that `impulse` causes at `lever`.
    fn spin_from(&self, impulse: Vec3, lever: Vec3) -> Vec3 {
        let local_torque = self.rotation.conjugate() * self.about_normal(lever.cross(impulse));
        self.about_normal(self.rotation * (local_torque * self.inverse_inertia))
    }

    /// Returns the speed that a unit impulse along `direction` gives the point at `lever`.
    pub(super) fn inverse_effective_mass(&self, direction: Vec3, lever: Vec3) -> f32 {
        1.0 + self.spin_from(direction, lever).cross(lever).dot(direction)
    }

    pub(super) fn apply_impulse(&mut self, impulse: Vec3, lever: Vec3) {
        self.velocity += self.in_plane(impulse);
        self.spin += self.spin_from(impulse, lever);
    }

    /// Moves the body by `offset`, and rotates it by the rotation vector `turn`.
    pub(super) fn displace(&mut self, offset: Vec3, turn: Vec3) {
        self.travel += offset;
        if let Some(axis) = turn.try_normalize() {
            let rotation = quat::from_axis_angle(axis, turn.length());
            self.rotation = quat::compose(rotation, self.rotation);
        }
    }

    /// Moves the body at its velocities for `dt` seconds.
    pub(super) fn drift(&mut self, dt: f32) {
        self.displace(self.velocity * dt, self.spin * dt);
    }
}
