//! Loads a command's scene, and keeps the command from writing over what it reads.

use std::path::Path;

use anydown::Scene;
use anydown::formats::{self, Loaded, Problem};

use crate::terminal;

/// Loads a scene, and prints its warnings.
pub(crate) fn load(path: &Path) -> Result<Loaded, Problem> {
    let loaded = formats::load(path)?;
    for warning in &loaded.warnings {
        terminal::warn(terminal::describe(warning));
    }
    Ok(loaded)
}

/// Loads a scene for a command that writes `output`, which must be none of the scene's files.
pub(crate) fn load_for_output(path: &Path, output: &Path) -> Result<Scene, Problem> {
    let loaded = load(path)?;
    protect(&loaded.files, output)?;
    Ok(loaded.scene)
}

/// Refuses an `output` that is one of `inputs` under any name, symbolic link or hard link.
pub(crate) fn protect(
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
