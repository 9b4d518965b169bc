//! Chance and noise. A seed must give the same world in every release, so none of this comes from
//! a crate that is free to change how it turns bits into numbers.

use std::f32::consts::TAU;

use crate::space::quat;
use glam::{Quat, Vec2, Vec3};

/// SplitMix64's finish: each bit of the result depends on every bit given.
fn stir(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The unit vector at this many whole turns round a circle.
pub(super) fn round(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns.fract() * TAU);
    Vec2::new(cos, sin)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(stir(seed))
    }

    /// Dice of their own for one job, so that no job's rolls depend on how many another has made.
    pub(super) fn fork(&self, job: &str, number: usize) -> Self {
        let named = job
            .bytes()
            .fold(self.0, |bits, byte| stir(bits ^ u64::from(byte)));
        Self(stir(named.wrapping_add(number as u64)))
    }

    /// From 0 up to 1.
    pub(super) fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (stir(self.0) >> 40) as f32 / (1 << 24) as f32
    }

    pub(super) fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.unit()
    }

    pub(super) fn chance(&mut self, of: f32) -> bool {
        self.unit() < of
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        ((self.unit() * count as f32) as usize).min(count.saturating_sub(1))
    }

    pub(super) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// The index of one of these weights; none if they are all zero.
    pub(super) fn weighted(&mut self, weights: impl Iterator<Item = f32> + Clone) -> Option<usize> {
        let mut left = self.unit() * weights.clone().sum::<f32>();
        weights.into_iter().position(|weight| {
            left -= weight;
            left < 0.0
        })
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len())
            .rev()
            .for_each(|last| items.swap(last, self.below(last + 1)));
    }

    pub(super) fn direction(&mut self) -> Vec3 {
        let height = self.between(-1.0, 1.0);
        (round(self.unit()) * (1.0 - height * height).sqrt()).extend(height)
    }

    /// Takes Y to the unit `up`, with any heading.
    pub(super) fn upright(&mut self, up: Vec3) -> Quat {
        quat::compose(
            quat::from_arc(Vec3::Y, up),
            quat::about_axis(1, self.unit() * TAU),
        )
    }

    pub(super) fn rotation(&mut self) -> Quat {
        let up = self.direction();
        self.upright(up)
    }

    /// From 0 up to 1, and always the same for one cell of a lattice.
    pub(super) fn at(&self, cell: [i32; 3]) -> f32 {
        let [x, y, z] = cell.map(|part| part as u64 & 0x1f_ffff);
        (stir(self.0 ^ (x << 42 | y << 21 | z)) >> 40) as f32 / (1 << 24) as f32
    }

    /// Smooth lumps about one unit across, from 0 to 1.
    pub(super) fn noise(&self, point: Vec3) -> f32 {
        let (cell, part) = (point.floor().as_ivec3(), point - point.floor());
        let part = part * part * (3.0 - 2.0 * part);
        let corner = |i: i32| {
            let step = glam::IVec3::new(i & 1, i >> 1 & 1, i >> 2);
            self.at((cell + step).to_array())
                * Vec3::select(step.cmpeq(glam::IVec3::ONE), part, 1.0 - part).element_product()
        };
        (0..8).map(corner).sum()
    }

    /// Three sizes of [`Self::noise`] together, stretched to fill 0 to 1.
    pub(super) fn hills(&self, point: Vec3) -> f32 {
        let turned = Vec3::new(point.y + point.z, point.z - point.x, point.x - point.y);
        let sum = self.noise(point) * 0.62
            + self.noise(turned * 1.5 + 7.3) * 0.27
            + self.noise(point * 4.7 - 3.1) * 0.11;
        ((sum - 0.2) / 0.6).clamp(0.0, 1.0)
    }
}

/// From 0 at `from` to 1 at `to`, with no corner at either.
pub(super) fn ease(from: f32, to: f32, value: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}
