//! Checks a canvas as a player would: nothing is off the screen, on top of something else, or out of its box.
//!
//! It looks only at the rectangles that would be drawn, and knows nothing of how they were laid out.

use bevy::prelude::*;
use hullfall_profile::Settings;

use super::canvas::{Content, Element};
use super::{Canvas, Shape};

/// The depth of an overlap that is only rounding to pixels, in canvas units.
const TOLERANCE: f32 = 1.5;
/// Windows in pixels: 720p, a handheld, 4:3, 1080p, 4K, and two ultrawides.
const WINDOWS: [[f32; 2]; 7] = [
    [1280.0, 720.0],
    [1280.0, 800.0],
    [1024.0, 768.0],
    [1920.0, 1080.0],
    [3840.0, 2160.0],
    [3440.0, 1440.0],
    [5120.0, 1440.0],
];

/// The widest name that a player can have: twenty broad letters, and a number.
pub(crate) const WIDEST_NAME: &str = "ЖЩWЖЩWЖЩWЖЩWЖЩWЖЩWЖЩ 2";

/// Returns an empty canvas for each window, at the least, the default and the greatest interface scale.
pub(crate) fn canvases() -> impl Iterator<Item = Canvas> {
    let range = Settings::INTERFACE_SCALE;
    let scales = [*range.start(), 1.0, *range.end()];
    WINDOWS.into_iter().flat_map(move |window| {
        scales.map(|scale| {
            let mut canvas = Canvas::default();
            canvas.resize(window.into(), scale);
            canvas
        })
    })
}

fn overlaps(a: Rect, b: Rect) -> bool {
    a.intersect(b).size().min_element() > TOLERANCE
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    let outer = outer.inflate(TOLERANCE);
    outer.union(inner) == outer
}

/// Returns whether `later` may be drawn after `earlier`.
fn is_compatible(earlier: &Element, later: &Element) -> bool {
    if !overlaps(earlier.rect, later.rect) {
        return true;
    }
    let is_soft = |shape| matches!(shape, Shape::FadeFrom(_) | Shape::Glow | Shape::Vignette);
    match (&earlier.content, &later.content) {
        (_, Content::Box(Shape::Glow)) => true,
        (Content::Box(shape), _) => is_soft(*shape) || encloses(earlier.rect, later.rect),
        (Content::Art(_), Content::Art(_)) => earlier.angle != 0.0 || later.angle != 0.0,
        _ => false,
    }
}

impl Canvas {
    /// Returns each line of text that has been drawn.
    pub(crate) fn texts(&self) -> Vec<&str> {
        let mut texts = Vec::new();
        for element in &self.elements {
            if let Content::Text(text, _) = &element.content {
                texts.push(text.as_str());
            }
        }
        texts
    }

    #[track_caller]
    pub(crate) fn assert_shows(&self, text: &str) {
        let texts = self.texts();
        let is_shown = texts.iter().any(|shown| shown.contains(text));
        assert!(is_shown, "at {}, {text:?} is not in {texts:?}", self.size);
    }

    /// Checks that the canvas is tidy, and then empties it.
    #[track_caller]
    pub(crate) fn assert_tidy_and_clear(&mut self, scene: &str) {
        let elements = self.take_elements();
        let context = format!("{scene}, at {}", self.size);
        for (index, element) in elements.iter().enumerate() {
            let is_on_screen = encloses(self.screen(), element.rect);
            assert!(is_on_screen, "{context}: {element:?} is off the screen");
            for earlier in &elements[..index] {
                let is_tidy = is_compatible(earlier, element);
                assert!(is_tidy, "{context}: {element:?} overlaps {earlier:?}");
            }
        }
    }
}
