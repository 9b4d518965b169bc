//! Timing that other work on the machine disturbs little, and the statistics of the results.

use std::hint::black_box;
use std::time::Instant;

use anydown::glam::Vec3;
use cpu_time::ThreadTime;

use crate::course::Pair;

/// A build is repeated this many times, and the fastest counts.
const BUILD_ROUNDS: usize = 3;
/// All the queries are repeated this many times, and the fastest run of each counts.
const QUERY_ROUNDS: usize = 15;

/// Returns the result of `build`, and the least CPU time that this thread spent on it, in seconds.
pub(crate) fn time_build<T>(build: impl Fn() -> T) -> (T, f64) {
    let timed = |_| {
        let start = ThreadTime::now();
        let result = build();
        (result, start.elapsed().as_secs_f64())
    };
    (0..BUILD_ROUNDS)
        .map(timed)
        .min_by(|(_, a), (_, b)| a.total_cmp(b))
        .expect("there is a round")
}

/// Returns the least time that `query` took for each pair, in seconds.
///
/// A round goes through every pair, so that no query finds its own data still in the nearest cache.
pub(crate) fn time_queries<T>(pairs: &[Pair], mut query: impl FnMut(Pair) -> T) -> Samples {
    let mut seconds = vec![f64::INFINITY; pairs.len()];
    for _ in 0..QUERY_ROUNDS {
        for (&pair, least) in pairs.iter().zip(&mut seconds) {
            let start = Instant::now();
            black_box(query(black_box(pair)));
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    Samples::new(seconds)
}

/// Measurements of one quantity, in ascending order.
pub(crate) struct Samples(Vec<f64>);

impl Samples {
    pub(crate) fn new(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        Self(values)
    }

    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// Returns the least sample that `percent` of them do not exceed, or NaN if there is none.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        let rank = (self.0.len() * percent).div_ceil(100);
        self.0
            .get(rank.saturating_sub(1))
            .copied()
            .unwrap_or(f64::NAN)
    }
}

/// The length of a path, in metres.
#[derive(Clone, Copy, Default)]
pub(crate) struct Length {
    /// The length of the straight lines between its points.
    pub(crate) in_space: f64,
    /// The length as seen from above. Detour's corners leave out the rise and fall of the ground
    /// between them, and this compares paths without it.
    pub(crate) in_plan: f64,
}

impl Length {
    pub(crate) fn of(points: &[Vec3], up: Vec3) -> Self {
        let mut length = Self::default();
        for &[from, to] in points.array_windows() {
            length.in_space += f64::from(from.distance(to));
            length.in_plan += f64::from((to - from).reject_from(up).length());
        }
        length
    }
}
