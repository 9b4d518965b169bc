//! Rapier's nearest shape to each of ours.

use std::collections::HashMap;
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::shape::Mesh;
use anydown::{Pose, Shape, Solid};
use rapier3d::prelude::{SharedShape, TriMeshFlags};

/// A shape that rapier has a formula for.
fn exact(shape: &Shape) -> Option<SharedShape> {
    Some(match *shape {
        Shape::Sphere { radius } if radius > 0.0 => SharedShape::ball(radius),
        Shape::Box { size, rounding } if size.min_element() > 0.0 => {
            let half = (size * 0.5 - rounding).max(Vec3::splat(1e-4));
            match rounding > 0.0 {
                true => SharedShape::round_cuboid(half.x, half.y, half.z, rounding),
                false => SharedShape::cuboid(half.x, half.y, half.z),
            }
        }
        Shape::Capsule { radius, height } if radius > 0.0 => {
            SharedShape::capsule_y(height * 0.5 - radius, radius)
        }
        Shape::Cylinder { radius, height, rounding: 0.0 } if radius > 0.0 && height > 0.0 => {
            SharedShape::cylinder(height * 0.5, radius)
        }
        Shape::Plane => SharedShape::halfspace(Vec3::Y),
        _ => return None,
    })
}

fn triangles(solid: &Solid) -> Option<SharedShape> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for mesh in solid.surface() {
        faces.extend(mesh.triangles.iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(mesh.positions);
    }
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
    SharedShape::trimesh_with_flags(vertices, faces, flags).ok()
}

/// Rapier's copy of each mesh so far, by its address, so that one that stands in many places is held once.
#[derive(Default)]
pub(crate) struct Known(HashMap<*const Mesh, Option<SharedShape>>);

impl Known {
    /// Ground, in the solid's frame. What has no formula uses the triangles that draw it.
    pub(crate) fn of_solid(&mut self, solid: &Solid) -> Vec<(Pose, SharedShape)> {
        if solid.shell.is_some() {
            return Vec::from_iter(triangles(solid).map(|shape| (Pose::IDENTITY, shape)));
        }
        parts(&solid.shape, |part| {
            let make = || triangles(&Solid::new(part.clone()));
            match part {
                Shape::Mesh(mesh) => self.0.entry(Arc::as_ptr(mesh)).or_insert_with(make).clone(),
                _ => make(),
            }
        })
    }
}

/// A loose body. Each part that has no formula becomes its convex hull.
pub(crate) fn of_body(shape: &Shape) -> Vec<(Pose, SharedShape)> {
    parts(shape, |part| {
        let points: Vec<Vec3> =
            Solid::new(part.clone()).surface().into_iter().flat_map(|mesh| mesh.positions).collect();
        SharedShape::convex_hull(&points)
    })
}

fn parts(
    shape: &Shape,
    mut otherwise: impl FnMut(&Shape) -> Option<SharedShape>,
) -> Vec<(Pose, SharedShape)> {
    shape
        .pieces()
        .into_iter()
        .filter_map(|(pose, part)| Some((pose, exact(part).or_else(|| otherwise(part))?)))
        .collect()
}
