//! Sixteen points at once, and the distance formulas for them. Each gives what its namesake in
//! `shape::primitive` does, to within rounding.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::{Mat3, Vec3};

use crate::shape::{Mesh, Shape};
use crate::space::Aabb;

pub(super) const LANES: usize = 16;

pub(super) type Reals<S> = f32x16<S>;
pub(super) type Mask<S> = mask32x16<S>;

/// Shorter than this, a vector has no direction.
const TINY: f32 = 1e-15;
/// Points that span more than this part of a mesh have too few faces in common to search it together.
const TOGETHER: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd>(pub(super) [Reals<S>; 3]);

#[inline(always)]
pub(super) fn all<S: Simd>(simd: S, value: f32) -> Reals<S> {
    Reals::splat(simd, value)
}

macro_rules! each_part {
    ($($operation:ident $method:ident;)*) => {$(
        impl<S: Simd> $operation for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([x, y, z]): Self) -> Self {
                Self([self.0[0].$method(x), self.0[1].$method(y), self.0[2].$method(z)])
            }
        }
    )*};
}
each_part!(Add add; Sub sub;);

impl<S: Simd> Mul<Reals<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: Reals<S>) -> Self {
        Self([self.0[0] * by, self.0[1] * by, self.0[2] * by])
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, vector: Vec3) -> Self {
        Self([
            all(simd, vector.x),
            all(simd, vector.y),
            all(simd, vector.z),
        ])
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub(super) fn set_lane(&mut self, lane: usize, vector: Vec3) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = vector.into();
    }

    #[inline(always)]
    pub(super) fn length(self) -> Reals<S> {
        let [x, y, z] = self.0;
        x.mul_add(x, y.mul_add(y, z * z)).sqrt()
    }

    /// This where `mask` is set, and otherwise `other`.
    #[inline(always)]
    pub(super) fn or(self, mask: Mask<S>, Self([x, y, z]): Self) -> Self {
        Self([
            mask.select(self.0[0], x),
            mask.select(self.0[1], y),
            mask.select(self.0[2], z),
        ])
    }

    #[inline(always)]
    fn dot(self, other: Vec3) -> Reals<S> {
        self.0[0].mul_add(other.x, self.0[1].mul_add(other.y, self.0[2] * other.z))
    }

    /// Turned by the inverse of `rotation`.
    #[inline(always)]
    pub(super) fn turned_back(self, rotation: &Mat3) -> Self {
        Self([
            self.dot(rotation.x_axis),
            self.dot(rotation.y_axis),
            self.dot(rotation.z_axis),
        ])
    }

    #[inline(always)]
    pub(super) fn bounds(self) -> Aabb {
        let [x, y, z] = self.0;
        Aabb {
            min: Vec3::new(x.reduce_min(), y.reduce_min(), z.reduce_min()),
            max: Vec3::new(x.reduce_max(), y.reduce_max(), z.reduce_max()),
        }
    }

    #[inline(always)]
    pub(super) fn distance_to(self, simd: S, bounds: &Aabb) -> Reals<S> {
        let (Self(below), Self(above)) = (
            Self::splat(simd, bounds.min) - self,
            self - Self::splat(simd, bounds.max),
        );
        Self([
            below[0].max(above[0]).max(0.0),
            below[1].max(above[1]).max(0.0),
            below[2].max(above[2]).max(0.0),
        ])
        .length()
    }
}

/// A distance, and its gradient in a plane.
type Flat<S> = (Reals<S>, [Reals<S>; 2]);

#[inline(always)]
fn point<S: Simd>(simd: S, p: Vectors<S>) -> (Reals<S>, Vectors<S>) {
    let distance = p.length();
    (
        distance,
        (p * (all(simd, 1.0) / distance)).or(distance.simd_gt(TINY), Vectors::splat(simd, Vec3::Y)),
    )
}

#[inline(always)]
fn flat_point<S: Simd>(simd: S, x: Reals<S>, y: Reals<S>) -> Flat<S> {
    let distance = x.mul_add(x, y * y).sqrt();
    let (inverse, has_way) = (all(simd, 1.0) / distance, distance.simd_gt(TINY));
    (
        distance,
        [
            has_way.select(x * inverse, all(simd, 1.0)),
            has_way.select(y * inverse, all(simd, 0.0)),
        ],
    )
}

#[inline(always)]
fn cuboid<S: Simd>(
    simd: S,
    Vectors([px, py, pz]): Vectors<S>,
    half: Vec3,
) -> (Reals<S>, Vectors<S>) {
    let [x, y, z] = [px.abs() - half.x, py.abs() - half.y, pz.abs() - half.z];
    let (most, (zero, one)) = (x.max(y).max(z), (all(simd, 0.0), all(simd, 1.0)));
    let (is_x, is_y, is_outside) = (x.simd_eq(most), y.simd_eq(most), most.simd_gt(TINY));
    let face = Vectors([
        is_x.select(one, zero),
        (is_y & !is_x).select(one, zero),
        (is_x | is_y).select(zero, one),
    ]);
    let (distance, corner) = point(simd, Vectors([x.max(0.0), y.max(0.0), z.max(0.0)]));
    let [x, y, z] = corner.or(is_outside, face).0;
    (
        is_outside.select(distance, most),
        Vectors([x.copysign(px), y.copysign(py), z.copysign(pz)]),
    )
}

#[inline(always)]
fn cylinder<S: Simd>(
    simd: S,
    radial: Reals<S>,
    y: Reals<S>,
    radius: f32,
    half_height: f32,
) -> Flat<S> {
    let (aside, beyond, (zero, one)) = (
        radial - radius,
        y.abs() - half_height,
        (all(simd, 0.0), all(simd, 1.0)),
    );
    let (most, is_wall) = (aside.max(beyond), aside.simd_gt(beyond));
    let ((distance, [out, along]), is_outside) = (
        flat_point(simd, aside.max(0.0), beyond.max(0.0)),
        most.simd_gt(TINY),
    );
    let (out, along) = (
        is_outside.select(out, is_wall.select(one, zero)),
        is_outside.select(along, is_wall.select(zero, one)),
    );
    (is_outside.select(distance, most), [out, along.copysign(y)])
}

#[inline(always)]
fn surface<S: Simd>(simd: S, mesh: &Mesh, p: Vectors<S>) -> (Reals<S>, Vectors<S>) {
    let faces = mesh.nearest_to_each::<LANES>(&[p.0[0].into(), p.0[1].into(), p.0[2].into()]);
    let (mut distance, mut normal) = (all(simd, 0.0), p);
    for (lane, face) in faces.into_iter().enumerate() {
        let found = mesh.measure_from(face as usize, p.lane(lane));
        distance[lane] = found.distance;
        normal.set_lane(lane, found.normal);
    }
    (distance, normal)
}

/// The signed distance and the way out; none for a shape that has no formula here.
#[inline(always)]
pub(super) fn measure<S: Simd>(
    simd: S,
    shape: &Shape,
    p: Vectors<S>,
) -> Option<(Reals<S>, Vectors<S>)> {
    let [x, y, z] = p.0;
    let ((distance, normal), less) = match *shape {
        Shape::Sphere { radius } => (point(simd, p), radius),
        Shape::Box { size, rounding } => (cuboid(simd, p, size * 0.5 - rounding), rounding),
        Shape::Mesh(ref mesh)
            if p.bounds().size().length() < mesh.bounds().size().length() * TOGETHER =>
        {
            (surface(simd, mesh, p), 0.0)
        }
        Shape::Plane => ((y, Vectors::splat(simd, Vec3::Y)), 0.0),
        Shape::Capsule { .. } | Shape::Cylinder { .. } | Shape::Torus { .. } => {
            let (radial, [out_x, out_z]) = flat_point(simd, x, z);
            let ((distance, [out, along]), less) = match *shape {
                Shape::Capsule { radius, height } => {
                    let half = height * 0.5 - radius;
                    (flat_point(simd, radial, y - y.min(half).max(-half)), radius)
                }
                Shape::Cylinder {
                    radius,
                    height,
                    rounding,
                } => (
                    cylinder(simd, radial, y, radius - rounding, height * 0.5 - rounding),
                    rounding,
                ),
                Shape::Torus {
                    major_radius,
                    minor_radius,
                } => (flat_point(simd, radial - major_radius, y), minor_radius),
                _ => return None,
            };
            ((distance, Vectors([out_x * out, along, out_z * out])), less)
        }
        _ => return None,
    };
    Some((distance - less, normal))
}
