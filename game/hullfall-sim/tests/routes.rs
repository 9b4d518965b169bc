//! A simple bot follows the stars of the built-in scenes, which shows that they can be played.

use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Input, Stance};
use anydown::{Level, formats};
use hullfall_sim::{Arena, Command, CommandKind, Game, GameEvent, Goals, PlayerId, tuning};

const ME: PlayerId = PlayerId::FIRST;

fn start(scene: &str) -> Game {
    Game::solo(Arena::new(Arc::new(
        Level::new(formats::load(scene).unwrap().scene).unwrap(),
    )))
}

fn step(game: &mut Game, kind: CommandKind) {
    game.step(&[Command {
        tick: game.tick(),
        player: ME,
        kind,
    }]);
}

/// Plays until `done`, and fails if that takes longer than `seconds` or the player is lost.
#[track_caller]
fn play(
    game: &mut Game,
    seconds: u32,
    mut input: impl FnMut(&Game) -> Input,
    done: impl Fn(&Game) -> bool,
) {
    for _ in 0..seconds * 60 {
        step(game, CommandKind::Input(input(game)));
        assert!(
            !game.events().contains(&GameEvent::Respawned { player: ME }),
            "lost at tick {}",
            game.tick()
        );
        if done(game) {
            return;
        }
    }
    panic!(
        "not done by tick {}: at {}, with {:?} stars",
        game.tick(),
        me(game).position,
        game.goals().score(&game.level().scene)
    );
}

fn me(game: &Game) -> Character {
    game.player(ME).unwrap().character
}

/// Runs toward `target`, and jumps when it is overhead.
fn toward(game: &Game, target: Vec3) -> Input {
    let offset = target - me(game).position;
    let up = -me(game).gravity.normalize_or(-me(game).up);
    let distance = offset.reject_from_normalized(up).length();
    let height = offset.dot(up);
    let input = Input::default()
        .heading(offset)
        .moving([0.0, if height < 0.0 { 1.0 } else { distance.min(1.0) }])
        .hold(Button::Jump);
    if me(game).ground.is_some() && height > 2.2 && distance < 0.8 {
        input.press(Button::Jump)
    } else {
        input
    }
}

fn ground_name(game: &Game) -> &str {
    me(game)
        .ground
        .and_then(|ground| game.level().solid(ground.surface))
        .map_or("", |solid| &solid.name)
}

fn center_of(game: &Game, name: &str) -> Vec3 {
    let solid = game
        .level()
        .scene
        .solids
        .iter()
        .find(|solid| solid.name == name)
        .unwrap();
    solid.placement.at_time(game.time()).pose.position
}

/// Collects the pickups with these numbers, in order.
#[track_caller]
fn collect(game: &mut Game, numbers: impl IntoIterator<Item = usize>) {
    let markers = game.level().scene.markers.clone();
    let pickups: Vec<_> = markers
        .iter()
        .enumerate()
        .filter(|(_, marker)| marker.tag == Goals::PICKUP)
        .collect();
    for (index, marker) in numbers.into_iter().map(|number| pickups[number]) {
        play(
            game,
            12,
            |game| toward(game, marker.position(game.time())),
            |game| game.goals().is_collected(index),
        );
    }
}

/// Walks to `stand` and jumps whenever `is_time`, until the player has landed on the solid called `name`.
#[track_caller]
fn hop(
    game: &mut Game,
    name: &str,
    stand: impl Fn(&Game) -> Vec3,
    is_time: impl Fn(&Game) -> bool,
) {
    let input = |game: &Game| match me(game).ground {
        Some(_) if is_time(game) => Input::default().press(Button::Jump),
        Some(_) => toward(game, stand(game)).continued(),
        None => Input::default().hold(Button::Jump),
    };
    play(game, 60, input, |game| ground_name(game) == name);
}

#[test]
fn every_star_of_cosmos_is_reached_by_running_and_jumping() {
    let mut game = start("cosmos");
    collect(&mut game, 0..38);
    let spot = me(&game).position;
    let moon = |game: &Game| center_of(game, "moon");
    hop(
        &mut game,
        "moon",
        |_| spot,
        |game| moon(game).distance(me(game).position) < 7.2,
    );
    collect(&mut game, 38..42);
    // The moon's far side passes under the first star of the tunnel.
    let mouth = game
        .level()
        .scene
        .markers
        .iter()
        .filter(|marker| marker.tag == Goals::PICKUP)
        .nth(43)
        .unwrap()
        .position(0.0);
    hop(
        &mut game,
        "near rim",
        |game| moon(game) + (mouth - moon(game)).normalize() * 3.0,
        |game| mouth.distance(me(game).position) < 3.6,
    );
    collect(&mut game, 43..68);
    assert_eq!(game.goals().score(&game.level().scene), (68, 68));
}

fn press(button: Button, aim: impl Into<[f32; 3]>) -> CommandKind {
    CommandKind::Input(Input::default().aiming(aim).press(button))
}

fn land(game: &mut Game) {
    let dodging = |game: &Game| match game.predict_landing(ME, 0.2) {
        Some(_) if me(game).timers.dodge_lockout == 0.0 => Input::default().press(Button::Dodge),
        _ => Input::default(),
    };
    play(game, 10, dodging, |game| {
        me(game).stance == Stance::Grounded
    });
}

fn walk_to(game: &mut Game, target: impl Into<Vec3>) {
    let target = target.into();
    play(
        game,
        12,
        |game| toward(game, target),
        |game| me(game).position.distance(target) < 0.4,
    );
    play(
        game,
        1,
        |_| Input::default(),
        |game| me(game).velocity == Vec3::ZERO,
    );
}

#[test]
fn the_foundry_is_crossed_as_its_signs_say() {
    let mut game = start("foundry");
    step(&mut game, press(Button::Plane, Vec3::X));
    land(&mut game);
    collect(&mut game, 0..6);
    step(&mut game, press(Button::ResetGravity, Vec3::X));
    land(&mut game);
    walk_to(&mut game, [12.0, 0.0, -25.0]);
    collect(&mut game, [6]);
    walk_to(&mut game, [0.0, 0.0, -25.0]);
    step(&mut game, press(Button::Flip, Vec3::X));
    land(&mut game);
    collect(&mut game, 7..13);
    walk_to(&mut game, [0.0, 9.0, -48.0]);
    step(&mut game, press(Button::Flip, Vec3::X));
    land(&mut game);
    step(&mut game, press(Button::Directional, [-12.0, 13.0, -18.0]));
    play(
        &mut game,
        3,
        |_| Input::default(),
        |game| game.goals().score(&game.level().scene).0 == 19,
    );
    step(&mut game, press(Button::ResetGravity, Vec3::X));
    land(&mut game);
    walk_to(&mut game, [-4.0, 0.0, -96.0]);
    step(&mut game, press(Button::SurfaceRun, Vec3::X));
    step(
        &mut game,
        CommandKind::Input(Input::default().heading(Vec3::NEG_Z)),
    );
    play(
        &mut game,
        12,
        |_| Input::default().moving([0.0, 1.0]),
        |game| game.goals().score(&game.level().scene).0 >= 26,
    );
    assert!(me(&game).health > 90.0);
}

fn skate_from(game: &mut Game, feet: [f32; 3], velocity: [f32; 3]) {
    let mut character = Character::new(feet, velocity);
    character.velocity = velocity.into();
    step(
        game,
        CommandKind::SetCharacter(Box::new((character, tuning::player()))),
    );
}

#[test]
fn each_feature_of_the_skatepark_works() {
    let mut game = start("skatepark");
    let coast = |_: &Game| Input::default();
    let has = |game: &Game, event: Event| game.player(ME).unwrap().events().contains(&event);
    for (feet, velocity, ramp) in [
        ([-22.0, 0.0, 16.0], [11.0, 0.0, 0.5], "east wall"),
        ([20.0, -3.0, 16.0], [0.0, 0.0, 11.0], "bowl"),
    ] {
        skate_from(&mut game, feet, velocity);
        play(&mut game, 2, coast, |game| has(game, Event::EnteredVert));
        play(&mut game, 2, coast, |game| me(game).stance != Stance::Vert);
        assert_eq!(ground_name(&game), ramp);
    }
    skate_from(&mut game, [-20.0, 0.0, -2.0], [0.0, 0.0, -11.5]);
    play(
        &mut game,
        4,
        |_| Input::default().hold(Button::Transfer),
        |game| me(game).position.z < -16.0 && me(game).velocity.z < -10.0,
    );
    play(
        &mut game,
        4,
        |game| Input::default().moving([0.0, f32::from(ground_name(game) == "platform")]),
        |game| ground_name(game) == "planetoid",
    );
    skate_from(&mut game, [20.0, 0.0, 0.0], [0.0, 0.0, -8.0]);
    play(&mut game, 1, coast, |game| me(game).position.z < -4.0);
    play(
        &mut game,
        3,
        |game| Input::default().moving([f32::from(me(game).position.y < 0.3) * 0.8, 1.0]),
        |game| me(game).up.y < -0.99,
    );
    assert_eq!(ground_name(&game), "tube");
}

#[test]
fn the_winding_pipe_leads_to_the_far_platform_and_the_well_takes_those_who_fall() {
    let mut game = start("skatepark");
    let pipe = game
        .level()
        .scene
        .sources
        .iter()
        .find(|source| source.name == "pipe")
        .unwrap()
        .shape
        .clone();
    let on_top_ahead = |game: &Game| {
        let ahead = me(game).position + Vec3::NEG_Z * 5.0;
        let nearest = pipe.distance(ahead);
        let top = ahead - nearest.normal * (nearest.distance + 2.2) + Vec3::Y * 2.2;
        Input::default()
            .moving([0.0, 1.0])
            .heading(top - me(game).position)
    };
    play(&mut game, 30, on_top_ahead, |game| {
        ground_name(game) == "far platform"
    });
    skate_from(&mut game, [30.0, 0.0, 32.0], [8.0, 0.0, 0.0]);
    play(
        &mut game,
        40,
        |_| Input::default(),
        |game| ground_name(game) == "well",
    );
    assert_eq!(me(&game).health, 100.0);
}
