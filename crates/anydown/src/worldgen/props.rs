//! Models of what stands about: buildings, rocks, trees and clouds. Y is up, and the ground is at zero.

use std::collections::BTreeMap;
use std::f32::consts::SQRT_2;

use glam::{Vec2, Vec3};

use super::claims::Claim;
use super::dice::{Dice, round};
use super::model::{Coat, Model, pointing};
use super::theme::{Colors, Prop, Theme};
use super::works::{Sketch, Thing, Works};
use crate::scene::{Color, Pattern};
use crate::space::{Pose, turn};

/// Models of each prop in one world.
const VARIANTS: usize = 6;
/// Metres that everything goes on under the ground, so that it can stand on a slope.
const ROOT: f32 = 6.0;

impl Prop {
    pub(super) fn is_built(self) -> bool {
        self <= Self::House
    }
}

pub(super) struct Catalogue(BTreeMap<Prop, Vec<Thing>>);

impl Catalogue {
    /// `scale` shrinks what is tall.
    pub(super) fn new(theme: &Theme, scale: f32, dice: &mut Dice) -> Self {
        let mut all = BTreeMap::new();
        for &prop in theme
            .district
            .iter()
            .flat_map(|district| district.props.keys())
        {
            all.entry(prop).or_insert_with(|| {
                (0..VARIANTS)
                    .map(|_| model(prop, &theme.colors, scale, dice))
                    .collect()
            });
        }
        Self(all)
    }

    /// Stands a `prop` on the ground there, if there is room. Buildings are square to `street`.
    pub(super) fn plant(
        &self,
        prop: Prop,
        (ground, up): (Vec3, Vec3),
        street: Vec3,
        works: &mut Works<'_>,
        dice: &mut Dice,
    ) -> bool {
        let thing = &self.0[&prop][dice.below(VARIANTS)];
        // Between solid things there is room to walk.
        let radius = if thing.body().is_some() {
            thing.girth + 1.5
        } else {
            thing.girth * 0.8
        };
        let fits = works
            .claims
            .take(Claim::new(ground, ground + up * thing.height, radius));
        if fits {
            let ahead = turn::across(
                if dice.chance(0.5) {
                    street
                } else {
                    street.cross(up)
                },
                up,
            );
            let rotation = if prop.is_built() {
                turn::looking(ahead, up)
            } else {
                dice.upright(up)
            };
            works.stand(
                thing,
                Pose {
                    position: ground,
                    rotation,
                },
            );
        }
        fits
    }
}

fn model(prop: Prop, colors: &Colors, scale: f32, dice: &mut Dice) -> Thing {
    let mut sketch = Sketch::default();
    let wall = Coat::from(colors.wall)
        .toward(colors.roof.into(), dice.between(0.0, 0.35))
        .shade(dice.between(0.7, 1.05));
    let (roof, frame) = (
        Coat::from(colors.roof).shade(dice.between(0.75, 1.15)),
        Coat::from(colors.frame),
    );
    let mut drum = |sides: usize, profile: &[[f32; 2]], coats: &[Coat]| {
        let rooted = [[0.0, -ROOT], [profile[0][0], -ROOT]]
            .into_iter()
            .chain(profile.iter().copied());
        sketch
            .body
            .lathe(Pose::IDENTITY, sides, &Vec::from_iter(rooted), |band, _| {
                coats[band.saturating_sub(1) % coats.len()]
            });
    };
    match prop {
        Prop::Highrise => {
            let half = Vec2::new(dice.between(7.0, 12.0), dice.between(7.0, 11.0));
            tower(
                &mut sketch,
                half,
                22.0 + dice.between(8.0, 85.0) * scale,
                wall,
                colors,
                dice,
            );
        }
        Prop::Chimney => {
            let (radius, height) = (
                dice.between(3.0, 5.0),
                20.0 + dice.between(15.0, 60.0) * scale,
            );
            let profile = [
                [2.0, 0.06],
                [1.3, 0.2],
                [1.05, 0.72],
                [1.0, 0.8],
                [0.95, 0.9],
                [0.93, 0.93],
                [0.9, 1.0],
                [0.0, 1.0],
            ];
            let coats = [
                frame,
                frame,
                wall,
                roof,
                wall,
                colors.lamp(),
                frame,
                colors.lamp(),
            ];
            drum(
                8,
                &profile.map(|[across, up]| [across * radius, up * height]),
                &coats,
            );
        }
        Prop::Dome => {
            let radius = dice.between(9.0, 17.0);
            let cap = (0..=4)
                .map(|step| round(step as f32 / 16.0) * radius)
                .map(|at| [at.x.max(0.0), 3.4 + at.y * 0.75]);
            let profile = Vec::from_iter(
                [[radius, 2.2]]
                    .into_iter()
                    .chain(cap.take(4))
                    .chain([[0.0, 3.4 + radius * 0.75]]),
            );
            drum(
                12,
                &profile,
                &[frame, colors.window(), wall, wall.shade(1.1), wall, roof],
            );
        }
        Prop::Tank => {
            let (radius, height) = (dice.between(5.0, 10.0), dice.between(8.0, 18.0));
            let profile = [
                [radius, height * 0.7],
                [radius, height * 0.76],
                [radius, height],
                [radius * 0.5, height + 2.0],
                [0.0, height + 2.0],
            ];
            drum(10, &profile, &[wall, colors.lamp(), wall, roof, frame]);
        }
        Prop::House => {
            let (half, height) = (
                Vec2::new(dice.between(4.0, 7.5), dice.between(3.5, 5.0)),
                dice.pick(&[4.0, 4.0, 7.5]),
            );
            let profile = [
                [0.0, -ROOT],
                [SQRT_2, -ROOT],
                [SQRT_2, height],
                [SQRT_2 * 0.25, height + half.y * 0.7],
                [0.0, height + half.y * 0.7],
            ];
            sketch
                .body
                .stretched_lathe(Pose::IDENTITY, half, 4, &profile, |band, _| {
                    if band < 2 { wall } else { roof }
                });
            windows(&mut sketch.trim, half, [0.6, height], 3.2, colors, dice);
        }
        Prop::Crystal => {
            for shard in 0..3 {
                let (height, lean) = (
                    dice.between(8.0, 26.0) / (1.0 + shard as f32 * 0.5),
                    round(shard as f32 / 3.0) * 0.35,
                );
                let profile = [
                    [0.0, -ROOT],
                    [height * 0.1, -ROOT],
                    [height * 0.15, height * 0.75],
                    [0.0, height],
                ];
                let coat = |band: usize, side: usize| {
                    if band == 2 {
                        colors.lamp().shining(1.3)
                    } else {
                        Coat::from(colors.leaf).shade(1.0 - 0.1 * side as f32)
                    }
                };
                sketch.body.lathe(
                    pointing(Vec3::ZERO, Vec3::new(lean.x, 1.0, lean.y)),
                    5,
                    &profile,
                    coat,
                );
            }
        }
        Prop::Boulder => {
            let (size, lumps) = (
                Vec3::new(
                    dice.between(3.0, 8.0),
                    dice.between(2.5, 6.0),
                    dice.between(3.0, 7.0),
                ),
                *dice,
            );
            let coat =
                |way: Vec3| Coat::from(colors.rock).shade(0.8 + 0.4 * lumps.noise(way * 6.0));
            sketch.body.ball(
                Pose::IDENTITY,
                2,
                |way| way * size * (0.75 + 0.4 * lumps.noise(way * 2.0)),
                coat,
            );
        }
        Prop::Grove | Prop::Pines => {
            for index in 0..9 {
                let flat = round(index as f32 * 0.382) * 4.4 * (index as f32 + dice.unit()).sqrt();
                let pose = Pose {
                    position: Vec3::new(flat.x, 0.0, flat.y),
                    rotation: dice.upright(Vec3::Y),
                };
                let (outline, leaves) =
                    tree(&mut sketch.near, pose, colors, prop == Prop::Pines, dice);
                sketch.far.lathe(pose, 4, &outline, |_, _| leaves);
            }
        }
    }
    let name = format!("{prop:?}").to_lowercase();
    if prop.is_built() {
        sketch.built(&name)
    } else {
        sketch.finish(&name, Pattern::Plain, 1.0)
    }
}

/// Panes on the four walls of a box, between two heights, one in each `pitch` metres.
fn windows(
    model: &mut Model,
    half: Vec2,
    [low, high]: [f32; 2],
    pitch: f32,
    colors: &Colors,
    dice: &mut Dice,
) {
    let size = Vec3::new(half.x, 0.0, half.y);
    for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let along = Vec3::Y.cross(out);
        let (columns, rows) = (
            (size.dot(along).abs() * 2.0 / pitch) as usize,
            ((high - low) / pitch) as usize,
        );
        for row in 0..rows {
            // Whole storeys are dark.
            let lit = dice.pick(&[0.1, 0.45, 0.7, 0.9]);
            for column in 0..columns {
                let center = out * (size.dot(out).abs() + 0.04 * pitch / 3.0)
                    + along * (column as f32 - (columns - 1) as f32 * 0.5) * pitch;
                let coat = if dice.chance(lit) {
                    colors.window()
                } else {
                    Coat::from(colors.frame).shade(0.5)
                };
                model.pane(
                    center.with_y(low + (row as f32 + 0.5) * pitch),
                    along * pitch * 0.3,
                    Vec3::Y * pitch * 0.2,
                    coat,
                );
            }
        }
    }
}

/// Three stages, each narrower than the last, and a beacon.
fn tower(
    sketch: &mut Sketch,
    half: Vec2,
    height: f32,
    wall: Coat,
    colors: &Colors,
    dice: &mut Dice,
) {
    let stages = [
        (1.0, 0.0),
        (dice.between(0.7, 0.85), dice.between(0.4, 0.6)),
        (0.5, dice.between(0.75, 0.88)),
        (0.0, 1.0),
    ];
    let mut profile = vec![[0.0, -ROOT], [SQRT_2, -ROOT]];
    for pair in stages.windows(2) {
        let ((width, low), (next, high)) = (pair[0], pair[1]);
        profile.extend([
            [width * SQRT_2, high * height - 0.7],
            [width * SQRT_2, high * height],
            [next * SQRT_2, high * height],
        ]);
        for (model, pitch) in [(&mut sketch.near, 3.0), (&mut sketch.far, 5.0)] {
            windows(
                model,
                half * width,
                [low * height + 1.0, high * height - 0.7],
                pitch,
                colors,
                dice,
            );
        }
    }
    let cornice = if dice.chance(0.5) {
        colors.lamp()
    } else {
        colors.frame.into()
    };
    sketch
        .body
        .stretched_lathe(Pose::IDENTITY, half, 4, &profile, |band, _| {
            [colors.roof.into(), wall, cornice][band % 3]
        });
    sketch.trim.beam(
        [Vec3::Y * height, Vec3::Y * (height + 9.0)],
        [0.5, 0.1],
        4,
        colors.lamp(),
    );
}

/// A tower whose foot is a neck, to be fixed to a ring.
pub(super) fn hanging_tower(colors: &Colors, scale: f32, dice: &mut Dice) -> Thing {
    let (mut sketch, half) = (
        Sketch::default(),
        Vec2::splat(dice.between(5.0, 8.0) * scale.sqrt()),
    );
    let (neck, height) = (14.0 * scale, dice.between(55.0, 105.0) * scale);
    let profile = [
        [0.0, 0.0],
        [0.4, 0.0],
        [0.4, neck * 0.6],
        [1.0, neck],
        [1.0, height * 0.8],
        [0.75, height * 0.83],
        [0.0, height],
    ];
    let coats = [
        colors.frame.into(),
        colors.frame.into(),
        colors.roof.into(),
        colors.wall.into(),
        colors.lamp(),
        colors.roof.into(),
    ];
    sketch
        .body
        .stretched_lathe(Pose::IDENTITY, half * SQRT_2, 4, &profile, |band, _| {
            coats[band]
        });
    windows(
        &mut sketch.near,
        half,
        [neck + 1.0, height * 0.8],
        3.0,
        colors,
        dice,
    );
    windows(
        &mut sketch.far,
        half,
        [neck + 1.0, height * 0.8],
        4.5,
        colors,
        dice,
    );
    sketch.built("hanging tower")
}

/// Returns a profile that can stand in for it from afar, and the coat of its leaves.
pub(super) fn tree(
    model: &mut Model,
    pose: Pose,
    colors: &Colors,
    is_pine: bool,
    dice: &mut Dice,
) -> ([[f32; 2]; 3], Coat) {
    let (height, lumps) = (dice.between(6.5, 11.0), *dice);
    // The sixth power leaves most trees green, and turns a few.
    let roll = dice.unit();
    let square = roll * roll;
    let leaves = Coat::from(colors.leaf)
        .toward(colors.window.into(), square * (square * square) * 0.45)
        .shade(dice.between(0.6, 1.15));
    let trunk = [[0.45, -ROOT * 0.6], [0.22, height * 0.5]];
    model.lathe(pose, 4, &trunk, |_, _| Coat::from(Color::hex(0x6b4a36)));
    let profile =
        |points: &[[f32; 2]]| Vec::from_iter(points.iter().map(|at| at.map(|part| part * height)));
    if is_pine {
        let boughs = [
            [0.0, 0.28],
            [0.26, 0.24],
            [0.1, 0.55],
            [0.19, 0.52],
            [0.06, 0.8],
            [0.12, 0.77],
            [0.0, 1.1],
        ];
        model.lathe(pose, 6, &profile(&boughs), |band, _| {
            leaves.shade(0.7 + 0.06 * band as f32)
        });
        return (
            [
                [0.0, height * 0.1],
                [height * 0.28, height * 0.24],
                [0.0, height * 1.1],
            ],
            leaves.shade(0.85),
        );
    }
    let crown = pose.then(&Pose::at(Vec3::Y * height * 0.68));
    model.ball(
        crown,
        2,
        |way| way * height * (0.27 + 0.14 * lumps.noise(way * 2.0)),
        |way| leaves.shade(0.9 + 0.2 * way.y),
    );
    (
        [
            [0.0, height * 0.15],
            [height * 0.44, height * 0.66],
            [0.0, height * 1.05],
        ],
        leaves,
    )
}

pub(super) fn cloud(colors: &Colors, dice: &mut Dice) -> Thing {
    let (mut sketch, length) = (Sketch::default(), dice.between(14.0, 26.0));
    let coat = Coat::from(Color([1.0; 3])).toward(colors.haze.into(), 0.25);
    for puff in 0..6 {
        let along = puff as f32 / 2.5 - 1.0;
        let size = length * (0.5 - 0.26 * along.abs()) * dice.between(0.8, 1.1);
        let pose = Pose::at([
            along * length,
            size * 0.3,
            dice.between(-0.25, 0.25) * length,
        ]);
        sketch.trim.ball(
            pose,
            3,
            |way| way * Vec3::new(1.0, if way.y < 0.0 { 0.35 } else { 0.7 }, 0.9) * size,
            |_| coat.shining(0.25),
        );
    }
    sketch.built("cloud")
}
