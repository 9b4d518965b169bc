//! A walker's ordinary movement, on the ground and through the air.

use super::ground_move;
use crate::motion::tick::Tick;

/// Runs or flies until the tick ends.
pub(in crate::motion) fn advance(tick: &mut Tick<'_>) {
    if tick.character.ground.is_some() {
        ground_move::accelerate(tick);
        ground_move::walk(tick);
    }
    if tick.character.ground.is_none() {
        air_move(tick);
    }
}

/// Checks that a grounded character still is. Since the last tick the ground may have gone, gravity
/// may have turned, or the game may have launched the character.
pub(in crate::motion) fn check_ground(tick: &mut Tick<'_>) {
    let Some(old_ground) = tick.character.ground else {
        return;
    };
    if tick.relative_velocity().dot(old_ground.normal) > tick.max_separation_speed() {
        tick.leave_ground();
        tick.character.coyote_timer = 0.0;
        return;
    }
    if tick.meets_attracting_slope(&tick.body) {
        tick.probe.allow_steep_ground();
    }
    let Some(contact) = tick.probe.find_ground(&tick.body) else {
        tick.leave_ground();
        return;
    };
    let along_ground = tick
        .relative_velocity()
        .reject_from_normalized(old_ground.normal);
    let horizontal = along_ground.reject_from_normalized(tick.gravity_up());
    let speed = if tick.probe.is_walkable(old_ground.normal) {
        along_ground.length()
    } else {
        horizontal.length()
    };
    ground_move::run_on(tick, contact, horizontal.normalize_or_zero() * speed);
}

/// Moves through the air. If the character lands, it walks for the rest of the tick.
fn air_move(tick: &mut Tick<'_>) {
    tick.apply_air_control(tick.wish_velocity(), tick.time_left());
    tick.move_and_slide(try_land);
    if tick.character.ground.is_some() {
        ground_move::walk(tick);
    }
}

/// Lands if the body touches ground and is not moving away from it. Returns whether it did.
fn try_land(tick: &mut Tick<'_>) -> bool {
    let Some(contact) = tick.probe.find_ground(&tick.body) else {
        return false;
    };
    let relative_velocity = tick.character.velocity - contact.velocity;
    let impact_speed = -relative_velocity.dot(contact.ground.normal);
    if impact_speed < 0.0 {
        return false;
    }
    let up = tick.gravity_up();
    ground_move::run_on(tick, contact, relative_velocity.reject_from_normalized(up));
    tick.report_landing(impact_speed);
    true
}
