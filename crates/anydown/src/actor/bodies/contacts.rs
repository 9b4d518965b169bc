//! How a character pushes loose bodies, and is hit by them.
//!
//! A controller treats loose bodies as moving walls, so momentum is exchanged before each step:
//!
//! 1. Collect speculative contacts with the bodies that can arrive during the step. A sweep
//!    confirms each distant or fast one, so that a body which only flies past is no hit.
//! 2. Press on the body that the character stands on.
//! 3. Resolve each other contact that closes during the step as an inelastic collision. A grounded
//!    character also pushes with its legs.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::LooseBodies;
use crate::collision::{Capsule, Collision, Filter, Hit, Ray, SurfaceId, Sweep};
use crate::field::Query;
use crate::motion::{Character, Event, Hover, Input, Settings, Surroundings};
use crate::space::Moving;

/// The most contacts that are kept. They are the nearest.
const MAX_CONTACTS: usize = 16;
/// Contacts with one surface are merged if their normals have more than this cosine (45°).
const MERGE_COSINE: f32 = 0.7;
/// The gap at which a contact counts as closed, in radii.
const CONTACT_MARGIN_RADII: f32 = 1.0 / 30.0;
/// A contact is distant if its gap is more than this, and fast if it closes by more than this in
/// one step, in radii.
const SWEEP_DISTANCE_RADII: f32 = 1.0;
/// The most mass that a character rests on a body, in multiples of the body's mass. More would
/// shoot a light body out from under it.
const MAX_LOAD_RATIO: f32 = 4.0;
/// The force with which a character pushes, divided by its mass and its scale, in m/s².
const PUSH_ACCELERATION: f32 = 9.0;
/// A contact is underfoot if its normal and the character's up have at least this cosine (45°).
const UNDERFOOT_COSINE: f32 = 0.7;
/// A contact is on the straight side of a capsule if its normal is within this sine (3°) of level.
const MAX_SIDE_SINE: f32 = 0.05;
/// The speed above which a body that rises from underfoot hits a character of scale 1, in m/s.
const MIN_UNDERFOOT_HIT_SPEED: f32 = 0.5;
/// The speed over a sleeping body above which a character of scale 1 wakes it, in m/s.
const MIN_WAKING_SPEED: f32 = 0.01;

/// A character's speculative contacts with loose bodies, for one step of a physics engine.
///
/// Before the engine steps, call [`Self::find`] and then [`Self::exchange`]. They are separate so
/// that the engine need not be queried and changed at once.
#[derive(Clone, Debug, Default)]
pub struct BodyContacts {
    hits: ArrayVec<Hit, MAX_CONTACTS>,
    /// The length of the step, in seconds.
    dt: f32,
    /// The velocity of the frame that a new character starts at rest in, if there is one.
    start_velocity: Option<Vec3>,
}

impl BodyContacts {
    /// Finds the contacts of a kinematic character, for the step that `surroundings` describes.
    pub fn find(
        character: &Character,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Self {
        let dt = surroundings.dt as f32;
        let mut contacts = Self {
            hits: ArrayVec::new(),
            dt,
            start_velocity: start_velocity(character, settings, surroundings),
        };
        let velocity = contacts.start_velocity.unwrap_or(character.velocity);
        let capsule = character.capsule(settings);
        if !(capsule.a + capsule.b + velocity).is_finite() {
            return contacts;
        }
        let collision = surroundings.collision;
        let time = surroundings.time;
        let filter = Filter::ignoring(character.ignores);
        let sweep = Sweep::new(capsule, velocity * dt, time..time + surroundings.dt).filter(filter);
        let mover_speed = collision.mover_speed(&sweep);
        let near = capsule.radius * SWEEP_DISTANCE_RADII;
        let reach = near + mover_speed.max(velocity.length()) * dt;
        collision.contacts(&capsule, reach, time, &mut |hit| {
            let can_arrive = hit.distance <= near + hit.velocity.distance(velocity) * dt;
            let is_solid = filter.includes(hit.surface, hit.groups) && hit.is_front();
            if hit.loose && is_solid && can_arrive {
                contacts.add(hit);
            }
        });
        contacts.hits.retain(|hit| {
            let closing_speed = (hit.velocity - velocity).dot(hit.normal);
            if hit.distance.max(closing_speed * dt) <= near {
                return true;
            }
            let surface = OneSurface {
                collision,
                surface: hit.surface,
                mover_speed,
            };
            surface.impact(&sweep).map(|impact| *hit = impact).is_some()
        });
        contacts
    }

    /// Finds the contacts of a hover character. Its body collides in the engine, so these are only
    /// the ones that are fast enough to tunnel in its longest step.
    pub fn find_fast(
        character: &Character,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Self {
        let mut contacts = Self::find(character, settings, surroundings);
        let min_speed =
            settings.radius * SWEEP_DISTANCE_RADII / contacts.dt.max(Hover::LONGEST_STEP as f32);
        let ground_surface = character.ground.map(|ground| ground.surface);
        let velocity = contacts.start_velocity.unwrap_or(character.velocity);
        contacts.hits.retain(|hit| {
            let closing_speed = (hit.velocity - velocity).dot(hit.normal);
            closing_speed > min_speed && ground_surface != Some(hit.surface)
        });
        contacts
    }

    /// Adds `new`. Of two contacts with the same side of a surface, the nearer is kept.
    fn add(&mut self, new: Hit) {
        let is_same_side =
            |old: &Hit| old.surface == new.surface && old.normal.dot(new.normal) > MERGE_COSINE;
        let rival = if let Some(place) = self.hits.iter().position(is_same_side) {
            Some(&mut self.hits[place])
        } else if self.hits.try_push(new).is_err() {
            let hits = self.hits.iter_mut();
            hits.max_by(|a, b| a.distance.total_cmp(&b.distance))
        } else {
            None
        };
        if let Some(old) = rival
            && new.distance < old.distance
        {
            *old = new;
        }
    }

    /// Applies the character's weight and its pushes to the bodies, and their hits to the character.
    ///
    /// Returns an event if the bodies have hit the character hard enough to cause one.
    pub fn exchange(
        &self,
        bodies: &mut impl LooseBodies,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
    ) -> Option<Event> {
        if let Some(velocity) = self.start_velocity {
            character.velocity = velocity;
            character.ground_velocity = velocity;
        }
        self.apply_weight(bodies, character, settings);
        let ground_surface = character.ground.map(|ground| ground.surface);
        let mut knockback = Vec3::ZERO;
        for hit in &self.hits {
            if ground_surface != Some(hit.surface) {
                knockback += self.collide(hit, bodies, character, settings, input);
            }
        }
        if knockback == Vec3::ZERO {
            return None;
        }
        // The knockback is already in the velocity, and `shove` adds it.
        character.velocity -= knockback;
        character.shove(knockback, settings)
    }

    fn apply_weight(
        &self,
        bodies: &mut impl LooseBodies,
        character: &Character,
        settings: &Settings,
    ) {
        let Some(ground) = character.ground else {
            return;
        };
        // A concave body can have several contacts, and only the one at the ground point bears weight.
        let distance_squared = |hit: &Hit| hit.point.distance_squared(ground.point);
        let support = self
            .hits
            .iter()
            .filter(|hit| hit.surface == ground.surface)
            .min_by(|a, b| distance_squared(a).total_cmp(&distance_squared(b)));
        if let Some(support) = support
            && let Some(body) = bodies.body(ground.surface)
        {
            let weight = character.gravity * settings.mass.min(body.mass * MAX_LOAD_RATIO);
            let speed = character.velocity.distance(character.ground_velocity);
            if speed > MIN_WAKING_SPEED * settings.scale() {
                bodies.apply_impulse(ground.surface, weight * self.dt, support.point, true);
            } else {
                bodies.apply_load(ground.surface, weight * self.dt, support.point);
            }
        }
    }

    /// Resolves one contact, and returns the knockback: the part of the character's change of
    /// velocity that is due to the body's own motion. Running into a crate gives none.
    fn collide(
        &self,
        hit: &Hit,
        bodies: &mut impl LooseBodies,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
    ) -> Vec3 {
        let Some(body) = bodies.body(hit.surface).filter(|body| body.mass > 0.0) else {
            return Vec3::ZERO;
        };
        let point = contact_point(hit, body.center, &character.capsule(settings));
        let body_velocity = body.velocity_at(point);
        let closing_speed = (body_velocity - character.velocity).dot(hit.normal);
        if closing_speed * self.dt + settings.radius * CONTACT_MARGIN_RADII < hit.distance {
            return Vec3::ZERO;
        }
        let approach_speed = (body_velocity - character.ground_velocity).dot(hit.normal);
        let body_inverse_mass = body.inverse_effective_mass(point, hit.normal);
        let mut impulse = closing_speed.max(0.0) / (body_inverse_mass + settings.mass.recip());

        // Landing on a body is left to the controller, which needs the full speed of the fall.
        let is_from_side = hit.normal.dot(character.up) < UNDERFOOT_COSINE;
        let is_rising = approach_speed > MIN_UNDERFOOT_HIT_SPEED * settings.scale();
        let mut knockback = Vec3::ZERO;
        if impulse > 0.0 && (is_from_side || is_rising) {
            let velocity_change = hit.normal * (impulse / settings.mass);
            character.velocity += velocity_change;
            knockback = velocity_change * (approach_speed / closing_speed).clamp(0.0, 1.0);
        }
        // A grounded character pushes the body up to walking speed, as far as its strength allows.
        if character.ground.is_some() {
            let effort = -wish_direction(character, input).dot(hit.normal);
            let retreat_speed = impulse * body_inverse_mass - approach_speed;
            let needed_impulse = (effort * settings.walk_speed - retreat_speed) / body_inverse_mass;
            let max_force = settings.mass * PUSH_ACCELERATION * settings.scale();
            impulse += needed_impulse.min(max_force * self.dt * effort).max(0.0);
        }
        if impulse > 0.0 {
            bodies.apply_impulse(hit.surface, -hit.normal * impulse, point, true);
        }
        knockback
    }
}

/// Returns the velocity that a controller's first step gives a character who is new and has none.
/// Until then, the cargo of its own ship would seem to rush at it.
fn start_velocity(
    character: &Character,
    settings: &Settings,
    surroundings: &Surroundings<'_>,
) -> Option<Vec3> {
    if character.is_placed || character.velocity != Vec3::ZERO {
        return None;
    }
    let query = Query::new(character.capsule(settings).a, surroundings.time);
    let query = query.channel(surroundings.channel);
    Some(surroundings.gravity.carry(query, surroundings.dt).velocity)
}

/// Returns the point at which a contact's impulse acts on a body with this centre of mass.
///
/// A flat face touches the side of a capsule along a line, and a query reports either end of that.
/// An impulse there would spin the body round the character, so it acts level with the centre.
fn contact_point(hit: &Hit, center: Vec3, capsule: &Capsule) -> Vec3 {
    let Some(axis) = (capsule.b - capsule.a).try_normalize() else {
        return hit.point;
    };
    if hit.normal.dot(axis).abs() > MAX_SIDE_SINE {
        return hit.point;
    }
    let length = capsule.a.distance(capsule.b);
    let height = (center - capsule.a).dot(axis).clamp(0.0, length);
    let old_height = (hit.point - capsule.a).dot(axis).clamp(0.0, length);
    hit.point + axis * (height - old_height)
}

/// Returns the movement input as a vector in world space, with a length of at most 1.
fn wish_direction(character: &Character, input: &Input) -> Vec3 {
    let forward = character.heading();
    let right = forward.cross(character.up);
    let direction = forward * input.movement.y + right * input.movement.x;
    if direction.is_finite() {
        direction.clamp_length_max(1.0)
    } else {
        Vec3::ZERO
    }
}

/// One surface of a collision world.
struct OneSurface<'a> {
    collision: &'a dyn Collision,
    surface: SurfaceId,
    /// An upper bound on the surface's speed relative to the character, in m/s.
    mover_speed: f32,
}

impl OneSurface<'_> {
    /// Returns the first contact of `sweep`, with its point where that is at the sweep's start.
    fn impact(&self, sweep: &Sweep) -> Option<Hit> {
        let impact = self.sweep(sweep)?;
        let at_impact = self.frame(self.surface, sweep.time_at(impact.fraction))?;
        let at_start = self.frame(self.surface, sweep.time.start)?;
        let local_point = at_impact.pose.to_local(impact.hit.point);
        Some(Hit {
            point: at_start.pose.to_world(local_point),
            ..impact.hit
        })
    }
}

impl Collision for OneSurface<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.collision.contacts(capsule, reach, time, &mut |hit| {
            if hit.surface == self.surface {
                report(hit);
            }
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let hit = self.collision.cast(ray, time)?;
        (hit.surface == self.surface).then_some(hit)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.collision.frame(surface, time)
    }

    fn mover_speed(&self, _sweep: &Sweep) -> f32 {
        self.mover_speed
    }
}
