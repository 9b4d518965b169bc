//! What each gravity power does.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, Event, Input, Power, Stance};
use anydown::space::Motion;
use anydown::{Placement, Pose, Scene, Shape, Solid};

use crate::stage::{
    EVERY, ON_FOOT, WALKER, assert_grounded, block, flat, forward, idle, stages, tuned,
};
use crate::support::{assert_about, assert_near, degrees, globe};

pub(crate) fn use_power(power: Power, aim: impl Into<[f32; 3]>) -> Input {
    idle().aiming(aim).press(power.button())
}

/// Returns a scene with a floor, a wall at x = 10 and a ceiling at y = 8.
pub(crate) fn hall() -> Scene {
    flat()
        .solid(block([10.0, -1.0, -50.0], [11.0, 9.0, 50.0]))
        .solid(block([-50.0, 8.0, -50.0], [11.0, 9.0, 50.0]))
}

#[test]
fn directional_falls_exactly_along_the_aim_into_open_space() {
    let aim = Vec3::new(0.48, 0.6, 0.64);
    for mut stage in stages(EVERY, &flat(), Vec3::ZERO, Vec3::X) {
        let state = stage.step(use_power(Power::Directional, aim * 7.0));
        assert_near(state.gravity, aim * 10.0, 1e-3);
        assert!(matches!(
            stage.events[..],
            [Event::PowerUsed {
                power: Power::Directional,
                ..
            }]
        ));
        // Looking elsewhere afterwards changes nothing.
        let state = stage.after(2.0 - 1.0 / 60.0, idle().aiming(Vec3::NEG_X));
        assert_near(state.velocity, aim * 20.0, 0.2);
        assert_near(stage.capsule_ends()[0], Vec3::Y * 0.3 + aim * 20.0, 0.2);
        assert_near(state.up, -aim, 1e-3);
    }
}

#[test]
fn a_power_lasts_until_another_is_used_or_gravity_is_reset() {
    for mut stage in stages(EVERY, &hall(), Vec3::ZERO, Vec3::X) {
        stage.settings = tuned(|settings| settings.power_strength = 4.0);
        let state = stage.after(9.0, use_power(Power::Plane, Vec3::X));
        assert_near(state.gravity, [4.0, 0.0, 0.0], 1e-3);
        let state = stage.after(0.1, use_power(Power::Directional, Vec3::Z));
        assert_near(state.gravity, [0.0, 0.0, 4.0], 1e-3);
        let state = stage.step(idle().press(Button::ResetGravity));
        assert_near(state.gravity, [0.0, -10.0, 0.0], 1e-3);
        assert_eq!(stage.state().powers.active(), None);
    }
}

#[test]
fn plane_stands_on_the_wall_that_is_aimed_at_from_any_angle() {
    for mut stage in stages(EVERY, &hall(), Vec3::ZERO, Vec3::X) {
        let state = stage.after(3.0, use_power(Power::Plane, [1.0, 0.3, 2.0]));
        assert_near(state.gravity, [10.0, 0.0, 0.0], 1e-3);
        assert_eq!(state.stance, Stance::Grounded);
        assert_about(state.position.x, 10.0, 0.002);
    }
}

#[test]
fn plane_snaps_to_the_axes_of_the_surface_and_not_of_the_world() {
    // The face toward the character leans 20° in its own frame, and the frame is turned 30°.
    let lean = 20_f32.to_radians();
    let corners = [
        (0.0, -9.0),
        (18.0 * lean.tan(), 9.0),
        (12.0, 9.0),
        (12.0, -9.0),
    ];
    let wedge = Shape::hull(
        corners
            .into_iter()
            .flat_map(|(x, y)| [[x, y, -9.0], [x, y, 9.0]]),
    )
    .unwrap();
    let scene =
        flat().solid(Solid::new(wedge).placed(Pose::at([10.0, 0.0, 0.0]).turned([0.0, 30.0, 0.0])));
    let frame = Quat::from_rotation_y(30_f32.to_radians());
    for (exact, down) in [
        (false, Vec3::X),
        (true, Vec3::new(lean.cos(), -lean.sin(), 0.0)),
    ] {
        for mut stage in stages(WALKER, &scene, Vec3::ZERO, Vec3::X) {
            stage.settings = tuned(|settings| settings.exact_plane = exact);
            let state = stage.step(use_power(Power::Plane, Vec3::X));
            assert_near(state.gravity, frame * down * 10.0, 1e-3);
        }
    }
}

#[test]
fn plane_keeps_the_exact_normal_of_curved_ground() {
    // The aim passes 3 m from the centre of a 5 m ball: a 3-4-5 triangle.
    let scene = flat().solid(Solid::new(Shape::sphere(5.0)).placed(Pose::at([20.0, 1.5, 3.0])));
    for mut stage in stages(WALKER, &scene, Vec3::ZERO, Vec3::X) {
        let state = stage.step(use_power(Power::Plane, Vec3::X));
        assert_near(state.gravity, [8.0, 0.0, 6.0], 1e-3);
    }
}

#[test]
fn plane_turns_with_its_surface() {
    let spinning = Placement::at([0.0, 0.0, 0.0]).moving(Motion::default().spin([0.0, 0.0, 30.0]));
    let scene = Scene::default().solid(Solid::new(Shape::cuboid([10.0; 3])).placed(spinning));
    for mut stage in stages(WALKER, &scene, [0.0, 5.2, 0.0], Vec3::X) {
        let state = stage.after(3.0, use_power(Power::Plane, Vec3::NEG_Y));
        assert_near(state.gravity, [10.0, 0.0, 0.0], 0.01);
        assert_about(state.position.x, -5.0, 0.01);
    }
}

#[test]
fn passing_a_tether_slings_you_round_it() {
    // At 10 m and 10 m/s, a steady pull of 10 m/s² is exactly a circle, a lap in 2π seconds.
    let scene = Scene::default().solid(Solid::new(Shape::sphere(0.05)));
    for mut stage in stages(EVERY, &scene, [0.0, 9.75, 0.0], Vec3::X) {
        stage.set_velocity([10.0, 0.0, 0.0]);
        stage.step(use_power(Power::Tether, Vec3::NEG_Y));
        for _ in 1..377 {
            let state = stage.step(idle());
            let to_anchor = Vec3::Y * 0.05 - stage.capsule_ends()[0];
            assert_about(to_anchor.length(), 10.0, 0.1);
            assert_near(state.gravity, to_anchor.normalize() * 10.0, 0.01);
        }
        assert_near(stage.capsule_ends()[0], [0.0, 10.05, 0.0], 0.1);
    }
}

#[test]
fn a_tether_rides_a_moving_surface() {
    let drifting =
        Placement::at([31.0, 1.5, 0.0]).moving(Motion::default().velocity([0.0, 0.0, 4.0]));
    let scene = flat().solid(Solid::new(Shape::cuboid([2.0; 3])).placed(drifting));
    for mut stage in stages(WALKER, &scene, Vec3::ZERO, Vec3::X) {
        let state = stage.after(1.0, use_power(Power::Tether, Vec3::X));
        let anchor = Vec3::new(30.0, 1.5, 4.0);
        assert_near(stage.anchor(), anchor, 1e-3);
        assert_near(
            state.gravity,
            (anchor - stage.capsule_ends()[0]).normalize() * 10.0,
            0.01,
        );
    }
}

#[test]
fn there_is_no_jitter_at_the_anchor() {
    for aim in [
        [10.0, 2.0, 0.0],
        [10.0, 3.0, 9.0],
        [3.0, -1.5, 0.0],
        [0.0, -1.0, 0.0],
        [4.0, 6.5, 0.0],
    ] {
        for mut stage in stages(ON_FOOT, &hall(), Vec3::ZERO, Vec3::X) {
            let rest = stage.after(12.0, use_power(Power::Tether, aim));
            let anchor = stage.anchor();
            assert!(
                rest.position.distance(anchor) < 2.0,
                "{} is far from {anchor}",
                rest.position
            );
            let later = stage.run(3.0, idle());
            assert_grounded(&later);
            for state in &later {
                assert!(state.position.distance(rest.position) < 1e-3);
                assert!(degrees(state.up, rest.up) < 0.1);
            }
        }
    }
}

#[test]
fn flip_lands_on_the_ceiling_and_flips_back() {
    for mut stage in stages(EVERY, &hall(), Vec3::ZERO, Vec3::X) {
        let state = stage.after(2.5, idle().press(Button::Flip));
        assert_near(state.gravity, [0.0, 10.0, 0.0], 1e-3);
        assert_near(state.position, [0.0, 8.0, 0.0], 0.05);
        let state = stage.after(2.5, idle().press(Button::Flip));
        assert_near(state.position, Vec3::ZERO, 0.05);
    }
}

fn surface_run() -> Input {
    forward().press(Button::SurfaceRun)
}

/// Checks that the character's gravity is opposite to each of `ups` in turn.
fn assert_visits(run: &[Character], ups: &[Vec3]) {
    let mut states = run.iter();
    for &up in ups {
        assert!(
            states.any(|state| degrees(-state.gravity, up) < 0.1),
            "never upright along {up}"
        );
    }
}

#[test]
fn surface_run_goes_from_floor_to_wall_to_ceiling_with_no_field() {
    let room = hall().ambient(Vec3::ZERO);
    for input in [surface_run(), surface_run().hold(Button::Sprint)] {
        for mut stage in stages(ON_FOOT, &room, [5.0, 0.0, 0.0], Vec3::X) {
            let run = stage.run(4.0, input);
            assert_grounded(&run);
            assert_visits(&run, &[Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]);
            assert!(
                run.windows(2)
                    .all(|pair| degrees(pair[0].gravity, pair[1].gravity) < 30.0),
                "gravity blends"
            );
            // 4.7 m of floor and 7.4 m of wall, at 5 m/s or more, leave at least 7 m of ceiling.
            assert!(stage.state().position.x < 2.7, "{}", stage.state().position);
            assert_about(stage.state().position.y, 8.0, stage.ground_tolerance());
        }
    }
}

#[test]
fn surface_run_goes_round_outer_edges() {
    let scene = Scene::default().solid(block([-3.0; 3], [3.0; 3]));
    for mut stage in stages(ON_FOOT, &scene, [0.0, 3.0, 0.0], Vec3::X) {
        let run = stage.run(5.5, surface_run());
        assert_grounded(&run);
        assert_visits(&run, &[Vec3::X, Vec3::NEG_Y, Vec3::NEG_X, Vec3::Y]);
    }
}

#[test]
fn surface_run_goes_over_a_sphere_and_comes_back_from_a_jump() {
    for ball in [Shape::sphere(5.0), globe(5.0, 64).into()] {
        let scene = Scene::default().solid(Solid::new(ball.clone()));
        for mut stage in stages(EVERY, &scene, [0.0, 5.0, 0.0], Vec3::X) {
            let run = stage.run(4.0, surface_run());
            assert_grounded(&run);
            assert!(
                run.iter()
                    .all(|state| degrees(state.gravity, -state.position) < 3.0)
            );
            assert!(run.iter().any(|state| state.position.y < -4.9));
            stage.run(1.0, idle().moving([0.0, -1.0]));
            let state = stage.after(3.0, idle().press(Button::Jump));
            assert_about(state.position.length(), 5.0, 0.02);
        }
    }
}

#[test]
fn surface_run_ignores_a_wall_that_it_runs_along() {
    for mut stage in stages(ON_FOOT, &hall(), [9.6, 0.0, 0.0], Vec3::Z) {
        for state in stage.run(3.0, surface_run()) {
            assert!(degrees(state.gravity, Vec3::NEG_Y) < 0.1);
        }
    }
}

#[test]
fn a_saved_power_goes_on_as_it_would_have() {
    for &power in Power::ALL {
        for mut stage in stages(WALKER, &hall(), Vec3::ZERO, Vec3::X) {
            stage.run(0.3, use_power(power, [1.0, 0.3, 0.2]));
            let saved = serde_json::to_string(&stage.character).unwrap();
            let tick = stage.tick;
            let first = stage.run(1.0, forward());
            stage.character = serde_json::from_str(&saved).unwrap();
            stage.tick = tick;
            assert_eq!(stage.character.powers.active(), Some(power));
            assert_eq!(stage.run(1.0, forward()), first);
        }
    }
}
