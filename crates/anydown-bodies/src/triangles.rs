//! The triangle mesh that is handed to a physics engine.

use anydown::Solid;
use anydown::glam::Vec3;

use crate::polygon::Polygon;

/// An indexed triangle mesh, in the form that a physics engine takes.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    /// The position of each vertex.
    pub vertices: Vec<Vec3>,
    /// The three vertex indices of each triangle, anticlockwise as seen from outside.
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// Returns the triangles that draw `solid`, in the solid's frame.
    pub fn from_solid(solid: &Solid) -> Self {
        let mut merged = Self::default();
        for mesh in solid.surface() {
            let base = merged.vertices.len() as u32;
            for triangle in &mesh.triangles {
                merged.indices.push(triangle.map(|index| base + index));
            }
            merged.vertices.extend(mesh.positions);
        }
        merged
    }

    /// Returns each triangle that has any area, as a polygon.
    pub(crate) fn polygons(&self) -> impl Iterator<Item = Polygon> {
        self.indices.iter().filter_map(|triangle| {
            Polygon::triangle(triangle.map(|index| self.vertices[index as usize]))
        })
    }

    /// Adds a polygon as a triangle fan.
    pub(crate) fn add_polygon(&mut self, polygon: &Polygon) {
        let base = self.vertices.len() as u32;
        self.vertices.extend(&polygon.vertices);
        for index in 2..polygon.vertices.len() as u32 {
            self.indices.push([base, base + index - 1, base + index]);
        }
    }
}
