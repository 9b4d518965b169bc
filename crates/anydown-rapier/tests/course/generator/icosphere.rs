//! A coarse mesh of a sphere.

use anydown::glam::Vec3;
use anydown::shape::Mesh;

/// Returns an icosahedron whose faces are each split into four `subdivisions` times, with every
/// vertex at `radius` from the origin.
pub(crate) fn icosphere(radius: f32, subdivisions: u32) -> Mesh {
    let mut faces = icosahedron();
    for _ in 0..subdivisions {
        faces = faces.into_iter().flat_map(subdivide).collect();
    }
    let triangles = (0..faces.len() as u32).map(|face| [0, 1, 2].map(|corner| face * 3 + corner));
    let vertices = faces.iter().flatten().map(|&vertex| vertex * radius);
    Mesh::new(vertices, triangles).unwrap()
}

/// Returns the faces of the unit icosahedron: each triple of neighbouring vertices, wound outward.
fn icosahedron() -> Vec<[Vec3; 3]> {
    let golden_ratio = (1.0 + 5_f32.sqrt()) / 2.0;
    let mut vertices = Vec::new();
    for short in [-1.0, 1.0] {
        for long in [-golden_ratio, golden_ratio] {
            let cycle = [[short, long, 0.0], [0.0, short, long], [long, 0.0, short]];
            vertices.extend(cycle.map(|vertex| Vec3::from(vertex).normalize()));
        }
    }
    let mut faces = Vec::new();
    for (i, &a) in vertices.iter().enumerate() {
        for (j, &b) in vertices.iter().enumerate().skip(i + 1) {
            for &c in &vertices[j + 1..] {
                if a.dot(b).min(b.dot(c)).min(c.dot(a)) > 0.0 {
                    let is_outward = a.dot(b.cross(c)) > 0.0;
                    faces.push(if is_outward { [a, b, c] } else { [a, c, b] });
                }
            }
        }
    }
    faces
}

fn subdivide([a, b, c]: [Vec3; 3]) -> [[Vec3; 3]; 4] {
    let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
    [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
}
