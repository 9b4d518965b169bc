//! The outlines of solids, sources, areas, water and handovers in a slice.

use std::collections::HashSet;

use anydown::glam::{IVec2, Vec2, Vec3};
use anydown::{Field, Placement, Pose, Scene, Shape, Solid};

use super::contours::RegionMap;
use super::field_samples::FieldSamples;
use super::grid::{self, Grid};
use crate::plot::figure::Polyline;
use crate::plot::view::{View, corners};
use crate::query_options::QueryOptions;

/// A distance in pixels that stands in for the size of an infinite shape.
const UNBOUNDED: f32 = 1e9;
/// How far outside the plot a shape is cut off, in pixels. This closes its outline out of sight.
const CUTOFF_MARGIN: f32 = 2.0 * grid::SPACING;
/// The number of grid points that are sampled around a shape's bounding box.
const SHAPE_PADDING: i32 = 2;
/// The number of grid points that are sampled around the plot. It reaches past [`CUTOFF_MARGIN`].
const PLOT_PADDING: i32 = 3;
/// A bounding box is clamped to this many grid points around the plot, so that padding it cannot
/// overflow an integer.
const CLAMP_PADDING: i32 = 8;

/// What an outline shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutlineKind {
    /// The border at which one source takes over from another.
    Handover,
    SourceBounds,
    Area,
    NonSolidSource,
    Water,
    Solid,
}

impl OutlineKind {
    /// Returns the kind's text in the legend.
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Handover => "handover",
            Self::SourceBounds => "source's bounds",
            Self::Area => "area",
            Self::NonSolidSource => "source, not solid",
            Self::Water => "water",
            Self::Solid => "solid",
        }
    }

    /// Returns the SVG attributes with which the kind is drawn.
    pub(super) fn style(self) -> &'static str {
        match self {
            Self::Handover => {
                "fill='none' stroke='#ffc53d' stroke-width='2.2' stroke-dasharray='6 4'"
            }
            Self::SourceBounds => {
                "fill='none' stroke='#a8e4ff' stroke-width='1.6' stroke-dasharray='14 6'"
            }
            Self::Area => {
                "fill='none' stroke='#ff8fd0' stroke-width='2' stroke-dasharray='11 4 2 4'"
            }
            Self::NonSolidSource => {
                "fill='none' stroke='#ffffff' stroke-width='2' stroke-dasharray='2 4'"
            }
            Self::Water => "fill='none' stroke='#4fe0d0' stroke-width='2'",
            Self::Solid => "fill='#e9e6df' fill-rule='evenodd' stroke='#22263a' stroke-width='1.4'",
        }
    }
}

/// The outline of one thing in the slice.
pub(super) struct Outline<'a> {
    pub(super) kind: OutlineKind,
    /// The name to label it with, or an empty string for no label.
    pub(super) name: &'a str,
    pub(super) lines: Vec<Polyline>,
}

/// The intersection of a shape with the slice.
#[derive(Default)]
struct CrossSection {
    /// The closed lines around it.
    lines: Vec<Polyline>,
    /// The grid points inside it.
    interior: Vec<IVec2>,
}

/// Returns every visible outline in drawing order, grouped by kind. It also marks the points of
/// `samples` that are inside solids.
pub(super) fn trace_all<'a>(
    view: &View,
    scene: &'a Scene,
    field: &Field,
    query: &QueryOptions,
    samples: &mut FieldSamples,
) -> Vec<Outline<'a>> {
    let trace = |shape: &Shape, placement: &Placement| {
        let pose = placement.at_time(query.time).pose;
        cross_section(view, shape, pose, 0.0).lines
    };
    let mut outlines = Vec::new();
    let mut add = |kind: OutlineKind, name: &'a str, lines: Vec<Polyline>| {
        if !lines.is_empty() {
            outlines.push(Outline { kind, name, lines });
        }
    };

    add(OutlineKind::Handover, "", handovers(view, field, query));
    for source in &scene.sources {
        if source.enabled
            && let Some(bounds) = &source.bounds
        {
            let placement = Placement::from(bounds.pose).child_of(&source.placement);
            let lines = trace(&bounds.shape, &placement);
            add(OutlineKind::SourceBounds, "", lines);
        }
    }
    for area in &scene.areas {
        let lines = trace(&area.shape, &area.placement);
        add(OutlineKind::Area, &area.name, lines);
    }
    for source in &scene.sources {
        let is_solid = scene.solids.iter().any(|solid| solid.name == source.name);
        if source.enabled && !is_solid {
            let lines = trace(&source.shape, &source.placement);
            add(OutlineKind::NonSolidSource, &source.name, lines);
        }
    }
    for water in &scene.waters {
        add(
            OutlineKind::Water,
            "",
            trace(&water.shape, &water.placement),
        );
    }
    for solid in scene.solids.iter().filter(|solid| solid.collides) {
        let section = solid_cross_section(view, solid, query.time);
        for point in section.interior {
            samples.mark_solid(point);
        }
        add(OutlineKind::Solid, &solid.name, section.lines);
    }
    outlines
}

/// Returns the borders at which the dominant source changes.
fn handovers(view: &View, field: &Field, query: &QueryOptions) -> Vec<Polyline> {
    let dominant_source = |pixel: Vec2| field.sample(query.at(view.unproject(pixel))).source;
    RegionMap::new(Grid::covering(view), dominant_source).contours()
}

/// Returns the cross-section of a solid. That of a shell lies between its shape and the same shape
/// grown by the shell's thickness.
fn solid_cross_section(view: &View, solid: &Solid, time: f64) -> CrossSection {
    let pose = solid.placement.at_time(time).pose;
    let inner = cross_section(view, &solid.shape, pose, 0.0);
    let Some(thickness) = solid.shell else {
        return inner;
    };
    let outer = cross_section(view, &solid.shape, pose, thickness);
    let mut lines = inner.lines;
    lines.extend(outer.lines);
    let hollow: HashSet<IVec2> = inner.interior.into_iter().collect();
    let mut interior = outer.interior;
    interior.retain(|point| !hollow.contains(point));
    CrossSection { lines, interior }
}

/// Returns the cross-section of `shape` after it is grown by `growth` metres.
fn cross_section(view: &View, shape: &Shape, pose: Pose, growth: f32) -> CrossSection {
    let Some(grid) = covering_grid(view, shape, pose, growth) else {
        return CrossSection::default();
    };
    let is_inside = |pixel: Vec2| {
        let is_near_plot = pixel.cmpgt(Vec2::splat(-CUTOFF_MARGIN)).all()
            && pixel.cmplt(view.size + CUTOFF_MARGIN).all();
        is_near_plot
            && shape
                .distance(pose.to_local(view.unproject(pixel)))
                .distance
                < growth
    };
    let regions = RegionMap::new(grid, is_inside);
    CrossSection {
        lines: regions.contours(),
        interior: regions.points_in(true).collect(),
    }
}

/// Returns the grid points that cover the visible part of a grown shape's bounding box, or `None`
/// if that box does not touch the plane.
fn covering_grid(view: &View, shape: &Shape, pose: Pose, growth: f32) -> Option<Grid> {
    let (min, max) = projected_bounds(view, shape, pose, growth);
    if min.z > 0.0 || max.z < 0.0 {
        return None;
    }
    let plot = Grid::covering(view);
    let to_grid_point = |pixel: Vec3| {
        let point = (pixel.truncate() / grid::SPACING).as_ivec2();
        point.clamp(plot.first - CLAMP_PADDING, plot.last() + CLAMP_PADDING)
    };
    let first = (to_grid_point(min) - SHAPE_PADDING).max(plot.first - PLOT_PADDING);
    let last = (to_grid_point(max) + SHAPE_PADDING).min(plot.last() + PLOT_PADDING);
    Some(Grid::spanning(first, last))
}

/// Returns the minimum and the maximum corner of a grown shape's bounding box, in pixels.
fn projected_bounds(view: &View, shape: &Shape, pose: Pose, growth: f32) -> (Vec3, Vec3) {
    if !shape.bounds().is_finite() {
        return (Vec3::splat(-UNBOUNDED), Vec3::splat(UNBOUNDED));
    }
    let growth_in_pixels = growth / view.metres_per_pixel;
    let mut min = Vec3::splat(UNBOUNDED);
    let mut max = Vec3::splat(-UNBOUNDED);
    for corner in corners(shape.bounds()) {
        let pixel = view.project(pose.to_world(corner));
        min = min.min(pixel - growth_in_pixels);
        max = max.max(pixel + growth_in_pixels);
    }
    (min, max)
}
