//! Screen shake and head bob. The player can switch off either one.

use std::f32::consts::TAU;

use anydown::motion::Character;
use bevy::prelude::*;

/// The amplitude of the strongest shake, in radians.
const MAX_SHAKE_ANGLE: f32 = 0.03;
/// The rate at which shake dies away, per second.
const SHAKE_DECAY: f32 = 7.0;
/// The frequencies of the shake about X, Y and Z, in radians a second. They differ so that it looks random.
const SHAKE_FREQUENCIES: [f64; 3] = [47.0, 61.0, 37.0];
/// The rate at which a jolt reaches the field of view, per second.
const ZOOM_RATE: f32 = 24.0;
/// The largest jolt, in degrees.
const MAX_ZOOM: f32 = 12.0;

/// The amplitude of the bob at [`BOB_REFERENCE_SPEED`], in metres.
const BOB_AMPLITUDE: f32 = 0.035;
/// The speed at which the bob has its usual amplitude, in metres a second.
const BOB_REFERENCE_SPEED: f32 = 6.0;
/// The largest bob, as a multiple of [`BOB_AMPLITUDE`].
const MAX_BOB_SCALE: f32 = 1.2;
/// The radians by which the bob's cycle advances for each metre walked.
const BOB_PHASE_PER_METRE: f32 = 2.2;
/// The rate at which the bob's offset approaches its target, per second.
const BOB_SMOOTHING: f32 = 18.0;

#[derive(Default)]
pub(crate) struct ScreenShake {
    /// The strength of the shake. It is at full amplitude from 1 upward.
    trauma: f32,
    /// The degrees that have yet to be added to the field of view.
    zoom: f32,
}

impl ScreenShake {
    /// Adds to the shake, where 1 is the hardest blow.
    pub(crate) fn add_trauma(&mut self, amount: f32) {
        self.trauma += amount;
    }

    /// Jolts the field of view wider by these degrees. It eases back by itself.
    pub(crate) fn add_zoom(&mut self, degrees: f32) {
        self.zoom = (self.zoom + degrees).clamp(-MAX_ZOOM, MAX_ZOOM);
    }

    /// Returns the degrees to add to the field of view in a frame of `dt` seconds.
    pub(super) fn take_zoom(&mut self, is_enabled: bool, dt: f32) -> f32 {
        let degrees = self.zoom * (1.0 - (-ZOOM_RATE * dt).exp());
        self.zoom -= degrees;
        degrees * f32::from(is_enabled)
    }

    /// Returns the rotation to add to the camera at `time`, and lets the shake decay for `dt` seconds.
    pub(super) fn update(&mut self, is_enabled: bool, time: f64, dt: f32) -> Quat {
        let wobble =
            Vec3::from_array(SHAKE_FREQUENCIES.map(|frequency| (time * frequency).sin() as f32));
        let angles = wobble * MAX_SHAKE_ANGLE * self.trauma.min(1.0) * f32::from(is_enabled);
        self.trauma *= (-SHAKE_DECAY * dt).exp();
        Quat::from_scaled_axis(angles)
    }
}

/// The figure of eight through which footsteps move the first-person camera and weapon.
#[derive(Default)]
pub(crate) struct HeadBob {
    /// The offset to the right and upward, in metres.
    pub(crate) offset: Vec2,
    /// The position in the cycle, in radians.
    phase: f32,
}

impl HeadBob {
    pub(super) fn update(&mut self, character: &Character, is_enabled: bool, dt: f32) {
        let speed = if character.ground.is_some() {
            (character.velocity - character.ground_velocity).length()
        } else {
            0.0
        };
        self.phase = (self.phase + speed * dt * BOB_PHASE_PER_METRE) % TAU;
        let target = Vec2::new(self.phase.sin(), (self.phase * 2.0).cos())
            * BOB_AMPLITUDE
            * (speed / BOB_REFERENCE_SPEED).min(MAX_BOB_SCALE)
            * f32::from(is_enabled);
        self.offset.smooth_nudge(&target, BOB_SMOOTHING, dt);
    }
}
