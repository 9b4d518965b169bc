//! Bodies and ragdolls that are held to a plane. The avian tests share this file.

use anydown::glam::{Quat, Vec3};
use anydown::scene::Body;
use anydown::{Pose, Scene, Shape};

use crate::cabin::{MANOEUVRING, aboard, cabin, cargo, cargo_poses, feet};
use crate::engine::body_poses;
use crate::stage::{ON_FOOT, Stage, WALKER, at_each_rate, idle, planet};
use crate::support::{assert_about, assert_near, in_cube, random, rotation, sheet};

/// Returns a planet whose radius is 9.4 to 10.6 m, and whose slopes face every way.
pub(crate) fn lumpy_planet() -> Scene {
    use std::f32::consts::{PI, TAU};
    let mesh = sheet(24, 24, |u, v| {
        let way = Quat::from_rotation_y(-TAU * v) * Quat::from_rotation_z(-PI * u) * Vec3::Y;
        way * (10.0 + 0.6 * (way.x * 5.0 + way.z * 6.0).sin() * (way.y * 4.0 + 1.0).cos())
    });
    Scene::default().planet(planet(mesh))
}

/// Checks that each body is within 1 mm of the plane of its `start`, and has turned only about Z.
#[track_caller]
pub(crate) fn assert_in_planes(stage: &Stage, poses: &[Pose], starts: &[Pose]) {
    let normal = stage.rotation() * Vec3::Z;
    for (pose, start) in poses.iter().zip(starts) {
        let drift = (pose.position - start.position).dot(normal);
        assert!(drift.abs() < 1e-3, "{drift} m at tick {}", stage.tick);
        let turn = pose.rotation * start.rotation.conjugate();
        assert_near(turn * normal, normal, 2e-3);
    }
}

#[test]
fn bodies_tumble_round_a_lumpy_planet_in_their_planes_and_come_to_rest() {
    let mut scene = lumpy_planet();
    scene.plane_lock = Some(Vec3::Z);
    let mut random = random(3);
    for index in 0..6 {
        let way = Quat::from_rotation_z(index as f32 * 0.8 + 1.0) * Vec3::Y;
        let position = way * 12.5 + Vec3::Z * (index as f32 - 2.0);
        let pose = Pose::new(position, rotation(&mut random));
        let mut body = Body::new(Shape::cuboid([1.0, 0.8, 0.6]), pose, 20.0);
        body.velocity = in_cube(&mut random, 3.0);
        body.spin = in_cube(&mut random, 3.0);
        scene = scene.body(body);
    }
    for mut stage in at_each_rate(WALKER, &scene, [0.0, 11.0, 0.0], Vec3::X) {
        let starts = Vec::from_iter(stage.level.scene.bodies.iter().map(|body| body.pose));
        while stage.time() < 6.0 {
            stage.step(idle());
            assert_in_planes(&stage, &body_poses(&stage), &starts);
        }
        let rested = body_poses(&stage);
        stage.run(0.5, idle());
        for (pose, rested) in body_poses(&stage).into_iter().zip(rested) {
            assert_near(pose.position, rested.position, 0.02);
            assert!((9.5..11.4).contains(&pose.position.length()), "{pose:?}");
        }
    }
}

#[test]
fn a_bodys_own_lock_holds_it_when_it_is_hit_from_the_side() {
    let locked = cargo([0.0, 0.5, 0.0], "plane_lock = [0, 0, 1]");
    let free = cargo([0.3, 0.5, 2.0], "velocity = [0, 0, -10]");
    let mut scene = crate::support::scene(&(cabin("") + &locked + &free));
    scene.bodies[0].mass = 2.0;
    for mut stage in at_each_rate(WALKER, &scene, [-3.0, 0.0, 7.0], Vec3::X) {
        let start = stage.level.scene.bodies[0].start(0.0).pose;
        while stage.time() < 1.0 {
            stage.step(idle());
            assert_in_planes(&stage, &body_poses(&stage), &[start]);
        }
        assert!(cargo_poses(&stage)[1].position.z > 0.95, "it is a wall");
    }
}

#[test]
fn a_plane_goes_along_with_the_frame_that_carries_it() {
    let motion = MANOEUVRING.replace("[10, 30, 10]", "[0, 0, 30]");
    let thrown = cargo(
        [-2.0, 1.0, 0.0],
        "velocity = [3, 3, 4]\nplane_lock = [0, 0, 1]",
    );
    for mut stage in aboard(WALKER, &(cabin(&motion) + &thrown), [-3.0, 0.0, 7.0]) {
        stage.run(2.0, idle());
        let position = cargo_poses(&stage)[0].position;
        assert!(position.z.abs() < 1e-3 && position.x > 0.0, "{position}");
    }
}

#[test]
fn a_character_and_a_crate_share_one_plane_in_a_ship_that_yaws() {
    let thrown = cargo([1.0, 1.0, 0.0], "velocity = [2, 3, 4]");
    for motion in ["motion.spin = [0, 30, 0]", MANOEUVRING] {
        let text = "plane_lock = [0, 0, 1]\n".to_owned() + &cabin(motion) + &thrown;
        for mut stage in aboard(ON_FOOT, &text, [-3.0, 0.0, 0.0]) {
            // The character faces into the plane, so it walks right, and pushes the crate to the wall.
            while stage.time() < 3.0 {
                stage.step(idle().moving([0.5, 0.0]));
                let cargo = cargo_poses(&stage)[0];
                assert!(cargo.position.z.abs() < 2e-3, "{cargo:?}");
                assert_near(cargo.rotation * Vec3::Z, Vec3::Z, 2e-3);
                assert!(feet(&stage).z.abs() < 2e-3, "{}", feet(&stage));
            }
            assert_about(cargo_poses(&stage)[0].position.x, 3.5, 0.02);
            assert!(
                (2.6..3.0).contains(&feet(&stage).x),
                "it is up against the crate"
            );
        }
    }
}
