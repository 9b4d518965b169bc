//! The sun or the spindle, the rings round it, and the spokes and towers that hang from those.

use glam::Vec3;

use super::Setting;
use super::land::Land;
use crate::scene::Pattern;
use crate::shape::Shape;
use crate::space::Pose;
use crate::worldgen::claims::Claim;
use crate::worldgen::model::{Coat, Model, pointing, rim};
use crate::worldgen::props;
use crate::worldgen::theme::{Colors, Core};
use crate::worldgen::works::{Sketch, Works};

/// A ring is made of this many straight lengths.
const LENGTHS: usize = 48;
/// Metres to which a ring's or a spindle's own gravity is full, and at which it is gone.
const GRIP: [f32; 2] = [7.0, 16.0];

pub(super) struct Ring {
    pose: Pose,
    major: f32,
    minor: f32,
}

impl Ring {
    fn point(&self, length: usize) -> Vec3 {
        self.pose.to_world(rim(length, LENGTHS, [self.major, 0.0]))
    }
}

pub(super) fn build(setting: &Setting<'_>, works: &mut Works<'_>) -> Vec<Ring> {
    let (radius, theme, mut dice) = (setting.radius, setting.theme, setting.dice.fork("core", 0));
    let (colors, sunlight) = (&theme.colors, Coat::from(theme.colors.sun).shining(14.0));
    // At right angles to both portals, so that it blocks neither.
    let axis = setting.ways[0]
        .cross(setting.ways[1])
        .normalize_or(setting.ways[0].any_orthonormal_vector());
    let (mut sketch, upright) = (Sketch::default(), pointing(Vec3::ZERO, axis));
    let size = radius
        * if theme.core == Core::Crystal {
            0.035
        } else {
            0.05
        };
    sketch.body.ball(upright, 6, |way| way * size, |_| sunlight);
    let reach = match theme.core {
        Core::Sun => size * 1.2,
        Core::Spindle => {
            spindle(&mut sketch.body, upright, radius, colors, works);
            size * 1.2
        }
        Core::Furnace => {
            for hoop in [1.35, 1.65, 1.95] {
                let pose = Pose {
                    position: Vec3::ZERO,
                    rotation: dice.rotation(),
                };
                let coat = |band: usize, _| {
                    if band == 1 {
                        colors.lamp()
                    } else {
                        colors.frame.into()
                    }
                };
                sketch
                    .body
                    .ring(pose, [size * hoop, size * 0.13], [24, 4], coat);
            }
            size * 2.1
        }
        Core::Crystal => {
            for _ in 0..22 {
                let (way, length) = (dice.direction(), size * dice.between(1.2, 2.8));
                let shard = [[0.0, 0.0], [length * 0.11, length * 0.3], [0.0, length]];
                let coat = |_, side: usize| {
                    if side == 0 {
                        colors.lamp().shining(1.6)
                    } else {
                        colors.leaf.into()
                    }
                };
                sketch
                    .body
                    .lathe(pointing(way * size * 1.15, way * radius), 5, &shard, coat);
            }
            size * 4.0
        }
    };
    works.claims.add(Claim::ball(Vec3::ZERO, reach + 6.0));

    // A small sphere needs what room it has for its places.
    let count = usize::from(theme.counts.rings).min((radius / 160.0) as usize);
    let rings = Vec::from_iter((0..count).map(|index| {
        let (part, minor) = (index as f32, (radius * 0.016).clamp(4.0, 14.0));
        match theme.core {
            Core::Spindle => {
                let along = (part - (count - 1) as f32 * 0.5) * radius * 0.36;
                Ring {
                    pose: upright.then(&Pose::at(Vec3::Y * along)),
                    major: (radius * 0.44 - along.abs() * 0.4),
                    minor,
                }
            }
            _ => Ring {
                pose: Pose {
                    position: Vec3::ZERO,
                    rotation: dice.rotation(),
                },
                major: radius * (0.56 - 0.11 * part),
                minor,
            },
        }
    }));
    rings
        .iter()
        .for_each(|ring| wheel(ring, &mut sketch.body, works));
    works.stand(&sketch.finish("core", Pattern::Tiles, 4.0), Pose::IDENTITY);
    rings
}

fn spindle(model: &mut Model, upright: Pose, radius: f32, colors: &Colors, works: &mut Works<'_>) {
    let (girth, bands) = (radius * 0.026, 44);
    let shaft = (0..=bands).map(|band| {
        [
            girth,
            radius * 0.8 * (band as f32 / bands as f32 * 2.0 - 1.0),
        ]
    });
    let foot = [[girth * 3.4, radius + 6.0], [girth * 1.6, radius * 0.9]];
    let ends = foot
        .map(|[across, y]| [across, -y])
        .into_iter()
        .chain(shaft)
        .chain(foot.into_iter().rev());
    model.lathe(upright, 12, &Vec::from_iter(ends), |band, side| {
        match band % 4 {
            1 if side % 3 != 0 && band > 2 && band < bands => Coat::from(colors.sun).shining(5.0),
            3 => colors.frame.into(),
            _ => colors.wall.into(),
        }
    });
    let axis = upright.rotation * Vec3::Y * radius;
    works.claims.add(Claim::new(-axis, axis, girth + GRIP[0]));
    [1.0, -1.0].into_iter().for_each(|side| {
        works
            .claims
            .add(Claim::new(axis * side * 0.86, axis * side, girth * 3.6))
    });
    for side in [1.0, -1.0] {
        let half = Shape::Capsule {
            radius: girth,
            height: radius * 0.7,
        };
        let source = works.source("spindle", half, GRIP).placed(Pose {
            position: axis * side * 0.44,
            ..upright
        });
        works.pull(source);
    }
}

/// A ring that can be walked right round, and three spokes from its hub.
fn wheel(ring: &Ring, model: &mut Model, works: &mut Works<'_>) {
    let (colors, Ring { pose, major, minor }) = (works.theme.colors, ring);
    model.ring(
        *pose,
        [*major, *minor],
        [LENGTHS, 10],
        |band, side| match (band, side % 4) {
            (1 | 6, 1..) => colors.lamp().shining(1.8),
            (_, 0) => colors.frame.into(),
            _ => Coat::from(colors.wall).shade(if band % 2 == 0 { 1.0 } else { 0.8 }),
        },
    );
    (0..LENGTHS).for_each(|length| {
        works.claims.add(Claim::new(
            ring.point(length),
            ring.point(length + 1),
            minor + 3.0,
        ))
    });
    for end in (0..3).map(|spoke| ring.point(spoke * LENGTHS / 3)) {
        let start = pose.position.move_towards(end, *minor);
        model.beam(
            [start, end],
            [minor * 0.22, minor * 0.34],
            6,
            colors.frame.into(),
        );
        works.claims.add(Claim::new(start, end, minor * 0.34 + 2.0));
    }
    let source = works
        .source("ring", Shape::torus(*major, *minor), GRIP)
        .placed(*pose);
    works.pull(source);
}

/// Spokes from the rings to the ground, and towers that stop short of it.
pub(super) fn hang(setting: &Setting<'_>, rings: &[Ring], land: &Land<'_>, works: &mut Works<'_>) {
    let (counts, colors, mut dice) = (
        setting.theme.counts,
        setting.theme.colors,
        setting.dice.fork("hang", 0),
    );
    let wanted = |count: u16| (f32::from(count) * setting.scale()).ceil() as usize;
    // Each is tried once, so that no two things hang from one.
    let hook = |ring: &Ring, length: usize| {
        (
            ring.point(length),
            (ring.point(length) - ring.pose.position).normalize(),
            ring.minor,
        )
    };
    let mut hooks = Vec::from_iter(
        rings
            .iter()
            .flat_map(|ring| (0..LENGTHS).map(move |length| hook(ring, length))),
    );
    dice.shuffle(&mut hooks);
    let mut hooks = hooks.into_iter();
    for _ in 0..wanted(counts.spokes) {
        let found = hooks.by_ref().take(4).find_map(|(point, _, minor)| {
            let (way, width) = (point.normalize(), minor * 0.55);
            let claim = Claim::new(
                point + way * (minor + 4.0 + width * 3.0) * 1.3,
                land.ground(way),
                width * 3.0,
            );
            works
                .claims
                .take(claim)
                .then_some((point, claim.b + way * 6.0, width))
        });
        let Some((top, foot, width)) = found else {
            continue;
        };
        let (length, mut spoke) = (top.distance(foot), Sketch::default());
        let shaft = (0..=12).flat_map(|stage| {
            [0.0, 3.0].map(|lamp| {
                [
                    width,
                    40.0_f32.min(length * 0.4) + lamp + (length * 0.6 - 8.0) * stage as f32 / 12.0,
                ]
            })
        });
        let profile = Vec::from_iter(
            [[width * 2.8, 0.0]]
                .into_iter()
                .chain(shaft)
                .chain([[width, length]]),
        );
        let coat = |band: usize, _| {
            if band % 4 == 1 {
                colors.lamp()
            } else if band == 0 {
                colors.frame.into()
            } else {
                colors.wall.into()
            }
        };
        spoke.body.lathe(Pose::IDENTITY, 6, &profile, coat);
        works.stand(
            &spoke.finish("spoke", Pattern::Tiles, 4.0),
            pointing(foot, top),
        );
    }
    let towers = Vec::from_iter(
        (0..4).map(|_| props::hanging_tower(&colors, setting.scale().min(1.3), &mut dice)),
    );
    let mut hung = Vec::new();
    for _ in 0..wanted(counts.hanging_towers) {
        let tower = &towers[dice.below(towers.len())];
        let found = hooks.find_map(|(point, out, minor)| {
            let claim = Claim::new(
                point + out * (minor + 4.0 + tower.girth),
                point + out * (minor + tower.height),
                tower.girth,
            );
            // Where a ring is small, its hooks are closer together than a tower is wide.
            let is_clear = hung
                .iter()
                .all(|other: &Vec3| other.distance(point) > tower.girth * 2.0)
                && claim.b.length() + claim.radius < setting.radius - land.height() - 20.0;
            (is_clear && works.claims.take(claim)).then(|| Pose {
                position: point + out * minor * 0.8,
                rotation: dice.upright(out),
            })
        });
        hung.extend(
            found
                .inspect(|&pose| _ = works.stand(tower, pose))
                .map(|pose| pose.position),
        );
    }
}
