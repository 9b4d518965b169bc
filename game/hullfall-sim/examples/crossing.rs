//! Times the ticks in which a player walks across a bridge into the next sphere.

use std::time::{Duration, Instant};

use anydown::motion::{Character, Input};
use anydown::worldgen::{Chain, Rules};
use hullfall_sim::{Arena, Command, CommandKind, Game, PlayerId, tuning};

/// The number of ticks that are timed.
const TICK_COUNT: usize = 600;
/// Metres short of the middle of the bridge at which the player starts.
const START_DISTANCE: f32 = 10.0;
/// Metres from the bridge's axis at which the player starts, which is just off its wall.
const START_RADIUS: f32 = 6.5;

fn main() -> Result<(), anydown::Invalid> {
    let chain = Chain::new(0, Chain::COUNT, Chain::RADIUS, Rules::default())?;
    let arena = Arena::from_chain(chain);
    // A real player takes far longer to reach the exit than the next sphere takes to build.
    while arena.level_if_ready(1).is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let next_center = arena.offset_from(1).unwrap_or_default();
    let (forward, spacing) = next_center.normalize_and_length();
    let on_axis = forward * (spacing * 0.5 - START_DISTANCE);
    let character = Character::new(
        on_axis + forward.any_orthonormal_vector() * START_RADIUS,
        forward,
    );

    let mut game = Game::solo(arena);
    let player = PlayerId::FIRST;
    let commands = [
        CommandKind::SetCharacter(Box::new((character, tuning::player()))),
        CommandKind::Input(Input::default().moving([0.0, 1.0])),
    ];
    game.step(&commands.map(|kind| Command {
        tick: 0,
        player,
        kind,
    }));

    let mut durations = Vec::new();
    for _ in 0..TICK_COUNT {
        let start = Instant::now();
        game.step(&[]);
        durations.push(start.elapsed());
    }
    durations.sort();
    let (arena, _) = game.zone_of(player);
    println!(
        "into zone {}: the median tick took {:?}, and the longest {:?}",
        arena.zone(),
        durations[TICK_COUNT / 2],
        durations[TICK_COUNT - 1]
    );
    Ok(())
}
