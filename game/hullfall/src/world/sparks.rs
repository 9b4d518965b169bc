//! A particle system for bursts of sparks and puffs of dust.

use std::ops::Range;

use anydown::motion::{Character, Event};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::GameEvent;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::glow::{Glow, hdr};
use super::random_direction;
use crate::base::{FramePhase, palette};
use crate::session::Session;

const MAX_PARTICLES: usize = 600;
/// The range of a particle's lifetime, in seconds.
const LIFETIME: Range<f32> = 0.3..0.55;
/// The range of a particle's speed, as fractions of its burst's.
const SPEED_SPREAD: Range<f32> = 0.6..1.0;
/// The seconds of travel that a particle has already made when it appears.
const HEAD_START: f32 = 0.02;
/// The rate at which a particle slows down, per second.
const DRAG: f32 = 4.0;
/// The time at the end of a particle's life over which it fades, in seconds.
const FADE_TIME: f32 = 0.25;
/// The speed at which dust rises from the ground, as a fraction of its speed along it.
const DUST_LIFT: f32 = 0.25;
/// The slowest landing that raises dust, in metres a second.
const MIN_DUST_LANDING_SPEED: f32 = 3.0;
/// The least time between bursts for the use of a power, in seconds.
const POWER_BURST_COOLDOWN: f32 = 0.4;
/// The height over a checkpoint at which its burst appears, in metres.
const CHECKPOINT_BURST_HEIGHT: f32 = 1.8;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Sparks {
        rng: Pcg32::seed_from_u64(1),
        particles: Vec::new(),
    })
    .add_systems(
        Update,
        (emit_for_events, update)
            .chain()
            .in_set(FramePhase::DrawWorld),
    );
}

#[derive(Resource)]
pub(super) struct Sparks {
    rng: Pcg32,
    particles: Vec<Particle>,
}

struct Particle {
    position: Vec3,
    /// The velocity of the emitter, which drag does not affect.
    inherited_velocity: Vec3,
    /// The velocity relative to the emitter.
    velocity: Vec3,
    color: Color,
    is_dust: bool,
    seconds_left: f32,
}

/// A group of particles that are emitted at once.
pub(super) struct Burst {
    pub(super) position: Vec3,
    pub(super) color: Color,
    pub(super) count: usize,
    /// The speed of the fastest particles, in metres a second.
    pub(super) speed: f32,
    pub(super) inherited_velocity: Vec3,
    /// The normal of the ground, if the burst is dust that spreads along it.
    pub(super) ground_normal: Option<Vec3>,
}

impl Burst {
    /// Returns a medium burst of sparks.
    pub(super) fn new(position: Vec3, color: Color) -> Self {
        Self {
            position,
            color,
            count: 16,
            speed: 6.0,
            inherited_velocity: Vec3::ZERO,
            ground_normal: None,
        }
    }

    fn dust_under(character: &Character, count: usize, speed: f32) -> Self {
        let up = character.up.to_bevy();
        Self {
            position: character.position.to_bevy() + up * 0.1,
            color: palette::DIM,
            count,
            speed,
            inherited_velocity: character.ground_velocity.to_bevy(),
            ground_normal: Some(up),
        }
    }

    fn around(character: &Character, color: Color) -> Self {
        let position = character.position.to_bevy() + character.up.to_bevy() * 0.6;
        Self {
            inherited_velocity: character.velocity.to_bevy(),
            ..Self::new(position, color)
        }
    }
}

impl Sparks {
    pub(super) fn emit(&mut self, burst: Burst) {
        let room = MAX_PARTICLES.saturating_sub(self.particles.len());
        for _ in 0..burst.count.min(room) {
            let mut direction = random_direction(&mut self.rng);
            if let Some(normal) = burst.ground_normal {
                direction = direction.reject_from(normal).normalize_or_zero() + normal * DUST_LIFT;
            }
            let velocity = direction * burst.speed * self.rng.random_range(SPEED_SPREAD);
            let seconds_left = self.rng.random_range(LIFETIME);
            self.particles.push(Particle {
                position: burst.position + velocity * HEAD_START,
                inherited_velocity: burst.inherited_velocity,
                velocity,
                color: burst.color,
                is_dust: burst.ground_normal.is_some(),
                seconds_left,
            });
        }
    }
}

fn burst_for_game_event(event: &GameEvent, session: &Session, up: Vec3) -> Option<Burst> {
    let position_of = |index: usize| {
        let marker = session.level().scene.markers.get(index)?;
        Some(marker.position(session.time()).to_bevy())
    };
    match *event {
        GameEvent::Collected { marker } => Some(Burst::new(position_of(marker)?, palette::GOLD)),
        GameEvent::Checkpoint { marker, .. } => {
            let position = position_of(marker)? + up * CHECKPOINT_BURST_HEIGHT;
            Some(Burst::new(position, palette::MINT))
        }
        _ => None,
    }
}

fn emit_for_events(
    session: Res<Session>,
    mut sparks: ResMut<Sparks>,
    mut seconds_since_power: Local<f32>,
) {
    let character = session.local_character();
    *seconds_since_power += session.dt();
    for event in &session.events.movement {
        let burst = match *event {
            Event::Jumped => Burst::dust_under(&character, 6, 2.0),
            Event::Landed { speed, .. } if speed > MIN_DUST_LANDING_SPEED => {
                Burst::dust_under(&character, 12, (speed * 0.4).min(7.0))
            }
            Event::HardLanding { .. } | Event::Struck { .. } => {
                Burst::around(&character, palette::DANGER)
            }
            Event::Rolled { .. } => Burst::around(&character, palette::MINT),
            Event::PowerUsed { power, .. } if *seconds_since_power > POWER_BURST_COOLDOWN => {
                *seconds_since_power = 0.0;
                Burst::around(&character, palette::of_power(Some(power)))
            }
            _ => continue,
        };
        sparks.emit(burst);
    }
    for event in &session.events.game {
        if let Some(burst) = burst_for_game_event(event, &session, character.up.to_bevy()) {
            sparks.emit(burst);
        }
    }
}

impl Particle {
    fn draw(&self, glow: &mut Glow) {
        let fade = (self.seconds_left / FADE_TIME).min(1.0);
        if self.is_dust {
            glow.spot(self.position, 0.2 * fade, hdr(self.color, 1.2, 0.8));
        } else {
            let tail =
                self.position - self.velocity * 0.05 - self.velocity.normalize_or_zero() * 0.06;
            glow.streak(self.position, tail, 0.04 * fade, hdr(self.color, 4.0, fade));
        }
    }
}

fn update(session: Res<Session>, mut sparks: ResMut<Sparks>, mut glow: ResMut<Glow>) {
    let dt = session.dt();
    for particle in &mut sparks.particles {
        particle.draw(&mut glow);
        particle.seconds_left -= dt;
        particle.velocity *= (-DRAG * dt).exp();
        particle.position += (particle.inherited_velocity + particle.velocity) * dt;
    }
    sparks
        .particles
        .retain(|particle| particle.seconds_left > 0.0);
}
