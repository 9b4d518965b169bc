//! How long the solver takes for throws between random points of `cosmos`, and a projectile's step.
//!
//! Each time is the least of a few runs, so that a busy machine changes it little.

#[expect(dead_code, reason = "no memory is measured here")]
mod measure;

use std::hint::black_box;

use anydown::Level;
use anydown::ballistics::{Loft, Projectile, Throw};
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const PAIRS: usize = 1000;
const RUNS: usize = 5;
/// The length of a tick, in seconds.
const DT: f64 = 1.0 / 60.0;
/// The height of both ends above the ground, in metres.
const HEIGHT: f32 = 1.0;
/// The greatest distance between the ends, in metres.
const MAX_DISTANCE: f32 = 30.0;
/// The speed of the throws that have a fixed one, in m/s.
const SPEED: f32 = 20.0;

fn point_above_ground(level: &Level, rng: &mut Pcg64) -> Vec3 {
    let bounds = level.world.bounds().expect("cosmos is finite");
    loop {
        let fractions = Vec3::from_array(std::array::from_fn(|_| rng.random()));
        let start = bounds.min + bounds.size() * fractions;
        let ray = Ray::new(start, level.field.gravity(start, 0.0), MAX_DISTANCE);
        if let Some(hit) = level.world.cast(&ray, 0.0)
            && hit.distance > HEIGHT
        {
            return ray.at(hit.distance - HEIGHT);
        }
    }
}

fn pair_in_sight(level: &Level, rng: &mut Pcg64) -> [Vec3; 2] {
    loop {
        let [from, to] = [(); 2].map(|()| point_above_ground(level, rng));
        let sight = Ray::new(from, to - from, from.distance(to));
        if sight.length < MAX_DISTANCE && level.world.cast(&sight, 0.0).is_none() {
            return [from, to];
        }
    }
}

/// Returns what `work` gives, and the least time that it takes, in microseconds.
fn fastest<T>(work: impl Fn() -> T) -> (T, f64) {
    let runs = (0..RUNS).map(|_| measure::timed(|| black_box(work())));
    let (result, seconds) = runs
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .expect("there is a run");
    (result, seconds * 1e6)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::new(anydown::formats::load("cosmos")?.scene)?;
    let surroundings = level.surroundings(0.0, DT);
    let mut rng = Pcg64::seed_from_u64(1);
    let pairs = Vec::from_iter((0..PAIRS).map(|_| pair_in_sight(&level, &mut rng)));

    println!("{PAIRS} pairs of points in sight of each other, at 60 Hz");
    println!("throw              found  median µs  90% µs  worst µs");
    for (name, throw) in [
        ("at 20 m/s, low", Throw::at_speed(SPEED, Loft::Low)),
        ("at 20 m/s, any", Throw::at_speed(SPEED, Loft::Any)),
        ("at 20 m/s, high", Throw::at_speed(SPEED, Loft::High)),
        ("in 1.5 s", Throw::in_time(1.5)),
        ("slowest", Throw::slowest()),
    ] {
        let mut found = 0;
        let mut times = Vec::new();
        for [from, to] in &pairs {
            let in_hand = Projectile::new(*from, Vec3::ZERO);
            let (result, time) = fastest(|| throw.solve(&in_hand, to, &surroundings));
            found += usize::from(result.is_ok());
            times.push(time);
        }
        times.sort_by(f64::total_cmp);
        let [median, slow, worst] = [PAIRS / 2, PAIRS * 9 / 10, PAIRS - 1].map(|rank| times[rank]);
        println!("{name:<18} {found:>5} {median:>10.0} {slow:>7.0} {worst:>9.0}");
    }

    let (steps, time) = fastest(|| {
        let arcs = pairs.iter().map(|&[from, to]| {
            let grenade = Projectile::new(from, to - from).radius(0.1);
            grenade.bouncing(0.4, 0.5).arc(&surroundings, 2.0).count()
        });
        arcs.sum::<usize>()
    });
    println!("a bouncing grenade's step: {:.2} µs", time / steps as f64);
    Ok(())
}
