//! Moving solids that push and squeeze a character.

use anydown::glam::Vec3;
use anydown::motion::{Event, Stance};
use anydown::space::Motion;
use anydown::{Scene, Solid};

use crate::stage::{EVERY, ON_FOOT, Stage, at_each_rate, block, flat, forward, idle};
use crate::support::{assert_about, assert_near};

fn moving(solid: Solid, motion: Motion) -> Solid {
    let placement = solid.placement.clone().moving(motion);
    solid.placed(placement)
}

/// Runs for `seconds` with no input, checks each state, and returns whether it was ever squeezed.
fn is_squeezed_during(stage: &mut Stage, seconds: f64, check: impl Fn(Vec3, Vec3)) -> bool {
    let mut is_squeezed = false;
    for _ in 0..(seconds * stage.rate).round() as u32 {
        let state = stage.step(idle());
        check(state.position, state.velocity);
        is_squeezed |= stage.events.contains(&Event::Squeezed);
    }
    is_squeezed
}

#[test]
fn a_thin_wall_pushes_at_any_speed() {
    for speed in [5.0, 80.0, 400.0] {
        let wall = block([-2.05, 0.02, -5.0], [-2.0, 4.0, 5.0]);
        let scene = flat().solid(moving(wall, Motion::default().velocity(Vec3::X * speed)));
        for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::Z) {
            let state = stage.after(0.5, idle());
            assert_about(state.position.x, speed * 0.5 - 1.7, 0.02);
            assert_about(state.velocity.x, speed, speed * 0.02);
        }
    }
}

#[test]
fn a_piston_squeezes_against_a_wall_and_lets_go() {
    let piston = block([-6.0, 0.02, -5.0], [-1.0, 4.0, 5.0]);
    let stroke = Motion::default().shuttle([2.9, 0.0, 0.0], 2.0, 0.0);
    let scene = flat()
        .solid(block([2.0, 0.0, -5.0], [2.05, 4.0, 5.0]))
        .solid(moving(piston, stroke));
    for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::Z) {
        assert!(is_squeezed_during(&mut stage, 1.9, |position, velocity| {
            assert!(
                position.x < 1.72 && position.y.abs() < 0.05,
                "at {position}"
            );
            assert!(velocity.length() < 6.0, "thrown at {velocity}");
        }));
        assert!(!stage.events.contains(&Event::Squeezed));
        assert_near(stage.state().position, [1.7, 0.0, 0.0], 0.05);
    }
}

fn lift_under_a_ceiling(motion: Motion) -> Scene {
    flat()
        .solid(block([-9.0, 4.0, -9.0], [9.0, 4.05, 9.0]))
        .solid(moving(block([-1.0, 0.0, -1.0], [1.0, 0.2, 1.0]), motion))
}

#[test]
fn a_lift_that_squeezes_against_the_ceiling_carries_down_again() {
    let scene = lift_under_a_ceiling(Motion::default().shuttle([0.0, 3.0, 0.0], 4.0, 0.0));
    for mut stage in at_each_rate(EVERY, &scene, [0.0, 0.2, 0.0], Vec3::X) {
        assert!(is_squeezed_during(&mut stage, 4.0, |position, _| {
            assert!(position.y < 2.22, "at {position}");
        }));
        assert_near(stage.state().position, [0.0, 0.2, 0.0], 0.05);
        assert_eq!(stage.state().stance, Stance::Grounded);
    }
}

#[test]
fn crawls_out_from_between_a_lift_and_the_ceiling() {
    let scene = lift_under_a_ceiling(Motion::default().shuttle([0.0, 2.2, 0.0], 16.0, 0.0));
    for mut stage in at_each_rate(ON_FOOT, &scene, [0.0, 0.2, 0.0], Vec3::X) {
        stage.run(7.8, idle());
        assert!(stage.events.contains(&Event::Squeezed));
        let state = stage.after(1.3, forward());
        assert!(state.position.x > 1.3, "at {}", state.position);
        assert_about(state.position.y, 0.0, 0.1);
    }
}
