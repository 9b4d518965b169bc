//! What enemies make of a player's gravity: the line of their fall, and where it ends.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::Character;

use crate::heist::{Heist, middle};
use crate::tuning;

/// Ticks between forecasts of where one player will land.
const READ_EVERY: u64 = 20;
/// Pieces in which a fall is followed, and the seconds of each.
const FORECAST: (u32, f32) = (16, 0.4);

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(in crate::heist) struct Reading {
    /// The middle of the body.
    pub(super) position: Vec3,
    velocity: Vec3,
    /// Zero on the ground.
    acceleration: Vec3,
    /// Against their gravity.
    pub(super) up: Vec3,
    pub(super) is_grounded: bool,
    /// Where their feet are, or will come down, and the ground's normal there.
    pub(super) landing: Option<(Vec3, Vec3)>,
}

/// `velocity` after `seconds` of `gravity`, which brings it to a top speed and no more.
fn quickened(velocity: Vec3, gravity: Vec3, seconds: f32) -> Vec3 {
    let (down, strength) = gravity.normalize_and_length();
    let room = (tuning::player().max_fall_speed - velocity.dot(down)).max(0.0);
    velocity + down * (strength * seconds).min(room)
}

impl Reading {
    fn update(&mut self, character: &Character) {
        (self.position, self.velocity) = (middle(character), character.velocity);
        (self.up, self.is_grounded) = (
            (-character.gravity).normalize_or(character.up),
            character.ground.is_some(),
        );
        self.acceleration = if self.is_grounded {
            Vec3::ZERO
        } else {
            character.gravity
        };
        self.landing = character
            .ground
            .map(|ground| (character.position, ground.normal))
            .or(self.landing);
    }

    fn forecast(&mut self, character: &Character, level: &Level, time: f64) {
        let (mut here, mut velocity) = (self.position, self.velocity);
        self.landing = (0..FORECAST.0).find_map(|_| {
            let gravity = character
                .powers
                .active()
                .map_or_else(|| level.field.gravity(here, time), |_| character.gravity);
            let later = quickened(velocity, gravity, FORECAST.1);
            let stride = std::mem::replace(&mut velocity, later).midpoint(later) * FORECAST.1;
            let hit = level
                .world
                .cast(&Ray::new(here, stride, stride.length()), time);
            here += stride;
            hit.map(|hit| (hit.point, hit.normal))
        });
    }

    /// Where they will be in `seconds`, if they change nothing.
    pub(super) fn after(&self, seconds: f32) -> Vec3 {
        let travel = self
            .velocity
            .midpoint(quickened(self.velocity, self.acceleration, seconds))
            * seconds;
        let stop = self
            .landing
            .filter(|_| !self.is_grounded)
            .map(|(point, normal)| point + normal * 0.9);
        stop.filter(|stop| stop.distance(self.position) < travel.length())
            .unwrap_or(self.position + travel)
    }

    /// Where to aim a missile of this `speed` from `from`.
    pub(super) fn lead(&self, from: Vec3, speed: f32) -> Vec3 {
        (0..4).fold(self.position, |point, _| {
            self.after((point.distance(from) / speed).min(2.0))
        })
    }
}

impl Heist {
    pub(super) fn read_crew(&mut self, level: &Level) {
        let time = self.time();
        for (player, member) in self
            .crew
            .iter_mut()
            .filter(|(_, member)| member.is_at_large())
        {
            let was_grounded = member.reading.is_grounded;
            member.reading.update(&member.character);
            let is_due = was_grounded
                || member.shifted_at == Some(self.tick)
                || (self.tick + player.index() as u64 * 3).is_multiple_of(READ_EVERY);
            if is_due && !member.reading.is_grounded {
                member.reading.forecast(&member.character, level, time);
            }
        }
    }
}
