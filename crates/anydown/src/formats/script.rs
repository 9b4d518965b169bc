//! Reads an input script, which drives one character for a fixed number of ticks.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::{Vec2, Vec3};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Problem;
use super::document::{Document, Entry, Node, Value, is_spelling_of};
use super::file_reader::FileReader;
use crate::invalid::{Checked, Invalid, Within, finite, finite_vector, not_zero, suggest};
use crate::motion::{Button, ControllerKind, Input, Settings};
#[cfg(feature = "world")]
use crate::{Level, motion::Character, scene::Spawn};

/// The latest version of the script format.
const FORMAT_VERSION: u32 = 1;
/// A script that gives no length lasts for this many ticks.
const DEFAULT_TICKS: u64 = 600;
/// A script that gives no rate runs at this many ticks per second.
const DEFAULT_TICK_RATE: f64 = 60.0;
/// The range of valid tick rates, in ticks per second.
const TICK_RATE_RANGE: RangeInclusive<f64> = 1.0..=100_000.0;
/// The keys of `[character]` that fill [`StartKeys`]. All of its other keys are controller settings.
const START_KEYS: [&str; 4] = ["controller", "position", "facing", "velocity"];

/// One character and its input for each tick. A script serves as a level test or a bug report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// The number of ticks for which the script runs.
    pub ticks: u64,
    /// The number of ticks in a second.
    pub tick_rate: f64,
    /// The controller that moves the character.
    pub controller: ControllerKind,
    /// The controller's settings, which have been validated.
    pub settings: Settings,
    /// The starting position of the character's feet, or `None` to use the level's spawn.
    pub position: Option<Vec3>,
    /// The direction that the character faces at the start, or `None` to use the spawn's.
    pub facing: Option<Vec3>,
    /// The character's velocity at the start, in metres per second.
    pub velocity: Vec3,
    /// The changes of input, sorted by tick.
    changes: Vec<InputChange>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptKeys {
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    ticks: Option<u64>,
    tick_rate: Option<f64>,
    #[serde(default)]
    character: StartKeys,
    #[serde(default)]
    input: Vec<InputChange>,
}

/// The character's initial state, from the `[character]` table.
#[derive(Deserialize, Default)]
#[serde(default)]
struct StartKeys {
    controller: ControllerKind,
    position: Option<Vec3>,
    facing: Option<Vec3>,
    velocity: Vec3,
}

/// One `[[input]]` table. What it sets stays in effect until a later table changes it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct InputChange {
    tick: u64,
    #[serde(rename = "move")]
    movement: Option<Vec2>,
    turn: Option<f32>,
    aim: Option<Vec3>,
    press: Vec<Button>,
    release: Vec<Button>,
}

impl Script {
    /// Reads a script: as JSON if its extension is `.json`, and otherwise as TOML.
    ///
    /// # Errors
    /// Fails if the file cannot be read, or holds anything invalid.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let path = path.as_ref();
        let document = Document::open(path, &mut FileReader::on_disk(path))?;
        document.check_format(FORMAT_VERSION)?;
        let keys: ScriptKeys = document.deserialize(&document.root)?;
        let mut script = Self {
            ticks: keys.ticks.unwrap_or(DEFAULT_TICKS),
            tick_rate: keys.tick_rate.unwrap_or(DEFAULT_TICK_RATE),
            controller: keys.character.controller,
            settings: read_settings(&document)?,
            position: keys.character.position,
            facing: keys.character.facing,
            velocity: keys.character.velocity,
            changes: keys.input,
        };
        // The changes are validated before they are sorted, so that the index in an error is the file's.
        script
            .validate()
            .map_err(|invalid| document.locate(&document.root, invalid))?;
        script.changes.sort_by_key(|change| change.tick);
        Ok(script)
    }

    /// Returns the character in its initial state in `level`.
    #[cfg(feature = "world")]
    pub fn start(&self, level: &Level) -> Character {
        let spawn = match self.position {
            Some(position) => Spawn::new(position, Vec3::NEG_Z),
            None => level.spawn(0.0),
        };
        let mut character = Character::new(spawn.position, self.facing.unwrap_or(spawn.facing));
        character.velocity = self.velocity;
        character
    }

    /// Returns the input for each tick, in order.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        let mut input = Input::default();
        let mut changes = self.changes.iter().peekable();
        (0..self.ticks).map(move |tick| {
            input = input.continued();
            while let Some(change) = changes.next_if(|change| change.tick <= tick) {
                input = change.apply(input);
            }
            input
        })
    }

    fn validate(&self) -> Checked {
        if !TICK_RATE_RANGE.contains(&self.tick_rate) {
            let cause = format!("`tick_rate` is {}", self.tick_rate);
            let fix = "give ticks a second, from 1 to 100000";
            return Err(Invalid::new("tick_rate", cause, fix));
        }
        self.validate_character().within("character")?;
        for (index, change) in self.changes.iter().enumerate() {
            change.validate().within_item("input", index)?;
        }
        Ok(())
    }

    fn validate_character(&self) -> Checked {
        if let Some(position) = self.position {
            finite_vector("position", position)?;
        }
        finite_vector("velocity", self.velocity)?;
        if let Some(facing) = self.facing {
            not_zero("facing", facing)?;
        }
        self.settings.check()
    }
}

impl InputChange {
    fn apply(&self, mut input: Input) -> Input {
        input.movement = self.movement.unwrap_or(input.movement);
        input.turn = self.turn.unwrap_or(input.turn);
        input.aim = self.aim.or(input.aim);
        for &button in &self.press {
            input = input.press(button);
        }
        for &button in &self.release {
            input.held.set(button, false);
        }
        input
    }

    fn validate(&self) -> Checked {
        if let Some(movement) = self.movement {
            finite_vector("move", movement.extend(0.0))?;
        }
        if let Some(turn) = self.turn {
            finite("turn", turn)?;
        }
        if let Some(aim) = self.aim {
            not_zero("aim", aim)?;
        }
        Ok(())
    }
}

/// Reads the controller's settings from the keys of `[character]` that are not [`START_KEYS`].
fn read_settings(document: &Document) -> Result<Settings, Problem> {
    let Some(character) = document.root.get("character") else {
        return Ok(Settings::default());
    };
    let Value::Table(entries) = &character.value else {
        return Ok(Settings::default());
    };
    let setting_entries: Vec<Entry> = entries
        .iter()
        .filter(|entry| !START_KEYS.iter().any(|key| is_spelling_of(&entry.key, key)))
        .cloned()
        .collect();
    // `Settings` does not know the start keys, so it could not suggest one for a misspelling.
    for entry in &setting_entries {
        let suggestion = suggest(&entry.key, START_KEYS);
        let has_close_match = suggestion.ends_with('?');
        if has_close_match {
            let cause = format!("unknown key `{}`", entry.key);
            return Err(document.problem_at(entry.key_offset, cause, suggestion));
        }
    }
    document.deserialize(&Node {
        offset: character.offset,
        value: Value::Table(setting_entries),
    })
}
