//! Builds the triangles of one tile of endless ground.
//!
//! 1. Find the surface in the tile, by the first of these that applies:
//!    - If the tile is far from the surface, it is empty.
//!    - If it is near a bounded part of the shape, use the triangles that draw the ground.
//!    - If the distance function is that of a plane throughout the tile, use one square.
//!    - Otherwise, mesh the intersection of the shape with a box round the tile.
//! 2. Clip each polygon to the tile's six sides.

use std::sync::Arc;

use anydown::glam::{IVec3, Vec3};
use anydown::shape::{Combined, Operation, Part};
use anydown::space::Aabb;
use anydown::{Pose, Shape, Solid};

use super::TILE_SIZE;
use crate::polygon::{Plane, Polygon};
use crate::triangles::Triangles;

/// The number of samples along each side of a tile in the flatness test.
const FLATNESS_SAMPLES: i32 = 5;
/// The distance by which a sample of flat ground may differ from a plane, in metres.
const FLATNESS_TOLERANCE: f32 = 0.005;
/// The rounding error that the flatness test also allows, in multiples of `f32::EPSILON` times the
/// tile's largest coordinate.
const ROUNDING_ERROR_EPSILONS: f32 = 8.0;
/// The margin round a tile of the box in which it is meshed, in metres. It lets the box's own sides
/// be clipped away.
const MESHING_MARGIN: f32 = 1.0;

/// An oriented box round one bounded part of an unbounded shape.
#[derive(Clone, Debug)]
struct BoundedPart {
    pose: Pose,
    bounds: Aabb,
}

#[derive(Clone, Debug)]
pub(super) struct TileMesher {
    shape: Shape,
    bounded_parts: Vec<BoundedPart>,
    /// The triangles that draw the ground. They cover all of `bounded_parts`.
    render_mesh: Arc<Triangles>,
}

impl TileMesher {
    pub(super) fn new(piece: &Solid) -> Self {
        let mut bounded_parts = Vec::new();
        let margin = piece.shell.unwrap_or(0.0);
        collect_bounded_parts(&piece.shape, Pose::IDENTITY, margin, &mut bounded_parts);
        let shape = match piece.shell {
            Some(thickness) => shell_shape(piece.shape.clone(), thickness),
            None => piece.shape.clone(),
        };
        Self {
            shape,
            bounded_parts,
            render_mesh: Arc::new(Triangles::from_solid(piece)),
        }
    }

    /// Returns the unsigned distance from `point` to the ground's surface.
    pub(super) fn distance_to_surface(&self, point: Vec3) -> f32 {
        self.shape.distance(point).distance.abs()
    }

    /// Returns the triangles of the tile with this centre, relative to the centre.
    pub(super) fn mesh_tile(&self, center: Vec3) -> Triangles {
        let mut triangles = Triangles::default();
        for polygon in self.unclipped_surface(center) {
            if let Some(clipped) = clip_to_tile(polygon) {
                triangles.add_polygon(&clipped);
            }
        }
        triangles
    }

    fn unclipped_surface(&self, center: Vec3) -> Vec<Polygon> {
        let tile_radius = Vec3::splat(TILE_SIZE * 0.5).length();
        if self.distance_to_surface(center) > tile_radius {
            return Vec::new();
        }
        let is_near_bounded_part = self
            .bounded_parts
            .iter()
            .any(|part| part.bounds.distance(part.pose.to_local(center)) < tile_radius);
        if is_near_bounded_part {
            return self.render_polygons(center);
        }
        match self.fit_plane(center) {
            Some(plane) => vec![square_across_tile(&plane)],
            None => self.contour(center),
        }
    }

    /// Returns the polygons of the render mesh, relative to `center`.
    fn render_polygons(&self, center: Vec3) -> Vec<Polygon> {
        let mut polygons: Vec<Polygon> = self.render_mesh.polygons().collect();
        for polygon in &mut polygons {
            for vertex in &mut polygon.vertices {
                *vertex -= center;
            }
        }
        polygons
    }

    /// Returns the plane of the surface relative to `center`, if the tile's ground is flat.
    fn fit_plane(&self, center: Vec3) -> Option<Plane> {
        let at_center = self.shape.distance(center);
        let plane = Plane {
            normal: at_center.normal,
            offset: -at_center.distance,
        };
        let rounding_error = center.abs().max_element() * f32::EPSILON * ROUNDING_ERROR_EPSILONS;
        let tolerance = FLATNESS_TOLERANCE + rounding_error;
        for index in 0..FLATNESS_SAMPLES.pow(3) {
            let offset = flatness_sample_offset(index);
            let distance = self.shape.distance(center + offset).distance;
            if (distance - plane.signed_distance(offset)).abs() > tolerance {
                return None;
            }
        }
        Some(plane)
    }

    /// Meshes the part of the shape that is in a box round the tile, relative to `center`.
    fn contour(&self, center: Vec3) -> Vec<Polygon> {
        let box_size = TILE_SIZE + MESHING_MARGIN * 2.0;
        let parts = [
            Part::new(Shape::cuboid([box_size; 3]), Pose::IDENTITY),
            Part::new(self.shape.clone(), Pose::at(-center)),
        ];
        let Ok(intersection) = Combined::new(Operation::Intersect, parts, 0.0) else {
            return Vec::new();
        };
        Triangles::from_solid(&Solid::new(intersection))
            .polygons()
            .collect()
    }
}

/// Returns a point of the flatness test's grid, relative to the tile's centre.
fn flatness_sample_offset(index: i32) -> Vec3 {
    let coordinates = IVec3::new(
        index,
        index / FLATNESS_SAMPLES,
        index / FLATNESS_SAMPLES.pow(2),
    ) % FLATNESS_SAMPLES;
    (coordinates.as_vec3() / (FLATNESS_SAMPLES - 1) as f32 - 0.5) * TILE_SIZE
}

/// Returns a square in `plane` that is large enough to span a tile at the origin.
fn square_across_tile(plane: &Plane) -> Polygon {
    let center = plane.normal * plane.offset;
    let u = plane.normal.any_orthonormal_vector() * TILE_SIZE;
    let v = plane.normal.cross(u);
    let corners = [u + v, v - u, -u - v, u - v];
    Polygon {
        vertices: corners.map(|corner| center + corner).to_vec(),
        normal: plane.normal,
    }
}

/// Returns the part of `polygon` that is inside a tile at the origin.
fn clip_to_tile(mut polygon: Polygon) -> Option<Polygon> {
    for axis in Vec3::AXES {
        for normal in [axis, -axis] {
            let side = Plane {
                normal,
                offset: TILE_SIZE * 0.5,
            };
            polygon = polygon.clip(&side)?;
        }
    }
    Some(polygon)
}

/// Returns the shape of a shell that is `thickness` metres thick, on the outside of `shape`.
fn shell_shape(shape: Shape, thickness: f32) -> Shape {
    if matches!(shape, Shape::Plane) {
        let top = Part::new(Shape::Plane, Pose::at(Vec3::Y * thickness));
        let bottom = Part::new(Shape::Plane, Pose::IDENTITY);
        if let Ok(slab) = Combined::new(Operation::Subtract, [top, bottom], 0.0) {
            return slab.into();
        }
    }
    let everywhere = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
    let half_thickness = thickness * 0.5;
    Shape::from_fn(everywhere, move |point| {
        (shape.distance(point).distance - half_thickness).abs() - half_thickness
    })
}

/// Adds a box round each bounded part of `shape` to `found`, expanded by `margin` metres.
fn collect_bounded_parts(shape: &Shape, pose: Pose, margin: f32, found: &mut Vec<BoundedPart>) {
    let bounds = shape.bounds();
    if bounds.is_finite() {
        found.push(BoundedPart {
            pose,
            bounds: Aabb::new(bounds.min - margin, bounds.max + margin),
        });
    } else if let Shape::Combined(combined) = shape {
        let part_margin = margin + combined.smooth();
        for part in combined.parts() {
            collect_bounded_parts(&part.shape, pose.then(&part.pose), part_margin, found);
        }
    }
}
