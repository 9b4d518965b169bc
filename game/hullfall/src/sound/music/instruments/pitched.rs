//! The instruments that play chords, bass lines and tunes.

use super::{Envelope, PLAIN, Patch, Source, Transient};
use crate::sound::dsp::Waveform::{Saw, Square};

/// Slow strings, whose filter opens as they swell.
pub(super) const PAD: Patch = Patch {
    source: Source::Unison {
        waveform: Saw,
        spread: 0.09,
    },
    cutoff: 1700.0,
    sweep: Transient::new(-1.3, 1.6),
    envelope: Envelope::held(0.9, 0.55),
    level: -23.0,
    reverb: 0.7,
    is_ducked: true,
    ..PLAIN
};

/// A thin, high tone like a rubbed glass.
pub(super) const GLASS: Patch = Patch {
    source: Source::Fm {
        ratio: 3.003,
        index: Transient::new(0.7, 4.0),
    },
    vibrato: 0.06,
    envelope: Envelope::held(1.3, 0.6),
    level: -30.0,
    echo: 0.4,
    reverb: 1.2,
    ..PLAIN
};

/// A long bass note, with enough harmonics to be heard on small speakers.
pub(super) const SUB: Patch = Patch {
    source: Source::Plain(Saw),
    cutoff: 210.0,
    expression: 0.4,
    envelope: Envelope::held(0.12, 0.2),
    level: -18.0,
    is_ducked: true,
    ..PLAIN
};

/// A palm-muted bass, for tiptoeing.
pub(super) const MUTED_BASS: Patch = Patch {
    source: Source::Plain(Saw),
    cutoff: 380.0,
    q: 1.1,
    sweep: Transient::new(2.2, 0.05),
    envelope: Envelope {
        attack: 0.004,
        decay: 0.3,
        sustain: 0.15,
        release: 0.04,
    },
    level: -12.0,
    reverb: 0.1,
    ..PLAIN
};

/// The resonant bass of a fight.
pub(super) const BASS: Patch = Patch {
    source: Source::Plain(Saw),
    cutoff: 560.0,
    q: 1.8,
    sweep: Transient::new(2.4, 0.07),
    envelope: Envelope {
        attack: 0.003,
        decay: 0.2,
        sustain: 0.6,
        release: 0.02,
    },
    level: -12.0,
    is_ducked: true,
    ..PLAIN
};

pub(super) const PLUCK: Patch = Patch {
    source: Source::Plain(Square),
    cutoff: 1200.0,
    q: 1.4,
    sweep: Transient::new(2.3, 0.045),
    envelope: Envelope::struck(0.003, 0.085),
    level: -21.0,
    echo: 0.45,
    reverb: 0.3,
    ..PLAIN
};

/// An electric piano.
pub(super) const KEYS: Patch = Patch {
    source: Source::Fm {
        ratio: 1.0,
        index: Transient::new(2.0, 0.45),
    },
    cutoff: 5000.0,
    envelope: Envelope {
        attack: 0.004,
        decay: 0.9,
        sustain: 0.0,
        release: 0.25,
    },
    level: -20.0,
    echo: 0.3,
    reverb: 0.5,
    ..PLAIN
};

/// A bell whose partials are harmonic, so that it can carry a tune.
pub(super) const BELL: Patch = Patch {
    source: Source::Fm {
        ratio: 4.0,
        index: Transient::new(1.1, 0.22),
    },
    envelope: Envelope {
        attack: 0.003,
        decay: 1.1,
        sustain: 0.0,
        release: 0.5,
    },
    level: -16.5,
    echo: 0.3,
    reverb: 0.8,
    ..PLAIN
};

pub(super) const LEAD: Patch = Patch {
    source: Source::Unison {
        waveform: Saw,
        spread: 0.07,
    },
    bend: Transient::new(-0.6, 0.025),
    vibrato: 0.16,
    cutoff: 3200.0,
    q: 1.0,
    sweep: Transient::new(0.8, 0.15),
    envelope: Envelope {
        attack: 0.012,
        decay: 0.4,
        sustain: 0.7,
        release: 0.07,
    },
    level: -15.0,
    echo: 0.3,
    reverb: 0.45,
    ..PLAIN
};

pub(super) const BRASS: Patch = Patch {
    source: Source::Unison {
        waveform: Saw,
        spread: 0.13,
    },
    bend: Transient::new(-0.4, 0.03),
    cutoff: 1400.0,
    sweep: Transient::new(1.5, 0.2),
    envelope: Envelope {
        attack: 0.02,
        decay: 0.3,
        sustain: 0.6,
        release: 0.07,
    },
    level: -19.0,
    echo: 0.12,
    reverb: 0.5,
    ..PLAIN
};

/// A horn that scoops up to its note, like the alarm that it plays under.
pub(super) const KLAXON: Patch = Patch {
    source: Source::Unison {
        waveform: Square,
        spread: 0.12,
    },
    bend: Transient::new(-3.0, 0.04),
    cutoff: 2200.0,
    q: 1.5,
    envelope: Envelope::held(0.015, 0.05),
    level: -25.0,
    echo: 0.35,
    reverb: 0.5,
    is_ducked: true,
    ..PLAIN
};
