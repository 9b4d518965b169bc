//! Parallax correction for third-person aiming.
//!
//! A shot starts at the player's eyes and not at the camera, so it must be aimed at what the camera sees:
//!
//! 1. Raycast along the camera's axis, starting level with the player, against the level and the enemies.
//! 2. Aim from the player's eyes at the nearest hit.

use anydown::collision::Ray;
use anydown::glam::Vec3;
use anydown::motion::Character;
use hullfall_sim::heist::{Segment, eye_position};
use hullfall_sim::tuning::enemy_stats;

use crate::session::Session;

/// The length of the raycast, in metres.
const MAX_DISTANCE: f32 = 1000.0;
/// The distance past the hit that is aimed at, in metres, so that a hit at the eyes still gives a direction.
const OVERSHOOT: f32 = 0.01;
/// The cosine of the largest correction. A hit right beside the player would otherwise turn the aim sideways.
const MIN_CORRECTION_COSINE: f32 = 0.5;

pub(crate) struct Aim {
    /// The direction from the player's eyes to what is under the crosshair.
    pub(crate) direction: Vec3,
    /// Whether an enemy is under the crosshair.
    pub(crate) is_on_enemy: bool,
}

impl Default for Aim {
    fn default() -> Self {
        Self {
            direction: Vec3::NEG_Z,
            is_on_enemy: false,
        }
    }
}

impl Aim {
    /// Returns the aim of a character who is seen side-on, where there is no crosshair.
    pub(super) fn straight_ahead(character: &Character) -> Self {
        Self {
            direction: character.facing,
            is_on_enemy: false,
        }
    }

    /// Finds the aim of `character` for a camera at `camera_position` that looks along `forward`.
    pub(super) fn through_crosshair(
        camera_position: Vec3,
        forward: Vec3,
        character: &Character,
        session: &Session,
    ) -> Self {
        let eyes = eye_position(character);
        let origin = camera_position + forward * (eyes - camera_position).dot(forward);
        let ray = Ray::new(origin, forward, MAX_DISTANCE);
        let hit = session.with_collision(|collision| collision.cast(&ray, session.time()));
        let segment = Segment::new(
            ray.origin,
            ray.at(hit.map_or(ray.length, |hit| hit.distance)),
        );
        let enemy_fraction = session
            .enemies
            .living()
            .filter_map(|enemy| {
                segment.hit_capsule(enemy.capsule_axis(), enemy_stats(enemy.kind).hit_radius)
            })
            .min_by(f32::total_cmp);
        let target = segment
            .start
            .lerp(segment.end, enemy_fraction.unwrap_or(1.0));
        let direction = (target - eyes + forward * OVERSHOOT)
            .try_normalize()
            .filter(|direction| direction.dot(forward) > MIN_CORRECTION_COSINE)
            .unwrap_or(forward);
        Self {
            direction,
            is_on_enemy: enemy_fraction.is_some(),
        }
    }
}
