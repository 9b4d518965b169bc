//! Acceleration on foot, toward the wish velocity.
//!
//! A character that pushed into a wall on every tick would be pushed back on every tick, and would
//! jitter by the error of that. So a slow one takes nearby walls into account before it moves:
//!
//! 1. If the walls that it leans on block its wish, it brakes, as if it had let go.
//! 2. Otherwise it accelerates, and its velocity is clipped so that it at most reaches each wall.
//!    These are speculative contacts.

use arrayvec::ArrayVec;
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
/// A character is slow if it is slower than this in m/s, plus what one tick of acceleration adds.
const MAX_SLOW_SPEED: f32 = 1.0;
/// The most walls that limit a velocity.
const MAX_WALLS: usize = 4;

/// A wall, as a limit on horizontal motion along the floor.
struct NearWall {
    /// The horizontal unit vector in which the gap opens fastest.
    outward: Vec3,
    /// The horizontal distance to the wall, in metres. It is zero for one that is leant on.
    distance: f32,
    /// The speed at which the wall moves away, in m/s. It is never negative.
    retreat_speed: f32,
}

impl Tick<'_> {
    /// Accelerates a horizontal velocity toward the wish velocity for one tick on foot, or brakes
    /// it if there is no movement input. `body` is the capsule as it stands on the ground.
    pub(in crate::motion) fn accelerate_on_foot(&self, body: &Body<'_>, velocity: Vec3) -> Vec3 {
        if let Some(forced_velocity) = self.effects.forced_velocity {
            return forced_velocity;
        }
        let braked = velocity.move_towards(Vec3::ZERO, self.settings.braking * self.dt);
        let wish_velocity = self.wish_velocity();
        if wish_velocity == Vec3::ZERO {
            return braked;
        }
        let max_change = self.settings.acceleration * self.dt;
        let accelerated = velocity.move_towards(wish_velocity, max_change);
        let is_slow = velocity.length() < MAX_SLOW_SPEED * body.scale + max_change;
        // A surface run turns onto the wall that is pushed, and pushing frees a tilted body's head.
        let must_push =
            self.character.powers.active() == Some(Power::SurfaceRun) || self.is_tilted();
        if body.contacts.len() < 2 || !is_slow || must_push {
            return accelerated;
        }

        let walls = self.find_near_walls(body, accelerated.length() * self.dt);
        let leant_on = walls.iter().filter(|wall| wall.distance == 0.0);
        let slide_speed = clip(wish_velocity, leant_on, self.dt).length();
        if slide_speed < wish_velocity.length() * MIN_SLIDE_FRACTION {
            return braked;
        }
        clip(accelerated, walls.iter(), self.dt)
    }

    /// Returns the nearest walls within `reach` metres that would only stop `body`.
    fn find_near_walls(&self, body: &Body<'_>, reach: f32) -> ArrayVec<NearWall, MAX_WALLS> {
        let Some(footing) = self.probe.footing else {
            return ArrayVec::new();
        };
        let mut body = body.clone();
        if reach > body.reach {
            body.update_contacts_within(reach);
        }
        let up = self.gravity_up();
        // On an edge the footing has the tread's normal, but the sphere rolls by the contact's.
        let floor = body.touching().find(|hit| self.probe.is_floor(&body, hit));
        let floor_normal = floor.map_or(footing.ground.normal, |hit| hit.normal);
        let max_lean_gap = body.slop() * MAX_LEAN_GAP_SLOPS;

        let walls = body.contacts.iter().filter_map(|hit| {
            let gradient = hit.normal - floor_normal * (hit.normal.dot(up) / floor_normal.dot(up));
            let (outward, opening_rate) = gradient.normalize_and_length();
            let only_stops = opening_rate > MIN_WALL_SINE
                && !hit.loose
                && hit.material.bounce == 0.0
                && self.probe.is_wall(&body, hit)
                && !self.is_attracting_wall(&body, hit);
            let gap = if hit.distance > max_lean_gap {
                hit.distance
            } else {
                0.0
            };
            let retreat_speed = (footing.velocity - hit.velocity).dot(hit.normal).max(0.0);
            only_stops.then(|| NearWall {
                outward,
                distance: gap / opening_rate,
                retreat_speed: retreat_speed / opening_rate,
            })
        });
        walls.take(MAX_WALLS).collect()
    }
}

/// Returns the velocity nearest to `velocity` that passes none of `walls` in `dt` seconds.
fn clip<'a>(velocity: Vec3, walls: impl DoubleEndedIterator<Item = &'a NearWall>, dt: f32) -> Vec3 {
    let slack = velocity.length() * SLIDE_SLACK;
    let mut limits = HalfSpaces::default();
    for wall in walls.rev() {
        let max_approach_speed = wall.distance / dt + wall.retreat_speed + slack;
        limits.add(
            wall.outward,
            -wall.outward.dot(velocity) - max_approach_speed,
        );
    }
    let change = limits.shortest_move();
    change.map_or(Vec3::ZERO, |change| velocity + change)
}
