//! An effect is the sum of a few layers. Each layer is rendered in three steps:
//!
//! 1. Its frequency sweeps exponentially from one value to another.
//! 2. Its [`Timbre`] makes a signal at that frequency.
//! 3. An envelope rises linearly during the attack, and then decays quadratically.

use rand::RngExt;
use rand_pcg::Pcg32;

use crate::sound::dsp::{
    BLOCK_FRAMES, BUTTERWORTH_Q, Filter, MONO_SILENCE, MonoBlock, Noise, OnePole, Oscillator,
    Response, Waveform, block_time,
};

/// The shortest attack, in seconds. A shorter one would click.
const MIN_ATTACK_TIME: f32 = 0.002;
/// The attack of each note of an arpeggio, as a fraction of the note's duration.
const NOTE_ATTACK: f32 = 0.01;
/// The cutoff of the filter that softens a saw or a square, as a multiple of its frequency.
const TONE_CUTOFF: f32 = 8.0;
/// The highest such cutoff, in hertz.
const MAX_TONE_CUTOFF: f32 = 5500.0;
/// The cutoff below which noise is made louder, for the power that its filter takes, in hertz.
const NOISE_MAKEUP_CUTOFF: f32 = 5000.0;
/// The most that it is made louder by.
const MAX_NOISE_MAKEUP: f32 = 7.0;
/// The quality factor of a hiss's band.
const HISS_Q: f32 = 2.0;
/// The frequencies of the first modes of a free bar, as multiples of the lowest.
const BAR_MODES: [f32; MODE_COUNT] = [1.0, 2.756, 5.404, 8.933];
/// The frequencies of the first modes of a clamped circular plate, as multiples of the lowest.
const PLATE_MODES: [f32; MODE_COUNT] = [1.0, 2.08, 3.41, 3.89];
const MODE_COUNT: usize = 4;
/// The rate at which each higher mode of a bar dies sooner than the last, per length of the layer.
const MODE_DAMPING: f32 = 2.5;
/// The quality factor of a creaking plate's modes.
const CREAK_Q: f32 = 40.0;
/// The gain that makes up for how little of a saw passes through those modes.
const CREAK_MAKEUP: f32 = 9.0;
/// The speed of a creak's random walk in frequency, in octaves per square root of a second.
const CREAK_WANDER: f32 = 0.9;
/// The time constant of each burst of a crackle, in seconds.
const CRACKLE_TIME: f32 = 0.003;
/// The cutoff of the band that a crackle lies in, in hertz.
const CRACKLE_CUTOFF: f32 = 3500.0;
/// The frequency below which an effect is filtered out, in hertz. That removes any DC offset.
const LOW_CUT: f32 = 18.0;
/// The time over which the end of an effect fades to exactly zero, in seconds.
const END_FADE_TIME: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) enum Timbre {
    Sine,
    Saw,
    Square,
    /// White noise, with everything above the layer's frequency filtered out.
    Noise,
    /// A band of noise round the layer's frequency.
    Hiss,
    /// A struck bar.
    Metal,
    /// Metal that sticks and slips at the layer's frequency, and rings a plate whose lowest mode is at these hertz.
    Creak(f32),
    /// Bursts of noise at random, whose mean rate is the layer's frequency.
    Crackle,
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    timbre: Timbre,
    /// The frequency at the layer's start, in hertz.
    start_frequency: f32,
    /// The frequency at the layer's end, in hertz.
    end_frequency: f32,
    /// The time from the sound's start to the layer's, in seconds.
    delay: f32,
    /// The layer's length, in seconds.
    duration: f32,
    /// The time that the layer takes to reach its peak, as a fraction of its duration.
    attack: f32,
    /// The peak amplitude, as a fraction of full scale.
    gain: f32,
}

impl Timbre {
    pub(super) fn sweep(self, start_frequency: f32, end_frequency: f32) -> Layer {
        Layer {
            timbre: self,
            start_frequency,
            end_frequency,
            delay: 0.0,
            duration: 1.0,
            attack: 0.0,
            gain: 1.0,
        }
    }

    pub(super) fn steady(self, frequency: f32) -> Layer {
        self.sweep(frequency, frequency)
    }

    /// Returns a layer that gets its frequency from [`Layer::arpeggio`].
    pub(super) fn note(self) -> Layer {
        self.steady(0.0).attack(NOTE_ATTACK)
    }
}

/// The state of one layer while it is rendered.
struct Generator<'a> {
    oscillators: [Oscillator; MODE_COUNT],
    filters: [Filter; MODE_COUNT],
    noise: Noise,
    /// The octaves by which a creak has wandered.
    wander: f32,
    /// The amplitude of a crackle's latest burst.
    burst: f32,
    rng: &'a mut Pcg32,
    sample_rate: f32,
}

impl Generator<'_> {
    /// Returns the next block, when the layer is this fraction of the way through.
    fn block(&mut self, timbre: Timbre, frequency: f32, progress: f32) -> MonoBlock {
        match timbre {
            Timbre::Sine => self.tone(Waveform::Sine, frequency),
            Timbre::Saw => self.tone(Waveform::Saw, frequency),
            Timbre::Square => self.tone(Waveform::Square, frequency),
            Timbre::Noise => self.noise(Response::Low, frequency, BUTTERWORTH_Q),
            Timbre::Hiss => self.noise(Response::Band, frequency, HISS_Q),
            Timbre::Metal => self.metal(frequency, progress),
            Timbre::Creak(resonance) => self.creak(frequency, resonance),
            Timbre::Crackle => self.crackle(frequency),
        }
    }

    fn tone(&mut self, waveform: Waveform, frequency: f32) -> MonoBlock {
        let cutoff = (frequency * TONE_CUTOFF).min(MAX_TONE_CUTOFF);
        self.oscillators[0].tune(waveform, frequency, self.sample_rate);
        self.filters[0].tune(Response::Low, cutoff, BUTTERWORTH_Q, self.sample_rate);
        std::array::from_fn(|_| self.filters[0].process(self.oscillators[0].next_sample()))
    }

    fn noise(&mut self, response: Response, cutoff: f32, q: f32) -> MonoBlock {
        let makeup = (NOISE_MAKEUP_CUTOFF / cutoff)
            .sqrt()
            .clamp(1.0, MAX_NOISE_MAKEUP);
        self.filters[0].tune(response, cutoff, q, self.sample_rate);
        std::array::from_fn(|_| self.filters[0].process(self.noise.next_sample() * makeup))
    }

    fn metal(&mut self, frequency: f32, progress: f32) -> MonoBlock {
        let mut samples = MONO_SILENCE;
        for (mode, oscillator) in self.oscillators.iter_mut().enumerate() {
            let mode_frequency = frequency * BAR_MODES[mode];
            if mode_frequency >= self.sample_rate * 0.5 {
                break;
            }
            oscillator.tune(Waveform::Sine, mode_frequency, self.sample_rate);
            let gain = (-MODE_DAMPING * mode as f32 * progress).exp() / (mode + 2) as f32;
            for sample in &mut samples {
                *sample += oscillator.next_sample() * gain;
            }
        }
        samples
    }

    fn creak(&mut self, frequency: f32, resonance: f32) -> MonoBlock {
        self.wander +=
            self.rng.random_range(-1.0..1.0) * CREAK_WANDER * block_time(self.sample_rate).sqrt();
        self.oscillators[0].tune(
            Waveform::Saw,
            frequency * self.wander.exp2(),
            self.sample_rate,
        );
        for (filter, mode) in self.filters.iter_mut().zip(PLATE_MODES) {
            filter.tune(Response::Band, resonance * mode, CREAK_Q, self.sample_rate);
        }
        std::array::from_fn(|_| {
            let slip = self.oscillators[0].next_sample() * CREAK_MAKEUP;
            self.filters
                .iter_mut()
                .map(|filter| filter.process(slip))
                .sum()
        })
    }

    fn crackle(&mut self, rate: f32) -> MonoBlock {
        if self.rng.random::<f32>() < rate * block_time(self.sample_rate) {
            self.burst = self.rng.random_range(0.5..2.0);
        }
        let decay = (-1.0 / (CRACKLE_TIME * self.sample_rate)).exp();
        let samples = self.noise(Response::Band, CRACKLE_CUTOFF, BUTTERWORTH_Q);
        samples.map(|sample| {
            self.burst *= decay;
            sample * self.burst
        })
    }
}

impl Layer {
    pub(super) fn delay(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    pub(super) fn duration(self, duration: f32) -> Self {
        Self { duration, ..self }
    }

    pub(super) fn attack(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    pub(super) fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Repeats this layer at each of `frequencies` in turn, `interval` seconds apart.
    pub(super) fn arpeggio(self, frequencies: &[f32], interval: f32) -> Vec<Self> {
        let note = |(index, &frequency): (usize, &f32)| Self {
            start_frequency: frequency,
            end_frequency: frequency,
            delay: index as f32 * interval,
            ..self
        };
        frequencies.iter().enumerate().map(note).collect()
    }

    /// Adds this layer to `samples`, which grows to hold it.
    fn mix_into(&self, samples: &mut Vec<f32>, sample_rate: f32, rng: &mut Pcg32) {
        let first = (self.delay * sample_rate) as usize;
        let count = (self.duration * sample_rate) as usize;
        let attack = self.attack.max(MIN_ATTACK_TIME / self.duration);
        let sweep_ratio = self.end_frequency / self.start_frequency;
        samples.resize(samples.len().max(first + count), 0.0);
        let mut generator = Generator {
            oscillators: [Oscillator::at_phase(0.0); MODE_COUNT],
            filters: [Filter::default(); MODE_COUNT],
            noise: Noise::new(rng.random(), sample_rate),
            wander: 0.0,
            burst: 0.0,
            rng,
            sample_rate,
        };
        let mut index = 0;
        for chunk in samples[first..first + count].chunks_mut(BLOCK_FRAMES) {
            let progress = index as f32 / count as f32;
            let frequency = self.start_frequency * sweep_ratio.powf(progress);
            for (sample, raw) in
                chunk
                    .iter_mut()
                    .zip(generator.block(self.timbre, frequency, progress))
            {
                let progress = index as f32 / count as f32;
                let decay = (1.0 - progress) / (1.0 - attack);
                *sample += raw * self.gain * (progress / attack).min(decay * decay);
                index += 1;
            }
        }
    }
}

/// Returns the mono samples of the sum of `layers`.
pub(super) fn render(layers: &[Layer], sample_rate: f32, rng: &mut Pcg32) -> Vec<f32> {
    let mut samples = Vec::new();
    for layer in layers {
        layer.mix_into(&mut samples, sample_rate, rng);
    }
    let mut offset = OnePole::new(LOW_CUT, sample_rate);
    let last = samples.len() - 1;
    for (index, sample) in samples.iter_mut().enumerate() {
        let fade = ((last - index) as f32 / (END_FADE_TIME * sample_rate)).min(1.0);
        *sample = (*sample - offset.process(*sample)) * fade;
    }
    samples
}
