//! A follow camera for any up direction, with no gimbal lock.
//!
//! The view is a quaternion that is carried along as up changes, so there is no yaw angle to
//! accumulate and no pole at which it breaks. Each frame takes these steps:
//!
//! 1. Follow the up direction. Walking around a planet or over an edge *carries* the view along.
//!    If gravity swings while the character is in the air, a *shift* begins instead.
//! 2. Position the eyes, smoothing out steps and keeping clear of walls.
//! 3. During a shift, keep the view on the point that it was aimed at, and only roll it upright.
//! 4. Shape cast along the boom (the spring arm), and shorten it to stay out of walls.

mod position;
mod rotation;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::rotation::Shift;
use super::{Character, Settings, Surroundings};
use crate::invalid::{Invalid, between, not_negative};
use crate::space::turn::{across, angle, looking};
use crate::space::{Pose, quat};

/// The maximum pitch above or below the horizon, in radians (89°).
const MAX_PITCH: f32 = 1.553;
/// The upper limit on `clearance`, in metres.
const MAX_CLEARANCE: f32 = 10.0;
/// A longer frame counts as this many seconds.
const MAX_FRAME_TIME: f64 = 1.0;

/// The settings of a [`CameraRig`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// The camera's distance behind the eyes, in metres. Zero gives a first-person view.
    pub distance: f32,
    /// The height of the line of sight above the eyes, in metres. Raise it so that the character
    /// does not hide the aim.
    pub rise: f32,
    /// The time that the camera takes to turn upright after a shift, in seconds. Zero snaps.
    pub turn_time: f32,
    /// The radius that is kept clear around the camera, in metres. The view clips through walls if
    /// the corners of the near plane reach farther than this.
    pub clearance: f32,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            distance: 6.0,
            rise: 0.0,
            turn_time: 0.4,
            clearance: 0.2,
        }
    }
}

impl CameraSettings {
    fn check(&self) -> Result<(), Invalid> {
        not_negative("distance", self.distance)?;
        not_negative("turn_time", self.turn_time)?;
        between("clearance", self.clearance, 0.0, MAX_CLEARANCE)?;
        not_negative("rise", self.rise)
    }
}

/// A first- or third-person camera for a character with any up. It never affects the character.
#[derive(Clone, Debug)]
pub struct CameraRig {
    settings: CameraSettings,
    /// The camera's rotation. It looks along its −Z.
    view: Quat,
    up: Vec3,
    /// The point that the boom pivots about.
    eyes: Vec3,
    /// The camera's current distance behind the eyes, in metres.
    boom_length: f32,
    /// The height by which the eyes lag behind after a step, in metres.
    step_lag: f32,
    /// The metres by which the eyes lag behind a crouch, or behind standing up from one.
    crouch_lag: f32,
    /// The offset by which the eyes lag behind after the character gets up.
    get_up_lag: Vec3,
    shift: Option<Shift>,
    /// The character as it was in the previous frame.
    previous: Option<Character>,
}

impl CameraRig {
    /// Creates a rig. It starts level, behind the character that it first follows.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(settings: CameraSettings) -> Result<Self, Invalid> {
        settings.check()?;
        Ok(Self {
            settings,
            view: Quat::IDENTITY,
            up: Vec3::Y,
            eyes: Vec3::ZERO,
            boom_length: 0.0,
            step_lag: 0.0,
            crouch_lag: 0.0,
            get_up_lag: Vec3::ZERO,
            shift: None,
            previous: None,
        })
    }

    /// Returns the rig's settings.
    pub fn settings(&self) -> CameraSettings {
        self.settings
    }

    /// Changes the rig's settings without moving the view.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid. The rig is then unchanged.
    pub fn set_settings(&mut self, settings: CameraSettings) -> Result<(), Invalid> {
        settings.check()?;
        self.settings = settings;
        Ok(())
    }

    /// Makes the next frame cut to a level view behind the character. Call it after a respawn.
    pub fn cut(&mut self) {
        self.previous = None;
    }

    /// Moves the rig along with a character that has been [rebased](Character::rebase) by `offset`.
    pub fn rebase(&mut self, offset: impl Into<[f32; 3]>) {
        let offset = Vec3::from_array(offset.into());
        self.eyes += offset;
        if let Some(previous) = &mut self.previous {
            previous.rebase(offset);
        }
    }

    /// Returns the unit direction of the view.
    pub fn aim(&self) -> Vec3 {
        self.view * Vec3::NEG_Z
    }

    /// Returns the horizontal direction that is forward on the screen. Use it as
    /// [`Input::heading`](super::Input::heading).
    pub fn heading(&self) -> Vec3 {
        let up = self
            .previous
            .map_or(self.up, |previous| previous.gravity_up);
        // As the view nears straight down, forward becomes the top of the screen.
        let screen_up = self.view * Vec3::Y;
        let pitch_sine = self.aim().dot(up);
        across(self.aim() - screen_up * pitch_sine * pitch_sine.abs(), up)
    }

    /// Returns the camera's own up, which follows gravity's.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// Turns the view by these angles to the left and upward, in degrees.
    pub fn look(&mut self, left: f32, upward: f32) {
        if !(left + upward).is_finite() {
            return;
        }
        let pitch = std::f32::consts::FRAC_PI_2 - angle(self.aim(), self.up);
        let min_change = (-MAX_PITCH - pitch).min(0.0);
        let max_change = (MAX_PITCH - pitch).max(0.0);
        let pitch_change = upward.to_radians().clamp(min_change, max_change);
        let rotation = quat::product(
            quat::from_axis_angle(self.up, left.to_radians()),
            quat::from_axis_angle(self.view * Vec3::X, pitch_change),
        );
        self.view = quat::compose(rotation, self.view);
        if let Some(Shift {
            aim_point: Some(point),
            ..
        }) = &mut self.shift
        {
            *point = self.eyes + rotation * (*point - self.eyes);
        }
    }

    /// Advances the rig by one frame, and returns the camera's pose, which looks along its −Z.
    ///
    /// The frame shows the time `surroundings.time`, and comes `surroundings.dt` seconds after the
    /// previous one. `body` holds the settings of the character's controller.
    pub fn follow(
        &mut self,
        character: &Character,
        body: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Pose {
        let mut character = *character;
        if character.sanitize() {
            self.update(&character, body, surroundings);
        }
        Pose {
            position: self.eyes - self.aim() * self.boom_length,
            rotation: self.view,
        }
    }

    fn update(&mut self, character: &Character, body: &Settings, surroundings: &Surroundings<'_>) {
        let dt = if surroundings.dt > 0.0 {
            surroundings.dt.min(MAX_FRAME_TIME) as f32
        } else {
            0.0
        };
        let previous = self
            .previous
            .replace(*character)
            .filter(|previous| previous.is_placed);
        match &previous {
            Some(previous) => {
                self.follow_up_direction(previous, character, surroundings, dt);
                self.add_lag(previous, character, body, dt);
            }
            None => self.reset_behind(character),
        }
        self.advance_shift_up(character.gravity_up, dt);
        self.update_eyes(character, body, surroundings, dt);
        self.advance_shift_view(character.gravity_up, dt);
        self.update_boom(character, body, surroundings, dt);
    }

    fn reset_behind(&mut self, character: &Character) {
        self.up = character.gravity_up;
        self.view = looking(across(character.facing, self.up), self.up);
        self.shift = None;
        self.boom_length = self.settings.distance;
        self.step_lag = 0.0;
        self.crouch_lag = 0.0;
        self.get_up_lag = Vec3::ZERO;
    }
}

/// Returns the fraction of the remaining distance that exponential smoothing covers in `dt`.
fn smoothing_fraction(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 {
        1.0 - libm::expf(-dt / time_constant)
    } else {
        1.0
    }
}
