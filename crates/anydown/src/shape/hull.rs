//! The convex hull of a point cloud, by Quickhull.
//!
//! 1. Start with a tetrahedron of four points that are far apart.
//! 2. Assign each other point to the outside set of one face that it is in front of.
//! 3. For a face whose outside set is not empty, take the farthest point of that set as the apex.
//! 4. Remove every face that the apex can see, and join their horizon to the apex with a fan of new faces.
//! 5. Reassign the points of the removed faces to the new ones, and repeat from step 3.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::Mesh;
use crate::invalid::{Invalid, finite_vector};
use crate::space::Aabb;

/// A point is on a face if it is within this fraction of the cloud's longest side.
const COPLANAR_FRACTION: f64 = 1e-6;
/// An apex still sees a face that it is behind by less than this fraction of the coplanar tolerance.
const VISIBILITY_FRACTION: f64 = 1e-6;

struct Face {
    corners: [usize; 3],
    normal: DVec3,
    /// The points in front of this face that are not assigned to another.
    outside: Vec<usize>,
    is_removed: bool,
}

struct Hull {
    points: Vec<DVec3>,
    faces: Vec<Face>,
    /// The face to the left of each directed edge.
    edges: BTreeMap<(usize, usize), usize>,
    /// A point that is within this many metres of a face is on it.
    tolerance: f64,
}

pub(super) fn convex_hull(points: &[Vec3]) -> Result<Mesh, Invalid> {
    for &point in points {
        finite_vector("points", point)?;
    }
    let longest_side = Aabb::around(points.iter().copied()).size().max_element();
    let mut hull = Hull {
        points: points.iter().map(|point| point.as_dvec3()).collect(),
        faces: Vec::new(),
        edges: BTreeMap::new(),
        tolerance: f64::from(longest_side) * COPLANAR_FRACTION,
    };

    let Some([a, b, c, d]) = hull.initial_tetrahedron() else {
        let fix = "give at least four points that do not lie in one plane";
        return Err(Invalid::new("points", "the hull has no volume", fix));
    };
    let tetrahedron = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    hull.add_faces(&tetrahedron, 0..points.len());

    // Expanding appends faces, which this loop then reaches.
    let mut face = 0;
    while face < hull.faces.len() {
        hull.expand(face);
        face += 1;
    }

    let triangles = hull
        .faces
        .iter()
        .filter(|face| !face.is_removed)
        .map(|face| face.corners.map(|index| index as u32));
    Mesh::new(points.iter().copied(), triangles)
}

impl Hull {
    /// Returns four points that are far apart, with the last behind the face of the first three.
    fn initial_tetrahedron(&self) -> Option<[usize; 4]> {
        let points = &self.points;
        let first = *points.first()?;
        let a = self.farthest(|point| point.distance(first))?;
        let origin = points[a];

        let b = self.farthest(|point| point.distance(origin))?;
        let edge = points[b] - origin;
        let c = self.farthest(|point| (point - origin).reject_from(edge).length())?;
        let normal = edge.cross(points[c] - origin).normalize();
        let d = self.farthest(|point| (point - origin).dot(normal).abs())?;

        if (points[d] - origin).dot(normal) < 0.0 {
            Some([a, b, c, d])
        } else {
            Some([b, a, c, d])
        }
    }

    /// Returns the point with the greatest `distance`, unless that is within the tolerance.
    fn farthest(&self, distance: impl Fn(DVec3) -> f64) -> Option<usize> {
        let distance_of = |index: usize| distance(self.points[index]);
        (0..self.points.len())
            .max_by(|&a, &b| distance_of(a).total_cmp(&distance_of(b)))
            .filter(|&index| distance_of(index) > self.tolerance)
    }

    /// Returns the signed distance of a point in front of a face.
    fn height(&self, face: usize, point: usize) -> f64 {
        let face = &self.faces[face];
        (self.points[point] - self.points[face.corners[0]]).dot(face.normal)
    }

    /// Adds `faces`, and assigns each of the `unassigned` points to the first that it is in front of.
    fn add_faces(&mut self, faces: &[[usize; 3]], unassigned: impl IntoIterator<Item = usize>) {
        let first_new = self.faces.len();
        for &corners in faces {
            for edge in directed_edges(corners) {
                self.edges.insert(edge, self.faces.len());
            }
            let [a, b, c] = corners.map(|index| self.points[index]);
            self.faces.push(Face {
                corners,
                normal: (b - a).cross(c - a).normalize_or_zero(),
                outside: Vec::new(),
                is_removed: false,
            });
        }

        for point in unassigned {
            let mut new_faces = first_new..self.faces.len();
            if let Some(face) = new_faces.find(|&face| self.height(face, point) > self.tolerance) {
                self.faces[face].outside.push(point);
            }
        }
    }

    /// Expands the hull to the farthest point in the outside set of the face `start`, if it has one.
    fn expand(&mut self, start: usize) {
        let height = |point: usize| self.height(start, point);
        let outside = self.faces[start].outside.iter().copied();
        let Some(apex) = outside.max_by(|&a, &b| height(a).total_cmp(&height(b))) else {
            return;
        };

        // Flood fill the visible faces. Each edge to a face that is not visible is on the horizon.
        let mut visible = vec![start];
        let mut fan = Vec::new();
        let mut unassigned = Vec::new();
        self.faces[start].is_removed = true;
        while let Some(face) = visible.pop() {
            unassigned.append(&mut self.faces[face].outside);
            for (from, to) in directed_edges(self.faces[face].corners) {
                let Some(&neighbour) = self.edges.get(&(to, from)) else {
                    continue;
                };
                if self.faces[neighbour].is_removed {
                    continue;
                }
                if self.height(neighbour, apex) > -self.tolerance * VISIBILITY_FRACTION {
                    self.faces[neighbour].is_removed = true;
                    visible.push(neighbour);
                } else {
                    fan.push([from, to, apex]);
                }
            }
        }

        unassigned.retain(|&point| point != apex);
        self.add_faces(&fan, unassigned);
    }
}

fn directed_edges([a, b, c]: [usize; 3]) -> [(usize, usize); 3] {
    [(a, b), (b, c), (c, a)]
}
