use std::collections::BTreeMap;

use anydown::motion::{Power, Stance};

use super::*;
use crate::geometry::has_line_of_sight;

/// Returns the boss's hall with no boss in it, and a player who cannot be downed.
fn empty_hall() -> Scenario {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    scenario.heist().enemies.clear();
    scenario.make_invincible();
    scenario
}

/// Makes an enemy hunt the player.
fn provoke(scenario: &mut Scenario, slot: u16) {
    let position = body_center(&scenario.character(ONE));
    let tick = scenario.game.tick();
    scenario
        .enemy(slot)
        .take_hit(impact(0.0), ONE, position, tick);
}

fn state(scenario: &mut Scenario, slot: u16) -> EnemyState {
    scenario.enemy(slot).view().state
}

#[track_caller]
fn wait_for_state(scenario: &mut Scenario, timeout: f32, slot: u16, expected: EnemyState) -> f32 {
    scenario.wait_until(timeout, |scenario| state(scenario, slot) == expected)
}

#[test]
fn a_guard_patrols_then_sees_hunts_searches_gives_up_and_goes_back() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let post = scenario.hall(0.0, 0.0, 0.0);
    scenario.heist().enemies.clear();
    let guard = scenario.spawn(EnemyKind::Trooper, post);
    let distance_from_post = |scenario: &mut Scenario| {
        scenario
            .enemy(guard)
            .character
            .position
            .distance(post.position)
    };
    // The roof is near enough to keep the guard awake.
    let roof = scenario.hall(16.0, 16.1, 16.0);
    scenario.stand(ONE, roof);
    scenario.wait_until(30.0, |scenario| distance_from_post(scenario) > 3.0);
    assert_eq!(state(&mut scenario, guard), EnemyState::Patrol);

    let character = scenario.enemy(guard).character;
    let ahead = character.position + character.facing * 3.5;
    let ahead = scenario.layout().chamber.clamp_inside(ahead, 0.05);
    scenario.stand(ONE, Site::new(ahead, post.up));
    wait_for_state(&mut scenario, 0.5, guard, EnemyState::Search);
    wait_for_state(&mut scenario, 2.0, guard, EnemyState::Hunt(ONE));

    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    let hunt_time = wait_for_state(&mut scenario, 6.0, guard, EnemyState::Search);
    assert!(
        (hunt_time - tuning::HUNT_TIMEOUT).abs() < 0.4,
        "{hunt_time}"
    );
    wait_for_state(
        &mut scenario,
        tuning::SEARCH_TIME + 5.0,
        guard,
        EnemyState::Patrol,
    );
    scenario.stand(ONE, roof);
    scenario.wait_until(30.0, |scenario| distance_from_post(scenario) < 8.0);
}

#[test]
fn a_shift_or_a_shot_is_heard_through_a_wall_and_the_guard_comes_to_look() {
    #[derive(PartialEq)]
    enum Noise {
        None,
        Shift,
        Shot,
    }
    for noise in [Noise::None, Noise::Shift, Noise::Shot] {
        let mut scenario = empty_hall();
        let roof = scenario.hall(16.0, 16.1, 16.0);
        let guard = scenario.spawn(EnemyKind::Trooper, scenario.hall(12.0, 0.0, 12.0));
        scenario.stand(ONE, roof);
        match noise {
            Noise::None => scenario.wait(2.0),
            Noise::Shift => scenario.shift(ONE, -roof.up),
            Noise::Shot => scenario.fire_at(ONE, roof.above(100.0), ONE_TICK),
        }
        if noise == Noise::None {
            assert_eq!(state(&mut scenario, guard), EnemyState::Patrol);
        } else {
            assert_eq!(state(&mut scenario, guard), EnemyState::Search);
            wait_for_state(&mut scenario, 15.0, guard, EnemyState::Hunt(ONE));
        }
    }
}

#[test]
fn the_flash_of_a_shift_is_seen_from_beyond_sight_and_earshot() {
    let mut scenario = empty_hall();
    let ground = scenario.plaza(22.0, 0.0);
    let up = ground.up;
    let mut candidates = (0..200).map(|seed| {
        let jitter = random::in_unit_ball(&mut random::seeded(seed, 0, Stream::Layout));
        ground.position + (up + jitter * 0.7).normalize() * 92.0
    });
    let game = &scenario.game;
    let position = candidates
        .find(|&position| {
            has_line_of_sight(
                game.level(),
                ground.above(1.0),
                position + up * 0.4,
                game.time(),
            )
        })
        .unwrap();
    let drone = scenario.spawn(EnemyKind::Drone, Site::new(position, up));
    scenario.wait(0.5);
    assert_eq!(state(&mut scenario, drone), EnemyState::Patrol);
    scenario.shift(ONE, -up);
    wait_for_state(&mut scenario, 0.4, drone, EnemyState::Search);
}

/// Makes the player fall from the middle of the hall along its X axis, and returns that direction.
fn fall_to_wall(scenario: &mut Scenario, sign: f32) -> Vec3 {
    let down = scenario.layout().chamber.pose.rotation * Vec3::X * sign;
    scenario.stand(ONE, scenario.hall(0.0, 12.0, 13.0));
    scenario.shift(ONE, down);
    down
}

#[test]
fn enemies_act_differently_for_a_different_player_gravity() {
    for sign in [-1.0, 1.0] {
        let mut scenario = empty_hall();
        let chamber = scenario.layout().chamber;
        let post = scenario.hall(0.0, 0.0, 17.0);
        let trooper = scenario.spawn(EnemyKind::Trooper, post);
        let crawler = scenario.spawn(EnemyKind::Crawler, post);
        scenario.wait(0.3);
        let down = fall_to_wall(&mut scenario, sign);
        provoke(&mut scenario, trooper);
        provoke(&mut scenario, crawler);
        scenario.wait(0.4);
        assert!(
            (scenario.character(ONE).position - post.position).dot(down) < 1.5,
            "the player has hardly begun to fall"
        );
        for slot in [trooper, crawler] {
            let destination = scenario.enemy(slot).destination().unwrap();
            assert!(
                (destination - chamber.pose.position).dot(down) > chamber.half_extents.x - 1.0,
                "the enemy heads for where the player will land"
            );
        }
        // Each ends up standing on the wall that the player has made a floor.
        for slot in [crawler, trooper] {
            scenario.wait_until(25.0, |scenario| {
                let enemy = scenario.enemy(slot).character;
                let is_on_wall = enemy
                    .ground
                    .is_some_and(|ground| ground.normal.dot(down) < -0.99);
                is_on_wall && enemy.gravity.normalize().dot(down) > 0.95
            });
        }
    }
}

#[test]
fn a_shot_is_led_along_the_fall_and_hits_unless_the_player_shifts_again() {
    for (sign, swerves) in [(-1.0, false), (1.0, false), (1.0, true)] {
        let mut scenario = empty_hall();
        let post = scenario.plaza(0.0, 22.0);
        let gate = scenario.layout().entry.closed_pose;
        let down = gate.rotation * Vec3::X * sign;
        let heavy = scenario.spawn(EnemyKind::Heavy, post);
        scenario.wait(0.3);
        let start = gate.to_world(Vec3::new(-12.0 * sign, 40.0, -14.0));
        scenario.stand(ONE, Site::new(start, post.up));
        scenario.shift(ONE, down);
        provoke(&mut scenario, heavy);
        scenario.wait_until(2.0, |scenario| !scenario.launched_projectiles().is_empty());

        let shell = scenario.launched_projectiles()[0];
        let player = scenario.character(ONE);
        let center = body_center(&player);
        let seconds = center.distance(shell.position) / tuning::FLAK_SPEED;
        let aim_point = shell.position + shell.velocity * seconds;
        let fall = player.velocity * seconds + down * 6.0 * seconds * seconds;
        assert!(fall.length() > 10.0, "{fall}");
        assert!(
            aim_point.distance(center + fall) < 2.5,
            "{fall} {}",
            aim_point - center
        );
        if swerves {
            scenario.shift(ONE, -down);
        }
        scenario.wait(1.0);
        assert_eq!(scenario.was_anyone_hurt(), !swerves);
    }
}

#[test]
fn a_crawler_comes_up_the_wall_and_over_the_ceiling_to_bite() {
    let mut scenario = empty_hall();
    let Site { position, up } = scenario.hall(-3.0, 15.4, 12.0);
    let crawler = scenario.spawn(EnemyKind::Crawler, scenario.hall(12.0, 0.0, 12.0));
    scenario.stand(ONE, Site::new(position, -up));
    scenario.shift(ONE, up);
    scenario.wait_until(25.0, |scenario| scenario.was_anyone_hurt());
    let crawler = scenario.enemy(crawler).character;
    assert!(crawler.up.dot(up) < -0.9);
    assert_eq!(crawler.powers.active(), Some(Power::SurfaceRun));
}

#[test]
fn a_drone_keeps_over_the_players_head_whichever_way_that_is() {
    for sign in [-1.0, 1.0] {
        let mut scenario = empty_hall();
        let drone = scenario.spawn(EnemyKind::Drone, scenario.hall(0.0, 8.0, 17.0));
        let down = fall_to_wall(&mut scenario, sign);
        provoke(&mut scenario, drone);
        scenario.wait(8.0);
        let offset = scenario.enemy(drone).center() - scenario.character(ONE).position;
        assert!(offset.dot(-down) > 3.0);
        assert!(!scenario.launched_projectiles().is_empty());
    }
}

#[test]
fn every_attack_is_telegraphed_before_it_hits() {
    for kind in [
        EnemyKind::Crawler,
        EnemyKind::Drone,
        EnemyKind::Trooper,
        EnemyKind::Heavy,
    ] {
        let mut scenario = empty_hall();
        let slot = scenario.spawn(kind, scenario.hall(0.0, 0.0, 13.0));
        scenario.stand(ONE, scenario.hall(0.0, 0.0, 17.0));
        provoke(&mut scenario, slot);
        let mut telegraph_ticks = 0;
        scenario.wait_until(20.0, |scenario| {
            telegraph_ticks += u64::from(scenario.enemy(slot).view().telegraph.is_some());
            scenario.was_anyone_hurt()
        });
        assert!(telegraph_ticks >= ticks(0.5), "{kind:?}");
    }
}

#[test]
fn the_dead_fall_under_their_own_gravity() {
    for is_shifted in [false, true] {
        let mut scenario = empty_hall();
        let chamber = scenario.layout().chamber;
        let level = scenario.game.level().clone();
        let post = scenario.hall(0.0, 9.0, 13.0);
        let slot = scenario.spawn(EnemyKind::Trooper, post);
        let mut input = Input::default();
        if is_shifted {
            input = input
                .aiming(chamber.pose.rotation * Vec3::X)
                .press(Button::Directional);
        }
        scenario.enemy(slot).step_controller(&input, &level, 1.0);
        scenario
            .enemy(slot)
            .take_hit(impact(1e3), ONE, post.position, 1000);
        scenario.wait(4.0);

        let corpse = scenario.enemy(slot).view();
        assert_eq!(corpse.state, EnemyState::Dead);
        assert_eq!(corpse.stance, Stance::Ragdoll);
        let local = chamber.pose.to_local(corpse.position);
        if is_shifted {
            assert!(
                local.x > chamber.half_extents.x - 1.0 && local.y > 0.0,
                "{local}"
            );
        } else {
            assert!(
                local.x.abs() < 1.0 && local.y < 1.0 - chamber.half_extents.y,
                "{local}"
            );
        }
    }
}

#[test]
fn guards_cover_the_air_as_well_as_the_ground_and_none_ever_teleports() {
    let mut scenario = Scenario::opened(TaskKind::SpinUp, 1);
    let key_place = scenario.layout().key_place().clone();
    let kinds: Vec<EnemyKind> = scenario
        .heist()
        .enemies()
        .flatten()
        .filter(|enemy| {
            key_place
                .rooms
                .distance(key_place.pose.to_local(enemy.position))
                < 25.0
        })
        .map(|enemy| enemy.kind)
        .collect();
    for kind in [EnemyKind::Drone, EnemyKind::Heavy, EnemyKind::Trooper] {
        assert!(kinds.contains(&kind), "{kinds:?}");
    }

    scenario.heist().config.mode = GameMode::Drill(30);
    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    let mut previous = BTreeMap::<(usize, u8), EnemyView>::new();
    for _ in 0..ticks(40.0) {
        scenario.step([]);
        let mut current = BTreeMap::new();
        for (slot, enemy) in scenario.heist().enemies().enumerate() {
            let Some(enemy) = enemy else { continue };
            let id = (slot, enemy.generation);
            if let Some(before) = previous.get(&id) {
                let speed = enemy.velocity.length().max(before.velocity.length());
                let max_distance = speed * ONE_TICK + 0.8;
                assert!(
                    enemy.position.distance(before.position) < max_distance,
                    "{before:?} {enemy:?}"
                );
            }
            current.insert(id, enemy);
        }
        previous = current;
    }
    let player = scenario.character(ONE).position;
    let arrived = previous
        .values()
        .filter(|enemy| enemy.position.distance(player) < 40.0)
        .count();
    assert!(arrived >= 15, "{arrived}");
}
