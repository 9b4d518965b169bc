//! The one place where loading touches the disk.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::{Bundle, Loaded, Problem, decode_text, limits, references};
use crate::invalid::suggest;
use crate::scene::Scene;

/// Reads files, and keeps the list of them and of the warnings that they gave.
pub(super) struct Files {
    /// The scene's folder, if files come from the disk. If not, they come from `bundle`.
    folder: Option<Folder>,
    bundle: Bundle,
    read: Vec<PathBuf>,
    warnings: Vec<Problem>,
}

/// A scene's folder on the disk.
struct Folder {
    /// As the scene's path spells it.
    given: PathBuf,
    /// With every symlink followed; none if the system cannot say.
    real: Option<PathBuf>,
}

impl Folder {
    fn of(file: &Path) -> Self {
        let given = file.parent().unwrap_or(Path::new("")).to_owned();
        Self {
            real: given.join(".").canonicalize().ok(),
            given,
        }
    }

    /// The way from this folder to the file at `path`.
    fn path_to(&self, path: &Path) -> PathBuf {
        if let Some(relative) = path
            .strip_prefix(&self.given)
            .ok()
            .filter(|rest| !rest.has_root())
        {
            return relative.to_owned();
        }
        let (Some(from), Some(to), Some(name)) =
            (&self.real, Self::of(path).real, path.file_name())
        else {
            return path.to_owned();
        };
        let shared = from
            .components()
            .zip(to.components())
            .take_while(|(a, b)| a == b)
            .count();
        let ups = from.components().skip(shared).map(|_| Component::ParentDir);
        PathBuf::from_iter(ups.chain(to.components().skip(shared))).join(name)
    }

    /// Whether the file at `real`, a path with no symlinks, is in this folder or below it.
    fn contains(&self, real: &Path) -> bool {
        self.real
            .as_ref()
            .is_some_and(|folder| real.starts_with(folder))
    }
}

impl Files {
    /// For the scene or script at `path`. What is read is kept as a bundle.
    pub(super) fn on_disk(path: &Path) -> Self {
        let root = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Self {
            folder: Some(Folder::of(path)),
            ..Self::in_bundle(Bundle::empty(root))
        }
    }

    pub(super) fn in_bundle(bundle: Bundle) -> Self {
        Self {
            folder: None,
            bundle,
            read: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn name_in_bundle(&self, path: &Path) -> String {
        match &self.folder {
            Some(folder) => with_slashes(&folder.path_to(path)),
            None => with_slashes(path),
        }
    }

    pub(super) fn warn(&mut self, warning: Problem) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn with(mut self, scene: Scene) -> Loaded {
        if self.read.len() > 1 {
            self.replace_absolute_names();
        }
        Loaded {
            scene,
            warnings: self.warnings,
            files: self.read,
            bundle: self.bundle.into(),
        }
    }

    /// Where a file names another by an absolute path, makes the bundle's copy name it by its place in
    /// the bundle. That works on another machine, and tells it nothing of this one's folders.
    fn replace_absolute_names(&mut self) {
        let mut rewritten = Vec::new();
        for (name, bytes) in self.bundle.all_files() {
            let prefix = if name.contains('/') { "/" } else { "" };
            let rename = |target: &Path| {
                if !target.has_root() {
                    return None;
                }
                let place = self.name_in_bundle(target);
                self.bundle.get(&place).map(|_| format!("{prefix}{place}"))
            };
            if let Some(bytes) = references::renamed(Path::new(name), bytes, rename) {
                rewritten.push((name.to_owned(), bytes));
            }
        }
        for (name, bytes) in rewritten {
            self.bundle.rewrite(&name, bytes);
        }
    }

    fn bundled(&self, path: &Path) -> Result<&[u8], Problem> {
        self.bundle.get(&self.name_in_bundle(path)).ok_or_else(|| {
            let fix = "check the name; a scene that is given as text can name no file";
            Problem::new(path, "this file did not come with the scene", fix)
        })
    }

    /// Whether `path` can be read. Devices and pipes cannot: reading one might never end.
    pub(super) fn find(&mut self, path: &Path) -> Result<(), Problem> {
        if self.folder.is_none() {
            return self.bundled(path).map(drop);
        }
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.to_owned());
        }
        match path.metadata() {
            Ok(found) if found.is_file() => limits::FILE.check(path, found.len()),
            Ok(_) => Err(Problem::new(
                path,
                "this is a folder or a device",
                "name a file",
            )),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Problem::new(
                path,
                "there is no such file",
                likely_name(path),
            )),
            Err(error) => Err(unreadable(path, &error)),
        }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        let Some(folder) = &self.folder else {
            return self.bundled(path).map(Vec::from);
        };
        // The path that is judged is the one that is read, so a symlink cannot be moved in between.
        let real = path.canonicalize().ok();
        let name = self.name_in_bundle(path);
        // The user named the scene's own file, wherever it may lead.
        let is_inside =
            name == self.bundle.root || real.as_ref().is_some_and(|real| folder.contains(real));
        self.find(path)?;
        let bytes = std::fs::read(real.as_deref().unwrap_or(path))
            .map_err(|error| unreadable(path, &error))?;
        if is_inside {
            self.bundle.insert(name, bytes.clone());
        } else {
            self.bundle
                .insert_outside(name, real.unwrap_or_default(), bytes.clone());
        }
        Ok(bytes)
    }

    /// Reads the file at `path` if `accept` takes its content. A file that it refuses does not join the bundle.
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

    /// The text of a scene, a script or a file of rules.
    pub(super) fn read_document(&mut self, path: &Path) -> Result<String, Problem> {
        let size = match self.folder {
            Some(_) => path.metadata().map_or(0, |found| found.len()),
            None => self.bundled(path).map_or(0, |bytes| bytes.len() as u64),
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
    Problem::new(
        path,
        format!("the file cannot be read: {error}"),
        "check the path and its permissions",
    )
}

fn likely_name(missing: &Path) -> String {
    let folder = missing
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names: Vec<String> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let advice = suggest(
        &missing.file_name().unwrap_or_default().to_string_lossy(),
        names.iter().map(String::as_str),
    );
    match advice.ends_with('?') {
        true => advice,
        false => "check the path; one in a scene starts from the scene's own folder".to_owned(),
    }
}

/// In lower case, without the dot.
pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The file that `name`, written in the file at `from`, refers to. Either slash parts folders.
pub(super) fn beside(from: &Path, name: &str) -> PathBuf {
    from.parent()
        .unwrap_or(Path::new(""))
        .join(name.replace('\\', "/"))
}

/// The text of the file at `path`, as [`decode_text`] makes it.
///
/// # Errors
/// If it cannot be read, is over 2 GiB, or is not text.
pub fn read_text(path: &Path) -> Result<String, Problem> {
    Files::on_disk(path).read_text(path)
}
