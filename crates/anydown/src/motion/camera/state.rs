//! The state of the camera, and the order in which one frame advances it.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::CameraSettings;
use super::arm::{Arm, FRAMING_SLOPE};
use super::boom::{Boom, BoomFrame};
use super::damping::Damping;
use super::eyes::Eyes;
use super::forecast::Course;
use super::orbit::Orbit;
use super::probe::Probe;
use super::rotation::Shift;
use super::smoothing::Spring;
use super::steering::HeldStick;
use super::target::Subject;
use super::zones::{Framing, Goal, Mode};
use crate::space::turn::{Turn, across, angle, looking};
use crate::space::{Pose, Transfer, quat};

/// While the arm trails, the view turns to keep the eyes within this many radians of its centre (19.5°).
const MAX_OFF_CENTER: f32 = 0.34;
/// It is enough for the view to keep a point this many of the subject's radii from the eyes.
const HEAD_RADII: f32 = 0.25;
/// A zone's blend time holds until this many times that long after it is left.
const BLEND_OUT_FACTOR: f32 = 2.0;

/// Everything that the rig keeps from one frame to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    /// The subject as it was in the previous frame.
    pub(super) previous: Option<Subject>,
    /// The rotation that the player controls. It looks along its −Z.
    pub(super) view: Quat,
    /// The turn of the camera from `view`, in its own axes, that keeps the subject in the picture.
    pub(super) glance: Quat,
    pub(super) up: Vec3,
    /// The mean angular velocity of the subject's up, in radians a second.
    pub(super) mean_turn: Vec3,
    pub(super) eyes: Eyes,
    /// The camera's offset from the eyes, in world space.
    pub(super) offset: Vec3,
    pub(super) mode: Mode,
    pub(super) framing: Framing<Spring>,
    /// The blend time of the last zone, in seconds.
    zone_blend_time: f32,
    /// The seconds left in which that time still holds.
    blend_out_timer: f32,
    pub(super) orbit: Orbit,
    pub(super) shift: Option<Shift>,
    pub(super) stick: Option<HeldStick>,
    damping: Damping,
    boom: Boom,
}

impl State {
    /// Returns the state of a rig that has followed nothing.
    pub(super) fn unplaced() -> Self {
        Self {
            up: Vec3::Y,
            ..Self::default()
        }
    }

    /// Returns the state behind `subject`, with nothing left to ease.
    pub(super) fn behind(
        subject: &Subject,
        goal: &Goal,
        settings: &CameraSettings,
        probe: &Probe<'_>,
    ) -> Self {
        let mut state = Self {
            previous: Some(*subject),
            mode: goal.mode,
            up: subject.up,
            ..Self::default()
        };
        state.up = state.wanted_up(subject);
        state.view = looking(across(subject.facing, state.up), state.up);
        state.turn_view(0.0, settings.pitch.unwrap_or(0.0).to_radians());
        state.eyes.up = subject.up;
        state.eyes.update(subject, probe, 0.0);
        let framing = goal.framing_from(state.eyes.position);
        state.framing.step(&framing, 0.0, 0.0);
        state.direct_view(goal, subject, settings, 0.0, 0.0);
        state.orbit = Orbit::default();
        state.boom = Boom::new(
            &state.unpanned(&state.full_arm()),
            state.eyes.position,
            probe,
        );
        let eyes = state.eyes;
        state.update_boom(subject, &eyes, settings, probe, 0.0);
        state
    }

    pub(super) fn advance(
        &mut self,
        mut previous: Subject,
        subject: &Subject,
        goal: &Goal,
        settings: &CameraSettings,
        probe: &Probe<'_>,
        dt: f32,
    ) {
        let frame_turn = self.turn_with_frame(&mut previous, subject, dt);
        let old_eyes = self.eyes;
        let velocity = previous.own_velocity.midpoint(subject.own_velocity);
        let old_eye_offset = frame_turn * (old_eyes.position - previous.center);
        self.previous = Some(*subject);
        self.mode = goal.mode;
        if previous.is_character() && !subject.is_character() {
            self.orbit.request_recentering();
        }

        self.turn_with_ground(subject, probe, dt);
        self.detect_shift(&previous, subject, old_eye_offset, settings, probe);
        self.carry_latch(previous.up, subject);
        self.follow_up(&previous, subject, settings, dt);

        self.eyes.add_lag(&previous, subject, dt);
        self.eyes.update(subject, probe, dt);

        if let Mode::Viewpoint(viewpoint) = self.mode {
            self.hold_viewpoint(viewpoint, velocity * dt);
        }
        let blend_time = self.blend_time(goal, settings, dt);
        let framing = goal.framing_from(self.eyes.position);
        self.framing.step(&framing, blend_time, dt);
        self.damping
            .update(&self.framing.values(), velocity, self.up, dt);
        self.direct_view(goal, subject, settings, blend_time, dt);
        self.update_boom(subject, &old_eyes, settings, probe, dt);
        self.advance_shift(&previous, subject, settings, dt);
        self.glance = glance(
            self.view.conjugate() * self.offset,
            &self.full_arm(),
            subject.radius,
        );
    }

    pub(super) fn pose(&self) -> Pose {
        Pose {
            position: self.eyes.position + self.offset,
            rotation: quat::product(self.view, self.glance),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let pose = self.pose();
        pose.position.is_finite() && pose.rotation.is_normalized() && self.up.is_normalized()
    }

    /// Returns the direction that the player aims along.
    pub(super) fn aim(&self) -> Vec3 {
        self.view * Vec3::NEG_Z
    }

    pub(super) fn gravity_up(&self) -> Vec3 {
        self.previous.map_or(self.up, |subject| subject.up)
    }

    pub(super) fn heading(&self) -> Vec3 {
        let forward_under = |up: Vec3| {
            // As the view nears straight down, forward becomes the top of the screen.
            let screen_up = self.view * Vec3::Y;
            let pitch_sine = self.aim().dot(up);
            across(self.aim() - screen_up * pitch_sine * pitch_sine.abs(), up)
        };
        let up = self.gravity_up();
        if self.shift.is_some() {
            return forward_under(up);
        }
        // This is forward as it will be when the view has been carried upright.
        let forward = forward_under(self.up);
        across(Turn::between(self.up, up, forward).whole() * forward, up)
    }

    /// Turns all the state with the rest frame, and returns that turn.
    fn turn_with_frame(&mut self, previous: &mut Subject, subject: &Subject, dt: f32) -> Quat {
        let (axis, rate) = previous
            .frame_spin
            .midpoint(subject.frame_spin)
            .normalize_and_length();
        if rate == 0.0 {
            return Quat::IDENTITY;
        }
        let rotation = quat::from_axis_angle(axis, rate * dt);
        self.rotate(previous, rotation);
        rotation
    }

    /// Takes all the state along with a frame that jumps.
    pub(super) fn transfer(&mut self, transfer: &Transfer) {
        let Some(mut previous) = self.previous else {
            return;
        };
        let rotation = transfer.rotation();
        self.rotate(&mut previous, rotation);
        self.mean_turn = rotation * self.mean_turn;
        self.eyes.position = transfer.point(self.eyes.position);
        if let Mode::SideOn { normal, .. } = &mut self.mode {
            *normal = rotation * *normal;
        }
        previous.velocity = transfer.velocity(previous.center, previous.velocity);
        previous.center = transfer.point(previous.center);
        previous.facing = rotation * previous.facing;
        if previous.is_character() {
            previous.frame_spin = transfer.spin(previous.frame_spin);
        }
        self.previous = Some(previous);
    }

    /// Turns every direction and offset, and those of the `previous` subject.
    fn rotate(&mut self, previous: &mut Subject, rotation: Quat) {
        self.view = quat::compose(rotation, self.view);
        self.up = (rotation * self.up).normalize();
        self.offset = rotation * self.offset;
        self.eyes.rotate(rotation);
        self.damping.rotate(rotation);
        self.boom.rotate(rotation);
        self.turn_latch(rotation);
        if let Some(shift) = &mut self.shift {
            shift.turn_with_frame(rotation);
        }
        previous.up = rotation * previous.up;
        previous.own_velocity = rotation * previous.own_velocity;
    }

    /// Returns the time in which the numbers should settle. Leaving a zone takes as long as entering.
    fn blend_time(&mut self, goal: &Goal, settings: &CameraSettings, dt: f32) -> f32 {
        let is_leaving = self.blend_out_timer > 0.0;
        self.blend_out_timer = (self.blend_out_timer - dt).max(0.0);
        if settings.is_first_person() {
            return 0.0;
        }
        if let Some(time) = goal.zone_blend_time {
            self.zone_blend_time = time;
            self.blend_out_timer = (time * BLEND_OUT_FACTOR).max(f32::MIN_POSITIVE);
        } else if !is_leaving {
            return settings.blend_time;
        }
        self.zone_blend_time
    }

    /// Returns the arm that the camera would have if nothing were in its way.
    fn full_arm(&self) -> Arm {
        let framing = self.framing.values();
        let to_view = self.view.conjugate();
        let fixed =
            to_view * self.up * framing.rise + Vec3::new(framing.shoulder, 0.0, framing.distance);
        let end = fixed + to_view * self.damping.offset();
        // Lag and look-ahead may not push the eyes farther out of the picture than framing allows.
        let max_offset = (end.z * FRAMING_SLOPE).max(fixed.xy().length());
        Arm {
            root: Vec3::ZERO,
            rotation: self.view,
            end: end.xy().clamp_length_max(max_offset).extend(end.z),
        }
    }

    /// Returns `arm` without the share of its offsets that is a pan.
    fn unpanned(&self, arm: &Arm) -> Arm {
        arm.narrowed(Vec2::splat(1.0 - self.framing.values().pan_share))
    }

    fn update_boom(
        &mut self,
        subject: &Subject,
        old_eyes: &Eyes,
        settings: &CameraSettings,
        probe: &Probe<'_>,
        dt: f32,
    ) {
        let full_arm = self.full_arm();
        let arm = self.unpanned(&full_arm);
        let eyes = self.eyes.position;
        let course = Course {
            subject,
            yaw_rate: self.orbit.yaw_rate,
            righting: self.righting(subject),
            // A shift only rolls the view, which does not swing the arm.
            righting_rate: self.shift.map_or(settings.max_turn(1.0), |_| 0.0),
        };
        let timed_pull = if settings.pull_in_time > 0.0 {
            dt / settings.pull_in_time
        } else {
            f32::INFINITY
        };
        let frame = BoomFrame {
            probe: *probe,
            dt,
            eyes,
            old_eyes: old_eyes.position,
            push: self.eyes.push - old_eyes.push,
            // A flick of the view hides a pull that is as long as the camera's own sweep.
            max_pull: timed_pull.max(std::mem::take(&mut self.orbit.looked)),
            radius: subject.radius,
            speed: subject.own_velocity.length(),
        };
        let forecast = course.forecast(&arm, eyes, probe);
        let offset = self.boom.update(&arm, &forecast, &frame);
        self.offset = full_arm.pan(self.framing.values().pan_share, offset, eyes, probe);
    }
}

/// Returns the least turn that keeps the head in the picture, for a camera at `offset` from the
/// eyes, in the view's axes.
fn glance(offset: Vec3, arm: &Arm, radius: f32) -> Quat {
    let head_sine = radius * HEAD_RADII / offset.length();
    if head_sine >= 1.0 || arm.end.z <= radius {
        return Quat::IDENTITY;
    }
    // The allowance grows to a half turn as the camera nears the head, so it never spins there.
    let head_angle = libm::asinf(head_sine) * (1.0 + head_sine);
    let allowed = angle(arm.end, Vec3::Z).clamp(MAX_OFF_CENTER, FRAC_PI_2) + head_angle;
    let turn = Turn::between(Vec3::Z, offset.normalize(), Vec3::Y);
    turn.at_most((turn.angle - allowed).max(0.0))
}
