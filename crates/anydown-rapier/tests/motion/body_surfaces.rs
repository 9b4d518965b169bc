//! Loose bodies on belts, ice, trampolines and one-way platforms, in water, and in spin gravity.
//!
//! These use only the stage, so that they can run on any engine.

use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Stance};
use anydown::scene::{Body, Water};
use anydown::{Groups, Material, Pose, Scene, Shape, Solid, Source};

use crate::engine::{HAS_JOINTED_RAGDOLLS, body_poses};
use crate::stage::{DOWN, EVERY, HOVER, Stage, WALKER, block, flat, forward, idle, planet, stages};
use crate::support::{assert_about, assert_near};

const RATES: [f64; 3] = [30.0, 60.0, 240.0];
/// A place for the character that is out of every body's way.
const ASIDE: [f32; 3] = [0.0, 0.0, 40.0];

fn material(change: impl FnOnce(&mut Material)) -> Material {
    let mut material = Material::default();
    change(&mut material);
    material
}

fn floor_of(material: Material) -> Scene {
    Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(Shape::Plane).material(material))
}

fn cube(position: [f32; 3], mass: f32, velocity: Vec3) -> Body {
    let mut body = Body::new(Shape::cuboid([1.0; 3]), Pose::at(position), mass);
    body.velocity = velocity;
    body
}

/// Returns the stages of `controllers`, each at one of the tick rates in turn.
fn at_every_rate(
    controllers: &'static [ControllerKind],
    scene: &Scene,
    feet: [f32; 3],
) -> Vec<Stage> {
    let mut stages: Vec<_> = stages(controllers, scene, feet, Vec3::X).collect();
    for (stage, rate) in stages.iter_mut().zip(RATES.into_iter().cycle()) {
        stage.rate = rate;
    }
    stages
}

fn body_position(stage: &Stage, index: usize) -> Vec3 {
    stage.frame.to_local(body_poses(stage)[index].position)
}

/// Runs for `seconds`, and returns the first body's position after each tick.
fn track(stage: &mut Stage, seconds: f64) -> Vec<Vec3> {
    (0..(seconds * stage.rate).round() as u32)
        .map(|_| {
            stage.step(idle());
            body_position(stage, 0)
        })
        .collect()
}

fn highest(positions: &[Vec3]) -> f32 {
    positions
        .iter()
        .map(|point| point.y)
        .fold(f32::MIN, f32::max)
}

#[test]
fn a_crate_rides_a_belt() {
    let scene = floor_of(material(|m| m.belt = Vec3::X * 2.0)).body(cube(
        [0.0, 0.5, 0.0],
        20.0,
        Vec3::ZERO,
    ));
    for mut stage in at_every_rate(WALKER, &scene, ASIDE) {
        stage.run(1.0, idle());
        let start = body_position(&stage, 0);
        stage.run(3.0, idle());
        assert_near(body_position(&stage, 0) - start, [6.0, 0.0, 0.0], 0.12);
    }
}

#[test]
fn a_crate_slides_as_far_as_the_friction_of_either_surface_allows() {
    let ice = material(|m| m.friction = Some(0.1));
    let sliding = cube([0.0, 0.5, 0.0], 20.0, Vec3::X * 5.0);
    let mut icy = sliding.clone();
    icy.material = ice;
    for scene in [floor_of(ice).body(sliding), flat().body(icy)] {
        for mut stage in at_every_rate(WALKER, &scene, ASIDE) {
            stage.run(5.5, idle());
            // v² / 2μg = 12.5 m.
            assert_near(body_position(&stage, 0), [12.5, 0.5, 0.0], 0.25);
        }
    }
}

#[test]
fn a_ball_bounces_to_the_square_of_the_restitution() {
    let ball = Body::new(Shape::sphere(0.5), Pose::at([0.0, 5.5, 0.0]), 2.0);
    let scene = floor_of(material(|m| m.bounce = 0.8)).body(ball);
    for mut stage in at_every_rate(WALKER, &scene, ASIDE) {
        stage.run(1.2, idle());
        assert_about(highest(&track(&mut stage, 1.2)) - 0.5, 3.2, 0.15);
    }
}

fn one_way_shelf() -> Solid {
    block([-3.0, 2.9, -3.0], [3.0, 3.0, 3.0]).material(material(|m| m.one_way = Some(Vec3::Y)))
}

#[test]
fn a_crate_passes_up_through_a_one_way_platform_and_lands_on_it_only_if_it_clears_it() {
    // From 0.5 m, its centre rises v² / 2g. It clears the platform if that reaches 3.5 m.
    for (speed, rest_height) in [(7.3, 0.5), (9.0, 3.5), (25.0, 3.5)] {
        let scene =
            flat()
                .solid(one_way_shelf())
                .body(cube([0.0, 0.6, 0.0], 20.0, Vec3::Y * speed));
        for mut stage in at_every_rate(WALKER, &scene, ASIDE) {
            let path = track(&mut stage, f64::from(speed) / 5.0 + 1.0);
            let apex = 0.6 + speed * speed / 20.0;
            assert_about(highest(&path), apex, apex * 0.02);
            assert_about(body_position(&stage, 0).y, rest_height, 0.02);
        }
    }
}

#[test]
fn a_hover_body_and_a_ragdoll_pass_up_through_a_one_way_platform() {
    for is_ragdoll in [false, true] {
        for mut stage in at_every_rate(HOVER, &flat().solid(one_way_shelf()), [0.0; 3]) {
            stage.run(0.2, idle());
            stage.set_velocity([0.0, 11.0, 0.0]);
            if is_ragdoll {
                stage.character.hit(0.0, 9.0);
            }
            assert_about(stage.after(3.5, idle()).position.y, 3.0, 0.3);
        }
    }
}

#[test]
fn a_hover_body_and_a_ragdoll_pass_through_what_they_ignore() {
    let fence = Groups(1);
    let mut ghost = cube([5.0, 0.5, 0.0], 5000.0, Vec3::ZERO);
    ghost.groups = fence;
    let scene = flat()
        .solid(block([2.0, 0.0, -5.0], [2.5, 3.0, 5.0]).groups(fence))
        .solid(block([-9.0, 2.0, -5.0], [-3.0, 2.5, 5.0]).groups(fence))
        .body(ghost);
    for mut stage in at_every_rate(EVERY, &scene, [0.0; 3]) {
        stage.character.ignores = fence;
        assert!(stage.after(2.0, forward()).position.x > 9.0);
        assert_near(body_position(&stage, 0), [5.0, 0.5, 0.0], 0.01);
    }
    for mut stage in at_every_rate(WALKER, &scene, [-6.0, 2.5, 0.0]) {
        stage.run(0.1, idle());
        stage.character.hit(0.0, 9.0);
        assert!(stage.after(2.0, idle()).position.y > 2.0);
        stage.character.ignores = fence;
        assert!(stage.after(1.5, idle()).position.y < 0.3);
    }
}

#[test]
fn no_body_passes_through_a_character_at_any_speed() {
    for speed in [40.0, 300.0, 1500.0] {
        let plate = Shape::cuboid([0.05, 1.6, 4.0]);
        let mut body = Body::new(plate, Pose::at([-speed * 0.21, 1.0, 0.0]), 75.0);
        body.gravity_scale = 0.0;
        body.velocity = Vec3::X * speed;
        for mut stage in at_every_rate(EVERY, &flat().body(body), [0.0; 3]) {
            stage.settings.ragdoll_time = 0.0;
            for _ in 0..(stage.rate * 0.25) as u32 {
                let feet = stage.step(idle()).position;
                assert!(feet.x > body_position(&stage, 0).x, "at {speed} m/s");
            }
            assert!(stage.state().health < 100.0);
        }
    }
}

#[test]
fn a_fast_body_that_only_flies_past_is_no_hit() {
    // From the second start, a tick begins with the body's corner close to the character.
    for start in [-60.0, -60.7] {
        let mut body = cube([start, 1.0, 0.9], 75.0, Vec3::X * 300.0);
        body.gravity_scale = 0.0;
        for mut stage in at_every_rate(EVERY, &flat().body(body), [0.0; 3]) {
            assert_near(stage.after(0.5, idle()).position, Vec3::ZERO, 0.01);
            assert_near(body_position(&stage, 0), [start + 150.0, 1.0, 0.9], 0.1);
        }
    }
}

/// Returns a scene with water from the floor up to y = 6.
fn pool(current: Vec3) -> Scene {
    let water = Water::new(Shape::cuboid([90.0, 12.0, 60.0]));
    flat().water(water.current(current))
}

#[test]
fn a_raft_floats_as_deep_as_its_density_and_a_denser_one_sinks() {
    // The raft's volume is 4.5 m³, and its centre is 0.25 m above its bottom.
    for (density, height) in [(10.0, 6.245), (250.0, 6.125), (800.0, 5.85), (2000.0, 0.25)] {
        let pose = Pose::at([0.0, 6.5, 0.0]).turned([10.0, 0.0, 0.0]);
        let raft = Body::new(Shape::cuboid([3.0, 0.5, 3.0]), pose, density * 4.5);
        for mut stage in at_every_rate(WALKER, &pool(Vec3::ZERO).body(raft), ASIDE) {
            stage.run(7.0, idle());
            assert_about(body_position(&stage, 0).y, height, 0.01);
            let up = body_poses(&stage)[0].rotation * Vec3::Y;
            assert_near(up, stage.rotation() * Vec3::Y, 0.02);
        }
    }
}

#[test]
fn a_ball_floats_on_the_ocean_of_a_planet_and_drifts_with_a_current() {
    let volume = 4.0 / 3.0 * std::f32::consts::PI * 0.125;
    let ball =
        |position: [f32; 3]| Body::new(Shape::sphere(0.5), Pose::at(position), volume * 500.0);
    let ocean = Scene::default()
        .planet(planet(Shape::sphere(10.0)))
        .water(Water::new(Shape::sphere(14.0)))
        .body(ball([0.0, -11.0, 0.0]));
    for mut stage in at_every_rate(WALKER, &ocean, [0.0, 14.0, 0.0]) {
        stage.run(7.0, idle());
        assert_about(body_position(&stage, 0).length(), 14.0, 0.02);
    }
    let river = pool(Vec3::X * 2.0).body(ball([0.0, 6.0, 0.0]));
    for mut stage in at_every_rate(WALKER, &river, ASIDE) {
        stage.run(3.0, idle());
        let start = body_position(&stage, 0);
        stage.run(2.0, idle());
        assert_near(body_position(&stage, 0) - start, [4.0, 0.0, 0.0], 0.08);
    }
}

#[test]
fn a_ragdoll_floats() {
    for mut stage in at_every_rate(WALKER, &pool(Vec3::ZERO), [0.0, 6.2, 0.0]) {
        stage.step(idle());
        stage.character.hit(0.0, 30.0);
        let state = stage.after(8.0, idle());
        assert_eq!(state.stance, Stance::Ragdoll);
        // A ragdoll lies on the water. A capsule stays upright, with its head out.
        let expected_height = if HAS_JOINTED_RAGDOLLS { 5.5 } else { 4.8 };
        assert_about(state.position.y, expected_height, 0.6);
    }
}

#[test]
fn a_thrown_body_flies_straight_as_seen_from_outside_a_spinning_habitat() {
    let spin = 0.443_f32;
    let habitat = Source::new("habitat", Shape::sphere(100.0))
        .inside()
        .spin_gravity([0.0, spin.to_degrees(), 0.0]);
    let start = Vec3::new(50.0, 0.0, 0.0);
    let velocity = Vec3::new(-5.0, 0.0, 0.0);
    let scene = Scene::default()
        .source(habitat)
        .body(cube(start.into(), 5.0, velocity));
    let outside = start + velocity + (Vec3::Y * spin).cross(start);
    let expected = anydown::glam::Quat::from_rotation_y(-spin) * outside;
    for mut stage in at_every_rate(WALKER, &scene, ASIDE) {
        stage.run(1.0, idle());
        assert_near(body_position(&stage, 0), expected, 0.05);
    }
}
