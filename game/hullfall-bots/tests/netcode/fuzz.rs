//! Real messages, spoilt on their way in either direction. Neither side may panic, and the host must tick on.
//! `ANYDOWN_FUZZ=n` plays `n` games.

use std::time::Duration;

use hullfall_sim::heist::{Contract, Purpose};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{FLOOR, world};
use crate::wire::{Parcel, Peer};
use crate::{Bot, Solo, Temper, World};

fn spoil(parcel: &mut Parcel, random: &mut Pcg64) {
    let (Parcel::Message(bytes) | Parcel::Datagram(bytes)) = parcel else {
        return;
    };
    // Most of what steers the decoder is near the front.
    let reach = if random.random() {
        bytes.len()
    } else {
        bytes.len().min(24)
    };
    let at = random.random_range(0..=reach);
    let word: &[u8] = match random.random_range(0..8) {
        0 => return bytes.truncate(at),
        // The largest numbers that each kind of field can hold.
        1 => {
            return drop(bytes.splice(
                at..bytes.len().min(at + 1),
                [0xff; 9].into_iter().chain([1]),
            ));
        }
        2 => {
            return drop(bytes.splice(
                at..bytes.len().min(at + 1),
                [0xff; 4].into_iter().chain([0x0f]),
            ));
        }
        3 => &f32::NAN.to_le_bytes(),
        4 => &f32::MAX.to_le_bytes(),
        5 => &[random.random_range(0..4)],
        _ => &[random.random()],
    };
    bytes
        .iter_mut()
        .skip(at)
        .zip(word)
        .for_each(|(byte, new)| *byte = *new);
}

#[test]
fn spoilt_messages_bring_down_neither_side() {
    let crates = format!(
        "{FLOOR}body = [{{ shape = {{ type = 'box', size = [1, 1, 1] }}, position = [0, 9, -2], mass = 9 }}]\nmarker = [{{ tag = 'pickup' }}]"
    );
    let worlds = [
        world(&crates),
        World::heist(Contract {
            seed: 1,
            spheres: 1,
            radius: 200,
            purpose: Purpose::Drill(12),
        })
        .unwrap(),
    ];
    let (games, first) = (
        std::env::var("ANYDOWN_FUZZ").map_or(12, |games| games.parse().unwrap()),
        std::env::var("ANYDOWN_FUZZ_FROM").map_or(0, |seed| seed.parse().unwrap()),
    );
    for seed in first..first + games {
        println!("seed {seed}");
        let (mut random, is_upward) = (Pcg64::seed_from_u64(seed), seed % 3 == 0);
        let Solo { host, mut client } = Solo::new(worlds[seed as usize % 2].clone(), "Noisy");
        let mut host = host.patient();
        client.hand_to(Bot::new(seed, Temper::Careful));
        for step in 0..480 {
            let (now, rate) = (
                Duration::from_secs(step) / 60,
                if step < 20 { 0.02 } else { 0.3 },
            );
            client.update(now);
            for mut parcel in client.outbox.drain(..) {
                (is_upward && random.random_bool(rate)).then(|| spoil(&mut parcel, &mut random));
                host.receive(now, Peer(0), parcel);
            }
            host.update(now);
            for (_, mut parcel) in host.outbox.drain(..) {
                (!is_upward && random.random_bool(rate)).then(|| spoil(&mut parcel, &mut random));
                client.receive(now, parcel);
            }
            drop((
                client.frame(now),
                client.take_happenings(),
                client.landing(0.2),
            ));
        }
        assert!(host.game().tick() > 400 || client.seat().is_none() || client.farewell().is_some());
    }
}
