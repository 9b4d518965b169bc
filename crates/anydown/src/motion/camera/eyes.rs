//! The eyes: the point that the camera orbits. They are smoothed over the subject's sudden moves.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::probe::Probe;
use super::smoothing::decay;
use super::target::Subject;

/// The time constant with which the eyes catch up after a step or a crouch, in seconds.
const STEP_SMOOTHING_TIME: f32 = 0.07;
/// The time constant with which the eyes catch up after a character gets up, or the camera passes
/// between a character and a vehicle, in seconds.
const HANDOVER_SMOOTHING_TIME: f32 = 0.3;
/// The radius of the cast to the eyes, as a fraction of that of the boom's. It is a little larger,
/// so that eyes that stopped at a wall do not start the boom in contact with it.
const CAST_RADIUS: f32 = 1.02;
/// A handover has ended when the eyes lag by less than this, in the subject's radii.
const MIN_LAG_RADII: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Eyes {
    /// The position in the world.
    pub(super) position: Vec3,
    /// The unit direction from the subject's centre to the eyes. It follows the subject's up as the
    /// view does, even under a screen that never rolls.
    pub(super) up: Vec3,
    /// The offset by which a wall keeps the eyes from their place.
    pub(super) push: Vec3,
    /// The height by which the eyes lag behind after a step, in metres.
    step_lag: f32,
    /// The metres by which the eyes lag behind a crouch, or behind standing up from one.
    crouch_lag: f32,
    /// The offset by which the eyes lag behind after a handover.
    handover_lag: Vec3,
}

impl Eyes {
    /// Turns the offsets with the rest frame.
    pub(super) fn rotate(&mut self, rotation: Quat) {
        self.up = (rotation * self.up).normalize();
        self.push = rotation * self.push;
        self.handover_lag = rotation * self.handover_lag;
    }

    /// Makes the eyes lag behind the sudden moves that `subject` has made since `previous`.
    pub(super) fn add_lag(&mut self, previous: &Subject, subject: &Subject, dt: f32) {
        let expected_move = (subject.velocity + previous.velocity) * (0.5 * dt);
        let sudden_move = subject.center - previous.center - expected_move;
        let growth = subject.eye_height - previous.eye_height;
        if previous.is_character() != subject.is_character() {
            self.handover_lag -= sudden_move + self.up * growth;
            if subject.is_character() {
                // The vehicle is an obstacle again, and eyes that stayed low would be on its roof.
                self.handover_lag -= self.up * self.handover_lag.dot(self.up).min(0.0);
            }
            return;
        }
        if previous.is_grounded() && subject.is_grounded() {
            let step_lag = self.step_lag + sudden_move.dot(subject.up);
            self.step_lag = step_lag.max(-subject.step_height).min(subject.step_height);
        }
        self.crouch_lag += growth;
        // A character who gets up is moved at once to where there is room to stand.
        if previous.is_knocked_down && !subject.is_knocked_down {
            self.handover_lag -= sudden_move;
        }
    }

    /// Positions the eyes above the subject, or as near to there as walls allow.
    pub(super) fn update(&mut self, subject: &Subject, probe: &Probe<'_>, dt: f32) {
        self.step_lag *= decay(dt, STEP_SMOOTHING_TIME);
        self.crouch_lag *= decay(dt, STEP_SMOOTHING_TIME);
        self.handover_lag *= decay(dt, HANDOVER_SMOOTHING_TIME);

        let height = (subject.eye_height - self.step_lag - self.crouch_lag).max(0.0);
        // A ragdoll's pelvis lies too near the ground for the sphere cast to start from it.
        let lift = if subject.is_knocked_down {
            let headroom = self.up * subject.radius.min(height) * 2.0;
            probe.scaled(0.0).clip(subject.center, headroom) * 0.5
        } else {
            Vec3::ZERO
        };
        let origin = subject.center + lift;
        let probe = probe.scaled(CAST_RADIUS);
        let rise = self.up * height - lift;
        let mut free = probe.clip(origin, rise);
        // Going up first lets the eyes pass over a car that the character has just left.
        if self.handover_lag.length() > subject.radius * MIN_LAG_RADII {
            free += probe.clip(origin + free, self.handover_lag);
        } else {
            self.handover_lag = Vec3::ZERO;
        }
        let wanted = rise + self.handover_lag;
        self.position = origin + free;
        self.push = free - wanted;
    }
}
