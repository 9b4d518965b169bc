//! Offsets, lag, look-ahead and recentring in the open.

use anydown::glam::{Vec2, Vec3};
use anydown::motion::{Button, CameraRig, CameraSettings};

use crate::stage::{FLAT, FORWARD, RIGHT, STILL, stages, tuned};
use crate::support::{assert_about, assert_near, degrees};

#[test]
fn the_shoulder_and_the_rise_move_the_line_of_sight_without_turning_it() {
    let settings = tuned(|settings| {
        settings.shoulder = -0.7;
        settings.rise = 0.5;
    });
    for mut stage in stages(FLAT, [0.0; 3], settings) {
        let shot = stage.after(0.1, STILL);
        assert_near(shot.camera.position, [-0.7, 2.0, 6.0], 1e-3);
        assert_near(shot.aim(), Vec3::NEG_Z, 1e-4);
    }
}

#[test]
fn lag_trails_by_the_distance_covered_in_its_time_and_decays_exponentially() {
    for mut stage in stages(FLAT, [0.0; 3], tuned(|settings| settings.lag = 0.2)) {
        assert_near(stage.after(2.0, RIGHT).boom(), [-1.0, 0.0, 6.0], 0.01);
        let stopped = stage.after(0.2, STILL).boom().x;
        let later = stage.after(0.2, STILL).boom().x;
        assert_about(later / stopped, (-1.0_f32).exp(), 0.005);
    }
}

#[test]
fn vertical_lag_steadies_a_jump_and_leaves_a_run_alone() {
    let settings = tuned(|settings| settings.vertical_lag = Some(0.3));
    for mut stage in stages(FLAT, [0.0; 3], settings) {
        assert_near(stage.after(1.0, RIGHT).boom(), [0.0, 0.0, 6.0], 0.01);
        stage.press = Some(Button::Jump);
        // The response to v = 5 − 10 t is −τ(v + 10 τ) + τ(5 + 10 τ) exp(−t / τ), at the apex.
        let expected = -0.9 + 2.4 * (-0.5_f32 / 0.3).exp();
        assert_about(stage.after(0.5, RIGHT).boom().y, expected, 0.02);
    }
}

#[test]
fn look_ahead_leads_a_run_but_never_loses_the_character() {
    for mut stage in stages(FLAT, [0.0; 3], tuned(|settings| settings.look_ahead = 0.3)) {
        assert_near(stage.after(4.0, RIGHT).boom(), [1.5, 0.0, 6.0], 0.01);
    }
    let extreme = tuned(|settings| {
        settings.look_ahead = 5.0;
        settings.shoulder = 1.0;
    });
    for mut stage in stages(FLAT, [0.0; 3], extreme) {
        for shot in stage.run(3.0, Vec2::ONE) {
            assert!(shot.degrees_off_center() < 25.0, "{shot:?}");
        }
    }
}

#[test]
fn the_view_recenters_behind_a_run_once_the_player_has_stopped_looking() {
    let settings = tuned(|settings| {
        settings.recenter_time = 1.0;
        settings.pitch = Some(-20.0);
    });
    let resting =
        |level: Vec3| level * 20_f32.to_radians().cos() - Vec3::Y * 20_f32.to_radians().sin();
    for mut stage in stages(FLAT, [0.0; 3], settings) {
        assert_near(stage.after(0.1, STILL).aim(), resting(Vec3::NEG_Z), 1e-3);
        stage.rig.look(90.0, 20.0);
        assert_near(stage.after(3.0, STILL).aim(), Vec3::NEG_X, 1e-3);
        stage.rig.look(0.001, 0.0);
        assert_near(stage.after(0.9, FORWARD).aim(), Vec3::NEG_X, 1e-3);
        assert_near(stage.after(2.0, FORWARD).aim(), resting(Vec3::NEG_X), 0.01);

        // A run to the right draws the view round, and a run at the camera does not spin it.
        assert!(stage.after(0.5, RIGHT).aim().z < -0.3);
        let before = stage.after(1.0, STILL).aim();
        assert_near(stage.after(2.0, -FORWARD).aim(), before, 1e-3);
    }
}

#[test]
fn a_button_swings_the_view_behind_the_character_alike_at_every_rate() {
    for mut stage in stages(FLAT, [0.0; 3], CameraSettings::default()) {
        stage.after(0.1, STILL);
        stage.rig.look(120.0, 0.0);
        stage.rig.recenter();
        let facing = stage.character;
        let mut degrees_left_after = |seconds: f32| {
            let surroundings = stage.level.surroundings(0.0, stage.rate.recip().into());
            for _ in 0..(seconds * stage.rate).round() as u32 {
                stage
                    .rig
                    .follow(&facing, stage.walker.settings(), &surroundings);
            }
            degrees(stage.rig.aim(), facing.facing)
        };
        // A critically damped spring leaves (1 + ωt) exp(−ωt), and ωt is 5 at its settling time.
        assert_about(
            degrees_left_after(0.6),
            120.0 * 6.0 * (-5.0_f32).exp(),
            0.05,
        );
        assert!(degrees_left_after(1.0) < 0.1);
    }
}

#[test]
fn new_settings_are_eased_to_and_first_person_is_cut_to() {
    for mut stage in stages(FLAT, [0.0; 3], CameraSettings::default()) {
        stage.after(0.1, STILL);
        let far = tuned(|settings| settings.distance = 10.0);
        stage.rig.set_settings(far).unwrap();
        let shots = stage.run(3.0, STILL);
        assert!(shots[0].boom().z < 6.1 && stage.peak_speed(&shots) < 8.0);
        assert_about(shots.last().unwrap().boom().z, 10.0, 0.01);

        let first_person = tuned(|settings| {
            settings.distance = 0.0;
            settings.lag = 0.5;
        });
        stage.rig.set_settings(first_person).unwrap();
        for shot in stage.run(0.5, RIGHT) {
            assert_near(shot.boom(), Vec3::ZERO, 1e-3);
        }
    }
}

#[test]
fn each_wrong_setting_is_refused_by_name() {
    type Mistake = fn(&mut CameraSettings);
    let cases: [(&str, Mistake); 8] = [
        ("distance", |settings| settings.distance = -1.0),
        ("shoulder", |settings| settings.shoulder = f32::NAN),
        ("lag", |settings| settings.lag = -0.1),
        ("vertical_lag", |settings| settings.vertical_lag = Some(1e9)),
        ("pitch", |settings| settings.pitch = Some(90.0)),
        ("side_on", |settings| settings.side_on = Some(Vec3::ZERO)),
        ("screen_up", |settings| {
            settings.screen_up = Some(Vec3::ZERO)
        }),
        ("thin_width", |settings| settings.thin_width = f32::INFINITY),
    ];
    for (key, change) in cases {
        assert_eq!(CameraRig::new(tuned(change)).unwrap_err().path(), key);
    }
}
