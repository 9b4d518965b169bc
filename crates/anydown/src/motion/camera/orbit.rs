//! The yaw and the pitch of the view: the player's look, recentring, and the turns that zones ask for.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::smoothing::{Spring, decay};
use super::target::Subject;
use super::zones::{Goal, Mode};
use super::{CameraSettings, State};
use crate::camera_shot::MAX_PITCH_DEGREES;
use crate::space::quat;
use crate::space::turn::angle;

/// The greatest pitch above or below the horizon, in radians.
const MAX_PITCH: f32 = MAX_PITCH_DEGREES.to_radians();
/// Recentring has its full strength at this speed, in subject's radii a second.
const FULL_RECENTERING_SPEED: f32 = 12.0;
/// Recentring fades when the subject runs toward the camera, from this many radians off the view.
const RECENTERING_FADE_START: f32 = 1.75;
/// Beyond this many radians off the view, a run does not turn it.
const RECENTERING_FADE_END: f32 = 2.6;
/// Recentring stops when it would take this many times `recenter_time`.
const MAX_RECENTERING_FACTOR: f32 = 10.0;
/// The settling time of the recentring that a button asks for, in seconds.
const REQUESTED_SETTLING_TIME: f32 = 0.6;
/// That recentring ends after this many seconds.
const REQUESTED_DURATION: f32 = 1.2;
/// The time constant with which a turn dies away when nothing asks for it, in seconds.
const COASTING_TIME: f32 = 0.1;
/// The time constant with which the measured rate of yaw is smoothed, in seconds.
const YAW_RATE_SMOOTHING_TIME: f32 = 0.08;
/// A direction has no yaw when it is within this sine of vertical.
const MIN_YAW_SINE: f32 = 1e-3;
/// A zone that turns the view by more than this many radians latches the stick.
const MIN_LATCHING_YAW: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Orbit {
    /// The speed of the automatic turn to the left, in radians a second.
    yaw_speed: f32,
    /// The speed of the automatic turn upward, in radians a second.
    pitch_speed: f32,
    /// The seconds left in which the player's last look keeps the view as it is.
    look_timer: f32,
    /// The seconds left of a recentring that was asked for.
    request_timer: f32,
    /// The radians by which the player has turned the view since the last frame.
    pub(super) looked: f32,
    /// The radians by which anything has turned the view to the left since the last frame.
    yawed: f32,
    /// The smoothed rate of that turn, in radians a second.
    pub(super) yaw_rate: f32,
}

impl Orbit {
    pub(super) fn request_recentering(&mut self) {
        self.request_timer = REQUESTED_DURATION;
    }
}

/// A turn that something asks of the view. Its angles are in radians, to the left and upward.
#[derive(Default)]
struct Pull {
    yaw: Option<f32>,
    pitch: Option<f32>,
    settling_time: f32,
}

impl State {
    /// Applies the player's look, in radians.
    pub(super) fn look(&mut self, left: f32, upward: f32, settings: &CameraSettings) {
        if self.mode.is_locked() || (left == 0.0 && upward == 0.0) {
            return;
        }
        self.turn_view(left, upward);
        self.turn_latch(quat::from_axis_angle(self.up, left));
        self.orbit = Orbit {
            look_timer: settings.recenter_delay,
            looked: self.orbit.looked + libm::hypotf(left, upward),
            yawed: self.orbit.yawed + left,
            yaw_rate: self.orbit.yaw_rate,
            ..Orbit::default()
        };
    }

    /// Turns the view by these radians, and stops short of straight up and down.
    pub(super) fn turn_view(&mut self, left: f32, upward: f32) {
        let pitch = self.pitch_of(self.aim());
        let upward = upward
            .max((-MAX_PITCH - pitch).min(0.0))
            .min((MAX_PITCH - pitch).max(0.0));
        let rotation = quat::product(
            quat::from_axis_angle(self.up, left),
            quat::from_axis_angle(self.view * Vec3::X, upward),
        );
        self.view = quat::compose(rotation, self.view);
        if let Some(shift) = &mut self.shift {
            shift.rotate(rotation);
        }
    }

    /// Turns the view toward what `goal` or recentring asks for, within `blend_time` seconds.
    pub(super) fn direct_view(
        &mut self,
        goal: &Goal,
        subject: &Subject,
        settings: &CameraSettings,
        blend_time: f32,
        dt: f32,
    ) {
        self.orbit.look_timer = (self.orbit.look_timer - dt).max(0.0);
        self.orbit.request_timer = (self.orbit.request_timer - dt).max(0.0);
        let pull = if self.shift.is_some() {
            Pull::default()
        } else {
            self.choose_pull(goal, subject, settings, blend_time)
        };
        if self.mode != Mode::Orbit && pull.yaw.is_some_and(|yaw| yaw.abs() > MIN_LATCHING_YAW) {
            self.latch_stick();
        }
        let yaw = ease(&mut self.orbit.yaw_speed, pull.yaw, pull.settling_time, dt);
        let pitch = ease(
            &mut self.orbit.pitch_speed,
            pull.pitch,
            pull.settling_time,
            dt,
        );
        self.turn_view(yaw, pitch);

        self.orbit.yawed += yaw;
        if dt > 0.0 {
            let rate = std::mem::take(&mut self.orbit.yawed) / dt;
            let left = decay(dt, YAW_RATE_SMOOTHING_TIME);
            self.orbit.yaw_rate = rate + (self.orbit.yaw_rate - rate) * left;
        }
    }

    /// Turns the view and changes its distance so that a camera at `viewpoint` stays there, though
    /// the eyes have moved by `travel`. Easing alone would leave it behind.
    pub(super) fn hold_viewpoint(&mut self, viewpoint: Vec3, travel: Vec3) {
        let sight = self.eyes.position - viewpoint;
        let old_sight = sight - travel;
        let yaw = self.yaw_between(old_sight, sight);
        self.turn_view(yaw, self.pitch_of(sight) - self.pitch_of(old_sight));
        self.framing.distance.value += sight.length() - old_sight.length();
    }

    fn choose_pull(
        &self,
        goal: &Goal,
        subject: &Subject,
        settings: &CameraSettings,
        blend_time: f32,
    ) -> Pull {
        let yaw_to = |direction: Vec3| self.yaw_between(self.aim(), direction);
        let pitch_to = |degrees: f32| degrees.to_radians() - self.pitch_of(self.aim());
        let toward = |direction: Option<Vec3>| Pull {
            yaw: direction.map(yaw_to),
            pitch: goal.pitch.map(pitch_to),
            settling_time: blend_time,
        };
        let rest_pitch = goal.pitch.or(settings.pitch).map(pitch_to);
        match self.mode {
            Mode::SideOn { normal, .. } => toward(Some(-normal)),
            Mode::Viewpoint(viewpoint) => {
                let sight = self.eyes.position - viewpoint;
                Pull {
                    pitch: Some(self.pitch_of(sight) - self.pitch_of(self.aim())),
                    ..toward(Some(sight))
                }
            }
            _ if self.orbit.request_timer > 0.0 => Pull {
                yaw: Some(yaw_to(subject.facing)),
                pitch: rest_pitch,
                settling_time: REQUESTED_SETTLING_TIME,
            },
            _ if self.orbit.look_timer > 0.0 => Pull::default(),
            Mode::Heading(heading) => toward(Some(heading)),
            Mode::Orbit => match self.recentering_time(subject, settings) {
                Some(settling_time) => Pull {
                    yaw: Some(yaw_to(subject.own_velocity)),
                    pitch: rest_pitch,
                    settling_time,
                },
                None => toward(None),
            },
        }
    }

    /// Returns the settling time of automatic recentring, if the subject's travel calls for any.
    fn recentering_time(&self, subject: &Subject, settings: &CameraSettings) -> Option<f32> {
        let travel = subject.own_velocity.reject_from_normalized(self.up);
        let pace = travel.length() / (subject.radius * FULL_RECENTERING_SPEED);
        let yaw = self.yaw_between(self.aim(), travel).abs();
        let fade = (RECENTERING_FADE_END - yaw) / (RECENTERING_FADE_END - RECENTERING_FADE_START);
        let time = settings.recenter_time / (pace.min(1.0) * fade.min(1.0));
        (time > 0.0 && time < MAX_RECENTERING_FACTOR * settings.recenter_time).then_some(time)
    }

    /// Returns the turn to the left from one direction to another, in radians. It is zero if either
    /// is vertical.
    fn yaw_between(&self, from: Vec3, to: Vec3) -> f32 {
        let level = |direction: Vec3| {
            let level = direction.reject_from_normalized(self.up);
            (level.length() > MIN_YAW_SINE * direction.length()).then_some(level)
        };
        level(from).zip(level(to)).map_or(0.0, |(from, to)| {
            libm::atan2f(from.cross(to).dot(self.up), from.dot(to))
        })
    }

    fn pitch_of(&self, direction: Vec3) -> f32 {
        FRAC_PI_2 - angle(direction, self.up)
    }
}

/// Returns the part of `angle` that a spring turns through in `dt`, and updates its `speed`.
fn ease(speed: &mut f32, angle: Option<f32>, settling_time: f32, dt: f32) -> f32 {
    let Some(angle) = angle else {
        let left = decay(dt, COASTING_TIME);
        let turn = *speed * COASTING_TIME * (1.0 - left);
        *speed *= left;
        return turn;
    };
    let mut spring = Spring {
        value: 0.0,
        speed: *speed,
    };
    spring.step(angle, settling_time, dt);
    *speed = spring.speed;
    spring.value
}
