//! Rhythms, written as text with one character for each step. A step is a sixteenth note.
//!
//! | character | is |
//! | --- | --- |
//! | `X`, `x`, `o` | an accented, a plain and a ghost note |
//! | `?` | a ghost note that is played only now and then |
//! | `3`, `5`, `8` | in a bass line, that interval above the chord's root |
//! | `2`, `7` | in a bass line, the note of the scale just above or below the root |
//! | `-` | the last note, held |
//! | `.` | a rest |

const ACCENT_GAIN: f32 = 1.0;
const PLAIN_GAIN: f32 = 0.7;
const GHOST_GAIN: f32 = 0.35;

/// A note of a pattern.
#[derive(Clone, Copy)]
pub(super) struct Onset {
    pub(super) gain: f32,
    /// The note's length, in steps.
    pub(super) steps: usize,
    /// The degrees from the chord's root to the note, in a bass line.
    pub(super) degrees: i32,
    pub(super) is_optional: bool,
    /// The number of notes that have come before this one, counting earlier passes through the pattern.
    pub(super) ordinal: usize,
}

fn count_notes(symbols: &[u8]) -> usize {
    let is_note = |symbol: &&u8| !matches!(symbol, b'.' | b'-');
    symbols.iter().filter(is_note).count()
}

/// Returns the note that starts at `step` of a pattern that repeats for ever.
pub(super) fn onset_at(pattern: &str, step: usize) -> Option<Onset> {
    let symbols = pattern.as_bytes();
    let index = step % symbols.len();
    let symbol = symbols[index];
    let gain = match symbol {
        b'.' | b'-' => return None,
        b'X' => ACCENT_GAIN,
        b'o' | b'?' => GHOST_GAIN,
        _ => PLAIN_GAIN,
    };
    let degrees = match symbol {
        b'7' => -1,
        b'2'..=b'8' => i32::from(symbol - b'1'),
        _ => 0,
    };
    let held = symbols[index + 1..]
        .iter()
        .take_while(|&&symbol| symbol == b'-');
    Some(Onset {
        gain,
        steps: 1 + held.count(),
        degrees,
        is_optional: symbol == b'?',
        ordinal: step / symbols.len() * count_notes(symbols) + count_notes(&symbols[..index]),
    })
}
