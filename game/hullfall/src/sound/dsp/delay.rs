//! A delay line, and the music's echo.

use super::{BLOCK_FRAMES, Block, MonoBlock, OnePole, Smoother, flush};

/// The fraction of its amplitude that an echo keeps as it crosses to the other side.
const ECHO_FEEDBACK: f32 = 0.55;
/// The cutoff of the filter that darkens each echo, in hertz.
const ECHO_CUTOFF: f32 = 3200.0;
/// The time constant with which the echo fades out and in round a change of its delay, in seconds.
const ECHO_FADE_TIME: f32 = 0.02;

pub(crate) struct DelayLine {
    /// A ring whose length is a power of two.
    samples: Box<[f32]>,
    /// The index that is written next.
    cursor: usize,
}

impl DelayLine {
    /// Creates a line that can delay by up to this many samples.
    pub(crate) fn new(max_delay: usize) -> Self {
        Self {
            samples: vec![0.0; max_delay.next_power_of_two()].into(),
            cursor: 0,
        }
    }

    /// Returns the sample that was written `delay` writes ago.
    #[inline]
    pub(crate) fn read(&self, delay: usize) -> f32 {
        self.samples[self.cursor.wrapping_sub(delay) & self.samples.len().wrapping_sub(1)]
    }

    #[inline]
    pub(crate) fn write(&mut self, sample: f32) {
        self.samples[self.cursor] = flush(sample);
        self.cursor = self.cursor.wrapping_add(1) & self.samples.len().wrapping_sub(1);
    }
}

/// An echo that alternates between the left and the right.
pub(crate) struct PingPong {
    left: DelayLine,
    right: DelayLine,
    tone: OnePole,
    /// The time between echoes, in samples.
    delay: usize,
    level: Smoother,
}

impl PingPong {
    /// Creates an echo whose delay can be up to `max_time` seconds.
    pub(crate) fn new(max_time: f32, sample_rate: f32) -> Self {
        let max_delay = (max_time * sample_rate) as usize;
        Self {
            left: DelayLine::new(max_delay),
            right: DelayLine::new(max_delay),
            tone: OnePole::new(ECHO_CUTOFF, sample_rate),
            delay: max_delay,
            level: Smoother::new(ECHO_FADE_TIME, sample_rate),
        }
    }

    /// Adds the echoes of `input` to `output`. A new `delay`, in samples, is taken up once the echo has faded out.
    pub(crate) fn process(&mut self, input: &MonoBlock, delay: usize, output: &mut Block) {
        if self.level.value() == 0.0 {
            self.delay = delay;
        }
        let level = self.level.follow(f32::from(self.delay == delay));
        for index in 0..BLOCK_FRAMES {
            let left = self.left.read(self.delay) * level.at(index);
            let right = self.right.read(self.delay) * level.at(index);
            self.left
                .write(self.tone.process(input[index] + right * ECHO_FEEDBACK));
            self.right.write(left * ECHO_FEEDBACK);
            output[index][0] += left;
            output[index][1] += right;
        }
    }
}
