//! The styles that have no full kit.

use super::Role::{Arpeggio, Bass, Chord, Drum, Pedal, Tune};
use super::{
    ANVIL_PITCH, BASS_REGISTER, HIGH_REGISTER, KICK_PITCH, LOW_REGISTER, MIDDLE_REGISTER,
    RIM_PITCH, Style, TOM_PITCH, TUNE_REGISTER, WHOLE_CHORD,
};
use crate::sound::music::Instrument::{
    Anvil, Bell, Glass, Hat, Keys, Kick, Lead, MutedBass, Pad, Pluck, Rim, Sub, Tom,
};
use crate::sound::music::harmony::{DORIAN, MAJOR, MINOR};

/// The register of the threat's pulse, which lies between the bass and the chords.
const PULSE_REGISTER: i32 = 41;

const SLOW_TUNES: &[&str] = &[
    "X-----x-x---x---X-----x---------",
    "X-------x---x---X---------------",
    "....x---x---x---X-----------x---",
    "X-----x-X-------....x-x-X-------",
    "..x-x-x-X-------..x-x-x-X-------",
    "X---x---X-----x-X---------------",
];
const SNEAKING_TUNES: &[&str] = &[
    "X-...x..x-..x-..X-...x-----.....",
    "..x.x.X-----........x.X-----....",
    "X..x..x.X-----..................",
    "....x.xxX-----......x..X-----...",
    "x.x...X-----..x.X-------........",
];
const BROKEN_CHORDS: &[&str] = &[
    "X-o-x-o-",
    "X--x--o-",
    "X-o-x-o-x-------",
    "..o-x-o-x-o-?-?-",
    "X--o--x--o--x-?-",
];
const HIGH_NOTES: &[&str] = &[
    "........X-----------------------",
    "X---------------x---------------",
    "................X---------------",
];
const HEARTBEATS: &[&str] = &[
    "X..o............",
    "X..o....x..o....",
    "X..o..........?.",
    "X.....o.x.......",
];
const DISTANT_BLOWS: &[&str] = &[
    "............x...................",
    "......?.....................x...",
    "....................x..?........",
];

/// Wide and slow, with the theme on a bell.
#[rustfmt::skip]
pub(super) const MENU: Style = Style {
    tempo: 76.0,
    steps_per_bar: 16,
    swing: 0.0,
    scale: MINOR,
    transposition: 0,
    progressions: &[[0, 5, 2, 6], [0, 3, 5, 4], [0, 2, 6, 3], [0, 5, 3, 4], [0, 6, 5, 6], [0, 4, 5, 2]],
    is_driving: false,
    opens_with_theme: true,
    level: 0.0,
    parts: &[
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD),
        Bass.on(Sub, BASS_REGISTER, WHOLE_CHORD).level(-2.0),
        Tune.on(Bell, TUNE_REGISTER, SLOW_TUNES).presence(0.5),
        Tune.on(Lead, MIDDLE_REGISTER, SLOW_TUNES).presence(0.4).level(-4.0),
        Arpeggio.on(Keys, MIDDLE_REGISTER, BROKEN_CHORDS).presence(0.7).level(-3.0),
        Arpeggio.on(Glass, HIGH_REGISTER, HIGH_NOTES).presence(0.6),
        Drum.on(Kick, KICK_PITCH, HEARTBEATS).presence(0.35).level(-8.0),
    ],
};

/// A swung, muted bass that tiptoes over a drone.
#[rustfmt::skip]
pub(super) const CASING: Style = Style {
    tempo: 96.0,
    steps_per_bar: 16,
    swing: 0.18,
    scale: DORIAN,
    transposition: 0,
    progressions: &[[0, 0, 3, 0], [0, 3, 0, 4], [0, 0, 2, 3], [0, 6, 3, 0], [0, 1, 0, 6], [0, 2, 4, 3]],
    is_driving: false,
    opens_with_theme: false,
    level: 2.0,
    parts: &[
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD).level(-6.0),
        Bass.on(MutedBass, BASS_REGISTER, &[
            "X-.....x..5...7.X-.....x..3-.?..", "X-..?..x........X-.7.x..5-..3-..",
            "X..x..3.....5.7.X..x........?.7.", "X-....?.8..5....x-....7.X-......",
            "X.x...........7.X.x...3.2.......", "X-.........5.7..X-..........?...",
        ]).presence(0.9),
        Drum.on(Rim, RIM_PITCH, &[
            "....x.......x..?", "....x..?....x...", "............x...", "...o..x.....x.?.",
        ]).presence(0.7).pan(-0.3),
        Tune.on(Keys, TUNE_REGISTER, SNEAKING_TUNES).presence(0.45),
        Arpeggio.on(Glass, HIGH_REGISTER, HIGH_NOTES).presence(0.45),
        Drum.on(Anvil, ANVIL_PITCH, DISTANT_BLOWS).presence(0.4).level(-7.0).pan(0.6),
        Drum.on(Hat, RIM_PITCH, &["x..ox.?o", "x.o?x.oo", "..x...x?"]).min_intensity(0.2).level(-6.0).pan(0.3),
        Drum.on(Kick, KICK_PITCH, &[
            "X......o..x.....", "X.....?...x...?.", "X..o......x.....",
        ]).min_intensity(0.45).level(-6.0),
        Arpeggio.on(Pluck, MIDDLE_REGISTER, &[
            "..x..x..?.x..o..", "x..o..x...?...o.", "..x...xo",
        ]).min_intensity(0.7).level(-2.0),
    ],
};

/// A pulse on the tonic and a heartbeat, which gather hats, an arpeggio and toms.
#[rustfmt::skip]
pub(super) const THREAT: Style = Style {
    tempo: 112.0,
    steps_per_bar: 16,
    swing: 0.0,
    scale: MINOR,
    transposition: 0,
    progressions: &[[0, 5, 0, 3], [0, 3, 5, 6], [0, 0, 5, 3], [0, 2, 3, 5], [0, 6, 5, 3], [0, 3, 0, 5]],
    is_driving: false,
    opens_with_theme: false,
    level: 0.0,
    parts: &[
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD).level(-3.0),
        Bass.on(Sub, BASS_REGISTER, WHOLE_CHORD).presence(0.75).level(-3.0),
        Pedal.on(MutedBass, PULSE_REGISTER, &[
            "X.x.x.x.", "X.xox.xo", "X.x.x.x.X.x.x.7.", "X..x..x.X..x..8.", "Xox.xox.xox.x.5.",
        ]).level(-1.0),
        Drum.on(Kick, KICK_PITCH, HEARTBEATS).level(-3.0),
        Drum.on(Rim, RIM_PITCH, &["x...o...", "....x..?", "..o...x...o..?x."]).presence(0.8).pan(-0.3),
        Arpeggio.on(Glass, HIGH_REGISTER, HIGH_NOTES).presence(0.6),
        Tune.on(Bell, TUNE_REGISTER, SLOW_TUNES).presence(0.35).level(-4.0),
        Drum.on(Hat, RIM_PITCH, &["xoxo", "x.xox.x?", "xooxooxo"]).min_intensity(0.25).level(-5.0).pan(0.3),
        Arpeggio.on(Pluck, MIDDLE_REGISTER, &[
            "x.ox.ox.", "x.x.x.xo", "xo.xo.x?", ".ox.",
        ]).min_intensity(0.45).presence(0.9),
        Drum.on(Tom, TOM_PITCH, &[
            "........x..o..x.", "......?.....x.xo", "x..o..x.........",
        ]).min_intensity(0.65).level(-3.0).pan(-0.2),
        Drum.on(Anvil, ANVIL_PITCH, DISTANT_BLOWS).min_intensity(0.8).pan(0.6),
    ],
};

/// The theme in the relative major, over an easy groove.
#[rustfmt::skip]
pub(super) const TALLY: Style = Style {
    tempo: 92.0,
    steps_per_bar: 16,
    swing: 0.12,
    scale: MAJOR,
    transposition: 3,
    progressions: &[[0, 4, 5, 3], [0, 3, 5, 4], [0, 5, 3, 4], [0, 2, 3, 4], [0, 3, 1, 4], [0, 5, 1, 3]],
    is_driving: false,
    opens_with_theme: true,
    level: 0.0,
    parts: &[
        Chord.on(Pad, MIDDLE_REGISTER, WHOLE_CHORD).level(-3.0),
        Bass.on(MutedBass, BASS_REGISTER, &[
            "X-----x-..5-8-..", "X---..x-X---..5-", "X--x--5-X-----.?", "X-----.x8-..5-3-",
        ]),
        Tune.on(Lead, TUNE_REGISTER, SLOW_TUNES).presence(0.3).level(-3.0),
        Tune.on(Bell, TUNE_REGISTER, SLOW_TUNES).presence(0.6).level(-1.0),
        Chord.on(Keys, MIDDLE_REGISTER, &[
            "x-----o-----....", "..x-..o-....x---", "x--o--x---------",
        ]).presence(0.7).level(-4.0),
        Arpeggio.on(Pluck, TUNE_REGISTER, BROKEN_CHORDS).presence(0.6).level(-4.0),
        Drum.on(Kick, KICK_PITCH, &["X.....o.x.......", "X......ox.....?.", "X.........x....."]).level(-5.0),
        Drum.on(Rim, RIM_PITCH, &["....X.......X..?", "....X..?....X..."]).presence(0.8).pan(-0.3),
        Drum.on(Hat, RIM_PITCH, &["x.o?", "x.oox.o?", "o.x."]).presence(0.8).level(-5.0).pan(0.3),
    ],
};

/// The theme alone, low and slow.
#[rustfmt::skip]
pub(super) const DEFEAT: Style = Style {
    tempo: 60.0,
    steps_per_bar: 16,
    swing: 0.0,
    scale: MINOR,
    transposition: 0,
    progressions: &[[0, 3, 0, 4], [0, 5, 3, 0], [0, 6, 5, 4], [0, 3, 5, 0], [0, 4, 3, 4]],
    is_driving: false,
    opens_with_theme: true,
    level: -2.0,
    parts: &[
        Chord.on(Pad, LOW_REGISTER, WHOLE_CHORD),
        Bass.on(Sub, BASS_REGISTER, WHOLE_CHORD).level(-4.0),
        Tune.on(Keys, MIDDLE_REGISTER, SLOW_TUNES).presence(0.8).level(6.0),
        Arpeggio.on(Glass, HIGH_REGISTER, HIGH_NOTES).presence(0.7),
        Drum.on(Anvil, ANVIL_PITCH, DISTANT_BLOWS).presence(0.6).level(-8.0).pan(-0.5),
    ],
};
