//! Draws the gates between spheres, and the column of light over an open exit.

use bevy::prelude::*;
use bevy_anydown::ToBevy;

use crate::base::palette;
use crate::session::Session;
use crate::world::effects::{Shape, Sprite, Sprites};
use crate::world::glow::{Glow, hdr};
use crate::world::models::{Model, ModelQueue};
use crate::world::sawtooth;

/// The distance from the exit gate to the base of its beacon, in metres.
const BEACON_CLEARANCE: f32 = 12.0;
/// The height of the beacon, in metres.
const BEACON_HEIGHT: f32 = 220.0;
/// The number of rings that travel down the beacon.
const BEACON_RINGS: u32 = 6;

/// Draws the gates of the player's sphere and of its two neighbours.
pub(super) fn draw_gates(session: Res<Session>, mut models: ResMut<ModelQueue>) {
    let Some(heist) = session.heist() else {
        return;
    };
    let arena = session.arena();
    let tick = session.tick();
    for zone in arena.zone().saturating_sub(1)..=arena.zone() + 1 {
        let (Some(layout), Some(origin)) = (arena.layout_if_ready(zone), arena.offset_from(zone))
        else {
            continue;
        };
        let state = heist.status.mechanism_state(zone, tick as u64);
        for (gate, motion) in [(&layout.entry, state.entry), (&layout.exit, state.exit)] {
            let mut transform = gate.pose(motion.openness(tick)).to_bevy();
            transform.translation += origin.to_bevy();
            models.draw(Model::Gate, transform);
        }
    }
}

/// Draws the exit's beacon. It narrows with the gap, so that the gate's closing can be seen from anywhere.
pub(super) fn draw_exit_beacon(
    session: Res<Session>,
    mut glow: ResMut<Glow>,
    mut sprites: ResMut<Sprites>,
) {
    let Some(raid) = session.raid() else {
        return;
    };
    let motion = raid.heist.status.mechanisms.exit;
    let openness = motion.openness(session.tick());
    if openness <= 0.0 {
        return;
    }
    let is_closing = motion.is_closing(session.tick() as u64);
    let color = if is_closing {
        palette::DANGER
    } else {
        palette::MINT
    };
    let gate = raid.layout.exit.closed_pose.to_bevy();
    let up = *gate.up();
    let base = gate.translation + up * BEACON_CLEARANCE;
    glow.streak(
        base,
        base + up * BEACON_HEIGHT,
        7.0 * openness,
        hdr(color, 2.0, 0.5),
    );

    let rings_per_second = if is_closing { 2.0 } else { 0.6 };
    let phase = sawtooth(session.time(), rings_per_second);
    for ring in 0..BEACON_RINGS {
        let fraction = (ring as f32 + 1.0 - phase) / BEACON_RINGS as f32;
        let center = base + up * fraction * BEACON_HEIGHT * 0.5;
        let radius = 8.0 * openness + fraction * 8.0;
        sprites.flat(
            Sprite::new(Shape::Wave, hdr(color, 4.0, 1.0 - fraction)),
            center,
            up,
            radius,
        );
    }
}
