//! A follow camera for any up direction, with no gimbal lock.
//!
//! The view is a quaternion that is carried along as up changes, so there is no yaw angle to
//! accumulate and no pole at which it breaks. Each frame takes these steps, in `state`:
//!
//! 1. Turn everything with the subject's rest frame, so that a ship or a planet counts as still.
//! 2. Follow the up direction (`rotation`). Walking around a planet or over an edge *carries* the
//!    view along. If gravity swings in the air, a *shift* keeps the aim and only rolls the view.
//! 3. Position the eyes, smoothing out steps (`eyes`).
//! 4. Blend the settings with the zones (`zones`), and add lag and look-ahead (`damping`).
//! 5. Recentre the view, or turn it as a zone asks (`orbit`).
//! 6. Fit the spring arm between the walls (`boom`, `arm`, `forecast` and `probe`).

mod arm;
mod boom;
mod breadcrumbs;
mod damping;
mod eyes;
mod forecast;
mod orbit;
mod probe;
mod rotation;
mod saved;
mod settings;
mod smoothing;
mod state;
mod steering;
mod target;
mod zones;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::settings::CameraSettings;
pub use self::target::CameraTarget;

use self::probe::Probe;
use self::saved::SavedRig;
use self::state::State;
use self::target::{Subject, through_characters};
use self::zones::{Goal, Mode};
use super::{Character, Input, Settings, Surroundings};
use crate::collision::Filter;
use crate::invalid::Invalid;
use crate::space::{Pose, Transfer, vector};

/// A longer frame counts as this many seconds.
const MAX_FRAME_TIME: f64 = 1.0;
/// The greatest radius of the camera's casts, in subject's radii. They start inside the subject.
const MAX_CAST_RADII: f32 = 0.9;

/// A first- or third-person camera for a character or a vehicle with any up. It never affects what
/// it follows, and never allocates.
///
/// It is serialized with its settings and its whole state, so a restored rig goes on exactly as
/// the original would.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedRig", try_from = "SavedRig")]
pub struct CameraRig {
    settings: CameraSettings,
    state: State,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self {
            settings: CameraSettings::default(),
            state: State::unplaced(),
        }
    }
}

impl CameraRig {
    /// Creates a rig. It starts behind whatever it first follows.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(settings: CameraSettings) -> Result<Self, Invalid> {
        settings.check()?;
        Ok(Self {
            settings,
            ..Self::default()
        })
    }

    /// Returns the rig's settings.
    pub fn settings(&self) -> CameraSettings {
        self.settings
    }

    /// Changes the rig's settings. The camera eases to them in their `blend_time`, and cuts to
    /// first person.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid. The rig is then unchanged.
    pub fn set_settings(&mut self, settings: CameraSettings) -> Result<(), Invalid> {
        settings.check()?;
        self.settings = settings;
        Ok(())
    }

    /// Makes the next frame cut to a view from behind. Call it after a respawn.
    pub fn cut(&mut self) {
        self.state.previous = None;
    }

    /// Swings the view round behind the way that the character faces, as a button would.
    pub fn recenter(&mut self) {
        self.state.orbit.request_recentering();
    }

    /// Moves the rig along with a character that has been [rebased](Character::rebase) by `offset`.
    pub fn rebase(&mut self, offset: impl Into<[f32; 3]>) {
        let offset = vector(offset);
        self.state.eyes.position += offset;
        if let Some(previous) = &mut self.state.previous {
            previous.center += offset;
        }
    }

    /// Moves the rig along with a character or a vehicle that has been
    /// [transferred](Character::transfer), so that the view from within its frame does not change.
    pub fn transfer(&mut self, transfer: &Transfer) {
        self.state.transfer(transfer);
    }

    /// Returns the unit direction of the view, through the middle of the screen.
    pub fn aim(&self) -> Vec3 {
        self.state.pose().rotation * Vec3::NEG_Z
    }

    /// Returns the horizontal direction that is forward on the screen. Use it as
    /// [`Input::heading`].
    pub fn heading(&self) -> Vec3 {
        self.state.heading()
    }

    /// Returns the camera's own up, which follows gravity's.
    pub fn up(&self) -> Vec3 {
        self.state.up
    }

    /// Returns the up that [`Self::heading`] is level under. [`Self::up`] turns toward it.
    pub fn gravity_up(&self) -> Vec3 {
        self.state.gravity_up()
    }

    /// Returns the field of view in degrees: `usual`, blended with what the zones ask for.
    pub fn field_of_view(&self, usual: f32) -> f32 {
        let framing = self.state.framing.values();
        usual * (1.0 - framing.lens_share) + framing.lens_degrees
    }

    /// Returns whether the view is side-on, by its settings, a plane lock or a zone.
    pub fn is_side_on(&self) -> bool {
        matches!(self.state.mode, Mode::SideOn { .. })
    }

    /// Turns the view by these angles to the left and upward, in degrees. It does nothing to a
    /// side-on view, or to one from a zone's viewpoint.
    pub fn look(&mut self, left: f32, upward: f32) {
        if (left + upward).is_finite() {
            let settings = &self.settings;
            self.state
                .look(left.to_radians(), upward.to_radians(), settings);
        }
    }

    /// Converts a stick, to the right and up on the screen, to a heading and a movement. Call it in
    /// every frame, and add the buttons to what it returns.
    ///
    /// While the stick is held still, the character keeps its direction of travel through a flip,
    /// round a planet that is seen side-on, and when a zone swings the view. Side-on, the character
    /// faces the way that it runs.
    pub fn steer(&mut self, stick: impl Into<[f32; 2]>) -> Input {
        let input = Input::default().moving(stick);
        let stick: Vec2 = input.sanitized().movement;
        match self.state.previous {
            Some(subject) => self.state.steer(stick, subject.up),
            None => input,
        }
    }

    /// Advances the rig by one frame, and returns the camera's pose, which looks along its −Z.
    ///
    /// The frame shows the time `surroundings.time`, and comes `surroundings.dt` seconds after the
    /// previous one. `body` holds the settings of the character's controller.
    pub fn follow(
        &mut self,
        character: &Character,
        body: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Pose {
        if let Some(subject) = Subject::of_character(character, body) {
            let surroundings = surroundings.locked_for(body);
            self.update(&subject, Filter::ignoring(character.ignores), &surroundings);
        }
        self.state.pose()
    }

    /// Does as [`Self::follow`], for something other than a character. The camera glides over when
    /// you change from one of these methods to the other, and swings round behind a new target.
    pub fn follow_target(
        &mut self,
        target: &CameraTarget,
        surroundings: &Surroundings<'_>,
    ) -> Pose {
        if let Some(subject) = Subject::of_target(target) {
            self.update(&subject, target.filter, surroundings);
        }
        self.state.pose()
    }

    fn update(&mut self, subject: &Subject, filter: Filter, surroundings: &Surroundings<'_>) {
        let settings = &self.settings;
        let dt = if surroundings.dt > 0.0 {
            surroundings.dt.min(MAX_FRAME_TIME) as f32
        } else {
            0.0
        };
        let probe = Probe {
            collision: surroundings.collision,
            time: surroundings.time,
            filter: through_characters(filter),
            radius: settings.clearance.min(subject.radius * MAX_CAST_RADII),
            thin_width: settings.thin_width.min(subject.radius),
            up: subject.up,
        };
        let waist = subject.center + subject.up * subject.eye_height * 0.5;
        let goal = Goal::at(
            waist,
            surroundings
                .plane_at(subject.center)
                .map(|lock| lock.normal()),
            settings,
            surroundings,
        );
        if let Some(previous) = self.state.previous.filter(|previous| previous.is_placed) {
            self.state
                .advance(previous, subject, &goal, settings, &probe, dt);
            if self.state.is_valid() {
                return;
            }
        }
        self.state = State::behind(subject, &goal, settings, &probe);
    }
}
