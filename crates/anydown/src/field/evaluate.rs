//! Evaluates a gravity query, as a front-to-back blend of areas over the rest of the field.
//!
//! 1. Try each area that contains the point, in order. Combine the tiers of its own sources, and add
//!    their gravity at the area's weight. That uses up the same fraction of the weight that remains.
//! 2. Give the remaining weight to the tiers of the sources that act outside areas.
//! 3. Give whatever those do not exclude to the ambient gravity.

use glam::Vec3;

use super::combine::combine_tiers;
use super::observer::Observer;
use super::{Field, IndexedArea, Query};
use crate::invalid::LARGEST;

/// A point is scaled in to this many metres on its largest axis, since squared distances would
/// overflow much farther out. No direction changes over that distance.
const MAX_COORDINATE: f32 = LARGEST * 1e3;

impl Field {
    pub(super) fn evaluate(&self, mut query: Query<'_>, observer: &mut impl Observer) -> Vec3 {
        if !query.point.is_finite() || !query.time.is_finite() {
            return Vec3::ZERO;
        }
        query.point /= (query.point.abs().max_element() / MAX_COORDINATE).max(1.0);

        let mut gravity = Vec3::ZERO;
        let mut remaining = 1.0;
        for (index, IndexedArea { area, tiers }) in self.areas.iter().enumerate() {
            let Some(weight) = area.weight(&query) else {
                continue;
            };
            let in_area = combine_tiers(self, tiers, &query, observer);
            if in_area.is_none() && area.yields {
                continue;
            }
            let in_area = in_area.unwrap_or_default();

            let share = remaining * weight;
            observer.end_area(Some(index), share);
            gravity += in_area.gravity * share;

            let exclusion = if area.yields { in_area.exclusion } else { 1.0 };
            remaining *= 1.0 - weight * exclusion;
            if remaining <= 0.0 {
                return gravity;
            }
        }

        let global = combine_tiers(self, &self.global_tiers, &query, observer).unwrap_or_default();
        observer.end_area(None, remaining);
        gravity += global.gravity * remaining;

        if global.exclusion < 1.0 {
            let share = remaining * (1.0 - global.exclusion);
            observer.add_ambient(share);
            gravity += self.ambient * share;
        }
        gravity
    }
}
