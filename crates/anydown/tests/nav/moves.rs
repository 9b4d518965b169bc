//! Each move, in a level where no other move reaches the goal.

use anydown::glam::Vec3;
use anydown::nav::{Agent, Move};
use anydown::scene::Water;
use anydown::{Layer, Material, Pose, Scene, Shape, Source};
use rand::RngExt;

use crate::support::{random, rotation};
use crate::{Course, block, plan, room, turned, uses, yard};

/// Asserts that walking alone finds no route, and that adding `kind` gets the character there.
#[track_caller]
fn assert_needs(kind: Move, scene: &Scene, from: [f32; 3], to: [f32; 3]) -> anydown::nav::Journey {
    assert_eq!(
        Course::new(scene.clone(), Agent::new([Move::Walk])).route(from, to),
        None
    );
    let (route, journey) =
        Course::new(scene.clone(), Agent::new([Move::Walk, kind])).travel(from, to);
    assert!(uses(&route, kind), "{:?}", plan(&route));
    journey
}

#[test]
fn stairs_are_stepped_up() {
    let stairs = (1..=8).map(|step| {
        block(
            [10.0 + step as f32 * 0.2, 0.125 * step as f32, 0.0],
            [12.0 - step as f32 * 0.4, 0.25 * step as f32, 3.0],
        )
    });
    assert_needs(
        Move::Step,
        &yard(stairs),
        [-5.0, 0.0, 6.0],
        [13.0, 2.0, 0.0],
    );
}

#[test]
fn a_gap_is_jumped_if_the_arc_reaches_and_so_is_a_crate() {
    // At 5 m/s each way in a gravity of 10, a jump is 5 m long and 1.25 m high.
    let across = |gap: f32| yard([block([35.0 + gap, -1.0, 0.0], [10.0, 2.0, 10.0])]);
    assert_needs(Move::Jump, &across(3.5), [20.0, 0.0, 0.0], [39.0, 0.0, 0.0]);
    assert_eq!(
        Course::new(across(6.0), Agent::walker()).route([20.0, 0.0, 0.0], [41.0, 0.0, 0.0]),
        None
    );
    let onto = |height: f32| yard([block([0.0, height * 0.5, 0.0], [4.0, height, 4.0])]);
    assert_needs(Move::Jump, &onto(0.9), [9.0, 0.0, 0.0], [0.0, 0.9, 0.0]);
    assert_eq!(
        Course::new(onto(1.6), Agent::walker()).route([9.0, 0.0, 0.0], [0.0, 1.6, 0.0]),
        None
    );
}

#[test]
fn a_drop_goes_one_way_and_is_rolled_out_of() {
    let tower = yard([block([0.0, 15.0, 0.0], [6.0, 30.0, 6.0])]);
    let top = [0.0, 30.0, 0.0];
    assert_eq!(
        assert_needs(Move::Drop, &tower, top, [20.0, 0.0, 0.0]).damage,
        0.0
    );
    assert_eq!(
        Course::new(tower.clone(), Agent::walker()).route([20.0, 0.0, 0.0], top),
        None
    );
    let mut no_dodge = Agent::new([Move::Walk, Move::Drop]);
    no_dodge.dodges = false;
    let (route, journey) = Course::new(tower, no_dodge).travel(top, [20.0, 0.0, 0.0]);
    // A fall of 30 m ends at √600 m/s, and each m/s over the safe 18 takes two points of health.
    let expected_damage = (600.0_f32.sqrt() - 18.0) * 2.0;
    assert!((journey.damage - expected_damage).abs() < 1.0);
    assert!(route.cost > journey.damage * no_dodge.damage_cost + 2.0);
}

#[test]
fn a_jump_follows_the_field_to_another_planet() {
    let planet = |name: &str, x: f32| {
        Source::new(name, Shape::sphere(6.0))
            .at([x, 0.0, 0.0])
            .above([Layer::constant().until(8.0)])
    };
    assert_needs(
        Move::Jump,
        &Scene::default()
            .planet(planet("a", 0.0))
            .planet(planet("b", 14.0)),
        [-6.0, 0.0, 0.0],
        [20.0, 0.0, 0.0],
    );
}

#[test]
fn a_sharp_cube_planet_is_walked_round() {
    let cube = Scene::default().planet(Source::new("cube", Shape::cuboid([12.0; 3])));
    Course::new(cube, Agent::new([Move::Walk])).travel([0.0, 6.0, 0.0], [1.0, -6.0, 2.0]);
}

#[test]
fn a_surface_run_goes_up_a_wall_onto_a_roof_or_a_ceiling() {
    let house = yard(room(2.0));
    assert_needs(Move::SurfaceRun, &house, [-15.0, 0.0, 0.0], [0.0, 4.5, 0.0]);
    assert_needs(Move::SurfaceRun, &house, [0.0, 0.0, 0.0], [1.0, 4.0, 1.0]);
}

#[test]
fn each_power_alone_reaches_what_it_should() {
    let hall = yard([
        block([0.0, 20.5, 0.0], [30.0, 1.0, 30.0]),
        block([29.5, 10.0, 0.0], [1.0, 20.0, 40.0]),
    ]);
    let journeys = [
        assert_needs(Move::Flip, &hall, [0.0, 0.0, 0.0], [0.0, 20.0, 0.0]),
        assert_needs(
            Move::PlaneShift,
            &hall,
            [-10.0, 0.0, 0.0],
            [29.0, 12.0, 3.0],
        ),
        assert_needs(
            Move::DirectionalShift,
            &hall,
            [0.0, 0.0, 0.0],
            [0.0, 21.0, 0.0],
        ),
    ];
    assert!(journeys.iter().all(|journey| journey.damage == 0.0));
    let (route, _) = Course::new(
        hall,
        Agent::new([Move::Walk, Move::Tether, Move::SurfaceRun]),
    )
    .travel([0.0, 0.0, 0.0], [5.0, 20.0, 0.0]);
    assert!(uses(&route, Move::Tether));
}

#[test]
fn a_powers_limits_are_the_controllers_own() {
    let cost = |limit: fn(&mut anydown::motion::Limits)| {
        let mut agent = Agent::new([Move::Walk, Move::PlaneShift]);
        limit(&mut agent.settings.plane);
        let course = Course::new(yard([block([0.0, 20.5, 0.0], [30.0, 1.0, 30.0])]), agent);
        course
            .route([0.0; 3], [0.0, 20.0, 0.0])
            .map(|route| route.cost)
    };
    // The fall is 20 m, and takes 2 s.
    assert_eq!(cost(|limits| limits.range = Some(15.0)), None);
    assert_eq!(cost(|limits| limits.duration = Some(1.5)), None);
    assert_eq!(cost(|limits| limits.drain = 60.0), None);
    // Each unit of energy costs 0.05 s.
    let energy_cost = 2.0 * 20.0 * 0.05;
    let unlimited = cost(|_| {}).unwrap();
    assert!(cost(|limits| limits.drain = 20.0).unwrap() >= unlimited + energy_cost * 0.95);
}

#[test]
fn a_flyer_flies_to_a_point_in_the_air() {
    let (route, _) =
        Course::new(yard(room(1.2)), Agent::flyer()).travel([0.0, 2.0, 0.0], [-15.0, 12.0, 0.0]);
    assert!(route.steps.iter().all(|step| step.kind == Move::Fly));
}

#[test]
fn a_walker_crouches_under_a_beam_that_is_above_its_crouched_height() {
    let beam = |gap: f32| yard([block([0.0, gap + 3.0, 0.0], [2.0, 6.0, 60.0])]);
    assert_needs(Move::Crouch, &beam(1.2), [-5.0, 0.0, 0.0], [5.0, 0.0, 3.0]);
    let too_low = Course::new(beam(1.0), Agent::new([Move::Walk, Move::Crouch]));
    assert_eq!(too_low.route([-5.0, 0.0, 0.0], [5.0, 0.0, 3.0]), None);
}

#[test]
fn a_ledge_is_mantled_if_the_jump_and_the_reach_add_up_to_it() {
    // The jump rises 1.25 m.
    let course = |height: f32, mantle_height: f32| {
        let mut agent = Agent::walker();
        agent.settings.mantle_height = mantle_height;
        Course::new(
            yard([block([0.0, height * 0.5, 0.0], [6.0, height, 6.0])]),
            agent,
        )
    };
    let (route, _) = course(2.2, 1.2).travel([9.0, 0.0, 1.0], [0.0, 2.2, 0.0]);
    assert!(uses(&route, Move::Mantle));
    assert_eq!(
        course(2.2, 0.0).route([9.0, 0.0, 1.0], [0.0, 2.2, 0.0]),
        None
    );
    assert_eq!(
        course(2.6, 1.2).route([9.0, 0.0, 1.0], [0.0, 2.6, 0.0]),
        None
    );
    assert_eq!(
        course(1.75, 0.0).route([9.0, 0.0, 1.0], [0.0, 1.75, 0.0]),
        None
    );
}

#[test]
fn a_fence_is_hopped_over() {
    let fence = yard([block([0.0, 0.4, 0.0], [0.1, 0.8, 60.0])]);
    assert_needs(Move::Jump, &fence, [-5.0, 0.0, 0.0], [5.0, 0.0, 3.0]);
}

#[test]
fn a_ladder_on_a_tower_is_climbed() {
    let mut rungs = Material::default();
    rungs.climbable = true;
    for width in [0.6, 4.0] {
        let ladder = block([3.05, 4.0, 0.7], [0.1, 8.0, width]).material(rungs);
        let scene = yard([block([0.0, 4.0, 0.0], [6.0, 8.0, 16.0]), ladder]);
        assert_needs(Move::Climb, &scene, [12.0, 0.0, 5.0], [0.0, 8.0, 0.0]);
    }
}

#[test]
fn a_moat_is_swum_and_climbed_out_of() {
    let bank = |x: f32| block([x, 2.0, 0.0], [20.0, 4.0, 60.0]);
    let water = Water::new(Shape::cuboid([20.0, 3.6, 60.0])).placed(Pose::at([0.0, 1.8, 0.0]));
    let scene = yard([bank(-20.0), bank(20.0)]).water(water);
    let (route, _) =
        Course::new(scene.clone(), Agent::walker()).travel([-15.0, 4.0, 0.0], [15.0, 4.0, 2.0]);
    assert!(uses(&route, Move::Swim));
    let course = Course::new(scene, Agent::walker().without(Move::Swim));
    assert_eq!(course.route([-15.0, 4.0, 0.0], [15.0, 4.0, 2.0]), None);
}

#[test]
fn a_wall_is_run_up_only_as_far_as_the_energy_lasts() {
    // At 5 m/s and 25 units a second, 100 units last for 20 m.
    let mut agent = Agent::new([Move::Walk, Move::SurfaceRun]);
    agent.settings.surface_run.drain = 25.0;
    let tower = |height: f32| {
        Course::new(
            yard([block([0.0, height * 0.5, 0.0], [6.0, height, 6.0])]),
            agent,
        )
    };
    tower(14.0).travel([9.0, 0.0, 0.0], [0.0, 14.0, 0.0]);
    assert_eq!(tower(22.0).route([9.0, 0.0, 0.0], [0.0, 22.0, 0.0]), None);
}

#[test]
fn an_agent_passes_through_the_groups_that_it_ignores_and_under_a_one_way_platform() {
    let mut scene = yard([]);
    let ghosts = scene.define_group("ghosts").unwrap();
    let mut veil = block([0.0, 3.0, 0.0], [0.2, 6.0, 60.0]);
    veil.groups = ghosts;
    let mut one_way = Material::default();
    one_way.one_way = Some(Vec3::Y);
    let scene = scene
        .solid(veil)
        .solid(block([5.0, 1.4, 0.0], [2.0, 0.1, 60.0]).material(one_way));
    let mut agent = Agent::new([Move::Walk]);
    assert_eq!(
        Course::new(scene.clone(), agent).route([-5.0, 0.0, 0.0], [9.0, 0.0, 0.0]),
        None
    );
    agent.ignores = ghosts;
    let route = Course::new(scene, agent).route([-5.0, 0.0, 0.0], [9.0, 0.0, 0.0]);
    assert!((route.unwrap().length - 14.0).abs() < 0.01);
}

#[test]
fn a_ladder_is_climbed_both_ways_wherever_it_is_on_the_wall() {
    let mut rungs = Material::default();
    rungs.climbable = true;
    let mut rng = random(5);
    for _ in 0..30 {
        let thickness = rng.random_range(0.01..0.2);
        let height = rng.random_range(3.0..12.0);
        let center = [
            3.0 + thickness * 0.5,
            height * 0.5,
            rng.random_range(-7.0..7.0),
        ];
        let ladder = block(center, [thickness, height, rng.random_range(0.4..1.2)]).material(rungs);
        let tower = block([0.0, height * 0.5, 0.0], [6.0, height, 16.0]);
        let pose = Pose::new(Vec3::ZERO, rotation(&mut rng));
        let course = Course::new(
            turned(yard([tower, ladder]), pose),
            Agent::new([Move::Walk, Move::Climb]),
        );
        let foot = pose.to_world(Vec3::new(12.0, 0.0, 5.0));
        let top = pose.to_world(Vec3::Y * height);
        course.travel(foot, top);
        assert_eq!(course.travel(top, foot).1.damage, 0.0);
    }
}

#[test]
fn a_ladder_that_stands_above_the_roof_is_climbed_over() {
    let mut rungs = Material::default();
    rungs.climbable = true;
    let ladder = block([3.04, 3.0, 0.0], [0.08, 6.0, 0.8]).material(rungs);
    let scene = yard([block([0.0, 2.5, 0.0], [6.0, 5.0, 6.0]), ladder]);
    assert_needs(Move::Climb, &scene, [12.0, 0.0, 5.0], [0.0, 5.0, 0.0]);
}

#[test]
fn straight_stairs_of_any_size_are_walked_up() {
    let mut rng = random(6);
    for index in 0..100 {
        let rise = rng.random_range(10..26) as f32 * 0.01;
        let tread = rng.random_range(25..36) as f32 * 0.01;
        let width = rng.random_range(10..25) as f32 * 0.1;
        let count = rng.random_range(3..20);
        let foot = Vec3::new(
            rng.random_range(-100..100) as f32,
            0.0,
            rng.random_range(-50..50) as f32,
        ) * 0.1;
        let end_of = |step: u32| foot + Vec3::new(tread, rise, 0.0) * step as f32;
        let treads = (1..=count).map(|step| {
            let depth = if index % 2 == 0 { 0.05 } else { end_of(step).y };
            block(
                (end_of(step) - Vec3::new(tread, depth, 0.0) * 0.5).into(),
                [tread, depth, width],
            )
        });
        let top = end_of(count) + Vec3::X * 0.75;
        let landing = block((top - Vec3::Y * 0.1).into(), [1.5, 0.2, width]);
        let course = Course::new(
            yard(treads.chain([landing])),
            Agent::new([Move::Walk, Move::Step]),
        );
        course.travel(foot - Vec3::X * 2.0, top);
    }
}

#[test]
fn a_ceiling_a_centimetre_too_low_is_crouched_under() {
    for (height, crouches) in [(1.79, true), (1.81, false)] {
        let ceiling = block([0.0, height + 2.0, 0.0], [2.0, 4.0, 60.0]);
        let (route, _) =
            Course::new(yard([ceiling]), Agent::walker()).travel([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
        assert_eq!(uses(&route, Move::Crouch), crouches, "{height}");
    }
}
