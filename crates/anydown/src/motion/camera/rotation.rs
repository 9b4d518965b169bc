//! The camera's rotation as the up direction changes, by carrying the view or by a shift.

use glam::Vec3;

use super::{CameraRig, smoothing_fraction};
use crate::collision::Ray;
use crate::motion::{Character, Surroundings};
use crate::space::quat;
use crate::space::turn::{Turn, across, angle};

/// A shift begins when gravity turns this many radians ahead of the camera, in the air.
const SHIFT_ANGLE: f32 = 0.6;
/// The length of the raycast for the aim point, in metres.
const MAX_AIM_DISTANCE: f32 = 1000.0;
/// An aim point nearer than this many metres would swing the view wildly, so the view keeps its
/// direction instead.
const MIN_AIM_DISTANCE: f32 = 2.5;
/// Roll is undefined when the view is within this sine of straight up or down.
const MIN_ROLL_SINE: f32 = 0.03;
/// The number of time constants in `turn_time` when the view is carried. Three cover 95%.
const CARRY_TIME_CONSTANTS: f32 = 3.0;
/// A shift ends when less than this many seconds are left, so that rounding adds no frame.
const SHIFT_TIME_TOLERANCE: f32 = 1e-5;

/// A shift in progress: the camera is rolling upright after gravity swung in the air.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    /// The seconds since the shift began.
    elapsed: f32,
    /// The point that is kept in the middle of the view.
    pub(super) aim_point: Option<Vec3>,
    /// The character's velocity when the shift began. The aim point moves with it, or flying past
    /// the point would spin the view.
    aim_velocity: Vec3,
}

impl Shift {
    /// Returns the fraction of the remaining turn that the next `dt` covers, with smoothstep easing.
    fn step_fraction(&self, dt: f32, turn_time: f32) -> f32 {
        if self.elapsed + dt >= turn_time - SHIFT_TIME_TOLERANCE {
            return 1.0;
        }
        let turn_left_at = |seconds: f32| {
            let time_left = 1.0 - seconds / turn_time;
            time_left * time_left * (3.0 - 2.0 * time_left)
        };
        1.0 - turn_left_at(self.elapsed + dt) / turn_left_at(self.elapsed)
    }
}

impl CameraRig {
    /// Turns the view with spinning ground. Then begins a shift, or carries the view toward the
    /// character's up.
    pub(super) fn follow_up_direction(
        &mut self,
        previous: &Character,
        character: &Character,
        surroundings: &Surroundings<'_>,
        dt: f32,
    ) {
        if let Some(ground) = character.ground
            && let Some(frame) = surroundings
                .collision
                .frame(ground.surface, surroundings.time)
        {
            self.look((frame.spin.dot(self.up) * dt).to_degrees(), 0.0);
        }

        let lag = Turn::between(self.up, character.gravity_up, self.heading());
        let is_in_air = previous.ground.is_none() || character.ground.is_none();
        let has_swung_again = angle(previous.gravity_up, character.gravity_up) > SHIFT_ANGLE;
        if is_in_air && lag.angle > SHIFT_ANGLE && (self.shift.is_none() || has_swung_again) {
            let ray = Ray::new(self.eyes, self.aim(), MAX_AIM_DISTANCE);
            let hit = surroundings.collision.cast(&ray, surroundings.time);
            self.shift = Some(Shift {
                elapsed: 0.0,
                aim_point: hit.map(|hit| hit.point),
                aim_velocity: previous.velocity,
            });
        }
        if self.shift.is_none() {
            self.carry_view(lag, dt);
        }
    }

    /// Rotates the up direction and the view through a part of `lag`, and levels the horizon.
    fn carry_view(&mut self, lag: Turn, dt: f32) {
        let time_constant = self.settings.turn_time / CARRY_TIME_CONSTANTS;
        let rotation = lag.at_most(lag.angle * smoothing_fraction(dt, time_constant));
        self.up = (rotation * self.up).normalize();
        let view = quat::product(rotation, self.view);
        let right = view * Vec3::X;
        self.view = quat::compose(quat::from_arc(right, across(right, self.up)), view);
    }

    /// Turns the camera's up toward `target_up`, if a shift is in progress.
    pub(super) fn advance_shift_up(&mut self, target_up: Vec3, dt: f32) {
        let Some(shift) = self.shift else {
            return;
        };
        let turn = Turn::between(self.up, target_up, across(self.aim(), self.up));
        let fraction = shift.step_fraction(dt, self.settings.turn_time);
        self.up = (turn.at_most(turn.angle * fraction) * self.up).normalize();
    }

    /// Keeps the view on the aim point and rolls it toward `target_up`, if a shift is in progress.
    /// This ends the shift when its time is up.
    pub(super) fn advance_shift_view(&mut self, target_up: Vec3, dt: f32) {
        let Some(mut shift) = self.shift.take() else {
            return;
        };
        shift.aim_point = shift
            .aim_point
            .map(|point| point + shift.aim_velocity * dt)
            .filter(|point| point.distance(self.eyes) > MIN_AIM_DISTANCE);
        if let Some(point) = shift.aim_point {
            let turn = Turn::between(self.aim(), (point - self.eyes).normalize(), self.up);
            self.view = quat::product(turn.whole(), self.view);
        }

        let forward = self.aim();
        let level_right = forward.cross(target_up);
        if level_right.length() > MIN_ROLL_SINE {
            let roll = Turn::between(self.view * Vec3::X, level_right.normalize(), forward);
            let fraction = shift.step_fraction(dt, self.settings.turn_time);
            self.view = quat::product(roll.at_most(roll.angle * fraction), self.view);
        }
        self.view = quat::normalize(self.view);

        shift.elapsed += dt;
        if shift.elapsed < self.settings.turn_time - SHIFT_TIME_TOLERANCE {
            self.shift = Some(shift);
        }
    }
}
