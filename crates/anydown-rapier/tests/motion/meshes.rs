//! Five minutes of random input on other people's meshes, and on a rough one of our own.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, Stance, Walker};
use anydown::shape::Mesh;
use anydown::{Level, Scene, Shape};
use rand::RngExt;

use crate::stage::planet;
use crate::support::{globe, outside_data, random};

/// Whether the segment passes through a triangle, by brute force in f64.
fn crosses(mesh: &Mesh, from: Vec3, to: Vec3) -> bool {
    let (low, high) = (from.min(to), from.max(to));
    mesh.triangles().iter().any(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize]);
        if a.min(b).min(c).cmpgt(high).any() || a.max(b).max(c).cmplt(low).any() {
            return false;
        }
        let [a, b, c, p, q] = [a, b, c, from, to].map(|point| point.as_dvec3());
        let side = |u: anydown::glam::DVec3, v: anydown::glam::DVec3| {
            (u - p).cross(v - p).dot(q - p) > 0.0
        };
        let normal = (b - a).cross(c - a);
        normal.dot(p - a) * normal.dot(q - a) < 0.0
            && side(a, b) == side(b, c)
            && side(b, c) == side(c, a)
    })
}

fn advance(level: &Level, character: &mut Character, tick: u32, input: &Input) {
    Walker::default().step(
        character,
        input,
        &level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0),
    );
}

/// Whether a player could get a metre away, by running or by running and jumping in one of eight directions.
fn can_leave(level: &Level, start: &Character) -> bool {
    (0..16).any(|attempt| {
        let (mut character, way) = (
            *start,
            (attempt as f32 * std::f32::consts::FRAC_PI_4).sin_cos(),
        );
        (0..180).any(|tick| {
            let input = Input::default().moving(way).hold(Button::Jump);
            advance(
                level,
                &mut character,
                tick,
                &if attempt >= 8 && tick % 30 == 0 {
                    input.press(Button::Jump)
                } else {
                    input
                },
            );
            character.position.distance(start.position) > 1.0
        })
    })
}

fn wander(mesh: &Mesh, seed: u64) {
    let scale = 40.0
        / Shape::from(Mesh::new(mesh.vertices().to_vec(), mesh.triangles().to_vec()).unwrap())
            .bounds()
            .size()
            .max_element();
    let shape = Shape::from(
        Mesh::new(
            mesh.vertices().iter().map(|&vertex| vertex * scale),
            mesh.triangles().to_vec(),
        )
        .unwrap(),
    );
    let Shape::Mesh(mesh) = shape.clone() else {
        unreachable!()
    };
    let level = Level::new(Scene::default().planet(planet(shape.clone()))).unwrap();
    let (spawn, mut random) = (level.spawn(0.0), random(seed));
    let (mut character, mut input) = (
        Character::new(spawn.position, spawn.facing),
        Input::default(),
    );
    advance(&level, &mut character, 0, &input);
    let (mut anchor, mut travelled, mut grounded) = (character.position, 0.0, 0);
    let (mut has_jumped, mut fallen) = (false, 0);
    for tick in 1..=5 * 60 * 60 {
        input = input.continued();
        if tick % 40 == 0 {
            input = Input::default()
                .moving([random.random_range(-0.7..0.7), 1.0])
                .turning(random.random_range(-90.0..90.0));
            input.held.set(Button::Sprint, random.random_bool(0.3));
            input = if random.random_bool(0.2) {
                input.press(Button::Jump)
            } else {
                input
            };
        }
        let before = character;
        advance(&level, &mut character, tick, &input);
        has_jumped =
            character.ground.is_none() && (has_jumped || input.pressed.contains(Button::Jump));
        fallen += u32::from(character.ground.is_none() && !has_jumped);
        let [from, to] = [before, character].map(|state| state.position + state.up * 0.3);
        assert!(
            to.is_finite() && character.velocity.is_finite() && character.facing.is_finite(),
            "{character:?}"
        );
        assert!(
            !crosses(&mesh, from, to) && !crosses(&mesh, to, to + character.up * 1.2),
            "tick {tick}: went through, from {before:?}"
        );
        assert!(shape.bounds().distance(to) < 15.0, "tick {tick}: flew off");
        (travelled, grounded) = (
            travelled + from.distance(to),
            grounded + u32::from(character.stance == Stance::Grounded),
        );
        if tick % 180 == 0 {
            assert!(
                character.position.distance(anchor) > 1.0 || can_leave(&level, &character),
                "tick {tick}: stuck as {character:?}"
            );
            anchor = character.position;
        }
    }
    assert!(
        travelled > 1000.0 && grounded > 6000,
        "{travelled} m, {grounded} ticks on the ground"
    );
    // Jumps off a thin wing are long, so most time in the air is asked for. Little of it may be unasked.
    assert!(fallen < 1800, "{fallen} ticks in the air with no jump");
}

fn wander_on(name: &str) {
    let path = outside_data(&format!("meshes/{name}"));
    let scene = anydown::formats::load(path).unwrap().scene;
    let Shape::Mesh(mesh) = &scene.sources[0].shape else {
        panic!("{name} is not a mesh")
    };
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(1, |count| count.parse().unwrap());
    (0..seeds).for_each(|seed| wander(mesh, seed));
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
    let (ball, mut random) = (globe(1.0, 20), random(5));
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
    wander(
        &Mesh::new(
            vertices,
            faces.map(|(i, &[a, b, c])| if i % 5 == 0 { [a, c, b] } else { [a, b, c] }),
        )
        .unwrap(),
        0,
    );
}
