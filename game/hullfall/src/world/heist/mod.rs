//! Draws a heist in the world: enemies, loot, objectives, gates, and all that is fired.

mod effects;
mod fallen;
mod foes;
mod objectives;
mod things;

use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_net::Outlook;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::Whereabouts;

pub(crate) use self::effects::is_shift;

use crate::Phase;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<effects::Effects>().add_systems(
        Update,
        (
            foes::draw,
            things::draw_loot,
            things::draw_gates,
            things::draw_weapons,
            objectives::draw,
            (effects::notice, effects::draw).chain(),
        )
            .in_set(Phase::Draw),
    );
}

pub(crate) fn is_carrying(outlook: &Outlook, player: PlayerId) -> bool {
    outlook
        .loot
        .values()
        .any(|loot| loot.whereabouts == Whereabouts::Carried(player))
}

/// Standing at a point, with this up.
fn upright((point, up): (glam::Vec3, glam::Vec3)) -> Transform {
    Transform::from_translation(point.to_bevy()).with_rotation(Quat::from_rotation_arc(
        Vec3::Y,
        up.to_bevy().normalize_or(Vec3::Y),
    ))
}

/// Goes from 0 to 1 and begins again, this many times a second.
pub(crate) fn beat(time: f64, rate: f64) -> f32 {
    (time * rate).fract() as f32
}

fn spin(time: f64, rate: f64) -> Transform {
    Transform::from_rotation(Quat::from_rotation_y(
        beat(time, rate) * std::f32::consts::TAU,
    ))
}
