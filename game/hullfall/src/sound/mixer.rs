//! A stereo software mixer. For each output frame it:
//!
//! 1. generates the wind, as low-pass filtered white noise;
//! 2. resamples each voice by linear interpolation, and passes it through a one-pole low-pass filter;
//! 3. adds each voice to the two channels, with constant-power panning;
//! 4. soft-clips the sum with `tanh`, and applies the volume.

use std::sync::Arc;

use bevy::math::Vec3;

use super::synth::SAMPLE_RATE;

/// The most sounds that play at once. Beyond that, the quietest is dropped.
const MAX_VOICES: usize = 32;
/// How far a sound directly to one side is panned, from 0 to 1. The far ear still hears a little.
const MAX_PAN: f32 = 0.9;
/// The power of the distance by which far sounds fall off.
const ROLLOFF_EXPONENT: f32 = 1.5;
/// The fraction by which the low-pass filter closes for a sound directly behind the listener.
const REAR_MUFFLING: f32 = 0.8;
/// The least low-pass coefficient that distance alone can cause.
const MIN_DISTANCE_LOW_PASS: f32 = 0.2;

/// The rate at which the wind's level approaches its target, per second.
const WIND_RESPONSE: f32 = 6.0;
/// The cutoff of the wind's filter in still air, in radians a second.
const WIND_MIN_CUTOFF: f32 = 600.0;
/// What the strongest wind adds to that cutoff, in radians a second.
const WIND_CUTOFF_RANGE: f32 = 4000.0;
/// The amplitude of the strongest wind, as a fraction of full scale.
const WIND_GAIN: f32 = 0.9;
/// The multiplier of the linear congruential generator that makes the wind's noise.
const LCG_MULTIPLIER: u32 = 1_664_525;
/// The increment of the linear congruential generator that makes the wind's noise.
const LCG_INCREMENT: u32 = 1_013_904_223;

/// The panning, attenuation and muffling that place a sound around the listener.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spatialization {
    /// The gains of the left and right channels.
    gains: [f32; 2],
    /// The coefficient of the low-pass filter: 1 passes everything, and near 0 only the lowest notes pass.
    low_pass: f32,
}

impl Spatialization {
    /// The setting for the player's own sounds, which have no position.
    pub(super) const CENTERED: Self = Self {
        gains: [0.7; 2],
        low_pass: 1.0,
    };

    /// Places a sound at `position`, in the camera's frame.
    ///
    /// The sound is half as loud at `half_distance` metres, and is muffled if it comes from behind.
    pub(super) fn at(position: Vec3, half_distance: f32) -> Self {
        let (direction, distance) = position.normalize_and_length();
        let direction = if distance > 0.0 {
            direction
        } else {
            Vec3::ZERO
        };
        let pan = direction.x * MAX_PAN;
        let behind = direction.z.max(0.0);
        let loudness = 1.0 / (1.0 + (distance / half_distance).powf(ROLLOFF_EXPONENT));
        Self {
            gains: [0.5 - pan * 0.5, 0.5 + pan * 0.5].map(|power| power.sqrt() * loudness),
            low_pass: (1.0 - REAR_MUFFLING * behind) * loudness.sqrt().max(MIN_DISTANCE_LOW_PASS),
        }
    }

    fn loudness(&self) -> f32 {
        self.gains[0] + self.gains[1]
    }
}

/// A sound that is playing.
struct Voice {
    samples: Arc<[f32]>,
    spatialization: Spatialization,
    /// The playback position, in samples.
    cursor: f32,
    /// The playback speed, where 1 is the sound's own pitch.
    pitch: f32,
    /// The last output of the low-pass filter.
    filtered: f32,
}

impl Voice {
    /// Returns the next mono sample at this output rate, or `None` once the sound has ended.
    fn next_sample(&mut self, output_rate: f32) -> Option<f32> {
        let &[before, after] = self.samples.get(self.cursor as usize..)?.first_chunk()?;
        let interpolated = before + (after - before) * self.cursor.fract();
        self.filtered += (interpolated - self.filtered) * self.spatialization.low_pass;
        self.cursor += self.pitch * SAMPLE_RATE / output_rate;
        Some(self.filtered)
    }
}

/// The noise of the air going by.
#[derive(Default)]
struct Wind {
    /// The smoothed strength, from 0 to 1.
    level: f32,
    rng_state: u32,
    /// The last outputs of the left and right low-pass filters.
    filtered: [f32; 2],
}

impl Wind {
    fn next_frame(&mut self, target_level: f32, output_rate: f32) -> [f32; 2] {
        self.level += (target_level - self.level) * WIND_RESPONSE / output_rate;
        let cutoff = WIND_MIN_CUTOFF + WIND_CUTOFF_RANGE * self.level;
        for filtered in &mut self.filtered {
            self.rng_state = self
                .rng_state
                .wrapping_mul(LCG_MULTIPLIER)
                .wrapping_add(LCG_INCREMENT);
            let noise = self.rng_state as i32 as f32 / i32::MAX as f32;
            *filtered += (noise - *filtered) * cutoff / output_rate;
        }
        self.filtered
            .map(|filtered| filtered * self.level * WIND_GAIN)
    }
}

#[derive(Default)]
pub(super) struct Mixer {
    /// The master volume, from 0 to 1.
    pub(super) volume: f32,
    /// The strength that the wind should have, from 0 to 1.
    pub(super) wind_strength: f32,
    wind: Wind,
    voices: Vec<Voice>,
}

impl Mixer {
    pub(super) fn play(&mut self, samples: Arc<[f32]>, spatialization: Spatialization, pitch: f32) {
        self.voices.push(Voice {
            samples,
            spatialization,
            cursor: 0.0,
            pitch,
            filtered: 0.0,
        });
        let loudness = |voice: &Voice| voice.spatialization.loudness();
        self.voices
            .sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
        self.voices.truncate(MAX_VOICES);
    }

    /// Returns the next left and right samples for a device that plays `output_rate` frames a second.
    pub(super) fn next_frame(&mut self, output_rate: f32) -> [f32; 2] {
        let mut channels = self.wind.next_frame(self.wind_strength, output_rate);
        self.voices.retain_mut(|voice| {
            let Some(sample) = voice.next_sample(output_rate) else {
                return false;
            };
            for (channel, gain) in channels.iter_mut().zip(voice.spatialization.gains) {
                *channel += sample * gain;
            }
            true
        });
        channels.map(|channel| channel.tanh() * self.volume * self.volume)
    }
}

#[cfg(test)]
mod tests {
    use super::super::synth::{Sound, render};
    use super::*;

    /// Plays a sound at `position`, and returns the energy in the left and right channels.
    fn energy(position: Vec3, volume: f32) -> [f32; 2] {
        let mut mixer = Mixer {
            volume,
            ..Mixer::default()
        };
        mixer.play(
            render(Sound::Bolt).into(),
            Spatialization::at(position, 20.0),
            1.0,
        );
        let mut energy = [0.0; 2];
        for _ in 0..48_000 {
            let [left, right] = mixer.next_frame(48_000.0);
            energy[0] += left.powi(2);
            energy[1] += right.powi(2);
        }
        assert!(mixer.voices.is_empty(), "the sound should have ended");
        energy
    }

    #[test]
    fn a_sound_is_louder_on_its_own_side_when_nearer_and_when_in_front() {
        let [left, right] = energy(Vec3::X * 5.0, 1.0);
        assert!(right > left * 10.0 && left > 0.0);
        let near = energy(Vec3::NEG_Z * 5.0, 1.0);
        let far = energy(Vec3::NEG_Z * 80.0, 1.0);
        let behind = energy(Vec3::Z * 5.0, 1.0);
        assert_eq!(near[0], near[1]);
        assert!(far[0] < near[0] * 0.05 && behind[0] < near[0]);
        assert_eq!(energy(Vec3::X, 0.0), [0.0; 2]);
    }
}
