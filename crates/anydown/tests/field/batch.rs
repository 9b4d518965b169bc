use anydown::field::{Batch, Instructions};
use anydown::glam::Vec3;
use anydown::{Field, Pose, Query, Shape, Source};

use crate::model::any_scene;
use crate::support::{assert_near, in_cube, random, sheet};

/// Returns how many of `points` were away from creases.
fn assert_agrees(field: &Field, points: &[Vec3], time: f64) -> usize {
    let single = |point: Vec3| field.gravity(point, time);
    let is_smooth = |point: Vec3| {
        Vec3::AXES
            .iter()
            .all(|&axis| single(point + axis * 2e-3).distance(single(point - axis * 2e-3)) < 0.04)
    };
    let smooth = Vec::from_iter(points.iter().map(|&point| is_smooth(point)));
    for instructions in Instructions::available() {
        let found = Batch::at(time)
            .instructions(instructions)
            .gravity(field, points);
        for ((&point, found), _) in points
            .iter()
            .zip(found)
            .zip(&smooth)
            .filter(|(_, is_smooth)| **is_smooth)
        {
            assert!(
                found.distance(single(point)) <= 1e-3,
                "{} at {point}: {found}, and not {}",
                instructions.name(),
                single(point)
            );
        }
    }
    smooth.into_iter().filter(|&is_smooth| is_smooth).count()
}

#[test]
fn a_batch_agrees_with_single_queries_in_random_scenes_on_every_instruction_set() {
    let compare = |seed: u64| {
        let mut random = random(seed);
        let field = any_scene(&mut random).field().unwrap();
        println!("seed {seed}");
        assert_agrees(
            &field,
            &Vec::from_iter((0..301).map(|_| in_cube(&mut random, 70.0))),
            seed as f64 * 0.7,
        )
    };
    assert!((0..120).map(compare).sum::<usize>() > 35_000);
}

#[test]
fn a_batch_that_is_shared_among_threads_agrees_in_the_built_in_scenes() {
    for name in anydown::formats::built_in_names() {
        let scene = anydown::formats::load(name).unwrap().scene;
        let extent = scene.extent(3.0);
        assert!(
            assert_agrees(
                &scene.field().unwrap(),
                &Vec::from_iter((0..5000).map(|index| extent.spread(index))),
                3.0
            ) > 4900
        );
    }
}

#[test]
fn close_points_that_search_a_mesh_together_agree() {
    let hills = sheet(40, 40, |u, v| {
        Vec3::new(u * 80.0, (u * 9.0).sin() * (v * 14.0).cos() * 6.0, v * 80.0)
    });
    let field = Field::new(
        [Source::new("hills", hills).placed(Pose::at([1.0; 3]).turned([3.0, 5.0, 7.0]))],
        [],
        [],
    )
    .unwrap();
    let mut random = random(1);
    for _ in 0..30 {
        let center =
            Vec3::new(40.0, 0.0, 40.0) + in_cube(&mut random, 1.0) * Vec3::new(50.0, 20.0, 50.0);
        assert!(
            assert_agrees(
                &field,
                &Vec::from_iter((0..100).map(|_| center + in_cube(&mut random, 3.0))),
                0.0
            ) > 80
        );
    }
}

#[test]
fn spoilt_points_get_no_pull_and_do_not_spoil_their_neighbours() {
    let field = Field::new(
        [Source::new("home", Shape::sphere(1.0))
            .channel("red")
            .strength(2.0)],
        [],
        [],
    )
    .unwrap();
    let points = [Vec3::NAN, Vec3::X * 3.0, Vec3::INFINITY, Vec3::Y * 1e30];
    let found = Batch::at(0.0).channel("red").gravity(&field, &points);
    found
        .into_iter()
        .zip([Vec3::ZERO, Vec3::X * -2.0, Vec3::ZERO, Vec3::Y * -2.0])
        .for_each(|(found, expected)| assert_near(found, expected, 1e-5));
    assert_eq!(
        Batch::at(0.0).gravity(&field, &points[1..2]),
        [field.sample(Query::new(points[1], 0.0)).gravity]
    );
    assert!(Batch::at(0.0).gravity::<Vec3>(&field, &[]).is_empty());
}
