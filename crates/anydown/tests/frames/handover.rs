//! Passing from one frame to another.

use anydown::glam::Vec3;
use anydown::motion::{Input, Stance};

use crate::flight::{flights, planet};
use crate::support::{assert_about, degrees};

/// Returns a pull along −Y everywhere, and a faded bubble of it that moves with these keys.
fn bubble(motion: &str) -> String {
    format!(
        "[[source]]\nname = 'world'\nshape = {{ type = 'plane' }}\nposition = [0, -5000, 0]\nsolid = false\n\
         [[area]]\nshape = {{ type = 'sphere', radius = 6 }}\nfade = 3\nsources = ['world']\n{motion}"
    )
}

#[test]
fn falling_out_of_a_fast_frame_makes_no_jump() {
    for velocity in [Vec3::X * 300.0, Vec3::NEG_Y * 150.0] {
        let motion = format!(
            "motion.velocity = {:?}\nmotion.spin = [0, 30, 0]",
            velocity.to_array()
        );
        for mut flight in flights(&bubble(&motion), [0.0; 3]) {
            flight.character.velocity = flight.turn * (velocity + Vec3::Z * 8.0);
            flight.step(&Input::default());
            let dt = flight.dt as f32;
            for _ in 0..flight.ticks_in(14.0) {
                let before = flight.character;
                flight.step(&Input::default());
                let after = flight.character;
                assert!(after.velocity.distance(before.velocity) < 25.0 * dt);
                let travel = before.velocity.midpoint(after.velocity) * dt;
                assert!(after.position.distance(before.position + travel) < 0.02);
                assert!(degrees(before.facing, after.facing) < 31.0 * dt);
            }
            let fall_speed = -(flight.turn.conjugate() * flight.character.velocity).y;
            assert_about(fall_speed, 60.0, 0.1);
        }
    }
}

#[test]
fn a_leap_between_planets_that_move_apart_lands_on_the_other() {
    let other = "[[source]]\nname = 'other'\nshape = { type = 'sphere', radius = 10 }\n\
                 position = [0, 30, 0]\nmotion.velocity = [52, 0, 0]";
    let text = planet(10.0, "motion.velocity = [50, 0, 0]") + other;
    for mut flight in flights(&text, [0.0, 10.0, 0.0]) {
        flight.run(Input::default(), 0.1);
        flight.character.velocity += flight.turn * Vec3::Y * 12.0;
        for _ in 0..flight.ticks_in(3.0) {
            let before = flight.character;
            flight.step(&Input::default());
            if flight.character.stance == Stance::Airborne {
                let change = flight.character.velocity.distance(before.velocity);
                assert!(change < 9.9 * flight.dt as f32);
            }
        }
        assert_eq!(flight.character.stance, Stance::Grounded);
        assert_about(flight.character.velocity.length(), 52.0, 0.01);
    }
}

#[test]
fn a_wall_at_rest_stops_who_rides_a_fast_planet_into_it() {
    let wall = "[[solid]]\nshape = { type = 'box', size = [0.05, 4, 4] }\nposition = [30, 13, 0]";
    for mut flight in flights(
        &(planet(10.0, "motion.velocity = [100, 0, 0]") + wall),
        [0.0, 12.0, 0.0],
    ) {
        flight.run(Input::default(), 0.34);
        let x = (flight.turn.conjugate() * flight.character.position).x;
        assert!((29.0..30.0).contains(&x), "x = {x}");
    }
}

#[test]
fn walking_off_a_ships_deck_hands_the_fall_to_the_frame_outside() {
    let deck = "[[solid]]\nshape = { type = 'box', size = [14, 1, 14] }\nposition = [0, -0.5, 0]\n";
    let motion = "motion.velocity = [0, -40, 0]\n";
    for mut flight in flights(&format!("{deck}{motion}{}", bubble(motion)), [0.0; 3]) {
        flight.run(Input::default().moving([0.0, 1.0]), 12.0);
        assert_about(flight.local(flight.character.velocity).y, -60.0, 0.1);
    }
}
