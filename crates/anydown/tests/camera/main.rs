//! The camera: following, obstacles, moving frames, zones, steering and saving.

mod following;
mod frames;
mod obstacles;
mod saving;
mod stage;
mod steering;
#[path = "../support/mod.rs"]
mod support;
mod vehicles;
mod walk;
mod zones;
