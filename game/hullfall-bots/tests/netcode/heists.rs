//! Bots play short heists through the real netcode.

use anydown::collision::{Collision, Ray};
use anydown::motion::{Button, Input};
use hullfall_sim::heist::{
    Condition, Contract, Deed, Flash, FoeKind, Job, Loadout, Mark, Outcome, Phase, Purpose,
    Sighting, Weapon, eyes,
};

use super::*;
use crate::recording::{Recorder, replay};
use crate::soak::Plan;
use crate::soak::heists::{Report, Run, Series, run};
use crate::{Bot, Hand, Temper};

fn small(seed: u64, purpose: Purpose) -> Contract {
    Contract {
        seed,
        spheres: 1,
        radius: 200,
        purpose,
    }
}

/// With no `minutes`, to the end of the run.
fn play(
    contract: Contract,
    bots: usize,
    weather: Weather,
    minutes: Option<u64>,
    recorder: Option<Recorder>,
) -> (Run, Report) {
    let series = Series {
        contract,
        seeds: minutes.is_none().then_some(1),
        tempers: vec![Temper::Careful],
    };
    let plan = Plan {
        bots,
        seed: 1,
        length: Duration::from_secs(minutes.unwrap_or_default() * 60),
        weather,
        outage: Duration::ZERO,
    };
    let mut runs = Vec::new();
    let report = run(&series, &plan, recorder, |run| runs.push(run.clone())).unwrap();
    (runs.remove(0), report)
}

#[test]
fn bots_complete_each_kind_of_key_objective_and_get_out() {
    for (seed, finale) in [(1, Job::Boss), (3, Job::Core), (4, Job::SpinUp)] {
        let (run, report) = play(small(seed, Purpose::Drill(0)), 2, link(60), None, None);
        assert_eq!(
            (run.key.last(), run.is_winnable, run.outcome),
            (Some(&finale), true, Some(Outcome::Won)),
            "{run:?}"
        );
        assert_eq!(
            (
                report.heists,
                report.extracted,
                report.dropped,
                run.banked.len()
            ),
            (1, 1, 0, 2),
            "{report:?}"
        );
        assert!(report.corrections * 100 < report.checks, "{report:?}");
    }
}

#[test]
fn a_bot_can_follow_the_tutorial_to_its_end() {
    let (run, _) = play(Contract::LESSON, 1, Weather::default(), None, None);
    assert_eq!(run.outcome, Some(Outcome::Won), "{run:?}");
    assert!(run.first_sphere_s < 300.0 && run.kills >= 3, "{run:?}");
}

#[test]
fn a_real_run_goes_on_over_the_bridge_on_a_bad_link_and_its_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let (file, weather) = (
        folder.path().join("run.hullfall"),
        Weather {
            loss: 0.05,
            ..link(150)
        },
    );
    let contract = Contract {
        spheres: 2,
        ..small(3, Purpose::Heist)
    };
    let (run, report) = play(
        contract,
        2,
        weather,
        None,
        Some(Recorder::create(&file).unwrap()),
    );
    assert!(
        run.heists == 2
            && run.extracted >= 1
            && run.banked.iter().sum::<u32>() > 0
            && report.dropped == 0,
        "{run:?}"
    );
    let replayed = replay(&file).unwrap();
    assert!(
        replayed.diverged_at.is_none() && replayed.hashes_matched as f64 > report.seconds - 2.0,
        "{replayed:?}"
    );
}

#[test]
fn a_bot_comes_to_revive_a_teammate() {
    let world = World::heist(small(3, Purpose::Heist)).unwrap();
    let mut game = Rehearsal::new(Host::new(world.clone()).patient(), link(60), 1);
    for (index, name) in ["Moth", "Wren"].into_iter().enumerate() {
        game.add(&game.server.invite(), name, Some(&world));
        game.client(index).hand_to(Bot::new(1, Temper::Careful));
    }
    game.wait(7.0);
    game.client(0).take_over();
    let condition = |game: &Rehearsal| {
        game.server.host.game().heist().unwrap().board().crew[0]
            .1
            .condition
    };
    // Back and forth across the sphere, with no dodge.
    while condition(&game) == Condition::Up {
        let truth = game.truth(0);
        if truth.ground.is_some() {
            game.steer(
                0,
                Input::default()
                    .aiming(truth.up + truth.facing * 0.4)
                    .press(Button::Directional),
            );
        }
        game.wait(0.5);
    }
    game.steer(0, Input::default());
    while matches!(condition(&game), Condition::Down(_)) {
        game.wait(0.1);
    }
    assert_eq!(condition(&game), Condition::Up);
}

#[test]
fn a_hundred_enemies_fit_in_the_bandwidth() {
    let (_, report) = play(small(1, Purpose::Drill(100)), 4, link(60), Some(1), None);
    assert!(
        report.active_enemies > 85.0 && report.kbit_per_client < 256.0,
        "{report:?}"
    );
}

#[test]
fn a_shot_is_shown_at_once_and_hits_a_moving_enemy_where_the_client_drew_it() {
    let world = World::heist(small(1, Purpose::Drill(40))).unwrap();
    let mut game = Rehearsal::new(Host::new(world.clone()).patient(), link(140), 1);
    game.add(&game.server.invite(), "Moth", Some(&world));
    game.client(0)
        .outfit(Loadout::default().with(Weapon::Lance));
    game.client(0).hand_to(Bot::new(1, Temper::Careful));
    game.wait_until(|game| game.server.host.game().heist().unwrap().board().phase == Phase::Raid);
    game.wait(5.0);
    game.client(0).take_over();
    game.steer(0, Input::default().press(Button::ResetGravity));
    for _ in 0..2 {
        game.wait(1.0);
        game.steer(0, Controls::default().tap(Hand::Swap));
    }
    let (mut shots, mut hits) = (0, 0);
    while shots < 10 && game.now() < Duration::from_secs(200) {
        game.wait(0.1);
        let frame = game.client(0).frame(Duration::ZERO).unwrap();
        let (outlook, player) = (
            frame.later.heist.as_ref().unwrap(),
            frame.later.figures[0].actor.character,
        );
        let is_fair = |foe: &&Sighting| {
            let sight = Ray::new(
                eyes(&player),
                foe.middle() - eyes(&player),
                foe.middle().distance(eyes(&player)),
            );
            let is_clear = Collision::cast(
                &frame.arena.level().world,
                &sight.radius(0.2),
                frame.later.time,
            )
            .is_none();
            // In the quarter of a second that the shot is late, it goes several times its own width.
            foe.kind == FoeKind::Drone
                && foe.health > 0.0
                && foe.velocity.reject_from(sight.direction).length() > 7.0
                && sight.length < 40.0
                && is_clear
        };
        let Some(foe) = outlook
            .foes
            .iter()
            .map(|(_, foe)| foe)
            .find(is_fair)
            .filter(|_| player.ground.is_some())
        else {
            continue;
        };
        game.client(0).take_happenings();
        game.steer(
            0,
            Controls::from(Input::default().aiming(foe.middle() - eyes(&player))).tap(Hand::Fire),
        );
        game.wait(0.04);
        let is_shown =
            |one: &Happening| matches!(one, Happening::Deed(Deed::Fired(Weapon::Lance), ..));
        shots += u32::from(game.client(0).take_happenings().iter().any(is_shown));
        game.wait(1.3);
        hits += u32::from(game.client(0).take_happenings().iter().any(|one| {
            matches!(
                one,
                Happening::Flash(Flash::Marked {
                    mark: Mark::Kill,
                    ..
                })
            )
        }));
    }
    assert!(shots == 10 && hits >= 9, "{hits} of {shots}");
}
