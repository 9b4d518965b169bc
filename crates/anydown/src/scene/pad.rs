//! Launch pads, which throw a character to a target.

use super::{Color, Solid, SurfaceMesh};
use crate::invalid::{Invalid, Within, between, finite_vector};
use crate::shape::Shape;
use crate::space::{Placement, check_range_of};

/// The shortest `flight_time`, in seconds.
const MIN_FLIGHT_TIME: f32 = 0.1;
/// The longest `flight_time`, in seconds.
const MAX_FLIGHT_TIME: f32 = 60.0;

/// A volume that throws a character who touches it to a target, unhurt. It is not collided with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pad {
    /// The shape of the volume.
    pub shape: Shape,
    /// The volume's pose and motion.
    pub placement: Placement,
    /// The place at which the feet land. It may move, or ride on a planet.
    pub target: Placement,
    /// The length of the flight, in seconds. With `None`, the pad chooses an arc that is clear.
    pub flight_time: Option<f32>,
    /// The kind of pad, in the game's own terms.
    pub tag: String,
    /// The colour. If there is none, a renderer chooses one.
    pub color: Option<Color>,
}

impl Pad {
    /// Creates a pad that chooses its own flight time.
    pub fn new(
        shape: impl Into<Shape>,
        placement: impl Into<Placement>,
        target: impl Into<Placement>,
    ) -> Self {
        Self {
            shape: shape.into(),
            placement: placement.into(),
            target: target.into(),
            flight_time: None,
            tag: String::new(),
            color: None,
        }
    }

    /// Sets the length of the flight, in seconds.
    #[must_use]
    pub fn flight_time(self, seconds: f32) -> Self {
        Self {
            flight_time: Some(seconds),
            ..self
        }
    }

    /// Returns the triangles that draw the volume, in its own frame.
    pub fn surface(&self) -> Vec<SurfaceMesh> {
        Solid::new(self.shape.clone()).surface()
    }

    /// Validates the pad.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        self.shape.check_has_surface().within("shape")?;
        self.placement.check()?;
        finite_vector("target", self.target.pose.position)?;
        self.target.check().within("target")?;
        check_range_of("target", self.target.at_time(0.0).pose.position)?;
        match self.flight_time {
            Some(seconds) => between("flight_time", seconds, MIN_FLIGHT_TIME, MAX_FLIGHT_TIME),
            None => Ok(()),
        }
    }
}
