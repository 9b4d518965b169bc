//! Colours the background of a slice by the strength of gravity.

use anydown::glam::Vec3;
use base64::prelude::{BASE64_STANDARD, Engine};
use resvg::tiny_skia::{IntSize, Pixmap};

use super::field_samples::FieldSamples;
use super::grid;
use crate::plot::figure::Figure;

/// The RGB colours from no gravity to the strongest. Each is lighter than the one before, and white
/// lines are visible on all of them.
pub(super) const COLOR_RAMP: [[f32; 3]; 5] = [
    [14.0, 16.0, 38.0],
    [52.0, 44.0, 124.0],
    [38.0, 104.0, 160.0],
    [34.0, 148.0, 140.0],
    [126.0, 176.0, 72.0],
];
/// The quantile of the strengths that outliers are judged against.
const OUTLIER_QUANTILE: f32 = 0.99;
/// A strength above this many times that quantile is an outlier.
const OUTLIER_RATIO: f32 = 3.0;
/// The peak strength that is assumed for a slice with no gravity, in m/s².
const FALLBACK_PEAK: f32 = 1.0;
/// The colour ramp reaches this many times as far as the peak.
const PEAK_HEADROOM: f32 = 1.1;

/// Returns the strength at the top of the colour ramp, in m/s².
///
/// Outliers are cut off. Otherwise the few samples beside a point source would leave all the rest
/// in one colour.
pub(super) fn fit_max_strength(samples: &FieldSamples) -> f32 {
    let mut strengths = Vec::new();
    for (gravity, &is_solid) in samples.gravity.iter().zip(&samples.is_solid) {
        if !is_solid {
            strengths.push(gravity.length());
        }
    }
    strengths.sort_unstable_by(f32::total_cmp);
    let mut peak = positive_quantile(&strengths, 1.0).unwrap_or(FALLBACK_PEAK);
    if let Some(high_strength) = positive_quantile(&strengths, OUTLIER_QUANTILE) {
        peak = peak.min(high_strength * OUTLIER_RATIO);
    }
    peak * PEAK_HEADROOM
}

/// Returns the value that is `fraction` of the way through `sorted`, if it is above zero.
fn positive_quantile(sorted: &[f32], fraction: f32) -> Option<f32> {
    let last_index = sorted.len().saturating_sub(1);
    let index = (last_index as f32 * fraction) as usize;
    sorted.get(index).copied().filter(|&value| value > 0.0)
}

/// Draws the heatmap as an embedded PNG, which has one texel centred on each grid point.
pub(super) fn draw(figure: &mut Figure, samples: &FieldSamples, max_strength: f32) {
    let png = encode_png(samples, max_strength).unwrap_or_default();
    let data = BASE64_STANDARD.encode(png);
    let corner = -grid::SPACING * 0.5;
    let [width, height] = (figure.size + grid::SPACING).to_array();
    figure.add(format_args!(
        "<image x='{corner}' y='{corner}' width='{width}' height='{height}' \
         preserveAspectRatio='none' href='data:image/png;base64,{data}'/>"
    ));
}

fn encode_png(samples: &FieldSamples, max_strength: f32) -> Option<Vec<u8>> {
    let texels = samples
        .gravity
        .iter()
        .flat_map(|gravity| ramp_color(gravity.length() / max_strength))
        .collect();
    let size = samples.grid.size.as_uvec2();
    let pixmap = Pixmap::from_vec(texels, IntSize::from_wh(size.x, size.y)?)?;
    pixmap.encode_png().ok()
}

/// Returns the RGBA colour that is `fraction` of the way along the ramp.
fn ramp_color(fraction: f32) -> [u8; 4] {
    let position = fraction.clamp(0.0, 1.0) * (COLOR_RAMP.len() - 1) as f32;
    let segment = (position as usize).min(COLOR_RAMP.len() - 2);
    let start = Vec3::from(COLOR_RAMP[segment]);
    let end = Vec3::from(COLOR_RAMP[segment + 1]);
    let color = start.lerp(end, position - segment as f32);
    [color.x as u8, color.y as u8, color.z as u8, u8::MAX]
}
