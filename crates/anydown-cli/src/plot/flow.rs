//! Shows which way gravity points in a slice.

use std::collections::HashMap;

use anydown::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::sheet::Sheet;
use super::trace::PITCH;

/// Pixels between arrows, and between streamlines where they begin and at the least.
const ARROWS: f32 = 30.0;
const STREAMS: (f32, f32) = (22.0, 9.0);
/// With less than this part of itself in the slice, gravity is shown as going through it.
const THROUGH: f32 = 0.25;
pub(super) const STROKE: &str =
    "fill='none' stroke='white' stroke-opacity='0.85' stroke-width='1.1' stroke-linecap='round'";

/// Gravity at each point of the lattice: to the right, down the page, and toward the viewer.
pub(super) struct Flow {
    pub(super) counts: IVec2,
    pub(super) gravity: Vec<Vec3>,
    pub(super) is_solid: Vec<bool>,
}

pub(super) fn head(tip: Vec2, way: Vec2) -> Vec<Vec2> {
    vec![
        tip - way * 5.0 + way.perp() * 2.8,
        tip,
        tip - way * 5.0 - way.perp() * 2.8,
    ]
}

/// A ring, round a dot for gravity that comes toward the viewer or a cross for gravity that goes away.
pub(super) fn through(at: Vec2, comes: bool) -> Vec<Vec<Vec2>> {
    let ring = |radius: f32| {
        Vec::from_iter((0..=16_u8).map(|step| {
            at + Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 16.0) * radius
        }))
    };
    let bar = |way: Vec2| vec![at - way * 3.2, at + way * 3.2];
    if comes {
        vec![ring(4.6), ring(0.7)]
    } else {
        vec![ring(4.6), bar(Vec2::ONE), bar(Vec2::ONE.perp())]
    }
}

impl Flow {
    pub(super) fn index(&self, point: IVec2) -> Option<usize> {
        (point.cmpge(IVec2::ZERO).all() && point.cmplt(self.counts).all())
            .then(|| (point.x + self.counts.x * point.y) as usize)
    }

    /// A unit vector; none off the page, in a solid, or with no gravity.
    fn direction(&self, at: Vec2) -> Option<Vec3> {
        self.gravity[self
            .index((at / PITCH).round().as_ivec2())
            .filter(|&index| !self.is_solid[index])?]
        .try_normalize()
    }

    fn heading(&self, at: Vec2) -> Option<Vec2> {
        Some(self.direction(at)?.xy())
            .filter(|way| way.length() >= THROUGH)
            .map(Vec2::normalize)
    }

    fn rows(&self, pitch: f32) -> impl Iterator<Item = Vec2> {
        let counts = (self.counts.as_vec2() * PITCH / pitch)
            .as_ivec2()
            .max(IVec2::ONE);
        let gaps = self.counts.as_vec2() * PITCH / counts.as_vec2();
        (0..counts.element_product()).map(move |index| {
            (IVec2::new(index % counts.x, index / counts.x).as_vec2() + 0.5) * gaps
        })
    }

    /// Returns whether gravity goes through the slice anywhere.
    pub(super) fn draw_through(&self, sheet: &mut Sheet) -> bool {
        let mark = |at: Vec2| {
            self.direction(at)
                .filter(|way| way.xy().length() < THROUGH)
                .map(|way| through(at, way.z > 0.0))
        };
        let marks = Vec::from_iter(self.rows(ARROWS).filter_map(mark).flatten());
        sheet.lines(&marks, STROKE);
        !marks.is_empty()
    }

    /// An arrow is shorter the more it points out of the slice.
    pub(super) fn draw_arrows(&self, sheet: &mut Sheet) {
        let arrow = |at: Vec2| {
            let (way, half) = (self.heading(at)?, self.direction(at)?.xy() * ARROWS * 0.36);
            Some([vec![at - half, at + half], head(at + half, way)])
        };
        sheet.lines(self.rows(ARROWS).filter_map(arrow).flatten(), STROKE);
    }

    pub(super) fn draw_streamlines(&self, sheet: &mut Sheet) {
        let (mut drawn, mut lines) = (HashMap::<IVec2, Vec<Vec2>>::new(), Vec::new());
        let square = |at: Vec2| (at / STREAMS.0).as_ivec2();
        for seed in self.rows(STREAMS.1) {
            let is_within = |at: Vec2, gap: f32| {
                let squares = (0..9)
                    .filter_map(|way| drawn.get(&(square(at) + IVec2::new(way % 3, way / 3) - 1)));
                squares.flatten().any(|other| other.distance(at) < gap)
            };
            let follow = |sense: f32| {
                let next = move |&at: &Vec2| {
                    let way = self.heading(at)?;
                    let better = self
                        .heading(at + way * sense * 0.5)
                        .filter(|better| better.dot(way) > 0.5)?;
                    Some(at + better * sense).filter(|&next| {
                        self.heading(next).is_some_and(|then| then.dot(way) > 0.5)
                            && !is_within(next, STREAMS.1)
                    })
                };
                Vec::from_iter(std::iter::successors(Some(seed), next).take(400))
            };
            if is_within(seed, STREAMS.0) {
                continue;
            }
            let line = Vec::from_iter(
                follow(-3.0)
                    .into_iter()
                    .rev()
                    .chain(follow(3.0).into_iter().skip(1)),
            );
            if line.len() >= 6 {
                line.iter()
                    .for_each(|&at| drawn.entry(square(at)).or_default().push(at));
                let gap = line.len() / line.len().div_ceil(40);
                lines.extend(
                    line.windows(2)
                        .skip(gap / 2)
                        .step_by(gap)
                        .map(|pair| head(pair[1], (pair[1] - pair[0]).normalize())),
                );
                lines.push(line);
            }
        }
        sheet.lines(lines, STROKE);
    }
}
