//! The error for a document's syntax and types. It rewords serde's messages for a level designer.

use std::fmt::Display;
use std::path::Path;

use serde::de::{Expected, Unexpected};
use serde_json::json;

use super::{MAX_DEPTH, is_spelling_of};
use crate::formats::Problem;
use crate::invalid::suggest;
use crate::vehicle::{CarSettings, ShipSettings};

/// The fix for a syntax error about which nothing more specific is known.
pub(super) const CHECK_PUNCTUATION: &str = "check the quotes, commas and brackets here";
/// A message quotes at most this many characters of a string.
const MAX_QUOTED_CHARS: usize = 40;
/// The tables that nest in an object's own, each with the keys that are often written outside it.
const NESTED_KEYS: [(&str, &[&str]); 3] = [
    (
        "surface",
        &["tag", "friction", "belt", "bounce", "one_way", "climbable"],
    ),
    ("motion", &["velocity", "spin", "orbit", "shuttle"]),
    ("shape", &["type", "size", "radius", "height"]),
];

/// An error from parsing or deserializing, which does not yet know its file.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(in crate::formats) struct DocumentError {
    /// The byte offset in the text, once it is known.
    offset: Option<usize>,
    cause: String,
    fix: String,
}

impl DocumentError {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            offset: None,
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    pub(super) fn nested_too_deep(offset: usize) -> Self {
        let cause = format!("values are nested over {MAX_DEPTH} deep");
        Self::new(cause, "flatten them").at(offset)
    }

    pub(super) fn number_too_large(offset: usize) -> Self {
        Self::new("this number is too large", "give a smaller one").at(offset)
    }

    /// Sets the byte offset unless there is one already, so that the innermost value is the one reported.
    pub(super) fn at(mut self, offset: usize) -> Self {
        self.offset.get_or_insert(offset);
        self
    }

    /// Attaches the error to the file at `path`, whose content is `text`.
    pub(super) fn into_problem(self, path: &Path, text: &str) -> Problem {
        Problem::new(path, self.cause, self.fix).at(text, self.offset.unwrap_or(0))
    }
}

impl serde::de::Error for DocumentError {
    /// Splits a message of the form `cause; fix`. A message with no semicolon gets a general fix.
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        match message.split_once("; ") {
            Some((cause, fix)) => Self::new(cause, fix),
            None => Self::new(message, "correct this value"),
        }
    }

    fn invalid_type(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let cause = format!("{} does not fit here", describe_unexpected(unexpected));
        let expected = expected.to_string();
        let wanted = match (expected.as_str(), unexpected) {
            ("a sequence", Unexpected::Map) => {
                "a list: in TOML, [ ... ] or a [[double-bracketed]] heading"
            }
            _ => describe_expected(&expected),
        };
        Self::new(cause, format!("give {wanted}"))
    }

    fn invalid_value(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(unexpected, expected)
    }

    fn unknown_variant(name: &str, variants: &'static [&'static str]) -> Self {
        let cause = format!("`{name}` is not one of the choices");
        Self::new(cause, suggest(name, variants.iter().copied()))
    }

    fn unknown_field(key: &str, fields: &'static [&'static str]) -> Self {
        let tables = find_nested_tables(key, fields);
        let fix = if fields.is_empty() {
            "remove it".to_owned()
        } else if let Some(table) = tables.first() {
            let all = tables.join("` or `");
            format!("put it under `{all}`, as in `{table} = {{ {key} = ... }}`")
        } else {
            suggest(key, fields.iter().copied())
        };
        Self::new(format!("unknown key `{key}`"), fix)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is missing"), format!("add `{key}`"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is given twice"), "keep one")
    }
}

/// Returns those of `fields` that are tables in which `key` belongs.
fn find_nested_tables(key: &str, fields: &[&str]) -> Vec<&'static str> {
    let mut tables = Vec::new();
    for (table, keys) in NESTED_KEYS {
        if keys.iter().any(|known| is_spelling_of(key, known)) {
            tables.push(table);
        }
    }
    let car = ("car", json!(CarSettings::default()));
    let ship = ("ship", json!(ShipSettings::default()));
    for (table, defaults) in [car, ship] {
        let mut keys = defaults.as_object().into_iter().flat_map(|map| map.keys());
        if keys.any(|known| is_spelling_of(key, known)) {
            tables.push(table);
        }
    }
    tables.retain(|table| fields.contains(table));
    tables
}

/// Describes the value that is written in the file.
fn describe_unexpected(unexpected: Unexpected<'_>) -> String {
    match unexpected {
        Unexpected::Seq => "a list".to_owned(),
        Unexpected::Map => "a table".to_owned(),
        Unexpected::Unit => "null".to_owned(),
        Unexpected::Str(text) => format!("the text \"{text:.MAX_QUOTED_CHARS$}\""),
        Unexpected::Float(number) => format!("the number {number}"),
        Unexpected::Signed(number) => format!("the number {number}"),
        other => other.to_string(),
    }
}

/// Translates what a serde visitor expects, which is often the name of a Rust type, into plain words.
fn describe_expected(expected: &str) -> &str {
    match expected {
        "f32" | "f64" => "a number",
        "i32" | "i64" => "a whole number",
        "u32" | "u64" | "usize" => "a whole number, zero or more",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65,535",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in square brackets, even for one item",
        // glam's vectors expect "a sequence of 3 f32 values", and the like.
        _ if expected.ends_with("f32 values") => "a list of numbers, such as [0, 1, 0]",
        _ if expected.starts_with("struct ") || expected == "a map" => "a table of keys",
        _ => expected,
    }
}
