//! Real messages are corrupted on their way, in either direction. Neither side may panic, and the
//! host must keep ticking.
//!
//! `ANYDOWN_FUZZ=n` plays `n` games, and `ANYDOWN_FUZZ_FROM=seed` sets the seed of the first.

use std::time::Duration;

use anydown::formats::{self, Syntax};
use hullfall_bots::{Bot, Temper};
use hullfall_net::{Direction, Solo, World};
use hullfall_sim::heist::GameMode;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::small_heist;

const SANDBOX: &str = "
ambient = [0, -10, 0]
solid = [{ shape = { type = 'plane' } }]
spawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]
body = [{ shape = { type = 'box', size = [1, 1, 1] }, position = [0, 9, -2], mass = 9 }]
marker = [{ tag = 'pickup' }]
";
/// Most of what steers the decoder is within this many bytes of the start.
const HEADER_BYTES: usize = 24;
/// The largest numbers that a field can hold, in postcard's encoding.
const MAX_U64_VARINT: [u8; 10] = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01];
const MAX_U32_VARINT: [u8; 5] = [0xff, 0xff, 0xff, 0xff, 0x0f];
const TICKS_PER_GAME: u64 = 480;
/// Little is corrupted in this many first ticks, so that most clients get into the game.
const JOINING_TICKS: u64 = 20;

/// Replaces the one byte at `index` with all of `new`.
fn replace_byte(bytes: &mut Vec<u8>, index: usize, new: &[u8]) {
    let end = bytes.len().min(index + 1);
    bytes.splice(index..end, new.iter().copied());
}

/// Overwrites the bytes from `index` with as much of `new` as fits.
fn overwrite(bytes: &mut [u8], index: usize, new: &[u8]) {
    for (byte, &new_byte) in bytes[index..].iter_mut().zip(new) {
        *byte = new_byte;
    }
}

fn corrupt(bytes: &mut Vec<u8>, rng: &mut Pcg64) {
    let max_index = if rng.random() {
        bytes.len()
    } else {
        bytes.len().min(HEADER_BYTES)
    };
    let index = rng.random_range(0..=max_index);
    match rng.random_range(0..8) {
        0 => bytes.truncate(index),
        1 => replace_byte(bytes, index, &MAX_U64_VARINT),
        2 => replace_byte(bytes, index, &MAX_U32_VARINT),
        3 => overwrite(bytes, index, &f32::NAN.to_le_bytes()),
        4 => overwrite(bytes, index, &f32::MAX.to_le_bytes()),
        5 => overwrite(bytes, index, &[rng.random_range(0..4)]),
        _ => overwrite(bytes, index, &[rng.random()]),
    }
}

fn env_number(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn play_corrupted_game(world: &World, seed: u64) {
    let mut rng = Pcg64::seed_from_u64(seed);
    let corrupted_direction = if seed.is_multiple_of(3) {
        Direction::ToHost
    } else {
        Direction::ToClient
    };
    let mut game = Solo::new(world.clone(), "Noisy");
    game.host = game.host.blocking_on_navigation();
    game.client.set_autopilot(Bot::new(seed, Temper::Careful));
    for tick in 0..TICKS_PER_GAME {
        let now = Duration::from_secs(tick) / 60;
        let chance = if tick < JOINING_TICKS { 0.02 } else { 0.3 };
        game.update_intercepting(now, |direction, bytes| {
            if direction == corrupted_direction && rng.random_bool(chance) {
                corrupt(bytes, &mut rng);
            }
        });
        game.client.frame(now);
        game.client.take_events();
        game.client.predict_landing(0.2);
    }
    let is_client_out = game.client.seat().is_none() || game.client.disconnect_reason().is_some();
    assert!(game.host.game().tick() > 400 || is_client_out);
}

#[test]
fn corrupted_messages_bring_down_neither_side() {
    let worlds = [
        World::from_loaded(formats::parse(SANDBOX, Syntax::Toml).unwrap()).unwrap(),
        World::heist(small_heist(1, GameMode::Drill(12))).unwrap(),
    ];
    let first_seed = env_number("ANYDOWN_FUZZ_FROM", 0);
    let game_count = env_number("ANYDOWN_FUZZ", 12);
    for seed in first_seed..first_seed + game_count {
        println!("seed {seed}");
        play_corrupted_game(&worlds[seed as usize % worlds.len()], seed);
    }
}
