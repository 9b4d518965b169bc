//! The flags that describe who travels, which `route` and `plot` share.

use std::path::{Path, PathBuf};

use anydown::Level;
use anydown::formats::Script;
use anydown::nav::{Agent, Move};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::{Failure, LimitError};
use crate::output::variant_name;
use crate::terminal;

/// The kinds of agent that a flag can name.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum AgentPreset {
    /// Obeys the field: it has every move that needs no power
    Walker,
    /// Has every gravity power too
    Shifter,
    /// Flies
    Flyer,
}

impl AgentPreset {
    pub(crate) fn agent(self) -> Agent {
        match self {
            Self::Walker => Agent::walker(),
            Self::Shifter => Agent::shifter(),
            Self::Flyer => Agent::flyer(),
        }
    }
}

/// Changes to a preset agent.
#[derive(clap::Args)]
pub(crate) struct AgentOptions {
    /// Give the agent only these moves, in place of its own
    #[arg(long, value_name = "MOVE,…", value_delimiter = ',', value_parser = move_parser())]
    moves: Option<Vec<Move>>,
    /// Take these moves from the agent
    #[arg(long, value_name = "MOVE,…", value_delimiter = ',', value_parser = move_parser())]
    without: Vec<Move>,
    /// Take the agent's size, its other settings and its `ignores` from the first character of this `sim` script
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
}

/// Parses the name of a move that an agent can be given or denied. Rides and custom links are open to all.
fn move_parser() -> impl TypedValueParser<Value = Move> {
    let optional = Move::ALL
        .iter()
        .filter(|kind| !matches!(kind, Move::Ride | Move::Custom));
    // clap keeps these names for the life of the program.
    let names = optional.map(|kind| &*variant_name(kind).leak());
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

impl AgentOptions {
    /// Returns the file that the agent is read from, if any.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.character.as_deref()
    }

    pub(super) fn is_given(&self) -> bool {
        self.moves.is_some() || !self.without.is_empty() || self.character.is_some()
    }

    /// Returns `preset` with these changes.
    pub(crate) fn apply(&self, preset: AgentPreset, level: &Level) -> Result<Agent, Failure> {
        let mut agent = match self.moves.as_deref() {
            None => preset.agent(),
            Some(moves) if !moves.contains(&Move::Fly) => Agent::new(moves.iter().copied()),
            Some([_]) => Agent::flyer(),
            Some(_) => {
                let cause = "an agent that can `fly` has no other move".to_owned();
                return Err(
                    LimitError::new(cause, "give `fly` alone, or leave it out".to_owned()).into(),
                );
            }
        };
        if let Some(path) = &self.character {
            let script = Script::load(path)?;
            script.check(&level.scene)?;
            for warning in script.warnings(&level.scene) {
                terminal::warn(terminal::describe(&warning));
            }
            agent.settings = script.settings;
            agent.ignores = script.start(level).ignores;
            if agent.has(Move::Fly) {
                agent.settings.height = agent.settings.radius * 2.0;
            }
        }
        for &kind in self
            .moves
            .iter()
            .flatten()
            .filter(|&&kind| !agent.has(kind))
        {
            terminal::warn(format_args!(
                "the agent's settings switch `{}` off; give others with --character",
                variant_name(kind)
            ));
        }
        Ok(self
            .without
            .iter()
            .fold(agent, |agent, &kind| agent.without(kind)))
    }
}
