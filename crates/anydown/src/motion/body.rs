//! A capsule that moves a little, looks at what it touches, and backs out of it.
//!
//! There is no skin and no sweep. No move is longer than half the radius, so the capsule's axis
//! never reaches a surface, and the way out is always the way it came.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Settings;
use crate::collision::{Capsule, Collision, Hit, Ray};
use crate::space::planes::HalfSpaces;

/// Surfaces this many metres away are noticed, so that backing out of one does not enter the next.
pub(super) const NEAR: f32 = 0.02;
/// A surface this many metres away still counts as touched.
const TOUCH: f32 = 0.002;
/// No tick is cut into more strides than this.
const MAX_STRIDES: f32 = 2048.0;

#[derive(Clone)]
pub(super) struct Body<'a> {
    pub(super) world: &'a dyn Collision,
    pub(super) time: f64,
    /// The centre of the lower sphere.
    pub(super) center: Vec3,
    pub(super) up: Vec3,
    pub(super) radius: f32,
    /// Metres from the lower sphere's centre to the upper one's.
    pub(super) span: f32,
    /// Nearest first. None lies behind the tangent plane of a nearer one.
    pub(super) contacts: ArrayVec<Hit, 8>,
    /// Nothing nearer than this is missing from `contacts`.
    pub(super) reach: f32,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        world: &'a dyn Collision,
        time: f64,
        feet: Vec3,
        up: Vec3,
        settings: &Settings,
    ) -> Self {
        let (radius, span) = (settings.radius, settings.height - settings.radius * 2.0);
        Self {
            world,
            time,
            center: feet + up * radius,
            up,
            radius,
            span,
            contacts: ArrayVec::new(),
            reach: 0.0,
        }
    }

    /// The least gap or overlap that means anything here, in metres. It grows with rounding.
    pub(super) fn slop(&self) -> f32 {
        1e-4 + self.center.abs().max_element() * 2.4e-7
    }

    /// How many strides a move of this many metres needs.
    pub(super) fn strides(&self, metres: f32) -> u32 {
        (metres / (self.radius * 0.5))
            .ceil()
            .clamp(1.0, MAX_STRIDES) as u32
    }

    pub(super) fn look(&mut self) {
        self.look_within(NEAR);
    }

    fn look_within(&mut self, reach: f32) {
        let capsule = Capsule {
            a: self.center,
            b: self.center + self.up * self.span,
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
        self.world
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

    /// The lower sphere alone, and what is within `reach` metres of it.
    pub(super) fn foot_probe(&self, reach: f32) -> Self {
        let mut foot = Self {
            span: 0.0,
            contacts: ArrayVec::new(),
            ..*self
        };
        foot.look_within(reach);
        foot
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.center += by;
        self.look();
    }

    /// Metres of the deepest overlap; negative if there is none.
    pub(super) fn depth(&self) -> f32 {
        self.contacts
            .first()
            .map_or(-self.reach, |hit| -hit.distance)
    }

    pub(super) fn is_clear(&self) -> bool {
        self.depth() <= self.slop()
    }

    pub(super) fn touching(&self) -> impl DoubleEndedIterator<Item = &Hit> {
        let most = TOUCH + self.slop();
        self.contacts.iter().filter(move |hit| hit.distance <= most)
    }

    /// Takes the shortest way out of every overlap. False if there is none.
    pub(super) fn back_out(&mut self) -> bool {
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
            let farthest = (self.depth() * 2.0).max(self.radius);
            let way = walls
                .least_move()
                .filter(|way| way.distance(moved) <= farthest);
            let Some(way) = way else { return false };
            self.shift(way - moved);
        }
        self.is_clear()
    }

    /// Moves along the unit `direction` until something is in the way. Returns the metres moved.
    ///
    /// This is Newton's method on the gap, which cannot overshoot anything convex.
    pub(super) fn advance(&mut self, direction: Vec3, most: f32) -> f32 {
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
            self.look_within(if in_the_open {
                (most - moved).min(self.radius * 0.5).max(NEAR)
            } else {
                NEAR
            });
        }
        moved
    }

    /// `velocity`, less whatever would take it into something that it touches.
    pub(super) fn slide(&self, velocity: Vec3) -> Vec3 {
        let mut walls = HalfSpaces::default();
        self.touching()
            .rev()
            .for_each(|hit| walls.add(hit.normal, hit.normal.dot(hit.velocity - velocity)));
        walls
            .least_move()
            .map_or_else(|| self.contacts[0].velocity, |change| velocity + change)
    }

    /// The move out of a closed mesh. One whose nearest face is underfoot, with a hall's worth of
    /// space above it, is being used as a room, whichever way its faces were wound.
    fn way_out(&self) -> Option<Vec3> {
        let way_from = |point: Vec3| self.world.way_out(point, self.time);
        let height = self.span + self.radius * 2.0;
        let is_hall =
            || way_from(self.center + self.up * height).is_some_and(|way| way.length() > height);
        way_from(self.center).filter(|way| way.dot(self.up) >= 0.0 || !is_hall())
    }

    /// Gets out from deep inside something, to the nearest place with room. `facing` orients the search.
    pub(super) fn escape(&mut self, facing: Vec3) -> bool {
        let start = self.center;
        let buried = Self::way_out;
        if let Some(way) = buried(self) {
            self.shift(way + way.normalize_or_zero() * self.radius);
        }
        // From open air, room that can be seen is sought first, so that no thin wall is crossed.
        let in_the_open = self.center == start && self.foot_probe(0.0).depth() < self.radius;
        let world = self.world;
        let time = self.time;
        let in_sight = |to: Vec3| {
            world
                .cast(&Ray::new(start, to - start, to.distance(start)), time)
                .is_none()
        };
        let fits = |body: &mut Self| body.back_out() && buried(body).is_none();
        let found = (fits(self) && (!in_the_open || in_sight(self.center)))
            || (in_the_open
                && self.search(start, facing, |body| fits(body) && in_sight(body.center)))
            || self.search(start, facing, fits);
        if !found {
            self.center = start;
            self.look();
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
                self.look();
                if self.depth() < self.radius * 0.5 && fits(self) {
                    return true;
                }
            }
            distance *= 1.3;
        }
        false
    }
}
