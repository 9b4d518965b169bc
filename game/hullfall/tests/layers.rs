//! Checks that imports between the window's top-level folders point one way.
//!
//! The order is read from the table in the module doc of `src/main.rs`, so the two cannot disagree.

use std::fs;
use std::path::{Path, PathBuf};

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Returns the folders in the table, from the highest layer to the lowest.
fn documented_layers() -> Vec<String> {
    let main = fs::read_to_string(source_folder().join("main.rs")).unwrap();
    let rows = main.lines().filter_map(|line| line.strip_prefix("//! | `"));
    rows.map(|row| first_identifier(row).to_owned()).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        entries(path)
            .iter()
            .flat_map(|entry| rust_files(entry))
            .collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        vec![path.to_owned()]
    } else {
        Vec::new()
    }
}

fn first_identifier(text: &str) -> &str {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    text.trim_start()
        .split(is_separator)
        .next()
        .unwrap_or_default()
}

/// Returns the first identifier of `path`, or of each path in it if it is a group in braces.
fn first_segments(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else {
        return vec![first_identifier(path)];
    };
    let mut segments = vec![first_identifier(group)];
    let mut depth = 0;
    for (index, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => segments.push(first_identifier(&group[index + 1..])),
            _ => {}
        }
    }
    segments
}

/// Returns the name that follows each path to the crate's root in `source`.
///
/// `depth` is the number of `super`s that lead from the file's module to the root.
fn imported_folders(source: &str, depth: usize) -> Vec<&str> {
    let mut folders = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for (index, _) in source.match_indices(&root) {
            folders.extend(first_segments(&source[index + root.len()..]));
        }
    }
    folders
}

fn module_depth(file: &Path) -> usize {
    let components = file
        .strip_prefix(source_folder())
        .unwrap()
        .components()
        .count();
    components - usize::from(file.ends_with("mod.rs"))
}

#[test]
fn the_table_lists_every_top_level_module() {
    let mut modules: Vec<String> = entries(&source_folder())
        .iter()
        .map(|path| path.file_stem().unwrap().to_string_lossy().into_owned())
        .filter(|name| name != "main" && !name.starts_with('.'))
        .collect();
    let mut layers = documented_layers();
    modules.sort();
    layers.sort();
    assert_eq!(layers, modules);
}

#[test]
fn no_folder_imports_from_one_above_it() {
    let layers = documented_layers();
    let mut violations = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let files = rust_files(&source_folder().join(layer));
        assert!(!files.is_empty(), "`{layer}` is not a folder of Rust files");
        for file in files {
            let source = fs::read_to_string(&file).unwrap();
            for imported in imported_folders(&source, module_depth(&file)) {
                if layers[..index].iter().any(|above| above == imported) {
                    violations.push(format!("{} imports `{imported}`", file.display()));
                }
            }
        }
    }
    assert!(
        violations.is_empty(),
        "these imports point upward:\n{}",
        violations.join("\n")
    );
}

#[test]
fn imports_are_found_in_groups_in_expressions_and_through_super() {
    let source =
        "use crate::{hud, menu::{Menu, Page}, ui}; use super::super::app; crate::sound::play();";
    assert_eq!(
        imported_folders(source, 2),
        ["hud", "menu", "ui", "sound", "app"]
    );
}
