//! Characters that are held to a plane.

use anydown::actor::Controller;
use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Input, Settings, Stance};
use anydown::{Level, Scene, Source};

use crate::flight::{flights, planet};
use crate::support::{assert_about, degrees, in_cube, outside_data, random, sheet};

fn locked(kind: ControllerKind, normal: Vec3) -> Controller {
    let mut settings = Settings::default();
    settings.plane_lock = Some(normal);
    Controller::new(kind, settings).unwrap()
}

/// Returns a planet of about 10 m whose ground slopes by up to 25° in every direction.
fn lumpy_planet() -> Scene {
    let mesh = sheet(24, 48, |row, column| {
        let (polar, azimuth) = (
            row * std::f32::consts::PI,
            column.fract() * std::f32::consts::TAU,
        );
        let direction = Vec3::new(
            polar.sin() * azimuth.cos(),
            polar.cos(),
            polar.sin() * azimuth.sin(),
        );
        let lumps =
            (direction.x * 5.0).sin() + (direction.y * 4.0 + 1.0).sin() * (direction.z * 6.0).cos();
        direction * (10.0 + 0.55 * lumps)
    });
    Scene::default().planet(Source::new("lumps", mesh))
}

/// Runs and jumps along a random plane that passes near `center`, and returns the laps that were made.
fn run_round(level: &Level, center: Vec3, height: f32, seed: u64, kind: ControllerKind) -> f32 {
    let mut rng = random(seed);
    let normal = in_cube(&mut rng, 1.0).normalize();
    let up = normal.any_orthonormal_vector();
    let start = center + up * height + normal * in_cube(&mut rng, height * 0.15).x;
    let controller = locked(kind, normal * 3.0);
    let mut character = Character::new(start, normal.cross(up) + normal * 0.3);
    let dt = 1.0 / [30.0, 60.0, 240.0][seed as usize % 3];
    let mut input = Input::default().moving([0.0, 1.0]);
    let mut radians = 0.0;
    for tick in 0..(40.0 / dt) as u32 {
        let before = character.position - center;
        input = input.continued();
        if tick % (3.0 / dt) as u32 == 0 {
            input = input.press(Button::Jump);
        }
        controller.step(
            &mut character,
            &input,
            &level.surroundings(f64::from(tick) * dt, dt),
        );
        let case = format!("{kind:?}, seed {seed}, tick {tick}");
        assert!(
            (character.position - start).dot(normal).abs() < 1e-3,
            "{case}"
        );
        assert!(character.up.dot(normal).abs() < 1e-4, "{case}");
        let capsule = character.capsule(controller.settings());
        level.world.contacts(&capsule, 0.0, 0.0, &mut |hit| {
            assert!(hit.distance > -0.002, "{case}: {} m deep", -hit.distance);
        });
        let [from, to] = [before, character.position - center].map(|at| at.reject_from(normal));
        radians += from.cross(to).dot(normal).atan2(from.dot(to));
    }
    radians / std::f32::consts::TAU
}

#[test]
fn a_run_round_a_lumpy_planet_stays_in_its_plane_and_out_of_the_ground() {
    let level = Level::new(lumpy_planet()).unwrap();
    for seed in 0..12 {
        for kind in [ControllerKind::Walker, ControllerKind::Skater] {
            let laps = run_round(&level, Vec3::ZERO, 12.0, seed, kind);
            assert!(laps > 2.2, "{kind:?}, seed {seed}: {laps} laps");
        }
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn runs_round_other_peoples_meshes_stay_in_their_planes() {
    for name in ["spot_low_resolution.obj", "demosthenes-low-res.obj"] {
        let scene = anydown::formats::load(outside_data(&format!("meshes/{name}")))
            .unwrap()
            .scene;
        let level = Level::new(scene).unwrap();
        let bounds = level.world.bounds().unwrap();
        let center = bounds.min.midpoint(bounds.max);
        let height = (bounds.max - center).length();
        let laps: f32 = (0..6)
            .map(|seed| run_round(&level, center, height, seed, ControllerKind::Walker).abs())
            .sum();
        assert!(laps > 0.5, "{name}: {laps} laps");
    }
}

#[test]
fn the_scenes_plane_holds_on_a_planet_that_orbits_across_it() {
    let orbit = "position = [100, 0, 0]\nmotion.orbit = { center = [0, 0, 0], period = 30 }";
    for mut flight in flights(&planet(10.0, orbit), [100.0, 9.2, 4.0]) {
        flight.level.scene.plane_lock = Some(flight.turn * Vec3::Z);
        flight.run(Input::default().moving([0.7, 0.7]), 5.0);
        flight.jump();
        assert_about(flight.feet().z, 4.0, 0.005);
        assert_eq!(flight.character.stance, Stance::Grounded);
    }
}

#[test]
fn sideways_on_the_stick_runs_along_a_plane_that_is_faced() {
    let floor = "ambient = [0, -10, 0]\n[[solid]]\nshape = { type = 'plane' }";
    for mut flight in flights(floor, [0.0; 3]) {
        flight.controller = locked(ControllerKind::Walker, flight.turn * Vec3::X);
        flight.run(Input::default().moving([0.0, 1.0]), 1.0);
        assert_about(flight.feet().length(), 0.0, 1e-3);
        flight.run(Input::default().moving([1.0, 0.0]), 1.0);
        assert_about(flight.local(flight.character.velocity).z, 5.0, 1e-3);
    }
}

#[test]
fn a_flip_turns_within_the_plane_and_runs_on_the_same_way() {
    let room = "ambient = [0, -10, 0]\n[[solid]]\nshape = { type = 'box', size = [100, 6, 0.61] }\ninside = true";
    for mut flight in flights(room, [0.0, -3.0, 0.0]) {
        flight.controller = locked(ControllerKind::Walker, flight.turn * Vec3::Z);
        let mut input = Input::default().moving([0.0, 1.0]);
        flight.run(input, 0.5);
        input = input.press(Button::Flip);
        for _ in 0..flight.ticks_in(2.0) {
            flight.step(&input);
            input = input.continued();
            assert_about(flight.local(flight.character.up).z, 0.0, 1e-4);
            assert_about(flight.local(flight.character.velocity).x, 5.0, 0.5);
        }
        assert_eq!(flight.character.stance, Stance::Grounded);
        assert!(degrees(flight.local(flight.character.up), Vec3::NEG_Y) < 0.1);
        assert!(degrees(flight.local(flight.character.facing), Vec3::X) < 0.1);
    }
}
