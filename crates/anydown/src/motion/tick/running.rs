//! Acceleration on foot, toward the wish velocity.
//!
//! A character that walls block brakes, as if it had let go. If it pushed into them on every tick,
//! it would be pushed back on every tick, and would jitter by the rounding of that.

use glam::Vec3;

use super::Tick;
use crate::motion::Power;
use crate::motion::body::Body;
use crate::motion::ground_probe::{MIN_WALL_SINE, SLIDE_SLACK};
use crate::space::planes::HalfSpaces;

/// A character leans on a wall that is within this distance, in units of [`Body::slop`].
const MAX_LEAN_GAP_SLOPS: f32 = 2.0;
/// A wish is blocked if walls leave less than this fraction of it.
const MIN_SLIDE_FRACTION: f32 = 0.01;

impl Tick<'_> {
    /// Accelerates a horizontal velocity toward the wish velocity for one tick on foot, or brakes
    /// it if there is no movement input. `body` is the capsule as it stands on the ground.
    pub(in crate::motion) fn accelerate_on_foot(&self, body: &Body<'_>, velocity: Vec3) -> Vec3 {
        if let Some(forced_velocity) = self.effects.forced_velocity {
            return forced_velocity;
        }
        let wish_velocity = self.wish_velocity();
        if wish_velocity == Vec3::ZERO || self.is_blocked(body, wish_velocity) {
            return velocity.move_towards(Vec3::ZERO, self.settings.braking * self.dt);
        }
        velocity.move_towards(wish_velocity, self.settings.acceleration * self.dt)
    }

    /// Returns whether the walls that `body` leans on leave it no way to slide toward the horizontal
    /// `wish_velocity`.
    fn is_blocked(&self, body: &Body<'_>, wish_velocity: Vec3) -> bool {
        let Some(footing) = self.probe.footing else {
            return false;
        };
        // A surface run turns onto the wall that is pushed, and pushing frees a tilted body's head.
        let is_surface_run = self.character.powers.active() == Some(Power::SurfaceRun);
        if body.touching().count() < 2 || is_surface_run || self.is_tilted() {
            return false;
        }
        let up = self.gravity_up();
        // On an edge the footing has the tread's normal, but the sphere rolls by the contact's.
        let floor = body.touching().find(|hit| self.probe.is_floor(body, hit));
        let floor_normal = floor.map_or(footing.ground.normal, |hit| hit.normal);
        let max_gap = body.slop() * MAX_LEAN_GAP_SLOPS;
        let slack = wish_velocity.length() * SLIDE_SLACK;

        let mut walls = HalfSpaces::default();
        for hit in body.touching().rev() {
            // This is how fast the gap opens, for each horizontal direction along the floor.
            let gradient = hit.normal - floor_normal * (hit.normal.dot(up) / floor_normal.dot(up));
            let (outward, rate) = gradient.normalize_and_length();
            let blocks = hit.distance <= max_gap
                && rate > MIN_WALL_SINE
                && !hit.loose
                && self.probe.is_wall(body, hit)
                && !self.is_attracting_wall(body, hit);
            if blocks {
                let retreat_speed = (footing.velocity - hit.velocity).dot(hit.normal).max(0.0);
                walls.add(
                    outward,
                    -outward.dot(wish_velocity) - retreat_speed / rate - slack,
                );
            }
        }
        let min_speed = wish_velocity.length() * MIN_SLIDE_FRACTION;
        let change = walls.shortest_move();
        change.is_none_or(|change| (wish_velocity + change).length() < min_speed)
    }
}
