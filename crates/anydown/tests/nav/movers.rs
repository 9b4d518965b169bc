//! Lifts, ferries, and routes aboard ships and planets that move.

use anydown::glam::Vec3;
use anydown::nav::{Agent, Move};
use anydown::space::{Motion, Placement};
use anydown::{Scene, Shape, Solid, Source};

use crate::{Course, block, room, uses, yard};

fn shuttle(center: [f32; 3], offset: [f32; 3], period: f32, phase: f32) -> Solid {
    let motion = Motion::default().shuttle(offset, period, phase);
    Solid::new(Shape::cuboid([3.0, 0.2, 3.0])).placed(Placement::at(center).moving(motion))
}

#[test]
fn a_walker_waits_for_a_lift_and_rides_it_up_and_down() {
    for phase in [0.0, 0.3, 0.7] {
        let tower = block([0.0, 5.0, 0.0], [8.0, 10.0, 8.0]);
        let lift = shuttle([5.55, 0.0, 0.0], [0.0, 9.9, 0.0], 12.0, phase);
        let course = Course::new(yard([tower, lift]), Agent::new([Move::Walk, Move::Step]));
        for [from, to] in [
            [[15.0, 0.0, 6.0], [-2.0, 10.0, 1.0]],
            [[-2.0, 10.0, 1.0], [15.0, 0.0, 6.0]],
        ] {
            // At worst it waits a whole cycle, and rides for half of one.
            let (route, character) = course.follow(course.request(from, to), 26.0);
            assert!(uses(&route, Move::Ride) && character.position.distance(to.into()) < 0.5);
        }
    }
}

#[test]
fn a_walker_takes_a_ferry_across_a_gap_that_it_cannot_jump() {
    let island = block([55.0, -1.0, 0.0], [10.0, 2.0, 10.0]);
    let ferry = shuttle([31.6, -0.1, 0.0], [16.8, 0.0, 0.0], 14.0, 0.4);
    let course = Course::new(yard([island, ferry]), Agent::walker());
    let (_, character) = course.follow(course.request([20.0, 0.0, 4.0], [56.0, 0.0, 2.0]), 30.0);
    assert!(character.position.distance(Vec3::new(56.0, 0.0, 2.0)) < 0.5);
}

#[test]
fn every_agent_gets_round_a_planet_that_is_moving_fast() {
    let placement = Placement::default().moving(Motion::default().velocity([20.0, 60.0, 0.0]));
    let mut planet = Source::new("planet", Shape::sphere(10.0));
    planet.placement = placement;
    for agent in [Agent::walker(), Agent::shifter(), Agent::flyer()] {
        let course = Course::new(Scene::default().planet(planet.clone()), agent);
        // The walk takes 6.3 s.
        let (_, character) =
            course.follow(course.request([0.0, 10.0, 0.0], [0.0, -10.0, 0.0]), 11.0);
        let seconds = character.position.x / 20.0;
        let local = character.position - Vec3::new(20.0, 60.0, 0.0) * seconds;
        assert!(
            (local.y + 10.0).abs() < 2.0 && local.z.abs() < 1.0,
            "{local}"
        );
    }
}

#[test]
fn a_walker_finds_the_door_of_a_cabin_on_a_deck_that_moves_and_turns() {
    let ship = Placement::default().moving(
        Motion::default()
            .velocity([30.0, 0.0, 0.0])
            .spin([0.0, 10.0, 0.0]),
    );
    let mut scene = yard(room(1.0));
    for solid in &mut scene.solids {
        solid.placement = solid.placement.clone().child_of(&ship);
    }
    let mut hull = Source::new("hull", Shape::Plane);
    hull.placement = ship.clone();
    let course = Course::new(scene.ambient(Vec3::ZERO).source(hull), Agent::walker());
    let goal = Vec3::new(-2.0, 0.0, 2.0);
    let (route, character) = course.follow(course.request([-12.0, 0.0, -3.0], goal), 12.0);
    let miss = |tick: u32| {
        ship.at_time(f64::from(tick) / 60.0)
            .pose
            .to_world(goal)
            .distance(character.position)
    };
    assert!((0..720).map(miss).fold(f32::MAX, f32::min) < 0.5);
    let later = route.at_time(&course.level.world, 9.0);
    assert!(later.end().distance(ship.at_time(9.0).pose.to_world(goal)) < 0.01);
}

#[test]
fn a_shifter_flies_between_two_planets_in_orbit() {
    let moon = |name: &str, x: f32| {
        let mut moon = Source::new(name, Shape::sphere(6.0));
        moon.placement = Placement::at([x, 0.0, 0.0]).moving(Motion::default().orbit(
            [0.0; 3],
            [0.0, 1.0, 0.0],
            90.0,
        ));
        moon
    };
    let sun = Source::new("sun", Shape::sphere(12.0));
    let course = Course::new(
        Scene::default()
            .planet(sun)
            .planet(moon("a", -40.0))
            .planet(moon("b", 40.0)),
        Agent::shifter(),
    );
    let (_, character) = course.follow(course.request([-46.0, 0.0, 0.0], [46.0, 0.0, 0.0]), 40.0);
    // An orbit does not turn the moon, so the goal stays 6 m along X from its centre.
    assert!(((character.position - Vec3::X * 6.0).length() - 40.0).abs() < 0.5);
}
