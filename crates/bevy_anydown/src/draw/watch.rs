//! Hot-reloads a level on a background thread, so that loading does not stall frames.
//!
//! Files are polled, which works on every file system, and with editors that save by renaming.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};

use anydown::formats::Problem;
use bevy::prelude::*;

use crate::CurrentLevel;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The result of the latest reload, until the main thread takes it.
type PendingReload = Mutex<Option<Result<CurrentLevel, Problem>>>;

/// The metadata by which a change to a file is detected.
#[derive(Clone, PartialEq)]
struct FileStamp {
    modified: SystemTime,
    length: u64,
}

impl FileStamp {
    /// Returns `None` if the file does not exist.
    fn read(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            modified: metadata.modified().ok()?,
            length: metadata.len(),
        })
    }
}

/// Replaces the [`CurrentLevel`] whenever its file, or one that it refers to, is saved.
///
/// If the saved files do not load, the old level stays, and [`Self::problem`] gives the reason.
#[derive(Resource, Debug)]
pub struct LevelWatcher {
    pending: Arc<PendingReload>,
    problem: Option<Problem>,
}

impl LevelWatcher {
    /// Watches the files of `level`, which was loaded from `path`, until the watcher is dropped.
    pub fn new(path: impl Into<PathBuf>, level: &CurrentLevel) -> Self {
        let path = path.into();
        let files = level.files.clone();
        let stamps = read_stamps(&files);
        let pending = Arc::default();
        let weak_pending = Arc::downgrade(&pending);
        std::thread::spawn(move || poll_files(&path, files, stamps, &weak_pending));
        Self {
            pending,
            problem: None,
        }
    }

    /// Returns why the last reload failed, if it did.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }
}

fn read_stamps(files: &[PathBuf]) -> Vec<Option<FileStamp>> {
    files.iter().map(|file| FileStamp::read(file)).collect()
}

/// Reloads the level at `path` after each change to `files`, until the watcher is dropped.
fn poll_files(
    path: &Path,
    mut files: Vec<PathBuf>,
    mut loaded_stamps: Vec<Option<FileStamp>>,
    pending: &Weak<PendingReload>,
) {
    let mut previous_stamps = loaded_stamps.clone();
    while pending.strong_count() > 0 && !files.is_empty() {
        std::thread::sleep(POLL_INTERVAL);
        let stamps = read_stamps(&files);
        // Debounce: a file that has changed since the last poll may be half written.
        let is_changing = stamps != previous_stamps;
        previous_stamps.clone_from(&stamps);
        if is_changing || stamps == loaded_stamps {
            continue;
        }
        let result = CurrentLevel::load(path);
        loaded_stamps = stamps;
        let mut new_files = match &result {
            Ok(level) => level.files.clone(),
            Err(problem) => vec![problem.file().to_owned()],
        };
        new_files.retain(|file| !files.contains(file));
        loaded_stamps.extend(read_stamps(&new_files));
        files.extend(new_files);
        if let Some(pending) = pending.upgrade()
            && let Ok(mut slot) = pending.lock()
        {
            *slot = Some(result);
        }
    }
}

/// Takes the background thread's latest result, and makes it the current level or the problem.
pub(crate) fn apply_reload(mut watcher: ResMut<LevelWatcher>, mut commands: Commands) {
    let reload = watcher.pending.lock().ok().and_then(|mut slot| slot.take());
    match reload {
        Some(Ok(level)) => {
            commands.insert_resource(level);
            watcher.problem = None;
        }
        Some(Err(problem)) => watcher.problem = Some(problem),
        None => {}
    }
}
