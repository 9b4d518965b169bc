//! A player's input for one tick.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::space::vector;

/// The limit on each component of the movement, so that its squared length stays finite.
const MAX_MOVEMENT_COMPONENT: f32 = 1e6;

/// A button that a player can press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Button {
    /// Jumps. Holding the button longer gives a higher jump.
    Jump,
    /// Runs faster while held, or makes a skater pump.
    Sprint,
    /// Rolls out of a landing that comes just after the press.
    Dodge,
    /// Uses [`Power::Directional`](super::Power::Directional).
    Directional,
    /// Uses [`Power::Plane`](super::Power::Plane).
    Plane,
    /// Uses [`Power::Tether`](super::Power::Tether).
    Tether,
    /// Uses [`Power::Flip`](super::Power::Flip).
    Flip,
    /// Uses [`Power::SurfaceRun`](super::Power::SurfaceRun).
    SurfaceRun,
    /// Ends the active power.
    ResetGravity,
    /// Takes a skater in vert air across a spine.
    Transfer,
    /// Crouches while held. It also dives in water, and lets go of a wall.
    Crouch,
    /// A button for a game's own [`Move`](super::Move).
    Custom1,
    /// A button for a game's own [`Move`](super::Move).
    Custom2,
    /// A button for a game's own [`Move`](super::Move).
    Custom3,
    /// A button for a game's own [`Move`](super::Move).
    Custom4,
    /// A button for a game's own [`Move`](super::Move).
    Custom5,
    /// A button for a game's own [`Move`](super::Move).
    Custom6,
    /// A button for a game's own [`Move`](super::Move).
    Custom7,
    /// A button for a game's own [`Move`](super::Move).
    Custom8,
    /// Gets into the nearest vehicle, or out of it.
    Mount,
    /// Holds a car's handbrake, or makes a ship match velocity and hover.
    Brake,
    /// Makes the movement roll and pitch a ship while it is held.
    Rotate,
}

impl Button {
    /// Every button that has a meaning to the character controllers.
    pub const ALL: &[Self] = &[
        Self::Jump,
        Self::Sprint,
        Self::Dodge,
        Self::Directional,
        Self::Plane,
        Self::Tether,
        Self::Flip,
        Self::SurfaceRun,
        Self::ResetGravity,
        Self::Transfer,
        Self::Crouch,
    ];

    /// Returns the button's bit in [`Buttons`].
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons(u32);

impl Buttons {
    /// Returns whether `button` is in the set.
    pub fn contains(self, button: Button) -> bool {
        self.0 & button.bit() != 0
    }

    /// Adds `button` to the set, or removes it.
    pub fn set(&mut self, button: Button, included: bool) {
        if included {
            self.0 |= button.bit();
        } else {
            self.0 &= !button.bit();
        }
    }

    /// Returns the buttons that are in either set.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A player's input for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// The movement to the right (x) and forward (y). Its length is clamped to one.
    pub movement: Vec2,
    /// The turn rate about up, in degrees per second. Left is positive.
    pub turn: f32,
    /// A world direction to face at once, such as the camera's.
    pub heading: Option<Vec3>,
    /// The aim, as a world direction from the eyes. It does not turn the body. With `None`, the aim
    /// is straight ahead.
    pub aim: Option<Vec3>,
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down since the last tick, even if they are up again.
    pub pressed: Buttons,
    /// An animation's displacement for this tick, in metres, which replaces `movement` on foot. It
    /// is in the frame of [`Character::rotation`](super::Character::rotation): X is right, Y is up,
    /// and −Z is forward.
    #[serde(default)]
    pub root_motion: Option<Vec3>,
}

impl Input {
    /// Sets the movement to the right and forward.
    #[must_use]
    pub fn moving(self, movement: impl Into<[f32; 2]>) -> Self {
        Self {
            movement: Vec2::from_array(movement.into()),
            ..self
        }
    }

    /// Sets the turn rate to the left, in degrees per second.
    #[must_use]
    pub fn turning(self, turn: f32) -> Self {
        Self { turn, ..self }
    }

    /// Sets the world direction to face.
    #[must_use]
    pub fn heading(self, heading: impl Into<[f32; 3]>) -> Self {
        Self {
            heading: Some(vector(heading)),
            ..self
        }
    }

    /// Sets the world direction to aim along.
    #[must_use]
    pub fn aiming(self, aim: impl Into<[f32; 3]>) -> Self {
        Self {
            aim: Some(vector(aim)),
            ..self
        }
    }

    /// Sets the displacement for this tick, in the character's frame.
    #[must_use]
    pub fn root_motion(self, displacement: impl Into<[f32; 3]>) -> Self {
        Self {
            root_motion: Some(vector(displacement)),
            ..self
        }
    }

    /// Returns the input for each of `count` equal steps that make up this tick. They share its
    /// root motion.
    #[must_use]
    pub fn divided(self, count: u32) -> Self {
        Self {
            root_motion: self.root_motion.map(|whole| whole / count.max(1) as f32),
            ..self
        }
    }

    /// Marks `button` as held since an earlier tick.
    #[must_use]
    pub fn hold(mut self, button: Button) -> Self {
        self.held.set(button, true);
        self
    }

    /// Marks `button` as pressed on this tick, and as held.
    #[must_use]
    pub fn press(mut self, button: Button) -> Self {
        self.pressed.set(button, true);
        self.hold(button)
    }

    /// Returns the input for the next tick if the player changes nothing: the same, without the
    /// presses.
    #[must_use]
    pub fn continued(self) -> Self {
        Self {
            pressed: Buttons::default(),
            ..self
        }
    }

    /// Returns the input with its directions normalized, and without values that are not finite.
    pub(super) fn sanitized(&self) -> Self {
        let movement = if self.movement.is_finite() {
            let limit = Vec2::splat(MAX_MOVEMENT_COMPONENT);
            self.movement.clamp(-limit, limit).clamp_length_max(1.0)
        } else {
            Vec2::ZERO
        };
        Self {
            movement,
            turn: if self.turn.is_finite() {
                self.turn
            } else {
                0.0
            },
            heading: self.heading.and_then(Vec3::try_normalize),
            aim: self.aim.and_then(Vec3::try_normalize),
            held: self.held.union(self.pressed),
            pressed: self.pressed,
            root_motion: self.root_motion.filter(|motion| motion.is_finite()),
        }
    }
}
