//! Writes a recording.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anydown::formats::Problem;
use hullfall_sim::{Game, RULES};

use super::{END_MARK, Entry, FORMAT, MAGIC, stored};
use crate::protocol::encode;
use crate::world::check_confined;

/// The number of ticks from one hash to the next. The file is flushed after each hash.
const HASH_INTERVAL: u64 = 60;

/// A file that a game is being written to.
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
}

fn write_problem(path: &Path, error: &io::Error) -> Problem {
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
    /// Creates a recording at `path`. It never replaces a file.
    ///
    /// # Errors
    /// If the file exists already, or cannot be written.
    pub fn create(path: &Path) -> Result<Self, Problem> {
        let mut file = File::create_new(path).map_err(|error| write_problem(path, &error))?;
        let header = [&MAGIC[..], &FORMAT.to_le_bytes(), &RULES.to_le_bytes()].concat();
        if let Err(error) = file.write_all(&header) {
            drop(file);
            _ = std::fs::remove_file(path);
            return Err(write_problem(path, &error));
        }
        Ok(Self {
            path: path.to_owned(),
            file: BufWriter::new(file),
        })
    }

    /// Appends the `entries` of the tick that `game` has just run.
    pub(crate) fn record_tick(
        &mut self,
        mut entries: Vec<Entry>,
        game: &Game,
    ) -> Result<(), Problem> {
        for entry in &entries {
            if let Entry::World(bundle) = entry {
                check_confined(bundle)?;
            }
        }
        let has_hash = game.tick().is_multiple_of(HASH_INTERVAL);
        if has_hash {
            entries.push(Entry::Hash(game.hash()));
        }
        let stored: Vec<_> = entries.iter().map(stored::Entry::from).collect();
        self.write_record(&encode(&stored), has_hash)
            .map_err(|error| write_problem(&self.path, &error))
    }

    fn write_record(&mut self, record: &[u8], should_flush: bool) -> io::Result<()> {
        self.file.write_all(&(record.len() as u32).to_le_bytes())?;
        self.file.write_all(record)?;
        if should_flush {
            self.file.flush()?;
        }
        Ok(())
    }

    /// Writes the end mark, and syncs the file to the disk.
    pub(crate) fn finish(mut self) -> Result<(), Problem> {
        self.write_end()
            .map_err(|error| write_problem(&self.path, &error))
    }

    fn write_end(&mut self) -> io::Result<()> {
        self.file.write_all(&END_MARK.to_le_bytes())?;
        self.file.flush()?;
        self.file.get_ref().sync_data()
    }
}
