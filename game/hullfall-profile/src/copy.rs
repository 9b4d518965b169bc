//! One copy of a profile: JSON, with a check on the loot, padded with spaces to a fixed size.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anydown::formats::{Problem, decode_text};
use serde::{Deserialize, Serialize};

use crate::{Profile, Stash};

const FORMAT: u64 = 1;
/// Bytes that a copy is padded to. It is then written over in place, which needs no free space.
const SIZE: usize = 16 << 10;
/// Bytes beyond which a file is not a profile.
const LARGEST: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    /// Counts the saves.
    generation: u64,
    /// CRC-32 of `generation` and the stash. The settings may be edited by hand.
    check: u32,
    #[serde(flatten)]
    profile: Profile,
}

pub(crate) enum Found {
    Nothing,
    /// With its generation.
    Good(u64, Box<Profile>),
    Damaged(Problem),
    /// It may be whole, but this game cannot read it.
    Closed(Problem),
}

fn check(generation: u64, stash: &Stash) -> u32 {
    crc32fast::hash(&serde_json::to_vec(&(generation, stash)).expect("a stash has only plain keys"))
}

pub(crate) fn read(path: &Path) -> Found {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Found::Nothing,
        Err(error) => Found::Closed(Problem::new(
            path,
            format!("the file cannot be read: {error}"),
            "check its permissions",
        )),
        // It was made, and there was no room or no time to fill it.
        Ok(0) => Found::Nothing,
        Ok(_) => decode_text(path, &bytes).map_or_else(Found::Damaged, |text| parse(path, &text)),
    }
}

fn parse(path: &Path, text: &str) -> Found {
    let format = serde_json::from_str::<serde_json::Value>(text)
        .ok()
        .and_then(|all| all["format"].as_u64());
    if let Some(later) = format.filter(|&format| format > FORMAT) {
        return Found::Closed(Problem::new(
            path,
            format!("this profile has format {later}"),
            "use a newer Hullfall",
        ));
    }
    let damaged = |cause: String| {
        Found::Damaged(Problem::new(
            path,
            format!("the profile is damaged: {cause}"),
            "",
        ))
    };
    match serde_json::from_str::<Stored>(text) {
        Ok(mut stored) if stored.check == check(stored.generation, &stored.profile.stash) => {
            stored.profile.settings.mend();
            Found::Good(stored.generation, stored.profile.into())
        }
        Ok(_) => damaged("its loot does not match its check".into()),
        Err(error) => damaged(error.to_string()),
    }
}

pub(crate) fn write(path: &Path, generation: u64, profile: &Profile) -> io::Result<()> {
    let stored = Stored {
        format: FORMAT,
        generation,
        check: check(generation, &profile.stash),
        profile: profile.clone(),
    };
    let mut bytes = serde_json::to_vec_pretty(&stored)?;
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    bytes.push(b'\n');
    bytes.resize(
        bytes.len().max(SIZE).max(file.metadata()?.len() as usize),
        b' ',
    );
    file.write_all(&bytes)?;
    file.sync_data()
}
