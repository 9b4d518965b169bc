//! Measures the error of a baked field against the exact one.

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::field::{Batch, Field, Query};
use crate::space::{Aabb, turn};

/// The number of points at which the fields are compared.
const SAMPLE_COUNT: u32 = 20_000;
/// Gravity has no direction to get wrong unless it is stronger than this, in m/s².
const MIN_GRAVITY: f32 = 0.01;
/// The angular error where a baked field has lost all of the exact one's gravity, in degrees.
const LOST_GRAVITY_DEGREES: f32 = 90.0;

/// Percentiles of a set of errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// The median error.
    pub median: f32,
    /// The 95th percentile of the errors.
    pub p95: f32,
    /// The largest error that was found. It is at a crease or a border, where gravity jumps and a
    /// grid cannot.
    pub worst: f32,
}

impl Spread {
    fn of(mut errors: Vec<f32>) -> Self {
        if errors.is_empty() {
            return Self::default();
        }
        errors.sort_unstable_by(f32::total_cmp);
        let quantile = |fraction: f32| errors[((errors.len() - 1) as f32 * fraction) as usize];
        Self {
            median: quantile(0.5),
            p95: quantile(0.95),
            worst: quantile(1.0),
        }
    }
}

/// How far a baked field is from the exact one.
///
/// It is measured at points that are spread evenly through the bounds, except under a source's ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// The number of points that were measured.
    pub points: u32,
    /// The length of the difference between the baked and exact vectors, in m/s².
    pub difference: Spread,
    /// The angle between the baked and exact vectors, in degrees.
    pub degrees: Spread,
}

/// The exact and the baked gravity at one point.
struct Comparison {
    exact: Vec3,
    baked: Vec3,
}

impl Comparison {
    fn difference(&self) -> f32 {
        self.exact.distance(self.baked)
    }

    /// Returns the angle between the two, if the exact gravity has a direction.
    fn degrees(&self) -> Option<f32> {
        if self.exact.length() <= MIN_GRAVITY {
            None
        } else if self.baked == Vec3::ZERO {
            Some(LOST_GRAVITY_DEGREES)
        } else {
            Some(turn::angle(self.exact, self.baked).to_degrees())
        }
    }
}

impl Error {
    /// Compares `baked` with `field` within `bounds`, at the time and on the channel of `batch`.
    pub fn measure(
        field: &Field,
        batch: &Batch<'_>,
        bounds: Aabb,
        baked: impl Fn(Vec3) -> Vec3 + Sync,
    ) -> Self {
        let compare = |index: u32| {
            let point = bounds.spread(index);
            let exact = field.sample(Query {
                point,
                ..batch.query
            });
            (exact.height >= 0.0).then(|| Comparison {
                exact: exact.gravity,
                baked: baked(point),
            })
        };
        let comparisons: Vec<Comparison> = (0..SAMPLE_COUNT)
            .into_par_iter()
            .filter_map(compare)
            .collect();
        Self {
            points: comparisons.len() as u32,
            difference: Spread::of(comparisons.iter().map(Comparison::difference).collect()),
            degrees: Spread::of(comparisons.iter().filter_map(Comparison::degrees).collect()),
        }
    }
}
