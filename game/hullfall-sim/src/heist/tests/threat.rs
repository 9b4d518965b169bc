use std::collections::BTreeSet;

use super::super::foe::is_clear;
use super::*;

/// What comes for a crew that stands on the plaza for 90 s from this threat, killing each enemy as
/// it comes: how many, and the health of the first drone.
fn onslaught(threat: f32, players: usize) -> (usize, f32) {
    let mut stage = Stage {
        is_calm: false,
        ..Stage::calm(Job::Boss, players)
    };
    stage.heist().threat.level = threat;
    stage.tick([]);
    let post = stage.plaza(-22.0, 0.0);
    let drone = stage.heist().add_foe(FoeKind::Drone, post).unwrap();
    let (health, mut count) = (stage.foe(drone).health, 0);
    for _ in 0..ticks(90.0) {
        stage.tick([]);
        let (level, eyes, time) = (
            stage.game.level().clone(),
            eyes(&stage.character(ONE)),
            stage.game.time(),
        );
        for foe in stage
            .heist()
            .foes
            .iter_mut()
            .filter_map(|foe| foe.take_if(|foe| foe.job.is_none()))
        {
            assert!(
                !foe.is_passing || !is_clear(&level, eyes, foe.middle(), time),
                "it came out in sight"
            );
            count += usize::from(foe.is_passing);
        }
    }
    (count, health)
}

#[test]
fn more_and_tougher_enemies_come_later_and_for_a_larger_crew() {
    let (early, late, crew) = (onslaught(0.0, 1), onslaught(4.0, 1), onslaught(4.0, 4));
    assert!(
        early.0 >= 2 && late.0 > early.0 * 3 && crew.0 > late.0 * 3 / 2,
        "{early:?} {late:?} {crew:?}"
    );
    assert!(
        late.1 > early.1 * 1.2 && crew.1 > late.1 * 1.2,
        "{early:?} {late:?} {crew:?}"
    );
}

#[test]
fn later_enemies_fire_more_often_and_more_truly() {
    let [early, late] = [0.0, 4.0].map(|threat| {
        let mut stage = Stage::calm(Job::Boss, 1);
        let post = stage.plaza(22.0, 14.0);
        let slot = stage.heist().add_foe(FoeKind::Heavy, post).unwrap();
        stage.is_calm = false;
        stage.shift(ONE, -post.1);
        for _ in 0..ticks(100.0) {
            let (heist, mut healed) = (stage.heist(), None);
            (heist.threat, heist.offers) = (Threat::default(), Offers::new(heist.tick));
            heist.threat.level = threat;
            heist.change(ONE, |member| {
                healed = (member.character.health < 100.0).then_some(member.character)
            });
            healed
                .iter_mut()
                .for_each(|character| character.health = 100.0);
            stage
                .tick(healed.map(|character| {
                    (ONE, Order::Become(Box::new((character, tuning::player()))))
                }));
        }
        let (chest, from) = (middle(&stage.character(ONE)), stage.foe(slot).middle());
        assert!(from.distance(post.0) < 3.0, "it has kept its ground");
        let errors = stage.flashes.iter().filter_map(|flash| match flash {
            Flash::Launched { missile, .. } => {
                Some(missile.velocity.angle_between(chest - missile.position))
            }
            _ => None,
        });
        let errors = Vec::from_iter(errors);
        (
            errors.len(),
            errors.iter().sum::<f32>() / errors.len() as f32,
        )
    });
    assert!(
        early.0 >= 15 && late.0 * 10 > early.0 * 12 && late.1 < early.1 * 0.7,
        "{early:?} {late:?}"
    );
}

#[test]
fn the_threat_rises_with_time_and_faster_under_an_alarm() {
    let [quiet, loud] = [false, true].map(|is_loud| {
        let mut stage = Stage {
            is_calm: false,
            ..Stage::calm(Job::Boss, 1)
        };
        let site = stage.plaza(-22.0, 0.0);
        is_loud.then(|| stage.heist().raise_alarm(site));
        stage.wait(30.0);
        stage.heist().threat.level
    });
    assert!(
        (quiet - tuning::THREAT.0 * 0.5).abs() < 0.01
            && (loud - quiet - tuning::THREAT.1 * 0.5).abs() < 0.01,
        "{quiet} {loud}"
    );
}

#[test]
fn errands_are_frequent_and_buy_a_little_and_dares_are_rare_and_buy_a_lot() {
    let mut stage = Stage {
        is_calm: false,
        ..Stage::calm(Job::Boss, 1)
    };
    let (mut bought, mut kinds) = (Vec::new(), BTreeSet::new());
    for _ in 0..ticks(400.0) {
        stage.heist().begin_threat();
        stage.tick([]);
        let (before, Some(task)) = (
            stage.board().deadline,
            stage
                .board()
                .tasks
                .iter()
                .find(|task| !task.is_key())
                .copied(),
        ) else {
            continue;
        };
        (0..task.of).for_each(|_| {
            stage
                .heist()
                .count(|other| other.job == task.job && !other.is_key())
        });
        bought.push((stage.board().deadline - before) / 60);
        kinds.insert(task.job);
    }
    let count = |seconds: u8| {
        bought
            .iter()
            .filter(|&&one| one == u64::from(seconds))
            .count()
    };
    let (errands, dares) = (count(tuning::ERRANDS.1), count(tuning::DARE.0));
    assert!(
        errands + dares == bought.len() && (2..=4).contains(&dares) && errands > dares * 5,
        "{bought:?}"
    );
    assert!(
        kinds.len() >= 5 && tuning::DARE.0 >= tuning::ERRANDS.1 * 5,
        "{kinds:?}"
    );
}

#[test]
fn a_cache_and_a_bounty_buy_their_time_when_they_are_really_found_and_killed() {
    let mut stage = Stage::calm(Job::Boss, 1);
    let cache = stage
        .heist()
        .loot()
        .find(|loot| loot.kind == LootKind::Cache)
        .unwrap();
    let post = stage.plaza(22.0, 9.0);
    let heist = stage.heist();
    let slot = heist.add_foe(FoeKind::Heavy, post).unwrap();
    heist.mark(slot, Job::Bounty);
    let dares = [
        Task::new(Job::Cache, Some((cache.position, cache.up))),
        Task {
            foe: heist.unshield(Job::Bounty),
            ..Task::new(Job::Bounty, None)
        },
    ];
    heist.board.tasks.extend(dares.map(|task| Task {
        seconds: 75,
        ..task
    }));
    let before = stage.board().deadline;
    stage.foe(slot).health = 25.0;
    let chest = stage.foe(slot).middle();
    stage.fire_at(ONE, chest, 0.5);
    assert_eq!(stage.board().deadline, before + 75 * 60);
    stage.stand(ONE, (cache.position, cache.up));
    stage.hold_use(ONE, tuning::CACHE.1 + 0.2);
    assert_eq!(stage.board().deadline, before + 150 * 60);
    assert_eq!(
        (stage.pack(ONE).pocketed, stage.board().alarms.len()),
        (tuning::BOUNTY + cache.value, 0)
    );
}
