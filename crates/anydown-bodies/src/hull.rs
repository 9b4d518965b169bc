//! Simplified convex hulls, and the braces that let a hull stand on a face with many vertices.
//!
//! A hull is simplified by stopping a Quickhull-style refinement early:
//!
//! 1. Start from a large tetrahedron of the points, and their extremes along each axis.
//! 2. For each face, add the farthest point that is more than the tolerance in front of it.
//! 3. Take the exact hull of the chosen points, and repeat step 2 until no such point is left.

use anydown::Shape;
use anydown::glam::Vec3;

use crate::polygon::{Plane, Polygon, farthest, mean};
use crate::triangles::Triangles;

/// The most rounds of refinement. Each can triple the number of vertices, so far fewer are needed.
const MAX_REFINEMENTS: usize = 12;
/// Triangles are merged into one face if their normals have at least this cosine (2°). Parry merges
/// those within 1.5°.
const SAME_FACE_COSINE: f32 = 0.9994;
/// The most vertices of one face from which parry generates contacts.
const MAX_CONTACT_VERTICES: usize = 4;
/// The most braces under one face. Three put twelve points round a circle, within 4% of its radius.
const MAX_BRACES: usize = 3;

/// A convex polyhedron that has some volume.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    pub(crate) mesh: Triangles,
    /// The mesh's triangles that have any area.
    pub(crate) triangles: Vec<Polygon>,
    /// The supporting plane of each of `triangles`.
    planes: Vec<Plane>,
}

impl Hull {
    /// Builds a hull that leaves none of `points` more than `tolerance` metres outside any face.
    ///
    /// Points that are nearly coplanar give a slab that is `tolerance` thick. Collinear points give
    /// `None`.
    pub(crate) fn simplified(points: &[Vec3], tolerance: f32) -> Option<Self> {
        let [a, b, c] = widest_triangle(points)?;
        let base = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
        let apex = farthest(points, |point| base.signed_distance(point).abs())?;
        let mut outside = points.to_vec();
        let mut vertices = vec![a, b, c, apex];
        if base.signed_distance(apex).abs() < tolerance * 0.5 {
            let half_thickness = base.normal * tolerance * 0.5;
            outside = extrude(points, half_thickness);
            vertices = extrude(&vertices, half_thickness);
        }
        // With the extremes, a body rests at exactly the right height on an axis-aligned side.
        for axis in Vec3::AXES {
            for direction in [axis, -axis] {
                vertices.extend(farthest(&outside, |point| point.dot(direction)));
            }
        }
        let mut hull = Self::exact(&vertices)?;
        for _ in 0..MAX_REFINEMENTS {
            outside.retain(|&point| hull.signed_distance(point) > tolerance);
            if outside.is_empty() {
                break;
            }
            hull = hull.refined(&outside, tolerance)?;
        }
        Some(hull)
    }

    /// Returns the hull grown by the farthest of `points` in front of each face.
    fn refined(&self, points: &[Vec3], tolerance: f32) -> Option<Self> {
        let mut vertices = self.mesh.vertices.clone();
        for plane in &self.planes {
            if let Some(point) = farthest(points, |point| plane.signed_distance(point))
                && plane.signed_distance(point) > tolerance
            {
                vertices.push(point);
            }
        }
        Self::exact(&vertices)
    }

    fn exact(points: &[Vec3]) -> Option<Self> {
        let Ok(Shape::Mesh(mesh)) = Shape::hull(points.iter().copied()) else {
            return None;
        };
        let mesh = Triangles {
            vertices: mesh.vertices().to_vec(),
            indices: mesh.triangles().to_vec(),
        };
        let triangles: Vec<Polygon> = mesh.polygons().collect();
        // Rounding error tilts the normal of a sliver, so its own plane may cut through the hull.
        let planes = triangles
            .iter()
            .map(|triangle| supporting_plane(&mesh.vertices, triangle.normal))
            .collect();
        Some(Self {
            mesh,
            triangles,
            planes,
        })
    }

    /// Returns the greatest signed distance from any face's plane to `point`. It is negative
    /// inside.
    pub(crate) fn signed_distance(&self, point: Vec3) -> f32 {
        self.planes
            .iter()
            .map(|plane| plane.signed_distance(point))
            .fold(f32::MIN, f32::max)
    }

    /// Returns the distance at which a ray that starts inside the hull leaves it.
    pub(crate) fn exit_distance(&self, origin: Vec3, direction: Vec3) -> f32 {
        self.planes
            .iter()
            .filter(|plane| plane.normal.dot(direction) > 0.0)
            .map(|plane| -plane.signed_distance(origin) / plane.normal.dot(direction))
            .fold(f32::MAX, f32::min)
    }

    /// Returns pyramids inside the hull, whose bases span each face that has more than four
    /// vertices.
    ///
    /// Parry generates contacts from only four neighbouring vertices of a face, so a hull alone
    /// would topple off such a face, or sink into a plane. `needs_braces` says whether the body
    /// could stand on a face.
    pub(crate) fn braces(&self, needs_braces: impl Fn(&Polygon) -> bool) -> Vec<Self> {
        let apex = mean(&self.mesh.vertices);
        let mut braces = Vec::new();
        for face in self.merged_faces() {
            let vertex_count = face.vertices.len();
            if vertex_count <= MAX_CONTACT_VERTICES || !needs_braces(&face) {
                continue;
            }
            // The corners of all the bases are spread evenly round the face, and interleaved.
            let brace_count = vertex_count.div_ceil(MAX_CONTACT_VERTICES).min(MAX_BRACES);
            let corner_count = brace_count * MAX_CONTACT_VERTICES;
            for brace in 0..brace_count {
                let mut pyramid: Vec<Vec3> = (brace..corner_count)
                    .step_by(brace_count)
                    .map(|corner| face.vertices[corner * vertex_count / corner_count])
                    .collect();
                pyramid.push(apex);
                braces.extend(Self::exact(&pyramid));
            }
        }
        braces
    }

    /// Returns the hull's faces, with nearly coplanar triangles merged into one polygon.
    fn merged_faces(&self) -> Vec<Polygon> {
        let mut faces: Vec<Polygon> = Vec::new();
        for triangle in &self.triangles {
            let coplanar_face = faces
                .iter_mut()
                .find(|face| face.normal.dot(triangle.normal) > SAME_FACE_COSINE);
            let Some(face) = coplanar_face else {
                faces.push(triangle.clone());
                continue;
            };
            for &vertex in &triangle.vertices {
                if !face.vertices.contains(&vertex) {
                    face.vertices.push(vertex);
                }
            }
        }
        for face in &mut faces {
            sort_vertices_by_angle(face);
        }
        faces
    }
}

fn sort_vertices_by_angle(face: &mut Polygon) {
    let center = face.center();
    let (u, v) = face.normal.any_orthonormal_pair();
    let angle = |vertex: &Vec3| {
        let offset = vertex - center;
        libm::atan2f(offset.dot(v), offset.dot(u))
    };
    face.vertices.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
}

/// Returns the plane with this normal that touches `points` and has none in front of it.
fn supporting_plane(points: &[Vec3], normal: Vec3) -> Plane {
    let offset = points
        .iter()
        .map(|point| point.dot(normal))
        .fold(f32::MIN, f32::max);
    Plane { normal, offset }
}

/// Returns two copies of each point, moved by `offset` in opposite directions.
fn extrude(points: &[Vec3], offset: Vec3) -> Vec<Vec3> {
    points
        .iter()
        .flat_map(|&point| [point - offset, point + offset])
        .collect()
}

/// Returns three of `points` that are far apart and far from collinear.
fn widest_triangle(points: &[Vec3]) -> Option<[Vec3; 3]> {
    let start = *points.first()?;
    let a = farthest(points, |point| point.distance_squared(start))?;
    let b = farthest(points, |point| point.distance_squared(a))?;
    let c = farthest(points, |point| (point - a).cross(b - a).length_squared())?;
    Some([a, b, c])
}
