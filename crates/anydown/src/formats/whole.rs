use std::io::Write;
use std::path::Path;

use super::Problem;

/// Writes a file whole or not at all: beside its place first, and then under its own name.
///
/// # Errors
/// If it cannot be written. Whatever was there is then still there.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Problem> {
    let path = path.as_ref();
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let write = || {
        let mut file = std::fs::File::create(&draft)?;
        file.write_all(bytes).and_then(|()| file.sync_data())?;
        std::fs::rename(&draft, path)
    };
    write().map_err(|error| {
        _ = std::fs::remove_file(&draft);
        Problem::new(
            path,
            format!("the file cannot be written: {error}"),
            "name a place with room that may be written to",
        )
    })
}
