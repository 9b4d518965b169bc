//! Reads a recording of any format, one tick at a time.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anydown::formats::Problem;
use hullfall_sim::{Arena, RULES};

use super::{END_MARK, Entry, FORMAT, FORMAT_1_RULES, MAGIC, stored};
use crate::World;

/// The size of each number in the header, and of a record's length.
const NUMBER_BYTES: usize = size_of::<u32>();

pub(super) struct Reader<'a> {
    path: &'a Path,
    file: BufReader<File>,
    pub(super) format: u32,
    pub(super) rules: u32,
    ticks_read: u64,
    /// Whether the file has ended before its host finished it.
    pub(super) is_cut_short: bool,
}

fn read_problem(path: &Path, error: &io::Error) -> Problem {
    let cause = format!("the file cannot be read: {error}");
    Problem::new(path, cause, "check the path")
}

fn parse_u32(bytes: &[u8]) -> Option<u32> {
    bytes.try_into().ok().map(u32::from_le_bytes)
}

/// Returns the entries of a record, or `None` if it is malformed or has bytes left over.
fn decode_record(record: &[u8]) -> Option<Vec<Entry>> {
    match postcard::take_from_bytes::<Vec<stored::Entry>>(record) {
        Ok((entries, [])) => entries.into_iter().map(stored::Entry::into_live).collect(),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, Problem> {
        let file = File::open(path).map_err(|error| read_problem(path, &error))?;
        let mut reader = Self {
            path,
            file: BufReader::new(file),
            format: 0,
            rules: FORMAT_1_RULES,
            ticks_read: 0,
            is_cut_short: false,
        };
        reader.read_header()?;
        Ok(reader)
    }

    fn read_header(&mut self) -> Result<(), Problem> {
        let path = self.path;
        let not_a_recording = || {
            let cause = "this is not a recording of Hullfall";
            Problem::new(path, cause, "make one with --record")
        };
        if self.read_up_to(MAGIC.len())? != MAGIC {
            return Err(not_a_recording());
        }
        self.format = parse_u32(&self.read_up_to(NUMBER_BYTES)?)
            .filter(|&format| format > 0)
            .ok_or_else(not_a_recording)?;
        if self.format > FORMAT {
            let cause = format!("this recording has format {}", self.format);
            return Err(Problem::new(path, cause, "use a newer Hullfall"));
        }
        if self.format > 1 {
            self.rules = parse_u32(&self.read_up_to(NUMBER_BYTES)?).ok_or_else(not_a_recording)?;
        }
        Ok(())
    }

    /// Reads the next `length` bytes, or as many as are left.
    fn read_up_to(&mut self, length: usize) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        self.file
            .by_ref()
            .take(length as u64)
            .read_to_end(&mut bytes)
            .map_err(|error| read_problem(self.path, &error))?;
        Ok(bytes)
    }

    /// Returns the error for a record that makes no sense.
    pub(super) fn bad_record(&self, tick: u64) -> Problem {
        if self.rules > RULES {
            let cause = format!(
                "the record of tick {tick} needs rules {}, and these are {RULES}",
                self.rules
            );
            return Problem::new(self.path, cause, "use a newer Hullfall");
        }
        let cause = format!("the record of tick {tick} is damaged");
        Problem::new(self.path, cause, "copy the file again")
    }

    /// Returns the entries of the next tick, or `None` after the last.
    pub(super) fn next_tick(&mut self) -> Result<Option<Vec<Entry>>, Problem> {
        let has_end_mark = self.format > 1;
        let prefix = self.read_up_to(NUMBER_BYTES)?;
        let Some(length) = parse_u32(&prefix) else {
            self.is_cut_short = has_end_mark || !prefix.is_empty();
            return Ok(None);
        };
        if has_end_mark && length == END_MARK {
            let has_trailing_bytes = !self.read_up_to(1)?.is_empty();
            if has_trailing_bytes {
                return Err(self.bad_record(self.ticks_read));
            }
            return Ok(None);
        }
        let record = self.read_up_to(length as usize)?;
        if record.len() < length as usize {
            self.is_cut_short = true;
            return Ok(None);
        }
        let entries = decode_record(&record).ok_or_else(|| self.bad_record(self.ticks_read))?;
        self.ticks_read += 1;
        Ok(Some(entries))
    }

    /// Loads the world that an `entry` of `tick` names, if it names one.
    pub(super) fn load_world(&self, entry: &Entry, tick: u64) -> Result<Option<Arena>, Problem> {
        let world = match entry {
            Entry::World(bundle) => bundle.open().and_then(World::from_loaded),
            Entry::Generated(name, seed) => {
                World::generate(name, *seed).ok_or_else(|| self.bad_record(tick))?
            }
            Entry::Heist(config) => Ok(World::heist(*config).map_err(|_| self.bad_record(tick))?),
            _ => return Ok(None),
        };
        match world {
            Ok(world) => Ok(Some(world.arena)),
            Err(problem) => Err(self.bad_scene(tick, &problem)),
        }
    }

    /// Returns the error for a recorded scene that has this `problem`.
    fn bad_scene(&self, tick: u64, problem: &Problem) -> Problem {
        let cause = format!(
            "the scene of tick {tick} cannot be opened: {}: {}",
            problem.file().display(),
            problem.cause()
        );
        let fix = if self.rules == RULES {
            "copy the file again"
        } else {
            "replay it with the version of Hullfall that recorded it"
        };
        Problem::new(self.path, cause, fix)
    }
}
