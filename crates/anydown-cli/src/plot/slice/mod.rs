//! Draws a planar slice through a scene.
//!
//! 1. A [`View`] holds the plane and the scale.
//! 2. [`field_samples`] samples gravity on a [`grid`] that covers the plot.
//! 3. [`outlines`] traces solids, sources, areas and handovers, using [`contours`].
//! 4. The layers are drawn from the bottom up: a [`heatmap`] of strength, [`streamlines`] or
//!    [`arrows`] for direction, the outlines, and their [`labels`].
//! 5. The axes and the [`legend`] go in the margins.

mod arrows;
mod contours;
mod field_samples;
mod grid;
mod heatmap;
mod labels;
mod legend;
mod outlines;
mod streamlines;

use anydown::glam::Vec3;
use anydown::space::Aabb;
use anydown::{Field, Scene};

use self::field_samples::FieldSamples;
use super::figure::Figure;
use super::view::{Framing, View};
use super::{Arguments, Plane, Style};
use crate::failure::LimitError;
use crate::output::format_vector;

/// A scene is seen from the side if it is more than this many times as long in z as in x.
const SIDE_VIEW_RATIO: f32 = 1.2;

/// Draws the slice that `arguments` ask for.
pub(super) fn draw(
    arguments: &Arguments,
    scene: &Scene,
    field: &Field,
) -> Result<Figure, LimitError> {
    let time = arguments.query.time;
    let extent = scene.shape_extent(time);
    let normal = arguments.normal().unwrap_or(default_plane(extent).normal());
    let center = default_center(scene, time, extent, normal);
    let view = View::new(
        arguments,
        &Framing {
            extent,
            normal,
            center,
        },
    );
    view.check_precision()?;
    let mut samples = FieldSamples::new(&view, field, &arguments.query);
    let outlines = outlines::trace_all(&view, scene, field, &arguments.query, &mut samples);
    let max_strength = heatmap::fit_max_strength(&samples);
    let flow_lines = match arguments.style {
        Style::Streamlines => streamlines::streamlines(&samples),
        Style::Arrows => arrows::arrows(&samples),
    };
    let out_of_plane_marks = arrows::out_of_plane_marks(&samples);

    let mut figure = titled_figure(arguments, &view);
    figure.begin_clip();
    heatmap::draw(&mut figure, &samples, max_strength);
    figure.polylines(&flow_lines, arrows::STYLE);
    figure.polylines(&out_of_plane_marks, arrows::STYLE);
    for outline in &outlines {
        figure.polylines(&outline.lines, outline.kind.style());
    }
    labels::draw(&mut figure, &outlines);
    figure.end_clip();
    figure.axes(&view.axes());
    let has_out_of_plane_marks = !out_of_plane_marks.is_empty();
    legend::draw(&mut figure, max_strength, &outlines, has_out_of_plane_marks);
    Ok(figure)
}

/// Creates an empty figure whose title names the scene, and whose subtitle says where and when.
fn titled_figure(arguments: &Arguments, view: &View) -> Figure {
    let file_name = arguments.scene.file_name().unwrap_or_default();
    let title = format!("Gravity in {}", file_name.to_string_lossy());
    let center = format_vector(view.center);
    let mut subtitle = format!("a slice through {center}, at {} s", arguments.query.time);
    if let Some(channel) = &arguments.query.channel {
        subtitle.push_str(&format!(", on channel {channel}"));
    }
    Figure::new(view.size, &title, &subtitle)
}

fn default_plane(extent: Aabb) -> Plane {
    if extent.size().z > extent.size().x * SIDE_VIEW_RATIO {
        Plane::Yz
    } else {
        Plane::Xy
    }
}

/// Returns the centre of `extent`, moved along `normal` so that the slice passes through the centre
/// of the first finite source.
fn default_center(scene: &Scene, time: f64, extent: Aabb, normal: Vec3) -> Vec3 {
    let first_finite = scene
        .sources
        .iter()
        .find(|source| source.shape.bounds().is_finite());
    let offset = match first_finite {
        Some(source) => {
            let pose = source.placement.at_time(time).pose;
            let source_center = pose.to_world(source.shape.bounds().center());
            (source_center - extent.center()).project_onto(normal)
        }
        None => Vec3::ZERO,
    };
    extent.center() + offset
}
