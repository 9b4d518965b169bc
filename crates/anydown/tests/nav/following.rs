use anydown::glam::Vec3;
use anydown::motion::{Character, Walker};
use anydown::nav::{Agent, Follower, Status};
use anydown::worldgen::{Chain, Rules};
use anydown::{Pose, formats};
use rand::SeedableRng;

use crate::flood::Flood;
use crate::{Course, block, room, yard};

const DT: f64 = 1.0 / 60.0;

fn tick(
    course: &Course,
    follower: &mut Follower,
    character: &mut Character,
    tick: u32,
    others: &[Vec3],
) {
    let around = course.level.surroundings(f64::from(tick) * DT, DT);
    let input = follower.input(
        &course.navigation,
        &course.level,
        character,
        &around,
        others,
    );
    Walker::default().step(character, &input, &around);
}

#[test]
fn one_who_is_knocked_across_a_wall_plans_again_and_so_does_one_whose_goal_moves() {
    for agent in [Agent::walker(), Agent::shifter()] {
        let course = Course::new(yard(room(1.2)), agent);
        let (mut follower, mut character) = (
            Follower::new(course.agent, [-20.0, 0.0, 9.0]),
            Character::new([10.0, 0.0, 9.0], Vec3::X),
        );
        for now in 0..1500 {
            match now {
                30 => _ = character.shove([-3.0, 13.0, -8.0], &agent.settings),
                500 => follower.request.to = Vec3::new(-2.0, 0.0, -2.0),
                _ => {}
            }
            tick(&course, &mut follower, &mut character, now, &[]);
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
fn two_who_meet_head_on_pass_each_other() {
    let (course, ends) = (
        Course::new(yard([]), Agent::walker()),
        [Vec3::X * 8.0, Vec3::X * -8.0],
    );
    let mut pair = [0, 1].map(|one| {
        (
            Follower::new(course.agent, ends[1 - one]),
            Character::new(ends[one], Vec3::Z),
        )
    });
    for now in 0..400 {
        let feet = pair.each_ref().map(|(_, character)| character.position);
        assert!(feet[0].distance(feet[1]) > 0.6);
        pair.iter_mut()
            .for_each(|(follower, character)| tick(&course, follower, character, now, &feet));
    }
    assert!(
        pair.iter()
            .all(|(follower, _)| follower.status() == Status::Arrived)
    );
}

#[test]
fn a_jump_is_not_taken_when_its_landing_has_gone() {
    let mut course = Course::new(
        yard([block([38.0, -1.0, 0.0], [10.0, 2.0, 10.0])]),
        Agent::walker(),
    );
    let (mut follower, mut character) = (
        Follower::new(course.agent, [39.0, 0.0, 0.0]),
        Character::new([20.0, 0.0, 0.0], Vec3::X),
    );
    (0..20).for_each(|now| tick(&course, &mut follower, &mut character, now, &[]));
    assert_eq!(follower.status(), Status::Moving);
    course
        .level
        .place_solid(1, Pose::at([38.0, -1.0, 200.0]))
        .unwrap();
    (20..600).for_each(|now| tick(&course, &mut follower, &mut character, now, &[]));
    assert!(
        character.position.y > -0.01 && follower.status() != Status::Arrived,
        "{}",
        character.position
    );
}

#[test]
fn a_shifter_gets_between_random_surfaces_of_the_foundry() {
    let course = Course::new(formats::load("foundry").unwrap().scene, Agent::shifter());
    let (flood, mut random) = (
        Flood::new(&course.level, course.navigation.bounds(), 2.0),
        rand_pcg::Pcg32::seed_from_u64(1),
    );
    (0..25)
        .for_each(|_| _ = course.travel(flood.anywhere(&mut random), flood.anywhere(&mut random)));
}

#[test]
fn a_shifter_gets_from_a_spheres_entry_to_every_place_and_its_exit() {
    let sphere = Chain::new(0, 1, 200.0, Rules::default())
        .unwrap()
        .sphere(0)
        .unwrap();
    let (spawn, course) = (
        sphere.scene.spawns[0].position,
        Course::new(sphere.scene, Agent::shifter()),
    );
    sphere
        .places
        .iter()
        .for_each(|place| _ = course.travel(spawn, place.sockets[0].pose.position));
    course.travel(spawn, sphere.exit * 1.1);
}
