use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::field::{Batch, Field, Query};
use crate::space::{Aabb, turn};

/// Points at which a baked field is judged.
const POINTS: u32 = 20_000;
/// Weaker gravity than this has no direction to get wrong.
const DIRECTIONLESS: f32 = 0.01;

/// How large some errors are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// Half are smaller.
    pub median: f32,
    /// All but one in twenty are.
    pub p95: f32,
    /// The largest that was found. It is at a crease or a border, where gravity jumps and a grid cannot.
    pub worst: f32,
}

/// How far a baked field is from the exact one, at points spread evenly through it that are not under a source's ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// How many such points there were.
    pub points: u32,
    /// Metres a second squared between the two vectors.
    pub difference: Spread,
    /// The angle between them.
    pub degrees: Spread,
}

impl Spread {
    fn of(errors: impl Iterator<Item = f32>) -> Self {
        let mut errors = Vec::from_iter(errors);
        errors.sort_unstable_by(f32::total_cmp);
        let at = |part: f32| {
            errors
                .get((errors.len().saturating_sub(1) as f32 * part) as usize)
                .copied()
                .unwrap_or_default()
        };
        Self {
            median: at(0.5),
            p95: at(0.95),
            worst: at(1.0),
        }
    }
}

impl Error {
    /// Holds `baked` against `field` within `bounds`, at the time and on the channel of `batch`.
    pub fn measure(
        field: &Field,
        batch: &Batch<'_>,
        bounds: Aabb,
        baked: impl Fn(Vec3) -> Vec3 + Sync,
    ) -> Self {
        let pair = |index: u32| {
            let point = bounds.spread(index);
            let exact = field.sample(Query {
                point,
                ..batch.query
            });
            (exact.height >= 0.0).then(|| (exact.gravity, baked(point)))
        };
        let pairs: Vec<(Vec3, Vec3)> = (0..POINTS).into_par_iter().filter_map(pair).collect();
        let angle = |&(exact, baked): &(Vec3, Vec3)| {
            if baked == Vec3::ZERO {
                90.0
            } else {
                turn::angle(exact, baked).to_degrees()
            }
        };
        Self {
            points: pairs.len() as u32,
            difference: Spread::of(pairs.iter().map(|(exact, baked)| exact.distance(*baked))),
            degrees: Spread::of(
                pairs
                    .iter()
                    .filter(|(exact, _)| exact.length() > DIRECTIONLESS)
                    .map(angle),
            ),
        }
    }
}
