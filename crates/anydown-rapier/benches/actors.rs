//! Times a tick of a crowd at several sizes and, with the feature `snapshot`, a save and a restore.
//!
//! The fastest of several rounds is reported.

#[path = "../../anydown/tests/support/mod.rs"]
mod support;

use std::time::Instant;

use anydown::actor::{Actor, Controller, Crowd};
use anydown::motion::{Character, Input};
use anydown::{Level, Scene, Shape, Solid};
use rand::RngExt;

const DT: f64 = 1.0 / 60.0;
const TICKS: u32 = 60;

/// Returns the time that the fastest of `rounds` calls of `run` takes, in microseconds.
fn fastest(rounds: u32, mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..rounds).map(time).fold(f64::INFINITY, f64::min)
}

/// Times walkers who each have `spacing` metres square to themselves, and walk in random circles.
fn time_crowd(side: u32, spacing: f32) {
    let floor = Scene::default()
        .ambient([0.0, -10.0, 0.0])
        .solid(Solid::new(Shape::Plane));
    let level = Level::new(floor).unwrap();
    let mut rng = support::random(1);
    let mut actors = Vec::new();
    for cell in 0..side * side {
        let feet = [cell % side, 0, cell / side].map(|place| place as f32 * spacing);
        let facing = [
            rng.random_range(-1.0..1.0),
            0.0,
            rng.random_range(-1.0..1.0),
        ];
        let mut actor = Actor::new(Controller::default(), Character::new(feet, facing));
        actor.input = Input::default()
            .moving([0.0, 1.0])
            .turning(rng.random_range(200.0..400.0));
        actors.push(actor);
    }
    let surroundings = level.surroundings(0.0, DT);
    let mut crowd = Crowd::default();
    for _ in 0..TICKS {
        crowd.step(&mut actors, &surroundings);
    }
    let count = actors.len() as f64;
    let together = fastest(TICKS, || crowd.step(&mut actors, &surroundings)) / count;
    let alone = fastest(TICKS, || {
        for actor in &mut actors {
            actor.step(&surroundings);
        }
    }) / count;
    println!(
        "{count:>5} walkers {spacing} m apart: {together:.2} µs each, and {alone:.2} µs with no crowd"
    );
}

/// Times a mesh planet with `crates` crates and eight actors, of whom two are ragdolls.
#[cfg(feature = "snapshot")]
fn time_snapshot(crates: u32) {
    use anydown::glam::Vec3;
    use anydown::motion::{ControllerKind, Settings};
    use anydown::scene::Body;
    use anydown::{Pose, Source};
    use anydown_rapier::Physics;

    let mesh = support::globe(60.0, 128);
    let triangles = mesh.triangles().len();
    let mut scene = Scene::default()
        .source(Source::new("planet", Shape::sphere(60.0)))
        .solid(Solid::new(mesh));
    let mut rng = support::random(2);
    for _ in 0..crates {
        let turn = support::rotation(&mut rng);
        let pose = Pose::new(turn * Vec3::Y * 60.6, turn);
        scene = scene.body(Body::new(Shape::cuboid([1.0; 3]), pose, 20.0));
    }
    let level = Level::new(scene).unwrap();
    let mut physics = Physics::new(&level);
    for place in 0..8 {
        let character = Character::new([60.0, 0.0, place as f32], Vec3::Y);
        let id = physics
            .add_actor(ControllerKind::Walker, Settings::default(), character)
            .unwrap();
        if place < 2 {
            physics[id].character.hit(0.0, 9.0);
        }
    }
    for tick in 0..TICKS {
        physics.step(&level, f64::from(tick) * DT, DT);
    }
    let mut bytes = Vec::new();
    let save = fastest(TICKS, || bytes = physics.save(&level));
    let restore = fastest(TICKS, || physics.restore(&level, &bytes).unwrap());
    let kilobytes = bytes.len() / 1000;
    println!(
        "{triangles} triangles, {crates} crates: {kilobytes} kB, saved in {save:.0} µs, restored in {restore:.0} µs"
    );
}

fn main() {
    for spacing in [3.0, 1.0] {
        for side in [4, 16, 32] {
            time_crowd(side, spacing);
        }
    }
    #[cfg(feature = "snapshot")]
    for crates in [10, 100] {
        time_snapshot(crates);
    }
}
