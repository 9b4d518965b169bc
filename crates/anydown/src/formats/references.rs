//! Finds and rewrites the references from one file to another: `file` in a scene, and `uri` in glTF.
//!
//! An engine needs the references to fetch the files before it can open a scene. A bundle rewrites them so
//! that it holds no absolute paths.

use std::path::{Path, PathBuf};

use super::Syntax;
use super::document::{Document, Node, Value, is_spelling_of};
use super::gltf::{glb, uri};
use super::paths::{lowercase_extension, resolve_reference};
use super::text::decode_text;

/// A string literal that names another file.
struct Reference {
    /// The byte offset of the literal's opening quote.
    offset: usize,
    target: PathBuf,
}

/// A parsed file that can refer to others.
struct Referrer {
    text: String,
    /// The references, in the order in which they are written.
    references: Vec<Reference>,
    /// Whether the file is glTF or GLB, in which a reference is a URI.
    is_gltf: bool,
    /// The binary chunk, if the file is a GLB that has one.
    binary_chunk: Option<Vec<u8>>,
}

impl Referrer {
    /// Parses a file. Returns `None` if it is malformed, or if its format has no references.
    fn parse(path: &Path, bytes: &[u8]) -> Option<Self> {
        match lowercase_extension(path).as_str() {
            "toml" => Self::parse_scene(path, bytes, Syntax::Toml),
            "json" => Self::parse_scene(path, bytes, Syntax::Json),
            "gltf" | "glb" => Self::parse_gltf(path, bytes),
            _ => None,
        }
    }

    fn parse_scene(path: &Path, bytes: &[u8], syntax: Syntax) -> Option<Self> {
        let text = decode_text(path, bytes).ok()?;
        let document = Document::parse(path, text, syntax).ok()?;
        let resolve = |name: &str| resolve_reference(path, name);
        Some(Self {
            references: find_references(&document.root, "file", resolve),
            text: document.text,
            is_gltf: false,
            binary_chunk: None,
        })
    }

    fn parse_gltf(path: &Path, bytes: &[u8]) -> Option<Self> {
        let chunks = glb::unpack(path, bytes).ok()?;
        let document = Document::parse(path, chunks.json, Syntax::Json).ok()?;
        let resolve = |name: &str| resolve_reference(path, &uri::percent_decode(name));
        Some(Self {
            references: find_references(&document.root, "uri", resolve),
            text: document.text,
            is_gltf: true,
            binary_chunk: chunks.binary,
        })
    }
}

/// Returns a reference for each string value of `key` under `root`, in order of offset.
fn find_references(root: &Node, key: &str, resolve: impl Fn(&str) -> PathBuf) -> Vec<Reference> {
    let mut strings = Vec::new();
    collect_strings(root, key, &mut strings);
    // A data URI holds its content itself, and names no file.
    strings.retain(|(_, name)| !name.starts_with("data:"));
    strings.sort_unstable();
    strings
        .into_iter()
        .map(|(offset, name)| Reference {
            offset,
            target: resolve(name),
        })
        .collect()
}

/// Appends the byte offset and the content of each string value of `key`, at any depth under `node`.
fn collect_strings<'a>(node: &'a Node, key: &str, strings: &mut Vec<(usize, &'a str)>) {
    match &node.value {
        Value::Array(items) => {
            for item in items {
                collect_strings(item, key, strings);
            }
        }
        Value::Table(entries) => {
            for entry in entries {
                match &entry.node.value {
                    Value::String(text) if is_spelling_of(&entry.key, key) => {
                        strings.push((entry.node.offset, text));
                    }
                    _ => collect_strings(&entry.node, key, strings),
                }
            }
        }
        _ => {}
    }
}

/// Returns the files that the file at `path` refers to. A malformed file refers to none.
pub(super) fn targets(path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let Some(referrer) = Referrer::parse(path, bytes) else {
        return Vec::new();
    };
    let references = referrer.references.into_iter();
    references.map(|reference| reference.target).collect()
}

/// Replaces each reference for which `rename` returns a new name, and leaves the rest of the text alone.
///
/// Returns the file's new content, or `None` if nothing changes.
pub(super) fn rewrite(
    path: &Path,
    bytes: &[u8],
    rename: impl Fn(&Path) -> Option<String>,
) -> Option<Vec<u8>> {
    let referrer = Referrer::parse(path, bytes)?;
    let text = referrer.text;
    let mut rewritten = String::new();
    let mut copied_bytes = 0;
    for Reference { offset, target } in referrer.references {
        let Some(mut name) = rename(&target) else {
            continue;
        };
        if referrer.is_gltf {
            name = uri::percent_encode(&name);
        }
        rewritten.push_str(text.get(copied_bytes..offset)?);
        // A JSON string literal is valid TOML too.
        rewritten.push_str(&serde_json::Value::from(name).to_string());
        copied_bytes = offset + string_literal_length(text.get(offset..)?)?;
    }
    if copied_bytes == 0 {
        return None;
    }
    rewritten.push_str(&text[copied_bytes..]);
    if glb::is_glb(bytes) {
        glb::pack(rewritten, referrer.binary_chunk)
    } else {
        Some(rewritten.into_bytes())
    }
}

/// Returns the length in bytes, with its quotes, of the TOML or JSON string literal that begins `text`.
fn string_literal_length(text: &str) -> Option<usize> {
    // TOML's triple quotes are tried first, because they begin with single ones.
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|quote| text.starts_with(quote))?;
    let allows_escapes = quote.starts_with('"');
    let mut offset = quote.len();
    loop {
        let rest = text.as_bytes().get(offset..)?;
        if rest.starts_with(quote.as_bytes()) {
            return Some(offset + quote.len());
        }
        let is_escape = allows_escapes && rest.starts_with(b"\\");
        offset += if is_escape { 2 } else { 1 };
    }
}
