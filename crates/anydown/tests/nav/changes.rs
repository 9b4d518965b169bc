//! Incremental rebuilding, obstacles, changes of gravity, serialization, and invalid input.

use anydown::glam::Vec3;
use anydown::nav::{Agent, Move, Navigation};
use anydown::scene::Body;
use anydown::space::Aabb;
use anydown::{Level, Pose, Shape};
use rand::{RngExt, SeedableRng};

use crate::{Course, block, room, yard};

/// Points on the floor, outside and inside the room.
const OUTSIDE: [f32; 3] = [20.0, 0.0, 9.0];
const INSIDE: [f32; 3] = [-2.0, 0.0, 2.0];

#[test]
fn a_door_that_opens_and_shuts_is_rebuilt_where_it_is() {
    for agent in [Agent::walker(), Agent::shifter()] {
        let shut = Pose::at([4.25, 1.2, 0.0]);
        let open = Pose::at([4.25, -1.25, 0.0]);
        let mut course = Course::new(
            yard(room(1.2)).solid(block([0.0; 3], [0.4, 2.4, 1.3]).placed(shut)),
            agent,
        );
        let door = course.level.scene.solids.len() - 1;
        let doorway = Aabb::new([4.0, 0.0, -0.7], [4.5, 2.4, 0.7]);
        for pose in [open, shut, open] {
            let was_open = pose == shut;
            assert_eq!(course.route(OUTSIDE, INSIDE).is_some(), was_open);
            course.level.place_solid(door, pose).unwrap();
            course.navigation.rebuild(&course.level, doorway, 0.0);
        }
        course.travel(OUTSIDE, INSIDE);
    }
}

#[test]
fn wreckage_that_moves_into_empty_space_is_found_there() {
    let mut course = Course::new(
        yard([
            block([0.0, 90.0, 0.0], [4.0; 3]),
            block([60.0, 120.0, 60.0], [1.0; 3]),
        ]),
        Agent::shifter(),
    );
    course
        .level
        .place_solid(1, Pose::at([0.0, 50.0, 0.0]))
        .unwrap();
    for y in [90.0, 50.0] {
        let region = Aabb::new([-2.0, y - 2.0, -2.0], [2.0, y + 2.0, 2.0]);
        course.navigation.rebuild(&course.level, region, 0.0);
    }
    let polygon_count_near = |y: f32| {
        let region = Aabb::new([-3.0, y - 3.0, -3.0], [3.0, y + 3.0, 3.0]);
        let polygons = course
            .navigation
            .polygons(&course.level, course.agent, region, 0.0);
        polygons
            .iter()
            .filter(|polygon| region.distance(polygon.corners[0]) == 0.0)
            .count()
    };
    assert_eq!(polygon_count_near(90.0), 0);
    assert_eq!(polygon_count_near(50.0), 6, "each face is a polygon");
    course.travel([0.0; 3], [0.0, 52.0, 0.0]);
}

#[test]
fn stored_data_gives_the_same_routes_and_corrupt_data_is_refused() {
    let course = Course::new(yard(room(1.2)), Agent::shifter());
    let bytes = course.navigation.to_bytes(&course.level);
    let mut loaded = Navigation::from_bytes(&bytes, &course.level).unwrap();
    assert_eq!(
        loaded
            .add_agent(&course.level, Agent::shifter(), 0.0)
            .unwrap(),
        course.agent
    );
    assert_eq!(
        loaded.route(&course.level, &course.request(OUTSIDE, INSIDE)),
        course.route(OUTSIDE, INSIDE)
    );

    let cause = |bytes: &[u8], level: &Level| {
        Navigation::from_bytes(bytes, level)
            .unwrap_err()
            .cause()
            .to_owned()
    };
    assert!(cause(&bytes, &Level::new(yard([])).unwrap()).contains("other solids"));
    // The format's version is the four bytes after the magic word.
    let mut later_format = bytes.clone();
    later_format[8..12].copy_from_slice(&3_u32.to_le_bytes());
    assert!(cause(&later_format, &course.level).contains("format 3"));
    // This covers every byte of the header, and a sample of the rest.
    for index in (0..40).chain((0..bytes.len()).step_by(bytes.len() / 20)) {
        let mut corrupted = bytes.clone();
        corrupted[index] ^= 0x10;
        let truncated = &bytes[..index];
        assert!(Navigation::from_bytes(&corrupted, &course.level).is_err());
        assert!(Navigation::from_bytes(truncated, &course.level).is_err());
    }
}

#[test]
fn stored_data_is_refused_after_any_change_to_a_solid_or_to_the_gravity() {
    let text = "ambient = [0, -9.81, 0]\n\
        [[source]]\nname = 'well'\nshape = { type = 'sphere', radius = 1 }\nposition = [0, 9, 0]\nstrength = 5\n\
        [[area]]\nshape = { type = 'sphere', radius = 2 }\nrefuses_powers = false\n\
        [[solid]]\ninside = false\ncolor = 'red'\nshape = { type = 'subtract', parts = [\
        { shape = { type = 'box', size = [1, 4, 8], rounding = 0 } },\
        { shape = { type = 'hull', points = [[-2, 0, 0], [2, 0, 0], [0, 1, 0], [0, 0.5, 1]] }, position = [0, 0, -2] }] }";
    let level = |text: &str| {
        Level::new(
            anydown::formats::parse(text, anydown::formats::Syntax::Toml)
                .unwrap()
                .scene,
        )
        .unwrap()
    };
    let original = level(text);
    let bytes = Navigation::within(&original, Aabb::new([-2.0; 3], [2.0; 3]), 0.0)
        .unwrap()
        .to_bytes(&original);
    assert!(Navigation::from_bytes(&bytes, &level(&text.replace("red", "blue"))).is_ok());
    let changes = [
        ("[0, 0, -2]", "[0, 0, 2]"),
        ("[0, 0.5, 1]", "[0, 0.6, 1]"),
        ("rounding = 0", "rounding = 0.4"),
        ("inside = false", "inside = true"),
        ("-9.81", "9.81"),
        ("strength = 5", "strength = -5"),
        ("refuses_powers = false", "refuses_powers = true"),
    ];
    for (from, to) in changes {
        assert!(
            Navigation::from_bytes(&bytes, &level(&text.replace(from, to))).is_err(),
            "{to}"
        );
    }
    let mut switched = original.clone();
    switched
        .field
        .set_enabled(original.field.find("well").unwrap(), false);
    assert!(Navigation::from_bytes(&bytes, &switched).is_err());
}

#[test]
fn invalid_input_is_refused_or_has_no_route() {
    let mut course = Course::new(yard([]), Agent::shifter());
    assert_eq!(
        Navigation::within(&course.level, Aabb::new([0.0; 3], [1e6; 3]), 0.0)
            .unwrap_err()
            .path(),
        "bounds.size"
    );
    let mut agent = Agent::walker();
    agent.shift_cost = -1.0;
    assert_eq!(
        course
            .navigation
            .add_agent(&course.level, agent, 0.0)
            .unwrap_err()
            .path(),
        "shift_cost"
    );
    assert_eq!(
        [f32::NAN, 1e30, 500.0].map(|x| course.route([0.0; 3], [x, 0.0, 0.0])),
        [None, None, None]
    );
}

#[test]
fn an_obstacle_blocks_a_doorway_until_it_is_moved_or_removed() {
    for agent in [Agent::walker(), Agent::shifter(), Agent::flyer()] {
        let mut course = Course::new(yard(room(1.2)), agent);
        let door = Shape::cuboid([0.2, 2.4, 1.3]);
        let in_doorway = Pose::at([4.25, 1.2, 0.0]);
        let obstacle = course.navigation.add_obstacle(door, in_doorway).unwrap();
        for (pose, is_open) in [
            (in_doorway, false),
            (Pose::at([12.0, 1.2, 0.0]), true),
            (in_doorway, false),
        ] {
            course.navigation.place_obstacle(obstacle, pose).unwrap();
            course.navigation.update(&course.level, 0.0);
            assert_eq!(course.route(OUTSIDE, INSIDE).is_some(), is_open);
        }
        course.navigation.remove_obstacle(obstacle).unwrap();
        assert!(course.navigation.remove_obstacle(obstacle).is_err());
        course.navigation.update(&course.level, 0.0);
        course.travel(OUTSIDE, INSIDE);
        assert_eq!(course.navigation.update(&course.level, 0.0), 0);
    }
}

#[test]
fn a_loose_body_blocks_only_an_agent_that_is_much_lighter() {
    for (mass, is_open) in [(100.0, true), (1000.0, false)] {
        let body = Body::new(
            Shape::cuboid([0.5, 2.2, 1.1]),
            Pose::at([4.25, 1.1, 0.0]),
            mass,
        );
        let course = Course::new(yard(room(1.2)).body(body), Agent::walker());
        assert_eq!(course.route(OUTSIDE, INSIDE).is_some(), is_open);
    }
}

#[test]
fn after_many_edits_the_routes_are_those_of_a_new_build() {
    let mut rng = rand_pcg::Pcg32::seed_from_u64(5);
    let pillars = (0..144).map(|index| {
        block(
            [
                (index % 12) as f32 * 4.6 - 25.0,
                1.5,
                (index / 12) as f32 * 4.6 - 25.0,
            ],
            [2.5, 3.0, 2.5],
        )
    });
    let scene = yard(pillars);
    for agent in [Agent::walker(), Agent::shifter()] {
        let mut course = Course::new(scene.clone(), agent);
        assert!(course.navigation.tile_count() > 3);
        let mut point = || {
            [
                rng.random_range(-28.0..28.0),
                0.0,
                rng.random_range(-28.0..28.0),
            ]
        };
        for solid in 1..30 {
            let pose = Pose::at(Vec3::from(point()) + Vec3::Y * 1.5);
            if solid % 5 == 0 {
                course.level.remove_solid(solid).unwrap();
            } else {
                course.level.place_solid(solid, pose).unwrap();
            }
            assert!(course.navigation.update(&course.level, 0.0) > 0);
        }
        let mut fresh = Navigation::new(&course.level, 0.0).unwrap();
        fresh.add_agent(&course.level, agent, 0.0).unwrap();
        for _ in 0..40 {
            let mut request = course.request(point(), point());
            request.exhaustive = true;
            let [edited, built] = [&course.navigation, &fresh].map(|navigation| {
                navigation
                    .route(&course.level, &request)
                    .map(|route| route.cost)
            });
            assert_eq!(edited.is_some(), built.is_some(), "{request:?}");
            assert!(
                edited
                    .zip(built)
                    .is_none_or(|(edited, built)| (edited - built).abs() < built * 0.25 + 0.3),
                "{edited:?} {built:?}"
            );
        }
    }
}

#[test]
fn when_gravity_reverses_the_ceiling_is_the_floor() {
    let hall = yard([
        block([0.0, 10.5, 0.0], [60.0, 1.0, 60.0]),
        block([0.0, 8.0, 0.0], [1.0, 4.0, 20.0]),
    ]);
    let [from, to] = [-5.0, 5.0].map(|x| [x, 10.0, 0.0]);
    for agent in [
        Agent::walker(),
        Agent::new([Move::Walk, Move::SurfaceRun]),
        Agent::shifter(),
    ] {
        let mut course = Course::new(hall.clone(), agent);
        let walks = |course: &Course, y: f32| {
            let route = course.route([-9.0, y, 0.0], [-5.0, y, 0.0]);
            route.is_some_and(|route| route.steps.iter().all(|step| step.kind == Move::Walk))
        };
        assert!(walks(&course, 0.0) && !walks(&course, 10.0));
        course.level.field.set_ambient([0.0, 10.0, 0.0]).unwrap();
        course.navigation.follow_gravity(&course.level, 0.0);
        assert!(!walks(&course, 0.0) && walks(&course, 10.0));
        course.travel(from, to);
    }
}

#[test]
fn a_solid_that_is_added_outside_the_bounds_widens_them() {
    let mut course = Course::new(yard([]), Agent::walker());
    let door = course
        .navigation
        .add_obstacle(Shape::cuboid([1.0, 8.0, 8.0]), Pose::at([40.0, 0.0, 0.0]))
        .unwrap();
    course
        .level
        .add_solid(block([80.0, -0.5, 0.0], [100.0, 1.0, 3.0]))
        .unwrap();
    course.navigation.update(&course.level, 0.0);
    assert_eq!(course.route([0.0; 3], [125.0, 0.0, 0.0]), None);
    course.navigation.remove_obstacle(door).unwrap();
    course.navigation.update(&course.level, 0.0);
    let (route, _) = course.travel([0.0; 3], [125.0, 0.0, 0.0]);
    assert!((route.length - 125.0).abs() < 0.01);
}
