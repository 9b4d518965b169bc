//! Bodies, ragdolls and hover bodies in moving frames. The avian tests share this file.

use anydown::glam::Vec3;
use anydown::motion::Stance;

use crate::cabin::{
    CRUISING, MANOEUVRING, STILL, aboard, cabin, cargo, cargo_poses, feet, turned_degrees,
};
use crate::stage::{HOVER, ON_FOOT, WALKER, assert_grounded, forward, idle, tuned};
use crate::support::{assert_about, assert_near};

const CLIMBING: &str = "motion.velocity = [0, 100, 0]";
const CORNER: [f32; 3] = [-3.0, 0.0, 7.0];

#[test]
fn a_stack_of_crates_rests_in_a_cabin_at_300_metres_a_second() {
    for motion in [CRUISING, MANOEUVRING] {
        let stack = [0.5, 1.5, 2.5].map(|height| [2.0, height, -4.0]);
        let text = cabin(motion) + &stack.map(|at| cargo(at, "")).concat();
        for mut stage in aboard(WALKER, &text, CORNER) {
            stage.run(4.0, idle());
            for (pose, start) in cargo_poses(&stage).into_iter().zip(stack) {
                assert_near(pose.position, start, 0.05);
                assert!(turned_degrees(pose.rotation) < 1.0, "{pose:?}");
            }
        }
    }
}

#[test]
fn a_thrown_crate_flies_a_parabola_in_a_ship_that_accelerates_and_turns() {
    let text = cabin(MANOEUVRING) + &cargo([-2.0, 1.0, 5.0], "velocity = [4, 5, -8]");
    for mut stage in aboard(WALKER, &text, CORNER) {
        stage.run(0.8, idle());
        let pose = cargo_poses(&stage)[0];
        // An engine's substeps fall 2 cm too far, in a still world too.
        assert_near(pose.position, [1.2, 1.8, -1.4], 0.03);
        assert!(turned_degrees(pose.rotation) < 0.5, "{pose:?}");
    }
}

#[test]
fn a_crate_slides_as_far_and_is_pushed_as_far_as_in_a_still_ship() {
    let slider = cargo([2.5, 0.5, 6.0], "velocity = [0, 0, -6]");
    let crates = cargo([0.0, 0.5, 3.0], "") + &slider;
    let travel = |motion: &str| {
        let stages = aboard(ON_FOOT, &(cabin(motion) + &crates), [0.0, 0.0, 5.0]);
        Vec::from_iter(stages.into_iter().map(|mut stage| {
            stage.settings = tuned(|settings| settings.walk_speed = 2.0);
            stage.run(1.5, forward());
            cargo_poses(&stage)
        }))
    };
    for (moving, still) in travel(MANOEUVRING).into_iter().zip(travel(STILL)) {
        assert!(still[0].position.z < 2.0, "the crate has been pushed");
        assert_near(moving[0].position, still[0].position, 0.2);
        assert_near(moving[1].position, still[1].position, 0.1);
    }
}

#[test]
fn a_character_stands_on_a_crate_in_a_ship_that_accelerates_and_turns() {
    let text = cabin(MANOEUVRING) + &cargo([2.0, 0.5, -4.0], "");
    for mut stage in aboard(ON_FOOT, &text, [2.0, 1.0, -4.0]) {
        stage.run(0.2, idle());
        assert_grounded(&stage.run(2.8, idle()));
        assert_near(feet(&stage), [2.0, 1.0, -4.0], 0.1);
    }
}

#[test]
fn an_idle_character_does_not_shake_a_light_crate_along() {
    for mass in ["mass = 5", "mass = 20"] {
        let text = cabin(STILL) + &cargo([2.0, 0.5, -4.0], "").replace("mass = 20", mass);
        for mut stage in aboard(ON_FOOT, &text, [2.2, 1.0, -4.1]) {
            stage.run(5.0, idle());
            assert_near(feet(&stage), [2.2, 1.0, -4.1], 0.03);
        }
    }
}

#[test]
fn a_fast_crate_does_not_pass_through_the_cabins_thin_wall() {
    for velocity in ["[0, 0, 80]", "[0, 0, -80]", "[80, 0, 0]"] {
        let keys = format!("velocity = {velocity}");
        let text = cabin(CRUISING) + &cargo([0.0, 2.0, 0.0], &keys);
        for mut stage in aboard(WALKER, &text, CORNER) {
            stage.run(0.4, idle());
            let from_middle = cargo_poses(&stage)[0].position - Vec3::Y * 2.0;
            assert!(from_middle.abs().cmplt(Vec3::new(4.0, 2.0, 8.0)).all());
        }
    }
}

#[test]
fn a_hover_body_rests_on_the_deck_of_a_ship_that_climbs_or_manoeuvres() {
    for motion in [CLIMBING, CRUISING, MANOEUVRING] {
        for mut stage in aboard(HOVER, &cabin(motion), [1.0, 0.0, 2.0]) {
            stage.run(0.2, idle());
            assert_grounded(&stage.run(1.8, idle()));
            assert_near(feet(&stage), [1.0, 0.0, 2.0], 0.05);
        }
    }
}

#[test]
fn a_knocked_down_character_lies_on_the_deck_unhurt_and_leaves_the_cargo_alone() {
    for motion in [CLIMBING, MANOEUVRING] {
        let text = cabin(motion) + &cargo([2.0, 0.5, 6.0], "");
        for mut stage in aboard(WALKER, &text, [0.0; 3]) {
            stage.run(0.1, idle());
            stage.character.velocity += stage.character.facing * 3.0;
            stage.character.hit(0.0, 3.5);
            stage.run(2.7, idle());
            let lying = feet(&stage);
            assert_eq!(stage.after(0.5, idle()).stance, Stance::Ragdoll);
            assert_near(feet(&stage), lying, 0.05);
            assert!(
                lying.length() < 3.0 && (-0.3..0.6).contains(&lying.y),
                "{lying}"
            );
            let cargo = cargo_poses(&stage)[0];
            assert_near(cargo.position, [2.0, 0.5, 6.0], 0.05);
            assert!(turned_degrees(cargo.rotation) < 1.0, "{cargo:?}");
            let state = stage.after(0.7, idle());
            assert_eq!((state.stance, state.health), (Stance::Grounded, 100.0));
        }
    }
}

/// Returns the text of a planet of 10 m that accelerates by 9.9 m/s² on its orbit.
fn orbiting_planet(keys: &str) -> String {
    format!(
        r#"
        [[frame]]
        name = "ship"
        motion.orbit = {{ center = [400, 0, 0], period = 40 }}
        [[source]]
        name = "planet"
        parent = "ship"
        shape = {{ type = "sphere", radius = 10 }}
        strength = 10
        {keys}
        "#
    )
}

#[test]
fn a_crate_falls_straight_onto_an_orbiting_planet_and_stays_there() {
    let text = orbiting_planet("") + &cargo([0.0, 12.0, 0.0], "");
    for mut stage in aboard(WALKER, &text, [0.0, -10.0, 0.0]) {
        stage.run(4.0, idle());
        assert_near(cargo_poses(&stage)[0].position, [0.0, 10.5, 0.0], 0.05);
    }
}

#[test]
fn a_planet_that_does_not_carry_leaves_a_weightless_crate_on_its_tangent() {
    let speed = std::f32::consts::TAU * 400.0 / 40.0;
    let floating = cargo([0.0, 30.0, 0.0], "gravity_scale = 0");
    let text = orbiting_planet("carries = false") + &floating;
    for mut stage in aboard(WALKER, &text, [0.0, -10.0, 0.0]) {
        stage.run(1.0, idle());
        let position = crate::engine::body_poses(&stage)[0].position;
        assert_near(stage.frame.to_local(position), [0.0, 30.0, speed], 0.06);
    }
}

#[test]
fn a_hover_character_creeps_the_right_distance_far_from_the_origin() {
    for distance in [7_000.0, 100_000.0] {
        let text = cabin(&format!("position = [{distance}, 0, {distance}]"));
        for mut stage in aboard(HOVER, &text, [distance, 0.0, distance]) {
            stage.settings = tuned(|settings| settings.walk_speed = 0.1);
            stage.run(0.5, idle());
            let start = feet(&stage);
            stage.run(3.0, forward());
            assert_about(start.z - feet(&stage).z, 0.3, 0.01 + distance * 4e-7);
        }
    }
}
