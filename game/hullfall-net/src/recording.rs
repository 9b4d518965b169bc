//! A game as the commands that made it, with hashes to check a replay against.
//!
//! The file is `HULLFALL`, a format version of four bytes, and then one record after another, each
//! a length of four bytes and a list of entries in postcard's encoding. A record is a tick. It is
//! written as the game goes, so a host that dies leaves a recording of all but its last second.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anydown::formats::{Bundle, Problem};
use hullfall_sim::heist::{Choice, Contract, Loadout};
use hullfall_sim::{Command, Game, Order, PlayerId};
use serde::{Deserialize, Serialize};

use crate::wire::{decode, encode};
use crate::world::Recipe;
use crate::{Controls, World};

const MAGIC: &[u8; 8] = b"HULLFALL";
const FORMAT: u32 = 1;
/// Ticks between hashes.
const HASH_EVERY: u64 = 60;

/// One thing in a tick. These are stored, so add only at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// Always whole, so that a recording outlives changes to the built-in scenes.
    World(Bundle),
    Join(PlayerId),
    Return(PlayerId),
    Leave(PlayerId),
    Controls(PlayerId, Controls),
    LateDodge(PlayerId, u8),
    /// Of the game after the tick.
    Hash(u64),
    /// A world that is made from a seed, by its name.
    Generated(String, u64),
    Heist(Contract),
    Outfit(PlayerId, Loadout),
    Choose(PlayerId, Choice),
    Open,
}

impl Entry {
    pub(crate) fn of(world: &World) -> Self {
        match world.id.recipe.clone() {
            Some(Recipe::Generated(name, seed)) => Self::Generated(name, seed),
            Some(Recipe::Heist(contract)) => Self::Heist(contract),
            _ => Self::World((*world.bundle).clone()),
        }
    }

    /// The commands for all but a world, which must be loaded first.
    pub(crate) fn commands(&self, tick: u64) -> Vec<Command> {
        let (player, orders) = match *self {
            Self::Join(player) => (player, vec![Order::Join]),
            Self::Return(player) => (player, vec![Order::Return]),
            Self::Leave(player) => (player, vec![Order::Leave]),
            Self::Controls(player, controls) => (player, controls.orders().collect()),
            Self::LateDodge(player, ago) => (player, vec![Order::LateDodge(ago)]),
            Self::Outfit(player, loadout) => (player, vec![Order::Outfit(loadout)]),
            Self::Choose(player, choice) => (player, vec![Order::Choose(choice)]),
            Self::Open => (PlayerId::FIRST, vec![Order::Open]),
            Self::World(_) | Self::Generated(..) | Self::Heist(_) | Self::Hash(_) => return Vec::new(),
        };
        orders.into_iter().map(|order| Command { tick, player, order }).collect()
    }
}

/// A file that a game is being written to.
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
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
        let open = || {
            let mut file = BufWriter::new(File::create_new(path)?);
            file.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat()).map(|()| file)
        };
        Ok(Self { path: path.to_owned(), file: open().map_err(|error| unwritable(path, &error))? })
    }

    /// Adds the tick that `game` has just run.
    pub(crate) fn add(&mut self, mut entries: Vec<Entry>, game: &Game) -> Result<(), Problem> {
        let is_checked = game.tick().is_multiple_of(HASH_EVERY);
        entries.extend(is_checked.then(|| Entry::Hash(game.hash())));
        let record = encode(&entries);
        let written = self
            .file
            .write_all(&(record.len() as u32).to_le_bytes())
            .and_then(|()| self.file.write_all(&record));
        written
            .and_then(|()| if is_checked { self.file.flush() } else { Ok(()) })
            .map_err(|error| unwritable(&self.path, &error))
    }
}

/// How a replay went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Replay {
    /// Ticks that were run.
    pub ticks: u64,
    /// Hashes that matched.
    pub hashes_matched: u64,
    /// The tick after which the first hash did not, where the replay stopped.
    pub diverged_at: Option<u64>,
    /// The file ends in the middle of a tick.
    pub is_cut_short: bool,
}

/// Runs a recording again, and checks its hashes.
///
/// # Errors
/// If the file cannot be read, or is not a recording.
pub fn replay(path: &Path) -> Result<Replay, Problem> {
    let unreadable =
        |error: io::Error| Problem::new(path, format!("the file cannot be read: {error}"), "check the path");
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let mut next = |length: u32| {
        let mut bytes = Vec::new();
        file.by_ref().take(length.into()).read_to_end(&mut bytes).map(|_| bytes).map_err(unreadable)
    };
    let head = next(12)?;
    match head.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes) {
        Some(FORMAT) => {}
        Some(other) => {
            return Err(Problem::new(
                path,
                format!("this recording has format {other}"),
                "use a newer Hullfall",
            ));
        }
        None => {
            return Err(Problem::new(path, "this is not a recording of Hullfall", "make one with --record"));
        }
    }
    let (mut game, mut outcome) = (None::<Game>, Replay::default());
    while outcome.diverged_at.is_none() {
        let prefix = next(4)?;
        let length = prefix.as_slice().try_into().map(u32::from_le_bytes).ok();
        let Some(record) =
            length.map(&mut next).transpose()?.filter(|record| Some(record.len() as u32) == length)
        else {
            outcome.is_cut_short = !prefix.is_empty();
            break;
        };
        let tick = outcome.ticks;
        let damaged =
            || Problem::new(path, format!("the record of tick {tick} is damaged"), "copy the file again");
        let (entries, mut commands) = (decode::<Vec<Entry>>(&record).ok_or_else(damaged)?, Vec::new());
        for entry in &entries {
            commands.extend(entry.commands(tick));
            let arena = match entry {
                Entry::World(bundle) => World::from_loaded(bundle.open()?)?.arena,
                Entry::Generated(name, seed) => World::generate(name, *seed).ok_or_else(damaged)??.arena,
                Entry::Heist(contract) => World::heist(*contract).map_err(|_| damaged())?.arena,
                _ => continue,
            };
            match game {
                Some(_) => {
                    commands.push(Command { tick, player: PlayerId::FIRST, order: Order::Reload(arena) })
                }
                None => game = Some(Game::new(arena)),
            }
        }
        let game = game.as_mut().ok_or_else(damaged)?;
        game.step(&commands);
        outcome.ticks += 1;
        match entries.last() {
            Some(&Entry::Hash(hash)) if hash == game.hash() => outcome.hashes_matched += 1,
            Some(Entry::Hash(_)) => outcome.diverged_at = Some(tick),
            _ => {}
        }
    }
    Ok(outcome)
}
