//! The states of an animation graph.

use serde::{Deserialize, Serialize};

use super::Parameters;
use crate::motion::{Character, MoveId, Settings, Stance};

/// A standing character of human size starts moving above this speed, in m/s.
const START_SPEED: f32 = 0.2;
/// A moving character of human size stops below this speed, in m/s. The gap prevents flicker.
const STOP_SPEED: f32 = 0.1;

/// What a character is doing, in the terms in which clips are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MovementState {
    /// The character stands still on its ground.
    #[default]
    Idle,
    /// The character walks, runs or skates.
    Moving,
    /// The character is in the air, on the way up.
    Rising,
    /// The character is in the air, on the way down.
    Falling,
    /// The character rolls out of a landing.
    Rolling,
    /// The character is a skater in vert air.
    Vert,
    /// The character slides down a wall.
    WallSliding,
    /// The character climbs a wall.
    Climbing,
    /// The character pulls itself up onto a ledge.
    Mantling,
    /// The character is in water.
    Swimming,
    /// The character rides or grinds a rail.
    Rail,
    /// The character has been knocked down.
    Ragdoll,
    /// The character drives a vehicle.
    Seated,
}

/// A change of [`MovementState`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    /// The state that has ended.
    pub from: MovementState,
    /// The state that has begun.
    pub to: MovementState,
}

impl MovementState {
    /// Returns whether the character is in the air, with only gravity to move it.
    pub fn is_in_flight(self) -> bool {
        matches!(self, Self::Rising | Self::Falling | Self::Vert)
    }

    /// Returns a character's state. `parameters` has its new speeds and its last state.
    pub(super) fn of(character: &Character, settings: &Settings, parameters: &Parameters) -> Self {
        let min_speed = match parameters.state {
            Self::Idle => START_SPEED,
            _ => STOP_SPEED,
        };
        let is_moving = parameters.speed > min_speed * settings.scale();
        match character.stance {
            Stance::Ragdoll => Self::Ragdoll,
            Stance::Vert => Self::Vert,
            Stance::Climbing => Self::Climbing,
            Stance::Mantling => Self::Mantling,
            Stance::Swimming => Self::Swimming,
            Stance::Rail => Self::Rail,
            Stance::Seated => Self::Seated,
            _ if character.moves.is_active(MoveId::WallSlide) => Self::WallSliding,
            _ if character.timers.roll > 0.0 => Self::Rolling,
            Stance::Grounded if is_moving => Self::Moving,
            Stance::Grounded => Self::Idle,
            _ if parameters.vertical_speed > 0.0 => Self::Rising,
            _ => Self::Falling,
        }
    }
}
