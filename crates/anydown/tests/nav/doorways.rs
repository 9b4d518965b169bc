//! Doorways that are narrow, or cut out of a wall with `subtract`.

use anydown::glam::Vec3;
use anydown::nav::Agent;
use anydown::shape::{Combined, Operation, Part};
use anydown::{Pose, Scene, Shape, Solid};
use rand::RngExt;

use crate::support::{random, rotation};
use crate::{Course, block, turned, yard};

/// A floor that is divided by a wall, whose cutter reaches below the floor.
fn divided_floor(wall_thickness: f32, door_width: f32, door_z: f32) -> Scene {
    let parts = [
        Part::new(Shape::cuboid([wall_thickness, 12.0, 24.0]), Pose::IDENTITY),
        Part::new(
            Shape::cuboid([3.0, 4.6, door_width]),
            Pose::at([0.0, 0.0, door_z]),
        ),
    ];
    Scene::default()
        .ambient([0.0, -9.81, 0.0])
        .solid(block([0.0; 3], [20.0, 0.5, 20.0]))
        .solid(Solid::new(
            Combined::new(Operation::Subtract, parts, 0.0).unwrap(),
        ))
}

#[test]
fn a_walker_finds_a_cut_doorway_wherever_it_is_in_the_wall() {
    let mut missed = Vec::new();
    for wall_thickness in [0.05, 0.3, 1.0, 2.0] {
        for door_width in [0.7, 1.0, 3.0] {
            for door_z in [0.0, 1.0, 2.5, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0] {
                let scene = divided_floor(wall_thickness, door_width, door_z);
                let course = Course::new(scene, Agent::walker());
                if course.route([-5.0, 0.25, 0.0], [5.0, 0.25, 0.0]).is_none() {
                    missed.push([wall_thickness, door_width, door_z]);
                }
            }
        }
    }
    assert!(
        missed.is_empty(),
        "wall, width and place of each door that was missed: {missed:?}"
    );
}

#[test]
fn a_door_that_is_little_wider_than_the_agent_is_found_wherever_it_is() {
    let mut rng = random(7);
    for _ in 0..100 {
        let width = rng.random_range(0.64..0.72);
        let thickness = rng.random_range(0.05..1.0);
        let z = rng.random_range(-5.0..5.0);
        let jambs = [-1.0, 1.0].map(|side| {
            block(
                [4.0, 2.0, z + side * (20.0 + width * 0.5)],
                [thickness, 4.0, 40.0],
            )
        });
        let pose = Pose::new(Vec3::ZERO, rotation(&mut rng));
        let course = Course::new(turned(yard(jambs), pose), Agent::walker());
        course.travel(Vec3::ZERO, pose.to_world(Vec3::X * 8.0));
    }
}
