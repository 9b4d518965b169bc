//! Weapons, loot, and what objectives are made of.

use hullfall_sim::heist::{LootKind, Weapon};

use super::kit::Form::{Ball, Block, Drum, Gem, Ring, Spike};
use super::kit::Paint::{Lamp, Plain};
use super::kit::{Kit, Paint};

const DARK: Paint = Plain(0x2b2e4a);
const STEEL: Paint = Plain(0x9aa0b8);
const WHITE: Paint = Plain(0xe8e8ee);
const BRASS: Paint = Plain(0xe0a828);
const GOLD: Paint = Lamp(0xffc23d);

pub(super) fn gun(kit: &mut Kit, weapon: Weapon) {
    let barrel = |width: f32, length: f32, at: [f32; 3], paint: Paint| {
        Drum(8).of([width, length, width], at, paint).forward()
    };
    kit.add([Block
        .of([0.05, 0.15, 0.07], [0.0, -0.02, 0.02], DARK)
        .turned([-14.0, 0.0, 0.0])]);
    match weapon {
        Weapon::Carbine => kit.add([
            Block.of([0.075, 0.11, 0.46], [0.0, 0.09, -0.1], WHITE),
            Block
                .of([0.045, 0.17, 0.08], [0.0, -0.02, -0.17], DARK)
                .turned([10.0, 0.0, 0.0]),
            Block.of([0.03, 0.03, 0.26], [0.0, 0.16, -0.1], DARK),
            Block.of([0.08, 0.018, 0.24], [0.0, 0.1, -0.16], Lamp(0x5ee6ff)),
            barrel(0.045, 0.24, [0.0, 0.1, -0.44], DARK),
        ]),
        Weapon::Lobber => kit.add([
            barrel(0.2, 0.17, [0.0, 0.07, -0.12], Plain(0x4d9a4c)),
            barrel(0.12, 0.52, [0.0, 0.11, -0.18], DARK),
            Ring.of([0.15, 0.025, 0.15], [0.0, 0.11, -0.42], Lamp(0x8dff70))
                .forward(),
        ]),
        Weapon::Scattergun => {
            kit.add([
                Block.of([0.11, 0.12, 0.3], [0.0, 0.09, -0.02], Plain(0xcf6a4c)),
                Block.of([0.115, 0.02, 0.12], [0.0, 0.1, -0.04], GOLD),
            ]);
            kit.pair([barrel(0.06, 0.38, [0.032, 0.11, -0.33], DARK)]);
        }
        Weapon::Lance => {
            kit.add([
                Block.of([0.08, 0.12, 0.34], [0.0, 0.09, -0.02], Plain(0x6a4fc9)),
                barrel(0.025, 0.62, [0.0, 0.1, -0.46], Lamp(0xd9a8ff)),
            ]);
            kit.pair([Block.of([0.018, 0.06, 0.7], [0.038, 0.1, -0.5], WHITE)]);
        }
    }
}

pub(super) fn loot(kit: &mut Kit, kind: LootKind) {
    match kind {
        LootKind::Salvage => {
            kit.add([Drum(6).of([0.42, 0.5, 0.42], [0.0, 0.25, 0.0], GOLD)]);
            kit.add([0.04, 0.46].map(|y| Drum(6).of([0.54, 0.14, 0.54], [0.0, y, 0.0], STEEL)));
            kit.around(3, [Block.of([0.12, 0.5, 0.06], [0.0, 0.25, 0.22], DARK)]);
        }
        LootKind::Cache => kit.add([
            Block.of([1.1, 0.42, 0.7], [0.0, 0.21, 0.0], Plain(0x4f6b5a)),
            Block.of([1.06, 0.04, 0.66], [0.0, 0.44, 0.0], Lamp(0x73ffc7)),
            Block.of([1.14, 0.14, 0.74], [0.0, 0.53, 0.0], DARK),
        ]),
        LootKind::Strongbox => {
            kit.add([
                Block.of([1.1, 1.1, 1.1], [0.0, 0.55, 0.0], DARK),
                Block.of([1.2, 0.12, 1.2], [0.0, 1.1, 0.0], BRASS),
            ]);
            kit.around(
                4,
                [
                    Block.of([0.16, 1.1, 0.16], [0.53, 0.55, 0.53], BRASS),
                    Ring.of([0.56, 0.08, 0.56], [0.0, 0.58, 0.56], GOLD)
                        .forward(),
                    Block
                        .of([0.07, 0.4, 0.08], [0.0, 0.58, 0.57], STEEL)
                        .turned([0.0, 0.0, 35.0]),
                ],
            );
        }
        LootKind::Relic => kit.add([
            Gem(6).of([0.5, 0.8, 0.5], [0.0; 3], GOLD),
            Ring.of([0.92, 0.09, 0.92], [0.0; 3], BRASS)
                .turned([60.0, 0.0, 0.0]),
            Ring.of([0.92, 0.09, 0.92], [0.0; 3], BRASS)
                .turned([-60.0, 0.0, 0.0]),
            Ring.of([0.96, 0.09, 0.96], [0.0; 3], DARK),
        ]),
    }
}

pub(super) fn console(kit: &mut Kit) {
    kit.add([
        Drum(6).of([1.1, 0.14, 1.1], [0.0, 0.07, 0.0], DARK),
        Drum(6).of([0.4, 1.1, 0.4], [0.0, 0.6, 0.0], STEEL),
        Spike(4).of([0.06, 1.1, 0.06], [0.0, 2.0, 0.0], STEEL),
        Ball.of([0.14; 3], [0.0, 2.5, 0.0], Lamp(0x5ee6ff)),
    ]);
    kit.around(
        3,
        [
            Block
                .of([0.72, 0.52, 0.08], [0.0, 1.25, 0.3], DARK)
                .turned([-24.0, 0.0, 0.0]),
            Block
                .of([0.6, 0.4, 0.08], [0.0, 1.255, 0.315], Lamp(0x2a9cc0))
                .turned([-24.0, 0.0, 0.0]),
        ],
    );
}

pub(super) fn breaker(kit: &mut Kit) {
    kit.add([
        Drum(8).of([2.2, 0.16, 2.2], [0.0, 0.08, 0.0], DARK),
        Ring.of([2.3, 0.12, 2.3], [0.0, 0.16, 0.0], GOLD),
        Block.of([0.7, 0.5, 0.9], [0.0, 0.4, 0.0], BRASS),
        Drum(6)
            .of([0.16, 0.7, 0.16], [0.0, 1.42, -0.42], Lamp(0xff4d5e))
            .turned([0.0, 0.0, 90.0]),
    ]);
    kit.pair([Block
        .of([0.07, 1.0, 0.09], [0.26, 1.0, -0.21], STEEL)
        .turned([-26.0, 0.0, 0.0])]);
}

pub(super) fn siren(kit: &mut Kit) {
    kit.add([
        Drum(6).of([0.16, 2.0, 0.16], [0.0, 1.0, 0.0], STEEL),
        Drum(8).of([0.36, 0.4, 0.36], [0.0, 2.35, 0.0], Lamp(0xff3030)),
    ]);
    kit.around(
        3,
        [Spike(8)
            .of([0.5, 0.6, 0.5], [0.0, 1.9, 0.34], Plain(0xd62c3c))
            .forward()],
    );
}

pub(super) fn reactor(kit: &mut Kit) {
    kit.add([
        Drum(8).of([2.4, 0.2, 2.4], [0.0, 0.1, 0.0], DARK),
        Drum(8).of([0.5, 2.2, 0.5], [0.0, 1.2, 0.0], GOLD),
        Drum(8).of([1.0, 0.3, 1.0], [0.0, 2.4, 0.0], DARK),
    ]);
    kit.around(
        4,
        [Block
            .of([0.16, 2.3, 0.3], [0.0, 1.25, 0.62], STEEL)
            .turned([-9.0, 0.0, 0.0])],
    );
}

/// About its middle, across Y.
pub(super) fn gate(kit: &mut Kit) {
    kit.add([
        Drum(16).of([15.2, 0.8, 15.2], [0.0; 3], Plain(0x565c7a)),
        Drum(8).of([3.6, 1.1, 3.6], [0.0; 3], DARK),
        Drum(8).of([2.0, 1.16, 2.0], [0.0; 3], Lamp(0xc03a20)),
        Drum(32).of([15.3, 0.2, 15.3], [0.0; 3], Lamp(0xff5a3c)),
    ]);
    kit.around(
        8,
        [
            Block.of([0.7, 1.0, 4.0], [0.0, 0.0, 3.7], DARK),
            Block.of([0.14, 1.04, 2.6], [0.0, 0.0, 3.7], Lamp(0xc03a20)),
        ],
    );
    kit.around(
        24,
        [Block
            .of([0.7, 0.86, 1.3], [0.0, 0.0, 6.45], BRASS)
            .turned([0.0, 28.0, 0.0])],
    );
}
