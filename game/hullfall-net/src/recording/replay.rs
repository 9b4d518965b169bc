//! Reads a recording of any format, and runs it again.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anydown::formats::Problem;
use hullfall_sim::{Arena, Command, Game, Order, PlayerId, RULES};
use serde::Serialize;

use super::{END_MARK, Entry, FORMAT, FORMAT_1_RULES, MAGIC, stored};
use crate::World;

/// How a replay went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Replay {
    /// The recording's format.
    pub format: u32,
    /// The version of the rules that the game was recorded under.
    pub rules: u32,
    /// Those are not today's rules, so the replay may differ although the recording is whole.
    pub rules_changed: bool,
    /// Ticks in the recording. All of them were run.
    pub ticks: u64,
    /// Hashes in the recording.
    pub hashes: u64,
    /// Hashes that matched.
    pub hashes_matched: u64,
    /// The tick after which the first hash did not match.
    pub diverged_at: Option<u64>,
    /// The host did not finish the file. In format 1, that shows only if it ends in the middle of a tick.
    pub is_cut_short: bool,
}

/// Gives a recording's entries, a tick at a time.
pub(super) struct Reader<'a> {
    path: &'a Path,
    file: BufReader<File>,
    format: u32,
    rules: u32,
    /// Ticks that have been read.
    ticks: u64,
    is_cut_short: bool,
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(
        path,
        format!("the file cannot be read: {error}"),
        "check the path",
    )
}

fn number(bytes: &[u8]) -> Option<u32> {
    bytes.try_into().ok().map(u32::from_le_bytes)
}

impl<'a> Reader<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, Problem> {
        let file = BufReader::new(File::open(path).map_err(|error| unreadable(path, &error))?);
        let mut reader = Self {
            path,
            file,
            format: 0,
            rules: FORMAT_1_RULES,
            ticks: 0,
            is_cut_short: false,
        };
        let foreign = || {
            Problem::new(
                path,
                "this is not a recording of Hullfall",
                "make one with --record",
            )
        };
        if reader.take(MAGIC.len() as u32)? != MAGIC {
            return Err(foreign());
        }
        reader.format = number(&reader.take(4)?)
            .filter(|&format| format > 0)
            .ok_or_else(foreign)?;
        if reader.format > FORMAT {
            let cause = format!("this recording has format {}", reader.format);
            return Err(Problem::new(path, cause, "use a newer Hullfall"));
        }
        if reader.format > 1 {
            reader.rules = number(&reader.take(4)?).ok_or_else(foreign)?;
        }
        Ok(reader)
    }

    /// The next `length` bytes, or as many as there are.
    fn take(&mut self, length: u32) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        let read = self
            .file
            .by_ref()
            .take(length.into())
            .read_to_end(&mut bytes);
        read.map(|_| bytes)
            .map_err(|error| unreadable(self.path, &error))
    }

    fn damaged(&self, tick: u64) -> Problem {
        if self.rules > RULES {
            let cause = format!(
                "the record of tick {tick} needs rules {}, and these are {RULES}",
                self.rules
            );
            return Problem::new(self.path, cause, "use a newer Hullfall");
        }
        Problem::new(
            self.path,
            format!("the record of tick {tick} is damaged"),
            "copy the file again",
        )
    }

    /// None after the last tick.
    pub(super) fn next_tick(&mut self) -> Result<Option<Vec<Entry>>, Problem> {
        let has_end_mark = self.format > 1;
        let prefix = self.take(4)?;
        let Some(length) = number(&prefix) else {
            self.is_cut_short = has_end_mark || !prefix.is_empty();
            return Ok(None);
        };
        if has_end_mark && length == END_MARK {
            return if self.take(1)?.is_empty() {
                Ok(None)
            } else {
                Err(self.damaged(self.ticks))
            };
        }
        let record = self.take(length)?;
        if record.len() < length as usize {
            self.is_cut_short = true;
            return Ok(None);
        }
        let entries = match postcard::take_from_bytes::<Vec<stored::Entry>>(&record) {
            Ok((entries, [])) => entries.into_iter().map(stored::Entry::into_live).collect(),
            _ => None,
        };
        let entries = entries.ok_or_else(|| self.damaged(self.ticks))?;
        self.ticks += 1;
        Ok(Some(entries))
    }

    /// The world that an `entry` of `tick` begins, if it begins one.
    fn arena(&self, entry: &Entry, tick: u64) -> Result<Option<Arena>, Problem> {
        let world = match entry {
            Entry::World(bundle) => bundle.open().and_then(World::from_loaded),
            Entry::Generated(name, seed) => {
                World::generate(name, *seed).ok_or_else(|| self.damaged(tick))?
            }
            Entry::Heist(contract) => Ok(World::heist(*contract).map_err(|_| self.damaged(tick))?),
            _ => return Ok(None),
        };
        let world = world.map_err(|problem| {
            let (file, cause) = (problem.file().display(), problem.cause());
            let fix = match self.rules == RULES {
                true => "copy the file again",
                false => "replay it with the version of Hullfall that recorded it",
            };
            Problem::new(
                self.path,
                format!("the scene of tick {tick} cannot be opened: {file}: {cause}"),
                fix,
            )
        })?;
        Ok(Some(world.arena))
    }
}

/// Runs a recording again to its end, under today's rules, and checks its hashes.
///
/// # Errors
/// If the file cannot be read, is not a recording, or is damaged.
pub fn replay(path: &Path) -> Result<Replay, Problem> {
    let mut reader = Reader::open(path)?;
    let Reader { format, rules, .. } = reader;
    let mut outcome = Replay {
        format,
        rules,
        rules_changed: rules != RULES,
        ..Replay::default()
    };
    let mut game = None::<Game>;
    while let Some(entries) = reader.next_tick()? {
        let tick = outcome.ticks;
        let mut commands = Vec::new();
        for entry in &entries {
            commands.extend(entry.commands(tick));
            let Some(arena) = reader.arena(entry, tick)? else {
                continue;
            };
            if game.is_some() {
                commands.push(Command {
                    tick,
                    player: PlayerId::FIRST,
                    order: Order::Reload(arena),
                });
            } else {
                game = Some(Game::new(arena));
            }
        }
        let game = game.as_mut().ok_or_else(|| reader.damaged(tick))?;
        game.step(&commands);
        outcome.ticks += 1;
        if let Some(&Entry::Hash(hash)) = entries.last() {
            outcome.hashes += 1;
            let replayed_hash = match format {
                1 => game.format_1_hash(),
                _ => game.hash(),
            };
            if hash == replayed_hash {
                outcome.hashes_matched += 1;
            } else {
                outcome.diverged_at.get_or_insert(tick);
            }
        }
    }
    Ok(Replay {
        is_cut_short: reader.is_cut_short,
        ..outcome
    })
}
