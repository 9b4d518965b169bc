//! Converts a shape to convex parts, which every physics engine can simulate as a dynamic body.

use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::{Pose, Shape, Solid};

use crate::capsule_chain::{capsule_chain, circle_polyline, simplify_polyline};
use crate::decompose::decompose;
use crate::polygon::Polygon;
use crate::triangles::Triangles;

/// The distance by which the parts may differ from a shape, as a fraction of its longest side.
const RELATIVE_TOLERANCE: f32 = 0.01;
/// The upper limit of that distance for a large shape, in metres.
const MAX_TOLERANCE: f32 = 0.02;
/// The fraction of the tolerance that the axis of a capsule chain may use.
const CAPSULE_CHAIN_TOLERANCE_FRACTION: f32 = 0.25;
/// The radius of the smallest face that gets braces, as a fraction of the shape's longest side.
const MIN_BRACED_RADIUS: f32 = 0.05;
/// The smallest half extent of a rounded shape's core, in metres. An engine cannot use an empty
/// one.
const MIN_CORE_HALF_EXTENT: f32 = 1e-4;

/// A convex shape in its own frame. Lengths are in metres, and `rounding` is added on the outside.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum Convex {
    /// A ball with this radius.
    Ball { radius: f32 },
    /// A box that extends `half_size` each way from its centre.
    Cuboid { half_size: Vec3, rounding: f32 },
    /// Every point within `radius` of a segment that extends `half_length` each way along Y.
    Capsule { half_length: f32, radius: f32 },
    /// A cylinder that extends `half_height` each way along Y.
    Cylinder {
        half_height: f32,
        radius: f32,
        rounding: f32,
    },
    /// A convex polyhedron with this closed surface.
    Hull(Triangles),
}

/// One convex part of a dynamic body.
#[derive(Clone, Debug)]
pub struct ConvexPart {
    /// The part's pose in the body's frame.
    pub pose: Pose,
    /// The part's shape.
    pub convex: Convex,
    /// Whether the part is a brace, which must add no mass. A brace lies inside another part, and
    /// gives one of its wide faces enough contact points.
    pub is_brace: bool,
}

impl ConvexPart {
    fn at_origin(convex: Convex) -> Self {
        Self {
            pose: Pose::IDENTITY,
            convex,
            is_brace: false,
        }
    }
}

/// Returns the physics engine's primitive that matches `shape` exactly, if there is one.
pub fn primitive(shape: &Shape) -> Option<Convex> {
    match *shape {
        Shape::Sphere { radius } if radius > 0.0 => Some(Convex::Ball { radius }),
        Shape::Box { size, rounding } if size.min_element() > 0.0 => Some(Convex::Cuboid {
            half_size: (size * 0.5 - rounding).max(Vec3::splat(MIN_CORE_HALF_EXTENT)),
            rounding,
        }),
        Shape::Capsule { radius, height } if radius > 0.0 => Some(Convex::Capsule {
            half_length: height * 0.5 - radius,
            radius,
        }),
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } if radius > 0.0 && height > 0.0 => Some(Convex::Cylinder {
            half_height: (height * 0.5 - rounding).max(MIN_CORE_HALF_EXTENT),
            radius: (radius - rounding).max(MIN_CORE_HALF_EXTENT),
            rounding,
        }),
        _ => None,
    }
}

/// Splits a solid into the pieces that each need their own collider. Each comes with its pose in
/// the solid's frame.
pub fn collider_pieces(solid: &Solid) -> Vec<(Pose, Solid)> {
    if let Some(thickness) = solid.shell {
        let shell = Solid::new(solid.shape.clone()).shell(thickness);
        return vec![(Pose::IDENTITY, shell)];
    }
    solid
        .shape
        .pieces()
        .into_iter()
        .map(|(pose, piece)| (pose, Solid::new(piece.clone())))
        .collect()
}

/// Returns a cache key that all clones of `shape` share, if its convex parts are slow to compute.
///
/// The key is an address, so it is valid only while one of those clones exists.
pub fn shape_cache_key(shape: &Shape) -> Option<usize> {
    match shape {
        Shape::Mesh(mesh) => Some(Arc::as_ptr(mesh).addr()),
        Shape::Combined(combined) => Some(Arc::as_ptr(combined).addr()),
        Shape::Custom(function) => Some(Arc::as_ptr(function).addr()),
        _ => None,
    }
}

/// Returns convex parts that together approximate `shape`, including its holes.
///
/// A primitive is exact, a torus or a path becomes a chain of capsules, and anything else is
/// decomposed into convex hulls. A detailed shape can take a second, so cache the result for bodies
/// that share one.
pub fn convex_parts(shape: &Shape) -> Vec<ConvexPart> {
    let mut parts = Vec::new();
    for (piece_pose, piece) in shape.pieces() {
        for mut part in parts_of_piece(piece) {
            part.pose = piece_pose.then(&part.pose);
            parts.push(part);
        }
    }
    parts
}

fn parts_of_piece(shape: &Shape) -> Vec<ConvexPart> {
    if let Some(convex) = primitive(shape) {
        return vec![ConvexPart::at_origin(convex)];
    }
    let longest_side = shape.bounds().size().max_element();
    let tolerance = (longest_side * RELATIVE_TOLERANCE).min(MAX_TOLERANCE);
    let axis_tolerance = tolerance * CAPSULE_CHAIN_TOLERANCE_FRACTION;
    match shape {
        &Shape::Torus {
            major_radius,
            minor_radius,
        } => {
            let axis = circle_polyline(major_radius, axis_tolerance);
            capsule_chain(&axis, minor_radius)
        }
        Shape::Path(path) => {
            let axis = simplify_polyline(path.line(), axis_tolerance);
            capsule_chain(&axis, path.radius())
        }
        _ => braced_hulls(shape, longest_side, tolerance),
    }
}

/// Decomposes `shape` into convex hulls, and braces each face that the body could stand on.
fn braced_hulls(shape: &Shape, longest_side: f32, tolerance: f32) -> Vec<ConvexPart> {
    let is_wide = |face: &Polygon| {
        let center = face.center();
        face.vertices
            .iter()
            .any(|vertex| vertex.distance(center) > longest_side * MIN_BRACED_RADIUS)
    };
    let is_exposed = |face: &Polygon| {
        let in_front = face.center() + face.normal * tolerance * 2.0;
        shape.distance(in_front).distance > tolerance
    };
    let mut parts = Vec::new();
    for hull in decompose(shape, tolerance) {
        let braces = hull.braces(|face| is_wide(face) && is_exposed(face));
        parts.push(ConvexPart::at_origin(Convex::Hull(hull.mesh)));
        for brace in braces {
            parts.push(ConvexPart {
                is_brace: true,
                ..ConvexPart::at_origin(Convex::Hull(brace.mesh))
            });
        }
    }
    parts
}
