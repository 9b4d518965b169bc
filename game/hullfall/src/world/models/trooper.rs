//! The trooper: lean, with two tall fins on its back that make a V.
//!
//! Each piece is given as its size, its position and its paint, in metres.

use bevy::prelude::*;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Bipyramid, Block, Loft, Prism, Pyramid};
use crate::world::figure::{Bone, Build};

const DARK: Paint = Lit(0x22232d);
const STEEL: Paint = Metal(0x5d6170);

/// The hinge of the right fin. The left fin's joint follows the body's, and this one follows that.
pub(crate) const FIN_HINGE: Vec3 = Vec3::new(0.13, 1.36, 0.2);
/// The rifle's muzzle, from its grip.
pub(crate) const MUZZLE: Vec3 = Vec3::new(0.0, 0.1, -0.86);

fn body(model: &mut ModelBuilder) {
    let waist = Loft(&[
        [0.86, 0.1, 0.09],
        [0.96, 0.15, 0.11],
        [1.06, 0.1, 0.09],
        [1.2, 0.15, 0.11],
    ]);
    model
        .bind([Bone::Pelvis, Bone::Spine, Bone::Chest])
        .add([waist.piece([1.0; 3], [0.0; 3], DARK)]);
    model.bind([Bone::Pelvis]).add([Block
        .piece([0.1, 0.24, 0.24], [0.0, 0.91, 0.0], Trim)
        .tapered(3.0, 1.1)]);
    model.bind([Bone::Chest]).add([
        Block
            .piece([0.24, 0.36, 0.24], [0.0, 1.33, -0.01], Trim)
            .tapered(2.0, 1.45),
        Block
            .piece([0.08, 0.24, 0.08], [0.0, 1.35, -0.15], DARK)
            .tapered(2.8, 1.2),
        Bipyramid(4).piece([0.11, 0.16, 0.07], [0.0, 1.38, -0.195], Lamp),
        Block.piece([0.24, 0.32, 0.14], [0.0, 1.33, 0.2], DARK),
        Block.piece([0.06, 0.2, 0.02], [0.0, 1.33, 0.27], Lamp),
    ]);
    model.bind([Bone::Head]).add([
        Block
            .piece([0.15, 0.25, 0.24], [0.0, 1.66, -0.02], DARK)
            .tapered(1.5, 1.1),
        Pyramid(4)
            .piece([0.34, 0.52, 0.17], [0.0, 1.78, -0.05], Trim)
            .rotated([-100.0, 0.0, 0.0]),
        Block.piece([0.2, 0.045, 0.1], [0.0, 1.68, -0.11], Lamp),
    ]);
    let on_fin = |y: f32, z: f32| (FIN_HINGE + Vec3::new(0.0, y, z)).to_array();
    model.bind([Bone::COUNT + 1]).add_mirrored([
        Block
            .piece([0.2, 0.95, 0.09], on_fin(0.46, 0.0), Trim)
            .tapered(0.2, 0.4),
        Block
            .piece([0.05, 0.6, 0.1], on_fin(0.42, 0.0), Lamp)
            .tapered(0.3, 0.62),
    ]);
}

fn limbs(model: &mut ModelBuilder) {
    let x = Build::Slim.rest(Bone::RightArm).x;
    let arm = Loft(&[
        [0.8, 0.04, 0.05],
        [1.08, 0.05, 0.05],
        [1.2, 0.05, 0.05],
        [1.42, 0.065, 0.065],
    ]);
    model
        .bind([Bone::RightArm, Bone::RightForearm])
        .add_mirrored([arm.piece([1.0; 3], [x, 0.0, 0.0], DARK)]);
    model.bind([Bone::RightArm]).add_mirrored([Bipyramid(5)
        .piece([0.24, 0.4, 0.28], [x + 0.06, 1.45, 0.0], Trim)
        .rotated([0.0, 0.0, -68.0])]);
    model.bind([Bone::RightForearm]).add_mirrored([Block
        .piece([0.09, 0.25, 0.1], [x, 1.0, 0.0], Trim)
        .tapered(1.5, 1.6)]);

    let x = Build::Slim.rest(Bone::RightThigh).x;
    let leg = Loft(&[
        [0.1, 0.04, 0.045],
        [0.44, 0.06, 0.06],
        [0.56, 0.06, 0.065],
        [0.8, 0.09, 0.1],
        [0.94, 0.06, 0.07],
    ]);
    model
        .bind([Bone::RightThigh, Bone::RightShin])
        .add_mirrored([leg.piece([1.0; 3], [x, 0.0, 0.0], DARK)]);
    model.bind([Bone::RightThigh]).add_mirrored([Block
        .piece([0.08, 0.32, 0.12], [x + 0.06, 0.76, -0.01], Trim)
        .tapered(1.6, 1.8)]);
    model.bind([Bone::RightShin]).add_mirrored([Block
        .piece([0.1, 0.44, 0.11], [x, 0.34, -0.025], Trim)
        .tapered(1.6, 1.7)]);
    model.bind([Bone::RightFoot]).add_mirrored([Block
        .piece([0.14, 0.12, 0.32], [x, 0.06, -0.05], STEEL)
        .tapered(0.7, 0.55)]);
}

pub(super) fn build() -> ModelBuilder {
    let fins = [FIN_HINGE.with_x(-FIN_HINGE.x), FIN_HINGE];
    let mut model = ModelBuilder::figure(Build::Slim.joints().chain(fins));
    body(&mut model);
    limbs(&mut model);
    model
}

pub(super) fn rifle(model: &mut ModelBuilder) {
    model.add([
        Block.piece([0.09, 0.15, 0.56], [0.0, 0.09, -0.1], DARK),
        Block
            .piece([0.11, 0.42, 0.17], [0.0, 0.1, -0.55], Trim)
            .tapered(0.5, 0.4)
            .facing_forward(),
        Block.piece([0.1, 0.03, 0.26], [0.0, 0.11, -0.16], Lamp),
        Prism(6)
            .piece([0.06, 0.14, 0.06], [0.0, MUZZLE.y, MUZZLE.z + 0.07], Lamp)
            .facing_forward(),
    ]);
}
