//! Meshes any signed distance function by dual contouring on an octree.
//!
//! 1. Split each cell until the surface in it is flat, so that open ground gets large triangles ([`octree`]).
//! 2. Give each cell that the surface crosses one vertex. In the smallest cells it minimizes the
//!    quadratic error to the tangent planes, which keeps cut edges sharp ([`extract`]).
//! 3. For each cell edge that crosses the surface, join the vertices of the four cells around it.
//!    Cells of different sizes then leave no cracks.
//!
//! A wall thinner than a cell can pass between the corners unseen. A shape that has one is inflated
//! by a cell's width and contoured, and then its vertices are moved back onto the true surface.

mod extract;
mod octree;

use glam::Vec3;

use super::{SAG, SurfaceMesh};
use crate::shape::Distance;
use crate::space::Aabb;
use octree::{Abandoned, Octree};

/// The smallest cell is at most this many metres wide, if the limits on the number of cells allow.
const FINEST_CELL: f32 = 0.16;
/// The octree is at least this many of its smallest cells wide.
const MIN_RESOLUTION: u32 = 128;
/// The octree is at most this many of its smallest cells wide.
const MAX_RESOLUTION: u32 = 1 << 14;
/// A surface that goes on beyond the bounds is followed for this fraction of their width, so that
/// its ragged edge lies outside them.
const OVERHANG: f32 = 0.1;
/// Bounds are taken to be at least this many metres wide.
const MIN_WIDTH: f32 = 1e-3;
/// The centre of the region, as a fraction of the root cell. It is off-centre so that cell corners
/// miss the round coordinates at which faces tend to lie.
const CENTER_IN_ROOT: Vec3 = Vec3::new(0.5037, 0.4971, 0.5013);
/// A cell is flat if the surface in it is within this many metres of a plane.
const MAX_FLATNESS: f32 = SAG * 3.0;
/// In a small shape, the surface must be within this fraction of the shape's width instead.
const FLATNESS_PER_METRE: f32 = 1e-3;
/// Normals with a smaller cosine than this (20°) are on different faces.
const SAME_FACE_COSINE: f32 = 0.94;

type DistanceFn<'a> = &'a dyn Fn(Vec3) -> Distance;

/// The surface within the finite `bounds`. `details` are the boxes of parts that a large cell might
/// otherwise step over.
pub(crate) fn contour(function: DistanceFn<'_>, bounds: Aabb, details: &[Aabb]) -> SurfaceMesh {
    contour_unless_thin(function, bounds, details)
        .or_else(|| contour_with(function, bounds, details, true))
        .unwrap_or_default()
}

/// The surface that [`contour`] gives, or `None` if the shape would have to be inflated.
pub(super) fn contour_unless_thin(
    function: DistanceFn<'_>,
    bounds: Aabb,
    details: &[Aabb],
) -> Option<SurfaceMesh> {
    contour_with(function, bounds, details, false)
}

fn contour_with(
    function: DistanceFn<'_>,
    bounds: Aabb,
    details: &[Aabb],
    is_inflated: bool,
) -> Option<SurfaceMesh> {
    let region = bounds.grown(bounds.size().max_element().max(MIN_WIDTH) * OVERHANG);
    let width = region.size().max_element();
    let mut resolution = ((width / FINEST_CELL) as u32)
        .clamp(MIN_RESOLUTION, MAX_RESOLUTION)
        .next_power_of_two() as i32;
    let mut flatness = MAX_FLATNESS.min(width * FLATNESS_PER_METRE);
    loop {
        let min_cell_width = width / resolution as f32;
        let inflation = if is_inflated { min_cell_width } else { 0.0 };
        let mut tree = Octree {
            function: &|point| function(point).inflated(inflation),
            details,
            region,
            origin: region.center() - CENTER_IN_ROOT * width,
            min_cell_width,
            flatness,
            is_inflated,
            cells: Vec::new(),
        };
        match tree.subdivide(resolution) {
            Ok(()) => {
                let mut mesh = tree.extract_mesh();
                if is_inflated {
                    deflate(&mut mesh, &Octree { function, ..tree });
                }
                return Some(mesh);
            }
            Err(Abandoned::Thin) => return None,
            Err(Abandoned::TooManyCells) => {
                // The error of a chord grows with the square of its length.
                resolution /= 2;
                flatness *= 4.0;
            }
        }
    }
}

/// Moves the vertices of an inflated mesh onto the surface of `tree`'s function.
fn deflate(mesh: &mut SurfaceMesh, tree: &Octree<'_>) {
    for position in &mut mesh.positions {
        *position = tree.project(*position).position;
    }
}
