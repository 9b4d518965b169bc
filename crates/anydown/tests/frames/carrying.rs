//! Standing and jumping on what accelerates, with and without `carries`.

use anydown::glam::Vec3;
use anydown::motion::Input;
use anydown::{Level, Query};

use crate::flight::{Flight, flights, planet, ship};
use crate::support::{assert_about, assert_near, degrees, scene};

const ORBIT: &str = "position = [100, 0, 0]\nmotion.orbit = { center = [0, 0, 0], period = 30 }";
const SHUTTLE: &str = "motion.shuttle = { offset = [0, 0, -200], period = 20 }";

#[test]
fn a_standing_jump_on_an_orbiting_planet_lands_where_it_began() {
    for mut flight in flights(&planet(10.0, ORBIT), [100.0, 10.0, 0.0]) {
        flight.run(Input::default(), 1.0);
        assert_about(flight.jump(), 10.0 / 9.81, flight.dt as f32 * 1.5);
        assert_near(flight.feet(), [0.0, 10.0, 0.0], 0.005);
        assert!(degrees(flight.local(flight.character.up), Vec3::Y) < 0.05);
    }
}

#[test]
fn a_standing_jump_in_a_ship_that_accelerates_or_turns_lands_where_it_began() {
    let tumbling = format!("{SHUTTLE}\nmotion.spin = [50, 70, -30]\nmotion.velocity = [300, 0, 0]");
    for motion in [SHUTTLE, "motion.spin = [0, 90, 0]", &tumbling] {
        for mut flight in flights(&ship(motion, ""), [2.0, 0.0, 5.0]) {
            flight.run(Input::default(), 1.0);
            assert_about(flight.jump(), 1.0, flight.dt as f32 * 1.5);
            assert_near(flight.feet(), [2.0, -2.0, 5.0], 0.02);
            assert!(degrees(flight.local(flight.character.facing), Vec3::X) < 0.1);
            assert!(degrees(flight.local(flight.character.up), Vec3::Y) < 0.1);
        }
    }
}

#[test]
fn a_passenger_who_is_not_carried_leans_into_the_acceleration() {
    for mut flight in flights(&ship(SHUTTLE, "carries = false"), [0.0; 3]) {
        flight.run(Input::default(), 2.0);
        let omega = std::f32::consts::TAU / 20.0;
        let acceleration = 100.0 * omega * omega * (omega * 2.0).cos();
        let up = Vec3::new(0.0, 10.0, -acceleration);
        assert!(degrees(flight.local(flight.character.up), up) < 0.5);
    }
}

#[test]
fn what_is_not_carried_falls_along_newtons_parabola() {
    let motion = format!("{SHUTTLE}\nmotion.spin = [0, 40, 0]");
    for mut flight in flights(&ship(&motion, "carries = false"), [1.0, 2.0, -2.0]) {
        flight.character.velocity = flight.turn * Vec3::X;
        flight.step(&Input::default());
        let center = |flight: &Flight| {
            flight.turn.conjugate() * flight.character.capsule(flight.controller.settings()).a
        };
        let start = center(&flight);
        let velocity = flight.turn.conjugate() * flight.character.velocity;
        flight.run(Input::default(), 0.5);
        let expected = start + velocity * 0.5 - Vec3::Y * (5.0 * 0.25);
        assert_near(center(&flight), expected, 0.02);
    }
}

#[test]
fn on_a_planet_that_falls_round_its_sun_only_tides_remain() {
    let orbit = "position = [300, 0, 0]\nmotion.orbit = { center = [0, 0, 0], period = 52 }\ncarries = false";
    let sun = "[[source]]\nname = 'sun'\nshape = { type = 'sphere', radius = 60 }\n\
               strength = 109.5\nabove = [{ falloff = 'inverse_square' }]\n[[tier]]\ncombine = 'sum'";
    for mut flight in flights(&(planet(10.0, orbit) + sun), [300.0, 10.0, 0.0]) {
        for _ in 0..3 {
            flight.run(Input::default(), 2.0);
            assert!(degrees(flight.local(flight.character.up), flight.feet()) < 2.0);
            let before = flight.feet();
            flight.jump();
            assert_near(flight.feet(), before, 0.1);
        }
    }
}

#[test]
fn a_planets_spin_stays_physical() {
    // At the equator, the jump keeps the angular momentum that the ground gave it.
    let momentum = 20_f64.to_radians() * 10.0 * 10.3;
    let (mut radius, mut climb, mut seconds) = (10.3_f64, 5.0, 0.0);
    while radius >= 10.3 {
        climb += (momentum * momentum / radius.powi(3) - 9.81) * 1e-5;
        radius += climb * 1e-5;
        seconds += 1e-5;
    }
    for mut flight in flights(&planet(10.0, "motion.spin = [0, 0, 20]"), [0.0, 10.0, 0.0]) {
        flight.run(Input::default(), 0.5);
        assert_about(flight.jump(), seconds as f32, flight.dt as f32 * 1.5);
    }
}

#[test]
fn a_fall_over_a_fast_planet_is_that_over_a_still_one() {
    for velocity in [[0.0, -80.0, 0.0], [0.0, 100.0, 0.0], [100.0, 0.0, 0.0]] {
        let keys = format!("motion.velocity = {velocity:?}");
        for mut flight in flights(&planet(20.0, &keys), [0.0, 23.0, 0.0]) {
            flight.character.velocity = flight.turn * Vec3::from(velocity);
            let seconds = flight.fall(Input::default());
            assert_about(seconds, (2.0_f32 * 3.0 / 9.81).sqrt(), flight.dt as f32);
            assert_near(flight.feet(), [0.0, 20.0, 0.0], 0.005);
        }
    }
}

#[test]
fn steering_over_a_fast_planet_is_that_over_a_still_one() {
    let moving = flights(
        &planet(50.0, "motion.velocity = [30, 0, 0]"),
        [0.0, 55.0, 0.0],
    );
    for (mut flight, mut still) in moving.zip(flights(&planet(50.0, ""), [0.0, 55.0, 0.0])) {
        flight.character.velocity = flight.turn * Vec3::X * 30.0;
        for run in [&mut flight, &mut still] {
            run.run(Input::default().moving([0.0, 1.0]), 1.0);
        }
        assert_near(flight.feet(), still.feet(), 0.005);
        assert_about(flight.feet().x, 4.0, 0.2);
    }
}

#[test]
fn a_moon_that_adds_its_pull_does_not_carry_who_stands_on_still_ground() {
    let moon = "[[source]]\nname = 'moon'\nshape = { type = 'sphere', radius = 5 }\ntier = 1\n\
                strength = 0.5\nposition = [0, 200, 0]\nmotion.shuttle = { offset = [0, 50, 0], period = 4 }";
    for mut flight in flights(&(planet(20.0, "") + moon), [0.0, 20.0, 0.0]) {
        assert_about(flight.jump(), 10.0 / 9.31, flight.dt as f32 * 1.5);
    }
}

#[test]
fn each_frame_counts_by_its_share_and_an_area_and_its_sources_count_once() {
    let acceleration = 100.0 * (std::f32::consts::TAU / 20.0).powi(2);
    let level = Level::new(scene(&ship(SHUTTLE, "fade = 2"))).unwrap();
    for (height, share) in [(2.0, 1.0), (3.5, 0.5), (4.0, 0.25), (5.0, 0.0)] {
        let query = Query::new([0.0, height, 0.0], 0.0);
        let carried = level.field.carry(query, 1e-3).acceleration(Vec3::ZERO);
        assert_near(carried, Vec3::NEG_Z * acceleration * share, 0.01);
        assert_near(
            level.field.sample(query).gravity,
            Vec3::NEG_Y * 10.0 * share,
            1e-4,
        );
    }

    let twin = "[[source]]\nname = 'twin'\nshape = { type = 'sphere', radius = 10 }\nposition = [40, 0, 0]\n";
    for combine in ["nearest", "sum"] {
        let text = format!(
            "{}{twin}[[tier]]\ncombine = '{combine}'",
            planet(10.0, SHUTTLE)
        );
        let field = scene(&text).field().unwrap();
        let midway = field.carry(Query::new([20.0, 0.0, 0.0], 0.0), 1e-3);
        assert_near(
            midway.acceleration(Vec3::ZERO),
            Vec3::NEG_Z * acceleration * 0.5,
            0.01,
        );
    }
}

#[test]
fn bounces_on_a_planet_keep_their_angular_momentum() {
    for mut flight in flights(&planet(10.0, "surface.bounce = 1"), [0.0, 13.0, 0.0]) {
        flight.character.velocity = flight.turn * Vec3::X * 3.0;
        flight.run(Input::default(), 50.0);
        let center = flight.character.capsule(flight.controller.settings()).a;
        let velocity = flight.character.velocity;
        assert_about(center.cross(velocity).length(), 13.3 * 3.0, 0.4);
        let energy = 0.5 * velocity.length_squared() + 9.81 * (center.length() - 10.3);
        assert_about(energy, 4.5 + 9.81 * 3.0, 0.7);
    }
}
