//! Runs the world generator's tests on many more seeds than the test suite does: `survey [SEEDS]
//! [RADIUS]`.

#[path = "../tests/worldgen/survey.rs"]
mod survey;

use std::process::ExitCode;

use anydown::worldgen::{Chain, Rules};

const DEFAULT_SEED_COUNT: u16 = 200;

fn integer_argument(index: usize) -> Option<u16> {
    let text = std::env::args().nth(index)?;
    Some(text.parse().expect("a whole number"))
}

/// Returns whether the worlds of `seed` pass every check. A check that fails panics.
fn passes_checks(seed: u16, radius: f32) -> bool {
    let chain = Chain::new(seed.into(), Chain::COUNT, radius, Rules::default())
        .expect("a radius within the limits");
    let result = std::panic::catch_unwind(|| {
        survey::layout(&chain);
        survey::sphere(&chain, usize::from(seed) % Chain::COUNT);
        survey::islands(seed.into());
    });
    result.is_ok()
}

fn main() -> ExitCode {
    let seed_count = integer_argument(1).unwrap_or(DEFAULT_SEED_COUNT);
    let radius = integer_argument(2).map_or(Chain::RADIUS, f32::from);
    let mut pass_count = 0;
    for seed in 0..seed_count {
        if passes_checks(seed, radius) {
            pass_count += 1;
        } else {
            eprintln!("that was seed {seed}");
        }
    }
    println!("{pass_count} of {seed_count} seeds are sound");
    if pass_count == seed_count {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
