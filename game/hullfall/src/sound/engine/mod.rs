//! The mixer, which runs on the device's thread. For each block it:
//!
//! 1. takes the game's commands from a wait-free queue;
//! 2. mixes the effects, each placed round the listener, and the ambience;
//! 3. adds the reverberation of the space that the listener is in;
//! 4. adds the music, ducked under any enemy's warning;
//! 5. muffles the world and the music if need be, and adds the interface's sounds;
//! 6. removes DC, limits the peaks, and applies the volume.
//!
//! After [`Engine::new`], nothing here allocates, frees, locks or waits.

mod ambience;
mod cue;
mod space;
mod voices;

use anydown::Pose;
use anydown::glam::Vec3;
use rtrb::{Consumer, Producer, RingBuffer};

pub(super) use self::ambience::Bed;
pub(super) use self::cue::{Cue, Emitter};
pub(super) use self::space::Acoustics;

use self::ambience::Ambience;
use self::space::Space;
use self::voices::Voices;
use super::dsp::{
    BLOCK_FRAMES, Block, Frame, Limiter, Ramp, Response, SILENCE, Smoother, StereoFilter, gain_of,
    mix_stereo,
};
use super::music::{Direction, Music};

/// The most commands that can wait. Beyond that, the device has stalled, and they are dropped.
const QUEUE_CAPACITY: usize = 512;
/// The level that no sample passes at full volume, in decibels. The margin is for peaks between samples.
pub(super) const CEILING: f32 = -2.0;
/// The frequency below which the mix is filtered out, in hertz.
const LOW_CUT: f32 = 24.0;
/// The time constant with which a volume changes, in seconds.
const VOLUME_TIME: f32 = 0.04;
/// The time constant with which muffling sets in and clears, in seconds.
const MUFFLING_TIME: f32 = 0.12;
/// The cutoff of the muffling filter when it is open, in hertz.
const OPEN_CUTOFF: f32 = 20_000.0;
/// Its cutoff when it is shut, in hertz.
const MUFFLED_CUTOFF: f32 = 450.0;
/// The fraction of its amplitude that the music loses to a warning from close by.
const WARNING_DUCKING: f32 = 0.45;

/// What the game tells the engine in every frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conditions {
    /// The listener's pose, which faces along −Z.
    pub(super) listener: Pose,
    pub(super) acoustics: Acoustics,
    pub(super) bed: Bed,
    /// The music to play. With none, it stops.
    pub(super) music: Option<Direction>,
    /// How dull the world and the music are, from 0 to 1.
    pub(super) muffling: f32,
    /// The setting of the volume, from 0 to 1.
    pub(super) volume: f32,
    /// The setting of the music's volume, from 0 to 1.
    pub(super) music_volume: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Command {
    Update(Conditions),
    Play(Cue),
    /// The game has added this offset to every position.
    ShiftOrigin(Vec3),
}

/// The game's end of the queue.
pub(super) struct Remote(Producer<Command>);

impl Remote {
    pub(super) fn send(&mut self, command: Command) {
        _ = self.0.push(command);
    }
}

/// Converts a setting of volume to a gain. Its square makes the steps sound about equal.
fn volume_gain(setting: f32) -> f32 {
    setting * setting
}

pub(super) struct Engine {
    commands: Consumer<Command>,
    conditions: Conditions,
    voices: Voices,
    ambience: Ambience,
    space: Space,
    music: Music,
    /// The last direction that the music was given, which it keeps to while it fades out.
    direction: Option<Direction>,
    music_gain: Smoother,
    muffling: Smoother,
    muffler: StereoFilter,
    low_cut: StereoFilter,
    limiter: Limiter,
    gain: Smoother,
    block: Block,
    /// The number of the block's frames that have been played.
    frames_played: usize,
    sample_rate: f32,
}

impl Engine {
    /// Creates a silent engine for this many frames a second. The `seed` decides what is composed.
    pub(super) fn new(sample_rate: u32, seed: u64) -> (Self, Remote) {
        let sample_rate = sample_rate as f32;
        let (producer, commands) = RingBuffer::new(QUEUE_CAPACITY);
        let engine = Self {
            commands,
            conditions: Conditions::default(),
            voices: Voices::new(seed, sample_rate),
            ambience: Ambience::new(seed, sample_rate),
            space: Space::new(sample_rate),
            music: Music::new(seed, sample_rate),
            direction: None,
            music_gain: Smoother::new(VOLUME_TIME, sample_rate),
            muffling: Smoother::new(MUFFLING_TIME, sample_rate),
            muffler: StereoFilter::default(),
            low_cut: StereoFilter::default(),
            limiter: Limiter::new(gain_of(CEILING), sample_rate),
            gain: Smoother::new(VOLUME_TIME, sample_rate),
            block: SILENCE,
            frames_played: BLOCK_FRAMES,
            sample_rate,
        };
        (engine, Remote(producer))
    }

    #[inline]
    pub(super) fn next_frame(&mut self) -> Frame {
        if self.frames_played == BLOCK_FRAMES {
            self.obey_commands();
            self.block = self.render();
            self.frames_played = 0;
        }
        self.frames_played += 1;
        self.block[self.frames_played - 1]
    }

    fn obey_commands(&mut self) {
        // Commands that arrive meanwhile wait for the next block, so the game cannot hold this thread up.
        for _ in 0..self.commands.slots() {
            match self.commands.pop() {
                Ok(Command::Update(conditions)) => self.conditions = conditions,
                Ok(Command::Play(cue)) => {
                    self.voices
                        .play(cue, self.conditions.listener, self.music.transposition());
                }
                Ok(Command::ShiftOrigin(offset)) => {
                    self.conditions.listener.position += offset;
                    self.voices.shift_origin(offset);
                }
                Err(_) => break,
            }
        }
    }

    fn render(&mut self) -> Block {
        let conditions = self.conditions;
        let effects = self.voices.render(conditions.listener);
        let mut mix = effects.world;
        self.ambience.render(conditions.bed, &mut mix);
        self.space
            .process(&effects.reverb, conditions.acoustics, &mut mix);
        self.add_music(effects.warning, &mut mix);

        self.muffling.follow(conditions.muffling);
        let cutoff = OPEN_CUTOFF * (MUFFLED_CUTOFF / OPEN_CUTOFF).powf(self.muffling.value());
        self.muffler
            .process(&mut mix, Response::Low, cutoff, self.sample_rate);
        mix_stereo(&mut mix, &effects.interface, Ramp::new(1.0, 1.0));

        self.low_cut
            .process(&mut mix, Response::High, LOW_CUT, self.sample_rate);
        self.limiter.process(&mut mix);
        let mut output = SILENCE;
        mix_stereo(
            &mut output,
            &mix,
            self.gain.follow(volume_gain(conditions.volume)),
        );
        output
    }

    /// Adds the music, under a `warning` whose loudness is from 0 to 1. Music that is turned off costs nothing.
    fn add_music(&mut self, warning: f32, mix: &mut Block) {
        let mut target = 0.0;
        if self.conditions.music.is_some() {
            self.direction = self.conditions.music;
            target = volume_gain(self.conditions.music_volume) * (1.0 - WARNING_DUCKING * warning);
        }
        let gain = self.music_gain.follow(target);
        if let Some(direction) = self.direction
            && self.music_gain.value() > 0.0
        {
            mix_stereo(mix, &self.music.render(direction), gain);
        }
    }
}
