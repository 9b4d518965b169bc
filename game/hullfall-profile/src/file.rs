//! The format of a profile's file: JSON with a checksum of the stash, padded with spaces to a fixed
//! size.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anydown::formats::{Problem, decode_text};
use serde::{Deserialize, Serialize};

use crate::{Profile, Stash};

const FORMAT: u64 = 1;
/// The size that a file is padded to. Later saves overwrite it in place, which needs no free space.
const PADDED_BYTES: usize = 16 << 10;
/// The most bytes that are read from a file.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct StoredProfile {
    format: u64,
    /// The number of times that the profile has been saved.
    generation: u64,
    /// The CRC-32 of `generation` and the stash. It leaves out the settings, which a player may
    /// edit.
    #[serde(rename = "check")]
    checksum: u32,
    #[serde(flatten)]
    profile: Profile,
}

/// What reading a file found.
pub(crate) enum FileState {
    Missing,
    Valid {
        generation: u64,
        profile: Box<Profile>,
    },
    Damaged(Problem),
    /// The file may be intact, but this game cannot read it, and so must not replace it.
    Unreadable(Problem),
}

fn checksum(generation: u64, stash: &Stash) -> u32 {
    let json = serde_json::to_vec(&(generation, stash)).expect("a stash has only plain keys");
    crc32fast::hash(&json)
}

pub(crate) fn read(path: &Path) -> FileState {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => FileState::Missing,
        Err(error) => {
            let cause = format!("the file cannot be read: {error}");
            FileState::Unreadable(Problem::new(path, cause, "check its permissions"))
        }
        // The file was created, but the disk was full or the game was killed before it was written.
        Ok(0) => FileState::Missing,
        Ok(_) => match decode_text(path, &bytes) {
            Ok(text) => parse(path, &text),
            Err(problem) => FileState::Damaged(problem),
        },
    }
}

fn parse(path: &Path, text: &str) -> FileState {
    if let Ok(json) = serde_json::from_str::<serde_json::Value>(text)
        && let Some(format) = json["format"].as_u64()
        && format > FORMAT
    {
        let cause = format!("this profile has format {format}");
        return FileState::Unreadable(Problem::new(path, cause, "use a newer Hullfall"));
    }
    let damaged = |detail: &str| {
        let cause = format!("the profile is damaged: {detail}");
        FileState::Damaged(Problem::new(path, cause, ""))
    };
    let mut stored: StoredProfile = match serde_json::from_str(text) {
        Ok(stored) => stored,
        Err(error) => return damaged(&error.to_string()),
    };
    if stored.checksum != checksum(stored.generation, &stored.profile.stash) {
        return damaged("its loot does not match its check");
    }
    stored.profile.settings.clamp_to_ranges();
    FileState::Valid {
        generation: stored.generation,
        profile: Box::new(stored.profile),
    }
}

/// Overwrites the file in place, and syncs it to the disk.
pub(crate) fn write(path: &Path, generation: u64, profile: &Profile) -> io::Result<()> {
    let stored = StoredProfile {
        format: FORMAT,
        generation,
        checksum: checksum(generation, &profile.stash),
        profile: profile.clone(),
    };
    let mut bytes = serde_json::to_vec_pretty(&stored)?;
    bytes.push(b'\n');
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    let old_length = file.metadata()?.len() as usize;
    bytes.resize(bytes.len().max(PADDED_BYTES).max(old_length), b' ');
    file.write_all(&bytes)?;
    file.sync_data()
}
