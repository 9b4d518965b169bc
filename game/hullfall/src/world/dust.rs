//! Dust particles that drift along gravity, which make a sandbox's field visible.
//!
//! They live in a cube round the camera, and wrap round at its faces.

use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::space::{Aabb, Moving};
use anydown::{Pose, Query};
use bevy::prelude::{App, IntoScheduleConfigs, Local, Res, ResMut, Update};
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::tuning::DT;

use super::glow::{Glow, hdr};
use crate::base::{FramePhase, palette};
use crate::camera::View;
use crate::session::Session;

const PARTICLE_COUNT: u32 = 700;
/// The distance from the camera to each face of the cube, in metres.
const RANGE: f32 = 18.0;
/// The distance from the camera within which a particle is invisible, in metres.
const MIN_VISIBLE_DISTANCE: f32 = 1.5;
/// The time for which a particle lives, in seconds.
const LIFETIME: f32 = 5.0;
/// A particle's speed for each m/s² of gravity, in metres a second.
const SPEED_PER_GRAVITY: f32 = 0.13;
/// The highest speed of a particle, in metres a second.
const MAX_SPEED: f32 = 6.0;
/// The length of a particle's streak, in seconds of its travel.
const STREAK_TIME: f32 = 0.22;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update.in_set(FramePhase::DrawWorld));
}

/// The particles, as parallel arrays so that their gravity is one batch query.
#[derive(Default)]
struct Dust {
    positions: Vec<Vec3>,
    /// Each particle's age, as a fraction of [`LIFETIME`].
    ages: Vec<f32>,
    /// The number of particles that have respawned, which picks the next one's position.
    respawn_count: u32,
}

/// Returns the planet or the ship that the dust moves with. For a driver, it is what the vehicle moves through.
fn frame_of_dust(session: &Session) -> Moving {
    let character = session.local_character();
    let mut query = Query::new(character.position + character.up, session.time());
    if let Some(vehicle) = character.vehicle() {
        query = query.outside(vehicle);
    }
    let carry = session.level().field.carry(query, DT);
    Moving {
        pose: Pose::at(query.point),
        velocity: carry.velocity,
        spin: carry.spin,
    }
}

fn update(session: Res<Session>, view: Res<View>, mut dust: Local<Dust>, mut glow: ResMut<Glow>) {
    if !session.is_sandbox() {
        return;
    }
    let dust = &mut *dust;
    let camera = to_anydown(view.position());
    let cube = Aabb::new(camera - RANGE, camera + RANGE);
    if dust.positions.is_empty() {
        for index in 0..PARTICLE_COUNT {
            dust.positions.push(cube.spread(index));
            dust.ages.push(index as f32 / PARTICLE_COUNT as f32);
        }
    }
    let frame = frame_of_dust(&session);
    let drift = frame.after(session.dt()).pose;
    for position in &mut dust.positions {
        *position = drift.to_world(frame.pose.to_local(*position));
    }
    let gravities = Batch::at(session.time()).gravity(&session.level().field, &dust.positions);
    for ((position, age), gravity) in dust.positions.iter_mut().zip(&mut dust.ages).zip(gravities) {
        let velocity = (gravity * SPEED_PER_GRAVITY).clamp_length_max(MAX_SPEED);
        let moved = *position + velocity * session.dt();
        *position = cube.min + (moved - cube.min).rem_euclid(cube.size());
        *age += session.dt() / LIFETIME;
        if *age >= 1.0 {
            dust.respawn_count = dust.respawn_count.wrapping_add(1);
            *position = cube.spread(dust.respawn_count);
            *age = age.fract();
        }
        let distance = position.distance(camera);
        let age_fade = (*age * (1.0 - *age) * 6.0).min(1.0);
        let distance_fade = (1.0 - distance / RANGE).min((distance - MIN_VISIBLE_DISTANCE) * 0.3);
        let opacity = age_fade * distance_fade;
        if opacity > 0.0 {
            // The small offset keeps a particle visible where there is no gravity.
            let tail = *position - velocity * STREAK_TIME - Vec3::splat(0.02);
            let color = hdr(palette::PAPER, 1.2, opacity * 0.75);
            glow.streak(position.to_bevy(), tail.to_bevy(), 0.014, color);
        }
    }
}
