//! Positional sound, synthesized in code. With no output device, the game is silent.
//!
//! `cues` chooses the sounds for each frame's events, `synth` renders each sound the first time that it
//! is needed, `mixer` pans and sums the voices, and `device` feeds the result to the sound card.

mod cues;
mod device;
mod mixer;
mod movement;
mod synth;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;

use self::mixer::{Mixer, Spatialization};
use self::synth::Sound;
use crate::base::{FramePhase, exit};

/// The lowest pitch at which a repetitive sound is played, as a multiple of its own.
const MIN_VARIED_PITCH: f32 = 0.94;
/// The difference between neighbouring pitches of a repetitive sound, as a fraction of its own.
const PITCH_STEP: f32 = 0.01;
/// The number of pitches that repetitive sounds cycle through.
const PITCH_COUNT: u32 = 13;
/// The number of steps from one pitch to the next. It shares no factor with [`PITCH_COUNT`], so all are used.
const PITCH_STRIDE: u32 = 7;

pub(crate) fn plugin(app: &mut App) {
    let mixer = Arc::<Mutex<Mixer>>::default();
    let stream = match device::open(&mixer) {
        Ok(stream) => stream,
        Err(cause) => {
            exit::eprint(format!("{cause}, so the game is silent."));
            return;
        }
    };
    app.insert_non_send(stream);
    app.insert_resource(Audio {
        mixer,
        cache: BTreeMap::new(),
        play_count: 0,
    })
    .add_systems(Update, cues::play.in_set(FramePhase::DrawWorld));
}

/// The game's handle on the mixer, which it shares with the device's thread.
#[derive(Resource)]
struct Audio {
    mixer: Arc<Mutex<Mixer>>,
    /// The samples of each sound that has been played.
    cache: BTreeMap<Sound, Arc<[f32]>>,
    play_count: u32,
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Audio {
    fn play(&mut self, sound: Sound, spatialization: Spatialization) {
        let samples = self
            .cache
            .entry(sound)
            .or_insert_with(|| synth::render(sound).into())
            .clone();
        self.play_count = self.play_count.wrapping_add(1);
        // A sound that is heard over and over gets a slightly different pitch each time.
        let is_repetitive = matches!(
            sound,
            Sound::Carbine | Sound::Step | Sound::Bolt | Sound::Blast | Sound::Hurt
        );
        let pitch = if is_repetitive {
            let steps = self.play_count.wrapping_mul(PITCH_STRIDE) % PITCH_COUNT;
            MIN_VARIED_PITCH + steps as f32 * PITCH_STEP
        } else {
            1.0
        };
        lock(&self.mixer).play(samples, spatialization, pitch);
    }
}
