//! The effects that are playing. In each block, every voice:
//!
//! 1. finds its gains and its cutoff from where its source now is, so it moves as the listener turns and falls;
//! 2. resamples its sound by cubic Hermite interpolation, and low-pass filters it;
//! 3. is added to the mix with constant-power panning, and to the reverb's input.

use anydown::Pose;
use anydown::glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Cue;
use crate::sound::dsp::{
    BUTTERWORTH_Q, Block, Filter, MONO_SILENCE, MonoBlock, Response, SILENCE, Smoother, mix_mono,
    mix_panned, pan_gains, ratio_of,
};
use crate::sound::effects::Bank;

/// The most sounds that play at once. Beyond that, the quietest fades out.
const MAX_VOICES: usize = 32;
/// The most that may be fading out besides.
const MAX_FADING_VOICES: usize = 16;
/// The time constant with which a voice's placement changes, in seconds.
const PLACEMENT_TIME: f32 = 0.008;
/// The time within which a sound from the same source is not played again, in seconds. Nine pellets are one hit.
const MIN_REPEAT_TIME: f32 = 0.02;
/// The loudness below which a sound is not worth a voice, from 0 to 1.
const MIN_LOUDNESS: f32 = 0.002;

/// The power of a sound's loudness that reaches the reverb. It is below 1, so a far sound is more reverb than source.
const REVERB_EXPONENT: f32 = 0.6;

/// One block of all the effects.
pub(super) struct Buses {
    pub(super) world: Block,
    pub(super) interface: Block,
    pub(super) reverb: MonoBlock,
    /// The loudness of the loudest warning, from 0 to 1.
    pub(super) warning: f32,
}

struct Voice {
    cue: Cue,
    take: usize,
    /// The playback position, in samples.
    cursor: f64,
    /// The playback speed, where 1 is the sound's own pitch.
    speed: f32,
    /// How much the voice would be missed: its loudness, times the fraction of it that is left.
    priority: f32,
    is_fading: bool,
    gains: [Smoother; 2],
    reverb_gain: Smoother,
    cutoff: Smoother,
    filter: Filter,
}

/// Returns the value of the Catmull-Rom spline that is `t` of the way from the second point to the third.
#[inline]
fn interpolate([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

impl Voice {
    /// Adds one block to the buses, and returns whether the sound goes on.
    fn render(
        &mut self,
        samples: &[f32],
        listener: Pose,
        sample_rate: f32,
        buses: &mut Buses,
    ) -> bool {
        let placement = self.cue.placement(listener);
        let loudness = if self.is_fading {
            0.0
        } else {
            placement.loudness
        };
        self.cutoff.follow(placement.cutoff);
        self.filter.tune(
            Response::Low,
            self.cutoff.value(),
            BUTTERWORTH_Q,
            sample_rate,
        );

        let rest = samples.get(self.cursor as usize..).unwrap_or_default();
        let mut offset = self.cursor.fract() as f32;
        let mut block = MONO_SILENCE;
        for sample in &mut block {
            let index = offset as u16;
            let points = rest
                .get(usize::from(index)..)
                .and_then(<[f32]>::first_chunk);
            let value = points.map_or(0.0, |&points| {
                interpolate(points, offset - f32::from(index))
            });
            *sample = self.filter.process(value);
            offset += self.speed;
        }
        self.cursor = self.cursor.trunc() + f64::from(offset);

        let sound = self.cue.sound;
        let targets = pan_gains(placement.pan);
        let gains = [0, 1].map(|channel| self.gains[channel].follow(targets[channel] * loudness));
        if sound.is_interface() && self.cue.emitter.is_none() {
            mix_panned(&mut buses.interface, &block, gains);
        } else {
            mix_panned(&mut buses.world, &block, gains);
            mix_mono(
                &mut buses.reverb,
                &block,
                self.reverb_gain.follow(loudness.powf(REVERB_EXPONENT)),
            );
        }
        if sound.is_warning() {
            buses.warning = buses.warning.max(loudness);
        }
        let remaining = 1.0 - self.cursor as f32 / samples.len() as f32;
        self.priority = priority(self.cue, loudness) * remaining;
        let has_faded = self.is_fading && self.gains.iter().all(|gain| gain.value() == 0.0);
        remaining > 0.0 && !has_faded
    }
}

/// Returns how much a new sound would be missed. A warning counts double.
fn priority(cue: Cue, loudness: f32) -> f32 {
    if cue.sound.is_warning() {
        loudness * 2.0
    } else {
        loudness
    }
}

pub(super) struct Voices {
    bank: Bank,
    /// The sounds that are playing. It never outgrows its first capacity.
    voices: Vec<Voice>,
    rng: Pcg32,
    sample_rate: f32,
}

impl Voices {
    pub(super) fn new(seed: u64, sample_rate: f32) -> Self {
        Self {
            bank: Bank::new(sample_rate),
            voices: Vec::with_capacity(MAX_VOICES + MAX_FADING_VOICES),
            rng: Pcg32::seed_from_u64(seed),
            sample_rate,
        }
    }

    /// Starts a sound. The music's key is `transposition` semitones from A.
    pub(super) fn play(&mut self, cue: Cue, listener: Pose, transposition: i32) {
        let placement = cue.placement(listener);
        let is_audible = placement.loudness > MIN_LOUDNESS;
        let min_cursor = f64::from(MIN_REPEAT_TIME * self.sample_rate);
        let is_repeat = self
            .voices
            .iter()
            .any(|voice| voice.cue == cue && voice.cursor < min_cursor);
        let priority = priority(cue, placement.loudness);
        if !is_audible || is_repeat || !self.make_room(priority) {
            return;
        }
        let mut semitones = cue.sound.pitch_variation() * self.rng.random_range(-1.0..1.0);
        if cue.sound.is_in_key() {
            semitones += transposition as f32;
        }
        let smoother = |value| Smoother::new(PLACEMENT_TIME, self.sample_rate).starting_at(value);
        self.voices.push(Voice {
            cue,
            take: self.rng.random_range(0..cue.sound.take_count()),
            cursor: 0.0,
            speed: ratio_of(semitones),
            priority,
            is_fading: false,
            gains: pan_gains(placement.pan).map(|gain| smoother(gain * placement.loudness)),
            reverb_gain: smoother(placement.loudness.powf(REVERB_EXPONENT)),
            cutoff: smoother(placement.cutoff),
            filter: Filter::default(),
        });
    }

    /// Returns whether a voice is free for a sound of this `priority`, after giving up a lesser one if need be.
    fn make_room(&mut self, priority: f32) -> bool {
        let is_full = self.voices.len() == MAX_VOICES + MAX_FADING_VOICES;
        if self.voices.iter().filter(|voice| !voice.is_fading).count() < MAX_VOICES {
            return !is_full;
        }
        let playing = self
            .voices
            .iter()
            .enumerate()
            .filter(|(_, voice)| !voice.is_fading);
        let least = playing.min_by(|(_, a), (_, b)| a.priority.total_cmp(&b.priority));
        let Some((index, _)) = least.filter(|(_, voice)| voice.priority < priority) else {
            return false;
        };
        if self.voices[index].cursor == 0.0 {
            self.voices.swap_remove(index);
            return true;
        }
        self.voices[index].is_fading = !is_full;
        !is_full
    }

    pub(super) fn shift_origin(&mut self, offset: Vec3) {
        for emitter in self
            .voices
            .iter_mut()
            .filter_map(|voice| voice.cue.emitter.as_mut())
        {
            emitter.position += offset;
        }
    }

    pub(super) fn render(&mut self, listener: Pose) -> Buses {
        let mut buses = Buses {
            world: SILENCE,
            interface: SILENCE,
            reverb: MONO_SILENCE,
            warning: 0.0,
        };
        self.voices.retain_mut(|voice| {
            let samples = self.bank.samples(voice.cue.sound, voice.take);
            voice.render(samples, listener, self.sample_rate, &mut buses)
        });
        buses
    }
}
