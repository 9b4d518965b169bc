//! The error that every reader and writer of files returns.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::invalid::Invalid;

/// An excerpt shows at most this many characters on each side of the error's column.
const EXCERPT_CONTEXT_CHARS: usize = 50;

/// An error in a file, with its location, its cause and its most likely fix.
///
/// It displays as `file:line:column: cause`, followed by an excerpt of the line and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: PathBuf,
    location: Option<Location>,
    cause: String,
    fix: String,
}

/// A position in a text file. Lines and columns count from one.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Location {
    line: usize,
    column: usize,
    excerpt: String,
    /// The number of characters in the excerpt before the one that the caret points at.
    caret_indent: usize,
}

impl Location {
    /// Finds the line and the column of byte `offset` in `text`.
    fn new(text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line_start = before.rsplit('\n').next().unwrap_or_default();
        let chars_before = line_start.chars().count();
        let caret_indent = chars_before.min(EXCERPT_CONTEXT_CHARS);
        let left = line_start.chars().skip(chars_before - caret_indent);
        let right = after
            .chars()
            .take_while(|c| !matches!(c, '\r' | '\n'))
            .take(EXCERPT_CONTEXT_CHARS);
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        Self {
            line: before.matches('\n').count() + 1,
            column: chars_before + 1,
            excerpt: left.chain(right).map(printable).collect(),
            caret_indent,
        }
    }
}

impl Problem {
    /// Creates an error about `file` as a whole.
    pub fn new(file: impl Into<PathBuf>, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self(Box::new(Details {
            file: file.into(),
            location: None,
            cause: cause.into(),
            fix: fix.into(),
        }))
    }

    /// Creates an error about `file` as a whole, whose content failed validation.
    pub(super) fn from_invalid(file: &Path, invalid: &Invalid) -> Self {
        Self::new(file, invalid.cause(), invalid.fix())
    }

    /// Locates the error at byte `offset` of the file's `text`.
    #[must_use]
    pub fn at(mut self, text: &str, offset: usize) -> Self {
        self.0.location = Some(Location::new(text, offset));
        self
    }

    /// Locates the error at `token`, which must be a subslice of the file's `text`.
    pub(super) fn at_token(self, text: &str, token: &str) -> Self {
        self.at(text, token.as_ptr().addr() - text.as_ptr().addr())
    }

    /// Returns the path of the file that holds the error.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// Returns the error's line, counted from one, if the file is text and the error is in one place.
    pub fn line(&self) -> Option<usize> {
        self.0.location.as_ref().map(|location| location.line)
    }

    /// Returns a description of what is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Returns advice on the most likely fix.
    pub fn fix(&self) -> &str {
        &self.0.fix
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = escape_controls(&self.file().to_string_lossy());
        let cause = escape_controls(self.cause());
        match &self.0.location {
            None => writeln!(f, "{file}: {cause}")?,
            Some(location) => {
                writeln!(f, "{file}:{}:{}: {cause}", location.line, location.column)?;
                writeln!(f, "  | {}", location.excerpt)?;
                writeln!(f, "  | {}^", " ".repeat(location.caret_indent))?;
            }
        }
        write!(f, "  fix: {}", escape_controls(self.fix()))
    }
}

/// Escapes control characters, so that a name from a file cannot send commands to the terminal.
fn escape_controls(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_control() {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}
