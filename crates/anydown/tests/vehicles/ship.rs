//! The ship. Its defaults are 25 m/s² of thrust, 100 m/s, and 90°/s about each axis.

use std::f32::consts::TAU;

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Input};
use anydown::space::MAX_RANGE;
use anydown::vehicle::Controls;

use crate::rig::{Rig, forward, holding, rigs, still_rigs};
use crate::support::{assert_about, assert_near, degrees};
use crate::tables::{FLOOR, ship, solid};

#[test]
fn a_ship_in_empty_space_obeys_newton_and_does_not_feel_its_own_deck() {
    for mut rig in still_rigs(&ship("")) {
        rig.wait(1.0);
        assert_near(rig.position(), Vec3::ZERO, 1e-5);
        rig.drive(2.0, Input::default().moving([1.0, 0.0]).hold(Button::Jump));
        assert_near(rig.position(), [50.0, 50.0, 0.0], 0.01);
        rig.wait(1.0);
        assert_near(rig.position(), [100.0, 100.0, 0.0], 0.01);
        rig.drive(20.0, forward());
        assert_about(rig.velocity().length(), 100.0, 0.01);
    }
}

#[test]
fn a_ship_keeps_a_circular_orbit() {
    // At 200 m from the centre, the pull is 2.5 m/s².
    let planet = "[[source]]\nname = 'planet'\nparent = 'world'\nstrength = 10\n\
        shape = { type = 'sphere', radius = 100 }\nabove = [{ falloff = 'inverse_square' }]\n";
    let speed = (2.5_f32 * 200.0).sqrt();
    let ship = ship(&format!(
        "position = [0, 200, 0]\nmotion.velocity = [{speed}, 0, 0]"
    ));
    for mut rig in rigs(&format!("{planet}{ship}")) {
        let period = TAU * 200.0 / speed;
        rig.drive_watching(period, Input::default(), |rig| {
            assert_about(rig.position().length(), 200.0, 0.1);
        });
        assert_near(rig.position(), [0.0, 200.0, 0.0], 0.6);
    }
}

#[test]
fn a_ship_loops_through_the_vertical_at_a_steady_rate() {
    for mut rig in rigs(&format!("{FLOOR}{}", ship("position = [0, 1000, 0]"))) {
        let pull_up = Input::default().moving([0.0, -1.0]).hold(Button::Rotate);
        rig.drive(1.0, pull_up);
        rig.drive_watching(8.0, pull_up, |rig| {
            // Reaching the rate at 360°/s² costs an eighth of a second.
            let pitch = Quat::from_rotation_x((90.0 * (rig.time() as f32 - 0.125)).to_radians());
            assert!(degrees(rig.nose(), pitch * Vec3::NEG_Z) < 0.5);
            assert!(degrees(rig.up(), pitch * Vec3::Y) < 0.5);
        });
    }
}

#[test]
fn a_ship_turns_its_nose_to_any_aim_and_rolls_level() {
    let tables = format!(
        "{FLOOR}{}",
        ship("position = [0, 500, 0]\nrotation = [0, 0, 120]")
    );
    for aim in [Vec3::Z, Vec3::new(1.0, 1.0, 0.0), Vec3::Y] {
        for mut rig in rigs(&tables) {
            rig.drive(
                7.0,
                holding(Button::Brake).aiming(rig.world().pose.rotation * aim),
            );
            assert!(degrees(rig.nose(), aim) < 0.1);
            assert_about(rig.nose().cross(rig.up()).y, 0.0, 0.01);
            assert!(rig.up().y > -0.01);
            assert_about(rig.position().y, 500.0, 0.05);
        }
    }
}

#[test]
fn a_ship_matches_speed_with_a_planet_or_a_target_and_hovers() {
    let tables = format!(
        "{FLOOR}{}",
        ship("position = [0, 300, 0]\nmotion.velocity = [80, 0, 0]")
    );
    for mut rig in rigs(&tables) {
        // What is left of 25 m/s² after holding up 10 m/s² is √525.
        rig.drive(2.0, holding(Button::Brake));
        assert_near(
            rig.velocity(),
            [80.0 - 2.0 * 525_f32.sqrt(), 0.0, 0.0],
            0.05,
        );
        rig.drive(4.0, holding(Button::Brake));
        assert_near(rig.velocity(), Vec3::ZERO, 0.01);
        assert_about(rig.position().y, 300.0, 0.05);

        for _ in 0..rig.ticks(3.0) {
            let mut controls = Controls::default();
            controls.brake = true;
            controls.target_velocity =
                Some(rig.world().velocity + rig.world().pose.rotation * Vec3::Z * 9.0);
            rig.control(controls);
            rig.step(&[]);
        }
        assert_near(rig.velocity(), [0.0, 0.0, 9.0], 0.02);
    }
}

#[test]
fn outside_any_pull_a_ship_matches_speed_with_the_planet_that_it_points_at() {
    for (z, speed) in [(-50, 5.0), (50, 0.0), (-200, 0.0)] {
        let keys = format!(
            "position = [0, 0, {z}]\nmotion = {{ velocity = [5, 0, 0], spin = [0, 20, 0] }}"
        );
        let planet = solid("type = 'sphere', radius = 10", &keys);
        for mut rig in still_rigs(&(ship("") + &planet)) {
            rig.drive(3.0, holding(Button::Brake));
            assert_near(rig.velocity(), [speed, 0.0, 0.0], 0.01);
        }
    }
}

#[test]
fn a_ship_with_no_pilot_falls_unless_it_hovers_by_itself() {
    for (keys, height) in [("", 80.0), ("ship.auto_hover = true", 100.0)] {
        for mut rig in rigs(&format!(
            "{FLOOR}{}",
            ship(&format!("position = [0, 100, 0]\n{keys}"))
        )) {
            rig.wait(2.0);
            assert_near(rig.position(), [0.0, height, 0.0], 0.01);
        }
    }
}

#[test]
fn a_ship_lands_on_a_spinning_planet_rests_there_and_takes_off() {
    let planet = "[[source]]\nname = 'planet'\nparent = 'world'\nstrength = 10\n\
        shape = { type = 'sphere', radius = 60 }\nmotion.spin = [0, 0, 4]\n";
    for mut rig in rigs(&format!(
        "{planet}{}",
        ship("position = [0, 85, 0]\nrotation = [25, 0, 40]")
    )) {
        let on_planet = |rig: &Rig| {
            let pose = rig.level.scene.sources[0]
                .placement
                .at_time(rig.time())
                .pose;
            pose.to_local(rig.state().pose.position)
        };
        let descend = holding(Button::Brake).hold(Button::Crouch);
        rig.drive_watching(9.0, descend, |rig| assert!(rig.state().impact < 6.5));
        rig.wait(3.0);
        let parked = on_planet(&rig);
        assert_about(parked.length(), 62.0, 0.05);
        rig.wait(20.0);
        assert!(rig.state().is_parked());
        assert_near(on_planet(&rig), parked, 0.01);

        rig.drive(1.0, holding(Button::Jump));
        assert_about(on_planet(&rig).length(), 62.0 + 0.5 * 15.0, 0.3);
    }
}

#[test]
fn a_ship_holds_on_a_slope_or_slides_by_its_friction() {
    for (friction, acceleration) in [(1.0, 0.0), (0.1, 3.32)] {
        let slope = format!(
            "[[solid]]\nparent = 'world'\nshape = 'plane'\nrotation = [25, 0, 0]\nsurface.friction = {friction}\n"
        );
        let position = (Quat::from_rotation_x(25_f32.to_radians()) * Vec3::Y * 2.0).to_array();
        let ship = ship(&format!("position = {position:?}\nrotation = [25, 0, 0]"));
        for mut rig in rigs(&format!(
            "{FLOOR}solid = false\nposition = [0, -50, 0]\n{slope}{ship}"
        )) {
            rig.wait(3.0);
            assert_about(rig.velocity().length(), acceleration * 3.0, 0.1);
            assert_about(
                rig.position().distance(position.into()),
                acceleration * 4.5,
                0.2,
            );
        }
    }
}

#[test]
fn a_ship_settles_on_a_pad_that_is_shorter_than_itself_and_tips_off_an_edge() {
    let pad = solid("type = 'box', size = [8, 1, 4]", "position = [0, 49.5, 0]");
    for mut rig in rigs(&format!("{FLOOR}{pad}{}", ship("position = [0, 54, 0.5]"))) {
        rig.wait(3.0);
        assert!(rig.state().is_parked());
        assert_near(rig.position(), [0.0, 52.0, 0.5], 0.05);
        assert!(degrees(rig.up(), Vec3::Y) < 0.2);
    }
    for mut rig in rigs(&format!("{FLOOR}{pad}{}", ship("position = [0, 52, 2.3]"))) {
        rig.wait(8.0);
        assert!(rig.position().y < 10.0);
    }
}

#[test]
fn a_parked_ship_falls_when_its_ground_is_removed() {
    let pad = solid(
        "type = 'box', size = [20, 1, 20]",
        "position = [0, 49.5, 0]",
    );
    for mut rig in rigs(&format!("{FLOOR}{pad}{}", ship("position = [0, 52, 0]"))) {
        rig.wait(1.0);
        assert!(rig.state().is_parked());
        rig.level.remove_solid(rig.state().ground.unwrap()).unwrap();
        rig.wait(2.0);
        assert_about(rig.position().y, 32.0, 0.1);
    }
}

#[test]
fn a_ship_does_not_tunnel_through_a_thin_wall_at_any_speed() {
    for speed in [30.0_f32, 300.0, 5000.0] {
        let wall = |keys: &str| {
            solid(
                "type = 'box', size = [2000, 2000, 0.01]",
                &format!("position = [0, 0, -23]\n{keys}"),
            )
        };
        let flying = wall("")
            + &ship(&format!(
                "rotation = [20, 30, 0]\nmotion.velocity = [0, 0, -{speed}]"
            ));
        let struck =
            wall(&format!("motion.velocity = [0, 0, {speed}]")) + &ship("rotation = [20, 30, 0]");
        for mut rig in still_rigs(&flying).into_iter().chain(still_rigs(&struck)) {
            let mut impact = 0.0_f32;
            rig.drive_watching(1.0, Input::default(), |rig| {
                let wall = rig.level.scene.solids[0].placement.at_time(rig.time()).pose;
                assert!(wall.to_local(rig.state().pose.position).z > 1.9, "{speed}");
                impact = impact.max(rig.state().impact);
            });
            assert_about(impact, speed, speed * 0.02);
        }
    }
}

#[test]
fn a_ship_creeps_the_right_distance_far_away_and_stops_at_the_edge_of_the_range() {
    let far = ship("position = [100000, 0, 0]\nmotion.velocity = [0.1, 0, 0]");
    let mut rig = Rig::new(&far, 240, Quat::IDENTITY, "");
    rig.wait(10.0);
    assert_about(rig.position().x, 100_001.0, 0.01);

    rig.fleet.states_mut()[0].velocity.x = 60_000.0;
    rig.wait(2.0);
    assert_eq!(rig.position().x, MAX_RANGE);
    assert_eq!(rig.velocity().x, 0.0);
}
