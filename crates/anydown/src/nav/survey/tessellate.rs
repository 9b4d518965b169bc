//! The polygons of a primitive shape. They are coarser than those that draw it.

use glam::Vec3;

use super::polygonize::{Back, Facet, polygonize};
use crate::nav::geometry::Corners;
use crate::scene::piece::Piece;
use crate::shape::Shape;
use crate::space::Aabb;

/// A round shape is meshed at this fraction of its size, and scaled back. That makes its error
/// 3 cm, where the drawn surface has 7 mm.
const COARSE_SCALE: f32 = 0.25;
/// A shape with a radius over this many metres is coarser still, so that it has a bounded number of faces.
const LARGE_RADIUS: f32 = 200.0;
/// Its error grows up to this factor.
const MAX_COARSENING: f32 = 3.0;
/// A box whose edges are rounded by no more than this many metres counts as sharp.
const MAX_IGNORED_ROUNDING: f32 = 0.1;

/// Returns the polygons of `piece`. If it is a plane, they cover `region`, which is in its frame.
pub(in crate::nav) fn tessellate(piece: &Piece, region: &Aabb) -> Vec<Facet> {
    match piece.shape {
        Shape::Plane => return vec![plane(region)],
        Shape::Box { size, rounding }
            if rounding <= MAX_IGNORED_ROUNDING && piece.shell.is_none() =>
        {
            return cuboid(size * 0.5);
        }
        _ => {}
    }
    let radius = piece.bounds().size().max_element() * 0.5;
    let coarse_scale = COARSE_SCALE / (radius / LARGE_RADIUS).clamp(1.0, MAX_COARSENING);
    let (shape, scale) = match scaled(&piece.shape, coarse_scale) {
        Some(shape) => (shape, coarse_scale),
        None => (piece.shape.clone(), 1.0),
    };
    let small = Piece {
        shape,
        shell: piece.shell.map(|thickness| thickness * scale),
        pose: piece.pose,
    };
    let mut facets = Vec::new();
    for surface in small.surface() {
        let vertices = Vec::from_iter(surface.positions.iter().map(|&position| position / scale));
        facets.extend(polygonize(&vertices, &surface.triangles, true));
    }
    facets
}

fn scaled(shape: &Shape, scale: f32) -> Option<Shape> {
    Some(match *shape {
        Shape::Sphere { radius } => Shape::sphere(radius * scale),
        Shape::Box { size, rounding } => Shape::Box {
            size: size * scale,
            rounding: rounding * scale,
        },
        Shape::Capsule { radius, height } => Shape::Capsule {
            radius: radius * scale,
            height: height * scale,
        },
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } => Shape::Cylinder {
            radius: radius * scale,
            height: height * scale,
            rounding: rounding * scale,
        },
        Shape::Cone {
            radius,
            top_radius,
            height,
        } => Shape::Cone {
            radius: radius * scale,
            top_radius: top_radius * scale,
            height: height * scale,
        },
        Shape::Torus {
            major_radius,
            minor_radius,
        } => Shape::torus(major_radius * scale, minor_radius * scale),
        Shape::Ellipsoid { radii } => Shape::Ellipsoid {
            radii: radii * scale,
        },
        _ => return None,
    })
}

fn plane(region: &Aabb) -> Facet {
    let Aabb { min, max } = *region;
    let corners = [
        [min.x, min.z],
        [min.x, max.z],
        [max.x, max.z],
        [max.x, min.z],
    ];
    Facet {
        corners: Corners::from_iter(corners.map(|[x, z]| Vec3::new(x, 0.0, z))),
        normal: Vec3::Y,
        back: Back::Solid,
    }
}

fn cuboid(half_size: Vec3) -> Vec<Facet> {
    let mut facets = Vec::with_capacity(6);
    for axis in 0..3 {
        let [outward, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * half_size);
        if u == Vec3::ZERO || v == Vec3::ZERO {
            continue;
        }
        for side in [1.0, -1.0] {
            let offsets = [-u * side - v, u * side - v, u * side + v, -u * side + v];
            facets.push(Facet {
                corners: Corners::from_iter(offsets.map(|offset| outward * side + offset)),
                normal: Vec3::AXES[axis] * side,
                back: Back::Solid,
            });
        }
    }
    facets
}
