//! Approximate convex decomposition, by binary space partitioning.
//!
//! A cell is a convex region together with the shape's surface inside it.
//!
//! 1. Start with one cell that contains the whole shape.
//! 2. Take the convex hull of the cell's surface, and of the region's corners that are in the
//!    solid.
//! 3. Measure the cell's [concavity]: the farthest that its hull reaches outside the shape.
//! 4. Split the most concave cell by a [plane](split_plane), and apply steps 2 and 3 to each half.
//! 5. Repeat step 4 until every cell is within the tolerance, or there are too many cells.
//!
//! Parry's V-HACD works on voxels and stops at a ratio of volumes, so it cannot guarantee that a
//! hole stays open.

mod concavity;
mod split_plane;

use anydown::glam::{Mat3, Vec3};
use anydown::{Shape, Solid};

use self::concavity::Concavity;
use crate::hull::Hull;
use crate::polygon::{Plane, Polygon};
use crate::triangles::Triangles;

/// The most hulls that a shape is decomposed into.
const MAX_HULLS: usize = 512;
/// The most splits. A split may leave only one cell, so [`MAX_HULLS`] does not limit them.
const MAX_SPLITS: usize = MAX_HULLS * 2;
/// The fraction of the tolerance that simplifying a cell's hull may use.
const HULL_TOLERANCE_FRACTION: f32 = 0.25;
/// The distance within which a point counts as lying in a plane, as a fraction of the tolerance.
/// Meshed faces are not perfectly flat.
const PLANE_THICKNESS_FRACTION: f32 = 0.5;
/// Three planes have no common corner nearby if the determinant of their normals is below this.
const MIN_CORNER_DETERMINANT: f32 = 1e-3;
/// The farthest from a corner that the solid is looked for, in multiples of the tolerance.
const MAX_CORNER_INSET: f32 = 4.0;
/// A polygon in a split plane faces the same way if their normals have at least this cosine (60°).
const SAME_FACING_COSINE: f32 = 0.5;

/// A convex region, and the part of the shape that is inside it.
struct Cell {
    /// The planes that the region is behind. Those that do not touch the hull are left out.
    planes: Vec<Plane>,
    surface: Vec<Polygon>,
    hull: Hull,
    concavity: Concavity,
}

struct Decomposer<'a> {
    shape: &'a Shape,
    /// The distance by which a hull may differ from the shape, in metres.
    tolerance: f32,
}

/// Returns convex hulls that fill `shape`, and differ from it by at most about `tolerance` metres.
pub(crate) fn decompose(shape: &Shape, tolerance: f32) -> Vec<Hull> {
    let decomposer = Decomposer { shape, tolerance };
    let mesh = Triangles::from_solid(&Solid::new(shape.clone()));
    let mut cells = Vec::new();
    cells.extend(decomposer.build_cell(Vec::new(), mesh.polygons().collect(), Vec::new()));
    for _ in 0..MAX_SPLITS {
        if cells.len() >= MAX_HULLS {
            break;
        }
        let Some(index) = most_concave(&cells, tolerance) else {
            break;
        };
        let Some(plane) = decomposer.choose_split_plane(&cells[index]) else {
            // The cell cannot be split, so it is accepted as it is.
            cells[index].concavity.depth = 0.0;
            continue;
        };
        let cell = cells.swap_remove(index);
        cells.extend(decomposer.clip_cell(&cell, plane));
        cells.extend(decomposer.clip_cell(&cell, plane.flipped()));
    }
    cells.into_iter().map(|cell| cell.hull).collect()
}

/// Returns the index of the most concave cell, unless it is within `tolerance`.
fn most_concave(cells: &[Cell], tolerance: f32) -> Option<usize> {
    let depth = |index: usize| cells[index].concavity.depth;
    (0..cells.len())
        .max_by(|&a, &b| depth(a).total_cmp(&depth(b)))
        .filter(|&index| depth(index) > tolerance)
}

impl Decomposer<'_> {
    /// Returns the distance within which a point counts as lying in a plane, in metres.
    fn plane_thickness(&self) -> f32 {
        self.tolerance * PLANE_THICKNESS_FRACTION
    }

    /// Builds the cell behind `planes`, or returns `None` if it contains nothing solid.
    fn build_cell(
        &self,
        mut planes: Vec<Plane>,
        surface: Vec<Polygon>,
        solid_corners: Vec<Vec3>,
    ) -> Option<Cell> {
        let mut points = solid_corners;
        points.extend(surface.iter().flat_map(|polygon| &polygon.vertices));
        let hull = Hull::simplified(&points, self.tolerance * HULL_TOLERANCE_FRACTION)?;
        planes.retain(|plane| plane.has_point_beyond(&hull.mesh.vertices, -self.tolerance));
        let concavity = self.measure_concavity(&hull, &surface);
        Some(Cell {
            planes,
            surface,
            hull,
            concavity,
        })
    }

    /// Returns the part of `cell` that is behind `plane`.
    fn clip_cell(&self, cell: &Cell, plane: Plane) -> Option<Cell> {
        let mut planes = cell.planes.clone();
        planes.push(plane);
        let mut corners = self.solid_corners(&planes);
        corners.retain(|&corner| cell.hull.signed_distance(corner) < self.tolerance);
        let surface = cell
            .surface
            .iter()
            .filter_map(|polygon| self.clip_polygon(polygon, &plane))
            .collect();
        self.build_cell(planes, surface, corners)
    }

    /// Returns the part of `polygon` that belongs to the cell behind `plane`.
    fn clip_polygon(&self, polygon: &Polygon, plane: &Plane) -> Option<Polygon> {
        let thickness = self.plane_thickness();
        let reaches_front = plane.has_point_beyond(&polygon.vertices, thickness);
        let reaches_back = plane
            .flipped()
            .has_point_beyond(&polygon.vertices, thickness);
        if reaches_front {
            return if reaches_back {
                polygon.clip(plane)
            } else {
                None
            };
        }
        // A polygon that lies in the plane goes to the side that has the solid which it bounds.
        if reaches_back || self.outward_normal(polygon).dot(plane.normal) > SAME_FACING_COSINE {
            Some(polygon.clone())
        } else {
            None
        }
    }

    /// Returns the shape's outward normal at `polygon`. Meshing flips some slivers, so the distance
    /// function's gradient is used unless the shape is itself a mesh.
    fn outward_normal(&self, polygon: &Polygon) -> Vec3 {
        match self.shape {
            Shape::Mesh(_) => polygon.normal,
            shape => shape.distance(polygon.center()).normal,
        }
    }

    /// Returns the corners of the region behind `planes` that have solid next to them in the
    /// region.
    fn solid_corners(&self, planes: &[Plane]) -> Vec<Vec3> {
        let mut corners = Vec::new();
        for (i, a) in planes.iter().enumerate() {
            for (j, b) in planes[..i].iter().enumerate() {
                for c in &planes[..j] {
                    corners.extend(self.solid_corner([a, b, c], planes));
                }
            }
        }
        corners
    }

    /// Returns the intersection of three planes, if it is one of the [`Self::solid_corners`].
    fn solid_corner(&self, [a, b, c]: [&Plane; 3], planes: &[Plane]) -> Option<Vec3> {
        let normals = Mat3::from_cols(a.normal, b.normal, c.normal).transpose();
        if normals.determinant().abs() < MIN_CORNER_DETERMINANT {
            return None;
        }
        let inverse = normals.inverse();
        let corner = inverse * Vec3::new(a.offset, b.offset, c.offset);
        let is_in_region = planes
            .iter()
            .all(|plane| plane.signed_distance(corner) < self.plane_thickness());
        if !is_in_region {
            return None;
        }
        // A plane may run along the surface, so the shape is sampled just inside the region.
        let inset = (inverse * Vec3::splat(-self.plane_thickness()))
            .clamp_length_max(self.tolerance * MAX_CORNER_INSET);
        let is_solid = self.shape.distance(corner + inset).distance < 0.0;
        is_solid.then_some(corner)
    }
}
