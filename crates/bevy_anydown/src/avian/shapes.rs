//! anydown's shapes as avian's, and back.

use anydown::shape::Mesh;
use anydown::{Pose, Shape, Solid, glam};
use avian3d::parry::shape::{Shape as Parry, TypedShape};
use avian3d::prelude::{Collider, TrimeshFlags};
use bevy::math::{Quat, Vec3};

use crate::{ToBevy, to_anydown};

/// A shape that avian has a formula for.
fn exact(shape: &Shape) -> Option<Collider> {
    Some(match *shape {
        Shape::Sphere { radius } if radius > 0.0 => Collider::sphere(radius),
        Shape::Box { size, rounding: 0.0 } if size.min_element() > 0.0 => {
            Collider::cuboid(size.x, size.y, size.z)
        }
        Shape::Box { size, rounding } if size.min_element() > 0.0 => {
            let core = (size - rounding * 2.0).max(glam::Vec3::splat(1e-4));
            Collider::round_cuboid(core.x, core.y, core.z, rounding)
        }
        Shape::Capsule { radius, height } if radius > 0.0 => Collider::capsule(radius, height - radius * 2.0),
        Shape::Cylinder { radius, height, rounding: 0.0 } if radius > 0.0 && height > 0.0 => {
            Collider::cylinder(radius, height)
        }
        Shape::Plane => Collider::half_space(Vec3::Y),
        _ => return None,
    })
}

/// The triangles that draw it.
fn surface(solid: &Solid) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for mesh in solid.surface() {
        faces.extend(mesh.triangles.iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(mesh.positions.iter().map(ToBevy::to_bevy));
    }
    (vertices, faces)
}

/// In the solid's frame. What has no formula is made of triangles.
pub(super) fn of_solid(solid: &Solid) -> Vec<(Pose, Collider, Solid)> {
    let pieces =
        if solid.shell.is_some() { vec![(Pose::IDENTITY, &solid.shape)] } else { solid.shape.pieces() };
    let collider = |(pose, shape): (Pose, &Shape)| {
        let mut piece = Solid::new(shape.clone());
        piece.shell = solid.shell;
        let triangles = || {
            let ((vertices, faces), flags) = (
                surface(&piece),
                TrimeshFlags::MERGE_DUPLICATE_VERTICES | TrimeshFlags::DELETE_DEGENERATE_TRIANGLES,
            );
            Collider::try_trimesh_with_config(vertices, faces, flags).ok()
        };
        Some((pose, exact(shape).filter(|_| solid.shell.is_none()).or_else(triangles)?, piece))
    };
    pieces.into_iter().filter_map(collider).collect()
}

/// For a loose body. Each piece that has no formula becomes its convex hull.
pub(super) fn of_body(shape: &Shape) -> Option<Collider> {
    let piece = |(pose, shape): (Pose, &Shape)| {
        Some((
            pose.position.to_bevy(),
            pose.rotation.to_bevy(),
            exact(shape).or_else(|| Collider::convex_hull(surface(&Solid::new(shape.clone())).0))?,
        ))
    };
    match Vec::from_iter(shape.pieces().into_iter().filter_map(piece)) {
        pieces if pieces.is_empty() => None,
        mut pieces if pieces.len() == 1 && (pieces[0].0, pieces[0].1) == (Vec3::ZERO, Quat::IDENTITY) => {
            pieces.pop().map(|piece| piece.2)
        }
        pieces => Some(Collider::compound(pieces)),
    }
}

/// Adds what `shape`, at `pose`, is made of. A rounded cone, triangle or hull loses its rounding; a line or a shape of your own gives nothing.
pub(super) fn to_solids(shape: &dyn Parry, pose: Pose, solids: &mut Vec<Solid>) -> Option<()> {
    let mesh =
        |(vertices, faces): (Vec<Vec3>, Vec<[u32; 3]>)| Mesh::new(vertices, faces).ok().map(Shape::from);
    let upright =
        |up: Vec3| glam::Quat::from_rotation_arc(glam::Vec3::Y, to_anydown(up.normalize_or(Vec3::Y)));
    let mut own = Pose::IDENTITY;
    let shape = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Shape::sphere(ball.radius),
        TypedShape::Cuboid(cuboid) => Shape::cuboid(cuboid.half_extents * 2.0),
        TypedShape::RoundCuboid(round) => Shape::Box {
            size: to_anydown(round.inner_shape.half_extents + round.border_radius) * 2.0,
            rounding: round.border_radius,
        },
        TypedShape::Cylinder(cylinder) => {
            Shape::Cylinder { radius: cylinder.radius, height: cylinder.half_height * 2.0, rounding: 0.0 }
        }
        TypedShape::RoundCylinder(round) => {
            let (core, rounding) = (round.inner_shape, round.border_radius);
            Shape::Cylinder {
                radius: core.radius + rounding,
                height: (core.half_height + rounding) * 2.0,
                rounding,
            }
        }
        TypedShape::Capsule(capsule) => {
            own = Pose::new(capsule.center(), upright(capsule.segment.b - capsule.segment.a));
            Shape::Capsule { radius: capsule.radius, height: capsule.height() + capsule.radius * 2.0 }
        }
        TypedShape::Cone(cone) => {
            Shape::Cone { radius: cone.radius, top_radius: 0.0, height: cone.half_height * 2.0 }
        }
        TypedShape::HalfSpace(half) => {
            own.rotation = upright(half.normal);
            Shape::Plane
        }
        TypedShape::Triangle(triangle) => mesh((triangle.vertices().into(), vec![[0, 1, 2]]))?,
        TypedShape::TriMesh(triangles) => mesh((triangles.vertices().into(), triangles.indices().into()))?,
        TypedShape::ConvexPolyhedron(hull) => mesh(hull.to_trimesh())?,
        TypedShape::HeightField(terrain) => mesh(terrain.to_trimesh())?,
        TypedShape::Voxels(voxels) => mesh(voxels.to_trimesh())?,
        TypedShape::RoundCone(round) => return to_solids(&round.inner_shape, pose, solids),
        TypedShape::RoundTriangle(round) => return to_solids(&round.inner_shape, pose, solids),
        TypedShape::RoundConvexPolyhedron(round) => return to_solids(&round.inner_shape, pose, solids),
        TypedShape::Compound(whole) => {
            whole.shapes().iter().for_each(|(at, part)| {
                _ = to_solids(&**part, pose.then(&Pose::new(at.translation, at.rotation)), solids)
            });
            return Some(());
        }
        _ => return None,
    };
    solids.push(Solid::new(shape).placed(pose.then(&own)));
    Some(())
}
