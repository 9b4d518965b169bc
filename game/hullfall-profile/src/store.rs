//! Crash-safe storage of a profile in two copies. Each change goes through these steps:
//!
//! 1. Lock the folder, so that other games that use it wait.
//! 2. Read both copies. Load a newer one that another game has saved, and set aside a damaged one.
//! 3. Make the change.
//! 4. Write and sync the older copy, and only then the newer. A crash at any moment leaves a valid
//!    one.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anydown::formats::Problem;

use crate::Profile;
use crate::file::{self, FileState};

const FILE_NAMES: [&str; 2] = ["profile.json", "profile.spare.json"];
/// The generation that stands for a copy that is missing or damaged. Real ones start at 1.
const NO_GENERATION: u64 = 0;

/// A profile, and the folder that it is stored in. Several games may have the same folder open.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    profile: Profile,
    /// The generation that was last loaded or saved.
    generation: u64,
    save_error: Option<Problem>,
    warnings: Vec<Problem>,
    is_read_only: bool,
}

fn write_problem(path: &Path, error: &io::Error) -> Problem {
    let cause = format!("the profile cannot be saved: {error}");
    let fix = "make room on the disk, or check the folder's permissions";
    Problem::new(path, cause, fix)
}

/// Returns the first name for a damaged copy of `path` that no file has.
fn unused_damaged_path(path: &Path) -> PathBuf {
    (1..)
        .map(|number| path.with_extension(format!("damaged-{number}.json")))
        .find(|candidate| !candidate.exists())
        .unwrap_or_default()
}

/// Syncs the entries of `folder`. Until then, a power cut can lose a new file even if its content
/// is synced.
fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and some file systems cannot sync one.
    if cfg!(windows) {
        return Ok(());
    }
    let is_unsupported = |kind| matches!(kind, ErrorKind::InvalidInput | ErrorKind::Unsupported);
    match File::open(folder.join("."))?.sync_all() {
        Err(error) if is_unsupported(error.kind()) => Ok(()),
        result => result,
    }
}

/// Creates `folder` and its missing ancestors, and syncs the parent of each one that it creates.
fn create_folder(folder: &Path) -> io::Result<()> {
    let missing_count = folder
        .ancestors()
        .take_while(|ancestor| !ancestor.join(".").exists())
        .count();
    std::fs::create_dir_all(folder)?;
    for parent in folder.ancestors().skip(1).take(missing_count) {
        sync_folder(parent)?;
    }
    Ok(())
}

/// Creates `folder` if necessary, and locks it until the returned file is dropped.
fn lock_folder(folder: &Path) -> io::Result<File> {
    create_folder(folder)?;
    let path = folder.join("lock");
    let file = File::options().append(true).create(true).open(path)?;
    file.lock()?;
    Ok(file)
}

impl Store {
    /// Returns the platform's data folder for Hullfall, if it has one.
    pub fn default_folder() -> Option<PathBuf> {
        Some(dirs::data_dir()?.join("hullfall"))
    }

    fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            profile: Profile::default(),
            generation: NO_GENERATION,
            save_error: None,
            warnings: Vec::new(),
            is_read_only: false,
        }
    }

    /// Loads the newest valid copy in `folder`, or starts a new profile there.
    ///
    /// This never fails. If the profile cannot be saved, [`Self::save_error`] says why.
    pub fn open(folder: impl Into<PathBuf>) -> Self {
        let mut store = Self::new(folder.into());
        // Saving now reserves the disk space, and replaces a copy that was set aside.
        store.change(|_| ());
        store
    }

    /// Loads the newest valid copy in `folder`, and never uses the disk again. Changes stay in
    /// memory.
    pub fn open_read_only(folder: impl Into<PathBuf>) -> Self {
        let mut store = Self::new(folder.into());
        store.is_read_only = true;
        for name in FILE_NAMES {
            if let FileState::Valid {
                generation,
                profile,
            } = file::read(&store.folder.join(name))
            {
                store.load_if_newer(generation, *profile);
            }
        }
        store
    }

    /// Returns whether changes stay in memory.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// Returns the folder that the profile is stored in.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the profile, including any changes that could not be saved.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Returns why the last change was not saved, if it was not. The next change tries again.
    pub fn save_error(&self) -> Option<&Problem> {
        self.save_error.as_ref()
    }

    /// Returns a warning for each damaged file that has been set aside since the last call.
    pub fn take_warnings(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.warnings)
    }

    /// Changes the profile, and saves it before returning unless the store [is
    /// read-only](Self::is_read_only).
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Profile) -> T) -> T {
        if self.is_read_only {
            return change(&mut self.profile);
        }
        let lock = lock_folder(&self.folder);
        let paths = self.read_copies();
        let result = change(&mut self.profile);
        let saved = match &lock {
            Ok(_) => paths.and_then(|paths| self.write_copies(&paths)),
            Err(error) => Err(write_problem(&self.folder, error)),
        };
        self.save_error = saved.err();
        result
    }

    /// Reads both copies, and returns their paths with the older first. Fails if either must not be
    /// replaced.
    fn read_copies(&mut self) -> Result<Vec<PathBuf>, Problem> {
        let mut copies = Vec::new();
        let mut last_problem = None;
        for name in FILE_NAMES {
            let path = self.folder.join(name);
            match self.read_copy(&path) {
                Ok(generation) => copies.push((generation, path)),
                Err(problem) => last_problem = Some(problem),
            }
        }
        if let Some(problem) = last_problem {
            return Err(problem);
        }
        copies.sort();
        Ok(copies.into_iter().map(|(_, path)| path).collect())
    }

    /// Reads one copy, and returns its generation.
    fn read_copy(&mut self, path: &Path) -> Result<u64, Problem> {
        match file::read(path) {
            FileState::Valid {
                generation,
                profile,
            } => {
                self.load_if_newer(generation, *profile);
                Ok(generation)
            }
            FileState::Missing => Ok(NO_GENERATION),
            FileState::Damaged(problem) => {
                self.set_aside(path, &problem)?;
                Ok(NO_GENERATION)
            }
            FileState::Unreadable(problem) => Err(problem),
        }
    }

    /// Takes `profile` if it is newer than this store's, and adds to it any loot that could not be
    /// saved.
    fn load_if_newer(&mut self, generation: u64, mut profile: Profile) {
        if generation <= self.generation {
            return;
        }
        if self.save_error.is_some() {
            profile.stash.merge_runs(&self.profile.stash);
        }
        self.generation = generation;
        self.profile = profile;
    }

    /// Renames a damaged copy, and warns of it.
    fn set_aside(&mut self, path: &Path, problem: &Problem) -> Result<(), Problem> {
        let new_path = unused_damaged_path(path);
        std::fs::rename(path, &new_path).map_err(|error| write_problem(path, &error))?;
        let fix = format!(
            "nothing: it is kept as {}, and the last good copy is used",
            new_path.display()
        );
        self.warnings.push(Problem::new(path, problem.cause(), fix));
        Ok(())
    }

    /// Writes the copies in order. It stops at the first failure, since the other is then the only
    /// valid copy.
    fn write_copies(&mut self, paths: &[PathBuf]) -> Result<(), Problem> {
        let generation = self.generation + 1;
        for path in paths {
            file::write(path, generation, &self.profile)
                .map_err(|error| write_problem(path, &error))?;
            self.generation = generation;
            // This follows every write, since the game that created the file may have died before
            // syncing it.
            sync_folder(&self.folder).map_err(|error| write_problem(&self.folder, &error))?;
        }
        Ok(())
    }
}
