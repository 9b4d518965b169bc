//! Reverberation by a feedback delay network. For each sample:
//!
//! 1. The input passes through all-pass filters, which thicken its first echoes.
//! 2. Eight delay lines are read. Each is attenuated, at low and at high frequencies, by what the
//!    decay times call for over its length.
//! 3. A Hadamard matrix, which loses no energy, mixes them, and they are written back with the input.
//! 4. Two rows of the mix are the left and right outputs, which are therefore uncorrelated.

use super::{BLOCK_FRAMES, Block, DelayLine, MonoBlock, OnePole, Ramp, gain_of};

const LINE_COUNT: usize = 8;
/// The lengths of the lines, as multiples of their mean. They have no simple ratios, so echoes do not coincide.
const LINE_LENGTHS: [f32; LINE_COUNT] = [0.557, 0.661, 0.787, 0.907, 1.049, 1.187, 1.343, 1.509];
/// The polarity with which the input enters each line.
const INPUT_SIGNS: [f32; LINE_COUNT] = [1.0, 1.0, 1.0, -1.0, 1.0, -1.0, 1.0, 1.0];
/// The lengths of the all-pass filters, as fractions of the lines' mean.
const DIFFUSER_LENGTHS: [f32; 4] = [0.043, 0.071, 0.131, 0.223];
/// The feedback of each all-pass filter.
const DIFFUSION: f32 = 0.62;
/// The frequency that divides the low band from the high one, in hertz.
const CROSSOVER: f32 = 3000.0;
/// The fall in level that defines a decay time, in decibels.
const DECAY_DECIBELS: f32 = -60.0;

/// The times in which reverberation falls by 60 dB, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decay {
    pub(crate) low: f32,
    pub(crate) high: f32,
}

struct Tap {
    line: DelayLine,
    /// The delay, in samples.
    delay: usize,
}

impl Tap {
    fn new(seconds: f32, sample_rate: f32) -> Self {
        let delay = (seconds * sample_rate) as usize | 1;
        let line = DelayLine::new(delay);
        Self { line, delay }
    }
}

struct Line {
    tap: Tap,
    crossover: OnePole,
    low_gain: f32,
    high_gain: f32,
}

pub(crate) struct Reverb {
    diffusers: [Tap; DIFFUSER_LENGTHS.len()],
    lines: [Line; LINE_COUNT],
    /// The mean length of the lines, in seconds.
    mean_delay: f32,
    decay: Option<Decay>,
    /// The gain that gives the response to an impulse the impulse's own energy, whatever the decay.
    input_gain: f32,
    sample_rate: f32,
}

/// Multiplies by the Hadamard matrix, without normalizing.
#[inline]
fn hadamard([a, b, c, d, e, f, g, h]: [f32; LINE_COUNT]) -> [f32; LINE_COUNT] {
    let [a, b, c, d, e, f, g, h] = [a + b, a - b, c + d, c - d, e + f, e - f, g + h, g - h];
    let [a, b, c, d, e, f, g, h] = [a + c, b + d, a - c, b - d, e + g, f + h, e - g, f - h];
    [a + e, b + f, c + g, d + h, a - e, b - f, c - g, d - h]
}

impl Reverb {
    /// Creates a reverb in which sound travels for `mean_delay` seconds between reflections.
    pub(crate) fn new(mean_delay: f32, sample_rate: f32) -> Self {
        Self {
            diffusers: DIFFUSER_LENGTHS.map(|length| Tap::new(length * mean_delay, sample_rate)),
            lines: LINE_LENGTHS.map(|length| Line {
                tap: Tap::new(length * mean_delay, sample_rate),
                crossover: OnePole::new(CROSSOVER, sample_rate),
                low_gain: 0.0,
                high_gain: 0.0,
            }),
            mean_delay,
            decay: None,
            input_gain: 0.0,
            sample_rate,
        }
    }

    fn set_decay(&mut self, decay: Decay) {
        self.decay = Some(decay);
        let normalization = (LINE_COUNT as f32).sqrt().recip();
        for line in &mut self.lines {
            let seconds = line.tap.delay as f32 / self.sample_rate;
            line.low_gain = gain_of(DECAY_DECIBELS * seconds / decay.low) * normalization;
            line.high_gain = gain_of(DECAY_DECIBELS * seconds / decay.high) * normalization;
        }
        // Each pass keeps g² of the energy, so all the passes together have g² / (1 − g²) of it.
        let pass_gain = gain_of(DECAY_DECIBELS * self.mean_delay / decay.low);
        self.input_gain = (0.5 * (1.0 - pass_gain * pass_gain)).sqrt() / pass_gain;
    }

    /// Adds the reverberation of `input` to `output`.
    pub(crate) fn process(
        &mut self,
        input: &MonoBlock,
        gain: Ramp,
        decay: Decay,
        output: &mut Block,
    ) {
        if self.decay != Some(decay) {
            self.set_decay(decay);
        }
        let gain = gain.scaled(self.input_gain);
        for index in 0..BLOCK_FRAMES {
            let mut diffused = input[index] * gain.at(index);
            for Tap { line, delay } in &mut self.diffusers {
                let delayed = line.read(*delay);
                let fed = diffused + delayed * DIFFUSION;
                line.write(fed);
                diffused = delayed - fed * DIFFUSION;
            }
            let mut attenuated = [0.0; LINE_COUNT];
            for (line, attenuated) in self.lines.iter_mut().zip(&mut attenuated) {
                let delayed = line.tap.line.read(line.tap.delay);
                let low = line.crossover.process(delayed);
                *attenuated = low * line.low_gain + (delayed - low) * line.high_gain;
            }
            let mixed = hadamard(attenuated);
            for (row, line) in self.lines.iter_mut().enumerate() {
                line.tap
                    .line
                    .write(mixed[row] + diffused * INPUT_SIGNS[row]);
            }
            output[index][0] += mixed[1];
            output[index][1] += mixed[2];
        }
    }
}
