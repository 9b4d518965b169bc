//! Routes in levels with water, bouncing ground and spin gravity.

use anydown::glam::Vec3;
use anydown::nav::{Agent, Move, Navigation};
use anydown::scene::Water;
use anydown::{Material, Pose, Scene, Shape, Source};

use crate::{Course, block, room, uses, yard};

#[test]
fn a_walker_goes_round_deep_water() {
    let water = Water::new(Shape::cuboid([10.0, 6.0, 16.0]));
    let course = Course::new(yard([]).water(water), Agent::walker().without(Move::Swim));
    let (route, _) = course.travel([-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]);
    assert!(route.steps.iter().any(|step| step.position.z.abs() > 7.9));

    let dry = Course::new(yard([]), Agent::walker());
    let stored = dry.navigation.to_bytes(&dry.level);
    assert!(Navigation::from_bytes(&stored, &course.level).is_err());
}

#[test]
fn no_jump_is_planned_onto_ground_that_bounces() {
    for bounce in [0.0, 0.8] {
        let mut material = Material::default();
        material.bounce = bounce;
        let island = block([38.0, -1.0, 0.0], [10.0, 2.0, 10.0]).material(material);
        let course = Course::new(yard([island]), Agent::walker());
        let route = course.route([20.0, 0.0, 0.0], [39.0, 0.0, 0.0]);
        assert_eq!(route.is_some(), bounce == 0.0);
    }
}

#[test]
fn a_gap_in_a_habitat_can_be_jumped_only_against_the_spin() {
    // The floor is 50 m from the axis. At 5 m/s, Coriolis changes a runner's weight by 4.4 m/s².
    // So in the frame of the stars, a jump covers 3.7 m spinward and 6.3 m the other way. The gap is 5.8 m.
    let drum = Source::new("drum", Shape::sphere(80.0))
        .inside()
        .spin_gravity([0.0, 0.0, 25.379]);
    let mut scene = Scene::default().source(drum);
    for degrees in [-6.8, 6.8] {
        let turn = Pose::IDENTITY.turned([0.0, 0.0, degrees]);
        let pose = turn.then(&Pose::at([0.0, -50.5, 0.0]));
        scene = scene.solid(block([0.0; 3], [6.0, 1.0, 6.0]).placed(pose));
    }
    let course = Course::new(scene, Agent::walker());
    let spinward = Vec3::new(5.92, -49.65, 0.0);
    let antispinward = spinward.with_x(-spinward.x);
    assert_eq!(course.route(antispinward, spinward), None);
    let (route, _) = course.travel(spinward, antispinward);
    assert!(uses(&route, Move::Jump));
}

#[test]
fn a_hut_that_floats_over_a_vast_plain_is_entered_and_left() {
    // The plain makes the voxels far larger than the hut, whose door faces away from the start.
    let hut = Pose::at([37.0, 3.0, 21.0]);
    let floor = block([0.0, -0.25, 0.0], [9.0, 0.5, 9.0]);
    let mut scene = yard([block([0.0, -1.0, 0.0], [2000.0, 2.0, 2000.0])]);
    for mut solid in room(1.2).into_iter().chain([floor]) {
        solid.placement.pose = hut.then(&solid.placement.pose);
        scene = scene.solid(solid);
    }
    for agent in [Agent::shifter(), Agent::flyer()] {
        let course = Course::new(scene.clone(), agent);
        let inside = hut.to_world(Vec3::new(2.5, 0.0, 3.0));
        course.travel([0.0; 3], inside);
        course.travel(inside, [0.0; 3]);
    }
}
