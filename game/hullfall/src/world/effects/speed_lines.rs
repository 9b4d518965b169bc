//! Speed lines: motes that hang still in the air, each drawn as a streak along the player's velocity.
//!
//! The motes fill a cube that repeats through all space, and the copy nearest to the camera is drawn.

use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::{Painter, Shape, Sprite};
use crate::base::palette;
use crate::session::Session;
use crate::world::glow::hdr;

/// The speed at which the lines appear, in metres a second.
const MIN_SPEED: f32 = 14.0;
/// The speed at which the lines are strongest, in metres a second.
const FULL_SPEED: f32 = 45.0;
const MOTE_COUNT: u32 = 70;
/// The side of the cube, in metres.
const CUBE_SIZE: f32 = 26.0;
/// The step of the R3 low-discrepancy sequence, which scatters the motes.
const SCATTER_STEP: Vec3 = Vec3::new(0.819_172, 0.671_044, 0.549_7);
/// The distance from the camera at which a mote has faded out, in metres.
const FADE_DISTANCE: f32 = CUBE_SIZE * 0.6;
/// The radius round the line of travel that is kept clear, in metres. Motes fade in over the same distance again.
const CLEAR_RADIUS: f32 = 2.0;
/// The length of a line, in seconds of travel.
const LINE_TIME: f32 = 0.09;

pub(super) fn draw(session: Res<Session>, mut painter: Painter) {
    let velocity = session.local_character().velocity.to_bevy();
    let strength = ((velocity.length() - MIN_SPEED) / (FULL_SPEED - MIN_SPEED)).min(1.0);
    if strength <= 0.0 || session.is_spectating() || session.is_sandbox() || painter.is_calm() {
        return;
    }
    let camera = painter.view.position();
    let power = session.local_player().power;
    let tint = palette::of_power(power).mix(&palette::PAPER, 0.6);
    for index in 0..MOTE_COUNT {
        let mote = SCATTER_STEP * (index * index) as f32 * CUBE_SIZE;
        let offset = (mote - camera).rem_euclid(Vec3::splat(CUBE_SIZE)) - CUBE_SIZE * 0.5;
        let distance_from_path = offset.reject_from(velocity).length();
        let path_fade = ((distance_from_path - CLEAR_RADIUS) / CLEAR_RADIUS).clamp(0.0, 1.0);
        let distance_fade = 1.0 - offset.length() / FADE_DISTANCE;
        let color = hdr(tint, 2.0, strength * (path_fade * distance_fade));
        let head = camera + offset;
        painter.sprites.streak(
            Sprite::new(Shape::Spark, color),
            head,
            head + velocity * LINE_TIME,
            0.025,
        );
    }
}
