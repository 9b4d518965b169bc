//! The settings that a row steps through with left and right.

use std::ops::RangeInclusive;

use bevy::math::{FloatExt, UVec2};
use hullfall_profile::{Graphics, Settings};

use super::row::Value;

/// The graphics presets, in the order in which they are stepped through. `None` chooses automatically.
const GRAPHICS_PRESETS: [Option<Graphics>; 4] = [
    None,
    Some(Graphics::Low),
    Some(Graphics::Medium),
    Some(Graphics::High),
];
/// The resolutions that are offered, as far as the monitor has room for them.
const RESOLUTIONS: [[u32; 2]; 11] = [
    [960, 540],
    [1280, 720],
    [1280, 800],
    [1600, 900],
    [1920, 1080],
    [1920, 1200],
    [2560, 1080],
    [2560, 1440],
    [3440, 1440],
    [5120, 1440],
    [3840, 2160],
];
/// The step of the interface's scale, as a multiple of the default.
const INTERFACE_SCALE_STEP: f32 = 0.1;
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
    Fullscreen,
    Resolution,
    InterfaceScale,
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

    /// Moves `value` to its neighbour among `choices`, of which the first follows the last.
    fn cycle<T: Copy + PartialEq>(self, value: &mut T, choices: &[T]) {
        let count = choices.len();
        let index = choices
            .iter()
            .position(|choice| choice == value)
            .unwrap_or_default();
        let index = match self {
            Self::Decrease => index + count - 1,
            Self::Increase => index + 1,
        };
        *value = choices[index % count];
    }
}

/// Returns `None`, which leaves the resolution to the system, and then each that fits a monitor of this size.
fn resolutions(monitor_size: Option<UVec2>) -> Vec<Option<[u32; 2]>> {
    let fits =
        |&size: &[u32; 2]| monitor_size.is_none_or(|monitor| monitor.cmpge(size.into()).all());
    let fitting = RESOLUTIONS.into_iter().filter(fits).map(Some);
    [None].into_iter().chain(fitting).collect()
}

fn graphics_name(graphics: Option<Graphics>) -> &'static str {
    match graphics {
        None => "Auto",
        Some(Graphics::Low) => "Low",
        Some(Graphics::Medium) => "Medium",
        Some(Graphics::High) => "High",
    }
}

impl Setting {
    /// The settings on the Settings page.
    pub(super) const GENERAL: [Self; 6] = [
        Self::Sensitivity,
        Self::InvertLook,
        Self::FieldOfView,
        Self::FirstPerson,
        Self::Volume,
        Self::MusicVolume,
    ];
    /// The settings on the Display page.
    pub(super) const DISPLAY: [Self; 4] = [
        Self::Fullscreen,
        Self::Resolution,
        Self::InterfaceScale,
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
            Self::Fullscreen => "Fullscreen",
            Self::Resolution => "Resolution",
            Self::InterfaceScale => "Interface size",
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
            Self::Fullscreen => "Covers the screen that the window is on.",
            Self::Resolution => {
                "The size of the window. In fullscreen, a lower one draws the world faster, and text stays sharp."
            }
            Self::InterfaceScale => "The size of the menus, and of everything over the world.",
            Self::FirstPerson => "See from your own eyes, and not over your shoulder.",
            Self::TurnTime => {
                "How long the view takes to come upright after a shift. If turning makes you queasy, try a snap."
            }
            Self::Shake => "Blows and blasts shake the view and flash, and speed widens it.",
            Self::Bob => "In first person, steps rock the view and the weapon.",
            Self::CentreDot => "A still point in the middle of the screen to rest your eyes on.",
            Self::Vignette => {
                "Darkens the edges of the view, most of all at speed and while it turns."
            }
        }
    }

    /// Returns the setting's value as the menu shows it.
    pub(super) fn value(self, settings: &Settings) -> Value {
        let slider = |text: String, value: f32, range: RangeInclusive<f32>| {
            Value::Slider(text, f32::inverse_lerp(*range.start(), *range.end(), value))
        };
        let percentage = |value: f32, range| slider(format!("{:.0}%", value * 100.0), value, range);
        let Settings {
            sensitivity,
            field_of_view,
            turn_time,
            ..
        } = *settings;
        match self {
            Self::Sensitivity => slider(
                format!("{sensitivity:.1}"),
                sensitivity,
                Settings::SENSITIVITY,
            ),
            Self::FieldOfView => slider(
                format!("{field_of_view:.0}°"),
                field_of_view,
                Settings::FIELD_OF_VIEW,
            ),
            Self::Volume => percentage(settings.volume, Settings::VOLUME),
            Self::MusicVolume => percentage(settings.music_volume, Settings::VOLUME),
            Self::InterfaceScale => percentage(settings.interface_scale, Settings::INTERFACE_SCALE),
            Self::TurnTime if turn_time == 0.0 => Value::Slider("Snap".to_owned(), 0.0),
            Self::TurnTime => slider(format!("{turn_time:.1} s"), turn_time, Settings::TURN_TIME),
            Self::Graphics => Value::Choice(graphics_name(settings.graphics).to_owned()),
            Self::Resolution => Value::Choice(match settings.resolution {
                Some([width, height]) => format!("{width} × {height}"),
                None => "Auto".to_owned(),
            }),
            Self::Fullscreen => Value::Switch(settings.fullscreen),
            Self::InvertLook => Value::Switch(settings.invert),
            Self::FirstPerson => Value::Switch(settings.first_person),
            Self::Shake => Value::Switch(settings.shake),
            Self::Bob => Value::Switch(settings.bob),
            Self::CentreDot => Value::Switch(settings.centre_dot),
            Self::Vignette => Value::Switch(settings.vignette),
        }
    }

    /// Steps the setting's value. Either direction toggles a switch.
    pub(super) fn adjust(
        self,
        settings: &mut Settings,
        adjustment: Adjustment,
        monitor_size: Option<UVec2>,
    ) {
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
            Self::Graphics => adjustment.cycle(&mut settings.graphics, &GRAPHICS_PRESETS),
            Self::Resolution => {
                adjustment.cycle(&mut settings.resolution, &resolutions(monitor_size))
            }
            Self::InterfaceScale => adjustment.step(
                &mut settings.interface_scale,
                INTERFACE_SCALE_STEP,
                Settings::INTERFACE_SCALE,
            ),
            Self::Fullscreen => settings.fullscreen ^= true,
            Self::InvertLook => settings.invert ^= true,
            Self::FirstPerson => settings.first_person ^= true,
            Self::Shake => settings.shake ^= true,
            Self::Bob => settings.bob ^= true,
            Self::CentreDot => settings.centre_dot ^= true,
            Self::Vignette => settings.vignette ^= true,
        }
    }
}
