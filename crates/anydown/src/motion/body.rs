//! The capsule's collision handling: move and slide, by discrete substeps and depenetration.
//!
//! The controllers build each substep from these operations:
//!
//! 1. [`Body::translate`] moves the capsule and queries its contacts.
//! 2. [`Body::depenetrate`] moves it out of whatever it now overlaps.
//! 3. [`Body::slide_velocity`] removes the velocity that points into touched surfaces.
//!
//! There is no skin width and no swept query. A substep is at most half the radius long, so the
//! capsule's axis never reaches a surface, and depenetration always pushes it back to the side that
//! it came from. [`Body::shape_cast`] is built on the same contact query.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Character, Settings, Surroundings};
use crate::collision::{Capsule, Collision, Filter, Hit, Ray};
use crate::space::planes::HalfSpaces;

/// Surfaces within this many metres count as contacts, so that depenetrating from one does not
/// push the capsule into the next.
pub(super) const CONTACT_MARGIN: f32 = 0.02;
/// A surface this many metres away still counts as touched.
const TOUCH: f32 = 0.002;
/// The maximum number of substeps in a tick.
const MAX_SUBSTEPS: f32 = 2048.0;

/// A character's capsule during a tick, with its current contacts.
#[derive(Clone)]
pub(super) struct Body<'a> {
    pub(super) collision: &'a dyn Collision,
    pub(super) filter: Filter,
    pub(super) time: f64,
    /// The centre of the lower sphere.
    pub(super) center: Vec3,
    pub(super) up: Vec3,
    pub(super) radius: f32,
    /// Metres from the lower sphere's centre to the upper one's.
    pub(super) segment_length: f32,
    /// The contacts, nearest first. None lies behind the tangent plane of a nearer one.
    pub(super) contacts: ArrayVec<Hit, 8>,
    /// The distance in metres within which `contacts` is complete.
    pub(super) reach: f32,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        surroundings: &Surroundings<'a>,
        character: &Character,
        settings: &Settings,
    ) -> Self {
        let radius = settings.radius;
        Self {
            collision: surroundings.collision,
            filter: Filter::ignoring(character.ignores),
            time: surroundings.time,
            center: character.position + character.up * radius,
            up: character.up,
            radius,
            segment_length: character.height(settings) - radius * 2.0,
            contacts: ArrayVec::new(),
            reach: 0.0,
        }
    }

    /// Returns the first hit of `ray` that the character does not ignore, at the body's time.
    pub(super) fn cast(&self, ray: Ray) -> Option<Hit> {
        self.collision.cast(&ray.filter(self.filter), self.time)
    }

    /// Returns the smallest gap or overlap that is not rounding error, in metres. It grows with
    /// the distance from the origin.
    pub(super) fn slop(&self) -> f32 {
        1e-4 + self.center.abs().max_element() * 2.4e-7
    }

    /// Returns the number of substeps that a move of this many metres needs.
    pub(super) fn substep_count(&self, metres: f32) -> u32 {
        (metres / (self.radius * 0.5))
            .ceil()
            .clamp(1.0, MAX_SUBSTEPS) as u32
    }

    /// Queries the contacts at the current position and time.
    pub(super) fn update_contacts(&mut self) {
        self.update_contacts_within(CONTACT_MARGIN);
    }

    fn update_contacts_within(&mut self, reach: f32) {
        let capsule = Capsule {
            a: self.center,
            b: self.center + self.up * self.segment_length,
            radius: self.radius,
        };
        let (slop, contacts) = (self.slop(), &mut self.contacts);
        // This is what removes the inner edges of a mesh and the seams between flush boxes.
        let hides = |near: &Hit, far: &Hit| {
            let facing = near.normal.dot(far.normal);
            facing > 0.9999 || (facing > 0.0 && near.normal.dot(far.point - near.point) <= slop)
        };
        contacts.clear();
        self.reach = reach;
        self.collision
            .contacts(&capsule, reach + slop, self.time, &mut |hit| {
                let place = contacts.partition_point(|old| old.distance <= hit.distance);
                let usable = hit.normal.is_normalized() && hit.distance.is_finite();
                if !usable
                    || place == contacts.capacity()
                    || contacts[..place].iter().any(|old| hides(old, &hit))
                {
                    return;
                }
                contacts.retain(|old| old.distance <= hit.distance || !hides(&hit, old));
                contacts.truncate(contacts.capacity() - 1);
                contacts.insert(place, hit);
            });
    }

    /// Returns the lower sphere as a body of its own, with its contacts within `reach` metres.
    pub(super) fn foot_probe(&self, reach: f32) -> Self {
        let mut foot = Self {
            segment_length: 0.0,
            contacts: ArrayVec::new(),
            ..*self
        };
        foot.update_contacts_within(reach);
        foot
    }

    /// Moves the capsule, ignoring collisions, and updates its contacts.
    pub(super) fn translate(&mut self, by: Vec3) {
        self.center += by;
        self.update_contacts();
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
        let most = TOUCH + self.slop();
        self.contacts.iter().filter(move |hit| hit.distance <= most)
    }

    /// Makes the shortest move that resolves every overlap. Returns false if no move does.
    pub(super) fn depenetrate(&mut self) -> bool {
        // Planes from earlier rounds are kept, or a narrow wedge would bat the capsule to and fro.
        let (mut walls, start) = (HalfSpaces::default(), self.center);
        for _ in 0..12 {
            if self.is_clear() {
                return true;
            }
            let moved = self.center - start;
            self.contacts
                .iter()
                .rev()
                .for_each(|hit| walls.add(hit.normal, hit.normal.dot(moved) - hit.distance));
            let farthest = (self.penetration_depth() * 2.0).max(self.radius);
            let way = walls
                .shortest_move()
                .filter(|way| way.distance(moved) <= farthest);
            let Some(way) = way else { return false };
            self.translate(way - moved);
        }
        self.is_clear()
    }

    /// Moves the capsule along the unit `direction` to the first hit, or by `most` metres.
    /// Returns the distance moved.
    ///
    /// This shape cast uses conservative advancement: Newton's method on the gap, which cannot
    /// overshoot anything convex.
    pub(super) fn shape_cast(&mut self, direction: Vec3, most: f32) -> f32 {
        let (mut moved, slop) = (0.0, self.slop());
        for _ in 0..24 {
            let mut step = (most - moved).min(self.reach);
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
            let in_the_open = step == self.reach;
            moved += step;
            self.center += direction * step;
            self.update_contacts_within(if in_the_open {
                (most - moved).min(self.radius * 0.5).max(CONTACT_MARGIN)
            } else {
                CONTACT_MARGIN
            });
        }
        moved
    }

    /// Returns `velocity` without the components that point into touched surfaces.
    pub(super) fn slide_velocity(&self, velocity: Vec3) -> Vec3 {
        let mut walls = HalfSpaces::default();
        self.touching()
            .rev()
            .for_each(|hit| walls.add(hit.normal, hit.normal.dot(hit.velocity - velocity)));
        walls
            .shortest_move()
            .map_or_else(|| self.contacts[0].velocity, |change| velocity + change)
    }

    /// The move out of a closed mesh. One whose nearest face is underfoot, with a hall's worth of
    /// space above it, is being used as a room, whichever way its faces were wound.
    fn depenetration(&self) -> Option<Vec3> {
        let way_from = |point: Vec3| self.collision.depenetration(point, self.time);
        let height = self.segment_length + self.radius * 2.0;
        let is_hall =
            || way_from(self.center + self.up * height).is_some_and(|way| way.length() > height);
        way_from(self.center).filter(|way| way.dot(self.up) >= 0.0 || !is_hall())
    }

    /// Moves the capsule from deep inside a solid to the nearest free space. `facing` orients the
    /// search. Returns false if it finds none.
    pub(super) fn move_to_free_space(&mut self, facing: Vec3) -> bool {
        let start = self.center;
        let buried = Self::depenetration;
        if let Some(way) = buried(self) {
            self.translate(way + way.normalize_or_zero() * self.radius);
        }
        // From open air, room that can be seen is sought first, so that no thin wall is crossed.
        let in_the_open =
            self.center == start && self.foot_probe(0.0).penetration_depth() < self.radius;
        let collision = self.collision;
        let time = self.time;
        let in_sight = |to: Vec3| {
            collision
                .cast(&Ray::new(start, to - start, to.distance(start)), time)
                .is_none()
        };
        let fits = |body: &mut Self| body.depenetrate() && buried(body).is_none();
        let found = (fits(self) && (!in_the_open || in_sight(self.center)))
            || (in_the_open
                && self.search(start, facing, |body| fits(body) && in_sight(body.center)))
            || self.search(start, facing, fits);
        if !found {
            self.center = start;
            self.update_contacts();
        }
        found
    }

    /// Tries places ever farther from `start` until one `fits`.
    fn search(&mut self, start: Vec3, facing: Vec3, fits: impl Fn(&mut Self) -> bool) -> bool {
        let (up, right) = (self.up, facing.cross(self.up));
        let mut distance = self.radius * 0.5;
        for _ in 0..28 {
            // The 26 neighbours of a cell, those above first.
            for cell in (0..27).filter(|&cell| cell != 13) {
                let [high, ahead, aside] =
                    [cell / 9, cell / 3 % 3, cell % 3].map(|i| 1.0 - i as f32);
                self.center = start
                    + (up * high + facing * ahead + right * aside).normalize_or(up) * distance;
                self.update_contacts();
                if self.penetration_depth() < self.radius * 0.5 && fits(self) {
                    return true;
                }
            }
            distance *= 1.3;
        }
        false
    }
}
