//! Small widgets that many screens share. Lengths are in canvas units.

use bevy::prelude::*;
use hullfall_sim::PlayerId;

use super::font::{self, TextStyle};
use super::widget::{column, elided, icon, paragraph, row, space, text};
use super::{Cut, Icon, Shape, Widget, wording};
use crate::base::palette;

/// The width of the widest card, whatever the screen.
const MAX_CARD_WIDTH: f32 = 620.0;

/// Returns a bar that is filled from the left to this `fraction` of its width.
pub(crate) fn bar(fraction: f32, height: f32, color: Color) -> Widget {
    let fill = space()
        .width_fraction(fraction.clamp(0.0, 1.0))
        .height(height)
        .background(Shape::Slanted, color);
    row([fill]).background(Shape::Slanted, palette::TRACK)
}

/// Returns a bar of `count` equal segments, of which the first `filled` are full.
pub(crate) fn segments(filled: f32, count: usize, height: f32, color: Color) -> Widget {
    let segment = |index: usize| match filled - index as f32 {
        ..=0.0 => space()
            .height(height)
            .background(Shape::Slanted, palette::TRACK),
        1.0.. => space().height(height).background(Shape::Slanted, color),
        fraction => bar(fraction, height, color),
    };
    row((0..count).map(|index| segment(index).grow())).gap(1.0)
}

/// Returns a sentence on a panel of its own.
pub(crate) fn card(sentence: impl Into<String>, style: TextStyle, color: Color) -> Widget {
    column([paragraph(sentence, style, color)])
        .panel()
        .max_width(MAX_CARD_WIDTH)
}

pub(crate) fn caption(words: impl Into<String>) -> Widget {
    text(words, font::CAPTION, palette::DIM)
}

/// Returns an amount of credits, after a coin.
pub(crate) fn credits(amount: impl Into<u64>, style: TextStyle, color: Color) -> Widget {
    row([
        icon(Icon::Coin, style.line_height() * 0.85, color),
        text(wording::thousands(amount.into()), style, color),
    ])
    .gap(4.0)
}

/// Returns a player's name, after their seat's number on their colour.
pub(crate) fn player(id: PlayerId, name: &str, style: TextStyle) -> Widget {
    let number = text(
        (id.index() + 1).to_string(),
        TextStyle::display(12),
        palette::INK,
    );
    let badge = row([number])
        .centered()
        .size(16.0, 16.0)
        .background(Shape::Rounded(3.0), palette::of_player_name(id));
    row([badge, elided(name, Cut::Middle, style, palette::PAPER)])
        .gap(7.0)
        .shrink()
}
