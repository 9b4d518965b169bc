//! Reads the files of a scene, from the disk or from a bundle. No other part of loading reads the disk.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::paths::{parent_folder, to_bundle_name};
use super::{Bundle, Loaded, Problem, decode_text, limits, references};
use crate::invalid::suggest;
use crate::scene::Scene;

/// Reads the file at `path` as text, which is decoded by [`decode_text`].
///
/// # Errors
/// Fails if the file cannot be read, is larger than 2 GiB, or is not text.
pub fn read_text(path: &Path) -> Result<String, Problem> {
    FileReader::on_disk(path).read_text(path)
}

/// Reads files during one load, and collects their paths, their content and their warnings.
pub(super) struct FileReader {
    /// The scene's folder on the disk. If it is `None`, files come from `bundle`.
    folder: Option<Folder>,
    bundle: Bundle,
    /// Every path on the disk that was read or looked for.
    requested_paths: Vec<PathBuf>,
    warnings: Vec<Problem>,
}

impl FileReader {
    /// Creates a reader for the scene or script at `path`. It copies each file that it reads into a bundle.
    pub(super) fn on_disk(path: &Path) -> Self {
        let root_name = path.file_name().unwrap_or_default().to_string_lossy();
        Self {
            folder: Some(Folder::containing(path)),
            ..Self::in_bundle(Bundle::empty(root_name.into_owned()))
        }
    }

    /// Creates a reader that takes every file from `bundle`.
    pub(super) fn in_bundle(bundle: Bundle) -> Self {
        Self {
            folder: None,
            bundle,
            requested_paths: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Records a warning, unless an equal one has been recorded.
    pub(super) fn warn(&mut self, warning: Problem) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Ends the load, and returns `scene` with everything that was collected.
    pub(super) fn finish(mut self, scene: Scene) -> Loaded {
        if self.requested_paths.len() > 1 {
            self.rewrite_absolute_references();
        }
        Loaded {
            scene,
            warnings: self.warnings,
            files: self.requested_paths,
            bundle: self.bundle.into(),
        }
    }

    /// Checks that `path` is a regular file within the size limit, and records that it was requested.
    ///
    /// Devices and pipes are refused, because reading one might never end.
    pub(super) fn check_readable(&mut self, path: &Path) -> Result<(), Problem> {
        if self.folder.is_none() {
            self.bundled_bytes(path)?;
            return Ok(());
        }
        if !self.requested_paths.iter().any(|known| known == path) {
            self.requested_paths.push(path.to_owned());
        }
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => limits::FILE.check(path, metadata.len()),
            Ok(_) => {
                let cause = "this is a folder or a device";
                Err(Problem::new(path, cause, "name a file"))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let fix = suggest_file_name(path);
                Err(Problem::new(path, "there is no such file", fix))
            }
            Err(error) => Err(read_error(path, &error)),
        }
    }

    /// Reads the bytes of the file at `path`, and adds the file to the bundle.
    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        let Some(folder) = &self.folder else {
            return self.bundled_bytes(path).map(Vec::from);
        };
        // The canonical path is both tested and read, so that a symlink cannot be redirected in between.
        let canonical = path.canonicalize().ok();
        let name = self.name_in_bundle(path);
        // The user chose the scene's own file, so it counts as inside wherever a symlink leads.
        let is_inside_folder = name == self.bundle.root
            || canonical.as_ref().is_some_and(|file| folder.contains(file));
        self.check_readable(path)?;
        let bytes = std::fs::read(canonical.as_deref().unwrap_or(path))
            .map_err(|error| read_error(path, &error))?;
        if is_inside_folder {
            self.bundle.insert(name, bytes.clone());
        } else {
            let disk_path = canonical.unwrap_or_default();
            self.bundle.insert_outside(name, disk_path, bytes.clone());
        }
        Ok(bytes)
    }

    /// Reads the file at `path` if `accept` approves of its content. A rejected file stays out of the bundle.
    pub(super) fn read_if(
        &mut self,
        path: &Path,
        accept: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>, Problem> {
        let name = self.name_in_bundle(path);
        let was_bundled = self.bundle.get(&name).is_some();
        let bytes = self.read(path)?;
        if accept(&bytes) {
            return Ok(Some(bytes));
        }
        if !was_bundled {
            self.bundle.remove(&name);
        }
        Ok(None)
    }

    /// Reads the text of a scene, a script or a rules file, which have a lower size limit than other files.
    pub(super) fn read_document(&mut self, path: &Path) -> Result<String, Problem> {
        let size = match self.folder {
            Some(_) => path.metadata().map_or(0, |metadata| metadata.len()),
            None => self.bundled_bytes(path)?.len() as u64,
        };
        self.check_readable(path)?;
        limits::DOCUMENT.check(path, size)?;
        self.read_text(path)
    }

    /// Reads the file at `path` as text.
    pub(super) fn read_text(&mut self, path: &Path) -> Result<String, Problem> {
        decode_text(path, &self.read(path)?)
    }

    fn name_in_bundle(&self, path: &Path) -> String {
        match &self.folder {
            Some(folder) => to_bundle_name(&folder.relative_path(path)),
            None => to_bundle_name(path),
        }
    }

    fn bundled_bytes(&self, path: &Path) -> Result<&[u8], Problem> {
        self.bundle.get(&self.name_in_bundle(path)).ok_or_else(|| {
            let fix = "check the name; a scene that is given as text can name no file";
            Problem::new(path, "this file did not come with the scene", fix)
        })
    }

    /// Replaces each absolute path in the bundle's files with the target's name in the bundle.
    ///
    /// The bundle then opens on another machine, and reveals nothing about the sender's folders.
    fn rewrite_absolute_references(&mut self) {
        let mut rewritten_files = Vec::new();
        for (name, bytes) in self.bundle.all_files() {
            // In a file in a subfolder, a leading slash makes the name start from the scene's folder.
            let prefix = if name.contains('/') { "/" } else { "" };
            let rename = |target: &Path| {
                if !target.has_root() {
                    return None;
                }
                let target_name = self.name_in_bundle(target);
                let is_bundled = self.bundle.get(&target_name).is_some();
                is_bundled.then(|| format!("{prefix}{target_name}"))
            };
            if let Some(bytes) = references::rewrite(Path::new(name), bytes, rename) {
                rewritten_files.push((name.to_owned(), bytes));
            }
        }
        for (name, bytes) in rewritten_files {
            self.bundle.replace_content(&name, bytes);
        }
    }
}

/// A folder on the disk.
struct Folder {
    /// The folder's path as the user spelled it.
    path: PathBuf,
    /// The path with every symlink resolved, or `None` if the system cannot resolve it.
    canonical: Option<PathBuf>,
}

impl Folder {
    fn containing(file: &Path) -> Self {
        let path = file.parent().unwrap_or(Path::new("")).to_owned();
        Self {
            canonical: path.join(".").canonicalize().ok(),
            path,
        }
    }

    /// Returns the path of `file` relative to this folder, or `file` itself if that cannot be worked out.
    fn relative_path(&self, file: &Path) -> PathBuf {
        if let Ok(relative) = file.strip_prefix(&self.path)
            && !relative.has_root()
        {
            return relative.to_owned();
        }
        let file_folder = Self::containing(file);
        if let Some(from) = &self.canonical
            && let Some(to) = &file_folder.canonical
            && let Some(file_name) = file.file_name()
        {
            return path_between(from, to).join(file_name);
        }
        file.to_owned()
    }

    /// Returns whether the file at `canonical_file` is in this folder or one of its subfolders.
    fn contains(&self, canonical_file: &Path) -> bool {
        self.canonical
            .as_ref()
            .is_some_and(|folder| canonical_file.starts_with(folder))
    }
}

/// Returns the relative path that leads from one canonical folder to another.
fn path_between(from: &Path, to: &Path) -> PathBuf {
    let pairs = from.components().zip(to.components());
    let shared_count = pairs.take_while(|(a, b)| a == b).count();
    let upward = from.components().skip(shared_count);
    let downward = to.components().skip(shared_count);
    upward
        .map(|_| Component::ParentDir)
        .chain(downward)
        .collect()
}

fn read_error(path: &Path, error: &io::Error) -> Problem {
    let cause = format!("the file cannot be read: {error}");
    Problem::new(path, cause, "check the path and its permissions")
}

/// Returns the fix for a missing file: a similar name in the same folder, or else general advice.
fn suggest_file_name(missing: &Path) -> String {
    let entries = parent_folder(missing).read_dir().into_iter().flatten();
    let names: Vec<String> = entries
        .filter_map(Result::ok)
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let missing_name = missing.file_name().unwrap_or_default().to_string_lossy();
    let suggestion = suggest(&missing_name, names.iter().map(String::as_str));
    let has_close_match = suggestion.ends_with('?');
    if has_close_match {
        suggestion
    } else {
        "check the path; one in a scene starts from the scene's own folder".to_owned()
    }
}
