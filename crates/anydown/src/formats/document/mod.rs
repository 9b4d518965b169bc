//! TOML and JSON as one tree that knows where each value was written, so that a fault found at any
//! stage, from syntax to meaning, can be shown at its line.

mod de;
mod syntax;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::files::{Files, extension};
use super::text::replace_lone_carriage_returns;
use super::{Problem, Syntax};
use crate::invalid::{Invalid, Key};

/// The top-level key with which a file tells an editor where its JSON Schema is.
pub(super) const SCHEMA_KEY: &str = "$schema";

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// The byte at which it begins.
    pub(super) offset: usize,
    pub(super) value: Value,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) key: String,
    pub(super) key_offset: usize,
    pub(super) node: Node,
}

/// Letter case does not count in a key or a choice, nor what parts its words.
pub(super) fn is_spelling_of(written: &str, known: &str) -> bool {
    let letters = |word| {
        str::bytes(word)
            .filter(|letter| !b"_- ".contains(letter))
            .map(|letter| letter.to_ascii_lowercase())
    };
    letters(written).eq(letters(known))
}

impl Node {
    /// The value of `key` in this table. A key whose value is null counts as left out.
    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else {
            return None;
        };
        let exact = entries.iter().find(|entry| entry.key == key);
        exact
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

    /// The deepest value along `path` that was written, and the rest of the path.
    pub(super) fn follow<'a>(&self, path: &'a [Key]) -> (&Self, &'a [Key]) {
        let next = match (path.first(), &self.value) {
            (Some(Key::Name(name)), _) => self.get(name),
            (Some(&Key::Index(index)), Value::List(items)) => items.get(index),
            _ => None,
        };
        next.map_or((self, path), |node| node.follow(&path[1..]))
    }
}

pub(super) struct Document {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) root: Node,
}

impl Document {
    /// JSON if the name ends so, and otherwise TOML.
    pub(super) fn open(path: &Path, files: &mut Files) -> Result<Self, Problem> {
        let syntax = if extension(path) == "json" {
            Syntax::Json
        } else {
            Syntax::Toml
        };
        Self::parse(path, files.read_document(path)?, syntax)
    }

    pub(super) fn parse(path: &Path, text: String, syntax: Syntax) -> Result<Self, Problem> {
        if text.trim().is_empty() {
            return Err(Problem::new(
                path,
                "the file is empty",
                "save or export it again",
            ));
        }
        let text = replace_lone_carriage_returns(text);
        let root = match syntax {
            Syntax::Toml => syntax::toml(&text),
            Syntax::Json => syntax::json(&text),
        };
        let mut root = root.map_err(|mistake| mistake.in_file(path, &text))?;
        if let Value::Table(entries) = &mut root.value {
            entries.retain(|entry| entry.key != SCHEMA_KEY);
        }
        Ok(Self {
            path: path.to_owned(),
            text,
            root,
        })
    }

    pub(super) fn read<T: DeserializeOwned>(&self, node: &Node) -> Result<T, Problem> {
        de::read(node).map_err(|mistake| mistake.in_file(&self.path, &self.text))
    }

    pub(super) fn problem(
        &self,
        offset: usize,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Problem {
        Problem::new(&self.path, cause, fix).at(&self.text, offset)
    }

    /// `invalid`, whose path begins at `node`, at the place where the value was written.
    pub(super) fn blame(&self, node: &Node, invalid: Invalid) -> Problem {
        self.problem(
            node.follow(&invalid.path).0.offset,
            invalid.cause,
            invalid.fix,
        )
    }

    /// Refuses a later format than `known`, before its keys can be taken for mistakes.
    pub(super) fn check_format(&self, known: u32) -> Result<(), Problem> {
        let Some(node) = self.root.get("format") else {
            return Ok(());
        };
        match self.read::<u32>(node)? {
            0 => Err(self.problem(
                node.offset,
                "there is no format 0",
                format!("write `format = {known}`"),
            )),
            format if format > known => {
                let cause = format!(
                    "the file is in format {format}, and this anydown reads up to format {known}"
                );
                Err(self.problem(node.offset, cause, "use a newer anydown"))
            }
            _ => Ok(()),
        }
    }
}
