//! Draws the rings that rise from each launch pad, and a dotted line along the flight from one that
//! the player is near. The rings are red while the pad has no clear flight.

use anydown::motion::Surroundings;
use anydown::scene::Pad;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::tuning::DT;

use super::effects::{Shape, Sprite, Sprites};
use super::glow::{Glow, hdr};
use super::sawtooth;
use crate::base::{FramePhase, palette};
use crate::session::Session;

/// The distance from the player within which a pad's flight is shown, in metres.
const PREVIEW_RANGE: f32 = 22.0;
/// The distance from the camera within which a pad's rings are drawn, in metres.
const RING_RANGE: f32 = 80.0;
const RING_COUNT: u32 = 3;
/// The number of times a second that each ring rises.
const RING_FREQUENCY: f64 = 0.7;
/// The height to which a ring rises, in radii of its pad.
const RING_RISE_RADII: f32 = 1.4;
/// The seconds of flight from one dot to the next.
const DOT_INTERVAL: f64 = 0.05;
/// The number of times a second that each dot reaches the next one's place.
const DOT_FREQUENCY: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FramePhase::DrawWorld));
}

/// Returns points along the flight from `pad`, or `None` if it would not launch the player now.
fn flight(pad: &Pad, session: &Session) -> Option<Vec<Vec3>> {
    let surroundings =
        |dt| -> Surroundings<'_> { session.level().surroundings(session.time(), dt) };
    let solution = pad
        .flight(session.local_actor().settings(), &surroundings(DT))
        .ok()?;
    let arc = (solution.projectile).arc(&surroundings(DOT_INTERVAL), solution.flight_time);
    Some(arc.map(|point| point.apparent_position.to_bevy()).collect())
}

fn draw_dots(glow: &mut Glow, points: &[Vec3], color: Color, opacity: f32, time: f64) {
    for pair in points.windows(2) {
        let dot = pair[0].lerp(pair[1], sawtooth(time, DOT_FREQUENCY));
        let radius = 0.12 + glow.camera_distance(dot) * 0.004;
        glow.spot(dot, radius, hdr(color, 3.0, opacity));
    }
}

fn draw(session: Res<Session>, mut glow: ResMut<Glow>, mut sprites: ResMut<Sprites>) {
    let time = session.time();
    let player = session.local_character();
    for pad in &session.level().scene.pads {
        let pose = pad.placement.at_time(time).pose.to_bevy();
        if glow.camera_distance(pose.translation) > RING_RANGE {
            continue;
        }
        let mut color = pad.color.map_or(palette::SKY, |color| color.to_bevy());
        let nearness = 1.0 - pose.translation.distance(player.position.to_bevy()) / PREVIEW_RANGE;
        if nearness > 0.0 && player.ground.is_some() {
            match flight(pad, &session) {
                Some(points) => draw_dots(&mut glow, &points, color, nearness * 4.0, time),
                None => color = palette::DANGER,
            }
        }
        let radius = pad.shape.bounds().size().x * 0.5;
        for index in 0..RING_COUNT {
            let rise = (sawtooth(time, RING_FREQUENCY) + index as f32 / RING_COUNT as f32).fract();
            let center = pose.translation + pose.up() * (rise * RING_RISE_RADII * radius);
            let wave = Sprite::new(Shape::Wave, hdr(color, 3.0, 1.0 - rise));
            sprites.flat(wave, center, *pose.up(), radius * (1.1 - 0.35 * rise));
        }
    }
}
