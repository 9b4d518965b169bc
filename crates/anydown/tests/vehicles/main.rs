//! Hover cars and ships, with their drivers and passengers.

mod car;
mod collisions;
mod files;
mod random_play;
mod riders;
mod rig;
mod ship;
#[path = "../support/mod.rs"]
mod support;
mod tables;
