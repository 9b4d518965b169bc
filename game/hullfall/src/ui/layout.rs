//! Anchors, font sizes, text measurement and word wrapping.

use bevy::math::{Rect, Vec2};

/// The width of a character and the height of a line, as fractions of the font size. The font is monospaced.
pub(super) const GLYPH_SIZE: Vec2 = Vec2::new(0.6, 1.25);

/// Points of a rectangle, from (0, 0) at its top left to (1, 1) at its bottom right.
pub(crate) mod anchor {
    use bevy::math::Vec2;

    pub(crate) const TOP_LEFT: Vec2 = Vec2::ZERO;
    pub(crate) const TOP: Vec2 = Vec2::new(0.5, 0.0);
    pub(crate) const TOP_RIGHT: Vec2 = Vec2::X;
    pub(crate) const LEFT: Vec2 = Vec2::new(0.0, 0.5);
    pub(crate) const CENTER: Vec2 = Vec2::splat(0.5);
    pub(crate) const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
    pub(crate) const BOTTOM_LEFT: Vec2 = Vec2::Y;
    pub(crate) const BOTTOM: Vec2 = Vec2::new(0.5, 1.0);
    pub(crate) const BOTTOM_RIGHT: Vec2 = Vec2::ONE;
}

/// The common font sizes, in canvas units.
pub(crate) mod font {
    pub(crate) const TINY: f32 = 12.0;
    pub(crate) const SMALL: f32 = 13.0;
    pub(crate) const BODY: f32 = 14.0;
    pub(crate) const MEDIUM: f32 = 16.0;
    pub(crate) const LARGE: f32 = 18.0;
    pub(crate) const HUGE: f32 = 20.0;
}

/// Returns the rectangle of this `size` whose `anchor` point is at `position`.
pub(crate) fn anchored_rect(position: Vec2, anchor: Vec2, size: Vec2) -> Rect {
    Rect::from_corners(position - size * anchor, position + size * (1.0 - anchor))
}

/// Returns the width and height of `text`.
pub(crate) fn text_size(text: &str, font_size: f32) -> Vec2 {
    let line_lengths = text.lines().map(|line| line.chars().count());
    let columns = line_lengths.max().unwrap_or_default();
    Vec2::new(columns as f32, text.lines().count() as f32) * GLYPH_SIZE * font_size
}

/// Breaks `text` into lines of at most `columns` characters, between words where possible.
pub(crate) fn word_wrap(text: &str, columns: usize) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let characters = Vec::from_iter(line.chars());
        let mut rest = &characters[..];
        while rest.len() > columns {
            let last_space = rest[..=columns]
                .iter()
                .rposition(|&character| character == ' ')
                .filter(|&index| index > 0);
            lines.push(String::from_iter(&rest[..last_space.unwrap_or(columns)]));
            rest = &rest[last_space.map_or(columns, |index| index + 1)..];
        }
        lines.push(String::from_iter(rest));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_between_words_and_inside_a_word_that_is_too_long() {
        assert_eq!(
            super::word_wrap("to be or not\nabcdefghijkl m", 5),
            "to be\nor\nnot\nabcde\nfghij\nkl m"
        );
    }
}
