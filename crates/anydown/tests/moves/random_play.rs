//! What must hold however the moves are combined.

use std::collections::BTreeSet;

use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::motion::{
    Character, Event, Events, Flyer, Input, Skater, Stance, Surroundings, TriggerId, Volumes,
    Walker,
};

use crate::playground::{self, HALF_WIDTH, RandomPlayer};

type Step = fn(&mut Character, &Input, &Surroundings<'_>) -> Events;

const CONTROLLERS: [Step; 3] = [
    |character, input, around| {
        Walker::new(playground::settings())
            .unwrap()
            .step(character, input, around)
    },
    |character, input, around| {
        Skater::new(playground::settings())
            .unwrap()
            .step(character, input, around)
    },
    |character, input, around| {
        Flyer::new(playground::settings())
            .unwrap()
            .step(character, input, around)
    },
];

#[test]
fn a_character_that_is_saved_and_restored_on_every_tick_keeps_the_same_bits() {
    let level = playground::level();
    let moves = playground::own_moves();
    for (seed, step) in (0..).zip(CONTROLLERS) {
        let mut player = RandomPlayer::new(seed);
        let mut character = Character::new(Vec3::ZERO, Vec3::X);
        for tick in 0..8000 {
            let input = player.next_input(&mut character);
            let mut restored: Character = if tick % 8 == 0 {
                serde_json::from_str(&serde_json::to_string(&character).unwrap()).unwrap()
            } else {
                postcard::from_bytes(&postcard::to_allocvec(&character).unwrap()).unwrap()
            };
            let around = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
            let around = around.moves(&moves);
            let events = step(&mut character, &input, &around);
            assert_eq!(step(&mut restored, &input, &around), events);
            assert_eq!(
                postcard::to_allocvec(&restored),
                postcard::to_allocvec(&character)
            );
        }
    }
}

#[test]
fn random_play_stays_out_of_solids_and_pairs_every_event() {
    let level = playground::level();
    let moves = playground::own_moves();
    let settings = playground::settings();
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(9, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let step = CONTROLLERS[seed as usize / 3 % 3];
        let dt = 1.0 / [30.0, 60.0, 240.0][seed as usize % 3];
        let mut player = RandomPlayer::new(seed);
        let mut character = Character::new(Vec3::ZERO, Vec3::X);
        let mut inside = BTreeSet::new();
        let mut active = Vec::new();
        for tick in 0..8000 {
            let input = player.next_input(&mut character);
            let around = level.surroundings(f64::from(tick) * dt, dt).moves(&moves);
            let before = character;
            let events = step(&mut character, &input, &around);
            let case =
                || format!("seed {seed}, tick {tick}: {events:?}\n{before:?}\n{character:?}");
            for &event in events.iter() {
                match event {
                    Event::Entered { trigger, .. } => assert!(inside.insert(trigger), "{}", case()),
                    Event::Exited { trigger, .. } => assert!(inside.remove(&trigger), "{}", case()),
                    Event::MoveStarted { id, .. } => active.push(id),
                    Event::MoveEnded { id, .. } => {
                        active.remove(active.iter().position(|&other| other == id).unwrap());
                    }
                    _ => {}
                }
            }
            assert_eq!(active.len(), character.moves.active().count(), "{}", case());

            let capsule = character.capsule(&settings);
            let end_time = around.time + dt;
            let mut core = capsule;
            core.radius *= 0.95;
            for trigger in (0..level.scene.triggers.len() as u64).map(TriggerId) {
                let is_well_inside = level.overlaps_trigger(trigger, &core, end_time);
                assert!(!is_well_inside || inside.contains(&trigger), "{}", case());
            }
            level.world.contacts(&capsule, 0.0, end_time, &mut |hit| {
                assert!(hit.distance > -0.01, "{hit:?} in {}", case());
            });
            let from_middle = (capsule.a - Vec3::Y * HALF_WIDTH).abs().max_element();
            assert!(from_middle < HALF_WIDTH, "{}", case());
            assert!(character.velocity.length() < 60.0, "{}", case());
            let is_grounded = character.stance == Stance::Grounded;
            assert_eq!(is_grounded, character.ground.is_some(), "{}", case());
        }
    }
}
