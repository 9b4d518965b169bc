//! The shell's districts: their ground, what stands on it, and the roads between places.

use glam::Vec3;

use super::Setting;
use super::land::Land;
use crate::shape::Shape;
use crate::space::Pose;
use crate::worldgen::claims::Claim;
use crate::worldgen::dice::Dice;
use crate::worldgen::model::Coat;
use crate::worldgen::place::Country;
use crate::worldgen::props::Catalogue;
use crate::worldgen::theme::District;
use crate::worldgen::works::{Sketch, Thing, Works};

/// Districts in a sphere of the usual size.
const COUNT: u16 = 24;
/// Metres across a field of one colour.
const FIELD: f32 = 46.0;
/// Half a road's width, and the length of each piece of it, in metres.
const ROAD: [f32; 2] = [3.0, 4.0];

pub(super) struct Districts<'a> {
    /// The unit vector to the middle of each.
    all: Vec<(Vec3, &'a District)>,
    dice: Dice,
    scale: f32,
}

impl<'a> Districts<'a> {
    pub(super) fn new(setting: &Setting<'a>) -> Self {
        let (kinds, mut dice) = (&setting.theme.district, setting.dice.fork("districts", 0));
        let (used, mut all) = (
            Vec::from_iter(kinds.iter().filter(|kind| kind.weight > 0.0)),
            Vec::new(),
        );
        for index in 0..setting.many(COUNT).max(used.len()) {
            // The best of a few keeps them about the same size.
            let crowding = |way: Vec3| {
                all.iter()
                    .map(|&(other, _): &(Vec3, _)| other.dot(way))
                    .fold(-1.0, f32::max)
            };
            let way = (0..4)
                .map(|_| dice.direction())
                .min_by(|a, b| crowding(*a).total_cmp(&crowding(*b)))
                .unwrap_or(Vec3::Y);
            let any = dice
                .weighted(used.iter().map(|kind| kind.weight))
                .unwrap_or(0);
            all.push((way, used[if index < used.len() { index } else { any }]));
        }
        Self {
            all,
            dice,
            scale: setting.scale(),
        }
    }

    fn index_at(&self, point: Vec3) -> usize {
        let nearness = |index: usize| self.all[index].0.dot(point);
        (0..self.all.len())
            .max_by(|&a, &b| nearness(a).total_cmp(&nearness(b)))
            .unwrap_or(0)
    }

    pub(super) fn coat(&self, point: Vec3) -> Coat {
        let (way, district) = self.all[self.index_at(point)];
        let (u, v) = way.any_orthonormal_pair();
        let field = [
            point.dot(u) / FIELD,
            point.dot(v) / (FIELD * 1.5),
            way.x * 1e3,
        ]
        .map(|along| along.floor() as i32);
        district.ground[(self.dice.at(field) * district.ground.len() as f32) as usize].into()
    }

    pub(super) fn furnish(&self, land: &Land<'_>, shell: &Thing, works: &mut Works<'_>) {
        let Some(Shape::Mesh(shell)) = shell.body() else {
            return;
        };
        let ground = |way: Vec3| {
            let guess = land.ground(way.normalize());
            guess - shell.nearest(guess).1
        };
        roads(land, ground, works);
        let mut dice = self.dice.fork("props", 0);
        let catalogue = Catalogue::new(works.theme, self.scale.min(1.0), &mut dice);
        let (area, spread) = (
            land.area() / self.all.len() as f32,
            2.6 / (self.all.len() as f32).sqrt(),
        );
        for (index, &(middle, district)) in self.all.iter().enumerate() {
            works.mark(
                "district",
                &district.name,
                Pose {
                    position: ground(middle),
                    rotation: dice.upright(-middle),
                },
            );
            let (u, v) = middle.any_orthonormal_pair();
            for (&prop, &density) in &district.props {
                for _ in 0..(density * area + dice.unit()) as usize {
                    (0..6).any(|_| {
                        // Buildings crowd toward the middle, which gives a district a skyline.
                        let out = if prop.is_built() {
                            dice.unit() * 0.8
                        } else {
                            dice.unit().sqrt()
                        };
                        let flat = crate::worldgen::dice::round(dice.unit()) * out * spread;
                        let way = (middle + u * flat.x + v * flat.y).normalize();
                        self.index_at(way) == index
                            && !land.is_sea(way)
                            && catalogue.plant(prop, (ground(way), -way), u, works, &mut dice)
                    });
                }
            }
        }
    }
}

/// From each pad to the nearest one or two that were made before it.
fn roads(land: &Land<'_>, ground: impl Fn(Vec3) -> Vec3, works: &mut Works<'_>) {
    let (colors, mut sketch) = (works.theme.colors, Sketch::default());
    let (paving, line) = (
        Coat::from(colors.frame).toward(colors.wall.into(), 0.12),
        colors.window().shining(2.0),
    );
    for (index, from) in land.pads.iter().enumerate() {
        let (start, mut others) = (from.pose.position, Vec::from_iter(&land.pads[..index]));
        others.sort_by(|a, b| {
            a.pose
                .position
                .distance(start)
                .total_cmp(&b.pose.position.distance(start))
        });
        for to in others.into_iter().take(1 + index % 2) {
            let Some(side) = start.cross(to.pose.position).try_normalize() else {
                continue;
            };
            let (ahead, angle) = (
                side.cross(start),
                crate::space::turn::angle(start, to.pose.position),
            );
            let along = |metres: f32| {
                let turn =
                    crate::worldgen::dice::round(metres / land.radius / std::f32::consts::TAU);
                start * turn.x + ahead * turn.y
            };
            let at = |metres: f32, across: f32, lift: f32| {
                ground(along(metres) + side * across) - along(metres).normalize() * lift
            };
            let first = from.radius - Land::MARGIN;
            let pieces =
                ((angle * land.radius - first - to.radius + Land::MARGIN) / ROAD[1]) as usize;
            for (piece, a) in (0..pieces).map(|piece| (piece, first + piece as f32 * ROAD[1])) {
                let b = a + ROAD[1];
                let strip = |half: f32, lift: f32| {
                    [
                        at(a, half, lift),
                        at(b, half, lift),
                        at(b, -half, lift),
                        at(a, -half, lift),
                    ]
                };
                sketch.trim.face(&strip(ROAD[0], 0.07), paving);
                if piece % 4 != 0 {
                    sketch.trim.face(&strip(0.35, 0.12), line);
                } else {
                    works.claims.add(Claim::new(
                        at(a, 0.0, 0.0),
                        at(a + ROAD[1] * 4.0, 0.0, 0.0),
                        ROAD[0],
                    ));
                }
            }
        }
    }
    works.stand(&sketch.built("roads"), Pose::IDENTITY);
}
