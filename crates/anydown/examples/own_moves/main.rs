//! Gives a walker two moves of the game's own, and rolls it back in the middle of one.
//!
//! Run it with `cargo run --example own_moves`.

mod moves;

use std::error::Error;
use std::ops::Range;

use anydown::motion::{Button, Character, Input, MoveSet, Walker};
use anydown::{Level, Scene, Shape, Source};

use crate::moves::{Dash, Well};

const DT: f64 = 1.0 / 60.0;

fn input_at(tick: u32) -> Input {
    let forward = Input::default().moving([0.0, 1.0]);
    match tick {
        30 | 50 => forward.press(Button::Custom1),
        90 => forward.aiming([1.0, 1.0, 0.0]).press(Button::Custom2),
        _ => forward,
    }
}

fn play(character: &mut Character, ticks: Range<u32>, level: &Level, moves: &MoveSet) {
    for tick in ticks {
        let surroundings = level.surroundings(f64::from(tick) * DT, DT).moves(moves);
        let events = Walker::default().step(character, &input_at(tick), &surroundings);
        for event in events.iter() {
            println!("{tick:4} {event:?}");
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let level = Level::new(Scene::default().planet(Source::new("home", Shape::sphere(20.0))))?;
    let moves = MoveSet::default().with(Dash { speed: 20.0 })?.with(Well {
        distance: 8.0,
        strength: 15.0,
    })?;

    let mut character = Character::new([0.0, 20.0, 0.0], [1.0, 0.0, 0.0]);
    play(&mut character, 0..35, &level, &moves);
    let saved = postcard::to_allocvec(&character)?;
    play(&mut character, 35..420, &level, &moves);

    println!("rolling back to tick 35, from {} bytes", saved.len());
    let mut restored: Character = postcard::from_bytes(&saved)?;
    play(&mut restored, 35..420, &level, &moves);
    assert_eq!(restored, character);
    println!("both runs end at {}", character.position);
    Ok(())
}
