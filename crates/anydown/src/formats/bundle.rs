use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use super::files::{Files, with_slashes};
use super::references::named_by;
use super::{Loaded, Problem};

/// A scene's file and the files that it uses, in memory: what to send to another machine.
///
/// Only files inside the scene's own folder can be sent. While the scene uses a file that is
/// [outside](Self::outside) it, the bundle still opens here, but it refuses to be serialized and
/// [`Self::files`] leaves that file out. [`Self::allow_folder`] lets the files of another folder go too.
///
/// Where a scene names a file by an absolute path, the bundle's copy of the scene names it by its place
/// in the bundle instead. Opening a bundle never reads the disk, whatever names are in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    /// The name of the scene's own file.
    pub(super) root: String,
    /// The files that may be sent, by their names as seen from the scene's folder, with forward slashes.
    files: BTreeMap<String, Vec<u8>>,
    /// The files that may not be sent, named in the same way.
    #[serde(
        skip_deserializing,
        skip_serializing_if = "BTreeMap::is_empty",
        serialize_with = "refuse"
    )]
    outside: BTreeMap<String, OutsideFile>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct OutsideFile {
    /// Where the file is, with every symlink followed.
    path: PathBuf,
    bytes: Vec<u8>,
}

fn refuse<S: Serializer>(outside: &BTreeMap<String, OutsideFile>, _: S) -> Result<S::Ok, S::Error> {
    let names = Vec::from_iter(outside.keys().map(|name| format!("`{name}`"))).join(", ");
    Err(serde::ser::Error::custom(format!(
        "the scene uses files outside its folder ({names}); allow their folder with `Bundle::allow_folder`"
    )))
}

/// `name` with each `..` cancelled against the folder before it.
fn without_detours(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split('/') {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

impl Bundle {
    /// Of one file, whose `name` has no folder and says its format.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let root = name.into();
        Self {
            files: [(root.clone(), bytes.into())].into(),
            root,
            outside: BTreeMap::new(),
        }
    }

    /// A bundle for the scene called `root`, which has not been read yet.
    pub(super) fn empty(root: String) -> Self {
        Self {
            root,
            ..Self::default()
        }
    }

    /// The files that those in it name, and that it lacks, as seen from the scene's folder. With
    /// [`Self::insert`], this loads a scene from an archive or an engine's assets.
    pub fn missing(&self) -> BTreeSet<String> {
        let named = self
            .files()
            .filter_map(|(name, bytes)| named_by(Path::new(name), bytes))
            .flatten();
        named
            .map(|path| with_slashes(&path))
            .filter(|name| self.get(name).is_none())
            .collect()
    }

    /// Adds a file that may be sent, or replaces one.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let name = name.into();
        self.outside.remove(&name);
        self.files.insert(name, bytes.into());
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.files.remove(name);
        self.outside.remove(name);
    }

    /// Adds a file that may not be sent. `path` is where it is on the disk.
    pub(super) fn insert_outside(&mut self, name: String, path: PathBuf, bytes: Vec<u8>) {
        self.files.remove(&name);
        self.outside.insert(name, OutsideFile { path, bytes });
    }

    /// The content of the file that `name` refers to. A name with a slash in front starts from the
    /// scene's folder, whichever file it is written in.
    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        let exact = |name: &str| {
            self.files
                .get(name)
                .or_else(|| Some(&self.outside.get(name)?.bytes))
        };
        let relative = name.trim_start_matches('/');
        let found = exact(name)
            .or_else(|| exact(relative))
            .or_else(|| exact(&without_detours(relative)));
        found.map(Vec::as_slice)
    }

    /// The name and the content of every file, whether it may be sent or not.
    pub(super) fn all_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files().chain(
            self.outside
                .iter()
                .map(|(name, file)| (name.as_str(), file.bytes.as_slice())),
        )
    }

    /// Replaces the content of a file, without changing whether it may be sent.
    pub(super) fn rewrite(&mut self, name: &str, bytes: Vec<u8>) {
        match self.outside.get_mut(name) {
            Some(file) => file.bytes = bytes,
            None => self.insert(name, bytes),
        }
    }

    /// The name of the scene's file without its folder.
    pub fn name(&self) -> &str {
        &self.root
    }

    /// The name and the content of each file that may be sent, in order of name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// The files that the scene uses from outside its folder, by `..`, an absolute path or a symlink:
    /// each one's name as seen from that folder, and where it is on the disk.
    pub fn outside(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.outside
            .iter()
            .map(|(name, file)| (name.as_str(), file.path.as_path()))
    }

    /// Lets those of the scene's files that are inside `folder` be sent too.
    ///
    /// # Errors
    /// If there is no such folder.
    pub fn allow_folder(&mut self, folder: impl AsRef<Path>) -> Result<(), Problem> {
        let folder = folder.as_ref();
        let Some(real) = folder.canonicalize().ok().filter(|real| real.is_dir()) else {
            return Err(Problem::new(
                folder,
                "there is no such folder",
                "check the path",
            ));
        };
        let allowed = self
            .outside
            .extract_if(.., |_, file| file.path.starts_with(&real));
        self.files
            .extend(allowed.map(|(name, file)| (name, file.bytes)));
        Ok(())
    }

    /// Reads the scene.
    ///
    /// # Errors
    /// If it names a file that is not in the bundle, or anything in it has no meaning.
    pub fn open(&self) -> Result<Loaded, Problem> {
        super::read(Path::new(&self.root), Files::in_bundle(self.clone()))
    }
}
