//! Spin gravity, against the physics of a turning frame.

use anydown::bake::{Baked, Recipe};
use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::space::Aabb;
use anydown::{Gravity, Pose, Query, Scene};

use crate::support::{assert_about, assert_near, in_cube, moved, random, scene, world_turns};

/// The habitat's angular speed, in rad/s. It gives 9.81 m/s² at 50 m.
const OMEGA: f32 = 0.442_947;

/// A cylinder along Y with a radius of 50 m, and these `keys` after its own.
fn habitat(keys: &str) -> Scene {
    scene(&format!(
        "ambient = [1, 0, 0]\n[[source]]\nname = 'drum'\ninside = true\nspin_gravity = [0, 25.379, 0]
        shape = {{ type = 'cylinder', radius = 50, height = 200 }}\n{keys}"
    ))
}

#[test]
fn the_pull_is_centrifugal_in_single_batch_and_baked_queries() {
    for turn in world_turns() {
        let pose = Pose::new([3.0, -20.0, 7.0], turn);
        let field = moved(habitat("strength = -3"), pose).field().unwrap();
        let mut recipe = Recipe::new(Aabb::new(pose.position - 25.0, pose.position + 25.0));
        recipe.resolution = 16;
        let baked = Baked::new(&field, &recipe).unwrap();
        let baked = Baked::from_bytes(&baked.to_bytes()).unwrap();

        let random = &mut random(1);
        let mut locals = vec![Vec3::ZERO, Vec3::X * 50.0, Vec3::new(1.0, 99.0, 0.0)];
        locals.extend((0..100).map(|_| in_cube(random, 14.0)));
        let points: Vec<Vec3> = locals.iter().map(|&local| pose.to_world(local)).collect();
        let batch = Batch::at(0.0).gravity(&field, &points);
        for ((local, point), in_batch) in locals.into_iter().zip(points).zip(batch) {
            let expected = turn * local.with_y(0.0) * OMEGA * OMEGA;
            let query = Query::new(point, 0.0);
            assert_near(in_batch, expected, 1e-3);
            assert_near(field.explain(query).contributions[0].pull, expected, 1e-3);
            let mut samples = vec![field.sample(query)];
            if local.length() < 25.0 {
                samples.push(baked.sample(query));
            }
            for sample in samples {
                assert_near(sample.gravity, expected, 0.01);
                assert_near(sample.spin, turn * Vec3::Y * OMEGA, 1e-3);
            }
        }
        let drum = field.find("drum").unwrap();
        assert_about(field.strength_at(drum, 0.0).unwrap(), 9.81, 1e-3);
        assert_about(field.strength_at(drum, 25.0).unwrap(), 4.905, 1e-3);
    }
}

#[test]
fn a_thrown_ball_goes_straight_in_the_frame_of_the_stars() {
    // The habitat drifts, which must change nothing inside it.
    let drift = Vec3::new(30.0, 0.0, -10.0);
    let field = habitat("motion.velocity = [30, 0, -10]").field().unwrap();
    let start = Vec3::X * 49.0;
    let throw = Vec3::new(-12.0, 3.0, 10.0);
    let mut position = start;
    let mut velocity = throw + drift;
    for step in 0..2000 {
        let sample = field.sample(Query::new(position, f64::from(step) * 5e-4));
        velocity += (sample.gravity + sample.coriolis(velocity)) * 5e-4;
        position += velocity * 5e-4;
    }
    let straight = start + throw + (Vec3::Y * OMEGA).cross(start);
    assert_near(position - drift, straight.rotate_y(-OMEGA), 0.02);
}

#[test]
fn spin_fades_with_the_pull_and_ends_outside_the_hull() {
    let spin_at = |keys: &str, point: [f32; 3]| {
        let field = habitat(keys).field().unwrap();
        field.sample(Query::new(point, 0.0)).spin.y / OMEGA
    };
    assert_eq!(spin_at("", [60.0, 0.0, 0.0]), 0.0);
    let halved = "above = [{ falloff = 'constant', factor = 0.5 }]";
    assert_about(spin_at(halved, [40.0, 0.0, 0.0]), 0.5, 1e-4);
    let weightless_room =
        "[[area]]\nshape = { type = 'sphere', radius = 10 }\nyields = false\nfade = 4";
    assert_eq!(spin_at(weightless_room, [1.0, 0.0, 0.0]), 0.0);
    assert_about(spin_at(weightless_room, [8.0, 0.0, 0.0]), 0.5, 1e-4);
    let moon = "[[source]]\nname = 'moon'\nshape = { type = 'sphere', radius = 10 }";
    assert_eq!(spin_at(moon, [12.0, 0.0, 0.0]), 0.0);
    assert_about(spin_at(moon, [30.0, 0.0, 0.0]), 0.5, 1e-4);
}
