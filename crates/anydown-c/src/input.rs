//! A player's input, and its buttons.

use anydown::motion::{Button, Input};

use crate::space::{AnydownVec3, HostSpace};

/// The longer it is held, the higher.
pub const ANYDOWN_BUTTON_JUMP: u32 = 1 << 0;
/// A skater pumps.
pub const ANYDOWN_BUTTON_SPRINT: u32 = 1 << 1;
/// Rolls out of a landing that comes just after it.
pub const ANYDOWN_BUTTON_DODGE: u32 = 1 << 2;
/// A power: fall along the aim.
pub const ANYDOWN_BUTTON_DIRECTIONAL: u32 = 1 << 3;
/// A power: make the surface that is aimed at the floor.
pub const ANYDOWN_BUTTON_PLANE: u32 = 1 << 4;
/// A power: fall toward the point that is aimed at.
pub const ANYDOWN_BUTTON_TETHER: u32 = 1 << 5;
/// A power: reverse gravity.
pub const ANYDOWN_BUTTON_FLIP: u32 = 1 << 6;
/// A power: run on any surface.
pub const ANYDOWN_BUTTON_SURFACE_RUN: u32 = 1 << 7;
/// Ends the power.
pub const ANYDOWN_BUTTON_RESET_GRAVITY: u32 = 1 << 8;
/// Takes a skater across a spine.
pub const ANYDOWN_BUTTON_TRANSFER: u32 = 1 << 9;
/// Crouches while it is held, and until there is room to stand.
pub const ANYDOWN_BUTTON_CROUCH: u32 = 1 << 10;

/// What a player does in one tick. All zeros is standing still.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AnydownInput {
    /// From -1 to 1.
    pub right: f32,
    /// From -1 to 1.
    pub forward: f32,
    /// Degrees a second about up, left positive.
    pub turn: f32,
    /// A direction to face at once, such as a camera's; or zero.
    pub heading: AnydownVec3,
    /// A direction from the eyes, for powers; or zero, for straight ahead.
    pub aim: AnydownVec3,
    /// Each ANYDOWN_BUTTON that is down.
    pub held: u32,
    /// Each that went down since the last tick.
    pub pressed: u32,
}

pub(crate) fn button_bit(button: Button) -> u32 {
    1 << button as u32
}

pub(crate) fn input_from_host(host_input: &AnydownInput, space: &HostSpace) -> Input {
    let mut input = Input::default()
        .moving([host_input.right, host_input.forward])
        .turning(host_input.turn);
    input.heading = space.vector_from_host(host_input.heading).try_normalize();
    input.aim = space.vector_from_host(host_input.aim).try_normalize();
    for &button in Button::ALL {
        let bit = button_bit(button);
        input.held.set(button, host_input.held & bit != 0);
        input.pressed.set(button, host_input.pressed & bit != 0);
    }
    input
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_button_has_the_bit_that_the_header_gives_it() {
        let bits = [
            (Button::Jump, ANYDOWN_BUTTON_JUMP),
            (Button::Sprint, ANYDOWN_BUTTON_SPRINT),
            (Button::Dodge, ANYDOWN_BUTTON_DODGE),
            (Button::Directional, ANYDOWN_BUTTON_DIRECTIONAL),
            (Button::Plane, ANYDOWN_BUTTON_PLANE),
            (Button::Tether, ANYDOWN_BUTTON_TETHER),
            (Button::Flip, ANYDOWN_BUTTON_FLIP),
            (Button::SurfaceRun, ANYDOWN_BUTTON_SURFACE_RUN),
            (Button::ResetGravity, ANYDOWN_BUTTON_RESET_GRAVITY),
            (Button::Transfer, ANYDOWN_BUTTON_TRANSFER),
            (Button::Crouch, ANYDOWN_BUTTON_CROUCH),
        ];
        assert_eq!(bits.len(), Button::ALL.len());
        for (button, bit) in bits {
            assert_eq!(button_bit(button), bit, "{button:?}");
        }
    }
}
