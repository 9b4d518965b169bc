//! Drivers and passengers.

use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Input, Settings, Stance};
use anydown::space::FrameId;
use anydown::vehicle::SeatError;

use crate::rig::{Rig, forward, holding, rigs};
use crate::support::{assert_about, assert_near};
use crate::tables::{FLOOR, RIDE_HEIGHT, car, ship, solid};

fn mount() -> Input {
    Input::default().press(Button::Mount)
}

/// Returns rigs of a car, with a character at each of these distances to its left.
fn beside_car(distances: &[f32], others: &str) -> Vec<Rig> {
    let car = car("car", &format!("position = [0, {RIDE_HEIGHT}, 0]"));
    let mut rigs = rigs(&format!("{FLOOR}{car}{others}"));
    for rig in &mut rigs {
        for distance in distances {
            rig.add_character([-distance, -RIDE_HEIGHT, 0.0]);
        }
        rig.wait(0.2);
    }
    rigs
}

/// Returns rigs of a ship, with a pilot in its seat and a passenger 3 m aft of its middle.
fn crewed_ship(keys: &str) -> Vec<Rig> {
    let mut rigs = rigs(&format!("{FLOOR}{}", ship(keys)));
    for rig in &mut rigs {
        rig.add_character([0.0, -1.8, -3.5]);
        rig.add_character([1.0, -1.8, 3.0]);
        rig.step(&[mount()]);
        assert_eq!(rig.characters[0].stance, Stance::Seated);
    }
    rigs
}

fn run(rig: &mut Rig, seconds: f32, inputs: &[Input]) {
    for _ in 0..rig.ticks(seconds) {
        rig.step(inputs);
    }
}

#[test]
fn one_character_within_reach_mounts_drives_and_leaves_with_the_speed_of_the_car() {
    for mut rig in beside_car(&[6.0, 2.0, 3.0], "") {
        rig.step(&[mount(); 3]);
        let driving = Vec::from_iter(rig.characters.iter().map(|character| character.vehicle()));
        assert_eq!(driving, [None, Some(FrameId::named("car")), None]);

        run(&mut rig, 2.0, &[Input::default(), forward()]);
        assert_near(rig.aboard(1), [0.0, 0.3, 0.0], 1e-3);
        assert_about(rig.velocity().length(), 25.0, 0.05);

        let (time, before) = (rig.time(), rig.characters[1].velocity);
        let settings = Settings::default();
        (rig.fleet
            .dismount(&mut rig.characters[1], &settings, &rig.level, time))
        .unwrap();
        assert_near(rig.characters[1].velocity, before, 0.01);
        assert_near(rig.aboard(1), [-1.35, -0.3, 0.0], 1e-3);
        rig.wait(3.0);
        assert_eq!(rig.characters[1].stance, Stance::Grounded);
        assert!(rig.state().is_parked(), "a car with no driver stops");
    }
}

#[test]
fn a_character_cannot_mount_through_a_wall() {
    let wall = solid(
        "type = 'box', size = [0.1, 9, 9]",
        "position = [-1.6, 0, 0]",
    );
    for mut rig in beside_car(&[2.0], &wall) {
        rig.step(&[mount()]);
        assert_eq!(rig.characters[0].vehicle(), None);
    }
    for mut rig in rigs(&format!("{FLOOR}{}", ship("position = [0, 2, 0]"))) {
        rig.add_character([0.0, -2.0, -6.5]);
        rig.step(&[mount()]);
        assert_eq!(rig.characters[0].vehicle(), None);
    }
}

#[test]
fn a_driver_gets_out_where_there_is_room_and_never_beyond_a_wall() {
    // A sheet of glass against the left side has room behind it. A tight garage has none at all.
    let glass = solid(
        "type = 'box', size = [0.02, 9, 9]",
        "position = [-0.95, 0, 0]",
    );
    let garage = solid(
        "type = 'box', size = [2, 3, 3.8]",
        "inside = true\nthickness = 0.02",
    );
    for (walls, exit) in [
        (glass, Ok([1.35, -0.3, 0.0])),
        (garage, Err(SeatError::NoRoom)),
    ] {
        for mut rig in beside_car(&[5.0], &walls) {
            let time = rig.time();
            let driver = &mut rig.characters[0];
            rig.fleet.mount(FrameId::named("car"), driver).unwrap();
            let result = rig
                .fleet
                .dismount(driver, &Settings::default(), &rig.level, time);
            assert_eq!(result.err(), exit.err());
            assert_near(rig.aboard(0), exit.unwrap_or([0.0, 0.3, 0.0]), 1e-3);
        }
    }
}

#[test]
fn a_driver_who_is_knocked_down_or_teleported_frees_the_seat() {
    for mut rig in beside_car(&[2.0, 2.5], "") {
        rig.step(&[mount()]);
        let car = FrameId::named("car");
        assert_eq!(
            rig.fleet.mount(car, &mut rig.characters[1]),
            Err(SeatError::Occupied)
        );
        rig.characters[0].hit(0.0, 5.0);
        rig.step(&[]);
        assert_eq!(
            rig.fleet.mount(car, &mut rig.characters[0]),
            Err(SeatError::Unable)
        );
        assert_eq!(rig.fleet.mount(car, &mut rig.characters[1]), Ok(()));
        let here = rig.characters[1].position;
        rig.characters[1].teleport(here);
        rig.step(&[]);
        assert!(!rig.state().has_driver);
    }
}

#[test]
fn a_driver_passes_a_thin_checkpoint_once() {
    let gate = "[[trigger]]\ntag = 'gate'\nparent = 'world'\nposition = [0, 0, -40]\n\
        shape = { type = 'box', size = [10, 10, 0.05] }\n";
    for mut rig in beside_car(&[2.0], gate) {
        rig.step(&[mount()]);
        rig.events.clear();
        run(&mut rig, 3.0, &[holding(Button::Sprint)]);
        assert!(matches!(
            rig.events[..],
            [Event::Entered { .. }, Event::Exited { .. }]
        ));
    }
}

#[test]
fn a_passenger_stands_walks_and_jumps_as_on_still_ground_while_the_ship_boosts_and_loops() {
    for mut rig in crewed_ship("position = [0, 2000, 0]") {
        let looping = holding(Button::Sprint)
            .moving([0.6, -1.0])
            .hold(Button::Rotate);
        run(&mut rig, 3.0, &[looping]);
        assert_near(rig.aboard(1), [1.0, -1.8, 3.0], 0.02);

        let mut jump = Input::default().press(Button::Jump);
        let mut top = f32::MIN;
        for _ in 0..rig.ticks(1.5) {
            rig.step(&[looping, jump]);
            jump = jump.continued();
            top = top.max(rig.aboard(1).y);
        }
        assert_about(top, -1.8 + 1.25, 0.03);
        assert_near(rig.aboard(1), [1.0, -1.8, 3.0], 0.05);

        // It reaches 5 m/s at 45 m/s².
        run(&mut rig, 1.0, &[looping, forward()]);
        assert_near(rig.aboard(1), [1.0, -1.8, 3.0 - 5.0 + 25.0 / 90.0], 0.15);
        assert_near(rig.aboard(0), [0.0, -1.8, -4.5], 0.01);
    }
}

#[test]
fn a_passenger_is_unhurt_and_unmoved_by_a_crash() {
    let keys = "position = [0, 60, 0]\nrotation = [-40, 0, 20]\nmotion.velocity = [20, -60, 0]";
    for mut rig in crewed_ship(keys) {
        let mut impact = 0.0_f32;
        for _ in 0..rig.ticks(6.0) {
            rig.step(&[]);
            impact = impact.max(rig.state().impact);
            assert_near(rig.aboard(1), [1.0, -1.8, 3.0], 0.05);
        }
        assert!(impact > 60.0);
        assert_eq!(rig.characters[1].health, 100.0);
        assert_eq!(rig.characters[1].stance, Stance::Grounded);
    }
}

#[test]
fn a_pilot_stands_up_in_flight_and_stays_by_the_seat() {
    for mut rig in crewed_ship("position = [0, 2000, 0]") {
        run(
            &mut rig,
            3.0,
            &[holding(Button::Sprint)
                .moving([1.0, -1.0])
                .hold(Button::Rotate)],
        );
        rig.step(&[mount()]);
        rig.wait(2.0);
        assert_eq!(rig.characters[0].stance, Stance::Grounded);
        assert_near(rig.aboard(0), [0.0, -1.8, -4.5], 0.05);
        rig.step(&[mount()]);
        assert_near(
            rig.characters[0].up,
            rig.state().pose.rotation * Vec3::Y,
            1e-4,
        );
        assert_eq!(rig.characters[0].stance, Stance::Seated);
    }
}
