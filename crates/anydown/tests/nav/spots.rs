//! Spatial queries for AI: reachable points, cover, line of sight, and landing prediction.

use std::collections::BTreeSet;

use anydown::glam::Vec3;
use anydown::motion::{Character, Settings};
use anydown::nav::{Agent, landing_spot};

use crate::{Course, block, room, yard};

#[test]
fn random_and_nearest_spots_can_be_reached() {
    let course = Course::new(yard(room(0.0)), Agent::walker());
    let request = course.request([20.0, 0.0, 0.0], [0.0; 3]);
    let spots = Vec::from_iter((0..30).map(|roll| {
        course
            .navigation
            .random_reachable(&course.level, &request, 15.0, roll)
            .unwrap()
    }));
    assert!(
        spots.iter().all(|spot| spot.length() <= 15.0
            && spot.y.abs() < 0.01
            && spot.abs().max_element() > 4.5),
        "{spots:?}"
    );
    assert!(BTreeSet::from_iter(spots.iter().map(|spot| spot.as_ivec3().to_array())).len() > 10);
    assert_eq!(
        course
            .navigation
            .random_reachable(&course.level, &request, 4.0, 0),
        None
    );
    let nearest = course
        .navigation
        .nearest_reachable(&course.level, &request)
        .unwrap();
    assert!((4.5..7.0).contains(&nearest.length()));
}

#[test]
fn cover_is_in_a_walls_shadow_and_a_vantage_is_out_of_it() {
    let course = Course::new(
        yard([block([0.0, 3.0, 0.0], [1.0, 6.0, 12.0])]),
        Agent::walker(),
    );
    let watcher = Vec3::new(-10.0, 1.5, 0.0);
    let is_hidden = |spot: Vec3| spot.x > 0.0 && spot.z.abs() < 6.0 * (spot.x + 10.0) / 9.5;

    let from_the_open = course.request([-4.0, 0.0, 9.0], watcher);
    let cover = course.navigation.cover(&course.level, &from_the_open, 30.0);
    assert!(is_hidden(cover.unwrap()));

    let from_behind_the_wall = course.request([3.0, 0.0, 0.0], watcher);
    let vantage = course
        .navigation
        .vantage(&course.level, &from_behind_the_wall, 30.0);
    assert!(!is_hidden(vantage.unwrap()));
}

#[test]
fn a_falling_target_lands_where_its_parabola_ends() {
    let course = Course::new(yard([]), Agent::walker());
    let mut target = Character::new([0.0, 20.0, 0.0], Vec3::X);
    target.velocity = Vec3::X * 4.0;
    // The fall of 20 m takes 2 s.
    let landing = landing_spot(&course.level, &target, &Settings::default(), 0.0).unwrap();
    assert!(landing.distance(Vec3::X * 8.0) < 0.15);
}

#[test]
fn the_nearest_point_and_a_raycast_stop_a_radius_from_a_wall() {
    let course = Course::new(
        yard([block([0.0, 3.0, 0.0], [0.4, 6.0, 12.0])]),
        Agent::walker(),
    );
    let nearest = course
        .navigation
        .nearest_point(&course.level, &course.request([0.0; 3], [0.3, 0.5, 1.0]));
    assert!(nearest.unwrap().distance(Vec3::new(0.5, 0.0, 1.0)) < 0.02);

    let raycast = |to: [f32; 3]| {
        course
            .navigation
            .raycast(&course.level, &course.request([5.0, 0.0, 0.0], to))
            .unwrap()
    };
    let blocked = raycast([-4.0, 0.0, 4.0]);
    assert!(blocked.position.distance(Vec3::new(0.5, 0.0, 2.0)) < 0.02);
    assert!(blocked.normal.unwrap().distance(Vec3::X) < 0.01);
    let clear = raycast([-1.0, 0.0, 20.0]);
    assert!(clear.normal.is_none() && clear.position.distance(Vec3::new(-1.0, 0.0, 20.0)) < 0.01);
    assert!(
        (29.7..30.0).contains(&raycast([90.0, 0.0, 0.0]).position.x),
        "it stops short of the ledge"
    );
}
