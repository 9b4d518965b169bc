//! A one-pole low-pass filter, and a two-pole state-variable filter with trapezoidal integrators,
//! which stays stable while its cutoff moves.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use super::{Block, flush};

/// The quality factor that gives the flattest pass band.
pub(crate) const BUTTERWORTH_Q: f32 = FRAC_1_SQRT_2;
/// The highest cutoff, as a fraction of the sample rate.
const MAX_CUTOFF: f32 = 0.45;

#[derive(Clone, Copy)]
pub(crate) struct OnePole {
    coefficient: f32,
    output: f32,
}

impl OnePole {
    pub(crate) fn new(cutoff: f32, sample_rate: f32) -> Self {
        Self {
            coefficient: 1.0 - (-TAU * cutoff / sample_rate).exp(),
            output: 0.0,
        }
    }

    #[inline]
    pub(crate) fn process(&mut self, input: f32) -> f32 {
        self.output = flush(self.output + (input - self.output) * self.coefficient);
        self.output
    }
}

/// The band that a [`Filter`] passes, at unit gain.
#[derive(Clone, Copy)]
pub(crate) enum Response {
    Low,
    Band,
    High,
}

/// A state-variable filter. It is silent until it is tuned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filter {
    /// The gain of each integrator.
    integrator_gain: f32,
    /// The factor that solves the filter's feedback loop, which has no delay.
    loop_gain: f32,
    input_mix: f32,
    band_mix: f32,
    low_mix: f32,
    band_state: f32,
    low_state: f32,
}

impl Filter {
    /// Sets the cutoff in hertz, and the quality factor. Call it in every block in which the input
    /// may be silent, because it also flushes the state.
    pub(crate) fn tune(&mut self, response: Response, cutoff: f32, q: f32, sample_rate: f32) {
        let damping = 1.0 / q;
        let gain = (PI * (cutoff / sample_rate).min(MAX_CUTOFF)).tan();
        self.integrator_gain = gain;
        self.loop_gain = 1.0 / (1.0 + gain * (gain + damping));
        [self.input_mix, self.band_mix, self.low_mix] = match response {
            Response::Low => [0.0, 0.0, 1.0],
            Response::Band => [0.0, damping, 0.0],
            Response::High => [1.0, -damping, -1.0],
        };
        self.band_state = flush(self.band_state);
        self.low_state = flush(self.low_state);
    }

    #[inline]
    pub(crate) fn process(&mut self, input: f32) -> f32 {
        let gain = self.integrator_gain;
        let band = self.loop_gain * (self.band_state + gain * (input - self.low_state));
        let low = self.low_state + gain * band;
        self.band_state = 2.0 * band - self.band_state;
        self.low_state = 2.0 * low - self.low_state;
        input * self.input_mix + band * self.band_mix + low * self.low_mix
    }
}

/// A Butterworth filter for each channel.
#[derive(Default)]
pub(crate) struct StereoFilter([Filter; 2]);

impl StereoFilter {
    pub(crate) fn process(
        &mut self,
        block: &mut Block,
        response: Response,
        cutoff: f32,
        sample_rate: f32,
    ) {
        let [left, right] = &mut self.0;
        left.tune(response, cutoff, BUTTERWORTH_Q, sample_rate);
        right.tune(response, cutoff, BUTTERWORTH_Q, sample_rate);
        for frame in block {
            *frame = [left.process(frame[0]), right.process(frame[1])];
        }
    }
}
