//! What fills the air: spires that reach into it, moons, wreckage and clouds.

use glam::Vec3;

use super::Setting;
use super::land::Land;
use crate::scene::Pattern;
use crate::shape::Shape;
use crate::space::{Motion, Placement, Pose};
use crate::worldgen::claims::Claim;
use crate::worldgen::dice::Dice;
use crate::worldgen::model::{Coat, pointing};
use crate::worldgen::props;
use crate::worldgen::theme::Colors;
use crate::worldgen::works::{Sketch, Thing, Works};

/// Sites that are tried for each thing. One that finds none is left out.
const TRIES: usize = 30;
/// Metres to which a moon's or a hulk's own gravity is full, and at which it is gone.
const GRIP: [f32; 2] = [6.0, 15.0];

pub(super) fn build(setting: &Setting<'_>, land: &Land<'_>, works: &mut Works<'_>) {
    let (counts, colors, mut dice) = (
        setting.theme.counts,
        &setting.theme.colors,
        setting.dice.fork("adrift", 0),
    );
    let ceiling = setting.radius - land.height();
    // Somewhere free for a ball that drifts by `drift`, at least `clear` metres over the ground.
    let berth = |works: &mut Works<'_>,
                 dice: &mut Dice,
                 (radius, drift): (f32, Vec3),
                 [lowest, highest]: [f32; 2]| {
        (0..TRIES).find_map(|_| {
            let center = dice.direction()
                * (ceiling - radius - drift.length())
                * dice.between(highest, lowest);
            works
                .claims
                .take(Claim::new(center, center + drift, radius))
                .then_some(center)
        })
    };

    let spires = Vec::from_iter((0..4).map(|_| spire(colors, setting.scale().min(1.5), &mut dice)));
    for index in 0..setting.many(counts.spires) {
        let thing = &spires[index % spires.len()];
        let found = (0..TRIES).find_map(|_| {
            let way = dice.direction();
            let (foot, up) = (land.ground(way), (dice.direction() * 0.2 - way).normalize());
            works
                .claims
                .take(Claim::new(foot, foot + up * thing.height, thing.girth))
                .then(|| Pose {
                    position: foot,
                    rotation: dice.upright(up),
                })
        });
        found
            .into_iter()
            .for_each(|pose| _ = works.stand(thing, pose));
    }

    for _ in 0..setting.many(counts.moons) {
        let radius = dice.between(11.0, 22.0);
        let Some(center) = berth(
            works,
            &mut dice,
            (radius + GRIP[1], Vec3::ZERO),
            [0.85, 0.25],
        ) else {
            continue;
        };
        works.stand(&moon(setting, radius, &mut dice), Pose::at(center));
        let source = works.source("moon", Shape::sphere(radius), GRIP).at(center);
        works.pull(source);
    }

    let wreckage = Vec::from_iter((0..8).map(|index| wreckage(colors, index, &mut dice)));
    for index in 0..setting.many(counts.wreckage) {
        let ((thing, hulk), drift) = (
            &wreckage[index % wreckage.len()],
            dice.direction() * dice.between(6.0, 16.0),
        );
        let reach = thing.radius + if hulk.is_some() { GRIP[1] } else { 2.0 };
        let Some(position) = berth(works, &mut dice, (reach, drift), [0.88, 0.2]) else {
            continue;
        };
        let spin = dice.direction() * dice.between(25.0, 70.0) / thing.radius;
        let motion =
            Motion::default()
                .spin(spin)
                .shuttle(drift, dice.between(50.0, 110.0), dice.unit());
        let placement = Placement::from(Pose {
            position,
            rotation: dice.rotation(),
        })
        .moving(motion);
        works.stand(thing, placement.clone());
        if let &Some(size) = hulk {
            let source = works
                .source("hulk", Shape::cuboid(size), GRIP)
                .placed(placement);
            works.pull(source);
        }
    }

    let clouds = Vec::from_iter((0..5).map(|_| props::cloud(colors, &mut dice)));
    for index in 0..setting.many(counts.clouds) {
        let cloud = &clouds[index % clouds.len()];
        let Some(position) = berth(works, &mut dice, (cloud.radius, Vec3::ZERO), [0.86, 0.66])
        else {
            continue;
        };
        works.stand(
            cloud,
            Pose {
                position,
                rotation: dice.upright(-position.normalize()),
            },
        );
    }
}

fn spire(colors: &Colors, scale: f32, dice: &mut Dice) -> Thing {
    let (height, mut sketch) = (dice.between(110.0, 210.0) * scale, Sketch::default());
    let width = height * dice.between(0.07, 0.1);
    let profile = [
        [0.0, -14.0],
        [width, -14.0],
        [width * 0.8, height * 0.35],
        [width * 0.45, height * 0.8],
        [0.0, height],
    ];
    let coat = |band: usize, side: usize| match band {
        3 if side.is_multiple_of(2) => colors.lamp().shining(1.4),
        _ => Coat::from(colors.leaf)
            .toward(colors.rock.into(), 0.7 - band as f32 * 0.22)
            .shade(1.0 - 0.12 * (side % 2) as f32),
    };
    sketch.body.lathe(Pose::IDENTITY, 5, &profile, coat);
    sketch.finish("spire", Pattern::Bands, 9.0)
}

fn moon(setting: &Setting<'_>, radius: f32, dice: &mut Dice) -> Thing {
    let (colors, lumps, mut sketch) = (
        &setting.theme.colors,
        dice.fork("lumps", radius.to_bits() as usize),
        Sketch::default(),
    );
    let turf = setting.theme.district[dice.below(setting.theme.district.len())].ground[0];
    let reach = |way: Vec3| way * radius * (0.95 + 0.1 * lumps.noise(way * 2.0));
    let coat = |way: Vec3| {
        Coat::from(if lumps.noise(way * 2.6 + 9.0) > 0.62 {
            colors.rock
        } else {
            turf
        })
        .shade(0.85 + 0.3 * lumps.noise(way * 9.0))
    };
    sketch.body.ball(Pose::IDENTITY, 5, reach, coat);
    for _ in 0..10 {
        let way = dice.direction();
        props::tree(
            &mut sketch.trim,
            pointing(reach(way), way * radius * 2.0),
            colors,
            dice.chance(0.5),
            dice,
        );
    }
    sketch.finish("moon", Pattern::Patches, 3.0)
}

/// With the size of its box, if it is a hulk that has gravity.
fn wreckage(colors: &Colors, index: usize, dice: &mut Dice) -> (Thing, Option<Vec3>) {
    let (mut sketch, mut hulk) = (Sketch::default(), None);
    let (plate, frame) = (
        Coat::from(if index.is_multiple_of(2) {
            colors.wall
        } else {
            colors.roof
        }),
        colors.frame.into(),
    );
    let mut size = |least: [f32; 3], most: [f32; 3]| {
        Vec3::from_array([0, 1, 2].map(|axis| dice.between(least[axis], most[axis])))
    };
    match index % 4 {
        0 => {
            let size = *hulk.insert(size([22.0, 7.0, 10.0], [34.0, 10.0, 15.0]));
            sketch.body.block(Pose::IDENTITY, size, plate);
            for along in [-0.35, 0.0, 0.35] {
                sketch.trim.block(
                    Pose::at(Vec3::X * size.x * along),
                    size.with_x(0.6) + 0.06,
                    if along == 0.0 { colors.lamp() } else { frame },
                );
            }
        }
        1 => {
            let size = size([10.0, 0.8, 7.0], [18.0, 1.2, 13.0]);
            sketch.body.block(Pose::IDENTITY, size, plate);
            let bent = Pose::at([size.x * 0.66, size.x * 0.15, 0.0]).turned([0.0, 0.0, 40.0]);
            sketch
                .body
                .block(bent, size * Vec3::new(0.5, 0.9, 0.7), frame);
        }
        2 => {
            let size = size([14.0, 1.6, 5.0], [26.0, 2.2, 8.0]);
            sketch.body.beam(
                [Vec3::NEG_X * size.x * 0.5, Vec3::X * size.x * 0.5],
                [size.y * 0.6; 2],
                4,
                frame,
            );
            sketch.body.block(
                Pose::at(Vec3::X * size.x * 0.2).turned([20.0, 0.0, 0.0]),
                Vec3::new(size.z, 0.4, size.z * 2.0),
                plate,
            );
        }
        _ => {
            let size = size([2.5, 5.0, 0.0], [4.5, 8.0, 0.0]);
            let drum = [
                [0.0, -size.y],
                [size.x, -size.y * 0.7],
                [size.x, -0.4],
                [size.x, 0.4],
                [size.x, size.y * 0.7],
                [0.0, size.y],
            ];
            sketch.body.lathe(Pose::IDENTITY, 8, &drum, |band, _| {
                if band == 2 { colors.lamp() } else { plate }
            });
        }
    }
    (sketch.built("wreckage"), hulk)
}
