//! The one place where loading touches the disk.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::{Bundle, Loaded, Problem, decode_text, limits};
use crate::invalid::suggest;
use crate::scene::Scene;

/// Reads files, and keeps the list of them and of the warnings that they gave.
pub(super) struct Files {
    /// The scene's folder, if files come from the disk. If not, they come from `bundle`.
    folder: Option<PathBuf>,
    bundle: Bundle,
    read: Vec<PathBuf>,
    warnings: Vec<Problem>,
}

impl Files {
    /// For the scene or script at `path`. What is read is kept as a bundle.
    pub(super) fn on_disk(path: &Path) -> Self {
        let root = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = Some(path.parent().unwrap_or(Path::new("")).to_owned());
        Self { folder, ..Self::in_bundle(Bundle { root, ..Bundle::default() }) }
    }

    pub(super) fn in_bundle(bundle: Bundle) -> Self {
        Self { folder: None, bundle, read: Vec::new(), warnings: Vec::new() }
    }

    fn name_in_bundle(&self, path: &Path) -> String {
        with_slashes(self.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path))
    }

    pub(super) fn warn(&mut self, warning: Problem) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn with(self, scene: Scene) -> Loaded {
        Loaded { scene, warnings: self.warnings, files: self.read, bundle: self.bundle.into() }
    }

    /// Whether `path` can be read. Devices and pipes cannot: reading one might never end.
    pub(super) fn find(&mut self, path: &Path) -> Result<(), Problem> {
        if self.folder.is_none() {
            let missing = || {
                Problem::new(
                    path,
                    "this file did not come with the scene",
                    "check the name; a scene that is given as text can name no file",
                )
            };
            return self.bundle.files.get(&self.name_in_bundle(path)).map(drop).ok_or_else(missing);
        }
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.to_owned());
        }
        match path.metadata() {
            Ok(found) if found.is_file() => limits::FILE.check(path, found.len()),
            Ok(_) => Err(Problem::new(path, "this is a folder or a device", "name a file")),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Problem::new(path, "there is no such file", likely_name(path)))
            }
            Err(error) => Err(unreadable(path, &error)),
        }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.find(path)?;
        let name = self.name_in_bundle(path);
        if self.folder.is_some() {
            self.bundle
                .files
                .insert(name.clone(), std::fs::read(path).map_err(|error| unreadable(path, &error))?);
        }
        Ok(self.bundle.files[&name].clone())
    }

    /// The text of a scene, a script or a file of rules.
    pub(super) fn read_document(&mut self, path: &Path) -> Result<String, Problem> {
        let size = match self.folder {
            Some(_) => path.metadata().map_or(0, |found| found.len()),
            None => self.bundle.files.get(&self.name_in_bundle(path)).map_or(0, |bytes| bytes.len() as u64),
        };
        self.find(path).and(limits::DOCUMENT.check(path, size))?;
        self.read_text(path)
    }

    pub(super) fn read_text(&mut self, path: &Path) -> Result<String, Problem> {
        decode_text(path, &self.read(path)?)
    }
}

/// As a bundle names it.
pub(super) fn with_slashes(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy())).join("/")
}

fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    Problem::new(path, format!("the file cannot be read: {error}"), "check the path and its permissions")
}

fn likely_name(missing: &Path) -> String {
    let folder = missing.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let advice =
        suggest(&missing.file_name().unwrap_or_default().to_string_lossy(), names.iter().map(String::as_str));
    match advice.ends_with('?') {
        true => advice,
        false => "check the path; one in a scene starts from the scene's own folder".to_owned(),
    }
}

/// In lower case, without the dot.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The file that `name`, written in the file at `from`, refers to. Either slash parts folders.
pub(super) fn beside(from: &Path, name: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}

/// The text of the file at `path`, as [`decode_text`] makes it.
///
/// # Errors
/// If it cannot be read, is over 2 GiB, or is not text.
pub fn read_text(path: &Path) -> Result<String, Problem> {
    Files::on_disk(path).read_text(path)
}
