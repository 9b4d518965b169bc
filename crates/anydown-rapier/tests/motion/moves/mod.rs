//! The built-in moves, each in several rotations of the world and at three tick rates.

mod air_jumps;
mod climbing;
mod crouching;
mod facing;
mod mantling;
mod root_motion;
mod walls;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Event, Input, Settings};
use anydown::shape::Mesh;
use anydown::{Scene, Solid};

use crate::stage::{Stage, block, stages};

const RATES: [f64; 3] = [30.0, 60.0, 240.0];

/// Returns a stage for each controller, rotation of the world and tick rate.
pub(crate) fn cases(
    controllers: &'static [ControllerKind],
    scene: &Scene,
    settings: Settings,
    feet: impl Into<Vec3>,
    facing: impl Into<Vec3>,
) -> impl Iterator<Item = Stage> {
    let feet = feet.into();
    let facing = facing.into();
    controllers.chunks(1).flat_map(move |controller| {
        RATES
            .into_iter()
            .filter(crate::engine::is_tested_at)
            .flat_map(move |rate| {
                stages(controller, scene, feet, facing).map(move |mut stage| {
                    println!("at {rate} Hz");
                    stage.rate = rate;
                    stage.settings = settings;
                    stage
                })
            })
    })
}

/// Returns the settings of a character `scale` times as large, in gravity `scale` times as strong.
pub(crate) fn scaled(mut settings: Settings, scale: f32) -> Settings {
    for length in [
        &mut settings.height,
        &mut settings.radius,
        &mut settings.step_height,
        &mut settings.mantle_height,
        &mut settings.walk_speed,
        &mut settings.jump_speed,
        &mut settings.climb_speed,
        &mut settings.swim_speed,
        &mut settings.max_fall_speed,
        &mut settings.safe_landing_speed,
        &mut settings.acceleration,
        &mut settings.braking,
        &mut settings.air_acceleration,
    ] {
        *length *= scale;
    }
    settings
}

/// Returns the box between two corners, as a box and as a mesh of twelve triangles.
pub(crate) fn box_and_mesh(min: [f32; 3], max: [f32; 3]) -> [Solid; 2] {
    let corner = |bits: usize| Vec3::from_array([0, 1, 2].map(|i| [min, max][bits >> i & 1][i]));
    let quads = [
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
    ];
    let triangles = quads
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let mesh = Mesh::new((0..8).map(corner), triangles).unwrap();
    [block(min, max), Solid::new(mesh)]
}

/// The states and the events of a run.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) states: Vec<Character>,
    pub(crate) events: Vec<Event>,
}

impl Log {
    /// Runs for `seconds`. A press counts only on the first tick.
    pub(crate) fn run(&mut self, stage: &mut Stage, seconds: f64, input: Input) -> Character {
        self.run_until(stage, seconds, input, |_| false);
        stage.state()
    }

    /// Runs until `is_done`, and returns false if that takes more than `seconds`.
    pub(crate) fn run_until(
        &mut self,
        stage: &mut Stage,
        seconds: f64,
        mut input: Input,
        is_done: impl Fn(&Character) -> bool,
    ) -> bool {
        for _ in 0..(seconds * stage.rate).round().max(1.0) as u32 {
            let state = stage.step(input);
            self.states.push(state);
            self.events.extend(stage.events.iter());
            input = input.continued();
            if is_done(&state) {
                return true;
            }
        }
        false
    }

    pub(crate) fn jumps(&self) -> usize {
        let is_jump = |event: &&Event| **event == Event::Jumped;
        self.events.iter().filter(is_jump).count()
    }

    /// Returns the greatest height of the feet.
    pub(crate) fn peak(&self) -> f32 {
        let heights = self.states.iter().map(|state| state.position.y);
        heights.fold(f32::MIN, f32::max)
    }
}

/// Runs until `is_done`, which must take at most `seconds`, and returns that state.
#[track_caller]
pub(crate) fn until(
    stage: &mut Stage,
    seconds: f64,
    input: Input,
    is_done: impl Fn(&Character) -> bool,
) -> Character {
    let is_in_time = Log::default().run_until(stage, seconds, input, is_done);
    let state = stage.state();
    assert!(
        is_in_time,
        "still {:?} at {}, moving at {}",
        state.stance, state.position, state.velocity
    );
    state
}
