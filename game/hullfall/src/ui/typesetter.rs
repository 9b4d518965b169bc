//! Measures, wraps and elides text with Parley, the shaper that Bevy then draws it with.

use std::collections::HashMap;
use std::sync::Arc;

use parley::fontique::{Blob, FontInfoOverride};
use parley::{FontContext, FontFamily, Layout, LayoutContext, OverflowWrap, StyleProperty};

use super::font::{self, TextStyle, Typeface};

/// The number of texts at which the cache is emptied.
const MAX_CACHED: usize = 4096;
/// The number of characters that a name keeps at its end, where players with the same name are numbered.
const KEPT_SUFFIX_CHARS: usize = 2;
/// The rounding error by which text may be wider than its room, in canvas units.
const WIDTH_TOLERANCE: f32 = 0.01;

#[derive(Debug)]
pub(super) struct Line {
    pub(super) text: String,
    /// The width in canvas units, without any spaces at the end.
    pub(super) width: f32,
}

/// The part of a line that an ellipsis replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cut {
    /// The start goes, as in a text field.
    Start,
    /// The last characters stay, as a player's name needs.
    Middle,
    End,
}

impl Cut {
    /// Returns `kept` of `characters`, with an ellipsis in place of the rest.
    fn apply(self, characters: &[char], kept: usize) -> String {
        let suffix = match self {
            Self::Start => kept,
            Self::Middle => kept.min(KEPT_SUFFIX_CHARS),
            Self::End => 0,
        };
        let head = &characters[..kept - suffix];
        let tail = &characters[characters.len() - suffix..];
        head.iter().chain(&['…']).chain(tail).collect()
    }
}

/// What becomes of text that is wider than its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Overflow {
    /// The text keeps its width.
    Visible,
    /// The text breaks between words, or inside a word that is too long.
    Wrap,
    Elide(Cut),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Format {
    style: TextStyle,
    overflow: Overflow,
    /// The room in whole canvas units.
    max_width: u32,
}

pub(super) struct Typesetter {
    fonts: FontContext,
    context: LayoutContext<()>,
    cache: HashMap<Format, HashMap<String, Arc<[Line]>>>,
    cached_count: usize,
}

impl Default for Typesetter {
    fn default() -> Self {
        let mut fonts = FontContext::default();
        for typeface in Typeface::ALL {
            let name = FontInfoOverride {
                family_name: Some(typeface.family()),
                ..FontInfoOverride::default()
            };
            let file = Blob::new(Arc::new(typeface.file()));
            fonts.collection.register_fonts(file, Some(name));
        }
        Self {
            fonts,
            context: LayoutContext::default(),
            cache: HashMap::new(),
            cached_count: 0,
        }
    }
}

pub(super) fn widest(lines: &[Line]) -> f32 {
    lines.iter().map(|line| line.width).fold(0.0, f32::max)
}

impl Typesetter {
    fn shape(&mut self, text: &str, style: TextStyle, max_width: Option<f32>) -> Layout<()> {
        let mut builder = self
            .context
            .ranged_builder(&mut self.fonts, text, 1.0, false);
        for property in [
            StyleProperty::FontFamily(FontFamily::named(style.typeface.family())),
            StyleProperty::FontSize(style.size()),
            StyleProperty::LetterSpacing(style.letter_spacing()),
            StyleProperty::FontFeatures((&font::features()).into()),
            StyleProperty::OverflowWrap(OverflowWrap::Anywhere),
        ] {
            builder.push_default(property);
        }
        let mut layout = builder.build(text);
        layout.break_all_lines(max_width);
        layout
    }

    fn break_lines(&mut self, text: &str, style: TextStyle, max_width: Option<f32>) -> Vec<Line> {
        let layout = self.shape(text, style, max_width);
        let to_line = |line: parley::Line<'_, ()>| {
            let line_text = text.get(line.text_range()).unwrap_or_default();
            Line {
                text: line_text.trim_end().to_owned(),
                width: line.metrics().advance - line.metrics().trailing_whitespace,
            }
        };
        layout.lines().map(to_line).collect()
    }

    /// Returns the longest elision of `text` that fits, which a binary search finds.
    fn elide(&mut self, text: &str, style: TextStyle, cut: Cut, max_width: f32) -> Vec<Line> {
        let characters = Vec::from_iter(text.chars());
        let counts = Vec::from_iter(0..characters.len());
        let fitting = counts.partition_point(|&kept| {
            let candidate = cut.apply(&characters, kept);
            self.shape(&candidate, style, None).width() <= max_width
        });
        let elided = cut.apply(&characters, fitting.saturating_sub(1));
        self.break_lines(&elided, style, None)
    }

    fn cached(&mut self, text: &str, format: Format) -> Arc<[Line]> {
        if let Some(lines) = self.cache.get(&format).and_then(|texts| texts.get(text)) {
            return lines.clone();
        }
        let max_width = format.max_width as f32;
        let lines: Arc<[Line]> = Arc::from(match format.overflow {
            Overflow::Visible => self.break_lines(text, format.style, None),
            Overflow::Wrap => self.break_lines(text, format.style, Some(max_width)),
            Overflow::Elide(cut) => self.elide(text, format.style, cut, max_width),
        });
        if self.cached_count == MAX_CACHED {
            self.cache.clear();
            self.cached_count = 0;
        }
        self.cached_count += 1;
        let texts = self.cache.entry(format).or_default();
        texts.insert(text.to_owned(), lines.clone());
        lines
    }

    /// Returns the lines of `text`, in a room that is `max_width` canvas units wide.
    pub(super) fn lines(
        &mut self,
        text: &str,
        style: TextStyle,
        overflow: Overflow,
        max_width: f32,
    ) -> Arc<[Line]> {
        let natural = Format {
            style,
            overflow: Overflow::Visible,
            max_width: 0,
        };
        let lines = self.cached(text, natural);
        let max_width = max_width.max(0.0) + WIDTH_TOLERANCE;
        if overflow == Overflow::Visible || widest(&lines) <= max_width {
            return lines;
        }
        let format = Format {
            style,
            overflow,
            max_width: max_width as u32,
        };
        self.cached(text, format)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn width(text: &str) -> f32 {
        Typesetter::default().shape(text, font::BODY, None).width()
    }

    fn set(text: &str, overflow: Overflow, max_width: f32) -> Vec<String> {
        let lines = Typesetter::default().lines(text, font::BODY, overflow, max_width.ceil());
        lines.iter().map(|line| line.text.clone()).collect()
    }

    #[test]
    fn letters_differ_in_width_and_digits_do_not() {
        assert!(width("WWWW") > 2.0 * width("iiii"));
        assert_eq!(width("1:11"), width("8:40"));
    }

    #[test]
    fn every_letter_of_latin_greek_and_cyrillic_names_has_a_glyph() {
        let names =
            "Zoë Łukasz Şükrü Nguyễn Þórður Ștefan Ζωή Οδυσσεύς Ярослав Ґаліна Ђорђе Әлия …×·";
        let mut typesetter = Typesetter::default();
        let mut missing_glyphs = |text: &str, style| {
            let layout = typesetter.shape(text, style, None);
            let mut count = 0;
            for run in layout.lines().flat_map(|line| line.runs()) {
                for cluster in run.clusters() {
                    count += cluster.glyphs().filter(|glyph| glyph.id == 0).count();
                }
            }
            count
        };
        assert_eq!(missing_glyphs(names, font::BODY), 0);
        assert_eq!(missing_glyphs(names, font::HEADING), 0);
        // A letter of another script takes up room as a box.
        assert_eq!(missing_glyphs("a한b", font::BODY), 1);
    }

    #[test]
    fn lines_break_between_words_and_inside_a_word_that_is_too_long() {
        assert_eq!(
            set(
                "to be or not\n\n000000000000",
                Overflow::Wrap,
                width("00000")
            ),
            ["to be", "or not", "", "00000", "00000", "00"]
        );
    }

    #[test]
    fn an_elided_name_keeps_its_number_and_a_field_keeps_its_end() {
        let elide = |cut, room| set("Ярослава Мудрая 2", Overflow::Elide(cut), width(room));
        assert_eq!(elide(Cut::Middle, "Ярос… 2"), ["Ярос… 2"]);
        assert_eq!(elide(Cut::Start, "…драя 2"), ["…драя 2"]);
        assert_eq!(elide(Cut::End, "Ярос…"), ["Ярос…"]);
        assert_eq!(elide(Cut::End, ""), ["…"]);
    }
}
