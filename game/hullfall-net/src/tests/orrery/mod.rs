//! Scripted guests use each station of the built-in scene `orrery`, with a round trip of 120 ms.

mod visit;

use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Stance};
use hullfall_sim::Game;
use hullfall_sim::tuning::{self, DT};

use self::visit::{ORRERY, Visit};

#[test]
fn each_pad_has_a_clear_flight_nearly_all_the_time() {
    let level = ORRERY.level();
    let blocked_times = |pad: &anydown::scene::Pad| {
        let is_blocked = |&time: &u32| {
            let surroundings = level.surroundings(time.into(), DT);
            pad.flight(&tuning::player(), &surroundings).is_err()
        };
        (
            pad.tag.clone(),
            Vec::from_iter((0..350).step_by(7).filter(is_blocked)),
        )
    };
    let pads = Vec::from_iter(level.scene.pads.iter().map(blocked_times));
    assert!(pads.iter().all(|(_, times)| times.len() <= 7), "{pads:?}");
}

#[test]
fn pads_lead_to_terra_its_moon_and_home() {
    let mut visit = Visit::new(&["A"]);
    visit.take_pad("to terra", "terra ground");
    visit.take_pad("to the moon", "moon");
    visit.take_pad("from the moon", "deck");
    assert_eq!(visit.game.client(0).stats().corrections, 0);
}

#[test]
fn the_car_takes_the_stars_of_the_five_arches() {
    let mut visit = Visit::new(&["A"]);
    visit.take_pad("to dune", "dune");
    visit.walk(0, "car body", [1.9, -0.8, 0.0]);
    visit.press(0, Button::Mount, Stance::Seated);
    for degrees in (2..=11).map(|step| step as f32 * 30.0) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let point = [0.0, 23.0 * cos, -23.0 * sin];
        visit.play(
            0,
            |me| me.toward("dune", point),
            |me| me.distance_to("dune", point) < 3.0,
        );
    }
    assert_eq!(visit.stars(), 5);
    visit.hold(0, Input::default().hold(Button::Brake), 1.5);
    visit.press(0, Button::Mount, Stance::Grounded);
    visit.take_pad("from dune", "deck");
}

#[test]
fn a_pilot_flies_a_passenger_to_ember() {
    let mut visit = Visit::new(&["Pilot", "Passenger"]);
    for (guest, depth) in [(0, -3.0), (1, 0.0)] {
        visit.walk(guest, "cabin floor", [0.0, 0.0, 9.0]);
        visit.walk(guest, "cabin floor", [0.0, 0.0, depth]);
    }
    visit.press(0, Button::Mount, Stance::Seated);
    visit.hold(0, Input::default().hold(Button::Jump), 1.5);
    let over_ember = [0.0, 24.0, 0.0];
    visit.play(
        0,
        |me| {
            let offset = me.point("ember", over_ember) - me.character.position;
            let wish = (offset * 0.6).clamp_length_max(30.0) - me.character.velocity;
            let local = me.character.rotation().conjugate() * wish;
            let mut input = Input::default().moving([local.x, -local.z]).aiming(offset);
            input.held.set(Button::Jump, local.y > 1.0);
            input.held.set(Button::Crouch, local.y < -1.0);
            input
        },
        |me| me.distance_to("ember", over_ember) < 14.0,
    );
    visit.press(0, Button::Mount, Stance::Grounded);
    visit.walk(1, "cabin floor", [-1.5, 0.0, 3.0]);
    visit.hold(0, Input::default(), 1.0);
    for guest in 0..2 {
        assert_eq!(visit.me(guest).ground(), "cabin floor");
        assert!(visit.me(guest).distance_to("ember", [0.0; 3]) < 60.0);
    }
}

#[test]
fn flatland_holds_a_player_to_its_plane_from_the_gate_to_the_pad() {
    const FLAT: &str = "flat ground";
    let mut visit = Visit::new(&["A"]);
    visit.walk(0, FLAT, [-3.0, 0.0, 0.0]);
    visit.walk(0, FLAT, [2.0, 0.0, 0.0]);
    let depth = visit.me(0).character.position.z;
    visit.hold(
        0,
        Input::default().heading([1.0, 0.0, 1.0]).moving([0.0, 1.0]),
        0.5,
    );
    for ledge in [[7.0, 1.0, 0.0], [12.0, 1.0, 0.0]] {
        visit.jump(|me| me.toward(FLAT, ledge));
    }
    visit.walk(0, FLAT, [16.6, 1.0, 0.0]);
    visit.jump(|me| me.toward("big wheel", [0.0; 3]));
    for (wheel, next) in [("big wheel", "small wheel"), ("small wheel", "last block")] {
        assert_eq!(visit.me(0).ground(), wheel);
        visit.play(
            0,
            |me| {
                Input::default()
                    .heading(me.character.up.cross(Vec3::Z))
                    .moving([0.0, 0.5])
            },
            |me| {
                (me.point(next, [0.0; 3]) - me.character.position).angle_between(me.character.up)
                    < 0.15
            },
        );
        visit.hold(0, Input::default(), 0.1);
        visit.jump(|_| Input::default());
    }
    assert_eq!(visit.me(0).ground(), "last block");
    assert!((visit.me(0).character.position.z - depth).abs() < 1e-3);
    visit.take_pad("out of flatland", FLAT);
}

#[test]
fn the_black_hole_swallows_each_crate_from_the_belt_and_no_other() {
    let mut game = Game::new(ORRERY.arena().clone());
    let scene = &ORRERY.level().scene;
    let mut swallowed = vec![0; scene.bodies.len()];
    for _ in 0..tuning::ticks(45.0) {
        let before = Vec::from_iter(game.physics().body_ids());
        game.step(&[]);
        for id in before {
            swallowed[id.index()] += u32::from(game.physics().body(id).is_none());
        }
    }
    for (body, &count) in scene.bodies.iter().zip(&swallowed) {
        assert_eq!(count >= 2, body.name == "fodder", "{swallowed:?}");
    }
}
