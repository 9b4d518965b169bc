//! Players and bodies on a planet that orbits at 42 m/s, and bodies that a black hole swallows.

use anydown::formats::{self, Syntax};
use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Stance};
use hullfall_sim::{CommandKind, PlayerId, tuning};

use super::{FLOOR, link, start_game, world};
use crate::World;

const RADIUS: f32 = 30.0;

fn planet(more: &str) -> World {
    world(&format!(
        "spawn = [{{ position = [0, {RADIUS}, 0], facing = [0, 0, -1] }}]
        source = [{{ name = 'planet', shape = {{ type = 'sphere', radius = {RADIUS} }}, strength = 12, motion = {{ orbit = {{ center = [400, 0, 0], axis = [0, 1, 0], period = 60 }} }} }}]
        {more}"
    ))
}

/// Returns `point` in the frame of the planet, as that is at `time`.
fn on_planet(world: &World, point: Vec3, time: f64) -> Vec3 {
    let planet = world.level().scene.sources[0].placement.at_time(time);
    planet.pose.to_local(point)
}

#[test]
fn a_teammate_who_jumps_high_is_drawn_straight_over_the_same_ground() {
    let world = planet("marker = [{ tag = 'abilities', text = 'jump_speed = 15' }]");
    let mut game = start_game(&world, link(200), &["Jumper", "Watcher"]);
    game.run_for(1.0);
    game.set_controls(0, Input::default().press(Button::Jump));
    let mut apex = 0.0f32;
    for _ in 0..200 {
        let time = game.next_view(1).time;
        let drawn = on_planet(&world, game.drawn_position(1, 0).unwrap(), time);
        assert!(drawn.with_y(0.0).length() < 0.1, "{drawn}");
        apex = apex.max(drawn.y - RADIUS);
        assert_eq!(game.client(0).stats().last_error, 0.0);
    }
    assert!((apex - 15.0 * 15.0 / 24.0).abs() < 0.1, "{apex}");
}

#[test]
fn crates_near_and_far_are_drawn_where_they_rest_and_cost_no_bandwidth() {
    let places = [
        Vec3::new(0.0, 30.5, -3.0),
        Vec3::X * 30.5,
        Vec3::NEG_Y * 30.5,
        Vec3::Z * 30.5,
    ];
    let crates = places.map(|place| {
        format!("[[body]]\nparent = 'planet'\nshape = {{ type = 'box', size = [1, 1, 1] }}\nposition = {place}\nmass = 9\n")
    });
    let [bare, laden] = [planet(""), planet(&crates.concat())].map(|world| {
        let mut game = start_game(&world, link(200), &["A"]);
        game.run_for(5.0);
        let bytes_before = game.client(0).stats().bytes_received;
        for _ in 0..120 {
            let view = game.next_view(0);
            for (body, place) in view.bodies.iter().zip(places) {
                let drawn = on_planet(&world, body.unwrap().position, view.time);
                assert!(drawn.distance(place) < 0.2, "{drawn}, and not {place}");
            }
        }
        game.client(0).stats().bytes_received - bytes_before
    });
    assert!(
        laden < bare + bare / 10,
        "{laden} bytes, and {bare} with no crates"
    );
}

#[test]
fn a_late_dodge_puts_a_player_back_over_the_same_ground() {
    let world = planet("marker = [{ tag = 'abilities', text = 'jump_speed = 20' }]");
    let mut game = hullfall_sim::Game::solo(world.arena().clone());
    let step = |game: &mut hullfall_sim::Game, kind| {
        let (tick, player) = (game.tick(), PlayerId::FIRST);
        game.step(&[hullfall_sim::Command { tick, player, kind }]);
        game.player(player).unwrap().character
    };
    let jump = Input::default().hold(Button::Jump);
    step(&mut game, CommandKind::Input(Input::default()));
    step(&mut game, CommandKind::Input(jump.press(Button::Jump)));
    let has_fallen =
        (0..300).any(|_| step(&mut game, CommandKind::Input(jump)).stance == Stance::Ragdoll);
    assert!(has_fallen);
    for _ in 0..6 {
        step(&mut game, CommandKind::Input(jump));
    }
    let me = step(&mut game, CommandKind::LateDodge(12));
    assert_eq!(me.health, 100.0);
    let place = on_planet(&world, me.position, game.time());
    assert!(place.distance(Vec3::Y * RADIUS) < 0.2, "{place}");
}

#[test]
fn a_swallowed_crate_vanishes_for_everyone_and_a_new_one_can_be_stood_on() {
    let scene = format!(
        "{FLOOR}body = [{{ shape = {{ type = 'box', size = [2, 0.25, 2] }}, position = [0, 0.125, -4], mass = 30 }}]
        trigger = [{{ tag = 'black_hole', shape = {{ type = 'sphere', radius = 1 }}, position = [-24, 0.1, -4], motion = {{ velocity = [6, 0, 0] }} }}]"
    );
    let mut game = start_game(&world(&scene), link(200), &["A"]);
    let mut ticks_absent = 0;
    for _ in 0..400 {
        ticks_absent += u64::from(game.next_view(0).bodies[0].is_none());
    }
    assert!(
        ticks_absent.abs_diff(tuning::ticks(2.0)) < 5,
        "{ticks_absent}"
    );

    game.client(0)
        .play_script([Input::default().moving([0.0, 1.0]).into(); 40]);
    game.run_for(3.0);
    let host = game.host_character(0);
    let physics = game.server.host.game().physics();
    assert_eq!(
        host.ground.map(|ground| ground.surface),
        physics.surface_of_body(0)
    );
    assert!(
        game.predicted_character(0)
            .unwrap()
            .position
            .distance(host.position)
            < 0.01
    );
}

#[test]
fn a_black_hole_pulses_alike_for_the_host_and_the_prediction() {
    let hole = world(
        "spawn = [{ position = [0, 500, 0] }]
        source = [{ name = 'hole', shape = { type = 'sphere', radius = 1 }, strength = 2, solid = false }]
        trigger = [{ tag = 'black_hole', shape = { type = 'sphere', radius = 1 }, text = 'hole' }]",
    );
    let mut game = start_game(&hole, link(200), &["A"]);
    game.run_for(1.0);
    let mut pulls = Vec::new();
    for _ in 0..300 {
        game.next_view(0);
        pulls.push(game.host_character(0).gravity.length());
        assert_eq!(game.client(0).stats().last_error, 0.0);
    }
    pulls.sort_by(f32::total_cmp);
    assert!((pulls[0] - 1.4).abs() < 0.01 && (pulls[299] - 2.6).abs() < 0.01);
}

#[test]
fn a_black_hole_that_names_no_source_is_refused_at_its_line() {
    let file = format!("{FLOOR}[[trigger]]\ntag = 'black_hole'\nshape = 'plane'\ntext = 'maw'");
    let problem = World::from_loaded(formats::parse(&file, Syntax::Toml).unwrap()).unwrap_err();
    assert_eq!(problem.line(), Some(7), "{problem}");
    assert!(problem.cause().contains("`maw`"), "{problem}");
}
