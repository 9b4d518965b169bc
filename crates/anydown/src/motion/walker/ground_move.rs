//! Walking: move and slide along the ground, with step-up and ground snapping.
//!
//! Each substep takes these steps:
//!
//! 1. Move with the ground, and then along it. Sample gravity at the new position.
//! 2. Depenetrate along the floor, so that walls are not climbed.
//! 3. If a wall was in the way, try to step up onto it.
//! 4. Otherwise snap down to the ground, or leave the ground if there is none in reach.
//! 5. Turn the velocity with gravity, and slide it along any walls.

use glam::Vec3;

use crate::collision::Hit;
use crate::motion::Ground;
use crate::motion::body::{Body, CONTACT_MARGIN};
use crate::motion::ground_probe::{GroundContact, MAX_SNAP_GRAVITY_TURN};
use crate::motion::tick::Tick;
use crate::space::planes::HalfSpaces;
use crate::space::turn::Turn;

/// If gravity turns by more than this many radians in a substep, the character has crossed a
/// crease, such as the corner of a room.
const CREASE_ANGLE: f32 = 0.35;
/// The minimum speed by which the length of the extra substep past a crease is found, in m/s.
const MIN_CREASE_SPEED: f32 = 0.1;
/// The extra height to which the body is raised when it steps up, in units of [`Body::slop`].
const STEP_CLEARANCE_SLOPS: f32 = 4.0;
/// The amount by which a step may exceed `step_height`, in units of [`Body::slop`].
const STEP_TOLERANCE_SLOPS: f32 = 10.0;
/// A contact within this horizontal distance of the ground point is the ground itself, in metres.
const SAME_POINT_DISTANCE: f32 = 1e-3;

/// Stands the character on `contact`, with the speed and heading of `horizontal_velocity`.
pub(super) fn run_on(tick: &mut Tick<'_>, contact: GroundContact, horizontal_velocity: Vec3) {
    let along_ground = tick
        .probe
        .project_onto_slope(horizontal_velocity, contact.ground.normal);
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
    let horizontal_velocity = tick.accelerate_on_foot(flattened_velocity(tick));
    let along_ground = tick
        .probe
        .project_onto_slope(horizontal_velocity, ground.normal);
    tick.character.velocity = tick.character.ground_velocity + along_ground;
}

/// Walks until the tick ends or the character leaves the ground.
pub(super) fn walk(tick: &mut Tick<'_>) {
    for substep in tick.substeps(tick.substep_speed() * tick.time_left()) {
        let ground_rotation = tick.move_with_ground(substep.end_time);
        tick.character.velocity =
            ground_rotation * tick.relative_velocity() + tick.character.ground_velocity;
        let crossed_crease = walk_substep(tick, substep.dt);
        if crossed_crease {
            // In the very corner both walls are equally near, and gravity could switch back to the
            // first. A short extra substep takes the body past that point.
            let speed = tick.relative_velocity().length().max(MIN_CREASE_SPEED);
            walk_substep(tick, CONTACT_MARGIN / speed);
        }
        if tick.character.ground.is_none() {
            return;
        }
    }
    tick.sample_gravity();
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
    tick.body.translate(displacement);
    tick.sample_gravity();

    let gravity_turn = Turn::between(old_up, tick.gravity_up(), tick.character.facing);
    let floor_normal = if tick.probe.is_walkable(old_ground.normal) {
        old_ground.normal
    } else {
        tick.gravity_up()
    };
    let snap_distance = if gravity_turn.angle < MAX_SNAP_GRAVITY_TURN {
        let slope_drop = displacement.length() * tick.probe.max_slope_tangent;
        tick.settings.step_height.max(slope_drop) + CONTACT_MARGIN
    } else {
        CONTACT_MARGIN
    };

    let hit_wall = tick.body.contacts.iter().any(|hit| {
        hit.distance < -tick.body.slop()
            && !tick.probe.is_walkable(hit.normal)
            && hit.normal.dot(displacement) < 0.0
    });
    let is_wedged = !tick.probe.depenetrate(&mut tick.body, Some(floor_normal));
    if is_wedged {
        tick.undo_move(start_center);
    }
    let step = if hit_wall {
        try_step_up(tick, start_center, displacement, &old_ground)
    } else {
        None
    };
    let Some(contact) = step.or_else(|| tick.probe.snap_to_ground(&mut tick.body, snap_distance))
    else {
        // Rounding the edge has tilted the velocity downward, which would turn a drop into a dive.
        if velocity.dot(old_up) < 0.0 {
            tick.character.velocity = tick.character.ground_velocity + horizontal_velocity;
        }
        tick.leave_ground();
        return false;
    };

    let new_velocity = if is_wedged && step.is_none() {
        Vec3::ZERO
    } else {
        gravity_turn.whole() * horizontal_velocity
    };
    run_on(
        tick,
        contact,
        new_velocity.reject_from_normalized(tick.gravity_up()),
    );
    if hit_wall {
        slide_along_walls(tick, &contact);
    }
    gravity_turn.angle > CREASE_ANGLE && tick.gravity_up().dot(velocity) < 0.0
}

/// Repeats a blocked move from one step higher: up, forward and down again. The result is kept if
/// it gets farther than the blocked move did, and ends on ground that is at most a step higher.
fn try_step_up(
    tick: &mut Tick<'_>,
    start_center: Vec3,
    displacement: Vec3,
    old_ground: &Ground,
) -> Option<GroundContact> {
    let probe = tick.probe;
    let step_height = tick.settings.step_height;
    let forward = displacement.reject_from_normalized(probe.up);
    let progress = |body: &Body<'_>| (body.center - start_center).dot(forward.normalize_or_zero());
    let blocked_progress = progress(&tick.body);
    let gets_farther = |body: &Body<'_>| progress(body) > blocked_progress + body.slop();

    let mut body = tick.body.clone();
    body.center = start_center;
    body.update_contacts();
    let lift = body.shape_cast(probe.up, step_height + body.slop() * STEP_CLEARANCE_SLOPS);
    body.translate(forward);
    if !probe.depenetrate(&mut body, Some(probe.up)) || !gets_farther(&body) {
        return None;
    }
    let contact = probe.snap_to_ground(&mut body, lift + CONTACT_MARGIN)?;

    let rise = (contact.ground.point - old_ground.point).dot(probe.up);
    let is_low_enough = rise <= step_height + body.slop() * STEP_TOLERANCE_SLOPS;
    if !is_low_enough || !gets_farther(&body) {
        return None;
    }
    tick.body = body;
    Some(contact)
}

/// Removes the velocity that points into touched walls, keeping it in the plane of the ground.
fn slide_along_walls(tick: &mut Tick<'_>, contact: &GroundContact) {
    let up = tick.gravity_up();
    let velocity = tick.character.velocity;
    let is_stood_on = |hit: &Hit| {
        let offset = (contact.ground.point - hit.point).reject_from_normalized(up);
        hit.normal.dot(up) > 0.0 && offset.length() < SAME_POINT_DISTANCE + tick.body.slop()
    };
    let mut walls = HalfSpaces::default();
    for hit in tick.body.touching().rev() {
        if is_stood_on(hit) || tick.probe.is_walkable(hit.normal) {
            continue;
        }
        let along_ground = hit.normal.reject_from_normalized(contact.ground.normal);
        if let Some(outward) = along_ground.try_normalize() {
            walls.add(outward, outward.dot(hit.velocity - velocity));
        }
    }
    tick.character.velocity = walls
        .shortest_move()
        .map_or(contact.velocity, |change| velocity + change);
}
