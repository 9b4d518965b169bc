//! Jumping, falling and air control.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, ControllerKind, Event, Stance};
use anydown::{Layer, Pose, Scene, Shape};

use crate::stage::{
    DOWN, EVERY, ON_FOOT, Stage, WALKER, block, flat, forward, idle, planet, stages, tuned,
};
use crate::support::{assert_about, assert_near};

fn apex(flight: &[Character]) -> f32 {
    flight
        .iter()
        .map(|state| state.position.y)
        .fold(f32::MIN, f32::max)
}

#[test]
fn a_jump_is_as_high_at_any_tick_rate() {
    let slanted = Pose::new(
        Vec3::ZERO,
        Quat::from_rotation_arc(Vec3::Y, Vec3::new(1.0, 2.0, 3.0).normalize()),
    );
    for rate in [30.0, 60.0, 240.0] {
        let scene = flat();
        let slanted_stage =
            Stage::new(ControllerKind::Walker, &scene, slanted, Vec3::ZERO, Vec3::X);
        for mut stage in stages(EVERY, &scene, Vec3::ZERO, Vec3::X).chain([slanted_stage]) {
            stage.rate = rate;
            let flight = stage.run(1.2, idle().press(Button::Jump));
            assert_about(apex(&flight), 1.25, 0.001);
            assert_eq!(stage.state().stance, Stance::Grounded);
        }
    }
}

#[test]
fn letting_go_cuts_a_jump_short() {
    for mut stage in stages(ON_FOOT, &flat(), Vec3::ZERO, Vec3::X) {
        stage.run(0.1, idle().press(Button::Jump));
        // 0.45 m up at 4 m/s, of which half is kept.
        let flight = stage.run(1.0, idle());
        assert_about(apex(&flight), 0.45 + 2.0 * 2.0 / 20.0, 0.005);
    }
}

#[test]
fn a_jump_works_just_after_an_edge_and_no_later() {
    let ledge = Scene::default()
        .ambient(DOWN)
        .solid(block([-5.0, -1.0, -5.0], [0.0, 0.0, 5.0]));
    for (late, jumps) in [(0.08, true), (0.2, false)] {
        for mut stage in stages(ON_FOOT, &ledge, [-2.0, 0.0, 0.0], Vec3::X) {
            while stage.step(forward()).stance == Stance::Grounded {}
            stage.run(late, forward());
            let state = stage.step(forward().press(Button::Jump));
            assert_eq!(stage.events.contains(&Event::Jumped), jumps);
            assert_eq!(state.velocity.y > 4.0, jumps);
        }
    }
}

#[test]
fn a_press_just_before_landing_jumps_and_an_earlier_one_does_not() {
    // From 1.25 m the fall takes half a second.
    for (early, jumps) in [(0.08, true), (0.25, false)] {
        for mut stage in stages(EVERY, &flat(), [0.0, 1.25, 0.0], Vec3::X) {
            stage.run(0.5 - early, idle());
            let state = stage.after(early + 0.4, idle().press(Button::Jump));
            assert_eq!(state.position.y > 1.0, jumps);
        }
    }
}

#[test]
fn there_is_no_second_jump_in_the_air() {
    for mut stage in stages(EVERY, &flat(), Vec3::ZERO, Vec3::X) {
        stage.run(0.05, idle().press(Button::Jump));
        let flight = stage.run(0.8, idle().press(Button::Jump));
        assert_about(apex(&flight), 1.25, 0.001);
    }
}

#[test]
fn a_landing_reports_its_speed() {
    for mut stage in stages(EVERY, &flat(), [0.0, 5.0, 0.0], Vec3::X) {
        while stage.step(idle()).stance == Stance::Airborne {}
        let [Event::Landed { speed, .. }] = stage.events[..] else {
            panic!("{:?}", stage.events)
        };
        assert_about(speed, 10.0, 0.17);
    }
}

#[test]
fn air_control_steers_up_to_a_run_and_never_brakes_by_itself() {
    for mut stage in stages(ON_FOOT, &flat(), [0.0, 100.0, 0.0], Vec3::X) {
        assert_about(stage.after(0.25, forward()).velocity.x, 12.0 * 0.25, 0.01);
        assert_about(stage.after(1.0, forward()).velocity.x, 5.0, 0.01);
        stage.set_velocity([20.0, 0.0, 0.0]);
        assert_about(stage.after(1.0, idle()).velocity.x, 20.0, 0.01);
        assert_about(stage.after(1.0, forward()).velocity.x, 20.0, 0.01);
    }
}

#[test]
fn a_fall_stops_gaining_at_the_limit() {
    for mut stage in stages(EVERY, &Scene::default().ambient(DOWN), Vec3::ZERO, Vec3::X) {
        assert_near(stage.after(8.0, idle()).velocity, [0.0, -60.0, 0.0], 0.01);
    }
}

#[test]
fn drag_gives_a_terminal_speed_of_gravity_over_drag() {
    let thick = Scene::default().source(planet(Shape::Plane).above([Layer::constant().drag(2.0)]));
    for (air_drag, speed) in [(0.0, 5.0), (3.0, 2.0)] {
        for mut stage in stages(WALKER, &thick, [0.0, 500.0, 0.0], Vec3::X) {
            stage.settings = tuned(|settings| settings.air_drag = air_drag);
            assert_about(stage.after(6.0, idle()).velocity.y, -speed, speed * 0.01);
        }
    }
}

#[test]
fn an_orbit_keeps_its_radius() {
    let scene =
        Scene::default().planet(planet(Shape::sphere(10.0)).above([Layer::inverse_square()]));
    for mut stage in stages(EVERY, &scene, [0.0, 19.7, 0.0], Vec3::X) {
        stage.set_velocity([(2.5_f32 * 20.0).sqrt(), 0.0, 0.0]);
        for _ in 0..6000 {
            stage.step(idle());
            assert_about(stage.capsule_ends()[0].length(), 20.0, 0.02);
        }
    }
}

#[test]
fn sprint_and_acceleration_follow_their_settings() {
    for mut stage in stages(ON_FOOT, &flat(), Vec3::ZERO, Vec3::X) {
        let state = stage.after(0.05, forward());
        assert_near(state.velocity, [45.0 * 0.05, 0.0, 0.0], 0.01);
        let state = stage.after(1.0, forward().hold(Button::Sprint));
        assert_near(state.velocity, [8.0, 0.0, 0.0], 0.01);
        let state = stage.after(1.0, idle().moving([3.0, 0.0]));
        assert_near(state.velocity, [0.0, 0.0, 5.0], 0.01);
        let state = stage.after(1.0, idle().turning(90.0));
        assert_near(state.facing, Vec3::NEG_Z, 1e-3);
        assert_near(state.velocity, Vec3::ZERO, 1e-3);
    }
}
