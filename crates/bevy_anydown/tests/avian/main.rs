//! The situations that a controller must get right, played through the plugin with avian. They are rapier's own tests, on another engine.
#![allow(dead_code, reason = "the stage has more than these tests use")]

#[path = "../app/mod.rs"]
mod app;
mod bodies;
mod engine;
#[path = "../../../anydown/tests/support/mod.rs"]
mod support;

#[path = "../../../anydown-rapier/tests/motion/camera.rs"]
mod camera;
#[path = "../../../anydown-rapier/tests/motion/jumping.rs"]
mod jumping;
#[path = "../../../anydown-rapier/tests/motion/moving_ground.rs"]
mod moving_ground;
#[path = "../../../anydown-rapier/tests/motion/planets.rs"]
mod planets;
#[path = "../../../anydown-rapier/tests/motion/powers.rs"]
mod powers;
#[path = "../../../anydown-rapier/tests/motion/shifts.rs"]
mod shifts;
#[path = "../../../anydown-rapier/tests/motion/skating.rs"]
mod skating;
#[path = "../../../anydown-rapier/tests/motion/spoilt_input.rs"]
mod spoilt_input;
#[path = "../../../anydown-rapier/tests/motion/stage.rs"]
mod stage;
#[path = "../../../anydown-rapier/tests/motion/terrain.rs"]
mod terrain;
