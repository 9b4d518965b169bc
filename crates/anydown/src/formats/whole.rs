//! Writes files whole or not at all.
//!
//! 1. Symbolic links are followed to the file that they name, which need not exist.
//! 2. The content goes to a temporary file in the same folder, with the old file's mode and owner.
//! 3. The temporary file is synced to the disk, and renamed over the old file.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use tempfile::{NamedTempFile, TempPath};

use super::Problem;

/// The most symbolic links that are followed in a row, as on Linux.
const MAX_LINKS: usize = 40;

/// Every [`Transaction`] holds this for reading, so whoever holds it for writing knows that no temporary file exists.
static WRITES: RwLock<()> = RwLock::new(());

/// Writes a file whole or not at all.
///
/// A file that is replaced keeps its mode, and a symbolic link is followed. A device or a pipe is
/// written to directly.
///
/// # Errors
/// If the file is read-only or cannot be written. An existing file is then unchanged.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Problem> {
    write_whole_with(path.as_ref(), |out| out.write_all(bytes))
}

/// As [`write_whole`], for content that `write` produces bit by bit, and that is never all in memory.
pub(super) fn write_whole_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<(), Problem> {
    let write_buffered = |file: &mut File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    if path
        .metadata()
        .is_ok_and(|found| !found.is_file() && !found.is_dir())
    {
        let stream = OpenOptions::new().write(true).open(path);
        return stream
            .and_then(|mut stream| write_buffered(&mut stream))
            .map_err(|error| unwritable(path, &error));
    }
    let mut transaction = Transaction::new();
    transaction.stage(path, write_buffered)?;
    transaction.commit()
}

/// Waits for the files that are being written, and holds back new ones until the result is dropped.
///
/// A program that exits on a signal calls this first, so that it leaves no temporary file behind.
pub fn pause_writes() -> WritesPaused {
    WritesPaused {
        _lock: WRITES.write().unwrap_or_else(PoisonError::into_inner),
    }
}

/// The guard that [`pause_writes`] returns. Writing a file on the thread that holds it would deadlock.
#[derive(Debug)]
#[must_use = "writes go on as soon as this is dropped"]
pub struct WritesPaused {
    _lock: RwLockWriteGuard<'static, ()>,
}

/// Files that replace others together or not at all. Dropping it removes its temporary files.
pub(crate) struct Transaction {
    staged: Vec<Staged>,
    /// Declared last, so that it is released after the temporary files are removed.
    _lock: std::sync::RwLockReadGuard<'static, ()>,
}

/// A complete temporary file, and the file that it will replace.
struct Staged {
    temporary: TempPath,
    /// The path as the caller gave it, for messages.
    path: PathBuf,
    /// The path after following symbolic links.
    target: PathBuf,
}

/// How to take back one rename.
enum Undo {
    Remove(PathBuf),
    Restore { backup: TempPath, target: PathBuf },
}

impl Transaction {
    pub(crate) fn new() -> Self {
        Self {
            staged: Vec::new(),
            _lock: WRITES.read().unwrap_or_else(PoisonError::into_inner),
        }
    }

    /// Has `write` fill a temporary file, which replaces `path` on [`Self::commit`].
    pub(crate) fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let old = check_replaceable(path)?;
        let stage = || {
            let target = follow_links(path)?;
            let mut temporary = temporary_beside(&target, |path| File::create_new(path))?;
            if let Some(old) = &old {
                copy_access(old, temporary.as_file())?;
            }
            write(temporary.as_file_mut())?;
            temporary.as_file().sync_all()?;
            Ok(Staged {
                temporary: temporary.into_temp_path(),
                path: path.to_owned(),
                target,
            })
        };
        self.staged
            .push(stage().map_err(|error| unwritable(path, &error))?);
        Ok(())
    }

    /// Renames the files into place in the order that they were staged. If one fails, the others are put back.
    pub(crate) fn commit(&mut self) -> Result<(), Problem> {
        let mut undos = Vec::new();
        let mut folders = Vec::new();
        let count = self.staged.len();
        for (
            index,
            Staged {
                temporary,
                path,
                target,
            },
        ) in self.staged.drain(..).enumerate()
        {
            let is_last = index + 1 == count;
            let undo = if is_last {
                None
            } else {
                Undo::prepare(&target)
            };
            if let Err(failure) = temporary.persist(&target) {
                for undo in undos.into_iter().rev() {
                    Undo::apply(undo);
                }
                return Err(unwritable(&path, &failure.error));
            }
            undos.extend(undo);
            folders.push(folder_of(&target).to_owned());
        }
        folders.dedup();
        for folder in folders {
            // The files are in place by now, and not every system can sync a folder.
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Undo {
    /// Returns none if `target` exists on a file system that has no hard links.
    fn prepare(target: &Path) -> Option<Self> {
        if !target.exists() {
            return Some(Self::Remove(target.to_owned()));
        }
        let backup = temporary_beside(target, |path| fs::hard_link(target, path)).ok()?;
        Some(Self::Restore {
            backup: backup.into_temp_path(),
            target: target.to_owned(),
        })
    }

    /// A failure here is not reported, because the failure that led to it is.
    fn apply(self) {
        match self {
            Self::Remove(target) => _ = fs::remove_file(target),
            Self::Restore { backup, target } => _ = backup.persist(target),
        }
    }
}

/// Refuses a path that holds anything but a writable file. Returns that file's metadata, if there is one.
pub(crate) fn check_replaceable(path: &Path) -> Result<Option<Metadata>, Problem> {
    let found = match path.metadata() {
        Ok(found) => found,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(unwritable(path, &error)),
    };
    if !found.is_file() {
        return Err(Problem::new(
            path,
            "this is a folder or a device",
            "move it, or name another place",
        ));
    }
    if found.permissions().readonly() {
        return Err(Problem::new(
            path,
            "the file is read-only",
            "make it writable, or name another place",
        ));
    }
    // A rename needs only the folder's permission, so the file's own is tested by opening it.
    OpenOptions::new()
        .write(true)
        .open(path)
        .map_err(|error| unwritable(path, &error))?;
    Ok(Some(found))
}

/// The error for a failed write to `path`.
pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let fix = match error.kind() {
        ErrorKind::NotFound => "make its folder first",
        _ => "name a place with room that may be written to",
    };
    Problem::new(path, format!("the file cannot be written: {error}"), fix)
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(path.read_link()?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The name does not contain that of `target`, which may already be as long as a name can be.
fn temporary_beside<T>(
    target: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new()
        .prefix(".anydown-")
        .suffix(".part")
        .make_in(folder_of(target), create)
}

/// Gives `file` the mode of `old`, and its owner and group as far as this user may.
fn copy_access(old: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, None, Some(old.gid()));
        _ = fchown(file, Some(old.uid()), None);
    }
    // Some file systems give every file one mode, and refuse to set it.
    if file.metadata()?.permissions() == old.permissions() {
        return Ok(());
    }
    file.set_permissions(old.permissions())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_rename_puts_back_the_files_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let mut transaction = Transaction::new();
        for path in [&old, &new, &blocked] {
            transaction
                .stage(path, |file| file.write_all(b"after"))
                .unwrap();
        }
        fs::create_dir(&blocked).unwrap();

        assert_eq!(transaction.commit().unwrap_err().file(), blocked);
        assert_eq!(fs::read_to_string(&old).unwrap(), "before");
        assert_eq!(
            folder.path().read_dir().unwrap().count(),
            2,
            "only `old` and `blocked` are left"
        );
    }
}
