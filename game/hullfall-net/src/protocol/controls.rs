//! The encoding of a player's controls, in which the fields that are usually empty take one byte.

use serde::{Deserialize, Serialize};

use crate::Controls;

/// The wire form of [`Controls`], whose fields these are.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedControls {
    movement: [i8; 2],
    turn: i16,
    heading: Option<[i16; 3]>,
    held: u32,
    occasional: Option<Occasional>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Occasional {
    aim: Option<[i16; 3]>,
    pressed: u32,
    change_to: u8,
    ticks_ago: u8,
    aboard: Option<u8>,
}

impl From<Controls> for PackedControls {
    fn from(controls: Controls) -> Self {
        let occasional = Occasional {
            aim: controls.aim,
            pressed: controls.pressed,
            change_to: controls.change_to,
            ticks_ago: controls.ticks_ago,
            aboard: controls.aboard,
        };
        Self {
            movement: controls.movement,
            turn: controls.turn,
            heading: controls.heading,
            held: controls.held,
            occasional: (occasional != Occasional::default()).then_some(occasional),
        }
    }
}

impl From<PackedControls> for Controls {
    fn from(packed: PackedControls) -> Self {
        let occasional = packed.occasional.unwrap_or_default();
        Self {
            movement: packed.movement,
            turn: packed.turn,
            heading: packed.heading,
            aim: occasional.aim,
            held: packed.held,
            pressed: occasional.pressed,
            change_to: occasional.change_to,
            ticks_ago: occasional.ticks_ago,
            aboard: occasional.aboard,
        }
    }
}
