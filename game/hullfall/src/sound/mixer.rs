//! Mixes what is sounding into two ears.

use std::sync::Arc;

use bevy::math::Vec3;

use super::synth::RATE;

/// Sounds at once. The quietest gives way.
const MAX_VOICES: usize = 32;

/// How a sound reaches the ears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Heard {
    /// Left, and right.
    gains: [f32; 2],
    /// From 1, for all of it, down toward 0, for only its lowest notes.
    clarity: f32,
}

impl Heard {
    /// From inside the helmet.
    pub(super) const OWN: Self = Self {
        gains: [0.7; 2],
        clarity: 1.0,
    };

    /// From `local`, in the camera's frame. It is half as loud at `reach` metres, and dull from behind.
    pub(super) fn from(local: Vec3, reach: f32) -> Self {
        let (way, distance) = local.normalize_and_length();
        let (side, loudness) = (
            if distance > 0.0 { way.x * 0.9 } else { 0.0 },
            1.0 / (1.0 + (distance / reach).powf(1.5)),
        );
        let behind = if distance > 0.0 { way.z.max(0.0) } else { 0.0 };
        Self {
            gains: [0.5 - side * 0.5, 0.5 + side * 0.5].map(|share| share.sqrt() * loudness),
            clarity: (1.0 - 0.8 * behind) * loudness.sqrt().max(0.2),
        }
    }

    fn loudness(&self) -> f32 {
        self.gains[0] + self.gains[1]
    }
}

struct Voice {
    samples: Arc<[f32]>,
    heard: Heard,
    /// In samples, and how many go by for each one at the usual pitch.
    at: f32,
    pitch: f32,
    smoothed: f32,
}

#[derive(Default)]
pub(super) struct Mixer {
    pub(super) volume: f32,
    /// Of the air going by, from 0 to 1.
    pub(super) wind: f32,
    voices: Vec<Voice>,
    /// The wind as it is heard, its dice, and each ear's filter.
    gust: (f32, u32, [f32; 2]),
}

impl Mixer {
    pub(super) fn play(&mut self, samples: Arc<[f32]>, heard: Heard, pitch: f32) {
        self.voices.push(Voice {
            samples,
            heard,
            at: 0.0,
            pitch,
            smoothed: 0.0,
        });
        self.voices
            .sort_by(|a, b| b.heard.loudness().total_cmp(&a.heard.loudness()));
        self.voices.truncate(MAX_VOICES);
    }

    /// The next sample for each ear, at this many a second.
    pub(super) fn next(&mut self, rate: f32) -> [f32; 2] {
        let (wind, dice, filters) = &mut self.gust;
        *wind += (self.wind - *wind) * 6.0 / rate;
        let mut ears = filters.each_mut().map(|filter| {
            *dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *filter +=
                (*dice as i32 as f32 / i32::MAX as f32 - *filter) * (600.0 + 4000.0 * *wind) / rate;
            *filter * *wind * 0.9
        });
        self.voices.retain_mut(|voice| {
            let Some(&[a, b]) = voice
                .samples
                .get(voice.at as usize..)
                .and_then(<[f32]>::first_chunk)
            else {
                return false;
            };
            voice.smoothed +=
                (a + (b - a) * voice.at.fract() - voice.smoothed) * voice.heard.clarity;
            voice.at += voice.pitch * RATE / rate;
            ears = [0, 1].map(|ear| ears[ear] + voice.smoothed * voice.heard.gains[ear]);
            true
        });
        ears.map(|ear| ear.tanh() * self.volume * self.volume)
    }
}

#[cfg(test)]
mod tests {
    use super::super::synth::{Sound, render};
    use super::*;

    /// The power in each ear.
    fn listen(local: Vec3, volume: f32) -> [f32; 2] {
        let mut mixer = Mixer {
            volume,
            ..Mixer::default()
        };
        mixer.play(render(Sound::Bolt).into(), Heard::from(local, 20.0), 1.0);
        let power = (0..48_000)
            .map(|_| mixer.next(48_000.0))
            .fold([0.0; 2], |sum, ears| {
                [0, 1].map(|ear| sum[ear] + ears[ear].powi(2))
            });
        assert!(mixer.voices.is_empty(), "it has ended");
        power
    }

    #[test]
    fn a_sound_is_louder_on_its_own_side_when_nearer_and_when_in_front() {
        let [left, right] = listen(Vec3::X * 5.0, 1.0);
        assert!(right > left * 10.0 && left > 0.0);
        let (near, far, behind) = (
            listen(Vec3::NEG_Z * 5.0, 1.0),
            listen(Vec3::NEG_Z * 80.0, 1.0),
            listen(Vec3::Z * 5.0, 1.0),
        );
        assert_eq!(near[0], near[1]);
        assert!(far[0] < near[0] * 0.05 && behind[0] < near[0]);
        assert_eq!(listen(Vec3::X, 0.0), [0.0; 2]);
    }
}
