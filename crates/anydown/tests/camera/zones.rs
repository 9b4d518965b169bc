//! Camera zones, and the side-on view.

use anydown::formats::{Syntax, parse};
use anydown::glam::Vec3;
use anydown::motion::CameraSettings;

use crate::stage::{FLAT, FORWARD, RIGHT, STILL, stages, tuned};
use crate::support::{assert_about, assert_near, degrees};

/// Returns a zone that covers z from −45 to −5, with these `keys`.
fn zone(keys: &str) -> String {
    format!(
        "[[camera_zone]]\nshape = {{ type = 'box', size = [40, 40, 40] }}\nposition = [0, 0, -25]\n{keys}\n"
    )
}

#[test]
fn a_zone_is_blended_into_and_out_of_in_its_own_time() {
    let text =
        FLAT.to_owned() + &zone("distance = 10\nrise = 2\nfield_of_view = 40\nblend_time = 2");
    for mut stage in stages(&text, [0.0; 3], CameraSettings::default()) {
        assert_near(stage.after(1.0, FORWARD).boom(), [0.0, 0.0, 6.0], 1e-3);
        assert_eq!(stage.rig.field_of_view(60.0), 60.0);
        // The walker crosses the edge after 1.06 s, and a blend covers 96% of the way in its time.
        assert_near(stage.after(2.06, FORWARD).boom(), [0.0, 1.92, 9.84], 0.03);
        assert_about(stage.rig.field_of_view(60.0), 40.8, 0.1);

        let shots = stage.run(4.16, -FORWARD);
        assert!(stage.peak_speed(&shots) < 4.5);
        assert_near(shots.last().unwrap().boom(), [0.0, 0.08, 6.16], 0.04);
    }
}

#[test]
fn zones_overlay_by_priority_and_fade_in_from_their_edges() {
    let high = zone("priority = 1\ndistance = 12\nfade = 10\nblend_time = 0");
    let low = zone("distance = 8\nshoulder = 1");
    for mut stage in stages(
        &[FLAT, &high, &low].concat(),
        [0.0, 0.0, -7.5],
        CameraSettings::default(),
    ) {
        assert_near(stage.step(STILL).boom(), [1.0, 0.0, 9.0], 1e-3);
        assert_near(stage.after(3.0, FORWARD).boom(), [1.0, 0.0, 12.0], 1e-3);
    }
}

#[test]
fn the_highest_of_very_many_zones_counts() {
    let mut text = FLAT.to_owned();
    for priority in [3, 9, 1, 4, 1, 5, 20, 2, 6, 5, 3, 5, 8, 0, 7] {
        text += &zone(&format!("priority = {priority}\ndistance = {priority}"));
    }
    let mut stage = stages(&text, [0.0, 0.0, -9.0], CameraSettings::default())
        .next()
        .unwrap();
    assert_about(stage.step(STILL).boom().z, 20.0, 1e-3);
}

#[test]
fn a_heading_yields_to_the_player_and_then_comes_back() {
    let text = FLAT.to_owned() + &zone("heading = [0, 0, -1]\nrotation = [0, 90, 0]\npitch = -30");
    let wanted = Vec3::new(-0.75_f32.sqrt(), -0.5, 0.0);
    for mut stage in stages(&text, [0.0, 0.0, -9.0], CameraSettings::default()) {
        assert_near(stage.step(STILL).aim(), wanted, 1e-3);
        stage.rig.look(90.0, 30.0);
        assert_near(stage.after(0.9, STILL).aim(), Vec3::Z, 1e-3);
        assert_near(stage.after(2.5, STILL).aim(), wanted, 1e-3);
    }
}

#[test]
fn a_camera_at_a_viewpoint_stays_there_and_watches_the_character() {
    let text = FLAT.to_owned() + &zone("viewpoint = [6, 5, 0]");
    for mut stage in stages(&text, [0.0; 3], tuned(|settings| settings.shoulder = 0.5)) {
        let arrival = stage.run(3.5, FORWARD);
        assert!(stage.peak_speed(&arrival) < 60.0);
        stage.rig.look(50.0, 0.0);
        for shot in stage.run(3.0, FORWARD) {
            assert_near(shot.camera.position, [6.0, 5.0, -25.0], 0.05);
            assert!(shot.degrees_off_center() < 0.1);
        }
    }
}

#[test]
fn a_zone_rides_its_parent() {
    let barge =
        "[[frame]]\nname = 'barge'\nmotion = { velocity = [0, 0, 10], spin = [0, 10, 0] }\n";
    let zone = "[[camera_zone]]\nparent = 'barge'\nshape = { type = 'sphere', radius = 30 }\nheading = [0, 0, -1]\ndistance = 9\nblend_time = 0\n";
    for mut stage in stages(
        &[FLAT, barge, zone].concat(),
        [0.0; 3],
        CameraSettings::default(),
    ) {
        let (sin, cos) = 20_f32.to_radians().sin_cos();
        assert_near(
            stage.after(2.0, STILL).boom(),
            Vec3::new(sin, 0.0, cos) * 9.0,
            0.01,
        );
        assert_about(stage.after(1.1, STILL).boom().length(), 6.0, 1e-3);
    }
}

#[test]
fn a_plane_lock_gives_a_side_on_view_that_rolls_with_a_run_round_a_planet() {
    let text = "plane_lock = [0, 0, 1]\n[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 6 }\n";
    let settings = tuned(|settings| settings.distance = 14.0);
    for mut stage in stages(text, [0.0, 6.0, 0.0], settings) {
        stage.step(STILL);
        stage.rig.look(30.0, 30.0);
        for shot in stage.run(8.0, RIGHT) {
            assert_near(shot.aim(), Vec3::NEG_Z, 1e-3);
            assert_about(shot.camera.position.z, 14.0, 0.01);
            assert!(degrees(shot.screen_up(), shot.up) < 8.0, "{shot:?}");
        }
    }
}

#[test]
fn each_wrong_value_of_a_zone_is_named_at_its_line() {
    let cases = [
        ("distance = -2", "`distance` is negative"),
        ("rise = nan", "`rise` is NaN"),
        ("shoulder = inf", "`shoulder` is inf"),
        ("lag = -1", "from 0 to 60"),
        ("look_ahead = 100", "from 0 to 60"),
        ("pitch = 90", "from -89 to 89"),
        ("field_of_view = 0.9", "from 1 to 170"),
        ("fade = -1", "`fade` is negative"),
        ("blend_time = -1", "`blend_time` is -1"),
        ("priority = 1.5", "a whole number"),
        ("heading = [0, 0, 0]", "`heading` has no length"),
        ("side_on = [0, 1]", "has 2 values"),
        ("screen_up = [0, 1, 0]", "without `side_on`"),
        ("screen_up = [0, 0, -2]\nside_on = [0, 0, 1]", "parallel"),
        (
            "heading = [1, 0, 0]\nside_on = [0, 0, 1]",
            "`side_on` sets the view",
        ),
        (
            "distance = 3\nviewpoint = [0, 0, 1]",
            "`viewpoint` sets the view",
        ),
        ("parent = 'ship'", "is named `ship`"),
        ("distanse = 3", "did you mean `distance`?"),
        ("fov = 40", "did you mean `field_of_view`?"),
    ];
    for (keys, phrase) in cases {
        let text = zone("") + &zone(keys);
        let message = parse(&text, Syntax::Toml).unwrap_err().to_string();
        assert!(
            message.contains(":8:") && message.contains(phrase),
            "{message}"
        );
    }
}
