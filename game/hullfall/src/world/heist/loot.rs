//! Draws loot, where it lies or in the arms of whoever carries it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{Loot, LootKind, LootState, Site, body_center};

use super::{spin, upright};
use crate::base::palette;
use crate::camera::View;
use crate::session::Session;
use crate::world::glow::{Glow, hdr};
use crate::world::models::{Model, ModelQueue};
use crate::world::sawtooth;

/// The distance from the camera within which loot on the ground is drawn, in metres.
const DRAW_DISTANCE: f32 = 120.0;
/// The distance from a carrier's centre forward to their loot, in metres.
const CARRY_DISTANCE: f32 = 0.62;
/// The height of carried loot over its carrier's centre, in metres.
const CARRY_HEIGHT: f32 = 0.1;
/// The mean height at which salvage hovers, in metres.
const HOVER_HEIGHT: f32 = 0.35;
/// The amplitude of salvage's bobbing, in metres.
const BOB_AMPLITUDE: f32 = 0.08;
/// The frequency of salvage's bobbing, in hertz.
const BOB_FREQUENCY: f64 = 0.5;
/// The height of the column of light over salvage and relics, in metres.
const BEACON_HEIGHT: f32 = 2.6;

/// Returns where `loot` is drawn, unless it is gone or too far away.
fn drawn_site(loot: &Loot, session: &Session, view: &View) -> Option<Site> {
    match loot.state {
        LootState::Lying => {
            let is_near = loot.position.to_bevy().distance(view.position()) < DRAW_DISTANCE;
            is_near.then_some(Site::new(loot.position, loot.up))
        }
        LootState::Carried(player) => {
            let carrier = session.character_of(player)?;
            let position =
                body_center(&carrier) + carrier.facing * CARRY_DISTANCE + carrier.up * CARRY_HEIGHT;
            Some(Site::new(position, carrier.up))
        }
        LootState::Gone => None,
    }
}

pub(super) fn draw(
    session: Res<Session>,
    view: Res<View>,
    mut models: ResMut<ModelQueue>,
    mut glow: ResMut<Glow>,
) {
    let Some(raid) = session.raid() else {
        return;
    };
    let time = session.time();
    let bob = (sawtooth(time, BOB_FREQUENCY) * TAU).sin() * BOB_AMPLITUDE;
    let hover = Transform::from_xyz(0.0, HOVER_HEIGHT + bob, 0.0);
    for loot in raid.heist.loot.values() {
        let Some(base) = drawn_site(loot, &session, &view).map(upright) else {
            continue;
        };
        let transform = match loot.kind {
            LootKind::Salvage => base * hover * spin(time, 0.25),
            LootKind::Relic => base * spin(time, 0.2),
            LootKind::Cache | LootKind::Strongbox => base,
        };
        models.draw(Model::Loot(loot.kind), transform);
        if matches!(loot.kind, LootKind::Salvage | LootKind::Relic)
            && loot.state == LootState::Lying
        {
            let top = base.translation + base.up() * BEACON_HEIGHT;
            glow.streak(base.translation, top, 0.3, hdr(palette::GOLD, 1.6, 0.3));
        }
    }
}
