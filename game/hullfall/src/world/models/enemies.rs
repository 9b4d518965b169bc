//! The enemies' models.
//!
//! Each has its own silhouette: the crawler has spines, the trooper has fins, the heavy is square, and the
//! Warden has a crown. Each piece is given as its size, its position and its paint, in metres.

use anydown_rapier::Part;
use hullfall_sim::heist::EnemyKind;

use super::builder::Paint::{Emissive, Lit};
use super::builder::Primitive::{Ball, Bipyramid, Block, Prism, Pyramid, Ring};
use super::builder::{ModelBuilder, Paint};
use crate::world::avatar::MODEL_HEIGHT;

const DARK: Paint = Lit(0x272838);
const STEEL: Paint = Lit(0x7c8096);

/// What sets one kind of humanoid enemy apart in every part of its body.
struct Style {
    armour: Paint,
    lamp: Paint,
    /// The thickness of the limbs, as a multiple of the ragdoll's.
    bulk: f32,
}

/// Builds one part of a humanoid enemy's body, in that part's frame.
pub(super) fn body_part(model: &mut ModelBuilder, kind: EnemyKind, part: Part) {
    let Style { armour, lamp, bulk } = match kind {
        EnemyKind::Crawler => Style {
            armour: Lit(0x7ac80e),
            lamp: Emissive(0xe4ff5c),
            bulk: 0.75,
        },
        EnemyKind::Heavy => Style {
            armour: Lit(0xe8851c),
            lamp: Emissive(0xffe14d),
            bulk: 1.5,
        },
        EnemyKind::Warden => Style {
            armour: Lit(0xe9e2f5),
            lamp: Emissive(0xc45cff),
            bulk: 1.25,
        },
        _ => Style {
            armour: Lit(0xd62c3c),
            lamp: Emissive(0xffd9a0),
            bulk: 1.0,
        },
    };
    let capsule = part.capsule(MODEL_HEIGHT);
    let center_y = capsule.a.midpoint(capsule.b).y;
    let length = capsule.a.distance(capsule.b) + capsule.radius;
    let width = capsule.radius * 2.0 * bulk;
    match part {
        Part::Pelvis => {
            model.add([Prism(6).piece([width * 1.1, 0.24, width * 0.85], [0.0, 0.02, 0.0], DARK)])
        }
        Part::Chest | Part::Head => {}
        _ => {
            let is_lower_limb = matches!(
                part,
                Part::LeftForearm | Part::RightForearm | Part::LeftShin | Part::RightShin
            );
            let paint = if is_lower_limb { armour } else { DARK };
            let thickness = if is_lower_limb { width * 1.25 } else { width };
            model.add([
                Prism(5).piece([thickness, length, thickness], [0.0, center_y, 0.0], paint),
                Ball.piece([width * 1.2; 3], [0.0; 3], STEEL),
            ]);
        }
    }
    match kind {
        EnemyKind::Crawler => crawler(model, part, armour, lamp),
        EnemyKind::Heavy => heavy(model, part, armour, lamp),
        EnemyKind::Warden => warden(model, part, armour, lamp),
        _ => trooper(model, part, armour, lamp),
    }
}

fn crawler(model: &mut ModelBuilder, part: Part, bone: Paint, lamp: Paint) {
    let spine = |y: f32, length: f32| {
        Pyramid(4)
            .piece([0.13, length, 0.13], [0.0, y, 0.1 + length * 0.45], bone)
            .rotated([112.0, 0.0, 0.0])
    };
    match part {
        Part::Pelvis => model.add([
            spine(0.0, 0.34),
            Bipyramid(5).piece([0.34, 0.7, 0.3], [0.0, -0.32, 0.08], bone),
            Bipyramid(4).piece([0.14, 0.3, 0.14], [0.0, -0.62, 0.08], lamp),
        ]),
        Part::Chest => {
            model.add([
                Ball.piece([0.46, 0.58, 0.32], [0.0, 0.2, 0.0], DARK),
                spine(0.08, 0.5),
                spine(0.24, 0.62),
                spine(0.38, 0.44),
            ]);
            model.add_mirrored([0.08, 0.2, 0.32].map(|y| {
                Block
                    .piece([0.14, 0.035, 0.05], [0.14, y, 0.12], lamp)
                    .rotated([0.0, 35.0, 0.0])
            }));
        }
        Part::Head => {
            model.add([Bipyramid(5)
                .piece([0.32, 0.56, 0.26], [0.0, 0.16, -0.1], bone)
                .facing_forward()]);
            model.add_mirrored([
                Ball.piece([0.085; 3], [0.085, 0.21, -0.2], lamp),
                Ball.piece([0.055; 3], [0.14, 0.19, -0.12], lamp),
                Pyramid(4)
                    .piece([0.06, 0.3, 0.06], [0.09, 0.07, -0.36], DARK)
                    .rotated([-105.0, 16.0, 0.0]),
            ]);
        }
        Part::LeftForearm | Part::RightForearm | Part::LeftShin | Part::RightShin => model.add([
            Pyramid(4)
                .piece([0.1, 0.3, 0.1], [0.0, -0.4, 0.0], DARK)
                .rotated([180.0, 0.0, 0.0]),
            Pyramid(4).piece([0.08, 0.26, 0.08], [0.0, 0.13, 0.0], bone),
        ]),
        _ => {}
    }
}

fn boot(model: &mut ModelBuilder, width: f32) {
    model.add([Block.piece([width, 0.12, width * 1.6], [0.0, -0.36, -0.05], DARK)]);
}

fn trooper(model: &mut ModelBuilder, part: Part, armour: Paint, lamp: Paint) {
    match part {
        Part::Chest => {
            model.add([
                Pyramid(6)
                    .piece([0.62, 0.62, 0.44], [0.0, 0.1, 0.0], armour)
                    .rotated([180.0, 0.0, 0.0]),
                Prism(6).piece([0.24, 0.3, 0.2], [0.0, 0.05, 0.0], DARK),
                Block.piece([0.26, 0.3, 0.16], [0.0, 0.26, 0.22], DARK),
                Bipyramid(4).piece([0.11, 0.16, 0.08], [0.0, 0.3, -0.19], lamp),
            ]);
            model.add_mirrored([
                Bipyramid(4)
                    .piece([0.05, 0.8, 0.2], [0.2, 0.52, 0.27], armour)
                    .rotated([14.0, 0.0, -24.0]),
                Block.piece([0.04, 0.2, 0.02], [0.07, 0.26, 0.31], lamp),
            ]);
        }
        Part::Head => model.add([
            Ball.piece([0.29, 0.33, 0.34], [0.0, 0.17, 0.0], armour),
            Block.piece([0.25, 0.06, 0.12], [0.0, 0.18, -0.125], lamp),
            Bipyramid(4)
                .piece([0.04, 0.5, 0.16], [0.0, 0.33, 0.08], DARK)
                .rotated([62.0, 0.0, 0.0]),
        ]),
        Part::LeftArm | Part::RightArm => {
            model.add([Bipyramid(5).piece([0.3, 0.24, 0.28], [0.0, 0.02, 0.0], armour)])
        }
        Part::RightForearm => model.add([
            Block.piece([0.07, 0.62, 0.14], [0.0, -0.46, -0.06], DARK),
            Block.piece([0.04, 0.08, 0.04], [0.0, -0.8, -0.08], lamp),
        ]),
        Part::LeftShin | Part::RightShin => boot(model, 0.17),
        _ => {}
    }
}

fn heavy(model: &mut ModelBuilder, part: Part, armour: Paint, lamp: Paint) {
    match part {
        Part::Chest => {
            model.add([
                Block.piece([0.72, 0.46, 0.52], [0.0, 0.24, 0.02], armour),
                Block.piece([0.5, 0.2, 0.06], [0.0, 0.2, -0.26], DARK),
                Prism(8).piece([0.46, 0.6, 0.4], [0.0, 0.3, 0.38], DARK),
            ]);
            model.add_mirrored([
                Prism(8)
                    .piece([0.2, 0.95, 0.2], [0.3, 0.66, -0.04], DARK)
                    .rotated([-68.0, 0.0, 0.0]),
                Prism(8)
                    .piece([0.14, 0.97, 0.14], [0.3, 0.66, -0.04], lamp)
                    .rotated([-68.0, 0.0, 0.0]),
                Block.piece([0.05, 0.14, 0.02], [0.12, 0.2, -0.29], lamp),
            ]);
        }
        Part::Head => model.add([
            Block.piece([0.26, 0.2, 0.28], [0.0, 0.13, -0.08], STEEL),
            Block.piece([0.2, 0.05, 0.04], [0.0, 0.15, -0.22], lamp),
        ]),
        Part::LeftArm | Part::RightArm => {
            let side = if part == Part::LeftArm { -1.0 } else { 1.0 };
            model.add([Block
                .piece([0.34, 0.3, 0.44], [0.22 * side, 0.02, 0.0], armour)
                .rotated([0.0, 0.0, -14.0 * side])]);
        }
        Part::LeftForearm | Part::RightForearm => {
            model.add([Block.piece([0.24, 0.2, 0.24], [0.0, -0.34, 0.0], DARK)])
        }
        Part::LeftShin | Part::RightShin => boot(model, 0.27),
        _ => {}
    }
}

fn warden(model: &mut ModelBuilder, part: Part, armour: Paint, lamp: Paint) {
    const GOLD: Paint = Lit(0xe0a828);
    match part {
        Part::Pelvis => model.add_radial(
            6,
            [Bipyramid(4)
                .piece([0.24, 0.62, 0.05], [0.0, -0.16, 0.25], Lit(0x4b2a8f))
                .rotated([-16.0, 0.0, 0.0])],
        ),
        Part::Chest => {
            model.add([
                Pyramid(8)
                    .piece([0.76, 0.66, 0.52], [0.0, 0.1, 0.0], armour)
                    .rotated([180.0, 0.0, 0.0]),
                Prism(6).piece([0.26, 0.3, 0.22], [0.0, 0.05, 0.0], DARK),
                Ball.piece([0.2; 3], [0.0, 0.28, -0.17], lamp),
                Ring.piece([0.3, 0.05, 0.3], [0.0, 0.28, -0.2], GOLD)
                    .facing_forward(),
                Ring.piece([1.15, 0.04, 1.15], [0.0, 0.52, 0.3], lamp)
                    .facing_forward(),
                Ring.piece([1.3, 0.05, 1.3], [0.0, 0.52, 0.32], GOLD)
                    .facing_forward(),
            ]);
        }
        Part::Head => {
            model.add([
                Bipyramid(6).piece([0.28, 0.42, 0.3], [0.0, 0.18, 0.0], DARK),
                Block.piece([0.035, 0.2, 0.05], [0.0, 0.18, -0.125], lamp),
            ]);
            model.add_radial(
                5,
                [Pyramid(4)
                    .piece([0.07, 0.34, 0.07], [0.0, 0.38, 0.13], GOLD)
                    .rotated([16.0, 0.0, 0.0])],
            );
        }
        Part::LeftArm | Part::RightArm => {
            let side = if part == Part::LeftArm { -1.0 } else { 1.0 };
            model.add([Bipyramid(5)
                .piece([0.3, 0.62, 0.34], [0.14 * side, 0.08, 0.0], GOLD)
                .rotated([0.0, 0.0, -58.0 * side])]);
        }
        Part::LeftForearm | Part::RightForearm => {
            model.add([Ball.piece([0.17; 3], [0.0, -0.36, 0.0], lamp)])
        }
        Part::LeftShin | Part::RightShin => boot(model, 0.2),
        _ => {}
    }
}

pub(super) fn drone(model: &mut ModelBuilder) {
    let shell = Lit(0xe0408f);
    let lamp = Emissive(0xffc2e6);
    model.add([
        Ball.piece([0.72, 0.6, 0.8], [0.0; 3], shell),
        Prism(8)
            .piece([0.42, 0.16, 0.42], [0.0, 0.0, -0.36], DARK)
            .facing_forward(),
        Ball.piece([0.28; 3], [0.0, 0.0, -0.4], lamp),
        Pyramid(4)
            .piece([0.16, 0.7, 0.16], [0.0, -0.5, 0.1], DARK)
            .rotated([165.0, 0.0, 0.0]),
    ]);
    model.add_mirrored([
        Ring.piece([0.72, 0.13, 0.72], [0.72, 0.14, 0.06], DARK)
            .rotated([0.0, 0.0, 18.0]),
        Ring.piece([0.46, 0.06, 0.46], [0.72, 0.14, 0.06], lamp)
            .rotated([0.0, 0.0, 18.0]),
        Bipyramid(4)
            .piece([0.06, 0.7, 0.26], [0.22, 0.34, 0.4], shell)
            .rotated([48.0, 0.0, -22.0]),
    ]);
}

pub(super) fn emitter(model: &mut ModelBuilder) {
    model.add([
        Bipyramid(4).piece([1.0, 1.9, 1.0], [0.0; 3], Emissive(0xff7a3d)),
        Ring.piece([2.0, 0.18, 2.0], [0.0; 3], DARK),
    ]);
    model.add_radial(
        4,
        [Bipyramid(4).piece([0.34, 1.5, 0.2], [0.0, 0.0, 0.95], STEEL)],
    );
}
