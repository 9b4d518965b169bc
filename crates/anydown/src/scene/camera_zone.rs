//! Volumes in which the camera has other settings.

use crate::camera_shot::{CameraShot, MAX_SECONDS};
use crate::field::fade_weight;
use crate::invalid::{Invalid, Within, between, not_negative};
use crate::shape::Shape;
use crate::space::{Placement, vector};

/// The blend time of a new zone, in seconds.
const DEFAULT_BLEND_TIME: f32 = 1.0;

/// A volume that overrides the camera's settings while the character is in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CameraZone {
    /// The shape of the volume.
    pub shape: Shape,
    /// The volume's pose and motion.
    pub placement: Placement,
    /// The overrides, with their points and directions in the zone's frame.
    pub shot: CameraShot,
    /// Where zones overlap, a higher priority overrides a lower. Of equals, the later zone wins.
    pub priority: i32,
    /// The zone takes effect gradually over this many metres inside its edge.
    pub fade: f32,
    /// The time in which the camera follows a change of zone, in seconds. Zero cuts.
    pub blend_time: f32,
}

impl CameraZone {
    /// Creates a zone at the origin.
    pub fn new(shape: impl Into<Shape>, shot: CameraShot) -> Self {
        Self {
            shape: shape.into(),
            placement: Placement::default(),
            shot,
            priority: 0,
            fade: 0.0,
            blend_time: DEFAULT_BLEND_TIME,
        }
    }

    /// Sets the pose or the placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Returns the zone's weight at a world `point`, from 0 to 1, or `None` outside it.
    pub fn weight(&self, point: impl Into<[f32; 3]>, time: f64) -> Option<f32> {
        let local = self.placement.at_time(time).pose.to_local(vector(point));
        fade_weight(&self.shape, local, self.fade)
    }

    /// Validates the zone.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        self.shape.check_has_surface().within("shape")?;
        self.shot.check()?;
        not_negative("fade", self.fade)?;
        between("blend_time", self.blend_time, 0.0, MAX_SECONDS)?;
        self.placement.check()
    }
}
