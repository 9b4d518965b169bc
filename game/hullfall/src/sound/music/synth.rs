//! A polyphonic synthesizer. In each block, every note:
//!
//! 1. evaluates its envelopes of pitch, modulation, cutoff and amplitude;
//! 2. sums its oscillators and its noise, and filters them;
//! 3. is added to the dry, echo and reverb buses.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::harmony::frequency;
use super::instruments::{Patch, Source};
use super::{Event, Instrument, Note};
use crate::sound::dsp::{
    Block, Filter, MONO_SILENCE, MonoBlock, Noise, Oscillator, Ramp, SILENCE, Smoother, Waveform,
    block_time, gain_of, mix_mono, mix_panned, pan_gains, ratio_of,
};

/// The most notes that sound at once. The styles need fewer, and a note beyond this is not played.
pub(super) const MAX_VOICES: usize = 64;
/// The level of its envelope at which a note ends.
const SILENT_LEVEL: f32 = 0.002;
/// The fraction of its written length for which a note is held, so that repeated notes are distinct.
const GATE: f32 = 0.9;
/// The time that the tape takes to stop, in seconds.
const TAPE_STOP_TIME: f32 = 0.8;
/// The tape's speed when it falls silent, as a fraction of the usual.
const MIN_TAPE_SPEED: f32 = 0.1;
/// The rate of vibrato, in hertz.
const VIBRATO_RATE: f32 = 5.3;
/// The time over which vibrato sets in, in seconds.
const VIBRATO_ONSET: f32 = 0.5;
/// The detuning of each oscillator of a unison, as a multiple of its spread. It is uneven, so that the beats do not line up.
const UNISON_DETUNING: [f32; 3] = [0.0, 1.0, -0.83];
/// The gain of each, which keeps the power of one.
const UNISON_GAIN: f32 = 0.577;
/// The fraction by which a kick at full gain ducks the sustained instruments.
const DUCKING_DEPTH: f32 = 0.55;
/// The time constant with which they recover, in seconds.
const DUCKING_RELEASE: f32 = 0.12;
/// The time constant with which they duck, in seconds.
const DUCKING_ATTACK: f32 = 0.004;

pub(super) struct Buses {
    pub(super) dry: Block,
    pub(super) echo: MonoBlock,
    pub(super) reverb: MonoBlock,
}

struct Voice {
    patch: &'static Patch,
    /// The note's frequency, in hertz.
    frequency: f32,
    /// The filter's resting cutoff, in hertz.
    cutoff: f32,
    gain: f32,
    pan_gains: [f32; 2],
    /// The time since the note began, in seconds.
    age: f32,
    /// The age at which the note is released.
    release_age: f32,
    /// The age at which the tape began to stop, if it has.
    stop_age: Option<f32>,
    /// The amplitude at the end of the last block.
    amplitude: f32,
    /// The oscillators of a unison, or the carrier and then the modulator.
    oscillators: [Oscillator; UNISON_DETUNING.len()],
    filter: Filter,
}

impl Voice {
    /// Returns the fraction of the tape's slowing that is still to come.
    fn tape_remaining(&self) -> f32 {
        let stopping_time = self.stop_age.map_or(0.0, |start| self.age - start);
        (1.0 - stopping_time / TAPE_STOP_TIME).max(0.0)
    }

    fn generate(&mut self, frequency: f32, sample_rate: f32) -> MonoBlock {
        let mut samples = MONO_SILENCE;
        match self.patch.source {
            Source::Silent => {}
            Source::Plain(waveform) => {
                let [oscillator, ..] = &mut self.oscillators;
                oscillator.tune(waveform, frequency, sample_rate);
                samples.fill_with(|| oscillator.next_sample());
            }
            Source::Unison { waveform, spread } => {
                for (oscillator, detuning) in self.oscillators.iter_mut().zip(UNISON_DETUNING) {
                    oscillator.tune(
                        waveform,
                        frequency * ratio_of(spread * detuning),
                        sample_rate,
                    );
                    for sample in &mut samples {
                        *sample += oscillator.next_sample() * UNISON_GAIN;
                    }
                }
            }
            Source::Fm { ratio, index } => {
                let [carrier, modulator, _] = &mut self.oscillators;
                carrier.tune(Waveform::Sine, frequency, sample_rate);
                modulator.tune(Waveform::Sine, frequency * ratio, sample_rate);
                let index = Ramp::new(
                    index.at(self.age - block_time(sample_rate)),
                    index.at(self.age),
                );
                for (frame, sample) in samples.iter_mut().enumerate() {
                    *sample = carrier.next_modulated(modulator.next_sample() * index.at(frame));
                }
            }
        }
        samples
    }

    /// Adds one block to the buses, and returns whether the note goes on.
    fn render(
        &mut self,
        ducking: f32,
        noise: &mut Noise,
        sample_rate: f32,
        buses: &mut Buses,
    ) -> bool {
        let patch = self.patch;
        self.age += block_time(sample_rate);
        let tape = self.tape_remaining();
        let speed = MIN_TAPE_SPEED + (1.0 - MIN_TAPE_SPEED) * tape;
        let vibrato = patch.vibrato
            * (self.age / VIBRATO_ONSET).min(1.0)
            * (TAU * VIBRATO_RATE * self.age).sin();
        let frequency = self.frequency * speed * ratio_of(patch.bend.at(self.age) + vibrato);
        let mut samples = self.generate(frequency, sample_rate);
        if patch.noise > 0.0 {
            for sample in &mut samples {
                *sample += noise.next_sample() * patch.noise;
            }
        }
        let cutoff = self.cutoff * speed * patch.sweep.at(self.age).exp2();
        self.filter
            .tune(patch.response, cutoff, patch.q, sample_rate);
        for sample in &mut samples {
            *sample = self.filter.process(*sample);
        }

        let level = patch.envelope.level(self.age, self.release_age) * tape.sqrt();
        let is_rising = self.age < patch.envelope.attack.min(self.release_age);
        let is_sounding = level > SILENT_LEVEL || is_rising;
        let start = self.amplitude;
        self.amplitude = if is_sounding { level * self.gain } else { 0.0 };
        if patch.is_ducked {
            self.amplitude *= 1.0 - ducking;
        }
        let amplitude = Ramp::new(start, self.amplitude);
        mix_panned(
            &mut buses.dry,
            &samples,
            self.pan_gains.map(|gain| amplitude.scaled(gain)),
        );
        mix_mono(&mut buses.reverb, &samples, amplitude.scaled(patch.reverb));
        if patch.echo > 0.0 {
            mix_mono(&mut buses.echo, &samples, amplitude.scaled(patch.echo));
        }
        is_sounding
    }
}

pub(super) struct Synth {
    /// The notes that are sounding. It never outgrows its first capacity.
    voices: Vec<Voice>,
    noise: Noise,
    rng: Pcg32,
    /// The length of a step, in seconds.
    step_time: f32,
    /// The ducking that the last kick calls for, which decays.
    ducking_target: f32,
    ducking: Smoother,
    sample_rate: f32,
}

impl Synth {
    pub(super) fn new(seed: u64, sample_rate: f32) -> Self {
        Oscillator::prepare();
        Self {
            voices: Vec::with_capacity(MAX_VOICES),
            noise: Noise::new(seed, sample_rate),
            rng: Pcg32::seed_from_u64(seed),
            step_time: 0.0,
            ducking_target: 0.0,
            ducking: Smoother::new(DUCKING_ATTACK, sample_rate),
            sample_rate,
        }
    }

    pub(super) fn step_time(&self) -> f32 {
        self.step_time
    }

    pub(super) fn obey(&mut self, event: Event) {
        match event {
            Event::Tempo { step_time } => self.step_time = step_time,
            Event::Note(note) => self.play(note),
            Event::ReleaseAll => self.release_all(),
            Event::TapeStop => self.stop_tape(),
        }
    }

    #[cfg(test)]
    pub(super) fn voice_count(&self) -> usize {
        self.voices.len()
    }

    fn play(&mut self, note: Note) {
        if self.voices.len() == MAX_VOICES {
            return;
        }
        if note.instrument == Instrument::Kick {
            self.ducking_target = DUCKING_DEPTH * note.gain.min(1.0);
        }
        let patch = note.instrument.patch();
        // A unison whose oscillators started in step would give every note the same sweep.
        let is_unison = matches!(patch.source, Source::Unison { .. });
        let phase = |_| if is_unison { self.rng.random() } else { 0.0 };
        self.voices.push(Voice {
            patch,
            frequency: frequency(note.pitch),
            cutoff: patch.cutoff * (note.brightness * patch.expression).exp2(),
            gain: note.gain * gain_of(patch.level),
            pan_gains: pan_gains(note.pan),
            age: 0.0,
            release_age: note.steps as f32 * self.step_time * GATE,
            stop_age: None,
            amplitude: 0.0,
            oscillators: std::array::from_fn(phase).map(Oscillator::at_phase),
            filter: Filter::default(),
        });
    }

    fn release_all(&mut self) {
        for voice in &mut self.voices {
            voice.release_age = voice.release_age.min(voice.age);
        }
    }

    fn stop_tape(&mut self) {
        for voice in &mut self.voices {
            voice.stop_age.get_or_insert(voice.age);
        }
    }

    pub(super) fn render(&mut self) -> Buses {
        let mut buses = Buses {
            dry: SILENCE,
            echo: MONO_SILENCE,
            reverb: MONO_SILENCE,
        };
        self.ducking.follow(self.ducking_target);
        self.ducking_target *= 1.0 - block_time(self.sample_rate) / DUCKING_RELEASE;
        if self.ducking_target < SILENT_LEVEL {
            self.ducking_target = 0.0;
        }
        let ducking = self.ducking.value();
        self.voices.retain_mut(|voice| {
            voice.render(ducking, &mut self.noise, self.sample_rate, &mut buses)
        });
        buses
    }
}
