//! The Warden: a crowned colossus with a burning core, and the blades of its halo.
//!
//! Each piece is given as its size, its position and its paint, in metres, for a figure of the player's height.
//! Its details are small, because that is what makes it look large.

use bevy::prelude::*;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Ball, Bipyramid, Block, Loft, Pillow, Prism, Pyramid, Ring};
use crate::world::figure::{Bone, Build};

const DARK: Paint = Lit(0x1d1a29);
const BONE: Paint = Lit(0xcfc8d8);
const GOLD: Paint = Metal(0xd9a232);

/// The centre of the core, which is about where the Warden's bolts come from.
pub(crate) const CORE: Vec3 = Vec3::new(0.0, 1.3, -0.24);

fn torso(model: &mut ModelBuilder) {
    let waist = Loft(&[
        [0.84, 0.16, 0.13],
        [0.96, 0.24, 0.17],
        [1.06, 0.17, 0.14],
        [1.2, 0.26, 0.18],
    ]);
    model
        .bind([Bone::Pelvis, Bone::Spine, Bone::Chest])
        .add([waist.piece([1.0; 3], [0.0; 3], DARK)]);
    model.bind([Bone::Pelvis]).add([
        Ring.piece([0.52, 0.07, 0.52], [0.0, 0.99, 0.0], GOLD),
        Block
            .piece([0.1, 0.62, 0.03], [0.0, 0.68, -0.27], Trim)
            .tapered(2.2, 1.0)
            .rotated([7.0, 0.0, 0.0]),
        Block
            .piece([0.018, 0.44, 0.02], [0.0, 0.7, -0.287], Lamp)
            .rotated([7.0, 0.0, 0.0]),
        Block
            .piece([0.62, 0.8, 0.04], [0.0, 0.6, 0.32], Trim)
            .tapered(0.6, 1.0)
            .rotated([-13.0, 0.0, 0.0]),
    ]);
    model.bind([Bone::Chest]).add([
        Block
            .piece([0.42, 0.44, 0.36], [0.0, 1.36, 0.02], DARK)
            .tapered(1.75, 1.4),
        Ball.piece([0.2, 0.2, 0.12], CORE.into(), Lamp),
        Ring.piece([0.29, 0.05, 0.29], CORE.into(), GOLD)
            .facing_forward(),
        Pillow.piece([0.56, 0.44, 0.3], [0.0, 1.48, 0.2], BONE),
    ]);
    model.add_mirrored([
        Block
            .piece([0.2, 0.17, 0.08], [0.23, 1.48, -0.225], BONE)
            .tapered(1.45, 1.0)
            .rotated([-8.0, -14.0, 10.0]),
        Block
            .piece([0.05, 0.3, 0.2], [0.17, 1.66, 0.05], BONE)
            .tapered(0.5, 0.4)
            .rotated([10.0, 0.0, -22.0]),
    ]);
    for (y, x) in [(1.34, 0.25), (1.26, 0.22), (1.18, 0.17)] {
        model.add_mirrored([
            Block
                .piece([0.18, 0.05, 0.3], [x, y, -0.06], BONE)
                .rotated([0.0, 0.0, 16.0]),
            Block
                .piece([0.14, 0.012, 0.27], [x, y - 0.04, -0.06], Lamp)
                .rotated([0.0, 0.0, 16.0]),
        ]);
    }
}

fn head(model: &mut ModelBuilder) {
    model.bind([Bone::Head]).add([
        Block
            .piece([0.09, 0.22, 0.15], [0.0, 1.64, -0.1], BONE)
            .tapered(1.9, 1.3),
        Block.piece([0.02, 0.13, 0.03], [0.0, 1.64, -0.185], Lamp),
        Block.piece([0.13, 0.02, 0.03], [0.0, 1.68, -0.188], Lamp),
        Pyramid(4).piece([0.06, 0.34, 0.05], [0.0, 1.9, -0.16], GOLD),
    ]);
    model.add_mirrored([
        Pyramid(4)
            .piece([0.055, 0.26, 0.05], [0.075, 1.85, -0.14], GOLD)
            .rotated([0.0, 0.0, -14.0]),
        Pyramid(4)
            .piece([0.055, 0.2, 0.05], [0.125, 1.79, -0.08], GOLD)
            .rotated([0.0, 0.0, -34.0]),
    ]);
}

fn arms(model: &mut ModelBuilder) {
    let x = Build::Broad.rest(Bone::RightArm).x;
    model.bind([Bone::RightArm]).add_mirrored([
        Prism(6).piece([0.17, 0.4, 0.18], [x, 1.22, 0.0], DARK),
        Pyramid(4)
            .piece([0.09, 0.34, 0.09], [x + 0.14, 1.72, 0.0], GOLD)
            .rotated([0.0, 0.0, -24.0]),
    ]);
    for layer in [0.0, 1.0, 2.0] {
        let size = [0.36 - 0.05 * layer, 0.13, 0.42 - 0.06 * layer];
        let position = [x + 0.05 + 0.045 * layer, 1.54 - 0.1 * layer, 0.0];
        let tilt = [0.0, 0.0, -18.0 - 12.0 * layer];
        model.add_mirrored([
            Block
                .piece(size, position, BONE)
                .tapered(0.75, 0.8)
                .rotated(tilt),
            Block
                .piece([size[0] * 0.97, 0.014, size[2] * 0.94], position, Lamp)
                .rotated(tilt),
        ]);
    }
    model.bind([Bone::RightForearm]).add_mirrored([
        Prism(6)
            .piece([0.3, 0.38, 0.3], [x, 0.89, 0.0], BONE)
            .tapered(0.66, 0.66),
        Prism(6).piece([0.295, 0.03, 0.295], [x, 0.8, 0.0], Lamp),
        Bipyramid(4)
            .piece([0.05, 0.56, 0.16], [x + 0.08, 1.0, 0.11], GOLD)
            .rotated([16.0, 30.0, 0.0]),
    ]);
    model.bind([Bone::RightHand]).add_mirrored([
        Block.piece([0.15, 0.14, 0.2], [x, 0.65, 0.0], DARK),
        Ball.piece([0.09; 3], [x - 0.06, 0.58, 0.0], Lamp),
    ]);
    model.add_mirrored([-0.075, 0.0, 0.075].map(|z| {
        Pyramid(4)
            .piece([0.075, 0.24, 0.065], [x + 0.015, 0.49, z], BONE)
            .rotated([0.0, 0.0, 166.0])
    }));
}

fn legs(model: &mut ModelBuilder) {
    let x = Build::Broad.rest(Bone::RightThigh).x;
    model.bind([Bone::RightThigh]).add_mirrored([
        Prism(6)
            .piece([0.17, 0.46, 0.19], [x, 0.7, 0.0], DARK)
            .tapered(1.4, 1.4),
        Block
            .piece([0.05, 0.38, 0.16], [x + 0.15, 0.8, -0.02], BONE)
            .tapered(1.3, 2.0)
            .rotated([0.0, 0.0, 14.0]),
    ]);
    model.bind([Bone::RightShin]).add_mirrored([
        Prism(6)
            .piece([0.29, 0.42, 0.31], [x, 0.3, 0.0], BONE)
            .tapered(0.72, 0.72),
        Bipyramid(4).piece([0.14, 0.34, 0.12], [x, 0.52, -0.11], GOLD),
        Block
            .piece([0.018, 0.2, 0.03], [x, 0.25, -0.138], Lamp)
            .rotated([6.0, 0.0, 0.0]),
    ]);
    model.bind([Bone::RightFoot]).add_mirrored([Block
        .piece([0.27, 0.12, 0.46], [x, 0.06, -0.06], DARK)
        .tapered(0.75, 0.65)]);
}

pub(super) fn build() -> ModelBuilder {
    let mut model = ModelBuilder::figure(Build::Broad.joints());
    torso(&mut model);
    head(&mut model);
    arms(&mut model);
    legs(&mut model);
    model
}

pub(super) fn blade(model: &mut ModelBuilder) {
    model.add([
        Pyramid(4).piece([0.19, 0.76, 0.07], [0.0, 0.62, 0.0], DARK),
        Pyramid(4).piece([0.215, 0.8, 0.012], [0.0, 0.63, 0.0], Lamp),
        Pyramid(4)
            .piece([0.19, 0.22, 0.07], [0.0, 0.11, 0.0], BONE)
            .rotated([180.0, 0.0, 0.0]),
        Block.piece([0.2, 0.028, 0.075], [0.0, 0.23, 0.0], GOLD),
        Bipyramid(4).piece([0.04, 0.14, 0.085], [0.0, 0.33, 0.0], Lamp),
    ]);
}
