//! The region outside which nothing carries, where a query for the carry can end at once.

use glam::Vec3;

use super::Area;
use super::prepared::{PreparedSource, swept_bounds};
use crate::space::Aabb;

/// A box round every point that a moving source or area may ever reach. It only grows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CarryRegion(Option<Aabb>);

impl CarryRegion {
    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.0
            .is_some_and(|bounds| bounds.distance_squared(point) == 0.0)
    }

    /// Adds the reach of a source, unless its origin stays where it is. Its spin carries nothing.
    pub(super) fn add_source(&mut self, prepared: &PreparedSource) {
        let origin_bounds = prepared.source.placement.sweep(&Aabb::around([Vec3::ZERO]));
        if origin_bounds.size() != Vec3::ZERO {
            self.add(prepared.influence.bounds.grown(prepared.influence.reach));
        }
    }

    /// Adds an area, unless it has never moved.
    pub(super) fn add_area(&mut self, area: &Area) {
        if area.placement.has_moved() {
            self.add(swept_bounds(&area.placement, &area.shape.bounds()));
        }
    }

    fn add(&mut self, bounds: Aabb) {
        self.0 = Some(self.0.map_or(bounds, |old| old.join(&bounds)));
    }
}
