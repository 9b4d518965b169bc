//! The crawler: low and spined, on six arched legs.
//!
//! Each piece is given as its size, its position and its paint, in metres.

use bevy::prelude::*;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Lamp, Lit, Trim};
use super::primitives::Primitive::{Bipyramid, Block, Prism, Pyramid};

const DARK: Paint = Lit(0x1f2420);

// The joints, in order: the body, the tail, the left and right jaws, and then each pair of legs from the front,
// as its left hip and knee and its right hip and knee.
pub(crate) const BODY: Vec3 = Vec3::new(0.0, 0.42, 0.0);
pub(crate) const TAIL: Vec3 = Vec3::new(0.0, 0.48, 0.24);
pub(crate) const RIGHT_JAW: Vec3 = Vec3::new(0.13, 0.38, -0.52);
const FIRST_LEG: usize = 4;

/// The points of one leg on the right side.
pub(crate) struct Leg {
    pub(crate) hip: Vec3,
    pub(crate) knee: Vec3,
    foot: Vec3,
}

const fn leg(z: f32) -> Leg {
    Leg {
        hip: Vec3::new(0.18, 0.42, z * 0.2),
        knee: Vec3::new(0.58, 0.8, z * 0.46),
        foot: Vec3::new(0.92, 0.0, z * 0.82),
    }
}

/// The right legs, from the front.
pub(crate) const LEGS: [Leg; 3] = [leg(-1.0), leg(0.0), leg(1.0)];

fn spine(length: f32, [y, z]: [f32; 2]) -> super::builder::Piece {
    let root = Vec3::new(0.0, y, z);
    Pyramid(4).spanning(
        root,
        root + Vec3::new(0.0, 0.85, 0.5) * length,
        [0.13, 0.2],
        Trim,
    )
}

pub(super) fn build() -> ModelBuilder {
    let left = |point: Vec3| point.with_x(-point.x);
    let legs = LEGS
        .iter()
        .flat_map(|it| [left(it.hip), left(it.knee), it.hip, it.knee]);
    let mut model = ModelBuilder::figure(
        [BODY, TAIL, left(RIGHT_JAW), RIGHT_JAW]
            .into_iter()
            .chain(legs),
    );
    model.add([
        Block.piece([0.36, 0.22, 0.62], [0.0, 0.4, -0.02], DARK),
        Block
            .piece([0.5, 0.17, 0.56], [0.0, 0.55, -0.04], Trim)
            .tapered(0.45, 0.8),
        Block
            .piece([0.4, 0.34, 0.24], [0.0, 0.45, -0.44], DARK)
            .tapered(0.65, 0.6)
            .facing_forward(),
        Pyramid(4)
            .piece([0.46, 0.5, 0.2], [0.0, 0.56, -0.48], Trim)
            .rotated([-98.0, 0.0, 0.0]),
        spine(0.42, [0.58, -0.2]),
        spine(0.56, [0.58, 0.02]),
    ]);
    model.add_mirrored([
        Bipyramid(4).piece([0.1, 0.1, 0.12], [0.075, 0.47, -0.61], Lamp),
        Bipyramid(4).piece([0.075; 3], [0.16, 0.48, -0.52], Lamp),
    ]);
    model.bind([1_usize]).add([
        Bipyramid(6)
            .piece([0.52, 0.86, 0.42], [0.0, 0.56, 0.56], Trim)
            .rotated([78.0, 0.0, 0.0]),
        Prism(6)
            .piece([0.53, 0.05, 0.43], [0.0, 0.56, 0.56], Lamp)
            .rotated([78.0, 0.0, 0.0]),
        spine(0.5, [0.68, 0.44]),
        spine(0.34, [0.68, 0.7]),
    ]);
    let elbow = RIGHT_JAW + Vec3::new(0.1, -0.03, -0.2);
    model.bind([3_usize]).add_mirrored([
        Prism(4).spanning(RIGHT_JAW, elbow, [0.1, 0.1], DARK),
        Pyramid(4).spanning(
            elbow,
            elbow + Vec3::new(-0.19, -0.05, -0.24),
            [0.1, 0.11],
            Lamp,
        ),
    ]);
    for (pair, leg) in LEGS.iter().enumerate() {
        let hip = FIRST_LEG + 4 * pair + 2;
        let shin = leg.foot - leg.knee;
        model
            .bind([hip])
            .add_mirrored([Prism(4).spanning(leg.hip, leg.knee, [0.11, 0.11], DARK)]);
        model.bind([hip + 1]).add_mirrored([
            Pyramid(4).spanning(leg.knee, leg.foot, [0.19, 0.19], Trim),
            Pyramid(4).spanning(leg.knee, leg.knee - shin * 0.22, [0.19, 0.19], Trim),
        ]);
    }
    model
}
