//! The settings that are turned up and down.

use std::ops::RangeInclusive;

use hullfall_profile::{Graphics, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dial {
    Sensitivity,
    Invert,
    FieldOfView,
    Volume,
    Graphics,
    FirstPerson,
    TurnTime,
    Shake,
    Bob,
    CentreDot,
    Vignette,
}

const PRESETS: [Option<Graphics>; 4] = [
    None,
    Some(Graphics::Low),
    Some(Graphics::Medium),
    Some(Graphics::High),
];

impl Dial {
    pub(super) const PLAIN: [Self; 6] = [
        Self::Sensitivity,
        Self::Invert,
        Self::FieldOfView,
        Self::FirstPerson,
        Self::Volume,
        Self::Graphics,
    ];
    pub(super) const COMFORT: [Self; 5] = [
        Self::TurnTime,
        Self::Shake,
        Self::Bob,
        Self::CentreDot,
        Self::Vignette,
    ];

    /// Its name, what it is set to, and what it means.
    pub(super) fn read(self, settings: &Settings) -> (&'static str, String, &'static str) {
        let switch = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
        match self {
            Self::Sensitivity => (
                "Sensitivity",
                format!("{:.1}", settings.sensitivity),
                "How fast the mouse and the stick turn the view.",
            ),
            Self::Invert => (
                "Invert look",
                switch(settings.invert),
                "Pushing forward looks down.",
            ),
            Self::FieldOfView => (
                "Field of view",
                format!("{:.0}", settings.field_of_view),
                "Degrees from the top of the view to the bottom.",
            ),
            Self::Volume => (
                "Volume",
                format!("{:.0}%", settings.volume * 100.0),
                "Enemies are heard from where they are.",
            ),
            Self::Graphics => {
                let name = settings.graphics.map_or("auto".to_owned(), |graphics| {
                    format!("{graphics:?}").to_lowercase()
                });
                (
                    "Graphics",
                    name,
                    "Low has no shadows or bloom. High adds smooth edges. Auto is high if there is a graphics card.",
                )
            }
            Self::FirstPerson => (
                "First person",
                switch(settings.first_person),
                "See from your own eyes, and not over your shoulder.",
            ),
            Self::TurnTime => {
                let time = if settings.turn_time == 0.0 {
                    "snap".to_owned()
                } else {
                    format!("{:.1} s", settings.turn_time)
                };
                (
                    "Camera turn time",
                    time,
                    "How long the view takes to come upright after a shift. If turning makes you queasy, try a snap.",
                )
            }
            Self::Shake => (
                "Shake",
                switch(settings.shake),
                "Blows and blasts shake the view, and speed widens it.",
            ),
            Self::Bob => (
                "Bob",
                switch(settings.bob),
                "In first person, steps rock the view and the weapon.",
            ),
            Self::CentreDot => (
                "Centre dot",
                switch(settings.centre_dot),
                "A still point in the middle of the screen to rest your eyes on.",
            ),
            Self::Vignette => (
                "Vignette",
                switch(settings.vignette),
                "Darkens the edges of the view, most of all at speed and while it turns.",
            ),
        }
    }

    pub(super) fn turn(self, settings: &mut Settings, is_up: bool) {
        let notch = |number: &mut f32, step: f32, range: RangeInclusive<f32>| {
            *number = (((*number / step).round() + if is_up { 1.0 } else { -1.0 }) * step)
                .clamp(*range.start(), *range.end());
        };
        match self {
            Self::Sensitivity => notch(&mut settings.sensitivity, 0.1, Settings::SENSITIVITY),
            Self::FieldOfView => notch(&mut settings.field_of_view, 2.0, Settings::FIELD_OF_VIEW),
            Self::Volume => notch(&mut settings.volume, 0.1, Settings::PART),
            Self::TurnTime => notch(&mut settings.turn_time, 0.1, Settings::PART),
            Self::Graphics => {
                let now = PRESETS
                    .iter()
                    .position(|&preset| preset == settings.graphics)
                    .unwrap_or_default();
                settings.graphics =
                    PRESETS[(now + if is_up { 1 } else { PRESETS.len() - 1 }) % PRESETS.len()];
            }
            Self::Invert => settings.invert ^= true,
            Self::FirstPerson => settings.first_person ^= true,
            Self::Shake => settings.shake ^= true,
            Self::Bob => settings.bob ^= true,
            Self::CentreDot => settings.centre_dot ^= true,
            Self::Vignette => settings.vignette ^= true,
        }
    }
}
