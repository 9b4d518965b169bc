//! Short-lived glowing effects: tracers, flashes and ripples. Each fades out over its lifetime.

use bevy::prelude::*;

use crate::session::Session;
use crate::world::glow::{Glow, hdr};

/// The brightness of every effect, as a multiple of its colour.
const BRIGHTNESS: f32 = 4.0;

#[derive(Clone, Copy)]
enum Shape {
    Tracer { end: Vec3, width: f32 },
    Flash { radius: f32 },
    Ripple { travel: Vec3 },
}

pub(super) struct Effect {
    shape: Shape,
    origin: Vec3,
    velocity: Vec3,
    /// The velocity of the planet or the ship that the whole effect moves with.
    frame_velocity: Vec3,
    color: Color,
    /// The seconds since the effect appeared.
    age: f32,
    /// The age at which the effect has faded out, in seconds.
    lifetime: f32,
}

impl Effect {
    fn new(shape: Shape, origin: Vec3, color: Color, lifetime: f32) -> Self {
        Self {
            shape,
            origin,
            velocity: Vec3::ZERO,
            frame_velocity: Vec3::ZERO,
            color,
            age: 0.0,
            lifetime,
        }
    }

    /// Returns a line from `origin` to `end`, which thins as it fades.
    pub(super) fn tracer(origin: Vec3, end: Vec3, width: f32, color: Color, lifetime: f32) -> Self {
        Self::new(Shape::Tracer { end, width }, origin, color, lifetime)
    }

    /// Returns a ball of light that grows to `radius`.
    pub(super) fn flash(center: Vec3, radius: f32, color: Color, lifetime: f32) -> Self {
        Self::new(Shape::Flash { radius }, center, color, lifetime)
    }

    /// Returns a ring that spreads while it moves by `travel`, which also sets its size.
    pub(super) fn ripple(center: Vec3, travel: Vec3, color: Color, lifetime: f32) -> Self {
        Self::new(Shape::Ripple { travel }, center, color, lifetime)
    }

    /// Makes the effect's origin keep up with something that moves at `velocity`.
    pub(super) fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    pub(super) fn carried(self, frame_velocity: Vec3) -> Self {
        Self {
            frame_velocity,
            ..self
        }
    }

    fn draw(&self, glow: &mut Glow) {
        let progress = self.age / self.lifetime;
        let drift = self.frame_velocity * self.age;
        let position = self.origin + self.velocity * self.age + drift;
        let color = hdr(self.color, BRIGHTNESS, 1.0 - progress);
        match self.shape {
            Shape::Tracer { end, width } => {
                glow.beam(position, end + drift, width * (1.0 - progress * 0.5), color)
            }
            Shape::Flash { radius } => {
                glow.spot(position, radius * (0.6 + 0.4 * progress.sqrt()), color)
            }
            Shape::Ripple { travel } => {
                let size = travel.length();
                let radius = size * (0.6 + 2.0 * progress.sqrt());
                glow.ring(
                    position + travel * progress,
                    travel,
                    radius,
                    size * 0.06,
                    color,
                );
            }
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Effects(Vec<Effect>);

impl Effects {
    pub(super) fn spawn(&mut self, effect: Effect) {
        self.0.push(effect);
    }
}

pub(super) fn draw(session: Res<Session>, mut effects: ResMut<Effects>, mut glow: ResMut<Glow>) {
    for effect in &mut effects.0 {
        effect.draw(&mut glow);
        effect.age += session.dt();
    }
    effects.0.retain(|effect| effect.age < effect.lifetime);
}
