//! Remembers which side of a mesh the points of a lattice are on, so that few queries need a winding number.
//!
//! If the empty ball round a query meets the empty ball round a lattice point, or the gap between the
//! balls is clear, no face lies between the two. Their winding numbers then differ only through the rims of holes, and by a known bound.
//! A point is worked out when it is first wanted, and always comes out the same.

use std::f32::consts::PI;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{UVec3, Vec3};

use super::{CAVE_INSIDE, SURELY_INSIDE};
use crate::shape::triangle::along_segment;
use crate::space::Aabb;

/// Cells that the lattice reaches past the mesh, and that a query looks away from the surface for a point.
const BORDER: f32 = 2.0;
const STEP: f32 = 1.2;
/// What a winding number may be out by.
const ROUGHNESS: f32 = 0.06;
/// With more sides than this at the rims of holes, a point takes longer to work out than it saves.
const LONGEST_RIM: usize = 4000;
/// The low bits of a stored clearance.
const IS_SURE: u32 = 1;
const IS_SEALED: u32 = 2;
const IS_ENCLOSED: u32 = 4;
const IS_KNOWN: u32 = 8;

/// Where a point is.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// In a part that nobody could have walked into.
    pub(super) is_sealed: bool,
    /// Far enough in, counting open parts too.
    pub(super) is_enclosed: bool,
}

/// What is true of a point: metres to the surface, and the winding numbers of the sealed parts and of all.
pub(super) type Survey = (f32, f32, f32);

pub(super) struct Sides {
    origin: Vec3,
    cell: f32,
    counts: UVec3,
    points: Vec<AtomicU32>,
    rim: Vec<[Vec3; 2]>,
}

impl Sides {
    /// `rim` holds each side of a face that has no one face beyond it.
    pub(super) fn new(bounds: Aabb, faces: usize, rim: Vec<[Vec3; 2]>) -> Self {
        let cell = bounds.size().max_element() / libm::cbrtf(faces as f32 * 8.0).min(64.0);
        let counts = (bounds.size() / cell + BORDER * 2.0 + 2.0)
            .as_uvec3()
            .min(UVec3::splat(72));
        let points = (0..counts.element_product())
            .filter(|_| rim.len() <= LONGEST_RIM)
            .map(|_| AtomicU32::new(0))
            .collect();
        Self {
            origin: bounds.min - cell * BORDER,
            cell,
            counts,
            points,
            rim,
        }
    }

    /// The most that a winding number can change on a free way from `point` to a query that uses it.
    fn drift(&self, point: Vec3) -> f32 {
        let way = self.cell * (STEP + 0.87);
        let slope = |&[from, to]: &[Vec3; 2]| {
            let gap =
                (point.distance(from.lerp(to, along_segment(point, from, to))) - way).max(0.0);
            from.distance(to) / (4.0 * PI * gap * gap)
        };
        self.rim.iter().map(slope).sum::<f32>() * way
    }

    /// The side of `p`, which is within the mesh's bounds and `distance` along `away` from its surface; none if that is not sure.
    pub(super) fn of(
        &self,
        p: Vec3,
        distance: f32,
        away: Vec3,
        survey: impl Fn(Vec3) -> Survey,
        is_clear: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<Side> {
        let step = if distance < self.cell {
            away * STEP
        } else {
            Vec3::ZERO
        };
        let place = ((p - self.origin) / self.cell + step + 0.5)
            .as_uvec3()
            .min(self.counts - 1);
        let slot = self
            .points
            .get((place.x + self.counts.x * (place.y + self.counts.y * place.z)) as usize)?;
        let (point, mut bits) = (
            self.origin + place.as_vec3() * self.cell,
            slot.load(Ordering::Relaxed),
        );
        if bits == 0 {
            let ((clearance, sealed, all), doubt) = (survey(point), self.drift(point) + ROUGHNESS);
            let is_sure =
                (sealed - SURELY_INSIDE).abs() > doubt && (all - CAVE_INSIDE).abs() > doubt;
            let flags = [
                (is_sure, IS_SURE),
                (sealed > SURELY_INSIDE, IS_SEALED),
                (all > CAVE_INSIDE, IS_ENCLOSED),
            ];
            bits = flags.into_iter().fold(
                clearance.to_bits() & !15 | IS_KNOWN,
                |bits, (is_set, bit)| bits | (bit * u32::from(is_set)),
            );
            slot.store(bits, Ordering::Relaxed);
        }
        let (span, radii) = (
            p.distance(point),
            [distance, f32::from_bits(bits)].map(|radius| radius * 0.999),
        );
        let is_joined = || {
            span < radii[0] + radii[1]
                || is_clear(
                    p.lerp(point, radii[0] / span),
                    point.lerp(p, radii[1] / span),
                )
        };
        (bits & IS_SURE != 0 && is_joined()).then_some(Side {
            is_sealed: bits & IS_SEALED != 0,
            is_enclosed: bits & IS_ENCLOSED != 0,
        })
    }
}
