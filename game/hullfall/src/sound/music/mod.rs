//! The music, which is composed and synthesized as it plays.
//!
//! | file | job |
//! | --- | --- |
//! | `styles` | each mood's tempo, scale, chords and layers |
//! | `sequencer` | keeping time, and moving from one mood to another |
//! | `phrase` | choosing the material of each eight bars, and turning it into notes |
//! | `harmony`, `melody`, `pattern` | pitches, tunes and rhythms |
//! | `instruments`, `synth` | the sound of each note |

mod harmony;
mod instruments;
mod melody;
mod pattern;
mod phrase;
mod sequencer;
mod styles;
mod synth;
#[cfg(test)]
mod tests;

use self::instruments::Instrument;
use self::sequencer::Sequencer;
use self::synth::{Buses, Synth};
use super::dsp::{Block, Decay, OnePole, PingPong, Ramp, Reverb, block_time};

/// The time between the reflections of the music's own reverb, in seconds.
const REVERB_SIZE: f32 = 0.11;
const REVERB_DECAY: Decay = Decay {
    low: 3.6,
    high: 1.4,
};
/// The frequency below which nothing is sent to the reverb, in hertz, so that the bass stays clear.
const REVERB_LOW_CUT: f32 = 220.0;
/// The time between echoes, in steps: a dotted eighth.
const ECHO_STEPS: f32 = 3.0;
/// The longest time between echoes, in seconds.
const MAX_ECHO_TIME: f32 = 1.0;

/// What the music is about. The moods of a raid are in order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mood {
    Menu,
    /// The crew has got out.
    Tally,
    /// The crew is inside, and nobody knows.
    Casing,
    /// Guards are searching, or the threat is high.
    Threat,
    Combat,
    Alarm,
    Boss,
    Escape,
    Defeat,
}

/// What the game asks of the music.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Direction {
    pub(super) mood: Mood,
    /// How many of the mood's layers play, and how brightly, from 0 to 1.
    pub(super) intensity: f32,
    /// The index of the sphere, which chooses the key.
    pub(super) depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Note {
    instrument: Instrument,
    /// The pitch, as a MIDI note number.
    pitch: i32,
    /// The time until the note is released, in steps.
    steps: usize,
    /// The amplitude, as a multiple of the instrument's own.
    gain: f32,
    /// The octaves by which the instrument's filter is opened.
    brightness: f32,
    /// The position, from −1 at the left to 1.
    pan: f32,
}

/// What the sequencer tells the synthesizer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    /// A step now lasts this many seconds.
    Tempo {
        step_time: f32,
    },
    Note(Note),
    /// Every note is released.
    ReleaseAll,
    /// Every note slides down to nothing.
    TapeStop,
}

pub(super) struct Music {
    sequencer: Sequencer,
    synth: Synth,
    echo: PingPong,
    reverb: Reverb,
    reverb_low_cut: OnePole,
    /// The time until the sequencer's next step, in seconds.
    time_to_step: f32,
    sample_rate: f32,
}

impl Music {
    pub(super) fn new(seed: u64, sample_rate: f32) -> Self {
        Self {
            sequencer: Sequencer::new(seed),
            synth: Synth::new(seed, sample_rate),
            echo: PingPong::new(MAX_ECHO_TIME, sample_rate),
            reverb: Reverb::new(REVERB_SIZE, sample_rate),
            reverb_low_cut: OnePole::new(REVERB_LOW_CUT, sample_rate),
            time_to_step: 0.0,
            sample_rate,
        }
    }

    /// Returns the semitones from A to the nearest tonic of the key that is playing.
    pub(super) fn transposition(&self) -> i32 {
        self.sequencer.key().semitones_from_a()
    }

    pub(super) fn render(&mut self, direction: Direction) -> Block {
        if self.time_to_step <= 0.0 {
            self.time_to_step += self
                .sequencer
                .step(direction, &mut |event| self.synth.obey(event));
        }
        self.time_to_step -= block_time(self.sample_rate);

        let Buses {
            mut dry,
            echo,
            mut reverb,
        } = self.synth.render();
        let echo_delay = ECHO_STEPS * self.synth.step_time() * self.sample_rate;
        self.echo.process(&echo, echo_delay as usize, &mut dry);
        for sample in &mut reverb {
            *sample -= self.reverb_low_cut.process(*sample);
        }
        self.reverb
            .process(&reverb, Ramp::new(1.0, 1.0), REVERB_DECAY, &mut dry);
        dry
    }
}
