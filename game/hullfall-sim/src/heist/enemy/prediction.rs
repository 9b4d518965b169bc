//! Trajectory prediction: what enemies work out from a player's velocity and gravity.
//!
//! - The **landing** is found by following the fall in straight segments, with a raycast along each.
//! - A **future position** assumes constant acceleration up to the terminal speed, and stops at the landing.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::Character;
use serde::Serialize;

use crate::geometry::{STANDING_CENTER_HEIGHT, body_center};
use crate::heist::{Heist, Site};
use crate::tuning;

/// Ticks from one prediction of a falling player's landing to the next.
const LANDING_INTERVAL: u64 = 20;
/// Ticks between the predictions for consecutive seats, which spreads the raycasts over time.
const LANDING_STAGGER: u64 = 3;
/// The number of segments in which a fall is followed.
const SEGMENT_COUNT: u32 = 16;
/// Seconds of falling in each segment.
const SEGMENT_TIME: f32 = 0.4;

/// A player's motion, as enemies predict it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Trajectory {
    /// The centre of the player's body.
    pub(super) position: Vec3,
    velocity: Vec3,
    /// The player's gravity in the air, and zero on the ground.
    acceleration: Vec3,
    /// The unit vector against the player's gravity.
    pub(super) up: Vec3,
    pub(super) is_grounded: bool,
    /// Where the player stands or will land, with the ground's normal as its up.
    pub(super) landing: Option<Site>,
}

/// Returns `velocity` after `seconds` of `gravity`, which cannot take it past the terminal speed.
fn accelerate(velocity: Vec3, gravity: Vec3, seconds: f32) -> Vec3 {
    let (down, strength) = gravity.normalize_and_length();
    let max_gain = (tuning::player().max_fall_speed - velocity.dot(down)).max(0.0);
    velocity + down * (strength * seconds).min(max_gain)
}

/// Returns where a falling character will hit the level, if that is soon enough to predict.
fn predict_landing(character: &Character, level: &Level, time: f64) -> Option<Site> {
    let mut position = body_center(character);
    let mut velocity = character.velocity;
    for _ in 0..SEGMENT_COUNT {
        let gravity = match character.powers.active() {
            Some(_) => character.gravity,
            None => level.field.gravity(position, time),
        };
        let next_velocity = accelerate(velocity, gravity, SEGMENT_TIME);
        let displacement = velocity.midpoint(next_velocity) * SEGMENT_TIME;
        let ray = Ray::new(position, displacement, displacement.length());
        if let Some(hit) = level.world.cast(&ray, time) {
            return Some(Site::new(hit.point, hit.normal));
        }
        position += displacement;
        velocity = next_velocity;
    }
    None
}

impl Trajectory {
    /// Copies the character's motion. In the air, the last predicted landing is kept.
    fn observe(&mut self, character: &Character) {
        self.position = body_center(character);
        self.velocity = character.velocity;
        self.up = (-character.gravity).normalize_or(character.up);
        self.is_grounded = character.ground.is_some();
        if let Some(ground) = character.ground {
            self.acceleration = Vec3::ZERO;
            self.landing = Some(Site::new(character.position, ground.normal));
        } else {
            self.acceleration = character.gravity;
        }
    }

    /// Returns where the player's centre will be after `seconds`, if they change nothing.
    pub(super) fn position_after(&self, seconds: f32) -> Vec3 {
        let final_velocity = accelerate(self.velocity, self.acceleration, seconds);
        let displacement = self.velocity.midpoint(final_velocity) * seconds;
        if !self.is_grounded
            && let Some(landing) = self.landing
        {
            let landed_center = landing.above(STANDING_CENTER_HEIGHT);
            if landed_center.distance(self.position) < displacement.length() {
                return landed_center;
            }
        }
        self.position + displacement
    }
}

impl Heist {
    /// Updates the trajectory of each active player.
    pub(super) fn predict_trajectories(&mut self, level: &Level) {
        let time = self.time();
        for (player, member) in self.crew.iter_mut() {
            if !member.is_active() {
                continue;
            }
            let was_grounded = member.trajectory.is_grounded;
            member.trajectory.observe(&member.character);
            let has_just_shifted = member.last_shift_tick == Some(self.tick);
            let stagger = player.index() as u64 * LANDING_STAGGER;
            let is_due = (self.tick + stagger).is_multiple_of(LANDING_INTERVAL);
            if !member.trajectory.is_grounded && (was_grounded || has_just_shifted || is_due) {
                member.trajectory.landing = predict_landing(&member.character, level, time);
            }
        }
    }
}
