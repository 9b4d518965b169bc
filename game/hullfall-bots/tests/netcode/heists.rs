//! Bots play short heists.

use std::time::Duration;

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Button, Input};
use hullfall_bots::soak::SoakConfig;
use hullfall_bots::soak::heists::{self, Report, RunReport, Series};
use hullfall_bots::{Bot, Temper};
use hullfall_net::recording::{self, Recorder};
use hullfall_net::simulated::{LinkConditions, SimulatedNetwork};
use hullfall_net::{ClientEvent, Controls, Frame, GameButton, Host, World};
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{
    CombatEvent, Condition, EnemyKind, GameMode, HeistConfig, HeistStatus, HitResult, Loadout,
    Outcome, Phase, TaskKind, Weapon, WeaponEvent, eye_position,
};

use crate::{link, small_heist};

/// Plays a heist for `duration`, or else to its end.
fn play(
    heist: HeistConfig,
    bots: usize,
    conditions: LinkConditions,
    duration: Option<Duration>,
    recorder: Option<Recorder>,
) -> (RunReport, Report) {
    let series = Series {
        first: heist,
        seeds: duration.is_none().then_some(1),
        tempers: vec![Temper::Careful],
    };
    let config = SoakConfig {
        bots,
        seed: 1,
        duration: duration.unwrap_or_default(),
        conditions,
        outage: Duration::ZERO,
    };
    let mut runs = Vec::new();
    let report = heists::run(&series, &config, recorder, |run| runs.push(run.clone())).unwrap();
    (runs.remove(0), report)
}

/// Returns a heist that a careful bot is about to join under each of these names.
fn start_heist(heist: HeistConfig, conditions: LinkConditions, names: &[&str]) -> SimulatedNetwork {
    let world = World::heist(heist).unwrap();
    let host = Host::new(world.clone()).blocking_on_navigation();
    let mut game = SimulatedNetwork::new(host, conditions, 1);
    for name in names {
        let guest = game.add_guest(name, Some(&world));
        game.client(guest)
            .set_autopilot(Bot::new(1, Temper::Careful));
    }
    game
}

fn host_status(game: &SimulatedNetwork) -> &HeistStatus {
    game.server.host.game().heist().unwrap().status()
}

#[test]
fn bots_complete_each_kind_of_key_objective_and_get_out() {
    for (seed, last_stage) in [
        (1, TaskKind::Boss),
        (3, TaskKind::Core),
        (4, TaskKind::SpinUp),
    ] {
        let (run, report) = play(
            small_heist(seed, GameMode::Drill(0)),
            2,
            link(60),
            None,
            None,
        );
        assert_eq!(run.key.last(), Some(&last_stage), "{run:?}");
        assert!(run.is_winnable, "{run:?}");
        assert_eq!(run.outcome, Some(Outcome::Won), "{run:?}");
        assert_eq!(run.banked.len(), 2, "{run:?}");
        assert_eq!(report.heists, 1, "{report:?}");
        assert_eq!(report.extracted, 1, "{report:?}");
        assert_eq!(report.dropped, 0, "{report:?}");
        assert!(report.corrections * 100 < report.checks, "{report:?}");
    }
}

#[test]
fn a_bot_can_follow_the_tutorial_to_its_end() {
    let (run, _) = play(HeistConfig::TUTORIAL, 1, link(0), None, None);
    assert_eq!(run.outcome, Some(Outcome::Won), "{run:?}");
    assert!(run.first_sphere_s < 300.0, "{run:?}");
    assert!(run.kills >= 3, "{run:?}");
}

#[test]
fn a_real_run_goes_on_over_the_bridge_on_a_bad_link_and_its_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.hullfall");
    let recorder = Recorder::create(&file).unwrap();
    let conditions = LinkConditions {
        loss: 0.05,
        ..link(150)
    };
    let heist = HeistConfig {
        spheres: 2,
        ..small_heist(3, GameMode::Heist)
    };
    let (run, report) = play(heist, 2, conditions, None, Some(recorder));
    assert_eq!(run.heists, 2, "{run:?}");
    assert!(run.extracted >= 1, "{run:?}");
    assert!(run.banked.iter().sum::<u32>() > 0, "{run:?}");
    assert_eq!(report.dropped, 0, "{report:?}");

    let replay = recording::replay(&file).unwrap();
    assert_eq!(replay.diverged_at, None, "{replay:?}");
    assert!(
        replay.hashes_matched as f64 > report.seconds - 2.0,
        "{replay:?}"
    );
}

#[test]
fn a_bot_comes_to_revive_a_teammate() {
    let mut game = start_heist(small_heist(3, GameMode::Heist), link(60), &["Moth", "Wren"]);
    game.run_for(7.0);
    game.client(0).clear_autopilot();
    let condition =
        |game: &SimulatedNetwork| host_status(game).player(PlayerId::FIRST).unwrap().condition;

    // The player falls back and forth across the sphere, and never dodges.
    while condition(&game) == Condition::Up {
        let character = game
            .server
            .host
            .game()
            .player(PlayerId::FIRST)
            .unwrap()
            .character;
        if character.ground.is_some() {
            let fall_up = Input::default()
                .aiming(character.up + character.facing * 0.4)
                .press(Button::Directional);
            game.client(0).set_controls(fall_up.into());
        }
        game.run_for(0.5);
    }
    game.client(0).set_controls(Controls::default());
    while matches!(condition(&game), Condition::Down(_)) {
        game.run_for(0.1);
    }
    assert_eq!(condition(&game), Condition::Up);
}

#[test]
fn a_hundred_enemies_fit_in_the_bandwidth() {
    let heist = small_heist(1, GameMode::Drill(100));
    let (_, report) = play(heist, 4, link(60), Some(Duration::from_secs(60)), None);
    assert!(report.active_enemies > 85.0, "{report:?}");
    assert!(report.kbit_per_client < 256.0, "{report:?}");
}

/// Returns the aim at a drone that is in clear view and moving fast, if the player is standing and
/// there is one.
///
/// In the quarter of a second by which a shot is late, such a drone moves several times its own
/// width.
fn aim_at_fast_drone(frame: &Frame) -> Option<Vec3> {
    let player = &frame.later.players[0].actor.character;
    let eyes = eye_position(player);
    for (_, enemy) in &frame.later.heist.as_ref().unwrap().enemies {
        let aim = enemy.center() - eyes;
        let ray = Ray::new(eyes, aim, aim.length()).radius(0.2);
        let is_fair_target = player.ground.is_some()
            && enemy.kind == EnemyKind::Drone
            && enemy.health > 0.0
            && enemy.velocity.reject_from(ray.direction).length() > 7.0
            && ray.length < 40.0
            && frame
                .arena
                .level()
                .world
                .cast(&ray, frame.later.time)
                .is_none();
        if is_fair_target {
            return Some(aim);
        }
    }
    None
}

fn is_lance_shot(event: &ClientEvent) -> bool {
    matches!(
        event,
        ClientEvent::Weapon {
            event: WeaponEvent::Fired(Weapon::Lance),
            ..
        }
    )
}

fn is_kill(event: &ClientEvent) -> bool {
    matches!(
        event,
        ClientEvent::Combat(CombatEvent::EnemyHit {
            result: HitResult::Kill,
            ..
        })
    )
}

#[test]
fn a_shot_is_shown_at_once_and_hits_a_moving_enemy_where_the_client_drew_it() {
    let mut game = start_heist(small_heist(1, GameMode::Drill(40)), link(140), &["Moth"]);
    game.client(0)
        .set_loadout(Loadout::default().with(Weapon::Lance));
    while host_status(&game).phase != Phase::Raid {
        assert!(
            game.now() < Duration::from_secs(120),
            "the raid never began"
        );
        game.step();
    }
    game.run_for(5.0);
    game.client(0).clear_autopilot();
    game.client(0)
        .set_controls(Input::default().press(Button::ResetGravity).into());
    // The lance is two swaps from the carbine.
    for _ in 0..2 {
        game.run_for(1.0);
        game.client(0)
            .set_controls(Controls::default().tap(GameButton::Swap));
    }

    let mut shots = 0;
    let mut kills = 0;
    while shots < 10 && game.now() < Duration::from_secs(200) {
        game.run_for(0.1);
        let frame = game.client(0).frame(Duration::ZERO).unwrap();
        let Some(aim) = aim_at_fast_drone(&frame) else {
            continue;
        };
        game.client(0).take_events();
        let aiming = Controls::from(Input::default().aiming(aim));
        game.client(0).set_controls(aiming.tap(GameButton::Fire));
        game.run_for(0.04);
        if game.client(0).take_events().iter().any(is_lance_shot) {
            shots += 1;
        }
        game.run_for(1.3);
        if game.client(0).take_events().iter().any(is_kill) {
            kills += 1;
        }
    }
    assert_eq!(shots, 10);
    assert!(kills >= 9, "{kills} of {shots}");
}
