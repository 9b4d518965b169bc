//! Pickups, checkpoints, the void and reloading.

use std::sync::Arc;

use anydown::Level;
use anydown::formats::{self, Syntax};
use anydown::glam::Vec3;
use anydown::motion::{Input, Stance};
use hullfall_sim::{Arena, Command, CommandKind, Game, GameEvent, PlayerId, soak};

/// A strip 40 m long, with a star at 6 m and a checkpoint at 15 m.
const STRIP: &str = r#"
ambient = [0, -10, 0]
solid = [{ shape = { type = "box", size = [40, 2, 6] }, position = [0, -1, 0] }]
spawn = [{ position = [0, 0, 0], facing = [1, 0, 0] }]
marker = [
  { tag = "pickup", position = [6, 1, 0] },
  { tag = "checkpoint", position = [15, 0, 1] },
  { tag = "sign", position = [0, 0, 0], text = "Go on." },
]
"#;

const ME: PlayerId = PlayerId::FIRST;

fn level(text: &str) -> Arena {
    Arena::new(Arc::new(
        Level::new(formats::parse(text, Syntax::Toml).unwrap().scene).unwrap(),
    ))
}

fn sign(game: &Game) -> Option<&str> {
    hullfall_sim::sign_text(
        &game.level().scene,
        &game.player(ME)?.character,
        game.time(),
    )
}

/// Runs `ticks` ticks that begin with one command, and returns their events.
fn run(game: &mut Game, kind: CommandKind, ticks: u64) -> Vec<GameEvent> {
    let commands = [Command {
        tick: game.tick(),
        player: ME,
        kind,
    }];
    let mut events = Vec::new();
    for _ in 0..ticks {
        game.step(&commands);
        events.extend(game.events());
    }
    events
}

fn forward() -> CommandKind {
    CommandKind::Input(Input::default().moving([0.0, 1.0]))
}

#[test]
fn running_off_the_end_comes_back_to_the_checkpoint() {
    let mut game = Game::solo(level(STRIP));
    assert_eq!(sign(&game), Some("Go on."));
    let events = run(&mut game, forward(), 520);
    assert_eq!(
        events,
        [
            GameEvent::Collected { marker: 0 },
            GameEvent::Checkpoint {
                player: ME,
                marker: 1
            },
            GameEvent::Respawned { player: ME }
        ]
    );
    let player = game.player(ME).unwrap().character;
    assert!(player.position.distance(Vec3::new(15.0, 0.0, 1.0)) < 0.01);
    assert_eq!(player.stance, Stance::Grounded);
    assert_eq!(game.goals().score(&game.level().scene), (1, 1));
    assert_eq!(sign(&game), None);
}

#[test]
fn a_long_fall_that_will_end_is_not_the_void() {
    let mut game = Game::solo(level(&STRIP.replace(
        "position = [0, 0, 0], facing",
        "position = [0, 250, 0], facing",
    )));
    assert_eq!(
        run(&mut game, CommandKind::Input(Input::default()), 700),
        []
    );
    assert!(game.player(ME).unwrap().character.position.y.abs() < 0.01);
}

#[test]
fn a_kill_zone_respawns_at_once() {
    let zone = r#"trigger = [{ tag = "kill", shape = { type = "sphere", radius = 1 }, position = [3, 0, 0] }]"#;
    let mut game = Game::solo(level(&format!("{STRIP}{zone}")));
    assert_eq!(
        run(&mut game, forward(), 60),
        [GameEvent::Respawned { player: ME }]
    );
    assert!(game.player(ME).unwrap().character.position.length() < 0.01);
}

#[test]
fn a_reload_leaves_the_player_standing_under_the_new_gravity() {
    let mut game = Game::solo(level(STRIP));
    run(&mut game, forward(), 70);
    run(&mut game, CommandKind::Input(Input::default()), 30);
    let before = game.player(ME).unwrap().character.position;
    run(
        &mut game,
        CommandKind::Reload(level(&STRIP.replace("-10", "-4"))),
        1,
    );
    let player = game.player(ME).unwrap().character;
    assert!(player.position.distance(before) < 1e-4);
    assert_eq!(player.stance, Stance::Grounded);
    assert_eq!(player.gravity.y, -4.0);
    assert!(game.goals().is_collected(0));
}

#[test]
fn a_short_soak_of_each_built_in_scene_is_clean_and_repeats_exactly() {
    for name in formats::built_in_names() {
        let level = Arc::new(Level::new(formats::load(name).unwrap().scene).unwrap());
        let report = soak::run(level.clone(), 7, 12_000);
        assert_eq!(report.faults, Vec::<String>::new(), "in {name}");
        assert!(report.metres > 500.0 && report.powers > 20, "{report:?}");
        assert_eq!(report, soak::run(level, 7, 12_000));
    }
}
