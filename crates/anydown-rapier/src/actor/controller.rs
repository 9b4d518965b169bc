//! Dispatch over the controllers that an actor can have.

use anydown::Invalid;
use anydown::motion::{
    Character, ControllerKind, Events, Hover, Input, Landing, Settings, Skater, Surroundings,
    Walker,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Controller {
    Walker(Walker),
    Hover(Hover),
    Skater(Skater),
}

impl Controller {
    pub(super) fn new(kind: ControllerKind, settings: Settings) -> Result<Self, Invalid> {
        match kind {
            ControllerKind::Hover => Hover::new(settings).map(Self::Hover),
            ControllerKind::Skater => Skater::new(settings).map(Self::Skater),
            _ => Walker::new(settings).map(Self::Walker),
        }
    }

    pub(super) fn kind(&self) -> ControllerKind {
        match self {
            Self::Walker(_) => ControllerKind::Walker,
            Self::Hover(_) => ControllerKind::Hover,
            Self::Skater(_) => ControllerKind::Skater,
        }
    }

    pub(super) fn settings(&self) -> &Settings {
        match self {
            Self::Walker(walker) => walker.settings(),
            Self::Hover(hover) => hover.settings(),
            Self::Skater(skater) => skater.settings(),
        }
    }

    /// Advances a character that no dynamic body is moving.
    pub(super) fn step_kinematic(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        match self {
            Self::Walker(walker) => walker.step(character, input, surroundings),
            Self::Skater(skater) => skater.step(character, input, surroundings),
            // A hovering character that is knocked down without a ragdoll moves as a walker would.
            Self::Hover(hover) => {
                let walker = Walker::new(*hover.settings()).unwrap_or_default();
                walker.step(character, input, surroundings)
            }
        }
    }

    pub(super) fn predict_landing(
        &self,
        character: &Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
        max_seconds: f32,
    ) -> Option<Landing> {
        if let Self::Skater(skater) = self {
            return skater.predict_landing(character, input, surroundings, max_seconds);
        }
        // In the air, a hovering character moves as a walker does.
        let walker = Walker::new(*self.settings()).ok()?;
        walker.predict_landing(character, input, surroundings, max_seconds)
    }
}
