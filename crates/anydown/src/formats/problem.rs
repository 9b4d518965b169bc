use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Characters of a long line that are shown on each side of the place.
const CONTEXT: usize = 50;

/// A fault in a file: where it is, what it is, and what would most likely mend it.
///
/// It displays as `file:line:column: cause`, the line itself, and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: PathBuf,
    place: Option<Place>,
    cause: String,
    fix: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    excerpt: String,
    /// Characters of the excerpt before the place.
    indent: usize,
}

impl Problem {
    /// A fault in `file` as a whole.
    pub fn new(file: impl Into<PathBuf>, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self(Box::new(Details {
            file: file.into(),
            place: None,
            cause: cause.into(),
            fix: fix.into(),
        }))
    }

    /// At byte `offset` of the file's `text`.
    #[must_use]
    pub fn at(mut self, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rsplit('\n').next().unwrap_or_default();
        let column = start.chars().count();
        let indent = column.min(CONTEXT);
        let rest = after
            .chars()
            .take_while(|c| !matches!(c, '\r' | '\n'))
            .take(CONTEXT);
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let excerpt = start
            .chars()
            .skip(column - indent)
            .chain(rest)
            .map(printable)
            .collect();
        self.0.place = Some(Place {
            line: before.matches('\n').count() + 1,
            column: column + 1,
            excerpt,
            indent,
        });
        self
    }

    /// The file that holds the fault.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The line, counted from one, if the file is text and the fault is in one place.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What would most likely mend it.
    pub fn fix(&self) -> &str {
        &self.0.fix
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            file,
            place,
            cause,
            fix,
        } = &*self.0;
        let file = escape_controls(&file.to_string_lossy());
        let cause = escape_controls(cause);
        let fix = escape_controls(fix);
        let Some(Place {
            line,
            column,
            excerpt,
            indent,
        }) = place
        else {
            return write!(f, "{file}: {cause}\n  fix: {fix}");
        };
        writeln!(f, "{file}:{line}:{column}: {cause}")?;
        write!(f, "  | {excerpt}\n  | {:indent$}^\n  fix: {fix}", "")
    }
}

/// Writes control characters as escapes, so that a name from a file cannot command the terminal.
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
