//! Characters that rise into others, or come down on them.

use anydown::Scene;
use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Settings, Stance};

use super::group::{Case, EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{block, flat, forward, idle};
use crate::support::assert_about;

const HEIGHT: f32 = 1.8;
const CROUCHED_HEIGHT: f32 = 1.1;
const CLIMB_SPEED: f32 = 2.0;

fn roofed(scene: Scene, height: f32) -> Scene {
    scene.solid(block([-3.0, height, -3.0], [3.0, height + 0.2, 3.0]))
}

fn cliff() -> Scene {
    let mut wall = block([1.0, 0.0, -4.0], [9.0, 30.0, 4.0]);
    wall.material.climbable = true;
    flat().solid(wall)
}

/// Returns a climber of 75 kg, and above it one of `mass` that hangs still.
fn climbers(case: Case, scene: &Scene, mass: f32) -> Group {
    let mut group = Group::new(case, scene);
    group.walker([0.695, 1.0, 0.0], Vec3::X, 75.0, forward());
    group.walker([0.695, 3.3, 0.0], Vec3::X, mass, forward());
    group.run(0.2);
    group.actors[1].input = idle();
    assert_both_climb(&group);
    group
}

#[track_caller]
fn assert_both_climb(group: &Group) {
    for actor in &group.actors {
        assert_eq!(actor.character.stance, Stance::Climbing);
    }
    assert_not_squeezed(group);
}

#[track_caller]
fn assert_not_squeezed(group: &Group) {
    for actor in &group.actors {
        assert!(
            !actor
                .events()
                .iter()
                .any(|event| matches!(event, Event::Squeezed))
        );
    }
    let gap = group.position(1).distance(group.position(0));
    assert!(gap > HEIGHT - 0.03, "{gap}");
}

#[test]
fn a_carrier_stays_crouched_until_its_riders_have_room() {
    for case in cases(EVERY_RUNNER) {
        for rider_count in [1, 2] {
            let stack_height = CROUCHED_HEIGHT + HEIGHT * rider_count as f32;
            let mut group = Group::new(case, &roofed(flat(), stack_height + 0.4));
            group.walker([0.0; 3], Vec3::X, 75.0, idle().hold(Button::Crouch));
            group.run(0.1);
            for floor in 0..rider_count {
                let feet = CROUCHED_HEIGHT + 0.05 + (HEIGHT + 0.05) * floor as f32;
                group.walker([0.0, feet, 0.0], Vec3::X, 75.0, idle());
            }
            group.run(0.7);
            group.actors[0].input = idle();
            group.run(0.3);
            let height = |group: &Group| group.actors[0].character.height(&Settings::default());
            assert_about(height(&group), CROUCHED_HEIGHT, 1e-3);
            assert_about(group.position(1).y, CROUCHED_HEIGHT, 0.03);

            group.actors[0].input = forward();
            group.run(2.0);
            assert_about(height(&group), HEIGHT, 1e-3);
            assert_about(group.position(1).y, HEIGHT, 0.03);
        }
    }
}

#[test]
fn a_climber_lifts_another_by_mass() {
    for case in cases(EVERY_RUNNER) {
        let mut group = climbers(case, &cliff(), 1000.0);
        group.run(0.5);
        let start = group.position(1).y;
        group.watch(1.0, assert_both_climb);
        let speed = CLIMB_SPEED * 75.0 / 1075.0;
        assert_about(group.position(1).y - start, speed, 0.02);
        assert_about(group.velocity(0).y, speed, 0.02);
    }
}

#[test]
fn a_ceiling_stops_a_climber_that_lifts_another() {
    for case in cases(EVERY_RUNNER) {
        let mut group = climbers(case, &roofed(cliff(), 6.0), 75.0);
        group.watch(1.5, assert_both_climb);
        assert_about(group.position(1).y, 6.0 - HEIGHT, 0.02);
        assert_about(group.velocity(0).y, 0.0, 0.1);
    }
}

#[test]
fn a_climber_that_comes_down_on_another_keeps_its_hold() {
    for case in cases(EVERY_RUNNER) {
        let mut group = climbers(case, &cliff(), 75.0);
        group.actors[1].input = idle().moving([0.0, -1.0]);
        group.watch(0.5, assert_both_climb);
        let start = group.position(1).y;
        group.watch(0.5, assert_both_climb);
        assert_about(group.position(1).y, start, 0.02);
    }
}

#[test]
fn a_rider_that_is_lifted_to_a_ceiling_stops_its_carrier() {
    for case in cases(EVERY_RUNNER) {
        for input in [forward(), idle().press(Button::Jump)] {
            let mut group = Group::new(case, &roofed(cliff(), 4.0));
            group.walker([0.695, 0.0, 0.0], Vec3::X, 75.0, idle());
            group.walker([0.695, HEIGHT + 0.05, 0.0], Vec3::X, 75.0, idle());
            group.run(0.5);
            group.actors[0].input = input;
            let mut highest = 0.0_f32;
            group.watch(0.6, |group| {
                assert_not_squeezed(group);
                highest = highest.max(group.position(1).y);
            });
            assert_about(highest, 4.0 - HEIGHT, 0.02);
            group.assert_unhurt();
        }
    }
}

#[test]
fn a_fall_onto_a_character_hurts_by_the_speed_lost_into_it() {
    let settings = Settings::default();
    for case in cases(&[Runner::Plain, Runner::Hover]) {
        for aside in [0.0_f32, 0.2] {
            let mut group = Group::new(case, &flat());
            group.walker([0.0; 3], Vec3::X, 75.0, idle());
            group.walker([aside, HEIGHT + 3.0, 0.0], Vec3::X, 75.0, idle());
            group.set_velocity(1, Vec3::Y * -33.0);
            group.run(0.2);
            let cosine = (1.0 - (aside / 0.6) * (aside / 0.6)).sqrt();
            let speed = (33.0_f32 * 33.0 + 2.0 * 10.0 * 3.0).sqrt() * cosine;
            let damage = (speed - settings.safe_landing_speed) * settings.landing_damage;
            assert_about(100.0 - group.actors[1].character.health, damage, 2.5);
            assert_eq!(group.actors[0].character.health, 100.0);
        }
    }
}
