//! The triangle mesh that is handed to a renderer.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::shape::triangle;
use crate::space::Pose;

/// A triangle is degenerate if the squared length of its area vector is under this, in m⁴.
const DEGENERATE_AREA_SQUARED: f32 = 1e-16;

/// An encoded image.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The bytes of a PNG or JPEG file.
    pub bytes: Vec<u8>,
    /// The media type: `image/png` or `image/jpeg`.
    pub mime_type: &'static str,
}

/// Triangles to draw, wound anticlockwise as seen from outside.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SurfaceMesh {
    /// The position of each vertex.
    pub positions: Vec<Vec3>,
    /// The unit normal of each vertex.
    pub normals: Vec<Vec3>,
    /// The texture coordinates of each vertex. This is empty if there is no texture.
    pub uvs: Vec<Vec2>,
    /// The linear RGB colour of each vertex, which multiplies `color`. This may be empty.
    pub colors: Vec<[f32; 3]>,
    /// The vertex indices of each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// The colour that a model's own material gives it, in linear RGBA.
    pub color: Option<[f32; 4]>,
    /// The image that `color` multiplies.
    pub texture: Option<Arc<Texture>>,
    /// The emissive strength of a model's own material, on the scale of a look's `glow`.
    pub glow: f32,
}

impl SurfaceMesh {
    pub(crate) fn placed(mut self, pose: &Pose) -> Self {
        for position in &mut self.positions {
            *position = pose.to_world(*position);
        }
        for normal in &mut self.normals {
            *normal = pose.rotation * *normal;
        }
        self
    }

    pub(crate) fn inside_out(mut self) -> Self {
        for normal in &mut self.normals {
            *normal = -*normal;
        }
        for triangle in &mut self.triangles {
            triangle.swap(1, 2);
        }
        self
    }

    /// Returns the new vertex's index.
    pub(super) fn add_vertex(&mut self, position: Vec3, normal: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.positions.len() as u32 - 1
    }

    /// Adds a grid of `rows` by `columns` vertices, each a position and a normal.
    /// Triangles face the way their normals do, and those with no area are left out.
    pub(super) fn add_grid(
        &mut self,
        rows: usize,
        columns: usize,
        vertex: impl Fn(usize, usize) -> (Vec3, Vec3),
    ) {
        let first = self.positions.len();
        for row in 0..rows {
            for column in 0..columns {
                let (position, normal) = vertex(row, column);
                self.add_vertex(position, normal);
            }
        }
        for row in 1..rows {
            for column in 1..columns {
                let corner = first + row * columns + column;
                let diagonal = corner - columns - 1;
                self.add_facing_triangle([diagonal, corner - columns, corner]);
                self.add_facing_triangle([diagonal, corner, corner - 1]);
            }
        }
    }

    /// Adds a triangle, wound to agree with its vertices' normals, unless it is degenerate.
    fn add_facing_triangle(&mut self, mut indices: [usize; 3]) {
        let area = triangle::area_vector(&indices.map(|index| self.positions[index]));
        let normal_sum: Vec3 = indices.iter().map(|&index| self.normals[index]).sum();
        if area.dot(normal_sum) < 0.0 {
            indices.swap(1, 2);
        }
        if area.length_squared() > DEGENERATE_AREA_SQUARED {
            self.triangles.push(indices.map(|index| index as u32));
        }
    }
}
