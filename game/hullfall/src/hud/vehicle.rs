//! The prompt to mount a vehicle, and a driver's speedometer.

use anydown::Query;
use anydown::collision::Collision;
use anydown::vehicle::{Vehicle, VehicleKind, VehicleState};
use hullfall_sim::tuning::DT;

use super::Hud;
use super::crosshair::prompt_panel;
use super::panels::{Panels, Slot};
use crate::base::palette;
use crate::session::Session;
use crate::ui::font;
use crate::ui::widget::{row, text};

/// Returns the vehicle's speed over its ground, or relative to the planet that carries it, in m/s.
fn speed(vehicle: &Vehicle, state: &VehicleState, session: &Session) -> f32 {
    let level = session.level();
    let query = Query::new(state.pose.position, session.time()).outside(vehicle.frame());
    let ground = (state.ground).and_then(|surface| level.world.frame(surface, query.time));
    let reference = match ground {
        Some(ground) => ground.velocity_at(query.point),
        None => level.field.carry(query, DT).velocity,
    };
    state.velocity.distance(reference)
}

pub(super) fn add_panels(hud: &Hud, panels: &mut Panels) {
    if let Some((vehicle, state)) = hud.session.driven_vehicle() {
        let speed = format!("{:.0}", speed(vehicle, &state, &hud.session));
        let speedometer = row([
            text(speed, font::BIG_FIGURE, palette::PAPER)
                .right_aligned()
                .min_width(44.0),
            text("m/s", font::FIGURE, palette::SKY),
        ]);
        panels.add(Slot::Powers, [speedometer.gap(8.0).panel()]);
    } else if let Some(vehicle) = hud.session.vehicle_within_reach() {
        let action = match vehicle.kind() {
            VehicleKind::Ship => "Take the helm",
            _ => "Drive",
        };
        panels.add(Slot::Prompt, [prompt_panel(action, None, hud.keys())]);
    }
}
