//! The glyphs that show the direction of gravity: arrows within the slice, and marks where gravity
//! points out of it.

use std::f32::consts::TAU;

use anydown::glam::{Vec2, Vec3Swizzles};

use super::field_samples::{FieldSamples, MIN_IN_PLANE_FRACTION};
use crate::plot::figure::Polyline;

/// The SVG attributes of arrows, marks and streamlines.
pub(super) const STYLE: &str =
    "fill='none' stroke='white' stroke-opacity='0.85' stroke-width='1.1' stroke-linecap='round'";

/// The distance between neighbouring glyphs, in pixels.
const GLYPH_SPACING: f32 = 30.0;
/// Half the length of the longest arrow, as a fraction of [`GLYPH_SPACING`].
const HALF_ARROW_FRACTION: f32 = 0.36;
/// The number of straight segments in a circle.
const CIRCLE_SEGMENTS: u8 = 16;

// The sizes of the glyphs' parts, in pixels.
const HEAD_LENGTH: f32 = 5.0;
const HEAD_HALF_WIDTH: f32 = 2.8;
const RING_RADIUS: f32 = 4.6;
const DOT_RADIUS: f32 = 0.7;
const CROSS_HALF_WIDTH: f32 = 3.2;

/// Returns a grid of arrows. The more gravity points out of the slice, the shorter its arrow is.
pub(super) fn arrows(samples: &FieldSamples) -> Vec<Polyline> {
    let mut lines = Vec::new();
    for center in samples.cell_centers(GLYPH_SPACING) {
        if let Some(direction) = samples.direction(center)
            && let Some(in_plane_direction) = samples.in_plane_direction(center)
        {
            let half_arrow = direction.xy() * GLYPH_SPACING * HALF_ARROW_FRACTION;
            let tip = center + half_arrow;
            lines.push(vec![center - half_arrow, tip]);
            lines.push(arrowhead(tip, in_plane_direction));
        }
    }
    lines
}

/// Returns a mark for each place where gravity points mostly toward the viewer or away.
pub(super) fn out_of_plane_marks(samples: &FieldSamples) -> Vec<Polyline> {
    let mut lines = Vec::new();
    for center in samples.cell_centers(GLYPH_SPACING) {
        if let Some(direction) = samples.direction(center)
            && direction.xy().length() < MIN_IN_PLANE_FRACTION
        {
            if direction.z > 0.0 {
                lines.extend(toward_viewer_mark(center));
            } else {
                lines.extend(away_from_viewer_mark(center));
            }
        }
    }
    lines
}

/// Returns an open arrowhead that points along the unit vector `direction`.
pub(super) fn arrowhead(tip: Vec2, direction: Vec2) -> Polyline {
    let base = tip - direction * HEAD_LENGTH;
    let side = direction.perp() * HEAD_HALF_WIDTH;
    vec![base + side, tip, base - side]
}

/// Returns a dot in a ring.
pub(super) fn toward_viewer_mark(center: Vec2) -> Vec<Polyline> {
    vec![circle(center, RING_RADIUS), circle(center, DOT_RADIUS)]
}

/// Returns a cross in a ring.
pub(super) fn away_from_viewer_mark(center: Vec2) -> Vec<Polyline> {
    let arm = Vec2::splat(CROSS_HALF_WIDTH);
    vec![
        circle(center, RING_RADIUS),
        vec![center - arm, center + arm],
        vec![center - arm.perp(), center + arm.perp()],
    ]
}

fn circle(center: Vec2, radius: f32) -> Polyline {
    (0..=CIRCLE_SEGMENTS)
        .map(|step| f32::from(step) * TAU / f32::from(CIRCLE_SEGMENTS))
        .map(|angle| center + Vec2::from_angle(angle) * radius)
        .collect()
}
