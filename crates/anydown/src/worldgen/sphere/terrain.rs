//! The inner shell: its relief, and its triangles.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use glam::{FloatExt, Vec3};
use rayon::prelude::*;

use super::Setting;
use super::districts::Districts;
use super::portal::{Portal, SIDES};
use crate::scene::Pattern;
use crate::worldgen::dice::Dice;
use crate::worldgen::model::{Coat, Model, globe};
use crate::worldgen::place::{Country, Pad};
use crate::worldgen::theme::{Relief, Theme};
use crate::worldgen::works::{Sketch, Thing};

/// Metres along the side of a triangle.
const CELL: f32 = 12.0;
/// Metres from a portal's axis within which the land makes way for its plaza.
const HOLE: f32 = 21.0;
/// Metres over the highest ground at which a place counts as floating.
const ALOFT: f32 = 102.0;

pub(super) struct Land<'a> {
    pub(super) radius: f32,
    theme: &'a Theme,
    relief: Relief,
    dice: Dice,
    entry: Vec3,
    pub(super) pads: Vec<Pad>,
}

impl<'a> Land<'a> {
    pub(super) fn new(setting: &Setting<'a>) -> Self {
        let (theme, scale) = (setting.theme, setting.scale().min(1.0));
        let relief = Relief {
            height: theme.relief.height * scale * scale,
            ..theme.relief
        };
        Self {
            radius: setting.radius,
            theme,
            relief,
            dice: setting.dice.fork("land", 0),
            entry: setting.ways[0],
            pads: Vec::new(),
        }
    }

    /// Metres from the lowest ground to the highest.
    pub(super) fn height(&self) -> f32 {
        self.relief.height
    }

    /// From 0 to 1, before any sea or pad.
    fn rise(&self, way: Vec3) -> f32 {
        self.relief.rise(&self.dice, way * self.radius)
    }

    /// Metres from the centre to the ground along the unit `way`, and how much of that is a pad's doing.
    fn survey(&self, way: Vec3) -> (f32, f32) {
        let (mut sum, mut weights) = (
            self.radius - self.relief.height * self.rise(way).max(self.relief.sea),
            1.0,
        );
        for pad in &self.pads {
            let (along, reach) = (
                pad.pose.position.dot(way),
                pad.pose.position.length_squared(),
            );
            let weight = if along > reach * 0.5 / self.radius {
                pad.weight((reach - along * along).max(0.0).sqrt())
            } else {
                0.0
            };
            if weight > 0.0 {
                weights += weight;
                // A running mean, since the weights are too far apart to add up first.
                sum += (reach / along - sum) * (weight / weights);
            }
        }
        (sum, 1.0 - 1.0 / weights)
    }

    pub(super) fn ground(&self, way: Vec3) -> Vec3 {
        way * self.survey(way).0
    }

    /// Above zero on dry land, and below it at sea. A pad makes its own shore.
    fn dryness(&self, way: Vec3) -> f32 {
        self.rise(way) - self.relief.sea + self.survey(way).1 * self.relief.sea * 1.5
    }

    pub(super) fn is_sea(&self, way: Vec3) -> bool {
        self.dryness(way) < 0.0
    }

    fn coat(&self, corners: [Vec3; 3], is_sea: bool, districts: &Districts<'_>) -> Coat {
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        let (way, colors) = (middle.normalize(), &self.theme.colors);
        let fleck = 0.95 + 0.1 * self.dice.at(middle.as_ivec3().to_array());
        if is_sea {
            return Coat::from(colors.sea)
                .shining(self.relief.sea_glow)
                .shade(fleck);
        }
        let level = -(corners[1] - corners[0])
            .cross(corners[2] - corners[0])
            .normalize_or_zero()
            .dot(way);
        let steep = crate::worldgen::dice::ease(0.97, 0.9, level);
        districts
            .coat(middle)
            .toward(colors.rock.into(), steep)
            .shade(fleck * (0.82 + 0.36 * self.rise(way)))
    }

    /// The whole shell as one surface, down to where each bridge's tube begins.
    pub(super) fn shell(&self, districts: &Districts<'_>, portals: &[Portal; 2]) -> Thing {
        let (ways, quads) =
            globe((self.radius * std::f32::consts::FRAC_PI_2 / CELL).ceil() as usize);
        let points: Vec<Vec3> = ways.par_iter().map(|&way| self.ground(way)).collect();
        let split =
            |(index, [a, b, c, d]): (usize, [u32; 4])| match self.dice.at([index as i32, 0, 0])
                < 0.5
            {
                true => [[a, c, b], [a, d, c]],
                false => [[a, d, b], [b, d, c]],
            };
        let mut faces = Vec::from_iter(quads.into_iter().enumerate().flat_map(split));
        let mut body = Model::default();
        for portal in portals {
            let is_near =
                |&corner: &u32| ways[corner as usize].distance(portal.way) * self.radius < HOLE;
            let cut = Vec::from_iter(faces.extract_if(.., |face| face.iter().any(is_near)));
            let border = Vec::from_iter(
                border(&cut)
                    .into_iter()
                    .map(|corner| points[corner as usize]),
            );
            stitch(
                &mut body,
                &border,
                portal,
                Coat::from(self.theme.colors.frame).toward(self.theme.colors.wall.into(), 0.35),
            );
            portal.funnel(&mut body, &self.theme.colors);
        }
        let dryness: Vec<f32> = ways.par_iter().map(|&way| self.dryness(way)).collect();
        let pieces = faces
            .par_iter()
            .flat_map_iter(|&face| cut_at_shore(face, &points, &dryness));
        let painted: Vec<_> = pieces
            .map(|(corners, is_sea)| (corners, self.coat(corners, is_sea, districts)))
            .collect();
        painted
            .into_iter()
            .for_each(|(corners, coat)| body.face(&corners, coat));
        Sketch {
            body,
            ..Sketch::default()
        }
        .finish("shell", Pattern::Patches, 5.0)
    }
}

/// A face as triangles that are each all sea or all land, with which they are.
fn cut_at_shore(
    mut face: [u32; 3],
    points: &[Vec3],
    dryness: &[f32],
) -> ArrayVec<([Vec3; 3], bool), 3> {
    let (point, is_sea) = (
        |corner: u32| points[corner as usize],
        |corner: u32| dryness[corner as usize] < 0.0,
    );
    let is_odd = |i: usize| {
        is_sea(face[i]) != is_sea(face[(i + 1) % 3]) && is_sea(face[i]) != is_sea(face[(i + 2) % 3])
    };
    let Some(odd) = (0..3).find(|&i| is_odd(i)) else {
        return ArrayVec::from_iter([(face.map(point), is_sea(face[0]))]);
    };
    face.rotate_left(odd);
    // Worked out from the same end for both faces of an edge, so that they meet to the bit.
    let shore = |a: u32, b: u32| {
        let [from, to] = [a.min(b), a.max(b)].map(|corner| dryness[corner as usize]);
        point(a.min(b)).lerp(point(a.max(b)), (from / (from - to)).clamp(0.1, 0.9))
    };
    let ([a, b, c], ab, ac, sea) = (
        face.map(point),
        shore(face[0], face[1]),
        shore(face[0], face[2]),
        is_sea(face[0]),
    );
    [([a, ab, ac], sea), ([ab, b, c], !sea), ([ab, c, ac], !sea)].into()
}

/// The corners round a patch of triangles, in the order in which they are wound.
fn border(patch: &[[u32; 3]]) -> Vec<u32> {
    let sides = Vec::from_iter(patch.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]));
    let next = BTreeMap::from_iter(
        sides
            .iter()
            .copied()
            .filter(|&(a, b)| !sides.contains(&(b, a))),
    );
    let first = next.keys().next().copied();
    std::iter::successors(first, |corner| next.get(corner).copied())
        .take(next.len())
        .collect()
}

/// Fills the ring between `border` and the portal's rim, always along whichever has fallen behind.
fn stitch(body: &mut Model, border: &[Vec3], portal: &Portal, coat: Coat) {
    let (outer, inner) = (
        |i: usize| border[i % border.len()],
        |j: usize| portal.rim(j),
    );
    let start = (0..SIDES)
        .min_by(|&a, &b| {
            inner(a)
                .distance(outer(0))
                .total_cmp(&inner(b).distance(outer(0)))
        })
        .unwrap_or(0);
    let (mut i, mut j) = (0, start);
    while i < border.len() || j < start + SIDES {
        let bearing = |point: Vec3| point.reject_from_normalized(portal.way).normalize();
        let is_behind = bearing(outer(i + 1)).dot(bearing(inner(j)))
            > bearing(outer(i)).dot(bearing(inner(j + 1)));
        if j == start + SIDES || (i < border.len() && is_behind) {
            body.face(&[outer(i), outer(i + 1), inner(j)], coat);
            i += 1;
        } else {
            body.face(&[outer(i), inner(j + 1), inner(j)], coat);
            j += 1;
        }
    }
}

impl Country for Land<'_> {
    const MARGIN: f32 = CELL;

    fn area(&self) -> f32 {
        4.0 * std::f32::consts::PI * self.radius * self.radius / 1e6
    }

    fn on_ground(&self, _: f32, dice: &mut Dice) -> Option<(Vec3, Vec3)> {
        let way = dice.direction();
        let ground =
            way * (self.radius - self.relief.height * self.rise(way).max(self.relief.sea + 0.05));
        (self.rise(way) > self.relief.sea * 0.8).then_some((ground, -way))
    }

    fn aloft(&self, radius: f32, need: f32, dice: &mut Dice) -> Option<Vec3> {
        // A place's own position may be half its radius from its middle.
        let farthest =
            self.radius - self.relief.height - (ALOFT + radius * 0.5).lerp(radius + 8.0, need);
        Some(dice.direction() * farthest * libm::cbrtf(dice.between(0.05, 1.0)))
    }

    fn is_far_from_entry(&self, point: Vec3) -> bool {
        point.distance(self.entry * self.radius) > self.radius * 1.25
    }

    fn flatten(&mut self, pad: Pad) {
        self.pads.push(pad);
    }
}
