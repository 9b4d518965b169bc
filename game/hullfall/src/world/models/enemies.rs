//! Enemies. Each has an outline of its own: the crawler is spined, the trooper finned, the heavy
//! square and the Warden crowned.

use anydown_rapier::Part;
use hullfall_sim::heist::FoeKind;

use super::kit::Form::{Ball, Block, Drum, Gem, Ring, Spike};
use super::kit::Paint::{Lamp, Plain};
use super::kit::{Kit, Paint};
use crate::figure::HEIGHT;

const DARK: Paint = Plain(0x272838);
const STEEL: Paint = Plain(0x7c8096);

pub(super) fn limb(kit: &mut Kit, kind: FoeKind, part: Part) {
    let (armour, lamp, bulk) = match kind {
        FoeKind::Crawler => (Plain(0x7ac80e), Lamp(0xe4ff5c), 0.75),
        FoeKind::Heavy => (Plain(0xe8851c), Lamp(0xffe14d), 1.5),
        FoeKind::Warden => (Plain(0xe9e2f5), Lamp(0xc45cff), 1.25),
        _ => (Plain(0xd62c3c), Lamp(0xffd9a0), 1.0),
    };
    let shape = part.capsule(HEIGHT);
    let (middle, length, width) = (
        shape.a.midpoint(shape.b).y,
        shape.a.distance(shape.b) + shape.radius,
        shape.radius * 2.0 * bulk,
    );
    match part {
        Part::Pelvis => {
            kit.add([Drum(6).of([width * 1.1, 0.24, width * 0.85], [0.0, 0.02, 0.0], DARK)])
        }
        Part::Chest | Part::Head => {}
        _ => {
            let is_outer = matches!(
                part,
                Part::LeftForearm | Part::RightForearm | Part::LeftShin | Part::RightShin
            );
            let (paint, girth) = if is_outer {
                (armour, 1.25)
            } else {
                (DARK, 1.0)
            };
            kit.add([
                Drum(5).of(
                    [width * girth, length, width * girth],
                    [0.0, middle, 0.0],
                    paint,
                ),
                Ball.of([width * 1.2; 3], [0.0; 3], STEEL),
            ]);
        }
    }
    match kind {
        FoeKind::Crawler => crawler(kit, part, armour, lamp),
        FoeKind::Heavy => heavy(kit, part, armour, lamp),
        FoeKind::Warden => warden(kit, part, armour, lamp),
        _ => trooper(kit, part, armour, lamp),
    }
}

fn crawler(kit: &mut Kit, part: Part, bone: Paint, lamp: Paint) {
    let spine = |y: f32, length: f32| {
        Spike(4)
            .of([0.13, length, 0.13], [0.0, y, 0.1 + length * 0.45], bone)
            .turned([112.0, 0.0, 0.0])
    };
    match part {
        Part::Pelvis => kit.add([
            spine(0.0, 0.34),
            Gem(5).of([0.34, 0.7, 0.3], [0.0, -0.32, 0.08], bone),
            Gem(4).of([0.14, 0.3, 0.14], [0.0, -0.62, 0.08], lamp),
        ]),
        Part::Chest => {
            kit.add([
                Ball.of([0.46, 0.58, 0.32], [0.0, 0.2, 0.0], DARK),
                spine(0.08, 0.5),
                spine(0.24, 0.62),
                spine(0.38, 0.44),
            ]);
            kit.pair([0.08, 0.2, 0.32].map(|y| {
                Block
                    .of([0.14, 0.035, 0.05], [0.14, y, 0.12], lamp)
                    .turned([0.0, 35.0, 0.0])
            }));
        }
        Part::Head => {
            kit.add([Gem(5)
                .of([0.32, 0.56, 0.26], [0.0, 0.16, -0.1], bone)
                .forward()]);
            kit.pair([
                Ball.of([0.085; 3], [0.085, 0.21, -0.2], lamp),
                Ball.of([0.055; 3], [0.14, 0.19, -0.12], lamp),
                Spike(4)
                    .of([0.06, 0.3, 0.06], [0.09, 0.07, -0.36], DARK)
                    .turned([-105.0, 16.0, 0.0]),
            ]);
        }
        Part::LeftForearm | Part::RightForearm | Part::LeftShin | Part::RightShin => kit.add([
            Spike(4)
                .of([0.1, 0.3, 0.1], [0.0, -0.4, 0.0], DARK)
                .turned([180.0, 0.0, 0.0]),
            Spike(4).of([0.08, 0.26, 0.08], [0.0, 0.13, 0.0], bone),
        ]),
        _ => {}
    }
}

fn boot(kit: &mut Kit, width: f32) {
    kit.add([Block.of([width, 0.12, width * 1.6], [0.0, -0.36, -0.05], DARK)]);
}

fn trooper(kit: &mut Kit, part: Part, armour: Paint, lamp: Paint) {
    match part {
        Part::Chest => {
            kit.add([
                Spike(6)
                    .of([0.62, 0.62, 0.44], [0.0, 0.1, 0.0], armour)
                    .turned([180.0, 0.0, 0.0]),
                Drum(6).of([0.24, 0.3, 0.2], [0.0, 0.05, 0.0], DARK),
                Block.of([0.26, 0.3, 0.16], [0.0, 0.26, 0.22], DARK),
                Gem(4).of([0.11, 0.16, 0.08], [0.0, 0.3, -0.19], lamp),
            ]);
            kit.pair([
                Gem(4)
                    .of([0.05, 0.8, 0.2], [0.2, 0.52, 0.27], armour)
                    .turned([14.0, 0.0, -24.0]),
                Block.of([0.04, 0.2, 0.02], [0.07, 0.26, 0.31], lamp),
            ]);
        }
        Part::Head => kit.add([
            Ball.of([0.29, 0.33, 0.34], [0.0, 0.17, 0.0], armour),
            Block.of([0.25, 0.06, 0.12], [0.0, 0.18, -0.125], lamp),
            Gem(4)
                .of([0.04, 0.5, 0.16], [0.0, 0.33, 0.08], DARK)
                .turned([62.0, 0.0, 0.0]),
        ]),
        Part::LeftArm | Part::RightArm => {
            kit.add([Gem(5).of([0.3, 0.24, 0.28], [0.0, 0.02, 0.0], armour)])
        }
        Part::RightForearm => kit.add([
            Block.of([0.07, 0.62, 0.14], [0.0, -0.46, -0.06], DARK),
            Block.of([0.04, 0.08, 0.04], [0.0, -0.8, -0.08], lamp),
        ]),
        Part::LeftShin | Part::RightShin => boot(kit, 0.17),
        _ => {}
    }
}

fn heavy(kit: &mut Kit, part: Part, armour: Paint, lamp: Paint) {
    match part {
        Part::Chest => {
            kit.add([
                Block.of([0.72, 0.46, 0.52], [0.0, 0.24, 0.02], armour),
                Block.of([0.5, 0.2, 0.06], [0.0, 0.2, -0.26], DARK),
                Drum(8).of([0.46, 0.6, 0.4], [0.0, 0.3, 0.38], DARK),
            ]);
            kit.pair([
                Drum(8)
                    .of([0.2, 0.95, 0.2], [0.3, 0.66, -0.04], DARK)
                    .turned([-68.0, 0.0, 0.0]),
                Drum(8)
                    .of([0.14, 0.97, 0.14], [0.3, 0.66, -0.04], lamp)
                    .turned([-68.0, 0.0, 0.0]),
                Block.of([0.05, 0.14, 0.02], [0.12, 0.2, -0.29], lamp),
            ]);
        }
        Part::Head => kit.add([
            Block.of([0.26, 0.2, 0.28], [0.0, 0.13, -0.08], STEEL),
            Block.of([0.2, 0.05, 0.04], [0.0, 0.15, -0.22], lamp),
        ]),
        Part::LeftArm | Part::RightArm => {
            let side = if part == Part::LeftArm { -1.0 } else { 1.0 };
            kit.add([Block
                .of([0.34, 0.3, 0.44], [0.22 * side, 0.02, 0.0], armour)
                .turned([0.0, 0.0, -14.0 * side])]);
        }
        Part::LeftForearm | Part::RightForearm => {
            kit.add([Block.of([0.24, 0.2, 0.24], [0.0, -0.34, 0.0], DARK)])
        }
        Part::LeftShin | Part::RightShin => boot(kit, 0.27),
        _ => {}
    }
}

fn warden(kit: &mut Kit, part: Part, armour: Paint, lamp: Paint) {
    const GOLD: Paint = Plain(0xe0a828);
    match part {
        Part::Pelvis => kit.around(
            6,
            [Gem(4)
                .of([0.24, 0.62, 0.05], [0.0, -0.16, 0.25], Plain(0x4b2a8f))
                .turned([-16.0, 0.0, 0.0])],
        ),
        Part::Chest => {
            kit.add([
                Spike(8)
                    .of([0.76, 0.66, 0.52], [0.0, 0.1, 0.0], armour)
                    .turned([180.0, 0.0, 0.0]),
                Drum(6).of([0.26, 0.3, 0.22], [0.0, 0.05, 0.0], DARK),
                Ball.of([0.2; 3], [0.0, 0.28, -0.17], lamp),
                Ring.of([0.3, 0.05, 0.3], [0.0, 0.28, -0.2], GOLD).forward(),
                Ring.of([1.15, 0.04, 1.15], [0.0, 0.52, 0.3], lamp)
                    .forward(),
                Ring.of([1.3, 0.05, 1.3], [0.0, 0.52, 0.32], GOLD).forward(),
            ]);
        }
        Part::Head => {
            kit.add([
                Gem(6).of([0.28, 0.42, 0.3], [0.0, 0.18, 0.0], DARK),
                Block.of([0.035, 0.2, 0.05], [0.0, 0.18, -0.125], lamp),
            ]);
            kit.around(
                5,
                [Spike(4)
                    .of([0.07, 0.34, 0.07], [0.0, 0.38, 0.13], GOLD)
                    .turned([16.0, 0.0, 0.0])],
            );
        }
        Part::LeftArm | Part::RightArm => {
            let side = if part == Part::LeftArm { -1.0 } else { 1.0 };
            kit.add([Gem(5)
                .of([0.3, 0.62, 0.34], [0.14 * side, 0.08, 0.0], GOLD)
                .turned([0.0, 0.0, -58.0 * side])]);
        }
        Part::LeftForearm | Part::RightForearm => {
            kit.add([Ball.of([0.17; 3], [0.0, -0.36, 0.0], lamp)])
        }
        Part::LeftShin | Part::RightShin => boot(kit, 0.2),
        _ => {}
    }
}

pub(super) fn drone(kit: &mut Kit) {
    let (shell, lamp) = (Plain(0xe0408f), Lamp(0xffc2e6));
    kit.add([
        Ball.of([0.72, 0.6, 0.8], [0.0; 3], shell),
        Drum(8)
            .of([0.42, 0.16, 0.42], [0.0, 0.0, -0.36], DARK)
            .forward(),
        Ball.of([0.28; 3], [0.0, 0.0, -0.4], lamp),
        Spike(4)
            .of([0.16, 0.7, 0.16], [0.0, -0.5, 0.1], DARK)
            .turned([165.0, 0.0, 0.0]),
    ]);
    kit.pair([
        Ring.of([0.72, 0.13, 0.72], [0.72, 0.14, 0.06], DARK)
            .turned([0.0, 0.0, 18.0]),
        Ring.of([0.46, 0.06, 0.46], [0.72, 0.14, 0.06], lamp)
            .turned([0.0, 0.0, 18.0]),
        Gem(4)
            .of([0.06, 0.7, 0.26], [0.22, 0.34, 0.4], shell)
            .turned([48.0, 0.0, -22.0]),
    ]);
}

pub(super) fn emitter(kit: &mut Kit) {
    kit.add([
        Gem(4).of([1.0, 1.9, 1.0], [0.0; 3], Lamp(0xff7a3d)),
        Ring.of([2.0, 0.18, 2.0], [0.0; 3], DARK),
    ]);
    kit.around(4, [Gem(4).of([0.34, 1.5, 0.2], [0.0, 0.0, 0.95], STEEL)]);
}
