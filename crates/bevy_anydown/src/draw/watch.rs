//! Reloads a level on a thread of its own, so that frames go on meanwhile.
//!
//! Files are polled. That works on every file system, and with editors that save by renaming.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};

use anydown::formats::Problem;
use bevy::prelude::*;

use crate::CurrentLevel;

const POLL: Duration = Duration::from_millis(50);

type Mailbox = Mutex<Option<Result<CurrentLevel, Problem>>>;
/// None for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

/// Replaces the [`CurrentLevel`] whenever its file, or one that it names, is saved.
/// A save that does not load leaves the old level, and a [`Self::problem`] to show.
#[derive(Resource, Debug)]
pub struct LevelWatcher {
    mailbox: Arc<Mailbox>,
    problem: Option<Problem>,
}

impl LevelWatcher {
    /// Watches the files of `level`, which was loaded from `path`, until this is dropped.
    pub fn new(path: impl Into<PathBuf>, level: &CurrentLevel) -> Self {
        let (mailbox, path, files) = (Arc::default(), path.into(), level.files.clone());
        let (outbox, seen) = (Arc::downgrade(&mailbox), stamps(&files));
        std::thread::spawn(move || watch(&path, files, seen, &outbox));
        Self {
            mailbox,
            problem: None,
        }
    }

    /// Why the last save did not load, if it did not.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| {
        file.metadata()
            .and_then(|about| Ok((about.modified()?, about.len())))
            .ok()
    };
    files.iter().map(stamp).collect()
}

fn watch(path: &Path, mut files: Vec<PathBuf>, mut loaded: Vec<Stamp>, outbox: &Weak<Mailbox>) {
    let mut last = loaded.clone();
    while outbox.strong_count() > 0 && !files.is_empty() {
        std::thread::sleep(POLL);
        let now = stamps(&files);
        // A file that is still changing is half written.
        if now != std::mem::replace(&mut last, now.clone()) || now == loaded {
            continue;
        }
        let result = CurrentLevel::load(path);
        loaded = now;
        let named = result.as_ref().map_or_else(
            |problem| vec![problem.file().to_owned()],
            |level| level.files.clone(),
        );
        let unwatched: Vec<PathBuf> = named
            .into_iter()
            .filter(|file| !files.contains(file))
            .collect();
        loaded.extend(stamps(&unwatched));
        files.extend(unwatched);
        if let Some(Ok(mut slot)) = outbox.upgrade().as_deref().map(Mutex::lock) {
            *slot = Some(result);
        }
    }
}

pub(crate) fn take_news(mut watcher: ResMut<LevelWatcher>, mut commands: Commands) {
    let Some(news) = watcher.mailbox.lock().ok().and_then(|mut slot| slot.take()) else {
        return;
    };
    watcher.problem = news.map(|level| commands.insert_resource(level)).err();
}
