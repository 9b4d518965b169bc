//! The result of a search: a smoothed path, as a list of typed moves.

use glam::{Quat, Vec3};

use super::Move;
use crate::collision::{Collision, SurfaceId};
use crate::motion::Character;
use crate::space::Pose;

/// A path from one point to another, with the move by which each part of it is travelled.
///
/// Its points are in the world at the time of the request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The start of the route: the nearest point to the requested one at which the agent fits.
    pub start: Vec3,
    /// The route's moves in order. Each begins where the previous one ends.
    pub steps: Vec<Step>,
    /// The length of the straight lines between the steps, in metres.
    pub length: f32,
    /// The cost that the search computed before smoothing, in seconds. It includes damage, energy,
    /// areas and tolls.
    pub cost: f32,
    /// Whether the goal is unreachable, so that the route ends at the nearest reachable point
    /// instead.
    pub is_partial: bool,
    /// A step that ends at `start`.
    pub(super) origin: Step,
    /// The velocity of the ground at `start`.
    pub(super) start_velocity: Vec3,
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
    /// If the step is one of the scene's `nav_links`, its index there.
    pub link: Option<u32>,
    pub(super) manner: Manner,
    /// The direction in which the agent stands at the end. It is zero in the air.
    pub(super) axis: Vec3,
    /// The vector from `position` to where the centre of the agent's lower sphere should be.
    pub(super) lift: Vec3,
    /// Whether the field holds the agent at the end.
    pub(super) is_held: bool,
    pub(super) carrier: Option<Carrier>,
}

/// How a follower makes a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Manner {
    /// It goes straight along the surface.
    Straight,
    /// It goes round a corner onto another surface. It crosses `edge` from left to right.
    Hinge { edge: Vec3 },
    /// It jumps or drops, after a run that is this fraction of its speed.
    Leap { run: Vec3 },
    /// It pushes into a wall until it has climbed or mantled it.
    Scramble,
    /// It uses a power once, and falls.
    Fall,
    /// It steers through the air. It has `room` metres round it at the end, which it passes at `exit_speed` at most.
    Steered { room: f32, exit_speed: f32 },
    /// It waits until the end comes alongside, which happens every `period` seconds, and steps across.
    Ride { period: f32 },
    /// It waits for the game to move it.
    Custom,
}

impl Manner {
    pub(super) fn rotated(self, rotation: Quat) -> Self {
        match self {
            Self::Hinge { edge } => Self::Hinge {
                edge: rotation * edge,
            },
            Self::Leap { run } => Self::Leap {
                run: rotation * run,
            },
            other => other,
        }
    }

    pub(super) fn is_on_foot(self) -> bool {
        matches!(self, Self::Straight | Self::Hinge { .. })
    }
}

/// A moving solid that a point rides on, and the pose at which that point is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Carrier {
    pub(super) solid: SurfaceId,
    pub(super) pose: Pose,
}

impl Step {
    pub(super) fn center(&self) -> Vec3 {
        self.position + self.lift
    }

    /// Returns the step where its carrier has taken it by `time`.
    #[inline]
    pub(super) fn at_time(&self, collision: &dyn Collision, time: f64) -> Self {
        match self.carrier {
            Some(carrier) => self.carried(carrier, collision, time),
            None => *self,
        }
    }

    fn carried(&self, carrier: Carrier, collision: &dyn Collision, time: f64) -> Self {
        let Some(now) = collision.frame(carrier.solid, time) else {
            return *self;
        };
        let turn =
            crate::space::quat::compose(now.pose.rotation, carrier.pose.rotation.conjugate());
        Self {
            position: now.pose.to_world(carrier.pose.to_local(self.position)),
            normal: self.normal.map(|normal| turn * normal),
            manner: self.manner.rotated(turn),
            axis: turn * self.axis,
            lift: turn * self.lift,
            carrier: Some(Carrier {
                pose: now.pose,
                ..carrier
            }),
            ..*self
        }
    }

    /// Returns the velocity of the step's end at `time`, for a step that is given at that time.
    pub(super) fn velocity(&self, collision: &dyn Collision, time: f64) -> Vec3 {
        let frame = self
            .carrier
            .and_then(|carrier| collision.frame(carrier.solid, time));
        frame.map_or(Vec3::ZERO, |frame| frame.velocity_at(self.position))
    }
}

impl Route {
    /// Returns a character at the start of the route, at rest on the surface there and upright on it,
    /// even if that is a ceiling.
    pub fn character_at_start(&self) -> Character {
        let mut character = match self.origin.normal {
            None => Character::new(self.start, self.end() - self.start),
            Some(_) => Character::leaning(self.start, self.origin.axis),
        };
        character.velocity = self.start_velocity;
        character
    }

    /// Returns the point at which the route ends.
    pub fn end(&self) -> Vec3 {
        self.steps.last().map_or(self.start, |step| step.position)
    }

    /// Returns the route as it lies at `time`, when the ships, lifts and planets that it crosses have moved.
    pub fn at_time(&self, collision: &dyn Collision, time: f64) -> Self {
        let mut now = self.clone();
        now.follow(self, collision, time);
        now
    }

    /// Moves this copy of `planned` to where that route lies at `time`.
    pub(super) fn follow(&mut self, planned: &Self, collision: &dyn Collision, time: f64) {
        self.origin = planned.origin.at_time(collision, time);
        self.start = self.origin.position;
        self.start_velocity = self.origin.velocity(collision, time);
        for (step, planned) in self.steps.iter_mut().zip(&planned.steps) {
            *step = planned.at_time(collision, time);
        }
    }

    /// Returns the step that ends where the one at `index` begins.
    pub(super) fn before(&self, index: usize) -> &Step {
        index
            .checked_sub(1)
            .map_or(&self.origin, |before| &self.steps[before])
    }
}
