use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// How much is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Graphics {
    /// No shadows, smoothing or bloom.
    Low,
    /// Shadows and bloom.
    Medium,
    /// Smooth edges too.
    High,
}

/// How a player likes the game set. In a file, any key may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// What others see them as.
    pub name: String,
    /// Times the usual speed of looking.
    pub sensitivity: f32,
    /// Pushing forward looks down.
    pub invert: bool,
    /// Degrees from the top of the view to the bottom.
    pub field_of_view: f32,
    /// From 0 to 1.
    pub volume: f32,
    /// With none, it suits the machine.
    pub graphics: Option<Graphics>,
    /// Seconds that the view takes to come upright after a shift. With zero it snaps.
    pub turn_time: f32,
    /// The view is from the eyes.
    pub first_person: bool,
    /// Blows and blasts shake the view, and speed widens it.
    pub shake: bool,
    /// Steps rock the view and the weapon.
    pub bob: bool,
    /// A dot stays in the middle of the screen.
    pub centre_dot: bool,
    /// The edges of the view darken at speed and in a shift.
    pub vignette: bool,
    /// The key or mouse button for each action that has been rebound.
    pub keys: BTreeMap<String, String>,
    /// The same for a gamepad.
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
            graphics: None,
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
    /// What `sensitivity` may be.
    pub const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;
    /// What `field_of_view` may be.
    pub const FIELD_OF_VIEW: RangeInclusive<f32> = 50.0..=100.0;
    /// What `volume` and `turn_time` may be.
    pub const PART: RangeInclusive<f32> = 0.0..=1.0;

    /// Brings each number into its range.
    pub(crate) fn mend(&mut self) {
        let numbers = [
            (&mut self.sensitivity, Self::SENSITIVITY),
            (&mut self.field_of_view, Self::FIELD_OF_VIEW),
            (&mut self.volume, Self::PART),
            (&mut self.turn_time, Self::PART),
        ];
        numbers
            .into_iter()
            .for_each(|(number, range)| *number = number.clamp(*range.start(), *range.end()));
    }
}
