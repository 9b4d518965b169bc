//! The mesh against the collision world, among boxes of random size and tilt.
//!
//! `ANYDOWN_SEEDS` gives more levels.

use anydown::collision::{Capsule, Collision};
use anydown::glam::Vec3;
use anydown::nav::{Agent, Follower, Move};
use anydown::space::Aabb;
use anydown::{Pose, Scene};
use rand::{RngExt, SeedableRng};

use crate::{Course, block, plan, turned, yard};

/// The half-width of the part of the yard that has boxes, in metres.
const HALF_WIDTH: f32 = 10.0;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ANYDOWN_SEEDS").map_or(6, |count| count.parse().unwrap())
}

/// Returns a yard of boxes, and the pose by which it has been turned and moved.
fn clutter(rng: &mut rand_pcg::Pcg32) -> (Scene, Pose) {
    let boxes = Vec::from_iter((0..40).map(|index| {
        let center = [
            rng.random_range(-HALF_WIDTH..HALF_WIDTH),
            rng.random_range(-0.5..1.5),
            rng.random_range(-HALF_WIDTH..HALF_WIDTH),
        ];
        let tilt = if index % 3 == 0 { 60.0 } else { f32::EPSILON };
        let degrees = [
            rng.random_range(-tilt..tilt),
            rng.random_range(0.0..180.0),
            rng.random_range(-tilt..tilt),
        ];
        block(center, [(); 3].map(|()| rng.random_range(0.05..3.0)))
            .placed(Pose::at(center).turned(degrees))
    }));
    let pose = Pose::at([(); 3].map(|()| rng.random_range(-300.0..300.0)))
        .turned([(); 3].map(|()| rng.random_range(0.0..360.0)));
    (turned(yard(boxes), pose), pose)
}

/// Returns whether a capsule of `radius` between two heights over `feet` touches nothing.
fn is_free(course: &Course, feet: Vec3, up: Vec3, heights: [f32; 2], radius: f32) -> bool {
    let [a, b] = heights.map(|height| feet + up * height);
    let mut is_free = true;
    course
        .level
        .world
        .contacts(&Capsule { a, b, radius }, 0.0, 0.0, &mut |_| {
            is_free = false
        });
    is_free
}

#[test]
fn the_body_fits_all_over_the_mesh_and_the_mesh_covers_all_open_floor() {
    for seed in seeds() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
        let (scene, pose) = clutter(&mut rng);
        let course = Course::new(scene, Agent::new([Move::Walk, Move::Step]));
        let up = pose.rotation * Vec3::Y;
        let corner = pose.to_world(Vec3::new(25.0, 0.0, 25.0));
        let everywhere = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
        let polygons = course
            .navigation
            .polygons(&course.level, course.agent, everywhere, 0.0);
        for &point in polygons.iter().flat_map(|polygon| &polygon.corners) {
            if let Some(route) = course.route(corner, point) {
                assert!(
                    is_free(&course, route.end(), up, [1.15, 1.45], 0.24),
                    "seed {seed}: {}",
                    pose.to_local(point)
                );
            }
        }
        for _ in 0..500 {
            let point = pose.to_world(Vec3::new(
                rng.random_range(-HALF_WIDTH..HALF_WIDTH),
                0.0,
                rng.random_range(-HALF_WIDTH..HALF_WIDTH),
            ));
            if is_free(&course, point, up, [0.61, 1.6], 0.6)
                && is_free(&course, point, up, [0.11, 0.2], 0.1)
            {
                let nearest = course
                    .navigation
                    .nearest_point(&course.level, &course.request(point, point))
                    .unwrap();
                assert!(
                    nearest.distance(point) < 0.15,
                    "seed {seed}: {}",
                    pose.to_local(point)
                );
            }
        }
    }
}

#[test]
fn the_real_controllers_arrive_on_nearly_every_route_that_is_found() {
    for agent in [
        Agent::walker(),
        Agent::new([Move::Walk, Move::Step]),
        Agent::shifter(),
        Agent::flyer(),
    ] {
        let mut found_count = 0;
        let mut lost = Vec::new();
        for seed in seeds() {
            let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
            let (scene, pose) = clutter(&mut rng);
            let course = Course::new(scene, agent);
            let from = pose.to_world(Vec3::new(HALF_WIDTH + 3.0, 0.0, 0.0));
            for roll in 0..20 {
                let to = course.navigation.random_reachable(
                    &course.level,
                    &course.request(from, pose.position),
                    HALF_WIDTH,
                    roll,
                );
                let Some(route) = to.and_then(|to| course.route(from, to)) else {
                    continue;
                };
                found_count += 1;
                let mut character = route.character_at_start();
                let journey = Follower::new(course.agent, route.end()).travel(
                    &course.navigation,
                    &course.level,
                    &mut character,
                    0.0..40.0,
                );
                if !journey.arrived {
                    let steps = Vec::from_iter(
                        plan(&route)
                            .into_iter()
                            .map(|(kind, point)| format!("{kind:?} {:.2}", pose.to_local(point))),
                    );
                    lost.push(format!(
                        "seed {seed}, roll {roll}: at {:.2} on {steps:?}",
                        pose.to_local(character.position)
                    ));
                }
            }
        }
        assert!(found_count >= seeds().count() * 18, "{found_count}");
        assert!(
            lost.len() * 100 <= found_count,
            "of {found_count}: {lost:#?}"
        );
    }
}

#[test]
fn updates_leave_the_mesh_that_a_whole_rebuild_gives() {
    for (seed, agent) in seeds().zip([Agent::walker(), Agent::shifter()].into_iter().cycle()) {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
        let (scene, pose) = clutter(&mut rng);
        let mut course = Course::new(scene, agent);
        for _ in 0..8 {
            let solid = rng.random_range(1..course.level.scene.solids.len());
            let place = [HALF_WIDTH, 1.0, HALF_WIDTH].map(|limit| rng.random_range(-limit..limit));
            course
                .level
                .place_solid(solid, pose.then(&Pose::at(place)))
                .unwrap();
            course.navigation.update(&course.level, 0.0);
        }
        let everywhere = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
        let updated = course
            .navigation
            .polygons(&course.level, course.agent, everywhere, 0.0);
        course.navigation.rebuild(&course.level, everywhere, 0.0);
        let rebuilt = course
            .navigation
            .polygons(&course.level, course.agent, everywhere, 0.0);
        assert_eq!(updated.len(), rebuilt.len(), "seed {seed}");
        for (updated, rebuilt) in updated.iter().zip(&rebuilt) {
            assert_eq!(updated.corners, rebuilt.corners, "seed {seed}");
            assert_eq!(updated.borders, rebuilt.borders, "seed {seed}");
        }
    }
}
