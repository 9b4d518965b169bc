//! The legend of a slice: a colour bar for strength, above a row for each symbol that is in use.

use anydown::glam::Vec2;

use super::arrows;
use super::heatmap::COLOR_RAMP;
use super::outlines::{Outline, OutlineKind};
use crate::plot::figure::{BASELINE_OFFSET, FOREGROUND, Figure, Polyline};
use crate::plot::ticks::ticks;

/// The approximate number of ticks on the colour bar.
const BAR_TICK_COUNT: f32 = 5.0;
const SWATCH_STYLE: &str = "rx='3' fill='rgb(44,74,142)'";

// The layout of the colour bar, in pixels.
/// The offset from the plot's top right corner to the bar's top left corner.
const BAR_OFFSET: Vec2 = Vec2::new(22.0, 26.0);
const BAR_SIZE: Vec2 = Vec2::new(20.0, 190.0);
const BAR_TITLE_OFFSET: Vec2 = Vec2::new(0.0, -14.0);
const BAR_TICK_LENGTH: f32 = 4.0;
const BAR_LABEL_OFFSET: Vec2 = Vec2::new(8.0, BASELINE_OFFSET);

// The layout of the rows, in pixels. Positions are from the top left corner of a row.
/// The gap between the bar and the first row.
const ROWS_GAP: f32 = 22.0;
const ROW_HEIGHT: f32 = 25.0;
const SWATCH_SIZE: Vec2 = Vec2::new(38.0, 20.0);
const SYMBOL_LEFT: Vec2 = Vec2::new(4.0, 10.0);
const SYMBOL_CENTER: Vec2 = Vec2::new(19.0, 10.0);
const SYMBOL_RIGHT: Vec2 = Vec2::new(34.0, 10.0);
const SOLID_SYMBOL_HALF_HEIGHT: f32 = 5.0;
const LABEL_POSITION: Vec2 = Vec2::new(45.0, 14.5);

/// A symbol and what it means.
struct Row {
    label: &'static str,
    /// The SVG attributes of the symbol.
    style: &'static str,
    symbol: Vec<Polyline>,
}

/// Draws the legend in the figure's right margin.
pub(super) fn draw(
    figure: &mut Figure,
    max_strength: f32,
    outlines: &[Outline<'_>],
    has_out_of_plane_marks: bool,
) {
    let bar_corner = Vec2::new(figure.size.x, 0.0) + BAR_OFFSET;
    draw_color_bar(figure, bar_corner, max_strength);

    let mut rows = direction_rows(has_out_of_plane_marks);
    rows.extend(outline_rows(outlines));
    let mut row_corner = bar_corner + Vec2::Y * (BAR_SIZE.y + ROWS_GAP);
    for row in rows {
        draw_row(figure, row_corner, row);
        row_corner.y += ROW_HEIGHT;
    }
}

fn draw_color_bar(figure: &mut Figure, corner: Vec2, max_strength: f32) {
    figure.text(corner + BAR_TITLE_OFFSET, "strength (m/s²)", "");

    let mut stops = String::new();
    for (index, [r, g, b]) in COLOR_RAMP.iter().enumerate() {
        let offset = index as f32 / (COLOR_RAMP.len() - 1) as f32;
        stops.push_str(&format!(
            "<stop offset='{offset}' stop-color='rgb({r},{g},{b})'/>"
        ));
    }
    figure.add(format_args!(
        "<linearGradient id='ramp' x1='0' y1='1' x2='0' y2='0'>{stops}</linearGradient>"
    ));
    let stroke = format!("stroke='{FOREGROUND}'");
    figure.rectangle(corner, BAR_SIZE, &format!("fill='url(#ramp)' {stroke}"));

    for tick in ticks(&(0.0..max_strength), BAR_TICK_COUNT) {
        let position = corner + BAR_SIZE * Vec2::new(1.0, 1.0 - tick.value / max_strength);
        figure.line(position, position + Vec2::X * BAR_TICK_LENGTH, &stroke);
        figure.text(position + BAR_LABEL_OFFSET, &tick.label, "");
    }
}

fn direction_rows(has_out_of_plane_marks: bool) -> Vec<Row> {
    let shaft = vec![SYMBOL_LEFT, SYMBOL_RIGHT];
    let mut rows = vec![Row {
        label: "down",
        style: arrows::STYLE,
        symbol: vec![shaft, arrows::arrowhead(SYMBOL_RIGHT, Vec2::X)],
    }];
    if has_out_of_plane_marks {
        rows.push(Row {
            label: "down, toward you",
            style: arrows::STYLE,
            symbol: arrows::toward_viewer_mark(SYMBOL_CENTER),
        });
        rows.push(Row {
            label: "down, away",
            style: arrows::STYLE,
            symbol: arrows::away_from_viewer_mark(SYMBOL_CENTER),
        });
    }
    rows
}

/// Returns a row for each kind in `outlines`, beginning with the kind that is drawn on top.
fn outline_rows(outlines: &[Outline<'_>]) -> impl Iterator<Item = Row> {
    let mut kinds: Vec<OutlineKind> = outlines.iter().rev().map(|outline| outline.kind).collect();
    kinds.dedup();
    kinds.into_iter().map(|kind| Row {
        label: kind.label(),
        style: kind.style(),
        symbol: vec![outline_symbol(kind)],
    })
}

/// Returns a closed rectangle for solids, which are filled, and a straight line for other kinds.
fn outline_symbol(kind: OutlineKind) -> Polyline {
    if kind != OutlineKind::Solid {
        return vec![SYMBOL_LEFT, SYMBOL_RIGHT];
    }
    let half_height = Vec2::Y * SOLID_SYMBOL_HALF_HEIGHT;
    vec![
        SYMBOL_LEFT - half_height,
        SYMBOL_RIGHT - half_height,
        SYMBOL_RIGHT + half_height,
        SYMBOL_LEFT + half_height,
        SYMBOL_LEFT - half_height,
    ]
}

fn draw_row(figure: &mut Figure, corner: Vec2, mut row: Row) {
    figure.rectangle(corner, SWATCH_SIZE, SWATCH_STYLE);
    for point in row.symbol.iter_mut().flatten() {
        *point += corner;
    }
    figure.polylines(&row.symbol, row.style);
    figure.text(corner + LABEL_POSITION, row.label, "");
}
