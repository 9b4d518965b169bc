use std::collections::BTreeMap;

use anydown::motion::{Power, Stance};

use super::super::combat::Impact;
use super::*;

/// The boss's hall with no boss in it, where nothing hurts for long.
fn empty_hall() -> Stage {
    let mut stage = Stage::calm(Job::Boss, 1);
    stage.heist().foes.clear();
    stage.heist().contract.purpose = Purpose::Drill(0);
    stage
}

fn add(stage: &mut Stage, kind: FoeKind, post: (Vec3, Vec3)) -> u16 {
    stage.heist().add_foe(kind, post).unwrap()
}

fn provoke(stage: &mut Stage, slot: u16) {
    let (from, tick) = (middle(&stage.character(ONE)), stage.game.tick());
    stage.foe(slot).suffer(
        Impact {
            damage: 0.0,
            way: Vec3::ZERO,
        },
        ONE,
        from,
        tick,
    );
}

fn mood(stage: &mut Stage, slot: u16) -> Mood {
    stage.foe(slot).sighting().mood
}

fn launches(stage: &Stage) -> impl Iterator<Item = Missile> {
    stage.flashes.iter().filter_map(|flash| {
        if let Flash::Launched { missile, .. } = flash {
            Some(*missile)
        } else {
            None
        }
    })
}

#[test]
fn a_guard_patrols_then_sees_hunts_searches_gives_up_and_goes_back() {
    let mut stage = Stage::calm(Job::Boss, 1);
    let post = stage.hall(0.0, 0.0, 0.0);
    stage.heist().foes.clear();
    let guard = add(&mut stage, FoeKind::Trooper, post);
    // On the roof, which is near enough to keep it awake.
    let roof = stage.hall(16.0, 16.1, 16.0);
    stage.stand(ONE, roof);
    stage.wait_until(30.0, |stage| {
        stage.foe(guard).character.position.distance(post.0) > 3.0
    });
    assert_eq!(mood(&mut stage, guard), Mood::Patrol);

    let watcher = stage.foe(guard).character;
    let ahead = stage
        .layout()
        .chamber
        .confine(watcher.position + watcher.facing * 3.5, 0.05);
    stage.stand(ONE, (ahead, post.1));
    stage.wait_until(0.5, |stage| mood(stage, guard) == Mood::Search);
    stage.wait_until(2.0, |stage| mood(stage, guard) == Mood::Hunt(ONE));
    stage.stand(ONE, stage.plaza(22.0, 0.0));
    let hunted = stage.wait_until(6.0, |stage| mood(stage, guard) == Mood::Search);
    assert!((hunted - tuning::PATIENCE.0).abs() < 0.4, "{hunted}");
    stage.wait_until(tuning::PATIENCE.1 + 5.0, |stage| {
        mood(stage, guard) == Mood::Patrol
    });
    stage.stand(ONE, roof);
    stage.wait_until(30.0, |stage| {
        stage.foe(guard).character.position.distance(post.0) < 8.0
    });
}

#[test]
fn a_shift_or_a_shot_is_heard_through_a_wall_and_the_guard_comes_to_look() {
    for noise in 0..3 {
        let mut stage = empty_hall();
        let (post, roof) = (stage.hall(12.0, 0.0, 12.0), stage.hall(16.0, 16.1, 16.0));
        let guard = add(&mut stage, FoeKind::Trooper, post);
        stage.stand(ONE, roof);
        match noise {
            0 => stage.wait(2.0),
            1 => stage.shift(ONE, -roof.1),
            _ => stage.fire_at(ONE, roof.0 + roof.1 * 100.0, 0.0),
        }
        assert_eq!(
            mood(&mut stage, guard),
            if noise == 0 {
                Mood::Patrol
            } else {
                Mood::Search
            }
        );
        if noise > 0 {
            stage.wait_until(15.0, |stage| mood(stage, guard) == Mood::Hunt(ONE));
        }
    }
}

#[test]
fn the_flash_of_a_shift_is_seen_from_beyond_sight_and_earshot() {
    let mut stage = empty_hall();
    let (ground, up) = stage.plaza(22.0, 0.0);
    let level = stage.game.level().clone();
    let mut spots = (0..200u8).map(|index| {
        ground + (up + dice::in_ball(&mut dice::new(index.into(), 0, 0)) * 0.7).normalize() * 92.0
    });
    let spot = spots
        .find(|&spot| {
            super::super::foe::is_clear(&level, ground + up, spot + up * 0.4, stage.game.time())
        })
        .unwrap();
    let drone = add(&mut stage, FoeKind::Drone, (spot, up));
    stage.wait(0.5);
    assert_eq!(mood(&mut stage, drone), Mood::Patrol);
    stage.shift(ONE, -up);
    stage.wait_until(0.4, |stage| mood(stage, drone) == Mood::Search);
}

/// The player hangs in the middle of the hall, and then falls along its X axis to this `side`.
fn fall_to_wall(stage: &mut Stage, side: f32) -> Vec3 {
    let way = stage.layout().chamber.pose.rotation * Vec3::X * side;
    stage.stand(ONE, stage.hall(0.0, 12.0, 13.0));
    stage.shift(ONE, way);
    way
}

#[test]
fn enemies_act_differently_for_a_different_player_gravity() {
    for side in [-1.0, 1.0] {
        let mut stage = empty_hall();
        let (post, chamber) = (stage.hall(0.0, 0.0, 17.0), stage.layout().chamber);
        let [trooper, crawler] =
            [FoeKind::Trooper, FoeKind::Crawler].map(|kind| add(&mut stage, kind, post));
        stage.wait(0.3);
        let way = fall_to_wall(&mut stage, side);
        [trooper, crawler]
            .into_iter()
            .for_each(|slot| provoke(&mut stage, slot));
        stage.wait(0.4);
        assert!(
            (stage.character(ONE).position - post.0).dot(way) < 1.5,
            "they have hardly begun to fall"
        );
        for slot in [trooper, crawler] {
            let goal = stage.foe(slot).goal().unwrap();
            assert!(
                (goal - chamber.pose.position).dot(way) > chamber.half.x - 1.0,
                "it heads for where they will land"
            );
        }
        // And each ends up standing on the wall that the player has made a floor.
        for slot in [crawler, trooper] {
            stage.wait_until(25.0, |stage| {
                let foe = stage.foe(slot).character;
                foe.ground
                    .is_some_and(|ground| ground.normal.dot(way) < -0.99)
                    && foe.gravity.normalize().dot(way) > 0.95
            });
        }
    }
}

#[test]
fn a_shot_is_led_along_the_fall_and_hits_unless_the_player_shifts_again() {
    for (side, swerves) in [(-1.0, false), (1.0, false), (1.0, true)] {
        let mut stage = empty_hall();
        let ((ground, up), gate) = (stage.plaza(0.0, 22.0), stage.layout().gates[0].shut);
        let (heavy, way) = (
            add(&mut stage, FoeKind::Heavy, (ground, up)),
            gate.rotation * Vec3::X * side,
        );
        stage.wait(0.3);
        stage.stand(
            ONE,
            (gate.to_world(Vec3::new(-12.0 * side, 40.0, -14.0)), up),
        );
        stage.shift(ONE, way);
        provoke(&mut stage, heavy);
        stage.wait_until(2.0, |stage| launches(stage).next().is_some());
        let (shell, player) = (launches(&stage).next().unwrap(), stage.character(ONE));
        let seconds = middle(&player).distance(shell.position) / tuning::FLAK.0;
        let (aimed_at, fall) = (
            shell.position + shell.velocity * seconds,
            player.velocity * seconds + way * 6.0 * seconds * seconds,
        );
        assert!(
            fall.length() > 10.0 && aimed_at.distance(middle(&player) + fall) < 2.5,
            "{fall} {}",
            aimed_at - middle(&player)
        );
        swerves.then(|| stage.shift(ONE, -way));
        stage.wait(1.0);
        assert_eq!(
            stage
                .flashes
                .iter()
                .any(|flash| matches!(flash, Flash::Hurt { .. })),
            !swerves
        );
    }
}

#[test]
fn a_crawler_comes_up_the_wall_and_over_the_ceiling_to_bite() {
    let mut stage = empty_hall();
    let (post, (ceiling, up)) = (stage.hall(12.0, 0.0, 12.0), stage.hall(-3.0, 15.4, 12.0));
    let crawler = add(&mut stage, FoeKind::Crawler, post);
    stage.stand(ONE, (ceiling, -up));
    stage.shift(ONE, up);
    stage.wait_until(25.0, |stage| {
        stage
            .flashes
            .iter()
            .any(|flash| matches!(flash, Flash::Hurt { .. }))
    });
    let crawler = stage.foe(crawler).character;
    assert!(crawler.up.dot(up) < -0.9 && crawler.powers.active() == Some(Power::SurfaceRun));
}

#[test]
fn a_drone_keeps_over_the_players_head_whichever_way_that_is() {
    for side in [-1.0, 1.0] {
        let mut stage = empty_hall();
        let post = stage.hall(0.0, 8.0, 17.0);
        let (drone, way) = (
            add(&mut stage, FoeKind::Drone, post),
            fall_to_wall(&mut stage, side),
        );
        provoke(&mut stage, drone);
        stage.wait(8.0);
        assert!((stage.foe(drone).middle() - stage.character(ONE).position).dot(-way) > 3.0);
        assert!(launches(&stage).next().is_some());
    }
}

#[test]
fn every_attack_is_announced_before_it_hits() {
    for kind in [
        FoeKind::Crawler,
        FoeKind::Drone,
        FoeKind::Trooper,
        FoeKind::Heavy,
    ] {
        let mut stage = empty_hall();
        let post = stage.hall(0.0, 0.0, 13.0);
        let slot = add(&mut stage, kind, post);
        stage.stand(ONE, stage.hall(0.0, 0.0, 17.0));
        provoke(&mut stage, slot);
        let mut warned = 0;
        stage.wait_until(20.0, |stage| {
            warned += u64::from(stage.foe(slot).sighting().tell.is_some());
            stage
                .flashes
                .iter()
                .any(|flash| matches!(flash, Flash::Hurt { .. }))
        });
        assert!(warned >= ticks(0.5), "{kind:?}");
    }
}

#[test]
fn the_dead_fall_under_their_own_gravity() {
    for is_shifted in [false, true] {
        let mut stage = empty_hall();
        let ((middle, up), chamber) = (stage.hall(0.0, 9.0, 13.0), stage.layout().chamber);
        let (slot, way) = (
            add(&mut stage, FoeKind::Trooper, (middle, up)),
            chamber.pose.rotation * Vec3::X,
        );
        let (level, input) = (
            stage.game.level().clone(),
            Input::default().aiming(way).press(Button::Directional),
        );
        stage.foe(slot).step(
            &if is_shifted { input } else { Input::default() },
            &level,
            1.0,
        );
        stage.foe(slot).suffer(
            Impact {
                damage: 1e3,
                way: Vec3::ZERO,
            },
            ONE,
            middle,
            1000,
        );
        stage.wait(4.0);
        let corpse = stage.foe(slot).sighting();
        let local = chamber.pose.to_local(corpse.position);
        assert_eq!((corpse.mood, corpse.stance), (Mood::Dead, Stance::Ragdoll));
        assert!(
            if is_shifted {
                local.x > chamber.half.x - 1.0 && local.y > 0.0
            } else {
                local.x.abs() < 1.0 && local.y < 1.0 - chamber.half.y
            },
            "{local}"
        );
    }
}

#[test]
fn guards_cover_the_air_as_well_as_the_ground_and_none_ever_teleports() {
    let mut stage = Stage::opened(Job::SpinUp, 1);
    let key = stage.layout().places[0].clone();
    let kinds = Vec::from_iter(
        stage
            .heist()
            .foes()
            .flatten()
            .filter(|foe| key.rooms.distance(key.pose.to_local(foe.position)) < 25.0)
            .map(|foe| foe.kind),
    );
    assert!(
        [FoeKind::Drone, FoeKind::Heavy, FoeKind::Trooper]
            .iter()
            .all(|kind| kinds.contains(kind)),
        "{kinds:?}"
    );

    stage.heist().contract.purpose = Purpose::Drill(30);
    stage.stand(ONE, stage.plaza(22.0, 0.0));
    let (mut last, mut arrived) = (BTreeMap::<(usize, u8), Sighting>::new(), 0);
    for _ in 0..ticks(40.0) {
        stage.tick([]);
        let here = stage.character(ONE).position;
        let now = BTreeMap::from_iter(
            stage
                .heist()
                .foes()
                .enumerate()
                .filter_map(|(slot, foe)| Some(((slot, foe?.life), foe?))),
        );
        for (foe, before) in now
            .iter()
            .filter_map(|(key, foe)| Some((foe, last.get(key)?)))
        {
            let most = foe.velocity.length().max(before.velocity.length()) / 60.0 + 0.8;
            assert!(
                foe.position.distance(before.position) < most,
                "{before:?} {foe:?}"
            );
        }
        arrived = now
            .values()
            .filter(|foe| foe.position.distance(here) < 40.0)
            .count();
        last = now;
    }
    assert!(arrived >= 15, "{arrived}");
}
