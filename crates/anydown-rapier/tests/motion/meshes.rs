//! Five minutes of random input on third-party meshes, and on a generated rough one.

use anydown::glam::{DVec3, Vec3};
use anydown::motion::{Button, Character, Input, Stance, Walker};
use anydown::shape::Mesh;
use anydown::{Level, Scene, Shape};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::stage::planet;
use crate::support::{globe, outside_data, random};

/// Returns whether a segment passes through any triangle, by brute force in f64.
fn crosses(mesh: &Mesh, from: Vec3, to: Vec3) -> bool {
    let low = from.min(to);
    let high = from.max(to);
    mesh.triangles().iter().any(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize]);
        if a.min(b).min(c).cmpgt(high).any() || a.max(b).max(c).cmplt(low).any() {
            return false;
        }
        let [a, b, c, p, q] = [a, b, c, from, to].map(|point| point.as_dvec3());
        let side = |u: DVec3, v: DVec3| (u - p).cross(v - p).dot(q - p) > 0.0;
        let normal = (b - a).cross(c - a);
        normal.dot(p - a) * normal.dot(q - a) < 0.0
            && side(a, b) == side(b, c)
            && side(b, c) == side(c, a)
    })
}

fn advance(level: &Level, character: &mut Character, tick: u32, input: &Input) {
    let around = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
    Walker::default().step(character, input, &around);
}

/// Returns whether a player could get a metre away in one of eight directions, by running or by
/// running and jumping.
fn can_leave(level: &Level, start: &Character) -> bool {
    for attempt in 0..16 {
        let jumps = attempt >= 8;
        let direction = (attempt as f32 * std::f32::consts::FRAC_PI_4).sin_cos();
        let mut character = *start;
        for tick in 0..180 {
            let mut input = Input::default().moving(direction).hold(Button::Jump);
            if jumps && tick % 30 == 0 {
                input = input.press(Button::Jump);
            }
            advance(level, &mut character, tick, &input);
            if character.position.distance(start.position) > 1.0 {
                return true;
            }
        }
    }
    false
}

/// Returns `mesh`, scaled so that its longest side is `size` metres.
fn scaled_to(mesh: &Mesh, size: f32) -> Mesh {
    let scaled = |scale: f32| {
        let vertices = mesh.vertices().iter().map(|&vertex| vertex * scale);
        Mesh::new(vertices, mesh.triangles().to_vec()).unwrap()
    };
    let longest_side = Shape::from(scaled(1.0)).bounds().size().max_element();
    scaled(size / longest_side)
}

fn random_input(rng: &mut Pcg64) -> Input {
    let mut input = Input::default()
        .moving([rng.random_range(-0.7..0.7), 1.0])
        .turning(rng.random_range(-90.0..90.0));
    input.held.set(Button::Sprint, rng.random_bool(0.3));
    if rng.random_bool(0.2) {
        input = input.press(Button::Jump);
    }
    input
}

/// Walks at random on a planet with the shape of `mesh`, and checks that the walker never tunnels,
/// flies off or gets stuck.
fn wander(mesh: &Mesh, seed: u64) {
    let shape = Shape::from(scaled_to(mesh, 40.0));
    let Shape::Mesh(mesh) = &shape else {
        unreachable!()
    };
    let level = Level::new(Scene::default().planet(planet(shape.clone()))).unwrap();
    let spawn = level.spawn(0.0);
    let mut rng = random(seed);
    let mut character = Character::new(spawn.position, spawn.facing);
    let mut input = Input::default();
    advance(&level, &mut character, 0, &input);
    let mut checkpoint = character.position;
    let mut travelled = 0.0;
    let mut grounded_ticks = 0;
    let mut falling_ticks = 0;
    let mut has_jumped = false;
    for tick in 1..=5 * 60 * 60 {
        input = if tick % 40 == 0 {
            random_input(&mut rng)
        } else {
            input.continued()
        };
        let before = character;
        advance(&level, &mut character, tick, &input);
        let is_airborne = character.ground.is_none();
        has_jumped = is_airborne && (has_jumped || input.pressed.contains(Button::Jump));
        if is_airborne && !has_jumped {
            falling_ticks += 1;
        }
        if character.stance == Stance::Grounded {
            grounded_ticks += 1;
        }
        let from = before.position + before.up * 0.3;
        let to = character.position + character.up * 0.3;
        travelled += from.distance(to);
        assert!(
            to.is_finite() && character.velocity.is_finite() && character.facing.is_finite(),
            "{character:?}"
        );
        assert!(
            !crosses(mesh, from, to) && !crosses(mesh, to, to + character.up * 1.2),
            "tick {tick}: went through, from {before:?}"
        );
        assert!(shape.bounds().distance(to) < 15.0, "tick {tick}: flew off");
        if tick % 180 == 0 {
            assert!(
                character.position.distance(checkpoint) > 1.0 || can_leave(&level, &character),
                "tick {tick}: stuck as {character:?}"
            );
            checkpoint = character.position;
        }
    }
    assert!(
        travelled > 1000.0 && grounded_ticks > 6000,
        "{travelled} m, {grounded_ticks} ticks on the ground"
    );
    // A jump off a thin wing lasts long, so only the time in the air without a jump is limited.
    assert!(
        falling_ticks < 1800,
        "{falling_ticks} ticks in the air with no jump"
    );
}

fn wander_on(name: &str) {
    let path = outside_data(&format!("meshes/{name}"));
    let scene = anydown::formats::load(path).unwrap().scene;
    let Shape::Mesh(mesh) = &scene.sources[0].shape else {
        panic!("{name} is not a mesh")
    };
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 0..seeds {
        wander(mesh, seed);
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn crosses_a_bust_that_is_open_at_the_neck() {
    wander_on("demosthenes-low-res.obj");
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn crosses_a_lander_of_overlapping_parts() {
    wander_on("lander_A.obj");
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn crosses_an_aeroplane_full_of_holes() {
    wander_on("plane_holes.obj");
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn crosses_a_platform_from_a_game_kit() {
    wander_on("platform-falling.glb");
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn crosses_a_closed_cow() {
    wander_on("spot_low_resolution.obj");
}

#[test]
fn crosses_a_spiky_globe_with_holes_and_flipped_faces() {
    let ball = globe(1.0, 20);
    let mut random = random(5);
    let vertices: Vec<Vec3> = ball
        .vertices()
        .iter()
        .map(|&vertex| vertex * random.random_range(0.85..1.0))
        .collect();
    let faces = ball
        .triangles()
        .iter()
        .enumerate()
        .filter(|(i, _)| i % 37 != 0);
    let faces = faces.map(|(i, &[a, b, c])| if i % 5 == 0 { [a, c, b] } else { [a, b, c] });
    wander(&Mesh::new(vertices, faces).unwrap(), 0);
}
