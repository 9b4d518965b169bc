//! The band. Each instrument is a [`Patch`] for the synthesizer.

mod drums;
mod pitched;

use crate::sound::dsp::{BUTTERWORTH_Q, Response, Waveform};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Instrument {
    Pad,
    Glass,
    Sub,
    MutedBass,
    Bass,
    Pluck,
    Keys,
    Bell,
    Lead,
    Brass,
    Klaxon,
    Kick,
    Snare,
    Rim,
    Hat,
    Tom,
    Anvil,
    Crash,
    Riser,
    Boom,
}

impl Instrument {
    pub(super) fn patch(self) -> &'static Patch {
        match self {
            Self::Pad => &pitched::PAD,
            Self::Glass => &pitched::GLASS,
            Self::Sub => &pitched::SUB,
            Self::MutedBass => &pitched::MUTED_BASS,
            Self::Bass => &pitched::BASS,
            Self::Pluck => &pitched::PLUCK,
            Self::Keys => &pitched::KEYS,
            Self::Bell => &pitched::BELL,
            Self::Lead => &pitched::LEAD,
            Self::Brass => &pitched::BRASS,
            Self::Klaxon => &pitched::KLAXON,
            Self::Kick => &drums::KICK,
            Self::Snare => &drums::SNARE,
            Self::Rim => &drums::RIM,
            Self::Hat => &drums::HAT,
            Self::Tom => &drums::TOM,
            Self::Anvil => &drums::ANVIL,
            Self::Crash => &drums::CRASH,
            Self::Riser => &drums::RISER,
            Self::Boom => &drums::BOOM,
        }
    }
}

/// A value that starts at `amount`, and decays exponentially to zero.
#[derive(Clone, Copy)]
pub(super) struct Transient {
    amount: f32,
    /// The time constant, in seconds.
    time: f32,
}

impl Transient {
    const NONE: Self = Self::new(0.0, 1.0);

    const fn new(amount: f32, time: f32) -> Self {
        Self { amount, time }
    }

    pub(super) fn at(self, age: f32) -> f32 {
        if self.amount == 0.0 {
            return 0.0;
        }
        self.amount * (-age / self.time).exp()
    }
}

/// An ADSR envelope. The decay and the release are time constants, and all the times are in seconds.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    pub(super) attack: f32,
    decay: f32,
    /// The level that the decay approaches, from 0 to 1.
    sustain: f32,
    release: f32,
}

impl Envelope {
    /// Returns the envelope of something that is struck, and rings for as long whenever it is released.
    const fn struck(attack: f32, decay: f32) -> Self {
        Self {
            attack,
            decay,
            sustain: 0.0,
            release: f32::INFINITY,
        }
    }

    /// Returns the envelope of something that is held at full level.
    const fn held(attack: f32, release: f32) -> Self {
        Self {
            attack,
            decay: 1.0,
            sustain: 1.0,
            release,
        }
    }

    pub(super) fn level(&self, age: f32, release_age: f32) -> f32 {
        let rise = (age / self.attack).min(1.0);
        let decayed = (-(age - self.attack).max(0.0) / self.decay).exp();
        let released = (-(age - release_age).max(0.0) / self.release).exp();
        rise * rise
            * (3.0 - 2.0 * rise)
            * (self.sustain + (1.0 - self.sustain) * decayed)
            * released
    }
}

/// What makes an instrument's pitch.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Silent,
    Plain(Waveform),
    /// Three oscillators, which are up to `spread` semitones out of tune.
    Unison {
        waveform: Waveform,
        spread: f32,
    },
    /// A sine whose phase is modulated by another at `ratio` times its frequency, by `index` radians.
    Fm {
        ratio: f32,
        index: Transient,
    },
}

pub(super) struct Patch {
    pub(super) source: Source,
    /// The amplitude of the white noise that is added to the source.
    pub(super) noise: f32,
    /// The pitch envelope, in semitones.
    pub(super) bend: Transient,
    /// The depth of vibrato, in semitones.
    pub(super) vibrato: f32,
    pub(super) response: Response,
    /// The filter's cutoff, in hertz.
    pub(super) cutoff: f32,
    pub(super) q: f32,
    /// The cutoff's envelope, in octaves.
    pub(super) sweep: Transient,
    /// How far the cutoff follows a note's brightness, from 0 to 1.
    pub(super) expression: f32,
    pub(super) envelope: Envelope,
    /// The level of an accented note, in decibels from full scale.
    pub(super) level: f32,
    /// The gain of the send to the echo.
    pub(super) echo: f32,
    /// The gain of the send to the reverb.
    pub(super) reverb: f32,
    /// Whether the instrument makes way for each kick.
    pub(super) is_ducked: bool,
}

/// The patch that the others start from.
const PLAIN: Patch = Patch {
    source: Source::Silent,
    noise: 0.0,
    bend: Transient::NONE,
    vibrato: 0.0,
    response: Response::Low,
    cutoff: 8000.0,
    q: BUTTERWORTH_Q,
    sweep: Transient::NONE,
    expression: 1.0,
    envelope: Envelope::held(0.005, 0.03),
    level: 0.0,
    echo: 0.0,
    reverb: 0.0,
    is_ducked: false,
};
