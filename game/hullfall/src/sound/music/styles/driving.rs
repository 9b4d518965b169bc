//! The styles that have a full kit.

use super::Role::{Arpeggio, Bass, Chord, Drum, Pedal, Tune};
use super::{
    ANVIL_PITCH, BASS_REGISTER, HIGH_REGISTER, KICK_PITCH, LOW_REGISTER, MIDDLE_REGISTER,
    RIM_PITCH, SNARE_PITCH, Style, TOM_PITCH, TUNE_REGISTER, WHOLE_CHORD,
};
use crate::sound::music::Instrument::{
    self, Anvil, Brass, Glass, Hat, Kick, Klaxon, Lead, Pad, Pluck, Snare, Tom,
};
use crate::sound::music::harmony::{MINOR, PHRYGIAN};

const FAST_TUNES: &[&str] = &[
    "X-----x-x---x---X-----x-------..",
    "X--x--x-X-----..x-x-x-X-------..",
    "..x-x-x-X--x--x-X-----------....",
    "X--x--X-----x-x-X--x--X-------..",
    "X-------x-x-x-x-X-----x-X-----..",
    "X-x-..X-----..x-x-x-..X-------..",
];
const FAST_ARPEGGIOS: &[&str] = &["Xoxo", "XoxXoxXo", "X.xoX.xo", "Xox.xoX.", ".oXo"];
const FAST_HATS: &[&str] = &["xoXo", "x.X-x.Xo", "xoXoxoX-", "x?X?", "xooXooX-"];
const STABS: &[&str] = &[
    "X-.x-.x-........................",
    "X--...........x-X--.............",
    "......X-....x-........X-..x-....",
    "X-----......................x-x-",
];
const TOM_RUNS: &[&str] = &[
    "..........x..x.?",
    "...x..x.......?.",
    "......?.......xo",
    "..x.....?..x....",
];

/// A broken beat under a running bass.
#[rustfmt::skip]
pub(super) const COMBAT: Style = Style {
    tempo: 132.0,
    steps_per_bar: 16,
    swing: 0.0,
    scale: MINOR,
    transposition: 0,
    progressions: &[[0, 0, 5, 6], [0, 5, 3, 4], [0, 2, 5, 6], [0, 6, 5, 4], [0, 3, 0, 6], [0, 5, 2, 6], [0, 0, 3, 5]],
    is_driving: true,
    opens_with_theme: false,
    level: 0.0,
    parts: &[
        Drum.on(Kick, KICK_PITCH, &[
            "X.....x.X.......", "X..x..x...X.....", "X.....x...X..?..", "X.x....xX.x.....",
            "X...X...X...X..?",
        ]),
        Drum.on(Snare, SNARE_PITCH, &["....X.......X...", "....X..?.?..X...", "....X.......X..?"]),
        Bass.on(Instrument::Bass, BASS_REGISTER, &[
            "X.xxX.xxX.xx8.7.", "XoxXoxXoXox8ox5o", "X-.x.x8.X-.x.7x.", "X.x8.xx.X.x5.x7.",
            "Xxo8xoXxo8xoX.3.", "X-x.X-x.X-x.5.7.",
        ]),
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD),
        Drum.on(Hat, RIM_PITCH, FAST_HATS).pan(0.3),
        Arpeggio.on(Pluck, TUNE_REGISTER, FAST_ARPEGGIOS).min_intensity(0.25).presence(0.85),
        Chord.on(Brass, MIDDLE_REGISTER, STABS).min_intensity(0.45).presence(0.7),
        Tune.on(Lead, TUNE_REGISTER, FAST_TUNES).min_intensity(0.6).presence(0.65),
        Drum.on(Tom, TOM_PITCH, TOM_RUNS).min_intensity(0.8).level(-2.0).pan(-0.35),
    ],
};

/// Four on the floor, and a horn that leans on the flat second.
#[rustfmt::skip]
pub(super) const ALARM: Style = Style {
    tempo: 144.0,
    steps_per_bar: 16,
    swing: 0.0,
    scale: PHRYGIAN,
    transposition: 0,
    progressions: &[[0, 1, 0, 6], [0, 0, 1, 1], [0, 3, 1, 0], [0, 5, 6, 1], [0, 1, 3, 1], [0, 6, 5, 1]],
    is_driving: true,
    opens_with_theme: false,
    level: 0.0,
    parts: &[
        Drum.on(Kick, KICK_PITCH, &["X...", "X...X...X...X..?", "X...X...X..xX..."]),
        Drum.on(Snare, SNARE_PITCH, &["....X.......X...", "....X.......X.??", "....X..?....X..."]),
        Bass.on(Instrument::Bass, BASS_REGISTER, &[
            ".xXx", "..X-..X-..X-.x8x", ".xX8.xXx", "oxXxoxX8oxXxo7X7", ".xX..xX..xX..8X7",
        ]),
        Pedal.on(Klaxon, TUNE_REGISTER, &[
            "2---X---2---X---................", "2--X--..2--X--..................",
            "2-------X-------................", "........2-X-2-X-........2-X-....",
        ]).presence(0.8),
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD),
        Drum.on(Hat, RIM_PITCH, &["o.X-", "ooX-", "xoX-xoXo"]).pan(0.3),
        Drum.on(Anvil, ANVIL_PITCH, &[
            "...x......x.....", "......x.......?.", "............x..?",
        ]).min_intensity(0.2).presence(0.7).pan(-0.5),
        Arpeggio.on(Pluck, MIDDLE_REGISTER, FAST_ARPEGGIOS).min_intensity(0.4),
        Chord.on(Brass, MIDDLE_REGISTER, STABS).min_intensity(0.65).presence(0.8),
    ],
};

/// Seven eighths to the bar, so that the floor is never where it was, with the theme in the low brass.
#[rustfmt::skip]
pub(super) const BOSS: Style = Style {
    tempo: 126.0,
    steps_per_bar: 14,
    swing: 0.0,
    scale: PHRYGIAN,
    transposition: -2,
    progressions: &[[0, 0, 1, 0], [0, 5, 1, 6], [0, 1, 2, 1], [0, 3, 5, 1], [0, 6, 0, 1]],
    is_driving: true,
    opens_with_theme: true,
    level: 0.0,
    parts: &[
        Drum.on(Kick, KICK_PITCH, &["X..xX...X.x...", "X.x...x.X...x.", "X...X...X.xx..", "Xx..x.x.X....?"]),
        Drum.on(Snare, SNARE_PITCH, &["........X.....", "....X.......X.", "........X....?"]).level(1.0),
        Drum.on(Tom, TOM_PITCH, &["..x...xo..x.xo", "..xo..x...o.xx", ".o..x..o..x.x?"]).pan(-0.3),
        Bass.on(Instrument::Bass, BASS_REGISTER, &[
            "X-.xX-.xX-x-2-", "X-x-.xx-X--.7-", "X--xX--x8-x-x.", "Xx.xXx.xX-5-2-",
        ]),
        Chord.on(Pad, MIDDLE_REGISTER, &["X---------------------------"]).level(1.0),
        Tune.on(Brass, LOW_REGISTER, &[
            "X-----x-x---x-X-----x-------", "X-------x-x-x-X-----------..",
            "X---x---X-----x---x---X-----", "....x-x-X-----....x-x-X-----",
        ]).presence(0.8).level(5.0),
        Drum.on(Anvil, ANVIL_PITCH, &["........X.....", "....x.....x.?."]).pan(0.5),
        Drum.on(Hat, RIM_PITCH, &["X.x.X.x.X.x.xo", "XoxoXoxoXoxox-"]).min_intensity(0.3).pan(0.3),
        Arpeggio.on(Pluck, TUNE_REGISTER, &["XoxoXoxoXoxoxo", "X.xoX.xoX.xoxo"]).min_intensity(0.45),
        Chord.on(Brass, TUNE_REGISTER, &[
            "X-......x-x-x-..............", "X--...........X-..x-........",
        ]).min_intensity(0.8).level(-2.0),
        Arpeggio.on(Glass, HIGH_REGISTER, &["X-------------"]).min_intensity(0.8).level(3.0),
    ],
};

/// A fast breakbeat a tone higher, with the theme on top.
#[rustfmt::skip]
pub(super) const ESCAPE: Style = Style {
    tempo: 166.0,
    steps_per_bar: 16,
    swing: 0.0,
    scale: MINOR,
    transposition: 2,
    progressions: &[[0, 5, 2, 6], [0, 6, 5, 6], [0, 2, 3, 5], [0, 3, 5, 6], [0, 5, 3, 6], [0, 4, 5, 6]],
    is_driving: true,
    opens_with_theme: true,
    level: 0.0,
    parts: &[
        Drum.on(Kick, KICK_PITCH, &[
            "X.........X.....", "X.x.......X..?..", "X.....x...X.....",
            "X.........Xx....X.x.......X.....",
        ]),
        Drum.on(Snare, SNARE_PITCH, &["....X..o.o..X..?", "....X..?....X.?.", ".?..X....o..X..o"]),
        Bass.on(Instrument::Bass, BASS_REGISTER, &[
            "X-x-x-x-X-x-8-x-", "X--x--x-X--x--5-", "X-8-x-8-", "X-----x-..X-x-7-",
            "X-xxX-xxX-xx8-5-",
        ]),
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD).level(1.0),
        Drum.on(Hat, RIM_PITCH, FAST_HATS).pan(0.3),
        Tune.on(Lead, TUNE_REGISTER, FAST_TUNES).presence(0.8).level(-0.5),
        Arpeggio.on(Pluck, TUNE_REGISTER, FAST_ARPEGGIOS).min_intensity(0.3),
        Chord.on(Brass, MIDDLE_REGISTER, STABS).min_intensity(0.6),
        Drum.on(Tom, TOM_PITCH, TOM_RUNS).min_intensity(0.8).level(-2.0).pan(-0.35),
    ],
};
