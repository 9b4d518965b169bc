//! Area-weighted vertex normals with a crease angle, for triangles that came without normals.

use glam::Vec3;

use super::SurfaceMesh;
use crate::shape::triangle::area_vector;

/// Faces whose normals have a smaller cosine than this (35°) meet at a crease.
const CREASE_COSINE: f32 = 0.82;

/// One corner of one triangle. Sorting brings together the corners at each vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    vertex: u32,
    triangle: usize,
    /// Which of the triangle's three corners it is.
    slot: usize,
}

/// Shades `triangles` smoothly, splitting vertices along creases. Degenerate triangles are dropped.
pub(crate) fn shaded(positions: &[Vec3], triangles: &[[u32; 3]]) -> SurfaceMesh {
    let areas: Vec<Vec3> = triangles
        .iter()
        .map(|indices| area_vector(&indices.map(|index| positions[index as usize])))
        .collect();
    let mut corners = Vec::with_capacity(triangles.len() * 3);
    for (triangle, indices) in triangles.iter().enumerate() {
        if areas[triangle].try_normalize().is_some() {
            corners.extend((0..3).map(|slot| Corner {
                vertex: indices[slot],
                triangle,
                slot,
            }));
        }
    }
    corners.sort_unstable();

    let mut mesh = SurfaceMesh {
        triangles: vec![[0; 3]; triangles.len()],
        ..SurfaceMesh::default()
    };
    for fan in corners.chunk_by(|a, b| a.vertex == b.vertex) {
        // Each corner joins the first copy of this vertex whose normal is within the crease angle.
        let first_copy = mesh.normals.len();
        for corner in fan {
            let area = areas[corner.triangle];
            let is_smooth =
                |sum: &Vec3| sum.dot(area) > CREASE_COSINE * sum.length() * area.length();
            let index = match mesh.normals[first_copy..].iter().position(is_smooth) {
                Some(copy) => (first_copy + copy) as u32,
                None => mesh.add_vertex(positions[corner.vertex as usize], Vec3::ZERO),
            };
            mesh.normals[index as usize] += area;
            mesh.triangles[corner.triangle][corner.slot] = index;
        }
    }
    for normal in &mut mesh.normals {
        *normal = normal.normalize_or(Vec3::Y);
    }
    // A degenerate triangle was given no corners, and is still all zeros.
    mesh.triangles.retain(|[a, b, _]| a != b);
    mesh
}
