//! Rebuilding and storing.

use anydown::nav::{Agent, Navigation};
use anydown::space::Aabb;
use anydown::{Level, Pose};

use crate::{Course, block, room, yard};

const ENDS: [[f32; 3]; 2] = [[20.0, 0.0, 9.0], [-2.0, 0.0, 2.0]];

#[test]
fn a_door_that_opens_and_shuts_is_rebuilt_where_it_is() {
    for agent in [Agent::walker(), Agent::shifter()] {
        let (shut, open) = (Pose::at([4.25, 1.2, 0.0]), Pose::at([4.25, -1.25, 0.0]));
        let mut course = Course::new(
            yard(room(1.2)).solid(block([0.0; 3], [0.4, 2.4, 1.3]).placed(shut)),
            agent,
        );
        let (door, everywhere) = (
            course.level.scene.solids.len() - 1,
            course.navigation.bounds(),
        );
        let far = Aabb::new([-30.0, -5.0, -30.0], [-20.0, 5.0, -20.0]);
        let (untouched, all) = (
            course.navigation.voxels(far),
            course
                .navigation
                .clone()
                .rebuild(&course.level, everywhere, 0.0),
        );
        for pose in [open, shut, open] {
            assert_eq!(course.route(ENDS[0], ENDS[1]).is_some(), pose == shut);
            course.level.place_solid(door, pose).unwrap();
            assert!(
                course.navigation.rebuild(
                    &course.level,
                    Aabb::new([4.0, 0.0, -0.7], [4.5, 2.4, 0.7]),
                    0.0
                ) < all
            );
        }
        course.travel(ENDS[0], ENDS[1]);
        assert_eq!(course.navigation.voxels(far), untouched);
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
    [90.0, 50.0].into_iter().for_each(|y| {
        _ = course.navigation.rebuild(
            &course.level,
            Aabb::new([-2.0, y - 2.0, -2.0], [2.0, y + 2.0, 2.0]),
            0.0,
        )
    });
    let faces = |y: f32| {
        course
            .navigation
            .surfaces(Aabb::new([-3.0, y - 3.0, -3.0], [3.0, y + 3.0, 3.0]))
            .len()
    };
    assert!(faces(90.0) == 0 && faces(50.0) >= 6);
    course.travel([0.0; 3], [0.0, 52.0, 0.0]);
}

#[test]
fn voxels_are_fine_in_a_doorway_coarse_on_open_ground_and_vast_in_the_air() {
    let course = Course::new(
        yard(room(1.2)).solid(block([0.0, 400.0, 0.0], [200.0, 1.0, 200.0])),
        Agent::flyer(),
    );
    let size = |point: [f32; 3]| {
        course.navigation.voxels(Aabb::new(point, point))[0]
            .size()
            .x
    };
    assert!(
        size([4.25, 1.2, 0.0]) <= 0.5
            && size([-20.0, 0.0, -20.0]) == 8.0
            && size([9.0, 190.0, 9.0]) >= 64.0
    );
}

#[test]
fn what_is_stored_gives_the_same_routes_and_damage_is_refused() {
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
        loaded.route(&course.level, &course.request(ENDS[0], ENDS[1])),
        course.route(ENDS[0], ENDS[1])
    );

    let cause = |bytes: &[u8], level: &Level| {
        Navigation::from_bytes(bytes, level)
            .unwrap_err()
            .cause()
            .to_owned()
    };
    assert!(cause(&bytes, &Level::new(yard([])).unwrap()).contains("other solids"));
    assert!(
        cause(
            &[&bytes[..8], &[3, 0, 0, 0], &bytes[12..]].concat(),
            &course.level
        )
        .contains("format 3")
    );
    for place in (0..40).chain((0..bytes.len()).step_by(bytes.len() / 20)) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x10;
        assert!(
            [&flipped[..], &bytes[..place]]
                .iter()
                .all(|bad| Navigation::from_bytes(bad, &course.level).is_err())
        );
    }
}

#[test]
fn what_is_stored_is_refused_after_any_change_to_a_solid_or_to_the_gravity() {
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
    let surveyed = level(text);
    let bytes = Navigation::within(&surveyed, Aabb::new([-2.0; 3], [2.0; 3]), 0.0)
        .unwrap()
        .to_bytes(&surveyed);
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
    let mut switched = surveyed.clone();
    switched
        .field
        .set_enabled(surveyed.field.find("well").unwrap(), false);
    assert!(Navigation::from_bytes(&bytes, &switched).is_err());
}

#[test]
fn what_has_no_meaning_is_refused_or_has_no_route() {
    let mut course = Course::new(yard([]), Agent::shifter());
    assert_eq!(
        Navigation::within(&course.level, Aabb::new([0.0; 3], [1e6; 3]), 0.0)
            .unwrap_err()
            .path(),
        "bounds.size"
    );
    let mut odd = Agent::walker();
    odd.shift_cost = -1.0;
    assert_eq!(
        course
            .navigation
            .add_agent(&course.level, odd, 0.0)
            .unwrap_err()
            .path(),
        "shift_cost"
    );
    assert_eq!(
        [f32::NAN, 1e30, 500.0].map(|x| course.route([0.0; 3], [x, 0.0, 0.0])),
        [None, None, None]
    );
}
