//! The error for a definition that has no meaning.

use std::fmt::{self, Display};

use glam::Vec3;

/// No length or coordinate may exceed this many metres, so that squares of them stay finite.
pub(crate) const LARGEST: f32 = 1e9;

/// One step on the way to a value in a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Name(&'static str),
    Index(usize),
}

/// A value that has no meaning, such as a negative radius, with where it is and what to do.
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

    /// The keys that lead to the value, as in `source[2].above[1].until`.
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

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What would most likely mend it.
    pub fn fix(&self) -> &str {
        &self.fix
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}; {}", self.path(), self.cause, self.fix)
    }
}

/// Lengthens the path of an error as it travels outward.
pub(crate) trait Within: Sized {
    fn within(self, key: &'static str) -> Self;
    fn within_item(self, key: &'static str, index: usize) -> Self;
}

impl<T> Within for Result<T, Invalid> {
    fn within(self, key: &'static str) -> Self {
        self.map_err(|mut error| {
            error.path.insert(0, Key::Name(key));
            error
        })
    }

    fn within_item(self, key: &'static str, index: usize) -> Self {
        self.map_err(|mut error| {
            error.path.splice(0..0, [Key::Name(key), Key::Index(index)]);
            error
        })
    }
}

pub(crate) type Checked = Result<(), Invalid>;

pub(crate) fn finite(key: &'static str, value: f32) -> Checked {
    if value.abs() <= LARGEST {
        return Ok(());
    }
    Err(Invalid::new(
        key,
        format!("`{key}` is {value}"),
        "give a number between -1e9 and 1e9",
    ))
}

pub(crate) fn finite_vector(key: &'static str, value: Vec3) -> Checked {
    value
        .to_array()
        .into_iter()
        .try_for_each(|part| finite(key, part))
}

pub(crate) fn not_negative(key: &'static str, value: f32) -> Checked {
    finite(key, value)?;
    if value >= 0.0 {
        return Ok(());
    }
    Err(Invalid::new(
        key,
        format!("`{key}` is negative ({value})"),
        "give zero or more",
    ))
}

pub(crate) fn positive(key: &'static str, value: f32) -> Checked {
    finite(key, value)?;
    if value > 0.0 {
        return Ok(());
    }
    Err(Invalid::new(
        key,
        format!("`{key}` is {value}"),
        "give a number above zero",
    ))
}

pub(crate) fn between(key: &'static str, value: f32, least: f32, most: f32) -> Checked {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let fix = format!("give a number from {least} to {most}");
    Err(Invalid::new(key, format!("`{key}` is {value}"), fix))
}

pub(crate) fn not_zero(key: &'static str, value: Vec3) -> Checked {
    finite_vector(key, value)?;
    if value.try_normalize().is_some() {
        return Ok(());
    }
    let fix = "give a vector that points somewhere, such as [0, -1, 0]";
    Err(Invalid::new(key, format!("`{key}` has no length"), fix))
}

/// Advice for a word that is none of the `known` ones: the closest, or else the list.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let lower = word.to_lowercase();
    let closest = known
        .iter()
        .map(|name| {
            (
                strsim::damerau_levenshtein(&lower, &name.to_lowercase()),
                *name,
            )
        })
        .min()
        .filter(|(edits, name)| *edits <= name.len().max(word.len()).div_ceil(3));
    match closest {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there is none to choose from".to_owned(),
        None => format!("use one of `{}`", known[..known.len().min(30)].join("`, `")),
    }
}
