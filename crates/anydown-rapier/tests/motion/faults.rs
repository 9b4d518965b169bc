//! Situations that once went wrong, each in several rotations and at several tick rates.

#[path = "../course/generator/icosphere.rs"]
mod icosphere;

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, Event, Input, Stance};
use anydown::{Pose, Scene, Shape, Solid, Source};

use self::icosphere::icosphere;
use crate::stage::{
    DOWN, EVERY, ON_FOOT, SKATER, Stage, WALKER, assert_grounded, at_each_rate, block, flat,
    forward, idle, planet,
};
use crate::support::{assert_about, assert_near, degrees};

fn scene_of(solids: impl IntoIterator<Item = Solid>) -> Scene {
    let empty = Scene::default().ambient(DOWN);
    solids.into_iter().fold(empty, Scene::solid)
}

fn two_planets(radius: f32, second_center: [f32; 3]) -> Scene {
    let second = Source::new("second", Shape::sphere(radius)).strength(10.0);
    Scene::default()
        .planet(planet(Shape::sphere(radius)))
        .planet(second.at(second_center))
}

#[test]
fn climbs_steep_stairs_at_any_speed() {
    const RISE: f32 = 0.22;
    let scene = (0..6).fold(flat(), |scene, step| {
        let corner = step as f32 * RISE;
        scene.solid(block([corner, corner, -3.0], [21.32, corner + RISE, 3.0]))
    });
    for throttle in [0.1, 0.4, 1.0] {
        for mut stage in at_each_rate(ON_FOOT, &scene, [-0.5, 0.0, 0.0], Vec3::X) {
            let seconds = f64::from(8.0 / (throttle * stage.settings.walk_speed));
            let state = stage.after(seconds, idle().moving([0.0, throttle]));
            assert_about(state.position.y, 6.0 * RISE, stage.ground_tolerance());
        }
    }
}

/// Returns two floors with a deep gap of 0.5 m between them, from x = 0.
fn cracked_floor() -> Scene {
    scene_of([
        block([-30.0, -5.0, -5.0], [0.0, 0.0, 5.0]),
        block([0.5, -5.0, -5.0], [30.0, 0.0, 5.0]),
    ])
}

#[test]
fn walks_slowly_across_a_crack_narrower_than_itself() {
    for mut stage in at_each_rate(ON_FOOT, &cracked_floor(), [-1.0, 0.0, 0.0], Vec3::X) {
        let state = stage.after(4.0, idle().moving([0.0, 0.2]));
        assert!(state.position.x > 2.0, "stopped at {}", state.position);
        assert_about(state.position.y, 0.0, stage.ground_tolerance());
    }
}

#[test]
fn walks_out_of_a_crack_that_it_has_sunk_into() {
    // A sphere of radius 0.3 rests on both edges with its bottom 0.134 m down.
    for throttle in [0.2, 1.0, -0.2, -1.0] {
        for mut stage in at_each_rate(ON_FOOT, &cracked_floor(), [0.25, -0.13, 0.0], Vec3::X) {
            stage.run(0.5, idle());
            let state = stage.after(2.0, idle().moving([0.0, throttle]));
            let progress = (state.position.x - 0.25) * throttle.signum();
            assert!(progress > 1.0, "stopped at {}", state.position);
            assert_about(state.position.y, 0.0, stage.ground_tolerance());
        }
    }
}

#[test]
fn reports_no_speed_while_blocked_by_a_wall_of_receding_courses() {
    let scene = (0..16).fold(flat(), |scene, course| {
        let bottom = course as f32 * 0.25;
        let face = course as f32 * 0.03;
        scene.solid(block([face, bottom, -3.0], [20.48, bottom + 0.25, 3.0]))
    });
    for mut stage in at_each_rate(ON_FOOT, &scene, [-1.0, 0.0, 0.0], Vec3::X) {
        let blocked = stage.after(3.0, forward());
        assert!(blocked.position.y < 0.3, "climbed to {}", blocked.position);
        for state in stage.run(2.0, forward()) {
            assert_near(state.position, blocked.position, 0.01);
            assert_near(state.velocity, Vec3::ZERO, 0.05);
        }
    }
}

#[test]
fn a_wide_body_does_not_climb_above_its_step_height() {
    let scene = flat().solid(block([2.0, 0.0, -5.0], [25.0, 0.5, 5.0]));
    for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::X) {
        stage.settings.radius = 0.9;
        for state in stage.run(2.0, forward()) {
            assert!(state.position.x < 2.0, "climbed to {}", state.position);
        }
    }
}

#[test]
fn a_frictionless_pipe_takes_no_speed_along_its_axis() {
    let bore = Shape::Cylinder {
        radius: 3.0,
        height: 200.0,
        rounding: 0.0,
    };
    let along_z = Quat::from_rotation_x(90_f32.to_radians());
    let pipe = Solid::new(bore)
        .shell(1.0)
        .placed(Pose::new(Vec3::Y * 3.0, along_z));
    let velocity = Vec3::new(6.0, 0.0, 2.0);
    for mut stage in at_each_rate(SKATER, &scene_of([pipe]), Vec3::ZERO, velocity.normalize()) {
        stage.set_velocity(velocity);
        let state = stage.after(20.0, idle());
        assert_about(state.velocity.z, 2.0, 0.04);
        assert_about(state.position.z, 40.0, 0.8);
    }
}

#[test]
fn air_steering_lasts_under_drag() {
    for mut stage in at_each_rate(ON_FOOT, &flat(), [0.0, 200.0, 0.0], Vec3::X) {
        stage.settings.air_drag = 2.0;
        // Steering at 12 m/s² would balance the drag at 6 m/s, so the running speed is the limit.
        let early = stage.after(4.0, forward());
        let late = stage.after(6.0, forward());
        assert!((4.0..5.1).contains(&late.velocity.x), "{}", late.velocity);
        assert_about(late.velocity.x, early.velocity.x, 0.1);
    }
}

#[test]
fn comes_upright_on_the_ceiling_after_a_flip_beside_a_wall() {
    for wall in [-1.0_f32, -0.35, 0.35, 1.0] {
        let [near, far] = [wall, wall + wall.signum()];
        let scene = flat()
            .solid(block([-60.0, 4.0, -20.0], [60.0, 5.0, 20.0]))
            .solid(block(
                [-60.0, 0.0, near.min(far)],
                [60.0, 4.0, near.max(far)],
            ));
        for mut stage in at_each_rate(ON_FOOT, &scene, Vec3::ZERO, Vec3::X) {
            stage.run(0.5, forward());
            let state = stage.after(2.5, forward().press(Button::Flip));
            assert_about(degrees(state.up, Vec3::NEG_Y), 0.0, 1.0);
            assert_about(state.position.y, 4.0, 0.02);
            assert_eq!(state.stance, Stance::Grounded);
        }
    }
}

#[test]
fn a_sprinting_surface_run_holds_the_edge_of_a_thin_plate() {
    let scene = scene_of([block([-2.0, -0.05, -30.0], [2.0, 0.0, 30.0])]);
    for mut stage in at_each_rate(ON_FOOT, &scene, Vec3::ZERO, Vec3::X) {
        let sprint = forward().hold(Button::Sprint);
        let states = stage.run(5.0, sprint.press(Button::SurfaceRun));
        assert_grounded(&states);
        let is_underneath = |state: &Character| state.up.y < -0.9;
        let half_laps = states
            .windows(2)
            .filter(|pair| is_underneath(&pair[0]) != is_underneath(&pair[1]))
            .count();
        assert!(half_laps >= 4, "only {half_laps} half laps");
    }
}

#[test]
fn a_jump_between_close_planets_lands_on_one() {
    let scene = two_planets(8.0, [0.0, 19.0, 0.0]);
    for mut stage in at_each_rate(ON_FOOT, &scene, [0.0, 8.0, 0.0], Vec3::X) {
        stage.run(0.5, idle());
        let state = stage.after(8.0, idle().press(Button::Jump));
        assert_eq!(state.stance, Stance::Grounded, "at {}", state.position);
        let to_second = state.position.distance(Vec3::Y * 19.0);
        assert_about(state.position.length().min(to_second), 8.0, 0.02);
    }
}

#[test]
fn crosses_the_crease_between_overlapping_planets() {
    let scene = two_planets(8.0, [13.5, 0.0, 0.0]);
    for mut stage in at_each_rate(ON_FOOT, &scene, [0.0, 8.0, 0.0], Vec3::X) {
        // The crease is 8 m away along the ground, and the second planet's top is 8 m beyond it.
        let states = stage.run(5.0, forward());
        let has_crossed = states.iter().any(|state| state.position.x > 13.5);
        assert!(has_crossed, "stopped at {}", stage.state().position);
    }
}

#[test]
fn up_turns_smoothly_on_a_planet_of_eighty_faces() {
    let scene = Scene::default().planet(planet(icosphere(10.0, 1)));
    for mut stage in at_each_rate(EVERY, &scene, [0.0, 10.05, 0.0], Vec3::X) {
        stage.settings.push_speed = 5.0;
        let input = Input::default().moving([0.2, 1.0]);
        // The limit is 2° in a tick at 60 Hz. Running round a sphere of this size takes 0.5°.
        let ticks = (stage.rate / 60.0).ceil() as usize;
        let limit = 120.0 * ticks as f32 / stage.rate as f32;
        for window in stage.run(10.0, input).windows(ticks + 1) {
            assert_about(degrees(window[0].up, window[ticks].up), 0.0, limit);
        }
    }
}

#[test]
fn a_ragdoll_that_falls_off_a_ledge_is_hurt() {
    let scene = flat().solid(block([-3.0, 59.0, -3.0], [0.2, 60.0, 3.0]));
    for mut stage in at_each_rate(ON_FOOT, &scene, [0.8, 60.0, 0.0], Vec3::X) {
        stage.step(idle());
        stage.set_velocity([2.0, 0.0, 0.0]);
        assert!(stage.character.hit(0.0, 6.0));
        // A fall of 60 m ends at 34.6 m/s, and each m/s above 18 costs 2.
        let state = stage.after(5.0, idle());
        assert_eq!(state.stance, Stance::Ragdoll);
        assert_about(100.0 - state.health, 33.3, 3.0);
    }
}

/// Falls 80 m, and shifts gravity sideways 0.1 s before it hits the floor at 39 m/s. Returns the
/// events from the shift onward.
fn shift_before_impact(stage: &mut Stage, with_shift: Input) -> Vec<Event> {
    stage.run(3.9, idle());
    let mut events = Vec::new();
    let mut input = with_shift.aiming(Vec3::X).press(Button::Directional);
    while stage.time() < 4.2 {
        stage.step(input);
        events.extend_from_slice(&stage.events);
        input = idle();
    }
    stage.run(0.8, idle().press(Button::ResetGravity));
    events
}

#[test]
fn a_late_sideways_shift_does_not_cancel_an_impact() {
    for mut stage in at_each_rate(EVERY, &flat(), [0.0, 80.0, 0.0], Vec3::X) {
        shift_before_impact(&mut stage, idle());
        assert_about(100.0 - stage.state().health, 42.0, 2.0);
    }
}

#[test]
fn a_dodge_saves_from_an_impact_after_a_shift() {
    for mut stage in at_each_rate(EVERY, &flat(), [0.0, 80.0, 0.0], Vec3::X) {
        let events = shift_before_impact(&mut stage, idle().press(Button::Dodge));
        let is_roll = |event: &Event| matches!(event, Event::Rolled { .. });
        assert!(events.iter().any(is_roll), "{events:?}");
        assert_eq!(stage.state().health, 100.0);
    }
}

#[test]
fn a_tilted_walker_drags_its_head_out_of_a_slot() {
    // The slot is a blind socket round the head, in the frame of the body's lower sphere.
    const INSIDE: f32 = 0.301;
    const MOUTH: f32 = 1.1;
    const END: f32 = 1.2 + INSIDE;
    let socket = [
        block([INSIDE, MOUTH, -0.5], [0.5, END, 0.5]),
        block([-0.5, MOUTH, -0.5], [-INSIDE, END, 0.5]),
        block([-0.5, MOUTH, INSIDE], [0.5, END, 0.5]),
        block([-0.5, MOUTH, -0.5], [0.5, END, -INSIDE]),
        block([-0.5, END, -0.5], [0.5, END + 0.2, 0.5]),
    ];
    let body = Pose::new(Vec3::Y * 0.3, Quat::from_rotation_z(-50_f32.to_radians()));
    let scene = socket.into_iter().fold(flat(), |scene, side| {
        let placement = side.placement.within(&body.into());
        scene.solid(side.placed(placement))
    });
    let feet = body.to_world(Vec3::NEG_Y * 0.3);
    for mut stage in at_each_rate(WALKER, &scene, feet, Vec3::NEG_X) {
        let tilt = stage.rotation() * body.rotation;
        stage.character = Character::leaning(stage.character.position, tilt * Vec3::Y);
        stage.character.facing = tilt * Vec3::NEG_X;
        assert_about(degrees(stage.after(0.5, idle()).up, Vec3::Y), 50.0, 1.0);

        let state = stage.after(1.5, forward());
        assert!(state.position.x < -3.0, "held at {}", state.position);
        assert_about(degrees(state.up, Vec3::Y), 0.0, 1.0);
    }
}
