//! A loose body as convex parts, which every physics engine can simulate.

use std::f32::consts::TAU;
use std::sync::Arc;

use anydown::glam::{Mat3, Quat, Vec3};
use anydown::{Pose, Shape, Solid};

use crate::decompose::decompose;
use crate::polygon::{Polygon, Triangles};

/// Parts stray from a shape by about this part of its longest side,
const RELATIVE_TOLERANCE: f32 = 0.01;
/// and by about this many metres at most.
const MAX_TOLERANCE: f32 = 0.02;
/// A face is braced if it reaches this part of the shape's longest side from its own centre.
const MIN_BRACED_RADIUS: f32 = 0.05;
/// Half the metres across the core of a shape that is all rounding. An engine needs it to have some size.
const MIN_HALF_CORE: f32 = 1e-4;
/// The fewest capsules that make a ring.
const MIN_RING_SEGMENTS: f32 = 12.0;
/// The most, which keep within the tolerance up to a radius of about 250 m.
const MAX_RING_SEGMENTS: f32 = 512.0;

/// A convex shape in its own frame. Lengths are in metres, and `rounding` is added outside the rest.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum Convex {
    /// A ball.
    Ball { radius: f32 },
    /// A box that reaches `half_size` each way from its centre.
    Cuboid { half_size: Vec3, rounding: f32 },
    /// Everything within `radius` of a segment along Y that reaches `half_length` each way.
    Capsule { half_length: f32, radius: f32 },
    /// A cylinder along Y.
    Cylinder {
        half_height: f32,
        radius: f32,
        rounding: f32,
    },
    /// A convex polyhedron with this closed surface.
    Hull(Triangles),
}

/// One part of a loose body.
#[derive(Clone, Debug)]
pub struct ConvexPart {
    /// Its pose in the body's frame.
    pub pose: Pose,
    /// Its shape.
    pub convex: Convex,
    /// A brace lies inside another part, to give a wide face enough contacts. It must add no mass.
    pub is_brace: bool,
}

/// `shape` as an engine's own primitive, if there is one that is exactly the same.
pub fn primitive(shape: &Shape) -> Option<Convex> {
    match *shape {
        Shape::Sphere { radius } if radius > 0.0 => Some(Convex::Ball { radius }),
        Shape::Box { size, rounding } if size.min_element() > 0.0 => Some(Convex::Cuboid {
            half_size: (size * 0.5 - rounding).max(Vec3::splat(MIN_HALF_CORE)),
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
            half_height: (height * 0.5 - rounding).max(MIN_HALF_CORE),
            radius: (radius - rounding).max(MIN_HALF_CORE),
            rounding,
        }),
        _ => None,
    }
}

/// The pieces of a solid that each need a collider of their own, with their poses in its frame.
pub fn pieces(solid: &Solid) -> Vec<(Pose, Solid)> {
    match solid.shell {
        Some(thickness) => vec![(
            Pose::IDENTITY,
            Solid::new(solid.shape.clone()).shell(thickness),
        )],
        None => solid
            .shape
            .pieces()
            .into_iter()
            .map(|(pose, piece)| (pose, Solid::new(piece.clone())))
            .collect(),
    }
}

/// A key that the clones of a shape share, for those shapes whose parts are slow to find. It lasts as long as they do.
pub fn shared_address(shape: &Shape) -> Option<usize> {
    match shape {
        Shape::Mesh(mesh) => Some(Arc::as_ptr(mesh).addr()),
        Shape::Combined(whole) => Some(Arc::as_ptr(whole).addr()),
        Shape::Custom(function) => Some(Arc::as_ptr(function).addr()),
        _ => None,
    }
}

/// Convex parts that together have the form of `shape`, holes included.
///
/// A primitive is exact, a torus or a path is a chain of capsules, and anything else is cut into hulls.
/// This can take a second for a detailed shape, so keep the result for bodies that share one.
pub fn convex_parts(shape: &Shape) -> Vec<ConvexPart> {
    let mut parts = Vec::new();
    for (pose, piece) in shape.pieces() {
        let placed = |part: ConvexPart| ConvexPart {
            pose: pose.then(&part.pose),
            ..part
        };
        parts.extend(parts_of_piece(piece).into_iter().map(placed));
    }
    parts
}

fn parts_of_piece(shape: &Shape) -> Vec<ConvexPart> {
    let unmoved = |convex, is_brace| ConvexPart {
        pose: Pose::IDENTITY,
        convex,
        is_brace,
    };
    if let Some(convex) = primitive(shape) {
        return vec![unmoved(convex, false)];
    }
    let size = shape.bounds().size().max_element();
    let tolerance = (size * RELATIVE_TOLERANCE).min(MAX_TOLERANCE);
    match shape {
        &Shape::Torus {
            major_radius,
            minor_radius,
        } => capsules(&circle(major_radius, tolerance * 0.25), minor_radius),
        Shape::Path(path) => capsules(&simplify(path.line(), tolerance * 0.25), path.radius()),
        _ => {
            let needs_braces = |face: &Polygon| {
                let is_wide = face
                    .corners
                    .iter()
                    .any(|corner| corner.distance(face.center()) > size * MIN_BRACED_RADIUS);
                is_wide
                    && shape
                        .distance(face.center() + face.normal * tolerance * 2.0)
                        .distance
                        > tolerance
            };
            let mut parts = Vec::new();
            for hull in decompose(shape, tolerance) {
                let braces = hull.braces(needs_braces);
                parts.push(unmoved(Convex::Hull(hull.mesh), false));
                parts.extend(
                    braces
                        .into_iter()
                        .map(|brace| unmoved(Convex::Hull(brace.mesh), true)),
                );
            }
            parts
        }
    }
}

/// A rotation that takes Y along `up`, or nowhere if that is zero. Unlike glam's own, it has the same bits in every build.
pub fn upright(up: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let side = up.any_orthonormal_vector();
    Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up)))
}

/// A closed line in XZ whose chords are within `sag` metres of the circle.
fn circle(radius: f32, sag: f32) -> Vec<Vec3> {
    let segments = (TAU * (radius / (8.0 * sag)).sqrt())
        .ceil()
        .clamp(MIN_RING_SEGMENTS, MAX_RING_SEGMENTS);
    let point = |index: u32| {
        let (sin, cos) = libm::sincosf(TAU * index as f32 / segments);
        Vec3::new(cos, 0.0, sin) * radius
    };
    (0..segments as u32).chain([0]).map(point).collect()
}

/// `line` without the points that are within `tolerance` metres of the chord that replaces them.
fn simplify(line: &[Vec3], tolerance: f32) -> Vec<Vec3> {
    let mut kept = vec![line[0]];
    let mut start = 0;
    for end in 2..line.len() {
        let chord = line[end] - line[start];
        let strays = |point: &Vec3| {
            let along =
                (point - line[start]).dot(chord) / chord.length_squared().max(f32::MIN_POSITIVE);
            point.distance(line[start] + chord * along.clamp(0.0, 1.0)) > tolerance
        };
        if line[start + 1..end].iter().any(strays) {
            start = end - 1;
            kept.push(line[start]);
        }
    }
    kept.extend(line.last());
    kept
}

/// A capsule on each segment of `line`; none if they would have no thickness.
fn capsules(line: &[Vec3], radius: f32) -> Vec<ConvexPart> {
    let capsule = |ends: &[Vec3]| {
        let span = ends[1] - ends[0];
        let rotation = upright(span);
        ConvexPart {
            pose: Pose::new(ends[0].midpoint(ends[1]), rotation),
            convex: Convex::Capsule {
                half_length: span.length() * 0.5,
                radius,
            },
            is_brace: false,
        }
    };
    line.windows(2)
        .filter(|_| radius > 0.0)
        .map(capsule)
        .collect()
}
