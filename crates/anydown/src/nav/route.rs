use glam::Vec3;

use super::Move;
use crate::motion::Character;

/// A way from one place to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Where it begins: the place nearest to the one asked for at which the agent has room.
    pub start: Vec3,
    /// Each move, from where the last one ended.
    pub steps: Vec<Step>,
    /// Metres along the straight lines between the steps.
    pub length: f32,
    /// Seconds, with damage, energy and tolls, as the search counted them before smoothing.
    pub cost: f32,
    /// It ends at the nearest place to a goal that cannot be reached.
    pub is_partial: bool,
    /// The normal at `start`; zero in the air.
    pub(super) start_normal: Vec3,
}

/// One move of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// How.
    pub kind: Move,
    /// Where it ends: on a surface if there is a `normal`, and otherwise in the air.
    pub position: Vec3,
    /// That surface's.
    pub normal: Option<Vec3>,
    /// The field holds the agent there.
    pub(super) is_held: bool,
    /// For a move that cannot be steered: the run that it begins with, as a part of full speed.
    pub(super) run: Option<Vec3>,
    /// For one that can: metres of room at its end, and the most metres a second there.
    pub(super) room: f32,
    pub(super) exit_speed: f32,
}

impl Route {
    /// A character at rest where it begins, standing out from the surface there, even if that is a ceiling.
    pub fn character_at_start(&self) -> Character {
        match self.start_normal == Vec3::ZERO {
            true => Character::new(self.start, self.end() - self.start),
            false => Character::leaning(self.start, self.start_normal),
        }
    }

    /// Where it ends.
    pub fn end(&self) -> Vec3 {
        self.steps.last().map_or(self.start, |step| step.position)
    }
}
