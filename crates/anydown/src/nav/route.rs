//! The result of a search: a smoothed path, as a list of typed moves.

use glam::Vec3;

use super::Move;
use crate::motion::Character;

/// A path from one point to another, with the move by which each part of it is travelled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The start of the route: the nearest point to the requested one at which the agent fits.
    pub start: Vec3,
    /// The route's moves in order. Each begins where the previous one ends.
    pub steps: Vec<Step>,
    /// The length of the straight lines between the steps, in metres.
    pub length: f32,
    /// The cost that the search computed before smoothing, in seconds. It includes damage, energy
    /// and tolls.
    pub cost: f32,
    /// Whether the goal is unreachable, so that the route ends at the nearest reachable point
    /// instead.
    pub is_partial: bool,
    /// The normal at `start`; zero in the air.
    pub(super) start_normal: Vec3,
}

/// One move of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The move by which the step is travelled.
    pub kind: Move,
    /// The end of the step, which is on a surface if there is a `normal`, and otherwise in the air.
    pub position: Vec3,
    /// The normal of the surface on which the step ends, or `None` if it ends in the air.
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
    /// Returns a character at rest at the start of the route, upright on the surface there, even if
    /// that is a ceiling.
    pub fn character_at_start(&self) -> Character {
        match self.start_normal == Vec3::ZERO {
            true => Character::new(self.start, self.end() - self.start),
            false => Character::leaning(self.start, self.start_normal),
        }
    }

    /// Returns the point at which the route ends.
    pub fn end(&self) -> Vec3 {
        self.steps.last().map_or(self.start, |step| step.position)
    }
}
