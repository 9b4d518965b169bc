//! Walking: acceleration and friction on the ground, and the substeps of a walk.
//!
//! Each substep takes these steps:
//!
//! 1. Move with the ground, and then along it. Sample gravity at the new position.
//! 2. Step up onto whatever is in the way, or slide along it and snap down to the ground.
//! 3. Leave the ground if there is none in reach.
//! 4. Turn the velocity with gravity, and slide it along any walls.

use glam::Vec3;

use crate::motion::ground_probe::{GroundContact, MAX_SNAP_GRAVITY_TURN};
use crate::motion::tick::Tick;
use crate::space::turn::Turn;

/// If gravity turns by more than this many radians in a substep, the character has crossed a
/// crease, such as the corner of a room.
const CREASE_ANGLE: f32 = 0.35;
/// The minimum speed by which the length of the extra substep past a crease is found, in m/s.
const MIN_CREASE_SPEED: f32 = 0.1;
/// A character that loses more than this fraction of a substep has stalled.
const STALL_FRACTION: f32 = 0.75;

/// Moves a grounded character onto `contact`.
///
/// Feet that grip take the speed and heading of `horizontal_velocity`, relative to the new ground.
/// Where they can slip, the character keeps its momentum, and only turns with the surface.
pub(super) fn run_on(tick: &mut Tick<'_>, contact: GroundContact, horizontal_velocity: Vec3) {
    let normal = contact.ground.normal;
    let along_ground = match tick.character.ground {
        _ if contact.material.friction.is_none() => {
            tick.probe.project_onto_slope(horizontal_velocity, normal)
        }
        Some(old_ground) => {
            let turn = Turn::between(old_ground.normal, normal, tick.character.facing);
            let slip = tick.character.ground_velocity - contact.velocity;
            (turn.whole() * tick.relative_velocity() + slip).reject_from_normalized(normal)
        }
        None => (tick.character.velocity - contact.velocity).reject_from_normalized(normal),
    };
    tick.character.velocity = contact.velocity + along_ground;
    tick.set_grounded(contact);
}

/// Returns the velocity along the ground, tilted into the horizontal plane at the same speed.
fn flattened_velocity(tick: &Tick<'_>) -> Vec3 {
    let velocity = tick.relative_velocity();
    let heading = velocity
        .reject_from_normalized(tick.gravity_up())
        .normalize_or_zero();
    heading * velocity.length()
}

/// Accelerates a grounded character toward the wish velocity.
pub(super) fn accelerate(tick: &mut Tick<'_>) {
    let Some(ground) = tick.character.ground else {
        return;
    };
    let horizontal_velocity = tick.accelerate_on_foot(&tick.body, flattened_velocity(tick));
    let wanted = tick
        .probe
        .project_onto_slope(horizontal_velocity, ground.normal);
    let along_ground = tick.limit_to_friction(tick.relative_velocity(), wanted);
    tick.character.velocity = tick.character.ground_velocity + along_ground;
}

/// Walks until the tick ends or the character leaves the ground.
pub(super) fn walk(tick: &mut Tick<'_>) {
    for substep in tick.substeps(tick.substep_speed() * tick.time_left()) {
        let ground_rotation = tick.move_with_ground(substep.end_time);
        if tick.probe.friction().is_none() {
            tick.character.velocity =
                ground_rotation * tick.relative_velocity() + tick.character.ground_velocity;
        }
        let crossed_crease = walk_substep(tick, substep.dt);
        if crossed_crease {
            // In the very corner both walls are equally near, and gravity could switch back to the
            // first. A short extra substep takes the body past that point.
            let speed = (tick.relative_velocity().length()).max(MIN_CREASE_SPEED * tick.body.scale);
            walk_substep(tick, tick.body.contact_margin() / speed);
        }
        if tick.character.ground.is_none() {
            return;
        }
    }
    tick.sample_gravity();
}

/// Returns whether `pushback` has undone most of a `displacement`, along the way that the character
/// would slide on. A step in a corner can do that, although no wall is in that way.
fn is_stalled(tick: &Tick<'_>, displacement: Vec3, pushback: Vec3) -> bool {
    let heading = flattened_velocity(tick).normalize_or_zero();
    let intended = displacement.dot(heading);
    intended > tick.body.touch_distance() && -pushback.dot(heading) > intended * STALL_FRACTION
}

/// Walks for `dt` seconds. Returns whether the character crossed a concave crease.
fn walk_substep(tick: &mut Tick<'_>, dt: f32) -> bool {
    let Some(old_ground) = tick.character.ground else {
        return false;
    };
    let velocity = tick.relative_velocity();
    let horizontal_velocity = flattened_velocity(tick);
    let old_up = tick.gravity_up();
    let start_center = tick.body.center;
    let displacement = velocity * dt;
    tick.probe.travel = velocity;
    tick.body.translate(displacement);
    tick.sample_gravity();
    let gravity_turn = Turn::between(old_up, tick.gravity_up(), tick.character.facing);
    if tick.meets_attracting_slope(&tick.body) {
        tick.probe.allow_steep_ground();
    }

    let mut is_wedged = false;
    let mut is_dragged = false;
    let target = tick.body.center;
    let contact = if let Some(step) = tick.probe.step_up(&mut tick.body, start_center) {
        Some(step.contact)
    } else {
        let floor_normal = if tick.probe.is_walkable(old_ground.normal) {
            old_ground.normal
        } else {
            tick.gravity_up()
        };
        is_dragged = tick.try_drag_head(start_center);
        is_wedged = !is_dragged && !tick.resolve_move(start_center, Some(floor_normal), dt);
        if gravity_turn.angle < MAX_SNAP_GRAVITY_TURN {
            tick.probe.step_down(&mut tick.body, displacement.length())
        } else {
            let margin = tick.body.contact_margin();
            tick.probe.snap_to_ground(&mut tick.body, margin)
        }
    };
    let Some(contact) = contact else {
        // Rounding the edge has tilted the velocity downward, which would turn a drop into a dive.
        if velocity.dot(old_up) < 0.0 && tick.probe.friction().is_none() && !is_wedged {
            tick.character.velocity = tick.character.ground_velocity + horizontal_velocity;
        }
        tick.leave_ground();
        return false;
    };

    let turned_velocity = gravity_turn.whole() * horizontal_velocity;
    run_on(
        tick,
        contact,
        turned_velocity.reject_from_normalized(tick.gravity_up()),
    );
    let pushback = (tick.body.center - target).reject_from_normalized(tick.gravity_up());
    let incoming = tick.character.velocity;
    tick.character.velocity = if is_wedged {
        contact.velocity
    } else if is_dragged {
        incoming
    } else {
        tick.probe
            .slide_along_walls(&tick.body, &contact, tick.character.velocity, pushback)
    };
    if is_stalled(tick, displacement, pushback) {
        tick.character.velocity = contact.velocity;
    }
    tick.hit_touched_wall(incoming);
    if tick.gravity_up().dot(velocity) > old_up.dot(velocity) {
        tick.keep_up_round_edge();
    }
    gravity_turn.angle > CREASE_ANGLE && tick.gravity_up().dot(velocity) < 0.0
}
