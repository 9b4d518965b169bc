//! Planes, convex polygons and polygon clipping.

use anydown::glam::Vec3;

/// The plane of the points whose dot product with `normal` is `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    /// The unit normal, which points to the plane's front.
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

    /// Returns the distance from the plane to `point`, which is negative behind the plane.
    pub(crate) fn signed_distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// Returns whether any of `points` has a signed distance greater than `distance`.
    pub(crate) fn has_point_beyond(&self, points: &[Vec3], distance: f32) -> bool {
        points
            .iter()
            .any(|&point| self.signed_distance(point) > distance)
    }

    pub(crate) fn flipped(&self) -> Self {
        Self {
            normal: -self.normal,
            offset: -self.offset,
        }
    }
}

/// A planar convex polygon.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    /// The vertices, in anticlockwise order as seen from the front.
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) normal: Vec3,
}

impl Polygon {
    /// Creates a triangle, or returns `None` if it would have no area.
    pub(crate) fn triangle([a, b, c]: [Vec3; 3]) -> Option<Self> {
        Some(Self {
            normal: (b - a).cross(c - a).try_normalize()?,
            vertices: vec![a, b, c],
        })
    }

    /// Returns the mean of the vertices.
    pub(crate) fn center(&self) -> Vec3 {
        mean(&self.vertices)
    }

    pub(crate) fn area(&self) -> f32 {
        let first = self.vertices[0];
        self.vertices[1..]
            .windows(2)
            .map(|edge| (edge[0] - first).cross(edge[1] - first).length() * 0.5)
            .sum()
    }

    /// Returns the part of the polygon that is behind `plane`, by Sutherland–Hodgman clipping.
    pub(crate) fn clip(&self, plane: &Plane) -> Option<Self> {
        let mut vertices = Vec::new();
        for (index, &start) in self.vertices.iter().enumerate() {
            let end = self.vertices[(index + 1) % self.vertices.len()];
            let start_distance = plane.signed_distance(start);
            let end_distance = plane.signed_distance(end);
            if start_distance <= 0.0 {
                vertices.push(start);
            }
            if start_distance * end_distance < 0.0 {
                vertices.push(start.lerp(end, start_distance / (start_distance - end_distance)));
            }
        }
        if vertices.len() < 3 {
            return None;
        }
        Some(Self {
            vertices,
            normal: self.normal,
        })
    }
}

pub(crate) fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

/// Returns the point for which `distance` is greatest.
pub(crate) fn farthest(points: &[Vec3], distance: impl Fn(Vec3) -> f32) -> Option<Vec3> {
    points
        .iter()
        .map(|&point| (distance(point), point))
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, point)| point)
}
