//! Collision queries: edits of the built-in world, filters, sweeps, moving solids and extrapolation.

#[path = "../support/mod.rs"]
mod support;

mod editing;
mod extrapolation;
mod filters;
mod sweeps;

use anydown::collision::{Capsule, Collision, Hit};
use anydown::glam::Vec3;
use anydown::space::Motion;
use anydown::{Placement, Pose, Shape, Solid};
use rand::RngExt;
use rand_pcg::Pcg64;
use support::{globe, in_cube, rotation};

const RADIUS: f32 = 0.35;

/// A capsule 1.8 m tall, with its middle at `center`.
fn capsule(center: Vec3, up: Vec3) -> Capsule {
    Capsule {
        a: center - up * 0.55,
        b: center + up * 0.55,
        radius: RADIUS,
    }
}

fn contacts(collision: &dyn Collision, capsule: &Capsule, reach: f32, time: f64) -> Vec<Hit> {
    let mut hits = Vec::new();
    collision.contacts(capsule, reach, time, &mut |hit| hits.push(hit));
    hits
}

fn direction(random: &mut Pcg64) -> Vec3 {
    rotation(random) * Vec3::Y
}

fn any_shape(random: &mut Pcg64) -> Shape {
    match random.random_range(0..4) {
        0 => Shape::sphere(random.random_range(0.2..2.0)),
        1 => Shape::torus(random.random_range(1.0..2.0), 0.3),
        2 => globe(random.random_range(0.5..2.0), 4).into(),
        _ => Shape::cuboid(in_cube(random, 4.0).abs() + 0.05),
    }
}

fn any_pose(random: &mut Pcg64, half: f32) -> Pose {
    Pose::new(in_cube(random, half), rotation(random))
}

/// Some of the four kinds of motion, each at up to about `speed` m/s.
fn any_motion(random: &mut Pcg64, speed: f32) -> Motion {
    let mut motion = Motion::default();
    if random.random_bool(0.4) {
        motion = motion.velocity(in_cube(random, speed));
    }
    if random.random_bool(0.4) {
        motion = motion.spin(in_cube(random, speed * 10.0));
    }
    if random.random_bool(0.4) {
        motion = motion.orbit(in_cube(random, 3.0), direction(random), 30.0 / speed);
    }
    if random.random_bool(0.4) {
        motion = motion.shuttle(in_cube(random, 3.0), 10.0 / speed, random.random());
    }
    motion
}

/// A placement near the origin at time zero, with up to two moving ancestors.
fn any_moving_placement(random: &mut Pcg64, speed: f32) -> Placement {
    let mut placement = Placement::from(any_pose(random, 2.0)).moving(any_motion(random, speed));
    for _ in 0..random.random_range(0..3) {
        let parent = Placement::from(any_pose(random, 1.0)).moving(any_motion(random, speed));
        placement = placement.within(&parent);
    }
    placement
}

/// A wall 5 cm thick, which faces along X.
fn thin_wall() -> Solid {
    Solid::new(Shape::cuboid([0.05, 20.0, 20.0]))
}
