//! A scene file with unsaved edits.
//!
//! The edits are applied to the file's text with `toml_edit`, so its comments, order and encoding are kept.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use anydown::formats::{Bundle, Loaded, Problem, decode_text, write_whole};
use toml_edit::{DocumentMut, Item, Value};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// One segment of the path to a value in a TOML document.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Segment {
    Key(String),
    Index(usize),
}

/// Splits a path such as `above.0.drag` into its keys and indices.
pub(super) fn parse_path(path: &str) -> Vec<Segment> {
    let segment = |word: &str| match word.parse() {
        Ok(index) => Segment::Index(index),
        Err(_) => Segment::Key(word.into()),
    };
    path.split('.').map(segment).collect()
}

/// A new value for one property of a source.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    /// The name of the source.
    pub(super) source: String,
    /// The path to the property from the source's table.
    pub(super) path: Vec<Segment>,
    pub(super) value: Value,
}

pub(super) struct Draft {
    /// The scene's files as they were last loaded or saved.
    base: Arc<Bundle>,
    edits: Vec<Edit>,
}

/// Returns `key` as `table` spells it. Scene files ignore letter case and separators in keys.
fn find_key(table: &Item, key: &str) -> Option<String> {
    let normalize = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
    let table = table.as_table_like()?;
    if let Some((exact, _)) = table.get_key_value(key) {
        return Some(exact.get().to_owned());
    }
    let (spelling, _) = table
        .iter()
        .find(|(spelling, _)| normalize(spelling) == normalize(key))?;
    Some(spelling.to_owned())
}

fn child<'a>(item: &'a Item, segment: &Segment) -> Option<&'a Item> {
    match segment {
        Segment::Key(key) => item.get(find_key(item, key)?),
        Segment::Index(index) => item.get(*index),
    }
}

/// Returns the path from the document's root to the value that `edit` changes.
///
/// If the source names a shared list of layers, an edit to one of those layers goes to that list.
fn absolute_path(root: &Item, edit: &Edit) -> Option<Vec<Segment>> {
    let key = |key: &str| Segment::Key(key.into());
    let sources = child(root, &key("source"))?;
    let is_edited =
        |table: &Item| child(table, &key("name")).and_then(Item::as_str) == Some(&edit.source);
    let (source_index, source) = (0..)
        .map_while(|index| Some((index, sources.get(index)?)))
        .find(|(_, table)| is_edited(table))?;
    let preset = child(source, edit.path.first()?).and_then(Item::as_str);
    Some(match (preset, edit.path.get(1)) {
        (Some(preset), Some(Segment::Index(_))) => {
            [&[key("layers"), key(preset)], &edit.path[1..]].concat()
        }
        _ => [
            &[key("source"), Segment::Index(source_index)],
            &edit.path[..],
        ]
        .concat(),
    })
}

/// Makes `edit` in `document`. Returns `None` if the document has no place for it.
fn apply(document: &mut DocumentMut, edit: &Edit) -> Option<()> {
    let path = absolute_path(document.as_item(), edit)?;
    let mut item = document.as_item_mut();
    for segment in path {
        item = match segment {
            Segment::Key(key) => {
                let key = find_key(item, &key).unwrap_or(key);
                // The last value of an inline table owns the space before the closing brace.
                // That space must go when a new key is added after it.
                if let Some(table) = item.as_inline_table_mut()
                    && !table.contains_key(&key)
                    && let Some((_, last_value)) = table.iter_mut().last()
                {
                    last_value.decor_mut().set_suffix("");
                }
                item.get_mut(key)?
            }
            Segment::Index(index) => item.get_mut(index)?,
        };
    }
    let mut value = edit.value.clone();
    *value.decor_mut() = item
        .as_value()
        .map(|old| old.decor().clone())
        .unwrap_or_default();
    *item = Item::Value(value);
    Some(())
}

/// Returns the line ending of a file, given its `bytes` and their decoded `text`.
fn line_ending(bytes: &[u8], text: &str) -> &'static str {
    // Decoding turns classic Mac OS line endings into LF, so those show only in the bytes.
    match bytes.contains(&b'\r') {
        true if text.contains("\r\n") => "\r\n",
        true if !bytes.contains(&b'\n') => "\r",
        _ => "\n",
    }
}

/// Encodes `text` as `original` is encoded, judging by its byte order mark.
fn encode_like(original: &[u8], text: String) -> Vec<u8> {
    let marked = format!("{BYTE_ORDER_MARK}{text}");
    match original {
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

/// Returns a file's `bytes` with `edits` made, in the same encoding and with the same line endings.
fn apply_to_bytes(path: &Path, bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Problem> {
    let problem =
        |cause: String| Problem::new(path, cause, "correct the file, or undo the changes");
    let old_text = decode_text(path, bytes)?;
    let mut document: DocumentMut = old_text
        .parse()
        .map_err(|_| problem("this is not valid TOML".into()))?;
    for edit in edits {
        if apply(&mut document, edit).is_none() {
            let cause = format!("what was changed in `{}` is not in the file", edit.source);
            return Err(problem(cause));
        }
    }
    let text = document
        .to_string()
        .replace("\r\n", "\n")
        .replace('\n', line_ending(bytes, &old_text));
    Ok(encode_like(bytes, text))
}

impl Draft {
    /// Creates a draft with no edits. Returns `None` unless the scene is a TOML file.
    pub(super) fn new(base: Arc<Bundle>) -> Option<Self> {
        let is_toml = base.name().to_lowercase().ends_with(".toml");
        is_toml.then_some(Self {
            base,
            edits: Vec::new(),
        })
    }

    pub(super) fn is_changed(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Lays the edits over a newer version of the file, which another program has saved.
    pub(super) fn rebase(&mut self, base: Arc<Bundle>) {
        self.base = base;
    }

    pub(super) fn undo_all(&mut self) {
        self.edits.clear();
    }

    /// Returns the unedited bytes of the scene's main file.
    fn base_bytes(&self) -> &[u8] {
        self.base
            .files()
            .find(|(name, _)| *name == self.base.name())
            .map_or(&[], |(_, bytes)| bytes)
    }

    /// Returns the scene's files, with `bytes` as the main file.
    fn bundle_with(&self, bytes: Vec<u8>) -> Bundle {
        let mut bundle = Bundle::clone(&self.base);
        bundle.insert(self.base.name(), bytes);
        bundle
    }

    fn load_with(&self, edits: &[Edit]) -> Result<Loaded, Problem> {
        let bytes = apply_to_bytes(Path::new(self.base.name()), self.base_bytes(), edits)?;
        self.bundle_with(bytes).open()
    }

    /// Loads the scene with every edit made.
    pub(super) fn load(&self) -> Result<Loaded, Problem> {
        self.load_with(&self.edits)
    }

    /// Adds an edit and loads the scene. An edit that makes the scene invalid is not kept.
    pub(super) fn edit(&mut self, edit: Edit) -> Result<Loaded, Problem> {
        let mut edits = self.edits.clone();
        // Dragging a slider replaces one edit again and again.
        edits.pop_if(|last| last.source == edit.source && last.path == edit.path);
        edits.push(edit);
        let loaded = self.load_with(&edits)?;
        self.edits = edits;
        Ok(loaded)
    }

    /// Applies the edits to the current contents of the file at `path`. If there is no file, it writes the whole scene.
    pub(super) fn save(&mut self, path: &Path) -> Result<(), Problem> {
        let old_bytes = match std::fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => self.base_bytes().to_vec(),
            Err(error) => {
                let cause = format!("the file cannot be read: {error}");
                return Err(Problem::new(path, cause, "check its permissions"));
            }
        };
        let file_bytes = apply_to_bytes(path, &old_bytes, &self.edits)?;
        // The bundle's copy differs from the file wherever that refers to another file by an absolute path.
        let bundle_bytes = apply_to_bytes(path, self.base_bytes(), &self.edits)?;
        // Writing to a symlink's target leaves the symlink in place.
        write_whole(path.canonicalize().as_deref().unwrap_or(path), &file_bytes)?;
        self.base = self.bundle_with(bundle_bytes).into();
        self.edits.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str = "# Mine\r\n[layers]\r\nthin = [{ until = 4, falloff = 'constant' }] # shared\r\n\r\n[[source]]\r\n\
        Strength   = 9 # gentle\r\nname = 'home'\r\nabove = 'thin'\r\nshape = { type = 'sphere', radius = 10 }\r\n";

    fn edit(path: &str, value: impl Into<Value>) -> Edit {
        Edit {
            source: "home".into(),
            path: parse_path(path),
            value: value.into(),
        }
    }

    #[test]
    fn saving_changes_only_the_values_and_keeps_what_was_saved_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.toml");
        std::fs::write(&path, SCENE).unwrap();
        let mut draft = Draft::new(anydown::formats::load(&path).unwrap().bundle).unwrap();
        draft.edit(edit("strength", 3)).unwrap();
        draft.edit(edit("strength", 4.5)).unwrap();
        draft.edit(edit("above.0.drag", 2)).unwrap();
        assert!(draft.edit(edit("mass", -1)).is_err());
        let scene = draft.edit(edit("mass", 2)).unwrap().scene;
        let field = scene.field().unwrap();
        assert_eq!(field.gravity([0.0, 12.0, 0.0], 0.0).y, -4.5);

        std::fs::write(&path, format!("# Later\r\n{SCENE}")).unwrap();
        draft.save(&path).unwrap();
        let expected = format!("# Later\r\n{SCENE}mass = 2\r\n")
            .replace("= 9", "= 4.5")
            .replace("'constant' }", "'constant', drag = 2 }");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    }
}
