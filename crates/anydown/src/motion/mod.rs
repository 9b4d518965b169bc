//! Characters that run, hover, skate and command gravity with any up, and the camera that follows them.
//!
//! A controller holds only its [`Settings`]. Each tick it advances a [`Character`], which is plain
//! data, by one [`Input`] in its [`Surroundings`]. The same values always give the same result, so
//! a tick can be saved, replayed or predicted. A [`Ticker`] turns frames of any length into ticks.
//!
//! ```
//! use anydown::collision::World;
//! use anydown::glam::Vec3;
//! use anydown::motion::{Button, Character, Input, Surroundings, Walker};
//! use anydown::{Shape, Solid};
//!
//! let (gravity, floor) = (Vec3::new(0.0, -10.0, 0.0), World::new(&[Solid::new(Shape::Plane)])?);
//! let mut character = Character::new([0.0; 3], [0.0, 0.0, -1.0]);
//! for tick in 0..30 {
//!     let input = if tick == 0 { Input::default().press(Button::Jump) } else { Input::default().hold(Button::Jump) };
//!     let around = Surroundings::new(&gravity, &floor, f64::from(tick) / 60.0, 1.0 / 60.0);
//!     Walker::default().step(&mut character, &input, &around);
//! }
//! assert!((character.position.y - 1.25).abs() < 1e-3);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod air;
mod body;
mod camera;
mod character;
mod event;
mod flyer;
mod footing;
mod forecast;
mod hover;
mod input;
mod landing;
mod power;
mod saved;
mod settings;
mod skater;
mod tick;
mod ticker;
mod walker;

pub use camera::{CameraRig, CameraSettings};
pub use character::{Character, Ground, Stance};
pub use event::{Event, Events};
pub use flyer::Flyer;
pub use forecast::Landing;
pub use hover::{Hover, Reaction, Thrust};
pub use input::{Button, Buttons, Input};
pub use landing::Timers;
pub use power::{Limits, Power, Powers, Reason};
pub use settings::Settings;
pub use skater::Skater;
pub use ticker::Ticker;
pub use walker::Walker;

use crate::collision::Collision;
use crate::field::Gravity;

/// Names a controller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ControllerKind {
    /// [`Walker`].
    #[default]
    Walker,
    /// [`Hover`].
    Hover,
    /// [`Skater`].
    Skater,
}

/// The world as one tick sees it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// What pulls.
    pub gravity: &'a dyn Gravity,
    /// What is solid.
    pub collision: &'a dyn Collision,
    /// Seconds of scene time at which the tick begins.
    pub time: f64,
    /// Seconds that the tick lasts.
    pub dt: f64,
    /// The channel on which the character asks for gravity.
    pub channel: Option<&'a str>,
}

impl<'a> Surroundings<'a> {
    /// For the tick that begins at `time` and lasts `dt` seconds.
    pub fn new(gravity: &'a dyn Gravity, collision: &'a dyn Collision, time: f64, dt: f64) -> Self {
        Self {
            gravity,
            collision,
            time,
            dt,
            channel: None,
        }
    }

    /// Asking for gravity on `channel`.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            channel: channel.into(),
            ..self
        }
    }
}
