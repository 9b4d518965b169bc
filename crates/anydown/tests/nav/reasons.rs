//! What `explain` says when there is no route.

use anydown::glam::Vec3;
use anydown::nav::{Agent, BadEnd, Break, BreakKind, Move, NoRoute};
use anydown::{Pose, Scene, Shape, Solid};

use crate::{Course, block, room, yard};

fn explain(scene: Scene, to: [f32; 3]) -> Option<NoRoute> {
    let course = Course::new(scene, Agent::new([Move::Walk, Move::Step]));
    course
        .navigation
        .explain(&course.level, &course.request([20.0, 0.0, 9.0], to))
}

#[track_caller]
fn nearest_break(solids: impl IntoIterator<Item = Solid>, to: [f32; 3]) -> Break {
    match explain(yard(solids), to) {
        Some(NoRoute::Disconnected(Some(found))) => found,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_nearest_break_is_named_and_placed() {
    let doorway = Vec3::new(4.25, 0.0, 0.0);
    let narrow = nearest_break(room(0.5), [0.0; 3]);
    assert!(
        narrow.kind == BreakKind::Narrow && narrow.near.distance(doorway) < 0.7,
        "{narrow:?}"
    );

    let lintel = block([4.25, 2.0, 0.0], [0.5, 1.0, 2.0]);
    let low = nearest_break(room(2.0).into_iter().chain([lintel]), [0.0; 3]);
    assert!(
        low.kind == BreakKind::Low && low.near.distance(doorway) < 1.2,
        "{low:?}"
    );

    assert_eq!(nearest_break(room(0.0), [0.0; 3]).kind, BreakKind::Wall);

    let rise = nearest_break([block([0.0, 0.4, 0.0], [4.0, 0.8, 4.0])], [0.0, 0.8, 0.0]);
    assert!(
        matches!(rise.kind, BreakKind::Rise(metres) if (metres - 0.8).abs() < 0.01),
        "{rise:?}"
    );

    let gap = nearest_break(
        [block([38.0, -1.0, 0.0], [10.0, 2.0, 10.0])],
        [38.0, 0.0, 0.0],
    );
    assert!(
        matches!(gap.kind, BreakKind::Gap(metres) if (metres - 3.0).abs() < 0.05),
        "{gap:?}"
    );
}

#[test]
fn a_goal_that_is_no_place_for_the_agent_says_why() {
    let cause = |to: [f32; 3]| match explain(yard([block([0.0, 5.0, 0.0], [10.0, 10.0, 10.0])]), to)
    {
        Some(NoRoute::Goal { cause, .. }) => Some(cause),
        other => other.map(|other| panic!("{other}")),
    };
    assert_eq!(cause([f32::NAN, 0.0, 0.0]), Some(BadEnd::NotFinite));
    assert_eq!(cause([900.0, 0.0, 0.0]), Some(BadEnd::OutOfBounds));
    assert_eq!(cause([0.0, 5.0, 0.0]), Some(BadEnd::Buried));
    assert_eq!(cause([5.0, 5.0, 0.0]), Some(BadEnd::Unwalkable));
    assert_eq!(cause([40.0, 5.0, 0.0]), Some(BadEnd::NoGround));
    assert_eq!(
        cause([20.0, 5.0, 0.0]),
        None,
        "a point in the air means the ground under it"
    );
}

#[test]
fn a_deep_crate_in_the_only_door_is_named_before_the_thinner_wall_beside_it() {
    let doorway = Vec3::new(4.25, 0.0, 0.0);
    let mut course = Course::new(yard(room(1.2)), Agent::new([Move::Walk, Move::Step]));
    course
        .navigation
        .add_obstacle(Shape::cuboid([2.0, 4.0, 1.0]), Pose::at(doorway))
        .unwrap();
    course.navigation.update(&course.level, 0.0);
    let reason = course
        .navigation
        .explain(&course.level, &course.request([20.0, 0.0, 9.0], [0.0; 3]));
    let Some(NoRoute::Disconnected(Some(found))) = reason else {
        panic!("{reason:?}")
    };
    assert_eq!(found.kind, BreakKind::Obstacle);
    assert!(found.near.distance(doorway) < 1.5, "{found:?}");
}
