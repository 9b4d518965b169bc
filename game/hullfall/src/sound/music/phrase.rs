//! A phrase is eight bars on four chords. Its material is chosen when it begins, from the phrase before:
//!
//! 1. Every second phrase has new chords and a new tune. The one between varies the tune's ending.
//! 2. Every fourth phrase moves to a neighbouring key, or back home.
//! 3. Each part may change its pattern, or sit out. The filters drift to a new brightness.
//! 4. Now and then the bass and the heavy drums drop out for half a phrase.

use rand::RngExt;
use rand_pcg::Pcg32;

use super::harmony::{Chord, Key};
use super::melody::{Tune, pick, random_arpeggio};
use super::pattern::{Onset, onset_at};
use super::styles::{Part, Role, Style};
use super::{Instrument, Note};
use crate::sound::dsp::gain_of;

pub(super) const BARS_PER_CHORD: usize = 2;
pub(super) const BARS_PER_PHRASE: usize = 8;
/// The most parts that a style can have.
pub(super) const MAX_PARTS: usize = 12;
/// The number of phrases that share their chords and their motif.
const PHRASES_PER_SECTION: u32 = 2;
/// The number of phrases from one change of key to the next.
const PHRASES_PER_KEY: u32 = 4;
/// The semitones from home to each key that the music visits. Each shares most of its notes with home.
const NEIGHBOURING_KEYS: [i32; 3] = [5, -5, -2];
/// The semitones from A to the home key of each sphere.
const HOME_KEYS: [i32; 5] = [0, 3, -2, 5, -4];

/// The chance that a new tune is the game's theme.
const THEME_CHANCE: f64 = 0.2;
/// The chance that a part changes its pattern in the middle of a section.
const PATTERN_CHANGE_CHANCE: f64 = 0.35;
/// The chance that a later section starts with a breakdown.
const BREAKDOWN_CHANCE: f64 = 0.35;
/// The chance that an optional note is played.
const OPTIONAL_NOTE_CHANCE: f64 = 0.4;
/// The farthest that the filters drift, in octaves.
const MAX_BRIGHTNESS_DRIFT: f32 = 0.45;
/// The octaves by which the filters open, from no intensity to the most.
const INTENSITY_BRIGHTNESS: f32 = 0.7;
/// The octaves by which the filters open, from a silent note to an accent.
const ACCENT_BRIGHTNESS: f32 = 0.8;
/// The most by which a note is randomly softened, as a fraction of its gain.
const MAX_SOFTENING: f32 = 0.15;
/// The pan of each voice of a chord or an arpeggio.
const VOICE_PANS: [f32; Chord::SIZE] = [-0.55, 0.55, 0.0];

/// What one part does in a phrase.
#[derive(Clone, Copy, Default)]
struct Take {
    /// The index of the part's pattern.
    pattern: usize,
    is_playing: bool,
}

pub(super) struct Phrase {
    pub(super) style: &'static Style,
    pub(super) key: Key,
    /// The number of phrases since the mood began.
    count: u32,
    /// The semitones from the home key to this one.
    modulation: i32,
    /// The index of the style's progression.
    progression: usize,
    tune: Tune,
    arpeggio: &'static [usize],
    takes: [Take; MAX_PARTS],
    is_breakdown: bool,
    /// The drift of the filters at the phrase's start, in octaves.
    start_brightness: f32,
    /// The drift of the filters at its end, in octaves.
    end_brightness: f32,
}

fn key_of(style: &Style, depth: usize, modulation: i32) -> Key {
    Key {
        tonic: HOME_KEYS[depth % HOME_KEYS.len()] + style.transposition + modulation,
        scale: style.scale,
    }
}

impl Phrase {
    /// Returns the first phrase of a mood.
    pub(super) fn opening(style: &'static Style, depth: usize, rng: &mut Pcg32) -> Self {
        let mut phrase = Self {
            style,
            key: key_of(style, depth, 0),
            count: 0,
            modulation: 0,
            progression: rng.random_range(0..style.progressions.len()),
            tune: Tune::random(rng),
            arpeggio: random_arpeggio(rng),
            takes: [Take::default(); MAX_PARTS],
            is_breakdown: false,
            start_brightness: 0.0,
            end_brightness: 0.0,
        };
        phrase.start_section(style.opens_with_theme, rng);
        phrase
    }

    /// Becomes the next phrase.
    pub(super) fn develop(&mut self, depth: usize, rng: &mut Pcg32) {
        self.count += 1;
        if self.count.is_multiple_of(PHRASES_PER_KEY) {
            self.modulation = match self.modulation {
                0 => pick(&NEIGHBOURING_KEYS, rng),
                _ => 0,
            };
        }
        self.key = key_of(self.style, depth, self.modulation);
        self.start_brightness = self.end_brightness;
        self.end_brightness = rng.random_range(-MAX_BRIGHTNESS_DRIFT..MAX_BRIGHTNESS_DRIFT);
        self.arpeggio = random_arpeggio(rng);
        if self.count.is_multiple_of(PHRASES_PER_SECTION) {
            let choices = self.style.progressions.len();
            self.progression = (self.progression + rng.random_range(1..choices)) % choices;
            self.is_breakdown = rng.random_bool(BREAKDOWN_CHANCE);
            self.start_section(rng.random_bool(THEME_CHANCE), rng);
        } else {
            self.continue_section(rng);
        }
    }

    fn start_section(&mut self, has_theme: bool, rng: &mut Pcg32) {
        self.tune = if has_theme {
            Tune::theme(rng)
        } else {
            Tune::random(rng)
        };
        let mut is_tune_taken = false;
        for (part, take) in self.style.parts.iter().zip(&mut self.takes) {
            take.pattern = rng.random_range(0..part.patterns.len());
            take.is_playing = rng.random_bool(part.presence);
            if part.role == Role::Tune {
                if has_theme {
                    *take = Take {
                        pattern: 0,
                        is_playing: true,
                    };
                }
                take.is_playing &= !is_tune_taken;
                is_tune_taken |= take.is_playing;
            }
        }
    }

    fn continue_section(&mut self, rng: &mut Pcg32) {
        self.is_breakdown = false;
        self.tune = self.tune.varied(rng);
        for (part, take) in self.style.parts.iter().zip(&mut self.takes) {
            if part.role != Role::Tune && rng.random_bool(PATTERN_CHANGE_CHANCE) {
                take.pattern = rng.random_range(0..part.patterns.len());
                take.is_playing = rng.random_bool(part.presence);
            }
        }
    }

    pub(super) fn steps_per_chord(&self) -> usize {
        self.style.steps_per_bar * BARS_PER_CHORD
    }

    pub(super) fn step_count(&self) -> usize {
        self.style.steps_per_bar * BARS_PER_PHRASE
    }

    pub(super) fn chord_at(&self, step: usize) -> Chord {
        let roots = self.style.progressions[self.progression];
        Chord {
            key: self.key,
            root: roots[step / self.steps_per_chord() % roots.len()],
        }
    }

    /// Plays the notes that start at `step`, in each part that `intensity` lets in.
    pub(super) fn play(
        &self,
        step: usize,
        intensity: f32,
        rng: &mut Pcg32,
        play: &mut dyn FnMut(Note),
    ) {
        let progress = step as f32 / self.step_count() as f32;
        let drift =
            self.start_brightness + (self.end_brightness - self.start_brightness) * progress;
        let is_broken_down = self.is_breakdown && step < self.step_count() / 2;
        for (part, take) in self.style.parts.iter().zip(self.takes) {
            let is_heavy = part.role == Role::Bass
                || matches!(part.instrument, Instrument::Kick | Instrument::Snare);
            if !take.is_playing || intensity < part.min_intensity || (is_broken_down && is_heavy) {
                continue;
            }
            let Some(onset) = onset_at(part.patterns[take.pattern], step % self.steps_per_chord())
            else {
                continue;
            };
            if onset.is_optional && !rng.random_bool(OPTIONAL_NOTE_CHANCE) {
                continue;
            }
            let softening = rng.random_range(0.0..MAX_SOFTENING);
            let note = Note {
                instrument: part.instrument,
                pitch: part.register,
                steps: onset.steps,
                gain: onset.gain * (1.0 - softening) * gain_of(part.level),
                brightness: drift
                    + (intensity - 1.0) * INTENSITY_BRIGHTNESS
                    + (onset.gain - 1.0) * ACCENT_BRIGHTNESS,
                pan: part.pan,
            };
            self.voice(part, step, onset, note, play);
        }
    }

    /// Gives `note` the pitches that the part's role calls for, and plays each.
    fn voice(
        &self,
        part: &Part,
        step: usize,
        onset: Onset,
        note: Note,
        play: &mut dyn FnMut(Note),
    ) {
        let chord = self.chord_at(step);
        let chord_voice = |index: usize| Note {
            pitch: chord.voice(index, part.register),
            pan: VOICE_PANS[index % Chord::SIZE],
            ..note
        };
        match part.role {
            Role::Drum => play(note),
            Role::Bass => play(Note {
                pitch: chord.above_root(onset.degrees, part.register),
                ..note
            }),
            Role::Pedal => play(Note {
                pitch: self.key.pitch(onset.degrees, part.register),
                ..note
            }),
            Role::Chord => (0..Chord::SIZE).map(chord_voice).for_each(play),
            Role::Arpeggio => play(chord_voice(
                self.arpeggio[onset.ordinal % self.arpeggio.len()],
            )),
            Role::Tune => {
                if let Some(tune) = self.tune.note(step / self.steps_per_chord(), onset, chord) {
                    play(Note {
                        pitch: self.key.pitch(tune.degree, part.register),
                        steps: tune.steps,
                        ..note
                    });
                }
            }
        }
    }
}
