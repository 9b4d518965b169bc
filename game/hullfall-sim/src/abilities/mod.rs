//! Abilities: the settings and moves that a scene gives to the characters in it.
//!
//! The text of a marker or a trigger tagged `abilities` is TOML. A marker's applies everywhere, and a
//! trigger's applies on top of that to whoever is inside it. The result depends only on where a
//! character is, so a client predicts it with no further state.

mod clip;
mod dash;

use anydown::motion::{Button, MoveSet, Settings};
use anydown::{Groups, Scene};
use anydown_rapier::Actor;
use serde::Deserialize;

pub use self::dash::DASH;

use self::dash::Dash;
use crate::geometry::body_center;
use crate::tuning::{self, DT};

/// The tag of the markers and triggers that give abilities.
const TAG: &str = "abilities";

/// The reason why the text of a marker or a trigger tagged `abilities` cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AbilitiesError {
    /// The whole text.
    pub text: String,
    /// What is wrong with it.
    pub cause: String,
}

/// The keys of a text. Those that are not named here are the controller's settings.
#[derive(Deserialize)]
struct Keys {
    ignores: Option<Vec<String>>,
    dash: Option<bool>,
    root_motion: Option<bool>,
    #[serde(flatten)]
    settings: toml::Table,
}

/// Everything that applies to a character in one place.
#[derive(Clone, Debug)]
struct Grant {
    settings: Settings,
    ignores: Groups,
    has_dash: bool,
    has_root_motion: bool,
}

impl Default for Grant {
    fn default() -> Self {
        Self {
            settings: tuning::player(),
            ignores: Groups::NONE,
            has_dash: false,
            has_root_motion: false,
        }
    }
}

impl Grant {
    /// Returns this grant with the keys of `text` in place of its own.
    fn with(&self, text: &str, scene: &Scene) -> Result<Self, AbilitiesError> {
        let error = |cause: &str| AbilitiesError {
            text: text.to_owned(),
            cause: cause.to_owned(),
        };
        let keys: Keys = toml::from_str(text).map_err(|failure| error(failure.message()))?;
        let mut table = toml::Table::try_from(self.settings).expect("settings are a table");
        table.extend(keys.settings);
        let settings = Settings::deserialize(table).map_err(|failure| error(failure.message()))?;
        settings
            .check()
            .map_err(|invalid| error(&invalid.to_string()))?;
        let ignores = match keys.ignores {
            Some(names) => scene
                .find_groups(names)
                .map_err(|invalid| error(invalid.cause()))?,
            None => self.ignores,
        };
        Ok(Self {
            settings,
            ignores,
            has_dash: keys.dash.unwrap_or(self.has_dash),
            has_root_motion: keys.root_motion.unwrap_or(self.has_root_motion),
        })
    }
}

/// The abilities that one scene gives.
#[derive(Clone, Debug)]
pub struct Abilities {
    everywhere: Grant,
    /// The index of each trigger in the scene, with what applies inside it.
    in_triggers: Vec<(usize, Grant)>,
    moves: MoveSet,
}

impl Abilities {
    /// Reads the abilities of `scene`. Returns `None` if it gives none.
    ///
    /// # Errors
    /// If a text is not TOML, or has an unknown key or an invalid value.
    pub fn read(scene: &Scene) -> Result<Option<Self>, AbilitiesError> {
        let mut has_marker = false;
        let mut everywhere = Grant::default();
        for marker in scene.markers.iter().filter(|marker| marker.tag == TAG) {
            everywhere = everywhere.with(&marker.text, scene)?;
            has_marker = true;
        }
        let mut in_triggers = Vec::new();
        for (index, trigger) in scene.triggers.iter().enumerate() {
            if trigger.tag == TAG {
                in_triggers.push((index, everywhere.with(&trigger.text, scene)?));
            }
        }
        if !has_marker && in_triggers.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            everywhere,
            in_triggers,
            moves: MoveSet::default()
                .with(Dash)
                .expect("the dash's limits are valid"),
        }))
    }

    /// Gives `actor` the abilities of the place where it is, for the tick that is about to run.
    pub(crate) fn apply(&self, scene: &Scene, actor: &mut Actor, tick: u64) {
        let center = body_center(&actor.character);
        let time = tick as f64 * DT;
        let grant = self
            .in_triggers
            .iter()
            .rfind(|(index, _)| scene.triggers[*index].contains(center, time))
            .map_or(&self.everywhere, |(_, grant)| grant);

        if actor.settings() != &grant.settings {
            _ = actor.set_controller(actor.controller(), grant.settings);
        }
        if actor.moves != self.moves {
            actor.moves = self.moves.clone();
        }
        actor.character.ignores = grant.ignores;

        // Only a skater can transfer, so on foot that button is free for the dash.
        let input = &mut actor.input;
        let wants_dash = grant.has_dash && input.pressed.contains(Button::Transfer);
        input.pressed.set(Dash::BUTTON, wants_dash);
        input.root_motion = grant
            .has_root_motion
            .then(|| clip::displacement(tick) * input.movement.clamp_length_max(1.0).length());
    }
}
