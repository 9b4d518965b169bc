//! Dispatch over the controllers.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::invalid::Invalid;
use crate::motion::{
    Character, ControllerKind, Events, Flyer, Hover, Input, Landing, Settings, Skater,
    Surroundings, Thrust, Walker,
};

/// Any one of the controllers, with its settings. The default is a walker.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredController", into = "StoredController")]
#[non_exhaustive]
pub enum Controller {
    /// The kinematic controller.
    Walker(Walker),
    /// The rigid body controller.
    Hover(Hover),
    /// The skateboard controller.
    Skater(Skater),
    /// The flying controller.
    Flyer(Flyer),
}

impl Default for Controller {
    fn default() -> Self {
        Self::Walker(Walker::default())
    }
}

impl Controller {
    /// Creates a controller of this kind.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(kind: ControllerKind, settings: Settings) -> Result<Self, Invalid> {
        match kind {
            ControllerKind::Walker => Walker::new(settings).map(Self::Walker),
            ControllerKind::Hover => Hover::new(settings).map(Self::Hover),
            ControllerKind::Skater => Skater::new(settings).map(Self::Skater),
            ControllerKind::Flyer => Flyer::new(settings).map(Self::Flyer),
        }
    }

    /// Returns the kind of the controller.
    pub fn kind(&self) -> ControllerKind {
        match self {
            Self::Walker(_) => ControllerKind::Walker,
            Self::Hover(_) => ControllerKind::Hover,
            Self::Skater(_) => ControllerKind::Skater,
            Self::Flyer(_) => ControllerKind::Flyer,
        }
    }

    /// Returns the controller's settings.
    pub fn settings(&self) -> &Settings {
        match self {
            Self::Walker(walker) => walker.settings(),
            Self::Hover(hover) => hover.settings(),
            Self::Skater(skater) => skater.settings(),
            Self::Flyer(flyer) => flyer.settings(),
        }
    }

    /// Returns the hover controller, if this is one. Only it needs a dynamic body.
    pub fn hover(&self) -> Option<&Hover> {
        match self {
            Self::Hover(hover) => Some(hover),
            _ => None,
        }
    }

    /// Advances a character that no dynamic body is moving by one tick. A hover character then
    /// moves as a walker does.
    pub fn step(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        end_push(character, surroundings);
        match self {
            Self::Walker(walker) => walker.step(character, input, surroundings),
            Self::Hover(hover) => as_walker(hover).step(character, input, surroundings),
            Self::Skater(skater) => skater.step(character, input, surroundings),
            Self::Flyer(flyer) => flyer.step(character, input, surroundings),
        }
    }

    /// Returns the forces on a hover character's dynamic body, as [`Hover::thrust`] does. Use this
    /// one for a member of a [`Crowd`](super::Crowd). Other controllers return `None`.
    pub fn thrust(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Option<Thrust> {
        let hover = self.hover()?;
        end_push(character, surroundings);
        hover.thrust(character, input, surroundings)
    }

    /// Predicts where and when an airborne character will land if `input` stays the same.
    ///
    /// Returns `None` if the character is not in the air, would not land within `max_seconds`, or
    /// is a flyer.
    pub fn predict_landing(
        &self,
        character: &Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
        max_seconds: f32,
    ) -> Option<Landing> {
        let walker = match self {
            Self::Walker(walker) => *walker,
            Self::Hover(hover) => as_walker(hover),
            Self::Skater(skater) => {
                return skater.predict_landing(character, input, surroundings, max_seconds);
            }
            Self::Flyer(_) => return None,
        };
        walker.predict_landing(character, input, surroundings, max_seconds)
    }
}

fn as_walker(hover: &Hover) -> Walker {
    Walker::new(*hover.settings()).unwrap_or_default()
}

/// Takes the last tick's push by other characters out of the velocity, which leaves the
/// character's own. A tick of no length changes nothing.
fn end_push(character: &mut Character, surroundings: &Surroundings<'_>) {
    if surroundings.dt > 0.0 && character.push_velocity != Vec3::ZERO {
        character.velocity -= std::mem::take(&mut character.push_velocity);
    }
}

/// The serialized form of a [`Controller`], whose settings are validated when it is read.
#[derive(Serialize, Deserialize)]
struct StoredController {
    kind: ControllerKind,
    settings: Settings,
}

impl From<Controller> for StoredController {
    fn from(controller: Controller) -> Self {
        Self {
            kind: controller.kind(),
            settings: *controller.settings(),
        }
    }
}

impl TryFrom<StoredController> for Controller {
    type Error = Invalid;

    fn try_from(stored: StoredController) -> Result<Self, Invalid> {
        Self::new(stored.kind, stored.settings)
    }
}
