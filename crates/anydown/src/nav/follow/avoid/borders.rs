//! Keeps a velocity from the borders of the mesh, or from solids in the air.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::foothold::Border;
use super::solver::{Limit, closest_velocity};
use super::{Avoider, ROUNDING_SPEED, Situation, Wish};
use crate::collision::Ray;
use crate::motion::Stance;

/// The most borders that limit one velocity.
const MAX_BORDERS: usize = 5;
/// A follower looks for borders this many times as far ahead as it takes to stop: on foot, and in the air.
const BORDER_LEAD_ON_FOOT: f32 = 3.0;
const BORDER_LEAD_IN_AIR: f32 = 1.5;
/// A cast through the air has this fraction of its radius, so that it can start at a surface.
const CAST_FRACTION: f32 = 0.9;
/// It steps back onto the mesh if it is this many radii off it.
const MAX_OUTSIDE_RADII: f32 = 0.1;
/// A neighbour is ignored if missing it would take this many times the speed that is allowed.
const HOPELESS_FACTOR: f32 = 3.0;

/// The borders that have been found round a follower in one tick.
pub(super) struct Borders<'a> {
    avoider: &'a Avoider<'a>,
    wish: &'a Wish,
    /// A velocity must be clear for this many seconds.
    seconds: f32,
    limits: ArrayVec<Limit, MAX_BORDERS>,
}

impl<'a> Borders<'a> {
    pub(super) fn new(avoider: &'a Avoider<'a>, wish: &'a Wish, is_deflected: bool) -> Self {
        let situation = &avoider.situation;
        let speed = situation
            .company
            .own
            .velocity
            .length()
            .max(situation.agent.settings.walk_speed);
        let lead = match wish.axis {
            Some(_) => BORDER_LEAD_ON_FOOT,
            None => BORDER_LEAD_IN_AIR,
        };
        let ticks = situation.around.dt as f32 * 2.0;
        let mut seconds = lead * speed / (2.0 * avoider.acceleration(wish)) + ticks;
        if !is_deflected {
            // A follower turns or stops at the end of its step, whatever lies beyond.
            seconds = seconds
                .min(wish.distance / wish.velocity.length())
                .max(ticks);
        }
        Self {
            avoider,
            wish,
            seconds,
            limits: ArrayVec::new(),
        }
    }

    fn add(&mut self, normal: Vec3, distance: f32) {
        let rounding = self.avoider.situation.agent.settings.walk_speed * ROUNDING_SPEED;
        self.limits.push(Limit {
            normal,
            offset: -distance.max(0.0) / self.seconds - rounding,
        });
    }

    /// If the character is off its mesh, forbids it to go farther, and returns the limit that brings it back.
    pub(super) fn way_back(&mut self) -> Option<Limit> {
        if !self.avoider.is_on_mesh(self.wish) {
            return None;
        }
        let settings = &self.avoider.situation.agent.settings;
        let (outward, distance) = self
            .avoider
            .vicinity()?
            .foothold
            .outside
            .normalize_and_length();
        if distance < settings.radius * MAX_OUTSIDE_RADII {
            return None;
        }
        self.add(-outward, 0.0);
        Some(Limit {
            normal: -outward,
            offset: (distance / self.seconds).min(settings.walk_speed),
        })
    }

    /// Returns the closest velocity to `wanted` that keeps from the borders, and within as many of `limits` as it can.
    pub(super) fn solve(&mut self, wanted: Vec3, limits: &[Limit], max_speed: f32) -> Vec3 {
        loop {
            let all = self.limits.iter().chain(limits);
            let velocity =
                closest_velocity(wanted, self.wish.axis, max_speed * HOPELESS_FACTOR, all)
                    .clamp_length_max(max_speed);
            if velocity == Vec3::ZERO {
                return velocity;
            }
            if self.avoider.is_on_mesh(self.wish) && self.avoider.vicinity().is_none() {
                // With no mesh underfoot no sidestep is known to be safe, so it only slows down.
                let (direction, speed) = self.wish.velocity.normalize_and_length();
                return direction * velocity.dot(direction).min(speed).max(0.0);
            }
            let offset = velocity * self.seconds;
            let Some(border) = self.avoider.cast(self.wish, offset) else {
                return velocity;
            };
            let is_known = |limit: &Limit| limit.normal == border.normal;
            if self.limits.is_full() || self.limits.iter().any(is_known) {
                return velocity * (border.offset.length() / offset.length()).min(1.0);
            }
            self.add(border.normal, -border.offset.dot(border.normal));
        }
    }
}

impl Avoider<'_> {
    fn is_on_mesh(&self, wish: &Wish) -> bool {
        wish.axis.is_some() && self.situation.character.stance != Stance::Swimming
    }

    /// Returns the fraction of a move by `offset` that is clear of borders.
    pub(super) fn clear_fraction(&self, wish: &Wish, offset: Vec3) -> f32 {
        self.cast(wish, offset).map_or(1.0, |border| {
            (border.offset.length() / offset.length()).min(1.0)
        })
    }

    pub(super) fn has_room(&self, wish: &Wish, offset: Vec3) -> bool {
        self.cast(wish, offset).is_none()
    }

    /// Returns the border that a move by `offset` meets: the mesh's on foot, and otherwise a solid.
    fn cast(&self, wish: &Wish, offset: Vec3) -> Option<Border> {
        if self.is_on_mesh(wish) {
            return self.vicinity()?.cast(offset, wish.gait);
        }
        let Situation {
            character,
            around,
            company,
            ..
        } = self.situation;
        let (direction, length) = offset.normalize_and_length();
        let ray = Ray::new(company.own.center, direction, length)
            .radius(company.own.radius * CAST_FRACTION)
            .ignores(character.ignores);
        let hit = around.collision.cast(&ray, around.time)?;
        Some(Border {
            offset: direction * hit.distance,
            normal: hit.normal,
        })
    }
}
