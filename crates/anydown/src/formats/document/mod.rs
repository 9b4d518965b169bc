//! One syntax tree for TOML and JSON, in which every key and value keeps the start of its span.
//!
//! An error from any stage can therefore be shown at its line:
//!
//! 1. `from_toml` or `from_json` parses the text into a tree of [`Node`]s.
//! 2. [`Document::deserialize`] fills a Rust type from a node, through the serde deserializer in `de`.
//! 3. The caller validates the result, and [`Document::locate`] maps an invalid value back to its span.

mod de;
mod error;
mod from_json;
mod from_toml;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::file_reader::FileReader;
use super::paths::lowercase_extension;
use super::text::replace_lone_carriage_returns;
use super::{Problem, Syntax};
use crate::invalid::{Invalid, Key};

/// The top-level key with which a file tells an editor where its JSON Schema is.
pub(super) const SCHEMA_KEY: &str = "$schema";
/// The name with which a struct asks to be given an array too, if that is written in its place.
pub(super) const ARRAY_OR_TABLE: &str = "array or table";
/// Values that are nested deeper than this are refused, before they can overflow the stack.
const MAX_DEPTH: usize = 100;

/// A value, and the place in the text at which it is written.
#[derive(Clone, Debug)]
pub(super) struct Node {
    /// The byte offset at which the value's span starts.
    pub(super) offset: usize,
    pub(super) value: Value,
}

/// A TOML or JSON value. A JSON object is a table, and a TOML date is a string.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Node>),
    /// A table holds its entries in the order in which they are written.
    Table(Vec<Entry>),
}

/// A key/value pair of a table.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) key: String,
    /// The byte offset at which the key's span starts.
    pub(super) key_offset: usize,
    pub(super) node: Node,
}

/// Compares two keys or variant names, ignoring letter case, underscores, hyphens and spaces.
pub(super) fn is_spelling_of(written: &str, known: &str) -> bool {
    let letters = |word| {
        str::bytes(word)
            .filter(|letter| !b"_- ".contains(letter))
            .map(|letter| letter.to_ascii_lowercase())
    };
    letters(written).eq(letters(known))
}

/// Lowercases `word` if it is a boolean in any letter case. Spreadsheets write `TRUE`, and Python `True`.
fn lowercase_if_boolean(word: &mut str) {
    if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
        word.make_ascii_lowercase();
    }
}

impl Node {
    /// Returns the value of `key`, if this node is a table. A key whose value is null counts as absent.
    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else {
            return None;
        };
        let exact_match = entries.iter().find(|entry| entry.key == key);
        exact_match
            .or_else(|| entries.iter().find(|entry| is_spelling_of(&entry.key, key)))
            .map(|entry| &entry.node)
            .filter(|node| !node.is_null())
    }

    pub(super) fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Follows `path` as far as it exists. Returns the node that is reached, and the rest of the path.
    pub(super) fn descend<'a>(&self, path: &'a [Key]) -> (&Self, &'a [Key]) {
        let child = match (path.first(), &self.value) {
            (Some(Key::Name(name)), _) => self.get(name),
            (Some(&Key::Index(index)), Value::Array(items)) => items.get(index),
            _ => None,
        };
        match child {
            Some(child) => child.descend(&path[1..]),
            None => (self, path),
        }
    }

    /// Returns the node at `path`, or `None` if any part of the path is absent.
    pub(super) fn find(&self, path: &[Key]) -> Option<&Self> {
        let (node, rest) = self.descend(path);
        rest.is_empty().then_some(node)
    }

    /// Returns the byte offset of the node at `path`, or else of its nearest ancestor that exists.
    pub(super) fn nearest_offset(&self, path: &[Key]) -> usize {
        let (node, _) = self.descend(path);
        node.offset
    }
}

/// A parsed TOML or JSON file, which keeps its text for error messages.
pub(super) struct Document {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) root: Node,
}

impl Document {
    /// Reads and parses the file at `path`: as JSON if its extension is `.json`, and otherwise as TOML.
    pub(super) fn open(path: &Path, files: &mut FileReader) -> Result<Self, Problem> {
        let syntax = if lowercase_extension(path) == "json" {
            Syntax::Json
        } else {
            Syntax::Toml
        };
        Self::parse(path, files.read_document(path)?, syntax)
    }

    /// Parses `text`, and drops its top-level [`SCHEMA_KEY`]. `path` only labels errors.
    pub(super) fn parse(path: &Path, text: String, syntax: Syntax) -> Result<Self, Problem> {
        if text.trim().is_empty() {
            let fix = "save or export it again";
            return Err(Problem::new(path, "the file is empty", fix));
        }
        let text = replace_lone_carriage_returns(text);
        let parsed = match syntax {
            Syntax::Toml => from_toml::parse(&text),
            Syntax::Json => from_json::parse(&text),
        };
        let mut root = parsed.map_err(|error| error.into_problem(path, &text))?;
        if let Value::Table(entries) = &mut root.value {
            entries.retain(|entry| entry.key != SCHEMA_KEY);
        }
        Ok(Self {
            path: path.to_owned(),
            text,
            root,
        })
    }

    /// Deserializes `node`, whose offsets must refer to this document's text.
    pub(super) fn deserialize<T: DeserializeOwned>(&self, node: &Node) -> Result<T, Problem> {
        T::deserialize(node)
            .map_err(|error| error.at(node.offset).into_problem(&self.path, &self.text))
    }

    /// Creates an error at byte `offset` of the document.
    pub(super) fn problem_at(
        &self,
        offset: usize,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Problem {
        Problem::new(&self.path, cause, fix).at(&self.text, offset)
    }

    /// Converts a validation error, whose key path starts at `node`, into an error at the value's span.
    pub(super) fn locate(&self, node: &Node, invalid: Invalid) -> Problem {
        let offset = node.nearest_offset(&invalid.path);
        self.problem_at(offset, invalid.cause, invalid.fix)
    }

    /// Refuses a document whose `format` is 0 or later than `max_format`.
    ///
    /// Call this before deserializing, so that the new keys of a later format are not reported as typos.
    pub(super) fn check_format(&self, max_format: u32) -> Result<(), Problem> {
        let Some(node) = self.root.get("format") else {
            return Ok(());
        };
        let format: u32 = self.deserialize(node)?;
        if format == 0 {
            let fix = format!("write `format = {max_format}`");
            return Err(self.problem_at(node.offset, "there is no format 0", fix));
        }
        if format > max_format {
            let cause = format!(
                "the file is in format {format}, and this anydown reads up to format {max_format}"
            );
            return Err(self.problem_at(node.offset, cause, "use a newer anydown"));
        }
        Ok(())
    }
}
