//! Finds the files that a file names, for an engine that must fetch them before a scene can be opened.

use std::path::{Path, PathBuf};

use super::document::{Document, Node, Value, is_spelling_of};
use super::files::{beside, extension};
use super::text::decode_text;
use super::{Syntax, gltf};

fn texts_at<'a>(node: &'a Node, key: &str, found: &mut Vec<&'a str>) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| texts_at(item, key, found)),
        Value::Table(entries) => entries.iter().for_each(|entry| match &entry.node.value {
            Value::Text(text) if is_spelling_of(&entry.key, key) => found.push(text),
            _ => texts_at(&entry.node, key, found),
        }),
        _ => {}
    }
}

/// None for a file that cannot name any, or cannot be read.
pub(super) fn named_by(path: &Path, bytes: &[u8]) -> Option<Vec<PathBuf>> {
    let (text, syntax, key) = match extension(path).as_str() {
        "toml" => (decode_text(path, bytes).ok()?, Syntax::Toml, "file"),
        "json" => (decode_text(path, bytes).ok()?, Syntax::Json, "file"),
        "gltf" | "glb" => (gltf::unpack(path, bytes).ok()?.0, Syntax::Json, "uri"),
        _ => return None,
    };
    let (document, mut names) = (Document::parse(path, text, syntax).ok()?, Vec::new());
    texts_at(&document.root, key, &mut names);
    let file =
        |name: &str| if key == "uri" { beside(path, &gltf::unescaped(name)) } else { beside(path, name) };
    Some(names.into_iter().filter(|name| !name.starts_with("data:")).map(file).collect())
}
