//! The sound of the space that the listener is in.
//!
//! A reverb whose delays changed would bend the pitch of its tail. So there are two, for a room and for
//! a hall, and the size of the space shares the sound between them. Both take its decay times. What
//! escapes from the space comes back only as a few dull echoes from far away.

use crate::sound::dsp::{
    BLOCK_FRAMES, Block, Decay, DelayLine, Frame, MonoBlock, OnePole, Reverb, Smoother,
};

/// The speed of sound, in metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// The natural logarithm of the ratio of energies in 60 dB.
const LN_DECAY_RATIO: f32 = 13.816;
/// The fraction of its energy that a wall absorbs from low sound.
const LOW_ABSORPTION: f32 = 0.22;
/// The fraction that it absorbs from high sound.
const HIGH_ABSORPTION: f32 = 0.33;
/// The fraction of high sound's energy that each metre of air absorbs.
const AIR_ABSORPTION: f32 = 0.012;
/// The shortest and the longest decay times, in seconds.
const MIN_DECAY_TIME: f32 = 0.25;
const MAX_DECAY_TIME: f32 = 4.0;

/// The mean free path of the room, in metres.
const ROOM_FREE_PATH: f32 = 6.0;
/// The mean free path of the hall, in metres.
const HALL_FREE_PATH: f32 = 22.0;
/// The gain of the reverberation in a closed room.
const ROOM_GAIN: f32 = 0.6;
/// The gain of the reverberation in a closed hall, over which the same energy is spread more thinly.
const HALL_GAIN: f32 = 0.45;
/// The time constant with which the space changes, in seconds.
const CHANGE_TIME: f32 = 0.15;

/// An echo from something far away.
struct Echo {
    /// The delay, in seconds.
    delay: f32,
    gains: Frame,
}

const ECHOES: [Echo; 4] = [
    Echo {
        delay: 0.23,
        gains: [0.09, 0.04],
    },
    Echo {
        delay: 0.41,
        gains: [0.03, 0.07],
    },
    Echo {
        delay: 0.74,
        gains: [0.04, 0.02],
    },
    Echo {
        delay: 1.19,
        gains: [0.012, 0.025],
    },
];
/// The cutoff of the filter that dulls the echoes, in hertz.
const ECHO_CUTOFF: f32 = 900.0;

/// The shape of the space round the listener. The default is empty space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Acoustics {
    /// The mean distance that sound travels between two surfaces, in metres.
    pub(crate) free_path: f32,
    /// The fraction of the sound that leaves one surface and meets another, rather than escaping.
    pub(crate) enclosure: f32,
    /// How much of the sound that escapes comes back from far away, from 0 to 1.
    pub(crate) far_echo: f32,
}

impl Acoustics {
    /// Returns the decay times, by Eyring's formula. An opening absorbs all that reaches it.
    pub(crate) fn decay(&self) -> Decay {
        let time = |wall_absorption: f32, air_absorption: f32| {
            let loss_per_bounce = -(self.enclosure * (1.0 - wall_absorption)).ln();
            let loss_per_metre = loss_per_bounce / self.free_path + air_absorption;
            (LN_DECAY_RATIO / (SPEED_OF_SOUND * loss_per_metre))
                .clamp(MIN_DECAY_TIME, MAX_DECAY_TIME)
        };
        Decay {
            low: time(LOW_ABSORPTION, 0.0),
            high: time(HIGH_ABSORPTION, AIR_ABSORPTION),
        }
    }

    /// Returns how like the hall the space is, from 0 for the room to 1.
    fn hall_share(&self) -> f32 {
        let share = (self.free_path / ROOM_FREE_PATH).ln() / (HALL_FREE_PATH / ROOM_FREE_PATH).ln();
        share.clamp(0.0, 1.0)
    }
}

pub(super) struct Space {
    room: Reverb,
    hall: Reverb,
    room_gain: Smoother,
    hall_gain: Smoother,
    low_decay: Smoother,
    high_decay: Smoother,
    echo_line: DelayLine,
    echo_filter: OnePole,
    echo_gain: Smoother,
    sample_rate: f32,
}

impl Space {
    pub(super) fn new(sample_rate: f32) -> Self {
        let smoother = Smoother::new(CHANGE_TIME, sample_rate);
        let longest_echo = ECHOES[ECHOES.len() - 1].delay;
        Self {
            room: Reverb::new(ROOM_FREE_PATH / SPEED_OF_SOUND, sample_rate),
            hall: Reverb::new(HALL_FREE_PATH / SPEED_OF_SOUND, sample_rate),
            room_gain: smoother,
            hall_gain: smoother,
            low_decay: smoother.starting_at(MIN_DECAY_TIME),
            high_decay: smoother.starting_at(MIN_DECAY_TIME),
            echo_line: DelayLine::new((longest_echo * sample_rate) as usize),
            echo_filter: OnePole::new(ECHO_CUTOFF, sample_rate),
            echo_gain: smoother,
            sample_rate,
        }
    }

    /// Adds to `output` what the space makes of `input`.
    pub(super) fn process(&mut self, input: &MonoBlock, acoustics: Acoustics, output: &mut Block) {
        let target = acoustics.decay();
        self.low_decay.follow(target.low);
        self.high_decay.follow(target.high);
        let decay = Decay {
            low: self.low_decay.value(),
            high: self.high_decay.value(),
        };
        let hall_share = acoustics.hall_share();
        let room_gain = self
            .room_gain
            .follow(acoustics.enclosure * ROOM_GAIN * (1.0 - hall_share).sqrt());
        let hall_gain = self
            .hall_gain
            .follow(acoustics.enclosure * HALL_GAIN * hall_share.sqrt());
        self.room.process(input, room_gain, decay, output);
        self.hall.process(input, hall_gain, decay, output);

        let echo_gain = self
            .echo_gain
            .follow(acoustics.far_echo * (1.0 - acoustics.enclosure));
        let delays = ECHOES.map(|echo| (echo.delay * self.sample_rate) as usize);
        for index in 0..BLOCK_FRAMES {
            for (echo, &delay) in ECHOES.iter().zip(&delays) {
                let sample = self.echo_line.read(delay);
                output[index][0] += sample * echo.gains[0];
                output[index][1] += sample * echo.gains[1];
            }
            self.echo_line
                .write(self.echo_filter.process(input[index] * echo_gain.at(index)));
        }
    }
}
