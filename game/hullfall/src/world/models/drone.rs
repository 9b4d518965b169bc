//! The drone: one eye between two rings. Its lids open to fire.
//!
//! Each piece is given as its size, its position and its paint, in metres.

use bevy::prelude::*;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Emissive, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Ball, Block, Prism, Pyramid, Ring};

const DARK: Paint = Lit(0x24202e);
const STEEL: Paint = Metal(0x666a7a);

// The joints, in order: the body, which is at the origin, the left and right rings, and the upper and lower lids.
pub(crate) const RIGHT_RING: Vec3 = Vec3::new(0.72, 0.05, 0.06);
pub(crate) const UPPER_LID: Vec3 = Vec3::new(0.0, 0.12, 0.1);
pub(crate) const EYE: Vec3 = Vec3::new(0.0, 0.0, -0.36);

pub(super) fn build() -> ModelBuilder {
    let mut model = ModelBuilder::figure([
        Vec3::ZERO,
        RIGHT_RING.with_x(-RIGHT_RING.x),
        RIGHT_RING,
        UPPER_LID,
        UPPER_LID.with_y(-UPPER_LID.y),
    ]);
    model.add([
        Ball.piece([0.6, 0.52, 0.7], [0.0; 3], DARK),
        Ring.piece([0.42, 0.08, 0.42], [0.0, 0.0, -0.29], STEEL)
            .facing_forward(),
        Ball.piece([0.3, 0.3, 0.2], [0.0, 0.0, -0.31], Lamp),
        Block.piece([0.045, 0.19, 0.04], [0.0, 0.0, -0.4], Emissive(0x100008)),
        Prism(6)
            .piece([0.12, 0.9, 0.16], [0.0, 0.04, 0.06], STEEL)
            .facing_right(),
        Pyramid(4).spanning(
            Vec3::new(0.0, -0.1, 0.2),
            Vec3::new(0.0, -0.85, 0.62),
            [0.17, 0.24],
            Trim,
        ),
    ]);
    let tilt = [24.0, 0.0, 0.0];
    model.bind([2_usize]).add_mirrored([
        Ring.piece([0.76, 0.19, 0.76], RIGHT_RING.into(), Trim)
            .rotated(tilt),
        Ring.piece([0.42, 0.05, 0.42], RIGHT_RING.into(), Lamp)
            .rotated(tilt),
        Pyramid(4).spanning(
            RIGHT_RING + Vec3::X * 0.3,
            RIGHT_RING + Vec3::new(0.56, 0.22, 0.3),
            [0.16, 0.2],
            Trim,
        ),
    ]);
    for (joint, side) in [(3_usize, 1.0_f32), (4, -1.0)] {
        model.bind([joint]).add([Block
            .piece([0.6, 0.82, 0.2], [0.0, 0.23 * side, -0.08], Trim)
            .tapered(0.45, 0.4)
            .rotated([-90.0 - 7.0 * side, 0.0, 0.0])]);
    }
    model
}
