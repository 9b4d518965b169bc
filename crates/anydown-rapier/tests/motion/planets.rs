//! Walking round planets of several shapes and sizes.

use anydown::glam::{DQuat, Quat, Vec3};
use anydown::motion::Character;
use anydown::{Layer, Pose, Scene, Shape, Source};

use crate::stage::{EVERY, ON_FOOT, Stage, assert_grounded, at_speed, forward, planet, stages};
use crate::support::{assert_near, degrees, globe, world_turns};

/// Returns the rotation about up that parallel transport does not explain, in degrees.
fn twist_degrees(before: &Character, after: &Character) -> f32 {
    let carried = DQuat::from_rotation_arc(
        before.up.as_dvec3().normalize(),
        after.up.as_dvec3().normalize(),
    );
    degrees((carried * before.facing.as_dvec3()).as_vec3(), after.facing)
}

/// Walks great circles from the equator that pass through, just beside and 1 m from each pole.
/// Returns the states of each lap, for every controller and every rotation of the world.
fn laps(scene: &Scene, radius: f32, center: Vec3, seconds: f64) -> Vec<Vec<Character>> {
    let mut laps = Vec::new();
    for &controller in EVERY {
        for turn in world_turns() {
            for distance_from_pole in [0.0, 0.01, 1.0] {
                let frame = Pose::new(center, turn);
                let facing = Quat::from_rotation_x(distance_from_pole / radius) * Vec3::Y;
                let mut stage = Stage::new(controller, scene, frame, Vec3::X * radius, facing);
                stage.settings = at_speed(5.0);
                laps.push(stage.run(seconds, forward()));
            }
        }
    }
    laps
}

fn assert_smooth_lap(center: Vec3) {
    let scene = Scene::default().planet(planet(Shape::sphere(10.0)));
    for lap in laps(&scene, 10.0, center, 14.0) {
        assert_grounded(&lap);
        assert!(
            lap.iter()
                .all(|state| (state.position.length() - 10.0).abs() < 0.02)
        );
        assert!(
            lap.windows(2)
                .all(|pair| twist_degrees(&pair[0], &pair[1]) < 0.1)
        );
        let heights = || lap.iter().map(|state| state.position.y);
        assert!(
            heights().any(|y| y > 9.9) && heights().any(|y| y < -9.9),
            "both poles are passed"
        );
    }
}

#[test]
fn walks_over_the_poles_of_a_small_planet() {
    assert_smooth_lap(Vec3::ZERO);
}

#[test]
fn walks_over_the_poles_8_km_from_the_origin() {
    assert_smooth_lap(Vec3::X * 8000.0);
    assert_smooth_lap(Vec3::new(-4619.0, 4619.0, 4619.0));
}

fn assert_keeps_pace(lap: &[Character]) {
    assert_grounded(lap);
    let center = |state: &Character| state.position + state.up * 0.3;
    for pair in lap[15..].windows(2) {
        let speed = center(&pair[0]).distance(center(&pair[1])) * 60.0;
        assert!(
            speed > 4.5 && pair[1].velocity.length() > 4.5,
            "{speed} m/s at {:?}",
            pair[1]
        );
    }
}

#[test]
fn keeps_pace_round_a_triangulated_planet() {
    for segments in [16, 128] {
        let scene = Scene::default().planet(planet(globe(10.0, segments)));
        for lap in laps(&scene, 10.0, Vec3::ZERO, 14.0) {
            assert_keeps_pace(&lap);
        }
    }
}

#[test]
fn keeps_pace_outside_and_inside_a_planet_of_500_m() {
    let triangles = Shape::from(globe(500.0, 128));
    for inside in [false, true] {
        let mut source = planet(Shape::sphere(500.0));
        source.inside = inside;
        let exact = Scene::default().planet(source.clone());
        let faceted = Scene::default()
            .source(source.clone())
            .solid(anydown::Solid::new(triangles.clone()));
        source.shape = triangles.clone();
        for scene in [exact, faceted, Scene::default().planet(source)] {
            for lap in laps(&scene, 500.0, Vec3::ZERO, 30.0) {
                assert_keeps_pace(&lap);
            }
        }
    }
}

#[test]
fn crosses_the_edge_of_a_cube_without_turning_back() {
    let alone = Scene::default().planet(planet(Shape::cuboid([10.0; 3])));
    let moon = |at: [f32; 3]| {
        Source::new("moon", Shape::sphere(2.0))
            .at(at)
            .above([Layer::inverse_square()])
    };
    for scene in [
        alone.clone(),
        alone.clone().planet(moon([4.0, 11.0, 0.0])),
        alone.planet(moon([11.0, 4.0, 0.0])),
    ] {
        for (speed, start, seconds) in [(0.2, 4.8, 5.0), (10.0, 0.0, 1.0)] {
            for mut stage in stages(EVERY, &scene, [start, 5.0, 0.0], Vec3::X) {
                stage.settings = at_speed(speed);
                let walk = stage.run(seconds, forward());
                assert_grounded(&walk);
                let tilts: Vec<f32> = walk
                    .iter()
                    .map(|state| degrees(state.up, Vec3::Y))
                    .collect();
                assert!(
                    tilts.windows(2).all(|pair| pair[1] > pair[0] - 0.01),
                    "{tilts:?}"
                );
                assert_near(stage.state().up, Vec3::X, 1e-3);
                assert_near(stage.state().facing, Vec3::NEG_Y, 1e-3);
            }
        }
    }
}

#[test]
fn runs_round_the_inside_of_a_room() {
    for smoothing in [0.0, 1.0] {
        let room = Scene::default().planet(
            planet(Shape::cuboid([8.0; 3]))
                .inside()
                .smoothing(smoothing),
        );
        for mut stage in stages(ON_FOOT, &room, [0.0, -4.0, 0.0], Vec3::X) {
            let lap = stage.run(7.0, forward());
            for wall in [Vec3::NEG_X, Vec3::NEG_Y, Vec3::X] {
                assert!(
                    lap.iter().any(|state| degrees(state.up, wall) < 1.0),
                    "never upright along {wall}"
                );
            }
        }
    }
}

#[test]
fn circles_the_tube_of_a_torus() {
    let scene = Scene::default().planet(planet(Shape::torus(10.0, 2.0)));
    for mut stage in stages(EVERY, &scene, [12.0, 0.0, 0.0], Vec3::Y) {
        let lap = stage.run(3.0, forward());
        assert_grounded(&lap);
        assert!(
            lap.iter()
                .all(|state| (state.position.distance(Vec3::X * 10.0) - 2.0).abs() < 0.02)
        );
        assert!(lap.iter().any(|state| state.position.x < 8.1));
    }
}
