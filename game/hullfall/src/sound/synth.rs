//! A small subtractive synthesizer, and the recipe for every sound.
//!
//! A sound is the sum of a few layers. Each layer is rendered in three steps:
//!
//! 1. An oscillator sweeps exponentially from one frequency to another.
//! 2. A one-pole low-pass filter follows that frequency.
//! 3. An envelope rises linearly during the attack, and then decays quadratically.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The rate at which sounds are rendered, in hertz.
pub(super) const SAMPLE_RATE: f32 = 32_000.0;
/// The shortest attack, in seconds. A shorter one would click.
const MIN_ATTACK_TIME: f32 = 0.002;
/// The attack of each note of an arpeggio, as a fraction of the note's duration.
const NOTE_ATTACK: f32 = 0.02;

/// A sound effect. A sound's position in this list seeds its noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sound {
    Carbine,
    Lobber,
    Scattergun,
    Lance,
    Swing,
    Reload,
    Hit,
    Kill,
    Shielded,
    Hurt,
    Step,
    Land,
    Shift,
    Refused,
    Spotted,
    Charge,
    Screech,
    Roar,
    Bolt,
    Blast,
    Coin,
    Good,
    Fanfare,
    Bad,
    Siren,
    Gate,
    Tick,
    Pulse,
    Splash,
    Stroke,
    Grind,
    Bounce,
}

#[derive(Clone, Copy)]
enum Waveform {
    Sine,
    Saw,
    Square,
    /// White noise, with everything above the layer's frequency filtered out.
    Noise,
}

#[derive(Clone, Copy)]
struct Layer {
    waveform: Waveform,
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

impl Waveform {
    fn sweep(self, start_frequency: f32, end_frequency: f32) -> Layer {
        Layer {
            waveform: self,
            start_frequency,
            end_frequency,
            delay: 0.0,
            duration: 1.0,
            attack: 0.0,
            gain: 1.0,
        }
    }

    fn steady(self, frequency: f32) -> Layer {
        self.sweep(frequency, frequency)
    }

    /// Returns a layer that gets its frequency from [`Layer::arpeggio`].
    fn note(self) -> Layer {
        self.steady(0.0).attack(NOTE_ATTACK)
    }

    /// Returns the oscillator's output at `phase`, from 0 to 1. The phase advances by `phase_step` a sample.
    fn sample(self, phase: f32, phase_step: f32, rng: &mut Pcg32) -> f32 {
        match self {
            Self::Sine => (phase * TAU).sin(),
            Self::Saw => phase * 2.0 - 1.0,
            Self::Square => (0.5 - phase).signum(),
            Self::Noise => {
                // Low noise loses most of its power in the filter, so it starts louder.
                let makeup_gain = (0.12 / phase_step).sqrt().clamp(1.0, 6.0);
                rng.random_range(-1.0..1.0) * makeup_gain
            }
        }
    }

    /// Returns the coefficient of the filter, which softens a saw or a square and gives noise its pitch.
    fn low_pass(self, phase_step: f32) -> f32 {
        match self {
            Self::Sine => 1.0,
            Self::Saw => (phase_step * 40.0).min(0.6),
            Self::Square => (phase_step * 30.0).min(0.5),
            Self::Noise => 1.0 - (-TAU * phase_step).exp(),
        }
    }
}

impl Layer {
    fn delay(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    fn duration(self, duration: f32) -> Self {
        Self { duration, ..self }
    }

    fn attack(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Repeats this layer at each of `frequencies` in turn, `interval` seconds apart.
    fn arpeggio(self, frequencies: &[f32], interval: f32) -> Vec<Self> {
        let note = |(index, &frequency): (usize, &f32)| Self {
            start_frequency: frequency,
            end_frequency: frequency,
            delay: index as f32 * interval,
            ..self
        };
        frequencies.iter().enumerate().map(note).collect()
    }

    /// Adds this layer to `samples`, which grows to hold it.
    fn mix_into(&self, samples: &mut Vec<f32>, rng: &mut Pcg32) {
        let first = (self.delay * SAMPLE_RATE) as usize;
        let count = (self.duration * SAMPLE_RATE) as usize;
        let attack = self.attack.max(MIN_ATTACK_TIME / self.duration);
        let sweep_ratio = self.end_frequency / self.start_frequency;
        samples.resize(samples.len().max(first + count), 0.0);
        let mut phase = 0.0_f32;
        let mut filtered = 0.0;
        for (index, sample) in samples[first..first + count].iter_mut().enumerate() {
            let progress = index as f32 / count as f32;
            let phase_step = self.start_frequency * sweep_ratio.powf(progress) / SAMPLE_RATE;
            phase = (phase + phase_step).fract();
            let raw = self.waveform.sample(phase, phase_step, rng);
            filtered += (raw - filtered) * self.waveform.low_pass(phase_step);
            let envelope = if progress < attack {
                progress / attack
            } else {
                ((1.0 - progress) / (1.0 - attack)).powi(2)
            };
            *sample += filtered * self.gain * envelope;
        }
    }
}

fn layers(sound: Sound) -> Vec<Layer> {
    use Waveform::{Noise, Saw, Sine, Square};
    match sound {
        Sound::Carbine => vec![
            Noise.sweep(7000.0, 900.0).duration(0.11).gain(0.35),
            Saw.sweep(620.0, 110.0).duration(0.09).gain(0.2),
        ],
        Sound::Lobber => vec![
            Sine.sweep(260.0, 70.0).duration(0.2).gain(0.7).attack(0.03),
            Noise.sweep(1500.0, 300.0).duration(0.15).gain(0.4),
        ],
        Sound::Scattergun => vec![
            Noise.sweep(6000.0, 300.0).duration(0.4).gain(0.6),
            Sine.sweep(140.0, 45.0).duration(0.25).gain(0.5),
            Noise.steady(3000.0).duration(0.05).gain(0.15).delay(0.42),
        ],
        Sound::Lance => vec![
            Saw.sweep(2400.0, 90.0).duration(0.6).gain(0.3),
            Sine.sweep(90.0, 40.0).duration(0.5).gain(0.5),
            Noise.sweep(9000.0, 1500.0).duration(0.3).gain(0.25),
        ],
        Sound::Swing => vec![
            Noise
                .sweep(500.0, 2600.0)
                .duration(0.2)
                .gain(0.5)
                .attack(0.5),
        ],
        Sound::Reload => vec![
            Noise.steady(3500.0).duration(0.04).gain(0.3),
            Square
                .sweep(330.0, 220.0)
                .duration(0.05)
                .gain(0.1)
                .delay(0.14),
        ],
        Sound::Hit => vec![Sine.sweep(1900.0, 1500.0).duration(0.05).gain(0.25)],
        Sound::Kill => vec![
            Sine.steady(1320.0).duration(0.1).gain(0.25),
            Sine.steady(1980.0).duration(0.2).gain(0.25).delay(0.05),
        ],
        Sound::Shielded => vec![Square.sweep(300.0, 280.0).duration(0.07).gain(0.1)],
        Sound::Hurt => vec![
            Sine.sweep(170.0, 55.0).duration(0.22).gain(0.7),
            Noise.sweep(2200.0, 400.0).duration(0.12).gain(0.35),
        ],
        Sound::Step => vec![
            Noise
                .sweep(900.0, 300.0)
                .duration(0.06)
                .gain(0.2)
                .attack(0.1),
        ],
        Sound::Land => vec![
            Noise.sweep(1100.0, 150.0).duration(0.2).gain(0.5),
            Sine.sweep(110.0, 50.0).duration(0.15).gain(0.4),
        ],
        Sound::Shift => vec![
            Sine.sweep(110.0, 440.0)
                .duration(0.3)
                .gain(0.35)
                .attack(0.25),
            Sine.sweep(166.0, 663.0)
                .duration(0.3)
                .gain(0.15)
                .attack(0.25),
            Noise
                .sweep(400.0, 3000.0)
                .duration(0.25)
                .gain(0.15)
                .attack(0.4),
        ],
        Sound::Refused => Square
            .note()
            .duration(0.1)
            .gain(0.1)
            .arpeggio(&[196.0, 147.0], 0.08),
        Sound::Spotted => Square
            .note()
            .duration(0.1)
            .gain(0.14)
            .arpeggio(&[740.0, 1047.0], 0.07),
        Sound::Charge => vec![
            Saw.sweep(300.0, 1500.0)
                .duration(0.75)
                .gain(0.22)
                .attack(0.85),
        ],
        Sound::Screech => vec![
            Saw.sweep(1500.0, 2500.0)
                .duration(0.5)
                .gain(0.18)
                .attack(0.5),
            Saw.sweep(1590.0, 2380.0)
                .duration(0.5)
                .gain(0.18)
                .attack(0.5),
            Noise.steady(6000.0).duration(0.5).gain(0.1).attack(0.5),
        ],
        Sound::Roar => vec![
            Saw.sweep(48.0, 130.0).duration(1.4).gain(0.4).attack(0.8),
            Saw.sweep(73.0, 192.0).duration(1.4).gain(0.3).attack(0.8),
        ],
        Sound::Bolt => vec![Square.sweep(1300.0, 240.0).duration(0.16).gain(0.2)],
        Sound::Blast => vec![
            Noise.sweep(3500.0, 70.0).duration(1.0).gain(0.7),
            Sine.sweep(95.0, 30.0).duration(0.6).gain(0.5),
        ],
        Sound::Coin => Sine
            .note()
            .duration(0.22)
            .gain(0.2)
            .arpeggio(&[988.0, 1319.0, 1976.0], 0.05),
        Sound::Good => Sine
            .note()
            .duration(0.45)
            .gain(0.25)
            .arpeggio(&[523.0, 659.0, 784.0], 0.09),
        Sound::Fanfare => Saw
            .note()
            .duration(1.1)
            .gain(0.12)
            .arpeggio(&[262.0, 330.0, 392.0, 523.0, 659.0], 0.12),
        Sound::Bad => Saw
            .note()
            .duration(0.7)
            .gain(0.18)
            .arpeggio(&[220.0, 208.0, 147.0], 0.2),
        Sound::Siren => vec![
            Saw.sweep(480.0, 860.0)
                .duration(0.95)
                .gain(0.25)
                .attack(0.7),
            Sine.sweep(960.0, 1720.0)
                .duration(0.95)
                .gain(0.1)
                .attack(0.7),
        ],
        Sound::Gate => vec![
            Noise.steady(160.0).duration(1.4).gain(0.6).attack(0.4),
            Saw.sweep(41.0, 39.0).duration(1.4).gain(0.3).attack(0.4),
        ],
        Sound::Tick => vec![Sine.sweep(1100.0, 900.0).duration(0.04).gain(0.2)],
        Sound::Splash => vec![
            Noise
                .sweep(5200.0, 500.0)
                .duration(0.55)
                .gain(0.4)
                .attack(0.06),
            Sine.sweep(190.0, 520.0)
                .duration(0.12)
                .gain(0.2)
                .delay(0.05),
        ],
        Sound::Stroke => vec![
            Noise
                .sweep(700.0, 2200.0)
                .duration(0.35)
                .gain(0.14)
                .attack(0.45),
        ],
        Sound::Grind => vec![
            Noise.steady(6500.0).duration(0.28).gain(0.12).attack(0.3),
            Saw.sweep(930.0, 880.0)
                .duration(0.28)
                .gain(0.04)
                .attack(0.3),
        ],
        Sound::Bounce => vec![
            Sine.sweep(120.0, 420.0)
                .duration(0.28)
                .gain(0.5)
                .attack(0.08),
        ],
        Sound::Pulse => vec![
            Sine.sweep(62.0, 48.0).duration(0.5).gain(0.3).attack(0.05),
            Sine.sweep(93.0, 82.0)
                .duration(0.7)
                .gain(0.12)
                .delay(0.22)
                .attack(0.1),
        ],
    }
}

/// Returns a sound's mono samples, at [`SAMPLE_RATE`].
pub(super) fn render(sound: Sound) -> Vec<f32> {
    let mut samples = Vec::new();
    let mut rng = Pcg32::seed_from_u64(sound as u64);
    for layer in layers(sound) {
        layer.mix_into(&mut samples, &mut rng);
    }
    samples
}
