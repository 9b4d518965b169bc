//! Slopes, steps, seams, walls and corners.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, ControllerKind, Stance};
use anydown::shape::Mesh;
use anydown::{Pose, Scene, Shape, Solid};

use crate::stage::{
    DOWN, EVERY, ON_FOOT, Stage, WALKER, assert_grounded, at_speed, block, flat, forward, idle,
    stages, tuned,
};
use crate::support::{assert_about, assert_near, sheet};

/// Returns `scene` with its solids converted to triangle meshes, as most levels have.
fn triangulated(mut scene: Scene) -> Scene {
    for solid in &mut scene.solids {
        if matches!(solid.shape, Shape::Plane | Shape::Mesh(_)) {
            continue;
        }
        let surface = solid.surface().remove(0);
        solid.shape = Mesh::new(surface.positions, surface.triangles)
            .unwrap()
            .into();
    }
    scene
}

fn exact_and_meshed_stages(
    controllers: &'static [ControllerKind],
    scene: &Scene,
    feet: [f32; 3],
    facing: Vec3,
) -> impl Iterator<Item = Stage> {
    let meshed = triangulated(scene.clone());
    let meshed_stages: Vec<Stage> = stages(controllers, &meshed, feet, facing).collect();
    stages(controllers, scene, feet, facing).chain(meshed_stages)
}

#[test]
fn seams_and_inner_edges_are_not_felt() {
    let boxes = (0..100).map(|i| {
        block(
            [i as f32 * 0.5, -1.0, -30.0],
            [i as f32 * 0.5 + 0.5, 0.0, 30.0],
        )
    });
    let boxes = boxes.fold(Scene::default().ambient(DOWN), Scene::solid);
    let floor = Solid::new(sheet(150, 150, |u, v| {
        Vec3::new(u * 50.0, 0.0, v * 50.0 - 25.0)
    }));
    for scene in [
        triangulated(boxes.clone()),
        boxes,
        Scene::default().ambient(DOWN).solid(floor),
    ] {
        for facing in [Vec3::X, Vec3::new(0.96, 0.0, 0.28)] {
            for mut stage in stages(EVERY, &scene, [0.1, 0.0, 0.0], facing) {
                stage.settings = at_speed(5.0);
                let start = stage.after(0.2, forward()).position;
                let walk = stage.run(9.5, forward());
                assert_grounded(&walk);
                for state in &walk {
                    assert!(state.position.y.abs() < 1e-3);
                    assert!(state.velocity.distance(facing * 5.0) < 0.05);
                }
                assert_near(stage.state().position, start + facing * 47.5, 0.01);
            }
        }
    }
}

#[test]
fn a_thin_wall_stops_300_metres_a_second() {
    let scene = flat().solid(block([20.0, -1.0, -50.0], [20.05, 50.0, 50.0]));
    for (height, rate) in [(0.0, 60.0), (10.0, 60.0), (10.0, 30.0)] {
        for mut stage in exact_and_meshed_stages(EVERY, &scene, [0.0, height, 0.0], Vec3::X) {
            stage.rate = rate;
            stage.settings.ragdoll_time = 0.0;
            stage.set_velocity([300.0, 0.0, 0.0]);
            let flight = stage.run(0.5, idle());
            let path: Vec<f32> = flight.iter().map(|state| state.position.x).collect();
            assert!(path.iter().all(|&x| x < 19.701), "{path:?}");
            assert_about(stage.state().position.x, 19.7, 0.002);
            assert_about(stage.state().velocity.x, 0.0, 0.01);
        }
    }
}

/// Returns a scene whose ground is level up to x = 0, and then rises at this angle.
fn slope(degrees: f32) -> Scene {
    let rise = degrees.to_radians().tan();
    let ground = sheet(40, 20, |u, v| {
        Vec3::new(
            u * 40.0 - 10.0,
            (u * 40.0 - 10.0).max(0.0) * rise,
            v * 80.0 - 40.0,
        )
    });
    Scene::default().ambient(DOWN).solid(Solid::new(ground))
}

#[test]
fn climbs_44_degrees_at_full_speed_and_comes_down_on_its_feet() {
    for mut stage in stages(ON_FOOT, &slope(44.0), [-2.0, 0.0, 0.3], Vec3::X) {
        assert_grounded(&stage.run(1.0, forward()));
        let start = stage.state().position;
        assert_grounded(&stage.run(2.0, forward()));
        assert_near(
            stage.state().position,
            start + Quat::from_rotation_z(44_f32.to_radians()) * Vec3::X * 10.0,
            0.1,
        );
        assert_grounded(&stage.run(2.5, idle().moving([0.0, -1.0]).hold(Button::Sprint)));
        assert_about(stage.state().position.y, 0.0, 1e-3);
    }
}

#[test]
fn refuses_46_and_60_degrees_and_stays_grounded() {
    for degrees in [46.0, 60.0, 85.0] {
        for facing in [Vec3::X, Vec3::new(0.6, 0.0, 0.8)] {
            for mut stage in stages(ON_FOOT, &slope(degrees), [-2.0, 0.0, 0.3], facing) {
                let push = stage.run(5.0, forward());
                assert_grounded(&push);
                assert!(
                    push.iter()
                        .all(|state| state.position.y < stage.ground_tolerance()),
                    "climbed {degrees}°"
                );
                assert_about(stage.state().velocity.z, facing.z * 5.0, 0.05);
            }
        }
    }
}

#[test]
fn jumping_at_a_steep_slope_does_not_scale_it() {
    for mut stage in stages(ON_FOOT, &slope(55.0), [-1.0, 0.0, 0.3], Vec3::X) {
        // A run and a jump together hold (25 + 25) / 20 m of height.
        for _ in 0..40 {
            assert!(stage.after(0.25, forward().press(Button::Jump)).position.y < 2.5);
        }
    }
}

#[test]
fn stands_on_30_degrees_without_creeping() {
    for mut stage in stages(ON_FOOT, &slope(30.0), [5.0, 3.0, 0.3], Vec3::X) {
        let start = stage.after(0.5, idle()).position;
        assert_grounded(&stage.run(60.0, idle()));
        assert_near(stage.state().position, start, 1e-3);
        assert_about(start.x, 5.0, 1e-3);
    }
}

#[test]
fn crosses_a_slope_without_drifting_down_it() {
    for mut stage in stages(WALKER, &slope(30.0), [5.0, 2.94, -20.0], Vec3::Z) {
        assert_about(stage.after(6.0, forward()).position.x, 5.0, 0.005);
    }
}

#[test]
fn stairs_are_climbed_and_descended_on_foot() {
    let steps = (0..10).map(|i| {
        block(
            [i as f32 * 0.28, 0.0, -9.0],
            [30.0, (i + 1) as f32 * 0.18, 9.0],
        )
    });
    let stairs = steps.fold(flat(), Scene::solid);
    let upside_down = Pose::IDENTITY.turned([0.0, 0.0, 180.0]);
    for (speed, radius) in [(0.5, 0.15), (0.5, 0.3), (8.0, 0.15), (8.0, 0.3)] {
        for facing in [Vec3::X, Vec3::new(0.8, 0.0, 0.6)] {
            let feet = [-1.0, 0.0, -3.0];
            let inverted = Stage::new(
                ControllerKind::Walker,
                &stairs,
                upside_down,
                feet.into(),
                facing,
            );
            for mut stage in
                exact_and_meshed_stages(ON_FOOT, &stairs, feet, facing).chain([inverted])
            {
                stage.settings = tuned(|settings| {
                    settings.walk_speed = speed;
                    settings.radius = radius;
                });
                let seconds = 6.0 / f64::from(speed) + 0.2;
                assert_grounded(&stage.run(seconds, forward()));
                assert_about(stage.after(0.5, idle()).position.y, 1.8, 1e-3);
                assert_grounded(&stage.run(seconds + 0.3, idle().moving([0.0, -1.0])));
                assert_about(stage.after(0.5, idle()).position.y, 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn a_step_of_30_cm_is_taken_and_one_of_35_is_refused() {
    for (height, reached) in [(0.3, 0.3), (0.35, 0.0)] {
        for (speed, radius) in [(0.5, 0.15), (0.5, 0.3), (8.0, 0.15), (8.0, 0.3), (8.0, 0.6)] {
            let scene = flat().solid(block([0.0, 0.0, -5.0], [50.0, height, 5.0]));
            for mut stage in exact_and_meshed_stages(ON_FOOT, &scene, [-1.0, 0.0, 0.0], Vec3::X) {
                stage.settings = tuned(|settings| {
                    settings.walk_speed = speed;
                    settings.radius = radius;
                });
                assert_grounded(&stage.run(4.0, forward()));
                assert_about(stage.state().position.y, reached, 1e-3);
            }
        }
    }
}

#[test]
fn walking_off_a_cliff_keeps_the_run() {
    let scene = flat().solid(block([-9.0, 0.0, -5.0], [0.0, 5.0, 5.0]));
    for mut stage in exact_and_meshed_stages(ON_FOOT, &scene, [-2.0, 5.0, 0.0], Vec3::X) {
        let state = stage.after(0.9, forward());
        assert_eq!(state.stance, Stance::Airborne);
        assert_about(state.velocity.x, 5.0, 0.05);
    }
}

#[test]
fn comes_to_rest_in_an_acute_corner_and_under_a_sloping_roof() {
    let wall = |pose: Pose| Solid::new(Shape::Plane).placed(pose);
    let corner = flat()
        .solid(wall(Pose::IDENTITY.turned([90.0, -15.0, 0.0])))
        .solid(wall(Pose::IDENTITY.turned([-90.0, 15.0, 0.0])));
    let roof = flat().solid(wall(Pose::at([5.0, 0.0, 0.0]).turned([0.0, 0.0, 165.0])));
    let (sin, cos) = 15_f32.to_radians().sin_cos();
    for (scene, rest) in [(corner, -0.3 / sin), (roof, 5.0 - (0.3 + 1.5 * cos) / sin)] {
        for mut stage in stages(WALKER, &scene, [-6.0, 0.0, 0.1], Vec3::X) {
            assert_grounded(&stage.run(3.0, forward()));
            let still = stage.state().position;
            assert_about(still.x, rest, 0.01);
            for state in stage.run(1.0, forward()) {
                assert!(state.position.distance(still) < 2e-3);
            }
        }
    }
}

#[test]
fn a_groove_of_steep_faces_is_ground_to_walk_along_and_jump_from() {
    let face =
        |degrees: f32| Solid::new(Shape::Plane).placed(Pose::IDENTITY.turned([degrees, 0.0, 0.0]));
    let scene = Scene::default()
        .ambient(DOWN)
        .solid(face(60.0))
        .solid(face(-60.0));
    for mut stage in stages(WALKER, &scene, [0.0, 2.0, 0.4], Vec3::X) {
        assert_near(stage.after(2.0, idle()).position, [0.0, 0.3, 0.0], 5e-3);
        assert_grounded(&stage.run(1.0, forward()));
        assert!(stage.state().position.x > 4.5);
        let state = stage.after(0.5, idle().press(Button::Jump));
        assert_about(state.position.y, 1.55, 0.01);
    }
}

#[test]
fn stairs_do_not_launch_a_jump() {
    let steps = (0..40).map(|i| {
        block(
            [i as f32 * 0.3, 0.0, -9.0],
            [30.0, (i + 1) as f32 * 0.25, 9.0],
        )
    });
    let stairs = steps.fold(flat(), Scene::solid);
    let sprint = forward().hold(Button::Sprint);
    for ticks in 30..35 {
        for mut stage in stages(ON_FOOT, &stairs, [-1.0, 0.0, 0.0], Vec3::X) {
            stage.run(f64::from(ticks) / 60.0, sprint);
            let take_off = stage.step(sprint.press(Button::Jump));
            assert!(take_off.velocity.y < 5.01, "left at {}", take_off.velocity);
        }
    }
}
