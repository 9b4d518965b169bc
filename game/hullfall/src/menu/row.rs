//! One row of a page, and how it looks. Lengths are in canvas units.

use bevy::prelude::*;

use super::Page;
use super::actions::RowAction;
use crate::base::palette;
use crate::input::{Device, short_label};
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::credits;
use crate::ui::widget::{column, elided, icon, row, space, text};
use crate::ui::{Cut, Hotspot, Icon, Shape, Widget, keycap};

pub(super) const ROW_HEIGHT: f32 = 36.0;
const LABEL_STYLE: TextStyle = TextStyle::display(18);
/// The room between the arrows of a setting.
const STEPPER_WIDTH: f32 = 104.0;
/// The room for each device's key.
const BINDING_WIDTH: f32 = 76.0;
const MAX_FIELD_WIDTH: f32 = 260.0;

/// What is at the right of a row.
pub(super) enum Value {
    None,
    Credits(u64),
    /// The price of something that the player cannot afford yet.
    Unaffordable(u64),
    Owned,
    Switch(bool),
    /// One of several choices.
    Choice(String),
    /// A number, and how far along its range it is, from 0 to 1.
    Slider(String, f32),
    /// The input name on each device, or `None` while a press is awaited.
    Bindings([Option<String>; Device::ALL.len()]),
    /// Text that can be typed.
    Field(String),
}

pub(super) struct Row {
    pub(super) label: String,
    pub(super) value: Value,
    /// The text that is shown under the rows while this one is selected.
    pub(super) hint: String,
    pub(super) action: RowAction,
}

/// The colours of a row's value.
#[derive(Clone, Copy)]
struct Inks {
    strong: Color,
    faint: Color,
    /// The colour of the empty part of a slider or a switch.
    track: Color,
}

/// Returns `middle` between arrows, which a click on stands for pressing left or right on row `index`.
pub(super) fn stepper(middle: Widget, index: usize, color: Color) -> Widget {
    let arrow = |direction, hotspot| {
        row([icon(Icon::Chevron, 14.0, color).pointing(direction)])
            .centered()
            .size(26.0, 24.0)
            .hotspot(hotspot)
    };
    row([
        arrow(Vec2::NEG_X, Hotspot::Left(index)),
        middle,
        arrow(Vec2::X, Hotspot::Right(index)),
    ])
}

fn switch(is_on: bool, inks: Inks) -> Widget {
    let color = if is_on { inks.strong } else { inks.faint };
    let knob = space()
        .size(12.0, 12.0)
        .background(Shape::Rounded(6.0), color);
    let track = row([knob])
        .padding(3.0, 3.0)
        .width(36.0)
        .background(Shape::Rounded(9.0), inks.track);
    let word = text(if is_on { "On" } else { "Off" }, font::FIGURE, color);
    row([word, if is_on { track.right_aligned() } else { track }]).gap(8.0)
}

fn binding(input: Option<&str>, device: Device, inks: Inks) -> Widget {
    let content = match input {
        None => text("Press…", font::SMALL, inks.strong),
        Some("") => text("–", font::BODY, inks.faint),
        Some(name) => row([keycap(short_label(name), device).shrink()])
            .padding(2.0, 2.0)
            .shrink()
            .background(Shape::Rounded(5.0), palette::INK),
    };
    row([content])
        .centered()
        .size(BINDING_WIDTH, ROW_HEIGHT - 8.0)
}

impl Value {
    fn widget(&self, index: usize, inks: Inks, is_selected: bool) -> Option<Widget> {
        let figure = |words: &str| text(words, font::FIGURE, inks.strong).centered();
        let marked = |sign, rest| row([icon(sign, 15.0, inks.faint), rest]).gap(5.0);
        Some(match self {
            Self::None => return None,
            Self::Credits(amount) => credits(*amount, font::FIGURE, inks.strong),
            Self::Unaffordable(price) => {
                marked(Icon::Lock, credits(*price, font::FIGURE, inks.faint))
            }
            Self::Owned => marked(Icon::Check, text("Owned", font::CAPTION, inks.faint)),
            Self::Switch(is_on) => switch(*is_on, inks),
            Self::Choice(words) => stepper(figure(words).width(STEPPER_WIDTH), index, inks.faint),
            Self::Slider(words, fraction) => {
                let fill = space().width_fraction(*fraction).height(3.0);
                let track = row([fill.background(Shape::Rounded(1.5), inks.strong)]);
                let track = track.background(Shape::Rounded(1.5), inks.track);
                let slider = column([figure(words), track]).width(STEPPER_WIDTH);
                stepper(slider, index, inks.faint)
            }
            Self::Bindings([key, button]) => row([
                binding(key.as_deref(), Device::Keyboard, inks).hotspot(Hotspot::Left(index)),
                binding(button.as_deref(), Device::Gamepad, inks).hotspot(Hotspot::Right(index)),
            ]),
            Self::Field(typed) => {
                let cursor = if is_selected { "_" } else { "" };
                elided(
                    &format!("{typed}{cursor}"),
                    Cut::Start,
                    font::LARGE,
                    inks.strong,
                )
                .max_width(MAX_FIELD_WIDTH)
            }
        })
    }
}

impl Row {
    pub(super) fn new(label: &str, action: RowAction) -> Self {
        Self {
            label: label.into(),
            value: Value::None,
            hint: String::new(),
            action,
        }
    }

    pub(super) fn link(label: &str, page: Page) -> Self {
        Self::new(label, RowAction::Open(page))
    }

    pub(super) fn value(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub(super) fn hint(self, hint: &str) -> Self {
        Self {
            hint: hint.into(),
            ..self
        }
    }

    /// Returns the row with this `index`. A selected one is a bright plate with a pointer on it.
    pub(super) fn widget(&self, index: usize, is_selected: bool) -> Widget {
        let (label_color, inks) = if is_selected {
            let inks = Inks {
                strong: palette::INK,
                faint: palette::INK.with_alpha(0.9),
                track: palette::INK.with_alpha(0.5),
            };
            (palette::INK, inks)
        } else {
            let inks = Inks {
                strong: palette::GOLD,
                faint: palette::DIM,
                track: palette::TRACK,
            };
            (palette::PAPER, inks)
        };
        let pointer = icon(Icon::Triangle, 11.0, palette::INK).pointing(Vec2::X);
        let widget = row(is_selected.then_some(pointer))
            .with([elided(&self.label, Cut::End, LABEL_STYLE, label_color).grow()])
            .with(self.value.widget(index, inks, is_selected))
            .gap(6.0)
            .padding(12.0, 0.0)
            .height(ROW_HEIGHT)
            .hotspot(Hotspot::Item(index));
        if is_selected {
            widget.plate(palette::GOLD)
        } else {
            widget
        }
    }
}
