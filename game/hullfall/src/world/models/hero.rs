//! The hero: a salvager in an armoured suit, with a gravity core on the back. Also what they ride.
//!
//! The back has the most detail, since that is what the player sees. Each piece is given as its size, its
//! position and its paint, in metres.

use bevy::prelude::*;

use super::builder::ModelBuilder;
use super::material::Paint::{self, Cloth, Emissive, Glass, Lamp, Lit, Metal, Trim};
use super::primitives::Primitive::{Ball, Block, Loft, Pillow, Prism, Pyramid, Ring};
use crate::world::figure::{BOARD_HEIGHT, Bone, Build};

const SHELL: Paint = Lit(0xe4ddcc);
const SUIT: Paint = Cloth(0x3d4760);
const DARK: Paint = Lit(0x23262f);
const STEEL: Paint = Metal(0x8d94a3);
const WEBBING: Paint = Cloth(0x7a6248);
const VISOR: Paint = Glass(0xf0a030);

/// The hinge of the pack's right vane. The left vane's joint follows the body's, and this one follows that.
pub(crate) const VANE_HINGE: Vec3 = Vec3::new(0.2, 1.44, 0.26);
/// The tip of a vane, from its hinge.
pub(crate) const VANE_TIP: Vec3 = Vec3::new(0.0, -0.44, 0.0);
/// The point from which the scarf hangs. Its joints follow the vanes'.
pub(crate) const SCARF_ROOT: Vec3 = Vec3::new(-0.155, 1.52, 0.35);
pub(crate) const SCARF_LINKS: usize = 4;
/// The length of each link of the scarf, in metres.
pub(crate) const SCARF_LINK_LENGTH: f32 = 0.17;
/// The lens of the helmet's torch.
pub(crate) const TORCH_LENS: Vec3 = Vec3::new(0.175, 1.735, -0.14);
/// The centre of the gravity core.
pub(crate) const CORE: Vec3 = Vec3::new(0.0, 1.32, 0.36);

const RIGHT_VANE: usize = Bone::COUNT + 1;
const FIRST_SCARF_LINK: usize = Bone::COUNT + 2;

fn torso(model: &mut ModelBuilder) {
    let body = Loft(&[
        [0.82, 0.08, 0.07],
        [0.87, 0.17, 0.13],
        [0.97, 0.18, 0.135],
        [1.04, 0.15, 0.115],
        [1.08, 0.165, 0.13],
        [1.12, 0.155, 0.12],
        [1.16, 0.18, 0.138],
        [1.24, 0.19, 0.135],
        [1.44, 0.19, 0.125],
        [1.5, 0.085, 0.085],
        [1.6, 0.075, 0.075],
    ]);
    model
        .bind([Bone::Pelvis, Bone::Spine, Bone::Chest])
        .add([body.piece([1.0; 3], [0.0; 3], SUIT)]);
    model.bind([Bone::Pelvis]).add([
        Pillow.piece([0.39, 0.075, 0.31], [0.0, 0.99, 0.0], WEBBING),
        Block.piece([0.1, 0.07, 0.04], [0.0, 0.99, -0.155], STEEL),
        Block
            .piece([0.09, 0.15, 0.05], [0.0, 0.89, -0.125], SHELL)
            .tapered(1.7, 1.0),
        Block.piece([0.13, 0.12, 0.07], [0.08, 0.94, 0.165], WEBBING),
        Block.piece([0.09, 0.1, 0.06], [-0.06, 0.95, 0.165], DARK),
        Ring.piece([0.19, 0.04, 0.19], [-0.205, 0.92, 0.04], Trim)
            .rotated([0.0, 15.0, 80.0]),
    ]);
    model.bind([Bone::Chest]).add([
        Pillow.piece([0.43, 0.32, 0.33], [0.0, 1.345, -0.005], SHELL),
        Block
            .piece([0.17, 0.15, 0.05], [0.0, 1.33, -0.165], Trim)
            .tapered(1.4, 1.0),
        Block.piece([0.1, 0.022, 0.02], [0.0, 1.355, -0.19], Lamp),
        Ring.piece([0.31, 0.085, 0.31], [0.0, 1.515, 0.005], Trim)
            .rotated([-8.0, 0.0, 0.0]),
    ]);
    model.add_mirrored([Pillow.piece([0.05, 0.335, 0.335], [0.125, 1.345, -0.005], WEBBING)]);
}

fn pack(model: &mut ModelBuilder) {
    let on_core = |z: f32| [CORE.x, CORE.y, CORE.z + z];
    model.bind([Bone::Chest]).add([
        Block
            .piece([0.3, 0.4, 0.19], [0.0, 1.3, 0.225], SHELL)
            .tapered(1.22, 0.9),
        Prism(16)
            .piece([0.25, 0.07, 0.25], on_core(-0.04), DARK)
            .facing_forward(),
        Ring.piece([0.185, 0.022, 0.185], on_core(-0.005), Lamp)
            .facing_forward(),
        Ball.piece([0.085, 0.085, 0.05], on_core(-0.005), Lamp),
        Block.piece([0.24, 0.035, 0.03], [0.0, 1.465, 0.305], Trim),
        Block.piece([0.17, 0.045, 0.03], [0.0, 1.15, 0.315], DARK),
        Prism(12)
            .piece([0.115, 0.33, 0.115], [0.0, 1.06, 0.235], Trim)
            .facing_right(),
        Prism(6).piece([0.035, 0.08, 0.035], [-0.12, 1.53, 0.19], DARK),
        Prism(4).piece([0.012, 0.36, 0.012], [-0.12, 1.72, 0.19], STEEL),
        Ball.piece([0.026; 3], [-0.12, 1.9, 0.19], Lamp),
        Block
            .piece([0.1, 0.025, 0.27], [-0.12, 1.525, 0.235], Trim)
            .rotated([0.0, -18.0, 0.0]),
    ]);
    model.add_mirrored([
        Prism(12)
            .piece([0.125, 0.03, 0.125], [0.1, 1.06, 0.235], STEEL)
            .facing_right(),
        Block.piece([0.07, 0.035, 0.04], [0.098, CORE.y, CORE.z], STEEL),
        Prism(10)
            .piece([0.09, 0.05, 0.09], VANE_HINGE.into(), STEEL)
            .facing_forward(),
    ]);
    let on_vane = |x: f32, y: f32| (VANE_HINGE + Vec3::new(x, y, 0.0)).to_array();
    model.bind([RIGHT_VANE]).add_mirrored([
        Block
            .piece([0.03, 0.42, 0.035], on_vane(0.0, -0.22), DARK)
            .tapered(2.8, 1.4),
        Block
            .piece([0.012, 0.3, 0.05], on_vane(0.0, -0.25), Lamp)
            .tapered(2.0, 1.2),
    ]);
    let scarf = Loft(&[
        [-0.72, 0.004, 0.003],
        [-0.62, 0.045, 0.006],
        [-0.51, 0.06, 0.007],
        [-0.42, 0.052, 0.007],
        [-0.34, 0.062, 0.008],
        [-0.25, 0.052, 0.008],
        [-0.17, 0.056, 0.009],
        [-0.08, 0.046, 0.01],
        [0.015, 0.048, 0.014],
    ]);
    let links: [usize; SCARF_LINKS] = std::array::from_fn(|link| FIRST_SCARF_LINK + link);
    model
        .bind(links)
        .add([scarf.piece([1.0; 3], SCARF_ROOT.into(), Trim)]);
}

fn helmet(model: &mut ModelBuilder) {
    model.bind([Bone::Head]).add([
        Ball.piece([0.3, 0.31, 0.33], [0.0, 1.67, 0.0], SHELL),
        Ball.piece([0.255, 0.19, 0.25], [0.0, 1.675, -0.062], VISOR),
        Ball.piece([0.13, 0.322, 0.335], [0.0, 1.672, 0.008], Trim),
        Pillow.piece([0.19, 0.085, 0.17], [0.0, 1.57, -0.085], DARK),
        Pillow.piece([0.2, 0.08, 0.12], [0.0, 1.6, 0.105], DARK),
        Block.piece([0.08, 0.014, 0.02], [0.0, 1.605, 0.163], Lamp),
        Prism(10)
            .piece([0.07, 0.19, 0.07], [0.175, 1.735, -0.04], DARK)
            .tapered(1.25, 1.25)
            .facing_forward(),
        Ball.piece([0.066, 0.066, 0.025], TORCH_LENS.into(), Emissive(0xfff2d0)),
    ]);
    model.add_mirrored([Prism(12)
        .piece([0.13, 0.05, 0.13], [0.145, 1.655, 0.01], STEEL)
        .facing_right()]);
}

fn arms(model: &mut ModelBuilder) {
    let x = Build::Slim.rest(Bone::RightArm).x;
    let sleeve = Loft(&[
        [0.87, 0.042, 0.042],
        [1.02, 0.056, 0.058],
        [1.08, 0.064, 0.066],
        [1.11, 0.054, 0.056],
        [1.14, 0.064, 0.068],
        [1.17, 0.056, 0.058],
        [1.21, 0.068, 0.07],
        [1.34, 0.074, 0.076],
        [1.46, 0.055, 0.06],
    ]);
    model
        .bind([Bone::RightArm, Bone::RightForearm, Bone::RightHand])
        .add_mirrored([sleeve.piece([1.0; 3], [x, 0.0, 0.0], SUIT)]);
    model.bind([Bone::RightArm]).add_mirrored([
        Pillow
            .piece([0.19, 0.15, 0.205], [x + 0.025, 1.425, 0.0], Trim)
            .rotated([0.0, 0.0, -18.0]),
        Pillow.piece([0.15, 0.11, 0.165], [x + 0.02, 1.315, 0.0], SHELL),
    ]);
    model.bind([Bone::RightForearm]).add_mirrored([
        Pillow
            .piece([0.11, 0.21, 0.11], [x, 0.985, 0.0], SHELL)
            .tapered(1.3, 1.3),
        Ball.piece([0.1; 3], [x, 1.125, 0.035], DARK),
        Block.piece([0.016, 0.09, 0.03], [x + 0.062, 0.98, 0.0], Lamp),
    ]);
    model.bind([Bone::RightHand]).add_mirrored([
        Pillow.piece([0.085, 0.13, 0.105], [x, 0.805, 0.0], DARK),
        Pillow
            .piece([0.04, 0.08, 0.04], [x - 0.03, 0.81, -0.055], DARK)
            .rotated([25.0, 0.0, 0.0]),
    ]);
}

fn legs(model: &mut ModelBuilder) {
    let x = Build::Slim.rest(Bone::RightThigh).x;
    let leg = Loft(&[
        [0.1, 0.055, 0.06],
        [0.38, 0.07, 0.075],
        [0.44, 0.08, 0.085],
        [0.48, 0.068, 0.072],
        [0.52, 0.08, 0.085],
        [0.56, 0.074, 0.078],
        [0.61, 0.09, 0.096],
        [0.78, 0.102, 0.11],
        [0.9, 0.098, 0.108],
        [0.97, 0.06, 0.07],
    ]);
    model
        .bind([Bone::RightThigh, Bone::RightShin, Bone::RightFoot])
        .add_mirrored([leg.piece([1.0; 3], [x, 0.0, 0.0], SUIT)]);
    model.bind([Bone::RightThigh]).add_mirrored([
        Pillow
            .piece([0.15, 0.27, 0.16], [x + 0.03, 0.73, -0.028], SHELL)
            .tapered(1.15, 1.15),
        Pillow.piece([0.208, 0.035, 0.222], [x, 0.72, 0.0], WEBBING),
    ]);
    model.bind([Bone::RightShin]).add_mirrored([
        Pillow
            .piece([0.14, 0.29, 0.155], [x, 0.275, 0.0], SHELL)
            .tapered(1.25, 1.25),
        Pillow.piece([0.125, 0.14, 0.08], [x, 0.49, -0.075], Trim),
        Block.piece([0.05, 0.15, 0.03], [x, 0.29, 0.085], DARK),
    ]);
    model.bind([Bone::RightFoot]).add_mirrored([
        Pillow.piece([0.15, 0.14, 0.29], [x, 0.085, -0.045], Trim),
        Block.piece([0.165, 0.05, 0.315], [x, 0.025, -0.045], DARK),
        Block.piece([0.08, 0.018, 0.02], [x, 0.035, 0.112], Lamp),
        Block.piece([0.05, 0.012, 0.17], [x, 0.003, -0.045], Lamp),
    ]);
}

pub(super) fn build() -> ModelBuilder {
    let vanes = [VANE_HINGE.with_x(-VANE_HINGE.x), VANE_HINGE];
    let scarf = (0..SCARF_LINKS).map(|link| SCARF_ROOT - Vec3::Y * SCARF_LINK_LENGTH * link as f32);
    let mut model = ModelBuilder::figure(Build::Slim.joints().chain(vanes).chain(scarf));
    torso(&mut model);
    pack(&mut model);
    helmet(&mut model);
    arms(&mut model);
    legs(&mut model);
    model
}

pub(super) fn skateboard(model: &mut ModelBuilder) {
    model.add([Block.piece([0.32, 0.04, 0.9], [0.0, BOARD_HEIGHT - 0.02, 0.0], DARK)]);
    model.add_radial(
        2,
        [
            Block
                .piece([0.3, 0.035, 0.24], [0.0, BOARD_HEIGHT + 0.012, 0.54], Trim)
                .rotated([-17.0, 0.0, 0.0]),
            Block.piece([0.26, 0.05, 0.05], [0.0, 0.07, 0.33], STEEL),
        ],
    );
    model.add_mirrored([-0.33, 0.33].map(|z| {
        Prism(12)
            .piece([0.1, 0.06, 0.1], [0.15, 0.05, z], Lamp)
            .facing_right()
    }));
}

pub(super) fn hover_rings(model: &mut ModelBuilder) {
    model.add([
        Ring.piece([0.72, 0.044, 0.72], [0.0, 0.14, 0.0], Lamp),
        Ring.piece([0.42, 0.028, 0.42], [0.0, 0.05, 0.0], Lamp),
    ]);
}

pub(super) fn arrow(model: &mut ModelBuilder) {
    model.add([
        Pyramid(8)
            .piece([0.3, 0.26, 0.3], [0.0, -0.12, 0.0], Lamp)
            .rotated([180.0, 0.0, 0.0]),
        Prism(8).piece([0.1, 0.26, 0.1], [0.0, 0.12, 0.0], Lamp),
    ]);
}
