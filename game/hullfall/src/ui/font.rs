//! The embedded fonts, and the styles of text. Both fonts have Latin, Greek and Cyrillic letters.

use bevy::text::{FontFeatureTag, FontFeatures};

/// The height of a line, as a multiple of the font size.
pub(super) const LINE_HEIGHT: f32 = 1.25;
/// The space that is added between capitals, as a fraction of the font size.
const CAPS_TRACKING: f32 = 0.07;

pub(crate) const TINY: TextStyle = TextStyle::text(12);
pub(crate) const SMALL: TextStyle = TextStyle::text(13);
pub(crate) const BODY: TextStyle = TextStyle::text(15);
pub(crate) const LARGE: TextStyle = TextStyle::text(18);
/// The small capitals that name a figure or a column.
pub(crate) const CAPTION: TextStyle = TextStyle::caps(11);
pub(crate) const FIGURE: TextStyle = TextStyle::display(15);
pub(crate) const HEADING: TextStyle = TextStyle::display(22);
pub(crate) const BIG_FIGURE: TextStyle = TextStyle::display(32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Typeface {
    /// The face for sentences and for players' names, which has the most letters.
    Text,
    /// The face for headings and figures.
    Display,
}

impl Typeface {
    pub(super) const ALL: [Self; 2] = [Self::Text, Self::Display];

    pub(super) fn family(self) -> &'static str {
        match self {
            Self::Text => "Fira Sans",
            Self::Display => "Tektur",
        }
    }

    pub(super) fn file(self) -> &'static [u8] {
        match self {
            Self::Text => include_bytes!("../../assets/fonts/FiraSans-Medium.ttf"),
            Self::Display => include_bytes!("../../assets/fonts/Tektur-SemiBold.ttf"),
        }
    }
}

/// Returns the OpenType features of all text. Digits are equally wide, so that a counter does not jitter.
pub(super) fn features() -> FontFeatures {
    FontFeatures::builder()
        .enable(FontFeatureTag::TABULAR_FIGURES)
        .build()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextStyle {
    pub(super) typeface: Typeface,
    /// The font size, in canvas units.
    size: u8,
    /// Whether the text is set in spaced capitals.
    pub(super) is_caps: bool,
}

impl TextStyle {
    pub(crate) const fn text(size: u8) -> Self {
        Self {
            typeface: Typeface::Text,
            size,
            is_caps: false,
        }
    }

    pub(crate) const fn display(size: u8) -> Self {
        Self {
            typeface: Typeface::Display,
            ..Self::text(size)
        }
    }

    pub(crate) const fn caps(size: u8) -> Self {
        Self {
            is_caps: true,
            ..Self::display(size)
        }
    }

    pub(super) fn size(self) -> f32 {
        self.size.into()
    }

    pub(crate) fn line_height(self) -> f32 {
        self.size() * LINE_HEIGHT
    }

    pub(super) fn letter_spacing(self) -> f32 {
        if self.is_caps {
            self.size() * CAPS_TRACKING
        } else {
            0.0
        }
    }
}
