use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::space::vector;

/// Something that a player can press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Button {
    /// Jumps; the longer it is held, the higher.
    Jump,
    /// Runs faster while held. A skater pumps.
    Sprint,
    /// Rolls out of a landing that comes just after it.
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
}

impl Button {
    /// Every one.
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
    ];
}

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons(u32);

impl Buttons {
    /// Whether `button` is in the set.
    pub fn contains(self, button: Button) -> bool {
        self.0 >> button as u32 & 1 == 1
    }

    /// Puts `button` in the set, or takes it out.
    pub fn set(&mut self, button: Button, included: bool) {
        self.0 = self.0 & !(1 << button as u32) | u32::from(included) << button as u32;
    }

    /// The buttons in either set.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a player asks of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// Right and forward; a length over one counts as one.
    pub movement: Vec2,
    /// Degrees a second about up, left positive.
    pub turn: f32,
    /// A world direction to face at once, such as a camera's.
    pub heading: Option<Vec3>,
    /// A world direction from the eyes. It does not turn the body. Without one, the aim is straight ahead.
    pub aim: Option<Vec3>,
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down since the last tick, even if they are up again.
    pub pressed: Buttons,
}

impl Input {
    /// Moving right and forward by these amounts.
    #[must_use]
    pub fn moving(self, movement: impl Into<[f32; 2]>) -> Self {
        Self {
            movement: Vec2::from_array(movement.into()),
            ..self
        }
    }

    /// Turning left at this many degrees a second.
    #[must_use]
    pub fn turning(self, turn: f32) -> Self {
        Self { turn, ..self }
    }

    /// Facing this world direction.
    #[must_use]
    pub fn heading(self, heading: impl Into<[f32; 3]>) -> Self {
        Self {
            heading: Some(vector(heading)),
            ..self
        }
    }

    /// Aiming along this world direction.
    #[must_use]
    pub fn aiming(self, aim: impl Into<[f32; 3]>) -> Self {
        Self {
            aim: Some(vector(aim)),
            ..self
        }
    }

    /// With `button` down since an earlier tick.
    #[must_use]
    pub fn hold(mut self, button: Button) -> Self {
        self.held.set(button, true);
        self
    }

    /// With `button` going down on this tick.
    #[must_use]
    pub fn press(mut self, button: Button) -> Self {
        self.pressed.set(button, true);
        self.hold(button)
    }

    /// The input for the next tick if the player changes nothing.
    #[must_use]
    pub fn continued(self) -> Self {
        Self {
            pressed: Buttons::default(),
            ..self
        }
    }

    /// With unit directions, and with whatever is not a number left out.
    pub(super) fn cleaned(&self) -> Self {
        let movement = self
            .movement
            .clamp(Vec2::splat(-1e6), Vec2::splat(1e6))
            .clamp_length_max(1.0);
        Self {
            movement: if self.movement.is_finite() {
                movement
            } else {
                Vec2::ZERO
            },
            turn: if self.turn.is_finite() {
                self.turn
            } else {
                0.0
            },
            heading: self.heading.and_then(Vec3::try_normalize),
            aim: self.aim.and_then(Vec3::try_normalize),
            held: self.held.union(self.pressed),
            pressed: self.pressed,
        }
    }
}
