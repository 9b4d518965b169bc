use std::io::ErrorKind;
use std::process::ExitCode;

use anydown::Invalid;
use anydown::formats::Problem;

use crate::terminal;

/// The exit code for bad input and for a failed write.
pub(crate) const FAILED: u8 = 2;
/// The exit code that shells give to a program whose output pipe was closed.
const PIPE_CLOSED: u8 = 141;

/// Why a command stopped early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{}", terminal::describe(.0))]
    File(#[from] Problem),
    #[error("{}", terminal::escape(.0))]
    Value(#[from] Invalid),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the output cannot be written: {0}")]
    Output(#[from] std::io::Error),
}

/// Why a value is past what a command takes, and what would fit.
#[derive(Debug, thiserror::Error)]
#[error("{cause}\n  fix: {fix}")]
pub(crate) struct Refusal {
    pub(crate) cause: String,
    pub(crate) fix: String,
}

impl Refusal {
    pub(crate) fn new(cause: String, fix: String) -> Self {
        Self { cause, fix }
    }
}

impl Failure {
    /// Prints the failure on stderr, and returns its exit code.
    pub(crate) fn report(self) -> ExitCode {
        // A reader such as `head` has seen enough. That needs no message, but the command did not finish.
        if matches!(&self, Self::Output(error) if error.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::from(PIPE_CLOSED);
        }
        terminal::report(format_args!("error: {self}"));
        ExitCode::from(FAILED)
    }
}
