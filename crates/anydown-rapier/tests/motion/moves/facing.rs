//! The `face` setting.

use anydown::glam::Vec3;
use anydown::motion::{Face, Settings};
use anydown::{Scene, Shape};

use super::cases;
use crate::stage::{ON_FOOT, flat, forward, idle, planet, tuned};
use crate::support::{assert_about, assert_near};

fn facing_movement() -> Settings {
    tuned(|settings| settings.face = Face::Movement)
}

#[test]
fn a_body_that_faces_its_movement_turns_to_where_it_runs_and_runs_straight() {
    for (settings, facing) in [(Settings::default(), Vec3::X), (facing_movement(), Vec3::Z)] {
        for mut stage in cases(ON_FOOT, &flat(), settings, Vec3::ZERO, Vec3::X) {
            let running = stage.after(2.0, idle().moving([1.0, 0.0]));
            assert_near(running.velocity, [0.0, 0.0, 5.0], 0.05);
            assert_about(running.position.x, 0.0, 0.02);
            assert_near(running.facing, facing, 0.01);
            assert_near(stage.after(1.0, idle()).facing, facing, 0.01);
            assert_near(stage.after(1.0, forward()).facing, Vec3::X, 0.01);
        }
    }
}

#[test]
fn turning_the_heading_does_not_turn_a_body_that_stands_still() {
    for mut stage in cases(ON_FOOT, &flat(), facing_movement(), Vec3::ZERO, Vec3::X) {
        assert_near(stage.after(1.0, idle().turning(90.0)).facing, Vec3::X, 0.01);
        assert_near(stage.after(1.0, forward()).velocity, [0.0, 0.0, -5.0], 0.05);
    }
}

#[test]
fn running_sideways_round_a_planet_follows_a_great_circle() {
    let scene = Scene::default().planet(planet(Shape::sphere(10.0)));
    let feet = [0.0, 10.0, 0.0];
    for mut stage in cases(ON_FOOT, &scene, facing_movement(), feet, Vec3::X) {
        let end = stage.after(8.0, idle().moving([1.0, 0.0]));
        assert_about(end.position.x, 0.0, 0.1);
        assert_near(end.facing, end.velocity.normalize(), 0.05);
    }
}
