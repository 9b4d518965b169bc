//! Runs the C compiler and the programs that it builds.

use std::path::PathBuf;
use std::process::Command;

/// Runs `command`, and panics with its error output unless it succeeds.
#[track_caller]
pub(crate) fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| {
        panic!("{command:?}: {error}; `scripts/test` installs what this needs")
    });
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// Returns the path of the library file `name`, which cargo builds beside the test's executable.
pub(crate) fn library_path(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(name)
}
