//! How many times a surface wraps round a point. Far clusters of triangles count as one dipole.

use std::f32::consts::PI;

use glam::Vec3;

use crate::shape::triangle::{Triangle, area_vector, centroid, solid_angle};
use crate::space::Aabb;
use crate::space::bvh::Bvh;

/// A cluster is far beyond this many of its radii. The error stays under about 0.05.
const FAR: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
struct Cluster {
    area: f32,
    center: Vec3,
    area_vector: Vec3,
}

impl Cluster {
    fn join(self, other: Self) -> Self {
        let area = self.area + other.area;
        Self {
            area,
            center: self.center.lerp(other.center, other.area / area.max(1e-30)),
            area_vector: self.area_vector + other.area_vector,
        }
    }
}

#[derive(Debug)]
pub(super) struct Winding {
    triangles: Vec<Triangle>,
    tree: Bvh,
    clusters: Vec<Cluster>,
}

impl Winding {
    pub(super) fn new(triangles: Vec<Triangle>) -> Self {
        let boxes: Vec<Aabb> = triangles
            .iter()
            .map(|&corners| Aabb::around(corners))
            .collect();
        let tree = Bvh::new(&boxes, 4);
        let one = |&index: &u32| {
            let triangle = &triangles[index as usize];
            let area_vector = area_vector(triangle) * 0.5;
            Cluster {
                area: area_vector.length(),
                center: centroid(triangle),
                area_vector,
            }
        };
        let leaf = |items: &[u32]| {
            items
                .iter()
                .map(one)
                .fold(Cluster::default(), Cluster::join)
        };
        let clusters = tree.summarize(leaf, Cluster::join);
        Self {
            triangles,
            tree,
            clusters,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// One inside a closed surface that faces outward, and zero outside it.
    pub(super) fn at(&self, p: Vec3) -> f32 {
        let (mut far, mut near) = (0.0, 0.0);
        self.tree.walk(
            |node, bounds| {
                let Cluster {
                    center,
                    area_vector,
                    ..
                } = self.clusters[node];
                let (toward, reach) = (center - p, (center - bounds.min).max(bounds.max - center));
                let square = toward.length_squared();
                let is_near = square <= FAR * FAR * reach.length_squared();
                if !is_near {
                    far += toward.dot(area_vector) / (square * square.sqrt());
                }
                is_near
            },
            |i| near += solid_angle(&self.triangles[i], p),
        );
        (far + near) / (4.0 * PI)
    }
}
