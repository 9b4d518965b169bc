//! Predictive avoidance: where the arm is about to be, and how much of it will be free there.

use glam::{Vec2, Vec3};

use super::arm::Arm;
use super::probe::Probe;
use super::target::Subject;
use crate::space::quat;
use crate::space::turn::Turn;

/// The times ahead at which the arm is tested, in seconds, with the longest last.
const TIMES_AHEAD: [f32; 3] = [0.15, 0.3, 0.45];
/// The fraction of the arm by which the camera can gently pull in each second. A far obstacle
/// therefore asks for less than a near one.
const GENTLE_PULL_RATE: f32 = 1.0;
/// The view is not expected to go on turning for more than this many radians.
const MAX_YAW: f32 = 0.6;

/// How the eyes and the view are moving.
pub(super) struct Course<'a> {
    pub(super) subject: &'a Subject,
    /// The rate at which the view turns left about the subject's up, in radians a second.
    pub(super) yaw_rate: f32,
    /// The turn that the view has yet to make, to be upright.
    pub(super) righting: Turn,
    /// The rate of that turn, in radians a second.
    pub(super) righting_rate: f32,
}

/// The most that the camera should take of its arm, to be ready for what is coming.
pub(super) struct Forecast {
    /// The fraction of the arm's length.
    pub(super) reach: f32,
    /// The fractions of its offsets to the right and up.
    pub(super) room: Vec2,
}

impl Course<'_> {
    /// Tests `arm` at several times along the course. Obstacles are taken to stay where they are
    /// in the subject's rest frame.
    pub(super) fn forecast(&self, arm: &Arm, eyes: Vec3, probe: &Probe<'_>) -> Forecast {
        let Subject {
            center,
            up,
            own_velocity,
            radius,
            ..
        } = *self.subject;
        let [soonest, .., latest] = TIMES_AHEAD;
        // The feet stop a fall, and the eyes' own path stops any other move.
        let fall = up * own_velocity.dot(up).min(0.0);
        let run = own_velocity - fall;
        let free_length = |origin: Vec3, velocity: Vec3| {
            let hit = probe.cast_past_thin(origin, velocity * latest);
            hit.map_or(f32::MAX, |hit| (hit.distance - radius).max(0.0))
        };
        let max_fall = free_length(center, fall);
        let max_run = free_length(eyes, run);

        let mut forecast = Forecast {
            reach: 1.0,
            room: Vec2::ONE,
        };
        for time in TIMES_AHEAD {
            let yaw = (self.yaw_rate * time).clamp(-MAX_YAW, MAX_YAW);
            let mut future = *arm;
            future.rotate(self.righting.at_most(self.righting_rate * time));
            future.rotate(quat::from_axis_angle(up, yaw));
            future.root = (run * time).clamp_length_max(max_run);
            future.root += (fall * time).clamp_length_max(max_fall);
            let room = future.room(eyes, probe);
            let reach = future.narrowed(room).reach(eyes, probe);
            // An arm that starts in a wall is somewhere that the eyes will not go.
            if reach > 0.0 {
                let slack = (time - soonest) * GENTLE_PULL_RATE;
                forecast.reach = forecast.reach.min(reach + slack);
                forecast.room = forecast.room.min(room + slack);
            }
        }
        forecast
    }
}
