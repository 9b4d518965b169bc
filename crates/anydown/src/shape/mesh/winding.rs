//! Fast generalized winding numbers: how many times a surface wraps round a point.
//!
//! The winding number is the sum of the triangles' signed solid angles, over 4π. It is approximated
//! as in the Barnes-Hut method:
//!
//! 1. Give each node of a BVH a dipole that stands for all the triangles under it.
//! 2. Traverse the tree. A node that is far from the point contributes only its dipole.
//! 3. The triangles of each near leaf contribute their exact solid angles.

use std::f32::consts::PI;

use glam::Vec3;

use super::TRIANGLES_PER_LEAF;
use crate::shape::triangle::{Triangle, area_vector, centroid, solid_angle};
use crate::space::Aabb;
use crate::space::bvh::Bvh;

/// A node is far from a point beyond this many of its radii. The error stays under about 0.05.
const FAR_RADII: f32 = 2.0;
/// The floor under a dipole's area, in m². It avoids a division by zero.
const MIN_AREA: f32 = 1e-30;

/// A group of triangles, as it appears from far away.
#[derive(Clone, Copy, Debug, Default)]
struct Dipole {
    /// The total area, in m².
    area: f32,
    /// The area-weighted mean of the centroids.
    center: Vec3,
    /// The area-weighted sum of the normals.
    moment: Vec3,
}

impl Dipole {
    fn of(triangle: &Triangle) -> Self {
        let moment = area_vector(triangle) * 0.5;
        Self {
            area: moment.length(),
            center: centroid(triangle),
            moment,
        }
    }

    fn merge(self, other: Self) -> Self {
        let area = self.area + other.area;
        let other_fraction = other.area / area.max(MIN_AREA);
        Self {
            area,
            center: self.center.lerp(other.center, other_fraction),
            moment: self.moment + other.moment,
        }
    }
}

/// Triangles that are indexed for winding number queries.
#[derive(Debug)]
pub(super) struct Winding {
    triangles: Vec<Triangle>,
    tree: Bvh,
    /// The dipole of each node of the tree.
    dipoles: Vec<Dipole>,
}

impl Winding {
    pub(super) fn new(triangles: Vec<Triangle>) -> Self {
        let boxes: Vec<Aabb> = triangles.iter().copied().map(Aabb::around).collect();
        let tree = Bvh::new(&boxes, TRIANGLES_PER_LEAF);
        let of_leaf = |items: &[u32]| {
            items
                .iter()
                .map(|&item| Dipole::of(&triangles[item as usize]))
                .fold(Dipole::default(), Dipole::merge)
        };
        let dipoles = tree.aggregate(of_leaf, Dipole::merge);
        Self {
            triangles,
            tree,
            dipoles,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Returns the winding number: one inside a closed surface that faces outward, and zero outside it.
    pub(super) fn number_at(&self, point: Vec3) -> f32 {
        let mut far_angle = 0.0;
        let mut near_angle = 0.0;
        self.tree.walk(
            |node, bounds| {
                let Dipole { center, moment, .. } = self.dipoles[node];
                let to_center = center - point;
                let distance_squared = to_center.length_squared();
                let to_far_corner = (center - bounds.min).max(bounds.max - center);
                let is_near =
                    distance_squared <= FAR_RADII * FAR_RADII * to_far_corner.length_squared();
                if !is_near {
                    far_angle +=
                        to_center.dot(moment) / (distance_squared * distance_squared.sqrt());
                }
                is_near
            },
            |index| near_angle += solid_angle(&self.triangles[index], point),
        );
        (far_angle + near_angle) / (4.0 * PI)
    }
}
