//! Sound, made in code and heard from where it comes. With no device to play it, the game is silent.

mod cues;
mod device;
mod mixer;
mod synth;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;

use self::mixer::{Heard, Mixer};
use self::synth::Sound;
use crate::Phase;

pub(crate) fn plugin(app: &mut App) {
    let mixer = Arc::<Mutex<Mixer>>::default();
    match device::open(&mixer) {
        Ok(stream) => _ = app.insert_non_send(stream),
        Err(cause) => return crate::exit::eprint(format!("{cause}, so the game is silent.")),
    }
    app.insert_resource(Speakers {
        mixer,
        made: BTreeMap::new(),
        played: 0,
    })
    .add_systems(Update, cues::play.in_set(Phase::Draw));
}

#[derive(Resource)]
struct Speakers {
    mixer: Arc<Mutex<Mixer>>,
    made: BTreeMap<Sound, Arc<[f32]>>,
    played: u32,
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Speakers {
    fn play(&mut self, sound: Sound, heard: Heard) {
        let samples = self
            .made
            .entry(sound)
            .or_insert_with(|| synth::render(sound).into())
            .clone();
        self.played = self.played.wrapping_add(1);
        // What is heard again and again differs a little each time.
        let is_common = matches!(
            sound,
            Sound::Carbine | Sound::Step | Sound::Bolt | Sound::Blast | Sound::Hurt
        );
        lock(&self.mixer).play(
            samples,
            heard,
            if is_common {
                0.94 + (self.played.wrapping_mul(7) % 13) as f32 * 0.01
            } else {
                1.0
            },
        );
    }
}
