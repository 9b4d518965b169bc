//! The signal processing that the music, the effects and the engine share.
//!
//! Audio is processed in blocks of [`BLOCK_FRAMES`]. Parameters change once a block, and gains ramp
//! across it. Only constructors allocate.

mod delay;
mod filter;
mod limiter;
mod oscillator;
mod reverb;

pub(super) use self::delay::{DelayLine, PingPong};
pub(super) use self::filter::{BUTTERWORTH_Q, Filter, OnePole, Response, StereoFilter};
pub(super) use self::limiter::Limiter;
pub(super) use self::oscillator::{Noise, Oscillator, Waveform};
pub(super) use self::reverb::{Decay, Reverb};

/// The number of frames that are processed at once.
pub(super) const BLOCK_FRAMES: usize = 32;
/// The amplitude below which the state of a feedback loop is set to zero. Subnormal numbers are slow.
const FLUSH_LEVEL: f32 = 1e-15;
/// The distance from its target at which a [`Smoother`] arrives.
const SETTLED_DISTANCE: f32 = 1e-5;

/// The left and right samples of one moment, as fractions of full scale.
pub(super) type Frame = [f32; 2];
pub(super) type Block = [Frame; BLOCK_FRAMES];
pub(super) type MonoBlock = [f32; BLOCK_FRAMES];

pub(super) const SILENCE: Block = [[0.0; 2]; BLOCK_FRAMES];
pub(super) const MONO_SILENCE: MonoBlock = [0.0; BLOCK_FRAMES];

/// Converts decibels to a factor of amplitude.
pub(super) fn gain_of(decibels: f32) -> f32 {
    10.0_f32.powf(decibels / 20.0)
}

/// Converts an interval in semitones to a ratio of frequencies.
pub(super) fn ratio_of(semitones: f32) -> f32 {
    (semitones / 12.0).exp2()
}

/// Returns the constant-power gains of the two channels, for a `pan` from −1 at the left to 1.
pub(super) fn pan_gains(pan: f32) -> Frame {
    [(0.5 - pan * 0.5).sqrt(), (0.5 + pan * 0.5).sqrt()]
}

/// Returns the length of a block, in seconds.
pub(super) fn block_time(sample_rate: f32) -> f32 {
    BLOCK_FRAMES as f32 / sample_rate
}

#[inline]
fn flush(state: f32) -> f32 {
    if state.abs() < FLUSH_LEVEL {
        0.0
    } else {
        state
    }
}

/// Adds a mono block to a stereo one, with a gain for each channel.
pub(super) fn mix_panned(output: &mut Block, input: &MonoBlock, gains: [Ramp; 2]) {
    for index in 0..BLOCK_FRAMES {
        output[index][0] += input[index] * gains[0].at(index);
        output[index][1] += input[index] * gains[1].at(index);
    }
}

pub(super) fn mix_mono(output: &mut MonoBlock, input: &MonoBlock, gain: Ramp) {
    for index in 0..BLOCK_FRAMES {
        output[index] += input[index] * gain.at(index);
    }
}

pub(super) fn mix_stereo(output: &mut Block, input: &Block, gain: Ramp) {
    for index in 0..BLOCK_FRAMES {
        output[index][0] += input[index][0] * gain.at(index);
        output[index][1] += input[index][1] * gain.at(index);
    }
}

/// A value that changes linearly across one block.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    start: f32,
    step: f32,
}

impl Ramp {
    pub(super) fn new(start: f32, end: f32) -> Self {
        let step = (end - start) / BLOCK_FRAMES as f32;
        Self { start, step }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self {
            start: self.start * factor,
            step: self.step * factor,
        }
    }

    #[inline]
    pub(super) fn at(self, frame: usize) -> f32 {
        self.start + self.step * frame as u8 as f32
    }
}

/// A parameter that approaches its target exponentially, so that a change does not click.
#[derive(Clone, Copy)]
pub(super) struct Smoother {
    value: f32,
    /// The fraction of the way to the target that one block covers.
    fraction: f32,
}

impl Smoother {
    /// Creates a smoother at zero, with a time constant in seconds.
    pub(super) fn new(time_constant: f32, sample_rate: f32) -> Self {
        Self {
            value: 0.0,
            fraction: 1.0 - (-block_time(sample_rate) / time_constant).exp(),
        }
    }

    pub(super) fn starting_at(self, value: f32) -> Self {
        Self { value, ..self }
    }

    pub(super) fn value(&self) -> f32 {
        self.value
    }

    /// Advances by one block. A target that is not finite is ignored, since it would stay in every feedback loop.
    pub(super) fn follow(&mut self, target: f32) -> Ramp {
        let start = self.value;
        if (target - start).abs() < SETTLED_DISTANCE {
            self.value = target;
        } else if target.is_finite() {
            self.value += (target - start) * self.fraction;
        }
        Ramp::new(start, self.value)
    }
}
