//! Determinism: results depend on neither the frame rate nor saving and restoring.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, Ticker};
use anydown::{Scene, Shape};
use rand::RngExt;

use crate::stage::{EVERY, Stage, block, planet, stages};
use crate::support::random;

fn bumpy_planet() -> Scene {
    Scene::default()
        .planet(planet(Shape::sphere(6.0)))
        .solid(block([2.0, 0.0, -3.0], [3.0, 6.0, 3.0]))
}

/// Returns inputs at random times over six seconds. Some are closer together than a tick.
fn timed_inputs() -> Vec<(f64, Input)> {
    let mut rng = random(14);
    let mut inputs = Vec::new();
    let mut time = 0.0;
    loop {
        time += rng.random_range(0.002..0.12);
        if time >= 6.0 {
            return inputs;
        }
        let mut input = Input::default()
            .moving([rng.random_range(-1.0..1.0), 1.0])
            .turning(rng.random_range(-200.0..200.0));
        if rng.random_bool(0.2) {
            input = input.press(Button::Jump);
        }
        inputs.push((time, input));
    }
}

/// Plays [`timed_inputs`] at this frame rate, and returns the state after each tick. The frame with
/// the index `hitch_frame` lasts a quarter of a second.
fn play(mut stage: Stage, frames_per_second: f64, hitch_frame: u32) -> Vec<Character> {
    const TICKS: usize = 360;
    let mut ticker = Ticker::new(60.try_into().unwrap());
    let mut inputs = timed_inputs().into_iter().peekable();
    let mut states = Vec::new();
    let mut now = 0.0;
    let mut frame = 0;
    while states.len() < TICKS {
        now += if frame == hitch_frame {
            0.25
        } else {
            frames_per_second.recip()
        };
        frame += 1;
        while let Some((time, input)) = inputs.next_if(|(time, _)| *time <= now) {
            ticker.input(time, input);
        }
        while let Some((_, input)) = ticker.next_due(now) {
            states.push(stage.step(input));
        }
    }
    states.truncate(TICKS);
    states
}

#[test]
fn the_frame_rate_and_a_hitch_change_nothing() {
    let play_all = |frames_per_second: f64, hitch_frame: u32| -> Vec<Vec<Character>> {
        stages(EVERY, &bumpy_planet(), [0.0, 6.0, 0.0], Vec3::X)
            .map(|stage| play(stage, frames_per_second, hitch_frame))
            .collect()
    };
    let steady = play_all(60.0, u32::MAX);
    assert!(
        steady[0].iter().any(|state| state.position.y < 0.0),
        "the walker reaches the far side"
    );
    for (frames_per_second, hitch_frame) in [(30.0, 20), (60.0, 100), (165.0, 333)] {
        assert_eq!(play_all(frames_per_second, hitch_frame), steady);
    }
}

#[test]
fn a_restored_state_replays_to_the_same_bits() {
    let inputs = timed_inputs();
    for mut stage in stages(EVERY, &bumpy_planet(), [0.0, 6.0, 0.0], Vec3::X) {
        for &(_, input) in &inputs {
            stage.step(input);
        }
        let saved = serde_json::to_string(&stage.character).unwrap();
        let tick = stage.tick;
        let physics = stage.engine.physics.clone();
        let mut run = || {
            stage.engine.physics = physics.clone();
            stage.character = serde_json::from_str(&saved).unwrap();
            stage.tick = tick;
            inputs
                .iter()
                .cycle()
                .take(120)
                .map(|&(_, input)| format!("{:?}", stage.step(input)))
                .collect::<Vec<_>>()
        };
        let first = run();
        assert_eq!(first, run());
        let restored: Character = serde_json::from_str(&saved).unwrap();
        assert_eq!(serde_json::to_string(&restored).unwrap(), saved);
    }
}
