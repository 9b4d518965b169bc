//! Splits a solid into pieces. Drawing and collision both start from these, so they agree.

use glam::{Vec2, Vec3};

use super::Solid;
use crate::shape::{Distance, Operation, Path, Shape, primitive};
use crate::space::{Aabb, Pose, quat};
use crate::surface::{self, SurfaceMesh, is_gentle};

/// A part of a solid that is drawn and collided with on its own.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The piece's pose in the solid's frame.
    pub(crate) pose: Pose,
    pub(crate) shape: Shape,
    /// If the shape is hollow, the thickness in metres of the wall around it.
    pub(crate) shell: Option<f32>,
}

/// The pieces of `solid`. A hollow solid is one piece.
pub(crate) fn pieces(solid: &Solid) -> Vec<Piece> {
    if solid.shell.is_some() {
        return vec![Piece {
            pose: Pose::IDENTITY,
            shape: solid.shape.clone(),
            shell: solid.shell,
        }];
    }
    let mut pieces = Vec::new();
    split(&solid.shape, Pose::IDENTITY, &mut pieces);
    pieces
}

/// Splits a sharp union into its parts, and a path with corners into capsules. Each of those can be
/// collided with exactly, which the whole cannot.
fn split(shape: &Shape, pose: Pose, pieces: &mut Vec<Piece>) {
    match shape {
        Shape::Combined(whole)
            if whole.operation() == Operation::Union && whole.smooth() == 0.0 =>
        {
            for part in whole.parts() {
                split(&part.shape, pose.then(&part.pose), pieces);
            }
        }
        Shape::Path(path) if !is_gentle(path, 0.0) => {
            for ends in path.line().windows(2) {
                let segment = ends[1] - ends[0];
                let center = Pose {
                    position: ends[0] + segment * 0.5,
                    rotation: quat::from_arc(Vec3::Y, segment.normalize_or(Vec3::Y)),
                };
                let capsule = Shape::Capsule {
                    radius: path.radius(),
                    height: segment.length() + path.radius() * 2.0,
                };
                split(&capsule, pose.then(&center), pieces);
            }
        }
        _ if is_point_or_line(shape) => {}
        _ => pieces.push(Piece {
            pose,
            shape: shape.clone(),
            shell: None,
        }),
    }
}

/// Whether `shape` has a radius of zero. It can pull, but has no surface.
fn is_point_or_line(shape: &Shape) -> bool {
    match shape {
        Shape::Path(path) => path.radius() == 0.0,
        Shape::Sphere { radius }
        | Shape::Capsule { radius, .. }
        | Shape::Cylinder { radius, .. } => *radius == 0.0,
        Shape::Torus { minor_radius, .. } => *minor_radius == 0.0,
        _ => false,
    }
}

/// The distance to a wall of this `thickness` around a shape, given the distance to the shape.
#[inline]
fn wall_distance(surface: Distance, thickness: f32) -> Distance {
    if surface.distance < thickness * 0.5 {
        surface.inverted()
    } else {
        surface.inflated(thickness)
    }
}

/// The distance from `point` to a wall of this `thickness` around `path`, whose ends may be open.
#[inline]
fn pipe_distance(path: &Path, thickness: f32, point: Vec3) -> Distance {
    let nearest = path.nearest(point);
    let Some(end_normal) = nearest.past_end else {
        return wall_distance(nearest.surface, thickness);
    };
    // Past an open end, combine the distances across the pipe and along it, as for a box's corner.
    let offset = nearest.surface.normal * (nearest.surface.distance + path.radius());
    let to_bore =
        primitive::point(offset.reject_from_normalized(end_normal)).inflated(path.radius());
    let across = wall_distance(to_bore, thickness);
    let (distance, gradient) =
        primitive::corner(Vec2::new(across.distance, offset.dot(end_normal)));
    Distance {
        distance,
        normal: across.normal * gradient.x + end_normal * gradient.y,
    }
}

impl Piece {
    /// The piece's box in its own frame.
    pub(crate) fn bounds(&self) -> Aabb {
        self.shape.bounds().grown(self.shell.unwrap_or(0.0))
    }

    /// The signed distance from a point of the piece's frame to its material.
    #[inline]
    pub(crate) fn measure(&self, point: Vec3) -> Distance {
        match (self.shell, &self.shape) {
            (None, shape) => shape.measure_near_surface(point),
            (Some(thickness), Shape::Path(path)) => pipe_distance(path, thickness, point),
            (Some(thickness), shape) => wall_distance(shape.measure_near_surface(point), thickness),
        }
    }

    /// The piece's triangles in its own frame.
    pub(crate) fn surface(&self) -> Vec<SurfaceMesh> {
        let mut meshes = match (self.shell, &self.shape) {
            (None, Shape::Mesh(mesh)) if !mesh.drawn.is_empty() => mesh.drawn.clone(),
            (None, shape) => vec![surface::of(shape, 0.0)],
            (Some(thickness), Shape::Path(path)) if path.style().open_ends => {
                vec![self.open_pipe_surface(path, thickness)]
            }
            (Some(thickness), shape) => vec![
                surface::of(shape, 0.0).inside_out(),
                surface::of(shape, thickness),
            ],
        };
        meshes.retain(|mesh| !mesh.triangles.is_empty());
        meshes
    }

    fn open_pipe_surface(&self, path: &Path, thickness: f32) -> SurfaceMesh {
        if is_gentle(path, thickness) {
            surface::pipe(path, thickness)
        } else {
            surface::contour(&|point| self.measure(point), self.bounds(), &[])
        }
    }
}

#[cfg(feature = "world")]
impl Piece {
    /// Whether [`Self::measure`] is exact, with no inner corner in which one wall would hide another.
    pub(crate) fn is_exact(&self) -> bool {
        match &self.shape {
            Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Torus { .. } | Shape::Plane => {
                true
            }
            Shape::Path(path) => is_gentle(path, self.shell.unwrap_or(0.0)),
            _ => self.is_convex(),
        }
    }

    /// Whether the piece is a convex primitive.
    pub(crate) fn is_convex(&self) -> bool {
        self.shell.is_none()
            && matches!(
                self.shape,
                Shape::Sphere { .. }
                    | Shape::Box { .. }
                    | Shape::Capsule { .. }
                    | Shape::Cylinder { .. }
                    | Shape::Cone { .. }
                    | Shape::Ellipsoid { .. }
                    | Shape::Plane
            )
    }
}
