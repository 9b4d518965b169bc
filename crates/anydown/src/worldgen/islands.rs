//! Floating islands. Each pulls toward a disc through its middle, so its top, its round rim and its
//! underside can all be walked on. Between them there is no gravity.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec3Swizzles};

use super::Rules;
use super::claims::Claim;
use super::dice::{Dice, ease, round};
use super::model::{Coat, pointing, rim};
use super::place::{self, Country, Pad, Place};
use super::props::{self, Catalogue};
use super::theme::{District, Relief, Theme};
use super::works::{Sketch, Works};
use crate::invalid::{Invalid, between};
use crate::scene::{Pattern, Scene, Spawn};
use crate::shape::Shape;
use crate::space::Pose;

/// Half the thickness of an island's rim, in metres.
const RIM: f32 = 7.0;
/// Metres between the rings of an island's triangles.
const CELL: f32 = 7.0;
/// Metres over the rim to which an island's gravity is full, and at which it is gone.
const REACH: [f32; 2] = [60.0, 110.0];
/// Parts of its radius that an island's hills rise, and that its underside hangs.
const BULK: [f32; 2] = [0.16, 0.42];

/// One floating island.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Island {
    /// Its middle, level with the top of its rim. Y is up on its top.
    pub pose: Pose,
    /// Metres to where its rim begins to curve.
    pub radius: f32,
}

/// A world of floating islands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Islands {
    /// All of it. The spawn is on the first island.
    pub scene: Scene,
    /// The name of its theme in the [`Rules`].
    pub theme: String,
    /// Each island.
    pub islands: Vec<Island>,
    /// Its points of interest, the one with the key objective first.
    pub places: Vec<Place>,
}

struct Archipelago<'a> {
    islands: Vec<Island>,
    theme: &'a Theme,
    dice: Dice,
    pads: Vec<(usize, Pad)>,
}

impl Islands {
    /// How many islands there may be.
    pub const COUNTS: RangeInclusive<usize> = 2..=100;
    /// The metres that the radius of the largest may be.
    pub const RADII: RangeInclusive<f32> = 80.0..=500.0;
    /// The usual number of islands.
    pub const COUNT: usize = 12;
    /// The usual radius of the largest, in metres.
    pub const RADIUS: f32 = 110.0;

    /// Makes `count` islands, none wider than `radius`.
    ///
    /// # Errors
    /// If the count or the radius is outside [`Self::COUNTS`] or [`Self::RADII`], or the rules ask
    /// for places that there is no room for.
    pub fn new(seed: u64, count: usize, radius: f32, rules: &Rules) -> Result<Self, Invalid> {
        between(
            "count",
            count as f32,
            *Self::COUNTS.start() as f32,
            *Self::COUNTS.end() as f32,
        )?;
        between("radius", radius, *Self::RADII.start(), *Self::RADII.end())?;
        let mut dice = Dice::new(seed).fork("islands", 0);
        let theme = rules.theme(&dice, 0);
        let mut works = Works::new(rules, theme, dice, "islands".into());
        let islands = lay_out(count, radius, &mut dice);
        let mut land = Archipelago {
            islands,
            theme,
            dice: dice.fork("land", 0),
            pads: Vec::new(),
        };
        let (first, start) = (land.islands[0], Vec3::Z * land.islands[0].radius * 0.75);
        let start = first.pose.to_world(start.with_y(land.top(0, start)));
        land.flatten(Pad {
            pose: Pose {
                position: start,
                ..first.pose
            },
            radius: 9.0,
            blend: 20.0,
        });
        works.claims.add(Claim::ball(start, 12.0));
        works.scene.spawns.push(Spawn::new(
            start + first.pose.rotation * Vec3::Y * 0.05,
            first.pose.rotation * Vec3::NEG_Z,
        ));
        let places = place::settle(&mut works, &mut land)?;
        let catalogue = Catalogue::new(theme, 0.3, &mut dice);
        (0..count).for_each(|index| land.build(index, &catalogue, &mut works, &mut dice));
        let clouds = Vec::from_iter((0..4).map(|_| props::cloud(&theme.colors, &mut dice)));
        for cloud in clouds.iter().cycle().take(count * 2) {
            let found = (0..20).find_map(|_| {
                land.aloft(cloud.radius, 0.0, &mut dice)
                    .filter(|&at| works.claims.take(Claim::ball(at, cloud.radius)))
            });
            found.into_iter().for_each(|position| {
                _ = works.stand(
                    cloud,
                    Pose {
                        position,
                        rotation: dice.upright(Vec3::Y),
                    },
                )
            });
        }
        Ok(Self {
            scene: works.scene,
            theme: theme.name.clone(),
            islands: land.islands,
            places,
        })
    }
}

/// Metres from an island's middle that hold all of it, with what stands on it.
fn extent(radius: f32) -> f32 {
    radius + RIM + 38.0
}

/// Each island lies beside an earlier one. The later it is, the more it may lean.
fn lay_out(count: usize, largest: f32, dice: &mut Dice) -> Vec<Island> {
    let mut all = vec![Island {
        pose: Pose::IDENTITY,
        radius: largest,
    }];
    let mut gap = 0.0;
    while all.len() < count {
        let radius = largest
            * if all.len() % 3 == 1 {
                dice.between(0.85, 1.0)
            } else {
                dice.between(0.45, 0.8)
            };
        let beside = all[all.len() - 1 - dice.below(all.len().min(4))];
        let way = (dice.direction() * Vec3::new(1.0, 0.55, 1.0) + Vec3::NEG_Z * 0.35).normalize();
        let position = beside.pose.position + way * (extent(beside.radius) + extent(radius) + gap);
        gap += 1.0;
        if all.iter().all(|other| {
            other.pose.position.distance(position) >= extent(other.radius) + extent(radius)
        }) {
            let up = (Vec3::Y + dice.direction() * (0.1 + 0.2 * all.len() as f32).min(1.6))
                .normalize_or(Vec3::Y);
            all.push(Island {
                pose: Pose {
                    position,
                    rotation: dice.upright(up),
                },
                radius,
            });
            gap = 0.0;
        }
    }
    all
}

impl Archipelago<'_> {
    /// The height of the top of island `index` over `local`.
    fn top(&self, index: usize, local: Vec3) -> f32 {
        let Island { pose, radius } = self.islands[index];
        let relief = Relief {
            size: self.theme.relief.size * 0.4,
            ..self.theme.relief
        };
        let inland = ease(radius, radius * 0.55, local.xz().length());
        let (mut height, mut weights) = (
            relief.rise(&self.dice, pose.to_world(local.with_y(0.0))) * inland * radius * BULK[0],
            1.0,
        );
        for (_, pad) in self.pads.iter().filter(|(island, _)| *island == index) {
            let middle = pose.to_local(pad.pose.position);
            let weight = pad.weight(middle.xz().distance(local.xz()))
                * ease(radius, radius - CELL, local.xz().length());
            weights += weight;
            height += (middle.y - height) * (weight / weights);
        }
        height
    }

    fn underside(&self, index: usize, local: Vec3) -> f32 {
        let Island { pose, radius } = self.islands[index];
        let inward = 1.0 - local.xz().length() / radius;
        -RIM * 2.0
            - inward * radius * BULK[1] * (0.7 + 0.3 * self.dice.hills(pose.to_world(local) / 30.0))
    }

    fn build(&self, index: usize, catalogue: &Catalogue, works: &mut Works<'_>, dice: &mut Dice) {
        let (Island { pose, radius }, colors) = (self.islands[index], &self.theme.colors);
        let district: &District = &self.theme.district[dice
            .weighted(self.theme.district.iter().map(|kind| kind.weight))
            .unwrap_or(0)];
        let (rings, sides) = ((radius / CELL).ceil() as usize, (radius * 0.55) as usize);
        // Bands run from the middle of the underside, out round the rim, to the middle of the top.
        let point = |band: usize, side: usize| match band.checked_sub(rings) {
            None | Some(0) => {
                let flat = rim(side, sides, [radius * band as f32 / rings as f32, 0.0]);
                flat.with_y(self.underside(index, flat))
            }
            Some(step @ 1..8) => {
                let turn = round(step as f32 / 16.0) * RIM;
                rim(side, sides, [radius + turn.y, -RIM - turn.x])
            }
            Some(step) => {
                let flat = rim(
                    side,
                    sides,
                    [radius * (rings + 8 - step) as f32 / rings as f32, 0.0],
                );
                flat.with_y(self.top(index, flat))
            }
        };
        let mut sketch = Sketch::default();
        for (band, side) in
            (0..rings * 2 + 8).flat_map(|band| (0..sides).map(move |side| (band, side)))
        {
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| point(band + up, side + on));
            for face in [[a, b, c], [a, c, d]] {
                let middle = pose.to_world(face.iter().sum::<Vec3>() / 3.0);
                let turf = district.ground[(self.dice.noise(middle / 28.0)
                    * district.ground.len() as f32)
                    as usize
                    % district.ground.len()];
                let strata = Coat::from(colors.rock)
                    .shade(0.6 + 0.5 * self.dice.at([band as i32, index as i32, 0]));
                let coat = if band >= rings + 6 {
                    turf.into()
                } else {
                    strata
                };
                sketch.body.face(
                    &face,
                    coat.shade(0.92 + 0.16 * self.dice.at(middle.as_ivec3().to_array())),
                );
            }
        }
        for _ in 0..rings {
            let flat = rim(dice.below(64), 64, [radius * dice.between(0.1, 0.8), 0.0]);
            let (root, length) = (
                flat.with_y(self.underside(index, flat) + 3.0),
                dice.between(10.0, 24.0),
            );
            let shard = [
                [0.0, 0.0],
                [length * 0.2, 0.0],
                [length * 0.1, length * 0.7],
                [0.0, length],
            ];
            let coat = |band: usize, _| {
                if band == 2 {
                    colors.lamp().shining(2.0)
                } else {
                    colors.rock.into()
                }
            };
            sketch
                .body
                .lathe(pointing(root, root - Vec3::Y), 5, &shard, coat);
        }
        works.stand(&sketch.finish("island", Pattern::Patches, 5.0), pose);
        let disc = Shape::Cylinder {
            radius: radius + RIM,
            height: RIM * 2.0,
            rounding: RIM,
        };
        let source = works
            .source("island", disc, REACH)
            .placed(pose.then(&Pose::at(Vec3::NEG_Y * RIM)));
        works.scene.sources.push(source);

        let (area, up) = (
            std::f32::consts::PI * radius * radius / 1e6,
            pose.rotation * Vec3::Y,
        );
        for (&prop, &density) in &district.props {
            for _ in 0..(density * area * 1.5 + dice.unit()) as usize {
                let flat = rim(
                    dice.below(997),
                    997,
                    [(radius - 16.0) * dice.unit().sqrt(), 0.0],
                );
                let ground = pose.to_world(flat.with_y(self.top(index, flat)));
                catalogue.plant(prop, (ground, up), pose.rotation * Vec3::X, works, dice);
            }
        }
    }

    fn nearest(&self, point: Vec3) -> usize {
        let gap = |index: usize| {
            self.islands[index].pose.position.distance(point) - self.islands[index].radius
        };
        (0..self.islands.len())
            .min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(0)
    }
}

impl Country for Archipelago<'_> {
    const MARGIN: f32 = CELL;

    /// With the undersides.
    fn area(&self) -> f32 {
        self.islands
            .iter()
            .map(|island| std::f32::consts::TAU * island.radius * island.radius / 1e6)
            .sum()
    }

    fn on_ground(&self, room: f32, dice: &mut Dice) -> Option<(Vec3, Vec3)> {
        let index = dice.below(self.islands.len());
        let Island { pose, radius } = self.islands[index];
        let spare = Some(radius - CELL - room).filter(|&spare| spare >= 0.0)?;
        let flat = rim(dice.below(997), 997, [spare * dice.unit().sqrt(), 0.0]);
        Some((
            pose.to_world(flat.with_y(self.top(index, flat))),
            pose.rotation * Vec3::Y,
        ))
    }

    fn aloft(&self, radius: f32, _: f32, dice: &mut Dice) -> Option<Vec3> {
        let beside = dice.pick(&self.islands);
        let point = beside.pose.position
            + dice.direction() * (extent(beside.radius) + radius + dice.between(0.0, 50.0));
        self.islands
            .iter()
            .all(|island| island.pose.position.distance(point) >= extent(island.radius) + radius)
            .then_some(point)
    }

    fn is_far_from_entry(&self, point: Vec3) -> bool {
        let farthest = self
            .islands
            .iter()
            .skip(1)
            .step_by(3)
            .map(|island| island.pose.position.length())
            .fold(0.0, f32::max);
        point.length() > farthest * 0.7 && self.nearest(point) != 0
    }

    fn flatten(&mut self, pad: Pad) {
        self.pads
            .push((self.nearest(pad.pose.position), Pad { blend: 25.0, ..pad }));
    }
}
