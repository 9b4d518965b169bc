//! Scales, keys and chords. A pitch is a MIDI note number, and a degree counts the notes of a scale from
//! its tonic, which is 0.

const OCTAVE: i32 = 12;
/// The number of degrees in an octave.
pub(super) const DEGREES: i32 = 7;
/// The degrees of a triad's notes above its root.
const TRIAD: [i32; 3] = [0, 2, 4];
/// The pitch of the A above middle C.
const CONCERT_A: i32 = 69;
/// Its frequency, in hertz.
const CONCERT_A_FREQUENCY: f32 = 440.0;

/// The semitones from the tonic to each degree.
pub(super) type Scale = [i32; DEGREES as usize];

pub(super) const MAJOR: Scale = [0, 2, 4, 5, 7, 9, 11];
pub(super) const DORIAN: Scale = [0, 2, 3, 5, 7, 9, 10];
pub(super) const MINOR: Scale = [0, 2, 3, 5, 7, 8, 10];
pub(super) const PHRYGIAN: Scale = [0, 1, 3, 5, 7, 8, 10];

/// Returns the frequency of a pitch in equal temperament, in hertz.
pub(super) fn frequency(pitch: i32) -> f32 {
    CONCERT_A_FREQUENCY * crate::sound::dsp::ratio_of((pitch - CONCERT_A) as f32)
}

/// Moves a pitch by octaves into the octave that starts at `register`.
fn fold(pitch: i32, register: i32) -> i32 {
    register + (pitch - register).rem_euclid(OCTAVE)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    /// The semitones from an A to the tonic.
    pub(super) tonic: i32,
    pub(super) scale: Scale,
}

impl Key {
    /// Returns the semitones from A to the nearest tonic.
    pub(super) fn semitones_from_a(self) -> i32 {
        fold(self.tonic, -OCTAVE / 2)
    }

    /// Returns the semitones from the tonic to a degree, which may be in any octave.
    fn interval(self, degree: i32) -> i32 {
        degree.div_euclid(DEGREES) * OCTAVE + self.scale[degree.rem_euclid(DEGREES) as usize]
    }

    /// Returns the pitch of a degree, when the tonic is in the octave that starts at `register`.
    pub(super) fn pitch(self, degree: i32, register: i32) -> i32 {
        fold(CONCERT_A + self.tonic, register) + self.interval(degree)
    }
}

/// A triad on one degree of a key.
#[derive(Clone, Copy)]
pub(super) struct Chord {
    pub(super) key: Key,
    pub(super) root: i32,
}

impl Chord {
    /// The number of notes in each octave of a chord.
    pub(super) const SIZE: usize = TRIAD.len();

    /// Returns the pitch that is `degrees` above the root, when the root is in the octave that starts at `register`.
    pub(super) fn above_root(self, degrees: i32, register: i32) -> i32 {
        let root = fold(self.key.pitch(self.root, register), register);
        root + self.key.interval(self.root + degrees) - self.key.interval(self.root)
    }

    /// Returns the chord's notes in turn, upward from `register`.
    ///
    /// Every chord is voiced in the same octave, so each voice moves by a small step from one to the next.
    pub(super) fn voice(self, index: usize, register: i32) -> i32 {
        let mut pitches = TRIAD.map(|degrees| fold(self.above_root(degrees, register), register));
        pitches.sort_unstable();
        pitches[index % Self::SIZE] + (index / Self::SIZE) as i32 * OCTAVE
    }

    /// Returns the degree of the chord that is nearest to `degree`, or the lower of two.
    pub(super) fn nearest_degree(self, degree: i32) -> i32 {
        let is_in_chord = |degree: i32| TRIAD.contains(&(degree - self.root).rem_euclid(DEGREES));
        let mut candidates = [degree, degree - 1].into_iter();
        candidates
            .find(|&degree| is_in_chord(degree))
            .unwrap_or(degree + 1)
    }
}
