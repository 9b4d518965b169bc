//! The inputs, the timing and the output that the benchmarks share.

use std::hint::black_box;
use std::time::Instant;

use anydown::Field;
use anydown::glam::Vec3;
use anydown::space::Aabb;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Returns `count` points that are uniformly distributed in `bounds`.
pub(crate) fn random_points(bounds: Aabb, count: usize, seed: u64) -> Vec<Vec3> {
    let mut rng = Pcg32::seed_from_u64(seed);
    (0..count)
        .map(|_| bounds.min + bounds.size() * Vec3::from_array(rng.random()))
        .collect()
}

/// Returns the seconds that `work` takes on a pool of this many threads.
pub(crate) fn time<T>(threads: usize, work: impl FnOnce() -> T + Send) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can be started");
    pool.install(|| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    })
}

/// Returns the seconds that one thread takes to query `field` at each of `points` in turn.
pub(crate) fn time_single_queries(field: &Field, points: &[Vec3]) -> f64 {
    time(1, || {
        points
            .iter()
            .map(|&point| field.gravity(point, 0.0))
            .sum::<Vec3>()
    })
}

/// Runs two benchmarks in turns. Each returns the seconds that it took to process `items` items.
///
/// Prints the median time per item of each, and how many times as fast the first is.
pub(crate) fn compare(
    name: &str,
    items: usize,
    rounds: usize,
    mut first: impl FnMut() -> f64,
    mut second: impl FnMut() -> f64,
) {
    let mut first_times = Vec::new();
    let mut second_times = Vec::new();
    for _ in 0..rounds {
        first_times.push(first());
        second_times.push(second());
    }
    let first_nanos = median(first_times) * 1e9 / items as f64;
    let second_nanos = median(second_times) * 1e9 / items as f64;
    let speedup = second_nanos / first_nanos;
    println!("{name:<58} {first_nanos:>9.1} ns {second_nanos:>9.1} ns {speedup:>7.2}x");
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
