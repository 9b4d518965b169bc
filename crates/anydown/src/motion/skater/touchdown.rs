//! What a skater in the air can land on.

use super::roll::{is_under_wheels, ride_on};
use crate::collision::Hit;
use crate::motion::tick::Tick;

/// A skater lands on a steep ramp only if the flight meets it at a smaller sine (40°) than this.
const MAX_LANDING_SINE: f32 = 0.64;
/// A steep ramp that is not vert can be landed on only if the up component of its normal exceeds
/// this.
const MIN_LANDING_RAMP_COSINE: f32 = 0.15;

/// Lands on walkable ground, or on a ramp that the flight meets at a shallow angle. Returns whether
/// the skater landed.
pub(super) fn try_land(tick: &mut Tick<'_>) -> bool {
    let Some(&hit) = tick.body.touching().find(|hit| can_land_on(tick, hit)) else {
        return false;
    };
    let incoming = tick.character.velocity - hit.carry_velocity();
    let mut impact_speed = -incoming.dot(hit.normal);
    let mut along_surface = incoming.reject_from_normalized(hit.normal);
    // Coming back into the ramp from vert air loses no speed.
    if tick.character.vert.is_some() && !tick.probe.is_walkable(hit.normal) {
        along_surface = along_surface.normalize_or_zero() * incoming.length();
        impact_speed = (along_surface - incoming).dot(tick.gravity_up());
    }
    ride_on(tick, &hit, along_surface);
    tick.character.lift_speed = 0.0;
    tick.report_landing(impact_speed);
    true
}

fn can_land_on(tick: &Tick<'_>, hit: &Hit) -> bool {
    if !is_under_wheels(&tick.body, hit) {
        return false;
    }
    let up = tick.gravity_up();
    let incoming = tick.character.velocity - hit.velocity;
    if tick.character.vert.is_some() {
        return incoming.dot(up) < 0.0;
    }
    let approach_speed = -incoming.dot(hit.normal);
    let is_shallow = approach_speed < incoming.length() * MAX_LANDING_SINE;
    let is_ramp = hit.vert || hit.normal.dot(up) > MIN_LANDING_RAMP_COSINE;
    approach_speed >= 0.0 && (is_shallow && is_ramp || tick.probe.is_walkable(hit.normal))
}
