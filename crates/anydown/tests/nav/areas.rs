//! The scene's navigation areas and links, and a request's costs for them.

use anydown::glam::Vec3;
use anydown::nav::{Agent, Move, NoRoute, Request};
use anydown::scene::{NavArea, NavLink, NavLinkKind};
use anydown::{Pose, Shape};

use crate::{Course, block, uses, yard};

const WEST: [f32; 3] = [-20.0, 0.0, 0.0];
const EAST: [f32; 3] = [20.0, 0.0, 0.0];

#[test]
fn mud_is_crossed_or_gone_round_as_its_cost_says() {
    let mud = NavArea::new("mud", Shape::cuboid([10.0, 2.0, 30.0])).cost(4.0);
    let course = Course::new(yard([]).nav_area(mud), Agent::walker());
    // The way round is 12.4 m longer. The 10 m of mud cost 30 m more at a factor of 4, and 5 m at 1.5.
    let round = 2.0 * 15.0_f32.hypot(15.0) + 10.0;
    let request = || course.request(WEST, EAST);
    for (request, length) in [
        (request(), round),
        (request().cost("mud", 1.5), 40.0),
        (request().forbid("mud"), round),
    ] {
        let (route, _) = course.follow(request, 30.0);
        assert!(
            (route.length - length).abs() < 0.1,
            "{} for {length}",
            route.length
        );
    }
}

#[test]
fn a_forbidden_area_stops_walkers_flyers_and_raycasts() {
    for agent in [Agent::walker(), Agent::flyer()] {
        let gate = NavArea::new("gate", Shape::cuboid([2.0, 500.0, 500.0]));
        let course = Course::new(yard([]).nav_area(gate), agent);
        assert!(course.route(WEST, EAST).is_some());
        let mut request = course.request(WEST, EAST).forbid("gate");
        assert_eq!(
            course.navigation.explain(&course.level, &request),
            Some(NoRoute::Forbidden)
        );
        let hit = course.navigation.raycast(&course.level, &request).unwrap();
        assert!((hit.position.x + 1.0).abs() < 0.02);
        request.partial = true;
        let route = course.navigation.route(&course.level, &request).unwrap();
        assert!(
            route.is_partial && route.end().distance(Vec3::NEG_X) < 0.1,
            "{}",
            route.end()
        );
    }
}

#[test]
fn a_teleporter_is_used_one_way_unless_it_is_forbidden() {
    let link = NavLink::new([-25.0, 0.0, 0.0], [25.0, 0.0, 0.0])
        .kind(NavLinkKind::Custom)
        .cost(0.5)
        .named("portal");
    let course = Course::new(yard([]).nav_link(link), Agent::walker());
    let (route, _) = course.follow(course.request(WEST, EAST), 4.0);
    assert_eq!(
        route
            .steps
            .iter()
            .filter(|step| step.link == Some(0))
            .count(),
        1
    );
    let walks = |request: Request| {
        !uses(
            &course.navigation.route(&course.level, &request).unwrap(),
            Move::Custom,
        )
    };
    assert!(walks(course.request(EAST, WEST)));
    assert!(walks(course.request(WEST, EAST).forbid("portal")));
}

#[test]
fn a_placed_link_crosses_a_beam_that_is_too_narrow_for_the_mesh() {
    let scene = yard([
        block([34.0, -0.5, 0.0], [8.0, 1.0, 0.2]),
        block([43.0, -1.0, 0.0], [10.0, 2.0, 10.0]),
    ]);
    let island = [43.0, 0.0, 3.0];
    assert_eq!(
        Course::new(scene.clone(), Agent::walker()).route(EAST, island),
        None
    );
    let link = NavLink::new([-1.0, 0.0, 0.0], [9.0, 0.0, 0.0])
        .placed(Pose::at([30.0, 0.0, 0.0]))
        .both_ways(true);
    let course = Course::new(scene.nav_link(link), Agent::walker());
    course.travel(EAST, island);
    course.travel(island, EAST);
}

#[test]
fn no_agent_enters_a_forbidden_area_for_its_goal_and_each_can_leave_one() {
    for agent in [Agent::walker(), Agent::shifter(), Agent::flyer()] {
        let course = Course::new(
            yard([]).nav_area(NavArea::new("lava", Shape::cuboid([8.0; 3]))),
            agent,
        );
        let route = |from, to| {
            course
                .navigation
                .route(&course.level, &course.request(from, to).forbid("lava"))
        };
        assert_eq!(route(WEST, [0.0; 3]), None);
        assert!(route([0.0; 3], WEST).is_some());
    }
}

#[test]
fn a_placed_jump_is_used_only_if_the_controller_makes_it() {
    // A running jump covers 5 m.
    for (gap, is_made) in [(3.5, true), (12.0, false)] {
        let mut link = NavLink::new([-0.4, 6.0, 0.0], [gap + 0.4, 6.0, 0.0]);
        link.kind = NavLinkKind::Jump;
        let banks = [-4.0, gap + 4.0].map(|x| block([x, 3.0, 0.0], [8.0, 6.0, 4.0]));
        let course = Course::new(
            yard(banks).nav_link(link),
            Agent::new([Move::Walk, Move::Jump]),
        );
        assert_eq!(
            course
                .route([-3.0, 6.0, 0.0], [gap + 3.0, 6.0, 0.0])
                .is_some(),
            is_made
        );
    }
}
