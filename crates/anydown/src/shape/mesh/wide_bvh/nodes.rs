//! The nodes of the wide BVH, as structures of arrays with one lane for each child or face.
//!
//! The distance formulas have no branches, so that the compiler can vectorize them, either over the
//! lanes of a node or over many points. They give the same bits with any instruction set.

use std::hint::select_unpredictable as select;

use glam::{DVec3, Vec3};

use crate::shape::mesh::Face;
use crate::shape::triangle::area_vector;
use crate::space::Aabb;

/// The number of children in a branch, and of faces in a leaf.
pub(super) const WIDTH: usize = 8;
/// A lower bound is scaled by this, so that rounding never prunes the closest face.
const LOWER_BOUND_SHRINK: f32 = 0.999_99;
/// A bounding cylinder is padded by this fraction of its coordinates, to allow for rounding.
const PADDING_FRACTION: f32 = 1e-6;

type Lanes = [f32; WIDTH];

/// Returns `b` if either is NaN. Unlike `f32::min`, this is one SIMD instruction.
#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Returns `value` if it is above zero, and otherwise zero, even for NaN.
#[inline(always)]
fn positive_part(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// One vector in each lane.
#[derive(Clone, Default)]
struct VectorLanes {
    x: Lanes,
    y: Lanes,
    z: Lanes,
}

impl VectorLanes {
    #[inline(always)]
    fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    fn set(&mut self, lane: usize, vector: Vec3) {
        self.x[lane] = vector.x;
        self.y[lane] = vector.y;
        self.z[lane] = vector.z;
    }
}

/// A branch, which bounds each child with an oriented cylinder.
///
/// A patch of surface is nearly flat, so a flat cylinder bounds it far more tightly than an AABB does.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(super) struct Branch {
    center: VectorLanes,
    axis: VectorLanes,
    half_height: Lanes,
    radius: Lanes,
    /// The node in each lane, or [`Self::NO_CHILD`].
    pub(super) children: [u32; WIDTH],
}

impl Branch {
    const NO_CHILD: u32 = u32::MAX;

    pub(super) fn empty() -> Self {
        Self {
            children: [Self::NO_CHILD; WIDTH],
            ..Self::default()
        }
    }

    /// Puts `child` in `lane`, and fits a cylinder to the faces that `items` index.
    pub(super) fn set_child(&mut self, lane: usize, child: u32, faces: &[Face], items: &[u32]) {
        let triangles = || items.iter().map(|&item| &faces[item as usize].corners);

        // The faces may be wound either way, so each normal is flipped to agree with the sum.
        let mut normal_sum = Vec3::ZERO;
        for normal in triangles().map(area_vector) {
            let is_opposed = normal.dot(normal_sum) < 0.0;
            normal_sum += if is_opposed { -normal } else { normal };
        }
        let axis = normal_sum.normalize_or(Vec3::Y);

        let origin = Aabb::around(triangles().flatten().copied()).center();
        let mut min_height = f32::MAX;
        let mut max_height = f32::MIN;
        let mut radius = 0.0_f32;
        for &corner in triangles().flatten() {
            let height = (corner - origin).dot(axis);
            min_height = min_height.min(height);
            max_height = max_height.max(height);
            radius = radius.max((corner - origin - axis * height).length());
        }

        let center = origin + axis * (min_height + max_height) * 0.5;
        let padding = (origin.length() + radius) * PADDING_FRACTION;
        self.center.set(lane, center);
        self.axis.set(lane, axis);
        self.half_height[lane] = (max_height - min_height) * 0.5 + padding;
        self.radius[lane] = radius + padding;
        self.children[lane] = child;
    }

    /// Returns a lower bound on the squared distance from `point` to the faces under `lane`.
    ///
    /// It is never negative or NaN, and it is infinite for a lane with no child.
    #[inline(always)]
    pub(super) fn lower_bound(&self, lane: usize, point: Vec3) -> f32 {
        let offset = point - self.center.get(lane);
        let height = offset.dot(self.axis.get(lane));
        let from_axis = positive_part(offset.length_squared() - height * height).sqrt();
        let past_wall = positive_part(from_axis - self.radius[lane]);
        let past_cap = positive_part(height.abs() - self.half_height[lane]);
        let bound = (past_wall * past_wall + past_cap * past_cap) * LOWER_BOUND_SHRINK;
        if self.children[lane] == Self::NO_CHILD {
            f32::INFINITY
        } else {
            bound
        }
    }
}

/// A leaf, which stores each face in a frame of its own. In that frame, the corners are at the
/// origin, at (`base_length`, 0) and at (`apex_x`, `apex_y`).
#[derive(Clone, Default)]
#[repr(align(32))]
pub(super) struct Leaf {
    origin: VectorLanes,
    x_axis: VectorLanes,
    y_axis: VectorLanes,
    base_length: Lanes,
    apex_x: Lanes,
    apex_y: Lanes,
    /// The index of the face in each lane. If there are too few to fill the lanes, they repeat.
    pub(super) faces: [u32; WIDTH],
}

impl Leaf {
    pub(super) fn new(faces: &[Face], items: &[u32]) -> Self {
        let mut leaf = Self::default();
        for (lane, &item) in items.iter().cycle().take(WIDTH).enumerate() {
            // With the longest edge as the base, the apex is over it, however thin the face.
            let [a, b, c] = longest_edge_first(faces[item as usize].corners.map(DVec3::from));
            let x_axis = (b - a).normalize();
            let y_axis = (c - a)
                .reject_from_normalized(x_axis)
                .normalize_or(x_axis.any_orthonormal_vector());

            leaf.origin.set(lane, a.as_vec3());
            leaf.x_axis.set(lane, x_axis.as_vec3());
            leaf.y_axis.set(lane, y_axis.as_vec3());
            leaf.base_length[lane] = a.distance(b) as f32;
            leaf.apex_x[lane] = (c - a).dot(x_axis) as f32;
            leaf.apex_y[lane] = (c - a).dot(y_axis) as f32;
            leaf.faces[lane] = item;
        }
        leaf
    }

    /// Returns the squared distance from `point` to the face in `lane`.
    #[inline(always)]
    pub(super) fn distance_squared(&self, lane: usize, point: Vec3) -> f32 {
        let offset = point - self.origin.get(lane);
        let x_axis = self.x_axis.get(lane);
        let y_axis = self.y_axis.get(lane);
        let x = offset.dot(x_axis);
        let y = offset.dot(y_axis);
        let z = offset.dot(x_axis.cross(y_axis));

        // Mirror the face if need be, so that the closer of its two short edges starts at the origin.
        let base_length = self.base_length[lane];
        let apex_x = self.apex_x[lane];
        let apex_y = self.apex_y[lane];
        let is_mirrored = x > apex_x;
        let x = select(is_mirrored, base_length - x, x);
        let apex_x = select(is_mirrored, base_length - apex_x, apex_x);

        // Above the base, the closest point is on that edge or within the face.
        let projection = (x * apex_x + y * apex_y) / (apex_x * apex_x + apex_y * apex_y);
        let fraction = min(positive_part(projection), 1.0);
        let from_edge_x = x - apex_x * fraction;
        let from_edge_y = y - apex_y * fraction;
        let to_edge_squared = from_edge_x * from_edge_x + from_edge_y * from_edge_y;
        let is_outside = (y * apex_x > x * apex_y) | (y > apex_y);
        let above_base_squared = select(is_outside, to_edge_squared, 0.0);

        // Below the base, it is on the base.
        let past_origin = positive_part(-x);
        let below_base_squared = past_origin * past_origin + y * y;

        z * z + select(y <= 0.0, below_base_squared, above_base_squared)
    }
}

/// Rotates a triangle's corners so that the edge between the first two is the longest.
fn longest_edge_first([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    let base_squared = |corners: [DVec3; 3]| corners[0].distance_squared(corners[1]);
    let mut best = [a, b, c];
    for rotated in [[b, c, a], [c, a, b]] {
        if base_squared(rotated) > base_squared(best) {
            best = rotated;
        }
    }
    best
}
