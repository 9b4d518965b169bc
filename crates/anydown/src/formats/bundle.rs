//! A scene's files in memory, ready to be sent over a network or stored in a recording.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use super::file_reader::FileReader;
use super::paths::to_bundle_name;
use super::{Loaded, Problem, references};

/// A scene file and the files that it uses, held in memory so that they can be sent to another machine.
///
/// Only files inside the scene's own folder can be sent. While the scene uses a file that is
/// [outside](Self::outside) that folder, the bundle still opens locally, but it refuses to be serialized and
/// [`Self::files`] leaves that file out. [`Self::allow_folder`] permits the files of another folder too.
///
/// Where a scene names a file by an absolute path, the bundle's copy of the scene uses that file's name
/// in the bundle instead. Opening a bundle never reads the disk, whatever names are in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    /// The name of the scene's own file.
    pub(super) root: String,
    /// The files that may be sent. Each name is relative to the scene's folder, with forward slashes.
    files: BTreeMap<String, Vec<u8>>,
    /// The files that may not be sent. Each name is relative to the scene's folder, with forward slashes.
    #[serde(
        skip_deserializing,
        skip_serializing_if = "BTreeMap::is_empty",
        serialize_with = "refuse_to_serialize"
    )]
    outside: BTreeMap<String, OutsideFile>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct OutsideFile {
    /// The file's path on the disk, with every symlink resolved.
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Bundle {
    /// Creates a bundle of one scene file. Its `name` has no folder, and the extension selects the format.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let root = name.into();
        Self {
            files: [(root.clone(), bytes.into())].into(),
            root,
            outside: BTreeMap::new(),
        }
    }

    /// Creates a bundle for the scene file called `root`, which has not been read yet.
    pub(super) fn empty(root: String) -> Self {
        Self {
            root,
            ..Self::default()
        }
    }

    /// Loads the scene from the bundle's files.
    ///
    /// # Errors
    /// Fails if the scene names a file that is not in the bundle, or holds anything invalid.
    pub fn open(&self) -> Result<Loaded, Problem> {
        super::read_scene(Path::new(&self.root), FileReader::in_bundle(self.clone()))
    }

    /// Returns the name of the scene's file, without its folder.
    pub fn name(&self) -> &str {
        &self.root
    }

    /// Returns the name and the content of each file that may be sent, in order of name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// Returns the files that the scene uses from outside its folder, through `..`, an absolute path or a
    /// symlink. Each comes as its name relative to that folder, and its path on the disk.
    pub fn outside(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.outside
            .iter()
            .map(|(name, file)| (name.as_str(), file.path.as_path()))
    }

    /// Returns the names of the files that the bundle refers to but does not hold, relative to the scene's
    /// folder. Use this with [`Self::insert`] to load a scene from an archive or an engine's assets.
    pub fn missing(&self) -> BTreeSet<String> {
        self.files()
            .flat_map(|(name, bytes)| references::targets(Path::new(name), bytes))
            .map(|path| to_bundle_name(&path))
            .filter(|name| self.get(name).is_none())
            .collect()
    }

    /// Adds or replaces a file, which may then be sent.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let name = name.into();
        self.outside.remove(&name);
        self.files.insert(name, bytes.into());
    }

    /// Allows the scene's files that are inside `folder` to be sent too.
    ///
    /// # Errors
    /// Fails if there is no such folder.
    pub fn allow_folder(&mut self, folder: impl AsRef<Path>) -> Result<(), Problem> {
        let folder = folder.as_ref();
        let Some(canonical) = folder.canonicalize().ok().filter(|path| path.is_dir()) else {
            let cause = "there is no such folder";
            return Err(Problem::new(folder, cause, "check the path"));
        };
        let allowed = self
            .outside
            .extract_if(.., |_, file| file.path.starts_with(&canonical));
        for (name, file) in allowed {
            self.files.insert(name, file.bytes);
        }
        Ok(())
    }

    /// Adds a file that may not be sent. `path` is its canonical path on the disk.
    pub(super) fn insert_outside(&mut self, name: String, path: PathBuf, bytes: Vec<u8>) {
        self.files.remove(&name);
        self.outside.insert(name, OutsideFile { path, bytes });
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.files.remove(name);
        self.outside.remove(name);
    }

    /// Replaces the content of a file, without changing whether it may be sent.
    pub(super) fn replace_content(&mut self, name: &str, bytes: Vec<u8>) {
        match self.outside.get_mut(name) {
            Some(file) => file.bytes = bytes,
            None => self.insert(name, bytes),
        }
    }

    /// Returns the content of the file that `name` refers to. A name with a leading slash starts from the
    /// scene's folder, whichever file it is written in.
    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        let relative = name.trim_start_matches('/');
        self.get_exact(name)
            .or_else(|| self.get_exact(relative))
            .or_else(|| self.get_exact(&collapse_parent_components(relative)))
    }

    fn get_exact(&self, name: &str) -> Option<&[u8]> {
        match self.files.get(name) {
            Some(bytes) => Some(bytes),
            None => Some(&self.outside.get(name)?.bytes),
        }
    }

    /// Returns the name and the content of every file, whether or not it may be sent.
    pub(super) fn all_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let outside = self
            .outside
            .iter()
            .map(|(name, file)| (name.as_str(), file.bytes.as_slice()));
        self.files().chain(outside)
    }
}

/// Fails serialization with a message that lists the `outside` files. serde calls it only if there are any.
fn refuse_to_serialize<S: Serializer>(
    outside: &BTreeMap<String, OutsideFile>,
    _: S,
) -> Result<S::Ok, S::Error> {
    let names = Vec::from_iter(outside.keys().map(|name| format!("`{name}`"))).join(", ");
    Err(serde::ser::Error::custom(format!(
        "the scene uses files outside its folder ({names}); allow their folder with `Bundle::allow_folder`"
    )))
}

/// Cancels each `..` in `name` against the folder before it, so that `a/../b` becomes `b`.
fn collapse_parent_components(name: &str) -> String {
    let mut components = Vec::new();
    for component in name.split('/') {
        if component == ".." && components.last().is_some_and(|last| *last != "..") {
            components.pop();
        } else {
            components.push(component);
        }
    }
    components.join("/")
}
