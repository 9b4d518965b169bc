//! The error for an invalid definition, and the validators that produce it.
//!
//! Each validator takes the key under which a scene file holds the value, so that the error can name it.

use std::fmt::{self, Display};

use glam::Vec3;

/// The largest magnitude of a length or coordinate, in metres. It keeps their squares finite.
pub(crate) const LARGEST: f32 = 1e9;
/// A suggestion may differ from the given word by one edit for each this many characters.
const CHARACTERS_PER_EDIT: usize = 3;
/// A word within this many edits of a name is taken for a typo, before anything else is tried.
const MAX_TYPO_EDITS: usize = 2;
/// Two forms of one word begin with at least this many of the same letters.
const MIN_STEM_LETTERS: usize = 4;
/// Each of them ends in at most this many more.
const MAX_ENDING_LETTERS: usize = 4;
/// Words that people bring from other engines, each with the key that does that job here.
const SYNONYMS: [(&str, &str); 14] = [
    ("time", "tick"),
    ("frame", "tick"),
    ("duration", "ticks"),
    ("jump_height", "jump_speed"),
    ("jump_force", "jump_speed"),
    ("speed", "walk_speed"),
    ("run_speed", "walk_speed"),
    ("move_speed", "walk_speed"),
    ("sprint_speed", "sprint_factor"),
    ("slope_limit", "max_slope"),
    ("step_offset", "step_height"),
    ("restitution", "bounce"),
    ("fov", "field_of_view"),
    ("damping", "lag"),
];
/// The most names that are listed when none of them is close enough to suggest.
const MAX_LISTED_NAMES: usize = 30;

/// One segment of the path to a value in a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Name(&'static str),
    Index(usize),
}

/// An invalid value, such as a negative radius. The error says where the value is and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    pub(crate) path: Vec<Key>,
    pub(crate) cause: String,
    pub(crate) fix: String,
}

impl Invalid {
    pub(crate) fn new(key: &'static str, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            path: vec![Key::Name(key)],
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    /// Returns the keys that lead to the value, as in `source[2].above[1].until`.
    pub fn path(&self) -> String {
        let mut text = String::new();
        for key in &self.path {
            match key {
                Key::Name(name) if text.is_empty() => text.push_str(name),
                Key::Name(name) => text.push_str(&format!(".{name}")),
                Key::Index(index) => text.push_str(&format!("[{index}]")),
            }
        }
        text
    }

    /// Returns a description of what is wrong with the value.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Returns the change that is most likely to fix the value.
    pub fn fix(&self) -> &str {
        &self.fix
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}; {}", self.path(), self.cause, self.fix)
    }
}

/// Prefixes the path of an error as it propagates out of a nested value.
pub(crate) trait Within: Sized {
    /// Prefixes the path with `key`.
    fn within(self, key: &'static str) -> Self;
    /// Prefixes the path with `key[index]`.
    fn within_item(self, key: &'static str, index: usize) -> Self;
}

impl<T> Within for Result<T, Invalid> {
    fn within(mut self, key: &'static str) -> Self {
        if let Err(error) = &mut self {
            error.path.insert(0, Key::Name(key));
        }
        self
    }

    fn within_item(mut self, key: &'static str, index: usize) -> Self {
        if let Err(error) = &mut self {
            error.path.splice(0..0, [Key::Name(key), Key::Index(index)]);
        }
        self
    }
}

/// The result of validating a value.
pub(crate) type Checked = Result<(), Invalid>;

/// Requires a number whose magnitude is at most [`LARGEST`].
pub(crate) fn finite(key: &'static str, value: f32) -> Checked {
    if value.abs() <= LARGEST {
        return Ok(());
    }
    let cause = format!("`{key}` is {value}");
    let fix = "give a number between -1e9 and 1e9";
    Err(Invalid::new(key, cause, fix))
}

/// Requires every component of a vector to be [`finite`].
pub(crate) fn finite_vector(key: &'static str, value: Vec3) -> Checked {
    for component in value.to_array() {
        finite(key, component)?;
    }
    Ok(())
}

/// Requires a [`finite`] number that is zero or more.
pub(crate) fn not_negative(key: &'static str, value: f32) -> Checked {
    if value >= 0.0 || value.is_nan() {
        return between(key, value, 0.0, LARGEST);
    }
    let cause = format!("`{key}` is negative ({value})");
    Err(Invalid::new(key, cause, "give zero or more"))
}

/// Requires a [`finite`] number that is above zero.
pub(crate) fn positive(key: &'static str, value: f32) -> Checked {
    if value > 0.0 && value <= LARGEST {
        return Ok(());
    }
    let fix = if value > LARGEST {
        "give a number above zero, and at most 1e9"
    } else {
        "give a number above zero"
    };
    Err(Invalid::new(key, format!("`{key}` is {value}"), fix))
}

/// Requires a number from `min` to `max`, inclusive.
pub(crate) fn between(key: &'static str, value: f32, min: f32, max: f32) -> Checked {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    let fix = format!("give a number from {min} to {max}");
    Err(Invalid::new(key, format!("`{key}` is {value}"), fix))
}

/// Requires a finite vector that can be normalized.
pub(crate) fn not_zero(key: &'static str, value: Vec3) -> Checked {
    finite_vector(key, value)?;
    if value.try_normalize().is_some() {
        return Ok(());
    }
    let fix = "give a direction, in which at least one number is not zero";
    Err(Invalid::new(key, format!("`{key}` has no length"), fix))
}

/// Requires a name that has more than white space in it.
#[cfg(any(feature = "motion", feature = "scene"))]
pub(crate) fn not_blank(key: &'static str, name: &str) -> Checked {
    if !name.trim().is_empty() {
        return Ok(());
    }
    let fix = "give a name, by which other tables and your game can refer to it";
    Err(Invalid::new(key, format!("`{key}` is empty"), fix))
}

/// Returns the fix for a word that is not one of the `known` names.
///
/// It offers the first of these that exists:
///
/// 1. The name of which the word is a synonym.
/// 2. The name of which it is a typo.
/// 3. The names that begin with the same word, as `jump_cut` and `jump_buffer` do.
/// 4. A name that is close for its length.
/// 5. The names that differ from it only in their ending, as `carries` does from `carry`.
/// 6. A list of the names.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let lowercase = word.to_lowercase();
    for (synonym, name) in SYNONYMS {
        if synonym == lowercase && known.contains(&name) {
            return format!("did you mean `{name}`?");
        }
    }

    let edits_to = |name: &str| strsim::damerau_levenshtein(&lowercase, &name.to_lowercase());
    let Some((edits, closest)) = known.iter().map(|name| (edits_to(name), *name)).min() else {
        return "there is none to choose from".to_owned();
    };
    let is_close = edits <= (closest.len().max(word.len()) / CHARACTERS_PER_EDIT).max(1);
    let mut related = known.clone();
    related.retain(|name| first_word(name) == first_word(&lowercase));
    if is_close && (edits <= MAX_TYPO_EDITS || related.is_empty()) {
        return format!("did you mean `{closest}`?");
    }
    if related.is_empty() {
        related.extend(known.iter().filter(|name| has_same_stem(&lowercase, name)));
    }

    let list =
        |names: &[&str], separator| names[..names.len().min(MAX_LISTED_NAMES)].join(separator);
    if related.is_empty() {
        format!("use one of `{}`", list(&known, "`, `"))
    } else {
        format!("did you mean `{}`?", list(&related, "` or `"))
    }
}

/// Returns whether two words are the same but for their last few letters.
fn has_same_stem(a: &str, b: &str) -> bool {
    let stem = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    stem >= MIN_STEM_LETTERS && a.len().max(b.len()) <= stem + MAX_ENDING_LETTERS
}

fn first_word(name: &str) -> &str {
    name.split_once('_').map_or(name, |(first, _)| first)
}
