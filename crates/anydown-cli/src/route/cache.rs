//! Loads the navigation data that `route --cache` keeps between runs.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anydown::Level;
use anydown::formats::{Problem, write_whole};
use anydown::nav::Navigation;

use crate::terminal;

/// The number of bytes at the start of a file that identify it as navigation data.
const HEADER_BYTES: u64 = 64;

/// Loads the navigation data at `path`, and migrates a file that is in an earlier format.
///
/// Returns `None` if the file is missing, is damaged or was not made for `level`.
///
/// # Errors
/// Returns an error if the file is not known to be navigation data, so that it is not overwritten.
pub(super) fn load(path: &Path, level: &Level) -> Result<Option<Navigation>, Problem> {
    let bytes = match read_navigation_data(path) {
        Ok(Some(bytes)) => bytes,
        Ok(None) => {
            return Err(Problem::new(
                path,
                "this is not navigation data, and would be lost",
                "name another file",
            ));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => {
            let cause = format!("the file cannot be read: {error}");
            return Err(Problem::new(
                path,
                cause,
                "check the path and its permissions",
            ));
        }
    };
    match Navigation::from_bytes(&bytes, level) {
        Ok(navigation) => {
            if !Navigation::is_in_current_format(&bytes) {
                write_whole(path, &navigation.to_bytes(level))?;
            }
            Ok(Some(navigation))
        }
        Err(invalid) => {
            let path = terminal::escape(path.display());
            let cause = invalid.cause();
            terminal::warn(format_args!("{path}: {cause}, so it is made again"));
            Ok(None)
        }
    }
}

/// Reads a file of navigation data. For any other kind of file it returns `None` without reading to
/// the end, because a device or a pipe might never end.
fn read_navigation_data(path: &Path) -> io::Result<Option<Vec<u8>>> {
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    (&mut file).take(HEADER_BYTES).read_to_end(&mut bytes)?;
    // A write that was cut short can leave an empty file, in which there is nothing to lose.
    if !bytes.is_empty() && !Navigation::is_stored_in(&bytes) {
        return Ok(None);
    }
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
