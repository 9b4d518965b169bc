//! Random driving over random geometry and other people's meshes, and its rollback.

use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input};
use anydown::shape::Mesh;
use anydown::space::Moving;
use anydown::vehicle::{Controls, Hull, Vehicle, VehicleSettings, VehicleState};
use anydown::{Level, Pose, Scene, Shape, Solid, Source};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::rig::{Rig, rigs};
use crate::support::{in_cube, outside_data, random, rotation, sheet};
use crate::tables::{FLOOR, car, ship, solid};

fn random_input(rng: &mut Pcg64) -> Input {
    let mut input =
        Input::default().moving([rng.random_range(-1.0..1.0), rng.random_range(-0.4..1.0)]);
    for button in [
        Button::Jump,
        Button::Crouch,
        Button::Sprint,
        Button::Brake,
        Button::Rotate,
    ] {
        if rng.random_bool(0.2) {
            input = input.press(button);
        }
    }
    input
}

/// Drives a car and then a ship at random for this long. Neither may sink into anything or pass
/// through it, and each must get about.
fn assert_roams(scene: &Scene, start: Vec3, seconds: u32, seed: u64) {
    let car = VehicleSettings::car(Hull::cuboid([0.0; 3], [1.8, 0.6, 3.6]).unwrap());
    let ship = VehicleSettings::ship(Hull::cuboid([0.0; 3], [3.0, 2.0, 5.0]).unwrap());
    for settings in [car, ship] {
        let vehicle = Vehicle::new("rover", Pose::at(start), settings).unwrap();
        let level = Level::new(scene.clone().vehicle(vehicle.clone())).unwrap();
        let mut rig = Rig::of(level, [30, 60, 240][seed as usize % 3]);
        let mut rng = random(seed);
        let mut distance = 0.0;
        rig.wait(0.1);
        for _ in 0..seconds {
            let mut previous = rig.position();
            rig.drive_watching(1.0, random_input(&mut rng), |rig| {
                let context = format!("{:?}, seed {seed}, tick {}", vehicle.kind(), rig.tick);
                let depth = rig.deepest_overlap();
                assert!(depth < 0.03, "{context}: {depth} m deep");
                let buried = rig.level.world.depenetration(rig.position(), rig.time());
                assert_eq!(buried, None, "{context}");
                assert!(rig.velocity().length() < 250.0, "{context}");
                distance += previous.distance(rig.position());
                previous = rig.position();
            });
        }
        assert!(distance > seconds as f32, "seed {seed}: only {distance} m");
    }
}

/// Returns a scene with a shell of this radius, which keeps a ship among its contents.
fn arena(radius: f32) -> Scene {
    let mut shell = Solid::new(Shape::sphere(radius));
    shell.shell = Some(0.1);
    Scene::default().solid(shell)
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    let more = std::env::var("ANYDOWN_SEEDS").ok();
    0..more.and_then(|text| text.parse().ok()).unwrap_or(count)
}

#[test]
fn vehicles_roam_among_random_solids_and_rough_meshes() {
    for seed in seeds(6) {
        let mut rng = random(seed);
        let mut scene = arena(30.0).ambient(rotation(&mut rng) * Vec3::Y * 10.0);
        let bumps = in_cube(&mut rng, 20.0);
        let terrain = sheet(30, 30, |u, v| {
            let height = (u * bumps.x).sin() * (v * bumps.y).cos() * 2.0;
            Vec3::new(u * 64.0 - 32.0, height - 14.0, v * 64.0 - 32.0)
        });
        scene = scene.solid(Solid::new(terrain));
        for index in 0..40 {
            let size = in_cube(&mut rng, 8.0).abs() + 0.05;
            let shape = match index % 4 {
                0 => Shape::sphere(size.x * 0.5),
                1 => Shape::torus(size.x * 0.5 + 1.0, 0.3),
                2 => Shape::hull((0..8).map(|_| in_cube(&mut rng, 3.0))).unwrap(),
                _ => Shape::cuboid(size),
            };
            let position = in_cube(&mut rng, 1.0).normalize() * rng.random_range(12.0..30.0);
            scene = scene.solid(Solid::new(shape).placed(Pose::new(position, rotation(&mut rng))));
        }
        assert_roams(&scene, Vec3::ZERO, 20, seed);
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn vehicles_roam_on_the_meshes_of_other_people() {
    let files = [
        "meshes/demosthenes-low-res.obj",
        "meshes/lander_A.obj",
        "meshes/spot_low_resolution.obj",
        "levels/undulating.obj",
        "levels/nav_test.obj",
        "levels/dungeon.obj",
    ];
    for file in files {
        let loaded = anydown::formats::load(outside_data(file)).unwrap().scene;
        let Shape::Mesh(mesh) = &loaded.solids[0].shape else {
            panic!("{file} is not a mesh");
        };
        let bounds = loaded.solids[0].shape.bounds();
        let scale = 60.0 / bounds.size().max_element();
        let vertices = mesh
            .vertices()
            .iter()
            .map(|&vertex| (vertex - bounds.center()) * scale);
        let mesh = Mesh::new(vertices, mesh.triangles().to_vec()).unwrap();
        let scene = arena(50.0).planet(Source::new("mesh", mesh));
        for seed in seeds(2) {
            assert_roams(
                &scene,
                Vec3::Y * (bounds.size().y * scale * 0.5 + 4.0),
                30,
                seed,
            );
        }
    }
}

#[test]
fn a_game_that_is_restored_from_bytes_continues_to_the_same_bits() {
    let pen = solid("type = 'box', size = [30, 30, 30]", "inside = true");
    let vehicles = ship("position = [0, 2, 0]") + &car("car", "position = [0, 1, 12]");
    for mut rig in rigs(&format!("{FLOOR}{pen}{vehicles}")) {
        for place in [[0.0, -1.8, -4.0], [0.0, -1.8, 3.0], [2.0, -2.0, 12.0]] {
            rig.add_character(place);
        }
        let fresh = rig.clone();
        let play = |rig: &mut Rig, seed: u64| {
            let mut rng = random(seed);
            for _ in 0..4 {
                let inputs = [(); 3].map(|()| random_input(&mut rng));
                for tick in 0..rig.ticks(0.5) {
                    rig.step(
                        &inputs.map(|input| if tick == 0 { input } else { input.continued() }),
                    );
                }
            }
        };
        rig.step(&[Input::default().press(Button::Mount); 3]);
        assert!(rig.fleet.states().iter().all(|state| state.has_driver));
        for seed in 0..4 {
            let bytes =
                postcard::to_allocvec(&(rig.tick, rig.fleet.states(), &rig.characters)).unwrap();
            play(&mut rig, seed);

            let (tick, states, characters): (u32, Vec<VehicleState>, Vec<Character>) =
                postcard::from_bytes(&bytes).unwrap();
            // One copy has never run, and the other is rolled back from the future.
            for mut restored in [fresh.clone(), rig.clone()] {
                restored.tick = tick;
                restored.characters.clone_from(&characters);
                restored.fleet.states_mut().copy_from_slice(&states);
                play(&mut restored, seed);
                assert_eq!(restored.fleet.states(), rig.fleet.states());
                assert_eq!(restored.characters, rig.characters);
            }
        }
    }
}

#[test]
fn values_that_are_not_finite_count_as_zero() {
    for vehicle in [
        car("car", "position = [0, 0.9, 0]"),
        ship("position = [0, 2, 0]"),
    ] {
        for mut rig in rigs(&format!("{FLOOR}{vehicle}")).into_iter().take(1) {
            let start = rig.position();
            let state = &mut rig.fleet.states_mut()[0];
            state.velocity = Vec3::NAN;
            state.spin = Vec3::INFINITY;
            state.pose.rotation *= 0.0;
            let mut controls = Controls::default();
            controls.thrust = Vec3::NAN;
            controls.turn = Vec3::INFINITY;
            controls.aim = Some(Vec3::ZERO);
            controls.target_velocity = Some(Vec3::MAX);
            controls.brake = true;
            rig.control(controls);
            for dt in [0.0, -1.0, f64::NAN] {
                rig.fleet.step(&mut rig.level, 0.0, dt);
            }
            rig.step(&[]);
            rig.drive(
                1.0,
                Input::default().moving([f32::NAN; 2]).turning(f32::NAN),
            );
            assert!(rig.position().distance(start) < 0.01);

            rig.fleet.states_mut()[0].teleport(Moving::still(Pose::at(Vec3::NAN)));
            rig.wait(0.1);
            let solid = rig.level.scene.solids.last().unwrap();
            assert!(
                solid
                    .placement
                    .at_time(rig.time())
                    .pose
                    .position
                    .is_finite()
            );
        }
    }
}
