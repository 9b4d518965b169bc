//! Convex polygons, and the planes that clip them.

use anydown::Solid;
use anydown::glam::Vec3;

/// The points whose dot product with the unit `normal` is `offset`. The normal points to its front.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub(crate) normal: Vec3,
    pub(crate) offset: f32,
}

impl Plane {
    pub(crate) fn through(point: Vec3, normal: Vec3) -> Self {
        Self {
            normal,
            offset: normal.dot(point),
        }
    }

    /// Metres by which `point` is in front.
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    pub(crate) fn flipped(&self) -> Self {
        Self {
            normal: -self.normal,
            offset: -self.offset,
        }
    }
}

/// A flat convex piece of a surface.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    /// Anticlockwise, seen from where the normal points.
    pub(crate) corners: Vec<Vec3>,
    pub(crate) normal: Vec3,
}

impl Polygon {
    /// None if the triangle has no area.
    pub(crate) fn triangle([a, b, c]: [Vec3; 3]) -> Option<Self> {
        Some(Self {
            normal: (b - a).cross(c - a).try_normalize()?,
            corners: vec![a, b, c],
        })
    }

    pub(crate) fn center(&self) -> Vec3 {
        mean(&self.corners)
    }

    pub(crate) fn area(&self) -> f32 {
        let first = self.corners[0];
        self.corners[1..]
            .windows(2)
            .map(|pair| (pair[0] - first).cross(pair[1] - first).length() * 0.5)
            .sum()
    }

    /// The part that is behind `plane`, by Sutherland–Hodgman clipping.
    pub(crate) fn behind(&self, plane: &Plane) -> Option<Self> {
        let mut corners = Vec::new();
        for (index, &from) in self.corners.iter().enumerate() {
            let to = self.corners[(index + 1) % self.corners.len()];
            let [from_height, to_height] = [from, to].map(|corner| plane.height(corner));
            if from_height <= 0.0 {
                corners.push(from);
            }
            if from_height * to_height < 0.0 {
                corners.push(from.lerp(to, from_height / (from_height - to_height)));
            }
        }
        (corners.len() >= 3).then_some(Self {
            corners,
            normal: self.normal,
        })
    }
}

pub(crate) fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

/// An indexed triangle mesh, as a physics engine takes it.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    /// The position of each vertex.
    pub vertices: Vec<Vec3>,
    /// Three vertices for each triangle, anticlockwise as seen from outside.
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// The triangles that draw `solid`, in its own frame.
    pub fn of(solid: &Solid) -> Self {
        let mut all = Self::default();
        for mesh in solid.surface() {
            let first = all.vertices.len() as u32;
            all.indices.extend(
                mesh.triangles
                    .iter()
                    .map(|face| face.map(|corner| first + corner)),
            );
            all.vertices.extend(mesh.positions);
        }
        all
    }

    pub(crate) fn polygons(&self) -> impl Iterator<Item = Polygon> {
        self.indices
            .iter()
            .filter_map(|face| Polygon::triangle(face.map(|corner| self.vertices[corner as usize])))
    }

    pub(crate) fn add(&mut self, polygon: &Polygon) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&polygon.corners);
        self.indices.extend(
            (2..polygon.corners.len() as u32)
                .map(|corner| [first, first + corner - 1, first + corner]),
        );
    }
}
