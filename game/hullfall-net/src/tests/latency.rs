//! Prediction, interpolation and lag compensation on links with latency.

use anydown::glam::Vec3;
use anydown::motion::{Button, ControllerKind, Input, Stance};
use anydown_rapier::{Part, Posture};
use hullfall_sim::{GameEvent, PlayerId, Target};

use super::{FLOOR, link, start_game, world};
use crate::simulated::SimulatedNetwork;
use crate::{ClientEvent, Controls, GameButton};

#[test]
fn a_power_acts_on_the_next_tick_and_every_controller_is_predicted_exactly() {
    for controller in [
        ControllerKind::Walker,
        ControllerKind::Hover,
        ControllerKind::Skater,
    ] {
        let mut game = start_game(&world(FLOOR), link(200), &["A"]);
        game.run_for(2.0);
        let forward = Input::default().moving([0.0, 1.0]);
        game.set_controls(0, Controls::from(forward).change_to(controller));
        game.run_for(0.5);
        let tether = Input::default()
            .moving([0.3, 1.0])
            .aiming([0.0, -1.0, -4.0])
            .press(Button::Tether);
        game.set_controls(0, tether);
        game.run_for(0.02);
        assert!(game.predicted_character(0).unwrap().gravity.z < -11.0);
        assert_eq!(game.host_character(0).gravity.z, 0.0);

        game.run_for(3.0);
        let stats = game.client(0).stats();
        assert_eq!(stats.corrections, 0);
        assert_eq!(stats.last_error, 0.0);
        assert!(game.host_character(0).powers.active().is_some());
    }
}

#[test]
fn a_dodge_that_arrives_after_the_landing_still_counts_and_one_pressed_too_early_does_not() {
    let high_spawn = world(&FLOOR.replace("[0, 0, 0]", "[0, 90, 0]"));
    for (seconds_early, is_hurt) in [(0.04, false), (0.36, true)] {
        let mut game = start_game(&high_spawn, link(100), &["A"]);
        while game.client(0).predict_landing(seconds_early).is_none() {
            game.step();
        }
        game.set_controls(0, Input::default().press(Button::Dodge));
        game.guests[0].is_cut_off = true;
        game.run_for(0.11);
        game.guests[0].is_cut_off = false;
        let mut was_ragdoll = false;
        for _ in 0..100 {
            game.step();
            was_ragdoll |= game.host_character(0).stance == Stance::Ragdoll;
        }
        game.run_for(0.5);

        // The late dodge undoes a landing that has happened. The early one is pressed long before
        // its landing.
        assert_eq!(was_ragdoll, !is_hurt);
        let character = game.host_character(0);
        assert_eq!(character.stance == Stance::Ragdoll, is_hurt);
        assert_eq!(character.health < 100.0, is_hurt);
    }
}

#[test]
fn a_shot_is_lag_compensated_for_up_to_a_quarter_of_a_second() {
    // The runner covers 1.6 m in a sixth of a second, four times their own half-width.
    for (round_trip_ms, should_hit) in [(0, true), (120, true), (400, false)] {
        let mut game = start_game(&world(FLOOR), link(round_trip_ms), &["Shooter", "Runner"]);
        game.set_controls(1, Input::default().moving([0.0, 1.0]));
        game.run_for(2.0);
        game.set_controls(1, Input::default().moving([-1.0, 0.0]).hold(Button::Sprint));
        game.run_for(1.0);
        let chest = game.drawn_position(0, 1).unwrap() + Vec3::Y;
        let eyes = Vec3::Y * 1.5;
        let aiming = Controls::from(Input::default().aiming(chest - eyes));
        game.set_controls(0, aiming.tap(GameButton::Fire));
        game.run_for(0.8);
        let is_hit = game.host_character(1).stance == Stance::Ragdoll;
        assert_eq!(is_hit, should_hit, "at {round_trip_ms} ms");
    }
}

#[test]
fn a_ping_names_the_thing_that_it_is_on() {
    let scene = format!(
        "{FLOOR}body = [{{ shape = {{ type = 'box', size = [1, 1, 1] }}, position = [0, 0.5, -6], mass = 9 }}]"
    );
    let mut game = start_game(&world(&scene), link(80), &["A", "B"]);
    let teammate = PlayerId::try_from(1).unwrap();
    for (aim, target) in [
        ([0.0, -1.0, -6.0], Target::Body(0)),
        ([1.0, 0.0, 0.0], Target::Player(teammate)),
    ] {
        let aiming = Controls::from(Input::default().aiming(aim));
        game.set_controls(0, aiming.tap(GameButton::Ping));
        game.run_for(0.6);
        let expected = ClientEvent::Game(GameEvent::Pinged {
            player: PlayerId::FIRST,
            target,
        });
        assert!(game.client(1).take_events().contains(&expected));
    }
}

#[test]
fn a_teammate_is_drawn_on_the_ground_that_they_ride() {
    let ferry = "ambient = [0, -10, 0]\nspawn = [{ position = [0, 0, 0] }]
        solid = [{ shape = { type = 'box', size = [60, 1, 60] }, position = [0, -0.5, 0], motion = { shuttle = { offset = [8, 0, 0], period = 3 } } }]";
    let mut game = start_game(&world(ferry), link(200), &["A", "B"]);
    game.run_for(1.0);
    let offset = game.host_character(1).position - game.host_character(0).position;
    for _ in 0..30 {
        game.run_for(0.1);
        let drawn_offset = game.drawn_position(0, 1).unwrap() - game.drawn_position(0, 0).unwrap();
        assert!(drawn_offset.distance(offset) < 0.01);
    }
}

/// Returns where a guest draws each part of the first player's body, starting with the pelvis.
fn drawn_parts(game: &mut SimulatedNetwork, guest: usize) -> Vec<Vec3> {
    let view = game.frame(guest).unwrap().later;
    let player = view
        .players
        .iter()
        .find(|player| player.id == PlayerId::FIRST);
    let posture = player.unwrap().actor.posture(&Posture::standing(1.8));
    Part::ALL
        .iter()
        .map(|&part| posture[part].position)
        .collect()
}

#[test]
fn a_body_on_the_ceiling_is_on_the_ceiling_for_everyone_and_gets_up_with_no_jump() {
    let hall = FLOOR.replace(
        "'plane' } }",
        "'plane' } }, { shape = { type = 'plane' }, position = [0, 20, 0], rotation = [180, 0, 0] }",
    );
    let mut game = start_game(&world(&hall), link(150), &["Faller", "Watcher"]);
    game.set_controls(0, Input::default().press(Button::Flip));
    game.run_for(3.5);
    assert_eq!(game.host_character(0).stance, Stance::Ragdoll);
    let parts = [0, 1].map(|guest| drawn_parts(&mut game, guest));
    for part in parts.iter().flatten() {
        assert!((19.2..20.05).contains(&part.y), "{parts:?}");
    }

    let mut pelvises = parts.map(|parts| parts[0]);
    for _ in 0..1000 {
        game.step();
        for (guest, pelvis) in pelvises.iter_mut().enumerate() {
            let next = drawn_parts(&mut game, guest)[0];
            assert!(
                pelvis.distance(next) < 0.2,
                "client {guest} drew a jump from {pelvis} to {next} at {:?}",
                game.now()
            );
            *pelvis = next;
        }
    }
    assert_eq!(game.host_character(0).stance, Stance::Grounded);
    for pelvis in pelvises {
        assert!((pelvis.y - 19.14).abs() < 0.02);
    }
}

#[test]
fn a_ragdoll_that_falls_during_an_outage_is_drawn_where_it_lies_soon_afterward() {
    let hall = FLOOR.replace(
        "'plane' } }",
        "'plane' } }, { shape = { type = 'plane' }, position = [0, 20, 0], rotation = [180, 0, 0] }",
    ) + "marker = [{ tag = 'abilities', text = 'ragdoll_time = 9' }]";
    let mut game = start_game(&world(&hall), link(300), &["Faller", "Watcher"]);
    game.set_controls(0, Input::default().press(Button::Flip));
    game.run_for(1.5);
    let errors = |game: &mut SimulatedNetwork| {
        let faller = game.server.host.game().player(PlayerId::FIRST).unwrap();
        let pelvis = faller.pelvis().unwrap().position;
        [0, 1].map(|guest| drawn_parts(game, guest)[0].distance(pelvis))
    };
    for (is_cut_off, seconds) in [(true, 3.0), (false, 0.7)] {
        for guest in &mut game.guests {
            guest.is_cut_off = is_cut_off;
        }
        game.run_for(seconds);
        let [own, seen] = errors(&mut game);
        if is_cut_off {
            assert!(seen > 4.0, "the watcher knew of the fall");
        } else {
            assert!(own < 0.05 && seen < 0.05, "{own} m and {seen} m out");
        }
    }
}
