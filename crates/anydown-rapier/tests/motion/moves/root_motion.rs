//! Root motion.

use std::f32::consts::PI;

use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Input, Settings, Stance};
use anydown::{Scene, Shape};

use super::cases;
use crate::stage::{ON_FOOT, Stage, assert_grounded, block, flat, idle, planet};
use crate::support::{assert_about, assert_near};

/// Returns the input whose root motion has this velocity in the character's frame.
fn animated(stage: &Stage, velocity: [f32; 3]) -> Input {
    idle().root_motion(Vec3::from(velocity) / stage.rate as f32)
}

#[test]
fn root_motion_is_followed_round_a_planet() {
    let scene = Scene::default().planet(planet(Shape::sphere(10.0)));
    let feet = [0.0, 10.0, 0.0];
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), feet, Vec3::X) {
        stage.run(0.5, idle());
        // The centre of the lower sphere covers half a lap in five seconds.
        let input = animated(&stage, [0.0, 0.0, -10.3 * PI / 5.0]);
        assert_grounded(&stage.run(5.0, input));
        assert_near(stage.state().position, [0.0, -10.0, 0.0], 0.2);
    }
}

#[test]
fn root_motion_starts_at_once_climbs_a_step_and_slides_along_a_wall() {
    let scene = flat()
        .solid(block([2.0, 0.0, -9.0], [9.0, 0.2, 9.0]))
        .solid(block([4.0, 0.0, -9.0], [9.0, 3.0, 9.0]));
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.run(0.5, idle());
        let input = animated(&stage, [1.0, 0.0, -2.0]);
        // A force brings a hover body up to speed over one step, which loses half of that step.
        let lag = match stage.controller {
            ControllerKind::Hover => (0.5 * 5_f64.sqrt() / stage.rate) as f32,
            _ => 0.0,
        };
        assert_near(
            stage.after(0.5, input).position,
            [1.0, 0.0, 0.5],
            0.02 + lag,
        );
        assert_near(stage.after(2.5, input).position, [3.7, 0.2, 3.0], 0.1);
    }
}

#[test]
fn root_motion_rises_against_gravity_until_a_roof_and_level_motion_falls() {
    let scene = flat().solid(block([-9.0, 4.0, -9.0], [9.0, 5.0, 9.0]));
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.run(0.5, idle());
        let rise = animated(&stage, [0.0, 1.5, 0.0]);
        assert_about(stage.after(1.0, rise).position.y, 1.5, 0.02);
        assert_about(stage.after(1.0, rise).position.y, 2.2, 0.01);
        let end = stage.after(2.0, animated(&stage, [0.0, 0.0, -1.0]));
        assert_eq!(end.stance, Stance::Grounded);
        assert_near(end.position, [2.0, 0.0, 0.0], 0.05);
    }
}
