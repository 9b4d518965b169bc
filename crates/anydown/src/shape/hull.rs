//! The convex hull of a cloud of points, by quickhull.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::Mesh;
use crate::invalid::{Invalid, finite_vector};
use crate::space::Aabb;

struct Face {
    corners: [usize; 3],
    normal: DVec3,
    /// Points in front of this face that no other face has claimed.
    outside: Vec<usize>,
    alive: bool,
}

struct Hull {
    points: Vec<DVec3>,
    faces: Vec<Face>,
    /// The face to the left of each directed edge.
    edges: BTreeMap<(usize, usize), usize>,
    /// A point closer than this to a face is on it.
    flat: f64,
}

pub(super) fn convex_hull(points: &[Vec3]) -> Result<Mesh, Invalid> {
    points
        .iter()
        .try_for_each(|&point| finite_vector("points", point))?;
    let extent = f64::from(Aabb::around(points.iter().copied()).size().max_element());
    let mut hull = Hull {
        points: points.iter().map(|point| point.as_dvec3()).collect(),
        faces: Vec::new(),
        edges: BTreeMap::new(),
        flat: extent * 1e-6,
    };
    let [a, b, c, d] = hull.first_tetrahedron().ok_or_else(|| {
        let fix = "give at least four points that do not lie in one plane";
        Invalid::new("points", "the hull has no volume", fix)
    })?;
    hull.add_faces(
        &[[a, b, c], [b, a, d], [c, b, d], [a, c, d]],
        0..points.len(),
    );
    let mut next = 0;
    while next < hull.faces.len() {
        hull.grow_from(next);
        next += 1;
    }
    let alive = hull.faces.iter().filter(|face| face.alive);
    Mesh::new(
        points.iter().copied(),
        alive.map(|face| face.corners.map(|i| i as u32)),
    )
}

impl Hull {
    /// Four points far apart, with the last behind the face of the first three.
    fn first_tetrahedron(&self) -> Option<[usize; 4]> {
        let p = &self.points;
        let farthest = |distance: &dyn Fn(DVec3) -> f64| {
            (0..p.len())
                .max_by(|&i, &j| distance(p[i]).total_cmp(&distance(p[j])))
                .filter(|&i| distance(p[i]) > self.flat)
        };
        let origin = *p.first()?;
        let a = farthest(&|q| q.distance(origin))?;
        let b = farthest(&|q| q.distance(p[a]))?;
        let c = farthest(&|q| (q - p[a]).reject_from(p[b] - p[a]).length())?;
        let normal = (p[b] - p[a]).cross(p[c] - p[a]).normalize();
        let d = farthest(&|q| (q - p[a]).dot(normal).abs())?;
        Some(if (p[d] - p[a]).dot(normal) < 0.0 {
            [a, b, c, d]
        } else {
            [b, a, c, d]
        })
    }

    fn height(&self, face: usize, point: usize) -> f64 {
        let face = &self.faces[face];
        (self.points[point] - self.points[face.corners[0]]).dot(face.normal)
    }

    fn add_faces(&mut self, faces: &[[usize; 3]], unclaimed: impl IntoIterator<Item = usize>) {
        let first = self.faces.len();
        for &corners in faces {
            let [a, b, c] = corners.map(|i| self.points[i]);
            for side in 0..3 {
                self.edges
                    .insert((corners[side], corners[(side + 1) % 3]), self.faces.len());
            }
            let normal = (b - a).cross(c - a).normalize_or_zero();
            self.faces.push(Face {
                corners,
                normal,
                outside: Vec::new(),
                alive: true,
            });
        }
        for point in unclaimed {
            if let Some(face) =
                (first..self.faces.len()).find(|&f| self.height(f, point) > self.flat)
            {
                self.faces[face].outside.push(point);
            }
        }
    }

    /// Replaces every face that the farthest point outside `start` can see with a fan to that point.
    fn grow_from(&mut self, start: usize) {
        let outside = self.faces[start].outside.iter().copied();
        let farthest =
            outside.max_by(|&i, &j| self.height(start, i).total_cmp(&self.height(start, j)));
        let Some(apex) = farthest else { return };
        let (mut seen, mut fan, mut unclaimed) = (vec![start], Vec::new(), Vec::new());
        self.faces[start].alive = false;
        while let Some(face) = seen.pop() {
            unclaimed.append(&mut self.faces[face].outside);
            let corners = self.faces[face].corners;
            for side in 0..3 {
                let (from, to) = (corners[side], corners[(side + 1) % 3]);
                let Some(&beyond) = self.edges.get(&(to, from)) else {
                    continue;
                };
                if !self.faces[beyond].alive {
                    continue;
                }
                if self.height(beyond, apex) > -self.flat * 1e-6 {
                    self.faces[beyond].alive = false;
                    seen.push(beyond);
                } else {
                    fan.push([from, to, apex]);
                }
            }
        }
        self.add_faces(&fan, unclaimed.into_iter().filter(|&point| point != apex));
    }
}
