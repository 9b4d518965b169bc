//! Draws an agent's navigation mesh in an orthographic view, with the painter's algorithm.
//!
//! Only the polygons that face the viewer are drawn. Each island of floors has its own colour, so
//! a break in the mesh shows as a change of colour.

use std::collections::BTreeMap;

use anydown::Level;
use anydown::glam::{Vec2, Vec3};
use anydown::nav::{MeshLink, MeshPolygon, Move, Navigation};

use super::Arguments;
use super::figure::{BASELINE_OFFSET, FOREGROUND, Figure, Polyline};
use super::view::{Framing, View};
use crate::failure::Failure;
use crate::output::variant_name;
use crate::route::{AgentPreset, bounds};

/// The colours of the islands with the largest floors, in order.
const ISLAND_COLORS: [&str; 6] = [
    "#8ec5f0", "#f5c26b", "#9ad9a0", "#f0a3c8", "#ece77a", "#7fdcd5",
];
const OTHER_ISLAND_COLOR: &str = "#d8cfae";
/// The colour of a surface to which only a power holds the agent.
const WALL_COLOR: &str = "#dfe2ea";
const EDGE_STYLE: &str = "stroke='#22263a' stroke-opacity='0.22' stroke-width='0.6'";
const BORDER_STYLE: &str = "fill='none' stroke='#22263a' stroke-width='1.1'";
/// The tints that are laid over a polygon.
const AREA_STYLE: &str = "fill='#c2410c' fill-opacity='0.5'";
const CROUCH_STYLE: &str = "fill='#5b21b6' fill-opacity='0.45'";
const SWIM_STYLE: &str = "fill='#0e7490' fill-opacity='0.55'";
/// A polygon faces the viewer if the cosine between its up and the view's normal is above this.
const MIN_FACING_COSINE: f32 = 0.01;
/// A link is drawn over the polygons that are up to this many of the agent's heights in front of it.
const LINK_BIAS_HEIGHTS: f32 = 0.5;
/// The margin round a fitted mesh, as a fraction of its size.
const MARGIN_FRACTION: f32 = 0.03;

// The layout of the legend, in pixels.
const LEGEND_GAP: f32 = 22.0;
const ROW_HEIGHT: f32 = 25.0;
const SWATCH_SIZE: Vec2 = Vec2::new(28.0, 16.0);
const LABEL_OFFSET: Vec2 = Vec2::new(36.0, 8.0 + BASELINE_OFFSET);

/// Something to draw.
enum Item<'a> {
    Polygon(&'a MeshPolygon),
    Link(&'a MeshLink),
}

/// Builds the mesh of `preset`, and draws it as `arguments` ask.
pub(super) fn draw(
    arguments: &Arguments,
    level: &Level,
    preset: AgentPreset,
) -> Result<Figure, Failure> {
    let time = arguments.query.time;
    let agent = arguments.agent_options.apply(preset, level)?;
    let covered = bounds::survey_bounds(
        Navigation::level_bounds(level, time),
        arguments.center.as_slice(),
    );
    let mut navigation = Navigation::within(level, covered, time)?;
    let id = navigation.add_agent(level, agent, time)?;
    let polygons = navigation.polygons(level, id, bounds::EVERYWHERE, time);
    let links = navigation.links(level, id, bounds::EVERYWHERE, time);

    let corners = Vec::from_iter(
        polygons
            .iter()
            .flat_map(|polygon| polygon.corners.iter().copied()),
    );
    let extent = if corners.is_empty() {
        covered
    } else {
        let size = bounds::bounding_box(&corners, 0.0).size();
        bounds::bounding_box(&corners, size.max_element() * MARGIN_FRACTION)
    };
    let normal = arguments
        .normal()
        .unwrap_or((-level.scene.ambient).normalize_or(Vec3::Y));
    let view = View::new(
        arguments,
        &Framing {
            extent,
            normal,
            center: extent.center(),
        },
    );
    view.check_precision()?;

    let name = arguments.scene.file_name().unwrap_or_default();
    let title = format!("Navigation in {}", name.to_string_lossy());
    let subtitle = format!(
        "{} polygons and {} links, at {time} s",
        polygons.len(),
        links.len()
    );
    let mut painter = Painter {
        figure: Figure::new(view.size, &title, &subtitle),
        view: &view,
        island_ranks: rank_islands(&polygons),
        legend: BTreeMap::new(),
    };
    painter.figure.begin_clip();
    let link_bias = agent.settings.height * LINK_BIAS_HEIGHTS;
    for item in back_to_front(
        &view,
        &polygons,
        &links,
        link_bias,
        arguments.center.is_some(),
    ) {
        match item {
            Item::Polygon(polygon) => painter.polygon(polygon),
            Item::Link(link) => painter.link(link),
        }
    }
    painter.figure.end_clip();
    painter.figure.axes(&view.axes());
    Ok(painter.finish())
}

/// Returns what can be seen, from back to front. If `is_cut`, what is in front of the view's centre is left out.
fn back_to_front<'a>(
    view: &View,
    polygons: &'a [MeshPolygon],
    links: &'a [MeshLink],
    link_bias: f32,
    is_cut: bool,
) -> impl Iterator<Item = Item<'a>> {
    let depth = |point: Vec3| view.to_view_space(point - view.center).z;
    let is_shown = |points: &[Vec3]| {
        let pixels = points.iter().map(|&point| view.project(point));
        let min = pixels.clone().fold(Vec3::MAX, Vec3::min);
        let max = pixels.fold(Vec3::MIN, Vec3::max);
        let is_in_plot =
            min.truncate().cmple(view.size).all() && max.truncate().cmpge(Vec2::ZERO).all();
        is_in_plot && (!is_cut || min.z <= 0.0)
    };
    let mut items = Vec::new();
    for polygon in polygons {
        if view.to_view_space(polygon.up).z > MIN_FACING_COSINE && is_shown(&polygon.corners) {
            let middle = polygon.corners.iter().sum::<Vec3>() / polygon.corners.len() as f32;
            items.push((depth(middle), Item::Polygon(polygon)));
        }
    }
    for link in links {
        let front = depth(link.from).max(depth(link.to));
        if is_shown(&[link.from, link.to]) && (!is_cut || front <= 0.0) {
            items.push((front + link_bias, Item::Link(link)));
        }
    }
    items.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    items.into_iter().map(|(_, item)| item)
}

/// Returns the rank of each island by the area of its floors, from 0 for the largest.
fn rank_islands(polygons: &[MeshPolygon]) -> BTreeMap<u32, usize> {
    let mut areas = BTreeMap::<u32, f32>::new();
    for polygon in polygons.iter().filter(|polygon| polygon.is_floor) {
        let first = polygon.corners[0];
        for &[b, c] in polygon.corners.array_windows() {
            *areas.entry(polygon.island).or_default() +=
                (b - first).cross(c - first).length() * 0.5;
        }
    }
    let mut islands = Vec::from_iter(areas);
    islands.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    islands
        .into_iter()
        .map(|(island, _)| island)
        .zip(0..)
        .collect()
}

/// What a row of the legend shows. The rows are in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    Floor,
    Tint,
    Line,
}

struct Painter<'a> {
    figure: Figure,
    view: &'a View,
    island_ranks: BTreeMap<u32, usize>,
    /// The SVG attributes of each symbol and label that has been drawn.
    legend: BTreeMap<(Symbol, String), String>,
}

impl Painter<'_> {
    fn project(&self, points: &[Vec3]) -> Polyline {
        points
            .iter()
            .map(|&point| self.view.project(point).truncate())
            .collect()
    }

    /// Draws a line or an outline, and enters its style in the legend.
    fn paint(&mut self, line: &Polyline, symbol: Symbol, label: String, style: String) {
        self.figure.polylines(std::slice::from_ref(line), &style);
        self.legend.insert((symbol, label), style);
    }

    fn polygon(&mut self, polygon: &MeshPolygon) {
        let mut outline = self.project(&polygon.corners);
        outline.push(outline[0]);
        let rank = self
            .island_ranks
            .get(&polygon.island)
            .filter(|_| polygon.is_floor);
        let (label, color) = match rank {
            Some(&rank) if rank < ISLAND_COLORS.len() => {
                (format!("island {}", rank + 1), ISLAND_COLORS[rank])
            }
            Some(_) => ("other islands".to_owned(), OTHER_ISLAND_COLOR),
            None => ("steep, not a floor".to_owned(), WALL_COLOR),
        };
        self.paint(
            &outline,
            Symbol::Floor,
            label,
            format!("fill='{color}' {EDGE_STYLE}"),
        );
        let tints = [
            (polygon.kind == Move::Crouch, "crouch", CROUCH_STYLE),
            (polygon.kind == Move::Swim, "swim", SWIM_STYLE),
            (!polygon.areas.is_empty(), "navigation area", AREA_STYLE),
        ];
        for (applies, label, style) in tints {
            if applies {
                self.paint(&outline, Symbol::Tint, label.to_owned(), style.to_owned());
            }
        }
        let borders = Vec::from_iter(polygon.borders.iter().map(|ends| self.project(ends)));
        self.figure.polylines(&borders, BORDER_STYLE);
    }

    fn link(&mut self, link: &MeshLink) {
        let color = match link.kind {
            Move::Jump => "#d92b2b",
            Move::Drop => "#1d4ed8",
            Move::Mantle | Move::Climb => "#15803d",
            Move::Ride | Move::Custom => "#c026d3",
            kind if kind.power().is_some() => "#d97706",
            _ => FOREGROUND,
        };
        let label = variant_name(link.kind).replace('_', " ");
        let style = format!("fill='none' stroke='{color}' stroke-width='1' stroke-opacity='0.75'");
        self.paint(
            &self.project(&[link.from, link.to]),
            Symbol::Line,
            label,
            style,
        );
    }

    /// Draws the legend, and returns the figure.
    fn finish(mut self) -> Figure {
        let mut corner = Vec2::new(self.figure.size.x + LEGEND_GAP, 0.0);
        for ((symbol, label), style) in &self.legend {
            if *symbol == Symbol::Line {
                let left = corner + Vec2::Y * SWATCH_SIZE.y * 0.5;
                self.figure
                    .line(left, left + Vec2::X * SWATCH_SIZE.x, style);
            } else {
                self.figure.rectangle(corner, SWATCH_SIZE, style);
            }
            self.figure.text(corner + LABEL_OFFSET, label, "");
            corner.y += ROW_HEIGHT;
        }
        self.figure
    }
}
