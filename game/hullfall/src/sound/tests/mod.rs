//! Tests that play the engine and measure what comes out, and the instruments that they measure with.

mod dsp;
mod mix;
mod spaces;

use std::f64::consts::TAU;

use ebur128::{EbuR128, Mode};

use super::dsp::Frame;
use super::engine::{Command, Conditions, Cue, Engine, Remote};

pub(super) const RATE: u32 = 48_000;

/// An engine, and the game's end of it.
struct Rig {
    engine: Engine,
    remote: Remote,
    conditions: Conditions,
    rate: u32,
}

impl Rig {
    /// Starts an engine with no music, and lets its volume rise to full.
    fn new(rate: u32) -> Self {
        let (engine, remote) = Engine::new(rate, 1);
        let conditions = Conditions {
            volume: 1.0,
            music_volume: 1.0,
            ..Conditions::default()
        };
        let mut rig = Self {
            engine,
            remote,
            conditions,
            rate,
        };
        rig.run(0.5);
        rig
    }

    fn play(&mut self, cue: Cue) {
        self.remote.send(Command::Update(self.conditions));
        self.remote.send(Command::Play(cue));
    }

    fn run(&mut self, seconds: f32) -> Vec<Frame> {
        self.remote.send(Command::Update(self.conditions));
        let frames = (seconds * self.rate as f32) as usize;
        (0..frames).map(|_| self.engine.next_frame()).collect()
    }
}

pub(super) fn left(frames: &[Frame]) -> Vec<f32> {
    frames.iter().map(|frame| frame[0]).collect()
}

fn right(frames: &[Frame]) -> Vec<f32> {
    frames.iter().map(|frame| frame[1]).collect()
}

pub(super) fn peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples
        .iter()
        .fold(0.0, |peak, sample| peak.max(sample.abs()))
}

fn energy(samples: &[f32]) -> f64 {
    samples
        .iter()
        .map(|&sample| f64::from(sample).powi(2))
        .sum()
}

/// Converts a ratio of powers to decibels.
fn decibels(ratio: f64) -> f64 {
    10.0 * ratio.log10()
}

/// Returns the mean power, in decibels from that of a constant at full scale.
pub(super) fn level(samples: &[f32]) -> f64 {
    decibels(energy(samples) / samples.len() as f64)
}

fn meter(frames: &[Frame], rate: u32) -> EbuR128 {
    let mut meter = EbuR128::new(2, rate, Mode::I | Mode::TRUE_PEAK).unwrap();
    meter.add_frames_f32(frames.as_flattened()).unwrap();
    meter
}

/// Returns the integrated loudness of ITU-R BS.1770, in LUFS.
fn loudness(frames: &[Frame], rate: u32) -> f64 {
    meter(frames, rate).loudness_global().unwrap()
}

/// Returns the mean power of the sinusoid at `frequency`, by the Goertzel algorithm.
pub(super) fn power_at(samples: &[f32], frequency: f64, rate: u32) -> f64 {
    let coefficient = 2.0 * (TAU * frequency / f64::from(rate)).cos();
    let (last, before) = samples.iter().fold((0.0, 0.0), |(last, before), &sample| {
        (f64::from(sample) + coefficient * last - before, last)
    });
    2.0 * (last * last + before * before - coefficient * last * before)
        / (samples.len() as f64).powi(2)
}

/// Returns the level between two frequencies, in decibels, by Welch's method with bins of 50 Hz.
fn band_level(samples: &[f32], low: u32, high: u32) -> f64 {
    const BIN: u32 = 50;
    /// The mean square of the Hann window.
    const WINDOW_POWER: f64 = 0.375;
    let length = (RATE / BIN) as usize;
    let hann = |index: usize| 0.5 - 0.5 * (TAU * index as f64 / length as f64).cos() as f32;
    // Long signals are sampled, which keeps the tests quick.
    let segments = samples.chunks_exact(length);
    let segments = segments.clone().step_by((segments.len() / 100) | 1);
    let count = segments.len();
    let mut power = 0.0;
    for segment in segments {
        let windowed = Vec::from_iter(
            segment
                .iter()
                .enumerate()
                .map(|(index, sample)| sample * hann(index)),
        );
        for bin in low / BIN..high / BIN {
            power += power_at(&windowed, (bin * BIN).into(), RATE);
        }
    }
    decibels(power / count as f64 / WINDOW_POWER)
}

/// Returns the height of the sharpest edge. A jump of 0.1 gives 0.1, and a full-scale tone of 1 kHz gives 0.0001.
pub(super) fn sharpest_edge(samples: &[f32]) -> f32 {
    let fourth_difference =
        |&[a, b, c, d, e]: &[f32; 5]| (a - 4.0 * b + 6.0 * c - 4.0 * d + e) / 3.0;
    peak(&Vec::from_iter(
        samples.array_windows().map(fourth_difference),
    ))
}

/// Returns the reverberation time of an impulse response in seconds, from the fall of its Schroeder
/// integral between −5 and −25 dB, as in ISO 3382.
fn reverberation_time(response: &[f32], rate: u32) -> f32 {
    let total = energy(response);
    let time_to_fall = |fall: f64| {
        let mut remaining = total;
        let index = response.iter().position(|&sample| {
            remaining -= f64::from(sample).powi(2);
            decibels(remaining / total) < -fall
        });
        index.unwrap() as f32 / rate as f32
    };
    3.0 * (time_to_fall(25.0) - time_to_fall(5.0))
}

#[test]
fn the_instruments_read_a_known_tone_and_a_known_click() {
    let tone = |index| (TAU * 1000.0 * f64::from(index) / f64::from(RATE)).sin() as f32 * 0.1;
    let mut samples = Vec::from_iter((0..RATE).map(tone));
    assert!((level(&samples) + 23.01).abs() < 0.01);
    assert!((band_level(&samples, 800, 1200) + 23.01).abs() < 0.01);
    assert!(band_level(&samples, 2000, 4000) < -100.0);
    assert!(sharpest_edge(&samples) < 2e-5);
    // The tone is cut off at a crest.
    samples[13..].fill(0.0);
    assert!((sharpest_edge(&samples) - 0.1).abs() < 0.01);
}
