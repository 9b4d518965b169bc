//! A sound to play, and how its source's position makes it sound.

use anydown::Pose;
use anydown::glam::Vec3;

use crate::sound::dsp::gain_of;
use crate::sound::effects::Sound;

/// How far a sound directly to one side is panned, from 0 to 1. The far ear still hears a little.
const MAX_PAN: f32 = 0.9;
/// The distance within which a sound moves to the middle, in metres, so that it does not leap across as it passes.
const HEAD_RADIUS: f32 = 0.5;
/// The power of the distance by which far sounds fall off.
const ROLLOFF_EXPONENT: f32 = 1.5;
/// The cutoff for a sound that is close and in front, in hertz.
const OPEN_CUTOFF: f32 = 20_000.0;
/// The distance at which the air has halved that cutoff, in metres.
const AIR_HALVING_DISTANCE: f32 = 30.0;
/// The octaves by which the cutoff falls for a sound directly behind the listener.
const REAR_OCTAVES: f32 = 2.0;
/// The cutoff for a sound behind a wall, in hertz.
const OCCLUDED_CUTOFF: f32 = 700.0;
/// The level of a sound behind a wall, in decibels.
const OCCLUDED_LEVEL: f32 = -9.0;

/// Where a sound comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Emitter {
    pub(crate) position: Vec3,
    /// The distance at which the sound is half as loud, in metres.
    pub(crate) range: f32,
    /// How much is in the way, from 0 in plain sight to 1 behind a wall.
    pub(crate) occlusion: f32,
}

/// A sound to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cue {
    pub(crate) sound: Sound,
    /// The sound's source. The player's own sounds and the interface's have none.
    pub(crate) emitter: Option<Emitter>,
}

/// The panning, attenuation and muffling that place a sound round the listener.
pub(super) struct Placement {
    /// The gain, from 0 to 1.
    pub(super) loudness: f32,
    /// The position, from −1 at the left to 1.
    pub(super) pan: f32,
    /// The low-pass filter's cutoff, in hertz.
    pub(super) cutoff: f32,
}

impl Cue {
    pub(crate) fn centered(sound: Sound) -> Self {
        Self {
            sound,
            emitter: None,
        }
    }

    /// Returns a cue whose source is in plain sight, and is half as loud at `range` metres.
    pub(crate) fn at(sound: Sound, position: Vec3, range: f32) -> Self {
        let emitter = Some(Emitter {
            position,
            range,
            occlusion: 0.0,
        });
        Self { sound, emitter }
    }

    pub(super) fn placement(&self, listener: Pose) -> Placement {
        let Some(emitter) = self.emitter else {
            return Placement {
                loudness: 1.0,
                pan: 0.0,
                cutoff: OPEN_CUTOFF,
            };
        };
        let local = listener.to_local(emitter.position);
        let distance = local.length();
        let direction = local / distance.max(HEAD_RADIUS);
        let rolloff = 1.0 / (1.0 + (distance / emitter.range).powf(ROLLOFF_EXPONENT));
        let rear_shadow = (-REAR_OCTAVES * direction.z.max(0.0)).exp2();
        let cutoff = OPEN_CUTOFF * rear_shadow / (1.0 + distance / AIR_HALVING_DISTANCE);
        Placement {
            loudness: rolloff * gain_of(OCCLUDED_LEVEL * emitter.occlusion),
            pan: direction.x * MAX_PAN,
            cutoff: cutoff * (OCCLUDED_CUTOFF / cutoff).min(1.0).powf(emitter.occlusion),
        }
    }
}
