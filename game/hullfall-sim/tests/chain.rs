//! Travel along a chain of spheres.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Stance};
use anydown::worldgen::{Chain, Rules};
use hullfall_sim::{Arena, Command, CommandKind, Game, GameEvent, PlayerId};

const ME: PlayerId = PlayerId::FIRST;
/// The radius of each sphere, in metres.
const RADIUS: f32 = 300.0;

fn step(game: &mut Game, player: PlayerId, kind: CommandKind) {
    let tick = game.tick();
    game.step(&[Command { tick, player, kind }]);
    assert!(!game.events().contains(&GameEvent::Respawned { player: ME }));
}

fn arena_of(game: &Game, player: PlayerId) -> &Arena {
    let (arena, _) = game.zone_of(player);
    arena
}

/// Falls to `goal`, which is in the first sphere's frame, by aiming the directional power on every tick.
fn fall_to(game: &mut Game, goal: Vec3) {
    for _ in 0..6000 {
        let character = game.player(ME).unwrap().character;
        let origin = arena_of(game, ME).offset_from(0).unwrap();
        let offset = goal + origin - character.position;
        if offset.length() < 1.0 {
            return;
        }
        let desired_velocity = offset.normalize() * (offset.length() * 10.0).sqrt().min(40.0);
        let aim = desired_velocity - character.velocity;
        let input = Input::default().aiming(aim).press(Button::Directional);
        step(game, ME, CommandKind::Input(input));
    }
    panic!("the player never reached {goal}");
}

/// Returns a point of a coarse grid that has a wide, clear path to both `start` and `end`.
fn find_waypoint(level: &Level, start: Vec3, end: Vec3) -> Vec3 {
    let is_clear = |from: Vec3, to: Vec3| {
        let sweep = Ray::new(from, to - from, from.distance(to)).radius(4.0);
        [0.0, 20.0]
            .iter()
            .all(|&time| level.world.cast(&sweep, time).is_none())
    };
    (0..125)
        .map(|i| Vec3::new((i % 5) as f32, (i / 5 % 5) as f32, (i / 25) as f32) * 50.0 - 100.0)
        .find(|&point| is_clear(start, point) && is_clear(point, end))
        .unwrap()
}

#[test]
fn a_player_falls_from_the_first_entry_into_the_second_sphere_and_is_joined_there() {
    let chain = Chain::new(0, 3, RADIUS, Rules::default()).unwrap();
    let exit = chain.sphere(0).unwrap().exit;
    let mut game = Game::solo(Arena::from_chain(chain.clone()));
    let start = game.level().spawn(0.0).position * 0.9;
    let before_exit = exit * 0.9;
    let waypoint = find_waypoint(game.level(), start, before_exit);
    let past_entry = chain.offset(1, 0).unwrap() - exit * 0.92;
    let beside_entry = past_entry + exit.normalize().any_orthonormal_vector() * 19.0;
    for goal in [start, waypoint, before_exit, past_entry, beside_entry] {
        fall_to(&mut game, goal);
    }
    step(
        &mut game,
        ME,
        CommandKind::Input(Input::default().press(Button::ResetGravity)),
    );
    for _ in 0..400 {
        step(&mut game, ME, CommandKind::Input(Input::default()));
    }
    let character = game.player(ME).unwrap().character;
    assert_eq!(arena_of(&game, ME).zone(), 1);
    assert_eq!(character.stance, Stance::Grounded);
    assert_eq!(game.spawn_count(ME), 1);
    assert!(character.up.dot(exit.normalize()) > 0.99);
    assert!((character.position.length() - RADIUS).abs() < 3.0);

    let friend = PlayerId::try_from(1).unwrap();
    step(&mut game, friend, CommandKind::Join);
    assert_eq!(arena_of(&game, friend).zone(), 1);
    let friend_position = game.player(friend).unwrap().character.position;
    assert!(friend_position.distance(character.position) < 80.0);
}
