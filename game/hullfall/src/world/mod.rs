//! Draws the 3D world.
//!
//! `bevy_anydown` draws a scene's solids. This group adds the sky and the lights, streams a chain of
//! spheres, and draws the players, the heist and every effect. The heist's models and all glowing lines
//! are drawn in immediate mode, through `models` and `glow`, so the window keeps no second copy of the
//! game's state.
//!
//! Lengths are in metres. The numbers that are passed straight to a drawing call only set its look.

pub(crate) mod avatar;
pub(crate) mod bodies;
pub(crate) mod decals;
pub(crate) mod dust;
pub(crate) mod glow;
pub(crate) mod heist;
pub(crate) mod lighting;
pub(crate) mod markers;
mod mesh;
pub(crate) mod models;
pub(crate) mod sky;
pub(crate) mod sparks;
pub(crate) mod streaming;

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;
use rand_pcg::Pcg32;

/// Returns a sawtooth wave, which rises from 0 to 1 `frequency` times a second.
pub(crate) fn sawtooth(time: f64, frequency: f64) -> f32 {
    (time * frequency).fract() as f32
}

fn visibility_of(is_visible: bool) -> Visibility {
    if is_visible { Visibility::Inherited } else { Visibility::Hidden }
}

/// Returns a direction that is uniformly distributed over the sphere.
fn random_direction(rng: &mut Pcg32) -> Vec3 {
    let height: f32 = rng.random_range(-1.0..1.0);
    let azimuth = rng.random_range(0.0..TAU);
    (Vec2::from_angle(azimuth) * (1.0 - height * height).sqrt()).extend(height)
}
