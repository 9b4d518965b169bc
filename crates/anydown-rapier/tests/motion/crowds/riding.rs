//! Characters that stand on other characters.

use anydown::actor::Crowd;
use anydown::glam::Vec3;
use anydown::motion::{Button, Stance};
use anydown::{Scene, Shape};

use super::group::{EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{block, flat, forward, idle, planet};
use crate::support::{assert_about, assert_near};

const HEIGHT: f32 = 1.8;

/// Drops `count` characters onto one another, above ground at the height `base`.
fn tower(group: &mut Group, count: usize, base: f32) {
    for floor in 0..count {
        let feet = [0.0, base + floor as f32 * (HEIGHT + 0.2), 0.0];
        group.walker(feet, Vec3::X, 75.0, idle());
    }
    group.run(1.5);
}

fn carrier_of(group: &Group, rider: usize) -> Option<u64> {
    Crowd::member_id(group.actors[rider].character.ground?.surface)
}

#[test]
fn a_tower_of_three_walks_off_and_stops_together() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        tower(&mut group, 3, 0.0);
        for input in [forward(), idle()] {
            group.actors[0].input = input;
            group.watch(1.0, |group| {
                for rider in 1..3 {
                    assert_eq!(carrier_of(group, rider), Some(rider as u64 - 1));
                    let offset = group.position(rider) - group.position(rider - 1);
                    assert_near(offset, Vec3::Y * HEIGHT, 0.03);
                }
            });
            assert_near(group.velocity(2), group.velocity(0), 0.05);
        }
        assert!(group.position(2).x > 4.5);
        group.assert_unhurt();
    }
}

#[test]
fn a_rider_is_carried_round_a_planet() {
    let scene = Scene::default().planet(planet(Shape::sphere(6.0)));
    for case in cases(&[Runner::Plain]) {
        let mut group = Group::new(case, &scene);
        tower(&mut group, 2, 6.0);
        group.actors[0].input = forward();
        group.watch(4.0, |group| assert_eq!(carrier_of(group, 1), Some(0)));
        assert!(group.position(0).y < -5.0);
        assert_near(
            group.position(1),
            group.position(0) * (6.0 + HEIGHT) / 6.0,
            0.05,
        );
    }
}

#[test]
fn a_rider_jumps_with_its_carriers_speed() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        tower(&mut group, 2, 0.0);
        group.actors[0].input = forward();
        group.run(0.5);
        group.actors[1].input = idle().press(Button::Jump);
        group.run(0.5);
        // It leaves at 5 m/s, so it is at its apex, 1.25 m up, and still over its carrier.
        assert_near(
            group.position(1) - group.position(0),
            [0.0, HEIGHT + 1.25, 0.0],
            0.06,
        );
    }
}

#[test]
fn a_rider_goes_down_and_up_with_a_crouch_and_is_not_thrown() {
    for case in cases(&[Runner::Plain, Runner::Engine]) {
        let mut group = Group::new(case, &flat());
        tower(&mut group, 2, 0.0);
        group.actors[0].input = idle().hold(Button::Crouch);
        group.run(1.0);
        assert_about(group.position(1).y, 1.1, 0.02);
        group.actors[0].input = idle();
        group.watch(1.0, |group| assert!(group.position(1).y < HEIGHT + 0.02));
        assert_near(group.position(1), [0.0, HEIGHT, 0.0], 0.02);
    }
}

#[test]
fn a_low_lintel_scrapes_a_rider_off() {
    let scene = flat().solid(block([2.0, 2.0, -5.0], [2.05, 9.0, 5.0]));
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        tower(&mut group, 2, 0.0);
        group.actors[0].input = forward();
        group.watch(2.0, |group| {
            let rider = group.position(1);
            assert!(rider.x < 1.8 || rider.y < 0.55, "{rider}");
        });
        assert!(group.position(0).x > 8.0);
        assert_about(group.position(1).y, 0.0, 0.02);
    }
}

#[test]
fn a_jump_cannot_push_a_rider_through_a_roof() {
    let scene = flat().solid(block([-5.0, 4.0, -5.0], [5.0, 4.05, 5.0]));
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        tower(&mut group, 2, 0.0);
        group.actors[0].input = idle().press(Button::Jump);
        group.watch(1.5, |group| {
            assert!(group.position(1).y < 4.0 - HEIGHT + 0.01);
            assert!(group.position(1).y - group.position(0).y > HEIGHT - 0.05);
        });
        assert_near(group.position(1), [0.0, HEIGHT, 0.0], 0.05);
        assert_eq!(group.actors[0].character.stance, Stance::Grounded);
    }
}
