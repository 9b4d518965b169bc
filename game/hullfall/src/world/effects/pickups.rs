//! The sparkle of a pickup or a checkpoint in the sandbox.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::GameEvent;

use super::{Burst, Look, Painter};
use crate::base::palette;
use crate::session::Session;
use crate::world::glow::hdr;

/// The height over a checkpoint at which its sparkle appears, in metres.
const CHECKPOINT_HEIGHT: f32 = 1.8;

/// Shows something appearing or vanishing at `position`.
pub(crate) fn sparkle(position: Vec3, color: Color, painter: &mut Painter) {
    let origin = painter.origin(position);
    for burst in [
        Burst::single(Look::Star, hdr(color, 4.0, 1.0), 0.9, 0.16),
        Burst::spray(Look::Spark, hdr(color, 5.0, 1.0), 18, 7.0, 0.025, 0.9),
        Burst::spray(Look::Ember, hdr(color, 5.0, 1.0), 10, 4.0, 0.08, 1.2),
    ] {
        painter.emit(&origin, burst);
    }
}

pub(super) fn emit(session: Res<Session>, mut painter: Painter) {
    let up = session.local_character().up.to_bevy();
    for event in &session.events.game {
        let (marker, height, color) = match *event {
            GameEvent::Collected { marker } => (marker, 0.0, palette::GOLD),
            GameEvent::Checkpoint { marker, .. } => (marker, CHECKPOINT_HEIGHT, palette::MINT),
            _ => continue,
        };
        if let Some(marker) = session.level().scene.markers.get(marker) {
            sparkle(
                marker.position(session.time()).to_bevy() + up * height,
                color,
                &mut painter,
            );
        }
    }
}
