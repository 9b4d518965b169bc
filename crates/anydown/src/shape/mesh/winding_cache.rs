//! A lattice of cached inside tests, so that few queries need a winding number of their own.
//!
//! 1. Choose a lattice point near the query. Close to the surface, choose one farther from it.
//! 2. On its first use, compute the point's clearance and winding numbers. They always come out the
//!    same, so threads may race to store them.
//! 3. Confirm that no face lies between the two: their empty spheres overlap, or the gap between the
//!    spheres is clear.
//! 4. Their winding numbers then differ only because of the boundaries of holes, and by a known
//!    bound. If the cached numbers are farther than that from their thresholds, reuse the result.

use std::f32::consts::PI;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{UVec3, Vec3};

use super::Mesh;
use super::interior::{ENCLOSED_WINDING, SEALED_WINDING};
use crate::shape::Distance;
use crate::shape::triangle::along_segment;
use crate::space::Aabb;

/// The number of cells for each face, if the mesh's bounds are a cube.
const CELLS_PER_FACE: f32 = 8.0;
/// The most cells along the longest side of the mesh.
const MAX_CELLS_PER_SIDE: f32 = 64.0;
/// The most lattice points along an axis, including the border.
const MAX_POINTS_PER_SIDE: u32 = 72;
/// How far the lattice extends past the mesh, in cells.
const BORDER_CELLS: f32 = 2.0;
/// How far a query that is close to the surface looks away from it for a lattice point, in cells.
const STEP_AWAY_CELLS: f32 = 1.2;
/// Half the diagonal of a cell, rounded up. No position is farther from a lattice point, in cells.
const HALF_DIAGONAL_CELLS: f32 = 0.87;
/// A bound on the error of an approximated winding number.
const WINDING_ERROR: f32 = 0.06;
/// With more boundary edges than this, a lattice point costs more than it saves, so none is cached.
const MAX_BOUNDARY_EDGES: usize = 4000;
/// Empty spheres are scaled by this, so that rounding never lets one cross a face.
const SPHERE_SHRINK: f32 = 0.999;

// An entry is the bits of an `f32` clearance, with these flags in place of the lowest four.
const IS_CERTAIN: u32 = 1;
const IS_SEALED: u32 = 2;
const IS_ENCLOSED: u32 = 4;
const IS_COMPUTED: u32 = 8;
const FLAGS: u32 = IS_CERTAIN | IS_SEALED | IS_ENCLOSED | IS_COMPUTED;

/// The cached result of an inside test.
#[derive(Clone, Copy)]
pub(super) struct Containment {
    /// Whether the point is in a sealed part.
    pub(super) is_sealed: bool,
    /// Whether the sealed and open parts together enclose the point.
    pub(super) is_enclosed: bool,
}

/// The measurements of a lattice point.
pub(super) struct Probe {
    /// The distance to the surface, in metres.
    pub(super) clearance: f32,
    /// The winding number of the sealed parts.
    pub(super) sealed_winding: f32,
    /// The winding number of all the parts, or zero if none of them is open.
    pub(super) total_winding: f32,
}

pub(super) struct WindingCache {
    origin: Vec3,
    /// The side of a cell, in metres.
    cell_size: f32,
    /// The number of lattice points along each axis.
    counts: UVec3,
    /// One entry for each lattice point, or none if the cache is disabled.
    entries: Vec<AtomicU32>,
    boundary: Vec<[Vec3; 2]>,
}

impl WindingCache {
    /// Creates an empty cache. `boundary` holds each edge that lacks a single, consistently wound neighbour.
    pub(super) fn new(bounds: Aabb, face_count: usize, boundary: Vec<[Vec3; 2]>) -> Self {
        let cells_per_side =
            libm::cbrtf(face_count as f32 * CELLS_PER_FACE).min(MAX_CELLS_PER_SIDE);
        let cell_size = bounds.size().max_element() / cells_per_side;
        // One more point rounds the count up, and another closes the last cell.
        let counts = (bounds.size() / cell_size + BORDER_CELLS * 2.0 + 2.0)
            .as_uvec3()
            .min(UVec3::splat(MAX_POINTS_PER_SIDE));
        let entry_count = if boundary.len() <= MAX_BOUNDARY_EDGES {
            counts.element_product()
        } else {
            0
        };
        Self {
            origin: bounds.min - cell_size * BORDER_CELLS,
            cell_size,
            counts,
            entries: (0..entry_count).map(|_| AtomicU32::new(0)).collect(),
            boundary,
        }
    }

    /// Returns the containment of `point`, or `None` if the cache cannot be certain of it.
    ///
    /// `point` must be within the bounds of `mesh`, at the `unsigned` distance from its surface.
    pub(super) fn lookup(
        &self,
        mesh: &Mesh,
        point: Vec3,
        unsigned: Distance,
        probe: impl Fn(Vec3) -> Probe,
    ) -> Option<Containment> {
        let step_away = if unsigned.distance < self.cell_size {
            unsigned.normal * STEP_AWAY_CELLS
        } else {
            Vec3::ZERO
        };
        let coordinates = ((point - self.origin) / self.cell_size + step_away + 0.5)
            .as_uvec3()
            .min(self.counts - 1);
        let index = coordinates.x + self.counts.x * (coordinates.y + self.counts.y * coordinates.z);
        let slot = self.entries.get(index as usize)?;
        let lattice_point = self.origin + coordinates.as_vec3() * self.cell_size;

        let mut entry = slot.load(Ordering::Relaxed);
        if entry & IS_COMPUTED == 0 {
            entry = self.encode(lattice_point, &probe(lattice_point));
            slot.store(entry, Ordering::Relaxed);
        }
        if entry & IS_CERTAIN == 0 {
            return None;
        }

        let separation = point.distance(lattice_point);
        let query_radius = unsigned.distance * SPHERE_SHRINK;
        let lattice_radius = f32::from_bits(entry) * SPHERE_SHRINK;
        let is_connected = separation < query_radius + lattice_radius
            || mesh.is_segment_clear(
                point.lerp(lattice_point, query_radius / separation),
                lattice_point.lerp(point, lattice_radius / separation),
            );
        is_connected.then_some(Containment {
            is_sealed: entry & IS_SEALED != 0,
            is_enclosed: entry & IS_ENCLOSED != 0,
        })
    }

    fn encode(&self, lattice_point: Vec3, probe: &Probe) -> u32 {
        let uncertainty = self.max_winding_change(lattice_point) + WINDING_ERROR;
        let mut entry = probe.clearance.to_bits() & !FLAGS | IS_COMPUTED;
        if (probe.sealed_winding - SEALED_WINDING).abs() > uncertainty
            && (probe.total_winding - ENCLOSED_WINDING).abs() > uncertainty
        {
            entry |= IS_CERTAIN;
        }
        if probe.sealed_winding > SEALED_WINDING {
            entry |= IS_SEALED;
        }
        if probe.total_winding > ENCLOSED_WINDING {
            entry |= IS_ENCLOSED;
        }
        entry
    }

    /// Returns the most that a winding number can change along a clear segment from `lattice_point`
    /// to a query that uses it.
    fn max_winding_change(&self, lattice_point: Vec3) -> f32 {
        let max_separation = self.cell_size * (STEP_AWAY_CELLS + HALF_DIAGONAL_CELLS);
        let max_gradient = |&[start, end]: &[Vec3; 2]| {
            let closest = start.lerp(end, along_segment(lattice_point, start, end));
            let gap = (lattice_point.distance(closest) - max_separation).max(0.0);
            start.distance(end) / (4.0 * PI * gap * gap)
        };
        self.boundary.iter().map(max_gradient).sum::<f32>() * max_separation
    }
}
