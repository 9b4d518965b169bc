//! Finds the first impact of a flight, with few collision queries.
//!
//! A few ticks are flown freely, and one capsule is put round them. They are flown again among the
//! surfaces only if something is in that capsule, or may come into it.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::projectile::substeps;
use super::{Impact, Projectile};
use crate::collision::{Capsule, Sweep};
use crate::motion::Surroundings;

/// The number of ticks that one capsule covers.
const TICKS_PER_CAPSULE: usize = 6;

impl Projectile {
    /// Returns the first impact that stepping the projectile through `ticks` ticks would give.
    pub(super) fn first_impact(
        mut self,
        surroundings: &Surroundings<'_>,
        ticks: u32,
    ) -> Option<Impact> {
        for first in (0..ticks).step_by(TICKS_PER_CAPSULE) {
            let end = ticks.min(first + TICKS_PER_CAPSULE as u32);
            // A flight is likely to end on a surface.
            if end < ticks
                && let Some(after) = self.after_clear_ticks(surroundings, first..end)
            {
                self = after;
                continue;
            }
            let impact = (first..end).find_map(|index| self.step(&surroundings.ticks_later(index)));
            if impact.is_some() {
                return impact;
            }
        }
        None
    }

    /// Returns the projectile after these ticks, if it is certain to meet nothing in them.
    fn after_clear_ticks(
        mut self,
        surroundings: &Surroundings<'_>,
        ticks: std::ops::Range<u32>,
    ) -> Option<Self> {
        if substeps(surroundings).count() > 1 {
            return None;
        }
        let start = self.position;
        let [start_time, end_time] =
            [ticks.start, ticks.end].map(|index| surroundings.ticks_later(index).time);
        let points = ArrayVec::<Vec3, TICKS_PER_CAPSULE>::from_iter(ticks.map(|index| {
            self.fly_freely(&surroundings.ticks_later(index));
            self.position
        }));
        let chord = self.position - start;
        let mut bulge = 0.0_f32;
        for (number, point) in (1_u8..).zip(&points) {
            let fraction = f32::from(number) / points.len() as f32;
            bulge = bulge.max(point.distance(start + chord * fraction));
        }

        let mut capsule = Capsule {
            a: start,
            b: start,
            radius: self.collision_radius() * 2.0 + bulge,
        };
        let sweep = Sweep::new(capsule, chord, start_time..end_time);
        let collision = surroundings.collision;
        let mut is_clear = true;
        capsule.b = self.position;
        collision.contacts(&capsule, 0.0, start_time, &mut |_| is_clear = false);
        (is_clear && collision.mover_speed(&sweep) == 0.0).then_some(self)
    }
}
