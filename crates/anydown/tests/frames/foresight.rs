//! Landings that are foretold, and the animator, in a ship that hurtles and tumbles.

use anydown::animation::Animator;
use anydown::glam::Vec3;
use anydown::motion::{Button, Input};

use crate::flight::{flights, ship};
use crate::support::{assert_about, assert_near};

const MOTION: &str = "motion = { velocity = [300, 0, 0], spin = [20, 50, 0], shuttle = { offset = [0, 0, -200], period = 12 } }";

#[test]
fn a_jump_is_foretold_and_animated_as_in_a_still_ship() {
    for mut flight in flights(&ship(MOTION, ""), [2.0, 0.0, 5.0]) {
        let mut animator = Animator::default();
        flight.run(Input::default(), 0.2);
        let mut input = Input::default().press(Button::Jump);
        for tick in 1..flight.ticks_in(0.9) {
            let time = flight.time();
            flight.step(&input);
            input = input.continued();
            let seconds_left = 1.0 - tick as f32 * flight.dt as f32;

            let last_tick = flight.level.surroundings(time, flight.dt);
            let found =
                animator.update(&flight.character, flight.controller.settings(), &last_tick);
            assert_about(found.touchdown.unwrap().seconds, seconds_left, 0.015);
            assert_about(found.speed, 0.0, 0.01);
            assert_about(found.turn_rate, 0.0, 0.5);

            if tick % 10 == 0 {
                let next_tick = flight.level.surroundings(flight.time(), flight.dt);
                let landing = (flight.controller)
                    .predict_landing(&flight.character, &input, &next_tick, 2.0)
                    .unwrap();
                assert_near(
                    flight.ground().pose.to_local(landing.position_now),
                    [2.0, -2.0, 5.0],
                    0.02,
                );
                assert_near(flight.local(landing.normal_now), Vec3::Y, 1e-3);
            }
        }
    }
}
