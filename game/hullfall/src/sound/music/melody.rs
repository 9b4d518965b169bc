//! Tunes and arpeggios.
//!
//! A tune is a period of four cells, one for each chord: a motif, the motif again a step or two away, an
//! answer, and a cadence. The first note of a cell and every long note are moved to the nearest note of
//! the chord, and the others pass between them.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use super::harmony::Chord;
use super::pattern::Onset;

/// The most notes in a motif. A rhythm that has more goes through the motif again.
const MOTIF_LENGTH: usize = 10;
/// The game's theme, in degrees. It drops from the octave, catches on the sixth, and falls to the tonic.
const THEME: Motif = [7, 4, 5, 4, 2, 0, 1, 2, 4, 2];
/// The lowest and highest degrees of a motif.
const LOWEST_DEGREE: i32 = -1;
const HIGHEST_DEGREE: i32 = 7;
/// The moves from one note of a motif to the next, in degrees. Most are steps, and most fall.
const MOVES: [i32; 12] = [-1, -1, -1, -1, 1, 1, 1, -2, -2, 2, 3, 4];
/// The least move that counts as a leap, in degrees. A step back follows a leap.
const LEAP: i32 = 3;
/// The degrees by which the second cell may be moved.
const SEQUENCE_SHIFTS: [i32; 4] = [0, 1, -1, 2];
/// The length from which a note must belong to the chord, in steps.
const LONG_NOTE_STEPS: usize = 5;
/// The number of notes in the cadence, the last of which is held.
const CADENCE_NOTES: usize = 3;
/// The length of that last note, in steps.
const CADENCE_STEPS: usize = 12;

/// The orders in which an arpeggio may go through a chord's voices. Odd lengths drift against the bar.
const ARPEGGIOS: [&[usize]; 10] = [
    &[0, 1, 2, 3],
    &[3, 2, 1, 0],
    &[0, 2, 1, 3, 2, 4],
    &[0, 1, 2, 3, 2, 1],
    &[3, 0, 2, 0, 1, 0],
    &[0, 3, 2],
    &[4, 2, 3, 1, 2, 0],
    &[0, 2, 3, 0, 2, 4, 3, 2],
    &[2, 0, 3, 1, 0],
    &[0, 0, 3, 0, 2, 0, 1],
];

/// The degrees of a tune's notes, in turn.
type Motif = [i32; MOTIF_LENGTH];

/// Returns one of `options`, which must not be empty.
pub(super) fn pick<T: Copy>(options: &[T], rng: &mut Pcg32) -> T {
    *options.choose(rng).expect("there are options")
}

pub(super) fn random_arpeggio(rng: &mut Pcg32) -> &'static [usize] {
    pick(&ARPEGGIOS, rng)
}

/// Returns a random walk that turns back at the edges of its range.
fn random_motif(rng: &mut Pcg32) -> Motif {
    let range = LOWEST_DEGREE..=HIGHEST_DEGREE;
    let mut degree = rng.random_range(range.clone());
    let mut last_move = 0_i32;
    std::array::from_fn(|_| {
        let note = degree;
        last_move = if last_move.abs() >= LEAP {
            -last_move.signum()
        } else {
            pick(&MOVES, rng)
        };
        if !range.contains(&(degree + last_move)) {
            last_move = -last_move;
        }
        degree += last_move;
        note
    })
}

/// A note of a tune.
pub(super) struct TuneNote {
    pub(super) degree: i32,
    /// The note's length, in steps.
    pub(super) steps: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Tune {
    motif: Motif,
    answer: Motif,
    /// The degrees by which the second cell is moved.
    sequence_shift: i32,
}

impl Tune {
    /// Returns the game's theme, with a new answer.
    pub(super) fn theme(rng: &mut Pcg32) -> Self {
        Self::on(THEME, rng)
    }

    pub(super) fn random(rng: &mut Pcg32) -> Self {
        Self::on(random_motif(rng), rng)
    }

    /// Returns a tune with the same motif, and a new continuation.
    pub(super) fn varied(&self, rng: &mut Pcg32) -> Self {
        Self::on(self.motif, rng)
    }

    fn on(motif: Motif, rng: &mut Pcg32) -> Self {
        Self {
            motif,
            answer: random_motif(rng),
            sequence_shift: pick(&SEQUENCE_SHIFTS, rng),
        }
    }

    /// Returns the note for an onset of the rhythm in this `cell`, unless the tune has ended.
    pub(super) fn note(&self, cell: usize, onset: Onset, chord: Chord) -> Option<TuneNote> {
        let index = onset.ordinal % MOTIF_LENGTH;
        let mut steps = onset.steps;
        let mut degree = match cell {
            0 => self.motif[index],
            1 => self.motif[index] + self.sequence_shift,
            2 => self.answer[index],
            _ if onset.ordinal >= CADENCE_NOTES => return None,
            _ => {
                if onset.ordinal + 1 == CADENCE_NOTES {
                    steps = CADENCE_STEPS;
                }
                self.motif[index]
            }
        };
        if onset.ordinal == 0 || steps >= LONG_NOTE_STEPS {
            degree = chord.nearest_degree(degree);
        }
        Some(TuneNote { degree, steps })
    }
}
