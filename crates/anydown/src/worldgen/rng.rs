//! The SplitMix64 random number generator.
//!
//! It is written out here because a seed must give the same world in every release, and a crate is
//! free to change how it turns bits into numbers.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::math::{Y_AXIS, unit_circle};
use crate::space::quat;

/// SplitMix64's increment: 2⁶⁴ divided by the golden ratio.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Applies SplitMix64's finalizer, after which every output bit depends on every input bit.
pub(super) fn mix64(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Converts the highest bits to a number in `0.0..1.0`.
pub(super) fn to_unit_interval(bits: u64) -> f32 {
    (bits >> (u64::BITS - f32::MANTISSA_DIGITS)) as f32 / (1 << f32::MANTISSA_DIGITS) as f32
}

/// A stream of random numbers. A copy repeats the numbers of the original.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rng {
    state: u64,
}

impl Rng {
    pub(super) fn new(seed: u64) -> Self {
        Self { state: mix64(seed) }
    }

    /// Derives an independent stream from the current state, without advancing this one.
    ///
    /// Each stage of generation forks its own, so that its results do not depend on how many numbers
    /// another stage draws.
    pub(super) fn fork(&self, label: &str, index: usize) -> Self {
        let mut state = self.state;
        for byte in label.bytes() {
            state = mix64(state ^ u64::from(byte));
        }
        Self::new(state.wrapping_add(index as u64))
    }

    /// Returns the current state, for use as a seed.
    pub(super) fn state(&self) -> u64 {
        self.state
    }

    /// Draws a number in `0.0..1.0`.
    pub(super) fn next_f32(&mut self) -> f32 {
        self.state = self.state.wrapping_add(GOLDEN_GAMMA);
        to_unit_interval(mix64(self.state))
    }

    /// Draws a number in `min..max`.
    pub(super) fn range(&mut self, min: f32, max: f32) -> f32 {
        min + (max - min) * self.next_f32()
    }

    /// Draws a point in the box from `min` to `max`: first X, then Y, then Z.
    pub(super) fn range_vec3(&mut self, min: [f32; 3], max: [f32; 3]) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|axis| self.range(min[axis], max[axis])))
    }

    /// Returns true with this `probability`.
    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.next_f32() < probability
    }

    /// Draws an index in `0..count`.
    pub(super) fn index(&mut self, count: usize) -> usize {
        ((self.next_f32() * count as f32) as usize).min(count.saturating_sub(1))
    }

    /// Draws one of the `items`, which must not be empty.
    pub(super) fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// Draws an index with a probability in proportion to its weight, or `None` if all are zero.
    pub(super) fn weighted_index(
        &mut self,
        mut weights: impl Iterator<Item = f32> + Clone,
    ) -> Option<usize> {
        let mut remaining = self.next_f32() * weights.clone().sum::<f32>();
        weights.position(|weight| {
            remaining -= weight;
            remaining < 0.0
        })
    }

    /// Applies a Fisher–Yates shuffle.
    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// Draws a direction, uniformly over the unit sphere.
    pub(super) fn unit_vector(&mut self) -> Vec3 {
        let z = self.range(-1.0, 1.0);
        (unit_circle(self.next_f32()) * (1.0 - z * z).sqrt()).extend(z)
    }

    /// Draws a rotation that takes Y to the unit vector `up`, with a random yaw.
    pub(super) fn rotation_with_up(&mut self, up: Vec3) -> Quat {
        let yaw = quat::about_axis(Y_AXIS, self.next_f32() * TAU);
        quat::compose(quat::from_arc(Vec3::Y, up), yaw)
    }

    /// Draws any rotation.
    pub(super) fn rotation(&mut self) -> Quat {
        let up = self.unit_vector();
        self.rotation_with_up(up)
    }
}
