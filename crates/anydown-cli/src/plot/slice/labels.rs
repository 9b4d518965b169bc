//! Labels outlines with their names, by greedy placement.
//!
//! The largest things are labelled first. Each label has two candidate positions, and takes the
//! first that overlaps no earlier label. If both overlap, it is left out.

use std::cmp::Reverse;

use anydown::glam::Vec2;

use super::outlines::{Outline, OutlineKind};
use crate::plot::figure::{BASELINE_OFFSET, CENTERED, Figure};
use crate::terminal::escape;

/// The maximum number of labels in one picture.
const MAX_LABELS: usize = 24;
/// The number of characters after which a name is cut off.
const MAX_CHARACTERS: usize = 24;
/// The width of one character of the font, in pixels.
const CHARACTER_WIDTH: f32 = 7.9;
/// The space on each side of a label's text, in pixels.
const PADDING: f32 = 5.0;
/// The height of a label, in pixels.
const HEIGHT: f32 = 20.0;
/// The distance from an outline to the centre of a label above or below it, in pixels.
const OUTLINE_DISTANCE: f32 = 12.0;
/// The minimum distance from a label to the edge of the plot, in pixels.
const EDGE_MARGIN: f32 = 2.0;
const BACKGROUND_STYLE: &str = "rx='4' fill='white' fill-opacity='0.88'";

/// The rectangle of a label, in pixels.
struct LabelBox {
    center: Vec2,
    half_size: Vec2,
}

impl LabelBox {
    fn is_clear_of(&self, other: &Self) -> bool {
        let distance = (self.center - other.center).abs();
        distance.cmpgt(self.half_size + other.half_size).any()
    }
}

/// Draws the labels of those `outlines` that have names.
pub(super) fn draw(figure: &mut Figure, outlines: &[Outline<'_>]) {
    let mut named: Vec<&Outline<'_>> = outlines
        .iter()
        .filter(|outline| !outline.name.is_empty())
        .collect();
    named.sort_by_key(|outline| Reverse(longest_line(outline).len()));

    let mut placed: Vec<LabelBox> = Vec::new();
    for outline in named.into_iter().take(MAX_LABELS) {
        let text: String = escape(outline.name).chars().take(MAX_CHARACTERS).collect();
        let text_width = text.chars().count() as f32 * CHARACTER_WIDTH;
        let half_size = Vec2::new(text_width * 0.5 + PADDING, HEIGHT * 0.5);
        let min_center = half_size + EDGE_MARGIN;
        let max_center = figure.size - half_size - EDGE_MARGIN;
        for candidate in candidate_centers(outline, half_size * 2.0) {
            let center = candidate.clamp(min_center, max_center);
            let label = LabelBox { center, half_size };
            if placed.iter().all(|other| label.is_clear_of(other)) {
                figure.rectangle(center - half_size, half_size * 2.0, BACKGROUND_STYLE);
                figure.text(center + Vec2::Y * BASELINE_OFFSET, &text, CENTERED);
                placed.push(label);
                break;
            }
        }
    }
}

fn longest_line<'a>(outline: &'a Outline<'_>) -> &'a [Vec2] {
    let longest = outline.lines.iter().max_by_key(|line| line.len());
    longest.map_or(&[], Vec::as_slice)
}

/// Returns the positions for a label, best first: inside a solid that has room for it, and
/// otherwise above or below the outline's longest line.
fn candidate_centers(outline: &Outline<'_>, label_size: Vec2) -> [Vec2; 2] {
    let line = longest_line(outline);
    let min = line.iter().copied().fold(Vec2::MAX, Vec2::min);
    let max = line.iter().copied().fold(Vec2::MIN, Vec2::max);
    let middle = min.midpoint(max);
    let above = middle.with_y(min.y - OUTLINE_DISTANCE);
    let below = middle.with_y(max.y + OUTLINE_DISTANCE);
    let fits_inside = (max - min).cmpgt(label_size).all();
    if outline.kind == OutlineKind::Solid && fits_inside {
        [middle, above]
    } else {
        [above, below]
    }
}
