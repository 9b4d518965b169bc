use std::io::ErrorKind;
use std::process::ExitCode;

use anydown::Invalid;
use anydown::formats::Problem;

/// Why a command stopped early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    File(#[from] Problem),
    #[error(transparent)]
    Value(#[from] Invalid),
    #[error("the output cannot be written: {0}")]
    Output(#[from] std::io::Error),
}

impl Failure {
    pub(crate) fn report(self) -> ExitCode {
        // A reader such as `head` that has seen enough is no fault.
        if matches!(&self, Self::Output(error) if error.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {self}");
        ExitCode::from(2)
    }
}
