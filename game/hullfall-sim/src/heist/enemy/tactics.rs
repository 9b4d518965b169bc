//! Tactical positioning: the destination that an enemy chooses in each state.
//!
//! A patrol wanders near its post, and a search wanders near the noise. A hunter takes a position
//! that depends on its kind, and on the gravity and the predicted landing of its target.

use std::ops::Range;

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use rand::RngExt;

use super::{AiState, Enemy, EnemyKind, Trajectory};
use crate::heist::{Heist, Site, random};
use crate::tuning::{enemy_stats, ticks};

/// Metres from its post within which an enemy patrols.
const PATROL_RADIUS: f32 = 14.0;
/// The factor on that radius for a drone.
const DRONE_PATROL_SCALE: f32 = 2.0;
/// Seconds from one destination of a patrol to the next.
const PATROL_INTERVAL: f32 = 7.0;
/// The range of the random factor on that interval.
const PATROL_INTERVAL_JITTER: Range<f32> = 0.6..1.6;
/// Metres from a noise within which an enemy searches.
const SEARCH_RADIUS: f32 = 10.0;
/// Seconds for which a searching enemy keeps a destination.
const SEARCH_INTERVAL: f32 = 4.0;
/// Seconds for which a hunting enemy keeps a destination.
const HUNT_INTERVAL: f32 = 1.5;
/// Metres from its post beyond which a marked enemy does not go.
const LEASH_RADIUS: f32 = 40.0;

/// Seconds ahead at which an enemy tries to intercept a player in the air.
const INTERCEPT_TIME: f32 = 1.5;
/// The weight of the random part in the direction from a target to the drone above them.
const HOVER_JITTER: f32 = 0.5;
/// A heavy holds its ground within this multiple of its preferred distance.
const HEAVY_HOLD_SCALE: f32 = 3.0;
/// The weight of an enemy's own side in the direction from which it flanks. The sideways weight is 1.
const FLANK_NEAR_SIDE_WEIGHT: f32 = 0.5;
/// The weight of the random part in that direction.
const FLANK_JITTER: f32 = 0.3;
/// The factor on an enemy's preferred distance when it flanks a player on the ground.
const FLANK_DISTANCE_SCALE: f32 = 0.9;
/// The factor on an enemy's preferred distance when it waits beside a player's landing.
const AMBUSH_DISTANCE_SCALE: f32 = 0.4;

/// Metres that a destination keeps from a wall.
const WALL_CLEARANCE: f32 = 1.2;
/// Metres above the ground at which a walker's destination is probed for.
const PROBE_HEIGHT: f32 = 1.2;
/// Metres that the probe for ground reaches down from there.
const PROBE_DEPTH: f32 = 4.0;
/// The fractions of an offset that are tried in turn, until one has ground under it.
const PROBE_FRACTIONS: [f32; 2] = [1.0, 0.4];
/// Metres above the ground at which a walker's destination is put.
const GROUND_OFFSET: f32 = 0.05;

/// Returns `origin + offset`, or the point short of the first wall on the way there.
fn offset_until_blocked(level: &Level, origin: Vec3, offset: Vec3, time: f64) -> Vec3 {
    let ray = Ray::new(origin, offset, offset.length());
    match level.world.cast(&ray, time) {
        Some(hit) => ray.at((hit.distance - WALL_CLEARANCE).max(0.0)),
        None => ray.at(ray.length),
    }
}

/// Returns a point of the surface that `origin` is on, about `offset` along it.
fn offset_along_ground(level: &Level, origin: Site, offset: Vec3, time: f64) -> Vec3 {
    for fraction in PROBE_FRACTIONS {
        let sideways = offset.reject_from(origin.up) * fraction;
        let overhead = offset_until_blocked(level, origin.above(PROBE_HEIGHT), sideways, time);
        let probe = Ray::new(overhead, -origin.up, PROBE_DEPTH);
        if let Some(hit) = level.world.cast(&probe, time) {
            return hit.point + hit.normal * GROUND_OFFSET;
        }
    }
    origin.position
}

impl Heist {
    /// Gives the enemy a new destination, if its last one has expired.
    pub(super) fn choose_destination(&mut self, level: &Level, enemy: &mut Enemy) {
        let tick = self.tick;
        let time = self.time();
        let jitter = random::in_unit_ball(&mut self.rng);
        match enemy.state {
            AiState::Patrol { next_move_tick } if tick >= next_move_tick => {
                let interval = PATROL_INTERVAL * self.rng.random_range(PATROL_INTERVAL_JITTER);
                enemy.state = AiState::Patrol {
                    next_move_tick: tick + ticks(interval),
                };
                let destination = enemy.patrol_position(jitter, level, time);
                enemy.go_to(destination, tick);
            }
            _ if !enemy.steering.has_destination_expired(tick) => {}
            AiState::Search { position, .. } => {
                let has_arrived = position.distance(enemy.character.position) < SEARCH_RADIUS;
                let destination = if has_arrived {
                    offset_until_blocked(level, position, jitter * SEARCH_RADIUS, time)
                } else {
                    position
                };
                enemy.go_to(destination, tick + ticks(SEARCH_INTERVAL));
            }
            AiState::Hunt {
                target,
                last_seen_position,
                ..
            } => {
                let destination = match self.crew.get(target) {
                    Some(member) if enemy.sees_target => {
                        enemy.combat_position(&member.trajectory, jitter, level, time)
                    }
                    _ => last_seen_position,
                };
                enemy.go_to(destination, tick + ticks(HUNT_INTERVAL));
            }
            AiState::Patrol { .. } | AiState::Dead { .. } => {}
        }
    }
}

impl Enemy {
    /// Heads for `destination` until `expiry_tick`, or for the post if that is beyond the enemy's leash.
    fn go_to(&mut self, mut destination: Vec3, expiry_tick: u64) {
        if self.marked_for.is_some() && destination.distance(self.post.position) > LEASH_RADIUS {
            destination = self.post.position;
        }
        self.steering
            .set_destination_until(destination, expiry_tick);
    }

    /// Returns a point near the enemy's post. `jitter` is a random point in the unit ball.
    fn patrol_position(&self, jitter: Vec3, level: &Level, time: f64) -> Vec3 {
        let offset = jitter * PATROL_RADIUS;
        if self.kind == EnemyKind::Drone {
            offset_until_blocked(level, self.post.position, offset * DRONE_PATROL_SCALE, time)
        } else {
            offset_along_ground(level, self.post, offset, time)
        }
    }

    /// Returns the point from which to fight `target`. `jitter` is a random point in the unit ball.
    fn combat_position(&self, target: &Trajectory, jitter: Vec3, level: &Level, time: f64) -> Vec3 {
        let position = self.character.position;
        let distance = enemy_stats(self.kind).preferred_distance;
        let intercept_point = || {
            let displacement = target.position_after(INTERCEPT_TIME) - target.position;
            offset_until_blocked(level, target.position, displacement, time)
        };
        // Both of these are horizontal in the target's own gravity. Half the enemies flank to each side.
        let near_side = (position - target.position)
            .reject_from(target.up)
            .normalize_or(target.up.any_orthonormal_vector());
        let flank_sign = if self.generation.is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        let flank = near_side.cross(target.up) * flank_sign;
        let is_near = position.distance(target.position) < distance * HEAVY_HOLD_SCALE;

        match (self.kind, target.landing) {
            (EnemyKind::Drone, _) => {
                let overhead =
                    (target.up + near_side + jitter * HOVER_JITTER).normalize_or(target.up);
                offset_until_blocked(level, intercept_point(), overhead * distance, time)
            }
            (EnemyKind::Heavy, _) if is_near || !target.is_grounded => position,
            (EnemyKind::Heavy | EnemyKind::Crawler, Some(landing)) => landing.above(GROUND_OFFSET),
            (_, Some(ground)) if target.is_grounded => {
                let direction = flank + near_side * FLANK_NEAR_SIDE_WEIGHT + jitter * FLANK_JITTER;
                offset_along_ground(
                    level,
                    ground,
                    direction * distance * FLANK_DISTANCE_SCALE,
                    time,
                )
            }
            (_, Some(landing)) => offset_along_ground(
                level,
                landing,
                flank * distance * AMBUSH_DISTANCE_SCALE,
                time,
            ),
            (EnemyKind::Trooper, None) => {
                offset_until_blocked(level, intercept_point(), flank * distance, time)
            }
            (_, None) => position,
        }
    }
}
