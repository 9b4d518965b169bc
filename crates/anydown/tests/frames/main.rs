//! Worlds that move: what planets and ships carry, far positions, and motion that is held to a plane.

mod carrying;
mod far;
mod flight;
mod foresight;
mod handover;
mod moved;
#[path = "../../examples/own_moves/moves.rs"]
mod own_moves;
mod planes;
#[path = "../moves/playground.rs"]
mod playground;
mod same_as_still;
#[path = "../support/mod.rs"]
mod support;
mod warping;
