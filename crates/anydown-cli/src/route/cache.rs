//! The file of `route --cache`.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anydown::Level;
use anydown::formats::{Problem, write_whole};
use anydown::nav::Navigation;

use crate::terminal;

/// Bytes at the start of a file that are enough to tell navigation data from anything else.
const HEADER_BYTES: u64 = 64;

/// The navigation data at `path`. There is none if the file is missing, or was not made for `level`.
/// A file in an earlier format is brought up to date.
///
/// # Errors
/// If there is a file which is not known to be navigation data, and so must not be replaced.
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
    let navigation = Navigation::from_bytes(&bytes, level);
    if let Ok(migrated) = &navigation
        && !Navigation::is_in_current_format(&bytes)
    {
        write_whole(path, &migrated.to_bytes(level))?;
    }
    if let Err(invalid) = &navigation {
        let path = terminal::escape(path.display());
        terminal::warn(format_args!(
            "{path}: {}, so it is made again",
            invalid.cause()
        ));
    }
    Ok(navigation.ok())
}

/// Returns none for any other kind of file, without reading it all. A device or a pipe might never end.
fn read_navigation_data(path: &Path) -> io::Result<Option<Vec<u8>>> {
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    (&mut file).take(HEADER_BYTES).read_to_end(&mut bytes)?;
    if !Navigation::is_stored_in(&bytes) {
        return Ok(None);
    }
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
