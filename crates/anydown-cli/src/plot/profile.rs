//! Plots one source's strength against height, over a tinted band for each of its layers.

use std::ops::Range;

use anydown::formats::Problem;
use anydown::glam::Vec2;
use anydown::{Field, Layer, Shape, Source};

use super::Arguments;
use super::figure::{Axes, Axis, CENTERED, FOREGROUND, Figure, MUTED, Polyline};
use crate::output::variant_name;

/// The size of the plot, in pixels.
const SIZE: Vec2 = Vec2::new(860.0, 440.0);
/// The number of straight segments in the curve: two for each pixel.
const CURVE_SEGMENTS: u16 = 1720;
/// The maximum number of source names that an error message lists.
const MAX_LISTED_NAMES: usize = 30;

/// The fitted heights reach this many times as far as the last boundary between layers.
const LAYER_HEADROOM: f32 = 1.25;
/// The radius that stands in for that of an infinite source or a point, in metres.
const FALLBACK_RADIUS: f32 = 10.0;
/// The least height at which the search for the end of the pull begins, in metres.
const MIN_TOP: f32 = 5.0;
/// The number of heights that are tried in the search for the end of the pull.
const FADE_SEARCH_STEPS: i32 = 12;
/// The ratio of each height in that search to the one before it.
const FADE_SEARCH_GROWTH: f32 = 1.25;
/// The pull counts as faded at this fraction of its strength at the ground.
const FADED_FRACTION: f32 = 0.08;
/// The fitted heights reach this many times as far as the height at which the pull has faded.
const FADE_HEADROOM: f32 = 1.1;
/// The depth that is shown if there are no layers below ground, as a fraction of the top height.
const EMPTY_DEPTH_FRACTION: f32 = 0.08;

/// The least strength that the vertical axis is fitted to, in m/s².
const MIN_PEAK_STRENGTH: f32 = 1e-3;
/// A peak above this many times the strength at the ground is cut off.
const MAX_PEAK_RATIO: f32 = 5.0;
/// The vertical axis reaches this many times as far as the peak.
const PEAK_HEADROOM: f32 = 1.15;

/// The colours of the bands, which are used in rotation.
const BAND_COLORS: [&str; 4] = ["#dcebfb", "#dff3e3", "#fdf0d3", "#f1e3f8"];
/// A band has its name written in it only if it is wider than this, in pixels.
const MIN_NAMED_BAND_WIDTH: f32 = 70.0;
/// The distance from the top of the plot to a band's name, in pixels.
const BAND_NAME_Y: f32 = 18.0;
/// The offset from the bottom of the ground line to its label, in pixels.
const GROUND_LABEL_OFFSET: Vec2 = Vec2::new(6.0, -10.0);

// The layout of the legend, in pixels. Offsets are from the top left corner of a row.
const LEGEND_LEFT: f32 = SIZE.x + 20.0;
const LEGEND_ROW_HEIGHT: f32 = 58.0;
const SWATCH_SIZE: Vec2 = Vec2::splat(14.0);
const NAME_OFFSET: Vec2 = Vec2::new(21.0, 12.0);
const FALLOFF_OFFSET: Vec2 = Vec2::new(21.0, 28.0);
const DETAILS_OFFSET: Vec2 = Vec2::new(21.0, 43.0);

const GRID_STYLE: &str = "stroke='#22263a' stroke-opacity='0.12'";
const UNDERGROUND_STYLE: &str = "fill='#6b5b45' fill-opacity='0.18'";
const CURVE_STYLE: &str = "fill='none' stroke='#342c7c' stroke-width='3'";

/// A point on the curve.
struct Sample {
    /// The height above the ground, in metres.
    height: f32,
    /// The strength of the pull, in m/s².
    strength: f32,
}

/// The part of a layer that is in the plot. Heights are in metres, and negative below ground.
struct Band {
    /// The layer's key in a scene file, such as `above[0]`.
    name: String,
    layer: Layer,
    /// The height of the edge that is nearer the ground.
    start: f32,
    /// The height of the edge that is farther from the ground.
    end: f32,
}

/// Draws the profile of the source with this `name`.
pub(super) fn draw(arguments: &Arguments, field: &Field, name: &str) -> Result<Figure, Problem> {
    let Some((id, source)) = field.sources().find(|(_, source)| source.name == name) else {
        let names: Vec<&str> = field
            .sources()
            .take(MAX_LISTED_NAMES)
            .map(|(_, source)| source.name.as_str())
            .collect();
        return Err(Problem::new(
            &arguments.scene,
            format!("no source is named `{name}`"),
            format!("use one of `{}`", names.join("`, `")),
        ));
    };
    if matches!(source.shape, Shape::Grid(_)) {
        let cause = format!("`{name}` is a stored field, which has no layers");
        return Err(Problem::new(&arguments.scene, cause, "plot a slice"));
    }

    let strength_at = |height: f32| field.strength_at(id, height).unwrap_or_default();
    let top = arguments
        .size
        .unwrap_or_else(|| fit_top(source, strength_at));
    let bottom = -fit_depth(source, top);
    let curve = sample_curve(bottom..top, strength_at);
    let axes = Axes {
        x: Axis {
            title: "height (m)".to_owned(),
            range: bottom..top,
        },
        y: Axis {
            title: "strength (m/s²)".to_owned(),
            range: 0.0..fit_max_strength(&curve, strength_at(0.0)),
        },
        size: SIZE,
    };

    let effect = if source.ground_strength() < 0.0 {
        "push"
    } else {
        "pull"
    };
    let ground_strength = (source.ground_strength().abs() * 1e3).round() / 1e3;
    let subtitle = format!("its {effect} alone, with {ground_strength} m/s² at the ground");
    let mut figure = Figure::new(SIZE, &format!("Strength of {name}"), &subtitle);
    for (row, band) in source_bands(source, bottom..top).iter().enumerate() {
        let color = BAND_COLORS[row % BAND_COLORS.len()];
        draw_band(&mut figure, &axes, band, color);
        draw_legend_row(&mut figure, row, band, color);
    }
    figure.begin_clip();
    draw_grid_lines(&mut figure, &axes);
    draw_ground(&mut figure, &axes);
    draw_curve(&mut figure, &axes, &curve);
    figure.end_clip();
    figure.axes(&axes);
    Ok(figure)
}

/// Returns half the smallest side of the source's bounding box, in metres.
fn source_radius(source: &Source) -> f32 {
    let radius = source.shape.bounds().size().min_element() * 0.5;
    if radius.is_finite() && radius > 0.0 {
        radius
    } else {
        FALLBACK_RADIUS
    }
}

/// Returns the distance from the ground at which the last finite layer ends, in metres.
fn last_boundary(layers: &[Layer]) -> f32 {
    layers
        .iter()
        .filter_map(|layer| layer.until)
        .fold(0.0, f32::max)
}

/// Returns a top height that shows every layer above ground and, if it can, where the pull fades.
fn fit_top(source: &Source, strength_at: impl Fn(f32) -> f32) -> f32 {
    let radius = source_radius(source);
    if source.inside {
        return radius;
    }
    let min_top = (last_boundary(&source.above) * LAYER_HEADROOM).max(radius.max(MIN_TOP));
    let faded_strength = strength_at(0.0) * FADED_FRACTION;
    for step in 0..FADE_SEARCH_STEPS {
        let height = min_top * FADE_SEARCH_GROWTH.powi(step);
        if strength_at(height) <= faded_strength {
            return height * FADE_HEADROOM;
        }
    }
    min_top * 2.0
}

/// Returns a depth that shows every layer below ground, in metres.
fn fit_depth(source: &Source, top: f32) -> f32 {
    let min_depth = if source.below.is_empty() {
        top * EMPTY_DEPTH_FRACTION
    } else {
        source_radius(source).min(top)
    };
    (last_boundary(&source.below) * LAYER_HEADROOM).max(min_depth)
}

/// Returns the strength at the top of the vertical axis, in m/s².
fn fit_max_strength(curve: &[Sample], ground_strength: f32) -> f32 {
    let peak = curve
        .iter()
        .map(|sample| sample.strength)
        .fold(MIN_PEAK_STRENGTH, f32::max);
    let max_peak = ground_strength.max(MIN_PEAK_STRENGTH) * MAX_PEAK_RATIO;
    peak.min(max_peak) * PEAK_HEADROOM
}

fn sample_curve(heights: Range<f32>, strength_at: impl Fn(f32) -> f32) -> Vec<Sample> {
    let span = heights.end - heights.start;
    let mut curve = Vec::new();
    for step in 0..=CURVE_SEGMENTS {
        let height = heights.start + span * f32::from(step) / f32::from(CURVE_SEGMENTS);
        let strength = strength_at(height);
        curve.push(Sample { height, strength });
    }
    curve
}

/// Returns the bands within `heights`: first those above ground, then those below.
fn source_bands(source: &Source, heights: Range<f32>) -> Vec<Band> {
    let mut bands = if source.above.is_empty() {
        layer_bands("above", &[Layer::constant()], heights.end)
    } else {
        layer_bands("above", &source.above, heights.end)
    };
    bands.extend(layer_bands("below", &source.below, heights.start));
    bands
}

/// Returns the bands on one side of the ground, as far as the height `limit`.
fn layer_bands(key: &str, layers: &[Layer], limit: f32) -> Vec<Band> {
    let mut bands = Vec::new();
    let mut start = 0.0;
    for (index, &layer) in layers.iter().enumerate() {
        let distance = layer.until.unwrap_or(f32::MAX).min(limit.abs());
        let end = distance.copysign(limit);
        if end != start {
            let name = format!("{key}[{index}]");
            bands.push(Band {
                name,
                layer,
                start,
                end,
            });
        }
        start = end;
    }
    bands
}

fn draw_band(figure: &mut Figure, axes: &Axes, band: &Band, color: &str) {
    let left = axes.pixel_x(band.start.min(band.end));
    let end_x = axes.pixel_x(band.end);
    let width = (end_x - axes.pixel_x(band.start)).abs();
    figure.rectangle(
        Vec2::X * left,
        SIZE.with_x(width),
        &format!("fill='{color}'"),
    );
    let dashed = format!("stroke='{MUTED}' stroke-dasharray='4 4'");
    figure.line(Vec2::X * end_x, SIZE.with_x(end_x), &dashed);
    if width > MIN_NAMED_BAND_WIDTH {
        let position = Vec2::new(left + width * 0.5, BAND_NAME_Y);
        figure.text(position, &band.name, CENTERED);
    }
}

fn draw_legend_row(figure: &mut Figure, row: usize, band: &Band, color: &str) {
    let layer = &band.layer;
    let corner = Vec2::new(LEGEND_LEFT, row as f32 * LEGEND_ROW_HEIGHT);
    figure.rectangle(
        corner,
        SWATCH_SIZE,
        &format!("fill='{color}' stroke='{MUTED}'"),
    );

    let name = match layer.until {
        Some(until) => format!("{} to {until} m", band.name),
        None => format!("{} for ever", band.name),
    };
    figure.text(corner + NAME_OFFSET, &name, "");

    let mut details = Vec::new();
    if layer.factor != 1.0 {
        details.push(format!("factor {}", layer.factor));
    }
    if layer.drag > 0.0 {
        details.push(format!("drag {}", layer.drag));
    }
    let small = format!("fill='{MUTED}' font-size='12'");
    figure.text(
        corner + FALLOFF_OFFSET,
        &variant_name(layer.falloff),
        &small,
    );
    figure.text(corner + DETAILS_OFFSET, &details.join(", "), &small);
}

fn draw_grid_lines(figure: &mut Figure, axes: &Axes) {
    let mut lines = Vec::new();
    for tick in axes.y_ticks() {
        let y = axes.pixel_y(tick.value);
        lines.push(vec![Vec2::Y * y, SIZE.with_y(y)]);
    }
    figure.polylines(&lines, GRID_STYLE);
}

/// Shades the heights below ground, and marks the ground with a line.
fn draw_ground(figure: &mut Figure, axes: &Axes) {
    let x = axes.pixel_x(0.0);
    let bottom = SIZE.with_x(x);
    figure.rectangle(Vec2::ZERO, bottom, UNDERGROUND_STYLE);
    let stroke = format!("stroke='{FOREGROUND}' stroke-width='1.5'");
    figure.line(Vec2::X * x, bottom, &stroke);
    figure.text(bottom + GROUND_LABEL_OFFSET, "ground", "");
}

fn draw_curve(figure: &mut Figure, axes: &Axes, curve: &[Sample]) {
    let line: Polyline = curve
        .iter()
        .map(|sample| Vec2::new(axes.pixel_x(sample.height), axes.pixel_y(sample.strength)))
        .collect();
    figure.polylines(&[line], CURVE_STYLE);
}
