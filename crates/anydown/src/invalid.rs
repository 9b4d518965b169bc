//! The error for an invalid definition, and the validators that produce it.
//!
//! Each validator takes the key under which a scene file holds the value, so that the error can name it.

use std::fmt::{self, Display};

use glam::Vec3;

/// The largest magnitude of a length or coordinate, in metres. It keeps their squares finite.
pub(crate) const LARGEST: f32 = 1e9;
/// A suggestion may differ from the given word by one edit for each this many characters.
const CHARACTERS_PER_EDIT: usize = 3;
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
    finite(key, value)?;
    if value >= 0.0 {
        return Ok(());
    }
    let cause = format!("`{key}` is negative ({value})");
    Err(Invalid::new(key, cause, "give zero or more"))
}

/// Requires a [`finite`] number that is above zero.
pub(crate) fn positive(key: &'static str, value: f32) -> Checked {
    finite(key, value)?;
    if value > 0.0 {
        return Ok(());
    }
    let cause = format!("`{key}` is {value}");
    Err(Invalid::new(key, cause, "give a number above zero"))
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
    let fix = "give a vector that points somewhere, such as [0, -1, 0]";
    Err(Invalid::new(key, format!("`{key}` has no length"), fix))
}

/// Returns the fix for a word that is not one of the `known` names.
///
/// It suggests the closest name by edit distance, or lists the names if none is close.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let lowercase = word.to_lowercase();
    let edits_to = |name: &str| strsim::damerau_levenshtein(&lowercase, &name.to_lowercase());
    let Some((edits, closest)) = known.iter().map(|name| (edits_to(name), *name)).min() else {
        return "there is none to choose from".to_owned();
    };

    let max_edits = closest.len().max(word.len()).div_ceil(CHARACTERS_PER_EDIT);
    if edits <= max_edits {
        return format!("did you mean `{closest}`?");
    }
    let listed = &known[..known.len().min(MAX_LISTED_NAMES)];
    format!("use one of `{}`", listed.join("`, `"))
}
