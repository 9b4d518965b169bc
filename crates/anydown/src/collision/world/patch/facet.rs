//! One entry of a patch, and distances to it.

use glam::Vec3;

use crate::collision::collider::{Collider, Geometry};
use crate::shape::mesh::Face;
use crate::shape::triangle::{covers, offset_to};
use crate::shape::{Distance, Shape};
use crate::space::{Aabb, Pose};

/// A point within this many metres of a face counts as being in front of it.
const ON_FACE: f32 = 2e-3;

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Face(Face),
    /// A whole collider, and its pose in the world.
    Collider(&'a Collider, Pose),
}

/// A triangle or a whole collider, in world coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Facet<'a> {
    pub(crate) bounds: Aabb,
    /// Whether it is at the open edge of a mesh, or belongs to a primitive shape.
    pub(crate) is_rim: bool,
    /// Whether it belongs to a cut or a blend, whose faces are triangulated in no regular way.
    pub(crate) is_cut: bool,
    pub(super) kind: Kind<'a>,
}

impl<'a> Facet<'a> {
    pub(super) fn of_collider(collider: &'a Collider, pose: Pose) -> Self {
        Self {
            bounds: Aabb::EVERYWHERE,
            is_rim: true,
            is_cut: false,
            kind: Kind::Collider(collider, pose),
        }
    }

    pub(crate) fn face(&self) -> Option<&Face> {
        match &self.kind {
            Kind::Face(face) => Some(face),
            Kind::Collider(..) => None,
        }
    }

    /// The smallest radius of curvature of a primitive shape. Planes and triangles have none.
    pub(crate) fn curvature_radius(&self) -> Option<f32> {
        let Kind::Collider(collider, _) = self.kind else {
            return None;
        };
        let Geometry::Exact(piece) = &collider.geometry else {
            return None;
        };
        match &piece.shape {
            Shape::Plane => None,
            Shape::Path(path) => Some(path.radius()),
            Shape::Cylinder { radius, .. } => Some(*radius),
            shape => Some(shape.bounds().size().min_element() * 0.5),
        }
    }

    /// The distance from `point` to the facet.
    #[inline]
    pub(crate) fn nearest(&self, point: Vec3) -> Distance {
        const OUT_OF_REACH: Distance = Distance {
            distance: f32::MAX,
            normal: Vec3::Y,
        };
        match &self.kind {
            Kind::Face(face) => face_distance(face, offset_to(&face.corners, face.normal, point)),
            Kind::Collider(collider, pose) => {
                distance_to_collider(collider, pose, point, f32::MAX).unwrap_or(OUT_OF_REACH)
            }
        }
    }

    /// The point of the facet that is closest to `point`.
    #[inline]
    pub(crate) fn nearest_point(&self, point: Vec3) -> Vec3 {
        let surface = self.nearest(point);
        point - surface.normal * surface.distance
    }
}

/// The distance from `point` to a collider at `pose`, if it is under `limit` metres. It is negative
/// inside a primitive shape. Triangles have no inside.
pub(super) fn distance_to_collider(
    collider: &Collider,
    pose: &Pose,
    point: Vec3,
    limit: f32,
) -> Option<Distance> {
    let local = pose.to_local(point);
    let surface = match &collider.geometry {
        Geometry::Exact(piece) => piece.measure(local),
        Geometry::Triangles(mesh) => {
            let (index, offset) = mesh.nearest_within(local, limit)?;
            face_distance(&mesh.faces[index], offset)
        }
    };
    (surface.distance < limit).then(|| Distance {
        normal: pose.rotation * surface.normal,
        ..surface
    })
}

/// The distance of a point that is at `offset` from the closest point of `face`.
#[inline]
fn face_distance(face: &Face, offset: Vec3) -> Distance {
    let distance = offset.length();
    let normal = if distance > ON_FACE {
        offset / distance
    } else {
        face.normal
    };
    Distance { distance, normal }
}

/// Whether the face's plane, or one of its edges, separates it from the segment from `a` to `b` by
/// `distance` metres. False does not mean that the segment is closer.
#[inline]
pub(super) fn is_farther_than(face: &Face, a: Vec3, b: Vec3, distance: f32) -> bool {
    let Face { corners, normal } = face;
    let height_a = (a - corners[0]).dot(*normal);
    let height_b = (b - corners[0]).dot(*normal);
    let height = if height_a * height_b > 0.0 {
        height_a.abs().min(height_b.abs())
    } else {
        0.0
    };
    let is_beyond_edge = |edge: usize| {
        let start = corners[edge];
        let outward = (corners[(edge + 1) % 3] - start).cross(*normal);
        let beyond = (a - start).dot(outward).min((b - start).dot(outward));
        beyond > 0.0
            && beyond * beyond > (distance * distance - height * height) * outward.length_squared()
    };
    height >= distance || (0..3).any(is_beyond_edge)
}

/// The distance from the segment to the face, if its closer end is straight over the face.
#[inline]
pub(super) fn height_over_face(face: &Face, a: Vec3, b: Vec3) -> Option<f32> {
    let height_a = (a - face.corners[0]).dot(face.normal);
    let height_b = (b - face.corners[0]).dot(face.normal);
    let (closer_end, height) = if height_a.abs() < height_b.abs() {
        (a, height_a)
    } else {
        (b, height_b)
    };
    let is_on_one_side = height_a * height_b > 0.0;
    (is_on_one_side && covers(&face.corners, face.normal, closer_end)).then_some(height.abs())
}
