//! Writes to the terminal. A failed write neither panics nor ends a game, but it decides the exit
//! code.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

static FIRST_FAILURE: OnceLock<String> = OnceLock::new();

/// Remembers the first failed write. `stream` names what was written to.
pub(crate) fn record_result(stream: &str, written: io::Result<()>) {
    if let Err(error) = written {
        _ = FIRST_FAILURE.set(format!("{stream} cannot be written: {error}"));
    }
}

/// Writes a line of the answer, on stdout.
pub(crate) fn print(line: impl Display) {
    record_result("stdout", writeln!(io::stdout(), "{line}"));
}

/// Writes a line of progress, a warning or an error, on stderr.
pub(crate) fn eprint(line: impl Display) {
    record_result("stderr", writeln!(io::stderr(), "{line}"));
}

/// Returns an error if any write so far has failed.
pub(crate) fn check() -> Result<(), &'static str> {
    FIRST_FAILURE.get().map_or(Ok(()), |failure| Err(failure))
}
