use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::{Files, with_slashes};
use super::references::named_by;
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
    /// Of one file, whose `name` has no folder and says its format.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let root = name.into();
        Self { files: [(root.clone(), bytes.into())].into(), root }
    }

    /// The files that those in it name, and that it lacks, as seen from the scene's folder. With
    /// [`Self::insert`], this loads a scene from an archive or an engine's assets.
    pub fn missing(&self) -> std::collections::BTreeSet<String> {
        let named = self.files().filter_map(|(name, bytes)| named_by(Path::new(name), bytes)).flatten();
        named.map(|path| with_slashes(&path)).filter(|name| !self.files.contains_key(name)).collect()
    }

    /// Adds a file, or replaces one.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), bytes.into());
    }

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
