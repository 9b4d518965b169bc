//! Loads a command's scene, and stops the command from overwriting its own input.

use std::path::Path;

use anydown::Scene;
use anydown::formats::{self, Loaded, Problem};

use crate::terminal;

/// Returns whether `path` ends in `extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// Loads a scene, and prints its warnings.
pub(crate) fn load(path: &Path) -> Result<Loaded, Problem> {
    let loaded = formats::load(path)?;
    for warning in &loaded.warnings {
        terminal::warn(terminal::describe(warning));
    }
    Ok(loaded)
}

/// Loads a scene for a command that writes `output`, which must not be one of the scene's files.
pub(crate) fn load_for_output(path: &Path, output: &Path) -> Result<Scene, Problem> {
    let loaded = load(path)?;
    check_not_input(&loaded.files, output)?;
    Ok(loaded.scene)
}

/// Returns an error if `output` is one of `inputs`, under any name, symbolic link or hard link.
pub(crate) fn check_not_input(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    output: &Path,
) -> Result<(), Problem> {
    // Comparing files opens them, and opening a pipe would wait for its other end.
    if !output.is_file() {
        return Ok(());
    }
    for input in inputs {
        let input = input.as_ref();
        if input.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
            let cause = format!(
                "this command reads this file, as `{}`, and it would be lost",
                input.display()
            );
            return Err(Problem::new(
                output,
                cause,
                "name another place for the output",
            ));
        }
    }
    Ok(())
}
