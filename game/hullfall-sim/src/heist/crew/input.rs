//! A player's input in a heist, apart from movement.

use anydown::glam::Vec3;
use anydown::motion::Input;
use serde::Serialize;

/// A player's weapon and Use input for one tick of a heist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct HeistInput {
    /// The unit vector along which the player aims, from the eyes.
    pub aim: Option<Vec3>,
    /// How many ticks in the past the player saw the enemies, for lag compensation.
    pub ticks_ago: u8,
    /// Whether the trigger is down.
    pub fire_held: bool,
    /// Whether Use is down.
    pub use_held: bool,
    /// Whether Use went down in this tick.
    pub use_pressed: bool,
    /// Whether Melee went down in this tick.
    pub melee_pressed: bool,
    /// Whether Reload went down in this tick.
    pub reload_pressed: bool,
    /// Whether the button for the next weapon went down in this tick.
    pub swap_pressed: bool,
}

/// Returns an input that moves as `input` does, but faces the direction `facing`.
///
/// `input` must run straight along its own heading.
pub fn strafe(input: Input, facing: Vec3, up: Vec3) -> Input {
    let Some(forward) = facing.reject_from(up).try_normalize() else {
        return input;
    };
    let right = forward.cross(up);
    let heading = input.heading.unwrap_or_default();
    let movement = heading.reject_from(up).normalize_or_zero() * input.movement.y;
    input
        .heading(forward)
        .moving([movement.dot(right), movement.dot(forward)])
}
