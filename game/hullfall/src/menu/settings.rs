//! The settings that a row steps through with left and right.

use std::ops::RangeInclusive;

use hullfall_profile::{Graphics, Settings};

/// The graphics presets, in the order in which they are stepped through. `None` chooses automatically.
const GRAPHICS_PRESETS: [Option<Graphics>; 4] = [
    None,
    Some(Graphics::Low),
    Some(Graphics::Medium),
    Some(Graphics::High),
];
/// The step of the sensitivity, as a multiple of the default.
const SENSITIVITY_STEP: f32 = 0.1;
/// The step of the field of view, in degrees.
const FIELD_OF_VIEW_STEP: f32 = 2.0;
/// The step of the volume, as a fraction of the loudest.
const VOLUME_STEP: f32 = 0.1;
/// The step of the camera's turn time, in seconds.
const TURN_TIME_STEP: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Setting {
    Sensitivity,
    InvertLook,
    FieldOfView,
    Volume,
    MusicVolume,
    Graphics,
    FirstPerson,
    TurnTime,
    Shake,
    Bob,
    CentreDot,
    Vignette,
}

#[derive(Clone, Copy)]
pub(super) enum Adjustment {
    Decrease,
    Increase,
}

impl Adjustment {
    /// Moves `value` to the neighbouring multiple of `step` within `range`.
    fn step(self, value: &mut f32, step: f32, range: RangeInclusive<f32>) {
        let steps = (*value / step).round();
        let steps = match self {
            Self::Decrease => steps - 1.0,
            Self::Increase => steps + 1.0,
        };
        *value = (steps * step).clamp(*range.start(), *range.end());
    }

    fn cycle_graphics(self, graphics: &mut Option<Graphics>) {
        let count = GRAPHICS_PRESETS.len();
        let index = GRAPHICS_PRESETS
            .iter()
            .position(|preset| preset == graphics)
            .unwrap_or_default();
        let index = match self {
            Self::Decrease => index + count - 1,
            Self::Increase => index + 1,
        };
        *graphics = GRAPHICS_PRESETS[index % count];
    }
}

fn graphics_name(graphics: Option<Graphics>) -> &'static str {
    match graphics {
        None => "auto",
        Some(Graphics::Low) => "low",
        Some(Graphics::Medium) => "medium",
        Some(Graphics::High) => "high",
    }
}

impl Setting {
    /// The settings on the Settings page.
    pub(super) const GENERAL: [Self; 7] = [
        Self::Sensitivity,
        Self::InvertLook,
        Self::FieldOfView,
        Self::FirstPerson,
        Self::Volume,
        Self::MusicVolume,
        Self::Graphics,
    ];
    /// The settings on the Comfort page.
    pub(super) const COMFORT: [Self; 5] = [
        Self::TurnTime,
        Self::Shake,
        Self::Bob,
        Self::CentreDot,
        Self::Vignette,
    ];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Sensitivity => "Sensitivity",
            Self::InvertLook => "Invert look",
            Self::FieldOfView => "Field of view",
            Self::Volume => "Volume",
            Self::MusicVolume => "Music",
            Self::Graphics => "Graphics",
            Self::FirstPerson => "First person",
            Self::TurnTime => "Camera turn time",
            Self::Shake => "Shake",
            Self::Bob => "Bob",
            Self::CentreDot => "Centre dot",
            Self::Vignette => "Vignette",
        }
    }

    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Sensitivity => "How fast the mouse and the stick turn the view.",
            Self::InvertLook => "Pushing forward looks down.",
            Self::FieldOfView => "Degrees from the top of the view to the bottom.",
            Self::Volume => "Enemies are heard from where they are.",
            Self::MusicVolume => "The music follows the threat, so it can warn you too.",
            Self::Graphics => {
                "Low has no shadows or bloom. High adds smooth edges. Auto is high if there is a graphics card."
            }
            Self::FirstPerson => "See from your own eyes, and not over your shoulder.",
            Self::TurnTime => {
                "How long the view takes to come upright after a shift. If turning makes you queasy, try a snap."
            }
            Self::Shake => "Blows and blasts shake the view, and speed widens it.",
            Self::Bob => "In first person, steps rock the view and the weapon.",
            Self::CentreDot => "A still point in the middle of the screen to rest your eyes on.",
            Self::Vignette => {
                "Darkens the edges of the view, most of all at speed and while it turns."
            }
        }
    }

    /// Returns the setting's value as the menu shows it.
    pub(super) fn value_text(self, settings: &Settings) -> String {
        let on_or_off = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
        match self {
            Self::Sensitivity => format!("{:.1}", settings.sensitivity),
            Self::InvertLook => on_or_off(settings.invert),
            Self::FieldOfView => format!("{:.0}", settings.field_of_view),
            Self::Volume => format!("{:.0}%", settings.volume * 100.0),
            Self::MusicVolume => format!("{:.0}%", settings.music_volume * 100.0),
            Self::Graphics => graphics_name(settings.graphics).to_owned(),
            Self::FirstPerson => on_or_off(settings.first_person),
            Self::TurnTime if settings.turn_time == 0.0 => "snap".to_owned(),
            Self::TurnTime => format!("{:.1} s", settings.turn_time),
            Self::Shake => on_or_off(settings.shake),
            Self::Bob => on_or_off(settings.bob),
            Self::CentreDot => on_or_off(settings.centre_dot),
            Self::Vignette => on_or_off(settings.vignette),
        }
    }

    /// Steps the setting's value. Either direction toggles a switch.
    pub(super) fn adjust(self, settings: &mut Settings, adjustment: Adjustment) {
        match self {
            Self::Sensitivity => adjustment.step(
                &mut settings.sensitivity,
                SENSITIVITY_STEP,
                Settings::SENSITIVITY,
            ),
            Self::FieldOfView => adjustment.step(
                &mut settings.field_of_view,
                FIELD_OF_VIEW_STEP,
                Settings::FIELD_OF_VIEW,
            ),
            Self::Volume => adjustment.step(&mut settings.volume, VOLUME_STEP, Settings::VOLUME),
            Self::MusicVolume => {
                adjustment.step(&mut settings.music_volume, VOLUME_STEP, Settings::VOLUME)
            }
            Self::TurnTime => {
                adjustment.step(&mut settings.turn_time, TURN_TIME_STEP, Settings::TURN_TIME)
            }
            Self::Graphics => adjustment.cycle_graphics(&mut settings.graphics),
            Self::InvertLook => settings.invert ^= true,
            Self::FirstPerson => settings.first_person ^= true,
            Self::Shake => settings.shake ^= true,
            Self::Bob => settings.bob ^= true,
            Self::CentreDot => settings.centre_dot ^= true,
            Self::Vignette => settings.vignette ^= true,
        }
    }
}
