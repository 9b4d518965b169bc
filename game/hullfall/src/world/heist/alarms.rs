//! Draws each alarm's siren, and the wavefront that spreads from it.

use bevy::prelude::*;

use super::{spin, upright};
use crate::base::palette;
use crate::session::Session;
use crate::world::effects::Sprites;
use crate::world::glow::{Glow, RibbonPoint, hdr};
use crate::world::models::{Model, ModelQueue};

/// The height of a siren's lamp, in metres.
const LAMP_HEIGHT: f32 = 2.35;
/// The length of the lamp's beam, in metres.
const BEAM_LENGTH: f32 = 3.5;
/// The rate at which the beam sweeps round, in turns a second.
const SWEEP_FREQUENCY: f64 = 1.2;
/// The radius up to which the wavefront fades in, in metres. It starts round whoever raised the alarm.
const FADE_IN_RADIUS: f32 = 25.0;
const WAVEFRONT_SPARKS: u32 = 500;

pub(super) fn draw(
    session: Res<Session>,
    mut models: ResMut<ModelQueue>,
    mut glow: ResMut<Glow>,
    mut sprites: ResMut<Sprites>,
) {
    let Some(raid) = session.raid() else {
        return;
    };
    let time = session.time();
    for alarm in &raid.heist.status.alarms {
        let base = upright(alarm.site);
        models.draw(Model::Siren, base * spin(time, 0.3));

        let lamp = base.translation + base.up() * LAMP_HEIGHT;
        let beam_direction = (base * spin(time, SWEEP_FREQUENCY)).forward();
        glow.spot(lamp, 0.55, hdr(palette::DANGER, 3.0, 0.6));
        glow.ribbon(&[
            RibbonPoint::new(lamp, 0.05, hdr(palette::DANGER, 2.0, 0.35)),
            RibbonPoint::new(lamp + beam_direction * BEAM_LENGTH, 0.5, LinearRgba::NONE),
        ]);

        let radius = alarm.radius(session.tick());
        let color = hdr(
            palette::DANGER,
            2.0,
            0.7 * (radius / FADE_IN_RADIUS).min(1.0),
        );
        sprites.swarm(base.translation, radius, WAVEFRONT_SPARKS, color, time);
    }
}
