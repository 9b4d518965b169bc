//! A scene file with changes that have not been saved. They are laid over its text, so its comments and order stay.

use std::path::Path;
use std::sync::Arc;

use anydown::formats::{Bundle, Loaded, Problem, decode_text, write_whole};
use toml_edit::{DocumentMut, Item, Value};

/// One step on the way to a value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

/// A new value, at these steps from the table of the source with this name.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub(super) source: String,
    pub(super) steps: Vec<Step>,
    pub(super) value: Value,
}

pub(super) struct Draft {
    base: Arc<Bundle>,
    edits: Vec<Edit>,
}

/// How `key` is spelt in `table`, which may be in another letter case.
fn spelling(table: &Item, key: &str) -> Option<String> {
    let letters = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
    let table = table.as_table_like()?;
    table
        .get_key_value(key)
        .map(|(own, _)| own.get())
        .or(table
            .iter()
            .map(|(own, _)| own)
            .find(|own| letters(own) == letters(key)))
        .map(str::to_owned)
}

fn get<'a>(item: &'a Item, step: &Step) -> Option<&'a Item> {
    match step {
        Step::Key(key) => item.get(spelling(item, key)?),
        Step::Index(index) => item.get(*index),
    }
}

/// From the top of the file. A change to a named list of layers goes to that list.
fn way_to(root: &Item, Edit { source, steps, .. }: &Edit) -> Option<Vec<Step>> {
    let key = |key: &str| Step::Key(key.into());
    let sources = get(root, &key("source"))?;
    let mut all = (0..).map_while(|index| Some((index, sources.get(index)?)));
    let (index, table) =
        all.find(|(_, table)| get(table, &key("name")).and_then(Item::as_str) == Some(source))?;
    Some(
        match (
            get(table, steps.first()?).and_then(Item::as_str),
            steps.get(1),
        ) {
            (Some(preset), Some(Step::Index(_))) => {
                [&[key("layers"), key(preset)], &steps[1..]].concat()
            }
            _ => [&[key("source"), Step::Index(index)], &steps[..]].concat(),
        },
    )
}

fn apply(document: &mut DocumentMut, edit: &Edit) -> Option<()> {
    let (way, mut item) = (way_to(document.as_item(), edit)?, document.as_item_mut());
    for step in way {
        item = match step {
            Step::Key(key) => {
                let key = spelling(item, &key).unwrap_or(key);
                // What came last in a table on one line has the space before its brace.
                if let Some(last) = item
                    .as_inline_table_mut()
                    .filter(|table| !table.contains_key(&key))
                    .and_then(|table| table.iter_mut().last())
                {
                    last.1.decor_mut().set_suffix("");
                }
                item.get_mut(key)?
            }
            Step::Index(index) => item.get_mut(index)?,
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

/// `bytes` with `edits` made, in the same encoding and with the same ends of lines.
fn edited(path: &Path, bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Problem> {
    let (old, fault) = (decode_text(path, bytes)?, |cause: String| {
        Problem::new(path, cause, "mend the file, or undo the changes")
    });
    let mut document: DocumentMut = old
        .parse()
        .map_err(|_| fault("this is not valid TOML".into()))?;
    for edit in edits {
        apply(&mut document, edit).ok_or_else(|| {
            fault(format!(
                "what was changed in `{}` is not in the file",
                edit.source
            ))
        })?;
    }
    let text = document.to_string().replace("\r\n", "\n");
    // Decoding has turned an old Mac's line ends into LF, so those show only in the bytes.
    let line_end = match bytes.contains(&b'\r') {
        true if old.contains("\r\n") => "\r\n",
        true if !bytes.contains(&b'\n') => "\r",
        _ => "\n",
    };
    let text = text.replace('\n', line_end);
    let wide = |unit: fn(u16) -> [u8; 2]| {
        [0xfeff]
            .into_iter()
            .chain(text.encode_utf16())
            .flat_map(unit)
            .collect()
    };
    Ok(match bytes {
        [0xff, 0xfe, ..] => wide(u16::to_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::to_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{text}").into_bytes(),
        _ => text.into_bytes(),
    })
}

impl Draft {
    /// None unless the scene is a TOML file.
    pub(super) fn new(base: Arc<Bundle>) -> Option<Self> {
        base.name()
            .to_lowercase()
            .ends_with(".toml")
            .then_some(Self {
                base,
                edits: Vec::new(),
            })
    }

    pub(super) fn name(&self) -> &str {
        self.base.name()
    }

    pub(super) fn is_changed(&self) -> bool {
        !self.edits.is_empty()
    }

    /// The file has been saved elsewhere. The changes now lie over that.
    pub(super) fn rebase(&mut self, base: Arc<Bundle>) {
        self.base = base;
    }

    pub(super) fn undo(&mut self) {
        self.edits.clear();
    }

    fn own(&self) -> &[u8] {
        self.base
            .files()
            .find(|(name, _)| *name == self.name())
            .map_or(&[], |(_, bytes)| bytes)
    }

    /// The scene's files, with `bytes` as its own.
    fn holding(&self, bytes: Vec<u8>) -> Bundle {
        let mut bundle = Bundle::clone(&self.base);
        bundle.insert(self.name(), bytes);
        bundle
    }

    fn with(&self, edits: &[Edit]) -> Result<Loaded, Problem> {
        self.holding(edited(Path::new(self.name()), self.own(), edits)?)
            .open()
    }

    pub(super) fn open(&self) -> Result<Loaded, Problem> {
        self.with(&self.edits)
    }

    /// Makes a change, unless the scene would then have no meaning.
    pub(super) fn edit(&mut self, edit: Edit) -> Result<Loaded, Problem> {
        let mut edits = self.edits.clone();
        edits.pop_if(|last| (&last.source, &last.steps) == (&edit.source, &edit.steps));
        edits.push(edit);
        self.with(&edits).inspect(|_| self.edits = edits)
    }

    /// Makes the changes in the file at `path` as it now is. Where there is none, the whole scene is written.
    pub(super) fn save(&mut self, path: &Path) -> Result<(), Problem> {
        let old = match std::fs::read(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => self.own().to_vec(),
            read => read.map_err(|error| {
                Problem::new(
                    path,
                    format!("the file cannot be read: {error}"),
                    "check its permissions",
                )
            })?,
        };
        let bytes = edited(path, &old, &self.edits)?;
        // The bundle's copy differs from the file where that names another by an absolute path.
        let own = edited(path, self.own(), &self.edits)?;
        // A link is followed, so that it stays one.
        write_whole(path.canonicalize().as_deref().unwrap_or(path), &bytes)?;
        (self.base, self.edits) = (self.holding(own).into(), Vec::new());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str = "# Mine\r\n[layers]\r\nthin = [{ until = 4, falloff = 'constant' }] # shared\r\n\r\n[[source]]\r\n\
        Strength   = 9 # gentle\r\nname = 'home'\r\nabove = 'thin'\r\nshape = { type = 'sphere', radius = 10 }\r\n";

    fn edit(steps: &[&str], value: impl Into<Value>) -> Edit {
        let step = |word: &&str| {
            word.parse()
                .map_or_else(|_| Step::Key((*word).into()), Step::Index)
        };
        Edit {
            source: "home".into(),
            steps: steps.iter().map(step).collect(),
            value: value.into(),
        }
    }

    #[test]
    fn saving_changes_only_the_values_and_keeps_what_was_saved_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.toml");
        std::fs::write(&path, SCENE).unwrap();
        let mut draft = Draft::new(anydown::formats::load(&path).unwrap().bundle).unwrap();
        for change in [
            edit(&["strength"], 3),
            edit(&["strength"], 4.5),
            edit(&["above", "0", "drag"], 2),
        ] {
            draft.edit(change).unwrap();
        }
        assert!(draft.edit(edit(&["mass"], -1)).is_err());
        let field = draft
            .edit(edit(&["mass"], 2))
            .unwrap()
            .scene
            .field()
            .unwrap();
        assert_eq!(field.gravity([0.0, 12.0, 0.0], 0.0).y, -4.5);

        std::fs::write(&path, format!("# Later\r\n{SCENE}")).unwrap();
        draft.save(&path).unwrap();
        let expected = format!("# Later\r\n{SCENE}mass = 2\r\n")
            .replace("= 9", "= 4.5")
            .replace("'constant' }", "'constant', drag = 2 }");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    }
}
