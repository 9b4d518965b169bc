//! The camera in ships, and between planets.

use anydown::Pose;
use anydown::glam::{Vec2, Vec3};
use anydown::motion::{Button, CameraSettings, Input};
use anydown::space::FrameId;

use crate::stage::{FORWARD, RIGHT, STILL, Shot, Stage, stages, tuned};
use crate::support::{assert_near, degrees, moved, scene};
use crate::walk::action_camera;

/// Returns a ship with this `motion`. Its cabin is 8 m by 16 m, with a locker in it.
fn ship(motion: &str) -> String {
    format!(
        "[[frame]]\nname = 'ship'\nmotion = {{ {motion} }}
        [[solid]]\nname = 'hull'\nparent = 'ship'\nshape = {{ type = 'box', size = [8, 3.5, 16] }}
        position = [0, 1.75, 0]\ninside = true\nthickness = 0.3
        [[solid]]\nparent = 'ship'\nshape = {{ type = 'box', size = [2, 3, 2] }}\nposition = [2, 1.5, 2]
        [[source]]\nname = 'deck'\nparent = 'ship'\nshape = 'plane'\nsolid = false\narea_only = true\nstrength = 10
        [[area]]\nparent = 'ship'\nshape = {{ type = 'box', size = [9, 5, 17] }}\nposition = [0, 2, 0]\nsources = ['deck']\n"
    )
}

/// The ship does 300 m/s, speeds up and slows down, and yaws and rolls.
const WILD: &str =
    "velocity = [300, 0, 0], spin = [0, 25, 10], shuttle = { offset = [0, 40, -200], period = 15 }";

fn ship_pose(stage: &Stage, time: f64) -> Pose {
    // Frames are not turned with the rest of the scene, so this is in scene space.
    stage
        .level
        .frame_at(FrameId::named("ship"), time)
        .unwrap()
        .pose
}

fn in_cabin(stage: &Stage, shots: Vec<Shot>) -> Vec<Shot> {
    let seen = |shot: Shot| shot.seen_from(&ship_pose(stage, shot.time));
    shots.into_iter().map(seen).collect()
}

/// Walks about the cabin, behind the locker and with a jump, and returns what is seen from the ship.
fn tour(mut stage: Stage) -> Vec<Shot> {
    let mut shots = stage.run(0.2, STILL);
    shots.extend(stage.run(0.5, FORWARD));
    shots.extend(stage.run(0.5, RIGHT));
    stage.press = Some(Button::Jump);
    shots.extend(stage.run(1.2, STILL));
    stage.rig.look(40.0, -10.0);
    shots.extend(stage.run(1.0, Vec2::new(-1.0, 0.3)));
    in_cabin(&stage, shots)
}

#[test]
fn in_a_cabin_at_300_metres_a_second_the_camera_moves_as_in_a_still_one() {
    let still = stages(&ship(""), [0.0; 3], action_camera());
    for (still, wild) in still.zip(stages(&ship(WILD), [0.0; 3], action_camera())) {
        for (expected, found) in tour(still).into_iter().zip(tour(wild)) {
            assert!(
                degrees(expected.aim(), found.aim()) < 1.5,
                "{expected:?}\n{found:?}"
            );
            assert!(
                expected.boom().distance(found.boom()) < 0.3,
                "{expected:?}\n{found:?}"
            );
            assert!(found.degrees_off_center() < 25.0, "{found:?}");
        }
    }
}

#[test]
fn the_view_does_not_swing_in_a_jump_in_a_ship_that_turns() {
    let settings = tuned(|settings| {
        settings.lag = 0.3;
        settings.vertical_lag = Some(0.0);
        settings.look_ahead = 0.5;
        settings.recenter_time = 1.0;
    });
    for mut stage in stages(&ship(WILD), [0.0; 3], settings) {
        let mut shots = stage.run(0.5, STILL);
        stage.press = Some(Button::Jump);
        shots.extend(stage.run(2.0, STILL));
        let shots = in_cabin(&stage, shots);
        assert!(shots.iter().any(|shot| shot.feet.y > 1.2));
        for shot in &shots {
            assert!(degrees(shot.aim(), shots[0].aim()) < 0.2, "{shot:?}");
            assert!(degrees(shot.screen_up(), Vec3::Y) < 0.2, "{shot:?}");
            assert_near(shot.boom(), shots[0].boom(), 0.03);
        }
    }
}

#[test]
fn frames_between_ticks_are_as_steady_in_a_ship() {
    let circling = "orbit = { center = [1500, 0, 0], period = 31.4 }, spin = [0, 11.46, 0]";
    let level = anydown::Level::new(moved(scene(&ship(circling)), Pose::IDENTITY)).unwrap();
    let mut stage = stages(&ship(circling), [0.0; 3], action_camera())
        .next()
        .unwrap();
    let body = *stage.walker.settings();
    let mut previous = stage.character;
    let mut ticks = 0;
    for frame in 6..600 {
        let time = f64::from(frame) / 144.0;
        while f64::from(ticks) / 60.0 < time {
            previous = stage.character;
            let surroundings = level.surroundings(f64::from(ticks) / 60.0, 1.0 / 60.0);
            stage
                .walker
                .step(&mut stage.character, &Input::default(), &surroundings);
            ticks += 1;
        }
        let fraction = time * 60.0 - f64::from(ticks - 1);
        let shown = previous.toward(&stage.character, fraction as f32);
        let camera = stage
            .rig
            .follow(&shown, &body, &level.surroundings(time, 1.0 / 144.0));
        let ship = ship_pose(&stage, time);
        assert_near(ship.to_local(camera.position), [0.6, 2.3, 6.0], 0.02);
        assert!(degrees(stage.rig.aim(), ship.rotation * Vec3::NEG_Z) < 0.1);
    }
}

#[test]
fn crossing_to_a_moving_planet_overhead_rolls_the_view_gently() {
    let planet = |name: &str, keys: &str| {
        format!(
            "[[source]]\nname = '{name}'\nshape = {{ type = 'sphere', radius = 10 }}\nstrength = 10\n{keys}\n"
        )
    };
    for position in ["[0, 28, 0]", "[5, 27, -4]"] {
        let moon = format!("position = {position}\nmotion.velocity = [2, 0, 1]");
        let text = planet("home", "") + &planet("moon", &moon);
        for settings in [CameraSettings::default(), action_camera()] {
            for mut stage in stages(&text, [0.0, 10.0, 0.0], settings) {
                let mut shots = stage.run(0.1, STILL);
                stage.character.velocity = stage.turn * Vec3::new(1.5, 12.0, 0.0);
                shots.extend(stage.run(3.5, STILL));
                let last = shots.last().unwrap();
                assert!(last.up.y < -0.5, "it has landed on the moon");
                assert!((last.camera.rotation * Vec3::X).dot(last.up).abs() < 0.01);

                let roll = stage.peak_rate(&shots, |a, b| {
                    let turn = a.camera.rotation.conjugate() * b.camera.rotation;
                    (2.0 * turn.z.atan2(turn.w.abs())).to_degrees().abs()
                });
                assert!(roll < 270.0, "{roll}");
                assert!(stage.peak_speed(&shots) < 30.0);
                for shot in &shots {
                    let waist = shot.feet + shot.up * 0.9;
                    let to_waist = waist - shot.camera.position;
                    assert!(
                        degrees(shot.aim(), to_waist) < 25.0 || to_waist.length() < 3.0,
                        "{shot:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn stepping_out_of_a_fast_ship_makes_no_jump_in_the_view() {
    let open_deck = "ambient = [0, -10, 0]\n".to_owned()
        + &ship("velocity = [0, 0, -100]").replace("inside = true", "collides = false")
        + "[[solid]]\nparent = 'ship'\nshape = { type = 'box', size = [8, 0.2, 16] }\nposition = [0, -0.1, 0]\n";
    let mut settings = action_camera();
    settings.recenter_time = 0.0;
    for mut stage in stages(&open_deck, [0.0, 0.0, -6.0], settings) {
        let shots = stage.run(2.5, -RIGHT);
        assert_eq!(stage.character.frame.velocity, Vec3::ZERO);
        assert!(stage.peak_speed(&shots) < 30.0);
        assert!(stage.peak_rate(&shots, |a, b| degrees(a.aim(), b.aim())) < 270.0);
    }
}

#[test]
fn the_view_keeps_up_with_a_sprint_round_a_tiny_planet() {
    let text =
        "[[source]]\nname = 'rock'\nshape = { type = 'sphere', radius = 1.5 }\nstrength = 60\n";
    for mut stage in stages(text, [0.0, 1.5, 0.0], CameraSettings::default()) {
        stage.press = Some(Button::Sprint);
        for shot in stage.run(5.0, FORWARD) {
            assert!(degrees(shot.screen_up(), shot.up) < 90.0, "{shot:?}");
            assert!(
                shot.time < 0.5 || shot.up.cross(shot.velocity).x < -7.0,
                "{shot:?}"
            );
        }
    }
}
