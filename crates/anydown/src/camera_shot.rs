//! What a camera zone asks of the camera.

use glam::Vec3;

use crate::invalid::{Checked, Invalid, between, finite, finite_vector, not_negative, not_zero};
use crate::space::Pose;

/// The longest time that a setting of the camera may give, in seconds.
pub(crate) const MAX_SECONDS: f32 = 60.0;
/// The greatest pitch above or below the horizon, in degrees.
pub(crate) const MAX_PITCH_DEGREES: f32 = 89.0;
/// The narrowest field of view, in degrees.
const MIN_FIELD_OF_VIEW: f32 = 1.0;
/// The widest field of view, in degrees.
const MAX_FIELD_OF_VIEW: f32 = 170.0;
/// `screen_up` needs at least this sine with the normal of a side-on view.
const MIN_SCREEN_UP_SINE: f32 = 0.01;

/// Overrides for the camera's settings. Whatever is `None` stays as it is.
///
/// In a zone, its points and directions are in the zone's frame. At most one of `heading`,
/// `side_on` and `viewpoint` may be given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraShot {
    /// The camera's distance behind the eyes, in metres.
    pub distance: Option<f32>,
    /// The height of the line of sight above the eyes, in metres.
    pub rise: Option<f32>,
    /// The offset of the line of sight to the right of the eyes, in metres.
    pub shoulder: Option<f32>,
    /// The follow lag in every direction, in seconds.
    pub lag: Option<f32>,
    /// The look-ahead, in seconds.
    pub look_ahead: Option<f32>,
    /// The pitch that the view turns to, in degrees above the horizon.
    pub pitch: Option<f32>,
    /// The vertical field of view, in degrees.
    pub field_of_view: Option<f32>,
    /// The direction that the view turns to face. The player can still look around.
    pub heading: Option<Vec3>,
    /// Locks the view side-on to the plane with this normal, which points at the camera.
    pub side_on: Option<Vec3>,
    /// The direction that is up on the screen in a side-on view. With `None`, it follows gravity.
    pub screen_up: Option<Vec3>,
    /// Puts the camera at this point, from which it watches the character.
    pub viewpoint: Option<Vec3>,
}

impl CameraShot {
    /// Returns the shot with its points and directions converted from the frame of `pose` to the
    /// world.
    #[must_use]
    pub fn placed(self, pose: &Pose) -> Self {
        let to_world = |direction: Vec3| pose.rotation * direction;
        Self {
            heading: self.heading.map(to_world),
            side_on: self.side_on.map(to_world),
            screen_up: self.screen_up.map(to_world),
            viewpoint: self.viewpoint.map(|point| pose.to_world(point)),
            ..self
        }
    }

    /// Validates the shot.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        let seconds = |key, value| between(key, value, 0.0, MAX_SECONDS);
        check_given("distance", self.distance, not_negative)?;
        check_given("rise", self.rise, not_negative)?;
        check_given("shoulder", self.shoulder, finite)?;
        check_given("lag", self.lag, seconds)?;
        check_given("look_ahead", self.look_ahead, seconds)?;
        check_given("pitch", self.pitch, |key, degrees| {
            between(key, degrees, -MAX_PITCH_DEGREES, MAX_PITCH_DEGREES)
        })?;
        check_given("field_of_view", self.field_of_view, |key, degrees| {
            between(key, degrees, MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW)
        })?;
        check_given("heading", self.heading, not_zero)?;
        check_given("side_on", self.side_on, not_zero)?;
        check_given("screen_up", self.screen_up, not_zero)?;
        check_given("viewpoint", self.viewpoint, finite_vector)?;
        self.check_conflicts()?;
        self.check_screen_up()
    }

    fn check_conflicts(&self) -> Checked {
        let conflict = |key: &'static str, other: &str| {
            let cause = format!("`{key}` has no effect, because `{other}` sets the view");
            Err(Invalid::new(key, cause, "remove one of them"))
        };
        if self.side_on.is_some() && self.heading.is_some() {
            return conflict("heading", "side_on");
        }
        let replaced_by_viewpoint = [
            ("distance", self.distance.is_some()),
            ("rise", self.rise.is_some()),
            ("shoulder", self.shoulder.is_some()),
            ("lag", self.lag.is_some()),
            ("look_ahead", self.look_ahead.is_some()),
            ("pitch", self.pitch.is_some()),
            ("heading", self.heading.is_some()),
            ("side_on", self.side_on.is_some()),
        ];
        for (key, is_given) in replaced_by_viewpoint {
            if is_given && self.viewpoint.is_some() {
                return conflict(key, "viewpoint");
            }
        }
        Ok(())
    }

    fn check_screen_up(&self) -> Checked {
        let Some(screen_up) = self.screen_up else {
            return Ok(());
        };
        let Some(normal) = self.side_on else {
            let cause = "`screen_up` has no effect without `side_on`";
            let fix = "add `side_on`, or remove `screen_up`";
            return Err(Invalid::new("screen_up", cause, fix));
        };
        if normal.normalize().cross(screen_up.normalize()).length() < MIN_SCREEN_UP_SINE {
            let cause = "`screen_up` is parallel to `side_on`";
            let fix = "give a direction in the plane of play";
            return Err(Invalid::new("screen_up", cause, fix));
        }
        Ok(())
    }
}

fn check_given<T>(
    key: &'static str,
    value: Option<T>,
    check: impl FnOnce(&'static str, T) -> Checked,
) -> Checked {
    value.map_or(Ok(()), |value| check(key, value))
}
