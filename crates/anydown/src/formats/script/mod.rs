//! Reads an input script, which drives one or more characters for a fixed number of ticks.

mod character;
mod input;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

pub use self::input::CameraInput;

use self::character::{CharacterKeys, SceneName};
use self::input::InputChange;
use super::Problem;
use super::document::Document;
use super::file_reader::FileReader;
use super::scene_file::placement::no_such_parent;
use crate::invalid::{Checked, Invalid, Key, Within, suggest};
use crate::motion::{CameraSettings, ControllerKind, Input, Settings};
use crate::scene::Scene;
use crate::space::Placement;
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

/// A character and its input for each tick. A script serves as a level test or a bug report.
///
/// If the file has several characters, the fields describe the first, and [`Self::characters`] gives them all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// The number of ticks for which the script runs.
    pub ticks: u64,
    /// The number of ticks in a second.
    pub tick_rate: f64,
    /// The character's name. The default is its number in the file, counted from 1.
    pub name: String,
    /// The controller that moves the character.
    pub controller: ControllerKind,
    /// The controller's settings, which have been validated.
    pub settings: Settings,
    /// The starting position of the character's feet, or `None` to use its parent's origin, or else
    /// the level's spawn.
    pub position: Option<Vec3>,
    /// The direction that the character faces at the start, or `None` to use the spawn's.
    pub facing: Option<Vec3>,
    /// The character's velocity at the start, in metres per second.
    pub velocity: Vec3,
    /// The settings of the camera that follows each character, if the script asks for one.
    pub camera: Option<CameraSettings>,
    /// The frame that `position`, `facing` and `velocity` are relative to, or `None` for the world.
    parent: Option<SceneName>,
    /// The collision groups that the character passes through.
    ignores: Vec<SceneName>,
    /// The changes of input, sorted by tick.
    changes: Vec<InputChange>,
    /// The scripts of the characters after the first.
    others: Vec<Self>,
    file: Arc<ScriptFile>,
}

/// The file of a script, which is kept for messages that depend on the scene.
#[derive(Debug)]
struct ScriptFile {
    path: PathBuf,
    text: String,
    /// The warning that does not depend on the scene, if there is one.
    late_input: Option<Problem>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptKeys {
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    ticks: Option<u64>,
    tick_rate: Option<f64>,
    /// This is a table or a list of them, which `character` reads.
    #[serde(default, rename = "character")]
    _character: IgnoredAny,
    camera: Option<CameraSettings>,
    #[serde(default)]
    input: Vec<InputChange>,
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
        let mut keys: ScriptKeys = document.deserialize(&document.root)?;
        let mut characters = character::read_all(&document)?;
        // The changes are validated before they are sorted, so that the index in an error is the file's.
        keys.validate(&characters)
            .map_err(|invalid| document.locate(&document.root, invalid))?;
        let late_input = keys.find_late_input(&document);
        keys.input.sort_by_key(|change| change.tick);
        for change in &mut keys.input {
            change.character.get_or_insert(characters[0].name.clone());
        }

        let file = Arc::new(ScriptFile {
            path: document.path,
            text: document.text,
            late_input,
        });
        let mut script = Self::of_character(&keys, characters.remove(0), &file);
        for other in characters {
            script.others.push(Self::of_character(&keys, other, &file));
        }
        Ok(script)
    }

    fn of_character(keys: &ScriptKeys, character: CharacterKeys, file: &Arc<ScriptFile>) -> Self {
        let is_own = |change: &&InputChange| change.character.as_ref() == Some(&character.name);
        Self {
            ticks: keys.ticks.unwrap_or(DEFAULT_TICKS),
            tick_rate: keys.tick_rate.unwrap_or(DEFAULT_TICK_RATE),
            changes: keys.input.iter().filter(is_own).cloned().collect(),
            name: character.name,
            controller: character.start.controller,
            settings: character.settings,
            position: character.start.position,
            facing: character.start.facing,
            velocity: character.start.velocity,
            camera: keys.camera,
            parent: character.parent,
            ignores: character.ignores,
            others: Vec::new(),
            file: file.clone(),
        }
    }

    /// Returns the script of each character in the file, starting with this one.
    pub fn characters(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// Returns a warning for input that comes after the last tick, and one for each group that a
    /// character ignores and that `scene` does not have.
    pub fn warnings(&self, scene: &Scene) -> Vec<Problem> {
        let mut warnings = Vec::from_iter(self.file.late_input.clone());
        for group in self.characters().flat_map(|script| &script.ignores) {
            if let Err(invalid) = scene.find_groups([&group.name]) {
                let problem = Problem::new(&self.file.path, invalid.cause, invalid.fix);
                warnings.push(problem.at(&self.file.text, group.offset));
            }
        }
        warnings
    }

    /// Checks that `scene` has the `parent` of each character.
    ///
    /// # Errors
    /// Fails at the first that it does not have.
    pub fn check(&self, scene: &Scene) -> Result<(), Problem> {
        for parent in self.characters().flat_map(|script| &script.parent) {
            if let Err(invalid) = find_parent(scene, &parent.name) {
                let problem = Problem::new(&self.file.path, invalid.cause, invalid.fix);
                return Err(problem.at(&self.file.text, parent.offset));
            }
        }
        Ok(())
    }

    /// Returns the character in its initial state in `level`. A `parent` that [`Self::check`] refuses
    /// is ignored.
    #[cfg(feature = "world")]
    pub fn start(&self, level: &Level) -> Character {
        let parent = self.parent.as_ref();
        let parent = parent.and_then(|parent| find_parent(&level.scene, &parent.name).ok());
        let mut spawn = match self.position {
            None if parent.is_none() => level.spawn(0.0),
            position => Spawn::new(position.unwrap_or_default(), Vec3::NEG_Z),
        };
        spawn.facing = self.facing.unwrap_or(spawn.facing);
        spawn.parent = parent.cloned();
        let spawn = spawn.at_time(0.0);
        let mut character = Character::new(spawn.position, spawn.facing);
        character.velocity = parent.map_or(self.velocity, |parent| {
            let parent = parent.at_time(0.0);
            parent.velocity_at(spawn.position) + parent.pose.rotation * self.velocity
        });
        for group in &self.ignores {
            let group = level.scene.find_groups([&group.name]).unwrap_or_default();
            character.ignores = character.ignores.union(group);
        }
        character
    }

    /// Returns the character's input for each tick, in order.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.each_tick(Input::continued, InputChange::apply)
    }

    /// Returns the input of the character's camera for each tick, in order.
    pub fn camera_inputs(&self) -> impl Iterator<Item = CameraInput> {
        self.each_tick(|input| input, InputChange::apply_to_camera)
    }

    /// Returns an input for each tick: the `continued` one of the last, with that tick's changes.
    fn each_tick<T: Copy + Default>(
        &self,
        continued: fn(T) -> T,
        apply: fn(&InputChange, T) -> T,
    ) -> impl Iterator<Item = T> {
        let mut input = T::default();
        let mut changes = self.changes.iter().peekable();
        (0..self.ticks).map(move |tick| {
            input = continued(input);
            while let Some(change) = changes.next_if(|change| change.tick <= tick) {
                input = apply(change, input);
            }
            input
        })
    }
}

impl ScriptKeys {
    /// Returns a warning at the first input in the file that the script ends before.
    fn find_late_input(&self, document: &Document) -> Option<Problem> {
        let ticks = self.ticks.unwrap_or(DEFAULT_TICKS);
        let index = self.input.iter().position(|change| change.tick >= ticks)?;
        let last_tick = self.input.iter().map(|change| change.tick).max()?;
        let origin = self.ticks.map_or(" by default", |_| "");
        let cause = format!("this input is never used, because `ticks` is {ticks}{origin}");
        let fix = format!("set `ticks` above {last_tick}; the first tick is 0");
        let path = [Key::Name("input"), Key::Index(index), Key::Name("tick")];
        Some(document.problem_at(document.root.nearest_offset(&path), cause, fix))
    }

    fn validate(&self, characters: &[CharacterKeys]) -> Checked {
        if let Some(rate) = self.tick_rate
            && !TICK_RATE_RANGE.contains(&rate)
        {
            let cause = format!("`tick_rate` is {rate}");
            let fix = "give ticks a second, from 1 to 100000";
            return Err(Invalid::new("tick_rate", cause, fix));
        }
        if let Some(camera) = &self.camera {
            camera.check().within("camera")?;
        }
        for (index, change) in self.input.iter().enumerate() {
            change
                .validate(self.camera.is_some())
                .within_item("input", index)?;
            if let Some(name) = &change.character {
                check_is_named(name, characters).within_item("input", index)?;
            }
        }
        Ok(())
    }
}

/// Returns the placement of the parent with this name. The order of precedence is a scene file's.
fn find_parent<'a>(scene: &'a Scene, name: &str) -> Result<&'a Placement, Invalid> {
    let frames = scene
        .frames
        .iter()
        .map(|item| (&item.name, &item.placement));
    let sources = scene
        .sources
        .iter()
        .map(|item| (&item.name, &item.placement));
    let solids = scene
        .solids
        .iter()
        .map(|item| (&item.name, &item.placement));
    let areas = scene.areas.iter().map(|item| (&item.name, &item.placement));
    let all = frames.chain(sources).chain(solids).chain(areas);
    let named = all.filter(|(name, _)| !name.is_empty());
    if let Some((_, placement)) = named.clone().find(|(other, _)| *other == name) {
        return Ok(placement);
    }
    let is_body = scene.bodies.iter().any(|body| body.name == name);
    // A source's ground and a vehicle's hull repeat its name.
    let known = BTreeSet::from_iter(named.map(|(name, _)| name.as_str()));
    Err(no_such_parent(name, is_body, known))
}

fn check_is_named(name: &str, characters: &[CharacterKeys]) -> Checked {
    let names = characters.iter().map(|character| character.name.as_str());
    if names.clone().any(|known| known == name) {
        return Ok(());
    }
    let cause = format!("no character is named `{name}`");
    Err(Invalid::new("character", cause, suggest(name, names)))
}
