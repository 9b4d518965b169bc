//! Moves that are written outside the crate: their limits, their events, and rollback.

mod custom;
mod levels;
#[path = "../../examples/own_moves/moves.rs"]
mod own_moves;
mod playground;
mod random_play;
#[path = "../support/mod.rs"]
mod support;
