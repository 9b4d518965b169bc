use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::Files;
use super::{Loaded, Problem};

/// A scene's file and every file that it names, in memory: what to send to another machine.
///
/// Opening one never reads the disk, whatever names are in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    /// The name of the scene's own file.
    pub(super) root: String,
    /// By their names as seen from the scene's folder, with forward slashes.
    pub(super) files: BTreeMap<String, Vec<u8>>,
}

impl Bundle {
    /// The name of the scene's file without its folder.
    pub fn name(&self) -> &str {
        &self.root
    }

    /// The name and the content of each file, in order of name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// Reads the scene.
    ///
    /// # Errors
    /// If it names a file that is not in the bundle, or anything in it has no meaning.
    pub fn open(&self) -> Result<Loaded, Problem> {
        super::read(Path::new(&self.root), Files::in_bundle(self.clone()))
    }
}
