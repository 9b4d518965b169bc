//! A look-ahead peak limiter.
//!
//! It delays the signal by one block. The gain ramps linearly across each block, and at each end is
//! low enough for the blocks on both sides. So no sample passes the ceiling, and none is clipped.

use super::{Block, Ramp, SILENCE, block_time};

/// The time for which the gain stays down after a peak, in seconds. It outlasts half a cycle of the lowest note.
const HOLD_TIME: f32 = 0.03;
/// The factor by which a peak may fall short of the ceiling, and still keep the gain down.
const HOLD_MARGIN: f32 = 1.06;
/// The time constant with which the gain then recovers, in seconds.
const RELEASE_TIME: f32 = 0.15;

pub(crate) struct Limiter {
    /// The greatest amplitude of the output.
    ceiling: f32,
    delayed: Block,
    /// The highest gain that keeps the delayed block under the ceiling.
    delayed_max_gain: f32,
    /// The gain at the start of the delayed block.
    gain: f32,
    /// The time until the gain may recover, in seconds.
    hold: f32,
    block_time: f32,
}

impl Limiter {
    pub(crate) fn new(ceiling: f32, sample_rate: f32) -> Self {
        Self {
            ceiling,
            delayed: SILENCE,
            delayed_max_gain: 1.0,
            gain: 1.0,
            hold: 0.0,
            block_time: block_time(sample_rate),
        }
    }

    pub(crate) fn process(&mut self, block: &mut Block) {
        let samples = block.as_flattened().iter();
        let peak = samples.fold(self.ceiling, |peak, sample| peak.max(sample.abs()));
        let max_gain = self.delayed_max_gain.min(self.ceiling / peak);
        self.delayed_max_gain = self.ceiling / peak;
        let start = self.gain;
        if self.hold > 0.0 {
            self.hold -= self.block_time;
        } else {
            self.gain += (1.0 - self.gain) * self.block_time / RELEASE_TIME;
        }
        if max_gain < 1.0 && max_gain < self.gain * HOLD_MARGIN {
            self.hold = HOLD_TIME;
        }
        self.gain = self.gain.min(max_gain);
        std::mem::swap(block, &mut self.delayed);
        let gain = Ramp::new(start, self.gain);
        for (index, frame) in block.iter_mut().enumerate() {
            *frame = [frame[0] * gain.at(index), frame[1] * gain.at(index)];
        }
    }
}
