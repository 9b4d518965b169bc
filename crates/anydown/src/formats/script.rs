use std::path::Path;

use glam::{Vec2, Vec3};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Problem;
use super::document::{Document, Entry, Node, Value, is_spelling_of};
use super::files::Files;
use crate::invalid::{Checked, Invalid, Within, finite, finite_vector, not_zero, suggest};
use crate::motion::{Button, ControllerKind, Input, Settings};

const FORMAT: u32 = 1;
/// The keys of `[character]` that are not settings.
const START_KEYS: [&str; 4] = ["controller", "position", "facing", "velocity"];

/// One character and its input, tick by tick: a level test or a bug report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// How many ticks it lasts.
    pub ticks: u64,
    /// Ticks a second.
    pub tick_rate: f64,
    /// What moves the character.
    pub controller: ControllerKind,
    /// The controller's tuning, already checked.
    pub settings: Settings,
    /// Where the feet begin; none for the level's spawn.
    pub position: Option<Vec3>,
    /// Which way it faces; none for the spawn's.
    pub facing: Option<Vec3>,
    /// Its velocity at the start.
    pub velocity: Vec3,
    /// In order of tick.
    changes: Vec<Change>,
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
    input: Vec<Change>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct StartKeys {
    controller: ControllerKind,
    position: Option<Vec3>,
    facing: Option<Vec3>,
    velocity: Vec3,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    tick: u64,
    #[serde(rename = "move")]
    movement: Option<Vec2>,
    turn: Option<f32>,
    aim: Option<Vec3>,
    press: Vec<Button>,
    release: Vec<Button>,
}

impl Script {
    /// Reads a script in TOML, or in JSON if its name ends so.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it has no meaning.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let document = Document::open(path.as_ref(), &mut Files::on_disk(path.as_ref()))?;
        document.check_format(FORMAT)?;
        let keys: ScriptKeys = document.read(&document.root)?;
        let StartKeys {
            controller,
            position,
            facing,
            velocity,
        } = keys.character;
        let (ticks, tick_rate) = (keys.ticks.unwrap_or(600), keys.tick_rate.unwrap_or(60.0));
        let settings = settings(&document)?;
        let mut script = Self {
            ticks,
            tick_rate,
            controller,
            settings,
            position,
            facing,
            velocity,
            changes: keys.input,
        };
        script
            .check()
            .map_err(|invalid| document.blame(&document.root, invalid))?;
        script.changes.sort_by_key(|change| change.tick);
        Ok(script)
    }

    /// The character as it begins in `level`.
    #[cfg(feature = "world")]
    pub fn start(&self, level: &crate::Level) -> crate::motion::Character {
        let spawn = self.position.map_or_else(
            || level.spawn(0.0),
            |feet| crate::scene::Spawn::new(feet, Vec3::NEG_Z),
        );
        let mut character =
            crate::motion::Character::new(spawn.position, self.facing.unwrap_or(spawn.facing));
        character.velocity = self.velocity;
        character
    }

    /// The input of each tick.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        let (mut input, mut changes) = (Input::default(), self.changes.iter().peekable());
        (0..self.ticks).map(move |tick| {
            input = input.continued();
            while let Some(change) = changes.next_if(|change| change.tick <= tick) {
                input.movement = change.movement.unwrap_or(input.movement);
                input.turn = change.turn.unwrap_or(input.turn);
                input.aim = change.aim.or(input.aim);
                input = change
                    .press
                    .iter()
                    .fold(input, |input, &button| input.press(button));
                change
                    .release
                    .iter()
                    .for_each(|&button| input.held.set(button, false));
            }
            input
        })
    }

    fn check(&self) -> Checked {
        if !(1.0..=100_000.0).contains(&self.tick_rate) {
            let cause = format!("`tick_rate` is {}", self.tick_rate);
            return Err(Invalid::new(
                "tick_rate",
                cause,
                "give ticks a second, from 1 to 100000",
            ));
        }
        finite_vector("position", self.position.unwrap_or_default())
            .and(finite_vector("velocity", self.velocity))
            .and(not_zero("facing", self.facing.unwrap_or(Vec3::X)))
            .and(self.settings.check())
            .within("character")?;
        self.changes.iter().enumerate().try_for_each(|(i, change)| {
            finite_vector("move", change.movement.unwrap_or_default().extend(0.0))
                .and(finite("turn", change.turn.unwrap_or(0.0)))
                .and(not_zero("aim", change.aim.unwrap_or(Vec3::X)))
                .within_item("input", i)
        })
    }
}

fn settings(document: &Document) -> Result<Settings, Problem> {
    let Some(&Node {
        offset,
        value: Value::Table(ref entries),
    }) = document.root.get("character")
    else {
        return Ok(Settings::default());
    };
    let entries: Vec<Entry> = entries
        .iter()
        .filter(|entry| !START_KEYS.iter().any(|key| is_spelling_of(&entry.key, key)))
        .cloned()
        .collect();
    for entry in &entries {
        let advice = suggest(&entry.key, START_KEYS);
        if advice.ends_with('?') {
            return Err(document.problem(
                entry.key_offset,
                format!("unknown key `{}`", entry.key),
                advice,
            ));
        }
    }
    document.read(&Node {
        offset,
        value: Value::Table(entries),
    })
}
