//! Character controllers for any up direction, gravity powers, and a follow camera.
//!
//! A controller holds only its [`Settings`]. On each tick it advances a [`Character`], which is
//! plain data, by one [`Input`] in its [`Surroundings`]. The same values always give the same
//! result, so a tick can be saved, replayed or predicted. A [`Ticker`] turns frames of any length
//! into fixed ticks.
//!
//! ```
//! use anydown::collision::World;
//! use anydown::glam::Vec3;
//! use anydown::motion::{Button, Character, Input, Surroundings, Walker};
//! use anydown::{Shape, Solid};
//!
//! let gravity = Vec3::new(0.0, -10.0, 0.0);
//! let floor = World::new(&[Solid::new(Shape::Plane)])?;
//! let mut character = Character::new([0.0; 3], [0.0, 0.0, -1.0]);
//! let mut input = Input::default().press(Button::Jump);
//! for tick in 0..30 {
//!     let surroundings = Surroundings::new(&gravity, &floor, f64::from(tick) / 60.0, 1.0 / 60.0);
//!     Walker::default().step(&mut character, &input, &surroundings);
//!     input = input.continued();
//! }
//! assert!((character.position.y - 1.25).abs() < 1e-3);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod air;
mod body;
mod camera;
mod character;
mod displace;
mod event;
mod flyer;
mod frame;
mod ground_probe;
mod hover;
mod input;
mod jump;
mod knockdown;
mod landing;
mod memory;
mod moves;
mod pad_plan;
mod power;
mod prediction;
mod saved;
mod seated;
mod settings;
mod skater;
mod tick;
mod ticker;
mod triggers;
mod volumes;
mod walker;
mod wall;

pub use camera::{CameraRig, CameraSettings, CameraTarget};
pub use character::{Character, Ground, Stance};
pub use event::{Event, Events};
pub use flyer::Flyer;
pub use frame::{FrameVelocity, FrameView, PlaneLock, RestFrame};
pub use hover::{Hover, Reaction, Thrust};
pub use input::{Button, Buttons, Input};
pub use landing::Timers;
pub use moves::{Move, MoveContext, MoveId, MoveRole, MoveSet, MoveStatus, Moves};
#[cfg(feature = "world")]
pub(crate) use pad_plan::Planner;
pub use power::{Limits, Power, Powers, Reason};
pub use prediction::Landing;
pub use settings::{Face, Settings};
pub use skater::Skater;
pub use ticker::Ticker;
pub use volumes::{
    CameraZoneSample, Immersion, PadAim, PadId, RailId, RailTrack, TriggerId, Volumes, WaterSample,
};
pub use walker::Walker;
pub use wall::Wall;

use crate::collision::Collision;
use crate::field::Gravity;

/// Identifies one of the controllers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ControllerKind {
    /// The kinematic controller, [`Walker`].
    #[default]
    Walker,
    /// The rigid body controller, [`Hover`].
    Hover,
    /// The skateboard controller, [`Skater`].
    Skater,
    /// The flying controller, [`Flyer`].
    Flyer,
}

/// The gravity, collision and timing that a controller needs for one tick.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// The gravity field.
    pub gravity: &'a dyn Gravity,
    /// The solid world.
    pub collision: &'a dyn Collision,
    /// The scene time at which the tick begins, in seconds.
    pub time: f64,
    /// The length of the tick, in seconds.
    pub dt: f64,
    /// The channel on which the character samples gravity.
    pub channel: Option<&'a str>,
    /// The water, rails and triggers.
    pub volumes: Option<&'a dyn Volumes>,
    /// The game's own moves for this character.
    pub moves: Option<&'a MoveSet>,
    /// The plane that holds a character whose settings have no `plane_lock`.
    pub plane_lock: Option<PlaneLock>,
    /// If these surroundings are a rest frame's view: that frame, and the surroundings in the world.
    pub(crate) outer: Option<(&'a RestFrame, &'a Surroundings<'a>)>,
}

impl<'a> Surroundings<'a> {
    /// Creates the surroundings of the tick that begins at `time` and lasts `dt` seconds.
    pub fn new(gravity: &'a dyn Gravity, collision: &'a dyn Collision, time: f64, dt: f64) -> Self {
        Self {
            gravity,
            collision,
            time,
            dt,
            channel: None,
            volumes: None,
            moves: None,
            plane_lock: None,
            outer: None,
        }
    }

    /// Sets the channel on which the character samples gravity.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            channel: channel.into(),
            ..self
        }
    }

    /// Sets the water, rails and triggers.
    #[must_use]
    pub fn volumes(self, volumes: &'a dyn Volumes) -> Self {
        Self {
            volumes: Some(volumes),
            ..self
        }
    }

    /// Sets the game's own moves for this character.
    #[must_use]
    pub fn moves(self, moves: impl Into<Option<&'a MoveSet>>) -> Self {
        Self {
            moves: moves.into(),
            ..self
        }
    }

    /// Sets the plane that holds a character whose settings have no `plane_lock`.
    #[must_use]
    pub fn plane_lock(self, lock: impl Into<Option<PlaneLock>>) -> Self {
        Self {
            plane_lock: lock.into(),
            ..self
        }
    }

    /// Returns the frame from which these surroundings are seen, if it moves. A move's velocities
    /// are relative to it.
    pub fn rest_frame(&self) -> Option<&'a RestFrame> {
        self.outer.map(|(frame, _)| frame)
    }

    /// Returns the surroundings as they are in the world. A rest frame's view holds for its own
    /// tick only, so use these to look further ahead.
    pub fn in_world(&self) -> &Surroundings<'a> {
        self.outer.map_or(self, |(_, world)| world)
    }

    /// Returns these surroundings for the step of `dt` seconds that begins at `time`.
    pub(crate) fn during(&self, time: f64, dt: f64) -> Self {
        Self { time, dt, ..*self }
    }

    /// Returns the surroundings of the tick that begins this many ticks after this one does.
    pub(crate) fn ticks_later(&self, ticks: u32) -> Self {
        self.during(self.time + self.dt * f64::from(ticks), self.dt)
    }

    pub(crate) fn has_valid_time(&self) -> bool {
        let dt = self.dt as f32;
        self.time.is_finite() && dt.is_finite() && dt > 0.0
    }

    /// Returns the scene time at which the tick ends.
    pub(crate) fn end_time(&self) -> f64 {
        self.time + self.dt
    }
}
