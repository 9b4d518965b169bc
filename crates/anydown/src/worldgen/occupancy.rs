//! Keeps generated objects from overlapping.
//!
//! Each object reserves a bounding capsule before it is added to the scene. The capsules are stored
//! in a spatial hash grid.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::shape::triangle::along_segment;
use crate::space::Aabb;

/// The width of a grid cell, in metres.
const CELL_SIZE: f32 = 96.0;

/// Every point within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capsule {
    pub(super) a: Vec3,
    pub(super) b: Vec3,
    pub(super) radius: f32,
}

impl Capsule {
    pub(super) fn new(a: Vec3, b: Vec3, radius: f32) -> Self {
        Self { a, b, radius }
    }

    pub(super) fn sphere(center: Vec3, radius: f32) -> Self {
        Self::new(center, center, radius)
    }

    pub(super) fn inflated(self, margin: f32) -> Self {
        Self::new(self.a, self.b, self.radius + margin)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let axis = self.b - self.a;
        // Projected along its own axis, this segment is a point. That reduces the search for the
        // closest points of two segments to that of a point and a segment.
        let project =
            |point: Vec3| (point - self.a).reject_from_normalized(axis.normalize_or(Vec3::Y));
        let estimate = if axis == Vec3::ZERO {
            other.a
        } else {
            let t = along_segment(Vec3::ZERO, project(other.a), project(other.b));
            other.a.lerp(other.b, t)
        };
        let on_self = self.a + axis * along_segment(estimate, self.a, self.b);
        let t = along_segment(on_self, other.a, other.b);
        let on_other = other.a.lerp(other.b, t);
        on_self.distance(on_other) < self.radius + other.radius
    }

    /// Returns the grid cells that the capsule's bounding box touches.
    fn cells(&self) -> impl Iterator<Item = IVec3> {
        let bounds = Aabb::around([self.a, self.b]).grown(self.radius);
        let min = (bounds.min / CELL_SIZE).floor().as_ivec3();
        let max = (bounds.max / CELL_SIZE).floor().as_ivec3();
        (min.x..=max.x).flat_map(move |x| {
            (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z)))
        })
    }
}

/// The space that has been reserved so far.
#[derive(Default)]
pub(super) struct Occupancy {
    grid: HashMap<IVec3, Vec<Capsule>>,
}

impl Occupancy {
    pub(super) fn is_free(&self, capsule: &Capsule) -> bool {
        capsule
            .cells()
            .filter_map(|cell| self.grid.get(&cell))
            .flatten()
            .all(|other| !capsule.overlaps(other))
    }

    /// Reserves `capsule`, whether or not it is free.
    pub(super) fn reserve(&mut self, capsule: Capsule) {
        for cell in capsule.cells() {
            self.grid.entry(cell).or_default().push(capsule);
        }
    }

    /// Reserves `capsule` if it is free, and returns whether it was.
    pub(super) fn try_reserve(&mut self, capsule: Capsule) -> bool {
        let is_free = self.is_free(&capsule);
        if is_free {
            self.reserve(capsule);
        }
        is_free
    }
}
