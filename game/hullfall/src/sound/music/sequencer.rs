//! Keeps time, and moves from one mood to another without leaving the beat.
//!
//! | change | starts on | sounds like |
//! | --- | --- | --- |
//! | to an alarm, the boss, the escape or defeat, from anything less | the next beat | a break: the band grinds to a halt like a stopped tape, and there is a gap |
//! | to combat from anything less, or back to a mood that has lately broken in | the next beat | a drum pickup of one beat |
//! | any other rise | the next bar | the new mood |
//! | any fall | the next chord | a last hit, if drums were playing, and the new mood |

use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::harmony::{Chord, Key};
use super::melody::pick;
use super::pattern::onset_at;
use super::phrase::Phrase;
use super::styles::{self, Style};
use super::{Direction, Event, Instrument, Mood, Note};
use crate::sound::dsp::gain_of;

pub(super) const STEPS_PER_BEAT: usize = 4;
/// The length of a break, in steps of the new mood.
const BREAK_STEPS: usize = 16;
/// The length of the break before defeat, whose steps are long.
const DEFEAT_BREAK_STEPS: usize = 8;
/// The time after a mood ends in which it comes back with no break, in seconds. The job has gone wrong already.
const BREAK_COOLDOWN: f32 = 45.0;
/// The length of a drum fill, in steps.
const FILL_STEPS: usize = 4;
/// The rhythms of the fills.
const FILLS: [&str; 5] = ["xxxX", "x.xX", "XoxX", "Xx.x", "oxxX"];
/// The drums that play them.
const FILL_DRUMS: [Instrument; 2] = [Instrument::Snare, Instrument::Tom];
/// The pitch of a fill's first note.
const FILL_PITCH: i32 = 55;
/// The semitones by which each note of a fill is lower than the last.
const FILL_DESCENT: i32 = 3;
/// The lowest pitch of the root that is struck at a change of mood.
const HIT_REGISTER: i32 = 28;
/// The lowest pitch of the chord that is struck at a break.
const BREAK_REGISTER: i32 = 52;
/// The gain of the hit that ends a fight, or that starts one with no break.
const SOFT_HIT_GAIN: f32 = 0.55;

#[derive(Clone, Copy, PartialEq)]
enum Transition {
    Break,
    Pickup,
    /// The new mood starts at once.
    Direct,
}

/// The mood that the last break led to.
#[derive(Clone, Copy)]
struct LastBreak {
    mood: Mood,
    /// The time since that mood last played, in seconds.
    age: f32,
}

pub(super) struct Sequencer {
    rng: Pcg32,
    /// The mood that is playing. There is none before the first step.
    mood: Option<Mood>,
    phrase: Phrase,
    /// The index of the next step in the phrase.
    step: usize,
    /// The steps of a break or a pickup that are left before the phrase starts.
    lead_in: usize,
    /// The gain of the hit that the next phrase starts with, if it has one.
    pending_hit: Option<f32>,
    last_break: Option<LastBreak>,
    fill_pattern: &'static str,
    fill_drum: Instrument,
    /// The intensity, which changes only on a bar line.
    intensity: f32,
}

fn single(instrument: Instrument, pitch: i32, steps: usize, gain: f32) -> Note {
    Note {
        instrument,
        pitch,
        steps,
        gain,
        brightness: 0.0,
        pan: 0.0,
    }
}

impl Sequencer {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        Self {
            phrase: Phrase::opening(styles::of(Mood::Menu), 0, &mut rng),
            rng,
            mood: None,
            step: 0,
            lead_in: 0,
            pending_hit: None,
            last_break: None,
            fill_pattern: FILLS[0],
            fill_drum: FILL_DRUMS[0],
            intensity: 0.0,
        }
    }

    pub(super) fn key(&self) -> Key {
        self.phrase.key
    }

    fn style(&self) -> &'static Style {
        self.phrase.style
    }

    /// Plays one step, and returns the seconds until the next.
    pub(super) fn step(&mut self, direction: Direction, emit: &mut dyn FnMut(Event)) -> f32 {
        if let Some(transition) = self.due_transition(direction.mood) {
            self.change_mood(direction, transition, emit);
        }
        let style = self.style();
        if let Some(last) = &mut self.last_break {
            last.age = if self.mood == Some(last.mood) {
                0.0
            } else {
                last.age + style.step_time()
            };
        }
        let mut play = |mut note: Note| {
            note.gain *= gain_of(style.level);
            emit(Event::Note(note));
        };
        if self.lead_in > 0 {
            self.play_fill(self.lead_in, &mut play);
            self.lead_in -= 1;
            return style.step_time();
        }
        if self.step == self.phrase.step_count() {
            self.step = 0;
            self.phrase.develop(direction.depth, &mut self.rng);
        }
        if self.step.is_multiple_of(style.steps_per_bar) && direction.intensity.is_finite() {
            self.intensity = direction.intensity.clamp(0.0, 1.0);
        }
        if self.step == 0 {
            self.play_downbeat(&mut play);
        }
        self.phrase
            .play(self.step, self.intensity, &mut self.rng, &mut play);
        self.play_fill(self.phrase.step_count() - self.step, &mut play);
        let swing = if self.step.is_multiple_of(2) {
            style.swing
        } else {
            -style.swing
        };
        self.step += 1;
        style.step_time() * (1.0 + swing)
    }

    /// Returns the transition to `wanted`, if this step is where it starts.
    fn due_transition(&self, wanted: Mood) -> Option<Transition> {
        let Some(mood) = self.mood else {
            return Some(Transition::Direct);
        };
        // A mood that has been led into is heard, however briefly it was wanted.
        if wanted == mood || self.step == 0 {
            return None;
        }
        let step_in_bar = self.step % self.style().steps_per_bar;
        let is_on_beat = step_in_bar.is_multiple_of(STEPS_PER_BEAT);
        let is_return = self
            .last_break
            .is_some_and(|last| last.mood == wanted && last.age < BREAK_COOLDOWN);
        if wanted < mood {
            let is_on_chord = self.step.is_multiple_of(self.phrase.steps_per_chord());
            is_on_chord.then_some(Transition::Direct)
        } else if wanted > Mood::Combat && !is_return {
            is_on_beat.then_some(Transition::Break)
        } else if wanted >= Mood::Combat {
            is_on_beat.then_some(Transition::Pickup)
        } else {
            (step_in_bar == 0).then_some(Transition::Direct)
        }
    }

    fn change_mood(
        &mut self,
        direction: Direction,
        transition: Transition,
        emit: &mut dyn FnMut(Event),
    ) {
        let style = styles::of(direction.mood);
        emit(Event::Tempo {
            step_time: style.step_time(),
        });
        match transition {
            Transition::Break => {
                self.strike_chord_and_stop(emit);
                self.last_break = Some(LastBreak {
                    mood: direction.mood,
                    age: 0.0,
                });
                self.lead_in = if style.is_driving {
                    BREAK_STEPS
                } else {
                    DEFEAT_BREAK_STEPS
                };
                self.pending_hit = Some(1.0);
            }
            Transition::Pickup => {
                emit(Event::ReleaseAll);
                self.lead_in = FILL_STEPS;
                self.pending_hit = Some(SOFT_HIT_GAIN);
            }
            Transition::Direct => {
                emit(Event::ReleaseAll);
                self.pending_hit = self.style().is_driving.then_some(SOFT_HIT_GAIN);
            }
        }
        self.mood = Some(direction.mood);
        self.phrase = Phrase::opening(style, direction.depth, &mut self.rng);
        self.step = 0;
    }

    /// Strikes the chord that is playing, so that there is always something for the tape to drag down.
    fn strike_chord_and_stop(&self, emit: &mut dyn FnMut(Event)) {
        let chord = self.phrase.chord_at(self.step);
        let voices = (0..Chord::SIZE).map(|index| chord.voice(index, BREAK_REGISTER));
        for pitch in voices {
            emit(Event::Note(single(
                Instrument::Brass,
                pitch,
                BREAK_STEPS,
                1.0,
            )));
        }
        emit(Event::TapeStop);
    }

    fn play_downbeat(&mut self, play: &mut dyn FnMut(Note)) {
        let root = self.phrase.chord_at(0).above_root(0, HIT_REGISTER);
        let steps = self.style().steps_per_bar;
        let hit = self.pending_hit.take();
        if let Some(gain) = hit {
            play(single(Instrument::Boom, root, steps, gain));
        }
        if hit.is_some() || self.style().is_driving {
            play(single(
                Instrument::Crash,
                root,
                steps,
                hit.unwrap_or(SOFT_HIT_GAIN),
            ));
        }
    }

    /// Plays the drum fill that leads to a downbeat in `steps_left` steps, if it has begun.
    fn play_fill(&mut self, steps_left: usize, play: &mut dyn FnMut(Note)) {
        if !self.style().is_driving || steps_left > FILL_STEPS {
            return;
        }
        let step = FILL_STEPS - steps_left;
        if step == 0 {
            self.fill_pattern = pick(&FILLS, &mut self.rng);
            self.fill_drum = pick(&FILL_DRUMS, &mut self.rng);
            play(single(Instrument::Riser, FILL_PITCH, FILL_STEPS, 1.0));
        }
        if let Some(onset) = onset_at(self.fill_pattern, step) {
            let pitch = FILL_PITCH - step as i32 * FILL_DESCENT;
            play(single(self.fill_drum, pitch, onset.steps, onset.gain));
        }
    }
}
