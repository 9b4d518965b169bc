//! The inside test of a mesh, by generalized winding numbers.
//!
//! Sealed parts and open parts have separate winding numbers. An open part has a hole that a
//! character could pass through, so its hollow is a cave, and gravity there pulls toward its walls.
//! A point is inside the mesh if it is in a sealed part, or deep in a well enclosed cave.

use glam::Vec3;

use super::Mesh;
use super::winding::Winding;
use super::winding_cache::{Probe, WindingCache};
use crate::shape::Distance;

/// A point is in a sealed part if the winding number is above this. It is well above the 0.5 that a
/// loose sheet reaches beside itself.
pub(super) const SEALED_WINDING: f32 = 0.75;
/// A point is enclosed if the winding number of all the parts is above this, which is when holes
/// fill under a tenth of its view.
pub(super) const ENCLOSED_WINDING: f32 = 0.9;
/// An enclosed point is inside a cave only this many metres from its walls, which is beyond a jump.
const MIN_CAVE_DEPTH: f32 = 2.5;

pub(super) struct Interior {
    pub(super) sealed: Winding,
    pub(super) open: Winding,
    pub(super) cache: WindingCache,
    /// For each face, whether it was given facing inward.
    pub(super) flipped: Vec<bool>,
}

impl Interior {
    pub(super) fn is_in_sealed_part(&self, point: Vec3) -> bool {
        self.sealed.number_at(point) > SEALED_WINDING
    }

    fn is_enclosed(&self, point: Vec3) -> bool {
        self.sealed.number_at(point) + self.open.number_at(point) > ENCLOSED_WINDING
    }

    /// Returns whether `point` is inside `mesh`. It must be within the mesh's bounds, at the
    /// `unsigned` distance from its surface.
    pub(super) fn contains(&self, mesh: &Mesh, point: Vec3, unsigned: Distance) -> bool {
        let is_deep = unsigned.distance > MIN_CAVE_DEPTH && !self.open.is_empty();
        if self.sealed.is_empty() && !is_deep {
            return false;
        }

        let probe = |position: Vec3| self.probe(mesh, position);
        match self.cache.lookup(mesh, point, unsigned, probe) {
            Some(cached) => cached.is_sealed || (is_deep && cached.is_enclosed),
            None => self.is_in_sealed_part(point) || (is_deep && self.is_enclosed(point)),
        }
    }

    fn probe(&self, mesh: &Mesh, position: Vec3) -> Probe {
        let (_, offset) = mesh.nearest(position);
        let sealed_winding = self.sealed.number_at(position);
        let total_winding = if self.open.is_empty() {
            0.0
        } else {
            sealed_winding + self.open.number_at(position)
        };
        Probe {
            clearance: offset.length(),
            sealed_winding,
            total_winding,
        }
    }
}
