//! The camera's position: step smoothing, and collision by shape casts to the eyes and the boom.

use glam::Vec3;

use super::{CameraRig, smoothing_fraction};
use crate::collision::{Groups, Ray};
use crate::motion::{Character, Settings, Surroundings};

/// The time constant with which the boom grows back, in seconds.
const BOOM_SMOOTHING_TIME: f32 = 0.3;
/// The time constant with which the eyes catch up after a step, in seconds.
const STEP_SMOOTHING_TIME: f32 = 0.07;
/// The time constant with which the eyes catch up after the character gets up, in seconds.
const GET_UP_SMOOTHING_TIME: f32 = 0.3;
/// The maximum radius of the camera's shape casts, in body radii. They start inside the capsule.
const MAX_CAST_RADII: f32 = 0.9;
/// The radius of the boom's cast, as a fraction of that of the cast to the eyes. It is a little
/// smaller, so that eyes that stopped at a wall do not start in contact with it.
const BOOM_RADIUS_FRACTION: f32 = 0.98;

impl CameraRig {
    /// Makes the eyes lag behind the sudden moves that the character has made since `previous`.
    pub(super) fn add_lag(
        &mut self,
        previous: &Character,
        character: &Character,
        body: &Settings,
        dt: f32,
    ) {
        let old_center = lower_sphere_center(previous, body);
        let center = lower_sphere_center(character, body);
        if previous.ground.is_some() && character.ground.is_some() {
            // A move that the velocity does not account for is a step up or down.
            let expected_move = (character.velocity + previous.velocity) * (0.5 * dt);
            let step_height = (center - old_center - expected_move).dot(character.gravity_up);
            self.step_lag =
                (self.step_lag + step_height).clamp(-body.step_height, body.step_height);
        }
        self.crouch_lag += character.height(body) - previous.height(body);
        // A character who gets up is moved at once to where there is room to stand.
        if previous.is_knocked_down() && !character.is_knocked_down() {
            self.get_up_lag += old_center - center;
        }
    }

    /// Positions the eyes above the character, or as near to there as walls allow.
    pub(super) fn update_eyes(
        &mut self,
        character: &Character,
        body: &Settings,
        surroundings: &Surroundings<'_>,
        dt: f32,
    ) {
        self.step_lag *= 1.0 - smoothing_fraction(dt, STEP_SMOOTHING_TIME);
        self.crouch_lag *= 1.0 - smoothing_fraction(dt, STEP_SMOOTHING_TIME);
        self.get_up_lag *= 1.0 - smoothing_fraction(dt, GET_UP_SMOOTHING_TIME);

        let center = lower_sphere_center(character, body);
        let eye_height = character.eye_height(body) - self.step_lag - self.crouch_lag;
        let height = (eye_height + self.settings.rise - body.radius).max(0.0);
        let end_of = |ray: Ray| ray.at(free_distance(&ray, character, surroundings));
        // A ragdoll's pelvis lies too near the ground for the shape cast to start from it.
        let lift = if character.is_knocked_down() {
            body.radius.min(height)
        } else {
            0.0
        };
        let origin = center.midpoint(end_of(Ray::new(center, self.up, lift * 2.0)));
        let to_eyes = center + self.up * height + self.get_up_lag - origin;
        self.eyes =
            end_of(Ray::new(origin, to_eyes, to_eyes.length()).radius(self.cast_radius(body)));
    }

    /// Shortens the boom at once, so that the camera is never in a wall, or lengthens it smoothly.
    pub(super) fn update_boom(
        &mut self,
        character: &Character,
        body: &Settings,
        surroundings: &Surroundings<'_>,
        dt: f32,
    ) {
        let ray = Ray::new(self.eyes, -self.aim(), self.settings.distance)
            .radius(self.cast_radius(body) * BOOM_RADIUS_FRACTION);
        let free_length = free_distance(&ray, character, surroundings);
        let growth = (free_length - self.boom_length) * smoothing_fraction(dt, BOOM_SMOOTHING_TIME);
        self.boom_length = free_length.min(self.boom_length + growth);
    }

    fn cast_radius(&self, body: &Settings) -> f32 {
        self.settings.clearance.min(body.radius * MAX_CAST_RADII)
    }
}

fn lower_sphere_center(character: &Character, body: &Settings) -> Vec3 {
    character.position + character.up * body.radius
}

/// Casts `ray`, and returns the distance that it travels before it ends, or hits something
/// that would stop `character` and is not another character.
fn free_distance(ray: &Ray, character: &Character, surroundings: &Surroundings<'_>) -> f32 {
    let ray = ray.ignores(character.ignores.union(Groups::CHARACTERS));
    let hit = surroundings.collision.cast(&ray, surroundings.time);
    hit.map_or(ray.length, |hit| hit.distance)
}
