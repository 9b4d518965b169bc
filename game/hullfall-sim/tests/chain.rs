//! Travel along a chain of spheres.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Stance};
use anydown::worldgen::{Chain, Rules};
use hullfall_sim::{Arena, Command, Game, News, Order, PlayerId};

const ME: PlayerId = PlayerId::FIRST;

fn step(game: &mut Game, player: PlayerId, order: Order) {
    game.step(&[Command {
        tick: game.tick(),
        player,
        order,
    }]);
    assert!(!game.news().contains(&News::Respawned { player: ME }));
}

/// Falls to `goal`, which is in the first sphere's frame, by aiming the directional power on every tick.
fn fall_to(game: &mut Game, goal: Vec3) {
    for _ in 0..6000 {
        let (character, origin) = (
            game.player(ME).unwrap().character,
            game.around(ME).0.offset_from(0).unwrap(),
        );
        let left = goal + origin - character.position;
        if left.length() < 1.0 {
            return;
        }
        let wanted = left.normalize() * (left.length() * 10.0).sqrt().min(40.0);
        step(
            game,
            ME,
            Order::Play(
                Input::default()
                    .aiming(wanted - character.velocity)
                    .press(Button::Directional),
            ),
        );
    }
    panic!("it never came to {goal}");
}

#[test]
fn a_player_falls_from_the_first_entry_into_the_second_sphere_and_is_joined_there() {
    let chain = Chain::new(0, 3, 300.0, Rules::default()).unwrap();
    let (exit, mut game) = (
        chain.sphere(0).unwrap().exit,
        Game::solo(Arena::of_chain(chain.clone())),
    );
    let (level, start) = (game.level().clone(), game.level().spawn(0.0).position * 0.9);
    let is_clear = |a: Vec3, b: Vec3| {
        [0.0, 20.0].iter().all(|&time| {
            level
                .world
                .cast(&Ray::new(a, b - a, a.distance(b)).radius(4.0), time)
                .is_none()
        })
    };
    let mut turns = (0..125)
        .map(|i| Vec3::new((i % 5) as f32, (i / 5 % 5) as f32, (i / 25) as f32) * 50.0 - 100.0);
    let turn = turns
        .find(|&turn| is_clear(start, turn) && is_clear(turn, exit * 0.9))
        .unwrap();
    let beyond = chain.offset(1, 0).unwrap() - exit * 0.92;
    for goal in [
        start,
        turn,
        exit * 0.9,
        beyond,
        beyond + exit.normalize().any_orthonormal_vector() * 19.0,
    ] {
        fall_to(&mut game, goal);
    }
    step(
        &mut game,
        ME,
        Order::Play(Input::default().press(Button::ResetGravity)),
    );
    (0..400).for_each(|_| step(&mut game, ME, Order::Play(Input::default())));
    let character = game.player(ME).unwrap().character;
    assert_eq!(
        (game.around(ME).0.zone(), character.stance, game.life(ME)),
        (1, Stance::Grounded, 1)
    );
    assert!(
        character.up.dot(exit.normalize()) > 0.99
            && (character.position.length() - 300.0).abs() < 3.0
    );

    let friend = PlayerId::try_from(1).unwrap();
    step(&mut game, friend, Order::Join);
    assert_eq!(game.around(friend).0.zone(), 1);
    assert!(
        game.player(friend)
            .unwrap()
            .character
            .position
            .distance(character.position)
            < 80.0
    );
}
