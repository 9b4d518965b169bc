//! Helpers for the paths of files, and for the names by which one file refers to another.

use std::path::{Component, Path, PathBuf};

/// Returns the extension of `path` in lower case, without the dot.
pub(super) fn lowercase_extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// Resolves a `name` that is written in the file at `referrer`. Either kind of slash separates folders.
pub(super) fn resolve_reference(referrer: &Path, name: &str) -> PathBuf {
    let folder = referrer.parent().unwrap_or(Path::new(""));
    folder.join(name.replace('\\', "/"))
}

/// Spells `path` as a bundle names its files: with forward slashes, and without `.` components.
pub(super) fn to_bundle_name(path: &Path) -> String {
    let components: Vec<_> = path
        .components()
        .filter(|component| *component != Component::CurDir)
        .map(|component| component.as_os_str().to_string_lossy())
        .collect();
    components.join("/")
}

/// Returns the folder that holds `path`, which is `.` for a bare file name.
pub(super) fn parent_folder(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
