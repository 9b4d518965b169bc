//! The stations on the left of the avenue.

use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Input, Stance};
use hullfall_sim::entered_trigger;

use crate::visitor::{Visitor, assert_near};

#[test]
fn both_staircases_are_walked_up_and_the_gutter_and_the_crack_are_walked_over() {
    let mut me = Visitor::at("stairs");
    me.walk(&[[-3.0, 0.0, -2.0], [-3.0, 3.0, -10.0], [0.0, 3.0, -10.0]]);
    assert_eq!(me.stars(), 1);
    me.play(|me| me.along(Vec3::NEG_Z), |me| me.position().z < -17.0);
    me.land();
    me.walk(&[[-3.0, 0.25, -17.0], [3.0, 0.25, -17.0]]);
    me.teleport([0.0, 0.5, -13.95]);
    me.play(|me| me.along(Vec3::X), |me| me.position().x > 5.0);

    me.teleport([0.6, 0.0, -6.6]);
    let newel = Vec3::new(2.6, 0.0, -6.6);
    let round_the_newel = |me: &Visitor| {
        let outward = (me.position() - newel).with_y(0.0);
        let correction = outward.normalize() * (1.6 - outward.length());
        me.along(Vec3::Y.cross(outward).normalize() + correction)
    };
    me.play(round_the_newel, |me| me.position().y > 2.99);
    me.walk(&[[2.6, 3.0, -10.0]]);
    assert!(!me.events.contains(&Event::Jumped));
}

#[test]
fn the_movers_carry_and_shove() {
    let mut me = Visitor::at("movers");
    me.walk(&[[-2.0, 0.25, -3.0]]);
    me.hold(Input::default(), 0.5);
    let start = me.position();
    me.hold(Input::default(), 4.0);
    let center = Vec3::new(-2.0, 0.25, -4.5);
    assert_near(me.position().distance(center * 2.0 - start), 0.0, 0.05);

    // The ram's face reaches x = 5.2.
    me.wait(|me| me.center_of("ram").x < 2.21);
    me.teleport([4.0, 0.0, -4.5]);
    me.hold(Input::default(), 1.6);
    assert!(me.position().x > 5.49, "{}", me.position());

    me.teleport([-4.0, 0.0, -8.5]);
    me.wait(|me| me.center_of("lift").y < 0.11);
    me.walk(&[[-4.0, 0.3, -10.6]]);
    me.wait(|me| me.position().y > 4.15);
    me.walk(&[[-3.2, 4.2, -14.3]]);
    me.wait(|me| me.center_of("ferry").x < -1.2);
    me.walk(&[[-1.3, 4.2, -14.3]]);
    me.wait(|me| me.center_of("ferry").x > 1.9);
    assert_eq!(me.ground(), "ferry");
    me.walk(&[[4.4, 4.2, -14.3]]);
    assert_eq!(me.stars(), 1);
}

#[test]
fn ice_is_slid_over_and_its_slope_is_taken_at_a_run() {
    let mut me = Visitor::at("ice");
    let sprint = |me: &Visitor| me.along(Vec3::NEG_Z).hold(Button::Sprint);
    me.play(sprint, |me| me.position().z < -5.0);
    let speed = me.velocity().length();
    me.hold(Input::default(), 0.5);
    assert_near(speed - me.velocity().length(), 0.1 * 12.0 * 0.5, 0.03);
    me.wait(|me| me.stars() == 1);
}

#[test]
fn the_belts_carry_a_standing_player_up_and_down() {
    let mut me = Visitor::at("belts");
    me.walk(&[[-2.5, 0.0, -1.0], [-2.5, 0.3, -3.2]]);
    me.hold(Input::default(), 1.0);
    assert_near(me.velocity().length(), 3.0, 0.05);
    me.wait(|me| me.position().z < -13.8);
    me.walk(&[
        [-2.0, 3.0, -14.8],
        [0.0, 3.0, -15.5],
        [2.5, 3.0, -14.6],
        [2.5, 2.8, -13.0],
    ]);
    assert_eq!(me.stars(), 1);
    me.wait(|me| me.position().z > -2.6);
}

#[test]
fn a_dive_passes_each_hoop_once_and_bounces_back_unhurt() {
    let mut me = Visitor::at("bounce");
    me.walk(&[[-1.0, 0.0, -6.0], [-4.5, 0.0, -9.0]]);
    me.play(
        |me| me.along(Vec3::NEG_Z),
        |me| me.position().y > 9.9 && me.stance() == Stance::Grounded,
    );
    me.walk(&[[-4.5, 10.0, -11.0], [-1.2, 10.0, -11.0]]);
    let has_bounced = |me: &Visitor| matches!(me.events.last(), Some(Event::Bounced { .. }));
    me.play(
        |me| me.toward([1.0, 0.0, -11.0]).moving([0.0, 0.3]),
        has_bounced,
    );
    let scene = &me.game.level().scene;
    let hoops = me
        .events
        .iter()
        .filter_map(|event| entered_trigger(scene, event, "chime"));
    let hoops = Vec::from_iter(hoops.map(|hoop| hoop.text.as_str()));
    assert_eq!(hoops, ["Top hoop", "Middle hoop", "Bottom hoop"]);

    me.wait(|me| me.velocity().y <= 0.0);
    assert_near(me.position().y, 0.25 + 9.75 * 0.85 * 0.85, 0.25);
    assert_eq!(me.character().health, 100.0);
    assert_eq!(me.stars(), 1);
}

#[test]
fn each_one_way_platform_is_jumped_through() {
    let mut me = Visitor::at("one-way");
    me.walk(&[[0.0, 0.0, -9.0]]);
    me.hold(Input::default(), 0.3);
    for height in [2.1, 4.2, 6.3] {
        me.jump(|_| Input::default(), |me| me.stance() == Stance::Grounded);
        assert_near(me.position().y, height, 0.01);
    }
    assert_eq!(me.stars(), 1);
}

#[test]
fn the_bars_let_the_player_through_and_stop_a_crate() {
    let mut me = Visitor::at("groups");
    me.walk(&[[1.4, 0.0, -3.0]]);
    me.hold(me.along(Vec3::NEG_Z).moving([0.0, 0.5]), 3.0);
    let bodies = me.game.physics().bodies();
    let crates = bodies.map(|body| me.to_local(body.pose.position));
    let pushed = crates
        .min_by(|a, b| a.length().total_cmp(&b.length()))
        .unwrap();
    assert_near(pushed.z, -8.94 + 0.45, 0.2);
    me.walk(&[
        [1.4, 0.0, -5.0],
        [-1.0, 0.0, -5.0],
        [-1.0, 0.0, -11.0],
        [0.0, 0.0, -13.0],
    ]);
    assert_eq!(me.stars(), 1);
}

#[test]
fn the_low_rail_is_ground_along_on_foot() {
    let mut me = Visitor::at("rails");
    me.walk(&[[-3.0, 0.0, -0.6]]);
    me.play(
        |me| me.toward([-3.0, 0.0, -30.0]),
        |me| me.position().z < -4.5,
    );
    me.jump(
        |me| me.toward([-3.0, 0.0, -30.0]).moving([0.0, 0.5]),
        |me| me.stance() != Stance::Airborne,
    );
    assert_eq!(me.stance(), Stance::Rail);
    me.wait(|me| me.stance() != Stance::Rail);
    assert_eq!(me.stars(), 1);
}

#[test]
fn the_ring_leads_to_the_planet() {
    let mut me = Visitor::at("rails");
    me.play(
        |me| me.toward([3.0, 0.0, -5.0]),
        |me| me.stance() == Stance::Rail,
    );
    me.land();
    let planet = me.center_of("planet ground");
    assert_near(me.position().distance(planet), 8.0, 0.1);
    assert_eq!(me.character().health, 100.0);
}
