//! The moving frame that carries a member through one tick.
//!
//! The crowd works in world space, where members in different frames can meet. It needs the frame
//! only to tell a member's own motion from that of its ship.

use glam::Vec3;

use crate::collision::Capsule;
use crate::field::Query;
use crate::motion::{RestFrame, Surroundings};
use crate::space::Moving;

/// A member's rest frame, which is the world where nothing moves. Times are seconds into the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MemberFrame {
    frame: Option<RestFrame>,
    /// The scene time at which the tick begins, in seconds.
    start_time: f64,
}

impl MemberFrame {
    pub(super) fn at(point: Vec3, surroundings: &Surroundings<'_>) -> Self {
        if !point.is_finite() || !surroundings.has_valid_time() {
            return Self::default();
        }
        let query = Query::new(point, surroundings.time).channel(surroundings.channel);
        Self {
            frame: RestFrame::at(surroundings.gravity, query, surroundings.dt),
            start_time: surroundings.time,
        }
    }

    /// Returns the frame's velocity at the member, at the start of the tick.
    pub(super) fn start_velocity(&self) -> Vec3 {
        (self.frame.as_ref()).map_or(Vec3::ZERO, |frame| frame.carry().velocity)
    }

    /// Converts a capsule in the frame to the world.
    pub(super) fn carry_capsule(&self, capsule: &Capsule, seconds: f32) -> Capsule {
        self.map_or(*capsule, seconds, |frame, time| Capsule {
            a: frame.point_to_world(capsule.a, time),
            b: frame.point_to_world(capsule.b, time),
            radius: capsule.radius,
        })
    }

    /// Converts a rigid body's state in the frame to the world.
    pub(super) fn carry_body(&self, body: &Moving, seconds: f32) -> Moving {
        self.map_or(*body, seconds, |frame, time| {
            frame.moving_to_world(body, time)
        })
    }

    /// Converts a direction in the frame to the world.
    pub(super) fn turn(&self, direction: Vec3, seconds: f32) -> Vec3 {
        self.map_or(direction, seconds, |frame, time| {
            frame.rotation(time) * direction
        })
    }

    /// Returns how much less the frame moves `point` in `seconds` than its final velocity would.
    pub(super) fn lag(&self, point: Vec3, seconds: f32) -> Vec3 {
        self.map_or(Vec3::ZERO, seconds, |frame, time| {
            let final_velocity = frame.velocity_to_world(point, Vec3::ZERO, time);
            final_velocity * seconds - frame.displacement(point, time)
        })
    }

    fn map_or<T>(&self, at_rest: T, seconds: f32, moving: impl FnOnce(&RestFrame, f64) -> T) -> T {
        let time = self.start_time + f64::from(seconds);
        (self.frame.as_ref()).map_or(at_rest, |frame| moving(frame, time))
    }
}
