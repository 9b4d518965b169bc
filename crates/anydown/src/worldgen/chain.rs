//! Lays out the spheres of a chain, as a self-avoiding random walk.
//!
//! Each step of the walk is found by rejection sampling:
//!
//! 1. A candidate centre is drawn, one step from the last centre.
//! 2. It must be at least a step from every other centre, which keeps all spheres and bridges apart.
//! 3. It must be no nearer than the last centre to a fixed hub. The step straight away from the hub is
//!    therefore always free, and is taken if every candidate fails. The walk never backtracks, so a
//!    short chain is the beginning of a long one.
//! 4. It may be only a little farther from the hub, which winds the chain into a ball. That limit
//!    relaxes with each attempt.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::rng::Rng;
use super::sphere::{self, SphereParams};
use super::{Rules, Sphere};
use crate::invalid::{Invalid, between};
use crate::scene::Scene;
use crate::space::vector;

/// How many candidates are drawn for each step.
const MAX_ATTEMPTS: u32 = 64;
/// How much farther from the hub the first candidate may be, as a fraction of a step.
const INITIAL_OUTWARD_LIMIT: f64 = 0.1;
/// How much that fraction grows over all the attempts.
const OUTWARD_LIMIT_GROWTH: f64 = 0.6;
/// The cosine of the minimum angle, 80°, between a sphere's entry and its exit.
const MAX_PORTAL_COSINE: f32 = 0.17;
/// How far past the middle of a bridge a point must be to belong to the next sphere, in metres.
const OWNER_HYSTERESIS: f32 = 4.0;

/// The layout of a chain of spheres. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Chain {
    seed: u64,
    radius: f32,
    rules: Arc<Rules>,
    /// The centres, with an extra one at each end toward which the end bridges point.
    centers: Arc<[DVec3]>,
}

impl Chain {
    /// The numbers of spheres that a chain may have.
    pub const COUNT_RANGE: RangeInclusive<usize> = 1..=10_000;
    /// The radii that its spheres may have, in metres.
    pub const RADIUS_RANGE: RangeInclusive<f32> = 200.0..=2000.0;
    /// The default number of spheres.
    pub const COUNT: usize = 25;
    /// The default radius of a sphere, in metres.
    pub const RADIUS: f32 = 500.0;

    /// Lays out `count` spheres, without generating any of them.
    ///
    /// # Errors
    /// If the count is outside [`Self::COUNT_RANGE`], or the radius is outside [`Self::RADIUS_RANGE`].
    pub fn new(seed: u64, count: usize, radius: f32, rules: Rules) -> Result<Self, Invalid> {
        let (min_count, max_count) = Self::COUNT_RANGE.into_inner();
        between("count", count as f32, min_count as f32, max_count as f32)?;
        let (min_radius, max_radius) = Self::RADIUS_RANGE.into_inner();
        between("radius", radius, min_radius, max_radius)?;

        let step = f64::from(sphere::distance_to_bridge_middle(radius) * 2.0);
        let mut rng = Rng::new(seed).fork("chain", 0);
        let hub = rng.unit_vector().as_dvec3().normalize() * step;
        let mut centers = vec![hub, DVec3::ZERO];
        for _ in 0..count {
            centers.push(next_center(&centers, hub, step, &mut rng));
        }
        Ok(Self {
            seed,
            radius,
            rules: rules.into(),
            centers: centers.into(),
        })
    }

    /// Returns the number of spheres. Each but the last has a bridge to the next.
    pub fn count(&self) -> usize {
        self.centers.len() - 2
    }

    /// Returns the distance from a sphere's centre to its lowest ground, in metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Returns the centre of sphere `index`, in the frame of the first. All frames have the same axes.
    pub fn center(&self, index: usize) -> Option<DVec3> {
        (index < self.count()).then(|| self.centers[index + 1])
    }

    /// Returns the offset that converts a position from the frame of sphere `from` to that of sphere `to`.
    pub fn offset(&self, from: usize, to: usize) -> Option<Vec3> {
        Some((self.center(from)? - self.center(to)?).as_vec3())
    }

    /// Returns the sphere that `point` belongs to. The point is in the frame of sphere `index`.
    ///
    /// The owner is a neighbour once the point is a little past the middle of the bridge to it.
    /// Otherwise it is sphere `index`.
    pub fn owner(&self, index: usize, point: impl Into<[f32; 3]>) -> usize {
        let point = vector(point);
        for neighbor in [index.wrapping_sub(1), index.wrapping_add(1)] {
            if let Some(center) = self.offset(neighbor, index)
                && point.dot(center.normalize()) > center.length() * 0.5 + OWNER_HYSTERESIS
            {
                return neighbor;
            }
        }
        index
    }

    /// Generates sphere `index` and its bridges, on rayon's threads.
    ///
    /// # Errors
    /// If there is no such sphere, or the rules ask for places that it has no room for.
    pub fn sphere(&self, index: usize) -> Result<Sphere, Invalid> {
        sphere::generate(&self.sphere_params(index)?)
    }

    /// Generates the outside of sphere `index` and of its half of each bridge, in its frame.
    /// This is quick, and nothing in the result collides.
    ///
    /// # Errors
    /// If there is no such sphere.
    pub fn hull(&self, index: usize) -> Result<Scene, Invalid> {
        Ok(sphere::generate_hull(&self.sphere_params(index)?))
    }

    fn sphere_params(&self, index: usize) -> Result<SphereParams<'_>, Invalid> {
        between("index", index as f32, 0.0, (self.count() - 1) as f32)?;
        let rng = Rng::new(self.seed);
        let previous = self.centers[index];
        let center = self.centers[index + 1];
        let next = self.centers[index + 2];
        Ok(SphereParams {
            index,
            radius: self.radius,
            rules: &self.rules,
            theme: self.rules.theme(&rng, index),
            rng: rng.fork("sphere", index),
            entry_direction: (previous - center).normalize().as_vec3(),
            exit_direction: (next - center).normalize().as_vec3(),
            is_last: index + 1 == self.count(),
        })
    }
}

/// Takes one step of the walk from the last of `centers`, of which there are at least two.
fn next_center(centers: &[DVec3], hub: DVec3, step: f64, rng: &mut Rng) -> DVec3 {
    let previous = centers[centers.len() - 2];
    let current = centers[centers.len() - 1];
    let hub_distance = current.distance(hub);
    for attempt in 0..MAX_ATTEMPTS {
        let candidate = current + rng.unit_vector().as_dvec3().normalize() * step;
        let outward_limit = INITIAL_OUTWARD_LIMIT
            + OUTWARD_LIMIT_GROWTH * f64::from(attempt) / f64::from(MAX_ATTEMPTS);
        let allowed_distances = hub_distance..=hub_distance + step * outward_limit;
        let are_portals_apart = (candidate - current).dot(previous - current)
            < step * step * f64::from(MAX_PORTAL_COSINE);
        // The centres are in order of distance from the hub, so only the latest can be too close.
        let mut nearby = centers
            .iter()
            .rev()
            .skip(1)
            .take_while(|other| other.distance(hub) > hub_distance - step);
        if allowed_distances.contains(&candidate.distance(hub))
            && are_portals_apart
            && nearby.all(|other| other.distance(candidate) >= step)
        {
            return candidate;
        }
    }
    current + (current - hub) * (step / hub_distance)
}
