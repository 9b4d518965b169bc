//! The velocity of a character that others push or carry is the one at which it moves.

use anydown::glam::Vec3;
use anydown::scene::Rail;
use anydown::space::Motion;
use anydown::{Placement, Scene, Shape, Solid};

use super::group::{EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{flat, forward, idle, planet};
use crate::support::{assert_about, assert_near};

#[test]
fn a_rail_pushes_a_bystander_at_its_own_speed() {
    let rail = Rail::through([[0.0, 0.05, 0.0], [40.0, 0.05, 0.0]]).unwrap();
    let scene = flat().rail(rail.speed(10.0));
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        group.walker([0.0; 3], Vec3::X, 75.0, idle());
        group.walker([3.0, 0.0, 0.0], Vec3::X, 75.0, idle());
        group.run(0.8);
        let start = group.position(1);
        group.run(0.1);
        assert_about((group.position(1) - start).x / 0.1, 10.0, 0.3);
        assert_about(group.velocity(0).x, 10.0, 0.3);
        assert_about(group.velocity(1).x, 10.0, 0.3);
    }
}

#[test]
fn a_rider_on_a_small_planet_moves_faster_than_its_carrier() {
    let scene = Scene::default().planet(planet(Shape::sphere(3.0)));
    for case in cases(&[Runner::Plain, Runner::Engine]) {
        let mut group = Group::new(case, &scene);
        group.walker([0.0, 3.0, 0.0], Vec3::X, 75.0, idle());
        group.walker([0.0, 4.85, 0.0], Vec3::X, 75.0, idle());
        group.run(0.5);
        group.actors[0].input = forward();
        group.run(1.0);
        // Their lower spheres are 3.3 m and 5.1 m from the centre.
        assert_near(group.velocity(1), group.velocity(0) * 5.1 / 3.3, 0.3);
    }
}

#[test]
fn a_character_that_a_wall_shoves_through_another_is_no_faster_than_the_wall() {
    let wall = Solid::new(Shape::cuboid([0.1, 4.0, 10.0])).placed(
        Placement::at([-20.0, 2.0, 0.0]).moving(Motion::default().velocity([80.0, 0.0, 0.0])),
    );
    let scene = flat().solid(wall);
    for case in cases(&[Runner::Plain, Runner::Engine]) {
        for x in [4.5, 5.0, 5.5] {
            let mut group = Group::new(case, &scene);
            group.walker([0.0; 3], Vec3::X, 75.0, idle());
            group.walker([x, 0.0, 0.0], Vec3::X, 75.0, idle());
            group.watch(0.5, |group| {
                assert!(group.velocity(1).x < 80.5, "{}", group.velocity(1));
            });
            assert!(group.position(1).x > 20.0);
        }
    }
}
