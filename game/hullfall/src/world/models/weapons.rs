//! The players' weapons. They are oversized, so that each can be told from behind the player's shoulder.
//!
//! Each piece is given as its size, its position and its paint, in metres.

use bevy::prelude::*;
use hullfall_sim::heist::Weapon;

use super::builder::{ModelBuilder, Piece};
use super::material::Paint::{self, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Block, Prism, Ring};

const DARK: Paint = Lit(0x262933);
const STEEL: Paint = Metal(0x969cab);
const SHELL: Paint = Lit(0xd9d4c6);
/// The height of every barrel over its grip, in metres.
const BORE_HEIGHT: f32 = 0.11;

/// Returns the position of a weapon's muzzle, from its grip.
pub(crate) fn muzzle(weapon: Weapon) -> Vec3 {
    let length = match weapon {
        Weapon::Carbine => 0.76,
        Weapon::Lobber => 0.68,
        Weapon::Scattergun => 0.66,
        Weapon::Lance => 1.02,
    };
    Vec3::new(0.0, BORE_HEIGHT, -length)
}

fn barrel(width: f32, length: f32, [x, z]: [f32; 2], paint: Paint) -> Piece {
    Prism(10)
        .piece([width, length, width], [x, BORE_HEIGHT, z], paint)
        .facing_forward()
}

fn carbine(model: &mut ModelBuilder) {
    model.add([
        Block.piece([0.1, 0.14, 0.36], [0.0, 0.1, -0.06], DARK),
        Block
            .piece([0.115, 0.36, 0.15], [0.0, 0.11, -0.38], SHELL)
            .tapered(0.8, 0.7)
            .facing_forward(),
        Block.piece([0.122, 0.156, 0.05], [0.0, 0.11, -0.23], Trim),
        Block
            .piece([0.06, 0.2, 0.1], [0.0, -0.04, -0.15], STEEL)
            .rotated([14.0, 0.0, 0.0]),
        Block.piece([0.03, 0.025, 0.4], [0.0, 0.185, -0.2], STEEL),
        Block.piece([0.06, 0.06, 0.12], [0.0, 0.225, -0.1], DARK),
        Block.piece([0.036, 0.03, 0.012], [0.0, 0.228, -0.038], Lamp),
        Block.piece([0.116, 0.022, 0.2], [0.0, 0.12, -0.39], Lamp),
        Block.piece([0.106, 0.04, 0.09], [0.0, 0.11, -0.05], Lamp),
        barrel(0.045, 0.2, [0.0, -0.62], STEEL),
        Block.piece([0.07, 0.07, 0.1], [0.0, BORE_HEIGHT, -0.71], DARK),
    ]);
}

fn lobber(model: &mut ModelBuilder) {
    model.add([
        Block.piece([0.1, 0.14, 0.22], [0.0, 0.1, 0.0], DARK),
        Prism(6)
            .piece([0.28, 0.2, 0.28], [0.0, 0.07, -0.2], Lit(0x55803f))
            .facing_forward(),
        barrel(0.14, 0.38, [0.0, -0.47], DARK),
        barrel(0.18, 0.1, [0.0, -0.63], SHELL),
        Ring.piece([0.17, 0.03, 0.17], [0.0, BORE_HEIGHT, -0.54], Lamp)
            .facing_forward(),
        Block.piece([0.05, 0.03, 0.44], [0.0, 0.22, -0.26], Trim),
    ]);
    model.add_mirrored([0.025, 0.115].map(|y| {
        Prism(8)
            .piece([0.055, 0.215, 0.055], [0.082, y, -0.2], Lamp)
            .facing_forward()
    }));
}

fn scattergun(model: &mut ModelBuilder) {
    model.add([
        Block.piece([0.15, 0.16, 0.34], [0.0, 0.1, -0.07], Lit(0xa8482c)),
        Block.piece([0.16, 0.07, 0.2], [0.0, 0.045, -0.36], DARK),
        Block.piece([0.2, 0.13, 0.1], [0.0, BORE_HEIGHT, -0.61], DARK),
        Block.piece([0.06, 0.03, 0.5], [0.0, 0.18, -0.3], Trim),
    ]);
    model.add_mirrored([barrel(0.08, 0.4, [0.042, -0.41], STEEL)]);
    model.add_mirrored(
        [-0.02, -0.07, -0.12].map(|z| Prism(6).piece([0.035, 0.1, 0.035], [0.08, 0.1, z], Lamp)),
    );
}

fn lance(model: &mut ModelBuilder) {
    model.add([
        Block.piece([0.11, 0.16, 0.42], [0.0, 0.1, -0.09], Lit(0x4d3f86)),
        Block.piece([0.116, 0.166, 0.04], [0.0, 0.1, -0.24], Trim),
        barrel(0.03, 0.68, [0.0, -0.62], Lamp),
        barrel(0.07, 0.24, [0.045, -0.08], Lamp),
    ]);
    model.add([-0.38, -0.5, -0.62].map(|z| {
        Ring.piece([0.15, 0.03, 0.15], [0.0, BORE_HEIGHT, z], STEEL)
            .facing_forward()
    }));
    model.add([-0.055, 0.055].map(|y| {
        Block
            .piece([0.06, 0.74, 0.045], [0.0, BORE_HEIGHT + y, -0.65], SHELL)
            .tapered(0.5, 0.5)
            .facing_forward()
    }));
}

pub(super) fn weapon(model: &mut ModelBuilder, weapon: Weapon) {
    model.add([
        Block
            .piece([0.05, 0.16, 0.07], [0.0, -0.02, 0.02], DARK)
            .rotated([-14.0, 0.0, 0.0]),
        Block
            .piece([0.07, 0.16, 0.15], [0.0, 0.08, 0.19], DARK)
            .tapered(0.9, 0.55)
            .facing_forward(),
    ]);
    match weapon {
        Weapon::Carbine => carbine(model),
        Weapon::Lobber => lobber(model),
        Weapon::Scattergun => scattergun(model),
        Weapon::Lance => lance(model),
    }
}
