//! Takes a solid apart into pieces. Drawing and collision both start here, which is why they agree.

use glam::{Vec2, Vec3};

use super::Solid;
use crate::shape::{Distance, Operation, Shape, primitive};
use crate::space::{Aabb, Pose, quat};
use crate::surface::{self, SurfaceMesh, is_gentle};

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// In the solid's frame.
    pub(crate) pose: Pose,
    pub(crate) shape: Shape,
    pub(crate) shell: Option<f32>,
}

pub(crate) fn pieces(solid: &Solid) -> Vec<Piece> {
    let mut found = Vec::new();
    match solid.shell {
        Some(_) => found.push(Piece {
            pose: Pose::IDENTITY,
            shape: solid.shape.clone(),
            shell: solid.shell,
        }),
        None => take_apart(&solid.shape, Pose::IDENTITY, &mut found),
    }
    found
}

/// A sharp union is the same as its parts side by side, and they can each be exact.
fn take_apart(shape: &Shape, pose: Pose, found: &mut Vec<Piece>) {
    match shape {
        Shape::Combined(whole)
            if whole.operation() == Operation::Union && whole.smooth() == 0.0 =>
        {
            whole
                .parts()
                .iter()
                .for_each(|part| take_apart(&part.shape, pose.then(&part.pose), found));
        }
        Shape::Path(path) if !is_gentle(path, 0.0) => {
            for pair in path.line().windows(2) {
                let (span, radius) = (pair[1] - pair[0], path.radius());
                let rotation = quat::from_arc(Vec3::Y, span.normalize_or(Vec3::Y));
                let middle = Pose {
                    position: pair[0] + span * 0.5,
                    rotation,
                };
                let capsule = Shape::Capsule {
                    radius,
                    height: span.length() + radius * 2.0,
                };
                take_apart(&capsule, pose.then(&middle), found);
            }
        }
        Shape::Path(path) if path.radius() == 0.0 => {}
        &(Shape::Sphere { radius }
        | Shape::Capsule { radius, .. }
        | Shape::Cylinder { radius, .. }
        | Shape::Torus {
            minor_radius: radius,
            ..
        }) if radius == 0.0 => {}
        _ => found.push(Piece {
            pose,
            shape: shape.clone(),
            shell: None,
        }),
    }
}

impl Piece {
    /// In the piece's own frame.
    pub(crate) fn bounds(&self) -> Aabb {
        self.shape.bounds().grown(self.shell.unwrap_or(0.0))
    }

    /// The distance from a point of the piece's frame to its material.
    #[inline]
    pub(crate) fn measure(&self, p: Vec3) -> Distance {
        let Some(thickness) = self.shell else {
            return self.shape.measure_near_surface(p);
        };
        let wall = |surface: Distance| match surface.distance < thickness * 0.5 {
            true => surface.inverted(),
            false => surface.less(thickness),
        };
        let Shape::Path(path) = &self.shape else {
            return wall(self.shape.measure_near_surface(p));
        };
        let nearest = path.nearest(p);
        let Some(outward) = nearest.past_end else {
            return wall(nearest.surface);
        };
        let offset = nearest.surface.normal * (nearest.surface.distance + path.radius());
        let side =
            wall(primitive::point(offset.reject_from_normalized(outward)).less(path.radius()));
        let (distance, slope) = primitive::corner(Vec2::new(side.distance, offset.dot(outward)));
        Distance {
            distance,
            normal: side.normal * slope.x + outward * slope.y,
        }
    }

    /// In the piece's own frame.
    pub(crate) fn surface(&self) -> Vec<SurfaceMesh> {
        let mut meshes = match (self.shell, &self.shape) {
            (None, Shape::Mesh(mesh)) if !mesh.drawn.is_empty() => mesh.drawn.clone(),
            (None, shape) => vec![surface::of(shape, 0.0)],
            (Some(thickness), Shape::Path(path)) if path.style().open_ends => {
                vec![match is_gentle(path, thickness) {
                    true => surface::pipe(path, thickness),
                    false => surface::contour(&|p| self.measure(p), self.bounds(), &[]),
                }]
            }
            (Some(thickness), shape) => {
                vec![
                    surface::of(shape, 0.0).inside_out(),
                    surface::of(shape, thickness),
                ]
            }
        };
        meshes.retain(|mesh| !mesh.triangles.is_empty());
        meshes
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

    pub(crate) fn is_convex(&self) -> bool {
        use Shape::{Box, Capsule, Cone, Cylinder, Ellipsoid, Plane, Sphere};
        let formula = matches!(
            self.shape,
            Sphere { .. }
                | Box { .. }
                | Capsule { .. }
                | Cylinder { .. }
                | Cone { .. }
                | Ellipsoid { .. }
                | Plane
        );
        formula && self.shell.is_none()
    }
}
