//! The `[character]` table of a script, which mixes a starting state with a controller's settings.

use glam::Vec3;
use serde::Deserialize;

use crate::formats::Problem;
use crate::formats::document::{Document, Node, Value, is_spelling_of};
use crate::invalid::{Checked, Invalid, Key, finite_vector, not_zero, suggest};
use crate::motion::{ControllerKind, Settings};
use crate::space::check_range;

/// The keys that fill [`StartKeys`]. All the other keys of the table are controller settings.
const START_KEYS: [&str; 7] = [
    "name",
    "controller",
    "parent",
    "position",
    "facing",
    "velocity",
    "ignores",
];
/// The most characters that a script may have.
const MAX_CHARACTERS: usize = 1000;

/// One character of a script, which has been validated.
pub(super) struct CharacterKeys {
    pub(super) name: String,
    pub(super) start: StartKeys,
    pub(super) settings: Settings,
    pub(super) parent: Option<SceneName>,
    pub(super) ignores: Vec<SceneName>,
}

/// The character's initial state.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct StartKeys {
    name: Option<String>,
    parent: Option<String>,
    pub(super) controller: ControllerKind,
    pub(super) position: Option<Vec3>,
    pub(super) facing: Option<Vec3>,
    pub(super) velocity: Vec3,
    ignores: Vec<String>,
}

/// The name of a collision group or a parent, which only a scene can resolve.
#[derive(Clone, Debug)]
pub(super) struct SceneName {
    pub(super) name: String,
    /// The byte offset of the name in the script's text.
    pub(super) offset: usize,
}

/// Reads `[character]`, or each `[[character]]`. With neither, there is one default character.
pub(super) fn read_all(document: &Document) -> Result<Vec<CharacterKeys>, Problem> {
    let default = Node {
        offset: 0,
        value: Value::Table(Vec::new()),
    };
    let node = document.root.get("character").unwrap_or(&default);
    let tables = match &node.value {
        Value::Array(tables) => tables.as_slice(),
        _ => std::slice::from_ref(node),
    };
    if !(1..=MAX_CHARACTERS).contains(&tables.len()) {
        let cause = format!("there are {} characters", tables.len());
        let fix = format!("give from 1 to {MAX_CHARACTERS}");
        return Err(document.problem_at(node.offset, cause, fix));
    }

    let mut characters: Vec<CharacterKeys> = Vec::new();
    for table in tables {
        let character = read(document, table, characters.len() + 1)?;
        if characters.iter().any(|other| other.name == character.name) {
            let cause = format!("two characters are named `{}`", character.name);
            let invalid = Invalid::new("name", cause, "rename one of them");
            return Err(document.locate(table, invalid));
        }
        characters.push(character);
    }
    Ok(characters)
}

/// Reads the table of the character with this `number`, counted from 1.
fn read(document: &Document, table: &Node, number: usize) -> Result<CharacterKeys, Problem> {
    let start: StartKeys = document.deserialize(table)?;
    let settings = read_settings(document, table)?;
    start
        .validate()
        .and_then(|()| settings.check())
        .map_err(|mut invalid| {
            if table.find(&invalid.path).is_none() {
                invalid.cause += " by default";
            }
            document.locate(table, invalid)
        })?;

    let ignores = start.ignores.iter().enumerate();
    let ignores = ignores.map(|(index, name)| SceneName {
        name: name.clone(),
        offset: table.nearest_offset(&[Key::Name("ignores"), Key::Index(index)]),
    });
    let parent = start.parent.clone().map(|name| SceneName {
        name,
        offset: table.nearest_offset(&[Key::Name("parent")]),
    });
    Ok(CharacterKeys {
        parent,
        name: start.name.clone().unwrap_or_else(|| number.to_string()),
        ignores: ignores.collect(),
        start,
        settings,
    })
}

/// Reads the controller's settings from the keys of `table` that are not [`START_KEYS`].
fn read_settings(document: &Document, table: &Node) -> Result<Settings, Problem> {
    let Value::Table(entries) = &table.value else {
        return Ok(Settings::default());
    };
    let defaults = serde_json::to_value(Settings::default()).unwrap_or_default();
    let setting_keys = defaults.as_object().into_iter().flat_map(|map| map.keys());
    let known_keys: Vec<&str> = START_KEYS
        .into_iter()
        .chain(setting_keys.map(String::as_str))
        .collect();

    let mut setting_entries = Vec::new();
    for entry in entries {
        let is_among = |keys: &[&str]| keys.iter().any(|key| is_spelling_of(&entry.key, key));
        // `Settings` does not know the start keys, so it could not suggest one for a misspelling.
        if !is_among(&known_keys) {
            let cause = format!("unknown key `{}`", entry.key);
            let fix = suggest(&entry.key, known_keys.iter().copied());
            return Err(document.problem_at(entry.key_offset, cause, fix));
        }
        if !is_among(&START_KEYS) {
            setting_entries.push(entry.clone());
        }
    }
    document.deserialize(&Node {
        offset: table.offset,
        value: Value::Table(setting_entries),
    })
}

impl StartKeys {
    fn validate(&self) -> Checked {
        if let Some(position) = self.position {
            check_range(position)?;
        }
        finite_vector("velocity", self.velocity)?;
        if let Some(facing) = self.facing {
            not_zero("facing", facing)?;
        }
        Ok(())
    }
}
