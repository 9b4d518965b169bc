//! The prompt to mount a vehicle, and a driver's speedometer.

use anydown::Query;
use anydown::collision::Collision;
use anydown::vehicle::{Vehicle, VehicleKind, VehicleState};
use hullfall_sim::tuning::DT;

use super::{Hud, MARGIN};
use crate::base::palette;
use crate::session::Session;
use crate::ui::{anchor, font};

/// Returns the vehicle's speed over its ground, or relative to the planet that carries it.
fn speed_text(vehicle: &Vehicle, state: &VehicleState, session: &Session) -> String {
    let level = session.level();
    let query = Query::new(state.pose.position, session.time()).outside(vehicle.frame());
    let ground = (state.ground).and_then(|surface| level.world.frame(surface, query.time));
    let reference = match ground {
        Some(ground) => ground.velocity_at(query.point),
        None => level.field.carry(query, DT).velocity,
    };
    format!("{:.0} m/s", state.velocity.distance(reference))
}

pub(super) fn draw(mut hud: Hud) {
    if let Some((vehicle, state)) = hud.session.driven_vehicle() {
        let text = speed_text(vehicle, &state, &hud.session);
        let bottom = hud.canvas.point(anchor::BOTTOM, [0.0, -MARGIN]);
        hud.canvas
            .card(&text, bottom, anchor::BOTTOM, font::LARGE, palette::SKY);
    } else if let Some(vehicle) = hud.session.vehicle_within_reach() {
        let text = hud.expand_keys(match vehicle.kind() {
            VehicleKind::Ship => "{use} Take the helm",
            _ => "{use} Drive",
        });
        let center = hud.canvas.point(anchor::CENTER, [0.0, 150.0]);
        hud.canvas
            .card(&text, center, anchor::CENTER, font::MEDIUM, palette::PAPER);
    }
}
