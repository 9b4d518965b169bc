//! Tessellation: the triangles that follow a shape's surface.
//!
//! | shape | method |
//! | --- | --- |
//! | a primitive | a lathe or a grid of vertices: [`primitive`] |
//! | a path with no corners | rings swept along it: [`tube`] |
//! | a sharp union, intersection or subtraction | its parts' triangles, clipped to each other: [`csg`] |
//! | a blend, or any other distance function | dual contouring: [`mod@contour`] |

mod circle;
mod clip;
mod contour;
mod csg;
mod mesh;
mod offset;
mod partition;
mod primitive;
mod shading;
mod tube;

use glam::Vec3;

pub(crate) use contour::contour;
pub use mesh::{SurfaceMesh, Texture};
pub(crate) use shading::shaded;
pub(crate) use tube::{is_gentle, pipe};

use crate::shape::{Combined, Mesh, Shape};
use crate::space::{Aabb, Pose};

/// The sagitta: how far the middle of a chord may lie from its arc, in metres. A surface that curves
/// both ways has twice this error.
const SAG: f32 = 0.007;
/// An endless curved surface is meshed for this many metres beyond the shape's finite parts.
pub(crate) const ENDLESS_CONTOUR_REACH: f32 = 100.0;

/// The surface that lies `offset` metres outside `shape`'s own.
pub(crate) fn of(shape: &Shape, offset: f32) -> SurfaceMesh {
    if let Some(mesh) = primitive::of(shape, offset) {
        return mesh;
    }
    match shape {
        Shape::Path(path) if is_gentle(path, offset) => tube::capped(path, offset),
        Shape::Mesh(mesh) => of_mesh(mesh, offset),
        Shape::Combined(whole) if offset == 0.0 => of_combined(whole).clone(),
        Shape::Combined(whole) => contour(
            &|point| whole.estimate(point).inflated(offset),
            contour_bounds(shape, offset),
            &part_boxes(whole),
        ),
        _ => contour(
            &|point| shape.measure(point).inflated(offset),
            contour_bounds(shape, offset),
            &[],
        ),
    }
}

fn of_mesh(mesh: &Mesh, offset: f32) -> SurfaceMesh {
    let mut triangles = mesh.triangles().to_vec();
    for (index, triangle) in triangles.iter_mut().enumerate() {
        if mesh.is_flipped(index) {
            triangle.swap(1, 2);
        }
    }
    let vertices = offset::offset_vertices(mesh.vertices(), &triangles, offset);
    shaded(&vertices, &triangles)
}

/// The surface of a union, an intersection or a subtraction. It is meshed once, and kept.
pub(crate) fn of_combined(whole: &Combined) -> &SurfaceMesh {
    whole
        .surface
        .get_or_init(|| csg::surface(whole, &combined_detail_bounds(whole)))
}

fn contour_bounds(shape: &Shape, offset: f32) -> Aabb {
    let reach = if shape.bounds().is_finite() {
        0.0
    } else {
        ENDLESS_CONTOUR_REACH
    };
    detail_bounds(shape).grown(offset + reach)
}

/// A finite box around the detail of `shape`: all of it, or if it is endless, its origin and its finite parts.
pub(crate) fn detail_bounds(shape: &Shape) -> Aabb {
    match shape {
        Shape::Combined(whole) => combined_detail_bounds(whole),
        _ if shape.bounds().is_finite() => shape.bounds(),
        _ => Aabb::centered(Vec3::ZERO),
    }
}

fn combined_detail_bounds(whole: &Combined) -> Aabb {
    if whole.bounds().is_finite() {
        return whole.bounds();
    }
    let mut bounds = Aabb::centered(Vec3::ZERO);
    for part in whole.parts() {
        bounds = bounds.join(&detail_bounds(&part.shape).placed(&part.pose));
    }
    bounds.grown(whole.smooth() * csg::BLEND_REACH)
}

/// The box of each finite shape that `whole` is made of.
fn part_boxes(whole: &Combined) -> Vec<Aabb> {
    let mut boxes = Vec::new();
    for part in whole.parts() {
        list_parts(&part.shape, part.pose, &mut boxes);
    }
    boxes
}

fn list_parts(shape: &Shape, pose: Pose, boxes: &mut Vec<Aabb>) {
    match shape {
        Shape::Combined(whole) => {
            for part in whole.parts() {
                list_parts(&part.shape, pose.then(&part.pose), boxes);
            }
        }
        _ => {
            let bounds = shape.bounds().placed(&pose);
            if bounds.is_finite() {
                boxes.push(bounds);
            }
        }
    }
}
