//! Times anydown beside its peers, on the same inputs and threads, in turns within one run.
//!
//! `cargo run --release --manifest-path peers/Cargo.toml [shapes] [sources] [mesh]`

mod mesh;
mod shapes;

use std::hint::black_box;
use std::time::Instant;

use anydown::glam::Vec3;
use anydown::space::Aabb;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let wanted =
        |part: &str| std::env::args().len() == 1 || std::env::args().any(|word| word == part);
    println!(
        "instructions: {}",
        anydown::field::Instructions::available()[0].name()
    );
    if wanted("shapes") {
        [16, 256].into_iter().try_for_each(shapes::beside_fidget)?;
    }
    if wanted("sources") {
        shapes::among_many()?;
    }
    if wanted("mesh") {
        mesh::run()?;
    }
    Ok(())
}

fn scattered(bounds: Aabb, count: usize, seed: u64) -> Vec<Vec3> {
    let mut dice = Pcg32::seed_from_u64(seed);
    (0..count)
        .map(|_| bounds.min + bounds.size() * Vec3::from_array(dice.random()))
        .collect()
}

/// Seconds that `work` takes on a pool of this many threads.
fn timed<T>(threads: usize, work: impl FnOnce() -> T + Send) -> f64 {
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

/// Runs the two in turns, and prints the median of each for one of `items`, and how many times as fast the first is.
fn race(
    name: &str,
    items: usize,
    rounds: usize,
    mut first: impl FnMut() -> f64,
    mut second: impl FnMut() -> f64,
) {
    let (firsts, seconds): (Vec<f64>, Vec<f64>) = (0..rounds).map(|_| (first(), second())).unzip();
    let [first, second] = [firsts, seconds].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2] * 1e9 / items as f64
    });
    println!(
        "{name:<58} {first:>9.1} ns {second:>9.1} ns {:>7.2}x",
        second / first
    );
}
