//! The camera's rotation as the up direction changes, by carrying the view or by a shift.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::probe::Probe;
use super::smoothing::decay;
use super::target::{Footing, Subject};
use super::zones::Mode;
use super::{CameraSettings, State};
use crate::space::quat;
use crate::space::turn::{Turn, across, angle};

/// A shift begins when gravity turns this many radians ahead of the camera, in the air.
const SHIFT_ANGLE: f32 = 0.6;
/// The length of the raycast for the aim point, in metres.
const MAX_AIM_DISTANCE: f32 = 1000.0;
/// An aim point nearer than this many of the subject's radii would swing the view wildly, so the
/// view keeps its direction instead.
const MIN_AIM_RADII: f32 = 8.0;
/// Roll is undefined when the view is within this sine of straight up or down.
const MIN_ROLL_SINE: f32 = 0.03;
/// The number of time constants in `turn_time` when the view is carried. Three cover 95%.
const CARRY_TIME_CONSTANTS: f32 = 3.0;
/// A shift may turn this many times as fast as a carried view, to leave time for starting and stopping.
const MAX_SHIFT_FACTOR: f32 = 1.16;
/// Round a tiny planet, a carried view may turn this many times as fast as up does on average.
const MEAN_TURN_FACTOR: f32 = 1.25;
/// The time constant of that average, in seconds. One edge of a thin plate does not raise the limit.
const MEAN_TURN_TIME: f32 = 1.1;
/// A shift speeds up for this fraction of its time, and slows down for as long.
const SHIFT_RAMP: f32 = 0.12;
/// A shift's time is up when less than this many seconds are left, so that rounding adds no frame.
const SHIFT_TIME_TOLERANCE: f32 = 1e-5;

/// A shift in progress: the camera is rolling upright after gravity swung in the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shift {
    /// The seconds since the shift began.
    elapsed: f32,
    /// The seconds that it should last.
    duration: f32,
    /// The point that is kept in the middle of the view, as an offset from the subject's centre.
    aim_offset: Option<Vec3>,
    /// The velocity that the subject has gained since the shift began. The aim point keeps the
    /// velocity from before, or flying past the point would spin the view.
    gained_velocity: Vec3,
    /// The offset of the eyes from the subject's centre, in the last frame.
    eye_offset: Vec3,
}

impl Shift {
    /// Turns the aim point about the eyes.
    pub(super) fn rotate(&mut self, rotation: Quat) {
        if let Some(offset) = &mut self.aim_offset {
            *offset = self.eye_offset + rotation * (*offset - self.eye_offset);
        }
    }

    pub(super) fn turn_with_frame(&mut self, rotation: Quat) {
        self.aim_offset = self.aim_offset.map(|offset| rotation * offset);
        self.gained_velocity = rotation * self.gained_velocity;
        self.eye_offset = rotation * self.eye_offset;
    }

    /// Returns the subject's move in this frame, relative to the aim point.
    fn drift(&mut self, previous: &Subject, subject: &Subject, dt: f32) -> Vec3 {
        // A frame that accelerates changes only the world velocity, and a change of frame only the other.
        let in_world = subject.velocity - previous.velocity;
        let in_frame = subject.own_velocity - previous.own_velocity;
        let gain = if in_world.length() < in_frame.length() {
            in_world
        } else {
            in_frame
        };
        self.gained_velocity += gain;
        (self.gained_velocity - gain * 0.5) * dt
    }

    /// Returns the fraction of the remaining turn that the next `dt` covers. The speed of the whole
    /// turn rises steadily, holds, and falls steadily.
    fn step_fraction(&self, dt: f32) -> f32 {
        if self.elapsed + dt >= self.duration - SHIFT_TIME_TOLERANCE {
            return 1.0;
        }
        let ramp = |time: f32| time * time / (2.0 * SHIFT_RAMP);
        let turn_left_at = |seconds: f32| {
            let time_left = 1.0 - seconds / self.duration;
            if time_left < SHIFT_RAMP {
                ramp(time_left)
            } else if time_left < 1.0 - SHIFT_RAMP {
                time_left - SHIFT_RAMP * 0.5
            } else {
                1.0 - SHIFT_RAMP - ramp(1.0 - time_left)
            }
        };
        1.0 - turn_left_at(self.elapsed + dt) / turn_left_at(self.elapsed)
    }
}

impl CameraSettings {
    /// Returns the most radians by which a carried view turns in `seconds`.
    pub(super) fn max_turn(&self, seconds: f32) -> f32 {
        if self.turn_time > 0.0 {
            FRAC_PI_2 * seconds / self.turn_time
        } else {
            f32::INFINITY
        }
    }
}

impl State {
    /// Returns the up direction that the view should have.
    pub(super) fn wanted_up(&self, subject: &Subject) -> Vec3 {
        let Mode::SideOn { normal, screen_up } = self.mode else {
            return subject.up;
        };
        let in_plane = subject.up.reject_from_normalized(normal);
        let has_direction = in_plane.length() > MIN_ROLL_SINE;
        screen_up.unwrap_or(across(
            if has_direction { in_plane } else { self.up },
            normal,
        ))
    }

    /// Returns the turn that is left before the view is upright.
    pub(super) fn righting(&self, subject: &Subject) -> Turn {
        Turn::between(
            self.up,
            self.wanted_up(subject),
            across(self.aim(), self.up),
        )
    }

    /// Turns the view about up with ground that spins within the rest frame.
    pub(super) fn turn_with_ground(&mut self, subject: &Subject, probe: &Probe<'_>, dt: f32) {
        if let Footing::Grounded(surface) = subject.footing
            && let Some(ground) = probe.collision.frame(surface, probe.time)
            && !self.mode.is_locked()
        {
            let yaw = (ground.spin - subject.frame_spin).dot(self.up) * dt;
            self.turn_view(yaw, 0.0);
            self.turn_latch(quat::from_axis_angle(self.up, yaw));
        }
    }

    /// Begins a shift if gravity has swung in the air. `old_eye_offset` is from the subject's centre.
    pub(super) fn detect_shift(
        &mut self,
        previous: &Subject,
        subject: &Subject,
        old_eye_offset: Vec3,
        settings: &CameraSettings,
        probe: &Probe<'_>,
    ) {
        let lag = angle(self.up, subject.up);
        let is_in_air = [previous.footing, subject.footing].contains(&Footing::Airborne);
        let has_swung_again = angle(previous.up, subject.up) > SHIFT_ANGLE;
        let may_shift = is_in_air && !self.mode.is_locked() && !settings.keep_aim;
        if !(may_shift && lag > SHIFT_ANGLE && (self.shift.is_none() || has_swung_again)) {
            return;
        }
        // The ray runs along the line of sight, from level with the eyes.
        let sight_offset = old_eye_offset + self.offset.reject_from_normalized(self.aim());
        let sight = self.aim() * MAX_AIM_DISTANCE;
        let hit = probe.scaled(0.0).cast(subject.center + sight_offset, sight);
        self.shift = Some(Shift {
            elapsed: 0.0,
            duration: settings.turn_time * (lag / FRAC_PI_2).max(1.0),
            aim_offset: hit.map(|hit| sight_offset + self.aim() * hit.distance),
            gained_velocity: Vec3::ZERO,
            eye_offset: old_eye_offset,
        });
    }

    /// Turns the camera's up toward the one that it should have. Outside a shift, the view turns too.
    pub(super) fn follow_up(
        &mut self,
        previous: &Subject,
        subject: &Subject,
        settings: &CameraSettings,
        dt: f32,
    ) {
        let lag = self.righting(subject);
        let mut max_angle = settings.max_turn(dt);
        let mut fraction = 1.0 - decay(dt, settings.turn_time / CARRY_TIME_CONSTANTS);
        if let Some(shift) = &self.shift {
            max_angle *= MAX_SHIFT_FACTOR;
            fraction = shift.step_fraction(dt);
        } else {
            let turn = Turn::between(previous.up, subject.up, lag.axis);
            self.mean_turn *= decay(dt, MEAN_TURN_TIME);
            self.mean_turn += turn.axis * turn.angle / MEAN_TURN_TIME;
            max_angle = max_angle.max(self.mean_turn.length() * MEAN_TURN_FACTOR * dt);
        }
        let step = |lag: Turn| lag.at_most((lag.angle * fraction).min(max_angle));
        let eye_lag = Turn::between(self.eyes.up, subject.up, across(self.aim(), self.eyes.up));
        self.eyes.up = (step(eye_lag) * self.eyes.up).normalize();
        let rotation = step(lag);
        self.up = (rotation * self.up).normalize();
        if self.shift.is_some() {
            return;
        }
        if settings.keep_aim {
            self.roll_toward(self.up, 1.0, max_angle);
            return;
        }
        let view = quat::product(rotation, self.view);
        let right = view * Vec3::X;
        self.view = quat::compose(quat::from_arc(right, across(right, self.up)), view);
    }

    /// Keeps the view on the aim point and rolls it upright, if a shift is in progress. The shift
    /// ends when its time is up and it is upright.
    pub(super) fn advance_shift(
        &mut self,
        previous: &Subject,
        subject: &Subject,
        settings: &CameraSettings,
        dt: f32,
    ) {
        let Some(mut shift) = self.shift.take() else {
            return;
        };
        shift.eye_offset = self.eyes.position - subject.center;
        let camera = shift.eye_offset + self.offset;
        let drift = shift.drift(previous, subject, dt);
        shift.aim_offset = shift
            .aim_offset
            .map(|offset| offset - drift)
            .filter(|offset| offset.distance(shift.eye_offset) > subject.radius * MIN_AIM_RADII);
        if let Some(offset) = shift.aim_offset {
            let turn = Turn::between(
                self.aim(),
                (offset - camera).normalize_or(self.aim()),
                self.up,
            );
            self.view = quat::compose(turn.at_most(settings.max_turn(dt)), self.view);
        }

        let wanted_up = self.wanted_up(subject);
        let max_angle = settings.max_turn(dt) * MAX_SHIFT_FACTOR;
        let is_level = self.roll_toward(wanted_up, shift.step_fraction(dt), max_angle);
        shift.elapsed += dt;
        let is_upright = is_level && angle(self.up, wanted_up) <= max_angle;
        if shift.elapsed < shift.duration - SHIFT_TIME_TOLERANCE || !is_upright {
            self.shift = Some(shift);
        }
    }

    /// Rolls the view by `fraction` of the way to level under `up`, but at most `max_angle`.
    /// Returns whether that limit was enough.
    fn roll_toward(&mut self, up: Vec3, fraction: f32, max_angle: f32) -> bool {
        let forward = self.aim();
        let level_right = forward.cross(up);
        if level_right.length() <= MIN_ROLL_SINE {
            return true;
        }
        let roll = Turn::between(self.view * Vec3::X, level_right.normalize(), forward);
        let wanted_angle = roll.angle * fraction;
        self.view = quat::compose(roll.at_most(wanted_angle.min(max_angle)), self.view);
        wanted_angle <= max_angle
    }
}
