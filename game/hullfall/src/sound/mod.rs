//! Sound, made in code and heard from where it comes. With no device to play it, the game is silent.

mod cues;
mod mixer;
mod synth;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample};

use self::mixer::{Heard, Mixer};
use self::synth::Sound;
use crate::Phase;

pub(crate) fn plugin(app: &mut App) {
    let mixer = Arc::<Mutex<Mixer>>::default();
    match open(&mixer) {
        Some(stream) => _ = app.insert_non_send(stream),
        None => return eprintln!("There is no sound device, so the game is silent."),
    }
    app.insert_resource(Speakers { mixer, made: BTreeMap::new(), played: 0 })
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
        let samples = self.made.entry(sound).or_insert_with(|| synth::render(sound).into()).clone();
        self.played = self.played.wrapping_add(1);
        // What is heard again and again differs a little each time.
        let is_common =
            matches!(sound, Sound::Carbine | Sound::Step | Sound::Bolt | Sound::Blast | Sound::Hurt);
        lock(&self.mixer).play(
            samples,
            heard,
            if is_common { 0.94 + (self.played.wrapping_mul(7) % 13) as f32 * 0.01 } else { 1.0 },
        );
    }
}

fn open(mixer: &Arc<Mutex<Mixer>>) -> Option<cpal::Stream> {
    fn stream<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: &cpal::StreamConfig,
        mixer: Arc<Mutex<Mixer>>,
    ) -> Option<cpal::Stream> {
        let (rate, channels) = (config.sample_rate as f32, usize::from(config.channels));
        let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
            let mut mixer = lock(&mixer);
            for frame in samples.chunks_mut(channels) {
                let [left, right] = mixer.next(rate);
                let ears = if channels == 1 { [left.midpoint(right), 0.0] } else { [left, right] };
                frame
                    .iter_mut()
                    .zip(ears.into_iter().chain(std::iter::repeat(0.0)))
                    .for_each(|(out, ear)| *out = T::from_sample(ear));
            }
        };
        // A device that is unplugged leaves the game silent.
        device.build_output_stream(config, fill, |_| {}, None).ok()
    }
    let device = cpal::default_host().default_output_device()?;
    let (config, mixer) = (device.default_output_config().ok()?, mixer.clone());
    let stream = match config.sample_format() {
        SampleFormat::I16 => stream::<i16>(&device, &config.into(), mixer),
        SampleFormat::I32 => stream::<i32>(&device, &config.into(), mixer),
        _ => stream::<f32>(&device, &config.into(), mixer),
    }?;
    stream.play().ok().map(|()| stream)
}
