use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, Ticker};
use anydown::{Scene, Shape};
use rand::RngExt;

use crate::stage::{EVERY, block, planet, stages};
use crate::support::random;

fn bumpy_planet() -> Scene {
    Scene::default()
        .planet(planet(Shape::sphere(6.0)))
        .solid(block([2.0, 0.0, -3.0], [3.0, 6.0, 3.0]))
}

/// Inputs at uneven times over six seconds, some of them closer together than a tick.
fn timed_inputs() -> Vec<(f64, Input)> {
    let (mut random, mut time) = (random(14), 0.0);
    let next = || {
        time += random.random_range(0.002..0.12);
        let input = Input::default()
            .moving([random.random_range(-1.0..1.0), 1.0])
            .turning(random.random_range(-200.0..200.0));
        (time < 6.0).then(|| {
            (
                time,
                if random.random_bool(0.2) {
                    input.press(Button::Jump)
                } else {
                    input
                },
            )
        })
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn the_frame_rate_and_a_hitch_change_nothing() {
    let play = |frames_per_second: f64, hitch_at: u32| -> Vec<Vec<Character>> {
        let play_in = |mut stage: crate::stage::Stage| {
            let (mut ticker, mut inputs) = (
                Ticker::new(60.try_into().unwrap()),
                timed_inputs().into_iter().peekable(),
            );
            let (mut states, mut now) = (Vec::new(), 0.0);
            for frame in 0.. {
                now += if frame == hitch_at {
                    0.25
                } else {
                    frames_per_second.recip()
                };
                while let Some((time, input)) = inputs.next_if(|(time, _)| *time <= now) {
                    ticker.input(time, input);
                }
                states.extend(
                    std::iter::from_fn(|| ticker.next_due(now)).map(|(_, input)| stage.step(input)),
                );
                if states.len() >= 360 {
                    break;
                }
            }
            states[..360].to_vec()
        };
        stages(EVERY, &bumpy_planet(), [0.0, 6.0, 0.0], Vec3::X)
            .map(play_in)
            .collect()
    };
    let steady = play(60.0, u32::MAX);
    assert!(
        steady[0].iter().any(|state| state.position.y < 0.0),
        "the walker gets about"
    );
    for (frames_per_second, hitch_at) in [(30.0, 20), (60.0, 100), (165.0, 333)] {
        assert_eq!(play(frames_per_second, hitch_at), steady);
    }
}

#[test]
fn a_restored_state_replays_to_the_same_bits() {
    let inputs = timed_inputs();
    for mut stage in stages(EVERY, &bumpy_planet(), [0.0, 6.0, 0.0], Vec3::X) {
        inputs.iter().for_each(|&(_, input)| _ = stage.step(input));
        let (saved, tick) = (serde_json::to_string(&stage.character).unwrap(), stage.tick);
        let physics = stage.engine.physics.clone();
        let mut run = || {
            stage.engine.physics = physics.clone();
            (stage.character, stage.tick) = (serde_json::from_str(&saved).unwrap(), tick);
            inputs
                .iter()
                .cycle()
                .take(120)
                .map(|&(_, input)| format!("{:?}", stage.step(input)))
                .collect::<Vec<_>>()
        };
        let first = run();
        assert_eq!(first, run());
        assert_eq!(
            serde_json::to_string(&serde_json::from_str::<Character>(&saved).unwrap()).unwrap(),
            saved
        );
    }
}
