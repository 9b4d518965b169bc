//! How a walker or a skater pushes loose bodies, and is hit by them.
//!
//! The controller treats loose bodies as moving walls, so momentum is exchanged before each step:
//!
//! 1. [`find_contacts`] collects speculative contacts with the nearby bodies.
//! 2. [`apply_weight`] presses on the body that the character stands on.
//! 3. [`exchange_momentum`] resolves each other contact that closes during the step as an inelastic
//!    collision. A grounded character also pushes with its legs.

use anydown::collision::{Capsule, Collision, Hit};
use anydown::glam::Vec3;
use anydown::motion::{Character, Event, Input, Settings};
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use crate::engine::Engine;

/// The highest speed of an approaching body that the search for contacts allows for, in metres per
/// second.
const MAX_APPROACH_SPEED: f32 = 100.0;
/// Contacts with one body are merged if their normals have more than this cosine (45°).
const MERGE_COSINE: f32 = 0.7;
/// The gap at which a contact counts as closed, in metres.
const CONTACT_MARGIN: f32 = 0.01;
/// The most mass that a character rests on a body, in multiples of the body's mass. More would
/// shoot a light body out from under it.
const MAX_LOAD_RATIO: f32 = 4.0;
/// The force with which a character pushes, divided by its mass, in metres per second squared.
const PUSH_ACCELERATION: f32 = 9.0;
/// A contact is underfoot if its normal and the character's up have at least this cosine (45°).
const UNDERFOOT_COSINE: f32 = 0.7;
/// The speed above which a body that rises from underfoot hits the character, in metres per second.
const MIN_UNDERFOOT_HIT_SPEED: f32 = 0.5;
/// The lowest closing speed that is divided by, in metres per second.
const MIN_CLOSING_SPEED: f32 = 1e-3;

/// A speculative contact between a character and a loose body. The normal points at the character.
pub(super) struct BodyContact {
    body: RigidBodyHandle,
    hit: Hit,
}

/// Returns the nearest contact from each direction with each loose body that could reach the
/// character in `dt` seconds.
///
/// Returns `None` if the level has no loose bodies, or the character's state is not finite.
pub(super) fn find_contacts(
    engine: &Engine,
    character: &Character,
    settings: &Settings,
    dt: f32,
) -> Option<Vec<BodyContact>> {
    let collision = engine.loose_body_collision()?;
    let capsule = Capsule {
        a: character.position + character.up * settings.radius,
        b: character.position + character.up * settings.eye_height(),
        radius: settings.radius,
    };
    if !(capsule.a + capsule.b + character.velocity).is_finite() {
        return None;
    }
    let mut contacts = Vec::new();
    let reach = MAX_APPROACH_SPEED * dt;
    collision.contacts(&capsule, reach, engine.time, &mut |hit| {
        if let Some(body) = collision.body_of(hit.surface) {
            merge_contact(&mut contacts, BodyContact { body, hit });
        }
    });
    Some(contacts)
}

/// Adds `new` to `contacts`. Of two contacts with the same side of a body, the nearer is kept.
fn merge_contact(contacts: &mut Vec<BodyContact>, new: BodyContact) {
    let same_side = contacts
        .iter_mut()
        .find(|old| old.body == new.body && old.hit.normal.dot(new.hit.normal) > MERGE_COSINE);
    match same_side {
        Some(old) if new.hit.distance < old.hit.distance => *old = new,
        Some(_) => {}
        None => contacts.push(new),
    }
}

/// Applies the character's weight for `dt` seconds to the loose body that it stands on, if any.
pub(super) fn apply_weight(
    engine: &mut Engine,
    contacts: &[BodyContact],
    character: &Character,
    settings: &Settings,
    dt: f32,
) {
    let Some(ground) = character.ground else {
        return;
    };
    // A concave body can have several contacts, and only the one at the ground point bears weight.
    let distance_squared = |contact: &BodyContact| contact.hit.point.distance_squared(ground.point);
    let Some(support) = contacts
        .iter()
        .filter(|contact| contact.hit.surface == ground.surface)
        .min_by(|a, b| distance_squared(a).total_cmp(&distance_squared(b)))
    else {
        return;
    };
    let body = &mut engine.world.bodies[support.body];
    let weight = character.gravity * settings.mass.min(body.mass() * MAX_LOAD_RATIO);
    let wake_up = character.velocity != Vec3::ZERO;
    body.apply_impulse_at_point(weight * dt, support.hit.point, wake_up);
}

/// Resolves the contacts that close within `dt` seconds, except those with the character's ground.
///
/// Returns an event if the bodies have hit the character hard enough to cause one.
pub(super) fn exchange_momentum(
    engine: &mut Engine,
    contacts: &[BodyContact],
    character: &mut Character,
    settings: &Settings,
    input: &Input,
    dt: f32,
) -> Option<Event> {
    let ground_surface = character.ground.map(|ground| ground.surface);
    let wish_direction = wish_direction(character, input);
    let character_inverse_mass = settings.mass.recip();
    // The part of the character's change of velocity that is due to the bodies' own motion. Only
    // this can knock it down, so running into a crate does not.
    let mut knockback = Vec3::ZERO;
    for BodyContact { body, hit } in contacts {
        if ground_surface == Some(hit.surface) {
            continue;
        }
        let body = &mut engine.world.bodies[*body];
        let approach_speed = body.velocity_at_point(hit.point).dot(hit.normal);
        let closing_speed = approach_speed - character.velocity.dot(hit.normal);
        if closing_speed * dt + CONTACT_MARGIN < hit.distance {
            continue;
        }
        let body_inverse_mass = inverse_effective_mass(body, hit);
        let mut impulse = closing_speed.max(0.0) / (body_inverse_mass + character_inverse_mass);
        // Landing on a body is left to the controller, which needs the full speed of the fall.
        let is_from_side = hit.normal.dot(character.up) < UNDERFOOT_COSINE;
        if is_from_side || approach_speed > MIN_UNDERFOOT_HIT_SPEED {
            let speed_change = impulse * character_inverse_mass;
            let body_share = approach_speed / closing_speed.max(MIN_CLOSING_SPEED);
            character.velocity += hit.normal * speed_change;
            knockback += hit.normal * (speed_change * body_share.clamp(0.0, 1.0));
        }
        // A grounded character pushes the body up to walking speed, as far as its strength allows.
        if character.ground.is_some() {
            let effort = -wish_direction.dot(hit.normal);
            let target_speed = effort * settings.walk_speed;
            let retreat_speed = impulse * body_inverse_mass - approach_speed
                + character.ground_velocity.dot(hit.normal);
            let needed_impulse = (target_speed - retreat_speed) / body_inverse_mass;
            let max_impulse = settings.mass * PUSH_ACCELERATION * dt * effort;
            impulse += needed_impulse.min(max_impulse).max(0.0);
        }
        body.apply_impulse_at_point(-hit.normal * impulse, hit.point, impulse > 0.0);
    }
    // The knockback is already in the velocity, and `shove` adds it.
    character.velocity -= knockback;
    character.shove(knockback, settings)
}

/// Returns the movement input as a vector in world space, with a length of at most 1.
fn wish_direction(character: &Character, input: &Input) -> Vec3 {
    let right = character.facing.cross(character.up);
    let direction = character.facing * input.movement.y + right * input.movement.x;
    if direction.is_finite() {
        direction.clamp_length_max(1.0)
    } else {
        Vec3::ZERO
    }
}

/// Returns the speed that a unit impulse along the hit's normal gives the body at the hit's point.
fn inverse_effective_mass(body: &RigidBody, hit: &Hit) -> f32 {
    let torque_arm = (hit.point - body.center_of_mass()).cross(hit.normal);
    let inverse_inertia = body.mass_properties().effective_world_inv_inertia;
    body.mass().recip() + torque_arm.dot(inverse_inertia * torque_arm)
}
