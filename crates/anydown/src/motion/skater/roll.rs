//! Rolling. The lower sphere is a bead on the surface. Each stride turns its travel with the
//! surface and takes its speed from the height that it gained or lost, so no energy leaks away in
//! a transition, however coarse the triangles.

use glam::Vec3;

use super::vert;
use crate::collision::Hit;
use crate::motion::air::PARTING_SPEED;
use crate::motion::body::Body;
use crate::motion::footing::Footing;
use crate::motion::tick::Tick;
use crate::motion::{Button, Ground};
use crate::space::turn::Turn;

/// A surface that meets the one being ridden at a smaller cosine than this (50°) is a wall.
const KINK: f32 = 0.64;
/// The wheels let go when the ground has fallen away by this many metres a second.
const LIFT_OFF: f32 = 1.0;
/// A steep surface is landed on if the flight meets it at a smaller sine than this (40°).
const GLANCE: f32 = 0.64;

/// Whether the wheels touch it, and not the body.
fn is_under_wheels(body: &Body<'_>, hit: &Hit) -> bool {
    (hit.point + hit.normal * (body.radius + hit.distance)).distance(body.center)
        < body.radius * 0.5
}

/// Of what the wheels touch that carries on from ground with this `normal`, what `travel` runs into most.
fn rideable(body: &Body<'_>, normal: Vec3, travel: Vec3) -> Option<Hit> {
    let candidates = body
        .touching()
        .filter(|hit| hit.normal.dot(normal) > KINK && is_under_wheels(body, hit));
    candidates
        .min_by(|a, b| a.normal.dot(travel).total_cmp(&b.normal.dot(travel)))
        .copied()
}

/// Moves the body by `step`, and back onto the surface.
fn follow(body: &mut Body<'_>, normal: Vec3, step: Vec3) -> Option<Hit> {
    body.shift(step);
    body.back_out().then_some(())?;
    body.advance(-normal, step.length() * 0.6 + 0.005);
    rideable(body, normal, step)
}

fn ride_on(tick: &mut Tick<'_>, hit: &Hit, travel: Vec3) {
    tick.character.velocity = hit.velocity + travel;
    tick.stand(Footing::on(hit, hit.point, hit.normal));
}

/// A skater who is put on a steep ramp begins by riding it.
pub(super) fn mount(tick: &mut Tick<'_>) {
    let along = |hit: &&Hit| {
        (tick.character.velocity - hit.velocity)
            .dot(hit.normal)
            .abs()
            < PARTING_SPEED
    };
    let ramp = tick.body.touching().find(along).copied();
    if let Some(hit) = ramp.filter(|_| tick.character.ground.is_none()) {
        ride_on(
            tick,
            &hit,
            (tick.character.velocity - hit.velocity).reject_from_normalized(hit.normal),
        );
    }
}

/// The ground may have gone, or the game may have launched the character.
pub(super) fn keep_contact(tick: &mut Tick<'_>) {
    let (Some(ground), travel) = (tick.character.ground, tick.own_velocity()) else {
        return;
    };
    // Gravity that has just swung away takes the board with it at once.
    let pulled_off =
        tick.slopes.up.dot(tick.character.gravity_up) < KINK && !tick.slopes.holds(ground.normal);
    let launched = travel.dot(ground.normal) > PARTING_SPEED;
    if launched || pulled_off || rideable(&tick.body, ground.normal, travel).is_none() {
        tick.leave_ground();
        tick.character.coyote = 0.0;
    }
}

/// Rolls until the tick ends or the wheels leave the ground.
pub(super) fn roll(tick: &mut Tick<'_>) {
    let (start, end) = (tick.body.time, tick.around.time + tick.around.dt);
    let seconds = (end - start) as f32;
    let fastest = tick
        .character
        .velocity
        .length()
        .max(tick.own_velocity().length());
    let strides = tick.body.strides(fastest * seconds);
    for number in (1..=strides).filter(|_| seconds > 0.0) {
        let before = (tick.body.center, tick.body.time, tick.character.ground);
        let travel = tick.own_velocity();
        let turn = tick.ride(start + (end - start) * f64::from(number) / f64::from(strides));
        if !stride(tick, turn * travel, seconds / strides as f32) {
            (tick.body.center, tick.body.time, tick.character.ground) = before;
            return take_off(tick);
        }
    }
}

fn take_off(tick: &mut Tick<'_>) {
    tick.body.look();
    tick.feel();
    let ground = tick.character.ground;
    tick.leave_ground();
    if let Some(ground) = ground {
        vert::enter(tick, &ground);
    }
}

/// False if the wheels would leave the ground.
fn stride(tick: &mut Tick<'_>, travel: Vec3, seconds: f32) -> bool {
    let Some(Ground { normal, .. }) = tick.character.ground else {
        return false;
    };
    let (gravity, from, old_up) = (tick.pull.gravity, tick.body.center, tick.slopes.up);
    let (travel, downhill) = (
        travel.reject_from_normalized(normal),
        gravity.reject_from_normalized(normal),
    );
    // Rounding tilts a normal a little, and a board with no friction would wander off.
    let downhill = if downhill.length() < gravity.length() * 2e-3 {
        Vec3::ZERO
    } else {
        downhill
    };
    let step = (travel + downhill * (0.5 * seconds)) * seconds;
    let Some(hit) = follow(&mut tick.body, normal, step) else {
        return tick.body.depth() > tick.body.slop() && stop_at(tick, from);
    };
    tick.feel();
    let rolled = travel + downhill * seconds;
    let parting = parting_speed(rolled, hit.normal, tick.slopes.up - old_up);
    tick.character.lift = (tick.character.lift + parting + gravity.dot(normal) * seconds).max(0.0);
    if tick.character.lift > LIFT_OFF
        || (parting > 0.02 && is_lip(tick, normal, &hit, rolled, old_up))
    {
        return false;
    }
    let mut travel = Turn::between(normal, hit.normal, tick.character.facing).whole() * rolled;
    let speed = travel.length();
    // Backing out of a wall moves the body in a way that says nothing of its speed.
    let is_free = tick
        .body
        .touching()
        .all(|other| other.normal.dot(hit.normal) > KINK);
    if is_free && speed > 1.0 {
        let work = (gravity + tick.pull.gravity).dot(tick.body.center - from);
        let by_energy = ((rolled - downhill * seconds).length_squared() + work)
            .max(0.0)
            .sqrt();
        let pumped = pump(tick, by_energy, -parting);
        travel *= pumped / speed;
    }
    ride_on(tick, &hit, travel);
    if !is_free {
        tick.character.velocity = tick.body.slide(tick.character.velocity);
        let into_ground = tick.own_velocity().project_onto_normalized(hit.normal);
        tick.character.velocity -= into_ground;
    }
    tick.resist(seconds);
    true
}

/// A gap too narrow for the body stops it.
fn stop_at(tick: &mut Tick<'_>, from: Vec3) -> bool {
    tick.body.center = from;
    tick.body.look();
    tick.make_room();
    tick.character.velocity = tick.character.ground_velocity;
    true
}

/// How fast ground with this `normal` falls away from `travel`. Ground that curves only as gravity
/// does, as a planet's, counts as flat: no speed throws a skater off it.
fn parting_speed(travel: Vec3, normal: Vec3, turn_of_up: Vec3) -> f32 {
    let parting = travel.dot(normal);
    parting
        - travel
            .dot(turn_of_up)
            .clamp(parting.min(0.0), parting.max(0.0))
}

/// Looks a little ahead, so that a sharp lip is left whole and not after being half rounded.
fn is_lip(tick: &Tick<'_>, normal: Vec3, hit: &Hit, travel: Vec3, old_up: Vec3) -> bool {
    let mut ahead = tick.body.clone();
    let step = travel
        .reject_from_normalized(hit.normal)
        .normalize_or_zero()
        * (tick.body.radius * 0.5);
    let Some(next) = follow(&mut ahead, hit.normal, step) else {
        return ahead.is_clear();
    };
    let turned = (tick.slopes.up - old_up).length() > (hit.normal - normal).length() * 0.5;
    let held = -tick.pull.gravity.dot(normal) * step.length() / travel.length();
    !turned && travel.dot(next.normal) - held > LIFT_OFF
}

/// Pumping gains a part of the speed that the transition turns aside.
fn pump(tick: &Tick<'_>, speed: f32, turned_aside: f32) -> f32 {
    let most = tick.settings.push_speed * tick.settings.sprint_factor;
    match tick.input.held.contains(Button::Sprint) && turned_aside > 0.0 {
        true => speed.max((speed + turned_aside * tick.settings.pump_gain).min(most)),
        false => speed,
    }
}

/// Lands on gentle ground, or on a ramp that the flight is nearly in line with.
pub(super) fn land(tick: &mut Tick<'_>) -> bool {
    let (up, velocity, in_vert) = (
        tick.slopes.up,
        tick.character.velocity,
        tick.character.vert.is_some(),
    );
    let takes = |hit: &&Hit| {
        let arriving = velocity - hit.velocity;
        let closing = -arriving.dot(hit.normal);
        let glances =
            closing < arriving.length() * GLANCE && (hit.vert || hit.normal.dot(up) > 0.15);
        let fits = if in_vert {
            arriving.dot(up) < 0.0
        } else {
            closing >= 0.0 && (glances || tick.slopes.holds(hit.normal))
        };
        fits && is_under_wheels(&tick.body, hit)
    };
    let Some(&hit) = tick.body.touching().find(takes) else {
        return false;
    };
    let arriving = velocity - hit.velocity;
    let mut travel = arriving.reject_from_normalized(hit.normal);
    if in_vert && !tick.slopes.holds(hit.normal) {
        travel = travel.normalize_or_zero() * arriving.length();
    }
    ride_on(tick, &hit, travel);
    tick.character.lift = 0.0;
    tick.announce_landing((travel - arriving).dot(up));
    true
}
