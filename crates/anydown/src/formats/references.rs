//! Finds the files that a file names, for an engine that must fetch them before a scene can be opened,
//! and renames them, for a bundle that must not hold this machine's folder names.

use std::path::{Path, PathBuf};

use super::document::{Document, Node, Value, is_spelling_of};
use super::files::{beside, extension};
use super::text::decode_text;
use super::{Syntax, gltf};

/// A string in a file that names another file.
struct Reference {
    /// The byte of the text at which the string's opening quote is.
    offset: usize,
    target: PathBuf,
}

/// The text of a file that can name others, and its references in the order that they are written.
struct Referrer {
    text: String,
    references: Vec<Reference>,
    /// Names are URIs, as in glTF.
    has_uris: bool,
    /// The binary chunk of a GLB file.
    binary: Option<Vec<u8>>,
}

fn strings_at<'a>(node: &'a Node, key: &str, found: &mut Vec<(usize, &'a str)>) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| strings_at(item, key, found)),
        Value::Table(entries) => entries.iter().for_each(|entry| match &entry.node.value {
            Value::Text(text) if is_spelling_of(&entry.key, key) => {
                found.push((entry.node.offset, text))
            }
            _ => strings_at(&entry.node, key, found),
        }),
        _ => {}
    }
}

impl Referrer {
    /// None for a file that cannot name any, or cannot be read.
    fn parse(path: &Path, bytes: &[u8]) -> Option<Self> {
        let extension = extension(path);
        let has_uris = matches!(extension.as_str(), "gltf" | "glb");
        let (text, binary) = match extension.as_str() {
            "toml" | "json" => (decode_text(path, bytes).ok()?, None),
            _ if has_uris => gltf::unpack(path, bytes).ok()?,
            _ => return None,
        };
        let syntax = if extension == "toml" {
            Syntax::Toml
        } else {
            Syntax::Json
        };
        let document = Document::parse(path, text, syntax).ok()?;
        let mut names = Vec::new();
        strings_at(
            &document.root,
            if has_uris { "uri" } else { "file" },
            &mut names,
        );
        names.retain(|(_, name)| !name.starts_with("data:"));
        names.sort_unstable();
        let reference = |(offset, name): (usize, &str)| {
            let target = if has_uris {
                beside(path, &gltf::unescaped(name))
            } else {
                beside(path, name)
            };
            Reference { offset, target }
        };
        let references = names.into_iter().map(reference).collect();
        Some(Self {
            text: document.text,
            references,
            has_uris,
            binary,
        })
    }
}

/// None for a file that cannot name any, or cannot be read.
pub(super) fn named_by(path: &Path, bytes: &[u8]) -> Option<Vec<PathBuf>> {
    Some(
        Referrer::parse(path, bytes)?
            .references
            .into_iter()
            .map(|reference| reference.target)
            .collect(),
    )
}

/// The file's content with each name replaced for which `rename` gives another. None if nothing changes.
pub(super) fn renamed(
    path: &Path,
    bytes: &[u8],
    rename: impl Fn(&Path) -> Option<String>,
) -> Option<Vec<u8>> {
    let Referrer {
        text,
        references,
        has_uris,
        binary,
    } = Referrer::parse(path, bytes)?;
    let mut rewritten = String::new();
    let mut copied = 0;
    for Reference { offset, target } in references {
        let Some(name) = rename(&target) else {
            continue;
        };
        let name = if has_uris { escaped(&name) } else { name };
        rewritten.push_str(text.get(copied..offset)?);
        // A JSON string is a TOML string too.
        rewritten.push_str(&serde_json::Value::from(name).to_string());
        copied = offset + string_length(text.get(offset..)?)?;
    }
    if copied == 0 {
        return None;
    }
    rewritten.push_str(&text[copied..]);
    if !bytes.starts_with(b"glTF") {
        return Some(rewritten.into_bytes());
    }
    // The writer works out the length for itself.
    let header = ::gltf::binary::Header {
        magic: *b"glTF",
        version: 2,
        length: 0,
    };
    ::gltf::Glb {
        header,
        json: rewritten.into_bytes().into(),
        bin: binary.map(Into::into),
    }
    .to_vec()
    .ok()
}

/// The bytes, quotes included, of the TOML or JSON string that `text` begins with.
fn string_length(text: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|quote| text.starts_with(quote))?;
    let mut at = quote.len();
    loop {
        let rest = text.as_bytes().get(at..)?;
        if rest.starts_with(quote.as_bytes()) {
            return Some(at + quote.len());
        }
        let is_escape = quote.starts_with('"') && rest.starts_with(b"\\");
        at += if is_escape { 2 } else { 1 };
    }
}

/// `name` as the path of a URI.
fn escaped(name: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(escape).collect()
}
