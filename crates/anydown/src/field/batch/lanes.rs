//! SIMD types that hold one value for each point of a packet.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::{Mat3, Vec3};

use crate::space::Aabb;

/// The number of points in a packet.
pub(super) const LANES: usize = 16;

pub(super) type Floats<S> = f32x16<S>;
pub(super) type Mask<S> = mask32x16<S>;

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// Returns the index of each lane that is set in `mask`.
#[inline(always)]
pub(super) fn active_lanes<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let bits = mask.to_bitmask();
    (0..LANES).filter(move |lane| bits >> lane & 1 == 1)
}

/// One vector in each lane, as a structure of arrays.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub(super) x: Floats<S>,
    pub(super) y: Floats<S>,
    pub(super) z: Floats<S>,
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn new(x: Floats<S>, y: Floats<S>, z: Floats<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub(super) fn splat(simd: S, vector: Vec3) -> Self {
        Self {
            x: splat(simd, vector.x),
            y: splat(simd, vector.y),
            z: splat(simd, vector.z),
        }
    }

    #[inline(always)]
    pub(super) fn load(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Self {
        Self {
            x: Floats::from_slice(simd, x),
            y: Floats::from_slice(simd, y),
            z: Floats::from_slice(simd, z),
        }
    }

    #[inline(always)]
    pub(super) fn to_arrays(self) -> [[f32; LANES]; 3] {
        [self.x.into(), self.y.into(), self.z.into()]
    }

    /// Takes `if_set` in the lanes that are set in `mask`, and `otherwise` in the rest.
    #[inline(always)]
    pub(super) fn select(mask: Mask<S>, if_set: Self, otherwise: Self) -> Self {
        Self {
            x: mask.select(if_set.x, otherwise.x),
            y: mask.select(if_set.y, otherwise.y),
            z: mask.select(if_set.z, otherwise.z),
        }
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline(always)]
    pub(super) fn set_lane(&mut self, lane: usize, vector: Vec3) {
        self.x[lane] = vector.x;
        self.y[lane] = vector.y;
        self.z[lane] = vector.z;
    }

    #[inline(always)]
    pub(super) fn length(self) -> Floats<S> {
        let Self { x, y, z } = self;
        x.mul_add(x, y.mul_add(y, z * z)).sqrt()
    }

    #[inline(always)]
    fn dot(self, other: Vec3) -> Floats<S> {
        let Self { x, y, z } = self;
        x.mul_add(other.x, y.mul_add(other.y, z * other.z))
    }

    /// Returns the vectors rotated by the inverse of `rotation`.
    #[inline(always)]
    pub(super) fn inverse_rotated(self, rotation: &Mat3) -> Self {
        Self {
            x: self.dot(rotation.x_axis),
            y: self.dot(rotation.y_axis),
            z: self.dot(rotation.z_axis),
        }
    }

    /// Returns the smallest box that contains every lane.
    #[inline(always)]
    pub(super) fn bounds(self) -> Aabb {
        let Self { x, y, z } = self;
        Aabb {
            min: Vec3::new(x.reduce_min(), y.reduce_min(), z.reduce_min()),
            max: Vec3::new(x.reduce_max(), y.reduce_max(), z.reduce_max()),
        }
    }

    /// Returns the distance from each lane to `bounds`, which is zero inside them.
    #[inline(always)]
    pub(super) fn distance_to(self, simd: S, bounds: &Aabb) -> Floats<S> {
        let below = Self::splat(simd, bounds.min) - self;
        let above = self - Self::splat(simd, bounds.max);
        let outside = Self {
            x: below.x.max(above.x).max(0.0),
            y: below.y.max(above.y).max(0.0),
            z: below.z.max(above.z).max(0.0),
        };
        outside.length()
    }
}
