//! Writes a recording.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anydown::formats::Problem;
use hullfall_sim::{Game, RULES};

use super::{END_MARK, Entry, FORMAT, MAGIC, stored};
use crate::wire::encode;
use crate::world::check_confined;

/// Ticks between hashes. The file is flushed with each.
const HASH_EVERY: u64 = 60;

/// A file that a game is being written to.
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    if error.kind() == io::ErrorKind::AlreadyExists {
        return Problem::new(
            path,
            "this file exists, and a recording never replaces one",
            "name a new file",
        );
    }
    Problem::new(
        path,
        format!("the recording cannot be written: {error}"),
        "name a new file in a folder with room",
    )
}

impl Recorder {
    /// Begins a new file. It never replaces one.
    ///
    /// # Errors
    /// If the file is there already, or cannot be written.
    pub fn create(path: &Path) -> Result<Self, Problem> {
        let mut file = File::create_new(path).map_err(|error| unwritable(path, &error))?;
        let header = [&MAGIC[..], &FORMAT.to_le_bytes(), &RULES.to_le_bytes()].concat();
        if let Err(error) = file.write_all(&header) {
            drop(file);
            _ = std::fs::remove_file(path);
            return Err(unwritable(path, &error));
        }
        Ok(Self {
            path: path.to_owned(),
            file: BufWriter::new(file),
        })
    }

    /// Adds the tick that `game` has just run.
    pub(crate) fn add(&mut self, mut entries: Vec<Entry>, game: &Game) -> Result<(), Problem> {
        for entry in &entries {
            if let Entry::World(bundle) = entry {
                check_confined(bundle)?;
            }
        }
        let is_checked = game.tick().is_multiple_of(HASH_EVERY);
        if is_checked {
            entries.push(Entry::Hash(game.hash()));
        }
        let record = encode(&Vec::from_iter(entries.iter().map(stored::Entry::from)));
        let mut write = || {
            self.file.write_all(&(record.len() as u32).to_le_bytes())?;
            self.file.write_all(&record)?;
            if is_checked {
                self.file.flush()
            } else {
                Ok(())
            }
        };
        write().map_err(|error| unwritable(&self.path, &error))
    }

    /// Marks the end, and has the whole file on the disk before returning.
    pub(crate) fn finish(mut self) -> Result<(), Problem> {
        let mut write = || {
            self.file.write_all(&END_MARK.to_le_bytes())?;
            self.file.flush()?;
            self.file.get_ref().sync_data()
        };
        write().map_err(|error| unwritable(&self.path, &error))
    }
}
