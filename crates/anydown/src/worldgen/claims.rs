//! The space that is spoken for. Everything claims a capsule round itself before it is built.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::shape::triangle::along_segment;
use crate::space::Aabb;

/// Metres across a cell of the grid through which claims are found.
const CELL: f32 = 96.0;

/// Every point within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub(super) a: Vec3,
    pub(super) b: Vec3,
    pub(super) radius: f32,
}

impl Claim {
    pub(super) fn new(a: Vec3, b: Vec3, radius: f32) -> Self {
        Self { a, b, radius }
    }

    pub(super) fn ball(center: Vec3, radius: f32) -> Self {
        Self::new(center, center, radius)
    }

    pub(super) fn wider(self, by: f32) -> Self {
        Self {
            radius: self.radius + by,
            ..self
        }
    }

    pub(super) fn touches(&self, other: &Self) -> bool {
        let (axis, on_other) = (self.b - self.a, |p: Vec3| {
            other.a.lerp(other.b, along_segment(p, other.a, other.b))
        });
        // Seen along its own axis, this segment is a point, and the other's nearest point is plain to see.
        let flat = |p: Vec3| (p - self.a).reject_from_normalized(axis.normalize_or(Vec3::Y));
        let guess = match axis == Vec3::ZERO {
            true => other.a,
            false => other.a.lerp(
                other.b,
                along_segment(Vec3::ZERO, flat(other.a), flat(other.b)),
            ),
        };
        let nearest = self.a + axis * along_segment(guess, self.a, self.b);
        nearest.distance(on_other(nearest)) < self.radius + other.radius
    }

    fn cells(&self) -> impl Iterator<Item = IVec3> {
        let bounds = Aabb::around([self.a, self.b]).grown(self.radius);
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner / CELL).floor().as_ivec3());
        (low.x..=high.x).flat_map(move |x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        })
    }
}

#[derive(Default)]
pub(super) struct Claims(HashMap<IVec3, Vec<Claim>>);

impl Claims {
    pub(super) fn is_free(&self, claim: &Claim) -> bool {
        claim
            .cells()
            .filter_map(|cell| self.0.get(&cell))
            .flatten()
            .all(|other| !claim.touches(other))
    }

    pub(super) fn add(&mut self, claim: Claim) {
        claim
            .cells()
            .for_each(|cell| self.0.entry(cell).or_default().push(claim));
    }

    /// Adds `claim` if it is free.
    pub(super) fn take(&mut self, claim: Claim) -> bool {
        self.is_free(&claim).then(|| self.add(claim)).is_some()
    }
}
