//! Crowds in a cabin that accelerates and turns, and in a plane.

use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Event, Input, Stance};
use anydown::space::Motion;
use anydown::{Area, Placement, Scene, Shape, Solid, Source};

use super::group::{EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{block, flat, forward, idle, tuned};
use crate::support::{assert_about, assert_near};

/// The distance between the axes of two default characters that touch.
const DIAMETER: f32 = 0.6;
const HEIGHT: f32 = 1.8;

/// Returns a ship that flies a circle at 300 m/s, and one that heaves at up to 8 g and tumbles.
fn ships() -> [Placement; 2] {
    let circle = Motion::default().orbit([-573.0, 0.0, 0.0], Vec3::Y, 12.0);
    let heave = Motion::default().shuttle([0.0, 64.0, 30.0], 4.0, 0.0);
    [
        circle.spin([0.0, 30.0, 0.0]),
        heave.spin([20.0, 10.0, -25.0]),
    ]
    .map(|motion| Placement::default().moving(motion))
}

/// Returns a deck with gravity of its own, and a bulkhead at x = 10.
fn cabin(ship: &Placement) -> Scene {
    let aboard = |solid: Solid| {
        let placement = solid.placement.clone().child_of(ship);
        solid.placed(placement)
    };
    let pull = Source::new("deck", Shape::Plane).strength(10.0);
    let room = Area::new("cabin", Shape::cuboid([40.0; 3]), ["deck"]);
    Scene::default()
        .source(pull.placed(ship.clone()))
        .area(room.placed(ship.clone()))
        .solid(aboard(block([-12.0, -1.0, -6.0], [12.0, 0.0, 6.0])))
        .solid(aboard(block([10.0, 0.0, -6.0], [10.1, 5.0, 6.0])))
}

/// Returns the position of a character in the ship's frame.
fn aboard(group: &Group, ship: &Placement, index: usize) -> Vec3 {
    let pose = ship.at_time(group.time()).pose;
    pose.to_local(group.position(index))
}

#[test]
fn a_push_in_a_cabin_is_the_same_as_on_the_ground() {
    for ship in ships() {
        for case in cases(EVERY_RUNNER) {
            let mut group = Group::new(case, &cabin(&ship));
            group.walker([0.0; 3], Vec3::X, 300.0, forward());
            group.walker([1.0, 0.0, 0.0], Vec3::X, 75.0, idle());
            group.run(0.5);
            let start = aboard(&group, &ship, 1);
            group.run(1.0);
            assert_near(aboard(&group, &ship, 1) - start, [4.0, 0.0, 0.0], 0.1);

            group.watch(1.5, |group| {
                assert_about(group.closest_pair(), DIAMETER, 0.02);
                let events = group.actors.iter().flat_map(|actor| actor.events().iter());
                assert!(!events.into_iter().any(|event| *event == Event::Squeezed));
            });
            assert_near(aboard(&group, &ship, 1), [9.7, 0.0, 0.0], 0.1);
            group.assert_unhurt();
        }
    }
}

#[test]
fn a_rider_in_a_cabin_stays_on_its_carrier() {
    for ship in ships() {
        for case in cases(EVERY_RUNNER) {
            let mut group = Group::new(case, &cabin(&ship));
            group.walker([0.0; 3], Vec3::X, 75.0, idle());
            group.walker([0.0, HEIGHT + 0.2, 0.0], Vec3::X, 75.0, idle());
            group.run(1.0);
            group.actors[0].input = forward();
            group.watch(1.5, |group| {
                let offset = aboard(group, &ship, 1) - aboard(group, &ship, 0);
                assert_near(offset, Vec3::Y * HEIGHT, 0.05);
                assert_eq!(group.actors[1].character.stance, Stance::Grounded);
            });
            // Getting up to speed costs v² / 2a.
            assert_about(aboard(&group, &ship, 1).x, 7.5 - 25.0 / 90.0, 0.15);
            group.assert_unhurt();
        }
    }
}

/// Adds a walker that is held to a plane with the normal Z.
fn add_locked(group: &mut Group, feet: [f32; 3], input: Input) {
    let normal = group.case.turn * Vec3::Z;
    let settings = tuned(|settings| settings.plane_lock = Some(normal));
    let kind = match group.case.runner {
        Runner::Hover => ControllerKind::Hover,
        _ => ControllerKind::Walker,
    };
    group.add(kind, settings, feet, Vec3::X, input);
}

#[test]
fn characters_in_nearby_planes_push_each_other_along_them() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        add_locked(&mut group, [0.0; 3], forward());
        add_locked(&mut group, [1.0, 0.0, 0.3], idle());
        group.run(0.5);
        let start = group.position(1);
        group.watch(1.0, |group| {
            assert_about(group.position(0).z, 0.0, 1e-3);
            assert_about(group.position(1).z, 0.3, 1e-3);
            assert_about(group.closest_pair(), DIAMETER, 0.01);
        });
        assert_about((group.position(1) - start).x, 2.5, 0.05);
    }
}

#[test]
fn characters_that_spawn_on_one_spot_of_a_plane_part_along_it() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        for _ in 0..3 {
            add_locked(&mut group, [0.0; 3], idle());
        }
        group.watch(1.5, |group| {
            for index in 0..3 {
                assert_about(group.position(index).z, 0.0, 1e-3);
            }
        });
        assert_about(group.closest_pair(), DIAMETER, 0.01);
    }
}
