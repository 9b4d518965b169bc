//! Mipmapped wavetable oscillators, and white noise.
//!
//! Each waveform has a table for each octave, which is summed from only those harmonics that stay
//! below the Nyquist frequency in that octave. So no note aliases.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const TABLE_BITS: u32 = 12;
const TABLE_LENGTH: usize = 1 << TABLE_BITS;
/// The bits of a phase that lie between two entries of a table.
const FRACTION_BITS: u32 = u32::BITS - TABLE_BITS;
/// The number of tables for each waveform. Table `n` has 2ⁿ harmonics.
const OCTAVE_COUNT: usize = 10;
/// The number of steps of phase in a cycle.
const CYCLE: f32 = (1_u64 << u32::BITS) as f32;
/// The highest frequency, as a fraction of the sample rate.
const MAX_FREQUENCY: f32 = 0.49;
/// The sample rate at which noise spans full scale, in hertz.
const NOISE_REFERENCE_RATE: f32 = 48_000.0;

/// One cycle, and then its first entry again.
type Table = [f32; TABLE_LENGTH + 1];

struct Wavetables {
    saw: Vec<Table>,
    square: Vec<Table>,
    sine: Table,
}

static WAVETABLES: LazyLock<Wavetables> = LazyLock::new(|| {
    let sine = std::array::from_fn(|index| (TAU * index as f32 / TABLE_LENGTH as f32).sin());
    Wavetables {
        saw: sum_harmonics(&sine, |harmonic| 2.0 / (PI * harmonic as f32)),
        square: sum_harmonics(&sine, |harmonic| {
            (harmonic % 2) as f32 * 4.0 / (PI * harmonic as f32)
        }),
        sine,
    }
});

/// Returns the tables of the Fourier series whose harmonics have this `amplitude`.
fn sum_harmonics(sine: &Table, amplitude: impl Fn(usize) -> f32) -> Vec<Table> {
    let mut tables = Vec::new();
    let mut sum = [0.0; TABLE_LENGTH + 1];
    for harmonic in 1..=1_usize << (OCTAVE_COUNT - 1) {
        let amplitude = amplitude(harmonic);
        for (index, entry) in sum.iter_mut().enumerate() {
            *entry += amplitude * sine[index * harmonic % TABLE_LENGTH];
        }
        if harmonic.is_power_of_two() {
            tables.push(sum);
        }
    }
    tables
}

#[derive(Clone, Copy)]
pub(crate) enum Waveform {
    Sine,
    Saw,
    Square,
}

#[derive(Clone, Copy)]
pub(crate) struct Oscillator {
    table: &'static Table,
    phase: u32,
    phase_step: u32,
}

impl Oscillator {
    /// Builds the wavetables, so that the audio thread will not have to.
    pub(crate) fn prepare() {
        LazyLock::force(&WAVETABLES);
    }

    /// Creates an oscillator that is this fraction of the way through its cycle. It stands still until it is tuned.
    pub(crate) fn at_phase(phase: f32) -> Self {
        Self {
            table: &WAVETABLES.sine,
            phase: (phase * CYCLE) as u32,
            phase_step: 0,
        }
    }

    pub(crate) fn tune(&mut self, waveform: Waveform, frequency: f32, sample_rate: f32) {
        let cycles_per_sample = (frequency / sample_rate).min(MAX_FREQUENCY);
        let max_harmonics = (0.5 / cycles_per_sample) as u32;
        let octave = (max_harmonics.max(1).ilog2() as usize).min(OCTAVE_COUNT - 1);
        self.phase_step = (cycles_per_sample * CYCLE) as u32;
        self.table = match waveform {
            Waveform::Sine => &WAVETABLES.sine,
            Waveform::Saw => &WAVETABLES.saw[octave],
            Waveform::Square => &WAVETABLES.square[octave],
        };
    }

    #[inline]
    pub(crate) fn next_sample(&mut self) -> f32 {
        self.advance_and_read(0)
    }

    /// Returns the next sample, with the phase offset by this many radians.
    #[inline]
    pub(crate) fn next_modulated(&mut self, radians: f32) -> f32 {
        self.advance_and_read((radians * (CYCLE / TAU)) as i64 as u32)
    }

    #[inline]
    fn advance_and_read(&mut self, offset: u32) -> f32 {
        let phase = self.phase.wrapping_add(offset);
        self.phase = self.phase.wrapping_add(self.phase_step);
        let index = (phase >> FRACTION_BITS) as usize;
        let fraction = (phase % (1 << FRACTION_BITS)) as f32 / (1 << FRACTION_BITS) as f32;
        self.table[index] + (self.table[index + 1] - self.table[index]) * fraction
    }
}

/// White noise, which has the same power in each hertz at any sample rate.
pub(crate) struct Noise {
    rng: Pcg32,
    scale: f32,
}

impl Noise {
    pub(crate) fn new(seed: u64, sample_rate: f32) -> Self {
        Self {
            rng: Pcg32::seed_from_u64(seed),
            scale: (sample_rate / NOISE_REFERENCE_RATE).sqrt() / i32::MAX as f32,
        }
    }

    #[inline]
    pub(crate) fn next_sample(&mut self) -> f32 {
        self.rng.next_u32().cast_signed() as f32 * self.scale
    }
}
