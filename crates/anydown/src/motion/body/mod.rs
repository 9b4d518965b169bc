//! The capsule's collision handling: move and slide, by discrete substeps and depenetration.
//!
//! The controllers build each substep from these operations:
//!
//! 1. [`Body::translate`] moves the capsule and queries its contacts.
//! 2. [`Body::depenetrate`] moves it out of whatever it now overlaps.
//! 3. [`Body::slide_velocity`] removes the velocity that points into touched surfaces.
//!
//! There is no skin width. In a substep, nothing approaches the capsule by more than half its
//! radius, so its axis never reaches a surface, and depenetration always pushes it back to the side
//! that it came from. [`Body::shape_cast`] is built on the same contact query.

mod contacts;
mod free_space;
mod squeeze;

use arrayvec::ArrayVec;
use glam::Vec3;

use self::contacts::Approach;
use super::frame::Remainder;
use super::memory::Crushers;
use super::{Character, Settings, Surroundings};
use crate::collision::{Capsule, Collision, Filter, Hit, Ray};
use crate::space::planes::HalfSpaces;

/// Surfaces within this many metres count as contacts, so that depenetrating from one does not
/// push the capsule into the next.
const CONTACT_MARGIN: f32 = 0.02;
/// A surface this many metres away still counts as touched.
const TOUCH_DISTANCE: f32 = 0.002;
/// The smallest gap or overlap that is not rounding error near the origin, in metres.
const SLOP: f32 = 1e-4;
/// The slop shrinks with the character only down to this scale, since the level's own shapes round too.
const MIN_SLOP_SCALE: f32 = 0.5;
/// The rounding error of a position, for each metre of its coordinates.
const ROUNDING_PER_METRE: f32 = 2.4e-7;
/// The longest substep, in radii.
const MAX_SUBSTEP_RADII: f32 = 0.5;
/// The maximum number of substeps in a tick.
const MAX_SUBSTEPS: f32 = 2048.0;
const MAX_CONTACTS: usize = 8;
const MAX_DEPENETRATION_ITERATIONS: u32 = 12;
const MAX_CAST_ITERATIONS: u32 = 24;
/// A closing wedge may push the capsule at this many times the speed of its surfaces.
const MAX_PUSH_FACTOR: f32 = 2.0;
/// The speed at which a wedge may push the capsule however slowly it closes, in m/s.
const GENTLE_PUSH_SPEED: f32 = 2.0;

/// A character's capsule during a tick, with its current contacts.
#[derive(Clone)]
pub(super) struct Body<'a> {
    pub(super) collision: &'a dyn Collision,
    pub(super) filter: Filter,
    /// The surfaces that are squeezing the capsule, which it does not collide with.
    pub(super) crushers: Crushers,
    pub(super) time: f64,
    /// The centre of the lower sphere.
    pub(super) center: Vec3,
    /// What rounding has taken from `center`.
    pub(super) remainder: Remainder,
    pub(super) up: Vec3,
    pub(super) radius: f32,
    /// Metres from the lower sphere's centre to the upper one's.
    pub(super) segment_length: f32,
    /// The factor on every built-in length and speed. See [`Settings::scale`].
    pub(super) scale: f32,
    /// The contacts, nearest first. None lies behind the tangent plane of a nearer one.
    pub(super) contacts: ArrayVec<Hit, MAX_CONTACTS>,
    /// The distance in metres within which `contacts` is complete.
    pub(super) reach: f32,
    approach: Approach,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        surroundings: &Surroundings<'a>,
        character: &Character,
        settings: &Settings,
    ) -> Self {
        let radius = settings.radius;
        let center = character.position + character.up * radius;
        Self {
            collision: surroundings.collision,
            filter: Filter::ignoring(character.ignores),
            crushers: character.contact_memory.crushers,
            time: surroundings.time,
            center,
            remainder: character.frame_memory.remainder,
            up: character.up,
            radius,
            segment_length: character.height(settings) - radius * 2.0,
            scale: settings.scale(),
            contacts: ArrayVec::new(),
            reach: 0.0,
            approach: Approach::new(center, surroundings.time),
        }
    }

    pub(super) fn capsule(&self) -> Capsule {
        Capsule {
            a: self.center,
            b: self.center + self.up * self.segment_length,
            radius: self.radius,
        }
    }

    /// Returns the first hit of `ray` that the character does not ignore, at the body's time.
    pub(super) fn cast(&self, ray: Ray) -> Option<Hit> {
        self.collision.cast(&ray.filter(self.filter), self.time)
    }

    /// Returns the smallest gap or overlap that is not rounding error, in metres. It grows with
    /// the distance from the origin.
    pub(super) fn slop(&self) -> f32 {
        SLOP * self.scale.max(MIN_SLOP_SCALE) + self.rounding()
    }

    /// Returns the rounding error of a position here, in metres.
    pub(super) fn rounding(&self) -> f32 {
        self.center.abs().max_element() * ROUNDING_PER_METRE
    }

    /// Returns the distance within which surfaces count as contacts, in metres.
    pub(super) fn contact_margin(&self) -> f32 {
        CONTACT_MARGIN * self.scale
    }

    /// Returns the distance within which a surface is touched, in metres.
    pub(super) fn touch_distance(&self) -> f32 {
        TOUCH_DISTANCE * self.scale + self.slop()
    }

    /// Returns the farthest that anything may approach the capsule in one substep, in metres.
    pub(super) fn max_substep(&self) -> f32 {
        self.radius * MAX_SUBSTEP_RADII
    }

    /// Returns the number of substeps that a move of this many metres needs.
    pub(super) fn substep_count(&self, metres: f32) -> u32 {
        (metres / self.max_substep())
            .ceil()
            .clamp(1.0, MAX_SUBSTEPS) as u32
    }

    /// Returns a sphere that collides as this body does. Its contacts have not been queried.
    pub(super) fn sphere_at(&self, center: Vec3, radius: f32) -> Self {
        Self {
            center,
            radius,
            segment_length: 0.0,
            contacts: ArrayVec::new(),
            approach: Approach::new(center, self.time),
            ..*self
        }
    }

    /// Returns the lower sphere as a body of its own, with its contacts within `reach` metres.
    pub(super) fn foot_probe(&self, reach: f32) -> Self {
        let mut foot = self.sphere_at(self.center, self.radius);
        foot.update_contacts_within(reach);
        foot
    }

    /// Moves the capsule, ignoring collisions, and updates its contacts.
    pub(super) fn translate(&mut self, by: Vec3) {
        self.shift(by);
        self.update_contacts();
    }

    /// Moves the capsule, and leaves its contacts out of date.
    pub(super) fn shift(&mut self, by: Vec3) {
        self.center = self.remainder.add(self.center, by);
    }

    /// Returns the deepest overlap in metres. It is negative if nothing overlaps.
    pub(super) fn penetration_depth(&self) -> f32 {
        self.contacts
            .first()
            .map_or(-self.reach, |hit| -hit.distance)
    }

    /// Returns whether the capsule overlaps nothing.
    pub(super) fn is_clear(&self) -> bool {
        self.penetration_depth() <= self.slop()
    }

    /// Returns the contacts that the capsule touches, nearest first.
    pub(super) fn touching(&self) -> impl DoubleEndedIterator<Item = &Hit> {
        let max_gap = self.touch_distance();
        self.contacts
            .iter()
            .filter(move |hit| hit.distance <= max_gap)
    }

    /// Returns the contacts that the capsule overlaps, deepest first.
    pub(super) fn overlapping(&self) -> impl Iterator<Item = &Hit> {
        let max_gap = -self.slop();
        self.contacts
            .iter()
            .filter(move |hit| hit.distance < max_gap)
    }

    /// Makes the shortest move that resolves every overlap. Returns false if no move does.
    pub(super) fn depenetrate(&mut self) -> bool {
        // Planes from earlier rounds are kept, or a narrow wedge would bat the capsule to and fro.
        let mut walls = HalfSpaces::default();
        let start = self.center;
        for _ in 0..MAX_DEPENETRATION_ITERATIONS {
            if self.is_clear() {
                self.close_gap(start);
                return true;
            }
            let moved = self.center - start;
            for hit in self.contacts.iter().rev() {
                walls.add(hit.normal, hit.normal.dot(moved) - hit.distance);
            }
            let max_distance = (self.penetration_depth() * 2.0).max(self.radius);
            let offset = walls
                .shortest_move()
                .filter(|offset| offset.distance(moved) <= max_distance);
            let Some(offset) = offset else {
                return false;
            };
            self.translate(offset - moved);
        }
        self.is_clear()
    }

    /// Moves a capsule that has been depenetrated from `start` back until it touches again.
    /// Clearing the tangent plane of an edge takes it too far.
    pub(super) fn close_gap(&mut self, start: Vec3) {
        let back = start - self.center;
        self.shape_cast(back.normalize_or_zero(), back.length());
    }

    /// Moves the capsule along the unit `direction` to the first hit, or by `max_distance` metres.
    /// Returns the distance moved.
    ///
    /// This shape cast uses conservative advancement: Newton's method on the gap, which cannot
    /// overshoot anything convex.
    pub(super) fn shape_cast(&mut self, direction: Vec3, max_distance: f32) -> f32 {
        let slop = self.slop();
        let mut moved = 0.0;
        for _ in 0..MAX_CAST_ITERATIONS {
            let mut step = (max_distance - moved).min(self.reach);
            for hit in &self.contacts {
                let closing = -hit.normal.dot(direction);
                if closing * step > hit.distance.max(0.0) + slop * 0.5 {
                    step = if hit.distance <= slop {
                        0.0
                    } else {
                        hit.distance / closing
                    };
                }
            }
            if step <= 0.0 {
                break;
            }
            let is_in_the_open = step == self.reach;
            moved += step;
            self.shift(direction * step);
            let next_step = if is_in_the_open {
                (max_distance - moved).min(self.max_substep())
            } else {
                0.0
            };
            self.update_contacts_within(next_step.max(self.contact_margin()));
        }
        moved
    }

    /// Returns the greatest speed at which the touched surfaces may push a capsule that moves at
    /// `velocity`. A narrow wedge that closes would otherwise shoot it out.
    pub(super) fn max_push_speed(&self, velocity: Vec3) -> f32 {
        let fastest = self
            .touching()
            .map(|hit| hit.velocity.distance(velocity))
            .fold(0.0, f32::max);
        fastest * MAX_PUSH_FACTOR + GENTLE_PUSH_SPEED * self.scale
    }

    /// Returns `velocity` without the components that point into touched surfaces.
    pub(super) fn slide_velocity(&self, velocity: Vec3) -> Vec3 {
        let mut walls = HalfSpaces::default();
        for hit in self.touching().rev() {
            walls.add(hit.normal, hit.normal.dot(hit.velocity - velocity));
        }
        match walls.shortest_move() {
            Some(change) if change.length() <= self.max_push_speed(velocity) => velocity + change,
            _ => self.closest_surface_velocity(velocity),
        }
    }

    /// Returns the velocity of whichever touched surface moves most nearly at `velocity`.
    pub(super) fn closest_surface_velocity(&self, velocity: Vec3) -> Vec3 {
        self.touching()
            .map(|hit| hit.velocity)
            .min_by(|a, b| a.distance(velocity).total_cmp(&b.distance(velocity)))
            .unwrap_or(velocity)
    }
}
