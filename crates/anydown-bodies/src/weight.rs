//! The gravity that a rigid body feels in a moving frame and in a plane.

use anydown::glam::Vec3;
use anydown::motion::{PlaneLock, RestFrame};

/// Where one body is during one step.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// The frame that leads at the body, if anything moves there.
    pub frame: Option<&'a RestFrame>,
    /// The lock that holds the body to a plane, if any.
    pub plane_lock: Option<PlaneLock>,
    /// The body's velocity at the start of the step.
    pub velocity: Vec3,
    /// The length of the step, in seconds.
    pub dt: f32,
}

impl Setting<'_> {
    /// Returns the body's acceleration relative to its frame, under a `pull` that was sampled this
    /// many seconds into the step. It is in the frame's axes at the start.
    pub fn gravity(&self, pull: Vec3, seconds: f32) -> Vec3 {
        let mut weight = pull;
        if let Some(frame) = self.frame {
            let carry = frame.carry();
            weight -= carry.spin.cross(pull) * seconds + carry.felt_acceleration;
        }
        if let Some(lock) = self.plane_lock {
            weight = lock.gravity(weight);
        }
        self.with_handover(weight)
    }

    /// Returns the acceleration of a body whose weight is already known, as a ragdoll's is from its
    /// character. That leaves only the frames which have a share but do not lead.
    pub fn with_handover(&self, weight: Vec3) -> Vec3 {
        let Some(frame) = self.frame else {
            return weight;
        };
        let handover = frame.handover_change(self.velocity) / self.dt;
        weight + (self.plane_lock).map_or(handover, |lock| lock.project(handover))
    }
}
