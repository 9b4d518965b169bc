//! Which route the planner chooses, and how its cost compares with the best.

use anydown::glam::Vec3;
use anydown::nav::{Agent, Follower, Move, Navigation, Progress, Search, Toll};
use anydown::{Area, Level, Pose, Shape, Solid, formats};
use rand::SeedableRng;

use crate::flood::Flood;
use crate::{Course, block, plan, room, shifts, yard};

fn wall() -> Solid {
    block([0.0, 2.0, 0.0], [1.0, 4.0, 44.0])
}

#[test]
fn with_a_wall_in_the_way_the_shifter_shifts_and_the_walker_goes_round() {
    let travel =
        |agent| Course::new(yard([wall()]), agent).travel([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    let (over, shifter_journey) = travel(Agent::shifter());
    let (round, walker_journey) = travel(Agent::walker());
    assert!(
        shifts(&over) && !shifts(&round) && shifter_journey.seconds < walker_journey.seconds,
        "{:?}",
        plan(&over)
    );
    let shortest = 2.0 * 4.5_f32.hypot(22.0) + 1.0;
    assert!(
        (shortest..shortest * 1.15).contains(&round.length),
        "{:?}",
        plan(&round)
    );
}

#[test]
fn for_a_short_walk_the_shifter_does_not_shift() {
    for metres in [1.0, 6.0, 14.0] {
        let (route, journey) = Course::new(yard([wall()]), Agent::shifter())
            .travel([5.0, 0.0, 0.0], [5.0 + metres, 0.0, 0.0]);
        assert!(
            !shifts(&route)
                && (route.length - metres).abs() < 0.01
                && journey.seconds < metres / 5.0 + 0.6,
            "{:?}",
            plan(&route)
        );
    }
}

#[test]
fn a_sealed_room_is_unreachable_at_once_and_a_partial_route_goes_up_to_it() {
    for agent in [Agent::walker(), Agent::shifter(), Agent::flyer()] {
        let course = Course::new(yard(room(0.0)), agent);
        let mut request = course.request([20.0, 0.0, 9.0], [3.0, 0.0, 0.0]);
        assert_eq!(
            Search::new(request.clone()).advance(&course.navigation, &course.level, 1),
            Progress::Unreachable
        );
        request.partial = true;
        let route = course.navigation.route(&course.level, &request).unwrap();
        assert!(
            route.is_partial && (1.5..4.5).contains(&route.end().distance(request.to)),
            "{:?}",
            plan(&route)
        );
    }
}

#[test]
fn a_doorway_is_found_however_the_world_is_turned_and_only_those_who_fit_use_it() {
    let mut wide = Agent::shifter();
    wide.settings.radius = 0.7;
    wide.settings.height = 1.8;
    for turn in 0..8 {
        let pose = Pose::at([0.37 * turn as f32, 0.0, 0.0])
            .turned([41.0, 17.0, 73.0].map(|degrees| degrees * turn as f32));
        let mut scene = yard(room(1.2)).ambient(pose.rotation * Vec3::NEG_Y * 10.0);
        for solid in &mut scene.solids {
            solid.placement.pose = pose.then(&solid.placement.pose);
        }
        let from = pose.to_world(Vec3::new(-12.0, 0.0, 7.0));
        let to = pose.to_world(Vec3::new(-2.0, 0.0, 2.0));
        for agent in [Agent::walker(), Agent::shifter(), Agent::flyer()] {
            Course::new(scene.clone(), agent).travel(from, to);
        }
        assert_eq!(Course::new(scene, wide).route(from, to), None);
    }
    assert!(
        Course::new(yard(room(2.0)), wide)
            .route([-12.0, 0.0, 7.0], [-2.0, 0.0, 2.0])
            .is_some()
    );
}

#[test]
fn powers_are_not_planned_where_they_are_refused() {
    let mut area = Area::new("ward", Shape::cuboid([16.0, 200.0, 200.0]), None::<String>);
    area.refuses_powers = true;
    let course = Course::new(yard([wall()]).area(area), Agent::shifter());
    let (route, _) = course.travel([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    assert!(!shifts(&route) && route.length > 44.0, "{:?}", plan(&route));
    assert_eq!(
        course.route([-20.0, 0.0, 0.0], [0.0, 4.0, 0.0]),
        None,
        "the top of the wall is in the area"
    );
    course.travel([-25.0, -2.0, 0.0], [25.0, 0.0, 0.0]);
}

#[test]
fn a_route_avoids_a_toll_when_the_detour_is_cheaper() {
    let course = Course::new(yard([]), Agent::walker());
    let length = |price: f32| {
        let mut request = course.request([-20.0, 0.0, 0.0], [20.0, 0.0, 0.0]);
        request
            .tolls
            .push(Toll::new(Shape::sphere(10.0), Pose::IDENTITY, price));
        course
            .navigation
            .route(&course.level, &request)
            .unwrap()
            .length
    };
    assert!(length(0.001) < 42.0);
    // The shortest way round is two tangents and the arc between them.
    let detour = 2.0 * 300.0_f32.sqrt() + 10.0 * std::f32::consts::FRAC_PI_3;
    for price in [2.0, f32::INFINITY] {
        assert!((detour - 0.2..detour * 1.2).contains(&length(price)));
    }
}

#[test]
fn on_a_small_scene_journeys_are_nearly_as_quick_as_those_of_an_exhaustive_search() {
    let scene = yard(room(1.2).into_iter().chain([
        block([14.0, 3.0, 0.0], [1.0, 6.0, 30.0]),
        block([-15.0, 6.0, -12.0], [6.0, 12.0, 6.0]),
    ]));
    for agent in [Agent::walker(), Agent::shifter(), Agent::flyer()] {
        let course = Course::new(
            scene
                .clone()
                .spawn(anydown::scene::Spawn::new([8.0, 0.0, 8.0], Vec3::X)),
            agent,
        );
        let flood = Flood::new(&course.level, course.navigation.bounds(), 2.0);
        let mut rng = rand_pcg::Pcg32::seed_from_u64(3);
        let mut quick_total = 0.0;
        let mut best_total = 0.0;
        for _ in 0..100 {
            let from = flood.anywhere(&mut rng);
            let to = flood.near(&[Pose::IDENTITY, Pose::at([8.0, 0.0, 8.0])], &mut rng);
            let [quick, best] = [false, true].map(|is_exhaustive| {
                let mut follower = Follower::new(course.agent, to);
                follower.request.exhaustive = is_exhaustive;
                follower.budget = u32::MAX;
                let mut request = follower.request.clone();
                request.from = from;
                let mut character = course
                    .navigation
                    .route(&course.level, &request)?
                    .character_at_start();
                let journey =
                    follower.travel(&course.navigation, &course.level, &mut character, 0.0..60.0);
                assert!(journey.arrived, "{request:?}");
                Some(journey.seconds)
            });
            assert_eq!(quick.is_some(), best.is_some(), "{from} to {to}");
            quick_total += quick.unwrap_or_default();
            best_total += best.unwrap_or_default();
        }
        assert!(
            best_total > 100.0 && quick_total < best_total * 1.03,
            "{quick_total} s against {best_total} s"
        );
    }
}

#[test]
fn time_slicing_and_thread_count_do_not_change_the_result() {
    let level = Level::new(formats::load("foundry").unwrap().scene).unwrap();
    let build_on = |threads: usize| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| Navigation::new(&level, 0.0).unwrap())
    };
    let mut navigation = build_on(1);
    let parallel = build_on(2);
    assert!(navigation.to_bytes(&level) == parallel.to_bytes(&level));
    let mut request = anydown::nav::Request::new(
        navigation.add_agent(&level, Agent::shifter(), 0.0).unwrap(),
        [0.0, 0.0, 8.0],
        [9.0, 16.0, -110.0],
    );
    request.exhaustive = true;
    let mut search = Search::new(request.clone());
    let mut slice_count = 0;
    while search.advance(&navigation, &level, 10) == Progress::Searching {
        slice_count += 1;
    }
    assert!(slice_count > 5);
    assert_eq!(
        search.advance(&navigation, &level, 0),
        Progress::Found(navigation.route(&level, &request).unwrap())
    );
}

#[test]
fn a_doorway_in_a_sheet_with_no_thickness_is_found() {
    // Each panel of the wall is a rectangle: its least Z and Y, and then its greatest.
    let panels = [
        [-30.0, 0.0, 2.4, 9.0],
        [3.6, 0.0, 30.0, 9.0],
        [2.4, 2.3, 3.6, 9.0],
    ];
    let corners = panels
        .iter()
        .flat_map(|&[z0, y0, z1, y1]| [[0.0, y0, z0], [0.0, y0, z1], [0.0, y1, z1], [0.0, y1, z0]]);
    let triangles = (0..3)
        .flat_map(|panel| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|corner| panel * 4 + corner)));
    let sheet = Solid::new(anydown::shape::Mesh::new(corners, triangles).unwrap());
    let (route, _) = Course::new(yard([sheet]), Agent::new([Move::Walk]))
        .travel([-9.0, 0.0, -9.0], [9.0, 0.0, -9.0]);
    assert!(route.length < 36.0, "{:?}", plan(&route));
}

#[test]
fn a_shifter_drops_into_a_ward_and_cannot_get_back_up() {
    let ward_height = 5.5;
    let mut ward = Area::new(
        "ward",
        Shape::cuboid([200.0, ward_height * 2.0, 200.0]),
        None::<String>,
    );
    ward.refuses_powers = true;
    let scene = yard([block([0.0, 3.0, 0.0], [4.0, 6.0, 4.0])]).area(ward);
    let course = Course::new(scene, Agent::shifter());
    let top = [0.0, 6.0, 0.0];
    let (route, _) = course.travel(top, [10.0, 0.0, 0.0]);
    assert!(!shifts(&route), "{:?}", plan(&route));
    assert_eq!(course.route([10.0, 0.0, 0.0], top), None);
}
