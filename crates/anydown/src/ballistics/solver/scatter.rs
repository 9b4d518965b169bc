//! Guesses at the ways round an obstacle or a planet, from a fan of rough flights.
//!
//! Each flight ends at the first surface. Those that pass nearest to the target are the guesses.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::shooter::{Precision, Shooter};
use super::shot::Shot;
use crate::ballistics::{Projectile, Stride};
use crate::collision::Ray;
use crate::motion::Surroundings;
use crate::space::turn::across;

/// The angles above the horizontal at which flights leave, in degrees.
const ELEVATIONS: [f32; 5] = [-30.0, 0.0, 20.0, 42.0, 65.0];
/// The speeds that are tried if none is known, as factors on [`Shooter::orbit_speed`].
pub(super) const SPEED_FACTORS: [f32; 4] = [0.8, 1.05, 1.35, 1.8];
/// A flight covers the distance to the target in about this many steps.
const STEPS_PER_DISTANCE: f32 = 7.0;
/// The maximum number of steps in a flight.
const MAX_STEPS: u32 = 32;
/// A flight is a guess if it misses by less than this fraction of the distance to the target.
const MAX_MISS_FRACTION: f32 = 0.4;
/// The number of guesses that are kept.
const MAX_GUESSES: usize = 5;

/// The moment at which a flight is nearest to the target.
struct Pass {
    shot: Shot,
    /// The distance to the target, in metres.
    distance: f32,
}

impl Shooter<'_> {
    /// Returns the speed of a circular orbit whose diameter is the way to the target, in the gravity
    /// at the start. That is about the least which reaches the far side of a planet.
    pub(super) fn orbit_speed(&self) -> f32 {
        (self.gravity.length() * self.offset_at(0.0).length() * 0.5).sqrt()
    }

    /// Returns whether the straight line to where the target is now is clear.
    pub(super) fn is_target_in_sight(&self) -> bool {
        let offset = self.offset_at(0.0);
        let ray = Ray::new(
            self.in_hand.position,
            offset,
            offset.length() - self.tolerance,
        );
        let Surroundings {
            collision, time, ..
        } = self.surroundings;
        collision
            .cast(&ray.filter(self.in_hand.filter()), *time)
            .is_none()
    }

    /// Returns guesses from flights at each of `speeds`, on this many headings of which the first is
    /// toward the target. The most promising comes first.
    pub(super) fn scatter(
        &self,
        speeds: &[f32],
        headings: u8,
        max_time: f32,
    ) -> impl Iterator<Item = Shot> + use<> {
        let (direction, distance) = self.offset_at(0.0).normalize_and_length();
        let up = (-self.gravity).normalize_or(direction);
        let mut ahead = across(direction, up);
        let mut headings = headings;
        if let Some(lock) = self.surroundings.plane_at(self.in_hand.position) {
            ahead = lock.project(ahead).normalize_or(ahead.cross(up));
            headings = 2;
        }

        let mut nearest = ArrayVec::<Pass, { MAX_GUESSES + 1 }>::new();
        for index in 0..headings {
            let (sine, cosine) = libm::sincosf(TAU * f32::from(index) / f32::from(headings));
            let heading = ahead * cosine + up.cross(ahead) * sine;
            for elevation in ELEVATIONS {
                let (sine, cosine) = libm::sincosf(elevation.to_radians());
                for &speed in speeds {
                    let velocity = (heading * cosine + up * sine) * speed;
                    if let Some(pass) = self.nearest_pass(velocity, distance, max_time) {
                        let rank = nearest.partition_point(|other| other.distance <= pass.distance);
                        nearest.insert(rank, pass);
                        nearest.truncate(MAX_GUESSES);
                    }
                }
            }
        }
        nearest.into_iter().map(|pass| pass.shot)
    }

    /// Corrects a guess of [`Self::scatter`]. It keeps its speed if it can, because the flight time
    /// says little: all throws to the far side of a planet take about as long.
    pub(super) fn rough_from(&self, mut guess: Shot) -> Option<Shot> {
        guess.jacobian = self.measure_jacobian(&guess)?;
        self.converge(guess, Precision::Rough, Some(guess.branch()))
            .or_else(|| self.converge(guess, Precision::Rough, None))
    }

    /// Flies at `velocity` toward a target that is `distance` away, and returns the pass if it is near.
    fn nearest_pass(&self, velocity: Vec3, distance: f32, max_time: f32) -> Option<Pass> {
        let start_time = self.surroundings.time;
        let dt = distance / velocity.length() / STEPS_PER_DISTANCE;
        let dt = dt
            .min(max_time / STEPS_PER_DISTANCE)
            .max(self.surroundings.dt as f32);
        let mut projectile = self.in_hand;
        projectile.velocity += velocity;
        let mut offset = projectile.position - self.target.position(start_time);
        let mut nearest = None;
        let mut min_distance = distance * MAX_MISS_FRACTION;
        for index in 0..MAX_STEPS.min((max_time / dt) as u32) {
            let elapsed = dt * index as f32;
            let step = (self.surroundings).during(start_time + f64::from(elapsed), f64::from(dt));
            let blocked_at = fly_through(&mut projectile, &step);
            let change = projectile.position - self.target.position(step.end_time()) - offset;
            let fraction = -offset.dot(change) / change.length_squared();
            let fraction = fraction.clamp(0.0, blocked_at.unwrap_or(1.0));
            let distance = (offset + change * fraction).length();
            if distance < min_distance {
                min_distance = distance;
                let shot = Shot::new(elapsed + dt * fraction, velocity, change / dt);
                nearest = Some(Pass { shot, distance });
            }
            if blocked_at.is_some() || !change.is_finite() {
                break;
            }
            offset += change;
        }
        nearest
    }
}

/// Flies freely through one step, and returns the fraction of it at which its chord meets a surface.
fn fly_through(projectile: &mut Projectile, step: &Surroundings<'_>) -> Option<f32> {
    let mut blocked_at = None;
    projectile.in_rest_frame(step, |projectile, local| {
        let stride = Stride::of(projectile, local);
        let chord = stride.mean_velocity * local.dt as f32;
        let ray = Ray::new(projectile.position, chord, chord.length()).filter(projectile.filter());
        // A throw may start on the ground.
        let hit = (local.collision.cast(&ray, local.time)).filter(|hit| hit.distance > 0.0);
        blocked_at = hit.map(|hit| hit.distance / ray.length);
        projectile.position += chord;
        projectile.velocity = stride.end_velocity;
        None
    });
    blocked_at
}
