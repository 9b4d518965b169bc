//! The settings of the camera.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::camera_shot::{CameraShot, MAX_SECONDS};
use crate::invalid::{Invalid, between, not_negative};

/// The upper limit on `clearance`, in metres.
const MAX_CLEARANCE: f32 = 10.0;

/// The settings of a [`CameraRig`](super::CameraRig).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// The camera's distance behind the eyes, in metres. Zero gives a first-person view, which has
    /// no lag and no look-ahead, and ignores zones.
    pub distance: f32,
    /// The height of the line of sight above the eyes, in metres. Raise it so that the character
    /// does not hide the aim.
    pub rise: f32,
    /// The offset of the line of sight to the right of the eyes, in metres. Negative is left.
    pub shoulder: f32,
    /// The follow lag in seconds: the camera trails by the distance that is covered in this time.
    pub lag: f32,
    /// The follow lag along up, in seconds. With `None`, it is `lag`.
    pub vertical_lag: Option<f32>,
    /// The view leads by the level distance that is covered in this many seconds.
    pub look_ahead: f32,
    /// The pitch at which the view starts and to which it recentres, in degrees above the horizon.
    /// With `None`, it starts level, and recentring leaves the pitch alone.
    pub pitch: Option<f32>,
    /// The time in which the view swings behind the direction of travel, in seconds. Zero turns
    /// automatic recentring off.
    pub recenter_time: f32,
    /// The time after the player's last look in which nothing else turns the view, in seconds.
    pub recenter_delay: f32,
    /// Gives a side-on view of the plane with this normal, which points at the camera.
    pub side_on: Option<Vec3>,
    /// Whether a character who is held to a plane is seen side-on, from where the lock's normal points.
    pub follow_plane_lock: bool,
    /// The direction that is up on the screen in a side-on view. With `None`, it follows gravity.
    pub screen_up: Option<Vec3>,
    /// The time in which a change of these settings takes effect, in seconds. Zero cuts.
    pub blend_time: f32,
    /// The time in which the camera turns upright through a right angle or less, in seconds. A
    /// larger turn takes longer in proportion. Zero snaps.
    pub turn_time: f32,
    /// Whether a change of up only rolls the view, and never carries its aim along. Set it for a
    /// ship whose nose follows the aim, which would otherwise chase itself round.
    pub keep_aim: bool,
    /// The radius that is kept clear around the camera, in metres. The view clips through walls if
    /// the corners of the near plane reach farther than this.
    pub clearance: f32,
    /// Posts, rails and ropes of up to this width in metres may pass in front of the character. It
    /// counts for at most the character's radius.
    pub thin_width: f32,
    /// The least time in which an obstacle may pull the camera all the way in, in seconds. With
    /// zero, the camera snaps in front of it, and never trails behind the aim.
    pub pull_in_time: f32,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            distance: 6.0,
            rise: 0.0,
            shoulder: 0.0,
            lag: 0.0,
            vertical_lag: None,
            look_ahead: 0.0,
            pitch: None,
            recenter_time: 0.0,
            recenter_delay: 1.0,
            side_on: None,
            follow_plane_lock: true,
            screen_up: None,
            blend_time: 1.0,
            turn_time: 0.4,
            keep_aim: false,
            clearance: 0.2,
            thin_width: 0.12,
            pull_in_time: 0.4,
        }
    }
}

impl CameraSettings {
    /// Validates the settings.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        // A plane lock may supply the plane that `screen_up` needs.
        let any_plane = self
            .screen_up
            .and_then(Vec3::try_normalize)
            .map(|up| up.any_orthonormal_vector());
        self.shot(any_plane).check()?;
        let times = [
            ("vertical_lag", self.vertical_lag.unwrap_or(0.0)),
            ("recenter_time", self.recenter_time),
            ("recenter_delay", self.recenter_delay),
            ("blend_time", self.blend_time),
            ("pull_in_time", self.pull_in_time),
        ];
        for (key, seconds) in times {
            between(key, seconds, 0.0, MAX_SECONDS)?;
        }
        not_negative("turn_time", self.turn_time)?;
        between("clearance", self.clearance, 0.0, MAX_CLEARANCE)?;
        not_negative("thin_width", self.thin_width)
    }

    /// Returns the settings that a zone can override. `plane` is the normal to use without `side_on`.
    pub(super) fn shot(&self, plane: Option<Vec3>) -> CameraShot {
        CameraShot {
            distance: Some(self.distance),
            rise: Some(self.rise),
            shoulder: Some(self.shoulder),
            lag: Some(self.lag),
            look_ahead: Some(self.look_ahead),
            pitch: self.pitch,
            side_on: self.side_on.or(plane),
            screen_up: self.screen_up,
            ..CameraShot::default()
        }
    }

    pub(super) fn is_first_person(&self) -> bool {
        self.distance == 0.0
    }
}
