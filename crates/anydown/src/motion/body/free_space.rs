//! The search for free space, for a capsule that has been placed deep inside a solid.

use glam::Vec3;

use super::Body;
use crate::collision::Ray;

/// The number of distances at which the search looks.
const SEARCH_RINGS: u32 = 28;
/// The ratio of each of those distances to the one before.
const SEARCH_GROWTH: f32 = 1.3;

impl Body<'_> {
    /// Returns the move out of a closed mesh that the capsule is buried in.
    ///
    /// A mesh whose nearest face is underfoot, with a hall's worth of space above it, is being used
    /// as a room, whichever way its faces were wound.
    pub(in crate::motion) fn burial(&self) -> Option<Vec3> {
        let way_out = |point: Vec3| self.collision.depenetration(point, self.time);
        let height = self.segment_length + self.radius * 2.0;
        let is_hall =
            || way_out(self.center + self.up * height).is_some_and(|way| way.length() > height);
        let is_solid = |way: Vec3| {
            let mut probe = self.sphere_at(self.center + way, self.radius);
            probe.update_contacts_within(0.0);
            probe.penetration_depth() > self.radius * 0.5
        };
        way_out(self.center).filter(|&way| (way.dot(self.up) >= 0.0 || !is_hall()) && is_solid(way))
    }

    /// Moves the capsule from deep inside a solid to the nearest free space. `facing` orients the
    /// search. Returns false if it finds none.
    pub(in crate::motion) fn move_to_free_space(&mut self, facing: Vec3) -> bool {
        let start = self.clone();
        if let Some(way) = self.burial() {
            self.translate(way + way.normalize_or_zero() * self.radius);
        }
        // From open air, room that can be seen is sought first, so that no thin wall is crossed.
        let is_in_the_open =
            self.center == start.center && self.foot_probe(0.0).penetration_depth() < self.radius;
        let is_in_sight = |body: &Self| {
            let offset = body.center - start.center;
            let ray = Ray::new(start.center, offset, offset.length());
            body.cast(ray).is_none()
        };
        let fits = |body: &mut Self| body.depenetrate() && body.burial().is_none();
        let fits_in_sight = |body: &mut Self| fits(body) && is_in_sight(body);

        let is_found = (fits(self) && (!is_in_the_open || is_in_sight(self)))
            || (is_in_the_open && self.search(start.center, facing, fits_in_sight))
            || self.search(start.center, facing, fits);
        if !is_found {
            *self = start;
        }
        is_found
    }

    /// Tries places ever farther from `start` until one `fits`.
    fn search(&mut self, start: Vec3, facing: Vec3, fits: impl Fn(&mut Self) -> bool) -> bool {
        let up = self.up;
        let right = facing.cross(up);
        let mut distance = self.max_substep();
        for _ in 0..SEARCH_RINGS {
            // The 26 neighbours of a cell, those above first.
            for cell in (0..27).filter(|&cell| cell != 13) {
                let [high, ahead, aside] =
                    [cell / 9, cell / 3 % 3, cell % 3].map(|i| 1.0 - i as f32);
                let direction = (up * high + facing * ahead + right * aside).normalize_or(up);
                self.center = start + direction * distance;
                self.update_contacts();
                if self.penetration_depth() < self.max_substep() && fits(self) {
                    return true;
                }
            }
            distance *= SEARCH_GROWTH;
        }
        false
    }
}
