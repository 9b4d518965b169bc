//! The models of loot, objectives, gates and debris.
//!
//! Each piece is given as its size, its position and its paint, in metres.

use hullfall_sim::heist::LootKind;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Emissive, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Ball, Bipyramid, Block, Prism, Pyramid, Ring};

const DARK: Paint = Lit(0x2b2e4a);
const STEEL: Paint = Metal(0x9aa0b8);
const BRASS: Paint = Metal(0xe0a828);
const GOLD: Paint = Emissive(0xffc23d);

pub(super) fn loot(model: &mut ModelBuilder, kind: LootKind) {
    match kind {
        LootKind::Salvage => {
            model.add([Prism(6).piece([0.42, 0.5, 0.42], [0.0, 0.25, 0.0], GOLD)]);
            model.add(
                [0.04, 0.46].map(|y| Prism(6).piece([0.54, 0.14, 0.54], [0.0, y, 0.0], STEEL)),
            );
            model.add_radial(3, [Block.piece([0.12, 0.5, 0.06], [0.0, 0.25, 0.22], DARK)]);
        }
        LootKind::Cache => model.add([
            Block.piece([1.1, 0.42, 0.7], [0.0, 0.21, 0.0], Lit(0x4f6b5a)),
            Block.piece([1.06, 0.04, 0.66], [0.0, 0.44, 0.0], Emissive(0x73ffc7)),
            Block.piece([1.14, 0.14, 0.74], [0.0, 0.53, 0.0], DARK),
        ]),
        LootKind::Strongbox => {
            model.add([
                Block.piece([1.1, 1.1, 1.1], [0.0, 0.55, 0.0], DARK),
                Block.piece([1.2, 0.12, 1.2], [0.0, 1.1, 0.0], BRASS),
            ]);
            model.add_radial(
                4,
                [
                    Block.piece([0.16, 1.1, 0.16], [0.53, 0.55, 0.53], BRASS),
                    Ring.piece([0.56, 0.08, 0.56], [0.0, 0.58, 0.56], GOLD)
                        .facing_forward(),
                    Block
                        .piece([0.07, 0.4, 0.08], [0.0, 0.58, 0.57], STEEL)
                        .rotated([0.0, 0.0, 35.0]),
                ],
            );
        }
        LootKind::Relic => model.add([
            Bipyramid(6).piece([0.5, 0.8, 0.5], [0.0; 3], GOLD),
            Ring.piece([0.92, 0.09, 0.92], [0.0; 3], BRASS)
                .rotated([60.0, 0.0, 0.0]),
            Ring.piece([0.92, 0.09, 0.92], [0.0; 3], BRASS)
                .rotated([-60.0, 0.0, 0.0]),
            Ring.piece([0.96, 0.09, 0.96], [0.0; 3], DARK),
        ]),
    }
}

pub(super) fn console(model: &mut ModelBuilder) {
    model.add([
        Prism(6).piece([1.1, 0.14, 1.1], [0.0, 0.07, 0.0], DARK),
        Prism(6).piece([0.4, 1.1, 0.4], [0.0, 0.6, 0.0], STEEL),
        Pyramid(4).piece([0.06, 1.1, 0.06], [0.0, 2.0, 0.0], STEEL),
        Ball.piece([0.14; 3], [0.0, 2.5, 0.0], Emissive(0x5ee6ff)),
    ]);
    model.add_radial(
        3,
        [
            Block
                .piece([0.72, 0.52, 0.08], [0.0, 1.25, 0.3], DARK)
                .rotated([-24.0, 0.0, 0.0]),
            Block
                .piece([0.6, 0.4, 0.08], [0.0, 1.255, 0.315], Emissive(0x2a9cc0))
                .rotated([-24.0, 0.0, 0.0]),
        ],
    );
}

pub(super) fn breaker(model: &mut ModelBuilder) {
    model.add([
        Prism(8).piece([2.2, 0.16, 2.2], [0.0, 0.08, 0.0], DARK),
        Ring.piece([2.3, 0.12, 2.3], [0.0, 0.16, 0.0], GOLD),
        Block.piece([0.7, 0.5, 0.9], [0.0, 0.4, 0.0], BRASS),
        Prism(6)
            .piece([0.16, 0.7, 0.16], [0.0, 1.42, -0.42], Emissive(0xff4d5e))
            .rotated([0.0, 0.0, 90.0]),
    ]);
    model.add_mirrored([Block
        .piece([0.07, 1.0, 0.09], [0.26, 1.0, -0.21], STEEL)
        .rotated([-26.0, 0.0, 0.0])]);
}

pub(super) fn siren(model: &mut ModelBuilder) {
    model.add([
        Prism(6).piece([0.16, 2.0, 0.16], [0.0, 1.0, 0.0], STEEL),
        Prism(8).piece([0.36, 0.4, 0.36], [0.0, 2.35, 0.0], Emissive(0xff3030)),
    ]);
    model.add_radial(
        3,
        [Pyramid(8)
            .piece([0.5, 0.6, 0.5], [0.0, 1.9, 0.34], Lit(0xd62c3c))
            .facing_forward()],
    );
}

pub(super) fn reactor(model: &mut ModelBuilder) {
    model.add([
        Prism(8).piece([2.4, 0.2, 2.4], [0.0, 0.1, 0.0], DARK),
        Prism(8).piece([0.5, 2.2, 0.5], [0.0, 1.2, 0.0], GOLD),
        Prism(8).piece([1.0, 0.3, 1.0], [0.0, 2.4, 0.0], DARK),
    ]);
    model.add_radial(
        4,
        [Block
            .piece([0.16, 2.3, 0.3], [0.0, 1.25, 0.62], STEEL)
            .rotated([-9.0, 0.0, 0.0])],
    );
}

/// Builds a gate: a disc that is centred on the origin, with Y as its axis.
pub(super) fn gate(model: &mut ModelBuilder) {
    model.add([
        Prism(16).piece([15.2, 0.8, 15.2], [0.0; 3], Lit(0x565c7a)),
        Prism(8).piece([3.6, 1.1, 3.6], [0.0; 3], DARK),
        Prism(8).piece([2.0, 1.16, 2.0], [0.0; 3], Emissive(0xc03a20)),
        Prism(32).piece([15.3, 0.2, 15.3], [0.0; 3], Emissive(0xff5a3c)),
    ]);
    model.add_radial(
        8,
        [
            Block.piece([0.7, 1.0, 4.0], [0.0, 0.0, 3.7], DARK),
            Block.piece([0.14, 1.04, 2.6], [0.0, 0.0, 3.7], Emissive(0xc03a20)),
        ],
    );
    model.add_radial(
        24,
        [Block
            .piece([0.7, 0.86, 1.3], [0.0, 0.0, 6.45], BRASS)
            .rotated([0.0, 28.0, 0.0])],
    );
}

pub(super) fn black_hole(model: &mut ModelBuilder) {
    model.add([Ball.piece([2.0; 3], [0.0; 3], Emissive(0x000000))]);
}

pub(super) fn shard(model: &mut ModelBuilder) {
    model.add([
        Bipyramid(3).piece([1.7, 2.2, 0.9], [0.0; 3], Trim),
        Pyramid(3)
            .piece([1.2, 1.1, 1.0], [0.3, -0.2, 0.1], Trim)
            .rotated([30.0, 20.0, -70.0]),
    ]);
}

pub(super) fn emitter(model: &mut ModelBuilder) {
    model.add([
        Bipyramid(4).piece([0.8, 1.7, 0.8], [0.0; 3], Lamp),
        Ring.piece([1.9, 0.2, 1.9], [0.0; 3], DARK),
    ]);
    model.add_radial(
        4,
        [
            Block.piece([0.4, 0.44, 0.34], [0.0, 0.0, 0.88], STEEL),
            Pyramid(4)
                .piece([0.42, 1.1, 0.26], [0.0, 0.66, 0.7], Trim)
                .rotated([-20.0, 0.0, 0.0]),
            Pyramid(4)
                .piece([0.42, 1.1, 0.26], [0.0, -0.66, 0.7], Trim)
                .rotated([200.0, 0.0, 0.0]),
        ],
    );
}
