//! Players who block and push one another, on a link with a round trip of 150 ms.
//!
//! The second player spawns 1.1 m to the right of the first. Both are 0.3 m in radius, and run at 6 m/s.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Stance};

use super::{FLOOR, link, start_game, world};
use crate::simulated::SimulatedNetwork;

fn start(scene: &str, names: &[&str]) -> SimulatedNetwork {
    let mut game = start_game(&world(scene), link(150), names);
    game.run_for(1.5);
    game
}

fn right() -> Input {
    Input::default().moving([1.0, 0.0])
}

/// Plays for `seconds`, and returns each guest's largest prediction error in metres.
fn max_errors(game: &mut SimulatedNetwork, seconds: f64) -> Vec<f32> {
    let mut errors = vec![0.0f32; game.guests.len()];
    for _ in 0..(seconds * 100.0) as u32 {
        game.run_for(0.01);
        for (error, client) in errors.iter_mut().zip(game.clients()) {
            *error = error.max(client.stats().last_error);
        }
    }
    errors
}

#[track_caller]
fn assert_all_below(errors: &[f32], limit: f32) {
    assert!(errors.iter().all(|&error| error < limit), "{errors:?}");
}

#[test]
fn pushing_a_teammate_needs_no_correction_and_both_are_drawn_touching() {
    let mut game = start(FLOOR, &["Pusher", "Pushed"]);
    game.set_controls(0, right());
    let errors = max_errors(&mut game, 0.6);
    assert!(errors[0] < 1e-3, "{errors:?}");
    // The one who is pushed learns of it late, by at most 0.25 s at half the running speed.
    assert!(errors[1] < 0.75, "{errors:?}");

    assert_all_below(&max_errors(&mut game, 2.0), 1e-3);
    assert!((game.host_character(1).velocity.x - 3.0).abs() < 0.05);
    for guest in 0..2 {
        let gap = game.drawn_position(guest, 1).unwrap() - game.drawn_position(guest, 0).unwrap();
        assert!(
            gap.distance(Vec3::X * 0.6) < 0.05,
            "{guest} draws them {gap} apart"
        );
    }

    game.set_controls(0, Input::default());
    game.run_for(1.0);
    let resting = game.drawn_position(1, 1).unwrap();
    assert_all_below(&max_errors(&mut game, 2.0), 1e-4);
    assert!(game.drawn_position(1, 1).unwrap().distance(resting) < 0.005);
}

#[test]
fn two_who_push_against_each_other_stand_still_with_no_correction() {
    let mut game = start(FLOOR, &["A", "B"]);
    game.set_controls(0, right());
    game.set_controls(1, Input::default().moving([-1.0, 0.0]));
    game.run_for(0.8);
    let position = game.host_character(0).position;
    assert_all_below(&max_errors(&mut game, 1.0), 1e-3);
    assert!(game.host_character(0).position.distance(position) < 0.02);
}

#[test]
fn standing_on_a_teammate_who_walks_is_predicted() {
    let mut game = start(FLOOR, &["Rider", "Carrier"]);
    game.set_controls(0, Input::default().press(Button::Jump));
    // The jump lasts 1.2 s until it is down to head height, and drifts 1.1 m in that time.
    game.set_controls(0, Input::default().moving([0.155, 0.0]).hold(Button::Jump));
    while game.predicted_character(0).unwrap().position.y < 2.0 {
        game.step();
    }
    while game.predicted_character(0).unwrap().stance != Stance::Grounded {
        game.step();
    }
    game.set_controls(0, Input::default());
    assert_all_below(&max_errors(&mut game, 1.0), 1e-3);
    assert!(
        game.host_character(0).position.y > 1.7,
        "{}",
        game.host_character(0).position
    );

    game.set_controls(1, Input::default().moving([0.0, 0.5]));
    game.run_for(0.8);
    assert_all_below(&max_errors(&mut game, 1.0), 1e-3);
    let rider = game.host_character(0).position;
    assert!(rider.y > 1.7 && rider.z < -4.0, "{rider}");
}

#[test]
fn pushing_a_dummy_needs_no_correction() {
    let mut game = start(
        &format!("{FLOOR}marker = [{{ tag = 'dummy', position = [8, 0, 0] }}]"),
        &["A"],
    );
    game.set_controls(0, right());
    assert_all_below(&max_errors(&mut game, 3.0), 1e-3);
    let view = game.frame(0).unwrap().later;
    let dummy = view.dummies[0].actor.character.position;
    let gap = dummy - view.players[0].actor.character.position;
    assert!(
        dummy.x > 12.0 && gap.distance(Vec3::X * 0.6) < 0.05,
        "{dummy} {gap}"
    );
}

#[test]
fn four_who_spawn_on_one_spot_all_get_through_a_narrow_door() {
    // A spawn that faces down has no sideways along which to space the players out.
    let scene = "ambient = [0, -10, 0]
        spawn = [{ position = [0, 0, 0], facing = [0, -1, 0] }]
        solid = [
            { shape = { type = 'plane' } },
            { shape = { type = 'box', size = [20, 6, 1] }, position = [10.4, 0, -1.5] },
            { shape = { type = 'box', size = [20, 6, 1] }, position = [-10.4, 0, -1.5] },
        ]";
    let mut game = start(scene, &["A", "B", "C", "D"]);
    for seat in 1..4 {
        let distance = game
            .host_character(0)
            .position
            .distance(game.host_character(seat).position);
        assert!((0.59..2.0).contains(&distance), "{distance}");
    }
    assert_all_below(&max_errors(&mut game, 0.5), 1e-3);

    for _ in 0..80 {
        for guest in 0..4 {
            let position = game.predicted_character(guest).unwrap().position;
            let goal = Vec3::NEG_Z
                * if position.x.abs() < 0.2 || position.z < -1.0 {
                    30.0
                } else {
                    1.0
                };
            game.set_controls(
                guest,
                Input::default().heading(goal - position).moving([0.0, 1.0]),
            );
        }
        game.run_for(0.05);
    }
    for seat in 0..4 {
        let position = game.host_character(seat).position;
        assert!(position.z < -3.0, "{seat} is at {position}");
    }
}
