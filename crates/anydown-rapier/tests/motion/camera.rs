//! The follow camera.

use anydown::glam::Vec3;
use anydown::motion::{Button, CameraRig, CameraSettings, Input};
use anydown::{Layer, Pose, Scene, Shape};
use rand::RngExt;

use crate::stage::{Stage, WALKER, block, flat, forward, idle, planet, stages};
use crate::support::{assert_about, assert_near, degrees, in_cube, random};

fn rig(distance: f32, turn_time: f32) -> CameraRig {
    let mut settings = CameraSettings::default();
    settings.distance = distance;
    settings.turn_time = turn_time;
    CameraRig::new(settings).unwrap()
}

/// Runs one tick and one frame, and returns the camera's pose in scene space.
fn frame(stage: &mut Stage, rig: &mut CameraRig, input: Input) -> Pose {
    stage.step(input);
    let around = stage.level.surroundings(stage.time(), stage.rate.recip());
    let pose = rig.follow(&stage.character, &stage.settings, &around);
    Pose::new(
        stage.frame.to_local(pose.position),
        stage.rotation().conjugate() * pose.rotation,
    )
}

/// Returns the tilt of the horizon, in degrees.
fn roll(pose: &Pose, up: Vec3) -> f32 {
    degrees(
        pose.rotation * Vec3::X,
        (pose.rotation * Vec3::NEG_Z).cross(up),
    )
}

#[test]
fn no_roll_builds_up_from_leaving_and_entering_a_torus_field() {
    let ring = planet(Shape::torus(10.0, 2.0)).above([Layer::constant().until(3.0)]);
    let scene = Scene::default().ambient([0.0, -4.0, 0.0]).planet(ring);
    for mut stage in stages(WALKER, &scene, [12.0, 0.0, 0.0], Vec3::Y) {
        let mut rig = rig(5.0, 0.3);
        let mut random = random(18);
        for _ in 0..100 {
            let hub = in_cube(&mut random, 1.0).with_y(0.0).normalize() * 10.0;
            let out = (hub * random.random_range(-0.1..0.1)
                + Vec3::Y * random.random_range(-1.0..1.0))
            .normalize();
            for (height, ticks) in [(8.0, 15), (2.5, 90)] {
                stage.character.position = stage.frame.to_world(hub + out * height + out * 1.5);
                stage.set_velocity(Vec3::ZERO);
                rig.look(
                    random.random_range(-90.0..90.0),
                    random.random_range(-30.0..30.0),
                );
                for _ in 0..ticks {
                    frame(&mut stage, &mut rig, idle());
                }
            }
            assert!(roll(&frame(&mut stage, &mut rig, idle()), stage.state().up) < 0.1);
        }
    }
}

#[test]
fn a_shift_takes_its_turn_time_and_holds_the_aim_point() {
    let scene = flat().solid(block([30.0, -50.0, -50.0], [31.0, 50.0, 50.0]));
    for distance in [0.0, 5.0] {
        let mut paths = Vec::new();
        for turn_time in [0.0, 0.25, 0.5] {
            let mut path = Vec::new();
            for mut stage in stages(WALKER, &scene, Vec3::ZERO, Vec3::X) {
                let mut rig = rig(distance, turn_time);
                frame(&mut stage, &mut rig, idle());
                rig.look(20.0, 10.0);
                let start = frame(&mut stage, &mut rig, idle());
                let ahead = start.rotation * Vec3::NEG_Z;
                let target = start.position + ahead * ((30.0 - start.position.x) / ahead.x);
                stage.set_ambient([0.0, 0.0, 10.0]);
                let mut degrees_left = 90.0;
                let mut end_tick = None;
                for tick in 1..=60 {
                    let pose = frame(&mut stage, &mut rig, idle());
                    let up = stage.rotation().conjugate() * rig.up();
                    assert!(
                        degrees(up, Vec3::NEG_Z) <= degrees_left + 1e-3 && up.y > -1e-4,
                        "it overshot"
                    );
                    degrees_left = degrees(up, Vec3::NEG_Z);
                    if end_tick.is_none() {
                        assert!(
                            degrees(pose.rotation * Vec3::NEG_Z, target - pose.position) < 0.05
                        );
                        if degrees_left < 0.01 && roll(&pose, Vec3::NEG_Z) < 0.01 {
                            end_tick = Some(tick);
                        }
                    }
                    path.push(stage.character);
                }
                assert_about(end_tick.unwrap() as f32, turn_time * 60.0, 1.0);
            }
            paths.push(path);
        }
        assert!(
            paths.iter().all(|path| *path == paths[0]),
            "the camera changed the physics"
        );
    }
}

#[test]
fn the_view_is_carried_over_a_pole_without_swinging() {
    let scene = Scene::default().planet(planet(Shape::sphere(10.0)));
    for mut stage in stages(WALKER, &scene, [10.0, 0.0, 0.0], Vec3::Y) {
        let mut rig = rig(5.0, 0.4);
        frame(&mut stage, &mut rig, idle());
        for _ in 0..900 {
            let input = forward().heading(rig.heading());
            let pose = frame(&mut stage, &mut rig, input);
            assert_near(pose.rotation * Vec3::X, Vec3::NEG_Z, 2e-3);
        }
    }
}

#[test]
fn looking_stops_short_of_straight_up_and_down() {
    for mut stage in stages(WALKER, &flat(), Vec3::ZERO, Vec3::X) {
        let mut rig = rig(0.0, 0.4);
        let pose = frame(&mut stage, &mut rig, idle());
        assert_near(pose.position, [0.0, 1.5, 0.0], 1e-4);
        for (upward, from_up) in [(500.0, 1.0), (-500.0, 179.0)] {
            rig.look(0.0, upward);
            let pose = frame(&mut stage, &mut rig, idle());
            assert_about(degrees(pose.rotation * Vec3::NEG_Z, Vec3::Y), from_up, 0.1);
            assert_near(stage.rotation().conjugate() * rig.heading(), Vec3::X, 1e-3);
        }
    }
}

#[test]
fn the_camera_never_enters_a_wall() {
    let room = Scene::default().planet(planet(Shape::cuboid([6.0; 3])).inside());
    for mut stage in stages(WALKER, &room, [0.0, -3.0, 0.0], Vec3::X) {
        let mut rig = rig(8.0, 0.4);
        let mut random = random(3);
        for tick in 0..1500 {
            rig.look(
                random.random_range(-4.0..6.0),
                random.random_range(-8.0..8.0),
            );
            let mut input = forward().heading(rig.heading());
            if tick % 70 == 0 {
                input = input.press(Button::Jump);
            }
            let pose = frame(&mut stage, &mut rig, input);
            assert!(pose.position.abs().max_element() < 3.0 - 0.19, "{pose:?}");
        }
    }
}
