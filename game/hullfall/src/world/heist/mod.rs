//! Draws a heist in the world: enemies, loot, gates, objectives, and the effects of combat.

mod alarms;
mod chamber;
mod enemies;
mod feedback;
mod gates;
mod loot;
mod objectives;
mod projectiles;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::Site;

use super::{avatar, sawtooth};
use crate::base::FramePhase;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        enemies::draw,
        loot::draw,
        gates::draw_gates,
        gates::draw_exit_beacon,
        objectives::draw,
        chamber::draw_gravity,
        chamber::draw_puzzle,
        alarms::draw,
        feedback::react_to_events,
        projectiles::draw,
    );
    app.add_systems(
        Update,
        systems
            .chain()
            .in_set(FramePhase::DrawWorld)
            .after(avatar::draw),
    );
}

/// Returns the transform of a model that stands upright at `site`.
fn upright(site: Site) -> Transform {
    let rotation = Quat::from_rotation_arc(Vec3::Y, site.up.to_bevy().normalize_or(Vec3::Y));
    Transform::from_translation(site.position.to_bevy()).with_rotation(rotation)
}

/// Returns a rotation about Y that makes `frequency` turns a second.
fn spin(time: f64, frequency: f64) -> Transform {
    Transform::from_rotation(Quat::from_rotation_y(sawtooth(time, frequency) * TAU))
}
