//! The drums, and the effects that mark a change of mood.

use super::{Envelope, PLAIN, Patch, Source, Transient};
use crate::sound::dsp::Response;
use crate::sound::dsp::Waveform::Sine;

/// A falling sine. The filter shuts at once, and leaves of the noise only the beater's click.
pub(super) const KICK: Patch = Patch {
    source: Source::Plain(Sine),
    noise: 0.25,
    bend: Transient::new(26.0, 0.022),
    cutoff: 300.0,
    sweep: Transient::new(4.5, 0.012),
    envelope: Envelope::struck(0.001, 0.095),
    level: -6.0,
    ..PLAIN
};

pub(super) const SNARE: Patch = Patch {
    source: Source::Fm {
        ratio: 1.47,
        index: Transient::new(1.2, 0.05),
    },
    noise: 2.2,
    bend: Transient::new(7.0, 0.012),
    cutoff: 7000.0,
    expression: 0.5,
    envelope: Envelope::struck(0.001, 0.06),
    level: -14.0,
    reverb: 0.3,
    ..PLAIN
};

/// A stick on the rim, like a clock's tick.
pub(super) const RIM: Patch = Patch {
    source: Source::Fm {
        ratio: 1.62,
        index: Transient::new(2.0, 0.01),
    },
    noise: 0.6,
    cutoff: 6000.0,
    envelope: Envelope::struck(0.001, 0.014),
    level: -18.0,
    echo: 0.25,
    reverb: 0.45,
    ..PLAIN
};

/// A hi-hat, which is open for as long as its note is held.
pub(super) const HAT: Patch = Patch {
    noise: 1.0,
    response: Response::Band,
    cutoff: 9000.0,
    q: 1.6,
    expression: 0.15,
    envelope: Envelope {
        attack: 0.001,
        decay: 0.025,
        sustain: 0.12,
        release: 0.015,
    },
    level: -11.0,
    reverb: 0.1,
    ..PLAIN
};

pub(super) const TOM: Patch = Patch {
    source: Source::Fm {
        ratio: 1.59,
        index: Transient::new(0.9, 0.08),
    },
    noise: 0.6,
    bend: Transient::new(9.0, 0.04),
    cutoff: 600.0,
    sweep: Transient::new(3.0, 0.025),
    envelope: Envelope::struck(0.001, 0.14),
    level: -12.0,
    reverb: 0.4,
    ..PLAIN
};

/// A struck plate of the hull.
pub(super) const ANVIL: Patch = Patch {
    source: Source::Fm {
        ratio: 1.41,
        index: Transient::new(3.5, 0.25),
    },
    response: Response::High,
    cutoff: 500.0,
    expression: 0.0,
    envelope: Envelope::struck(0.001, 0.13),
    level: -21.0,
    echo: 0.3,
    reverb: 0.8,
    ..PLAIN
};

pub(super) const CRASH: Patch = Patch {
    noise: 1.0,
    response: Response::Band,
    cutoff: 4800.0,
    q: 0.9,
    sweep: Transient::new(0.7, 0.5),
    envelope: Envelope::struck(0.002, 0.55),
    level: -14.0,
    reverb: 0.6,
    ..PLAIN
};

/// A rush of noise that rises into a downbeat.
pub(super) const RISER: Patch = Patch {
    noise: 1.0,
    response: Response::Band,
    cutoff: 7000.0,
    q: 2.0,
    sweep: Transient::new(-4.0, 0.25),
    envelope: Envelope::held(0.42, 0.03),
    level: -13.0,
    reverb: 0.6,
    ..PLAIN
};

/// A deep blow that dies away into the root of the chord.
pub(super) const BOOM: Patch = Patch {
    source: Source::Fm {
        ratio: 2.0,
        index: Transient::new(2.0, 0.4),
    },
    noise: 1.2,
    bend: Transient::new(12.0, 0.06),
    cutoff: 200.0,
    sweep: Transient::new(4.0, 0.18),
    envelope: Envelope::struck(0.002, 0.55),
    level: -11.0,
    reverb: 0.7,
    ..PLAIN
};
