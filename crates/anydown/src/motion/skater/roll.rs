//! Rolling: the capsule's lower sphere moves as a particle that is constrained to the surface.
//!
//! Each substep takes these steps:
//!
//! 1. Move along the tangent plane, depenetrate, and shape cast back onto the surface.
//! 2. Take off if the surface curves away faster than gravity can hold the board to it.
//! 3. Rotate the velocity into the new tangent plane.
//! 4. Set the speed by conservation of energy, from the height gained or lost. A transition
//!    therefore loses no energy, however coarse its triangles are.
//! 5. Slide along any walls, and apply drag.

use glam::{Quat, Vec3};

use super::vert;
use crate::collision::Hit;
use crate::motion::body::Body;
use crate::motion::ground_probe::{GroundContact, GroundProbe};
use crate::motion::tick::Tick;
use crate::motion::{Button, Ground};
use crate::space::turn::Turn;

/// A surface whose normal has a smaller cosine (50°) with the one being ridden is a wall.
const MIN_RIDEABLE_COSINE: f32 = 0.64;
/// Gravity that turns past this cosine (50°) in one tick pulls the board off ground that is no
/// longer walkable.
const GRAVITY_SWING_COSINE: f32 = 0.64;
/// A contact is under the wheels if it touches the capsule's axis within this many body radii of
/// the lower sphere's centre.
const WHEEL_CONTACT_RADII: f32 = 0.5;
/// The length of the shape cast back onto the surface, as a fraction of the substep's length.
const SNAP_FRACTION: f32 = 0.6;
/// The extra length of the shape cast back onto the surface, in metres.
const SNAP_MARGIN: f32 = 0.005;
/// A slope with a smaller sine counts as level. Rounding tilts a normal a little, and a board with
/// no friction would otherwise wander off.
const MIN_SLOPE_SINE: f32 = 2e-3;
/// The board takes off when the ground has curved away by this speed, in m/s.
const TAKE_OFF_SPEED: f32 = 1.0;
/// The skater looks ahead for a lip when the ground curves away faster than this, in m/s.
const MIN_LIP_SEPARATION_SPEED: f32 = 0.02;
/// The distance that the skater looks ahead for a lip, in body radii.
const LIP_LOOKAHEAD_RADII: f32 = 0.5;
/// Ground is not a lip if gravity turns by more than this fraction of the turn of its normal.
const MAX_LIP_GRAVITY_TURN_FRACTION: f32 = 0.5;
/// The speed above which conservation of energy corrects the speed, in m/s.
const MIN_ENERGY_CORRECTION_SPEED: f32 = 1.0;
/// A normal that changes by less than this many radians in a substep shows no curvature.
const MIN_NORMAL_CHANGE: f32 = 1e-4;
/// The board follows the curvature only if it crosses it at more than this sine.
const MIN_CURVATURE_SINE: f32 = 0.1;

/// Returns whether `hit` touches the wheels, and not the rest of the body.
pub(super) fn is_under_wheels(body: &Body<'_>, hit: &Hit) -> bool {
    let point_on_axis = hit.point + hit.normal * (body.radius + hit.distance);
    point_on_axis.distance(body.center) < body.radius * WHEEL_CONTACT_RADII
}

/// Returns the wheel contact that continues ground with this `normal`. If there are several, it is
/// the one that `direction` points into most.
fn find_rideable(
    body: &Body<'_>,
    probe: &GroundProbe,
    normal: Vec3,
    direction: Vec3,
) -> Option<Hit> {
    body.touching()
        .filter(|hit| hit.normal.dot(normal) > MIN_RIDEABLE_COSINE && is_under_wheels(body, hit))
        .filter(|hit| !probe.is_edge_of_high_step(body, hit))
        .min_by(|a, b| a.normal.dot(direction).total_cmp(&b.normal.dot(direction)))
        .copied()
}

/// Moves the body back onto the surface after a move by `displacement`, and returns the new contact.
fn snap_to_surface(
    body: &mut Body<'_>,
    probe: &GroundProbe,
    normal: Vec3,
    displacement: Vec3,
) -> Option<Hit> {
    body.shape_cast(
        -normal,
        displacement.length() * SNAP_FRACTION + SNAP_MARGIN * body.scale,
    );
    find_rideable(body, probe, normal, displacement)
}

/// Grounds the skater on `hit`, with this velocity relative to it.
pub(super) fn ride_on(tick: &mut Tick<'_>, hit: &Hit, relative_velocity: Vec3) {
    tick.character.velocity = hit.carry_velocity() + relative_velocity;
    tick.set_grounded(GroundContact::new(hit, hit.point, hit.normal));
}

/// Grounds a skater who has been placed on a ramp that is too steep to stand on.
pub(super) fn start_on_ramp(tick: &mut Tick<'_>) {
    if tick.character.ground.is_some() {
        return;
    }
    let velocity = tick.character.velocity;
    let moves_along =
        |hit: &&Hit| (velocity - hit.velocity).dot(hit.normal).abs() < tick.max_separation_speed();
    let ramp = tick.body.touching().find(moves_along).copied();
    if let Some(hit) = ramp {
        ride_on(
            tick,
            &hit,
            (velocity - hit.carry_velocity()).reject_from_normalized(hit.normal),
        );
    }
}

/// Checks that a grounded skater still is. Since the last tick the ground may have gone, gravity
/// may have swung away, or the game may have launched the character.
pub(super) fn check_ground(tick: &mut Tick<'_>) {
    let Some(ground) = tick.character.ground else {
        return;
    };
    let velocity = tick.relative_velocity();
    let has_gravity_swung = tick.gravity_up().dot(tick.character.gravity_up) < GRAVITY_SWING_COSINE;
    let is_pulled_off = has_gravity_swung && !tick.probe.is_walkable(ground.normal);
    let is_launched = velocity.dot(ground.normal) > tick.max_separation_speed();
    match find_rideable(&tick.body, &tick.probe, ground.normal, velocity) {
        Some(hit) if !is_launched && !is_pulled_off => {
            tick.probe.footing = Some(GroundContact::new(&hit, ground.point, ground.normal));
        }
        _ => {
            tick.leave_ground();
            tick.character.coyote_timer = 0.0;
        }
    }
}

/// Rolls until the tick ends or the wheels leave the ground.
pub(super) fn roll(tick: &mut Tick<'_>) {
    let duration = tick.time_left();
    if duration <= 0.0 {
        return;
    }
    for substep in tick.substeps(tick.substep_speed() * duration) {
        let start_center = tick.body.center;
        let start_time = tick.body.time;
        let start_ground = tick.character.ground;
        let velocity = tick.relative_velocity();
        let ground_rotation = tick.move_with_ground(substep.end_time);
        // Gravity from before the ground moved would make level ground on a planet seem to slope.
        if tick.body.center != start_center || ground_rotation != Quat::IDENTITY {
            tick.sample_gravity();
        }
        let is_grounded = roll_substep(tick, ground_rotation * velocity, substep.dt);
        if !is_grounded {
            // The flight starts from where this substep did.
            tick.body.center = start_center;
            tick.body.time = start_time;
            take_off(tick, start_ground);
            return;
        }
    }
}

/// Leaves `ground` for vert air if it is a vert lip, and otherwise for free flight.
fn take_off(tick: &mut Tick<'_>, ground: Option<Ground>) {
    tick.body.update_contacts();
    tick.sample_gravity();
    tick.leave_ground();
    if let Some(ground) = ground {
        vert::try_enter(tick, &ground);
    }
}

/// Rolls for `dt` seconds from this velocity relative to the ground. Returns false if the wheels
/// would leave the ground.
fn roll_substep(tick: &mut Tick<'_>, velocity: Vec3, dt: f32) -> bool {
    let Some(Ground {
        normal: old_normal, ..
    }) = tick.character.ground
    else {
        return false;
    };
    let scale = tick.body.scale;
    let old_gravity = tick.gravity();
    let old_up = tick.gravity_up();
    let start_center = tick.body.center;
    let start_velocity = velocity.reject_from_normalized(old_normal);
    let mut downhill = old_gravity.reject_from_normalized(old_normal);
    if downhill.length() < old_gravity.length() * MIN_SLOPE_SINE {
        downhill = Vec3::ZERO;
    }

    let displacement = (start_velocity + downhill * (0.5 * dt)) * dt;
    tick.body.translate(displacement);
    let would_climb =
        (tick.body.overlapping()).any(|hit| must_not_lift(tick, hit, old_normal, start_velocity));
    let is_wedged = if would_climb {
        !tick.try_depenetrate(Some(old_normal), dt)
    } else {
        !tick.try_shortest_depenetration(dt)
    };
    if is_wedged {
        tick.undo_move(start_center);
        tick.character.velocity = tick.character.ground_velocity;
        return true;
    }
    let Some(hit) = snap_to_surface(&mut tick.body, &tick.probe, old_normal, displacement) else {
        return false;
    };
    tick.sample_gravity();

    // A board that has run down a wall to the floor lands on it.
    let is_floor = |other: &Hit| {
        is_wall(tick, other, hit.normal)
            && tick.probe.is_walkable(other.normal)
            && other.normal.dot(displacement) < 0.0
    };
    if !tick.probe.is_walkable(hit.normal) && tick.body.touching().any(is_floor) {
        return false;
    }

    let end_velocity = start_velocity + downhill * dt;
    let separation = separation_speed(end_velocity, hit.normal, tick.gravity_up() - old_up);
    let lift_speed = tick.character.lift_speed + separation + old_gravity.dot(old_normal) * dt;
    tick.character.lift_speed = lift_speed.max(0.0);
    if tick.character.lift_speed > TAKE_OFF_SPEED * scale {
        return false;
    }
    if separation > MIN_LIP_SEPARATION_SPEED * scale
        && is_lip_ahead(tick, old_normal, &hit, end_velocity, old_up)
    {
        return false;
    }

    let surface_turn = Turn::between(old_normal, hit.normal, tick.character.facing);
    let mut new_velocity = surface_turn.whole() * end_velocity;
    let speed = new_velocity.length();
    // Depenetration from a wall moves the body in a way that says nothing about its energy.
    let is_clear_of_walls = !(tick.body.touching()).any(|other| is_wall(tick, other, hit.normal));
    if is_clear_of_walls && speed > MIN_ENERGY_CORRECTION_SPEED * scale {
        let start_speed_squared = (end_velocity - downhill * dt).length_squared();
        let twice_work = (old_gravity + tick.gravity()).dot(tick.body.center - start_center);
        let conserved_speed = (start_speed_squared + twice_work).max(0.0).sqrt();
        let normal_change = hit.normal - old_normal;
        let error_direction = if normal_change.length() > MIN_NORMAL_CHANGE {
            normal_change
        } else {
            downhill
        };
        new_velocity = with_speed(new_velocity, conserved_speed, error_direction);
        let speed = new_velocity.length();
        if speed > 0.0 {
            new_velocity *= pump(tick, speed, -separation) / speed;
        }
    }
    ride_on(tick, &hit, new_velocity);

    if !is_clear_of_walls {
        let contact = GroundContact::new(&hit, hit.point, hit.normal);
        let incoming = tick.character.velocity;
        tick.character.velocity =
            contact.slide_along(&tick.body, tick.character.velocity, Vec3::ZERO, |other| {
                is_wall(tick, other, hit.normal)
            });
        tick.hit_touched_wall(incoming);
    }
    tick.apply_drag(dt);
    true
}

/// Returns whether `hit` is a wall that would wedge the wheels off ground with this `normal`, although
/// meeting it at `velocity` is not enough to take off.
fn must_not_lift(tick: &Tick<'_>, hit: &Hit, normal: Vec3, velocity: Vec3) -> bool {
    let lean = hit.normal.dot(normal);
    let is_leaning_wall =
        lean > 0.0 && lean <= MIN_RIDEABLE_COSINE && !tick.probe.is_walkable(hit.normal);
    let lift_speed = -velocity.dot(hit.normal) * lean;
    (is_leaning_wall && lift_speed < TAKE_OFF_SPEED * tick.body.scale)
        || (hit.normal.dot(tick.gravity_up()) > 0.0
            && tick.probe.is_edge_of_high_step(&tick.body, hit))
}

/// Returns whether `hit` stops a board that is on ground with this `normal`.
fn is_wall(tick: &Tick<'_>, hit: &Hit, normal: Vec3) -> bool {
    hit.normal.dot(normal) <= MIN_RIDEABLE_COSINE
        || tick.probe.is_edge_of_high_step(&tick.body, hit)
}

/// Returns `velocity` with its length corrected to `speed`.
///
/// The error comes from the surface's curvature or its slope, so it is corrected only along that
/// `direction`. Speed along a pipe is then left alone.
fn with_speed(velocity: Vec3, speed: f32, direction: Vec3) -> Vec3 {
    let direction = direction.normalize_or_zero();
    let across = velocity.dot(direction);
    let corrected_squared = across * across + speed * speed - velocity.length_squared();
    let min_across = velocity.length() * MIN_CURVATURE_SINE;
    if across.abs() < min_across {
        return velocity;
    }
    velocity + direction * (corrected_squared.max(0.0).sqrt().copysign(across) - across)
}

/// Returns the speed at which ground with this `normal` falls away from `velocity`.
///
/// Ground that curves only as much as gravity does counts as flat, so no speed throws a skater off
/// a planet. `up_change` is the change in gravity's up over the substep.
fn separation_speed(velocity: Vec3, normal: Vec3, up_change: Vec3) -> f32 {
    let speed = velocity.dot(normal);
    let due_to_gravity = velocity
        .dot(up_change)
        .clamp(speed.min(0.0), speed.max(0.0));
    speed - due_to_gravity
}

/// Returns whether the board would take off a little farther on. Looking ahead lets the skater
/// leave a sharp lip at the ramp's angle, before the sphere has started to roll over it.
fn is_lip_ahead(
    tick: &Tick<'_>,
    old_normal: Vec3,
    hit: &Hit,
    velocity: Vec3,
    old_up: Vec3,
) -> bool {
    let mut body = tick.body.clone();
    let direction = velocity
        .reject_from_normalized(hit.normal)
        .normalize_or_zero();
    let displacement = direction * (body.radius * LIP_LOOKAHEAD_RADII);
    body.translate(displacement);
    if !body.depenetrate() {
        return false;
    }
    let Some(next_hit) = snap_to_surface(&mut body, &tick.probe, hit.normal, displacement) else {
        return true;
    };
    let up_change = (tick.gravity_up() - old_up).length();
    let normal_change = (hit.normal - old_normal).length();
    let gravity_follows_surface = up_change > normal_change * MAX_LIP_GRAVITY_TURN_FRACTION;
    let speed_from_gravity =
        -tick.gravity().dot(old_normal) * displacement.length() / velocity.length();
    !gravity_follows_surface
        && velocity.dot(next_hit.normal) - speed_from_gravity > TAKE_OFF_SPEED * body.scale
}

/// Returns `speed` with the gain from pumping, which is a fraction of the speed that the transition
/// deflected in this substep.
fn pump(tick: &Tick<'_>, speed: f32, deflected_speed: f32) -> f32 {
    if !tick.input.held.contains(Button::Sprint) || deflected_speed <= 0.0 {
        return speed;
    }
    let max_speed = tick.settings.push_speed * tick.settings.sprint_factor;
    speed.max((speed + deflected_speed * tick.settings.pump_gain).min(max_speed))
}
