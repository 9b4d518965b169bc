//! The situations that a controller must get right, each in several turns of the whole world.

mod camera;
mod jumping;
mod meshes;
mod moving_ground;
mod planets;
mod repeatable;
mod shifts;
mod spoilt_input;
mod stage;
#[path = "../../../anydown/tests/support/mod.rs"]
mod support;
mod terrain;
