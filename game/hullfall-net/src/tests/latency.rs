use std::time::Duration;

use anydown::glam::Vec3;
use anydown::motion::{Button, ControllerKind, Input, Stance};
use hullfall_sim::{News, PlayerId, Target};

use super::{FLOOR, game, link, world};
use crate::{Controls, Hand, Happening};

#[test]
fn a_power_acts_on_the_next_tick_and_every_controller_is_predicted_exactly() {
    for controller in [
        ControllerKind::Walker,
        ControllerKind::Hover,
        ControllerKind::Skater,
    ] {
        let mut game = game(&world(FLOOR), link(200), &["A"]);
        game.wait(2.0);
        game.steer(
            0,
            Controls::from(Input::default().moving([0.0, 1.0])).change_to(controller),
        );
        game.wait(0.5);
        game.steer(
            0,
            Input::default()
                .moving([0.3, 1.0])
                .aiming([0.0, -1.0, -4.0])
                .press(Button::Tether),
        );
        game.wait(0.02);
        assert!(
            game.client(0).predicted().unwrap().0.character.gravity.z < -11.0
                && game.truth(0).gravity.z == 0.0
        );
        game.wait(3.0);
        assert_eq!(
            (
                game.client(0).stats().corrections,
                game.client(0).stats().last_miss
            ),
            (0, 0.0)
        );
        assert!(game.truth(0).powers.active().is_some());
    }
}

#[test]
fn a_dodge_that_arrives_after_the_landing_still_counts_and_one_pressed_too_early_does_not() {
    for (seconds_early, is_hurt) in [(0.04, false), (0.36, true)] {
        let mut game = game(
            &world(&FLOOR.replace("[0, 0, 0]", "[0, 90, 0]")),
            link(100),
            &["A"],
        );
        while game.client(0).landing(seconds_early).is_none() {
            game.step();
        }
        game.steer(0, Input::default().press(Button::Dodge));
        game.seats[0].is_cut_off = true;
        game.wait(0.11);
        game.seats[0].is_cut_off = false;
        let was_down = (0..100).fold(false, |was_down, _| {
            game.step();
            was_down || game.truth(0).stance == Stance::Ragdoll
        });
        game.wait(0.5);
        assert_eq!(
            (
                was_down,
                game.truth(0).stance == Stance::Ragdoll,
                game.truth(0).health < 100.0
            ),
            (!is_hurt, is_hurt, is_hurt)
        );
    }
}

#[test]
fn a_shot_is_judged_against_what_was_seen_up_to_a_quarter_of_a_second_back() {
    // The runner covers 1.6 m in a sixth of a second, four times their own half-width.
    for (round_trip, hits) in [(0, true), (120, true), (400, false)] {
        let mut game = game(&world(FLOOR), link(round_trip), &["Shooter", "Runner"]);
        game.steer(1, Input::default().moving([0.0, 1.0]));
        game.wait(2.0);
        game.steer(1, Input::default().moving([-1.0, 0.0]).hold(Button::Sprint));
        game.wait(1.0);
        let aim = game.drawn(0, 1).unwrap() + Vec3::Y - Vec3::Y * 1.5;
        game.steer(
            0,
            Controls::from(Input::default().aiming(aim)).tap(Hand::Fire),
        );
        game.wait(0.8);
        assert_eq!(
            game.truth(1).stance == Stance::Ragdoll,
            hits,
            "at {round_trip} ms"
        );
    }
}

#[test]
fn a_ping_names_the_thing_that_it_is_on() {
    let scene = format!(
        "{FLOOR}body = [{{ shape = {{ type = 'box', size = [1, 1, 1] }}, position = [0, 0.5, -6], mass = 9 }}]"
    );
    let mut game = game(&world(&scene), link(80), &["A", "B"]);
    for (aim, expected) in [
        ([0.0, -1.0, -6.0], Target::Body(0)),
        (
            [1.0, 0.0, 0.0],
            Target::Player(PlayerId::try_from(1).unwrap()),
        ),
    ] {
        game.steer(
            0,
            Controls::from(Input::default().aiming(aim)).tap(Hand::Ping),
        );
        game.wait(0.6);
        assert!(
            game.client(1)
                .take_happenings()
                .contains(&Happening::News(News::Pinged {
                    player: PlayerId::FIRST,
                    target: expected
                }))
        );
    }
}

#[test]
fn a_teammate_is_drawn_on_the_ground_that_they_ride() {
    let ferry = "ambient = [0, -10, 0]\nspawn = [{ position = [0, 0, 0] }]
        solid = [{ shape = { type = 'box', size = [60, 1, 60] }, position = [0, -0.5, 0], motion = { shuttle = { offset = [8, 0, 0], period = 3 } } }]";
    let mut game = game(&world(ferry), link(200), &["A", "B"]);
    game.wait(1.0);
    let apart = game.truth(1).position - game.truth(0).position;
    for _ in 0..30 {
        game.wait(0.1);
        assert!((game.drawn(0, 1).unwrap() - game.drawn(0, 0).unwrap()).distance(apart) < 0.01);
    }
}

#[test]
fn a_body_on_the_ceiling_is_on_the_ceiling_for_everyone_and_gets_up_with_no_jump() {
    let hall = FLOOR.replace(
        "'plane' } }",
        "'plane' } }, { shape = { type = 'plane' }, position = [0, 20, 0], rotation = [180, 0, 0] }",
    );
    let mut game = game(&world(&hall), link(150), &["Faller", "Watcher"]);
    game.steer(0, Input::default().press(Button::Flip));
    game.wait(3.5);
    assert_eq!(game.truth(0).stance, Stance::Ragdoll);
    let parts = |game: &mut crate::rehearsal::Rehearsal, index: usize| {
        let moment = game.client(index).frame(Duration::ZERO).unwrap().later;
        let posture = moment
            .figures
            .iter()
            .find(|figure| figure.id == PlayerId::FIRST)
            .unwrap()
            .actor
            .posture(&anydown_rapier::Posture::standing(1.8));
        Vec::from_iter(
            anydown_rapier::Part::ALL
                .iter()
                .map(|&part| posture[part].position),
        )
    };
    let mut last = [0, 1].map(|index| parts(&mut game, index));
    assert!(
        last.iter()
            .flatten()
            .all(|part| (19.2..20.05).contains(&part.y)),
        "{last:?}"
    );
    for _ in 0..1000 {
        game.step();
        let now = [0, 1].map(|index| parts(&mut game, index));
        for index in 0..2 {
            let (from, to) = (last[index][0], now[index][0]);
            assert!(
                from.distance(to) < 0.2,
                "client {index} drew a jump from {from} to {to} at {:?}",
                game.now()
            );
        }
        last = now;
    }
    assert!(
        game.truth(0).stance == Stance::Grounded
            && last.iter().all(|parts| (parts[0].y - 19.14).abs() < 0.02)
    );
}
