//! The heavy: as wide as it is tall, with a cannon on each shoulder.
//!
//! Each piece is given as its size, its position and its paint, in metres, for a figure of the player's height.

use bevy::prelude::*;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Block, Prism};
use crate::world::figure::{Bone, Build};

const DARK: Paint = Lit(0x24242c);
const STEEL: Paint = Metal(0x666a76);

/// The pivot of the right cannon. The left cannon's joint follows the body's, and this one follows that.
pub(crate) const CANNON_PIVOT: Vec3 = Vec3::new(0.36, 1.78, 0.16);
/// A cannon's muzzle, from its pivot.
pub(crate) const MUZZLE: Vec3 = Vec3::new(0.0, 0.0, -0.86);

fn body(model: &mut ModelBuilder) {
    model
        .bind([Bone::Pelvis])
        .add([Block.piece([0.44, 0.26, 0.36], [0.0, 0.94, 0.0], DARK)]);
    model.bind([Bone::Chest]).add([
        Block
            .piece([0.6, 0.56, 0.5], [0.0, 1.36, 0.02], Trim)
            .tapered(1.3, 1.25),
        Block.piece([0.42, 0.22, 0.08], [0.0, 1.24, -0.25], DARK),
        Block.piece([0.56, 0.6, 0.26], [0.0, 1.4, 0.38], DARK),
        Block.piece([0.3, 0.17, 0.24], [0.0, 1.54, -0.26], DARK),
        Block.piece([0.24, 0.05, 0.04], [0.0, 1.55, -0.375], Lamp),
    ]);
    model.add([-0.12, 0.0, 0.12].map(|x| Block.piece([0.05, 0.14, 0.02], [x, 1.24, -0.29], Lamp)));
    model.add_mirrored([Block.piece([0.12, 0.34, 0.02], [0.14, 1.4, 0.51], Lamp)]);

    let along_cannon = |width: f32, length: f32, z: f32, paint: Paint| {
        Prism(8)
            .piece(
                [width, length, width],
                (CANNON_PIVOT + Vec3::Z * z).into(),
                paint,
            )
            .facing_forward()
    };
    model.bind([Bone::COUNT + 1]).add_mirrored([
        Block.piece([0.27, 0.29, 0.46], CANNON_PIVOT.into(), Trim),
        along_cannon(0.18, 0.6, -0.48, DARK),
        along_cannon(0.25, 0.17, -0.76, STEEL),
        along_cannon(0.16, 0.19, -0.76, Lamp),
        along_cannon(0.2, 0.05, -0.42, Lamp),
    ]);
}

fn limbs(model: &mut ModelBuilder) {
    let x = Build::Broad.rest(Bone::RightArm).x;
    model.bind([Bone::RightArm]).add_mirrored([
        Block
            .piece([0.34, 0.34, 0.46], [x + 0.11, 1.44, 0.0], Trim)
            .rotated([0.0, 0.0, -10.0]),
        Block
            .piece([0.35, 0.07, 0.47], [x + 0.105, 1.4, 0.0], DARK)
            .rotated([0.0, 0.0, -10.0]),
        Prism(6).piece([0.19, 0.36, 0.19], [x + 0.03, 1.18, 0.0], STEEL),
    ]);
    model.bind([Bone::RightForearm]).add_mirrored([
        Block
            .piece([0.3, 0.4, 0.32], [x + 0.04, 0.88, 0.0], Trim)
            .tapered(0.8, 0.8),
        Block.piece([0.22, 0.16, 0.24], [x + 0.04, 0.63, 0.0], DARK),
    ]);
    let x = Build::Broad.rest(Bone::RightThigh).x;
    model.bind([Bone::RightThigh]).add_mirrored([Block.piece(
        [0.23, 0.46, 0.27],
        [x + 0.02, 0.72, 0.0],
        DARK,
    )]);
    model.bind([Bone::RightShin]).add_mirrored([Block
        .piece([0.32, 0.46, 0.36], [x + 0.02, 0.34, -0.02], Trim)
        .tapered(0.85, 0.9)]);
    model.bind([Bone::RightFoot]).add_mirrored([Block
        .piece([0.34, 0.14, 0.5], [x + 0.02, 0.07, -0.05], DARK)
        .tapered(0.85, 0.8)]);
}

pub(super) fn build() -> ModelBuilder {
    let cannons = [CANNON_PIVOT.with_x(-CANNON_PIVOT.x), CANNON_PIVOT];
    let mut model = ModelBuilder::figure(Build::Broad.joints().chain(cannons));
    body(&mut model);
    limbs(&mut model);
    model
}
