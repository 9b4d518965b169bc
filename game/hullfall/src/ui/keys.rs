//! Keycaps, and sentences that have keycaps in them.

use bevy::prelude::*;
use hullfall_profile::Settings;

use super::font::TextStyle;
use super::widget::{column, elided, icon, paragraph, row};
use super::{Cut, Icon, Shape, Widget};
use crate::base::palette;
use crate::input::{Device, InputState, short_label};

/// The height and the least width of a keycap, in canvas units.
const CAP_SIZE: f32 = 18.0;
const CAP_STYLE: TextStyle = TextStyle::text(12);
/// The width of a space, as a fraction of a line's height.
const WORD_GAP: f32 = 0.2;

/// Returns the picture of the key or button with this label. A gamepad's buttons are round.
pub(crate) fn keycap(label: &str, device: Device) -> Widget {
    let mouse = |button| icon(button, CAP_SIZE, palette::PAPER);
    let arrow = |direction| icon(Icon::Triangle, 10.0, palette::INK).pointing(direction);
    let face = match label {
        "LMB" => return mouse(Icon::MouseLeft),
        "MMB" => return mouse(Icon::MouseMiddle),
        "RMB" => return mouse(Icon::MouseRight),
        "Up" | "ArrowUp" => arrow(Vec2::NEG_Y),
        "Down" | "ArrowDown" => arrow(Vec2::Y),
        "Left" | "ArrowLeft" => arrow(Vec2::NEG_X),
        "Right" | "ArrowRight" => arrow(Vec2::X),
        _ => elided(label, Cut::End, CAP_STYLE, palette::INK),
    };
    let corner_radius = match device {
        Device::Keyboard => 3.0,
        Device::Gamepad => CAP_SIZE * 0.5,
    };
    row([face])
        .centered()
        .padding(4.0, 0.0)
        .height(CAP_SIZE)
        .min_width(CAP_SIZE)
        .background(Shape::Rounded(corner_radius), palette::KEYCAP)
}

/// The player's bindings, on the device that they are using.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'a> {
    pub(crate) input: &'a InputState,
    pub(crate) settings: &'a Settings,
}

impl Keys<'_> {
    fn label(self, id: &str) -> Option<String> {
        self.input.key_label(id, self.settings)
    }

    /// Returns the keycap of the control with this `id`, unless it is unbound.
    pub(crate) fn cap(self, id: &str) -> Option<Widget> {
        let label = self.label(id).filter(|label| label != short_label(""))?;
        Some(keycap(&label, self.input.device))
    }

    /// Splits `text` at its first control in braces, into what is before, the key's label, and what is after.
    fn split(self, text: &str) -> Option<(&str, String, &str)> {
        text.match_indices('{').find_map(|(start, _)| {
            let (id, after) = text[start + 1..].split_once('}')?;
            Some((&text[..start], self.label(id)?, after))
        })
    }

    /// Returns a word, which stays on one line with any keycaps in it.
    fn word(self, mut rest: &str, style: TextStyle, color: Color) -> Widget {
        let letters = |part: &str| (!part.is_empty()).then(|| paragraph(part, style, color));
        let mut pieces = Vec::new();
        while let Some((before, label, after)) = self.split(rest) {
            pieces.extend(letters(before));
            pieces.push(keycap(&label, self.input.device));
            rest = after;
        }
        if pieces.is_empty() {
            return paragraph(rest, style, color);
        }
        row(pieces).with(letters(rest)).gap(1.0).shrink()
    }

    /// Returns text that wraps, with each `{id}` in it shown as that control's keycap.
    pub(crate) fn sentence(self, text: &str, style: TextStyle, color: Color) -> Widget {
        let line = |line: &str| {
            if self.split(line).is_none() {
                return paragraph(line, style, color);
            }
            let words = line.split_whitespace();
            row(words.map(|word| self.word(word, style, color)))
                .wrapping()
                .gap(style.line_height() * WORD_GAP)
        };
        column(text.lines().map(line)).shrink()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::{Canvas, Dock, font};

    #[test]
    fn controls_in_braces_become_the_keys_of_the_device_in_use_and_other_braces_stay() {
        let mut input = InputState::default();
        for (device, key) in [(Device::Keyboard, "E"), (Device::Gamepad, "X")] {
            input.device = device;
            let keys = Keys {
                input: &input,
                settings: &Settings::default(),
            };
            let mut canvas = Canvas::default();
            canvas.resize(Vec2::new(1280.0, 720.0), 1.0);
            let sentence = keys.sentence("Hold {use}, {not} {{use}", font::BODY, Color::WHITE);
            canvas.dock(Dock::Top, [sentence]);
            assert_eq!(canvas.texts(), ["Hold", key, ",", "{not}", "{", key]);
        }
    }
}
