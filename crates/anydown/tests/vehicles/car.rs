//! The hover car. Its defaults are 25 m/s, 18 m/s² of engine, 35 m/s² of brakes and 110°/s of steering.

use std::f32::consts::TAU;

use anydown::Solid;
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Input};

use crate::rig::{Rig, forward, holding, rigs, still_rigs};
use crate::support::{assert_about, assert_near, degrees, globe};
use crate::tables::{FLOOR, RIDE_HEIGHT, car, solid};

fn on_floor(keys: &str, others: &str) -> Vec<Rig> {
    let car = car("car", &format!("position = [0, {RIDE_HEIGHT}, 0]\n{keys}"));
    rigs(&format!("{FLOOR}{car}{others}"))
}

fn planet(radius: f32, keys: &str) -> String {
    format!(
        "[[source]]\nname = 'planet'\nparent = 'world'\nstrength = 10\n\
         shape = {{ type = 'sphere', radius = {radius} }}\n{keys}\n"
    )
}

#[test]
fn a_car_that_is_dropped_buried_or_overturned_comes_to_hover_upright() {
    let starts = [
        "position = [0, 8, 0]",
        "position = [0, -0.2, 0]",
        "position = [0, 0.4, 0]\nrotation = [0, 0, 180]",
        "position = [0, 2, 0]\nrotation = [90, 0, 0]",
    ];
    for start in starts {
        for mut rig in rigs(&format!("{FLOOR}{}", car("car", start))) {
            rig.wait(5.0);
            assert_about(rig.position().y, RIDE_HEIGHT, 0.02);
            assert_near(rig.up(), Vec3::Y, 0.01);
            assert!(rig.state().is_parked(), "{start}");
        }
    }
}

#[test]
fn a_car_accelerates_to_its_top_speed_and_brakes_in_the_distance_that_kinematics_gives() {
    for mut rig in on_floor("", "") {
        rig.drive(1.0, forward());
        assert_near(rig.position(), [0.0, RIDE_HEIGHT, -9.0], 0.05);
        rig.drive(1.0, forward());
        assert_near(rig.velocity(), [0.0, 0.0, -25.0], 0.05);
        let start = rig.position();
        rig.drive(2.0, holding(Button::Brake));
        assert_about(start.z - rig.position().z, 25.0 * 25.0 / 70.0, 0.1);
        rig.drive(2.0, holding(Button::Sprint));
        assert_about(rig.velocity().length(), 40.0, 0.05);
        rig.drive(3.0, Input::default().moving([0.0, -1.0]));
        assert_near(rig.velocity(), [0.0, 0.0, 10.0], 0.05);
    }
}

#[test]
fn a_car_corners_on_the_circle_of_its_speed_and_turn_rate_and_slides_more_in_a_drift() {
    for mut rig in on_floor("", "") {
        let right = Input::default().moving([0.8, 0.8]);
        rig.drive(4.0, right);
        assert_about(rig.local_of(0).spin.y.to_degrees(), -110.0, 0.5);
        let speed = rig.velocity().length();
        assert_about(speed, 25.0, 1.0);
        // A slide that is fed at the yaw rate and decays at `grip` settles where tan β = ω / grip.
        let slip = degrees(rig.velocity(), rig.nose());
        assert_about(slip, (110_f32.to_radians() / 8.0).atan().to_degrees(), 0.5);
        let start = rig.position();
        rig.drive(180.0 / 110.0, right);
        assert_about(
            start.distance(rig.position()),
            2.0 * speed / 110_f32.to_radians(),
            0.3,
        );

        rig.drive(1.0, right.hold(Button::Brake));
        assert!(degrees(rig.velocity(), rig.nose()) > 40.0);
    }
}

#[test]
fn neither_a_corner_nor_a_drift_takes_a_car_past_its_top_speed() {
    let right = Input::default().moving([0.8, 0.8]);
    for mut rig in on_floor("", "") {
        rig.drive(2.0, forward());
        for (seconds, input) in [
            (0.4, right.hold(Button::Brake)),
            (1.5, forward()),
            (1.0, right),
        ] {
            rig.drive_watching(seconds, input, |rig| {
                let speed = rig.velocity().length();
                assert!(speed < 25.0 * 1.01, "{speed}");
            });
        }
    }
}

#[test]
fn a_car_steers_toward_the_heading() {
    for mut rig in on_floor("", "") {
        let heading = rig.world().pose.rotation * Vec3::new(1.0, 0.3, 1.0);
        rig.drive(4.0, forward().heading(heading));
        assert!(degrees(rig.velocity(), Vec3::new(1.0, 0.0, 1.0)) < 0.5);
    }
}

#[test]
fn a_hop_rises_as_a_throw_does() {
    for mut rig in on_floor("", "") {
        let mut top = 0.0_f32;
        let hop = Input::default().press(Button::Jump);
        rig.drive_watching(3.0, hop, |rig| top = top.max(rig.position().y));
        assert_about(top - RIDE_HEIGHT, 7.0 * 7.0 / 20.0, 0.08);
        assert_about(rig.position().y, RIDE_HEIGHT, 0.02);
    }
}

#[test]
fn a_car_laps_a_small_planet_above_orbital_speed_unless_it_has_no_adhesion() {
    let tables =
        |keys: &str| planet(12.0, "") + &car("car", &format!("position = [0, 12.9, 0]\n{keys}"));
    for mut rig in rigs(&tables("")) {
        rig.drive(2.0, forward());
        let mut angle = 0.0;
        let mut previous = rig.position();
        rig.drive_watching(4.0, forward(), |rig| {
            assert_about(rig.position().length(), 12.9, 0.1);
            assert!(degrees(rig.up(), rig.position()) < 8.0);
            angle += degrees(previous, rig.position()).to_radians();
            previous = rig.position();
        });
        assert_about(angle * 12.9, 100.0, 2.0);
    }
    // Gravity alone holds it down only to √(g r) = 11.4 m/s.
    for mut rig in rigs(&tables("car.adhesion = 0")) {
        let mut top = 0.0_f32;
        rig.drive_watching(3.0, forward(), |rig| top = top.max(rig.position().length()));
        assert!(top > 14.0, "{top}");
    }
}

#[test]
fn a_car_laps_a_faceted_planet_smoothly() {
    let tables = planet(20.0, "solid = false") + &car("car", "position = [0, 20.9, 0]");
    for mut rig in still_rigs(&tables) {
        rig.level.add_solid(Solid::new(globe(20.0, 24))).unwrap();
        rig.drive(2.0, forward());
        rig.drive_watching(6.0, forward(), |rig| {
            assert_about(rig.position().length(), 20.8, 0.25);
            assert_about(rig.velocity().length(), 25.0, 0.5);
            assert_eq!(rig.state().impact, 0.0);
        });
    }
}

/// Returns rigs of a car at the bottom of a drum of radius 10 m, whose axis is X.
fn in_drum(keys: &str) -> Vec<Rig> {
    let gravity = FLOOR.to_owned() + "solid = false\nposition = [0, -20, 0]\n";
    let drum = solid(
        "type = 'cylinder', radius = 10, height = 30",
        "inside = true\nrotation = [0, 0, 90]",
    );
    let car = car("car", &format!("position = [0, -9, 0]\n{keys}"));
    rigs(&format!("{gravity}{drum}{car}"))
}

#[test]
fn a_car_loops_the_loop_and_parks_on_the_wall_and_the_ceiling() {
    for mut rig in in_drum("") {
        let mut angle = 0.0;
        let mut previous = rig.position();
        rig.drive_watching(6.0, forward(), |rig| {
            assert_about(rig.position().length(), 9.0, 0.15);
            assert_eq!(rig.state().impact, 0.0);
            angle += degrees(previous, rig.position()).to_radians();
            previous = rig.position();
        });
        assert!(angle > 2.0 * TAU, "{angle}");

        for place in [Vec3::NEG_Z, Vec3::Y] {
            // It stops in 9 m, which is one radian.
            let braking_point = Quat::from_rotation_x(-1.0) * place;
            while degrees(rig.position(), braking_point) > 4.0 {
                rig.drive(1.0 / 30.0, forward());
            }
            rig.drive(2.0, holding(Button::Brake));
            let parked = rig.position();
            assert!(degrees(parked, place) < 25.0, "{parked}");
            rig.wait(3.0);
            assert_near(rig.position(), parked, 0.002);
            rig.drive(2.5, forward());
        }
    }
}

#[test]
fn a_car_does_not_drive_up_ground_that_is_steeper_than_its_limit() {
    for mut rig in in_drum("car = { max_slope = 30, max_speed = 8 }") {
        // From the limit at 7.8 m below the axis, 8 m/s coasts up another 3.2 m.
        rig.drive_watching(8.0, forward(), |rig| assert!(rig.position().y < -4.0));
    }
}

#[test]
fn a_car_clears_a_kerb_and_is_stopped_by_a_wall() {
    let kerb = solid(
        "type = 'box', size = [20, 0.8, 10]",
        "position = [0, 0, -30]",
    );
    let wall = solid(
        "type = 'box', size = [20, 20, 0.05]",
        "position = [0, 0, -70]",
    );
    for mut rig in on_floor("", &(kerb + &wall)) {
        rig.drive_watching(3.0, forward(), |rig| assert_eq!(rig.state().impact, 0.0));
        assert_about(rig.velocity().length(), 25.0, 0.5);
        let mut impact = 0.0_f32;
        rig.drive_watching(4.0, forward(), |rig| {
            impact = impact.max(rig.state().impact)
        });
        assert_about(impact, 25.0, 0.5);
        assert_near(rig.position(), [0.0, RIDE_HEIGHT, -70.0 + 0.025 + 1.8], 0.1);
    }
}

#[test]
fn a_car_leaves_a_ramp_on_a_parabola() {
    // The ramp rises at 20° for 20 m, to a lip that is 6.84 m high.
    let ramp = solid(
        "type = 'box', size = [10, 0.02, 40]",
        "position = [0, 0, -30]\nrotation = [20, 0, 0]",
    );
    for mut rig in on_floor("", &ramp) {
        let mut top = 0.0_f32;
        rig.drive_watching(7.0, forward(), |rig| top = top.max(rig.position().y));
        let (sin, cos) = 20_f32.to_radians().sin_cos();
        let lip = 21.5 * sin + RIDE_HEIGHT * cos;
        assert_about(top, lip + (25.0 * sin).powi(2) / 20.0, 0.3);
        assert_near(rig.velocity(), [0.0, 0.0, -25.0], 0.1);
    }
}

#[test]
fn a_parked_car_stays_put_on_a_spinning_planet_and_a_shuttling_platform() {
    let spinning = planet(30.0, "motion.spin = [6, 0, 3]");
    let platform = FLOOR.to_owned()
        + &solid(
            "type = 'box', size = [10, 1, 10]",
            "name = 'planet'\nposition = [0, 5, 0]\nmotion.shuttle = { offset = [8, 6, 0], period = 8 }",
        );
    for (ground, height) in [(spinning, 30.9), (platform, 1.4)] {
        let car =
            car("car", &format!("position = [0, {height}, 0]")).replace("'world'", "'planet'");
        for mut rig in rigs(&format!("{ground}{car}")) {
            rig.wait(20.0);
            let ground = rig.level.solid(rig.state().ground.unwrap()).unwrap();
            let pose = ground.placement.at_time(rig.time()).pose;
            assert_near(
                pose.to_local(rig.state().pose.position),
                [0.0, height, 0.0],
                0.05,
            );
        }
    }
}

#[test]
fn a_car_stays_in_the_plane_of_a_side_on_scene() {
    let rock = solid("type = 'sphere', radius = 3", "position = [2.5, 0, -20]");
    for mut rig in on_floor("", &rock) {
        rig.level.scene.plane_lock = Some(rig.world().pose.rotation * Vec3::X);
        rig.drive_watching(4.0, Input::default().moving([1.0, 1.0]), |rig| {
            assert_about(rig.position().x, 0.0, 0.005);
            assert_about(rig.up().x, 0.0, 0.001);
        });
        assert!(rig.position().z < -15.0);
    }
}
