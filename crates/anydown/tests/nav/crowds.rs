//! Many followers at once, with the real controllers, and with characters that collide.

use std::f32::consts::TAU;

use anydown::actor::{Actor, Controller, Crowd};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, ControllerKind, Input};
use anydown::nav::{Agent, AgentId, Follower, Move, Navigation, Status, Traffic};
use anydown::scene::NavArea;
use anydown::space::Motion;
use anydown::{Level, Placement, Pose, Scene, Shape, Source};
use rand::RngExt;

use crate::support::{in_cube, moved, random, rotation, world_turns};
use crate::{block, scaled_settings, yard};

/// A scene that has been turned, and the characters in it. Points are given as they were before the turn.
struct Square {
    level: Level,
    navigation: Navigation,
    turn: Quat,
    followers: Vec<Follower>,
    actors: Vec<Actor>,
    traffic: Traffic,
    crowd: Crowd,
    time: f64,
    dt: f64,
    /// Whether each follower is steered by [`Follower::input`], and not by the traffic.
    is_each_alone: bool,
    collides: bool,
}

impl Square {
    fn new(scene: Scene, turn: Quat, hertz: u32) -> Self {
        let level = Level::new(moved(scene, Pose::new(Vec3::ZERO, turn))).unwrap();
        Self {
            navigation: Navigation::new(&level, 0.0).unwrap(),
            level,
            turn,
            followers: Vec::new(),
            actors: Vec::new(),
            traffic: Traffic::default(),
            crowd: Crowd::default(),
            time: 0.0,
            dt: 1.0 / f64::from(hertz),
            is_each_alone: false,
            collides: true,
        }
    }

    fn kind(&mut self, agent: Agent) -> AgentId {
        self.navigation.add_agent(&self.level, agent, 0.0).unwrap()
    }

    /// Adds a character that no follower steers. These must come last.
    fn add_player(&mut self, controller: Controller, position: Vec3) {
        let character = Character::new(self.turn * position, self.turn * Vec3::X);
        self.actors.push(Actor::new(controller, character));
    }

    fn add(&mut self, kind: AgentId, from: Vec3, to: Vec3) {
        let agent = self.navigation.agent(kind).unwrap();
        let controller = if agent.has(Move::Fly) {
            ControllerKind::Flyer
        } else {
            ControllerKind::Walker
        };
        self.add_player(Controller::new(controller, agent.settings).unwrap(), from);
        self.followers.push(Follower::new(kind, self.turn * to));
    }

    fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.actors
            .iter()
            .map(|actor| self.turn.inverse() * actor.character.position)
    }

    fn tick(&mut self) {
        let around = self.level.surroundings(self.time, self.dt);
        if self.is_each_alone {
            let feet = Vec::from_iter(self.actors.iter().map(|actor| actor.character.position));
            for (follower, actor) in self.followers.iter_mut().zip(&mut self.actors) {
                actor.input = follower.input(
                    &self.navigation,
                    &self.level,
                    &actor.character,
                    &around,
                    &feet,
                );
            }
        } else {
            self.traffic.steer(
                &self.navigation,
                &self.level,
                &mut self.followers,
                &mut self.actors,
                &around,
            );
        }
        if self.collides {
            self.crowd.step(&mut self.actors, &around);
        } else {
            self.actors.iter_mut().for_each(|actor| actor.step(&around));
        }
        self.time += self.dt;
    }

    /// Runs for `seconds`, and calls `check` after each tick.
    fn run(&mut self, seconds: f64, mut check: impl FnMut(&Self)) {
        for _ in 0..(seconds / self.dt) as u32 {
            self.tick();
            check(self);
        }
    }

    /// Runs until every follower has arrived, which must be within `seconds`.
    #[track_caller]
    fn arrive_within(&mut self, seconds: f64, mut check: impl FnMut(&Self)) {
        let start = self.time;
        loop {
            self.tick();
            check(self);
            let states = self
                .followers
                .iter()
                .map(Follower::status)
                .zip(self.positions());
            let late = Vec::from_iter(states.filter(|(status, _)| *status != Status::Arrived));
            if late.is_empty() {
                return;
            }
            assert!(
                self.time < start + seconds,
                "{} are late: {late:.2?}",
                late.len()
            );
        }
    }

    /// Asserts that no two characters overlap by more than a twentieth of the sum of their radii.
    #[track_caller]
    fn assert_apart(&self) {
        let capsule = |actor: &Actor| actor.character.capsule(actor.controller.settings());
        for (index, a) in self.actors.iter().map(capsule).enumerate() {
            for b in self.actors[..index].iter().map(capsule) {
                // The capsules are parallel, so an end of one is nearest to the other.
                let on_b = |point: Vec3| {
                    let (along, length) = (b.b - b.a).normalize_and_length();
                    b.a + along * (point - b.a).dot(along).clamp(0.0, length)
                };
                let distance = a.a.distance(on_b(a.a)).min(a.b.distance(on_b(a.b)));
                assert!(
                    distance > (a.radius + b.radius) * 0.95,
                    "{distance} m apart at {} s",
                    self.time
                );
            }
        }
    }

    #[track_caller]
    fn assert_none_fell(&self) {
        for position in self.positions() {
            assert!(
                position.y > -0.05,
                "one is at {position} at {} s",
                self.time
            );
        }
    }

    /// Returns the greatest distance of a follower from its goal, in metres.
    fn worst_miss(&self) -> f32 {
        let pairs = self.followers.iter().zip(&self.actors);
        pairs
            .map(|(follower, actor)| actor.character.position.distance(follower.request.to))
            .fold(0.0, f32::max)
    }

    #[track_caller]
    fn assert_at_goals(&self, metres: f32) {
        assert!(
            self.worst_miss() < metres,
            "one is {} m from its goal",
            self.worst_miss()
        );
    }
}

/// Returns a turn for each tick rate. The first is none.
fn turns_and_rates() -> impl Iterator<Item = (Quat, u32)> {
    world_turns().zip([60, 30, 240])
}

fn some_turn() -> Quat {
    world_turns().last().unwrap()
}

/// Returns the place at `index` in ranks of `width` that start `x` metres along the X axis, and go outward.
fn in_ranks(index: u32, width: u32, x: f32, spacing: f32) -> Vec3 {
    let file = (index % width) as f32 - (width - 1) as f32 * 0.5;
    let rank = (index / width) as f32;
    Vec3::new(x + rank * spacing * x.signum(), 0.0, file * spacing)
}

/// Adds two groups of `count`, each of which goes to where the other stands.
fn add_opposed_groups(square: &mut Square, count: u32, width: u32, x: f32) {
    let walker = square.kind(Agent::walker());
    for index in 0..count {
        for x in [x, -x] {
            square.add(
                walker,
                in_ranks(index, width, x, 1.0),
                in_ranks(index, width, -x, 1.0),
            );
        }
    }
}

/// Adds `count` followers on a circle, each of which goes to the opposite point.
fn add_circle(square: &mut Square, kind: AgentId, count: u32, center: Vec3, radius: f32) {
    for index in 0..count {
        let offset = Quat::from_rotation_y(TAU * index as f32 / count as f32) * Vec3::X * radius;
        square.add(kind, center + offset, center - offset);
    }
}

/// A yard that is divided by a wall across the X axis, with an opening 1 m wide and `length` metres long.
fn divided_yard(length: f32) -> Scene {
    yard([-1.0, 1.0].map(|side| block([0.0, 2.0, side * 15.5], [length, 4.0, 30.0])))
}

fn catwalk(length: f32, width: f32) -> Scene {
    Scene::default()
        .ambient([0.0, -10.0, 0.0])
        .solid(block([0.0, -0.1, 0.0], [length, 0.2, width]))
}

#[test]
fn two_groups_cross_through_a_door_that_fits_one() {
    for (turn, hertz) in turns_and_rates() {
        let mut square = Square::new(divided_yard(0.3), turn, hertz);
        add_opposed_groups(&mut square, if hertz > 60 { 10 } else { 30 }, 6, 4.0);
        // People get through such a door at about one a second.
        square.arrive_within(60.0, |_| {});
        // The last ones must push between others, which then go back in their turn.
        let mut has_settled = false;
        square.run(20.0, |square| has_settled |= square.worst_miss() < 1.1);
        assert!(
            has_settled,
            "one is {} m from its goal",
            square.worst_miss()
        );
    }
}

#[test]
fn scattered_followers_cross_doors_and_passages_of_any_length() {
    for seed in 0..4 {
        let mut rng = random(seed);
        let length = rng.random_range(0.1..4.0);
        let mut square = Square::new(divided_yard(length), rotation(&mut rng), 30);
        let walker = square.kind(Agent::walker());
        for index in 0..30 {
            let side = if index % 2 == 0 { 1.0 } else { -1.0 };
            let [from, to] =
                [side, -side].map(|side| in_cube(&mut rng, 5.0).with_y(0.0) + Vec3::X * side * 7.5);
            square.add(walker, from, to);
        }
        square.arrive_within(60.0, |_| {});
    }
}

#[test]
fn two_groups_take_turns_in_a_passage_that_fits_one() {
    let mut square = Square::new(divided_yard(8.0), some_turn(), 60);
    add_opposed_groups(&mut square, 10, 5, 7.0);
    square.arrive_within(60.0, |_| {});
}

#[test]
fn two_hundred_pass_on_a_catwalk_and_none_falls() {
    let mut square = Square::new(catwalk(80.0, 3.0), some_turn(), 30);
    add_opposed_groups(&mut square, 100, 3, 3.0);
    square.arrive_within(90.0, Square::assert_none_fell);
}

#[test]
fn followers_that_know_only_where_others_stand_stay_on_a_catwalk() {
    let mut square = Square::new(catwalk(40.0, 2.0), some_turn(), 60);
    square.is_each_alone = true;
    add_opposed_groups(&mut square, 20, 2, 3.0);
    square.run(15.0, Square::assert_none_fell);
}

#[test]
fn a_follower_that_is_jostled_at_the_corner_of_a_catwalk_does_not_cut_it() {
    let scene = catwalk(30.0, 2.0).solid(block([14.0, -0.1, 14.0], [2.0, 0.2, 30.0]));
    for (turn, hertz) in turns_and_rates() {
        let mut square = Square::new(scene.clone(), turn, hertz);
        let walker = square.kind(Agent::new([Move::Walk]));
        for index in 0..16 {
            let along = in_ranks(index, 2, -3.0, 1.0);
            let ends = [
                Vec3::new(14.0 + along.x, 0.0, along.z),
                Vec3::new(14.0 + along.z, 0.0, -along.x),
            ];
            square.add(walker, ends[0], ends[1]);
            square.add(walker, ends[1], ends[0]);
        }
        square.arrive_within(40.0, Square::assert_none_fell);
    }
}

#[test]
fn two_hundred_cross_a_small_planet() {
    const RADIUS: f32 = 8.0;
    let scene = Scene::default().planet(Source::new("home", Shape::sphere(RADIUS)));
    let mut square = Square::new(scene, some_turn(), 30);
    let walker = square.kind(Agent::walker());
    for index in 0..200 {
        // A Fibonacci lattice spreads them evenly.
        let y = 1.0 - (index as f32 + 0.5) / 100.0;
        let around = Quat::from_rotation_y(index as f32 * 2.399_963);
        let from = around * Vec3::new((1.0 - y * y).sqrt(), y, 0.0) * RADIUS;
        square.add(walker, from, -from);
    }
    square.arrive_within(40.0, |square| {
        assert!(
            square
                .positions()
                .all(|feet| (feet.length() - RADIUS).abs() < 0.1)
        );
    });
}

#[test]
fn a_circle_swaps_places_without_touching() {
    for (turn, hertz) in turns_and_rates() {
        let mut square = Square::new(yard([]), turn, hertz);
        square.collides = false;
        let walker = square.kind(Agent::walker());
        add_circle(&mut square, walker, 32, Vec3::ZERO, 10.0);
        // Alone, each would take four seconds.
        square.arrive_within(12.0, Square::assert_apart);
    }
}

#[test]
fn flyers_swap_places_without_touching() {
    for (turn, hertz) in turns_and_rates() {
        let mut square = Square::new(yard([]), turn, hertz);
        square.collides = false;
        let flyer = square.kind(Agent::flyer());
        add_circle(&mut square, flyer, 16, Vec3::Y * 8.0, 15.0);
        square.arrive_within(15.0, Square::assert_apart);
    }
}

#[test]
fn the_smallest_and_the_largest_walkers_swap_places_among_one_another() {
    let mut square = Square::new(yard([]), some_turn(), 60);
    square.collides = false;
    for (height, circle) in [(0.1, 0.5), (1.8, 8.0), (10.0, 20.0)] {
        let kind = square
            .kind(Agent::new([Move::Walk, Move::Step]).settings(scaled_settings(height / 1.8)));
        add_circle(&mut square, kind, 8, Vec3::ZERO, circle);
    }
    square.arrive_within(30.0, Square::assert_apart);
}

#[test]
fn a_circle_swaps_places_on_the_deck_of_a_fast_ship() {
    let sailing = Placement::default().moving(
        Motion::default()
            .velocity([40.0, 0.0, 10.0])
            .spin([0.0, 5.0, 0.0]),
    );
    let mut scene = catwalk(14.0, 14.0);
    scene.solids[0].placement = scene.solids[0].placement.within(&sailing);
    let mut square = Square::new(scene, some_turn(), 60);
    square.collides = false;
    let walker = square.kind(Agent::walker());
    add_circle(&mut square, walker, 16, Vec3::ZERO, 6.0);
    for actor in &mut square.actors {
        actor.character.velocity = square.turn * Vec3::new(40.0, 0.0, 10.0);
    }
    square.arrive_within(10.0, |square| {
        square.assert_apart();
        square.assert_none_fell();
    });
}

#[test]
fn shifters_swap_places_on_a_ceiling() {
    let mut square = Square::new(
        yard([block([0.0, 6.5, 0.0], [20.0, 1.0, 20.0])]),
        some_turn(),
        60,
    );
    let crawler = square.kind(Agent::new([Move::Walk, Move::SurfaceRun, Move::PlaneShift]));
    add_circle(&mut square, crawler, 12, Vec3::Y * 6.0, 6.0);
    for actor in &mut square.actors {
        let below = square.turn * Vec3::NEG_Y;
        actor.character = Character::leaning(actor.character.position, below);
        actor.input = Input::default().aiming(-below).press(Button::Plane);
        actor.step(&square.level.surroundings(0.0, square.dt));
    }
    square.arrive_within(15.0, |square| {
        assert!(square.positions().all(|feet| feet.y > 5.0))
    });
}

#[test]
fn followers_that_share_a_goal_gather_round_it_and_come_to_rest() {
    let mut square = Square::new(yard([]), some_turn(), 60);
    let walker = square.kind(Agent::walker());
    for index in 0..60 {
        square.add(walker, in_ranks(index, 4, 8.0, 1.0), Vec3::ZERO);
    }
    square.arrive_within(20.0, |_| {});
    square.run(5.0, |_| {});
    let settled = Vec::from_iter(square.positions());
    square.run(1.0, |_| {});
    assert!(
        square
            .positions()
            .zip(settled)
            .all(|(now, then)| now.distance(then) < 0.01)
    );
    assert!(
        square
            .followers
            .iter()
            .all(|follower| follower.status() == Status::Arrived)
    );
    // Sixty discs of radius 0.3 m cover a third of a circle of radius 4 m.
    square.assert_at_goals(4.0);
}

#[test]
fn one_that_has_arrived_in_a_doorway_lets_another_by_and_goes_back() {
    let mut square = Square::new(divided_yard(1.0), some_turn(), 60);
    let walker = square.kind(Agent::walker());
    square.add(walker, Vec3::X, Vec3::ZERO);
    square.add(walker, Vec3::X * -10.0, Vec3::X * 10.0);
    square.arrive_within(10.0, Square::assert_apart);
    square.run(3.0, Square::assert_apart);
    square.assert_at_goals(0.5);
}

#[test]
fn followers_go_round_a_player_and_stop_beside_one_who_stands_on_the_goal() {
    for is_each_alone in [false, true] {
        let mut square = Square::new(catwalk(30.0, 2.0), some_turn(), 60);
        square.is_each_alone = is_each_alone;
        let walker = square.kind(Agent::walker());
        square.add(
            walker,
            Vec3::new(-10.0, 0.0, 0.7),
            Vec3::new(10.0, 0.0, 0.7),
        );
        // The follower's line is on the side of the first player where there is no room.
        let players = [Vec3::new(0.0, 0.0, 0.5), Vec3::new(10.0, 0.0, 0.7)];
        for player in players {
            square.add_player(Controller::default(), player);
        }
        square.arrive_within(6.0, Square::assert_none_fell);
        square.run(4.0, Square::assert_none_fell);
        square.assert_at_goals(1.3);
        assert!(
            square
                .positions()
                .skip(1)
                .zip(players)
                .all(|(now, then)| now.distance(then) < 0.02)
        );
    }
}

#[test]
fn nobody_steps_aside_into_a_forbidden_area() {
    let lava = |z: f32| {
        NavArea::new("lava", Shape::cuboid([50.0, 2.0, 8.0]))
            .placed(Pose::at([0.0, 0.0, z]))
            .cost(f32::INFINITY)
    };
    let mut square = Square::new(
        yard([]).nav_area(lava(-5.2)).nav_area(lava(5.2)),
        some_turn(),
        60,
    );
    add_opposed_groups(&mut square, 16, 2, 3.0);
    square.arrive_within(30.0, |square| {
        assert!(square.positions().all(|feet| feet.z.abs() < 1.3))
    });
}

#[test]
fn a_small_budget_is_spread_over_ticks_and_reaches_everyone() {
    let mut square = Square::new(divided_yard(0.3), Quat::IDENTITY, 60);
    square.traffic.budget = 50;
    add_opposed_groups(&mut square, 50, 10, 4.0);
    let routed = |square: &Square| {
        square
            .followers
            .iter()
            .filter(|follower| follower.route().is_some())
            .count()
    };
    square.run(0.1, |_| {});
    assert!((1..50).contains(&routed(&square)), "{}", routed(&square));
    // The first followers ask for new routes all the time.
    let mut rng = random(1);
    for _ in 0..120 {
        for follower in &mut square.followers[..10] {
            follower.request.to = in_cube(&mut rng, 25.0).with_y(0.0);
        }
        square.tick();
    }
    assert_eq!(routed(&square), 100);
}

#[test]
fn a_character_that_is_nowhere_disturbs_nobody() {
    let run = |stray: Option<f32>| {
        let mut square = Square::new(yard([]), Quat::IDENTITY, 60);
        add_opposed_groups(&mut square, 60, 10, 2.0);
        if let Some(stray) = stray {
            square.add_player(Controller::default(), Vec3::splat(stray));
        }
        square.collides = false;
        square.run(1.0, |_| {});
        Vec::from_iter(square.positions().take(120))
    };
    let plain = run(None);
    for stray in [f32::NAN, f32::MAX] {
        assert!(run(Some(stray)) == plain);
    }
}
