//! Simulates and draws particles.
//!
//! Each is a point with linear drag toward the wind, under the gravity where it is. It bounces on one plane,
//! which a raycast found when it was emitted. The field is sampled for a few particles in each frame, in turn.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::burst::{Burst, Look, Origin, Spread, felt_gravity};
use super::sprites::{Shape, Sprite, Sprites};
use crate::session::Session;
use crate::world::models::{Model, ModelQueue, Tint};
use crate::world::random_direction;

/// The most particles. With more, the oldest make way.
const MAX_PARTICLES: usize = 2000;
/// The number of frames from one sample of a particle's gravity to its next.
const GRAVITY_INTERVAL: usize = 8;
/// The longest substep, in seconds.
const MAX_SUBSTEP: f32 = 1.0 / 50.0;
/// The fraction of its speed into the floor with which a particle bounces.
const RESTITUTION: f32 = 0.38;
/// The fraction of its speed along the floor, and of its spin, that it keeps.
const BOUNCE_GRIP: f32 = 0.7;
/// The fastest that debris spins, in radians a second.
const MAX_SPIN: f32 = 16.0;
/// The length of a spark, in seconds of its travel.
const SPARK_TIME: f32 = 0.04;
/// The length of a rushing streak, in seconds of its travel.
const RUSH_TIME: f32 = 0.13;
/// The length of a tracer, as a fraction of its path.
const TRACER_LENGTH: f32 = 0.55;

#[derive(Resource)]
pub(super) struct Particles {
    rng: Pcg32,
    /// The particles, from the oldest.
    live: Vec<Particle>,
    frame_count: usize,
    /// The game that the particles belong to.
    run_id: u64,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            rng: Pcg32::seed_from_u64(1),
            live: Vec::new(),
            frame_count: 0,
            run_id: 0,
        }
    }
}

struct Particle {
    look: Look,
    /// The position and the velocity, and what acts on them.
    state: Origin,
    color: LinearRgba,
    size: f32,
    seed: f32,
    /// The angular velocity, in radians a second.
    spin: Vec3,
    /// The rotation vector, in radians.
    rotation: Vec3,
    /// The seconds since the particle appeared.
    age: f32,
    lifetime: f32,
}

impl Particles {
    pub(super) fn emit(&mut self, origin: &Origin, burst: &Burst) {
        let rng = &mut self.rng;
        for _ in 0..burst.count {
            let random = random_direction(rng);
            let scatter = random_direction(rng) * rng.random::<f32>().sqrt();
            let (direction, offset) = match burst.spread {
                Spread::Sphere => (random, random * scatter.length()),
                Spread::Cone(axis, width) => (
                    (axis + scatter * width).normalize_or(axis),
                    random * rng.random::<f32>().sqrt(),
                ),
                Spread::Disc(normal) => {
                    let outward = random.reject_from(normal).normalize_or_zero();
                    (outward, outward)
                }
                Spread::Inward => (-random, random),
            };
            let mut state = origin.offset(offset * burst.radius);
            state.velocity += direction * rng.random_range(burst.speed.clone());
            self.live.push(Particle {
                look: burst.look,
                state,
                color: burst.color,
                size: rng.random_range(burst.size.clone()),
                seed: rng.random(),
                spin: scatter * MAX_SPIN,
                rotation: random * 3.0,
                age: 0.0,
                lifetime: rng.random_range(burst.lifetime.clone()),
            });
        }
    }

    /// Rounds `count` up or down at random, so that it is right on average.
    pub(super) fn round_randomly(&mut self, count: f32) -> u32 {
        (count + self.rng.random::<f32>()) as u32
    }

    fn step(&mut self, dt: f32, gravity_at: impl Fn(Vec3) -> Vec3) {
        self.frame_count = self.frame_count.wrapping_add(1);
        let excess = self.live.len().saturating_sub(MAX_PARTICLES);
        self.live.drain(..excess);
        let substeps = (dt / MAX_SUBSTEP).ceil();
        for particle in &mut self.live {
            let turn = (particle.seed * GRAVITY_INTERVAL as f32) as usize;
            let follows_field = particle.look.weight() != 0.0 && !particle.state.is_shifted;
            if follows_field && turn == self.frame_count % GRAVITY_INTERVAL {
                particle.state.gravity = gravity_at(particle.state.position);
            }
            for _ in 0..substeps as u32 {
                particle.step(dt / substeps);
            }
        }
        self.live
            .retain(|particle| particle.age < particle.lifetime);
    }
}

impl Particle {
    fn step(&mut self, dt: f32) {
        let state = &mut self.state;
        let weight = self.look.weight();
        let mut airspeed = (state.velocity - state.wind + state.gravity * weight * dt)
            / (1.0 + self.look.drag() * dt);
        state.position += (state.wind + airspeed) * dt;
        if let Some(floor) = &mut state.floor {
            floor.point += state.wind * dt;
            let clearance = if self.look == Look::Debris {
                self.size * 0.4
            } else {
                0.0
            };
            let depth = clearance - floor.height_of(state.position);
            let approach = airspeed.dot(floor.normal);
            if weight != 0.0 && depth > 0.0 && approach < 0.0 {
                state.position += floor.normal * depth;
                airspeed = (airspeed - floor.normal * approach) * BOUNCE_GRIP
                    - floor.normal * approach * RESTITUTION;
                self.spin *= BOUNCE_GRIP;
            }
        }
        state.velocity = state.wind + airspeed;
        self.rotation += self.spin * dt;
        self.age += dt;
    }

    /// Draws the particle. Streaks lie along their motion relative to `viewer_velocity`.
    fn draw(&self, viewer_velocity: Vec3, sprites: &mut Sprites, models: &mut ModelQueue) {
        let age = self.age / self.lifetime;
        let left = 1.0 - age;
        let grown = 1.0 - left.powi(3);
        let position = self.state.position;
        let airspeed = self.state.velocity - self.state.wind;
        let sprite = |shape: Shape, opacity: f32| Sprite {
            shape,
            color: self.color.with_alpha(self.color.alpha * opacity.min(1.0)),
            seed: self.seed,
            age,
            floor: None,
        };
        let soft = |shape: Shape, opacity: f32| Sprite {
            floor: self.state.floor,
            ..sprite(shape, opacity)
        };
        match self.look {
            Look::Spark => {
                let relative = self.state.velocity - viewer_velocity;
                let motion = if relative.length() < airspeed.length() {
                    relative
                } else {
                    airspeed
                };
                let tail = position - motion * SPARK_TIME.min(self.age + 0.01);
                sprites.streak(sprite(Shape::Spark, left * 2.5), position, tail, self.size);
            }
            Look::Rush => {
                let opacity = (age * 6.0).min(left * 2.0);
                let tail = position - airspeed.clamp_length_max(30.0) * RUSH_TIME;
                sprites.streak(sprite(Shape::Spark, opacity), position, tail, self.size);
            }
            Look::Ember => sprites.billboard(sprite(Shape::Flare, left * 2.5), position, self.size),
            Look::Smoke | Look::Dust => {
                let opacity = (age * 14.0 + 0.3).min(left * 1.8);
                sprites.billboard(
                    soft(Shape::Smoke, opacity),
                    position,
                    self.size * (0.3 + 0.7 * grown),
                );
            }
            Look::Fire => sprites.billboard(
                soft(Shape::Fire, left * 3.0),
                position,
                self.size * (0.45 + 0.55 * grown),
            ),
            Look::Debris => {
                let transform = Transform {
                    translation: position,
                    rotation: Quat::from_scaled_axis(self.rotation),
                    scale: Vec3::splat(self.size * (left * 5.0).min(1.0)),
                };
                models.draw_tinted(
                    Model::Shard,
                    transform,
                    Tint::new(self.color.into(), Color::BLACK),
                );
            }
            Look::Flare => sprites.billboard(
                soft(Shape::Flare, left * left),
                position,
                self.size * (0.7 + 0.3 * grown),
            ),
            Look::Star => sprites.billboard(
                sprite(Shape::Star, left * 1.5),
                position,
                self.size * (0.7 + 0.3 * grown),
            ),
            Look::Wave(normal) => sprites.flat(
                sprite(Shape::Wave, left * left * 1.6),
                position,
                normal,
                self.size * (0.12 + 0.88 * grown),
            ),
            Look::Crater(normal) => sprites.flat(
                sprite(Shape::Crater, left * 4.0),
                position,
                normal,
                self.size,
            ),
            Look::Tracer(path) => {
                let head = (0.3 + age * 1.2).min(1.0);
                let tail = (0.3 + age * 1.2 - TRACER_LENGTH).max(0.0);
                sprites.streak(
                    sprite(Shape::Spark, 1.0),
                    position + path * head,
                    position + path * tail,
                    self.size,
                );
            }
            Look::Beam(path) => sprites.streak(
                sprite(Shape::Beam, left * 1.5),
                position + path,
                position,
                self.size * left,
            ),
        }
    }
}

pub(super) fn advance(session: Res<Session>, mut particles: ResMut<Particles>) {
    if particles.run_id != session.run_id() {
        particles.run_id = session.run_id();
        particles.live.clear();
    }
    if let Some(offset) = session.origin_shift {
        for Particle { state, .. } in &mut particles.live {
            state.position += offset.to_bevy();
            if let Some(floor) = &mut state.floor {
                floor.point += offset.to_bevy();
            }
        }
    }
    particles.step(session.dt(), |position| felt_gravity(position, &session));
}

pub(super) fn draw(
    session: Res<Session>,
    particles: Res<Particles>,
    mut sprites: ResMut<Sprites>,
    mut models: ResMut<ModelQueue>,
) {
    let viewer_velocity = session.local_character().velocity.to_bevy();
    for particle in &particles.live {
        particle.draw(viewer_velocity, &mut sprites, &mut models);
    }
}

#[cfg(test)]
mod tests;
