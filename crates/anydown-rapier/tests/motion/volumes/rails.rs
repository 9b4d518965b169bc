//! Being carried along rails, and grinding on them.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Settings, Stance};
use anydown::scene::Rail;
use anydown::shape::{Path, PathStyle};
use anydown::space::Motion;
use anydown::{Placement, Scene, Shape, Solid};

use crate::moves::{Log, cases, until};
use crate::stage::{DOWN, EVERY, ON_FOOT, SKATER, block, flat, forward, idle, planet, tuned};
use crate::support::{assert_about, assert_near};

fn curve(points: &[[f32; 3]]) -> Rail {
    Rail::new(Path::new(points.iter().copied(), 0.0, PathStyle::default().smooth()).unwrap())
}

fn is_on_rail(state: &Character) -> bool {
    state.stance == Stance::Rail
}

fn distance_to(rail: &Rail, point: Vec3) -> f32 {
    Shape::Path(rail.path.clone()).distance(point).distance
}

#[test]
fn touching_the_first_point_carries_along_the_rail_and_off_along_its_tangent() {
    let rail = curve(&[
        [3.0, 1.0, 0.0],
        [10.0, 6.0, 4.0],
        [14.0, 12.0, -6.0],
        [5.0, 15.0, -10.0],
    ])
    .speed(12.0);
    let line = rail.path.line();
    let length: f32 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let tangent = (line[line.len() - 1] - line[line.len() - 2]).normalize();
    let scene = flat().rail(rail.clone());
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        until(&mut stage, 2.0, forward(), is_on_rail);
        let mut log = Log::default();
        log.run_until(&mut stage, 9.0, idle(), |state| !is_on_rail(state));
        let released = log.states.pop().unwrap();
        for state in &log.states {
            assert!(distance_to(&rail, state.position) < 0.01);
            assert_about(state.velocity.length(), 12.0, 0.01);
        }
        let seconds = (log.states.len() + 1) as f32 / stage.rate as f32;
        assert_about(seconds, length / 12.0, 0.04);
        // Gravity may have acted for part of the last tick.
        let tolerance = 10.0 / stage.rate as f32 + 0.01;
        assert_near(released.velocity, tangent * 12.0, tolerance);
        let flown = stage.after(0.5, idle());
        assert_near(flown.velocity, tangent * 12.0 + DOWN * 0.5, tolerance);
    }
}

#[test]
fn a_fast_fall_catches_the_first_point_and_the_middle_catches_nothing() {
    let rail = Rail::through([[0.0, 0.0, 0.0], [40.0, 0.0, 0.0]]).unwrap();
    let scene = Scene::default().ambient(DOWN).rail(rail.speed(5.0));
    for (x, is_caught) in [(0.2, true), (5.0, false)] {
        let feet = [x, 10.9, 0.0];
        for mut stage in cases(EVERY, &scene, Settings::default(), feet, Vec3::X) {
            stage.set_velocity([0.0, -60.0, 0.0]);
            let state = stage.after(0.5, idle());
            assert_eq!((is_on_rail(&state), state.health), (is_caught, 100.0));
        }
    }
}

#[test]
fn a_rider_goes_from_one_planet_to_the_underside_of_another() {
    let rail = curve(&[[1.0, 5.5, 0.0], [6.0, 12.0, 0.0], [0.0, 22.0, 0.0]]).speed(15.0);
    let mut upper = planet(Shape::sphere(5.0)).at([0.0, 30.0, 0.0]);
    upper.name = "upper".into();
    let scene = Scene::default()
        .planet(planet(Shape::sphere(5.0)))
        .planet(upper)
        .rail(rail.clone());
    let feet = [0.0, 5.0, 0.0];
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), feet, Vec3::X) {
        until(&mut stage, 1.0, forward(), is_on_rail);
        for state in stage.run(1.3, idle()) {
            assert!(is_on_rail(&state) && distance_to(&rail, state.position) < 0.01);
        }
        assert!(stage.state().up.y < -0.9);
    }
}

#[test]
fn a_wall_across_a_rail_knocks_the_rider_off() {
    let rail = Rail::through([[0.0, 0.5, 0.0], [40.0, 0.5, 0.0]]).unwrap();
    let scene = flat()
        .solid(block([10.0, 0.0, -5.0], [10.05, 5.0, 5.0]))
        .rail(rail.speed(15.0));
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        let state = stage.after(2.0, idle());
        assert_near(state.position, [9.7, 0.0, 0.0], 0.03);
    }
}

#[test]
fn a_loop_carries_until_the_rider_jumps_off() {
    let corners = [[0.0, 3.0, 0.0], [5.0, 3.0, 0.0], [5.0, 3.0, 5.0]];
    let rail = Rail::new(Path::new(corners, 0.0, PathStyle::default().closed()).unwrap());
    let scene = flat().rail(rail.speed(10.0));
    for mut stage in cases(EVERY, &scene, Settings::default(), corners[0], Vec3::X) {
        // A lap is 17.07 m, so 20 m ends on the first side again.
        assert_near(stage.after(2.0, idle()).position, [2.93, 3.0, 0.0], 0.02);
        let jumped = stage.after(0.5, idle().press(Button::Jump));
        assert_near(jumped.position, [7.93, 4.25, 0.0], 0.05);
    }
}

#[test]
fn a_skater_that_lands_on_a_rail_grinds_and_keeps_its_energy() {
    let valley = curve(&[
        [-2.0, 8.0, 0.0],
        [4.0, 7.0, 0.0],
        [10.0, 2.0, 3.0],
        [16.0, 5.0, -2.0],
        [22.0, 14.0, 0.0],
    ]);
    let energy =
        |state: &Character| state.velocity.length_squared() / 2.0 + 10.0 * state.position.y;
    let scene = flat().rail(valley.clone());
    let feet = [-1.0, 8.5, 0.0];
    for mut stage in cases(SKATER, &scene, Settings::default(), feet, Vec3::X) {
        stage.set_velocity([2.0, 0.0, 0.0]);
        let first = until(&mut stage, 1.0, idle(), is_on_rail);
        let grind = stage.run(7.0, idle());
        for state in &grind {
            assert!(is_on_rail(state) && distance_to(&valley, state.position) < 0.05);
            assert_about(energy(state), energy(&first), energy(&first) * 0.005);
        }
        assert!(grind.iter().any(|state| state.position.x > 16.0));
        assert!(stage.state().velocity.x < 0.0, "it rolls back");
    }
}

#[test]
fn a_landing_on_a_rail_hurts_by_the_speed_that_is_lost_unless_it_is_dodged() {
    let rail = Rail::through([[-5.0, 0.0, 0.0], [60.0, 0.0, 0.0]]).unwrap();
    let scene = Scene::default().ambient(DOWN).rail(rail);
    let settings = tuned(|settings| settings.grind_on_foot = true);
    let dodge = idle().press(Button::Dodge);
    // A fall of 3 m at 30 m/s ends at √(30² + 2 × 10 × 3) = 31 m/s, which is 13 too fast.
    for (velocity, input, damage, rolls) in [
        ([5.0, -30.0, 0.0], idle(), 26.0, 0),
        ([5.0, -30.0, 0.0], dodge, 0.0, 1),
        ([30.0, -10.0, 0.0], idle(), 0.0, 0),
    ] {
        for controllers in [SKATER, ON_FOOT] {
            for mut stage in cases(controllers, &scene, settings, Vec3::Y * 3.0, Vec3::X) {
                stage.set_velocity(velocity);
                let health = stage.state().health;
                let mut log = Log::default();
                let end = log.run(&mut stage, 0.4, input);
                assert_about(health - end.health, damage, 1.0);
                assert_eq!(is_on_rail(&end), damage == 0.0);
                assert_eq!(end.stance == Stance::Ragdoll, damage > 0.0);
                log.events
                    .retain(|event| matches!(event, Event::Rolled { .. }));
                assert_eq!(log.events.len(), rolls);
            }
        }
    }
}

#[test]
fn an_ollie_leaves_a_rail_which_may_be_solid_too() {
    let path = Path::new(
        [[-5.0, 1.0, 0.0], [60.0, 1.0, 0.0]],
        0.05,
        PathStyle::default(),
    );
    let rail = Rail::new(path.unwrap());
    let tube = Solid::new(Shape::Path(rail.path.clone()));
    let feet = [0.0, 2.0, 0.1];
    for scene in [flat().rail(rail.clone()), flat().rail(rail).solid(tube)] {
        for mut stage in cases(SKATER, &scene, Settings::default(), feet, Vec3::X) {
            stage.set_velocity([6.0, 0.0, 0.0]);
            let grinding = stage.after(1.0, idle());
            assert!(is_on_rail(&grinding));
            assert_near(grinding.position, [6.0, 1.05, 0.0], 0.02);

            let mut log = Log::default();
            let apex = log.run(&mut stage, 0.5, idle().press(Button::Jump));
            assert!(log.jumps() == 1 && !log.states.iter().any(is_on_rail));
            assert_near(apex.position, [9.0, 2.3, 0.0], 0.03);
            assert!(
                is_on_rail(&stage.after(1.0, idle())),
                "it lands on it again"
            );

            stage.step(idle().moving([1.0, 0.0]).press(Button::Jump));
            let beside = stage.after(2.0, idle());
            assert!(beside.stance == Stance::Grounded && beside.position.z > 2.0);
        }
    }
}

#[test]
fn a_character_on_foot_grinds_only_if_its_settings_say_so() {
    let scene = flat().rail(Rail::through([[-5.0, 1.0, 0.0], [60.0, 1.0, 0.0]]).unwrap());
    for grinds in [false, true] {
        let settings = tuned(|settings| settings.grind_on_foot = grinds);
        for mut stage in cases(ON_FOOT, &scene, settings, [0.0, 2.0, 0.0], Vec3::X) {
            stage.set_velocity([6.0, 0.0, 0.0]);
            assert_eq!(is_on_rail(&stage.after(1.0, idle())), grinds);
        }
    }
}

#[test]
fn a_moving_rail_takes_its_rider_along() {
    let rail = Rail::through([[0.0, 0.0, 0.0], [60.0, 0.0, 0.0]]).unwrap();
    let drifting = Placement::default().moving(Motion::default().velocity([0.0, 2.0, 7.0]));
    let scene = Scene::default().rail(rail.clone().placed(drifting).speed(5.0));
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        let state = stage.after(2.0, idle());
        assert_near(state.position, [10.0, 4.0, 14.0], 0.02);
        assert_near(state.velocity, [5.0, 2.0, 7.0], 0.02);
    }

    // A bead that starts at rest on a turning rod is at r₀ cosh ωt.
    let turning =
        Placement::default().moving(Motion::default().spin([0.0, 1_f32.to_degrees(), 0.0]));
    let scene = Scene::default().ambient(DOWN).rail(rail.placed(turning));
    for mut stage in cases(SKATER, &scene, Settings::default(), Vec3::X * 2.0, Vec3::X) {
        let state = stage.after(2.0, idle());
        assert_about(state.position.length(), 2.0 * 2_f32.cosh(), 0.1);
    }
}
