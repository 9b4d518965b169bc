//! Fall damage, the dodge roll and landing prediction.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Input, Landing, Stance, Surroundings, Walker};
use anydown::{Layer, Scene, Shape};

use crate::engine::Engine;
use crate::stage::{
    DOWN, EVERY, Stage, WALKER, at_each_rate, block, flat, forward, idle, planet, stages,
};
use crate::support::{assert_about, assert_near};

/// A fall from this point takes 2.5 s, and lands at 25 m/s on tick 150.
const HIGH: [f32; 3] = [0.0, 31.25, 0.0];

/// Runs 165 ticks, pressing dodge on each of `dodge_ticks`, and returns all the events.
fn fall(stage: &mut Stage, dodge_ticks: &[u32]) -> Vec<Event> {
    let mut events = Vec::new();
    for tick in 0..165 {
        let mut input = idle();
        if dodge_ticks.contains(&tick) {
            input = input.press(Button::Dodge);
        }
        stage.step(input);
        events.extend_from_slice(&stage.events);
    }
    events
}

fn predict_landing(stage: &Stage, max_seconds: f32) -> Option<Landing> {
    let Engine { physics, actor } = &stage.engine;
    physics.predict_landing(&stage.level, *actor, 1.0 / 60.0, max_seconds)
}

#[test]
fn a_landing_under_the_safe_speed_costs_nothing() {
    // 17.9 m/s.
    for mut stage in stages(EVERY, &flat(), [0.0, 15.9, 0.0], Vec3::X) {
        assert!(matches!(fall(&mut stage, &[])[..], [Event::Landed { .. }]));
        assert_eq!(stage.state().health, 100.0);
        assert_eq!(stage.state().stance, Stance::Grounded);
    }
}

#[test]
fn a_faster_one_hurts_and_knocks_down_for_the_set_time() {
    for mut stage in stages(EVERY, &flat(), HIGH, Vec3::X) {
        let flight = stage.run(6.0, idle());
        assert_about(stage.state().health, 100.0 - 2.0 * (25.0 - 18.0), 0.4);
        let ragdoll_ticks = flight
            .iter()
            .filter(|state| state.stance == Stance::Ragdoll)
            .count();
        assert_eq!(ragdoll_ticks, 120);
        assert_eq!(stage.state().stance, Stance::Grounded);
    }
}

#[test]
fn a_wall_hurts_as_the_ground_does() {
    let scene = flat().solid(block([20.0, 0.0, -9.0], [21.0, 9.0, 9.0]));
    for mut stage in stages(EVERY, &scene, [0.0, 1.0, 0.0], Vec3::X) {
        stage.set_velocity([50.0, 0.0, 0.0]);
        // 50 m/s is 32 over the safe speed, and each costs 2.
        assert_about(stage.after(2.0, idle()).health, 36.0, 0.1);
    }
}

#[test]
fn a_dodge_inside_the_window_rolls_unhurt() {
    for early in [2, 9, 16] {
        for mut stage in stages(EVERY, &flat(), HIGH, Vec3::X) {
            let events = fall(&mut stage, &[150 - early]);
            assert!(
                events
                    .iter()
                    .any(|event| matches!(event, Event::Rolled { .. }))
            );
            assert_eq!(stage.state().health, 100.0);
            assert_eq!(stage.state().stance, Stance::Grounded);
            assert!(
                !stage.character.hit(10.0, 1.0),
                "a quarter of a second later it is invulnerable"
            );
            stage.run(0.3, idle());
            assert!(stage.character.hit(10.0, 1.0), "but not for long");
        }
    }
}

#[test]
fn a_dodge_too_early_or_mashed_fails() {
    let mashing: Vec<u32> = (60..150).step_by(6).collect();
    for presses in [&[130][..], &[155], &[120, 145], &mashing] {
        for mut stage in stages(EVERY, &flat(), HIGH, Vec3::X) {
            let events = fall(&mut stage, presses);
            assert!(
                events
                    .iter()
                    .any(|event| matches!(event, Event::HardLanding { .. })),
                "{presses:?}"
            );
            assert_eq!(events.contains(&Event::DodgeLocked), presses.len() > 1);
        }
    }
}

#[test]
fn the_lockout_wears_off_and_a_second_press_does_not_spoil_a_good_one() {
    for presses in [[90, 140], [140, 145]] {
        for mut stage in stages(WALKER, &flat(), HIGH, Vec3::X) {
            fall(&mut stage, &presses);
            assert_eq!(stage.state().health, 100.0);
        }
    }
}

#[test]
fn the_prediction_on_flat_ground_is_the_parabola() {
    for mut stage in stages(EVERY, &flat(), HIGH, Vec3::X) {
        stage.set_velocity([4.0, 0.0, 0.0]);
        stage.run(0.5, idle());
        let landing = predict_landing(&stage, 5.0).unwrap();
        assert_near(
            stage.frame.to_local(landing.position),
            [10.0, 0.0, 0.0],
            0.07,
        );
        assert_about(landing.seconds, 2.0, 0.02);
        assert_about(landing.speed, 25.0, 0.2);
        assert_eq!(predict_landing(&stage, 1.9), None);
    }
}

#[test]
fn the_prediction_round_a_planet_is_where_it_then_lands() {
    let scene =
        Scene::default().planet(planet(Shape::sphere(10.0)).above([Layer::inverse_square()]));
    for mut stage in stages(EVERY, &scene, [0.0, 18.0, 0.0], Vec3::X) {
        stage.set_velocity([5.0, 0.0, 2.0]);
        stage.step(forward());
        let landing = predict_landing(&stage, 20.0).unwrap();
        let ticks = (1..)
            .find(|_| stage.step(forward()).stance == Stance::Grounded)
            .unwrap();
        assert_about(ticks as f32 / 60.0, landing.seconds, 0.04);
        assert_near(stage.character.position, landing.position, 0.4);
    }
}

#[test]
fn without_rapier_a_fallen_character_lies_as_its_capsule_and_gets_up() {
    let floor = anydown::collision::World::new(&flat().solids).unwrap();
    let mut character = Character::new(HIGH, Vec3::X);
    let mut stances = Vec::new();
    for tick in 0..300 {
        let input = if tick > 150 {
            forward()
        } else {
            Input::default()
        };
        let around = Surroundings::new(&DOWN, &floor, f64::from(tick) / 60.0, 1.0 / 60.0);
        Walker::default().step(&mut character, &input, &around);
        assert!(
            character.stance != Stance::Ragdoll || character.position.x.abs() < 1e-3,
            "it cannot walk"
        );
        stances.push(character.stance);
    }
    stances.dedup();
    assert_eq!(
        stances,
        [
            Stance::Airborne,
            Stance::Ragdoll,
            Stance::Airborne,
            Stance::Grounded
        ]
    );
}

#[test]
fn a_ragdoll_does_not_rebound_from_a_hard_landing() {
    for mut stage in at_each_rate(EVERY, &flat(), [0.0, 30.0, 0.0], Vec3::X) {
        // The fall takes 2.45 s.
        stage.run(2.5, idle());
        for state in stage.run(1.5, idle()) {
            assert!(state.position.y < 1.2, "rose to {}", state.position);
        }
    }
}
