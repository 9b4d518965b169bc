//! Places and volumes whose meaning is up to the game.

use glam::Vec3;

use crate::invalid::{Checked, Within, finite_vector, not_zero};
use crate::shape::Shape;
use crate::space::{Placement, vector};

/// Where a character begins.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Spawn {
    /// The feet.
    pub position: Vec3,
    /// Roughly which way it looks.
    pub facing: Vec3,
}

impl Spawn {
    /// Feet at `position`, looking along `facing`.
    pub fn new(position: impl Into<[f32; 3]>, facing: impl Into<[f32; 3]>) -> Self {
        Self {
            position: vector(position),
            facing: vector(facing),
        }
    }

    pub(super) fn check(&self) -> Checked {
        finite_vector("position", self.position).and(not_zero("facing", self.facing))
    }
}

/// A tagged point: a pickup, a sign, a checkpoint.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marker {
    /// What it is, in the game's own words.
    pub tag: String,
    /// Where it is.
    pub placement: Placement,
    /// Anything more that the game wants to know or show.
    pub text: String,
}

impl Marker {
    /// A marker with no text.
    pub fn new(tag: impl Into<String>, placement: impl Into<Placement>) -> Self {
        Self {
            tag: tag.into(),
            placement: placement.into(),
            text: String::new(),
        }
    }

    /// The world position at `time` seconds.
    pub fn position(&self, time: f64) -> Vec3 {
        self.placement.at_time(time).pose.position
    }
}

/// A tagged volume: a kill zone, a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trigger {
    /// What it is, in the game's own words.
    pub tag: String,
    /// The volume.
    pub shape: Shape,
    /// Where it is.
    pub placement: Placement,
    /// Anything more that the game wants to know or show.
    pub text: String,
}

impl Trigger {
    /// A trigger with no text.
    pub fn new(
        tag: impl Into<String>,
        shape: impl Into<Shape>,
        placement: impl Into<Placement>,
    ) -> Self {
        Self {
            tag: tag.into(),
            shape: shape.into(),
            placement: placement.into(),
            text: String::new(),
        }
    }

    /// Whether `point` is in the volume at `time` seconds.
    pub fn contains(&self, point: impl Into<[f32; 3]>, time: f64) -> bool {
        self.shape
            .measure_near_surface(self.placement.at_time(time).pose.to_local(vector(point)))
            .distance
            <= 0.0
    }

    pub(super) fn check(&self) -> Checked {
        self.shape
            .check_has_surface()
            .within("shape")
            .and(self.placement.check())
    }
}
