//! Keeping the direction of travel while the screen turns under the stick.

use anydown::glam::{Vec2, Vec3};
use anydown::motion::{Button, CameraSettings};

use crate::stage::{FLAT, FORWARD, RIGHT, STILL, block, stages, tuned};
use crate::support::assert_near;

const PLANET: &str =
    "plane_lock = [0, 0, 1]\n[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 6 }\n";

fn corridor() -> String {
    FLAT.to_owned() + &block([-99.0, 5.0, -99.0], [99.0, 6.0, 99.0])
}

fn side_on(screen_up: Option<Vec3>) -> CameraSettings {
    tuned(|settings| {
        settings.side_on = Some(Vec3::Z);
        settings.screen_up = screen_up;
    })
}

#[test]
fn a_stick_held_sideways_keeps_its_way_through_a_flip_until_it_is_moved() {
    let snapping = tuned(|settings| settings.turn_time = 0.0);
    let pitched = tuned(|settings| settings.pitch = Some(-20.0));
    for settings in [CameraSettings::default(), snapping, pitched, side_on(None)] {
        for mut stage in stages(&corridor(), [0.0; 3], settings) {
            stage.run(0.5, RIGHT);
            stage.press = Some(Button::Flip);
            for shot in stage.run(2.0, RIGHT) {
                assert!(
                    shot.velocity.x > 4.0 && shot.velocity.z.abs() < 0.1,
                    "{shot:?}"
                );
            }
            // A thumb that wobbles has not moved the stick.
            let shot = stage.after(0.5, Vec2::new(1.0, 0.2));
            assert_near(shot.up, Vec3::NEG_Y, 1e-3);
            assert_near(shot.velocity, [5.0, 0.0, 0.0], 0.1);

            stage.step(STILL);
            assert_near(stage.after(0.5, RIGHT).velocity, [-5.0, 0.0, 0.0], 0.3);
        }
    }
}

#[test]
fn a_latched_direction_still_turns_with_the_players_look() {
    for mut stage in stages(&corridor(), [0.0; 3], CameraSettings::default()) {
        stage.run(0.5, RIGHT);
        stage.press = Some(Button::Flip);
        stage.run(2.0, RIGHT);
        // Upside down, a turn to the left is about −Y.
        stage.rig.look(90.0, 0.0);
        assert_near(stage.after(0.5, RIGHT).velocity, [0.0, 0.0, 5.0], 0.1);
    }
}

#[test]
fn holding_right_runs_all_the_way_round_a_planet_under_a_screen_that_does_not_roll() {
    for mut stage in stages(PLANET, [0.0, 6.0, 0.0], side_on(Some(Vec3::Y))) {
        stage.run(0.3, STILL);
        stage.run(0.3, RIGHT);
        // This is a lap and a half.
        for shot in stage.run(11.6, RIGHT) {
            assert!(shot.velocity.cross(shot.up).z > 4.9, "{shot:?}");
            assert_near(shot.screen_up(), Vec3::Y, 1e-3);
            assert!(shot.degrees_off_center() < 3.0, "{shot:?}");
        }
        let underneath = stage.after(0.3, STILL);
        assert!(underneath.up.y < -0.95);
        assert!(stage.after(0.3, FORWARD).velocity.length() < 0.01);
        assert!(stage.after(0.3, RIGHT).velocity.x > 4.5);
    }
}

#[test]
fn a_run_goes_straight_on_into_a_side_on_zone() {
    let zone = "[[camera_zone]]\nshape = { type = 'box', size = [9, 9, 80] }\nposition = [0, 0, -45]\nside_on = [1, 0, 0]\n";
    for mut stage in stages(&[FLAT, zone].concat(), [0.0; 3], CameraSettings::default()) {
        stage.run(0.5, FORWARD);
        let shots = stage.run(3.5, FORWARD);
        for shot in &shots {
            assert_near(shot.velocity, [0.0, 0.0, -5.0], 0.01);
        }
        assert!(stage.rig.is_side_on());
        assert_near(shots.last().unwrap().aim(), Vec3::NEG_X, 1e-3);
        assert_near(stage.after(0.5, -RIGHT).velocity, [0.0, 0.0, 5.0], 0.01);
    }
}

#[test]
fn holding_forward_goes_on_round_the_edge_of_a_thin_plate() {
    let plate = "[[source]]\nname = 'plate'\nshape = { type = 'box', size = [20, 0.2, 20] }\nstrength = 30\n";
    for mut stage in stages(plate, [0.0, 0.1, -8.0], CameraSettings::default()) {
        let shot = stage.after(2.5, FORWARD);
        assert!(shot.feet.y < 0.0 && shot.feet.z > -3.0, "{shot:?}");
    }
}
