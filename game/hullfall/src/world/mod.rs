//! Draws the 3D world.
//!
//! `bevy_anydown` draws a scene's solids. This folder adds the sky and the lights, streams a chain of
//! spheres, and draws the players, the heist and every effect. Models, sprites and glowing lines are drawn
//! in immediate mode, through `models`, `effects` and `glow`, so the window keeps no second copy of the
//! game's state.
//!
//! Lengths are in metres. The numbers that are passed straight to a drawing call only set its look.

pub(crate) mod avatar;
mod black_holes;
mod bodies;
pub(crate) mod decals;
mod dust;
mod effects;
mod figure;
pub(crate) mod glow;
mod heist;
pub(crate) mod lighting;
mod markers;
mod mesh;
mod models;
mod pads;
mod sky;
pub(crate) mod streaming;
mod vehicles;
mod warm_up;

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::base::FramePhase;

/// The systems that hand what has been drawn in immediate mode to Bevy's renderer.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Submit;

pub(crate) fn plugin(app: &mut App) {
    app.configure_sets(Update, Submit.after(FramePhase::DrawWorld));
    app.add_plugins((
        bodies::plugin,
        vehicles::plugin,
        black_holes::plugin,
        pads::plugin,
        sky::plugin,
        lighting::plugin,
        streaming::plugin,
        markers::plugin,
        decals::plugin,
        dust::plugin,
        models::plugin,
        glow::plugin,
        avatar::plugin,
        heist::plugin,
        effects::plugin,
    ));
    app.add_plugins(warm_up::plugin);
}

/// Returns a sawtooth wave, which rises from 0 to 1 `frequency` times a second.
pub(crate) fn sawtooth(time: f64, frequency: f64) -> f32 {
    (time * frequency).fract() as f32
}

fn visibility_of(is_visible: bool) -> Visibility {
    if is_visible {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

/// Returns a direction that is uniformly distributed over the sphere.
fn random_direction(rng: &mut Pcg32) -> Vec3 {
    let height: f32 = rng.random_range(-1.0..1.0);
    let azimuth = rng.random_range(0.0..TAU);
    (Vec2::from_angle(azimuth) * (1.0 - height * height).sqrt()).extend(height)
}
