//! The errors that stop a command, and the exit codes.

use std::io::ErrorKind;
use std::process::ExitCode;

use anydown::Invalid;
use anydown::formats::Problem;

use crate::terminal;

/// The exit code when `check` has findings, or when `route` does not reach a goal.
pub(crate) const EXIT_FINDINGS: u8 = 1;
/// The exit code for bad input and for a failed write.
pub(crate) const EXIT_ERROR: u8 = 2;
/// The exit code that shells give to a program whose output pipe was closed.
const EXIT_BROKEN_PIPE: u8 = 141;

/// Why a command stopped early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{}", terminal::describe(.0))]
    File(#[from] Problem),
    #[error("{}", terminal::escape(.0))]
    Value(#[from] Invalid),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("the output cannot be written: {0}")]
    Output(#[from] std::io::Error),
}

/// A value that exceeds one of a command's limits, with advice on a value that would fit.
#[derive(Debug, thiserror::Error)]
#[error("{cause}\n  fix: {fix}")]
pub(crate) struct LimitError {
    pub(crate) cause: String,
    pub(crate) fix: String,
}

impl LimitError {
    pub(crate) fn new(cause: String, fix: String) -> Self {
        Self { cause, fix }
    }
}

impl Failure {
    /// Prints the failure on stderr, and returns its exit code.
    pub(crate) fn report(self) -> ExitCode {
        // A reader such as `head` has closed the pipe. That needs no message, but it is not a
        // success, because the command did not finish.
        if matches!(&self, Self::Output(error) if error.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::from(EXIT_BROKEN_PIPE);
        }
        terminal::report(format_args!("error: {self}"));
        ExitCode::from(EXIT_ERROR)
    }
}
