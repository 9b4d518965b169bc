//! Reading the hull back from the physics engine, and correcting what the engine gets wrong.

use glam::Vec3;

use super::spring::RideSpring;
use super::{Hover, HullState, min_launch_speed, ride_height};
use crate::collision::{Hit, Ray};
use crate::motion::body::Body;
use crate::motion::tick::Tick;
use crate::motion::{Character, Events, Input, Surroundings};
use crate::space::turn::{Turn, across};
use crate::space::{Moving, Pose};

/// A hull that has been slowed by less than this has not caught on anything, in m/s.
const MIN_SNAG_SPEED: f32 = 0.01;
/// A surface has deflected the hull if that has lost this fraction of its speed toward it.
const MIN_DEFLECTION_FRACTION: f32 = 0.1;
/// The change of velocity must also have more than this cosine (25°) with the surface's normal.
const MIN_DEFLECTION_COSINE: f32 = 0.9;

/// Implements [`Hover::follow`].
pub(super) fn follow(
    hover: &Hover,
    character: &mut Character,
    body: &Moving,
    surroundings: &Surroundings<'_>,
) -> Events {
    let Pose {
        position: center,
        rotation,
    } = body.pose;
    let is_valid =
        center.is_finite() && rotation.is_normalized() && (body.velocity + body.spin).is_finite();
    let Some(old_hull) = character.hull.filter(|_| is_valid) else {
        return Events::default();
    };
    let up = (rotation * Vec3::Y).normalize();
    let tilt = Turn::between(character.up, up, character.facing).whole();
    character.facing = across(tilt * character.facing, up);
    character.position = center - up * hover.settings.radius;
    character.up = up;
    let start_velocity = character.velocity;
    if !character.is_knocked_down() {
        character.velocity = body.velocity;
    }

    let Some(mut tick) = Tick::new(&hover.settings, character, &Input::default(), surroundings)
    else {
        return Events::default();
    };
    tick.body.center = center;
    tick.body.time = surroundings.end_time();
    undo_snag(&mut tick, &old_hull, start_velocity);
    let old_bottom = old_hull.center + old_hull.rotation * hover.hull().a;
    let is_touching_fixed = depenetrate_hull(&mut tick, old_bottom);
    if tick.character.ground.is_none() {
        hit_fixed_surfaces(&mut tick, old_hull.target_velocity, is_touching_fixed);
    }
    tick.character.position += tick.body.center - center;

    let mut hull = HullState {
        center: tick.body.center,
        rotation,
        spin: body.spin,
        is_touching_fixed,
        ..old_hull
    };
    // A deflection by a wall must not count as a launch on the next step.
    if hull.is_touching_fixed || old_hull.is_touching_fixed {
        hull.target_velocity = tick.character.velocity;
        if hull.target_velocity.distance(old_hull.target_velocity) > min_launch_speed(&tick) {
            hull.spring = RideSpring::default();
        }
    }
    tick.character.hull = Some(hull);
    tick.sample_gravity();
    tick.character.gravity = tick.gravity();

    if tick.character.ground.is_none() {
        record_fall_onto_hull(&mut tick, old_hull.target_velocity);
        tick.resolve_impact();
    }
    // A ragdoll has no spring to compress, so all of it must start above the ground.
    if tick.character.is_knocked_down() {
        let foot_depth = tick.body.foot_probe(0.0).penetration_depth();
        tick.character.position +=
            tick.body.up * foot_depth.clamp(0.0, ride_height(&hover.settings));
    }
    tick.update_triggers();
    tick.events
}

/// Returns the hull's capsule for a body at `center`. Its contacts are out of date.
fn hull_at<'a>(tick: &Tick<'a>, center: Vec3) -> Body<'a> {
    let ride_height = ride_height(tick.settings);
    let mut hull = tick.body.clone();
    hull.center = center + hull.up * ride_height;
    hull.segment_length = (tick.body.segment_length - ride_height).max(0.0);
    hull
}

/// Puts a grounded body back on the path that its thrust planned, if the engine has slowed it on a
/// wall that is not in its way. Engines catch on the seams between flush boxes.
fn undo_snag(tick: &mut Tick<'_>, old_hull: &HullState, start_velocity: Vec3) {
    let planned_velocity = old_hull.target_velocity;
    let travel = planned_velocity - tick.character.ground_velocity;
    let slowing = (planned_velocity - tick.character.velocity).dot(travel.normalize_or_zero());
    if tick.character.ground.is_none() || slowing < MIN_SNAG_SPEED * tick.body.scale {
        return;
    }
    let planned_center = old_hull.center + start_velocity.midpoint(planned_velocity) * tick.dt;
    let mut hull = hull_at(tick, planned_center);
    hull.update_contacts();
    let is_beside_wall = !hull.contacts.is_empty() && !hull.contacts.iter().any(|hit| hit.loose);
    if is_beside_wall && hull.penetration_depth() < hull.contact_margin() {
        tick.body.center = planned_center;
        tick.character.velocity = planned_velocity;
    }
}

/// Moves the body back to where it should have stopped, since a physics engine lets a fast body
/// sink into a wall for a step, and slides its velocity along that wall.
///
/// `old_bottom` is the centre of the hull's lower end before the step. Returns whether the hull
/// touches fixed geometry and could be freed from it. Otherwise nothing changes.
fn depenetrate_hull(tick: &mut Tick<'_>, old_bottom: Vec3) -> bool {
    let mut hull = hull_at(tick, tick.body.center);
    let simulated_bottom = hull.center;

    // Depenetration is reliable only after a move of at most half the radius. After a longer one,
    // a shape cast finds the first wall on the way.
    let half_radius = hull.radius * 0.5;
    let displacement = simulated_bottom - old_bottom;
    if displacement.length() > half_radius {
        let path = Ray::new(old_bottom, displacement, displacement.length()).radius(half_radius);
        let is_wall = |hit: &Hit| {
            let is_approached = (displacement - hit.velocity * tick.dt).dot(hit.normal) < 0.0;
            let is_slow = hit.velocity.length() * tick.dt < half_radius;
            !hit.loose && hit.distance > 0.0 && is_approached && is_slow
        };
        if let Some(wall) = hull.cast(path).filter(is_wall) {
            hull.center = path.at(wall.distance);
            // A one-way platform holds only a hull that is known to have come from its front.
            hull.set_approach_start(old_bottom);
        }
    }
    hull.update_contacts();
    if hull.contacts.iter().all(|hit| hit.loose) || !hull.depenetrate() {
        return false;
    }
    tick.body.center += hull.center - simulated_bottom;
    tick.character.velocity = hull.slide_velocity(tick.character.velocity);
    true
}

/// Handles each fixed surface that the hull has flown into at `incoming`. It touches that surface,
/// or has been deflected by it: a hull that hits with one end spins clear within the step.
fn hit_fixed_surfaces(tick: &mut Tick<'_>, incoming: Vec3, is_touching_fixed: bool) {
    let change = tick.character.velocity - incoming;
    if !is_touching_fixed && change.length() < min_launch_speed(tick) {
        return;
    }
    let mut hull = hull_at(tick, tick.body.center);
    hull.update_contacts_within(hull.contact_margin() + incoming.length() * tick.dt);
    for hit in hull.contacts.iter().filter(|hit| !hit.loose) {
        let closing_speed = (hit.velocity - incoming).dot(hit.normal);
        let has_deflected = change.dot(hit.normal) > closing_speed * MIN_DEFLECTION_FRACTION
            && change.dot(hit.normal) > change.length() * MIN_DEFLECTION_COSINE;
        if has_deflected || hit.distance <= hull.touch_distance() {
            hit_in_flight(tick, hit, incoming);
        }
    }
}

/// Bounces off `hit` or records the impact, for a hull that has flown into it at `incoming`.
fn hit_in_flight(tick: &mut Tick<'_>, hit: &Hit, incoming: Vec3) {
    let stopped = std::mem::replace(&mut tick.character.velocity, incoming);
    if !tick.bounce_off(hit, Vec3::ZERO) {
        tick.character.velocity = stopped;
        tick.record_impact_on((hit.velocity - incoming).dot(hit.normal), hit.normal);
    }
}

/// Records a fall onto a loose body that was too fast for the spring to catch, and that the hull
/// itself stopped.
fn record_fall_onto_hull(tick: &mut Tick<'_>, target_velocity: Vec3) {
    if tick
        .character
        .hull
        .is_some_and(|hull| hull.is_touching_fixed)
    {
        return;
    }
    let up = tick.gravity_up();
    let fall_speed = (tick.character.ground_velocity - target_velocity).dot(up);
    let lost_speed = (tick.character.velocity - target_velocity).dot(up);
    tick.record_impact(lost_speed.min(fall_speed));
}
