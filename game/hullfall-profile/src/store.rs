//! Keeps a profile in two copies. One is on the disk whole before the other is touched, so a kill at
//! any moment leaves a good one.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anydown::formats::Problem;

use crate::Profile;
use crate::copy::{self, Found};

const COPIES: [&str; 2] = ["profile.json", "profile.spare.json"];

/// A profile, and the folder that it lives in. Several games may have one folder open.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    profile: Profile,
    generation: u64,
    trouble: Option<Problem>,
    warnings: Vec<Problem>,
    is_read_only: bool,
}

/// Renames a damaged file to a name that nothing has.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let free = names
        .into_iter()
        .find(|name| !name.exists())
        .unwrap_or_default();
    std::fs::rename(path, &free).map(|()| free)
}

/// Has the names in `folder` on the disk. Until then, a power cut can take a new file whose content is there.
fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and some file systems cannot sync one.
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder.join("."))?.sync_all() {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported
            ) =>
        {
            Ok(())
        }
        synced => synced,
    }
}

/// Creates `folder` and any that it is in, and has each one's name on the disk.
fn create_folder(folder: &Path) -> io::Result<()> {
    let missing = folder
        .ancestors()
        .take_while(|folder| !folder.join(".").exists())
        .count();
    std::fs::create_dir_all(folder)?;
    folder
        .ancestors()
        .skip(1)
        .take(missing)
        .try_for_each(sync_folder)
}

impl Store {
    /// The platform's data folder for Hullfall, if it has one.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(dirs::data_dir()?.join("hullfall"))
    }

    fn new(folder: PathBuf, is_read_only: bool) -> Self {
        let profile = Profile::default();
        Self {
            folder,
            profile,
            generation: 0,
            trouble: None,
            warnings: Vec::new(),
            is_read_only,
        }
    }

    /// Loads the newest good copy in `folder`, or begins a profile there. It never fails: see [`Self::trouble`].
    pub fn open(folder: impl Into<PathBuf>) -> Self {
        let mut store = Self::new(folder.into(), false);
        // Writing now claims the room, and replaces a copy that was set aside.
        store.change(|_| ());
        store
    }

    /// Loads the newest good copy in `folder`, and never touches the disk again. Changes last until it is dropped.
    pub fn open_read_only(folder: impl Into<PathBuf>) -> Self {
        let mut store = Self::new(folder.into(), true);
        for name in COPIES {
            if let Found::Good(generation, profile) = copy::read(&store.folder.join(name))
                && generation > store.generation
            {
                store.generation = generation;
                store.profile = *profile;
            }
        }
        store
    }

    /// Whether changes stay off the disk.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// The folder that it lives in.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// As it now is, even if that could not be saved.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Why the last change is not on the disk, if it is not. Any later change tries again.
    pub fn trouble(&self) -> Option<&Problem> {
        self.trouble.as_ref()
    }

    /// The damaged files that have been set aside since this was last called.
    pub fn take_warnings(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.warnings)
    }

    /// Makes a change, and has it on the disk before returning, unless it [is read-only](Self::is_read_only).
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Profile) -> T) -> T {
        if self.is_read_only {
            return change(&mut self.profile);
        }
        let lock = self.lock();
        let order = self.refresh();
        let answer = change(&mut self.profile);
        self.trouble = lock.and_then(|_lock| self.write(order?)).err();
        answer
    }

    fn unwritable(path: &Path, error: &io::Error) -> Problem {
        Problem::new(
            path,
            format!("the profile cannot be saved: {error}"),
            "make room on the disk, or check the folder's permissions",
        )
    }

    fn lock(&self) -> Result<File, Problem> {
        let path = self.folder.join("lock");
        let lock = || {
            create_folder(&self.folder)?;
            let file = File::options().append(true).create(true).open(&path)?;
            file.lock().map(|()| file)
        };
        lock().map_err(|error| Self::unwritable(&self.folder, &error))
    }

    /// Takes up what another game has saved. Returns the copies, the one that matters least first.
    fn refresh(&mut self) -> Result<Vec<PathBuf>, Problem> {
        let (mut copies, mut closed) = (Vec::new(), None);
        for path in COPIES.map(|name| self.folder.join(name)) {
            let generation = match copy::read(&path) {
                Found::Good(generation, mut profile) if generation > self.generation => {
                    if self.trouble.is_some() {
                        profile.stash.catch_up_with(&self.profile.stash);
                    }
                    (self.generation, self.profile) = (generation, *profile);
                    generation
                }
                Found::Good(generation, _) => generation,
                Found::Nothing => 0,
                Found::Damaged(problem) => {
                    match set_aside(&path) {
                        Ok(aside) => self.warnings.push(Problem::new(
                            &path,
                            problem.cause(),
                            format!(
                                "nothing: it is kept as {}, and the last good copy is used",
                                aside.display()
                            ),
                        )),
                        Err(error) => closed = Some(Self::unwritable(&path, &error)),
                    }
                    0
                }
                Found::Closed(problem) => {
                    closed = Some(problem);
                    0
                }
            };
            copies.push((generation, path));
        }
        copies.sort();
        closed.map_or(Ok(copies.into_iter().map(|(_, path)| path).collect()), Err)
    }

    /// The first that fails ends it, since the other is then the only good copy.
    fn write(&mut self, order: Vec<PathBuf>) -> Result<(), Problem> {
        let generation = self.generation + 1;
        order.iter().try_for_each(|path| {
            copy::write(path, generation, &self.profile)
                .map_err(|error| Self::unwritable(path, &error))?;
            self.generation = generation;
            // After every write, since the game that created the copy may have died before it could do this.
            sync_folder(&self.folder).map_err(|error| Self::unwritable(&self.folder, &error))
        })
    }
}
