//! A player's preferences.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A level of graphics quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Graphics {
    /// No shadows, anti-aliasing or bloom.
    Low,
    /// Shadows and bloom.
    Medium,
    /// Shadows, bloom and anti-aliasing.
    High,
}

/// A player's preferences. In a file, any key may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The name that other players see.
    pub name: String,
    /// The speed of looking, as a multiple of the default.
    pub sensitivity: f32,
    /// Whether the vertical look axis is inverted.
    pub invert: bool,
    /// The vertical field of view, in degrees.
    pub field_of_view: f32,
    /// The volume of all sound, from 0 to 1.
    pub volume: f32,
    /// The volume of the music among the other sound, from 0 to 1.
    pub music_volume: f32,
    /// The graphics quality, or `None` to choose one that suits the machine.
    pub graphics: Option<Graphics>,
    /// Whether the window covers its screen.
    pub fullscreen: bool,
    /// The size of the window in pixels or, in fullscreen, the size at which the world is drawn. `None` means
    /// the usual window, or the whole screen.
    pub resolution: Option<[u32; 2]>,
    /// The size of the HUD and the menus, as a multiple of the default.
    pub interface_scale: f32,
    /// The seconds that the camera takes to turn upright after a shift. At zero it snaps.
    pub turn_time: f32,
    /// Whether the camera is first-person.
    pub first_person: bool,
    /// Whether hits and explosions shake the camera, and speed widens the field of view.
    pub shake: bool,
    /// Whether the camera and the weapon bob with each step.
    pub bob: bool,
    /// Whether a dot stays in the middle of the screen.
    pub centre_dot: bool,
    /// Whether the edges of the view darken at speed and in a shift.
    pub vignette: bool,
    /// The key or mouse button for each action that has been rebound.
    pub keys: BTreeMap<String, String>,
    /// The gamepad button for each action that has been rebound.
    pub buttons: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Drifter".into(),
            sensitivity: 1.0,
            invert: false,
            field_of_view: 62.0,
            volume: 0.7,
            music_volume: 0.8,
            graphics: None,
            fullscreen: false,
            resolution: None,
            interface_scale: 1.0,
            turn_time: 0.4,
            first_person: false,
            shake: true,
            bob: true,
            centre_dot: true,
            vignette: false,
            keys: BTreeMap::new(),
            buttons: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The range of `sensitivity`.
    pub const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;
    /// The range of `field_of_view`.
    pub const FIELD_OF_VIEW: RangeInclusive<f32> = 50.0..=100.0;
    /// The range of `volume` and `music_volume`.
    pub const VOLUME: RangeInclusive<f32> = 0.0..=1.0;
    /// The range of each side of `resolution`.
    pub const RESOLUTION: RangeInclusive<u32> = 360..=7680;
    /// The range of `interface_scale`.
    pub const INTERFACE_SCALE: RangeInclusive<f32> = 0.7..=1.4;
    /// The range of `turn_time`.
    pub const TURN_TIME: RangeInclusive<f32> = 0.0..=1.0;

    /// Clamps each number to its range.
    pub(crate) fn clamp_to_ranges(&mut self) {
        let clamp =
            |value: f32, range: RangeInclusive<f32>| value.clamp(*range.start(), *range.end());
        self.sensitivity = clamp(self.sensitivity, Self::SENSITIVITY);
        self.field_of_view = clamp(self.field_of_view, Self::FIELD_OF_VIEW);
        self.volume = clamp(self.volume, Self::VOLUME);
        self.music_volume = clamp(self.music_volume, Self::VOLUME);
        self.turn_time = clamp(self.turn_time, Self::TURN_TIME);
        self.interface_scale = clamp(self.interface_scale, Self::INTERFACE_SCALE);
        for side in self.resolution.iter_mut().flatten() {
            *side = (*side).clamp(*Self::RESOLUTION.start(), *Self::RESOLUTION.end());
        }
    }
}
