//! Every sound, as a few layers of tone and noise.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Samples a second.
pub(super) const RATE: f32 = 32_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sound {
    Carbine,
    Lobber,
    Scattergun,
    Lance,
    Swing,
    Reload,
    Hit,
    Kill,
    Shielded,
    Hurt,
    Step,
    Land,
    Shift,
    Refused,
    Spotted,
    Charge,
    Screech,
    Roar,
    Bolt,
    Blast,
    Coin,
    Good,
    Fanfare,
    Bad,
    Siren,
    Gate,
    Tick,
    Pulse,
}

#[derive(Clone, Copy)]
enum Voice {
    Sine,
    Saw,
    Square,
    /// With all above its pitch filtered out.
    Noise,
}

/// Its voice, its pitch in hertz at its start and its end, the seconds at which it starts and
/// that it lasts, the part of that over which it swells, and its loudness.
type Layer = (Voice, [f32; 2], [f32; 2], f32, f32);

#[rustfmt::skip]
fn layers(sound: Sound) -> Vec<Layer> {
    use Voice::{Noise, Saw, Sine, Square};
    let notes = |voice: Voice, pitches: &[f32], gap: f32, length: f32, loudness: f32| {
        (0u8..).zip(pitches).map(|(index, &pitch)| (voice, [pitch; 2], [f32::from(index) * gap, length], 0.02, loudness)).collect()
    };
    match sound {
        Sound::Carbine => vec![(Noise, [7000.0, 900.0], [0.0, 0.11], 0.0, 0.35), (Saw, [620.0, 110.0], [0.0, 0.09], 0.0, 0.2)],
        Sound::Lobber => vec![(Sine, [260.0, 70.0], [0.0, 0.2], 0.03, 0.7), (Noise, [1500.0, 300.0], [0.0, 0.15], 0.0, 0.4)],
        Sound::Scattergun => vec![(Noise, [6000.0, 300.0], [0.0, 0.4], 0.0, 0.6), (Sine, [140.0, 45.0], [0.0, 0.25], 0.0, 0.5), (Noise, [3000.0; 2], [0.42, 0.05], 0.0, 0.15)],
        Sound::Lance => vec![(Saw, [2400.0, 90.0], [0.0, 0.6], 0.0, 0.3), (Sine, [90.0, 40.0], [0.0, 0.5], 0.0, 0.5), (Noise, [9000.0, 1500.0], [0.0, 0.3], 0.0, 0.25)],
        Sound::Swing => vec![(Noise, [500.0, 2600.0], [0.0, 0.2], 0.5, 0.5)],
        Sound::Reload => vec![(Noise, [3500.0; 2], [0.0, 0.04], 0.0, 0.3), (Square, [330.0, 220.0], [0.14, 0.05], 0.0, 0.1)],
        Sound::Hit => vec![(Sine, [1900.0, 1500.0], [0.0, 0.05], 0.0, 0.25)],
        Sound::Kill => vec![(Sine, [1320.0; 2], [0.0, 0.1], 0.0, 0.25), (Sine, [1980.0; 2], [0.05, 0.2], 0.0, 0.25)],
        Sound::Shielded => vec![(Square, [300.0, 280.0], [0.0, 0.07], 0.0, 0.1)],
        Sound::Hurt => vec![(Sine, [170.0, 55.0], [0.0, 0.22], 0.0, 0.7), (Noise, [2200.0, 400.0], [0.0, 0.12], 0.0, 0.35)],
        Sound::Step => vec![(Noise, [900.0, 300.0], [0.0, 0.06], 0.1, 0.2)],
        Sound::Land => vec![(Noise, [1100.0, 150.0], [0.0, 0.2], 0.0, 0.5), (Sine, [110.0, 50.0], [0.0, 0.15], 0.0, 0.4)],
        Sound::Shift => vec![(Sine, [110.0, 440.0], [0.0, 0.3], 0.25, 0.35), (Sine, [166.0, 663.0], [0.0, 0.3], 0.25, 0.15), (Noise, [400.0, 3000.0], [0.0, 0.25], 0.4, 0.15)],
        Sound::Refused => notes(Square, &[196.0, 147.0], 0.08, 0.1, 0.1),
        Sound::Spotted => notes(Square, &[740.0, 1047.0], 0.07, 0.1, 0.14),
        Sound::Charge => vec![(Saw, [300.0, 1500.0], [0.0, 0.75], 0.85, 0.22)],
        Sound::Screech => vec![(Saw, [1500.0, 2500.0], [0.0, 0.5], 0.5, 0.18), (Saw, [1590.0, 2380.0], [0.0, 0.5], 0.5, 0.18), (Noise, [6000.0; 2], [0.0, 0.5], 0.5, 0.1)],
        Sound::Roar => vec![(Saw, [48.0, 130.0], [0.0, 1.4], 0.8, 0.4), (Saw, [73.0, 192.0], [0.0, 1.4], 0.8, 0.3)],
        Sound::Bolt => vec![(Square, [1300.0, 240.0], [0.0, 0.16], 0.0, 0.2)],
        Sound::Blast => vec![(Noise, [3500.0, 70.0], [0.0, 1.0], 0.0, 0.7), (Sine, [95.0, 30.0], [0.0, 0.6], 0.0, 0.5)],
        Sound::Coin => notes(Sine, &[988.0, 1319.0, 1976.0], 0.05, 0.22, 0.2),
        Sound::Good => notes(Sine, &[523.0, 659.0, 784.0], 0.09, 0.45, 0.25),
        Sound::Fanfare => notes(Saw, &[262.0, 330.0, 392.0, 523.0, 659.0], 0.12, 1.1, 0.12),
        Sound::Bad => notes(Saw, &[220.0, 208.0, 147.0], 0.2, 0.7, 0.18),
        Sound::Siren => vec![(Saw, [480.0, 860.0], [0.0, 0.95], 0.7, 0.25), (Sine, [960.0, 1720.0], [0.0, 0.95], 0.7, 0.1)],
        Sound::Gate => vec![(Noise, [160.0; 2], [0.0, 1.4], 0.4, 0.6), (Saw, [41.0, 39.0], [0.0, 1.4], 0.4, 0.3)],
        Sound::Tick => vec![(Sine, [1100.0, 900.0], [0.0, 0.04], 0.0, 0.2)],
        Sound::Pulse => vec![(Sine, [62.0, 48.0], [0.0, 0.5], 0.05, 0.3), (Sine, [93.0, 82.0], [0.22, 0.7], 0.1, 0.12)],
    }
}

pub(super) fn render(sound: Sound) -> Vec<f32> {
    let (mut samples, mut random) = (Vec::new(), Pcg32::seed_from_u64(sound as u64));
    for (voice, [from, to], [start, length], swell, loudness) in layers(sound) {
        let (first, count, swell) = (
            (start * RATE) as usize,
            (length * RATE) as usize,
            swell.max(0.002 / length),
        );
        samples.resize(samples.len().max(first + count), 0.0);
        let (mut phase, mut smoothed) = (0.0f32, 0.0);
        for (index, sample) in samples[first..first + count].iter_mut().enumerate() {
            let part = index as f32 / count as f32;
            let step = from * (to / from).powf(part) / RATE;
            phase = (phase + step).fract();
            // The filter takes the edge off a saw or a square, and gives noise its pitch.
            let (raw, filter) = match voice {
                Voice::Sine => ((phase * TAU).sin(), 1.0),
                Voice::Saw => (phase * 2.0 - 1.0, (step * 40.0).min(0.6)),
                Voice::Square => ((0.5 - phase).signum(), (step * 30.0).min(0.5)),
                Voice::Noise => (
                    random.random_range(-1.0..1.0) * (0.12 / step).sqrt().clamp(1.0, 6.0),
                    1.0 - (-TAU * step).exp(),
                ),
            };
            smoothed += (raw - smoothed) * filter;
            *sample += smoothed
                * loudness
                * if part < swell {
                    part / swell
                } else {
                    ((1.0 - part) / (1.0 - swell)).powi(2)
                };
        }
    }
    samples
}
