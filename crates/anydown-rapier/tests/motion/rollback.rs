//! Saving the whole physics to bytes, and continuing from them to the same bits.
#![cfg(feature = "snapshot")]

use std::process::Command;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Input, Settings, Stance};
use anydown::scene::{Body, Water};
use anydown::space::Motion;
use anydown::{Level, Material, Placement, Pose, Scene, Shape, Solid};
use anydown_rapier::{ActorId, Physics, SnapshotError};
use rand::RngExt;

use crate::stage::{DOWN, block, planet};
use crate::support::{globe, random, rotation};

const DT: f64 = 1.0 / 60.0;
/// The variable through which one test gives another process the path of a snapshot.
const SNAPSHOT_PATH: &str = "ANYDOWN_TEST_SNAPSHOT";

/// Returns a mesh planet with `segments` segments, a belt, a mover, water and many bodies.
fn scene(segments: u32) -> Scene {
    let mut belt = Material::default();
    belt.belt = Vec3::Z;
    let paddle = Placement::at([0.0, 10.2, 3.0]).moving(Motion::default().spin([0.0, 60.0, 0.0]));
    let mut scene = Scene::default()
        .source(planet(Shape::sphere(10.0)))
        .solid(Solid::new(globe(10.0, segments as _)))
        .solid(block([-4.0, 9.0, -2.0], [-2.0, 10.0, 2.0]).material(belt))
        .solid(Solid::new(Shape::cuboid([3.0, 0.6, 0.3])).placed(paddle))
        .water(Water::new(Shape::sphere(3.0)).placed(Pose::at([4.0, 9.0, 0.0])));
    let mut rng = random(5);
    for index in 0..30 {
        let shape = match index % 5 {
            0 => Shape::sphere(0.3),
            1 => Shape::torus(0.4, 0.1),
            _ => Shape::cuboid([0.7; 3]),
        };
        let across = Vec3::new(
            rng.random_range(-4.0..4.0),
            10.0,
            rng.random_range(-4.0..4.0),
        );
        let position = across.normalize() * rng.random_range(10.6..14.0);
        scene = scene.body(Body::new(
            shape,
            Pose::new(position, rotation(&mut rng)),
            20.0,
        ));
    }
    scene.body(Body::new(
        Shape::cuboid([1.0; 3]),
        Pose::at([0.0, -10.5, 0.0]),
        20.0,
    ))
}

fn populate(physics: &mut Physics, height: f32) -> Vec<ActorId> {
    use ControllerKind::{Flyer, Hover, Skater, Walker};
    [Walker, Hover, Skater, Walker, Flyer, Hover]
        .into_iter()
        .zip(0..)
        .map(|(kind, place)| {
            let x = place as f32 * 0.7 - 2.0;
            let character = Character::new([x, height, 0.0], [-x, 0.0, 0.1]);
            physics
                .add_actor(kind, Settings::default(), character)
                .unwrap()
        })
        .collect()
}

/// Runs one tick, with inputs and knockdowns that depend only on its number.
fn play(physics: &mut Physics, level: &Level, ids: &[ActorId], tick: u32) {
    let mut rng = random(u64::from(tick / 10));
    for (place, &id) in (0..).zip(ids) {
        let mut input = Input::default()
            .moving([0.0, 0.5])
            .turning(rng.random_range(0.0..400.0));
        if rng.random_bool(0.3) {
            input = input.hold(Button::Crouch);
        } else if rng.random_bool(0.2) {
            input = input.press(Button::Jump);
        }
        physics[id].input = input;
        if tick == 25 + place * 30 {
            physics[id].character.hit(1.0, 1.0);
        }
    }
    physics.step(level, f64::from(tick) * DT, DT);
}

/// Returns all that a game can see. `Debug` prints every bit of a number.
fn observe(physics: &Physics, ids: &[ActorId]) -> String {
    let actors: Vec<_> = ids
        .iter()
        .map(|&id| (physics[id].character, physics[id].pelvis()))
        .collect();
    let bodies: Vec<_> = physics.bodies().collect();
    let sleep: Vec<_> = (0..bodies.len())
        .map(|body| physics.is_asleep(body))
        .collect();
    format!("{actors:?} {bodies:?} {sleep:?}")
}

/// Plays `ticks` ticks twice: straight through, and with a save and a restore after each tick.
fn assert_restores_exactly(level: &Level, height: f32, ticks: u32) -> Physics {
    let mut straight = Physics::new(level);
    let ids = populate(&mut straight, height);
    let mut restored = straight.clone();
    let mut has_had_ragdoll = false;
    for tick in 0..ticks {
        let bytes = restored.save(level);
        restored.restore(level, &bytes).unwrap();
        play(&mut straight, level, &ids, tick);
        play(&mut restored, level, &ids, tick);
        assert!(
            observe(&straight, &ids) == observe(&restored, &ids),
            "at tick {tick}"
        );
        has_had_ragdoll |= straight[ids[0]].character.stance == Stance::Ragdoll;
    }
    assert!(has_had_ragdoll);
    straight
}

#[test]
fn restoring_after_every_tick_changes_no_bit() {
    let physics = assert_restores_exactly(&Level::new(scene(16)).unwrap(), 10.2, 240);
    assert!(physics.is_asleep(30), "sleep is part of the state");
}

#[test]
fn endless_ground_is_restored_with_its_tiles() {
    let ground = Solid::new(Shape::Plane).shell(0.5);
    let ball = Body::new(Shape::sphere(0.3), Pose::at([0.0, 2.0, 2.0]), 5.0);
    let scene = Scene::default().ambient(DOWN).solid(ground).body(ball);
    assert_restores_exactly(&Level::new(scene).unwrap(), 0.6, 40);
}

/// Restores the snapshot of tick 70 into new physics, and returns what is seen at tick 150.
fn continue_from(bytes: &[u8]) -> String {
    let level = Level::new(scene(16)).unwrap();
    let mut physics = Physics::new(&level);
    let ids = populate(&mut physics.clone(), 10.2);
    physics.restore(&level, bytes).unwrap();
    for tick in 70..150 {
        play(&mut physics, &level, &ids, tick);
    }
    observe(&physics, &ids)
}

#[test]
fn another_process_continues_to_the_same_bits() {
    if let Some(path) = std::env::var_os(SNAPSHOT_PATH) {
        std::fs::write(&path, continue_from(&std::fs::read(&path).unwrap())).unwrap();
        return;
    }
    let level = Level::new(scene(16)).unwrap();
    let mut physics = Physics::new(&level);
    let ids = populate(&mut physics, 10.2);
    let file = tempfile::NamedTempFile::new().unwrap();
    for tick in 0..150 {
        if tick == 70 {
            std::fs::write(&file, physics.save(&level)).unwrap();
        }
        play(&mut physics, &level, &ids, tick);
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "rollback::another_process_continues_to_the_same_bits",
        ])
        .env(SNAPSHOT_PATH, file.path())
        .output()
        .unwrap();
    assert!(child.status.success(), "{child:?}");
    assert!(std::fs::read_to_string(&file).unwrap() == observe(&physics, &ids));
}

#[test]
fn a_snapshot_does_not_hold_the_levels_meshes() {
    let sizes = [4, 128].map(|segments| {
        let drifting = Placement::at([90.0, 0.0, 0.0]).moving(Motion::default().velocity(Vec3::Y));
        let moon = Solid::new(globe(5.0, segments)).placed(drifting);
        let level = Level::new(scene(16).solid(moon)).unwrap();
        let mut physics = Physics::new(&level);
        let ids = populate(&mut physics, 10.2);
        (0..30)
            .map(|tick| {
                play(&mut physics, &level, &ids, tick);
                physics.save(&level).len()
            })
            .max()
            .unwrap()
    });
    assert!(sizes[0].abs_diff(sizes[1]) < 1000, "{sizes:?}");
}

#[test]
fn wrong_bytes_are_refused_and_change_nothing() {
    let level = Level::new(scene(16)).unwrap();
    let mut physics = Physics::new(&level);
    let ids = populate(&mut physics, 10.2);
    play(&mut physics, &level, &ids, 0);
    let bytes = physics.save(&level);
    play(&mut physics, &level, &ids, 1);
    let before = observe(&physics, &ids);

    assert_eq!(
        physics.restore(&level, b"[[solid]]"),
        Err(SnapshotError::NotASnapshot)
    );
    let mut rng = random(9);
    for place in (0..40).chain((0..100).map(|_| rng.random_range(0..bytes.len()))) {
        assert!(physics.restore(&level, &bytes[..place]).is_err());
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        let expected = match place / 8 {
            0 => SnapshotError::NotASnapshot,
            1 => SnapshotError::OtherVersion,
            2 => SnapshotError::OtherLevel,
            _ => SnapshotError::Damaged,
        };
        assert_eq!(physics.restore(&level, &damaged), Err(expected));
    }
    assert!(observe(&physics, &ids) == before);

    for other in [scene(32), scene(16).solid(block([20.0; 3], [21.0; 3]))] {
        let other = Level::new(other).unwrap();
        let result = Physics::new(&other).restore(&other, &bytes);
        assert_eq!(result, Err(SnapshotError::OtherLevel));
    }
}
