//! The parameters for an animation graph.

use anydown::animation::{Animator, MovementState, Parameters};
use anydown::glam::Vec3;
use anydown::motion::{Button, Input};
use anydown::{Scene, Shape, Source};

use crate::support::{assert_about, scene};
use crate::walk::{Walk, flat, walks};

fn measure(walk: &mut Walk, seconds: f64, input: Input) -> Vec<Parameters> {
    let mut animator = Animator::default();
    let mut all = Vec::new();
    walk.run(seconds, input, |walk| {
        all.push(*animator.update(&walk.character, &walk.settings, &walk.surroundings()));
    });
    all
}

fn last(walk: &mut Walk, seconds: f64, input: Input) -> Parameters {
    measure(walk, seconds, input).pop().unwrap()
}

fn planet() -> Scene {
    Scene::default().planet(Source::new("home", Shape::sphere(10.0)).strength(10.0))
}

#[test]
fn a_great_circle_round_a_planet_is_no_turn_and_no_lean() {
    for mut walk in walks(&planet(), Vec3::Y * 10.0) {
        let found = last(&mut walk, 3.0, Input::default().moving([0.6, 0.8]));
        assert_eq!(found.state, MovementState::Moving);
        assert_about(found.forward_speed, 4.0, 0.12);
        assert_about(found.right_speed, 3.0, 0.09);
        assert_about(found.turn_rate, 0.0, 0.1);
        assert_about(found.forward_lean.hypot(found.right_lean), 0.0, 0.2);
    }
}

#[test]
fn a_runner_leans_into_a_turn_as_a_cyclist_does() {
    for mut walk in walks(&flat(), Vec3::ZERO) {
        let mut animator = Animator::default();
        for tick in 0..(2.0 / walk.dt) as u32 {
            // One radian a second to the left.
            let (sin, cos) = (tick as f32 * walk.dt as f32).sin_cos();
            let heading = walk.frame.rotation * Vec3::new(cos, 0.0, -sin);
            let input = Input::default().moving([0.0, 1.0]).heading(heading);
            walk.run(walk.dt, input, |walk| {
                animator.update(&walk.character, &walk.settings, &walk.surroundings());
            });
        }
        let found = animator.parameters();
        assert_about(found.turn_rate, 1_f32.to_degrees(), 0.5);
        assert_about(found.right_lean, -(5.0_f32 / 10.0).atan().to_degrees(), 0.5);
    }
}

#[test]
fn riding_a_turning_platform_is_standing_still() {
    let turntable = scene(
        "ambient = [0, -10, 0]\n\
         [[solid]]\nshape = { type = \"box\", size = [20, 1, 20] }\nmotion = { spin = [0, 40, 0] }",
    );
    for mut walk in walks(&turntable, Vec3::new(4.0, 0.5, 0.0)) {
        let found = last(&mut walk, 1.5, Input::default());
        assert!(walk.character.velocity.length() > 2.7, "it is carried");
        assert_eq!(found.state, MovementState::Idle);
        assert_about(found.speed, 0.0, 0.05);
        assert_about(found.turn_rate, 0.0, 0.1);
    }
}

#[test]
fn a_jump_rises_falls_and_lands_when_it_was_foretold() {
    for (scene, feet) in [(flat(), Vec3::ZERO), (planet(), Vec3::Y * 10.0)] {
        for mut walk in walks(&scene, feet) {
            walk.run(0.2, Input::default(), |_| ());
            let jump = measure(&mut walk, 1.2, Input::default().press(Button::Jump));
            let changes = jump.iter().filter_map(|found| found.transition);
            let states: Vec<_> = changes.map(|change| change.to).collect();
            use MovementState::{Falling, Idle, Rising};
            assert_eq!(states, [Rising, Falling, Idle]);
            // At 5 m/s in a gravity of 10, the flight takes one second.
            for (tick, found) in jump.iter().enumerate().take((0.9 / walk.dt) as usize) {
                let touchdown = found.touchdown.unwrap();
                let elapsed = (tick + 1) as f32 * walk.dt as f32;
                assert_about(touchdown.seconds, 1.0 - elapsed, 0.01);
                assert_about(touchdown.speed, 5.0, 0.1);
            }
            assert_eq!(jump.last().unwrap().touchdown, None);
        }
    }
}

#[test]
fn a_fall_into_water_becomes_swimming_and_crouching_is_reported() {
    let pool = scene(
        "ambient = [0, -10, 0]\n\
         [[water]]\nshape = { type = \"box\", size = [60, 40, 60] }\nposition = [0, -20, 0]",
    );
    for mut walk in walks(&pool, Vec3::Y * 2.0) {
        let fall = measure(&mut walk, 3.0, Input::default());
        let change = fall
            .iter()
            .rev()
            .find_map(|found| found.transition)
            .unwrap();
        assert_eq!(change.to, MovementState::Swimming);
        assert_eq!(fall.last().unwrap().touchdown, None);
    }
    for mut walk in walks(&flat(), Vec3::ZERO) {
        let sneak = Input::default().moving([0.0, 1.0]).press(Button::Crouch);
        let found = last(&mut walk, 0.5, sneak);
        assert!(found.is_crouching && found.state == MovementState::Moving);
    }
}
