//! The score: what each mood is made of. `pattern.rs` explains how the rhythms are written.

mod calm;
mod driving;

use super::harmony::Scale;
use super::sequencer::STEPS_PER_BEAT;
use super::{Instrument, Mood};

const SECONDS_PER_MINUTE: f32 = 60.0;

// The registers, as MIDI note numbers. A part's notes start in the octave above its register.
const BASS_REGISTER: i32 = 31;
const LOW_REGISTER: i32 = 45;
const MIDDLE_REGISTER: i32 = 55;
const TUNE_REGISTER: i32 = 62;
const HIGH_REGISTER: i32 = 72;

// The pitches of the drums.
const KICK_PITCH: i32 = 31;
const TOM_PITCH: i32 = 41;
const SNARE_PITCH: i32 = 54;
const ANVIL_PITCH: i32 = 71;
const RIM_PITCH: i32 = 81;

/// One note that lasts for a whole chord.
const WHOLE_CHORD: &[&str] = &["X-------------------------------"];

pub(super) fn of(mood: Mood) -> &'static Style {
    match mood {
        Mood::Menu => &calm::MENU,
        Mood::Tally => &calm::TALLY,
        Mood::Casing => &calm::CASING,
        Mood::Threat => &calm::THREAT,
        Mood::Defeat => &calm::DEFEAT,
        Mood::Combat => &driving::COMBAT,
        Mood::Alarm => &driving::ALARM,
        Mood::Boss => &driving::BOSS,
        Mood::Escape => &driving::ESCAPE,
    }
}

pub(super) struct Style {
    /// The tempo, in beats a minute.
    pub(super) tempo: f32,
    pub(super) steps_per_bar: usize,
    /// The fraction of a step by which every second step is late.
    pub(super) swing: f32,
    pub(super) scale: Scale,
    /// The semitones from the sphere's home key to this style's.
    pub(super) transposition: i32,
    /// The degrees of the roots of each sequence of chords. There are at least two sequences.
    pub(super) progressions: &'static [[i32; 4]],
    /// Whether the style has a full kit, with a fill and a crash between phrases.
    pub(super) is_driving: bool,
    pub(super) opens_with_theme: bool,
    /// The level of the whole band, in decibels.
    pub(super) level: f32,
    pub(super) parts: &'static [Part],
}

impl Style {
    /// Returns the length of a step without swing, in seconds.
    pub(super) fn step_time(&self) -> f32 {
        SECONDS_PER_MINUTE / self.tempo / STEPS_PER_BEAT as f32
    }
}

/// Which pitches a part gives to its rhythm.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Always the same pitch.
    Drum,
    /// The chord's root, or the interval above it that the pattern names.
    Bass,
    /// The key's tonic whatever the chord, or the interval above it that the pattern names.
    Pedal,
    Chord,
    Arpeggio,
    /// The phrase's tune. Only one part has it at a time, and its first pattern is the theme's rhythm.
    Tune,
}

/// One layer of a style.
pub(super) struct Part {
    pub(super) role: Role,
    pub(super) instrument: Instrument,
    /// The lowest pitch of the octave that the part starts from, or a drum's pitch.
    pub(super) register: i32,
    /// The rhythms that a phrase chooses among. Each starts again with each chord.
    pub(super) patterns: &'static [&'static str],
    /// The intensity at which the part comes in.
    pub(super) min_intensity: f32,
    /// The chance that the part plays in a phrase.
    pub(super) presence: f64,
    /// The level, in decibels from the instrument's own.
    pub(super) level: f32,
    /// The position of a part with one voice, from −1 at the left to 1.
    pub(super) pan: f32,
}

impl Role {
    const fn on(
        self,
        instrument: Instrument,
        register: i32,
        patterns: &'static [&'static str],
    ) -> Part {
        Part {
            role: self,
            instrument,
            register,
            patterns,
            min_intensity: 0.0,
            presence: 1.0,
            level: 0.0,
            pan: 0.0,
        }
    }
}

impl Part {
    const fn min_intensity(self, min_intensity: f32) -> Self {
        Self {
            min_intensity,
            ..self
        }
    }

    const fn presence(self, presence: f64) -> Self {
        Self { presence, ..self }
    }

    const fn level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    const fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }
}
