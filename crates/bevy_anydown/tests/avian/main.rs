//! The plugin with avian.
//!
//! Besides avian's own tests, this runs the movement tests of `anydown-rapier`, with [`engine`] in
//! place of rapier.
#![allow(dead_code, reason = "the stage has more than these tests use")]

#[path = "../actors/mod.rs"]
mod actors;
#[path = "../app/mod.rs"]
mod app;
mod bodies;
mod custom_shape;
mod engine;
mod frames;
mod materials;
mod ragdolls;
mod rules;
#[path = "../../../anydown/tests/support/mod.rs"]
mod shared;
mod snapshots;
#[path = "../../../anydown/tests/vehicles/tables.rs"]
mod tables;
mod vehicles;

use bevy::app::{App, Plugins};
use bevy_anydown::avian::avian3d::PhysicsPlugins;
use bevy_anydown::avian::{AvianPlugin, RollbackPlugin};

/// Creates an app with avian, in which a rollback is exact.
fn new_app() -> App {
    new_app_with(())
}

fn new_app_with<M>(plugins: impl Plugins<M>) -> App {
    app::headless_with((
        PhysicsPlugins::default(),
        AvianPlugin,
        RollbackPlugin,
        plugins,
    ))
}

mod support {
    pub(crate) use crate::shared::*;

    /// Returns only the last of the world rotations, because ticking a whole app is slow. Set
    /// `ANYDOWN_ALL_TURNS` to test them all.
    pub(crate) fn world_turns() -> impl Iterator<Item = anydown::glam::Quat> {
        let skipped = match std::env::var_os("ANYDOWN_ALL_TURNS") {
            Some(_) => 0,
            None => crate::shared::world_turns().count() - 1,
        };
        crate::shared::world_turns().skip(skipped)
    }
}

#[path = "../../../anydown-rapier/tests/motion/body_surfaces.rs"]
mod body_surfaces;
#[path = "../../../anydown-rapier/tests/motion/cabin.rs"]
mod cabin;
#[path = "../../../anydown-rapier/tests/motion/camera.rs"]
mod camera;
#[path = "../../../anydown-rapier/tests/motion/carried_bodies.rs"]
mod carried_bodies;
#[path = "../../../anydown-rapier/tests/motion/crowds/mod.rs"]
mod crowds;
#[path = "../../../anydown-rapier/tests/motion/faults.rs"]
mod faults;
#[path = "../../../anydown-rapier/tests/motion/invalid_input.rs"]
mod invalid_input;
#[path = "../../../anydown-rapier/tests/motion/jumping.rs"]
mod jumping;
#[path = "../../../anydown-rapier/tests/motion/loose_shapes.rs"]
mod loose_shapes;
#[path = "../../../anydown-rapier/tests/motion/movers.rs"]
mod movers;
#[path = "../../../anydown-rapier/tests/motion/moves/mod.rs"]
mod moves;
#[path = "../../../anydown-rapier/tests/motion/moving_ground.rs"]
mod moving_ground;
#[path = "../../../anydown-rapier/tests/motion/plane_bodies.rs"]
mod plane_bodies;
#[path = "../../../anydown-rapier/tests/motion/planets.rs"]
mod planets;
#[path = "../../../anydown-rapier/tests/motion/powers.rs"]
mod powers;
#[path = "../../../anydown-rapier/tests/motion/shifts.rs"]
mod shifts;
#[path = "../../../anydown-rapier/tests/motion/skating.rs"]
mod skating;
#[path = "../../../anydown-rapier/tests/motion/stage.rs"]
mod stage;
#[path = "../../../anydown-rapier/tests/motion/surfaces.rs"]
mod surfaces;
#[path = "../../../anydown-rapier/tests/motion/terrain.rs"]
mod terrain;
#[path = "../../../anydown-rapier/tests/motion/volumes/mod.rs"]
mod volumes;
