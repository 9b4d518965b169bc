//! Path following with the real controller: replanning, avoidance, and journeys through whole
//! levels.

use anydown::glam::Vec3;
use anydown::motion::{Character, Walker};
use anydown::nav::{Agent, Follower, Status};
use anydown::worldgen::{Chain, Rules};
use anydown::{Pose, formats};
use rand::SeedableRng;

use crate::flood::Flood;
use crate::{Course, block, room, yard};

const DT: f64 = 1.0 / 60.0;

/// Runs tick number `tick` of a character that `follower` drives.
fn step(
    course: &Course,
    follower: &mut Follower,
    character: &mut Character,
    tick: u32,
    others: &[Vec3],
) {
    let surroundings = course.level.surroundings(f64::from(tick) * DT, DT);
    let input = follower.input(
        &course.navigation,
        &course.level,
        character,
        &surroundings,
        others,
    );
    Walker::default().step(character, &input, &surroundings);
}

#[test]
fn a_follower_replans_when_it_is_knocked_across_a_wall_and_when_its_goal_moves() {
    for agent in [Agent::walker(), Agent::shifter()] {
        let course = Course::new(yard(room(1.2)), agent);
        let mut follower = Follower::new(course.agent, [-20.0, 0.0, 9.0]);
        let mut character = Character::new([10.0, 0.0, 9.0], Vec3::X);
        for tick in 0..1500 {
            if tick == 30 {
                character.shove([-3.0, 13.0, -8.0], &agent.settings);
            }
            if tick == 500 {
                follower.request.to = Vec3::new(-2.0, 0.0, -2.0);
            }
            step(&course, &mut follower, &mut character, tick, &[]);
        }
        assert!(
            follower.status() == Status::Arrived
                && character.position.distance(follower.request.to) < 1.0,
            "{}",
            character.position
        );
    }
}

#[test]
fn two_followers_that_meet_head_on_pass_each_other() {
    let course = Course::new(yard([]), Agent::walker());
    let starts = [Vec3::X * 8.0, Vec3::X * -8.0];
    let mut characters = starts.map(|start| Character::new(start, Vec3::Z));
    let mut followers = [starts[1], starts[0]].map(|goal| Follower::new(course.agent, goal));
    for tick in 0..400 {
        let feet = characters.map(|character| character.position);
        assert!(feet[0].distance(feet[1]) > 0.6);
        for (follower, character) in followers.iter_mut().zip(&mut characters) {
            step(&course, follower, character, tick, &feet);
        }
    }
    for follower in &followers {
        assert_eq!(follower.status(), Status::Arrived);
    }
}

#[test]
fn a_jump_is_not_taken_when_its_landing_has_gone() {
    let mut course = Course::new(
        yard([block([38.0, -1.0, 0.0], [10.0, 2.0, 10.0])]),
        Agent::walker(),
    );
    let mut follower = Follower::new(course.agent, [39.0, 0.0, 0.0]);
    let mut character = Character::new([20.0, 0.0, 0.0], Vec3::X);
    for tick in 0..20 {
        step(&course, &mut follower, &mut character, tick, &[]);
    }
    assert_eq!(follower.status(), Status::Moving);
    course
        .level
        .place_solid(1, Pose::at([38.0, -1.0, 200.0]))
        .unwrap();
    for tick in 20..600 {
        step(&course, &mut follower, &mut character, tick, &[]);
    }
    assert!(
        character.position.y > -0.01 && follower.status() != Status::Arrived,
        "{}",
        character.position
    );
}

#[test]
fn a_shifter_gets_between_random_surfaces_of_the_foundry() {
    let course = Course::new(formats::load("foundry").unwrap().scene, Agent::shifter());
    let flood = Flood::new(&course.level, course.navigation.bounds(), 2.0);
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    for _ in 0..25 {
        let from = flood.anywhere(&mut rng);
        let to = flood.anywhere(&mut rng);
        course.travel(from, to);
    }
}

#[test]
fn a_shifter_gets_from_a_spheres_entry_to_every_place_and_its_exit() {
    let sphere = Chain::new(0, 1, 200.0, Rules::default())
        .unwrap()
        .sphere(0)
        .unwrap();
    let spawn = sphere.scene.spawns[0].position;
    let course = Course::new(sphere.scene, Agent::shifter());
    for place in &sphere.places {
        course.travel(spawn, place.sockets[0].pose.position);
    }
    course.travel(spawn, sphere.exit * 1.1);
}
