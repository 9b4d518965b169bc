//! Normals for triangles that came without any.

use glam::Vec3;

use super::SurfaceMesh;
use crate::shape::triangle::area_vector;

/// Faces whose normals have a smaller cosine than this (35°) meet at a sharp edge.
const SMOOTH: f32 = 0.82;

/// Shades `triangles` smoothly, splitting vertices along sharp edges.
pub(crate) fn shaded(positions: &[Vec3], triangles: &[[u32; 3]]) -> SurfaceMesh {
    let areas: Vec<Vec3> = triangles
        .iter()
        .map(|face| area_vector(&face.map(|i| positions[i as usize])))
        .collect();
    let mut corners: Vec<(u32, usize, usize)> = (0..triangles.len() * 3)
        .map(|i| (triangles[i / 3][i % 3], i / 3, i % 3))
        .filter(|&(_, face, _)| areas[face].try_normalize().is_some())
        .collect();
    corners.sort_unstable();
    let mut mesh = SurfaceMesh {
        triangles: vec![[0; 3]; triangles.len()],
        ..SurfaceMesh::default()
    };
    for fan in corners.chunk_by(|a, b| a.0 == b.0) {
        let first = mesh.normals.len();
        for &(vertex, face, corner) in fan {
            let area = areas[face];
            let agrees = |sum: &Vec3| sum.dot(area) > SMOOTH * sum.length() * area.length();
            let index = mesh.normals[first..]
                .iter()
                .position(agrees)
                .map_or(mesh.normals.len(), |i| first + i);
            if index == mesh.normals.len() {
                mesh.positions.push(positions[vertex as usize]);
                mesh.normals.push(Vec3::ZERO);
            }
            mesh.normals[index] += area;
            mesh.triangles[face][corner] = index as u32;
        }
    }
    mesh.normals
        .iter_mut()
        .for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    mesh.triangles.retain(|[a, b, _]| a != b);
    mesh
}
