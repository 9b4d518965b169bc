//! Times the ticks in which a player walks across a bridge into the next sphere.

use std::time::{Duration, Instant};

use anydown::motion::{Character, Input};
use anydown::worldgen::{Chain, Rules};
use hullfall_sim::{Arena, Command, Game, Order, PlayerId, tuning};

fn main() -> Result<(), anydown::Invalid> {
    let arena = Arena::of_chain(Chain::new(
        0,
        Chain::COUNT,
        Chain::RADIUS,
        Rules::default(),
    )?);
    // A player takes far longer than this to reach the exit.
    while arena.ready(1).is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let (along, step) = arena
        .offset_from(1)
        .unwrap_or_default()
        .normalize_and_length();
    let start = Character::new(
        along * (step * 0.5 - 10.0) + along.any_orthonormal_vector() * 6.5,
        along,
    );
    let (mut game, player) = (Game::solo(arena), PlayerId::FIRST);
    let orders = [
        Order::Become(Box::new((start, tuning::player()))),
        Order::Play(Input::default().moving([0.0, 1.0])),
    ];
    game.step(&orders.map(|order| Command {
        tick: 0,
        player,
        order,
    }));
    let mut ticks = Vec::from_iter((0..600).map(|_| {
        let began = Instant::now();
        game.step(&[]);
        began.elapsed()
    }));
    ticks.sort();
    println!(
        "into zone {}: the median tick took {:?}, and the longest {:?}",
        game.around(player).0.zone(),
        ticks[300],
        ticks[599]
    );
    Ok(())
}
