//! Movement situations that each controller must handle, each in several rotations of the world.

mod bodies;
mod body_surfaces;
mod cabin;
mod camera;
mod carried_bodies;
mod crowds;
mod custom_shape;
mod engine;
mod faults;
mod hovering;
mod invalid_input;
mod jumping;
mod landings;
mod loose_shapes;
mod meshes;
mod movers;
mod moves;
mod moving_ground;
mod own_moves;
mod own_world;
mod physics_frames;
mod plane_bodies;
mod planets;
mod power_limits;
mod powers;
mod ragdolls;
mod repeatable;
mod rollback;
mod shifts;
mod skating;
mod stage;
#[path = "../../../anydown/tests/support/mod.rs"]
mod support;
mod surfaces;
mod terrain;
mod volumes;
