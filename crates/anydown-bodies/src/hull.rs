//! Convex hulls with few vertices, and the braces that let them stand on a wide face.

use anydown::Shape;
use anydown::glam::Vec3;

use crate::polygon::{Plane, Polygon, Triangles, mean};

/// Each round of refinement can triple a hull's vertices, so this many are never all needed.
const MAX_REFINEMENTS: usize = 12;
/// Triangles whose normals have at least this cosine (2°) are one face. Parry merges those within 1.5°.
const SAME_FACE_COSINE: f32 = 0.9994;
/// Parry makes contacts from no more than this many vertices of a face.
const CONTACT_VERTICES: usize = 4;
/// The most braces under one face. Three put twelve points round a circle, within 4% of its radius.
const MAX_BRACES: usize = 3;

/// A convex polyhedron with some volume.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    pub(crate) mesh: Triangles,
    pub(crate) triangles: Vec<Polygon>,
    planes: Vec<Plane>,
}

impl Hull {
    /// A hull that leaves none of `points` more than `tolerance` metres outside any face.
    /// Points that are flatter than that give a slab of that thickness, and points on a line give none.
    pub(crate) fn around(points: &[Vec3], tolerance: f32) -> Option<Self> {
        let [a, b, c] = widest_triangle(points)?;
        let base = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
        let apex = farthest(points, |point| base.height(point).abs())?;
        let mut outside = points.to_vec();
        let mut vertices = vec![a, b, c, apex];
        if base.height(apex).abs() < tolerance * 0.5 {
            let half = base.normal * tolerance * 0.5;
            let thicken = |points: &[Vec3]| {
                points
                    .iter()
                    .flat_map(|&point| [point - half, point + half])
                    .collect()
            };
            outside = thicken(points);
            vertices = thicken(&vertices);
        }
        // With its extremes, a body rests at exactly the right height on a flat side.
        for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            vertices.extend(farthest(&outside, |point| point.dot(axis)));
        }
        let mut hull = Self::exact(&vertices)?;
        for _ in 0..MAX_REFINEMENTS {
            outside.retain(|&point| hull.height(point) > tolerance);
            if outside.is_empty() {
                break;
            }
            let mut vertices = hull.mesh.vertices.clone();
            for plane in &hull.planes {
                let beyond = farthest(&outside, |point| plane.height(point));
                vertices.extend(beyond.filter(|&point| plane.height(point) > tolerance));
            }
            hull = Self::exact(&vertices)?;
        }
        Some(hull)
    }

    fn exact(points: &[Vec3]) -> Option<Self> {
        let Ok(Shape::Mesh(mesh)) = Shape::hull(points.iter().copied()) else {
            return None;
        };
        let mesh = Triangles {
            vertices: mesh.vertices().to_vec(),
            indices: mesh.triangles().to_vec(),
        };
        let triangles = Vec::from_iter(mesh.polygons());
        // Rounding tilts the normal of a sliver, so each plane is moved out until no vertex is in front of it.
        let supporting = |face: &Polygon| Plane {
            normal: face.normal,
            offset: mesh
                .vertices
                .iter()
                .map(|vertex| vertex.dot(face.normal))
                .fold(f32::MIN, f32::max),
        };
        let planes = triangles.iter().map(supporting).collect();
        Some(Self {
            mesh,
            triangles,
            planes,
        })
    }

    /// The most metres by which `point` is in front of any face; negative inside.
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        self.planes
            .iter()
            .map(|plane| plane.height(point))
            .fold(f32::MIN, f32::max)
    }

    /// Metres that a ray from inside travels before it leaves.
    pub(crate) fn exit_distance(&self, origin: Vec3, direction: Vec3) -> f32 {
        let ahead = self
            .planes
            .iter()
            .filter(|plane| plane.normal.dot(direction) > 0.0);
        ahead
            .map(|plane| -plane.height(origin) / plane.normal.dot(direction))
            .fold(f32::MAX, f32::min)
    }

    /// Pyramids inside the hull, whose bases together span each face that has more than four vertices.
    ///
    /// Parry takes only four neighbouring vertices of a face, so a hull alone would topple off its own base, or sink
    /// into a plane. `needs_braces` says whether a face is one that the body could stand on.
    pub(crate) fn braces(&self, needs_braces: impl Fn(&Polygon) -> bool) -> Vec<Self> {
        let apex = mean(&self.mesh.vertices);
        let mut braces = Vec::new();
        for face in self.faces() {
            let count = face.corners.len();
            if count <= CONTACT_VERTICES || !needs_braces(&face) {
                continue;
            }
            // Each base is a quadrilateral that spans the face, turned a little from the one before.
            let bases = count.div_ceil(CONTACT_VERTICES).min(MAX_BRACES);
            let corner = |base: usize, side: usize| {
                face.corners[(side * bases + base) * count / (bases * CONTACT_VERTICES)]
            };
            for base in 0..bases {
                let corners = (0..CONTACT_VERTICES).map(|side| corner(base, side));
                braces.extend(Self::exact(&Vec::from_iter(corners.chain([apex]))));
            }
        }
        braces
    }

    /// The hull's triangles, with those that are nearly coplanar merged.
    fn faces(&self) -> Vec<Polygon> {
        let mut faces: Vec<Polygon> = Vec::new();
        for triangle in &self.triangles {
            match faces
                .iter_mut()
                .find(|face| face.normal.dot(triangle.normal) > SAME_FACE_COSINE)
            {
                Some(face) => {
                    for &corner in &triangle.corners {
                        if !face.corners.contains(&corner) {
                            face.corners.push(corner);
                        }
                    }
                }
                None => faces.push(triangle.clone()),
            }
        }
        for face in &mut faces {
            let center = face.center();
            let (u, v) = face.normal.any_orthonormal_pair();
            let angle =
                |corner: &Vec3| libm::atan2f((corner - center).dot(v), (corner - center).dot(u));
            face.corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        }
        faces
    }
}

/// The point for which `distance` is greatest.
pub(crate) fn farthest(points: &[Vec3], distance: impl Fn(Vec3) -> f32) -> Option<Vec3> {
    let measured = points.iter().map(|&point| (distance(point), point));
    measured
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, point)| point)
}

/// Three of `points` that are far apart and far from being in line.
fn widest_triangle(points: &[Vec3]) -> Option<[Vec3; 3]> {
    let start = *points.first()?;
    let a = farthest(points, |point| point.distance_squared(start))?;
    let b = farthest(points, |point| point.distance_squared(a))?;
    let c = farthest(points, |point| (point - a).cross(b - a).length_squared())?;
    Some([a, b, c])
}
