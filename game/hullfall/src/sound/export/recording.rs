//! Runs the engine as a device would, encodes its output, and measures it.

use std::io::Cursor;
use std::time::Instant;

use ebur128::{EbuR128, Mode};
use hound::{SampleFormat, WavSpec, WavWriter};
use serde_json::{Value, json};

use super::Performer;
use crate::base::AnyError;
use crate::sound::dsp::Frame;
use crate::sound::engine::Engine;
use crate::sound::music::Mood;

/// The number of the game's frames in a second.
pub(super) const FRAME_RATE: u32 = 50;
const SAMPLE_RATE: u32 = 48_000;
/// The number of frames of sound for each of the game's.
const BUFFER_FRAMES: usize = (SAMPLE_RATE / FRAME_RATE) as usize;
const CHANNELS: u16 = 2;

pub(super) struct Recording {
    /// The bytes of a 16-bit stereo WAV file.
    pub(super) wav: Vec<u8>,
    pub(super) report: Value,
}

/// The measurements of a recording so far.
struct Meter {
    loudness: EbuR128,
    /// The sum of each channel's samples.
    sums: [f64; 2],
    clipped_samples: usize,
    /// The time that each buffer took to render, as a fraction of the time that it plays for.
    loads: Vec<f64>,
    /// Each mood that was asked for, after the index of the buffer in which it first was.
    moods: Vec<(usize, Mood)>,
}

/// Rounds to this many decimal places. What is not finite, such as the loudness of silence, becomes `null` in JSON.
fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10.0_f64.powi(places);
    (value * scale).round() / scale
}

fn decibels(amplitude: f64) -> f64 {
    rounded(20.0 * amplitude.log10(), 1)
}

impl Meter {
    fn new() -> Result<Self, ebur128::Error> {
        Ok(Self {
            loudness: EbuR128::new(
                CHANNELS.into(),
                SAMPLE_RATE,
                Mode::I | Mode::LRA | Mode::TRUE_PEAK,
            )?,
            sums: [0.0; 2],
            clipped_samples: 0,
            loads: Vec::new(),
            moods: Vec::new(),
        })
    }

    fn add(
        &mut self,
        buffer: &[Frame],
        load: f64,
        mood: Option<Mood>,
    ) -> Result<(), ebur128::Error> {
        for frame in buffer {
            for (sum, &sample) in self.sums.iter_mut().zip(frame) {
                *sum += f64::from(sample);
                self.clipped_samples += usize::from(sample.abs() >= 1.0);
            }
        }
        if let Some(mood) = mood
            && self.moods.last().is_none_or(|&(_, last)| last != mood)
        {
            self.moods.push((self.loads.len(), mood));
        }
        self.loads.push(load);
        self.loudness.add_frames_f32(buffer.as_flattened())
    }

    fn report(mut self) -> Result<Value, ebur128::Error> {
        let seconds = |buffers: usize| buffers as f64 / f64::from(FRAME_RATE);
        let true_peak = self.loudness.true_peak(0)?.max(self.loudness.true_peak(1)?);
        let offset =
            self.sums[0].abs().max(self.sums[1].abs()) / (self.loads.len() * BUFFER_FRAMES) as f64;
        self.loads.sort_by(f64::total_cmp);
        let load = |percentile: usize| {
            self.loads
                .get(self.loads.len() * percentile / 100)
                .map(|&load| rounded(load, 4))
        };
        let mood_entry = |&(buffer, mood): &(usize, Mood)| json!({ "at": seconds(buffer), "mood": format!("{mood:?}").to_lowercase() });
        Ok(json!({
            "seconds": seconds(self.loads.len()),
            "loudness": rounded(self.loudness.loudness_global()?, 1),
            "loudness_range": rounded(self.loudness.loudness_range()?, 1),
            "true_peak": decibels(true_peak),
            "dc": decibels(offset),
            "clipped": self.clipped_samples,
            "load": { "median": load(50), "p99": load(99) },
            "moods": Vec::from_iter(self.moods.iter().map(mood_entry)),
        }))
    }
}

impl Recording {
    /// Records up to `max_frames` of the game's frames.
    pub(super) fn make(
        performer: &mut dyn Performer,
        seed: u64,
        max_frames: u32,
    ) -> Result<Self, AnyError> {
        let (mut engine, mut remote) = Engine::new(SAMPLE_RATE, seed);
        let mut meter = Meter::new()?;
        let mut wav = Vec::new();
        let format = WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: i16::BITS as u16,
            sample_format: SampleFormat::Int,
        };
        let mut writer = WavWriter::new(Cursor::new(&mut wav), format)?;
        let mut buffer = [Frame::default(); BUFFER_FRAMES];
        for _ in 0..max_frames {
            let Some(conditions) = performer.perform_frame(&mut remote) else {
                break;
            };
            let start = Instant::now();
            buffer.fill_with(|| engine.next_frame());
            let load = start.elapsed().as_secs_f64() * f64::from(FRAME_RATE);
            meter.add(
                &buffer,
                load,
                conditions.music.map(|direction| direction.mood),
            )?;

            let samples = buffer.as_flattened();
            let mut chunk = writer.get_i16_writer(samples.len() as u32);
            for sample in samples {
                chunk.write_sample((sample * f32::from(i16::MAX)).round() as i16);
            }
            chunk.flush()?;
        }
        writer.finalize()?;
        Ok(Self {
            wav,
            report: meter.report()?,
        })
    }
}
