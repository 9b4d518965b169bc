//! Holds a rigid body to a plane with any normal.
//!
//! An engine can lock only the world's axes. So each integration constrains the body in its solver
//! as well as it can, and this takes out the drift that is left after a step.

use anydown::glam::{Quat, Vec3};
use anydown::motion::PlaneLock;
use serde::{Deserialize, Serialize};

use crate::carry::{Ride, RigidState, Velocities};

/// The distance from its plane at which a body is put back, in metres. Doing that in every step
/// would keep it from sleeping.
const MAX_DRIFT: f32 = 2e-4;
/// The sine of the tilt out of its plane at which a body is put back.
const MAX_TILT: f32 = 2e-4;
/// A body that is this far from its plane between steps has been moved by the game, in metres.
const MOVED_DISTANCE: f32 = 0.05;
/// A body whose tilt out of its plane has this sine between steps has been turned by the game.
const TURNED_TILT: f32 = 0.05;
/// A plane that has turned with its frame is that of a lock whose unit normal is this near its own.
const MAX_NORMAL_ERROR: f32 = 1e-4;

/// The plane of one body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyPlane {
    lock: PlaneLock,
    /// The distance of the body's origin from the world's along the normal, in metres.
    offset: f64,
    /// The normal in the body's frame.
    local_normal: Vec3,
}

impl BodyPlane {
    /// Returns the plane that `lock` holds `body` to in the next step. That is the `old` one, unless
    /// the lock is new or the game has put the body in another plane.
    pub fn keep_or_take(
        old: Option<Self>,
        lock: Option<PlaneLock>,
        body: &RigidState,
    ) -> Option<Self> {
        let lock = lock?;
        let holds = |old: &Self| {
            old.lock.normal().distance(lock.normal()) < MAX_NORMAL_ERROR
                && old.drift(body).abs() < MOVED_DISTANCE
                && old.tilt(body) < TURNED_TILT
        };
        Some(old.filter(holds).unwrap_or_else(|| Self {
            lock,
            offset: offset_of(lock, body.pose.position),
            local_normal: body.pose.rotation.conjugate() * lock.normal(),
        }))
    }

    /// Returns whether a plane that has been decoded can be used.
    pub fn is_valid(&self) -> bool {
        self.lock.normal().is_normalized() && self.local_normal.is_normalized()
    }

    /// Returns the plane's lock.
    pub fn lock(&self) -> PlaneLock {
        self.lock
    }

    /// Returns `velocities` with no motion out of the plane, but that of a `frame` which carries it.
    pub fn constrain(&self, velocities: Velocities, frame: Velocities) -> Velocities {
        let normal = self.lock.normal();
        let across = velocities.linear - frame.linear;
        Velocities {
            linear: velocities.linear - across.project_onto_normalized(normal),
            angular: velocities.angular.project_onto_normalized(normal)
                + self.lock.project(frame.angular),
        }
    }

    /// Moves and turns the plane with the `ride` that the body has just had, if any. Returns the body put
    /// back in the plane, if it has drifted.
    pub fn after_step(&mut self, body: &RigidState, ride: Option<&Ride>) -> Option<RigidState> {
        let mut frame = Velocities::default();
        if let Some(ride) = ride {
            let [start, end] = ride.carried_origin();
            self.offset -= start.dot(self.lock.normal().as_dvec3());
            self.lock = self.lock.turned(ride.turn());
            self.offset += end.dot(self.lock.normal().as_dvec3());
            frame = ride.end_velocities_at(body.pose.position);
        }
        let drift = self.drift(body);
        if drift.abs() < MAX_DRIFT && self.tilt(body) < MAX_TILT {
            return None;
        }
        let normal = self.lock.normal();
        let tilted = body.pose.rotation * self.local_normal;
        let righting = Quat::from_vec4(tilted.cross(normal).extend(1.0 + tilted.dot(normal)));
        let mut corrected = *body;
        corrected.pose.position -= normal * drift;
        if righting.length_squared() > 0.0 {
            corrected.pose.rotation = (righting * body.pose.rotation).normalize();
        }
        corrected.velocities = self.constrain(body.velocities, frame);
        Some(corrected)
    }

    fn drift(&self, body: &RigidState) -> f32 {
        (offset_of(self.lock, body.pose.position) - self.offset) as f32
    }

    fn tilt(&self, body: &RigidState) -> f32 {
        (body.pose.rotation * self.local_normal).distance(self.lock.normal())
    }
}

fn offset_of(lock: PlaneLock, point: Vec3) -> f64 {
    point.as_dvec3().dot(lock.normal().as_dvec3())
}
