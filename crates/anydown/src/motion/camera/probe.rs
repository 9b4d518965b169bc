//! The camera's collision queries, which let thin things pass.
//!
//! A surface is *thin* at a point if a small closed loop of casts goes round it there without
//! touching anything. Only the geometry decides that, so a lamp post needs no tag, and may be part
//! of the level's one big mesh. A wall is never thin, even seen edge-on, since it crosses every loop.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::collision::{Capsule, Collision, Filter, Hit, Ray};
use crate::space::turn::across;

/// One cast passes at most this many thin things. More than that hide the character as a wall does.
const MAX_THIN_THINGS: u32 = 6;
/// At most this many other things are examined beside a thin one.
const MAX_NEIGHBORS: usize = 8;

// The dimensions of a loop, in thin widths. It must go round a square post from any of its corners.
/// The loop's reach to each side of the hit.
const LOOP_HALF_WIDTH: f32 = 1.25;
/// The loop's height in front of the surface.
const LOOP_HEIGHT: f32 = 0.3;
/// The loop's depth behind the surface.
const LOOP_DEPTH: f32 = 1.6;
/// The depth of the loop round the end of a post. The corner of a box is too wide for it there.
const END_LOOP_DEPTH: f32 = 2.0;
/// The radius of the loop's casts, so that they do not slip along an edge.
const LOOP_RADIUS: f32 = 0.08;

/// The collision that the camera sees in one frame.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub(super) collision: &'a dyn Collision,
    pub(super) time: f64,
    pub(super) filter: Filter,
    /// The radius of the casts, in metres.
    pub(super) radius: f32,
    /// The greatest width of a thin thing, in metres.
    pub(super) thin_width: f32,
    /// The subject's up. Loops are tried round upright posts first.
    pub(super) up: Vec3,
}

impl Probe<'_> {
    /// Returns the probe with its radius multiplied by `factor`.
    pub(super) fn scaled(&self, factor: f32) -> Self {
        Self {
            radius: self.radius * factor,
            ..*self
        }
    }

    /// Returns the first hit on the way from `origin` to `origin + offset`, thin or not.
    pub(super) fn cast(&self, origin: Vec3, offset: Vec3) -> Option<Hit> {
        if offset == Vec3::ZERO {
            return None;
        }
        let ray = Ray::new(origin, offset, offset.length())
            .radius(self.radius)
            .filter(self.filter);
        self.collision.cast(&ray, self.time)
    }

    /// Returns as much of `offset` as is free from `origin`.
    pub(super) fn clip(&self, origin: Vec3, offset: Vec3) -> Vec3 {
        match self.cast(origin, offset) {
            Some(hit) => offset.normalize_or_zero() * hit.distance,
            None => offset,
        }
    }

    /// Returns the first hit on the way from `origin` to `origin + offset` that is not thin.
    pub(super) fn cast_past_thin(&self, origin: Vec3, offset: Vec3) -> Option<Hit> {
        let (direction, length) = offset.normalize_and_length();
        let at = |distance: f32| origin + direction * distance;
        let mut start = 0.0;
        let mut passed = 0;
        loop {
            let mut hit = self.cast(at(start), direction * (length - start))?;
            hit.distance += start;
            if passed == MAX_THIN_THINGS || !self.is_thin(&hit) {
                return Some(hit);
            }
            // A cast cannot start within the thin thing, so that stretch is tested for contacts.
            start = (hit.distance + 2.0 * (self.radius + self.thin_width)).min(length);
            if !self.is_all_thin(at(hit.distance), at(start), &hit) {
                return Some(hit);
            }
            passed += 1;
        }
    }

    /// Returns the contact that overlaps a sphere at `center` the most.
    pub(super) fn deepest_contact(&self, center: Vec3) -> Option<Hit> {
        let mut deepest: Option<Hit> = None;
        self.contacts(center, center, |hit| {
            if deepest.is_none_or(|other| hit.distance < other.distance) {
                deepest = Some(hit);
            }
        });
        deepest
    }

    fn contacts(&self, a: Vec3, b: Vec3, mut report: impl FnMut(Hit)) {
        let radius = self.radius;
        let capsule = Capsule { a, b, radius };
        self.collision
            .contacts(&capsule, 0.0, self.time, &mut |hit| {
                if self.filter.stops(&hit, b - a) {
                    report(hit);
                }
            });
    }

    /// Returns whether everything that lies on the way from `a` to `b` is thin, as `known` is.
    fn is_all_thin(&self, a: Vec3, b: Vec3, known: &Hit) -> bool {
        let mut neighbors = ArrayVec::<Hit, MAX_NEIGHBORS>::new();
        let mut is_crowded = false;
        self.contacts(a, b, |hit| {
            let is_beside = |other: &Hit| other.point.distance(hit.point) < self.thin_width;
            if !is_beside(known) && !neighbors.iter().any(is_beside) {
                is_crowded |= neighbors.try_push(hit).is_err();
            }
        });
        !is_crowded && neighbors.iter().all(|hit| self.is_thin(hit))
    }

    fn is_thin(&self, hit: &Hit) -> bool {
        if self.thin_width == 0.0 {
            return false;
        }
        let level = across(self.up.cross(hit.normal), hit.normal);
        let steep = hit.normal.cross(level);
        let sides = [
            level,
            steep,
            (level + steep) * FRAC_1_SQRT_2,
            (level - steep) * FRAC_1_SQRT_2,
        ];
        sides.iter().any(|&side| self.can_loop_side(hit, side)) || self.can_loop_end(hit)
    }

    /// Tries a loop that goes out along the unit tangent `side`, and round behind the hit.
    fn can_loop_side(&self, hit: &Hit, side: Vec3) -> bool {
        let side = side * LOOP_HALF_WIDTH;
        let front = hit.normal * LOOP_HEIGHT;
        let back = hit.normal * -LOOP_DEPTH;
        let start = front + side;
        let path = [start, back + side, back - side, front - side, start];
        self.is_path_clear(hit.point, &path)
    }

    /// Tries a loop round a post whose end has been hit, a little way down it.
    fn can_loop_end(&self, hit: &Hit) -> bool {
        let upness = hit.normal.dot(self.up);
        let axis = if upness.abs() > FRAC_1_SQRT_2 {
            self.up * upness.signum()
        } else {
            hit.normal
        };
        let side = across(hit.normal - self.up, axis) * LOOP_HALF_WIDTH;
        let other_side = axis.cross(side);
        let center = axis * -END_LOOP_DEPTH;
        let path = [
            axis * LOOP_HEIGHT,
            axis * LOOP_HEIGHT + side + other_side,
            center + side + other_side,
            center + side - other_side,
            center - side - other_side,
            center - side + other_side,
            center + side + other_side,
        ];
        self.is_path_clear(hit.point, &path)
    }

    /// Returns whether nothing touches `path`, whose corners are in thin widths from `origin`.
    fn is_path_clear(&self, origin: Vec3, path: &[Vec3]) -> bool {
        let probe = Self {
            radius: self.thin_width * LOOP_RADIUS,
            ..*self
        };
        path.windows(2).all(|ends| {
            let start = origin + ends[0] * self.thin_width;
            let offset = (ends[1] - ends[0]) * self.thin_width;
            probe.cast(start, offset).is_none()
        })
    }
}
