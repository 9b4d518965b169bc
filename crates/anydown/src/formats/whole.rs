//! Atomic file writes: a file is replaced whole or not at all.
//!
//! 1. Symbolic links are followed to the file that they name, which need not exist.
//! 2. The content goes to a temporary file in the same folder, with the old file's mode and owner.
//! 3. The temporary file is synced to the disk, and renamed over the old file.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use tempfile::{NamedTempFile, TempPath};

use super::Problem;
use super::paths::parent_folder;

/// At most this many symbolic links are followed in a row, as on Linux.
const MAX_SYMLINKS: usize = 40;

/// Every [`Transaction`] holds this for reading, so whoever holds it for writing knows that no temporary file exists.
static WRITE_LOCK: RwLock<()> = RwLock::new(());

/// Writes a file atomically: whole or not at all.
///
/// A file that is replaced keeps its mode, and a symbolic link is followed. A device or a pipe is
/// written to directly.
///
/// # Errors
/// Fails if the file is read-only or cannot be written. An existing file is then unchanged.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Problem> {
    write_whole_with(path.as_ref(), |out| out.write_all(bytes))
}

/// Writes a file as [`write_whole`] does, but streams it from `write`, so that it is never all in memory.
pub(super) fn write_whole_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<(), Problem> {
    let write_buffered = |file: &mut File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    let is_device_or_pipe = path
        .metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    if is_device_or_pipe {
        let stream = OpenOptions::new().write(true).open(path);
        return stream
            .and_then(|mut stream| write_buffered(&mut stream))
            .map_err(|error| unwritable(path, &error));
    }
    let mut transaction = Transaction::new();
    transaction.stage(path, write_buffered)?;
    transaction.commit()
}

/// Waits for the writes in progress to finish, and blocks new ones until the returned guard is dropped.
///
/// A program that exits on a signal calls this first, so that it leaves no temporary file behind.
pub fn pause_writes() -> WritesPaused {
    WritesPaused {
        _lock: WRITE_LOCK.write().unwrap_or_else(PoisonError::into_inner),
    }
}

/// The guard that [`pause_writes`] returns. Writing a file on the thread that holds it would deadlock.
#[derive(Debug)]
#[must_use = "writes go on as soon as this is dropped"]
pub struct WritesPaused {
    _lock: RwLockWriteGuard<'static, ()>,
}

/// A set of files that are replaced together or not at all. Dropping it removes its temporary files.
pub(crate) struct Transaction {
    staged: Vec<StagedFile>,
    /// The lock is declared last, so that it is released after the temporary files are removed.
    _lock: RwLockReadGuard<'static, ()>,
}

/// A complete temporary file, and the file that it will replace.
struct StagedFile {
    temporary: TempPath,
    /// The path as the caller gave it, for messages.
    path: PathBuf,
    /// The path after following symbolic links.
    target: PathBuf,
}

/// The action that undoes one rename.
enum Rollback {
    Remove(PathBuf),
    Restore { backup: TempPath, target: PathBuf },
}

impl Transaction {
    pub(crate) fn new() -> Self {
        Self {
            staged: Vec::new(),
            _lock: WRITE_LOCK.read().unwrap_or_else(PoisonError::into_inner),
        }
    }

    /// Calls `write` to fill a temporary file, which replaces `path` on [`Self::commit`].
    pub(crate) fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let old_metadata = check_replaceable(path)?;
        let write_temporary = || {
            let target = resolve_symlinks(path)?;
            let mut temporary = create_temporary_beside(&target, |path| File::create_new(path))?;
            if let Some(old_metadata) = &old_metadata {
                copy_mode_and_owner(old_metadata, temporary.as_file())?;
            }
            write(temporary.as_file_mut())?;
            temporary.as_file().sync_all()?;
            Ok(StagedFile {
                temporary: temporary.into_temp_path(),
                path: path.to_owned(),
                target,
            })
        };
        let staged = write_temporary().map_err(|error| unwritable(path, &error))?;
        self.staged.push(staged);
        Ok(())
    }

    /// Renames the files into place in the order that they were staged. If one fails, the others are rolled back.
    pub(crate) fn commit(&mut self) -> Result<(), Problem> {
        let mut rollbacks: Vec<Rollback> = Vec::new();
        let mut folders = Vec::new();
        let count = self.staged.len();
        for (index, file) in self.staged.drain(..).enumerate() {
            // No rename can fail after the last one, so that one needs no backup.
            let is_last = index + 1 == count;
            let rollback = if is_last {
                None
            } else {
                Rollback::prepare(&file.target)
            };
            if let Err(failure) = file.temporary.persist(&file.target) {
                for rollback in rollbacks.into_iter().rev() {
                    rollback.apply();
                }
                return Err(unwritable(&file.path, &failure.error));
            }
            rollbacks.extend(rollback);
            folders.push(parent_folder(&file.target).to_owned());
        }
        folders.dedup();
        for folder in folders {
            // The files are in place by now, and not every system can sync a folder.
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Rollback {
    /// Backs up `target` as a hard link, if it exists. Returns `None` if the file system has no hard links.
    fn prepare(target: &Path) -> Option<Self> {
        if !target.exists() {
            return Some(Self::Remove(target.to_owned()));
        }
        let backup = create_temporary_beside(target, |path| fs::hard_link(target, path)).ok()?;
        Some(Self::Restore {
            backup: backup.into_temp_path(),
            target: target.to_owned(),
        })
    }

    /// Undoes the rename. An error here is ignored, because the error that caused the rollback is reported.
    fn apply(self) {
        match self {
            Self::Remove(target) => _ = fs::remove_file(target),
            Self::Restore { backup, target } => _ = backup.persist(target),
        }
    }
}

/// Refuses a path that holds anything but a writable file. Returns that file's metadata, if there is one.
pub(crate) fn check_replaceable(path: &Path) -> Result<Option<Metadata>, Problem> {
    let metadata = match path.metadata() {
        Ok(metadata) => metadata,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(unwritable(path, &error)),
    };
    if !metadata.is_file() {
        return Err(Problem::new(
            path,
            "this is a folder or a device",
            "move it, or name another place",
        ));
    }
    if metadata.permissions().readonly() {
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
    Ok(Some(metadata))
}

/// Creates the error for a failed write to `path`.
pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let fix = match error.kind() {
        ErrorKind::NotFound => "make its folder first",
        _ => "name a place with room that may be written to",
    };
    Problem::new(path, format!("the file cannot be written: {error}"), fix)
}

/// Follows symbolic links. Unlike `canonicalize`, this also follows one to a file that does not exist yet.
fn resolve_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_SYMLINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = parent_folder(&path).join(path.read_link()?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Calls `create` with an unused path in the folder of `target`.
///
/// The new name does not contain that of `target`, which may already be as long as a name can be.
fn create_temporary_beside<T>(
    target: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new()
        .prefix(".anydown-")
        .suffix(".part")
        .make_in(parent_folder(target), create)
}

/// Gives `file` the mode of `old`, and its owner and group as far as this user may.
fn copy_mode_and_owner(old: &Metadata, file: &File) -> io::Result<()> {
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
    fn a_failed_rename_rolls_back_the_files_before_it() {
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
