//! Crouching.

use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Settings};

use super::{Log, box_and_mesh, cases, until};
use crate::stage::{ON_FOOT, WALKER, block, flat, forward, idle};
use crate::support::{assert_about, assert_near};

#[test]
fn a_character_stays_crouched_under_a_roof_until_there_is_room() {
    for roof in box_and_mesh([2.0, 1.3, -5.0], [6.0, 1.4, 5.0]) {
        let scene = flat().solid(roof);
        for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
            stage.run(1.0, forward());
            assert_about(stage.capsule_ends()[1].x, 1.7, 0.05);

            let crouch = forward().hold(Button::Crouch);
            until(&mut stage, 2.0, crouch, |state| state.position.x > 4.0);
            let mut log = Log::default();
            let waiting = log.run(&mut stage, 1.0, idle());
            assert_about(waiting.height(&stage.settings), 1.1, 1e-5);
            assert_about(waiting.position.x, 4.1, 0.15);
            assert!(log.peak() < 0.03 && !log.events.contains(&Event::Squeezed));

            let settings = stage.settings;
            let stood = until(&mut stage, 2.0, forward(), |state| {
                state.height(&settings) == 1.8
            });
            assert_about(stood.position.x, 6.38, 0.13);
        }
    }
}

#[test]
fn crouching_slows_the_walk_by_its_factor() {
    for mut stage in cases(ON_FOOT, &flat(), Settings::default(), Vec3::ZERO, Vec3::X) {
        let state = stage.after(1.0, forward().hold(Button::Crouch));
        assert_about(state.velocity.x, 2.5, 0.05);
    }
}

#[test]
fn a_knockdown_or_a_jump_under_a_roof_does_not_eject_the_character() {
    let scene = flat().solid(block([2.0, 1.3, -5.0], [9.0, 1.4, 5.0]));
    for mut stage in cases(WALKER, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.run(2.0, forward().hold(Button::Crouch));
        let mut log = Log::default();
        log.run(&mut stage, 1.0, idle().press(Button::Jump));
        assert_about(log.peak(), 0.2, 0.02);
        stage.character.hit(0.0, 0.5);
        let state = stage.after(3.0, idle());
        assert_near(state.position.with_x(0.0), Vec3::ZERO, 1.0);
        assert_about(state.position.x, 5.0, 2.0);
        assert_about(state.height(&stage.settings), 1.1, 1e-5);
    }
}

#[test]
fn a_character_that_spawns_under_a_low_roof_starts_crouched() {
    // The first roof cuts through the head, and the second through the chest.
    for [bottom, top] in [[1.6, 2.6], [1.2, 1.3]] {
        for roof in box_and_mesh([-3.0, bottom, -20.0], [3.0, top, 20.0]) {
            let scene = flat().solid(roof);
            for input in [idle(), idle().hold(Button::Crouch)] {
                for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
                    let mut log = Log::default();
                    let state = log.run(&mut stage, 0.3, input);
                    assert_near(state.position, Vec3::ZERO, 0.01);
                    assert_about(state.height(&stage.settings), 1.1, 1e-5);
                    assert!(!log.events.contains(&Event::Squeezed));

                    let outside = stage.after(1.8, forward());
                    assert_about(outside.height(&stage.settings), 1.8, 1e-5);
                }
            }
        }
    }
}

#[test]
fn a_spawn_that_grazes_a_roof_steps_aside_unless_crouch_is_held() {
    let scene = flat().solid(block([0.2, 1.3, -5.0], [6.0, 2.5, 5.0]));
    for (input, x, height) in [(idle(), -0.1, 1.8), (idle().hold(Button::Crouch), 0.0, 1.1)] {
        for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
            let state = stage.after(0.3, input);
            assert_near(state.position, Vec3::X * x, 0.01);
            assert_about(state.height(&stage.settings), height, 1e-5);
        }
    }
}
