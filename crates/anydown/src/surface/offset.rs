//! Offsets a mesh along its angle-weighted vertex normals, for the outer wall of a shell.

use glam::Vec3;

use crate::shape::triangle::area_vector;
use crate::space::turn;

/// The mitre limit: the vertex of a spike moves at most this many times as far as its faces.
const MAX_MITRE: f32 = 3.0;

/// Sums over the faces that meet at a vertex.
#[derive(Clone, Copy, Default)]
struct Fan {
    /// The faces' normals, each weighted by the face's angle at the vertex.
    normal: Vec3,
    /// The faces' angles at the vertex, in radians.
    angle: f32,
}

/// Moves each vertex outward until its faces have moved `offset` metres.
pub(super) fn offset_vertices(vertices: &[Vec3], triangles: &[[u32; 3]], offset: f32) -> Vec<Vec3> {
    let mut fans = vec![Fan::default(); vertices.len()];
    if offset != 0.0 {
        for indices in triangles {
            let corners = indices.map(|index| vertices[index as usize]);
            let normal = area_vector(&corners).normalize_or_zero();
            for corner in 0..3 {
                let angle = turn::angle(
                    corners[(corner + 1) % 3] - corners[corner],
                    corners[(corner + 2) % 3] - corners[corner],
                );
                let fan = &mut fans[indices[corner] as usize];
                fan.normal += normal * angle;
                fan.angle += angle;
            }
        }
    }
    let moved = |(vertex, fan): (&Vec3, Fan)| {
        let mitre = (fan.angle / fan.normal.length()).min(MAX_MITRE);
        *vertex + fan.normal.normalize_or_zero() * (offset * mitre)
    };
    vertices.iter().zip(fans).map(moved).collect()
}
