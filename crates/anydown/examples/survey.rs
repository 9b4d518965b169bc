//! Checks many generated worlds, as the tests check a few: `survey [SEEDS] [RADIUS]`.

#[path = "../tests/worldgen/survey.rs"]
mod survey;

use anydown::worldgen::{Chain, Rules};

fn main() {
    let argument = |index: usize| {
        std::env::args()
            .nth(index)
            .map(|text| text.parse::<u16>().expect("a whole number"))
    };
    let (seeds, radius) = (
        argument(1).unwrap_or(200),
        argument(2).map_or(Chain::RADIUS, f32::from),
    );
    let is_sound = |&seed: &u16| {
        let chain = Chain::new(seed.into(), Chain::COUNT, radius, Rules::default())
            .expect("a radius within the limits");
        let check = || {
            survey::layout(&chain);
            survey::sphere(&chain, usize::from(seed) % Chain::COUNT);
            survey::islands(seed.into());
        };
        std::panic::catch_unwind(check)
            .inspect_err(|_| eprintln!("that was seed {seed}"))
            .is_ok()
    };
    let sound = (0..seeds).filter(is_sound).count();
    println!("{sound} of {seeds} seeds are sound");
    std::process::exit((sound < seeds.into()).into());
}
