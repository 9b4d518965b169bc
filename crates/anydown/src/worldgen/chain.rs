//! Where each sphere is.
//!
//! Each centre is one step from the last, at least a step from every other, and no nearer than the
//! last to a hub. The second rule keeps every sphere and bridge clear of every other. The third
//! means that the way straight out from the hub is always free, so the chain never has to go back
//! and change its mind, and a short chain is the beginning of a long one. Steps that stay close to
//! the hub are tried first, which winds the chain into a ball.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::dice::Dice;
use super::sphere::{self, Setting};
use super::{Rules, Sphere};
use crate::invalid::{Invalid, between};
use crate::scene::Scene;
use crate::space::vector;

/// Directions that are tried for each step.
const TRIES: u32 = 64;
/// The cosine of the least angle, 80°, between a sphere's entry and its exit.
const PORTALS_APART: f32 = 0.17;
/// Metres past the middle of a bridge at which a traveller belongs to the next sphere.
const HAND_OVER: f32 = 4.0;

/// The layout of a chain of spheres. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Chain {
    seed: u64,
    radius: f32,
    rules: Arc<Rules>,
    /// From the one that would come before the first, to the one that would come after the last.
    centers: Arc<[DVec3]>,
}

impl Chain {
    /// How many spheres there may be.
    pub const COUNTS: RangeInclusive<usize> = 1..=10_000;
    /// The metres that their radius may be.
    pub const RADII: RangeInclusive<f32> = 200.0..=2000.0;
    /// The usual number of spheres.
    pub const COUNT: usize = 25;
    /// Their usual radius in metres.
    pub const RADIUS: f32 = 500.0;

    /// Lays out `count` spheres, and makes none of them yet.
    ///
    /// # Errors
    /// If the count or the radius is outside [`Self::COUNTS`] or [`Self::RADII`].
    pub fn new(seed: u64, count: usize, radius: f32, rules: Rules) -> Result<Self, Invalid> {
        between(
            "count",
            count as f32,
            *Self::COUNTS.start() as f32,
            *Self::COUNTS.end() as f32,
        )?;
        between("radius", radius, *Self::RADII.start(), *Self::RADII.end())?;
        let (step, mut dice) = (
            f64::from(sphere::half_step(radius) * 2.0),
            Dice::new(seed).fork("chain", 0),
        );
        let hub = dice.direction().as_dvec3().normalize() * step;
        let mut centers = vec![hub, DVec3::ZERO];
        for _ in 0..count {
            let (before, here) = (centers[centers.len() - 2], centers[centers.len() - 1]);
            let out = here.distance(hub);
            let fits = |next: DVec3, leeway: f64| {
                let mut near = centers
                    .iter()
                    .rev()
                    .skip(1)
                    .take_while(|other| other.distance(hub) > out - step);
                (out..=out + step * leeway).contains(&next.distance(hub))
                    && (next - here).dot(before - here) < step * step * f64::from(PORTALS_APART)
                    && near.all(|other| other.distance(next) >= step)
            };
            let found = (0..TRIES).find_map(|attempt| {
                let next = here + dice.direction().as_dvec3().normalize() * step;
                fits(next, 0.1 + 0.6 * f64::from(attempt) / f64::from(TRIES)).then_some(next)
            });
            centers.push(found.unwrap_or_else(|| here + (here - hub) * (step / out)));
        }
        Ok(Self {
            seed,
            radius,
            rules: rules.into(),
            centers: centers.into(),
        })
    }

    /// How many spheres there are. Each but the last has a bridge to the next.
    pub fn count(&self) -> usize {
        self.centers.len() - 2
    }

    /// Metres from a sphere's centre to its lowest ground.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Where the centre of sphere `index` is, in the frame of the first. All frames have the same axes.
    pub fn center(&self, index: usize) -> Option<DVec3> {
        (index < self.count()).then(|| self.centers[index + 1])
    }

    /// What to add to a position in the frame of sphere `from` to have it in that of sphere `to`.
    pub fn offset(&self, from: usize, to: usize) -> Option<Vec3> {
        Some((self.center(from)? - self.center(to)?).as_vec3())
    }

    /// The sphere that has charge of `point`, which is in the frame of sphere `index`: a neighbour once
    /// the point is a little past the middle of the bridge to it, and otherwise the same sphere.
    pub fn owner(&self, index: usize, point: impl Into<[f32; 3]>) -> usize {
        let point = vector(point);
        let is_past = |&other: &usize| {
            self.offset(other, index).is_some_and(|center| {
                point.dot(center.normalize()) > center.length() * 0.5 + HAND_OVER
            })
        };
        [index.wrapping_sub(1), index.wrapping_add(1)]
            .into_iter()
            .find(is_past)
            .unwrap_or(index)
    }

    /// Makes sphere `index`, with its half of each bridge, on rayon's threads.
    ///
    /// # Errors
    /// If there is no such sphere, or the rules ask for places that it has no room for.
    pub fn sphere(&self, index: usize) -> Result<Sphere, Invalid> {
        sphere::make(&self.setting(index)?)
    }

    /// The outside of sphere `index` and of its half of each bridge, in its frame. It is quick to
    /// make, and nothing in it collides.
    ///
    /// # Errors
    /// If there is no such sphere.
    pub fn hull(&self, index: usize) -> Result<Scene, Invalid> {
        self.setting(index).map(|setting| sphere::hull(&setting))
    }

    fn setting(&self, index: usize) -> Result<Setting<'_>, Invalid> {
        between("index", index as f32, 0.0, (self.count() - 1) as f32)?;
        let (dice, toward) = (Dice::new(self.seed), |other: usize| {
            (self.centers[other] - self.centers[index + 1])
                .normalize()
                .as_vec3()
        });
        Ok(Setting {
            index,
            radius: self.radius,
            rules: &self.rules,
            theme: self.rules.theme(&dice, index),
            dice: dice.fork("sphere", index),
            ways: [toward(index), toward(index + 2)],
            dead_ends: [index == 0, index + 1 == self.count()],
        })
    }
}
