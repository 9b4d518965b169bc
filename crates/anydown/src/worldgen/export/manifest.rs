//! The record of which files an export wrote, by which a later export tells them from the user's own.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::formats::{Problem, read_text};

/// The newest version of the manifest that can be read.
const FORMAT: u32 = 1;
/// The number of bytes that are read at a time to compute a file's checksum.
const BUFFER_BYTES: usize = 1 << 16;

/// The generated files of one folder.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    /// While one world replaces another, a name is listed once for each.
    pub(super) files: Vec<Entry>,
}

/// One file, as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) bytes: u64,
    crc32: u32,
}

/// Where a file in the folder came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// An export wrote it, and it is unchanged.
    Generated,
    /// An export wrote a file of this name with other content.
    Edited,
    /// The manifest does not list it.
    Unknown,
}

impl Entry {
    pub(super) fn new(name: &str, content: &[u8]) -> Self {
        Self {
            name: name.to_owned(),
            bytes: content.len() as u64,
            crc32: crc32fast::hash(content),
        }
    }

    fn of_file(folder: &Path, name: &str) -> io::Result<Self> {
        let mut file = File::open(folder.join(name))?;
        let mut buffer = vec![0; BUFFER_BYTES];
        let mut hasher = crc32fast::Hasher::new();
        let mut bytes = 0;
        loop {
            let count = file.read(&mut buffer)?;
            if count == 0 {
                return Ok(Self {
                    name: name.to_owned(),
                    bytes,
                    crc32: hasher.finalize(),
                });
            }
            hasher.update(&buffer[..count]);
            bytes += count as u64;
        }
    }
}

impl Manifest {
    pub(super) fn new(files: Vec<Entry>) -> Self {
        Self {
            format: FORMAT,
            files,
        }
    }

    /// Reads the manifest at `path`. It is empty if there is no such file.
    pub(super) fn load(path: &Path) -> Result<Self, Problem> {
        if !path.exists() {
            return Ok(Self::new(Vec::new()));
        }
        let unusable = |cause: String| {
            let cause = format!("this list of generated files cannot be used: {cause}");
            Problem::new(
                path,
                cause,
                "name another folder, or replace the world with --force",
            )
        };
        let manifest: Self =
            serde_json::from_str(&read_text(path)?).map_err(|error| unusable(error.to_string()))?;
        if manifest.format > FORMAT {
            return Err(unusable(format!(
                "it has format {}, and {FORMAT} is read",
                manifest.format
            )));
        }
        match manifest
            .files
            .iter()
            .find(|entry| !is_file_name(&entry.name))
        {
            Some(entry) => Err(unusable(format!(
                "`{}` is not a file in this folder",
                entry.name
            ))),
            None => Ok(manifest),
        }
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into_bytes()
    }

    /// Returns where the regular file `name` in `folder` came from. One that cannot be read counts as edited.
    pub(super) fn origin(&self, folder: &Path, name: &str) -> Origin {
        if !self.files.iter().any(|entry| entry.name == name) {
            Origin::Unknown
        } else if Entry::of_file(folder, name).is_ok_and(|entry| self.files.contains(&entry)) {
            Origin::Generated
        } else {
            Origin::Edited
        }
    }
}

/// Returns whether `name` is a bare file name, which cannot lead out of a folder.
pub(super) fn is_file_name(name: &str) -> bool {
    let first = Path::new(name).components().next();
    matches!(first, Some(Component::Normal(component)) if component == name) && !name.contains('\\')
}
