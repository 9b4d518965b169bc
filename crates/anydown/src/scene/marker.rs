//! Spawn points, markers and triggers: places and volumes whose meaning is up to the game.

use glam::Vec3;

use crate::invalid::{Checked, Invalid, Within, not_zero};
use crate::shape::Shape;
use crate::space::{Placement, check_range, vector};

/// A place where a character starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The position of the character's feet.
    pub position: Vec3,
    /// The direction that the character faces. It need not be level.
    pub facing: Vec3,
    /// The frame that those two are in, or `None` for the world.
    pub parent: Option<Placement>,
}

impl Spawn {
    /// A spawn with the feet at `position`, facing along `facing`.
    pub fn new(position: impl Into<[f32; 3]>, facing: impl Into<[f32; 3]>) -> Self {
        Self {
            position: vector(position),
            facing: vector(facing),
            parent: None,
        }
    }

    /// Sets the frame that the spawn rides on.
    #[must_use]
    pub fn child_of(self, parent: &Placement) -> Self {
        Self {
            parent: Some(parent.clone()),
            ..self
        }
    }

    /// Returns the spawn as it is in the world at `time` seconds, with no parent.
    #[must_use]
    pub fn at_time(&self, time: f64) -> Self {
        let Some(parent) = &self.parent else {
            return self.clone();
        };
        let pose = parent.at_time(time).pose;
        Self::new(pose.to_world(self.position), pose.rotation * self.facing)
    }

    pub(super) fn check(&self) -> Checked {
        if let Some(parent) = &self.parent {
            parent.check().within("parent")?;
        }
        check_range(self.at_time(0.0).position)?;
        not_zero("facing", self.facing)
    }
}

/// A tagged point, such as a pickup, a sign or a checkpoint.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marker {
    /// The kind of thing that it stands for, in the game's own terms.
    pub tag: String,
    /// Its pose and motion.
    pub placement: Placement,
    /// Free text for the game to read or show.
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

/// A tagged volume, such as a kill zone or a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trigger {
    /// The kind of thing that it stands for, in the game's own terms.
    pub tag: String,
    /// The shape of the volume.
    pub shape: Shape,
    /// Its pose and motion.
    pub placement: Placement,
    /// Free text for the game to read or show.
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
        let local = self.placement.at_time(time).pose.to_local(vector(point));
        self.shape.measure_near_surface(local).distance <= 0.0
    }

    /// Validates the trigger.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        self.shape.check_has_surface().within("shape")?;
        self.placement.check()
    }
}
