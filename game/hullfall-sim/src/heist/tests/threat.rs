use std::collections::BTreeSet;

use super::*;
use crate::geometry::has_line_of_sight;

/// Returns a crew on the plaza, with no guards, to whom waves and offers come as usual.
fn on_the_plaza(player_count: usize) -> Scenario {
    let mut scenario = Scenario::calm(TaskKind::Boss, player_count);
    scenario.is_calm = false;
    scenario
}

#[derive(Debug)]
struct Waves {
    enemy_count: usize,
    drone_health: f32,
}

/// Measures the waves that come in 90 s from this `threat`, removing each enemy as it spawns.
fn measure_waves(threat: f32, player_count: usize) -> Waves {
    let mut scenario = on_the_plaza(player_count);
    scenario.heist().threat.level = threat;
    scenario.step([]);
    let drone = scenario.spawn(EnemyKind::Drone, scenario.plaza(-22.0, 0.0));
    let mut waves = Waves {
        enemy_count: 0,
        drone_health: scenario.enemy(drone).health,
    };
    for _ in 0..ticks(90.0) {
        scenario.step([]);
        let eyes = eye_position(&scenario.character(ONE));
        for enemy in scenario.take_unmarked_enemies() {
            if enemy.is_transient {
                let game = &scenario.game;
                let is_visible = has_line_of_sight(game.level(), eyes, enemy.center(), game.time());
                assert!(!is_visible, "it spawned in sight");
                waves.enemy_count += 1;
            }
        }
    }
    waves
}

#[test]
fn more_and_tougher_enemies_come_later_and_for_a_larger_crew() {
    let early = measure_waves(0.0, 1);
    let late = measure_waves(4.0, 1);
    let crew = measure_waves(4.0, 4);
    assert!(early.enemy_count >= 2, "{early:?}");
    assert!(
        late.enemy_count > early.enemy_count * 3,
        "{early:?} {late:?}"
    );
    assert!(
        crew.enemy_count > late.enemy_count * 3 / 2,
        "{late:?} {crew:?}"
    );
    assert!(
        late.drone_health > early.drone_health * 1.2,
        "{early:?} {late:?}"
    );
    assert!(
        crew.drone_health > late.drone_health * 1.2,
        "{late:?} {crew:?}"
    );
}

#[derive(Debug)]
struct Marksmanship {
    shot_count: usize,
    /// The mean angle in radians by which a shot missed the player's centre.
    mean_error: f32,
}

/// Measures 100 s of a heavy's fire at this `threat`.
fn measure_marksmanship(threat: f32) -> Marksmanship {
    let mut scenario = on_the_plaza(1);
    let post = scenario.plaza(22.0, 14.0);
    let heavy = scenario.spawn(EnemyKind::Heavy, post);
    scenario.shift(ONE, -post.up);
    for _ in 0..ticks(100.0) {
        let heist = scenario.heist();
        heist.offer_timers = OfferTimers::new(heist.tick);
        heist.threat = Threat::default();
        heist.threat.level = threat;
        let mut character = heist.crew[ONE].character;
        if character.health < tuning::MAX_HEALTH {
            character.health = tuning::MAX_HEALTH;
            scenario.command(ONE, set_character(character));
        } else {
            scenario.step([]);
        }
    }
    assert!(
        scenario.enemy(heavy).center().distance(post.position) < 3.0,
        "it has held its ground"
    );
    let chest = body_center(&scenario.character(ONE));
    let shells = scenario.launched_projectiles();
    let errors = shells
        .iter()
        .map(|shell| shell.velocity.angle_between(chest - shell.position));
    Marksmanship {
        shot_count: shells.len(),
        mean_error: errors.sum::<f32>() / shells.len() as f32,
    }
}

#[test]
fn later_enemies_fire_more_often_and_more_accurately() {
    let early = measure_marksmanship(0.0);
    let late = measure_marksmanship(4.0);
    assert!(early.shot_count >= 15, "{early:?}");
    assert!(
        late.shot_count * 10 > early.shot_count * 12,
        "{early:?} {late:?}"
    );
    assert!(
        late.mean_error < early.mean_error * 0.7,
        "{early:?} {late:?}"
    );
}

#[test]
fn the_threat_rises_with_time_and_faster_under_an_alarm() {
    let [quiet, loud] = [false, true].map(|has_alarm| {
        let mut scenario = on_the_plaza(1);
        if has_alarm {
            let site = scenario.plaza(-22.0, 0.0);
            scenario.heist().raise_alarm(site);
        }
        scenario.wait(30.0);
        scenario.heist().threat.level
    });
    assert!(
        (quiet - tuning::THREAT_PER_MINUTE * 0.5).abs() < 0.01,
        "{quiet}"
    );
    assert!(
        (loud - quiet - tuning::THREAT_PER_ALARM_MINUTE * 0.5).abs() < 0.01,
        "{quiet} {loud}"
    );
}

#[test]
fn errands_are_frequent_and_buy_a_little_and_dares_are_rare_and_buy_a_lot() {
    let mut scenario = on_the_plaza(1);
    let mut rewards = Vec::new();
    let mut kinds = BTreeSet::new();
    for _ in 0..ticks(400.0) {
        scenario.reset_threat();
        scenario.step([]);
        let Some(&task) = scenario.status().tasks.iter().find(|task| !task.is_key()) else {
            continue;
        };
        let old_deadline = scenario.status().deadline;
        for _ in 0..task.required {
            scenario
                .heist()
                .advance_tasks(|other| other.kind == task.kind && !other.is_key());
        }
        rewards.push((scenario.status().deadline - old_deadline) / ticks(1.0));
        kinds.insert(task.kind);
    }
    let count = |seconds: u8| {
        rewards
            .iter()
            .filter(|&&reward| reward == u64::from(seconds))
            .count()
    };
    let errand_count = count(tuning::ERRAND_REWARD);
    let dare_count = count(tuning::DARE_REWARD);
    assert_eq!(errand_count + dare_count, rewards.len(), "{rewards:?}");
    assert!((2..=4).contains(&dare_count), "{rewards:?}");
    assert!(errand_count > dare_count * 5, "{rewards:?}");
    assert!(kinds.len() >= 5, "{kinds:?}");
    const { assert!(tuning::DARE_REWARD >= tuning::ERRAND_REWARD * 5) };
}

#[test]
fn a_cache_and_a_bounty_buy_their_time_when_they_are_really_found_and_killed() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let post = scenario.plaza(22.0, 9.0);
    let heist = scenario.heist();
    let cache = heist
        .loot()
        .find(|loot| loot.kind == LootKind::Cache)
        .unwrap();
    let slot = heist
        .spawn_marked_enemy(EnemyKind::Heavy, post, TaskKind::Bounty)
        .unwrap();
    heist.status.tasks.push(Task {
        reward_seconds: 75,
        ..Task::new(TaskKind::Cache, Some(cache.site()))
    });
    heist.status.tasks.push(Task {
        reward_seconds: 75,
        enemy_slot: heist.enemies.unshield_next(TaskKind::Bounty),
        ..Task::new(TaskKind::Bounty, None)
    });
    let old_deadline = scenario.status().deadline;

    scenario.enemy(slot).health = 25.0;
    let chest = scenario.enemy(slot).center();
    scenario.fire_at(ONE, chest, 0.5);
    assert_eq!(scenario.status().deadline, old_deadline + ticks(75.0));

    scenario.stand(ONE, cache.site());
    scenario.hold_use(ONE, tuning::CACHE_OPEN_TIME + 0.2);
    assert_eq!(scenario.status().deadline, old_deadline + ticks(150.0));
    assert_eq!(
        scenario.inventory(ONE).pocketed,
        tuning::BOUNTY_CREDITS + cache.value
    );
    assert!(scenario.status().alarms.is_empty());
}
