//! Frames that are teleported, with no physics engine.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, MoveSet, Settings};
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose};

use crate::flight::{Flight, flights, planet, ship, ship_id};
use crate::own_moves::Dash;
use crate::support::{assert_near, in_cube, random, rotation, scene};

/// Warps the ship to a random state, and returns whether the character has gone along.
fn warp(flight: &mut Flight, moves: Option<&MoveSet>) -> bool {
    let mut random = random(flight.tick.into());
    let to = Moving {
        pose: Pose::new(in_cube(&mut random, 900.0), rotation(&mut random)),
        velocity: in_cube(&mut random, 100.0),
        spin: in_cube(&mut random, 0.3),
    };
    // A flight turns what rides on the frame, and leaves the frame itself as it was.
    let frame = &mut flight.level.scene.frames[0].placement;
    *frame = frame.within(&Pose::new(Vec3::ZERO, flight.turn).into());
    let mut is_aboard = false;
    let time = flight.time();
    let result = flight.level.warp_frame(ship_id(), to, time, |warp| {
        let settings = flight.controller.settings();
        is_aboard = (warp.moves(moves)).carry_character(&mut flight.character, settings);
    });
    result.unwrap();
    let ship = flight.level.scene.frames[0].placement.at_time(time);
    assert_near(ship.pose.position, to.pose.position, 1e-3);
    is_aboard
}

#[test]
fn a_dash_goes_on_along_the_deck_through_a_warp() {
    let mut moves = MoveSet::default();
    moves.add(Dash { speed: 15.0 }).unwrap();
    for mut flight in flights(&ship("", ""), [-3.0, 0.0, 0.0]) {
        flight.run(Input::default(), 0.2);
        let mut input = Input::default().press(Button::Custom1);
        for tick in 0..flight.ticks_in(1.0 / 6.0) {
            if tick == 2 {
                assert!(warp(&mut flight, Some(&moves)));
            }
            let surroundings = flight.level.surroundings(flight.time(), flight.dt);
            (flight.controller).step(&mut flight.character, &input, &surroundings.moves(&moves));
            flight.tick += 1;
            input = input.continued();
        }
        assert_near(flight.feet(), [-0.5, -2.0, 0.0], 0.02);
    }
}

#[test]
fn a_planet_takes_who_is_in_its_pull_and_leaves_who_is_in_anothers() {
    let other = "[[source]]\nname = 'other'\nshape = { type = 'sphere', radius = 10 }\nposition = [0, 2000, 0]";
    let text = "[[frame]]\nname = 'ship'\n".to_owned() + &planet(10.0, "parent = 'ship'") + other;
    for (height, is_aboard) in [(10.0, true), (400.0, true), (1600.0, false)] {
        for mut flight in flights(&text, [0.0, height, 0.0]) {
            flight.run(Input::default(), 0.1);
            let feet = flight.feet();
            let position = flight.character.position;
            assert_eq!(warp(&mut flight, None), is_aboard);
            if is_aboard {
                assert_near(flight.feet(), feet, 1e-3);
            } else {
                assert_eq!(flight.character.position, position);
            }
        }
    }
}

#[test]
fn a_warp_that_is_refused_moves_nothing() {
    let mut level = Level::new(scene(&ship("", ""))).unwrap();
    let mut character = Character::new(Vec3::Y, Vec3::X);
    let near = Moving::still(Pose::at([5.0, 0.0, 0.0]));
    let mut wild = near;
    wild.velocity = Vec3::NAN;
    for (frame, to, time, cause) in [
        (FrameId::named("shop"), near, 0.0, "no such frame"),
        (
            ship_id(),
            Moving::still(Pose::at([2e5, 0.0, 0.0])),
            0.0,
            "the range is",
        ),
        (ship_id(), wild, 0.0, "NaN"),
        (ship_id(), near, f64::NAN, "NaN"),
    ] {
        let result = level.warp_frame(frame, to, time, |warp| {
            warp.carry_character(&mut character, &Settings::default());
        });
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
        assert_eq!(character.position, Vec3::Y);
        assert_eq!(level.frame_at(ship_id(), 0.0), Some(Moving::default()));
    }
}
