//! The stations on the right of the avenue.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input, MoveId, Stance};
use hullfall_sim::{AimRay, CommandKind, tuning};

use crate::visitor::{Visitor, assert_near};

fn is_grounded(me: &Visitor) -> bool {
    me.stance() == Stance::Grounded
}

fn first_dummy(me: &Visitor) -> Vec3 {
    let (_, dummy) = me.game.dummies().next().unwrap();
    me.to_local(dummy.character.position)
}

#[test]
fn a_dummy_is_pushed_through_the_door_at_half_speed_and_is_stood_on() {
    let mut me = Visitor::at("characters");
    let push = |me: &Visitor| me.toward(first_dummy(me)).moving([0.0, 1.0]);
    me.play(push, |me| first_dummy(me).z < -8.0);
    assert_near(me.velocity().z, -3.0, 0.1);
    me.play(push, |me| me.stars() == 1);
    assert_near(me.position().distance(first_dummy(&me)), 0.6, 0.02);

    me.teleport((first_dummy(&me) + Vec3::Y * 2.5).to_array());
    me.hold(Input::default(), 1.0);
    assert_near(me.position().y, 1.8, 0.02);
}

#[test]
fn a_shot_knocks_a_dummy_down() {
    let mut me = Visitor::at("characters");
    let (_, dummy) = me.game.dummies().next().unwrap();
    me.command(CommandKind::Shoot(AimRay {
        direction: dummy.character.position - me.character().position,
        ticks_ago: 0,
    }));
    let (_, dummy) = me.game.dummies().next().unwrap();
    assert_eq!(dummy.character.stance, Stance::Ragdoll);
}

#[test]
fn the_tunnel_stops_a_standing_player_and_keeps_a_crouched_one_down() {
    let mut me = Visitor::at("crouch");
    let forward = me.along(Vec3::NEG_Z);
    me.hold(forward, 2.0);
    assert!(me.position().z > -5.0);
    me.play(
        |_| forward.hold(Button::Crouch),
        |me| me.position().z < -7.0,
    );
    me.play(
        |_| forward,
        |me| !me.character().moves.is_active(MoveId::Crouch),
    );
    assert!(me.position().z < -12.0);
    assert_eq!(me.stars(), 1);
}

#[test]
fn the_pillars_are_reached_by_air_jumps_which_work_only_here() {
    let mut me = Visitor::at("air jumps");
    me.walk(&[[0.0, 0.0, -3.0]]);
    for top in [[0.0, 3.4, -6.0], [2.5, 6.8, -10.5], [-1.0, 10.2, -14.5]] {
        let steer = |me: &Visitor| me.toward(top);
        me.jump(steer, |me| me.velocity().y < 0.5);
        me.jump(steer, is_grounded);
        me.walk(&[top]);
        me.hold(Input::default(), 0.3);
    }
    assert_eq!(me.stars(), 1);

    me.teleport([0.0, 0.0, 4.0]);
    me.jump(|_| Input::default(), |me| me.velocity().y < 0.5);
    me.jump(|_| Input::default(), |me| me.velocity().y < 0.0);
    assert_near(me.position().y, 2.34, 0.02);
}

#[test]
fn the_chimney_is_climbed_by_wall_jumps() {
    let mut me = Visitor::at("wall jumps");
    me.walk(&[[0.0, 0.0, -10.5]]);
    me.hold(Input::default(), 0.3);
    for side in [Vec3::X, Vec3::NEG_X].into_iter().cycle().take(12) {
        let has_arrived = |me: &Visitor| me.position().dot(side) > 0.99;
        me.jump(|me| me.along(side), has_arrived);
        me.hold(me.along(side).hold(Button::Jump), 0.05);
        if me.position().y > 9.0 {
            break;
        }
    }
    me.walk(&[[2.3f32.copysign(me.position().x), 9.0, -10.5]]);
    me.walk(&[
        [2.3f32.copysign(me.position().x), 9.0, -13.3],
        [2.3, 9.0, -13.3],
        [2.3, 9.0, -10.5],
    ]);
    assert_eq!(me.stars(), 1);
}

#[test]
fn each_ledge_is_mantled() {
    let mut me = Visitor::at("mantling");
    for (height, wall) in [(3.0, -6.0), (6.0, -10.0), (9.0, -13.5)] {
        let forward = |me: &Visitor| me.along(Vec3::NEG_Z);
        me.play(forward, |me| me.position().z < wall + 1.0);
        me.jump(forward, |me| me.stance() == Stance::Mantling);
        me.land();
        assert_near(me.position().y, height, 0.01);
    }
    me.walk(&[[0.0, 9.0, -15.3]]);
    assert_eq!(me.stars(), 1);
}

#[test]
fn the_tower_and_the_column_are_climbed() {
    let mut me = Visitor::at("climbing");
    for top in [[-2.0, 8.0, -10.0], [3.2, 5.5, -12.0]] {
        me.teleport([top[0], 0.0, -5.0]);
        me.play(|me| me.toward(top), |me| me.position().y > 2.0);
        assert_eq!(me.stance(), Stance::Climbing);
        assert_near(me.velocity().y, tuning::player().climb_speed, 0.05);
        me.walk(&[top]);
    }
    assert_eq!(me.stars(), 1);
}

#[test]
fn the_pool_is_swum_dived_in_and_climbed_out_of() {
    let mut me = Visitor::at("water");
    me.play(|me| me.along(Vec3::NEG_Z), |me| me.position().z < -11.0);
    assert_eq!(me.stance(), Stance::Swimming);
    me.play(
        |me| me.toward([0.0, -3.6, -14.0]).hold(Button::Crouch),
        |me| me.stars() == 1,
    );
    me.wait(|me| me.position().y > -1.8);
    me.play(|me| me.along(Vec3::NEG_Z), is_grounded);
    assert_near(me.position().y, 0.0, 0.01);

    // One crate has a third of water's density, and the other twice it.
    let bodies = me.game.physics().bodies();
    let crates = bodies.map(|body| me.to_local(body.pose.position));
    let in_pool = Vec::from_iter(crates.filter(|at| at.x.abs() < 5.0 && at.z < 0.0));
    assert_near(in_pool[0].y, -0.2, 0.25);
    assert_near(in_pool[1].y, -3.6 + 0.45, 0.05);
}

#[test]
fn the_gap_is_crossed_with_a_dash_and_not_without() {
    for has_dash in [false, true] {
        let mut me = Visitor::at("dash");
        let forward = |me: &Visitor| me.along(Vec3::NEG_Z);
        me.play(forward, |me| me.position().z < -4.2);
        me.jump(forward, |me| me.velocity().y < 0.0);
        if has_dash {
            me.step(forward(&me).press(Button::Transfer));
        }
        me.play(forward, is_grounded);
        assert_eq!(me.ground() == "dash landing", has_dash, "{}", me.position());
        if has_dash {
            me.walk(&[[0.0, 3.2, -16.4]]);
            assert_eq!(me.stars(), 1);
        }
    }
}
